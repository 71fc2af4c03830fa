/* The rooms by name: the one thing that a server's threads share under a lock.
 *
 * Only the front thread adds rooms, and only a room's own thread updates and retires it. A room
 * stays while it has reservations, so a client on its way there always finds it. An empty room that
 * lingers keeps its name and its place only until another room wants them. */
#ifndef SERVER_ROOM_DIRECTORY_H
#define SERVER_ROOM_DIRECTORY_H

#include "core/data/field.h"
#include "replays/board/board_key.h"
#include "replays/store/run.h"
#include "server/thread/loop.h"

/* What changes in a room's entry, other than its tick. */
typedef struct listing_status {
    camber_scene *scene; /* of the room's world, which keeps it */
    field_text scene_name;
    char run[RUN_ID_SIZE];
    uint64_t seed;
    board_key board;
    const char *phase;
    uint32_t bots, drivers, spectators;
    uint32_t vacancies;     /* seats that its queue may fill now */
    uint32_t promises_kept; /* how many of those who were promised one have come */
    bool listed;            /* its name is no secret */
    bool racing; /* people are in a realtime race that has begun, which a drain waits for */
} listing_status;

typedef struct listing {
    /* Fixed once it is added. */
    const char *name, *clock;
    const char *queue, *maker; /* that made it, and the account that did; each may be "" */
    uint32_t seats;
    uint64_t number; /* lower for older rooms */
    loop *loop;

    _Atomic uint64_t tick;

    /* Under the lock. */
    listing_status status;
    uint32_t reservations, promises;
    bool named; /* it can be found */
    bool lingers;
    list link;
    list spare; /* among the lingering rooms, or those with vacancies */
    struct listing *next_in_bucket;
} listing;

enum { DIRECTORY_BUCKETS = 1024 };

typedef struct directory {
    uv_mutex_t lock;
    list listings;                       /* the oldest first */
    listing *buckets[DIRECTORY_BUCKETS]; /* the same, by the hash of their names */
    list lingering, vacant;
    uint64_t added;
    uint32_t named;
    _Atomic uint32_t count; /* with those that have lost their names, and have yet to close */
} directory;

bool directory_open(directory *rooms, camber_error *error);
void directory_close(directory *rooms);

/* The name must be free. The second frees it from a room that lingers, and says if it is free. */
void directory_add(directory *rooms, listing *entry);
bool directory_free_name(directory *rooms, const char *name);

/* Whether there are fewer than `most` rooms, if need be without the one that has lingered longest.
 */
bool directory_make_space(directory *rooms, uint32_t most);

bool directory_lingers(directory *rooms, const char *name);

/* Gives "" for a room of no queue, and for one that is not there. */
void directory_queue_of(directory *rooms, const char *name, field_text queue);

/* Returns NULL if there is no such room. The second is for a room's own thread. */
listing *directory_reserve(directory *rooms, const char *name);
void directory_hold(directory *rooms, listing *entry);
void directory_unreserve(directory *rooms, listing *entry);

/* Reserves the fullest room of a queue that has people and a seat to spare, unless it is called
 * `shunned`, and promises that seat. Returns NULL if there is none. */
listing *directory_promise_seat(directory *rooms, const char *queue, const char *shunned);

/* Whether all of a room's drivers would fit into a fuller room of its queue, or an older one that
 * is as full. */
bool directory_has_better_room(directory *rooms, const listing *entry, const char *shunned);

/* How many people wait in a queue's rooms that have seats to spare. */
uint32_t directory_count_waiting(directory *rooms, const char *queue);

void directory_update(directory *rooms, listing *entry, const listing_status *status);

/* Notes that a room is empty, until it is next reserved. Returns false if it has lost its name. */
bool directory_linger(directory *rooms, listing *entry);

/* Takes a room's name away at once. */
void directory_withdraw(directory *rooms, listing *entry);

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
