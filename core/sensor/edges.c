/* The lane is a row of gates. The rays that pass a gate are a fan, from which the next gate can
 * only take the outermost. So one walk from the car serves all the rays that look that way, ends
 * where the last of them does, and never sees another leg of a track. */
#include "core/sensor/edges.h"

#include "core/track/curve.h"

enum { EDGES_MAX_GATES = 4096 }; /* only an endless road that swings every few metres needs more */

/* The rays from `first` to before `end`, which count on past the last ray into the first. */
typedef struct funnel {
    const ray *fan;
    uint32_t count, first, end;
    bool backward;
    vec2 origin, forward, right; /* of the car */
    vec2 leftmost, rightmost;    /* the directions of `first` and of the last */
    curve_gate passed;           /* in the car's axes, with left and right as the walk meets them */
    double *lengths;
} funnel;

/* A walk keeps its funnel in registers only if all of these are part of it. */
#define EDGES_INLINE static inline __attribute__((always_inline))

EDGES_INLINE const ray *edges_ray(const funnel *rays, uint32_t index) {
    return &rays->fan[index < rays->count ? index : index - rays->count];
}

EDGES_INLINE funnel edges_funnel(const viewpoint *from, const sensor_settings *fan, uint32_t first,
                                 uint32_t end, bool backward, double *lengths) {
    funnel rays = {fan->rays,      (uint32_t)fan->count,
                   first,          end,
                   backward,       {from->car->body.x, from->car->body.z},
                   from->forward,  from->right,
                   .lengths = NULL};
    rays.lengths = lengths;
    rays.leftmost = edges_ray(&rays, first)->local;
    rays.rightmost = edges_ray(&rays, end - 1)->local;
    return rays;
}

EDGES_INLINE vec2 edges_locate(const funnel *rays, vec2 point) {
    vec2 gap = vec2_sub(point, rays->origin);
    return (vec2){vec2_dot(gap, rays->right), vec2_dot(gap, rays->forward)};
}

EDGES_INLINE curve_gate edges_face(const funnel *rays, curve_gate gate) {
    vec2 left = edges_locate(rays, gate.left), right = edges_locate(rays, gate.right);
    return rays->backward ? (curve_gate){right, left} : (curve_gate){left, right};
}

/* Ends a ray where it crosses the line from `a` to `b`. */
EDGES_INLINE void edges_stop(const funnel *rays, const ray *each, vec2 a, vec2 b) {
    double side_a = vec2_cross(each->local, a), side_b = vec2_cross(each->local, b);
    vec2 met = vec2_lerp(a, b, real_clamp(side_a / (side_a - side_b), 0, 1));
    double *length = &rays->lengths[each->place];
    *length = real_clamp(vec2_dot(met, each->local), 0, *length);
}

/* Ends the rays that miss a gate, and returns whether any goes on. */
EDGES_INLINE bool edges_pass(funnel *rays, curve_gate gate) {
    curve_gate next = edges_face(rays, gate);
    while (vec2_cross(rays->leftmost, next.left) < 0) {
        edges_stop(rays, edges_ray(rays, rays->first++), rays->passed.left, next.left);
        if (rays->first == rays->end)
            return false;
        rays->leftmost = edges_ray(rays, rays->first)->local;
    }
    while (vec2_cross(rays->rightmost, next.right) > 0) {
        edges_stop(rays, edges_ray(rays, --rays->end), rays->passed.right, next.right);
        if (rays->first == rays->end)
            return false;
        rays->rightmost = edges_ray(rays, rays->end - 1)->local;
    }
    rays->passed = next;
    return true;
}

/* The gates of an endless road stand evenly along Z, so each one's phase is the last one's, turned.
 */
typedef struct endless_gates {
    int count;
    double stride, half, amplitude;
    sin_cos phase, turn;
} endless_gates;

static endless_gates edges_endless_gates(const road *way, double z, double range) {
    double radians_per_m = REAL_TAU * way->turns_per_m;
    double bend = fabs(way->amplitude) * radians_per_m * radians_per_m;
    int count = 1 + (int)real_min(range * sqrt(bend / (8 * CURVE_GATE_SAG_M)), EDGES_MAX_GATES);
    double stride = range / count;
    return (endless_gates){count,
                           stride,
                           way->hand * way->half_width,
                           way->amplitude,
                           real_sin_cos_turns(z * way->turns_per_m),
                           real_sin_cos_turns(stride * way->turns_per_m)};
}

EDGES_INLINE curve_gate edges_endless_gate(const endless_gates *gates, double z) {
    double x = gates->amplitude * gates->phase.sin;
    return (curve_gate){{x - gates->half, z}, {x + gates->half, z}};
}

EDGES_INLINE void edges_walk_endless(funnel rays, endless_gates gates) {
    double z = rays.origin.z, stride = rays.backward ? -gates.stride : gates.stride;
    sin_cos turn = {rays.backward ? -gates.turn.sin : gates.turn.sin, gates.turn.cos};
    rays.passed = edges_face(&rays, edges_endless_gate(&gates, z));
    do {
        sin_cos last = gates.phase;
        gates.phase = (sin_cos){last.sin * turn.cos + last.cos * turn.sin,
                                last.cos * turn.cos - last.sin * turn.sin};
        z += stride;
    } while (gates.count-- && edges_pass(&rays, edges_endless_gate(&gates, z)));
}

EDGES_INLINE void edges_walk_track(funnel rays, const viewpoint *from, double range) {
    const camber_track *track = from->world->road.track;
    const entity *car = from->car;
    vec2 centre = {car->road.x, car->road.z}, right = {car->road.right_x, car->road.right_z};
    double horizon = range + 2 * track->widest;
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
        ahead += past + (past < 0) * REAL_TAU < REAL_PI;
    }
    uint32_t middle = first + ahead, end = first + count;
    if (way->track) {
        if (ahead > 0)
            edges_walk_track(edges_funnel(from, fan, first, middle, false, lengths), from,
                             fan->range);
        if (ahead < count)
            edges_walk_track(edges_funnel(from, fan, middle, end, true, lengths), from, fan->range);
        return;
    }
    endless_gates gates = edges_endless_gates(way, from->car->body.z, fan->range);
    if (ahead > 0)
        edges_walk_endless(edges_funnel(from, fan, first, middle, false, lengths), gates);
    if (ahead < count)
        edges_walk_endless(edges_funnel(from, fan, middle, end, true, lengths), gates);
}
