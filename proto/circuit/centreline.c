#include "proto/circuit/centreline.h"

#include "core/data/error.h"

enum {
    LOPSIDED_RATIO = 5, /* of the two sides' widths, past which unnamed columns are not believed */
    CLOSING_STEPS = 2,  /* a gap of so many of the longest step is just one more step */
    STRAY_STEPS = 4,    /* a point so many of them from both its neighbours is none of theirs */
    REVERSAL_SHARE = 3, /* no circuit doubles back at one point in so many */
    STRAY_LEAST_POINTS = 8 /* fewer say too little about the length of a step */
};

#define COS_STRAIGHT_ON 0.866 /* 30 degrees */

typedef const centreline_point *point;

void centreline_add(centreline *self, centreline_point added) {
    self->storage.size = self->count * sizeof added;
    camber_buffer_append(&self->storage, &added, sizeof added);
    self->points = (void *)self->storage.data;
    self->count = self->storage.size / sizeof added;
}

void centreline_free(centreline *self) {
    camber_buffer_free(&self->storage);
    *self = (centreline){0};
}

void centreline_keep(centreline *self, size_t first, size_t count) {
    memmove(self->points, self->points + first, count * sizeof *self->points);
    self->count = count;
}

centreline_point centreline_between(point a, point b, double t) {
    return (centreline_point){.x = real_lerp(a->x, b->x, t),
                              .y = real_lerp(a->y, b->y, t),
                              .right = real_lerp(a->right, b->right, t),
                              .left = real_lerp(a->left, b->left, t),
                              .height = real_lerp(a->height, b->height, t),
                              .source = a->source};
}

double centreline_length(const centreline *self) {
    double length = 0;
    for (size_t i = 1; i < self->count + self->closed; i++)
        length += centreline_distance(&self->points[i - 1], &self->points[i % self->count]);
    return length;
}

double centreline_reach(const centreline *self) {
    double reach = 0;
    for (size_t i = 0; i < self->count; i++)
        reach = real_max(reach, centreline_distance(self->points, &self->points[i]));
    return reach;
}

double centreline_mean_width(const centreline *self) {
    double width = 0;
    for (size_t i = 0; i < self->count; i++)
        width += self->points[i].right + self->points[i].left;
    return width / (double)self->count;
}

double centreline_alignment(point a, point b, point c, point d) {
    double lengths = centreline_distance(a, b) * centreline_distance(c, d);
    double dot = (b->x - a->x) * (d->x - c->x) + (b->y - a->y) * (d->y - c->y);
    return lengths > 0 ? dot / lengths : 0;
}

/* The nearest point before (-1) or after (1) one that is over `span` away, round the loop. */
static point centreline_neighbour(const centreline *self, point from, int way, double span) {
    point first = self->points, last = first + self->count - 1, other = from;
    do
        other = way > 0 ? (other == last ? first : other + 1) : (other == first ? last : other - 1);
    while (other != from && centreline_distance(other, from) <= span);
    return other;
}

static bool centreline_check_widths(const centreline *self, bool named, camber_error *error) {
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
                         "side; give them a column cone_type, of blue and yellow");
    return named || real_max(right, left) <= LOPSIDED_RATIO * real_min(right, left) ||
           error_set(error, CAMBER_INVALID,
                     "columns 3 and 4 average %.3g and %.3g, so they are not the widths to each "
                     "side of a centreline; if they are, add the header "
                     "x_m,y_m,w_tr_right_m,w_tr_left_m",
                     right / (double)self->count, left / (double)self->count);
}

bool centreline_check_count(const centreline *self, camber_error *error) {
    return self->count >= 3 ||
           error_set(error, CAMBER_INVALID, "a circuit needs at least 3 different points, got %zu",
                     self->count);
}

bool centreline_check_size(const centreline *self, camber_error *error) {
    point first = self->points;
    double reach = centreline_reach(self), width = centreline_mean_width(self);
    bool on_earth = real_max(fabs(first->x), fabs(first->y)) <= 180 && reach < 1;
    return reach >= width || reach == 0 ||
           error_set(error, CAMBER_INVALID,
                     "the points span %.2g and the lane is %.3g wide, so x and y look like %s",
                     reach, width,
                     on_earth ? "longitude and latitude; if so, name the columns lon and lat"
                              : "another unit than the width's; give them in metres, or give a "
                                "narrower --width");
}

/* Such as a row of totals, a row of units, or a fix that a receiver lost. */
bool centreline_check_strays(const centreline *self, camber_error *error) {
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
                             each->source, away);
    }
    return true;
}

/* A line that turns right back at every other point has been sorted or shuffled. */
bool centreline_check_order(const centreline *self, camber_error *error) {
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
bool centreline_closes(const centreline *self, double span) {
    point first = self->points, last = first + self->count - 1;
    double longest = 0, gap = centreline_distance(last, first);
    for (point each = first; each < last; each++)
        longest = real_max(longest, centreline_distance(each, each + 1));
    double leaving =
        centreline_alignment(centreline_neighbour(self, last, -1, span), last, last, first);
    double arriving =
        centreline_alignment(last, first, first, centreline_neighbour(self, first, 1, span));
    if (real_max(leaving, arriving) < -COS_STRAIGHT_ON)
        return false;
    return gap <= real_max(CLOSING_STEPS * longest, first->right + first->left) ||
           real_min(leaving, arriving) > COS_STRAIGHT_ON;
}

bool centreline_settle(centreline *self, bool named, camber_error *error) {
    if (self->count >= 3 &&
        !(centreline_check_widths(self, named, error) && centreline_check_size(self, error)))
        return false;
    self->closed = false;
    for (; self->count > 1 && centreline_overlaps(self); self->count--)
        self->closed = true;
    if (!centreline_check_count(self, error))
        return false;
    self->closed = self->closed || centreline_closes(self, 0);
    return centreline_check_order(self, error) && centreline_check_strays(self, error);
}
