#include "core/bot/drivers.h"

#include "core/bot/pilot_1.h"
#include "core/bot/traffic.h"

static controls drivers_controls_of(camber_input input, const entity *car) {
    return (controls){.throttle = real_max(input.throttle / 127.0, -1),
                      .brake = input.brake / 255.0,
                      .steer = real_max(input.steer / 127.0, -1),
                      .handbrake = (car->identity.buttons & CAMBER_HANDBRAKE) != 0};
}

/* On a seat, a Driver only says how a bot there drives. */
static const driver *drivers_own(const camber_world *world, const entity *car) {
    return !world_is_seat(world, car) && entity_runs(car, PART_DRIVER)
               ? entity_part(car, PART_DRIVER)
               : NULL;
}

static bool drivers_keeps_lane(const camber_world *world, const entity *car) {
    const car_drive *drive = entity_part(car, PART_CAR_DRIVE);
    return !drive->keyboard_controlled ||
           (!world_is_seat(world, car) && drive->cruise_speed < MAX_SPEED);
}

static controls drivers_from_outside(const camber_world *world, const entity *car) {
    return world_is_seat(world, car) ? drivers_controls_of(world->frame->inputs[car->slot], car)
                                     : (controls){0};
}

void drivers_step(camber_world *world) {
    bool first = world->state.tick == 1;
    EACH_WITH (car, world, PART_CAR_DRIVE) {
        if (!entity_runs(car, PART_CAR_DRIVE))
            continue;
        car_state *state = &((car_drive *)entity_part(car, PART_CAR_DRIVE))->state;
        const driver *who = drivers_own(world, car);
        if (who) {
            if (first || pilot_is_due(world, car))
                state->controls = pilot_drive(world, car, who, first, &state->pilot);
        } else if (drivers_keeps_lane(world, car)) {
            if (traffic_is_due(world, car, &state->pilot))
                state->controls = traffic_drive(world, car, &state->pilot);
        } else {
            state->controls = drivers_from_outside(world, car);
        }
    }
}

void drivers_step_1(camber_world *world) {
    EACH_WITH (car, world, PART_CAR_DRIVE) {
        if (!entity_runs(car, PART_CAR_DRIVE))
            continue;
        car_state *state = &((car_drive *)entity_part(car, PART_CAR_DRIVE))->state;
        pilot_orders orders = {.driver = drivers_own(world, car),
                               .plan_now = world->state.tick == 1};
        if (orders.driver || drivers_keeps_lane(world, car))
            pilot_drive_1(world, car, &orders, &state->pilot, &state->controls);
        else
            state->controls = drivers_from_outside(world, car);
    }
}
