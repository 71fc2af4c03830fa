/* The error in offset gives a direction to go in, and the error in direction gives a curvature.
 * A slant is the metres across for each metre along. */
#include "core/bot/steering.h"

#define STEEPEST 1.0
#define SWERVE_SHARE 0.45  /* of its grip, with which it begins a move across */
#define SIDESTEP_SHARE 0.3 /* and with which it counts on ending one */
#define STRAY_WIDTHS 0.6   /* how far it lets slow steering carry it off course */
#define APPROACH 2.3       /* how much longer it takes over an offset than over a heading */
#define LEAST 1e-9

/* How the car moves. `with` and `across` are the cosine and sine of its angle to the path. */
typedef struct bearing {
    double speed, with, across;
    double reach; /* in which it means to put that angle right */
} bearing;

/* A car that is slow or going backward counts as going the way that it points. */
static bearing steering_bearing(const situation *own) {
    const entity *car = own->car;
    double forward = ability_forward_speed(car), speed = real_length(car->body.vx, car->body.vz);
    vec2 going = forward > 0 && forward * forward > own->length / 4
                     ? vec2_scale((vec2){car->body.vx, car->body.vz}, 1 / speed)
                     : (vec2){car->heading.sin, car->heading.cos};
    double least_reach = real_max(own->length, 1 / (own->can.curvature + LEAST)) / 4;
    return (bearing){speed, vec2_dot(going, own->place.forward),
                     vec2_dot(going, path_right(own->world->road.hand, own->place.forward)),
                     real_max(speed * own->response_s, least_reach)};
}

/* `value`, held to the square root of `most_squared`. */
static double steering_limit(double value, double most_squared) {
    if (value * value <= most_squared)
        return value;
    return value < 0 ? -sqrt(most_squared) : sqrt(most_squared);
}

/* No steeper than grip, and steering that is slow to unwind, can straighten out in time. */
static double steering_slant(const situation *own, const bearing *now, double error) {
    double per_speed = 1 / (now->speed + LEAST), winding = own->can.winding * per_speed / 4;
    double sidestep = SIDESTEP_SHARE * own->can.cornering * per_speed * per_speed;
    double slant = real_clamp(error / (APPROACH * now->reach), -STEEPEST, STEEPEST);
    slant = steering_limit(slant, 2 * sidestep * fabs(error));
    if (fabs(slant) * slant * slant > winding * error * error)
        slant = steering_limit(slant, sqrt(fabs(slant) * winding) * fabs(error));
    double step = SWERVE_SHARE / SIDESTEP_SHARE * sidestep * now->reach;
    return real_clamp(slant, real_min(now->across, 0) - step, real_max(now->across, 0) + step);
}

static double steering_bend(const situation *own, double speed) {
    if (!own->path)
        return own->car->road.curvature;
    double bend = path_curvature_at(own->path, &own->place, speed * own->response_s / 2);
    return bend / real_max(1 - bend * own->place.offset, 0.5);
}

/* Winding the steering on and off to turn by an angle a at a speed v, the car strays by the square
 * root of a³ v / winding. */
static double steering_speed(const situation *own, double turn) {
    double stray = STRAY_WIDTHS * own->width;
    return real_max(own->can.winding * stray * stray / (fabs(turn) * turn * turn + LEAST),
                    perception_creep(own));
}

steering steering_towards(const situation *own, double offset, bool reverse) {
    const ability *can = &own->can;
    bearing now = steering_bearing(own);
    double sense = reverse ? -1 : 1;
    double slant = steering_slant(own, &now, offset - own->place.offset);
    if (reverse && now.with > 0.5)
        slant = -slant / 2;
    double turn = slant * now.with - now.across, ahead = now.with + slant * now.across;
    if (ahead < fabs(turn) / 2)
        return (steering){sense * (turn < 0 ? -can->curvature : can->curvature),
                          perception_creep(own), true};
    double correction =
        steering_limit(turn / now.reach, can->winding * fabs(turn) / (now.speed + LEAST));
    double curvature = steering_bend(own, now.speed) * now.with + sense * correction;
    return (steering){real_clamp(curvature, -can->curvature, can->curvature),
                      steering_speed(own, turn), false};
}

double steering_strafe(const situation *own, double offset) {
    double error = offset - own->place.offset;
    double speed = steering_limit(error / own->response_s, 2 * own->can.cornering * fabs(error));
    double fastest = own->drive->state.handling.steer_rate * DRIVE_STRAFE_M_PER_RAD;
    return real_clamp(speed / (fastest + LEAST), -1, 1);
}
