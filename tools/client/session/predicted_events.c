#include "tools/client/session/predicted_events.h"

#include "core/math/mix.h"
#include "core/math/real.h"

#include <string.h>

typedef struct open_event {
    uint64_t id, likeness;
    double tick;  /* at which it was last predicted */
    bool current; /* the prediction has had it since it last started over */
    camber_buffer body;
} open_event;

static uint64_t event_likeness(uint64_t hash, camber_value value) {
    const char *text = camber_text(value);
    if (text[0])
        return mix_bytes(hash, text, strlen(text) + 1);
    CAMBER_EACH (item, value)
        hash = event_likeness(hash, item.value);
    return hash;
}

static double event_tick(camber_value event) {
    return camber_number(camber_get(event, "tick"));
}

static size_t predicted_events_count(const predicted_events *self) {
    return self->open.size / sizeof(open_event);
}

static open_event *predicted_events_at(const predicted_events *self, size_t index) {
    return (open_event *)(void *)self->open.data + index;
}

void predicted_events_free(predicted_events *self) {
    for (size_t i = 0; i < predicted_events_count(self); i++)
        camber_buffer_free(&predicted_events_at(self, i)->body);
    camber_buffer_free(&self->open);
    event_log_free(&self->heard);
}

static void predicted_events_hear(void *context, const camber_event *event) {
    predicted_events *self = context;
    if (self->heard.bytes.size < PREDICTED_EVENTS_MOST_HEARD_BYTES)
        event_log_add(&self->heard, event);
}

static void predicted_events_start_over(void *context) {
    predicted_events *self = context;
    event_log_clear(&self->heard);
    for (size_t i = 0; i < predicted_events_count(self); i++)
        predicted_events_at(self, i)->current = false;
}

camber_rollback_listener predicted_events_listener(predicted_events *self) {
    return self->tell ? (camber_rollback_listener){predicted_events_hear,
                                                   predicted_events_start_over, self}
                      : (camber_rollback_listener){0};
}

/* The nearest in time that counts as the same, or NULL. Those that are current stand for events
 * that the prediction still has, so only the server's own can be one of them. */
static open_event *predicted_events_match(const predicted_events *self, camber_value event,
                                          bool confirmed, double tick_rate) {
    uint64_t likeness = event_likeness(0, event);
    double tick = event_tick(event), least = floor(PREDICTED_EVENTS_SLACK_S * tick_rate) + 1;
    open_event *nearest = NULL;
    for (size_t i = 0; i < predicted_events_count(self); i++) {
        open_event *each = predicted_events_at(self, i);
        double gap = fabs(each->tick - tick);
        if (each->likeness == likeness && gap < least &&
            (!each->current || (confirmed && gap == 0))) {
            nearest = each;
            least = gap;
        }
    }
    return nearest;
}

static void predicted_events_tell(const predicted_events *self, uint64_t id, camber_fate fate,
                                  camber_value event) {
    self->tell(self->context, &(camber_prediction){.id = id, .fate = fate, .event = event});
}

static void predicted_events_open(predicted_events *self, camber_value event) {
    if (predicted_events_count(self) == PREDICTED_EVENTS_MOST_OPEN)
        return;
    open_event fresh = {.id = ++self->last_id,
                        .likeness = event_likeness(0, event),
                        .tick = event_tick(event),
                        .current = true};
    camber_put(&fresh.body, NULL, event);
    if (!fresh.body.failed)
        camber_buffer_append(&self->open, &fresh, sizeof fresh);
    if (fresh.body.failed || self->open.failed)
        camber_buffer_free(&fresh.body);
    else
        predicted_events_tell(self, fresh.id, CAMBER_PREDICTED, event);
    self->open.failed = false;
}

static void predicted_events_close(predicted_events *self, open_event *settled, camber_fate fate,
                                   camber_value event) {
    predicted_events_tell(self, settled->id, fate, event);
    camber_buffer_free(&settled->body);
    size_t index = (size_t)(settled - predicted_events_at(self, 0));
    self->open.size -= sizeof *settled;
    memmove(settled, settled + 1, self->open.size - index * sizeof *settled);
}

void predicted_events_offer(predicted_events *self, int seat, double tick_rate) {
    camber_event event;
    for (size_t at = 0; event_log_next(&self->heard, &at, &event);) {
        if (!event_log_concerns(&event, seat))
            continue;
        open_event *known = predicted_events_match(self, event.body, false, tick_rate);
        if (known) {
            known->tick = event_tick(event.body);
            known->current = true;
        } else {
            predicted_events_open(self, event.body);
        }
    }
    event_log_clear(&self->heard);
}

static void predicted_events_cancel_before(predicted_events *self, double tick) {
    for (size_t i = 0; i < predicted_events_count(self);) {
        open_event *each = predicted_events_at(self, i);
        if (each->tick < tick)
            predicted_events_close(self, each, CAMBER_CANCELLED, camber_value_in(&each->body));
        else
            i++;
    }
}

void predicted_events_settle(predicted_events *self, camber_value events, uint64_t tick,
                             double tick_rate) {
    if (!self->tell)
        return;
    CAMBER_EACH (event, events) {
        open_event *known = predicted_events_match(self, event.value, true, tick_rate);
        if (known)
            predicted_events_close(self, known, CAMBER_CONFIRMED, event.value);
        else
            predicted_events_tell(self, ++self->last_id, CAMBER_UNPREDICTED, event.value);
    }
    predicted_events_cancel_before(self, (double)tick - PREDICTED_EVENTS_SLACK_S * tick_rate);
}

void predicted_events_cancel_all(predicted_events *self) {
    predicted_events_cancel_before(self, INFINITY);
}
