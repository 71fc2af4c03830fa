#include "proto/scene/circuit.h"

#include "core/data/error.h"
#include "core/math/real.h"
#include "proto/scene/centreline.h"
#include "proto/scene/circuit_header.h"
#include "proto/text/encoding.h"
#include "proto/text/json.h"

#include <stdio.h>

enum { QUOTED_BYTES = 40, MAX_CROSS_SECTIONS = 20000 };

static bool circuit_read_cell(const csv_row *row, int index, const csv_dialect *dialect,
                              double *value, camber_error *error) {
    if ((size_t)index >= row->count || row->cells[index].at == row->cells[index].end)
        return error_set(error, CAMBER_INVALID, "is missing");
    csv_span cell = row->cells[index];
    int size = cell.end - cell.at < QUOTED_BYTES ? (int)(cell.end - cell.at) : QUOTED_BYTES;
    csv_reading reading = csv_number(cell, dialect, value);
    if (reading == CSV_AMBIGUOUS)
        return error_set(error, CAMBER_INVALID,
                         "\"%.*s\" could be thousands or a fraction; write it as the other rows do",
                         size, cell.at);
    return reading == CSV_NUMBER ||
           error_set(error, CAMBER_INVALID, "must be a finite number, got \"%.*s\"", size, cell.at);
}

static bool circuit_read_row(const csv_row *row, const circuit_header *header,
                             const csv_dialect *dialect, centreline_point *point,
                             camber_error *error) {
    double *values[CIRCUIT_COLUMNS] = {&point->x, &point->y, &point->right, &point->left};
    if (row->count > header->count)
        return error_set(error, CAMBER_INVALID, "has %zu cells where there are %zu columns%s",
                         row->count, header->count,
                         dialect->separator == ',' ? "; decimal commas need another separator"
                                                   : "");
    for (int i = 0; i < CIRCUIT_COLUMNS; i++) {
        if (!circuit_read_cell(row, header->cells[i], dialect, values[i], error))
            return error_prefix(error, "%s", circuit_column_names[i]);
        if (i >= CIRCUIT_RIGHT && *values[i] < 0)
            return error_set(error, CAMBER_INVALID, "%s: must be at least 0, got %g",
                             circuit_column_names[i], *values[i]);
        *values[i] *= header->metres[i];
    }
    return point->right + point->left > 0 ||
           error_set(error, CAMBER_INVALID, "the track's width must be above 0, got 0");
}

typedef struct extent {
    double least, most;
} extent;

static void circuit_widen(extent *self, const csv_row *row, int cell, const csv_dialect *dialect) {
    double value = 0;
    if (cell >= 0 && circuit_read_cell(row, cell, dialect, &value, NULL))
        *self = (extent){real_min(self->least, value), real_max(self->most, value)};
}

/* Keeps the points of `track` in `rows`. Words after the last point are a footnote. */
static bool circuit_read_rows(csv_span text, camber_buffer *rows, centreline *track,
                              camber_error *error) {
    csv_dialect dialect = csv_sniff(text);
    csv_line line = {.rest = text};
    circuit_header header;
    if (!circuit_header_find(&line, dialect.separator, &header, error))
        return false;
    size_t words_line = 0;
    extent y = {DBL_MAX, -DBL_MAX}, z = y;
    while (csv_next_line(&line)) {
        csv_row row;
        centreline_point point = {.line = line.number};
        csv_split(line.text, dialect.separator, &row);
        if (line.comment || !row.count)
            continue;
        if (row.count < CIRCUIT_COLUMNS && !csv_count_numbers(&row)) {
            words_line = words_line ? words_line : line.number;
            continue;
        }
        if (words_line)
            return error_set(error, CAMBER_INVALID,
                             "line %zu: is not a point; start a comment with #", words_line);
        if (circuit_read_row(&row, &header, &dialect, &point, error))
            camber_buffer_append(rows, &point, sizeof point);
        else if (!circuit_header_repeats(&header, &line))
            return error_prefix(error, "line %zu", line.number);
        circuit_widen(&y, &row, header.cells[CIRCUIT_Y], &dialect);
        circuit_widen(&z, &row, header.height_cell, &dialect);
        if (rows->size > CAMBER_MAX_TRACK_POINTS * sizeof point)
            return error_set(error, CAMBER_LIMIT, "line %zu: a track may have %d points",
                             line.number, CAMBER_MAX_TRACK_POINTS);
    }
    if (z.most > z.least && z.most - z.least > y.most - y.least)
        return error_set(error, CAMBER_INVALID,
                         "line %zu: z spans more than y, so y looks like the height; a circuit has "
                         "x east and y north, so put z or -z in the column y",
                         header.line);
    *track = (centreline){.points = (const void *)rows->data,
                          .count = rows->size / sizeof *track->points,
                          .named = header.line != 0};
    return !rows->failed || error_no_memory(error);
}

