#include "core/command/buttons.h"

#include "core/command/button_names.h"
#include "core/race/race.h"
#include "core/world/event.h"
#include "core/world/roster.h"

/* Returns those that went down. */
static uint16_t buttons_hold(camber_world *world, entity *car, uint16_t held) {
    uint16_t changed = (uint16_t)car->identity.buttons ^ held;
    car->identity.buttons = held;
    entity_seal(car, world->rules);
    CAMBER_EACH (name, camber_scene_buttons(world->scene))
        if (changed >> name.index & 1)
            EMIT(world, held >> name.index & 1 ? EVENT_BUTTON_PRESSED : EVENT_BUTTON_RELEASED,
                 ID(car), VALUE(name.value));
    return changed & held;
}

void buttons_release(camber_world *world, entity *car) {
    buttons_hold(world, car, 0);
}

/* A rescue stops a car dead, so it goes back by the road that braking would have cost it. */
static double buttons_setback_m(const entity *car, const car_drive *drive) {
    enum { MOST_M = 100 };
    double forward =
        real_max(car->body.vx * car->road.forward_x + car->body.vz * car->road.forward_z, 0);
    double braking = real_max(drive->state.handling.braking, FIELD_LEAST_EXCESS);
    return drive->hold_z ? 0 : real_min(forward * forward / (2 * braking), MOST_M);
}

static void buttons_rescue(camber_world *world, entity *car) {
    if (!entity_runs(car, PART_CAR_DRIVE) || world->grid_held || car->effects.no_rescue ||
        world->state.tick < car->identity.rescue_tick)
        return;
    const car_drive *drive = entity_part(car, PART_CAR_DRIVE);
    if (!drive->keyboard_controlled || !race_rescue_car(world, car, buttons_setback_m(car, drive)))
        return;
    car->identity.rescue_tick = world->state.tick + world_ticks_in(world, drive->rescue_seconds);
    entity_seal(car, world->rules);
    roster_sort_ahead(world);
}

void buttons_step(camber_world *world) {
    for (uint32_t seat = 0; seat < world->seats; seat++) {
        entity *car = world_entity(world, seat);
        uint16_t held = world->frame->inputs[seat].buttons;
        if (held == car->identity.buttons || !car->identity.held || car->identity.eliminated ||
            car->effects.input_locked)
            continue;
        held &= button_names_mask(camber_scene_buttons(world->scene));
        if (buttons_hold(world, car, held) & CAMBER_RESCUE)
            buttons_rescue(world, car);
    }
}
