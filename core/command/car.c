#include "core/command/car.h"

#include "core/car/flight.h"
#include "core/command/buttons.h"
#include "core/command/target.h"
#include "core/race/race.h"
#include "core/world/effects.h"

static entity *car_target(const camber_world *world, const arguments *args, camber_error *refusal) {
    entity *car = target_with(world, args->entity_id, PART_CAR_DRIVE, refusal);
    return car && (car->in_world || target_refuse(car, "is not in the world", refusal)) ? car
                                                                                        : NULL;
}

bool car_check_effect(const reader *at, const arguments *args) {
    reader here = reader_key(at, "name");
    return (args->name[0] && text_is_printable(args->name) && !strchr(args->name, ' ')) ||
           reader_fail(&here, "must be one word, such as \"boost\", got \"%s\"", args->name);
}

bool car_give_effect(camber_world *world, const arguments *args, camber_error *refusal) {
    entity *car = car_target(world, args, refusal);
    if (!car)
        return false;
    int64_t ticks = world_ticks_in(world, real_max(args->seconds, world->dt));
    effect given = {.last_tick = world->state.tick + ticks - !world->cars_have_moved,
                    .scales = args->scales,
                    .input_locked = args->input_locked,
                    .passes_through = args->passes_through,
                    .no_rescue = args->no_rescue};
    text_append(given.name, args->name);
    if (args->seconds == 0)
        effects_end(world, car, args->name);
    else if (!effects_put(world, car, &given, refusal))
        return false;
    if (car->effects.input_locked)
        buttons_release(world, car);
    world->handling_stale = true;
    return true;
}

bool car_give_impulse(camber_world *world, const arguments *args, camber_error *refusal) {
    entity *car = car_target(world, args, refusal);
    if (!car)
        return false;
    if (!entity_runs(car, PART_CAR_DRIVE) || entity_runs(car, PART_ATTACH))
        return target_refuse(car, "is attached, or has its CarDrive switched off", refusal);
    if (world_is_seat(world, car) && race_holds_grid(world))
        return target_refuse(car, "is held on the grid", refusal);
    body *b = &car->body;
    b->vx = real_clamp(b->vx + args->x, -BODY_MAX_SPEED, BODY_MAX_SPEED);
    if (!entity_holds_z(car)) {
        b->vz = real_clamp(b->vz + args->z, -BODY_MAX_SPEED, BODY_MAX_SPEED);
        b->yaw_rate = real_clamp(b->yaw_rate + args->spin, -BODY_MAX_YAW_RATE, BODY_MAX_YAW_RATE);
    }
    flight_throw(world, car, args->y);
    return true;
}
