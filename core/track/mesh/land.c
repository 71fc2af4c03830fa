/* A disc of rings, whose triangles are halved as they near the surface's outline, and then cut
 * along it so that the land has vertices on the rim itself. Whether an edge is split depends on its
 * two ends alone, so the triangles on its two sides always agree, and there are no cracks. */
#include "core/track/mesh/land.h"

#include "core/math/elementary.h"
#include "core/track/curve.h"
#include "core/track/mesh/noise.h"
#include "core/track/mesh/seam.h"

#define DEFAULT_RADIUS_M 1200.0
#define MIN_MARGIN_M 100.0   /* a track that comes nearer than this to the default disc's edge... */
#define GROWN_MARGIN_M 500.0 /* ...gets a disc with this much to spare */
#define MAX_DEPTH_M 8.0
#define DEEPEST_AFTER_M 4.0
#define MOUNTAINS_RISE_M 90.0
#define RANGE_WAVELENGTH_M 800.0
#define FOOTHILLS_SHARE 0.3 /* of their height that ridges have beside the track... */
#define FOOTHILLS_M 600.0   /* ...growing to all of it this far away */
#define MAX_EDGE_SHARE 0.6  /* of an edge's distance from the outline that its length may be */

enum { RINGS = 96, RIM_BISECTIONS = 9 };

typedef enum node_kind { NODE_OUTSIDE, NODE_ON_RIM, NODE_UNDER } node_kind;

/* What goes with each vertex. One that splits an edge is listed under the edge's lower end; vertex
 * 0 splits none, so 0 ends a list. */
typedef struct node {
    node_kind kind;
    float longest_edge; /* that may end here */
    uint32_t first_split, next_split, other_end;
} node;

typedef struct land {
    const surface_sweep *swept;
    ground surface;
    outline rim;
    double finest; /* the longest edge beside the outline */
    uint32_t max_vertices;
    sheet *out;
    camber_buffer nodes;
} land;

static node *land_node(const land *self, uint32_t index) {
    return (node *)(void *)self->nodes.data + index;
}

static vec3 land_position(const land *self, uint32_t index) {
    return vertex_position(&sheet_vertices(self->out)[index]);
}

static bool land_stopped(const land *self) {
    return self->nodes.failed || sheet_failed(self->out) || !*self->swept->fuel ||
           sheet_vertex_count(self->out) > self->max_vertices;
}

static double land_mountains(const land *self, vec2 at, double distance) {
    const camber_surface_options *options = self->swept->options;
    if (options->terrain_height == 0)
        return 0;
    double ridges =
        noise_ridged(options->terrain_seed, at.x / RANGE_WAVELENGTH_M, at.z / RANGE_WAVELENGTH_M);
    return options->terrain_height * ridges * real_ease(distance / MOUNTAINS_RISE_M) *
           real_lerp(FOOTHILLS_SHARE, 1, real_ease(distance / FOOTHILLS_M));
}

/* Edges are shorter still at the ends of an open track, or they would cut its corners. */
static double land_longest_edge(const land *self, vec2 at, double distance) {
    const surface_sweep *swept = self->swept;
    double finest = self->finest;
    for (uint32_t i = 0; i < 4 && !swept->track->closed; i++) {
        uint32_t corner =
            (i / 2) * (swept->rows - 1) * swept->columns + (i % 2) * (swept->columns - 1);
        vec2 place = vec3_plan(vertex_position(&self->rim.vertices[corner]));
        finest = real_min(finest, real_max(vec2_distance(place, at) * MAX_EDGE_SHARE, finest / 8));
    }
    return real_max(finest, distance * MAX_EDGE_SHARE);
}

