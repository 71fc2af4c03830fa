#include "core/track/path.h"

#include "core/track/curve.h"

#include <stdlib.h>

#define STEPS_PER_WIDTH 3
#define LONGEST_STEP_M 5.0
#define LEAST_LENGTH_M 1e-6

enum { MIN_STEPS = 16, MAX_STEPS = 1 << 16, SMOOTHINGS = 4, MAX_WALK = 16 };

static size_t path_size(uint32_t count) {
    return sizeof(path) + count * sizeof(path_node);
}

static uint32_t path_count_steps(const camber_track *track) {
    double area = 0;
    for (const curve_knot *knot = track->knots; knot < track->knots + track->spans; knot++)
        area += (knot->right - knot->left) * (knot[1].along - knot->along);
    double step = real_min(area / track->length / STEPS_PER_WIDTH, LONGEST_STEP_M);
    return (uint32_t)real_clamp(track->length / step, MIN_STEPS, MAX_STEPS);
}

static vec2 path_lane_middle(const camber_station *station) {
    return vec2_step((vec2){station->x, station->z}, (vec2){station->right_x, station->right_z},
                     (station->left + station->right) / 2);
}

/* Moves each node half way to the middle of its neighbours. Open ends stay. */
static void path_smooth(path *self) {
    path_node *nodes = self->nodes;
    uint32_t ends = !self->closed;
    vec2 first = nodes[0].position, before = nodes[path_previous(self, ends)].position;
    for (uint32_t i = ends; i + ends < self->count; i++) {
        vec2 here = nodes[i].position, after = i + 1 < self->count ? nodes[i + 1].position : first;
        nodes[i].position = vec2_lerp(here, vec2_lerp(before, after, 0.5), 0.5);
        before = here;
    }
}

void path_measure(path *self) {
    path_node *nodes = self->nodes;
    self->length = 0;
    for (uint32_t i = 0; i < self->count; i++) {
        nodes[i].distance = self->length;
        nodes[i].length = real_max(
            vec2_distance(nodes[i].position, nodes[path_next(self, i)].position), LEAST_LENGTH_M);
        self->length += nodes[i].length;
    }
    for (uint32_t i = 0; i < self->count; i++) {
        path_node *node = &nodes[i];
        const path_node *before = &nodes[path_previous(self, i)],
                        *after = &nodes[path_next(self, i)];
        vec2 in = vec2_scale(vec2_sub(node->position, before->position), 1 / before->length);
        vec2 out = vec2_scale(vec2_sub(after->position, node->position), 1 / node->length);
        node->forward = vec2_unit(vec2_step(in, out, 1), (vec2){0, 1});
        node->curvature = 2 * vec2_dot(vec2_sub(out, in), path_right(self->hand, node->forward)) /
                          (before->length + node->length);
    }
}

static void path_survey(path *self, const camber_track *track) {
    for (uint32_t i = 0; i < self->count; i++) {
        path_node *node = &self->nodes[i];
        camber_station station = camber_track_at(track, i * self->step);
        double middle = vec2_dot(vec2_sub(path_lane_middle(&station), node->position),
                                 path_right(self->hand, node->forward));
        node->left = middle - (station.right - station.left) / 2;
        node->right = middle + (station.right - station.left) / 2;
        node->crest =
            (self->nodes[path_previous(self, i)].slope - self->nodes[path_next(self, i)].slope) /
            (2 * self->step);
    }
}

path *path_create(const camber_track *track) {
    uint32_t steps = path_count_steps(track), count = steps + !track->closed;
    path *self = malloc(path_size(count));
    if (!self)
        return NULL;
    *self = (path){count, track->closed, .hand = -track->hand, .step = track->length / steps};
    for (uint32_t i = 0; i < count; i++) {
        camber_station station = camber_track_at(track, i * self->step);
        self->nodes[i] = (path_node){.position = path_lane_middle(&station),
                                     .slope = station.slope,
                                     .camber = station.camber};
    }
    for (int pass = 0; pass < SMOOTHINGS; pass++)
        path_smooth(self);
    path_measure(self);
    path_survey(self, track);
    return self;
}

path *path_copy(const path *original) {
    path *copy = malloc(path_size(original->count));
    return copy ? memcpy(copy, original, path_size(original->count)) : NULL;
}

static double path_past(const path *self, uint32_t node, vec2 point) {
    return vec2_dot(vec2_sub(point, self->nodes[node].position), self->nodes[node].forward);
}

static double path_beside(const path *self, const path_node *node, vec2 point) {
    return vec2_dot(vec2_sub(point, node->position), path_right(self->hand, node->forward));
}

void path_locate(const path *self, vec2 point, double along, path_place *place) {
    uint32_t last = self->count - 1 - !self->closed, moves = 0;
    uint32_t at = (uint32_t)real_clamp(along / self->step, 0, last);
    while (path_past(self, at, point) < 0 && (self->closed || at > 0) && moves++ < MAX_WALK)
        at = path_previous(self, at);
    while (path_past(self, path_next(self, at), point) > 0 && (self->closed || at < last) &&
           moves++ < MAX_WALK)
        at = path_next(self, at);

    const path_node *a = &self->nodes[at], *b = &self->nodes[path_next(self, at)];
    double past = path_past(self, at, point),
           short_of = -path_past(self, path_next(self, at), point);
    double t = real_clamp(past / (past + short_of), 0, 1);
    double bulge = (a->curvature + b->curvature) / 4 * a->length * a->length * t * (1 - t);
    *place = (path_place){
        .node = at,
        .distance = a->distance + t * a->length,
        .offset = real_lerp(path_beside(self, a, point), path_beside(self, b, point), t) - bulge,
        .forward = vec2_unit(vec2_lerp(a->forward, b->forward, t), a->forward)};
}

double path_curvature_at(const path *self, const path_place *from, double ahead) {
    uint32_t at = from->node;
    ahead += from->distance - self->nodes[at].distance;
    for (int moves = 0; ahead > self->nodes[at].length && moves < MAX_WALK; moves++) {
        ahead -= self->nodes[at].length;
        at = path_next(self, at);
    }
    return real_lerp(self->nodes[at].curvature, self->nodes[path_next(self, at)].curvature,
                     real_min(ahead / self->nodes[at].length, 1));
}
