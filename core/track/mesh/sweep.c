#include "core/track/mesh/sweep.h"

#include "core/track/curve.h"
#include "core/track/mesh/trim.h"

#include <stdlib.h>

#define MAX_LIFT_M 1e6

/* Each side of a crease has a column of its own, and so normals of its own. */
typedef struct column {
    uint32_t point; /* it lies `share` of the way from this point of the section to the next */
    double share;
    bool wall;
    bool joined;           /* by a strip to the next column */
    double across, height; /* in the row being laid */
} column;

/* The outermost columns of a row that have a place of their own. Any beyond are trimmed to them. */
typedef struct rims {
    uint32_t left, right;
    bool trimmed;
    double reach[2]; /* on the left and on the right; DBL_MAX where nothing is cut off */
} rims;

/* Counts the columns, and describes them if `columns` is not NULL. */
static uint32_t sweep_plan_columns(const section *shape, column *columns) {
    uint32_t count = 0;
    for (uint32_t i = 0; i + 1 < shape->count; i++) {
        const camber_section_point *point = &shape->points[i];
        uint32_t spans = point->spans ? point->spans : 1;
        bool crease = point[0].wall || point[1].wall || i + 2 == shape->count;
        for (uint32_t k = 0; k < spans + crease; k++, count++)
            if (columns)
                columns[count] = (column){.point = i,
                                          .share = (double)k / spans,
                                          .wall = point->wall,
                                          .joined = k < spans};
    }
    return count;
}

static double sweep_count_rows(const surface_sweep *job) {
    double strips = -floor(1e-9 - job->track->length / job->options->spacing);
    return real_max(strips, job->track->closed ? 3 : 1) + 1;
}

double sweep_size(const surface_sweep *job) {
    return sweep_count_rows(job) * sweep_plan_columns(job->shape, NULL);
}

double sweep_along(const surface_sweep *job, double row) {
    return job->track->length * (row / (job->rows - 1));
}

static void sweep_place_columns(const surface_sweep *job, const camber_station *station,
                                column *columns) {
    const camber_section_point *points = job->shape->points;
    double across[CAMBER_MAX_SECTION_POINTS] = {0};
    section_place(job->shape, station, across);
    for (column *at = columns; at < columns + job->columns; at++) {
        at->across = real_lerp(across[at->point], across[at->point + 1], at->share);
        at->height = real_lerp(points[at->point].height, points[at->point + 1].height, at->share);
    }
}

static double sweep_row_along(const surface_sweep *job, uint32_t row) {
    return job->track->closed && row + 1 == job->rows ? 0 : sweep_along(job, row);
}

static void sweep_find_reach(const surface_sweep *job, uint32_t row, column *columns, rims *ends) {
    double along = sweep_row_along(job, row);
    camber_station station = camber_track_at(job->track, along);
    sweep_place_columns(job, &station, columns);
    for (int side = -1; side <= 1; side += 2) {
        double wanted = 0;
        for (uint32_t i = 0; i < job->columns; i++)
            wanted = real_max(wanted, columns[i].across * side);
        double reach = trim_reach(job->track, along, side, wanted, job->fuel);
        ends->reach[side > 0] = reach > wanted ? DBL_MAX : reach;
    }
}

/* Lays flat the first wall that stands well past `reach`, that of a row beside, and all beyond. */
static void sweep_end_walls(const surface_sweep *job, int side, double reach, column *columns) {
    int count = (int)job->columns, first = side > 0 ? 0 : count - 1;
    double ceiling = DBL_MAX;
    for (int i = first + side; i >= 0 && i < count; i += side) {
        bool foot = columns[i].wall && !columns[i - side].wall;
        if (foot && columns[i].across * side > reach + TRIM_TAPER_M)
            ceiling = real_min(ceiling, columns[i].height);
        columns[i].height = real_min(columns[i].height, ceiling);
    }
}

