#include "proto/scene/circuit_header.h"

#include "core/data/error.h"
#include "core/math/real.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

enum { NO_COLUMN = -1, NAME_BYTES = 64 };

const char *const circuit_column_names[] = {"x_m", "y_m", "w_tr_right_m", "w_tr_left_m"};

static const circuit_header unnamed = {{CIRCUIT_X, CIRCUIT_Y, CIRCUIT_RIGHT, CIRCUIT_LEFT},
                                       {1, 1, 1, 1},
                                       CIRCUIT_COLUMNS,
                                       0,
                                       NO_COLUMN};

/* Lists of words have a space on both sides of each. A unit of 0 metres is no length. */
static const struct {
    const char *names;
    double metres;
} units[] = {{" m metres meters ", 1}, {" mm ", 0.001},
             {" cm ", 0.01},           {" km ", 1000},
             {" in inches ", 0.0254},  {" ft feet ", 0.3048},
             {" yd yards ", 0.9144},   {" deg degrees px pixels ", 0}};

static const char longitudes[] = " lon lng long longitude ", latitudes[] = " lat latitude ";

/* What a third or fourth column holds in the files that are most easily taken for a circuit. */
static const char not_widths[] = " z alt altitude ele elevation height yaw psi theta heading angle "
                                 "qz qw v vx vel velocity speed kappa curvature t time ";

/* A column's name. Case and punctuation do not count, so "X (m)" is x_m. */
typedef struct column_name {
    char words[NAME_BYTES]; /* as a list, less the unit */
    double metres;
} column_name;

static bool circuit_header_shares_word(const char *words, const char *list) {
    for (const char *end; (end = strchr(words + 1, ' ')); words = end) {
        char word[NAME_BYTES];
        snprintf(word, sizeof word, "%.*s", (int)(end + 1 - words), words);
        if (strstr(list, word))
            return true;
    }
    return false;
}

static column_name circuit_header_name(csv_span cell) {
    column_name name = {" ", 1};
    size_t size = 1, last_word = 0;
    bool in_word = false, after_small = false;
    for (const char *at = cell.at; at < cell.end && size < NAME_BYTES - 3; at++) {
        int c = (unsigned char)*at;
        bool starts = isalnum(c) && (!in_word || (after_small && isupper(c)));
        if (starts && size > 1) {
            last_word = size;
            name.words[size++] = ' ';
        }
        if (isalnum(c))
            name.words[size++] = (char)tolower(c);
        in_word = isalnum(c);
        after_small = islower(c);
    }
    name.words[size] = ' ';
    for (size_t i = 0; i < COUNT_OF(units) && last_word; i++)
        if (strstr(units[i].names, name.words + last_word)) {
            name.metres = units[i].metres;
            name.words[last_word + 1] = '\0';
            break;
        }
    if (strstr(longitudes, name.words) || strstr(latitudes, name.words))
        name.metres = 0;
    return name;
}

static int circuit_header_column(const char *words) {
    if (strstr(" x xm east easting ", words) || strstr(longitudes, words))
        return CIRCUIT_X;
    if (strstr(" y ym north northing ", words) || strstr(latitudes, words))
        return CIRCUIT_Y;
    if (circuit_header_shares_word(words, " x y z xright yright rightx righty xleft yleft leftx "
                                          "lefty "))
        return NO_COLUMN; /* where an edge is, and not how far */
    return strstr(words, "right")  ? CIRCUIT_RIGHT
           : strstr(words, "left") ? CIRCUIT_LEFT
                                   : NO_COLUMN;
}

/* A header in a comment often keeps its separator when the rows are saved with another. */
static bool circuit_header_read(const csv_line *line, circuit_header *found) {
    for (const char *separator = CSV_SEPARATORS; *separator; separator++) {
        csv_row row;
        csv_split(line->text, *separator, &row);
        circuit_header read = {
            {NO_COLUMN, NO_COLUMN, NO_COLUMN, NO_COLUMN}, {0}, row.count, line->number, NO_COLUMN};
        for (size_t i = row.count; i-- > 0;) {
            column_name name = circuit_header_name(row.cells[i]);
            int column = circuit_header_column(name.words);
            if (strcmp(name.words, " z ") == 0)
                read.height_cell = (int)i;
            /* A file may have its places both in degrees and in metres. */
            if (column != NO_COLUMN && (name.metres > 0 || read.metres[column] == 0)) {
                read.cells[column] = (int)i;
                read.metres[column] = name.metres;
            }
        }
        /* A comment that speaks of longitude and latitude is no header. */
        bool prose = *separator == ' ' && line->comment && read.metres[CIRCUIT_X] == 0;
        if (read.cells[CIRCUIT_X] != NO_COLUMN && read.cells[CIRCUIT_Y] != NO_COLUMN && !prose) {
            *found = read;
            return true;
        }
    }
    return false;
}

