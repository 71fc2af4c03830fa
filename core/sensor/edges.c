/* The lane is a row of gates. The rays that pass a gate are a fan, from which the next gate can
 * only take the outermost. So one walk from the car serves all the rays that look that way, ends
 * where the last of them does, and never sees another leg of a track. */
#include "core/sensor/edges.h"

#include "core/track/curve.h"

enum { EDGES_MAX_GATES = 4096 }; /* only an endless road that swings every few metres needs more */

/* The rays from `first` to before `end`, which count on past the last ray into the first. */
typedef struct funnel {
    const viewpoint *from;
    const sensor_settings *fan;
    uint32_t first, end;
    bool backward;
    curve_gate passed; /* in the car's axes, with left and right as the walk meets them */
    double *lengths;
} funnel;

static inline const ray *edges_ray(const funnel *rays, uint32_t index) {
    uint32_t count = (uint32_t)rays->fan->count;
    return &rays->fan->rays[index < count ? index : index - count];
}

static inline curve_gate edges_face(const funnel *rays, curve_gate gate) {
    vec2 left = sensor_locate(rays->from, gate.left.x, gate.left.z);
    vec2 right = sensor_locate(rays->from, gate.right.x, gate.right.z);
    return rays->backward ? (curve_gate){right, left} : (curve_gate){left, right};
}

/* Ends a ray where it crosses the line from `a` to `b`. */
static inline void edges_stop(const funnel *rays, const ray *each, vec2 a, vec2 b) {
    double side_a = vec2_cross(each->local, a), side_b = vec2_cross(each->local, b);
    vec2 met = vec2_lerp(a, b, real_clamp(side_a / (side_a - side_b), 0, 1));
    double *length = &rays->lengths[each->place];
    *length = real_clamp(vec2_dot(met, each->local), 0, *length);
}

static inline bool edges_misses_left(const funnel *rays, vec2 left) {
    return vec2_cross(edges_ray(rays, rays->first)->local, left) < 0;
}

static inline bool edges_misses_right(const funnel *rays, vec2 right) {
    return vec2_cross(edges_ray(rays, rays->end - 1)->local, right) > 0;
}

static void edges_narrow(funnel *rays, vec2 left, vec2 right) {
    while (rays->first < rays->end && edges_misses_left(rays, left))
        edges_stop(rays, edges_ray(rays, rays->first++), rays->passed.left, left);
    while (rays->first < rays->end && edges_misses_right(rays, right))
        edges_stop(rays, edges_ray(rays, --rays->end), rays->passed.right, right);
}

/* Ends the rays that miss a gate, and returns whether any goes on. */
static inline bool edges_pass(funnel *rays, curve_gate gate) {
    curve_gate next = edges_face(rays, gate);
    if (edges_misses_left(rays, next.left) || edges_misses_right(rays, next.right))
        edges_narrow(rays, next.left, next.right);
    rays->passed = next;
    return rays->first < rays->end;
}

static curve_gate edges_endless_gate(const road *way, double x, double z) {
    double half = way->hand * way->half_width;
    return (curve_gate){{x - half, z}, {x + half, z}};
}

/* The gates stand evenly along Z, so each one's phase is the last one's, turned. */
static void edges_walk_endless(funnel rays) {
    const road *way = &rays.from->world->road;
    double z = rays.from->car->body.z, radians_per_m = REAL_TAU * way->turns_per_m;
    double bend = fabs(way->amplitude) * radians_per_m * radians_per_m, range = rays.fan->range;
    int gates = 1 + (int)real_min(range * sqrt(bend / (8 * CURVE_GATE_SAG_M)), EDGES_MAX_GATES);
    double stride = (rays.backward ? -range : range) / gates;
    sin_cos phase = real_sin_cos_turns(z * way->turns_per_m);
    sin_cos turn = real_sin_cos_turns(stride * way->turns_per_m);
    rays.passed = edges_face(&rays, edges_endless_gate(way, way->amplitude * phase.sin, z));
    do {
        phase = (sin_cos){phase.sin * turn.cos + phase.cos * turn.sin,
                          phase.cos * turn.cos - phase.sin * turn.sin};
        z += stride;
    } while (gates-- && edges_pass(&rays, edges_endless_gate(way, way->amplitude * phase.sin, z)));
}

static void edges_walk_track(funnel rays) {
    const camber_track *track = rays.from->world->road.track;
    const entity *car = rays.from->car;
    vec2 centre = {car->road.x, car->road.z}, right = {car->road.right_x, car->road.right_z};
    double horizon = rays.fan->range + 2 * track->widest;
    double sample = real_clamp(car->body.along * track->steps_per_metre, 0, track->steps - 1);
    int64_t last = track->last_gate, index = track->samples[(uint32_t)sample].gate + !rays.backward;
    rays.passed = edges_face(&rays, (curve_gate){vec2_step(centre, right, car->road.left),
                                                 vec2_step(centre, right, car->road.right)});
    for (int64_t walked = 0; walked <= last; walked++, index += rays.backward ? -1 : 1) {
        if ((index < 0 || index > last) && !track->closed) {
            for (uint32_t i = rays.first; i < rays.end; i++)
                edges_stop(&rays, edges_ray(&rays, i), rays.passed.left, rays.passed.right);
            return;
        }
        index += index < 0 ? last : index > last ? -last : 0;
        if (!edges_pass(&rays, track->gates[index]) ||
            vec2_dot(rays.passed.left, rays.passed.left) > horizon * horizon)
            return;
    }
}

void edges_clip(const viewpoint *from, const sensor_settings *fan, double *lengths) {
    const road *way = &from->world->road;
    uint32_t first = 0, ahead = 0, count = (uint32_t)fan->count;
    if (!sensor_road_has_edges(from->world) ||
        !sensor_on_road(from->world, &from->car->road, from->car->body.across))
        return;
    /* The line of the car's own gate parts the rays that look ahead from those that look back. */
    double askew = way->track ? from->heading_error : way->hand * from->car->body.yaw;
    double leftward = real_wrap_angle(-askew - REAL_PI / 2);
    for (const ray *each = fan->rays; each < fan->rays + count; each++) {
        double past = each->angle - leftward;
        first += past < 0;
        ahead += (past < 0 ? past + REAL_TAU : past) < REAL_PI;
    }
    void (*walk)(funnel) = way->track ? edges_walk_track : edges_walk_endless;
    if (ahead > 0)
        walk((funnel){from, fan, first, first + ahead, .lengths = lengths});
    if (ahead < count)
        walk((funnel){from, fan, first + ahead, first + count, .backward = true,
                      .lengths = lengths});
}