/* Cuts the section off where it passes its reach on one side, and returns the rim's column. */
static uint32_t sweep_trim_side(const surface_sweep *job, double reach, int side, column *columns,
                                bool *trimmed) {
    int count = (int)job->columns, first = side > 0 ? 0 : count - 1, last = count - 1 - first;
    if (reach == DBL_MAX)
        return (uint32_t)last;
    *trimmed = true;
    int rim = first;
    while (columns[rim].across * side < reach)
        rim += side;
    double height = columns[rim].height;
    if (rim != first) {
        const column *inner = &columns[rim - side];
        height = real_lerp(inner->height, height,
                           (reach * side - inner->across) / (columns[rim].across - inner->across));
    }
    for (int i = rim; i != last + side; i += side) {
        columns[i].across = reach * side;
        columns[i].height = height;
    }
    return (uint32_t)rim;
}

static void sweep_add_vertex(surface_sweep *job, const column *at, double along, double unwrapped,
                             vec3 position) {
    const camber_surface_options *options = job->options;
    camber_vertex vertex = {
        .color = {1, 1, 1},
        .uv = {(float)(at->across / options->tile), (float)(unwrapped / options->tile)}};
    if (options->lift) {
        double point[3] = {position.x, position.y, position.z};
        double lift = options->lift(options->context, at->across, along, point);
        position.y += real_finite(lift) ? real_clamp(lift, -MAX_LIFT_M, MAX_LIFT_M) : 0;
    }
    if (options->paint)
        options->paint(options->context, at->across, along, at->wall, vertex.color);
    for (int i = 0; i < 3; i++)
        vertex.color[i] = (float)real_clamp(vertex.color[i], 0, 1);
    vec3_store(vec3_sub(position, job->origin), vertex.position);
    sheet_add_vertex(&job->surface, &vertex);
}

/* The last row of a loop is the first again, but for its uvs. */
static void sweep_lay_row(surface_sweep *job, uint32_t row, column *columns, rims *all) {
    double unwrapped = sweep_along(job, row), along = sweep_row_along(job, row);
    camber_station station = camber_track_at(job->track, along);
    uint32_t last = job->rows - 1;
    bool closed = job->track->closed;
    const rims *before = &all[row > 0 ? row - 1 : closed ? last - 1 : row];
    const rims *after = &all[row < last ? row + 1 : closed ? 1 : row];
    rims *ends = &all[row];
    sweep_place_columns(job, &station, columns);
    sweep_end_walls(job, -1, real_min(before->reach[0], after->reach[0]), columns);
    sweep_end_walls(job, 1, real_min(before->reach[1], after->reach[1]), columns);
    ends->left = sweep_trim_side(job, ends->reach[0], -1, columns, &ends->trimmed);
    ends->right = sweep_trim_side(job, ends->reach[1], 1, columns, &ends->trimmed);

    double run = sqrt(real_max(1 - station.slope * station.slope, 0));
    vec3 forward = {station.forward_x * run, station.slope, station.forward_z * run};
    vec3 right = {station.right_x, station.camber, station.right_z};
    vec3 up = vec3_unit(vec3_scale(vec3_cross(right, forward), job->track->hand), (vec3){0, 1, 0});
    for (const column *at = columns; at < columns + job->columns; at++) {
        vec3 base = vec3_step((vec3){station.x, station.y, station.z}, right, at->across);
        sweep_add_vertex(job, at, along, unwrapped, vec3_step(base, up, at->height));
    }
}

/* Returns the triangle's area, or nothing if it is left out. Along a trimmed rim, rounding can turn
 * a sliver over; its neighbours then cover the same ground. */
static vec3 sweep_add_triangle(surface_sweep *job, uint32_t a, uint32_t b, uint32_t c,
                               bool may_fold) {
    const camber_vertex *vertices = sheet_vertices(&job->surface);
    uint32_t second = job->track->hand > 0 ? b : c, third = job->track->hand > 0 ? c : b;
    vec3 area = triangle_area(vertex_position(&vertices[a]), vertex_position(&vertices[second]),
                              vertex_position(&vertices[third]));
    if (vec3_length(area) < SHEET_MIN_AREA || (may_fold && area.y < 0))
        return (vec3){0};
    sheet_add_triangle(&job->surface, a, second, third);
    return area;
}

