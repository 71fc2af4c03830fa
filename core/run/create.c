/* Opening a world at tick 0, and copying one. */
#include "core/car/motion.h"
#include "core/command/lifecycle.h"
#include "core/math/mix.h"
#include "core/race/race.h"
#include "core/road/grid.h"
#include "core/road/grid_1.h"
#include "core/road/road.h"
#include "core/road/treadmill.h"
#include "core/scene/load.h"
#include "core/world/effects.h"
#include "core/world/extras.h"
#include "core/world/memory.h"
#include "core/world/presence.h"
#include "core/world/roster.h"
#include "core/world/timers.h"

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

static const struct create_grid {
    bool (*lay)(camber_world *world, camber_error *error);
    void (*place)(const camber_world *world, entity *car);
    uint16_t since, until;
} create_grids[] = {
    {grid_lay_1, grid_place_1, .until = 1},
    {grid_lay, grid_place, .since = 2},
};

static bool create_populate(camber_world *world, const bool *taken, camber_error *error) {
    const struct create_grid *grid = RULES_ROW(create_grids, world->rules);
    world->state.surfaces_enabled = true;
    /* The road depends on who is there, and everything's place depends on the road. */
    for (uint32_t number = 0; number < world->first_pooled; number++)
        roster_enter(world, world_entity(world, number));
    roster_refresh(world);
    road_derive(world);
    for (uint32_t number = world->seats; number < world->first_pooled; number++)
        lifecycle_stand(world, world_entity(world, number));
    world->start_line = world->first_seat && !world->road.track ? world->first_seat->body.z : 0;
    if (!grid->lay(world, error))
        return false;
    for (uint32_t seat = 0; seat < world->seats; seat++) {
        world_entity(world, seat)->identity.held = !taken || taken[seat];
        grid->place(world, world_entity(world, seat));
    }
    for (uint32_t number = 0; number < world->first_pooled; number++)
        presence_begin(world, world_entity(world, number));
    roster_refresh(world);
    motion_attach(world);
    treadmill_catch_up(world);
    race_open(world);
    roster_sort_ahead(world);
    return true;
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
    if (create_populate(world, asked->taken, error))
        return world;
    camber_world_destroy(world);
    return NULL;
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
    to->start_line = from->start_line;
    to->least_run_out = from->least_run_out;
    memcpy(to->grid, from->grid, from->seats * sizeof *from->grid);
    to->state = from->state;
    timers_copy(to, from);
    effects_copy(to, from);
    extras_copy(to, from);
    to->any_thrown = from->any_thrown;
    memcpy(to->annex, from->annex, from->annex_size);
    for (uint32_t number = 0; number < from->slot_count; number++) {
        to->slots[number].id_hash = from->slots[number].id_hash;
        to->slots[number].sorted = from->slots[number].sorted;
    }
    memcpy(to->occupied, from->occupied, slot_set_size(from->slot_count));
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
