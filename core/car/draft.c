#include "core/car/draft.h"

#include "core/road/road.h"

#define WAKE_LENGTHS 8.0 /* of the car in front */
#define WAKE_SPEED 0.5   /* of the follower's maxSpeed, from which a wake has its full strength */
#define BUILD_S 0.5
#define FADE_S 1.5 /* long enough to pull out and pass */

enum { MAX_LOOKS = 16 }; /* among the things that come next along the road */

/* From 0 to 1: how deep the car is in the wake of another. */
static double draft_wake(const road *way, const entity *car, const entity *leader) {
    const car_drive *drive = entity_part(car, PART_CAR_DRIVE);
    double lead = road_gap(way, leader->body.along - car->body.along);
    double gap = lead - car->hull.half_depth - leader->hull.half_depth;
    double length = 2 * WAKE_LENGTHS * leader->hull.half_depth;
    double width = car->hull.half_width + leader->hull.half_width;
    double aside = fabs(leader->body.across - car->body.across);
    if (gap < 0 || gap >= length || aside >= width)
        return 0;
    double speed = real_min(road_speed(way, car), road_speed(way, leader));
    return (1 - gap / length) * real_min(2 * (1 - aside / width), 1) *
           real_clamp(speed / real_max(WAKE_SPEED * drive->base.max_speed, 1e-3), 0, 1);
}

static double draft_deepest(const camber_world *world, const entity *car) {
    const order *all = &world->ahead;
    uint32_t first = order_seek(all, car->body.along);
    double deepest = 0;
    for (uint32_t at = first; at < first + MAX_LOOKS && at < first + all->count; at++) {
        const entity *other = world_entity(world, all->items[at % all->count].id);
        if (entity_runs(other, PART_CAR_DRIVE) && !other->identity.ghost)
            deepest = real_max(deepest, draft_wake(&world->road, car, other));
    }
    return deepest;
}

void draft_step(camber_world *world) {
    if (!world->any_draft)
        return;
    EACH_WITH (car, world, PART_CAR_DRIVE) {
        car_drive *drive = entity_part(car, PART_CAR_DRIVE);
        double *tow = &drive->state.tow;
        double wanted =
            drive->draft > 0 && entity_runs(car, PART_CAR_DRIVE) ? draft_deepest(world, car) : 0;
        *tow = real_approach(*tow, wanted, world->dt / (wanted > *tow ? BUILD_S : FADE_S));
    }
}
