/* Offers each event of the predicted world once, however often that rolls back, and later says
 * whether the server had it too.
 *
 * A rollback may move an event by a few ticks and change its numbers. So two events count as one if
 * they have the same texts, such as type, ids and name, and lie within PREDICTED_EVENTS_SLACK_S. */
#ifndef TOOLS_CLIENT_SESSION_PREDICTED_EVENTS_H
#define TOOLS_CLIENT_SESSION_PREDICTED_EVENTS_H

#include "proto/snapshot/event_log.h"
#include "tools/client/camber_session.h"

#define PREDICTED_EVENTS_SLACK_S 0.15

/* Events past either bound are not offered, and so come as CAMBER_UNPREDICTED. */
enum { PREDICTED_EVENTS_MOST_OPEN = 256, PREDICTED_EVENTS_MOST_HEARD_BYTES = 64 << 10 };

/* Start from {.tell, .context}. Without `tell` it does nothing. */
typedef struct predicted_events {
    void (*tell)(void *context, const camber_prediction *news);
    void *context;

    /* Private. */
    uint64_t last_id;
    event_log heard;    /* from the predicted world, since the last offer */
    camber_buffer open; /* those that have been offered and not settled, oldest first */
} predicted_events;

void predicted_events_free(predicted_events *self);

/* For the rollback. */
camber_rollback_listener predicted_events_listener(predicted_events *self);

/* Offers what is new among the events heard, for a client that follows `seat`. */
void predicted_events_offer(predicted_events *self, int seat, double tick_rate);

/* Takes the list of the server's events up to `tick`. Call it before the offer that follows. */
void predicted_events_settle(predicted_events *self, camber_value events, uint64_t tick,
                             double tick_rate);

/* For a run that has ended. */
void predicted_events_cancel_all(predicted_events *self);

#endif
