#include "core/race/legs.h"

#include "core/race/race.h"
#include "core/road/road.h"

#define CLEARLY_M 0.5

/* How far a point is from the lane at a station; 0 on it. */
static double legs_off_lane(const camber_station *station, const body *b) {
    double dx = b->x - station->x, dz = b->z - station->z;
    double across = dx * station->right_x + dz * station->right_z;
    return real_length(across - real_clamp(across, station->left, station->right),
                       dx * station->forward_x + dz * station->forward_z);
}

/* A car can drop to a leg below its own, but passes under one above. */
static void legs_follow(camber_world *world, entity *car) {
    double off = legs_off_lane(&car->road, &car->body);
    if (off < CLEARLY_M || race_is_running_for(world, car))
        return;
    const road *way = &world->road;
    double along = road_nearest_along(way, car->body.x, car->body.z);
    camber_station other = road_station(way, along);
    if (legs_off_lane(&other, &car->body) > off - CLEARLY_M || other.y > car->road.y + BRIDGE_M)
        return;
    car->body.along = along;
    road_follow(way, car);
    race_note_jump(world, car);
}

void legs_step(camber_world *world) {
    if (!world->road.track)
        return;
    EACH_WITH (car, world, PART_CAR_DRIVE)
        if (entity_runs(car, PART_CAR_DRIVE) && !entity_runs(car, PART_ATTACH))
            legs_follow(world, car);
}
