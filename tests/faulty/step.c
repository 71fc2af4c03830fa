/* A step with faults in it, which the environment switches on:
 *
 *     FLIP_AT=TICK   flips the lowest bit of the first seat's x at that tick
 *     SLIP=1         halves its grip while it steers hard left at speed, against the rules
 *     BREAK=NAME     makes contact break the invariant `momentum`, `energy` or `overlap`
 */
#include "core/car/impulse.h"
#include "core/world/world.h"

#include <stdlib.h>

#define SLIP_SPEED 20.0

void __real_camber_world_step(camber_world *world, const camber_frame *frame,
                              const camber_listener *listener);
void __wrap_camber_world_step(camber_world *world, const camber_frame *frame,
                              const camber_listener *listener);

void __wrap_camber_world_step(camber_world *world, const camber_frame *frame,
                              const camber_listener *listener) {
    __real_camber_world_step(world, frame, listener);
    entity *car = world_entity(world, 0);
    const char *flip_at = getenv("FLIP_AT");
    if (flip_at && strtoull(flip_at, NULL, 10) == camber_world_tick(world))
        car->body.x = real_from_bits(real_bits(car->body.x) ^ 1);
    if (getenv("SLIP") && entity_runs(car, PART_CAR_DRIVE) && frame->inputs[0].steer < -100 &&
        car->body.vz > SLIP_SPEED)
        ((car_drive *)entity_part(car, PART_CAR_DRIVE))->state.handling.grip /= 2;
}

static bool breaks(const char *invariant) {
    const char *asked = getenv("BREAK");
    return asked && strcmp(asked, invariant) == 0;
}

impulse_outcome __real_impulse_apply(rigid_body two[2], const manifold *touch,
                                     impulse_surface surface, double tick_rate);
impulse_outcome __wrap_impulse_apply(rigid_body two[2], const manifold *touch,
                                     impulse_surface surface, double tick_rate);

impulse_outcome __wrap_impulse_apply(rigid_body two[2], const manifold *touch,
                                     impulse_surface surface, double tick_rate) {
    if (breaks("momentum"))
        two[1].give.z *= 0.999;
    if (breaks("energy"))
        surface = (impulse_surface){.bounce = 1.01};
    return __real_impulse_apply(two, touch, surface, tick_rate);
}

sweep __real_sweep_hulls(const entity *a, const entity *b);
sweep __wrap_sweep_hulls(const entity *a, const entity *b);

sweep __wrap_sweep_hulls(const entity *a, const entity *b) {
    sweep met = __real_sweep_hulls(a, b);
    met.hit &= !breaks("overlap") || met.depth > 0.05;
    return met;
}
