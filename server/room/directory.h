/* The rooms by name: the one thing that a server's threads share under a lock.
 *
 * Only the front thread adds and reserves, and only a room's own thread does the rest. A room stays
 * while it has reservations, so a client on its way there always finds it. */
#ifndef SERVER_ROOM_DIRECTORY_H
#define SERVER_ROOM_DIRECTORY_H

#include "core/data/field.h"
#include "replays/board/board_key.h"
#include "replays/store/run.h"
#include "server/thread/loop.h"

/* What changes in a room's entry, other than its tick. */
typedef struct listing_status {
    camber_scene *scene; /* of the room's world, which keeps it */
    char run[RUN_ID_SIZE];
    uint64_t seed;
    board_key board;
    const char *phase;
    uint32_t bots, drivers, spectators;
    bool racing; /* people are in a realtime race that has begun, which a drain waits for */
} listing_status;

typedef struct listing {
    /* Fixed once it is added. */
    const char *name, *scene_name, *clock;
    uint32_t seats;
    bool listed; /* its name is no secret */
    loop *loop;

    _Atomic uint64_t tick;

    /* Under the lock. */
    listing_status status;
    uint32_t reservations;
    list link;
    struct listing *next_in_bucket;
} listing;

enum { DIRECTORY_BUCKETS = 1024 };

typedef struct directory {
    uv_mutex_t lock;
    list listings;                       /* the oldest first */
    listing *buckets[DIRECTORY_BUCKETS]; /* the same, by the hash of their names */
    _Atomic uint32_t count;
} directory;

bool directory_open(directory *rooms, camber_error *error);
void directory_close(directory *rooms);

/* The name must be free. */
void directory_add(directory *rooms, listing *entry);
bool directory_has(directory *rooms, const char *name);

/* Returns NULL if there is no such room. */
listing *directory_reserve(directory *rooms, const char *name);
void directory_unreserve(directory *rooms, listing *entry);

void directory_update(directory *rooms, listing *entry, const listing_status *status);

/* Removes the entry, unless it has reservations. */
bool directory_retire(directory *rooms, listing *entry);

uint32_t directory_count_racing(directory *rooms);

/* Which rooms someone may know of. The rest are as if they were not there. */
typedef struct directory_view {
    bool (*shows)(const listing *entry, const void *reader); /* called under the lock */
    const void *reader;
} directory_view;

/* The scene of the room called `name`, for the caller to release, or NULL. */
camber_scene *directory_scene(directory *rooms, directory_view view, const char *name);

/* Writes a map for each room, or just for the one called `name`, and returns how many. */
uint32_t directory_write(directory *rooms, directory_view view, const char *name,
                         camber_buffer *out);

/* The same for an entry that no other thread has yet. */
void directory_write_one(const listing *entry, camber_buffer *out);

#endif
