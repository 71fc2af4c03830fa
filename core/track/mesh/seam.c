#include "core/track/mesh/seam.h"

#define PRESS_MARGIN_M 0.02 /* keeps the two apart in a depth buffer */
#define CURTAIN_GAP_M 0.1   /* the least that gets a curtain */
#define CURTAIN_INSET_M 0.02

/* A point of a surface triangle, by its weights in a land triangle. */
typedef struct seam_spot {
    double weights[3], y;
} seam_spot;

enum { MAX_SPOTS = 12 }; /* six, and room for what rounding might add */

/* Keeps the part of a convex polygon where one weight is not negative. */
static size_t seam_clip(seam_spot *polygon, size_t count, int corner) {
    seam_spot kept[MAX_SPOTS];
    size_t size = 0;
    for (size_t i = 0; i < count && size + 2 <= MAX_SPOTS; i++) {
        const seam_spot *a = &polygon[i], *b = &polygon[i + 1 < count ? i + 1 : 0];
        if (a->weights[corner] >= 0)
            kept[size++] = *a;
        if ((a->weights[corner] >= 0) == (b->weights[corner] >= 0))
            continue;
        double t = a->weights[corner] / (a->weights[corner] - b->weights[corner]);
        for (int k = 0; k < 3; k++)
            kept[size].weights[k] = real_lerp(a->weights[k], b->weights[k], t);
        kept[size++].y = real_lerp(a->y, b->y, t);
    }
    memcpy(polygon, kept, size * sizeof *kept);
    return size;
}

typedef struct press {
    box_search search;
    const ground *surface;
    vec3 corners[3]; /* of the land triangle */
} press;

static void seam_press_under(vec3 corners[3], const seam_spot *at) {
    double excess = PRESS_MARGIN_M - at->y, squares = 0;
    for (int k = 0; k < 3; k++) {
        excess += at->weights[k] * corners[k].y;
        squares += at->weights[k] * at->weights[k];
    }
    for (int k = 0; k < 3 && excess > 0; k++)
        corners[k].y -= excess * real_max(at->weights[k], 0) / squares;
}

/* Both triangles are planes, so the land is highest against the surface at a corner of their
 * overlap. Land only ever goes down, so what has been put right stays right. */
static void seam_press_against(box_search *search, size_t triangle) {
    press *down = (press *)search;
    vec3 above[3];
    ground_triangle(down->surface, triangle, above);
    double top = real_max(real_max(down->corners[0].y, down->corners[1].y), down->corners[2].y);
    if (top + PRESS_MARGIN_M <= real_min(real_min(above[0].y, above[1].y), above[2].y))
        return;
    seam_spot overlap[MAX_SPOTS];
    size_t count = 3;
    for (size_t i = 0; i < count; i++) {
        if (!ground_weigh(down->corners, vec3_plan(above[i]), overlap[i].weights))
            return;
        overlap[i].y = above[i].y;
    }
    for (int corner = 0; corner < 3; corner++)
        count = seam_clip(overlap, count, corner);
    for (size_t i = 0; i < count; i++)
        seam_press_under(down->corners, &overlap[i]);
}

void seam_press(sheet *land, const ground *surface) {
    ground own = {.zone = sheet_zone(land, "")};
    for (size_t i = 0; i < own.zone.triangle_count; i++) {
        press down = {.search.visit = seam_press_against, .surface = surface};
        ground_triangle(&own, i, down.corners);
        for (int k = 0; k < 3; k++)
            down.search.at = vec2_step(down.search.at, vec3_plan(down.corners[k]), 1.0 / 3);
        for (int k = 0; k < 3; k++)
            down.search.reach_squared =
                real_max(down.search.reach_squared,
                         vec2_distance_squared(down.search.at, vec3_plan(down.corners[k])));
        box_tree_search(&surface->tree, &down.search);
        for (size_t k = 0; k < 3; k++)
            own.zone.vertices[own.zone.indices[3 * i + k]].position[1] = (float)down.corners[k].y;
    }
}

/* None hangs where the surface goes on at the same height, as at a level crossing, nor from a
 * bridge, where it would bar the lane below. */
static bool seam_rim_is_open(const ground *surface, const vec3 ends[2], vec2 out) {
    vec3 middle = vec3_lerp(ends[0], ends[1], 0.5);
    ground_hit beyond = ground_probe(surface, vec2_step(vec3_plan(middle), out, 0.2), GROUND_MISS);
    if (ground_was_hit(beyond) && beyond.low > middle.y - CURTAIN_GAP_M / 2)
        return false;
    for (int i = 0; i <= 2; i++) {
        vec3 top = vec3_lerp(ends[0], ends[1], i / 2.0);
        if (ground_probe(surface, vec3_plan(top), GROUND_MISS).low < top.y - CURTAIN_GAP_M &&
            ground_probe(surface, vec2_step(vec3_plan(top), out, -0.2), GROUND_MISS).low <
                top.y - 3 * CURTAIN_GAP_M)
            return false;
    }
    return true;
}

static void seam_hang(sheet *curtains, const ground *land, const ground *surface, vec3 ends[2]) {
    vec2 out = vec2_turn(vec2_unit(vec3_plan(vec3_sub(ends[1], ends[0])), (vec2){0}));
    double gap = 0;
    for (int i = 0; i < 2; i++) {
        ground_hit below = ground_probe(land, vec3_plan(ends[i]), GROUND_MISS);
        gap = ground_was_hit(below) ? real_max(gap, ends[i].y - below.low) : gap;
        ends[i] = vec3_step(ends[i], (vec3){out.x, 1, out.z}, -CURTAIN_INSET_M);
    }
    if (gap < CURTAIN_GAP_M || vec2_dot(out, out) == 0 || !seam_rim_is_open(surface, ends, out))
        return;
    uint32_t first = (uint32_t)land->zone.vertex_count + sheet_vertex_count(curtains);
    for (int i = 0; i < 4; i++) {
        camber_vertex vertex = {.color = {1, 1, 1}};
        vec3_store(vec3_step(ends[i % 2], (vec3){0, i < 2 ? 0 : -1, 0}, gap + CURTAIN_GAP_M),
                   vertex.position);
        /* Lit as a steep bank, it does not stand out from the land where it is a mere crack. */
        vec3_store(vec3_unit((vec3){out.x, 1 / gap, out.z}, (vec3){0, 1, 0}), vertex.normal);
        sheet_add_vertex(curtains, &vertex);
    }
    sheet_add_triangle(curtains, first, first + 2, first + 1);
    sheet_add_triangle(curtains, first + 1, first + 2, first + 3);
}

bool seam_hang_curtains(sheet *land, const ground *surface, const outline *rim) {
    ground below;
    if (!ground_build(&below, sheet_zone(land, ""), surface->tree.fuel))
        return false;
    sheet curtains = {0};
    for (size_t edge = 0; edge < rim->count; edge++) {
        vec3 ends[2];
        outline_ends(rim, edge, &ends[0], &ends[1]);
        seam_hang(&curtains, &below, surface, ends);
    }
    ground_free(&below);
    camber_buffer_append(&land->vertices, curtains.vertices.data, curtains.vertices.size);
    camber_buffer_append(&land->indices, curtains.indices.data, curtains.indices.size);
    bool hung = !sheet_failed(&curtains) && !sheet_failed(land);
    sheet_free(&curtains);
    return hung;
}
