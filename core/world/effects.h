/* The effects that `car.effect` has put on cars.
 *
 * Few cars ever have one, so they lie apart from the entities. An entity holds only their count,
 * and what they come to. */
#ifndef CORE_WORLD_EFFECTS_H
#define CORE_WORLD_EFFECTS_H

#include "core/world/world.h"

typedef struct effect {
    field_text name;
    int64_t last_tick; /* on which it moves the car */
    camber_handling scales;
    field_flag input_locked, passes_through, no_rescue;
} effect;

typedef struct car_effects {
    effect items[CAMBER_MAX_EFFECTS]; /* the oldest first */
    field_text names;                 /* derived: with a space between */
} car_effects;

extern const field_table effect_table;

/* The entity must have a CarDrive. Like strchr, this leaves constness to the caller. */
static inline car_effects *effects_of(const camber_world *world, const entity *car) {
    return &world->effects[world->slots[car->slot].car_number];
}

#define EACH_EFFECT(one, world, car)                                                               \
    for (effect *one = (car)->identity.effect_count ? effects_of(world, car)->items : NULL,        \
                *one##_end = one ? one + (car)->identity.effect_count : NULL;                      \
         one != one##_end; one++) /* NOLINT(bugprone-macro-parentheses) */

/* Adds an effect, or replaces the one of its name. Fails if the car has no room for it. */
bool effects_put(camber_world *world, entity *car, const effect *given, camber_error *refusal);
void effects_end(camber_world *world, entity *car, const char *name);

/* Ends them all. The caller seals the entity. */
static inline void effects_clear(entity *e) {
    e->identity.effect_count = 0;
    e->effects = (effect_sum){0};
}

/* Two systems, for a world with `any_effect`. One goes before the cars move, and one after. */
void effects_lock_controls(camber_world *world);
void effects_expire(camber_world *world);

/* Derives what follows from a restored entity's effects. Returns false if it can have no such. */
bool effects_restore(camber_world *world, entity *e);
void effects_copy(camber_world *to, const camber_world *from);

#endif
