/* Each node slides across the lane to make the sum of squared curvature least. Newton's method does
 * that for all nodes at once, by one banded system in each round. The lane's edges are barriers
 * that weaken from round to round, as in a primal-dual interior-point method. */
#include "core/track/racing_line.h"

#include <stdlib.h>

#define EDGE_SHARE 0.12    /* of the lane's width, which the line leaves free on each side */
#define FOLD_SHARE 0.7     /* of a bend's radius: further inside it, nodes would cross */
#define FIRST_BARRIER 1e-3 /* rad², like the cost of a node */
#define BARRIER_DECAY 0.45 /* in each round */
#define NEAREST_SHARE 0.15 /* of its distance from an edge, what a node keeps in one round */

enum { ROUNDS = 16 };

typedef struct slider {
    double offset, low, high;
    double low_force, high_force; /* with which each edge pushes */
    /* Its row of the system: the diagonal, the two entries after it, and the right-hand side. */
    double band[3], move;
} slider;

static slider racing_line_slider(const path *middle, const path_node *node) {
    double margin = EDGE_SHARE * (node->right - node->left);
    double low = node->left + margin, high = node->right - margin, least = margin / 8;
    double fold = FOLD_SHARE / real_max(fabs(node->curvature), 1e-9);
    if (node->curvature > 0)
        high = real_clamp(fold, low + least, high);
    else
        low = real_clamp(-fold, low, high - least);
    double force = FIRST_BARRIER / middle->step / ((high - low) / 2);
    return (slider){(low + high) / 2, low, high, .low_force = force, .high_force = force};
}

static void racing_line_place(path *line, const path *middle, const slider *sliders) {
    for (uint32_t i = 0; i < line->count; i++) {
        const path_node *from = &middle->nodes[i];
        line->nodes[i].position =
            vec2_step(from->position, path_right(middle->hand, from->forward), sliders[i].offset);
        line->nodes[i].left = from->left - sliders[i].offset;
        line->nodes[i].right = from->right - sliders[i].offset;
    }
    path_measure(line);
}

static void racing_line_add_edges(slider *s, double barrier) {
    double per_low = 1 / (s->offset - s->low), per_high = 1 / (s->high - s->offset);
    s->band[0] = s->low_force * per_low + s->high_force * per_high;
    s->band[1] = s->band[2] = 0;
    s->move = barrier * (per_low - per_high);
}

/* The turn at a node depends on its own offset, and on its neighbours'. */
static void racing_line_add_turn(const path *line, slider *sliders, uint32_t at) {
    uint32_t before = path_previous(line, at), after = path_next(line, at);
    double shortest = line->step / 8;
    double in = real_max(line->nodes[before].length, shortest),
           out = real_max(line->nodes[at].length, shortest);
    double weight = 2 / (in + out), curvature = line->nodes[at].curvature;
    double a = 1 / in, c = 1 / out, b = -a - c;
    sliders[before].band[0] += weight * a * a;
    sliders[before].band[1] += weight * a * b;
    sliders[before].band[2] += weight * a * c;
    sliders[at].band[0] += weight * b * b;
    sliders[at].band[1] += weight * b * c;
    sliders[after].band[0] += weight * c * c;
    sliders[before].move -= curvature * a;
    sliders[at].move -= curvature * b;
    sliders[after].move -= curvature * c;
}

static slider *racing_line_row(const path *line, slider *sliders, uint32_t row) {
    return &sliders[row < line->count ? row : row - line->count];
}

/* Gaussian elimination of `count` rows from `first`, which leaves the answers in `move`. */
static void racing_line_solve(const path *line, slider *sliders, uint32_t first, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        slider *s = racing_line_row(line, sliders, first + i);
        s->band[0] = 1 / s->band[0];
        for (uint32_t k = 1; k <= 2 && i + k < count; k++) {
            slider *later = racing_line_row(line, sliders, first + i + k);
            double factor = s->band[k] * s->band[0];
            later->band[0] -= factor * s->band[k];
            later->band[1] -= k == 1 ? factor * s->band[2] : 0;
            later->move -= factor * s->move;
        }
    }
    double next = 0, next_but_one = 0;
    for (uint32_t i = count; i--;) {
        slider *s = racing_line_row(line, sliders, first + i);
        s->move = (s->move - s->band[1] * next - s->band[2] * next_but_one) * s->band[0];
        next_but_one = next;
        next = s->move;
    }
}

static void racing_line_slide(slider *s, double barrier) {
    double to_low = s->offset - s->low, to_high = s->high - s->offset;
    double move = real_clamp(s->move, s->low - s->high, s->high - s->low);
    s->low_force = real_max((barrier - s->low_force * move) / to_low, NEAREST_SHARE * s->low_force);
    s->high_force =
        real_max((barrier + s->high_force * move) / to_high, NEAREST_SHARE * s->high_force);
    s->offset += real_clamp(move, (NEAREST_SHARE - 1) * to_low, (1 - NEAREST_SHARE) * to_high);
}

/* Two nodes of a loop sit each round out, which opens it. They take turns with two opposite. */
static void racing_line_improve(const path *line, slider *sliders, int round, double barrier) {
    uint32_t ends = !line->closed, count = line->closed ? line->count - 2 : line->count;
    uint32_t first = line->closed && round % 2 ? line->count / 2 : 0;
    for (uint32_t i = 0; i < line->count; i++)
        racing_line_add_edges(&sliders[i], barrier);
    for (uint32_t i = ends; i + ends < line->count; i++)
        racing_line_add_turn(line, sliders, i);
    racing_line_solve(line, sliders, first, count);
    for (uint32_t i = 0; i < count; i++)
        racing_line_slide(racing_line_row(line, sliders, first + i), barrier);
}

path *racing_line_create(const path *middle) {
    path *line = path_copy(middle);
    slider *sliders = malloc(middle->count * sizeof *sliders);
    if (!line || !sliders) {
        free(line);
        free(sliders);
        return NULL;
    }
    for (uint32_t i = 0; i < middle->count; i++)
        sliders[i] = racing_line_slider(middle, &middle->nodes[i]);
    racing_line_place(line, middle, sliders);
    double barrier = FIRST_BARRIER / middle->step;
    for (int round = 0; round < ROUNDS; round++) {
        racing_line_improve(line, sliders, round, barrier);
        racing_line_place(line, middle, sliders);
        barrier *= BARRIER_DECAY;
    }
    free(sliders);
    return line;
}
