#include "core/traffic/lane.h"

#include "core/road/road.h"

#define LEAST_STRETCH 0.25 /* of a lane inside a bend, against the centreline */

static vec3 lane_velocity(const entity *e) {
    return ((velocity *)entity_part(e, PART_VELOCITY))->velocity;
}

void lane_aim(const road *way, entity *e) {
    if (!lane_carries(e))
        return;
    vec3 v = lane_velocity(e);
    vec2 sideways = way->track ? (vec2){e->road.right_x, e->road.right_z} : (vec2){1, 0};
    e->body.vx = e->road.forward_x * v.z + sideways.x * v.x;
    e->body.vz = e->road.forward_z * v.z + sideways.z * v.x;
}

double lane_pace(const road *way, const entity *e) {
    if (!way->track)
        return e->road.forward_z;
    return 1 / real_max(1 - e->road.curvature * e->body.across, LEAST_STRETCH);
}

void lane_ride(const camber_world *world, entity *e) {
    const road *way = &world->road;
    body *b = &e->body;
    vec3 v = lane_velocity(e);
    double height = b->y - road_point(way, &e->road, b->across).y + v.y * world->dt;
    double wanted = b->along + (v.z * lane_pace(way, e) - road_drift(way, e)) * world->dt;
    b->along = road_normalise(way, wanted);
    b->across =
        real_clamp(b->across + (way->track ? 1 : way->hand) * v.x * world->dt, -MAX_SIZE, MAX_SIZE);
    e->road = road_station(way, b->along);
    vec3 at = road_point(way, &e->road, b->across);
    b->x = real_clamp(at.x, -FIELD_FAR, FIELD_FAR);
    b->y = at.y + height;
    b->z = real_clamp(at.z, -FIELD_FAR, FIELD_FAR);
    road_turn(e, road_yaw(&e->road));
    lane_aim(way, e);
    if (way->loop == 0 && b->along != wanted)
        b->vx = b->vz = 0;
}