static void sweep_join_rows(surface_sweep *job, uint32_t row, const column *columns, bool trimmed) {
    camber_vertex *vertices = sheet_vertices(&job->surface);
    for (uint32_t i = 0; i < job->columns; i++) {
        if (!columns[i].joined)
            continue;
        uint32_t near = row * job->columns + i, far = near + job->columns;
        vec3 first = sweep_add_triangle(job, near, near + 1, far, trimmed && !columns[i].wall);
        vec3 second = sweep_add_triangle(job, near + 1, far + 1, far, trimmed && !columns[i].wall);
        vec3 normal = vec3_unit(vec3_step(first, second, 1), (vec3){0});
        for (uint32_t k = 0; k < 2; k++) {
            vertex_add_normal(&vertices[near + k], normal);
            vertex_add_normal(&vertices[far + k], normal);
        }
    }
}

static void sweep_close_seam(surface_sweep *job) {
    camber_vertex *first = sheet_vertices(&job->surface);
    camber_vertex *last = first + (size_t)(job->rows - 1) * job->columns;
    for (uint32_t i = 0; i < job->columns; i++) {
        vertex_add_normal(&first[i], vertex_normal(&last[i]));
        memcpy(last[i].normal, first[i].normal, sizeof last[i].normal);
    }
}

/* `from` and `to` have the outside on their right. */
static void sweep_add_edge(surface_sweep *job, uint32_t from, uint32_t to) {
    sweep_edge edge = job->track->hand > 0 ? (sweep_edge){from, to} : (sweep_edge){to, from};
    camber_buffer_append(&job->outline, &edge, sizeof edge);
}

static void sweep_trace_outline(surface_sweep *job, const rims *ends, const column *columns) {
    uint32_t width = job->columns, last = job->rows - 1;
    for (uint32_t i = ends[0].left; i < ends[0].right && !job->track->closed; i++)
        if (columns[i].joined)
            sweep_add_edge(job, i, i + 1);
    for (uint32_t row = 0; row < last; row++)
        sweep_add_edge(job, row * width + ends[row].right, (row + 1) * width + ends[row + 1].right);
    for (uint32_t i = ends[last].right; i > ends[last].left && !job->track->closed; i--)
        if (columns[i - 1].joined)
            sweep_add_edge(job, last * width + i, last * width + i - 1);
    for (uint32_t row = last; row > 0; row--)
        sweep_add_edge(job, row * width + ends[row].left, (row - 1) * width + ends[row - 1].left);
}

static bool sweep_fill(surface_sweep *job, column *columns, rims *ends) {
    sweep_plan_columns(job->shape, columns);
    for (uint32_t row = 0; row < job->rows; row++)
        sweep_find_reach(job, row, columns, &ends[row]);
    for (uint32_t row = 0; row < job->rows; row++) {
        sweep_lay_row(job, row, columns, ends);
        if (sheet_failed(&job->surface))
            return false;
        if (row > 0)
            sweep_join_rows(job, row - 1, columns, ends[row - 1].trimmed || ends[row].trimmed);
    }
    if (job->track->closed)
        sweep_close_seam(job);
    sheet_finish_normals(&job->surface);
    sweep_trace_outline(job, ends, columns);
    return !sheet_failed(&job->surface) && !job->outline.failed;
}

bool sweep_build(surface_sweep *job) {
    job->rows = (uint32_t)sweep_count_rows(job);
    job->columns = sweep_plan_columns(job->shape, NULL);
    column *columns = calloc(job->columns + 1, sizeof *columns);
    rims *ends = calloc(job->rows, sizeof *ends);
    bool built = columns && ends && sweep_fill(job, columns, ends);
    free(columns);
    free(ends);
    return built;
}

void sweep_free(surface_sweep *job) {
    sheet_free(&job->surface);
    camber_buffer_free(&job->outline);
}
