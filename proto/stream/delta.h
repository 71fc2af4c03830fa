/* The ledgers of a room's delta clients, each encoded once for all who need it.
 *
 * Clients at one rate get their snapshots on the same ticks, so they can share a feed: one ledger,
 * and the edits of its last step. A client that saw the step before gets those very bytes. One that
 * did not, being new or slow, gets the whole ledger, and is in step again. In a crowd, each
 * gets its own window on those. */
#ifndef PROTO_STREAM_DELTA_H
#define PROTO_STREAM_DELTA_H

#include "proto/stream/ledger_window.h"

/* Once a run has more cars or entities than this, each client gets only those near its car. */
enum { DELTA_CROWD_CARS = 48, DELTA_CROWD_ENTITIES = 512 };

typedef struct delta_feed delta_feed;

/* Start from {0}. All of it is private. */
typedef struct delta_room {
    delta_feed *feeds;
    snapshot_tables now;
    bool taken, crowded;
    ledger lone;                /* for a client that starts between the ticks of its feed */
    camber_buffer scratch, own; /* the second has the edits that are for one client alone */
} delta_room;

/* Start from {0}. All of it is private. */
typedef struct delta_client {
    delta_feed *feeds[LEDGER_PARTS];
    uint64_t steps[LEDGER_PARTS]; /* the step of each that the client holds; 0 for none */
    bool windowed;
    ledger_window window;
} delta_client;

/* A client's present wishes, and the world's present state. */
typedef struct delta_request {
    const camber_world *world;
    double rate;
    int seat;
    uint64_t beat; /* counts the snapshots that have fallen due at this rate */
} delta_request;

/* Its clients must have left. */
void delta_room_free(delta_room *room);

/* Say that the world has stepped, and that it has jumped, which every client must forget. */
void delta_room_stepped(delta_room *room);
void delta_room_reopen(delta_room *room);

void delta_client_forget(delta_client *client);
void delta_client_leave(delta_room *room, delta_client *client);

/* Whether others took this beat's snapshot on an earlier tick. The client then does better to wait
 * for the next beat, since it would need a whole ledger both now and then. */
bool delta_client_missed(const delta_client *client, uint64_t tick, uint64_t beat);

/* Appends each part's edits as msgpack bytes. Returns false when memory runs out. */
bool delta_client_pack(delta_room *room, delta_client *client, const delta_request *request,
                       camber_buffer *out);

#endif
