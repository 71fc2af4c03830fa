#include "proto/circuit/trace.h"

#include "core/data/error.h"
#include "core/track/box_tree.h"
#include "core/track/vector.h"
#include "proto/circuit/smooth.h"

#include <stdlib.h>

enum {
    STRAY_STEPS = 10,      /* a fix so many steps from both its neighbours was a bad one */
    ERROR_SPAN = 4,        /* fixes within so many of their usual errors tell of one place */
    JUMP_BLURS = 3,        /* and one fix may be so many times that far off */
    LINGER_FIXES = 4,      /* a receiver has moved on once so many in a row are elsewhere */
    LEAST_POINTS = 8,      /* fewer say too little about the length of a step */
    LEAST_LAP_LANES = 6,   /* a lap is longer than so many widths of its lane */
    MISS_COST = 4,         /* a second lap may stray from the first at one point in five */
    SEARCH_FUEL = 20000000 /* which only a line that lies over itself very often burns */
};

#define COS_SAME_WAY 0.8
#define SHUFFLED_SHARE 0.15 /* of a track's size, which no error comes to */
#define CLOSING_SHARE 0.03  /* a gap of so much of the length is a lap that stopped short */

typedef centreline_point *point;

/* A point with none takes that of the last before it, or of the first. */
static void trace_fill_heights(centreline *self) {
    double height = 0;
    for (size_t i = self->count; i-- > 0;)
        height = isnan(self->points[i].height) ? height : self->points[i].height;
    for (point each = self->points; each < self->points + self->count; each++)
        height = each->height = isnan(each->height) ? height : each->height;
}

/* A height that no road could climb to from either side is a receiver's slip. */
static void trace_level_spikes(centreline *self) {
    for (point at = self->points + 1; at + 1 < self->points + self->count; at++) {
        double low = real_min(at[-1].height, at[1].height);
        double high = real_max(at[-1].height, at[1].height);
        double climb = real_max(centreline_distance(at - 1, at), centreline_distance(at, at + 1));
        if (at->height < low - climb || at->height > high + climb)
            at->height = (low + high) / 2;
    }
}

/* Whether the line goes out to `at` and comes back to go on as before. */
static bool trace_is_stray(point earlier, point before, point at, double lane) {
    point after = at + 1, later = at + 2;
    double away = real_min(centreline_distance(before, at), centreline_distance(at, after));
    double step = real_max(centreline_distance(earlier, before), centreline_distance(after, later));
    if (away > STRAY_STEPS * real_max(real_max(step, lane), centreline_distance(before, after)))
        return true;
    return away > real_max(step, lane) && centreline_alignment(before, at, at, after) < 0 &&
           centreline_alignment(earlier, before, before, after) > COS_SAME_WAY &&
           centreline_alignment(before, after, after, later) > COS_SAME_WAY;
}

/* A receiver's first fix may be where it was last switched off. */
static void trace_drop_stray_ends(centreline *self) {
    for (int end = 0; end < 2 && self->count >= LEAST_POINTS; end++) {
        point at = end ? self->points + self->count - 2 : self->points;
        if (centreline_distance(at, at + 1) > 0.6 * centreline_length(self))
            centreline_keep(self, !end, self->count - 1);
    }
}

static void trace_drop_strays(centreline *self, double lane) {
    point kept = self->points, end = self->points + self->count;
    for (point at = self->points; at < end; at++)
        if (kept - self->points < 2 || end - at < 3 ||
            !trace_is_stray(kept - 2, kept - 1, at, lane))
            *kept++ = *at;
    self->count = (size_t)(kept - self->points);
    trace_drop_stray_ends(self);
}

/* Of the last three points, the first of two that should be one, or NULL. A car cannot turn back
 * within its lane, so there the receiver stood still, or moved less than its error. */
static point trace_find_knot(point first, point last, double blur, double lane) {
    if (last == first)
        return NULL;
    double out = centreline_distance(last - 1, last);
    if (out < blur)
        return last - 1;
    if (last - 1 == first || centreline_alignment(last - 2, last - 1, last - 1, last) >= 0)
        return NULL;
    double in = centreline_distance(last - 2, last - 1);
    return real_min(in, out) > lane ? NULL : in < out ? last - 2 : last - 1;
}

