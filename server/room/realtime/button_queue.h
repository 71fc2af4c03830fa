/* One driver's buttons, from their arrival until their tick. Of the axes only the newest count, but
 * here every input does, in the order of the stamps. Start from {0}. */
#ifndef SERVER_ROOM_REALTIME_BUTTON_QUEUE_H
#define SERVER_ROOM_REALTIME_BUTTON_QUEUE_H

#include "proto/stream/button_latch.h"
#include "server/room/realtime/input_queue.h"

enum { BUTTON_QUEUE_INPUTS = INPUT_QUEUE_TICKS + 128 }; /* past which the first acts early */

typedef struct button_queue {
    uint64_t acted; /* the last stamp to have left. An input from before it is a repeat. */
    camber_buffer waiting;
} button_queue;

/* Returns false for lack of memory. */
bool button_queue_add(button_queue *queue, uint64_t tick, uint16_t held, button_latch *latch);

/* Hands over all that is due by `tick`. */
void button_queue_take(button_queue *queue, uint64_t tick, button_latch *latch);

/* Hands over everything, since the driver's stamps are about to start again. */
void button_queue_flush(button_queue *queue, button_latch *latch);

void button_queue_free(button_queue *queue);

#endif
