#include "core/projectile/guidance.h"

#include "core/road/road.h"
#include "core/traffic/lane.h"

static double guidance_turn(double angle, double wanted, double most) {
    return angle + real_clamp(real_wrap_angle(wanted - angle), -most, most);
}

static void guidance_over_ground(const road *way, entity *shot, const entity *target, double turn,
                                 double travel) {
    body *b = &shot->body;
    if (target)
        road_turn(
            shot,
            guidance_turn(b->yaw, real_atan2(target->body.x - b->x, target->body.z - b->z), turn));
    b->x += shot->heading.sin * travel;
    b->z += shot->heading.cos * travel;
    road_follow(way, shot);
}

/* The same in road coordinates, where every road is straight. Its angle is to the right. */
static void guidance_along_road(const road *way, entity *shot, const entity *target, double turn,
                                double travel) {
    body *b = &shot->body;
    const camber_station *here = &shot->road;
    double with = shot->heading.sin * here->forward_x + shot->heading.cos * here->forward_z;
    double aside = shot->heading.sin * here->right_x + shot->heading.cos * here->right_z;
    double wanted = target     ? real_atan2(target->body.across - b->across,
                                            road_gap(way, target->body.along - b->along))
                    : with < 0 ? REAL_PI
                               : 0;
    sin_cos angle = real_sin_cos(guidance_turn(real_atan2(aside, with), wanted, turn));

    b->along = road_normalise(way, b->along + angle.cos * travel * lane_pace(way, shot));
    b->across = real_clamp(b->across + angle.sin * travel, -FIELD_FAR, FIELD_FAR);
    shot->road = road_station(way, b->along);
    vec3 at = road_point(way, here, b->across);
    b->x = real_clamp(at.x, -FIELD_FAR, FIELD_FAR);
    b->z = real_clamp(at.z, -FIELD_FAR, FIELD_FAR);
    road_turn(shot, real_atan2(here->forward_x * angle.cos + here->right_x * angle.sin,
                               here->forward_z * angle.cos + here->right_z * angle.sin));
}

void guidance_advance(const road *way, entity *shot, const entity *target, double seconds) {
    const projectile *props = entity_part(shot, PART_PROJECTILE);
    (props->follows_road ? guidance_along_road : guidance_over_ground)(
        way, shot, target, props->turn_rate * seconds, props->speed * seconds);
}
