#include "server/batch/batch_goals.h"

#include "core/data/hint.h"
#include "core/math/real.h"
#include "core/scene/scene.h"
#include "core/world/event.h"

#include <stdio.h>

#define GOAL_MAX_WEIGHT 1e9

/* ---- Reading ---- */

static bool goals_have_room(const reader *at, uint32_t count) {
    return count < BATCH_MAX_GOALS || reader_limit(at, "a batch may have %d such", BATCH_MAX_GOALS);
}

static bool goals_read_name(const reader *at, const char *given, field_text name) {
    return (size_t)snprintf(name, sizeof(field_text), "%s", given) < sizeof(field_text) ||
           reader_fail(at, "a name may have %d bytes", CAMBER_MAX_ID_BYTES);
}

static bool goals_read_weight(const reader *at, camber_value given, double *weight) {
    *weight = camber_number(given);
    return (camber_kind_of(given) == CAMBER_NUMBER && fabs(*weight) <= GOAL_MAX_WEIGHT) ||
           reader_expected(at, "a weight from -1e9 to 1e9", given);
}

static bool goals_add_event_pay(batch_goals *self, const reader *at, const char *name,
                                const char *key, camber_value weight) {
    if (!goals_have_room(at, self->event_pay_count))
        return false;
    struct goal_event_pay *pay = &self->event_pays[self->event_pay_count++];
    return goals_read_name(at, name, pay->name) && goals_read_name(at, key, pay->key) &&
           goals_read_weight(at, weight, &pay->weight);
}

static bool goals_read_event_pay(batch_goals *self, const reader *at, camber_value given) {
    if (camber_kind_of(given) != CAMBER_MAP)
        return goals_add_event_pay(self, at, at->key, "", given);
    CAMBER_EACH (item, given) {
        reader inner = reader_item(at, &item);
        if (!goals_add_event_pay(self, &inner, at->key, item.key, item.value))
            return false;
    }
    return true;
}

static bool goals_read_variable_pay(batch_goals *self, const reader *at, camber_value given) {
    if (!goals_have_room(at, self->variable_pay_count))
        return false;
    struct goal_variable_pay *pay = &self->variable_pays[self->variable_pay_count++];
    return variable_read_path(at, at->key, &pay->path) &&
           goals_read_weight(at, given, &pay->weight);
}

static bool goals_read_map(batch_goals *self, reader at, camber_value given,
                           bool (*read)(batch_goals *, const reader *, camber_value)) {
    if (given.at && camber_kind_of(given) != CAMBER_MAP)
        return reader_expected(&at, "a map from names to weights", given);
    CAMBER_EACH (item, given) {
        reader inner = reader_item(&at, &item);
        if (!read(self, &inner, item.value))
            return false;
    }
    return true;
}

bool batch_goals_read_pay(batch_goals *self, const reader *at, camber_value events,
                          camber_value variables) {
    return goals_read_map(self, reader_key(at, "events"), events, goals_read_event_pay) &&
           goals_read_map(self, reader_key(at, "vars"), variables, goals_read_variable_pay);
}

bool batch_goals_end_on_event(batch_goals *self, const reader *at, const char *name) {
    return goals_have_room(at, self->event_ending_count) &&
           goals_read_name(at, name, self->event_endings[self->event_ending_count++].name);
}

typedef struct goal_bounds {
    camber_value path;
    double at_least, at_most;
} goal_bounds;

static const field goal_bounds_rows[] = {
    FIELD(ANY, goal_bounds, path, "var", .required = true),
    FIELD(NUMBER, goal_bounds, at_least, "atLeast", .preset = -DBL_MAX, FIELD_RANGE(DBL_MAX)),
    FIELD(NUMBER, goal_bounds, at_most, "atMost", .preset = DBL_MAX, FIELD_RANGE(DBL_MAX))};

bool batch_goals_end_on_variable(batch_goals *self, const reader *at, camber_value given) {
    static const field_table table = {FIELD_ROWS(goal_bounds, goal_bounds_rows)};
    goal_bounds bounds;
    if (!goals_have_room(at, self->variable_ending_count) ||
        !field_load(at, &table, given, &bounds))
        return false;
    if (bounds.at_least > bounds.at_most)
        return reader_fail(at, "no number is at least %g and at most %g", bounds.at_least,
                           bounds.at_most);
    bool unbounded = bounds.at_least == -DBL_MAX && bounds.at_most == DBL_MAX;
    struct goal_variable_ending *ending = &self->variable_endings[self->variable_ending_count++];
    ending->at_least = unbounded ? 1 : bounds.at_least;
    ending->at_most = bounds.at_most;
    return variable_read_path(at, camber_text(bounds.path), &ending->path);
}

