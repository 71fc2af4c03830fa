#include "proto/circuit/table.h"

#include "core/data/error.h"
#include "proto/circuit/cones.h"

enum { QUOTED_BYTES = 40 };

static csv_span table_cell(const csv_row *row, int index) {
    static const char none[] = "";
    return (size_t)index < row->count ? row->cells[index] : (csv_span){none, none};
}

static int table_quoted_size(csv_span cell) {
    return cell.end - cell.at < QUOTED_BYTES ? (int)(cell.end - cell.at) : QUOTED_BYTES;
}

static bool table_read_cell(const csv_row *row, int index, const csv_dialect *dialect,
                            double *value, camber_error *error) {
    csv_span cell = table_cell(row, index);
    int size = table_quoted_size(cell);
    if (!size)
        return error_set(error, CAMBER_INVALID, "is missing");
    csv_reading reading = csv_number(cell, dialect, value);
    if (reading == CSV_AMBIGUOUS)
        return error_set(error, CAMBER_INVALID,
                         "\"%.*s\" could be thousands or a fraction; write it as the other rows do",
                         size, cell.at);
    return reading == CSV_NUMBER ||
           error_set(error, CAMBER_INVALID, "must be a finite number, got \"%.*s\"", size, cell.at);
}

static bool table_read_widths(const csv_row *row, const circuit_header *header,
                              const csv_dialect *dialect, centreline_point *point,
                              camber_error *error) {
    double share = header->cells[CIRCUIT_RIGHT] == header->cells[CIRCUIT_LEFT] ? 0.5 : 1;
    for (int i = CIRCUIT_RIGHT; i <= CIRCUIT_LEFT; i++) {
        double *value = i == CIRCUIT_RIGHT ? &point->right : &point->left;
        if (!table_read_cell(row, header->cells[i], dialect, value, error))
            return error_prefix(error, "%s", circuit_column_names[i]);
        if (*value < 0)
            return error_set(error, CAMBER_INVALID, "%s: must be at least 0, got %g",
                             circuit_column_names[i], *value);
        *value *= header->metres[i] * share;
    }
    return point->right + point->left > 0 ||
           error_set(error, CAMBER_INVALID, "the track's width must be above 0, got 0");
}

static bool table_read_cone(const csv_row *row, table *self, camber_error *error) {
    csv_span cell = table_cell(row, self->header.cone_cell);
    uint8_t kind = (uint8_t)cones_kind(cell);
    if (kind == CONE_UNKNOWN)
        return error_set(error, CAMBER_INVALID,
                         "a cone must be blue, yellow, orange, big_orange or unknown, got \"%.*s\"",
                         table_quoted_size(cell), cell.at);
    camber_buffer_append(&self->cones, &kind, 1);
    return true;
}

static bool table_read_row(const csv_row *row, size_t line, const csv_dialect *dialect, table *self,
                           camber_error *error) {
    const circuit_header *header = &self->header;
    centreline_point point = {.height = NAN, .source = line};
    if (row->count > header->count)
        return error_set(error, CAMBER_INVALID, "has %zu cells where there are %zu columns%s",
                         row->count, header->count,
                         dialect->separator == ',' ? "; decimal commas need another separator"
                                                   : "");
    for (int i = CIRCUIT_X; i <= CIRCUIT_Y; i++) {
        double *value = i == CIRCUIT_X ? &point.x : &point.y;
        if (!table_read_cell(row, header->cells[i], dialect, value, error))
            return error_prefix(error, "%s", circuit_column_names[i]);
        *value *= header->geographic ? 1 : header->metres[i];
    }
    double height = 0;
    if (table_read_cell(row, header->cells[CIRCUIT_HEIGHT], dialect, &height, NULL))
        point.height = height * header->metres[CIRCUIT_HEIGHT];
    if (circuit_header_has_widths(header) &&
        !table_read_widths(row, header, dialect, &point, error))
        return false;
    if (header->cone_cell != NO_COLUMN && !table_read_cone(row, self, error))
        return false;
    centreline_add(&self->rows, point);
    return true;
}

static bool table_check_up(const table *self, camber_error *error) {
    double least_y = DBL_MAX, most_y = -DBL_MAX, least_z = DBL_MAX, most_z = -DBL_MAX;
    for (size_t i = 0; self->header.has_z && i < self->rows.count; i++) {
        const centreline_point *point = &self->rows.points[i];
        least_y = real_min(point->y, least_y);
        most_y = real_max(point->y, most_y);
        least_z = real_min(point->height, least_z); /* which passes over NAN */
        most_z = real_max(point->height, most_z);
    }
    return most_z <= least_z || most_z - least_z <= most_y - least_y || self->header.geographic ||
           error_set(error, CAMBER_INVALID,
                     "line %zu: z spans more than y, so y looks like the height; a circuit has "
                     "x east and y north, so put z or -z in the column y",
                     self->header.line);
}

/* Words after the last point are a footnote. */
bool table_read(csv_span text, table *self, camber_error *error) {
    csv_dialect dialect = csv_sniff(text);
    csv_line line = {.rest = text};
    if (!circuit_header_find(&line, dialect.separator, &self->header, error))
        return false;
    size_t words_line = 0, least_cells = circuit_header_has_widths(&self->header) ? 4 : 2;
    while (csv_next_line(&line)) {
        csv_row row;
        csv_split(line.text, dialect.separator, &row);
        if (line.comment || !row.count)
            continue;
        if (row.count < least_cells && !csv_count_numbers(&row)) {
            words_line = words_line ? words_line : line.number;
            continue;
        }
        if (words_line)
            return error_set(error, CAMBER_INVALID,
                             "line %zu: is not a point; start a comment with #", words_line);
        if (!table_read_row(&row, line.number, &dialect, self, error) &&
            !circuit_header_repeats(&self->header, &line))
            return error_prefix(error, "line %zu", line.number);
        if (self->rows.count > CAMBER_MAX_TRACK_POINTS)
            return error_set(error, CAMBER_LIMIT, "line %zu: a track may have %d points",
                             line.number, CAMBER_MAX_TRACK_POINTS);
    }
    if (self->rows.storage.failed || self->cones.failed)
        return error_no_memory(error);
    return table_check_up(self, error);
}

void table_free(table *self) {
    centreline_free(&self->rows);
    camber_buffer_free(&self->cones);
}