static void land_add_vertex(land *self, vec2 at, bool on_rim) {
    size_t edge;
    at = (vec2){(float)at.x, (float)at.z};
    double distance = outline_distance(&self->rim, at, &edge);
    ground_hit above = on_rim ? GROUND_MISS : ground_probe(&self->surface, at, GROUND_MISS);
    node added = {.kind = on_rim                  ? NODE_ON_RIM
                          : ground_was_hit(above) ? NODE_UNDER
                                                  : NODE_OUTSIDE,
                  .longest_edge = (float)land_longest_edge(self, at, distance)};
    double y =
        added.kind == NODE_UNDER
            ? above.low - MAX_DEPTH_M * real_min(distance / DEEPEST_AFTER_M, 1)
            : outline_height(&self->rim, at, distance, edge) + land_mountains(self, at, distance);
    camber_vertex vertex = {.color = {1, 1, 1}};
    vec3_store((vec3){at.x, y, at.z}, vertex.position);
    sheet_add_vertex(self->out, &vertex);
    camber_buffer_append(&self->nodes, &added, sizeof added);
}

static vec2 land_find_rim(const land *self, vec2 under, vec2 outside) {
    for (int i = 0; i < RIM_BISECTIONS; i++) {
        vec2 middle = vec2_lerp(under, outside, 0.5);
        *(ground_was_hit(ground_probe(&self->surface, middle, GROUND_MISS)) ? &under : &outside) =
            middle;
    }
    return vec2_lerp(under, outside, 0.5);
}

typedef enum pass { PASS_HALVE, PASS_CUT } pass;

/* The length of an edge that this pass splits, or 0. */
static double land_wants_split(const land *self, pass stage, uint32_t a, uint32_t b) {
    const node *from = land_node(self, a), *to = land_node(self, b);
    double length =
        vec2_distance(vec3_plan(land_position(self, a)), vec3_plan(land_position(self, b)));
    if (stage == PASS_HALVE)
        return length > real_min(from->longest_edge, to->longest_edge) ? length : 0;
    return from->kind != to->kind && from->kind != NODE_ON_RIM && to->kind != NODE_ON_RIM ? length
                                                                                          : 0;
}

/* Returns the vertex that splits an edge, which it adds the first time. */
static uint32_t land_split(land *self, pass stage, uint32_t a, uint32_t b) {
    uint32_t low = a < b ? a : b, high = a < b ? b : a;
    for (uint32_t at = land_node(self, low)->first_split; at; at = land_node(self, at)->next_split)
        if (land_node(self, at)->other_end == high)
            return at;
    bool low_is_under = land_node(self, low)->kind == NODE_UNDER;
    vec2 from = vec3_plan(land_position(self, low_is_under ? low : high));
    vec2 to = vec3_plan(land_position(self, low_is_under ? high : low));
    uint32_t added = sheet_vertex_count(self->out);
    land_add_vertex(self,
                    stage == PASS_CUT ? land_find_rim(self, from, to) : vec2_lerp(from, to, 0.5),
                    stage == PASS_CUT);
    if (land_stopped(self))
        return 0;
    land_node(self, added)->other_end = high;
    land_node(self, added)->next_split = land_node(self, low)->first_split;
    land_node(self, low)->first_split = added;
    return added;
}

static void land_add_triangle(land *self, pass stage, uint32_t a, uint32_t b, uint32_t c) {
    if (land_stopped(self))
        return;
    uint32_t corners[] = {a, b, c, a, b};
    double longest = 0;
    const uint32_t *edge = NULL;
    for (int i = 0; i < 3; i++) {
        double length = land_wants_split(self, stage, corners[i], corners[i + 1]);
        if (length > longest) {
            longest = length;
            edge = &corners[i];
        }
    }
    if (edge) {
        uint32_t middle = land_split(self, stage, edge[0], edge[1]);
        land_add_triangle(self, stage, edge[0], middle, edge[2]);
        land_add_triangle(self, stage, middle, edge[1], edge[2]);
    } else if (stage == PASS_HALVE) {
        land_add_triangle(self, PASS_CUT, a, b, c);
    } else if (triangle_area(land_position(self, a), land_position(self, b), land_position(self, c))
                   .y > 0) {
        sheet_add_triangle(self->out, a, b, c);
    }
}

