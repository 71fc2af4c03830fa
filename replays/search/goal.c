#include "replays/search/goal.h"

#include "core/data/text.h"
#include "core/scene/scene.h"
#include "proto/text/json.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct goal_watch {
    const goal *wanted;
    goal_sighting *sighting;
    bool seen;
} goal_watch;

const char *const goal_kind_names[] = {"invariant", "event", "variable"};

/* PATH, and then perhaps one of < <= > >= and a number. */
static bool goal_read_condition(const reader *at, const char *text, struct goal_condition *read) {
    field_text name;
    size_t length = strcspn(text, "<>");
    *read = (struct goal_condition){.at_least = text[length] ? -INFINITY : 1, .at_most = INFINITY};
    if ((size_t)snprintf(read->text, sizeof read->text, "%s", text) >= sizeof read->text)
        return reader_fail(at, "may have %d bytes", CAMBER_MAX_ID_BYTES);
    snprintf(name, sizeof name, "%.*s", (int)length, text);
    if (!text[length])
        return variable_read_path(at, name, &read->path);
    bool below = text[length] == '<', or_equal = text[length + 1] == '=';
    const char *number = text + length + 1 + or_equal;
    char *end;
    double bound = strtod(number, &end);
    if (end == number || *end || isnan(bound))
        return reader_fail(at, "\"%s\" must end in a number", text);
    *(below ? &read->at_most : &read->at_least) =
        or_equal ? bound : nextafter(bound, below ? -INFINITY : INFINITY);
    return variable_read_path(at, name, &read->path);
}

static bool goal_read_variable(goal *wanted, const char *text, camber_scene *scene,
                               camber_error *error) {
    reader root = {.error = error}, at = reader_key(&root, "--until");
    camber_world *world = camber_world_create(scene, NULL, error);
    bool known = world && goal_read_condition(&at, text, &wanted->condition) &&
                 variable_check(&at, &wanted->condition.path, world);
    camber_world_destroy(world);
    return known;
}

bool goal_read(goal *wanted, const char *text, camber_scene *scene, camber_error *error) {
    if (strpbrk(text, "<>="))
        return goal_read_variable(wanted, text, scene, error);
    if (event_filter_add(&wanted->events, text, error))
        return true;
    wanted->events = (event_filter){.entity = wanted->events.entity};
    if (strlen(text) >= sizeof wanted->emitted || !scene_script_spells(scene, text))
        return goal_read_variable(wanted, text, scene, NULL);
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
    watch->seen = true;
    watch->sighting->kind = GOAL_EVENT;
    snprintf(watch->sighting->name, sizeof watch->sighting->name, "%s", event->type);
    goal_describe(event, watch->sighting);
}

static bool goal_is_broken(const goal *wanted, const camber_world *world, goal_sighting *sighting) {
    camber_error broken;
    if (camber_world_check(world, &broken) || broken.status == CAMBER_NO_MEMORY)
        return false;
    sighting->kind = GOAL_INVARIANT;
    snprintf(sighting->name, sizeof sighting->name, "%.*s", (int)strcspn(broken.message, ":"),
             broken.message);
    snprintf(sighting->note, sizeof sighting->note, "invariant %s", broken.message);
    return !wanted->invariant[0] || strcmp(wanted->invariant, sighting->name) == 0;
}

static bool goal_holds(const goal *wanted, const camber_world *world, goal_sighting *sighting) {
    const struct goal_condition *condition = &wanted->condition;
    for (uint32_t seat = 0; seat < camber_world_seats(world); seat++) {
        const char *car = camber_world_seat_id(world, seat);
        double number = variable_number(&condition->path, world, seat);
        if (!(number >= condition->at_least && number <= condition->at_most) ||
            (wanted->events.entity && strcmp(wanted->events.entity, car) != 0))
            continue;
        sighting->kind = GOAL_VARIABLE;
        snprintf(sighting->name, sizeof sighting->name, "%s", condition->text);
        snprintf(sighting->note, sizeof sighting->note, "variable %s: for %s", condition->text,
                 car);
        text_make_printable(sighting->note);
        return true;
    }
    return false;
}

bool goal_step(const goal *wanted, camber_world *world, const camber_frame *frame, bool check,
               goal_sighting *sighting) {
    goal_watch watch = {wanted, sighting, false};
    bool by_event = wanted->events.by_type, by_variable = wanted->condition.text[0];
    bool listens = by_event || (!by_variable && camber_world_scene(world)->script);
    camber_world_step(world, frame, listens ? &(camber_listener){goal_hear, &watch} : NULL);
    sighting->tick = camber_world_tick(world);
    if (by_variable)
        return goal_holds(wanted, world, sighting);
    return watch.seen || (!by_event && check && goal_is_broken(wanted, world, sighting));
}

/* The line of a `game.error`, or the name of a `game.emit`. */
static void goal_read_detail(goal *wanted, const char *type, const char *note) {
    static const char line[] = ": line ", name[] = "\"name\":\"";
    const char *at;
    if (strcmp(type, "game.error") == 0 && (at = strstr(note, line)))
        wanted->line = (uint32_t)strtoul(at + strlen(line), NULL, 10);
    if (strcmp(type, "game.emit") != 0 || !(at = strstr(note, name)))
        return;
    at += strlen(name);
    size_t length = strcspn(at, "\"\\");
    if (at[length] == '"')
        snprintf(wanted->emitted, sizeof wanted->emitted, "%.*s", (int)length, at);
}

bool goal_read_note(goal *wanted, const char *note) {
    char kind[16], name[CAMBER_MAX_ID_BYTES + 1], colon;
    if (sscanf(note, "%15s %63[^: ]%c", kind, name, &colon) != 3 || colon != ':')
        return false;
    goal narrowed = {.events.entity = wanted->events.entity};
    if (strcmp(kind, "invariant") == 0)
        memcpy(narrowed.invariant, name, strlen(name) + 1);
    else if (strcmp(kind, "event") == 0 && event_filter_add(&narrowed.events, name, NULL))
        goal_read_detail(&narrowed, name, note);
    else if (strcmp(kind, "variable") != 0 ||
             !goal_read_condition(&(reader){0}, name, &narrowed.condition))
        return false;
    *wanted = narrowed;
    return true;
}
