#include "server/room/realtime/input_queue.h"

#include <string.h>

static compact_input *input_queue_ahead(const input_queue *queue) {
    return (compact_input *)(void *)queue->ahead.data;
}

static size_t input_queue_count(const input_queue *queue) {
    return queue->ahead.size / sizeof(compact_input);
}

/* How many wait for earlier ticks. Nearly always all do, so the search is from the end. */
static size_t input_queue_count_before(const input_queue *queue, uint64_t tick) {
    size_t count = input_queue_count(queue);
    while (count && input_queue_ahead(queue)[count - 1].tick >= tick)
        count--;
    return count;
}

static bool input_queue_keep(input_queue *queue, compact_input input) {
    size_t count = input_queue_count(queue), at = input_queue_count_before(queue, input.tick);
    if (at == count || input_queue_ahead(queue)[at].tick != input.tick) {
        queue->ahead.failed = false;
        if (!camber_buffer_extend(&queue->ahead, sizeof input))
            return false;
        compact_input *place = input_queue_ahead(queue) + at;
        memmove(place + 1, place, (count - at) * sizeof input);
    }
    input_queue_ahead(queue)[at] = input;
    return true;
}

input_timing input_queue_add(input_queue *queue, compact_input input, uint64_t present,
                             double phase) {
    compact_feedback *feedback = &queue->feedback;
    if (input.tick == 0)
        input.tick = present + 1;
    if (input.tick > present + INPUT_QUEUE_TICKS)
        return INPUT_TOO_EARLY;
    double lead = (double)input.tick - (double)present - phase;
    if (!feedback->has_lead || lead < feedback->lead) {
        feedback->lead = lead;
        feedback->has_lead = true;
    }
    if (input.tick > present)
        return input_queue_keep(queue, input) ? INPUT_IN_TIME : INPUT_NO_MEMORY;
    if (input.tick >= queue->late.tick)
        queue->late = input;
    feedback->late++;
    return INPUT_LATE;
}

void input_queue_retract(input_queue *queue, uint64_t tick) {
    queue->ahead.size = input_queue_count_before(queue, tick) * sizeof(compact_input);
}

bool input_queue_is_ready(const input_queue *queue, uint64_t tick) {
    return queue->ahead.size && input_queue_ahead(queue)->tick <= tick;
}

void input_queue_take(input_queue *queue, uint64_t tick, camber_input *axes) {
    compact_input due = queue->late, *first = input_queue_ahead(queue);
    while (input_queue_is_ready(queue, tick)) {
        due = *first;
        queue->ahead.size -= sizeof due;
        memmove(first, first + 1, queue->ahead.size);
    }
    if (due.tick) {
        *axes = due.axes;
        queue->feedback.tick = due.tick;
    }
    queue->late.tick = 0;
}

void input_queue_free(input_queue *queue) {
    camber_buffer_free(&queue->ahead);
}
