/* A gate is a left cone and a right one. The next gate keeps one of them, and takes the cone ahead
 * from which this gate looks widest. That walks along the Delaunay triangles that have cones of
 * both colours, so it needs no order, and does not jump to a leg that runs close by. */
#include "proto/circuit/cones.h"

#include "core/data/error.h"
#include "core/track/box_tree.h"
#include "core/track/vector.h"
#include "proto/circuit/quantile.h"

#include <ctype.h>
#include <stdlib.h>

enum {
    WORD_BYTES = 32,
    GATE_STEPS = 3, /* a gate as wide as so many usual steps between cones is past the lane's end */
    USED_PERCENT = 80
};

#define SAME_CONE_M 0.01

typedef struct cone {
    vec2 at; /* x and y */
    bool left, used;
} cone;

typedef struct gate {
    cone *left, *right;
} gate;

typedef struct cone_course {
    cone *cones;
    size_t count;
    box_tree tree; /* of the cones */
    double widest_gate;
    gate *gates;
    size_t gate_count; /* each takes a step along one side, so there are fewer than two a cone */
} cone_course;

cone_kind cones_kind(csv_span word) {
    static const struct {
        const char *words;
        cone_kind kind;
    } kinds[] = {
        {" blue b left ", CONE_LEFT},
        {" yellow y right ", CONE_RIGHT},
        {" bigorange orangebig largeorange orangelarge bo ", CONE_START},
        {" carstart ", CONE_CAR},
        {" orange smallorange orangesmall o so unknown unknowncolor midpoint inactivenoise "
         "activenoise noise falsepositive ",
         CONE_OTHER}};
    char letters[WORD_BYTES] = " ";
    size_t size = 1;
    for (const char *at = word.at; at < word.end && size < WORD_BYTES - 2; at++) {
        if (isalnum((unsigned char)*at))
            letters[size++] = (char)tolower((unsigned char)*at);
        if (size > 4 && memcmp(letters + size - 4, "cone", 4) == 0)
            size -= 4;
    }
    memcpy(letters + size, " ", 2);
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (strstr(kinds[i].words, letters))
            return kinds[i].kind;
    return CONE_UNKNOWN;
}

static vec2 cones_place(const centreline_point *row) {
    return (vec2){row->x, row->y};
}

static int cones_compare(const void *first, const void *second) {
    const cone *a = first, *b = second;
    if (a->at.x != b->at.x)
        return a->at.x < b->at.x ? -1 : 1;
    return a->at.z != b->at.z ? (a->at.z < b->at.z ? -1 : 1) : a->left - b->left;
}

/* Sorted, so that the order of the rows breaks no tie, and with no cone twice. */
static void cones_gather(cone_course *self, const centreline *rows, const uint8_t *kinds) {
    size_t all = 0;
    for (size_t i = 0; i < rows->count; i++)
        if (kinds[i] == CONE_LEFT || kinds[i] == CONE_RIGHT)
            self->cones[all++] =
                (cone){cones_place(&rows->points[i]), kinds[i] == CONE_LEFT, false};
    qsort(self->cones, all, sizeof *self->cones, cones_compare);
    for (size_t i = 0; i < all; i++) {
        bool again = false;
        for (size_t k = self->count;
             k-- > 0 && self->cones[i].at.x - self->cones[k].at.x < SAME_CONE_M;)
            again |= vec2_distance(self->cones[i].at, self->cones[k].at) < SAME_CONE_M;
        if (!again)
            self->cones[self->count++] = self->cones[i];
    }
}

static box cones_bound(const void *cones, size_t index) {
    const cone *one = (const cone *)cones + index;
    return box_at(one->at.x, one->at.z);
}

typedef struct cone_search {
    box_search search;
    cone *cones, *best;
    bool left;              /* in looking for the nearest: the side that it is on */
    gate from;              /* in looking ahead: from where, */
    int way;                /* which way, */
    double least_cotangent; /* and of the angle that the gate fills, seen from `best` */
} cone_search;

