/* Each piece of wall that faces the car shortens the rays between its two ends. The nearest pieces
 * come first, so that those which they hide can be left out by the boxful. No wall stands over or
 * under another leg's lane, so heights do not matter. */
#include "core/sensor/walls.h"

#include "core/sensor/edges.h"
#include "core/track/wall_lines.h"

typedef struct walls_sweep {
    box_search search;
    const viewpoint *from;
    const sensor_settings *fan;
    const wall_point *points;
    double nearness[CAMBER_MAX_SENSOR_BEAMS]; /* 1 / length, which a line gives with no division */
} walls_sweep;

/* The rays between two points: one run, or two if they lie across the line straight behind. */
typedef struct walls_span {
    struct {
        uint32_t first, end;
    } runs[2];
} walls_span;

static const wall_lines *walls_of(const camber_world *world) {
    return world->road.course ? course_wall_lines(world->road.course) : NULL;
}

bool walls_stand_in_lane(const camber_world *world) {
    return walls_of(world) && walls_of(world)->in_lane;
}

static inline walls_span walls_between(const sensor_settings *fan, vec2 a, vec2 b) {
    double one = sensor_bearing(a), other = sensor_bearing(b);
    uint32_t low = sensor_first_ray(fan, real_min(one, other));
    uint32_t high = sensor_first_ray(fan, real_max(one, other));
    return fabs(one - other) <= SENSOR_HALF_TURN
               ? (walls_span){{{low, high}}}
               : (walls_span){{{0, low}, {high, (uint32_t)fan->count}}};
}

/* Whether every ray that points at the box ends before it. */
static bool walls_hide(box_search *search, const box *bounds, double distance_squared) {
    const walls_sweep *sweep = (walls_sweep *)search;
    vec2 at = search->at, low = bounds->low, high = bounds->high;
    if (distance_squared == 0)
        return false;
    /* The two corners that bound it as the car sees it. */
    bool west = at.x<low.x, east = at.x> high.x, south = at.z<low.z, north = at.z> high.z;
    vec2 one = sensor_locate(sweep->from, south || (east && !north) ? high.x : low.x,
                             east || (north && !west) ? high.z : low.z);
    vec2 other = sensor_locate(sweep->from, north || (east && !south) ? high.x : low.x,
                               west || (north && !east) ? high.z : low.z);
    walls_span span = walls_between(sweep->fan, one, other);
    double nearness = 1 / sqrt(distance_squared);
    for (size_t run = 0; run < COUNT_OF(span.runs); run++)
        for (uint32_t i = span.runs[run].first; i < span.runs[run].end; i++)
            if (sweep->nearness[i] < nearness)
                return false;
    return true;
}

static void walls_visit(box_search *search, size_t index) {
    walls_sweep *sweep = (walls_sweep *)search;
    const wall_point *piece = sweep->points + index;
    if (!piece->solid || piece->solid * vec2_cross(vec2_sub(piece[1].at, piece[0].at),
                                                   vec2_sub(search->at, piece[0].at)) >=
                             0)
        return;
    vec2 a = sensor_locate(sweep->from, piece[0].at.x, piece[0].at.z);
    vec2 b = sensor_locate(sweep->from, piece[1].at.x, piece[1].at.z);
    vec2 slope = vec2_scale(vec2_sub(b, a), 1 / vec2_cross(a, b));
    walls_span span = walls_between(sweep->fan, a, b);
    const ray *rays = sweep->fan->rays;
    for (size_t run = 0; run < COUNT_OF(span.runs); run++)
        for (uint32_t i = span.runs[run].first; i < span.runs[run].end; i++)
            sweep->nearness[i] = real_max(vec2_cross(rays[i].local, slope), sweep->nearness[i]);
}

static void walls_clip_to_lines(const viewpoint *from, const sensor_settings *fan,
                                const wall_lines *lines, double *lengths) {
    walls_sweep sweep;
    sweep.search =
        (box_search){{from->car->body.x, from->car->body.z}, fan->range * fan->range, walls_visit};
    sweep.from = from;
    sweep.fan = fan;
    sweep.points = lines->points;
    memset(sweep.nearness, 0, (size_t)fan->count * sizeof *sweep.nearness);
    box_tree tree = lines->tree;
    tree.skips = walls_hide;
    box_tree_search(&tree, &sweep.search);
    for (int64_t i = 0; i < fan->count; i++) {
        double *length = &lengths[fan->rays[i].place];
        *length = real_min(1 / sweep.nearness[i], *length);
    }
}

void walls_clip(const viewpoint *from, const sensor_settings *fan, double *lengths) {
    const road *way = &from->world->road;
    if (walls_of(from->world))
        walls_clip_to_lines(from, fan, walls_of(from->world), lengths);
    else if (!way->track && way->verge == VERGE_WALL)
        edges_clip(from, fan, lengths);
}
