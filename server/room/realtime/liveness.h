/* Tells from what a driver sends whether its silence means that it has stopped.
 *
 * A missing input repeats the last, so a client may send one and say no more. Silence counts only
 * from a client that has been sending steadily. Times are seconds on the room's own clock, so that
 * a server that stalls blames nobody. Start from {0}. */
#ifndef SERVER_ROOM_REALTIME_LIVENESS_H
#define SERVER_ROOM_REALTIME_LIVENESS_H

#include "core/camber.h"

/* Messages of one kind with no long pause between them. */
typedef struct rhythm {
    double first_s, last_s, longest_gap_s;
    uint64_t count;
} rhythm;

typedef struct liveness {
    double heard_s;
    rhythm inputs, pings;
    camber_input last_input;
    uint64_t repeats;    /* of `inputs`, that were the same as the one before */
    bool repeats_itself; /* so it does not count on its input being held */
    bool promises_pings;
} liveness;

/* `ahead_s` is how long it is until the input acts. */
void liveness_hear_input(liveness *self, camber_input input, double now_s, double ahead_s);
void liveness_hear_ping(liveness *self, bool promises_more, double now_s);

bool liveness_has_stopped(const liveness *self, double now_s);

#endif
