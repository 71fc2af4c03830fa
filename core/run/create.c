/* Opening a world at tick 0, and copying one. */
#include "core/car/motion.h"
#include "core/command/lifecycle.h"
#include "core/math/mix.h"
#include "core/race/race.h"
#include "core/road/grid.h"
#include "core/road/road.h"
#include "core/road/treadmill.h"
#include "core/scene/load.h"
#include "core/world/memory.h"
#include "core/world/presence.h"
#include "core/world/roster.h"

static bool create_check(const camber_scene *scene, const camber_world_options *options,
                         camber_error *error) {
    if (!rules_check(options->rules, error))
        return false;
    if (options->seed > CAMBER_MAX_SEED)
        return error_set(error, CAMBER_LIMIT, "a seed may be at most %llu",
                         (unsigned long long)CAMBER_MAX_SEED);
    if (options->seats > CAMBER_MAX_SEATS)
        return error_set(error, CAMBER_LIMIT, "a world may have %d seats, got %u", CAMBER_MAX_SEATS,
                         options->seats);
    if (options->seats && !scene->seat_count)
        return error_set(error, CAMBER_INVALID,
                         "the scene has no seat to clone; tag an entity \"player\"");
    return true;
}

static uint64_t create_founding_hash(const camber_world *world) {
    const camber_scene *scene = world->scene;
    /* The rules go in the bits that no seed has. */
    uint64_t origin = world->seed + (world->rules - 1) * (CAMBER_MAX_SEED + 1);
    uint64_t hash = mix_word(scene->course ? course_digest(scene->course) : 0, origin);
    return mix_word(mix_word(hash, (uint64_t)scene->settings.tick_rate),
                    (uint64_t)scene->settings.handedness);
}

static void create_populate(camber_world *world, const bool *taken) {
    world->state.surfaces_enabled = true;
    /* The road depends on who is there, and everything's place depends on the road. */
    for (uint32_t number = 0; number < world->first_pooled; number++)
        roster_enter(world, world_entity(world, number));
    roster_refresh(world);
    road_derive(world);
    for (uint32_t number = 0; number < world->first_pooled; number++) {
        entity *e = world_entity(world, number);
        if (world_is_seat(world, e)) {
            e->identity.held = !taken || taken[number];
            grid_place(world, e);
            presence_begin(world, e);
        } else {
            lifecycle_introduce(world, e);
        }
    }
    roster_refresh(world);
    motion_attach(world);
    treadmill_open(world);
    race_open(world);
    roster_sort_ahead(world);
}

camber_world *camber_world_create(camber_scene *scene, const camber_world_options *options,
                                  camber_error *error) {
    const camber_world_options *asked = options ? options : &(camber_world_options){0};
    uint32_t rules = asked->rules ? asked->rules : scene->rules;
    camber_scene *drawn =
        create_check(scene, asked, error) ? load_for_run(scene, rules, asked->seed, error) : NULL;
    camber_world *world =
        drawn ? memory_make_world(drawn, asked->seats ? asked->seats : scene->seat_count, error)
              : NULL;
    camber_scene_release(drawn);
    if (!world)
        return NULL;
    world->seed = asked->seed;
    world->founding_hash = create_founding_hash(world);
    create_populate(world, asked->taken);
    return world;
}

static void create_copy_order(order *to, const order *from) {
    to->count = from->count;
    memcpy(to->items, from->items, from->count * sizeof *from->items);
}

bool camber_world_copy(camber_world *to, const camber_world *from) {
    if (to->scene != from->scene || to->seats != from->seats)
        return false;
    if (to == from)
        return true;
    to->seed = from->seed;
    to->founding_hash = from->founding_hash;
    to->state = from->state;
    memcpy(to->annex, from->annex, from->annex_size);
    for (uint32_t number = 0; number < from->slot_count; number++) {
        to->slots[number].id_hash = from->slots[number].id_hash;
        to->slots[number].sorted = from->slots[number].sorted;
    }
    EACH_WITH (e, from, ROSTER_ALL)
        memcpy(world_entity(to, e->slot), e, e->size);
    for (int set = 0; set < TOUCH_SET_COUNT; set++) {
        to->touches[set].count = from->touches[set].count;
        memcpy(to->touches[set].pairs, from->touches[set].pairs,
               from->touches[set].count * sizeof(uint32_t));
    }
    create_copy_order(&to->cars, &from->cars);
    create_copy_order(&to->ahead, &from->ahead);
    to->rosters_stale = true;
    roster_refresh(to);
    road_derive(to);
    return true;
}

camber_world *camber_world_clone(const camber_world *world) {
    camber_world *clone = memory_make_world(world->scene, world->seats, NULL);
    if (clone)
        camber_world_copy(clone, world);
    return clone;
}
