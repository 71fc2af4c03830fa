#include "replays/play/event_filter.h"

#include "core/data/error.h"
#include "core/world/event.h"

#include <fnmatch.h>
#include <stdio.h>
#include <string.h>

static bool event_filter_matches(const char *pattern, const char *name) {
    return strcmp(pattern, name) == 0 || fnmatch(pattern, name, 0) == 0;
}

bool event_filter_add_own(event_filter *filter, const char *pattern, camber_error *error) {
    if (filter->own_count == EVENT_FILTER_MAX_OWN)
        return error_set(error, CAMBER_LIMIT, "up to %d of a game's own events may be named",
                         EVENT_FILTER_MAX_OWN);
    snprintf(filter->own[filter->own_count++], sizeof *filter->own, "%s", pattern);
    filter->by_type = true;
    return true;
}

static bool event_filter_add_one(event_filter *filter, const camber_scene *scene,
                                 const char *pattern, camber_error *error) {
    bool matched = false, own = scene && scene_has_own_event(scene, pattern);
    text_guess guess = {.wanted = pattern};
    for (event_id id = 0; id < EVENT_COUNT; id++) {
        text_guess_offer(&guess, event_types[id].name);
        if (event_filter_matches(pattern, event_types[id].name))
            matched = filter->types[id] = true;
    }
    CAMBER_EACH (name, scene ? camber_value_in(&scene->own_events) : (camber_value){0}) {
        text_guess_offer(&guess, camber_text(name.value));
        own |= event_filter_matches(pattern, camber_text(name.value));
    }
    if (own)
        return event_filter_add_own(filter, pattern, error);
    return matched || error_set(error, CAMBER_INVALID,
                                "no type of event is called \"%s\"; the nearest is \"%s\"", pattern,
                                guess.best);
}

bool event_filter_add(event_filter *filter, const char *patterns, const camber_scene *scene,
                      camber_error *error) {
    bool fine = true;
    filter->by_type = true;
    for (const char *at = patterns; fine; at++) {
        char pattern[CAMBER_MAX_ID_BYTES + 1];
        size_t length = strcspn(at, ",");
        snprintf(pattern, sizeof pattern, "%.*s", (int)length, at);
        fine = event_filter_add_one(filter, scene, pattern, error);
        if (!*(at += length))
            break;
    }
    return fine;
}

static bool event_filter_names(camber_value map, const char *id) {
    CAMBER_EACH (item, camber_kind_of(map) == CAMBER_MAP ? map : (camber_value){0})
        if (fnmatch("*Id", item.key, 0) == 0 && strcmp(camber_text(item.value), id) == 0)
            return true;
    return false;
}

static bool event_filter_wants(const event_filter *filter, const camber_event *event) {
    for (uint32_t i = 0; i < filter->own_count && event->code == EVENT_GAME; i++)
        if (event_filter_matches(filter->own[i], camber_text(camber_get(event->body, "name"))))
            return true;
    return event->code < EVENT_FILTER_MAX_TYPES && filter->types[event->code];
}

bool event_filter_passes(const event_filter *filter, const camber_event *event) {
    if (filter->by_type && !event_filter_wants(filter, event))
        return false;
    if (!filter->entity)
        return true;
    return event_filter_names(event->body, filter->entity) ||
           (strcmp(event->type, "game.emit") == 0 &&
            event_filter_names(camber_get(event->body, "data"), filter->entity));
}