static void cones_visit_nearest(box_search *search, size_t index) {
    cone_search *self = (cone_search *)search;
    double squared = vec2_distance_squared(self->cones[index].at, search->at);
    if (self->cones[index].left == self->left && squared > 0 && squared < search->reach_squared) {
        self->best = &self->cones[index];
        search->reach_squared = squared;
    }
}

/* Of those on one side, but for any that stands just there. NULL if there is none. */
static cone *cones_nearest(const cone_course *self, vec2 to, bool left) {
    cone_search nearest = {{to, DBL_MAX, cones_visit_nearest}, self->cones, .left = left};
    box_tree_search(&self->tree, &nearest.search);
    return nearest.best;
}

/* How far a cone's neighbours usually are: the one beside it or the one across, if further. */
static double cones_usual_step(const cone_course *self, double *steps) {
    for (size_t i = 0; i < self->count; i++) {
        steps[i] = 0;
        for (int left = 0; left < 2; left++) {
            const cone *other = cones_nearest(self, self->cones[i].at, left);
            steps[i] = real_max(steps[i], other ? vec2_distance(other->at, self->cones[i].at) : 0);
        }
    }
    return quantile(steps, self->count, 0.5);
}

/* A better cone would be inside the circle through this one and the gate. */
static void cones_visit_ahead(box_search *search, size_t index) {
    cone_search *self = (cone_search *)search;
    vec2 to_left = vec2_sub(self->from.left->at, self->cones[index].at);
    vec2 to_right = vec2_sub(self->from.right->at, self->cones[index].at);
    double ahead = self->way * vec2_cross(to_left, to_right);
    double cotangent = ahead > 0 ? vec2_dot(to_left, to_right) / ahead : DBL_MAX;
    if (cotangent < self->least_cotangent) {
        self->least_cotangent = cotangent;
        self->best = &self->cones[index];
        search->reach_squared =
            vec2_distance_squared(to_left, to_right) * (1 + cotangent * cotangent);
    }
}

/* Moves on to the gate ahead (1) or behind (-1), unless the lane ends here. */
static bool cones_advance(const cone_course *self, gate *at, int way) {
    cone_search ahead = {{at->left->at, DBL_MAX, cones_visit_ahead},
                         self->cones,
                         .from = *at,
                         .way = way,
                         .least_cotangent = DBL_MAX};
    box_tree_search(&self->tree, &ahead.search);
    cone *best = ahead.best;
    if (!best)
        return false;
    gate next = best->left ? (gate){best, at->right} : (gate){at->left, best};
    if (vec2_distance(next.left->at, next.right->at) > self->widest_gate)
        return false;
    *at = next;
    return true;
}

static bool cones_same_gate(gate a, gate b) {
    return a.left == b.left && a.right == b.right;
}

/* Lists the gates of the lane that `seed` is in, and says whether they make a loop. */
static bool cones_walk(cone_course *self, gate seed) {
    size_t most = 2 * self->count;
    gate at = seed;
    for (size_t i = 0; i < most && cones_advance(self, &at, -1) && !cones_same_gate(at, seed);)
        i++;
    self->gate_count = 0;
    do {
        if (self->gate_count && cones_same_gate(at, self->gates[0]))
            return true;
        self->gates[self->gate_count++] = at;
    } while (self->gate_count < most && cones_advance(self, &at, 1));
    return false;
}

static size_t cones_count_used(const cone_course *self) {
    size_t used = 0;
    for (size_t i = 0; i < self->count; i++)
        self->cones[i].used = false;
    for (const gate *each = self->gates; each < self->gates + self->gate_count; each++) {
        used += (size_t)!each->left->used + !each->right->used;
        each->left->used = each->right->used = true;
    }
    return used;
}

static vec2 cones_middle(gate of) {
    return vec2_lerp(of.left->at, of.right->at, 0.5);
}

