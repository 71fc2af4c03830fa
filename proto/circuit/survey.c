#include "proto/circuit/survey.h"

#include "core/data/error.h"
#include "core/math/elementary.h"
#include "core/track/vector.h"

#include <ctype.h>

enum {
    NAME_BYTES = 128,
    MEETING_M = 30,    /* ends as near as this meet */
    SAME_PLACE_M = 1,  /* and as near as this, they are a junction */
    TURN_COST_M = 20,  /* a right angle at a join is as bad as a gap of this */
    LOOP_GAPS = 10,    /* a loop is longer than so many times the gap between its ends */
    SAME_SITE_M = 3000 /* loops that start further apart are different circuits */
};

/* WGS 84 */
#define EQUATOR_RADIUS_M 6378137.0
#define ECCENTRICITY_SQUARED 6.69437999014e-3

/* One end of a line: where it is, and which way the line would go on from it. */
typedef struct line_end {
    vec3 at, outward;
} line_end;

typedef struct survey_line survey_line;
struct survey_line {
    size_t first, count; /* of the survey's points */
    survey_kind kind;
    double length, longest_step;
    line_end ends[2];
    bool taken, reversed;
    survey_line *next; /* in its chain */
};

/* Lines that are joined end to end. */
typedef struct chain {
    survey_line *lines[2]; /* the first and the last */
    double length;
    bool closed;
} chain;

/* From the earth's centre, at sea level. Nothing is special there about a pole or longitude 180. */
static vec3 survey_place(const centreline_point *point) {
    sin_cos east = real_sin_cos_turns(point->x / 360), north = real_sin_cos_turns(point->y / 360);
    double radius = EQUATOR_RADIUS_M / sqrt(1 - ECCENTRICITY_SQUARED * north.sin * north.sin);
    return (vec3){radius * north.cos * east.cos, radius * north.cos * east.sin,
                  radius * (1 - ECCENTRICITY_SQUARED) * north.sin};
}

