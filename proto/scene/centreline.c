#include "proto/scene/centreline.h"

#include "core/data/error.h"
#include "core/math/real.h"

enum {
    LOPSIDED_RATIO = 5, /* of the two sides' widths, past which unnamed columns are not believed */
    CLOSING_STEPS = 2,  /* a gap of so many of the longest step is just one more step */
    STRAY_STEPS = 4,    /* a point so many of them from both its neighbours is none of theirs */
    REVERSAL_SHARE = 3, /* no circuit doubles back at one point in so many */
    STRAY_LEAST_POINTS = 8 /* fewer say too little about the length of a step */
};

#define COS_STRAIGHT_ON 0.866 /* 30 degrees */

typedef const centreline_point *point;

static double centreline_distance(point a, point b) {
    return real_length(b->x - a->x, b->y - a->y);
}

/* The cosine of the angle between the ways from a to b and from c to d; 0 if either is nowhere. */
static double centreline_alignment(point a, point b, point c, point d) {
    double lengths = centreline_distance(a, b) * centreline_distance(c, d);
    double dot = (b->x - a->x) * (d->x - c->x) + (b->y - a->y) * (d->y - c->y);
    return lengths > 0 ? dot / lengths : 0;
}

/* The nearest point before (-1) or after (1) one that is somewhere else, round the loop. */
static point centreline_neighbour(const centreline *self, point from, int way) {
    point first = self->points, last = first + self->count - 1, other = from;
    do
        other = way > 0 ? (other == last ? first : other + 1) : (other == first ? last : other - 1);
    while (other != from && centreline_distance(other, from) == 0);
    return other;
}

static bool centreline_check_widths(const centreline *self, camber_error *error) {
    double right = 0, left = 0;
    bool flags = true;
    for (point each = self->points; each < self->points + self->count; each++) {
        right += each->right;
        left += each->left;
        flags &= each->right + each->left == 1 && each->right * each->left == 0;
    }
    if (flags && right > 0 && left > 0)
        return error_set(error, CAMBER_INVALID,
                         "right and left are only ever 0 or 1, so the rows are cones on either "
                         "side; a circuit is a centreline, with the lane's width to each side");
    return self->named || real_max(right, left) <= LOPSIDED_RATIO * real_min(right, left) ||
           error_set(error, CAMBER_INVALID,
                     "columns 3 and 4 average %.3g and %.3g, so they are not the widths to each "
                     "side of a centreline; if they are, add the header "
                     "x_m,y_m,w_tr_right_m,w_tr_left_m",
                     right / (double)self->count, left / (double)self->count);
}

static bool centreline_check_size(const centreline *self, camber_error *error) {
    point first = self->points;
    double reach = 0, width = 0;
    for (point each = first; each < first + self->count; each++) {
        reach = real_max(reach, centreline_distance(first, each));
        width += (each->right + each->left) / (double)self->count;
    }
    bool on_earth = real_max(fabs(first->x), fabs(first->y)) <= 180 && reach < 1;
    return reach >= width || reach == 0 ||
           error_set(error, CAMBER_INVALID,
                     "the points span %.2g and the lane is %.3g wide, so x and y look like %s; "
                     "give them in metres",
                     reach, width,
                     on_earth ? "longitude and latitude" : "another unit than the widths'");
}

/* Such as a row of totals, a row of units, or a fix that a receiver lost. */
static bool centreline_check_strays(const centreline *self, camber_error *error) {
    double longest[3] = {0}; /* of the steps round the loop, the longest first */
    point first = self->points, last = first + self->count - 1;
    for (point each = first, before = last; each <= last; before = each++) {
        double step = centreline_distance(before, each);
        for (size_t i = 0; i < COUNT_OF(longest); i++) {
            double shorter = real_min(step, longest[i]);
            longest[i] = real_max(step, longest[i]);
            step = shorter;
        }
    }
    for (point each = first; each <= last && self->count >= STRAY_LEAST_POINTS; each++) {
        point before = each == first ? last : each - 1, after = each == last ? first : each + 1;
        double away = real_min(centreline_distance(before, each), centreline_distance(each, after));
        if (away > STRAY_STEPS * real_max(longest[2], centreline_distance(before, after)))
            return error_set(error, CAMBER_INVALID,
                             "line %zu: lies %.0f m from the rows on both sides of it, so it is no "
                             "point of the track; remove it",
                             each->line, away);
    }
    return true;
}

/* A line that turns right back at every other point has been sorted or shuffled. */
static bool centreline_check_order(const centreline *self, camber_error *error) {
    size_t reversals = 0;
    for (point each = self->points + 1; each + 1 < self->points + self->count; each++)
        reversals += centreline_alignment(each - 1, each, each, each + 1) < -COS_STRAIGHT_ON;
    return self->count < STRAY_LEAST_POINTS || REVERSAL_SHARE * reversals < self->count ||
           error_set(error, CAMBER_INVALID,
                     "the line doubles back at %zu of its %zu points, so the rows look sorted or "
                     "shuffled; give them in the order of driving",
                     reversals, self->count);
}

/* Whether the last point is the first again, or has gone on past it in the same lane. */
static bool centreline_overlaps(const centreline *self) {
    point first = self->points, last = first + self->count - 1, second = first + 1;
    double gap = centreline_distance(last, first);
    return gap == 0 || (self->count > 3 && gap < first->right + first->left &&
                        centreline_alignment(first, last, first, second) > COS_STRAIGHT_ON &&
                        centreline_alignment(last - 1, last, first, second) > COS_STRAIGHT_ON);
}

/* The way from the last point to the first is part of the track if it is about as long as the other
 * steps and does not double back, or if it is a straight that both ends line up with. */
static bool centreline_closes(const centreline *self) {
    point first = self->points, last = first + self->count - 1;
    double longest = 0, gap = centreline_distance(last, first);
    for (point each = first; each < last; each++)
        longest = real_max(longest, centreline_distance(each, each + 1));
    double leaving = centreline_alignment(centreline_neighbour(self, last, -1), last, last, first);
    double arriving =
        centreline_alignment(last, first, first, centreline_neighbour(self, first, 1));
    if (real_max(leaving, arriving) < -COS_STRAIGHT_ON)
        return false;
    return gap <= real_max(CLOSING_STEPS * longest, first->right + first->left) ||
           real_min(leaving, arriving) > COS_STRAIGHT_ON;
}

bool centreline_settle(centreline *self, camber_error *error) {
    if (self->count >= 3 &&
        !(centreline_check_widths(self, error) && centreline_check_size(self, error)))
        return false;
    self->closed = false;
    for (; self->count > 1 && centreline_overlaps(self); self->count--)
        self->closed = true;
    if (self->count < 3)
        return error_set(error, CAMBER_INVALID,
                         "a circuit needs at least 3 different points, got %zu", self->count);
    self->closed = self->closed || centreline_closes(self);
    return centreline_check_order(self, error) && centreline_check_strays(self, error);
}
