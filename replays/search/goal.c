#include "replays/search/goal.h"

#include "core/data/text.h"
#include "core/scene/scene.h"
#include "proto/text/json.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct goal_watch {
    const goal *wanted;
    goal_sighting *sighting;
    bool seen;
} goal_watch;

bool goal_read(goal *wanted, const char *text, const camber_scene *scene, camber_error *error) {
    if (event_filter_add(&wanted->events, text, error))
        return true;
    if (strlen(text) >= sizeof wanted->emitted || !scene_script_spells(scene, text))
        return false;
    wanted->events = (event_filter){.entity = wanted->events.entity};
    snprintf(wanted->emitted, sizeof wanted->emitted, "%s", text);
    return event_filter_add(&wanted->events, "game.emit", error);
}

static bool goal_is_met_by(const goal *wanted, const camber_event *event) {
    if (!wanted->events.by_type)
        return !wanted->invariant[0] && strcmp(event->type, "game.error") == 0;
    return event_filter_passes(&wanted->events, event) &&
           (!wanted->line || camber_number(camber_get(event->body, "line")) == wanted->line) &&
           (!wanted->emitted[0] ||
            strcmp(camber_text(camber_get(event->body, "name")), wanted->emitted) == 0);
}

static void goal_describe(const camber_event *event, goal_sighting *sighting) {
    camber_value about = event->body;
    camber_buffer json = {0};
    json_write(about, &json);
    if (strcmp(event->type, "game.error") == 0)
        snprintf(sighting->note, sizeof sighting->note, "event %s: line %.0f, column %.0f: %s",
                 event->type, camber_number(camber_get(about, "line")),
                 camber_number(camber_get(about, "column")),
                 camber_text(camber_get(about, "message")));
    else
        snprintf(sighting->note, sizeof sighting->note, "event %s: %.*s", event->type,
                 (int)json.size, json.data ? (const char *)json.data : "");
    text_make_printable(sighting->note);
    camber_buffer_free(&json);
}

static void goal_hear(void *context, const camber_event *event) {
    goal_watch *watch = context;
    if (watch->seen || !goal_is_met_by(watch->wanted, event))
        return;
    watch->seen = watch->sighting->event = true;
    snprintf(watch->sighting->name, sizeof watch->sighting->name, "%s", event->type);
    goal_describe(event, watch->sighting);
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
    bool listens = by_event || camber_world_scene(world)->script;
    camber_world_step(world, frame, listens ? &(camber_listener){goal_hear, &watch} : NULL);
    sighting->tick = camber_world_tick(world);
    return watch.seen || (!by_event && check && goal_is_broken(wanted, world, sighting));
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
    static const char failed[] = "event game.error: line ", emitted[] = "\"name\":\"";
    const char *own = strcmp(name, "game.emit") == 0 ? strstr(note, emitted) : NULL;
    if (strncmp(note, failed, strlen(failed)) == 0)
        narrowed.line = (uint32_t)strtoul(note + strlen(failed), NULL, 10);
    if (own && own[strcspn(own + strlen(emitted), "\"\\") + strlen(emitted)] == '"')
        sscanf(own + strlen(emitted), "%63[^\"]", narrowed.emitted);
    *wanted = narrowed;
    return true;
}
