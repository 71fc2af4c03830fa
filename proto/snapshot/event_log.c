/* Each event is a heading and then its body, with no padding. */
#include "proto/snapshot/event_log.h"

#include <string.h>

typedef struct heading {
    uint32_t code;
    int ring_seat;
} heading;

void event_log_add(event_log *log, const camber_event *event) {
    size_t size = camber_value_size(event->body);
    uint8_t *to = size ? camber_buffer_extend(&log->bytes, sizeof(heading) + size) : NULL;
    if (!to)
        return;
    memcpy(to, &(heading){event->code, event->ring_seat}, sizeof(heading));
    memcpy(to + sizeof(heading), event->body.at, size);
}

static void event_log_hear(void *log, const camber_event *event) {
    event_log_add(log, event);
}

camber_listener event_log_listener(event_log *log) {
    return (camber_listener){event_log_hear, log};
}

bool event_log_next(const event_log *log, size_t *cursor, camber_event *event) {
    if (*cursor >= log->bytes.size)
        return false;
    heading head;
    memcpy(&head, log->bytes.data + *cursor, sizeof head);
    camber_value body = {log->bytes.data + *cursor + sizeof head};
    *event = (camber_event){.type = camber_text(camber_get(body, "type")),
                            .code = head.code,
                            .ring_seat = head.ring_seat,
                            .body = body};
    *cursor += sizeof head + camber_value_size(body);
    return true;
}

void event_log_drop(event_log *log, size_t cursor) {
    if (!cursor)
        return;
    log->bytes.size -= cursor;
    memmove(log->bytes.data, log->bytes.data + cursor, log->bytes.size);
}

void event_log_clear(event_log *log) {
    camber_buffer_clear(&log->bytes);
}

void event_log_free(event_log *log) {
    camber_buffer_free(&log->bytes);
}
