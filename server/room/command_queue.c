#include "server/room/command_queue.h"

#include "core/data/bytes.h"
#include "core/data/error.h"
#include "server/report/log.h"

#include <string.h>

enum { STAMP_BYTES = 8 }; /* an entry is a tick and then a command */

static camber_value command_queue_command(const command_queue *queue, size_t at) {
    return (camber_value){queue->entries.data + at + STAMP_BYTES};
}

static size_t command_queue_entry_size(const command_queue *queue, size_t at) {
    return STAMP_BYTES + camber_value_size(command_queue_command(queue, at));
}

bool command_queue_add(command_queue *queue, uint64_t tick, camber_value command, uint32_t rules,
                       camber_error *error) {
    camber_buffer *entries = &queue->entries;
    if (!camber_command_check_under(command, rules, error))
        return false;
    size_t size = STAMP_BYTES + camber_value_size(command), of_tick = size;
    for (size_t at = 0; at < entries->size; at += command_queue_entry_size(queue, at))
        if (bytes_load(entries->data + at, STAMP_BYTES) == tick)
            of_tick += command_queue_entry_size(queue, at);
    if (of_tick > COMMAND_QUEUE_TICK_BYTES || entries->size + size > COMMAND_QUEUE_BYTES)
        return error_set(error, CAMBER_LIMIT,
                         "waiting commands may take %d bytes for one tick, and %d in all",
                         COMMAND_QUEUE_TICK_BYTES, COMMAND_QUEUE_BYTES);
    uint8_t *entry = camber_buffer_extend(entries, size);
    entries->failed = false;
    if (!entry)
        return error_no_memory(error);
    bytes_store(entry, tick, STAMP_BYTES);
    memcpy(entry + STAMP_BYTES, command.at, size - STAMP_BYTES);
    if (entry == entries->data || tick < queue->first_tick)
        queue->first_tick = tick;
    return true;
}

void command_queue_take(command_queue *queue, uint64_t tick, camber_frame *frame) {
    camber_buffer *entries = &queue->entries;
    if (!entries->size || queue->first_tick > tick)
        return;
    size_t kept = 0;
    queue->first_tick = UINT64_MAX;
    for (size_t at = 0, size; at < entries->size; at += size) {
        uint64_t due = bytes_load(entries->data + at, STAMP_BYTES);
        camber_error error;
        size = command_queue_entry_size(queue, at);
        if (due > tick) {
            memmove(entries->data + kept, entries->data + at, size);
            kept += size;
            queue->first_tick = due < queue->first_tick ? due : queue->first_tick;
        } else if (!camber_frame_add(frame, command_queue_command(queue, at), &error)) {
            log_error("a command was lost: %s", error.message);
        }
    }
    entries->size = kept;
}

void command_queue_free(command_queue *queue) {
    camber_buffer_free(&queue->entries);
}
