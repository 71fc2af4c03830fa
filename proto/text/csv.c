#include "proto/text/csv.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { NUMBER_MAX_BYTES = 80, SNIFF_LINES = 2000 };

/* Spaces, with the no-break and narrow ones. Each list is ended by NULL. */
static const char *const spaces[] = {" ", "\t", "\xc2\xa0", "\xe2\x80\xaf", "\xe2\x80\x89", NULL};
static const char *const minus_signs[] = {"-", "\xe2\x88\x92", "\xe2\x80\x93", NULL};
static const char *const apostrophes[] = {"'", "\xe2\x80\x99", NULL};
static const char *const comment_marks[] = {"#", "//", "%", "\"#", NULL};

/* A row that starts with one of these is a broken point, and must not pass for a comment. */
static const char *const spreadsheet_errors[] = {"#N/A",  "#REF!",  "#VALUE!", "#DIV/0!",
                                                 "#NUM!", "#NAME?", "#NULL!",  NULL};

static bool csv_take(csv_span *span, const char *const *prefixes) {
    for (; *prefixes && span->at < span->end; prefixes++) {
        if (**prefixes != *span->at)
            continue;
        size_t size = strlen(*prefixes);
        if ((size_t)(span->end - span->at) >= size && memcmp(span->at, *prefixes, size) == 0) {
            span->at += size;
            return true;
        }
    }
    return false;
}

static csv_span csv_trim(csv_span span) {
    while (csv_take(&span, spaces)) {
    }
    for (;;) {
        if (span.at < span.end && (span.end[-1] == ' ' || span.end[-1] == '\t'))
            span.end--;
        else if (span.end - span.at >= 2 && memcmp(span.end - 2, "\xc2\xa0", 2) == 0)
            span.end -= 2;
        else
            return span;
    }
}

static const char *csv_find(csv_span span, char wanted) {
    const char *found = memchr(span.at, wanted, (size_t)(span.end - span.at));
    return found ? found : span.end;
}

bool csv_next_line(csv_line *line) {
    if (line->rest.at == line->rest.end)
        return false;
    const char *end = csv_find(line->rest, '\n');
    line->text = csv_trim((csv_span){line->rest.at, end});
    if (line->text.at < line->text.end && *line->rest.at == '\t')
        line->text.at = line->rest.at; /* that may be an empty cell */
    line->rest.at = end + (end < line->rest.end);
    line->number++;
    csv_span marked = csv_trim(line->text);
    line->comment = !csv_take(&marked, spreadsheet_errors) && csv_take(&marked, comment_marks);
    if (line->comment)
        line->text = marked;
    return true;
}

static bool csv_separates(char c, char separator) {
    return c == separator || (separator == ' ' && c == '\t');
}

void csv_split(csv_span line, char separator, csv_row *row) {
    const char *at = line.at;
    size_t filled = 0;
    for (row->count = 0; at < line.end && row->count < CSV_MAX_CELLS; at++) {
        while (at < line.end && (*at == ' ' || (*at == '\t' && separator != '\t')))
            at++;
        csv_span cell = {at, at};
        bool quoted = at < line.end && *at == '"';
        if (quoted)
            at = cell.end = csv_find((csv_span){++cell.at, line.end}, '"');
        for (; at < line.end && !csv_separates(*at, separator); at++)
            if (*at == '#' && at > line.at && (at[-1] == ' ' || at[-1] == '\t'))
                line.end = at--;
        cell = csv_trim(quoted ? cell : (csv_span){cell.at, at});
        row->cells[row->count++] = cell;
        if (cell.at < cell.end)
            filled = row->count;
        if (at == line.end)
            break;
    }
    row->count = filled;
}

/* A number's sign and digits, with its marks taken out and noted. */
typedef struct numeral {
    char text[NUMBER_MAX_BYTES];
    size_t size;
    char mark;       /* the last one between digits; 0 for none */
    size_t mark_at;  /* in `text` */
    bool grouped;    /* the marks before it part thousands */
    bool same_marks; /* and it is one of them */
} numeral;

