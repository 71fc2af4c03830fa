/* One driver's inputs on their way to a realtime room's frames. One input is applied in a tick,
 * however many are sent. */
#ifndef SERVER_ROOM_REALTIME_INPUT_QUEUE_H
#define SERVER_ROOM_REALTIME_INPUT_QUEUE_H

#include "proto/stream/compact.h"

enum { INPUT_QUEUE_TICKS = 512 }; /* how far ahead an input may be stamped */

/* Start from {0}. It takes memory by how many inputs wait, which is seldom more than a few. */
typedef struct input_queue {
    camber_buffer ahead;       /* of compact_input: soonest first, and one for a tick at most */
    compact_input late;        /* the newest that missed its tick; none if its tick is 0 */
    compact_feedback feedback; /* clear `has_lead` each time that it is reported */
} input_queue;

typedef enum input_timing {
    INPUT_IN_TIME,
    INPUT_LATE,
    INPUT_TOO_EARLY,
    INPUT_NO_MEMORY
} input_timing;

/* Queues an input that is in time or late. It came `phase` ticks after tick `present`. */
input_timing input_queue_add(input_queue *queue, compact_input input, uint64_t present,
                             double phase);

/* Drops the inputs that wait for `tick` or a later one. */
void input_queue_retract(input_queue *queue, uint64_t tick);

/* Whether `tick`, which is the next, has its input. */
bool input_queue_is_ready(const input_queue *queue, uint64_t tick);

/* Sets `axes` to the input for `tick`, or leaves the last one there. Call it for every tick. */
void input_queue_take(input_queue *queue, uint64_t tick, camber_input *axes);

void input_queue_free(input_queue *queue);

#endif
