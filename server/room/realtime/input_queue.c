#include "server/room/realtime/input_queue.h"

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
    if (input.tick > present) {
        queue->ahead[input.tick % INPUT_QUEUE_TICKS] = (struct input_queue_slot){input.axes, true};
        return INPUT_IN_TIME;
    }
    if (input.tick >= queue->late.tick)
        queue->late = input;
    feedback->late++;
    return INPUT_LATE;
}

void input_queue_retract(input_queue *queue, uint64_t tick, uint64_t present) {
    for (tick = tick > present ? tick : present + 1; tick <= present + INPUT_QUEUE_TICKS; tick++)
        queue->ahead[tick % INPUT_QUEUE_TICKS].filled = false;
}

bool input_queue_is_ready(const input_queue *queue, uint64_t tick) {
    return queue->ahead[tick % INPUT_QUEUE_TICKS].filled;
}

void input_queue_take(input_queue *queue, uint64_t tick, camber_input *axes) {
    struct input_queue_slot *slot = &queue->ahead[tick % INPUT_QUEUE_TICKS];
    compact_input due = slot->filled ? (compact_input){tick, slot->axes} : queue->late;
    if (due.tick) {
        *axes = due.axes;
        queue->feedback.tick = due.tick;
    }
    slot->filled = false;
    queue->late.tick = 0;
}
