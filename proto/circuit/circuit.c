#include "proto/circuit/circuit.h"

#include "core/data/error.h"
#include "core/data/field.h"
#include "proto/circuit/cones.h"
#include "proto/circuit/geojson.h"
#include "proto/circuit/gpx.h"
#include "proto/circuit/smooth.h"
#include "proto/circuit/table.h"
#include "proto/circuit/trace.h"
#include "proto/text/encoding.h"
#include "proto/text/json.h"

#define LEAST_WIDTH_M 0.005

static void circuit_scale(centreline *line, double scale) {
    for (size_t i = 0; i < line->count; i++) {
        centreline_point *at = &line->points[i];
        *at = (centreline_point){at->x * scale,    at->y * scale,      at->right * scale,
                                 at->left * scale, at->height * scale, at->source};
    }
}

static void circuit_set_width(centreline *line, double width) {
    for (size_t i = 0; width > 0 && i < line->count; i++)
        line->points[i].right = line->points[i].left = width / 2;
}

/* What is drawn from the points is then finite too. */
static bool circuit_check_range(const centreline *line, camber_error *error) {
    for (size_t i = 0; i < line->count; i++) {
        const centreline_point *at = &line->points[i];
        double most = real_max(real_max(fabs(at->x), fabs(at->y)), at->right + at->left);
        if (most > FIELD_FAR || fabs(at->height) > FIELD_FAR)
            return error_set(error, CAMBER_INVALID, "point %zu: lengths may be up to %g m", i + 1,
                             FIELD_FAR);
    }
    return true;
}

static bool circuit_check_width(const centreline *line, camber_error *error) {
    return !line->count || centreline_mean_width(line) >= LEAST_WIDTH_M ||
           error_set(error, CAMBER_INVALID, "a lane must be at least %g m wide, got %.3g",
                     LEAST_WIDTH_M, centreline_mean_width(line));
}

static bool circuit_smooth(const centreline *rough, circuit *self, camber_error *error) {
    double length = centreline_length(rough), width = centreline_mean_width(rough);
    if (length > CAMBER_MAX_TRACK_LENGTH)
        return error_set(error, CAMBER_LIMIT, "a track may be %.0f km long, got %.0f km",
                         CAMBER_MAX_TRACK_LENGTH / 1000.0, length / 1000);
    if (length < width)
        return error_set(error, CAMBER_INVALID, "a track %.3g m long cannot be %.3g m wide", length,
                         width);
    return smooth_line(rough, &self->line) || error_no_memory(error);
}

/* For a line in metres that has no widths, or was measured too roughly to be taken as it is. */
static bool circuit_fit(centreline *trace, circuit_options options, bool numbered, circuit *self,
                        camber_error *error) {
    bool has_widths = trace->count && centreline_mean_width(trace) > 0;
    circuit_scale(trace, options.scale);
    circuit_set_width(trace, options.width > 0 || has_widths ? options.width : CIRCUIT_WIDTH_M);
    return circuit_check_range(trace, error) && circuit_check_width(trace, error) &&
           trace_clean(trace, error) && (!numbered || centreline_check_strays(trace, error)) &&
           circuit_smooth(trace, self, error);
}

static bool circuit_from_survey(survey *lines, circuit_options options, circuit *self,
                                camber_error *error) {
    centreline trace = {0};
    bool read = survey_find_circuit(lines, &trace, error) &&
                circuit_fit(&trace, options, false, self, error);
    centreline_free(&trace);
    return read;
}

static bool circuit_from_cones(table *cones, circuit_options options, circuit *self,
                               camber_error *error) {
    centreline lane = {0};
    circuit_scale(&cones->rows, options.scale);
    bool read = circuit_check_range(&cones->rows, error) &&
                cones_find_lane(&cones->rows, cones->cones.data, &lane, error) &&
                circuit_check_width(&lane, error) && circuit_smooth(&lane, self, error);
    circuit_set_width(&self->line, options.width);
    centreline_free(&lane);
    return read;
}

static bool circuit_from_degrees(const table *rows, circuit_options options, circuit *self,
                                 camber_error *error) {
    survey lines = {0};
    bool read = true;
    for (size_t i = 0; read && i < rows->rows.count; i++)
        read = survey_add(&lines.points, rows->rows.points[i], error) ||
               error_prefix(error, "line %zu", rows->rows.points[i].source);
    read = read && survey_end_line(&lines, SURVEY_WAY, error) &&
           circuit_from_survey(&lines, options, self, error);
    survey_free(&lines);
    return read;
}

