#include "replays/search/goal.h"

#include "core/data/text.h"
#include "proto/text/json.h"

#include <stdio.h>
#include <string.h>

typedef struct goal_watch {
    const goal *wanted;
    goal_sighting *sighting;
    bool seen;
} goal_watch;

static void goal_hear(void *context, const camber_event *event) {
    goal_watch *watch = context;
    if (watch->seen || !event_filter_passes(&watch->wanted->events, event))
        return;
    goal_sighting *sighting = watch->sighting;
    camber_buffer json = {0};
    json_write(event->body, &json);
    watch->seen = sighting->event = true;
    snprintf(sighting->name, sizeof sighting->name, "%s", event->type);
    snprintf(sighting->note, sizeof sighting->note, "event %s: %.*s", event->type, (int)json.size,
             json.data ? (const char *)json.data : "");
    text_make_printable(sighting->note);
    camber_buffer_free(&json);
}

static bool goal_is_broken(const goal *wanted, const camber_world *world, goal_sighting *sighting) {
    camber_error broken;
    if (camber_world_check(world, &broken) || broken.status == CAMBER_NO_MEMORY)
        return false;
    sighting->event = false;
    snprintf(sighting->name, sizeof sighting->name, "%.*s", (int)strcspn(broken.message, ":"),
             broken.message);
    snprintf(sighting->note, sizeof sighting->note, "invariant %s", broken.message);
    return !wanted->invariant[0] || strcmp(wanted->invariant, sighting->name) == 0;
}

bool goal_step(const goal *wanted, camber_world *world, const camber_frame *frame, bool check,
               goal_sighting *sighting) {
    goal_watch watch = {wanted, sighting, false};
    bool by_event = wanted->events.by_type;
    camber_world_step(world, frame, by_event ? &(camber_listener){goal_hear, &watch} : NULL);
    sighting->tick = camber_world_tick(world);
    return by_event ? watch.seen : check && goal_is_broken(wanted, world, sighting);
}

bool goal_read_note(goal *wanted, const char *note) {
    char kind[16], name[CAMBER_MAX_ID_BYTES + 1], colon;
    if (sscanf(note, "%15s %63[^: ]%c", kind, name, &colon) != 3 || colon != ':')
        return false;
    goal narrowed = {.events.entity = wanted->events.entity};
    if (strcmp(kind, "invariant") == 0)
        memcpy(narrowed.invariant, name, strlen(name) + 1);
    else if (strcmp(kind, "event") != 0 || !event_filter_add(&narrowed.events, name, NULL))
        return false;
    *wanted = narrowed;
    return true;
}
