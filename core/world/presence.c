#include "core/world/presence.h"

#include "core/math/random.h"
#include "core/surface/scales.h"
#include "core/world/effects.h"
#include "core/world/event.h"
#include "core/world/roster.h"

void presence_announce_exit(camber_world *world, uint32_t pair) {
    const entity *ground = world_entity(world, touch_other(pair));
    const patch *props = entity_part(ground, PART_PATCH);
    EMIT(world, EVENT_PATCH_EXITED, ID(world_entity(world, touch_car(pair))), ID(ground),
         TEXT(surface_names[props->surface]));
}

void presence_withdraw(camber_world *world, entity *e) {
    const touch_set *patches = &world->touches[TOUCH_PATCHES];
    for (uint32_t i = 0; i < patches->count; i++)
        if (touch_car(patches->pairs[i]) == e->slot || touch_other(patches->pairs[i]) == e->slot)
            presence_announce_exit(world, patches->pairs[i]);
    for (int set = 0; set < TOUCH_SET_COUNT; set++)
        touch_forget(&world->touches[set], e->slot);
    if (entity_has(e, PART_CAR_DRIVE)) {
        car_drive *drive = entity_part(e, PART_CAR_DRIVE);
        drive->state.handling = drive->base;
        effects_clear(e);
    }
}

void presence_destroy(camber_world *world, entity *e) {
    presence_withdraw(world, e);
    roster_vacate(world, e);
}

uint64_t presence_spawner_stream(const camber_world *world, const spawner *traffic) {
    return random_stream(random_stream(world->seed, PART_SPAWNER), (uint64_t)traffic->seed);
}

void presence_begin(camber_world *world, entity *e) {
    e->identity.birth = world_is_inert(world, e) ? 0 : ++world->state.births;
    if (entity_has(e, PART_CAR_DRIVE)) {
        car_drive *drive = entity_part(e, PART_CAR_DRIVE);
        double speed = real_length(e->body.vx, e->body.vz);
        effects_clear(e);
        drive->state =
            (car_state){.handling = drive->base,
                        .pilot = {.lane = e->body.across, .aim = e->body.across, .speed = speed}};
    }
    if (entity_has(e, PART_SPAWNER)) {
        spawner *traffic = entity_part(e, PART_SPAWNER);
        traffic->state = (spawner_state){.stream = presence_spawner_stream(world, traffic)};
    }
    world->made = e;
    roster_enter(world, e);
}