/* Whether the receiver is still at `place`, though the fix `at` may have jumped from it. */
static bool trace_lingers(point place, point at, point end, double blur) {
    for (point next = at; next < end && next - at < LINGER_FIXES; next++)
        if (centreline_distance(place, next) < blur)
            return centreline_distance(place, at) < JUMP_BLURS * blur;
    return false;
}

/* Replaces the points of each knot by their mean. */
static bool trace_untangle(centreline *self, double blur, double lane) {
    double *weights = calloc(self->count + 1, sizeof *weights);
    if (!weights)
        return false;
    point first = self->points, last = first, end = first + self->count;
    weights[0] = 1;
    for (point at = first + 1; at < end; at++) {
        point knot = trace_lingers(last, at, end, blur) ? last : NULL;
        *++last = *at;
        weights[last - first] = 1;
        for (; knot || (knot = trace_find_knot(first, last, blur, lane)); knot = NULL) {
            double *weight = &weights[knot - first];
            weight[0] += weight[1];
            *knot = centreline_between(knot, knot + 1, weight[1] / weight[0]);
            if (knot + 1 < last--) {
                knot[1] = knot[2];
                weight[1] = weight[2];
            }
        }
    }
    self->count = (size_t)(last - first) + 1;
    free(weights);
    return true;
}

/* ---- Laps ---- */

/* Looks along a smooth line for where it has been before. */
typedef struct revisit {
    box_search search;
    const centreline *line;
    int way;           /* going the same way (1), or the other (-1) */
    size_t at, before; /* only points up to `before` count */
    size_t found;      /* the nearest, or SIZE_MAX */
} revisit;

static box trace_bound(const void *line, size_t index) {
    const centreline_point *at = &((const centreline *)line)->points[index];
    return box_at(at->x, at->y);
}

static void trace_visit(box_search *search, size_t index) {
    revisit *self = (revisit *)search;
    point then = &self->line->points[index], now = &self->line->points[self->at];
    double squared = vec2_distance_squared(search->at, (vec2){then->x, then->y});
    if (index < self->before && squared < search->reach_squared &&
        self->way * centreline_alignment(then, then + 1, now - 1, now) > COS_SAME_WAY) {
        search->reach_squared = squared;
        self->found = index;
    }
}

/* Indices of a line's points, from one to where it is passed again. Empty if it never is. */
typedef struct lap {
    size_t from, to;
} lap;

/* A circuit may use a stretch twice, so the line must repeat itself for a quarter of the lap, or
 * for as long as it goes on. A way back, whose `way` is -1, must last to the end. */
static lap trace_search_lap(const centreline *line, const box_tree *tree, double lane, int way) {
    double step = centreline_length(line) / (double)line->count;
    size_t least = (size_t)real_clamp(LEAST_LAP_LANES * lane / step, 1, (double)line->count);
    lap found = {0};
    ptrdiff_t credit = 0;
    for (size_t at = least; at < line->count; at++) {
        vec2 place = {line->points[at].x, line->points[at].y};
        double reach = lane + step;
        revisit again = {{place, reach * reach, trace_visit}, line, way, at, at - least, SIZE_MAX};
        box_tree_search(tree, &again.search);
        bool repeats = again.found != SIZE_MAX && again.found > 0; /* 0 may still be ahead */
        if (repeats && !found.to)
            found = (lap){again.found, at};
        credit += repeats ? 1 : -MISS_COST;
        if (credit < 0) {
            found = (lap){0};
            credit = 0;
        }
        if (way > 0 && found.to && at - found.to >= least &&
            4 * (at - found.to) >= found.to - found.from)
            break;
    }
    return found;
}

/* A barometer drifts, so a lap may end higher than it began. That is shared out over it. */
static void trace_remove_drift(centreline *self, double drift) {
    double length = centreline_length(self), along = 0;
    for (point at = self->points + 1; at < self->points + self->count; at++) {
        along += centreline_distance(at - 1, at);
        at->height -= drift * along / length;
    }
}