static bool circuit_from_table(table *read, circuit_options options, circuit *self,
                               camber_error *error) {
    const circuit_header *header = &read->header;
    if (header->cone_cell != NO_COLUMN && header->geographic)
        return error_set(error, CAMBER_INVALID, "line %zu: give cones in metres", header->line);
    if (header->cone_cell != NO_COLUMN)
        return circuit_from_cones(read, options, self, error);
    if (!circuit_header_has_widths(header) && header->odd_width && options.width == 0)
        return error_set(error, CAMBER_INVALID,
                         "line %zu: has a width that is not known; name the columns w_tr_right_m "
                         "and w_tr_left_m, or one of them width, or give --width",
                         header->line);
    if (header->geographic)
        return circuit_from_degrees(read, options, self, error);
    if (!circuit_header_has_widths(header) && header->racing_line && options.width == 0)
        return error_set(error, CAMBER_INVALID,
                         "line %zu: has no track widths, so this looks like a racing line; use the "
                         "circuit's centreline file, or give --width to lay a lane along this one",
                         header->line);
    if (header->cells[CIRCUIT_RIGHT] == header->cells[CIRCUIT_LEFT]) /* no width, or a whole one */
        return circuit_fit(&read->rows, options, true, self, error);
    *self = (circuit){.line = read->rows, .verbatim = true};
    read->rows = (centreline){0};
    return centreline_settle(&self->line, header->line != 0, error);
}

static bool circuit_from_text(csv_span text, circuit_options options, circuit *self,
                              camber_error *error) {
    const char *start = text.at + strspn(text.at, " \t\n"); /* which may be a title's bracket */
    survey lines = {0};
    table rows = {0};
    camber_buffer document = {0};
    bool read;
    if (*start == '<' && strchr(start + 1, '<'))
        read = gpx_read(text, &lines, error) && circuit_from_survey(&lines, options, self, error);
    else if ((*start == '{' && strchr(start, ':')) ||
             (*start == '/' && strstr(start, "\"coordinates\"")))
        read = json_read(text.at, (size_t)(text.end - text.at), &document, error) &&
               geojson_read(camber_value_in(&document), &lines, error) &&
               circuit_from_survey(&lines, options, self, error);
    else
        read = table_read(text, &rows, error) && circuit_from_table(&rows, options, self, error);
    survey_free(&lines);
    table_free(&rows);
    camber_buffer_free(&document);
    return read;
}

bool circuit_read(const void *bytes, size_t size, circuit_options options, circuit *self,
                  camber_error *error) {
    camber_buffer text = {0};
    camber_error cause; /* a repeated header sets it on the way to success */
    bool read = encoding_decode(bytes, size, &text, &cause);
    const char *start = (const char *)text.data;
    if (read)
        read = circuit_from_text((csv_span){start, start + text.size}, options, self, &cause);
    else if (cause.status == CAMBER_INVALID)
        strncat(cause.message, "; " CIRCUIT_KINDS,
                sizeof cause.message - strlen(cause.message) - 1);
    self->options = options;
    if (!read && error)
        *error = cause;
    camber_buffer_free(&text);
    return read;
}

/* To a tenth of a millimetre, which keeps a scene's text short. */
static double circuit_round(double metres) {
    return real_round(metres * 1e4) / 1e4;
}

static void circuit_write_row(const centreline_point *row, circuit_options options,
                              camber_buffer *out) {
    bool own = options.width == 0;
    camber_put_number(out, "x", row->x * options.scale);
    camber_put_number(out, "z", -row->y * options.scale);
    camber_put_number(out, "width", own ? (row->right + row->left) * options.scale : options.width);
    camber_put_number(out, "offset", (row->right - row->left) / 2 * options.scale);
}

static void circuit_write_fitted(const centreline_point *at, double ground, camber_buffer *out) {
    double height = circuit_round(at->height - ground);
    double offset = circuit_round((at->right - at->left) / 2);
    camber_put_number(out, "x", circuit_round(at->x));
    if (height != 0)
        camber_put_number(out, "y", height);
    camber_put_number(out, "z", circuit_round(-at->y));
    camber_put_number(out, "width", circuit_round(at->right + at->left));
    if (offset != 0)
        camber_put_number(out, "offset", offset);
}

void circuit_write_points(const circuit *self, const char *key, camber_buffer *out) {
    const centreline_point *points = self->line.points;
    size_t list = camber_open_list(out, key);
    for (size_t i = 0; i < self->line.count; i++) {
        size_t map = camber_open_map(out, NULL);
        if (self->verbatim)
            circuit_write_row(&points[i], self->options, out);
        else
            circuit_write_fitted(&points[i], points[0].height, out);
        camber_close(out, map);
    }
    camber_close(out, list);
}
