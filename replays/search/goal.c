#include "replays/search/goal.h"

#include "core/data/text.h"
#include "core/scene/scene.h"
#include "core/world/event.h"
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

const char *const goal_kind_names[] = {"invariant", "event", "variable", "bot"};

#define GOAL_SIGNS "<>=!"

/* Copies it without the spaces around its sign, which a mark's note could not hold. */
static bool goal_tidy(const char *text, field_text tidy) {
    size_t name = strcspn(text, GOAL_SIGNS), sign = strspn(text + name, GOAL_SIGNS), kept = name;
    const char *value = text + name + sign;
    while (kept && text[kept - 1] == ' ')
        kept--;
    return (size_t)snprintf(tidy, sizeof(field_text), "%.*s%.*s%s", (int)kept, text, (int)sign,
                            text + name, value + strspn(value, " ")) < sizeof(field_text);
}

static bool goal_read_number(const char *text, double *number) {
    char *end;
    *number = strcmp(text, "true") == 0;
    if (*number != 0 || strcmp(text, "false") == 0)
        return true;
    *number = strtod(text, &end);
    return end != text && !*end && !isnan(*number);
}

/* PATH, and then perhaps one of < <= > >= == != and a number. The last two also take a text, as the
 * path's own = does. */
static bool goal_read_condition(const reader *at, const char *text, struct goal_condition *read) {
    static const char *const signs[] = {
        "", "=", "==", "===", "!=", "!==", "<", "<=", ">", ">=", NULL};
    *read = (struct goal_condition){.at_least = 1, .at_most = INFINITY};
    if (!goal_tidy(text, read->text))
        return reader_fail(at, "may have %d bytes", CAMBER_MAX_ID_BYTES);
    field_text name, sign;
    int length = (int)strcspn(read->text, GOAL_SIGNS);
    snprintf(sign, sizeof sign, "%.*s", (int)strspn(read->text + length, GOAL_SIGNS),
             read->text + length);
    if (field_choice(signs, sign) < 0)
        return reader_fail(at, "\"%s\" is no comparison; use <, <=, >, >=, == or !=", sign);
    const char *value = read->text + length + strlen(sign);
    bool orders = *sign == '<' || *sign == '>';
    double bound;
    bool is_number = goal_read_number(value, &bound) && strcmp(sign, "=") != 0;
    if (orders && !is_number)
        return reader_fail(at, "\"%s\" must end in a number", text);
    if (*sign && !orders && is_number) {
        read->at_least = read->at_most = bound;
    } else if (orders) {
        bound = sign[1] ? bound : nextafter(bound, *sign == '<' ? -INFINITY : INFINITY);
        read->at_least = *sign == '<' ? -INFINITY : bound;
        read->at_most = *sign == '<' ? bound : INFINITY;
    }
    read->outside = *sign == '!';
    bool is_text = *sign && !is_number;
    snprintf(name, sizeof name, "%.*s%s%s", length, read->text, is_text ? "=" : "",
             is_text ? value : "");
    return variable_read_path(at, name, &read->path);
}

static bool goal_read_variable(goal *wanted, const char *text, camber_scene *scene,
                               camber_error *error) {
    reader root = {.error = error}, at = reader_key(&root, "--until");
    camber_world *world = camber_world_create(scene, NULL, error);
    bool known = world && goal_read_condition(&at, text, &wanted->condition) &&
                 variable_check(&at, &wanted->condition.path, world);
    const struct goal_condition *read = &wanted->condition;
    double number;
    if (world && !known && read->path.compares && goal_read_number(read->path.text, &number))
        reader_fail(&at, "= compares a text; for a number or a boolean, write %s==%s",
                    read->path.name, read->path.text);
    camber_world_destroy(world);
    return known;
}

/* Whether a bare word that names nothing is more like a variable than like an event. */
static bool goal_looks_like_variable(const char *text, const camber_scene *scene) {
    text_guess guess = {.wanted = text};
    for (event_id id = 0; id < EVENT_COUNT; id++)
        text_guess_offer(&guess, event_types[id].name);
    CAMBER_EACH (name, camber_value_in(&scene->own_events))
        text_guess_offer(&guess, camber_text(name.value));
    text_guess variable = {.wanted = strchr(text, '.') ? strchr(text, '.') + 1 : text};
    for (uint32_t i = 0; i < scene->entity_count; i++)
        CAMBER_EACH (item, entity_vars(scene->entities[i]))
            text_guess_offer(&variable, item.key);
    return variable.best && variable.distance <= 2 && variable.distance < guess.distance;
}

bool goal_read(goal *wanted, const char *text, camber_scene *scene, camber_error *error) {
    if (strpbrk(text, "<>="))
        return goal_read_variable(wanted, text, scene, error);
    if (event_filter_add(&wanted->events, text, scene, error))
        return true;
    wanted->events = (event_filter){.entity = wanted->events.entity};
    return goal_read_variable(wanted, text, scene,
                              goal_looks_like_variable(text, scene) ? error : NULL);
}

static bool goal_is_met_by(const goal *wanted, const camber_event *event) {
    if (!wanted->events.by_type)
        return !wanted->invariant[0] && !wanted->spares_script && event->code == EVENT_GAME_ERROR;
    return event_filter_passes(&wanted->events, event) &&
           (!wanted->line || camber_number(camber_get(event->body, "line")) == wanted->line);
}

static void goal_describe(const camber_event *event, goal_sighting *sighting) {
    camber_value about = event->body;
    camber_buffer json = {0};
    json_write(about, &json);
    if (strcmp(event->type, "game.error") == 0)
        snprintf(
            sighting->note, sizeof sighting->note, "%s %s: line %.0f, column %.0f: %s",
            goal_kind_names[sighting->kind], event->type, camber_number(camber_get(about, "line")),
            camber_number(camber_get(about, "column")), camber_text(camber_get(about, "message")));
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

void goal_hear_bot(void *sighting, const camber_event *event) {
    goal_sighting *seen = sighting;
    seen->kind = GOAL_BOT;
    snprintf(seen->name, sizeof seen->name, "%s", event->type);
    goal_describe(event, seen);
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
        bool inside = number >= condition->at_least && number <= condition->at_most;
        if (isnan(number) || inside == condition->outside ||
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
    if (at[length] != '"')
        return;
    field_text emitted;
    snprintf(emitted, sizeof emitted, "%.*s", (int)length, at);
    wanted->events.types[EVENT_GAME] = false;
    event_filter_add_own(&wanted->events, emitted, NULL);
}

bool goal_read_note(goal *wanted, const char *note) {
    char kind[16], name[CAMBER_MAX_ID_BYTES + 1], colon;
    if (sscanf(note, "%15s %63[^: ]%c", kind, name, &colon) != 3 || colon != ':')
        return false;
    goal narrowed = {.events.entity = wanted->events.entity};
    if (strcmp(kind, "invariant") == 0)
        memcpy(narrowed.invariant, name, strlen(name) + 1);
    else if (strcmp(kind, "event") == 0 && event_filter_add(&narrowed.events, name, NULL, NULL))
        goal_read_detail(&narrowed, name, note);
    else if (strcmp(kind, "variable") != 0 ||
             !goal_read_condition(&(reader){0}, name, &narrowed.condition))
        return false;
    *wanted = narrowed;
    return true;
}