static bool circuit_write_points(const centreline *track, double scale, const char *key,
                                 camber_buffer *out, camber_error *error) {
    size_t list = camber_open_list(out, key);
    for (size_t i = 0; i < track->count; i++) {
        const centreline_point *point = &track->points[i];
        size_t map = camber_open_map(out, NULL);
        camber_put_number(out, "x", point->x * scale);
        camber_put_number(out, "z", -point->y * scale);
        camber_put_number(out, "width", (point->right + point->left) * scale);
        camber_put_number(out, "offset", (point->right - point->left) / 2 * scale);
        camber_close(out, map);
    }
    camber_close(out, list);
    return !out->failed || error_no_memory(error);
}

bool circuit_points(const void *bytes, size_t size, double scale, const char *key,
                    camber_buffer *out, bool *closed, camber_error *error) {
    camber_buffer text = {0}, rows = {0};
    centreline track = {0};
    camber_error cause; /* a repeated header sets it on the way to success */
    bool read = encoding_decode(bytes, size, &text, &cause);
    const char *start = (const char *)text.data;
    read = read && circuit_read_rows((csv_span){start, start + text.size}, &rows, &track, &cause) &&
           centreline_settle(&track, &cause) &&
           circuit_write_points(&track, scale, key, out, &cause);
    *closed = track.closed;
    if (!read && error)
        *error = cause;
    camber_buffer_free(&text);
    camber_buffer_free(&rows);
    return read;
}

/* The scene around the points: a format for the spacing of its cross-sections. */
#define SETTING                                                                                    \
    "{\"components\": {"                                                                           \
    "  \"TrackSurface\": {"                                                                        \
    "    \"spacing\": %.1f, \"terrain\": {\"height\": 120},"                                       \
    "    \"materials\": {\"road\": {\"color\": \"#fff\"}, \"terrain\": {\"color\": \"#5f8a45\"}}," \
    "    \"paint\": {\"color\": \"#4a4d52\", \"verge\": \"#6b9a4c\", \"walls\": \"#d5d8dc\","      \
    "              \"kerbs\": {}}},"                                                               \
    "  \"TrackScatter\": {\"shape\": \"tree\", \"count\": 900, \"minDistance\": 14,"               \
    "                   \"maxDistance\": 110},"                                                    \
    "  \"Race\": {\"laps\": 3}},"                                                                  \
    " \"entities\": {"                                                                             \
    "  \"Car\": {\"tags\": [\"player\"], \"components\": {"                                        \
    "    \"MeshPrimitive\": {\"primitive\": \"box\", \"width\": 1.8, \"height\": 1, \"depth\": "   \
    "4},"                                                                                          \
    "    \"CarDrive\": {}}}}}"

/* Half a metre, or a multiple of it for a circuit so long that its mesh would be unwieldy. */
static double circuit_spacing(camber_value points) {
    double length = 0, x = 0, z = 0;
    CAMBER_EACH (item, points) {
        double next_x = camber_number(camber_get(item.value, "x"));
        double next_z = camber_number(camber_get(item.value, "z"));
        length += item.index ? real_length(next_x - x, next_z - z) : 0;
        x = next_x;
        z = next_z;
    }
    return 0.5 *
           (1 + floor(real_clamp(length, 0, CAMBER_MAX_TRACK_LENGTH) / 0.5 / MAX_CROSS_SECTIONS));
}

static void circuit_copy_entries(camber_value from, const char *key, camber_buffer *out) {
    CAMBER_EACH (item, camber_get(from, key))
        camber_put(out, item.key, item.value);
}

static void circuit_write_scene(camber_value points, bool closed, camber_value setting,
                                camber_buffer *out) {
    size_t document = camber_open_map(out, NULL), entity = camber_open_map(out, "Circuit");
    size_t components = camber_open_map(out, "components"), track = camber_open_map(out, "Track");
    camber_put_bool(out, "closed", closed);
    camber_put(out, "points", points);
    camber_close(out, track);
    circuit_copy_entries(setting, "components", out);
    camber_close(out, components);
    camber_close(out, entity);
    circuit_copy_entries(setting, "entities", out);
    camber_close(out, document);
}

bool circuit_scene(const void *bytes, size_t size, double scale, camber_buffer *out,
                   camber_error *error) {
    camber_buffer points = {0}, setting = {0};
    bool closed, read = circuit_points(bytes, size, scale, NULL, &points, &closed, error);
    char json[sizeof SETTING];
    snprintf(json, sizeof json, SETTING, circuit_spacing(camber_value_in(&points)));
    read = read && json_read(json, strlen(json), &setting, error);
    if (read)
        circuit_write_scene(camber_value_in(&points), closed, camber_value_in(&setting), out);
    camber_buffer_free(&points);
    camber_buffer_free(&setting);
    return read && (!out->failed || error_no_memory(error));
}