/* ---- Checking ---- */

/* An ending may also be a slip for one of the simulation's. */
static bool goals_check_event(const reader *at, const char *name, const camber_world *world,
                              bool is_ending) {
    const camber_scene *scene = camber_world_scene(world);
    if (scene_has_own_event(scene, name))
        return true;
    hint names = {.wanted = name};
    CAMBER_EACH (own, camber_value_in(&scene->own_events))
        hint_offer(&names, camber_text(own.value));
    if (!is_ending)
        return reader_fail(at, "the game's script names no event \"%s\"; %s", name,
                           hint_text(&names));
    hint_offer(&names, BATCH_OFF_ROAD);
    for (event_id id = 0; id < EVENT_COUNT; id++)
        if (event_types[id].since <= scene->rules)
            hint_offer(&names, event_types[id].name);
    return reader_fail(at, "unknown event \"%s\"; the nearest known is \"%s\"", name,
                       names.nearest);
}

static bool goals_check_pay(const batch_goals *self, const reader *at, const camber_world *world) {
    reader events_at = reader_key(at, "events"), variables_at = reader_key(at, "vars");
    for (uint32_t i = 0; i < self->event_pay_count; i++)
        if (!goals_check_event(&events_at, self->event_pays[i].name, world, false))
            return false;
    for (uint32_t i = 0; i < self->variable_pay_count; i++)
        if (!variable_check(&variables_at, &self->variable_pays[i].path, world))
            return false;
    return true;
}

bool batch_goals_check(const batch_goals *self, const camber_world *world, camber_error *error) {
    reader root = {.error = error};
    reader pay_at = reader_key(&root, "reward"), endings_at = reader_key(&root, "terminateOn");
    for (uint32_t i = 0; i < self->event_ending_count; i++)
        if (!goals_check_event(&endings_at, self->event_endings[i].name, world, true))
            return false;
    for (uint32_t i = 0; i < self->variable_ending_count; i++)
        if (!variable_check(&endings_at, &self->variable_endings[i].path, world))
            return false;
    return goals_check_pay(self, &pay_at, world);
}

/* ---- Playing ---- */

/* With no `key`, an event is about the entity that its data has as `entityId`, or else about all.
 */
static bool goals_event_concerns(camber_value event, const char *name, const char *key,
                                 const char *car) {
    if (strcmp(camber_text(camber_get(event, "name")), name) != 0)
        return false;
    camber_value named = camber_get(camber_get(event, "data"), key[0] ? key : "entityId");
    return named.at ? strcmp(camber_text(named), car) == 0 : !key[0];
}

double batch_goals_event_pay(const batch_goals *self, camber_value event, const char *car) {
    double sum = 0;
    for (uint32_t i = 0; i < self->event_pay_count; i++) {
        const struct goal_event_pay *pay = &self->event_pays[i];
        sum += goals_event_concerns(event, pay->name, pay->key, car) ? pay->weight : 0;
    }
    return sum;
}

double batch_goals_worth(const batch_goals *self, const camber_world *world, uint32_t seat) {
    double sum = 0;
    for (uint32_t i = 0; i < self->variable_pay_count; i++) {
        const struct goal_variable_pay *pay = &self->variable_pays[i];
        double number = variable_number(&pay->path, world, seat);
        sum += real_finite(number) ? pay->weight * real_clamp(number, -1e18, 1e18) : 0;
    }
    return sum;
}

const char *batch_goals_event_ending(const batch_goals *self, camber_value event, const char *car) {
    for (uint32_t i = 0; i < self->event_ending_count; i++)
        if (goals_event_concerns(event, self->event_endings[i].name, "", car))
            return self->event_endings[i].name;
    return NULL;
}

const char *batch_goals_variable_ending(const batch_goals *self, const camber_world *world,
                                        uint32_t seat) {
    for (uint32_t i = 0; i < self->variable_ending_count; i++) {
        const struct goal_variable_ending *ending = &self->variable_endings[i];
        double number = variable_number(&ending->path, world, seat);
        if (number >= ending->at_least && number <= ending->at_most)
            return ending->path.name;
    }
    return NULL;
}
