#include "proto/circuit/circuit_header.h"

#include "core/data/error.h"
#include "core/math/real.h"
#include "proto/circuit/cones.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

enum { NAME_BYTES = 64, PLACE_COLUMNS = 2, LANE_COLUMNS = 4 };

const char *const circuit_column_names[] = {"x_m", "y_m", "w_tr_right_m", "w_tr_left_m", "z_m"};

static const circuit_header blank = {
    .cells = {NO_COLUMN, NO_COLUMN, NO_COLUMN, NO_COLUMN, NO_COLUMN}, .cone_cell = NO_COLUMN};

/* Lists of words have a space on both sides of each. A unit of 0 metres is no length. */
static const struct {
    const char *names;
    double metres;
} units[] = {{" m metres meters ", 1}, {" mm ", 0.001},
             {" cm ", 0.01},           {" km ", 1000},
             {" in inches ", 0.0254},  {" ft feet ", 0.3048},
             {" yd yards ", 0.9144},   {" deg degrees px pixels ", 0}};

static const char longitudes[] = " lon lng long longitude ", latitudes[] = " lat latitude ";

static const char heights[] = " z zm alt altitude ele elevation height ";
static const char edges[] = " x y z xright yright rightx righty xleft yleft leftx lefty ";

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
    if (strstr(heights, words))
        return CIRCUIT_HEIGHT;
    if (circuit_header_shares_word(words, edges))
        return NO_COLUMN; /* where an edge is, and not how far */
    if (strstr(words, "right") || strcmp(words, " wr ") == 0 || strcmp(words, " w r ") == 0)
        return CIRCUIT_RIGHT;
    if (strstr(words, "left") || strcmp(words, " wl ") == 0 || strcmp(words, " w l ") == 0)
        return CIRCUIT_LEFT;
    return NO_COLUMN;
}

/* A file may have its places in several columns. The highest rank counts, and of those the first.
 */
typedef enum name_rank { RANK_NO_LENGTH, RANK_LENGTH, RANK_X_OR_Y } name_rank;

static name_rank circuit_header_rank(const column_name *name) {
    return name->metres == 0                    ? RANK_NO_LENGTH
           : strstr(" x xm y ym ", name->words) ? RANK_X_OR_Y
                                                : RANK_LENGTH;
}

/* Where the sides have no columns of their own. */
static void circuit_header_share_width(circuit_header *header, const csv_row *row) {
    for (size_t i = row->count; i-- > 0;) {
        column_name name = circuit_header_name(row->cells[i]);
        if (!circuit_header_shares_word(name.words, " width "))
            continue;
        if (!strstr(", track width , lane width , road width ,", name.words)) {
            header->odd_width = true;
            continue;
        }
        header->cells[CIRCUIT_RIGHT] = header->cells[CIRCUIT_LEFT] = (int)i;
        header->metres[CIRCUIT_RIGHT] = header->metres[CIRCUIT_LEFT] = name.metres;
    }
}

static circuit_header circuit_header_of(const csv_row *row, char separator, size_t line) {
    circuit_header read = blank;
    bool geographic[CIRCUIT_COLUMNS] = {false}, all_known = true;
    name_rank ranks[CIRCUIT_COLUMNS] = {RANK_NO_LENGTH};
    for (size_t i = row->count; i-- > 0;) {
        column_name name = circuit_header_name(row->cells[i]);
        int column = name.words[1] == ' ' ? NO_COLUMN : circuit_header_column(name.words);
        read.has_z |= strcmp(name.words, " z ") == 0;
        read.racing_line |= circuit_header_shares_word(name.words, " kappa curvature ");
        if (circuit_header_shares_word(name.words, " cone color colour tag "))
            read.cone_cell = (int)i;
        else if (column == NO_COLUMN && !circuit_header_shares_word(name.words, " s width "))
            all_known &= circuit_header_shares_word(name.words, not_widths);
        if (column != NO_COLUMN && circuit_header_rank(&name) >= ranks[column]) {
            ranks[column] = circuit_header_rank(&name);
            read.cells[column] = (int)i;
            read.metres[column] = name.metres;
            geographic[column] = strstr(longitudes, name.words) || strstr(latitudes, name.words);
        }
    }
    int sides = (read.cells[CIRCUIT_RIGHT] != NO_COLUMN) + (read.cells[CIRCUIT_LEFT] != NO_COLUMN);
    if (!sides)
        circuit_header_share_width(&read, row);
    read.wordy = separator == ' ' && !all_known && (sides < 2 || ranks[CIRCUIT_X] < RANK_X_OR_Y);
    read.geographic = geographic[CIRCUIT_X] && geographic[CIRCUIT_Y];
    read.count = row->count;
    read.line = line;
    return read;
}

