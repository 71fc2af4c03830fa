#include "core/world/effects.h"

#include "core/surface/scales.h"

static const field effect_rows[] = {
    FIELD(TEXT, effect, name, "name"),
    STATE_INTEGER(effect, last_tick, "lastTick"),
    SCALES_ROWS(effect, .preset = 1),
    FIELD(BOOL, effect, input_locked, "inputLocked"),
    FIELD(BOOL, effect, passes_through, "passesThrough"),
    FIELD(BOOL, effect, no_rescue, "noRescue"),
};

const field_table effect_table = {FIELD_ROWS(effect, effect_rows)};

/* Of the names, counting one more for each. */
static size_t effects_name_bytes(const camber_world *world, const entity *car) {
    size_t bytes = 0;
    EACH_EFFECT (one, world, car)
        bytes += strlen(one->name) + 1;
    return bytes;
}

static void effects_sum_up(camber_world *world, entity *car) {
    char *names = effects_of(world, car)->names, *end = names;
    effect_sum sum = {0};
    EACH_EFFECT (one, world, car) {
        sum.digest = field_hash(sum.digest, &effect_table, one, world->rules);
        sum.input_locked |= one->input_locked;
        sum.passes_through |= one->passes_through;
        sum.no_rescue |= one->no_rescue;
        end = text_append(text_append(end, end > names ? " " : ""), one->name);
        world->any_effect = true;
    }
    car->effects = sum;
    entity_seal(car, world->rules);
}

static effect *effects_find(const camber_world *world, const entity *car, const char *name) {
    EACH_EFFECT (one, world, car)
        if (strcmp(one->name, name) == 0)
            return one;
    return NULL;
}

bool effects_put(camber_world *world, entity *car, const effect *given, camber_error *refusal) {
    effect *place = effects_find(world, car, given->name);
    if (!place && car->identity.effect_count == CAMBER_MAX_EFFECTS)
        return error_set(refusal, CAMBER_LIMIT, "\"%s\" has %d effects, which is the most: %s",
                         car->identity.id, CAMBER_MAX_EFFECTS, effects_of(world, car)->names);
    if (!place && effects_name_bytes(world, car) + strlen(given->name) > CAMBER_MAX_ID_BYTES)
        return error_set(refusal, CAMBER_LIMIT,
                         "the names of the effects on \"%s\" may take %d bytes, with a space "
                         "between; it has: %s",
                         car->identity.id, CAMBER_MAX_ID_BYTES, effects_of(world, car)->names);
    if (!place)
        place = &effects_of(world, car)->items[car->identity.effect_count++];
    *place = *given;
    effects_sum_up(world, car);
    return true;
}

/* Returns how many are left. */
static int64_t effects_drop_expired(camber_world *world, entity *car, int64_t tick) {
    int64_t kept = 0;
    EACH_EFFECT (one, world, car)
        if (one->last_tick > tick)
            effects_of(world, car)->items[kept++] = *one;
    if (kept < car->identity.effect_count) {
        car->identity.effect_count = kept;
        effects_sum_up(world, car);
    }
    return kept;
}

void effects_end(camber_world *world, entity *car, const char *name) {
    effect *ended = effects_find(world, car, name);
    if (ended) {
        ended->last_tick = 0;
        effects_drop_expired(world, car, 0);
    }
}

void effects_lock_controls(camber_world *world) {
    EACH_WITH (car, world, PART_CAR_DRIVE)
        if (car->effects.input_locked)
            ((car_drive *)entity_part(car, PART_CAR_DRIVE))->state.controls = (controls){0};
}

void effects_expire(camber_world *world) {
    int64_t left = 0;
    EACH_WITH (car, world, PART_CAR_DRIVE)
        left += effects_drop_expired(world, car, world->state.tick);
    world->any_effect = left > 0;
}

bool effects_restore(camber_world *world, entity *e) {
    if (!e->identity.effect_count)
        return true;
    if (!entity_has(e, PART_CAR_DRIVE) || effects_name_bytes(world, e) > sizeof(field_text))
        return false;
    effects_sum_up(world, e);
    return true;
}

void effects_copy(camber_world *to, const camber_world *from) {
    to->any_effect = from->any_effect;
    if (!from->any_effect)
        return;
    EACH_WITH (car, from, PART_CAR_DRIVE)
        if (car->identity.effect_count)
            *effects_of(to, car) = *effects_of(from, car);
}