static double land_radius(const land *self, vec2 middle) {
    if (self->swept->options->terrain_radius > 0)
        return self->swept->options->terrain_radius;
    double furthest = 0;
    for (size_t edge = 0; edge < self->rim.count; edge++) {
        vec3 from, to;
        outline_ends(&self->rim, edge, &from, &to);
        furthest = real_max(furthest, vec2_distance(vec3_plan(from), middle));
    }
    return furthest + MIN_MARGIN_M <= DEFAULT_RADIUS_M ? DEFAULT_RADIUS_M
                                                       : furthest + GROWN_MARGIN_M;
}

/* Ring r has 6r vertices, counted round and round, and ring 0 has one. */
static uint32_t land_ring_vertex(uint32_t ring, uint32_t index) {
    return ring ? 1 + 3 * ring * (ring - 1) + index % (6 * ring) : 0;
}

static void land_lay_disc(land *self) {
    vec2 middle =
        vec2_sub(box_middle(self->swept->track->tree.nodes[1]), vec3_plan(self->swept->origin));
    double radius = land_radius(self, middle);
    land_add_vertex(self, middle, false);
    for (uint32_t ring = 1; ring <= RINGS; ring++) {
        for (uint32_t i = 0; i < 6 * ring; i++) {
            sin_cos angle = real_sin_cos_turns(i / (6.0 * ring));
            land_add_vertex(self,
                            vec2_step(middle, (vec2){angle.sin, angle.cos}, radius * ring / RINGS),
                            false);
        }
    }
    for (uint32_t ring = 1; ring <= RINGS; ring++) {
        for (uint32_t i = 0; i < 6 * ring; i++) {
            uint32_t within = i - i / ring;
            uint32_t inner = land_ring_vertex(ring - 1, within),
                     outer = land_ring_vertex(ring, i + 1);
            land_add_triangle(self, PASS_HALVE, inner, land_ring_vertex(ring, i), outer);
            if ((i + 1) % ring)
                land_add_triangle(self, PASS_HALVE, inner, outer,
                                  land_ring_vertex(ring - 1, within + 1));
        }
    }
}

/* The pit under the surface is never seen, and must not tilt the light on the rim. */
static void land_shade(land *self) {
    camber_mesh_zone zone = sheet_zone(self->out, "");
    for (const uint32_t *at = zone.indices; at < zone.indices + 3 * zone.triangle_count; at += 3) {
        vec3 area = triangle_area(land_position(self, at[0]), land_position(self, at[1]),
                                  land_position(self, at[2]));
        bool hidden = false;
        for (int k = 0; k < 3; k++)
            hidden |= land_node(self, at[k])->kind == NODE_UNDER;
        for (int k = 0; k < 3; k++)
            vertex_add_normal(&zone.vertices[at[k]], vec3_scale(area, hidden ? 1e-6 : 1));
    }
    sheet_finish_normals(self->out);
}

static void land_map_texture(land *self) {
    camber_vertex *vertices = sheet_vertices(self->out);
    for (uint32_t i = 0; i < sheet_vertex_count(self->out); i++) {
        vec3 world = vec3_step(self->swept->origin, vertex_position(&vertices[i]), 1);
        vertices[i].uv[0] = (float)(world.x / self->swept->options->tile);
        vertices[i].uv[1] = (float)(world.z / self->swept->options->tile);
    }
}

static bool land_make(land *self) {
    /* Coarser as the outline grows, so that the longest track keeps within the allowance. */
    self->finest = real_max(2, sqrt(self->rim.length / 900));
    land_lay_disc(self);
    if (land_stopped(self))
        return !self->nodes.failed && !sheet_failed(self->out);
    seam_press(self->out, &self->surface);
    land_shade(self);
    if (!seam_hang_curtains(self->out, &self->surface, &self->rim))
        return false;
    land_map_texture(self);
    return true;
}

bool land_build(const surface_sweep *swept, uint32_t max_vertices, sheet *out) {
    land self = {.swept = swept, .max_vertices = max_vertices, .out = out};
    bool built = ground_build(&self.surface, sheet_zone(&swept->surface, ""), swept->fuel) &&
                 outline_build(&self.rim, swept) && land_make(&self);
    ground_free(&self.surface);
    outline_free(&self.rim);
    camber_buffer_free(&self.nodes);
    return built;
}
