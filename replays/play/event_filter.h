/* Picking events by type and by the entities that they name. */
#ifndef REPLAYS_PLAY_EVENT_FILTER_H
#define REPLAYS_PLAY_EVENT_FILTER_H

#include "core/camber.h"

enum { EVENT_FILTER_MAX_TYPES = 256, EVENT_FILTER_MAX_OWN = 16 };

/* {0} passes every event. */
typedef struct event_filter {
    bool by_type;
    bool types[EVENT_FILTER_MAX_TYPES];                      /* by code */
    char own[EVENT_FILTER_MAX_OWN][CAMBER_MAX_ID_BYTES + 1]; /* patterns for `game.emit` names */
    uint32_t own_count;
    const char *entity; /* in any role: as entityId, otherEntityId and so on */
} event_filter;

/* Adds types, or the names of the own events of the scene's game, with commas between. Each may be
 * a pattern such as "race.*". One that matches nothing is an error, which gives the nearest.
 * `scene` may be NULL. */
bool event_filter_add(event_filter *filter, const char *patterns, const camber_scene *scene,
                      camber_error *error);

/* Adds the name of a game's own event, whether or not its script knows it. */
bool event_filter_add_own(event_filter *filter, const char *pattern, camber_error *error);

bool event_filter_passes(const event_filter *filter, const camber_event *event);

#endif