/* Loggers and spreadsheets often give the units in a row under the names. */
static void circuit_header_read_units(const csv_row *row, circuit_header *header) {
    for (int i = 0; i < CIRCUIT_COLUMNS; i++)
        for (size_t unit = 0; header->cells[i] != NO_COLUMN && unit < COUNT_OF(units); unit++) {
            column_name name = circuit_header_name(row->cells[header->cells[i]]);
            if (strstr(units[unit].names, name.words))
                header->metres[i] = units[unit].metres;
        }
}

bool circuit_header_repeats(const circuit_header *header, const csv_line *line) {
    circuit_header again;
    if (!circuit_header_read(line, &again))
        return false;
    for (int i = 0; i < CIRCUIT_COLUMNS; i++)
        if (again.cells[i] != header->cells[i] || again.metres[i] != header->metres[i])
            return false;
    return true;
}

static bool circuit_header_check(const circuit_header *header, camber_error *error) {
    for (int i = 0; i < CIRCUIT_COLUMNS; i++)
        if (header->cells[i] != NO_COLUMN && header->metres[i] == 0)
            return error_set(error, CAMBER_INVALID,
                             "line %zu: column %d is in degrees or pixels; a circuit is in metres, "
                             "as " CIRCUIT_COLUMNS_WANTED,
                             header->line, header->cells[i] + 1);
    bool right = header->cells[CIRCUIT_RIGHT] != NO_COLUMN;
    bool left = header->cells[CIRCUIT_LEFT] != NO_COLUMN;
    if (!right && !left)
        return error_set(
            error, CAMBER_INVALID,
            "line %zu: has no track widths, so this looks like a racing line; use "
            "the circuit's centreline file, or name this one's columns " CIRCUIT_COLUMNS_WANTED,
            header->line);
    return (right && left) ||
           error_set(error, CAMBER_INVALID,
                     "line %zu: has no column %s; a circuit has " CIRCUIT_COLUMNS_WANTED,
                     header->line, circuit_column_names[right ? CIRCUIT_LEFT : CIRCUIT_RIGHT]);
}

/* A table that has no names for its columns is saved with their numbers, from 0 or from 1. Its rows
 * may be numbered too, under an empty cell. */
static bool circuit_header_read_numbered(const csv_row *row, circuit_header *found) {
    size_t first = row->count && row->cells[0].at == row->cells[0].end;
    if (row->count != first + CIRCUIT_COLUMNS)
        return false;
    double labels[CIRCUIT_COLUMNS];
    for (int i = 0; i < CIRCUIT_COLUMNS; i++)
        if (csv_number(row->cells[first + (size_t)i], &(csv_dialect){0}, &labels[i]) !=
                CSV_NUMBER ||
            labels[i] != (labels[0] == 1) + i)
            return false;
    for (int i = 0; i < CIRCUIT_COLUMNS; i++)
        found->cells[i] = (int)first + i;
    found->count = row->count;
    return true;
}

/* Names that are not known are passed over as a title, unless they tell of something else. */
static bool circuit_header_check_title(const csv_line *title, char separator, camber_error *error) {
    csv_row row;
    csv_split(title->text, separator, &row);
    for (size_t i = CIRCUIT_RIGHT; row.count == CIRCUIT_COLUMNS && i < row.count; i++) {
        column_name name = circuit_header_name(row.cells[i]);
        if (circuit_header_shares_word(name.words, not_widths))
            return error_set(error, CAMBER_INVALID,
                             "line %zu: column %zu is \"%.*s\", which is no width; a circuit "
                             "has " CIRCUIT_COLUMNS_WANTED,
                             title->number, i + 1, (int)strlen(name.words) - 2, name.words + 1);
    }
    return true;
}

bool circuit_header_find(csv_line *line, char separator, circuit_header *header,
                         camber_error *error) {
    *header = unnamed;
    csv_row row;
    for (csv_line next = *line;; *line = next) {
        if (!csv_next_line(&next))
            return error_set(error, CAMBER_INVALID,
                             "has no points: a circuit is rows of " CIRCUIT_COLUMNS_WANTED);
        csv_split(next.text, separator, &row);
        if (!header->line && circuit_header_read_numbered(&row, header))
            continue;
        size_t numbers = next.comment ? 0 : csv_count_numbers(&row);
        if (numbers >= 2 && (header->line || 2 * numbers >= row.count))
            break;
        if (!circuit_header_read(&next, header) && header->line && row.count == header->count)
            circuit_header_read_units(&row, header);
    }
    if (header->line)
        return circuit_header_check(header, error);
    if (row.count != header->count)
        return error_set(
            error, CAMBER_INVALID,
            "line %zu: has %zu columns and no header; a circuit has " CIRCUIT_COLUMNS_WANTED
            ", and a racing line, without those widths, will "
            "not do",
            line->number + 1, row.count);
    return !line->number || circuit_header_check_title(line, separator, error);
}