static bool csv_read_digits(csv_span *cell, numeral *read) {
    size_t first = read->size;
    while (cell->at < cell->end && read->size < NUMBER_MAX_BYTES - 16) {
        char c = *cell->at;
        if (c >= '0' && c <= '9') {
            read->text[read->size++] = *cell->at++;
            continue;
        }
        if (c == '.' || c == ',')
            cell->at++;
        else if (csv_take(cell, spaces) || csv_take(cell, apostrophes))
            c = ' ';
        else
            break;
        if (read->mark && (read->size - read->mark_at != 3 || (read->grouped && !read->same_marks)))
            return false;
        read->grouped = read->mark != 0;
        read->same_marks = read->mark == c;
        read->mark = c;
        read->mark_at = read->size;
    }
    return read->size > first;
}

/* Sets `mark` to the decimal mark or 0, and `certain` unless that could part thousands instead. */
static bool csv_parse(csv_span cell, double *number, char *mark, bool *certain) {
    numeral read = {.text = "+", .size = 1};
    csv_take(&cell, apostrophes); /* a spreadsheet's way to keep a number as text */
    if (cell.at < cell.end && cell.end[-1] == 'm')
        cell = csv_trim((csv_span){cell.at, cell.end - 1});
    if (csv_take(&cell, minus_signs))
        read.text[0] = '-';
    else
        csv_take(&cell, (const char *[]){"+", NULL});
    if (!csv_read_digits(&cell, &read))
        return false;
    bool thousand = read.size - read.mark_at == 3 && read.mark_at > 1 && read.text[1] != '0';
    bool whole = read.mark == ' ' || read.same_marks;
    size_t exponent = (size_t)(cell.end - cell.at);
    if ((whole && !thousand) || exponent > 8 || (exponent && *cell.at != 'e' && *cell.at != 'E'))
        return false;
    *mark = (char)(whole ? 0 : read.mark);
    *certain = !thousand || read.grouped || read.mark_at > 4 || exponent;
    if (*mark) {
        memmove(read.text + read.mark_at + 1, read.text + read.mark_at, read.size++ - read.mark_at);
        read.text[read.mark_at] = '.';
    }
    memcpy(read.text + read.size, cell.at, exponent);
    char *end;
    *number = strtod(read.text, &end);
    return !*end && isfinite(*number);
}

csv_reading csv_number(csv_span cell, const csv_dialect *dialect, double *number) {
    char mark;
    bool certain;
    if (!csv_parse(cell, number, &mark, &certain))
        return CSV_NOT_A_NUMBER;
    bool foreign = dialect->decimal_points != dialect->decimal_commas &&
                   mark == (dialect->decimal_points ? ',' : '.');
    return foreign && !certain ? CSV_AMBIGUOUS : CSV_NUMBER;
}

static size_t csv_note_marks(const csv_row *row, csv_dialect *dialect) {
    size_t numbers = 0;
    for (size_t i = 0; i < row->count; i++) {
        double number;
        char mark;
        bool certain;
        if (!csv_parse(row->cells[i], &number, &mark, &certain))
            continue;
        numbers++;
        dialect->decimal_points |= certain && mark == '.';
        dialect->decimal_commas |= certain && mark == ',';
    }
    return numbers;
}

size_t csv_count_numbers(const csv_row *row) {
    return csv_note_marks(row, &(csv_dialect){0});
}

/* The right separator is the one that leaves the least that is not a number. */
csv_dialect csv_sniff(csv_span text) {
    csv_dialect best = {.separator = ','};
    double best_score = 0;
    for (const char *separator = CSV_SEPARATORS; *separator; separator++) {
        csv_dialect dialect = {.separator = *separator};
        double score = 0;
        size_t lines = 0;
        for (csv_line line = {.rest = text}; lines < SNIFF_LINES && csv_next_line(&line);) {
            csv_row row;
            if (line.comment || line.text.at == line.text.end)
                continue;
            lines++;
            csv_split(line.text, *separator, &row);
            size_t numbers = csv_note_marks(&row, &dialect);
            score += numbers >= 2 ? (double)numbers / (double)row.count : 0;
        }
        if (score > best_score) {
            best = dialect;
            best_score = score;
        }
    }
    return best;
}
