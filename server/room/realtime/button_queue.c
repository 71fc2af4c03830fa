#include "server/room/realtime/button_queue.h"

#include <string.h>

void button_queue_add(button_queue *queue, uint64_t tick, uint16_t held, button_latch *latch) {
    if (queue->count == BUTTON_QUEUE_INPUTS)
        button_queue_take(queue, queue->waiting[0].tick, latch);
    if (tick < queue->acted)
        return;
    size_t at = queue->count++;
    for (; at && queue->waiting[at - 1].tick > tick; at--)
        queue->waiting[at] = queue->waiting[at - 1];
    queue->waiting[at] = (struct button_queue_entry){tick & ((UINT64_C(1) << 48) - 1), held};
}

void button_queue_take(button_queue *queue, uint64_t tick, button_latch *latch) {
    size_t due = 0;
    for (; due < queue->count && queue->waiting[due].tick <= tick; due++) {
        button_latch_hear(latch, queue->waiting[due].held);
        queue->acted = queue->waiting[due].tick;
    }
    queue->count -= due;
    memmove(queue->waiting, queue->waiting + due, queue->count * sizeof *queue->waiting);
}

void button_queue_flush(button_queue *queue, button_latch *latch) {
    button_queue_take(queue, UINT64_MAX, latch);
    queue->acted = 0;
}
