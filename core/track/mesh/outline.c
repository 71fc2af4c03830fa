/* Each edge proposes a height for the land: its own, with its slope carried on and eased level.
 * Beside the outline the nearest edge alone counts, so there is no step. Further out those nearly
 * as near count too, or there would be a cliff wherever the nearest changes from leg to leg. */
#include "core/track/mesh/outline.h"

#define LEVEL_AFTER_M 30.0
#define MAX_SLOPE 1.0
#define UPRIGHT_NORMAL_Y 0.3 /* a face steeper than this has no slope to carry on */
#define BLEND_REACH 2.5      /* times the distance to the nearest edge */
#define BLEND_SAMPLES 12.0   /* at least, along a length of outline equal to that distance */

void outline_ends(const outline *of, size_t edge, vec3 *from, vec3 *to) {
    *from = vertex_position(&of->vertices[of->edges[edge].from]);
    *to = vertex_position(&of->vertices[of->edges[edge].to]);
}

typedef struct level {
    const outline *of;
    unsigned shift;
} level;

static box outline_bound(const void *context, size_t item) {
    const level *sparse = context;
    vec3 from, to;
    outline_ends(sparse->of, item << sparse->shift, &from, &to);
    return box_join(box_at(from.x, from.z), box_at(to.x, to.z));
}

bool outline_build(outline *made, const surface_sweep *swept) {
    *made = (outline){.vertices = sheet_vertices(&swept->surface),
                      .edges = (const void *)swept->outline.data,
                      .count = swept->outline.size / sizeof(sweep_edge)};
    for (size_t i = 0; i < made->count; i++) {
        vec3 from, to;
        outline_ends(made, i, &from, &to);
        made->length += vec2_distance(vec3_plan(from), vec3_plan(to));
    }
    for (unsigned shift = 0; shift < OUTLINE_LEVELS; shift++) {
        if (!box_tree_build(&made->levels[shift], ((made->count - 1) >> shift) + 1, outline_bound,
                            &(level){made, shift}))
            return false;
        made->levels[shift].fuel = swept->fuel;
    }
    return true;
}

void outline_free(outline *of) {
    for (int i = 0; i < OUTLINE_LEVELS; i++)
        box_tree_free(&of->levels[i]);
}

typedef struct nearest_edge {
    box_search search;
    const outline *of;
    size_t edge;
} nearest_edge;

static void outline_consider(box_search *search, size_t edge) {
    nearest_edge *nearest = (nearest_edge *)search;
    vec3 from, to;
    outline_ends(nearest->of, edge, &from, &to);
    vec2 a = vec3_plan(from), b = vec3_plan(to);
    double squared =
        vec2_distance_squared(vec2_lerp(a, b, vec2_nearest(a, b, search->at)), search->at);
    if (squared < search->reach_squared) {
        search->reach_squared = squared;
        nearest->edge = edge;
    }
}

double outline_distance(const outline *of, vec2 at, size_t *edge) {
    nearest_edge nearest = {{at, DBL_MAX, outline_consider}, of, 0};
    box_tree_search(&of->levels[0], &nearest.search);
    *edge = nearest.edge;
    return sqrt(nearest.search.reach_squared);
}

typedef struct proposal {
    double height, distance;
    double facing; /* 1 for a point straight out from the edge, and 0 for one behind it */
} proposal;

static proposal outline_propose(const outline *of, size_t edge, vec2 at) {
    vec3 from, to;
    outline_ends(of, edge, &from, &to);
    double share = vec2_nearest(vec3_plan(from), vec3_plan(to), at);
    vec3 foot = vec3_lerp(from, to, share);
    vec3 normal = vec3_lerp(vertex_normal(&of->vertices[of->edges[edge].from]),
                            vertex_normal(&of->vertices[of->edges[edge].to]), share);
    vec2 away = vec2_unit(vec2_sub(at, vec3_plan(foot)), (vec2){0});
    vec2 out = vec2_turn(vec2_unit(vec3_plan(vec3_sub(to, from)), (vec2){0}));
    double slope = normal.y > UPRIGHT_NORMAL_Y ? -vec2_dot(vec3_plan(normal), away) / normal.y : 0;
    double distance = vec2_distance(at, vec3_plan(foot)), run = real_min(distance, LEVEL_AFTER_M);
    double carried = run - run * run / (2 * LEVEL_AFTER_M);
    return (proposal){foot.y + real_clamp(slope, -MAX_SLOPE, MAX_SLOPE) * carried, distance,
                      real_max(vec2_dot(away, out), 0)};
}

typedef struct blend {
    box_search search;
    level sparse;
    double reach, sum, weight;
} blend;

static void outline_add(box_search *search, size_t item) {
    blend *mean = (blend *)search;
    proposal one = outline_propose(mean->sparse.of, item << mean->sparse.shift, search->at);
    if (one.distance >= mean->reach || one.distance <= 0)
        return;
    double nearness = mean->reach / one.distance - 1, weight = nearness * nearness * one.facing;
    mean->sum += one.height * weight;
    mean->weight += weight;
}

double outline_height(const outline *of, vec2 at, double distance, size_t edge) {
    double reach = distance * BLEND_REACH;
    blend mean = {{at, reach * reach, outline_add}, {of, 0}, reach, .weight = 1e-3};
    mean.sum = outline_propose(of, edge, at).height * mean.weight;
    /* From afar a few edges stand for all, as long as they are still many. */
    double gap = real_min(distance, of->length / 16) / BLEND_SAMPLES;
    while (mean.sparse.shift + 1 < OUTLINE_LEVELS &&
           (2U << mean.sparse.shift) * of->length <= gap * (double)of->count)
        mean.sparse.shift++;
    box_tree_search(&of->levels[mean.sparse.shift], &mean.search);
    return mean.sum / mean.weight;
}
