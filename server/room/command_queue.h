/* Directors' commands, waiting for their ticks. */
#ifndef SERVER_ROOM_COMMAND_QUEUE_H
#define SERVER_ROOM_COMMAND_QUEUE_H

#include "core/camber.h"

enum {
    COMMAND_QUEUE_BYTES = 256 << 10,
    /* For one tick. The rest of a frame is kept for seats changing hands. */
    COMMAND_QUEUE_TICK_BYTES = CAMBER_MAX_FRAME_COMMAND_BYTES / 2
};

/* Start from {0}. */
typedef struct command_queue {
    camber_buffer entries;
    uint64_t first_tick; /* the earliest of any entry */
} command_queue;

/* Checks the command and queues a copy. On failure the queue is as it was. */
bool command_queue_add(command_queue *queue, uint64_t tick, camber_value command, uint32_t rules,
                       camber_error *error);

/* Moves the commands that are due by `tick` into the frame, in the order that they came. */
void command_queue_take(command_queue *queue, uint64_t tick, camber_frame *frame);

void command_queue_free(command_queue *queue);

#endif
