#include "server/room/realtime/button_queue.h"

#include <string.h>

typedef struct button_queue_entry {
    uint64_t tick : 48, held : 16;
} button_queue_entry;

static button_queue_entry *button_queue_waiting(const button_queue *queue) {
    return (button_queue_entry *)(void *)queue->waiting.data;
}

static size_t button_queue_count(const button_queue *queue) {
    return queue->waiting.size / sizeof(button_queue_entry);
}

bool button_queue_add(button_queue *queue, uint64_t tick, uint16_t held, button_latch *latch) {
    if (button_queue_count(queue) == BUTTON_QUEUE_INPUTS)
        button_queue_take(queue, button_queue_waiting(queue)->tick, latch);
    if (tick < queue->acted)
        return true;
    size_t at = button_queue_count(queue);
    queue->waiting.failed = false;
    if (!camber_buffer_extend(&queue->waiting, sizeof(button_queue_entry)))
        return false;
    button_queue_entry *waiting = button_queue_waiting(queue);
    for (; at && waiting[at - 1].tick > tick; at--)
        waiting[at] = waiting[at - 1];
    waiting[at] = (button_queue_entry){tick & ((UINT64_C(1) << 48) - 1), held};
    return true;
}

void button_queue_take(button_queue *queue, uint64_t tick, button_latch *latch) {
    button_queue_entry *waiting = button_queue_waiting(queue);
    size_t due = 0;
    for (; due < button_queue_count(queue) && waiting[due].tick <= tick; due++) {
        button_latch_hear(latch, waiting[due].held);
        queue->acted = waiting[due].tick;
    }
    queue->waiting.size -= due * sizeof *waiting;
    if (due)
        memmove(waiting, waiting + due, queue->waiting.size);
}

void button_queue_flush(button_queue *queue, button_latch *latch) {
    button_queue_take(queue, UINT64_MAX, latch);
    queue->acted = 0;
}

void button_queue_free(button_queue *queue) {
    camber_buffer_free(&queue->waiting);
}
