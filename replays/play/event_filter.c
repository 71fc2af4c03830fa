#include "replays/play/event_filter.h"

#include "core/data/error.h"
#include "core/data/text.h"

#include <fnmatch.h>
#include <stdio.h>
#include <string.h>

static bool event_filter_add_one(event_filter *filter, camber_value types, const char *pattern,
                                 camber_error *error) {
    bool matched = false;
    text_guess guess = {.wanted = pattern};
    CAMBER_EACH (type, types) {
        text_guess_offer(&guess, type.key);
        if (type.index < EVENT_FILTER_MAX_TYPES && fnmatch(pattern, type.key, 0) == 0)
            matched = filter->types[type.index] = true;
    }
    return matched || error_set(error, CAMBER_INVALID,
                                "no type of event is called \"%s\"; the nearest is \"%s\"", pattern,
                                guess.best);
}

bool event_filter_add(event_filter *filter, const char *patterns, camber_error *error) {
    camber_buffer catalogue = {0};
    camber_catalogue(&catalogue);
    camber_value types = camber_get(camber_value_in(&catalogue), "events");
    bool fine = !catalogue.failed || error_no_memory(error);
    filter->by_type = true;
    for (const char *at = patterns; fine; at++) {
        char pattern[CAMBER_MAX_ID_BYTES + 1];
        size_t length = strcspn(at, ",");
        snprintf(pattern, sizeof pattern, "%.*s", (int)length, at);
        fine = event_filter_add_one(filter, types, pattern, error);
        if (!*(at += length))
            break;
    }
    camber_buffer_free(&catalogue);
    return fine;
}

static bool event_filter_names(camber_value map, const char *id) {
    CAMBER_EACH (item, camber_kind_of(map) == CAMBER_MAP ? map : (camber_value){0})
        if (fnmatch("*Id", item.key, 0) == 0 && strcmp(camber_text(item.value), id) == 0)
            return true;
    return false;
}

bool event_filter_passes(const event_filter *filter, const camber_event *event) {
    if (filter->by_type && (event->code >= EVENT_FILTER_MAX_TYPES || !filter->types[event->code]))
        return false;
    if (!filter->entity)
        return true;
    return event_filter_names(event->body, filter->entity) ||
           (strcmp(event->type, "game.emit") == 0 &&
            event_filter_names(camber_get(event->body, "data"), filter->entity));
}