static vec2 cones_start(const centreline *rows, const uint8_t *kinds) {
    for (int kind = CONE_START; kind <= CONE_CAR; kind++) {
        vec2 mean = {0};
        double count = 0;
        for (size_t i = 0; i < rows->count; i++)
            if (kinds[i] == kind)
                mean = vec2_lerp(mean, cones_place(&rows->points[i]), 1 / ++count);
        if (count > 0)
            return mean;
    }
    return cones_place(rows->points);
}

/* Straight gates and slanting ones take turns, and so do their middles' errors. The lane's points
 * lie between two, where those cancel. */
static void cones_lay_lane(const cone_course *self, vec2 start, centreline *lane) {
    size_t count = self->gate_count, first = 0, steps = count - !lane->closed;
    for (size_t i = 0; lane->closed && i < count; i++)
        if (vec2_distance(cones_middle(self->gates[i]), start) <
            vec2_distance(cones_middle(self->gates[first]), start))
            first = i;
    for (size_t i = 0; i < count && i < steps; i++) {
        gate here = self->gates[(first + i) % count], next = self->gates[(first + i + 1) % count];
        vec2 from = cones_middle(here), to = cones_middle(next);
        vec2 onward = vec2_unit(vec2_sub(to, from), (vec2){0});
        double half = fabs(vec2_cross(onward, vec2_sub(here.left->at, here.right->at))) / 2;
        double share = lane->closed ? 0.5 : i == 0 ? 0 : i + 1 == steps ? 1 : 0.5;
        vec2 middle = vec2_lerp(from, to, share);
        centreline_add(lane, (centreline_point){middle.x, middle.z, half, half, 0, 0});
    }
}

/* A walk may start at a stray cone, so a few are tried. */
static bool cones_follow(cone_course *self, centreline *lane, camber_error *error) {
    enum { TRIES = 4 };
    size_t most_used = 0;
    for (size_t i = 0; i < TRIES && self->count > 0; i++) {
        cone *one = &self->cones[(2 * i + 1) * self->count / TRIES / 2];
        cone *other = cones_nearest(self, one->at, !one->left);
        if (!other)
            break;
        one = cones_nearest(self, other->at, one->left);
        lane->closed = cones_walk(self, one->left ? (gate){one, other} : (gate){other, one});
        size_t used = cones_count_used(self);
        if (100 * used >= USED_PERCENT * self->count && self->gate_count >= 3)
            return true;
        most_used = used > most_used ? used : most_used;
    }
    if (most_used < 4)
        return error_set(
            error, CAMBER_INVALID,
            "a lane needs at least 2 blue cones on its left and 2 yellow on its right");
    return error_set(error, CAMBER_INVALID,
                     "only %zu of the %zu blue and yellow cones line one lane, so the course has a "
                     "gap, or crosses itself as a skidpad does; give its centreline instead",
                     most_used, self->count);
}

bool cones_find_lane(const centreline *cones, const uint8_t *kinds, centreline *lane,
                     camber_error *error) {
    if (cones->count > CONES_MAX)
        return error_set(error, CAMBER_LIMIT, "a course may have %d cones, got %zu", CONES_MAX,
                         cones->count);
    cone_course self = {.cones = calloc(cones->count, sizeof(cone)),
                        .gates = calloc(2 * cones->count, sizeof(gate))};
    double *steps = calloc(cones->count, sizeof *steps);
    bool found = self.cones && self.gates && steps;
    if (found)
        cones_gather(&self, cones, kinds);
    found = found && box_tree_build(&self.tree, self.count, cones_bound, self.cones);
    if (found)
        self.widest_gate = GATE_STEPS * cones_usual_step(&self, steps);
    found = found ? cones_follow(&self, lane, error) : error_no_memory(error);
    if (found)
        cones_lay_lane(&self, cones_start(cones, kinds), lane);
    box_tree_free(&self.tree);
    free(self.cones);
    free(self.gates);
    free(steps);
    return found && (!lane->storage.failed || error_no_memory(error));
}
