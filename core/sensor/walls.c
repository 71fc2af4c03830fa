/* Each piece of wall that faces the car shortens the rays between its two ends. The nearest pieces
 * come first, so the search draws in as the rays get shorter. No wall stands over or under another
 * leg's lane, so heights do not matter. */
#include "core/sensor/walls.h"

#include "core/sensor/edges.h"
#include "core/track/wall_lines.h"

enum { WALLS_LEAST_VISITS = 32, WALLS_RAYS_PER_VISIT = 8 }; /* between two looks at all the rays */

typedef struct walls_sweep {
    box_search search;
    const viewpoint *from;
    const sensor_settings *fan;
    const wall_point *points;
    double *lengths;
    uint32_t visits_left;
} walls_sweep;

static const wall_lines *walls_of(const camber_world *world) {
    return world->road.course ? course_wall_lines(world->road.course) : NULL;
}

bool walls_stand_in_lane(const camber_world *world) {
    return walls_of(world) && walls_of(world)->in_lane;
}

/* The first ray whose bearing is at least this. */
static const ray *walls_first_ray(const sensor_settings *fan, double bearing) {
    const ray *low = fan->rays;
    for (size_t left = (size_t)fan->count; left > 1; left -= left / 2)
        low += low[left / 2 - 1].bearing < bearing ? left / 2 : 0;
    return low + (low->bearing < bearing);
}

/* Ends the rays between two bearings on the line through `start` along `run`. */
static void walls_stop(const walls_sweep *sweep, double first, double last, vec2 start, vec2 run) {
    const ray *end = sweep->fan->rays + sweep->fan->count;
    double area = vec2_cross(start, run);
    for (const ray *each = walls_first_ray(sweep->fan, first); each < end && each->bearing <= last;
         each++) {
        double *length = &sweep->lengths[each->place];
        *length = real_min(fabs(area / vec2_cross(each->local, run)), *length);
    }
}

static void walls_draw_in(walls_sweep *sweep) {
    double longest = sensor_longest(sweep->fan, sweep->lengths);
    sweep->search.reach_squared = longest * longest;
    sweep->visits_left = WALLS_LEAST_VISITS + (uint32_t)sweep->fan->count / WALLS_RAYS_PER_VISIT;
}

static void walls_visit(box_search *search, size_t index) {
    walls_sweep *sweep = (walls_sweep *)search;
    const wall_point *piece = sweep->points + index;
    if (!piece->solid || piece->solid * vec2_cross(vec2_sub(piece[1].at, piece[0].at),
                                                   vec2_sub(search->at, piece[0].at)) >=
                             0)
        return;
    vec2 a = sensor_locate(sweep->from, piece[0].at.x, piece[0].at.z);
    vec2 b = sensor_locate(sweep->from, piece[1].at.x, piece[1].at.z), run = vec2_sub(b, a);
    double one = sensor_bearing(a), other = sensor_bearing(b);
    double low = real_min(one, other), high = real_max(one, other);
    if (high - low <= SENSOR_HALF_TURN) {
        walls_stop(sweep, low, high, a, run);
    } else { /* it lies across the line straight behind */
        walls_stop(sweep, -SENSOR_HALF_TURN, low, a, run);
        walls_stop(sweep, high, SENSOR_HALF_TURN, a, run);
    }
    if (!--sweep->visits_left)
        walls_draw_in(sweep);
}

void walls_clip(const viewpoint *from, const sensor_settings *fan, double *lengths) {
    const wall_lines *lines = walls_of(from->world);
    const body *own = &from->car->body;
    if (lines) {
        walls_sweep sweep = {.search = {.at = {own->x, own->z}, .visit = walls_visit},
                             .from = from,
                             .fan = fan,
                             .points = lines->points,
                             .lengths = lengths};
        walls_draw_in(&sweep);
        box_tree_search(&lines->tree, &sweep.search);
    } else if (!from->world->road.track && from->world->road.verge == VERGE_WALL) {
        edges_clip(from, fan, lengths);
    }
}
