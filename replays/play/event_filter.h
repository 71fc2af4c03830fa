/* Picking events by type and by the entities that they name. */
#ifndef REPLAYS_PLAY_EVENT_FILTER_H
#define REPLAYS_PLAY_EVENT_FILTER_H

#include "core/camber.h"

enum { EVENT_FILTER_MAX_TYPES = 256 };

/* {0} passes every event. */
typedef struct event_filter {
    bool by_type;
    bool types[EVENT_FILTER_MAX_TYPES]; /* by code */
    const char *entity;                 /* in any role: as entityId, otherEntityId and so on */
} event_filter;

/* Adds types, with commas between. Each may be a pattern such as "race.*". One that matches no type
 * is an error, which gives the nearest. */
bool event_filter_add(event_filter *filter, const char *patterns, camber_error *error);

bool event_filter_passes(const event_filter *filter, const camber_event *event);

#endif
