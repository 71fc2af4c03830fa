/* Keeps events past the step that emitted them. A log belongs to one thread at a time.
 *
 *     camber_listener listener = event_log_listener(&log);
 *     camber_world_step(world, &frame, &listener);
 *
 *     camber_event event;
 *     for (size_t at = 0; event_log_next(&log, &at, &event);)
 *         puts(event.type);
 *     event_log_clear(&log);
 */
#ifndef PROTO_SNAPSHOT_EVENT_LOG_H
#define PROTO_SNAPSHOT_EVENT_LOG_H

#include "core/camber.h"

/* Start from {0}. It grows until it is cleared, and keeps its memory then. `bytes.size` is the
 * cursor past its last event. If `bytes.failed` is set, memory ran out and later events are lost.
 */
typedef struct event_log {
    camber_buffer bytes;
} event_log;

camber_listener event_log_listener(event_log *log);

/* Copies an event, which must not lie in this log. */
void event_log_add(event_log *log, const camber_event *event);

/* Steps through the events in order, from a `cursor` of 0 or one that this log gave. An event
 * points into the log, and is valid until the log next changes. */
bool event_log_next(const event_log *log, size_t *cursor, camber_event *event);

/* Whether someone who follows the seat, or CAMBER_EVERY_SEAT, is told of the event. */
static inline bool event_log_concerns(const camber_event *event, int followed) {
    return event->ring_seat < 0 || followed == CAMBER_EVERY_SEAT || event->ring_seat == followed;
}

/* Forgets the events before `cursor`. Subtract it from the other cursors that you hold. */
void event_log_drop(event_log *log, size_t cursor);

void event_log_clear(event_log *log);
void event_log_free(event_log *log);

#endif