/* Keeps the points that a lap of their smooth `line` was drawn from. */
static void trace_keep_lap(centreline *self, const centreline *line, lap found, double lane) {
    point from = &line->points[found.from], to = &line->points[found.to];
    size_t first = centreline_distance(line->points, from) < lane ? 0 : from->source + 1;
    if (to->source < first + 2)
        return;
    centreline_keep(self, first, to->source + 1 - first);
    self->closed = true;
    trace_remove_drift(self, to->height - from->height);
}

/* A line that ends by going back over itself has been round a loop, or has only turned round. */
static void trace_drop_way_back(centreline *self, const centreline *line, const box_tree *tree,
                                double lane) {
    point first = line->points, last = first + line->count - 1;
    if (centreline_distance(first, last) > LEAST_LAP_LANES * lane ||
        centreline_alignment(first, first + 1, last - 1, last) > -COS_SAME_WAY)
        return;
    lap found = trace_search_lap(line, tree, lane, -1);
    double step = centreline_length(line) / (double)line->count;
    if ((double)(line->count - found.to) * step < LEAST_LAP_LANES * lane || !found.to)
        return;
    size_t turn = first[(found.from + found.to) / 2].source;
    if ((double)(found.to - found.from) * step > 2 * LEAST_LAP_LANES * lane)
        trace_keep_lap(self, line, found, lane);
    else if (turn >= 2)
        centreline_keep(self, 0, turn + 1);
}

static bool trace_cut_lap(centreline *self, double lane) {
    centreline line = {0};
    uint64_t fuel = SEARCH_FUEL;
    box_tree tree = {0};
    bool searched =
        smooth_line(self, &line) && box_tree_build(&tree, line.count, trace_bound, &line);
    tree.fuel = &fuel;
    lap found = searched ? trace_search_lap(&line, &tree, lane, 1) : (lap){0};
    if (found.to)
        trace_keep_lap(self, &line, found, lane);
    else if (searched)
        trace_drop_way_back(self, &line, &tree, lane);
    box_tree_free(&tree);
    centreline_free(&line);
    return searched;
}

/* Drops the last points of a loop while they are at its start, or past it. */
static void trace_trim_overlap(centreline *self, double lane) {
    point first = self->points, ahead = first + 1;
    while (ahead + 1 < first + self->count && centreline_distance(first, ahead) < 2 * lane)
        ahead++;
    for (point last = first + self->count - 1; last > first + 2 && last > ahead; last--) {
        double gap = centreline_distance(last, first);
        bool past = gap < 2 * lane && centreline_alignment(last, first, first, ahead) < 0 &&
                    centreline_alignment(last - 1, last, first, ahead) > 0;
        if (gap > lane / 3 && !past)
            break;
        self->count--;
    }
}

bool trace_clean(centreline *self, camber_error *error) {
    if (!centreline_check_count(self, error) || !centreline_check_size(self, error))
        return false;
    double width = centreline_mean_width(self), noise = smooth_error(self);
    double blur = real_clamp(ERROR_SPAN * noise, width / 100, ERROR_SPAN * width);
    double lane = real_max(width, blur); /* that the fixes keep to */
    if (self->count >= (size_t)2 * LEAST_POINTS && noise > SHUFFLED_SHARE * centreline_reach(self))
        return error_set(error, CAMBER_INVALID,
                         "the points jump by %.3g m from side to side, so they look sorted or "
                         "shuffled; give them in the order of driving",
                         noise);
    trace_fill_heights(self);
    trace_drop_strays(self, lane);
    if (noise < 0 || !trace_untangle(self, blur, lane))
        return error_no_memory(error);
    if (!centreline_check_count(self, error) || !centreline_check_order(self, error))
        return false;
    trace_level_spikes(self);
    if (!trace_cut_lap(self, lane))
        return error_no_memory(error);
    double gap = centreline_distance(self->points, self->points + self->count - 1);
    self->closed = self->closed || gap < CLOSING_SHARE * centreline_length(self) ||
                   centreline_closes(self, 2 * lane);
    if (self->closed)
        trace_trim_overlap(self, lane);
    return true;
}