/* A header in a comment often keeps its separator when the rows are saved with another. */
static bool circuit_header_read(const csv_line *line, circuit_header *found) {
    for (const char *separator = CSV_SEPARATORS; *separator; separator++) {
        csv_row row;
        csv_split(line->text, *separator, &row);
        *found = circuit_header_of(&row, *separator, line->number);
        if (found->cells[CIRCUIT_X] != NO_COLUMN && found->cells[CIRCUIT_Y] != NO_COLUMN)
            return true;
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
    for (int i = header->geographic ? CIRCUIT_RIGHT : CIRCUIT_X; i < CIRCUIT_HEIGHT; i++)
        if (header->cells[i] != NO_COLUMN && header->metres[i] == 0)
            return error_set(error, CAMBER_INVALID,
                             "line %zu: column %d is in degrees or pixels; give x and y in metres, "
                             "or name the columns lon and lat",
                             header->line, header->cells[i] + 1);
    bool right = header->cells[CIRCUIT_RIGHT] != NO_COLUMN;
    return right == (header->cells[CIRCUIT_LEFT] != NO_COLUMN) || header->cone_cell != NO_COLUMN ||
           error_set(error, CAMBER_INVALID,
                     "line %zu: has no column %s; a circuit has " CIRCUIT_COLUMNS_WANTED,
                     header->line, circuit_column_names[right ? CIRCUIT_LEFT : CIRCUIT_RIGHT]);
}

/* With no names, `count` cells from `first` on are the first of the columns. */
static circuit_header circuit_header_unnamed(size_t first, size_t count) {
    circuit_header header = blank;
    for (size_t i = 0; i < count; i++) {
        header.cells[i] = (int)(first + i);
        header.metres[i] = 1;
    }
    header.count = first + count;
    return header;
}

/* A table that has no names for its columns is saved with their numbers, from 0 or from 1. Its rows
 * may be numbered too, under an empty cell. */
static bool circuit_header_read_numbered(const csv_row *row, circuit_header *found) {
    size_t first = row->count && row->cells[0].at == row->cells[0].end, count = row->count - first;
    if (count != PLACE_COLUMNS && count != LANE_COLUMNS)
        return false;
    double labels[LANE_COLUMNS];
    for (size_t i = 0; i < count; i++)
        if (csv_number(row->cells[first + i], &(csv_dialect){0}, &labels[i]) != CSV_NUMBER ||
            labels[i] != (labels[0] == 1) + (double)i)
            return false;
    *found = circuit_header_unnamed(first, count);
    return true;
}

/* Rows of x and y may well start with "0,1". That is a point if the line goes on from it. */
static bool circuit_header_is_a_point(const circuit_header *header, const csv_line *first,
                                      char separator) {
    centreline_point points[3] = {0};
    csv_line line = *first;
    for (size_t read = 0; header->count == PLACE_COLUMNS;) {
        csv_row row;
        csv_split(line.text, separator, &row);
        read += !line.comment && row.count == PLACE_COLUMNS &&
                csv_number(row.cells[0], &(csv_dialect){0}, &points[read].x) == CSV_NUMBER &&
                csv_number(row.cells[1], &(csv_dialect){0}, &points[read].y) == CSV_NUMBER;
        if (read == COUNT_OF(points) || !csv_next_line(&line))
            return centreline_alignment(points, points + 1, points + 1, points + 2) > 0.5 &&
                   centreline_distance(points, points + 1) <
                       2 * centreline_distance(points + 1, points + 2);
    }
    return false;
}

/* Names that are not known are passed over as a title, unless they tell of something else. */
static bool circuit_header_check_title(const csv_line *title, char separator, camber_error *error) {
    csv_row row;
    csv_split(title->text, separator, &row);
    for (size_t i = CIRCUIT_RIGHT; row.count == LANE_COLUMNS && i < row.count; i++) {
        column_name name = circuit_header_name(row.cells[i]);
        if (circuit_header_shares_word(name.words, not_widths))
            return error_set(error, CAMBER_INVALID,
                             "line %zu: column %zu is \"%.*s\", which is no width; a circuit "
                             "has " CIRCUIT_COLUMNS_WANTED,
                             title->number, i + 1, (int)strlen(name.words) - 2, name.words + 1);
    }
    return true;
}

/* The first row is a cone if a cell, or its header, names a colour. Beside it, columns called right
 * and left only say which side it is on. If they hold anything else they are widths, and the colour
 * a remark. */
static int circuit_header_find_cone(const circuit_header *header, const csv_row *row) {
    double sum = 0;
    for (int side = CIRCUIT_RIGHT; header->line && side <= CIRCUIT_LEFT; side++) {
        double number = 0;
        if (header->cells[side] != NO_COLUMN && (size_t)header->cells[side] < row->count)
            csv_number(row->cells[header->cells[side]], &(csv_dialect){0}, &number);
        sum += number;
        if ((number != 0 && number != 1) || sum > 1)
            return NO_COLUMN;
    }
    for (size_t i = 0; i < row->count; i++)
        if (cones_kind(row->cells[i]) != CONE_UNKNOWN)
            return (int)i;
    return header->cone_cell;
}

/* `line` is the one before the first point, `row`. */
static bool circuit_header_guess(const csv_line *line, const csv_row *row, char separator,
                                 circuit_header *header, camber_error *error) {
    int cone_cell = header->cone_cell;
    if (cone_cell == 0 || cone_cell == PLACE_COLUMNS) {
        *header = circuit_header_unnamed(cone_cell == 0, PLACE_COLUMNS);
        header->cone_cell = cone_cell;
        header->count = row->count;
        return true;
    }
    if (!header->count && (row->count == PLACE_COLUMNS || row->count == LANE_COLUMNS))
        *header = circuit_header_unnamed(0, row->count);
    if (row->count != header->count)
        return error_set(
            error, CAMBER_INVALID,
            "line %zu: has %zu columns and no header that names x and y; " CIRCUIT_KINDS,
            line->number + 1, row->count);
    return !line->number || circuit_header_check_title(line, separator, error);
}

/* A first row of x and y that has lost one number must not pass for a title. */
static bool circuit_header_check_before(const csv_line *line, char separator,
                                        const circuit_header *header, camber_error *error) {
    csv_row row = {0};
    if (line->number && !line->comment)
        csv_split(line->text, separator, &row);
    return row.count != header->count || csv_count_numbers(&row) != 1 ||
           circuit_header_has_widths(header) ||
           error_set(error, CAMBER_INVALID,
                     "line %zu: a point needs x and y as finite numbers; start a title with #",
                     line->number);
}

bool circuit_header_find(csv_line *line, char separator, circuit_header *header,
                         camber_error *error) {
    circuit_header read, wordy = *header = blank, *latest = header;
    csv_row row;
    for (csv_line next = *line;; *line = next) {
        if (!csv_next_line(&next))
            return error_set(error, CAMBER_INVALID, "has no points; " CIRCUIT_KINDS);
        csv_split(next.text, separator, &row);
        if (!header->count && circuit_header_read_numbered(&row, header) &&
            !circuit_header_is_a_point(header, &next, separator))
            continue;
        size_t numbers = next.comment ? 0 : csv_count_numbers(&row);
        if (numbers >= 2 && (latest->line || 2 * numbers >= row.count))
            break;
        if (circuit_header_read(&next, &read)) {
            latest = read.wordy ? &wordy : header;
            *latest = read;
        } else if (latest->line && row.count == latest->count) {
            circuit_header_read_units(&row, latest);
        }
    }
    /* Words are a header only if they are laid out as the rows are, and nothing else is. */
    if (isblank(separator) && wordy.count == row.count && header->count != row.count)
        *header = wordy;
    header->cone_cell = circuit_header_find_cone(header, &row);
    return (header->line ? circuit_header_check(header, error)
                         : circuit_header_guess(line, &row, separator, header, error)) &&
           circuit_header_check_before(line, separator, header, error);
}
