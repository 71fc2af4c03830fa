#include "core/bot/pace_1.h"

#include "core/race/standings.h"
#include "core/surface/scales.h"

#define LEAST_STRIDE_M 1.5
#define MOST_STRIDE_M 3.5
#define BRAKE_SHARE 0.6 /* of its braking that a driver counts on */
#define CRAWL_M_S 3.0   /* no bend needs less */
#define STANDOFF_M 2.5
#define HEADWAY_S 0.25

enum { MAX_STEPS = 160, SPAN = 2 };

/* The square of the fastest speed through a bend. */
static double pace_cornering(const camber_handling *h, double curvature, double nerve) {
    double radius = 1 / real_max(fabs(curvature), 1e-6),
           by_steering = nerve * h->steer_rate * radius;
    return real_max(real_min(nerve * h->grip * DRIVE_GRIP_M_S2 * radius, by_steering * by_steering),
                    CRAWL_M_S * CRAWL_M_S);
}

/* The curvature of the circle through three points. Unlike the curve's own, it is blind to wiggles
 * that are too small to drive round, as in a circuit that was measured by hand. */
static double pace_bend(const camber_station *a, const camber_station *b, const camber_station *c) {
    vec2 in = {b->x - a->x, b->z - a->z}, out = {c->x - b->x, c->z - b->z},
         chord = {c->x - a->x, c->z - a->z};
    double squares = (in.x * in.x + in.z * in.z) * (out.x * out.x + out.z * out.z) *
                     (chord.x * chord.x + chord.z * chord.z);
    return squares > 1e-9 ? 2 * (in.x * out.z - in.z * out.x) / sqrt(squares) : 0;
}

static double pace_on_track(const camber_world *world, const entity *car, const car_drive *drive,
                            double top, double nerve) {
    const road *way = &world->road;
    double limit = top * top;
    double shed = 0; /* the squared speed that braking takes off on the way to the spot in hand */
    double reaction = 0.2 * real_length(car->body.vx, car->body.vz);
    double stride =
        real_clamp((car->road.right - car->road.left) / 4, LEAST_STRIDE_M, MOST_STRIDE_M);
    bool must_finish = standings_race(world) && world_is_seat(world, car) && !car->identity.ghost;
    camber_station window[2 * SPAN + 1]; /* the spot in hand, and SPAN strides to each side */
    for (int i = 0; i < 2 * SPAN; i++)
        window[i] = camber_track_at(way->track, car->body.along + (i - SPAN) * stride);
    for (size_t step = 0; step < MAX_STEPS && shed < limit; step++) {
        double ahead = (double)step * stride, along = car->body.along + ahead;
        if (way->loop == 0 && along + car->hull.radius + STANDOFF_M >= way->length)
            return real_max(sqrt(shed), must_finish ? CRAWL_M_S : 0);
        camber_station *far = &window[(step + 2 * SPAN) % COUNT_OF(window)],
                       *there = &window[(step + SPAN) % COUNT_OF(window)];
        *far = camber_track_at(way->track, along + (double)SPAN * stride);
        camber_handling scales = SCALES_NEUTRAL;
        course_scale_by_zones(way->course, along, &scales);
        camber_handling h = scales_multiply(drive->base, scales);
        h.grip = real_min(h.grip, 1);
        limit = real_min(
            limit,
            pace_cornering(&h, pace_bend(&window[step % COUNT_OF(window)], there, far), nerve) +
                shed);
        if (ahead >= reaction)
            shed = real_max(
                shed + 2 * stride * (BRAKE_SHARE * h.braking + DRIVE_GRAVITY_M_S2 * there->slope),
                0);
    }
    return sqrt(limit);
}

double pace_for_bends_1(const camber_world *world, const entity *car, double top, double nerve) {
    const road *way = &world->road;
    const car_drive *drive = entity_part(car, PART_CAR_DRIVE);
    if (way->track)
        return pace_on_track(world, car, drive, top, nerve);
    /* The endless road has one bend, over and over. */
    double radians_per_m = REAL_TAU * way->turns_per_m;
    double limit =
        pace_cornering(&drive->base, way->amplitude * radians_per_m * radians_per_m, nerve);
    return limit < top * top ? sqrt(limit) : top;
}

double pace_behind_1(const entity *car, const sighting_1 *solid) {
    const car_drive *drive = entity_part(car, PART_CAR_DRIVE);
    double theirs = real_max(solid->speed, 0);
    double room = solid->gap - STANDOFF_M - HEADWAY_S * theirs;
    if (room <= 0)
        return real_max(theirs + room, 0);
    /* Closing on it, with a tenth of a second lost before the brakes go on. */
    double braking = BRAKE_SHARE * drive->state.handling.braking, lost = 0.1 * braking;
    return theirs + real_min(sqrt(lost * lost + braking * room) - lost, 2 * room);
}

double pace_over_1(const entity *car, const sighting_1 *hazard) {
    const car_drive *drive = entity_part(car, PART_CAR_DRIVE);
    camber_handling h =
        scales_multiply(drive->base, ((patch *)entity_part(hazard->entity, PART_PATCH))->scales);
    return sqrt(pace_cornering(&h, hazard->entity->road.curvature, 1) +
                2 * BRAKE_SHARE * drive->base.braking * real_max(hazard->gap, 0));
}