static double survey_dot(vec3 a, vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static double survey_distance(vec3 a, vec3 b) {
    return vec3_length(vec3_sub(a, b));
}

bool survey_add(centreline *to, centreline_point point, camber_error *error) {
    if (!(fabs(point.x) <= 360 && fabs(point.y) <= 90))
        return error_set(error, CAMBER_INVALID,
                         "longitude %.10g and latitude %.10g are no place on the earth; give them "
                         "in degrees of WGS 84",
                         point.x, point.y);
    if (to->count == CAMBER_MAX_TRACK_POINTS)
        return error_set(error, CAMBER_LIMIT, "a track may have %d points",
                         CAMBER_MAX_TRACK_POINTS);
    bool no_fix = point.x == 0 && point.y == 0;
    if (!no_fix)
        centreline_add(to, point);
    return !to->storage.failed || error_no_memory(error);
}

static survey_line *survey_lines(const survey *self, size_t *count) {
    *count = self->lines.size / sizeof(survey_line);
    return (void *)self->lines.data;
}

static size_t survey_line_start(const survey *self) {
    size_t count;
    const survey_line *lines = survey_lines(self, &count);
    return count ? lines[count - 1].first + lines[count - 1].count : 0;
}

bool survey_line_is_closed(const survey *self) {
    size_t first = survey_line_start(self), count = self->points.count - first;
    if (count < 4)
        return false;
    const centreline_point *points = self->points.points + first;
    vec3 start = survey_place(points);
    return survey_distance(start, survey_place(points + count - 1)) < MEETING_M &&
           survey_distance(start, survey_place(points + count / 2)) > 2 * MEETING_M;
}

bool survey_end_line(survey *self, survey_kind kind, camber_error *error) {
    survey_line line = {.first = survey_line_start(self), .kind = kind};
    line.count = self->points.count - line.first;
    if (line.count < 2) {
        self->points.count = line.first;
        return true;
    }
    if (self->lines.size == SURVEY_MAX_LINES * sizeof line)
        return error_set(error, CAMBER_LIMIT, "a circuit file may have %d lines of points",
                         SURVEY_MAX_LINES);
    vec3 at = line.ends[0].at = survey_place(&self->points.points[line.first]);
    for (size_t i = 1; i < line.count; i++) {
        vec3 next = survey_place(&self->points.points[line.first + i]), step = vec3_sub(next, at);
        line.ends[1] = (line_end){next, vec3_unit(step, line.ends[1].outward)};
        if (line.length == 0)
            line.ends[0].outward = vec3_scale(line.ends[1].outward, -1);
        line.length += vec3_length(step);
        line.longest_step = real_max(line.longest_step, vec3_length(step));
        at = next;
    }
    camber_buffer_append(&self->lines, &line, sizeof line);
    return !self->lines.failed || error_no_memory(error);
}

bool survey_names_pit_lane(const char *name) {
    char letters[NAME_BYTES];
    size_t size = 0;
    for (; *name && size + 1 < sizeof letters; name++)
        if (isalpha((unsigned char)*name))
            letters[size++] = (char)tolower((unsigned char)*name);
    letters[size] = '\0';
    return strcmp(letters, "pit") == 0 || strcmp(letters, "pits") == 0 ||
           strstr(letters, "pitlane") || strstr(letters, "pitroad") ||
           strstr(letters, "pitentry") || strstr(letters, "pitexit");
}

/* ---- Joining lines ---- */

static line_end survey_chain_end(const chain *self, int end) {
    return self->lines[end]->ends[end != self->lines[end]->reversed];
}

/* How unlikely it is that a road goes from one end to the other; DBL_MAX if it does not. Across a
 * gap, as far as a step of the line, it must go on the same way. */
static double survey_join_cost(line_end a, line_end b, double step) {
    double gap = survey_distance(a.at, b.at), onward = -survey_dot(a.outward, b.outward);
    bool ahead = survey_dot(a.outward, vec3_sub(b.at, a.at)) > 0.8 * gap;
    bool meets =
        gap < SAME_PLACE_M || (onward > 0 && (gap < MEETING_M || (ahead && gap < 2 * step)));
    return meets ? gap + TURN_COST_M * (1 - onward) : DBL_MAX;
}

/* Adds the line that best goes on from one end, unless the chain's other end does. */
static bool survey_extend(const survey *self, chain *grown, int end) {
    line_end from = survey_chain_end(grown, end), other = survey_chain_end(grown, !end);
    survey_line *tip = grown->lines[end], *best = NULL;
    double gap = survey_distance(from.at, other.at);
    bool loops = grown->length > LOOP_GAPS * gap;
    double least = !loops            ? DBL_MAX
                   : gap < MEETING_M ? gap
                                     : survey_join_cost(from, other, tip->longest_step);
    size_t count;
    survey_line *lines = survey_lines(self, &count);
    for (survey_line *line = lines; line < lines + count && !(loops && gap < SAME_PLACE_M); line++)
        for (int near = 0; near < 2 && !line->taken && line->kind == tip->kind; near++) {
            double step = real_max(tip->longest_step, line->longest_step);
            double cost = survey_join_cost(from, line->ends[near], step);
            if (cost < least) {
                least = cost;
                best = line;
                best->reversed = near == end;
            }
        }
    grown->closed = !best && least < DBL_MAX;
    if (!best)
        return false;
    *(end ? &tip->next : &best->next) = end ? best : tip;
    best->taken = true;
    grown->lines[end] = best;
    grown->length += best->length;
    return true;
}

/* Grows a chain from the longest line that is in none, and is of a kind up to `last_kind`. */
static bool survey_next_chain(const survey *self, survey_kind last_kind, chain *grown) {
    size_t count;
    survey_line *lines = survey_lines(self, &count), *seed = NULL;
    for (size_t i = 0; i < count; i++)
        if (!lines[i].taken && lines[i].kind <= last_kind &&
            (!seed || lines[i].length > seed->length))
            seed = &lines[i];
    if (!seed)
        return false;
    seed->taken = true;
    seed->reversed = false;
    *grown = (chain){{seed, seed}, seed->length, false};
    for (int end = 1; end >= 0 && !grown->closed; end--)
        while (survey_extend(self, grown, end)) {
        }
    return true;
}

/* A loop is likelier to be the circuit than a road to it, or than the outline of its grounds. */
static double survey_merit(const chain *of) {
    return of->length * (!of->closed ? 1 : of->lines[0]->kind == SURVEY_OUTLINE ? 1.5 : 4);
}

static bool survey_choose(const survey *self, chain *best, camber_error *error) {
    chain each, second = {0};
    for (survey_kind kind = SURVEY_OUTLINE; kind <= SURVEY_MARKS && !best->lines[0]; kind++)
        while (survey_next_chain(self, kind, &each)) {
            bool better = !best->lines[0] || survey_merit(&each) > survey_merit(best);
            if (better)
                second = *best;
            else if (!second.lines[0] || survey_merit(&each) > survey_merit(&second))
                second = each;
            if (better)
                *best = each;
        }
    if (!second.closed || 2 * survey_merit(&second) < survey_merit(best))
        return true;
    double apart = survey_distance(best->lines[0]->ends[0].at, second.lines[0]->ends[0].at);
    return apart < real_max(SAME_SITE_M, best->length / 2) ||
           error_set(error, CAMBER_INVALID,
                     "holds several circuits, such as one of %.0f m and one of %.0f m that is "
                     "%.0f km away; keep just one",
                     best->length, second.length, apart / 1000);
}

/* ---- Metres ---- */

/* A loop starts with the line of it that is first in the file. */
static void survey_copy_chain(const survey *self, const chain *from, centreline *to) {
    const survey_line *start = from->lines[0], *line = start;
    for (; from->closed && line; line = line->next)
        start = line < start ? line : start;
    line = start;
    do {
        for (size_t i = 0; i < line->count; i++)
            centreline_add(
                to, self->points.points[line->first + (line->reversed ? line->count - 1 - i : i)]);
        line = line->next ? line->next : from->lines[0];
    } while (line != start);
}

/* Onto the plane that touches the earth at a point halfway along, which a bad first fix does not
 * tilt. Lengths there are true to a part in 10,000 as far as 90 km away. */
static void survey_project(centreline *line) {
    const centreline_point *middle = &line->points[line->count / 2];
    sin_cos lon = real_sin_cos_turns(middle->x / 360), lat = real_sin_cos_turns(middle->y / 360);
    vec3 east = {-lon.sin, lon.cos, 0}, north = {-lat.sin * lon.cos, -lat.sin * lon.sin, lat.cos};
    vec3 origin = survey_place(line->points);
    for (centreline_point *each = line->points; each < line->points + line->count; each++) {
        vec3 from_origin = vec3_sub(survey_place(each), origin);
        each->x = survey_dot(from_origin, east);
        each->y = survey_dot(from_origin, north);
    }
}

bool survey_find_circuit(survey *self, centreline *circuit, camber_error *error) {
    for (size_t i = 0; i < self->marks.count; i++)
        centreline_add(&self->points, self->marks.points[i]);
    if (self->points.storage.failed)
        return error_no_memory(error);
    chain best = {0};
    if (!survey_end_line(self, SURVEY_MARKS, error) || !survey_choose(self, &best, error))
        return false;
    if (!best.lines[0])
        return error_set(error, CAMBER_INVALID, "has no line of points");
    survey_copy_chain(self, &best, circuit);
    if (circuit->storage.failed)
        return error_no_memory(error);
    survey_project(circuit);
    return true;
}

void survey_free(survey *self) {
    centreline_free(&self->points);
    centreline_free(&self->marks);
    camber_buffer_free(&self->lines);
}
