/* The `results` message of a realtime room, which waits until the results are on the disk. */
#ifndef SERVER_ROOM_REALTIME_RESULTS_H
#define SERVER_ROOM_REALTIME_RESULTS_H

#include "server/room/room.h"

/* Start from {0}. */
typedef struct results {
    enum { RESULTS_NONE, RESULTS_STORING, RESULTS_UNSTORED, RESULTS_STORED } state;
    uint32_t races; /* how many have had results */
    recorder_ticket ticket;
    camber_error trouble; /* while they are unstored; CAMBER_OK if the room is not recorded */
} results;

/* Call the first for each run, and the second after each step. */
void results_open(results *self, room *host);
void results_follow(results *self, room *host);

/* Whether the client has yet to be sent them, and sending them if so. */
bool results_are_due(const results *self, const client *member);
void results_send(const results *self, client *member);

#endif
