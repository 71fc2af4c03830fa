/* Field tables: one row for each member of a struct.
 *
 * A table of props drives loading, validation, live `set`, the catalogue, hashing and saving. A
 * table of state drives hashing, saving and inspection. Rows are only ever appended.
 *
 * Under rules that lack a row, its name is unknown and its member is zero. A prop gets another
 * default or range by ending its row with `until`, and appending one for the same member. */
#ifndef CORE_DATA_FIELD_H
#define CORE_DATA_FIELD_H

#include "core/data/bytes.h"
#include "core/data/reader.h"
#include "core/math/real.h"

typedef enum field_type {
    FIELD_NUMBER,  /* double */
    FIELD_INTEGER, /* int64_t */
    FIELD_BOOL,    /* field_flag */
    FIELD_CHOICE,  /* int64_t: an index into `choices` */
    FIELD_BITS,    /* uint64_t; only in state */
    FIELD_TEXT,    /* field_text; null reads as "" */
    FIELD_VECTOR,  /* vec3, from [x, y, z] or {x, y, z} */
    FIELD_PAIR,    /* vec2, from [x, z] or {x, z} */
    FIELD_COLOR,   /* field_color: kept for renderers as it was written, and never hashed */
    /* These are a camber_value that points into the document, so they cannot be world state. */
    FIELD_RECORD, /* a map that `table` describes */
    FIELD_LIST,   /* a list of such records, at most `max` of them */
    FIELD_MAP,    /* a map from names to such records, at most `max` of them */
    FIELD_ANY     /* any value whose numbers are finite */
} field_type;

typedef int64_t field_flag;
typedef char field_text[CAMBER_MAX_ID_BYTES + 1];
typedef uint8_t field_color[56];

typedef struct vec2 {
    double x, z;
} vec2;

typedef struct vec3 {
    double x, y, z;
} vec3;

typedef struct field {
    const char *name;
    field_type type;
    uint16_t offset;
    uint16_t since, until; /* see IN_RULES */
    double preset;         /* the default, of each axis for a vector */
    double min, max;
    const char *preset_text;
    const char *const *choices;    /* ended by NULL */
    const uint16_t *choices_since; /* optional: for each choice, the rules that appended it */
    const struct field_table *table;
    const char *unit, *help;
    bool above_min; /* `min` itself is out of range */
    bool required;
    bool derived;  /* its default depends on other rows, so the table's `settle` gives it */
    bool optional; /* it has no default: when it is not given, it is not written back either */
    bool fixed;    /* `set` may not change it */
    bool yaw;      /* a vector that may also be a bare number, its y */
    bool drawn;    /* only renderers use it, so it is saved but not hashed */
} field;

typedef struct field_table {
    const field *rows;
    size_t count;
    size_t size; /* of the struct; at most FIELD_MAX_RECORD */
    bool open;   /* other keys are welcome */
    bool drawn;  /* so are the keys that only concern drawing */
    /* Optional. Fills in derived defaults, and checks rows against each other. */
    bool (*settle)(const reader *at, camber_value given, void *record);
    /* For a table with no rows, whose keys are the user's. `write` fills an open map, and what it
     * writes is saved. Hashing is left to the record's owner. */
    bool (*read)(const reader *at, camber_value given, bool live, void *record);
    void (*write)(const void *record, camber_buffer *out);
} field_table;

enum { FIELD_MAX_RECORD = 2048 };

/* How far above `min` an `above_min` row must be, so that dividing by it stays sane. */
#define FIELD_LEAST_EXCESS 1e-3

/* The largest distance from the origin, in metres. */
#define FIELD_FAR 1e10

/* FIELD(NUMBER, car_drive, max_speed, "maxSpeed", .preset = 30, .max = 1000, .help = "...") */
#define FIELD(kind, record, member, ...)                                                           \
    { .type = FIELD_##kind, .offset = offsetof(record, member), .name = __VA_ARGS__ }

#define FIELD_RANGE(limit) .min = -(limit), .max = (limit)

/* const field_table car_drive_table = {FIELD_ROWS(car_drive, rows)}; */
#define FIELD_ROWS(record, array) .rows = (array), .count = COUNT_OF(array), .size = sizeof(record)

/* A table of state, whose members are one word each and stand in the order of the rows. */
#define FIELD_STATE_TABLE(name, record, array)                                                     \
    const field_table name = {FIELD_ROWS(record, array)};                                          \
    _Static_assert(sizeof(record) == COUNT_OF(array) * 8, "each member of " #record " needs a "    \
                                                          "row")

/* Visits the rows that `rules` have. */
#define FIELD_EACH(row, table, rules)                                                              \
    for (const field *row = (table)->rows; (row) < (table)->rows + (table)->count; (row)++)        \
        if (IN_RULES(row, rules)) /* NOLINT(bugprone-macro-parentheses) */

static inline void *field_in(const field *row, void *record) {
    return (char *)record + row->offset;
}

static inline const void *field_of(const field *row, const void *record) {
    return (const char *)record + row->offset;
}

/* The bytes of the member, for a row that holds no record, list or map. */
static inline size_t field_size(const field *row) {
    return row->type == FIELD_TEXT     ? sizeof(field_text)
           : row->type == FIELD_COLOR  ? sizeof(field_color)
           : row->type == FIELD_VECTOR ? sizeof(vec3)
           : row->type == FIELD_PAIR   ? sizeof(vec2)
                                       : sizeof(double);
}

static inline bool field_only_draws(const field *row) {
    return row->drawn || row->type == FIELD_COLOR;
}

/* Props that renderers use and the simulation does not. */
extern const rules_name field_drawing_props[];

/* ---- Reading documents: field_read.c ---- */

const field *field_find(const field_table *table, const char *name, uint32_t rules);

/* The place of `name` in a list that NULL ends, or -1. */
int field_choice(const char *const *names, const char *name);

/* How many of a row's choices the rules have, and the place of `name` among those, or -1. */
int field_choice_count(const field *row, uint32_t rules);
int field_choice_under(const field *row, const char *name, uint32_t rules);

void field_preset(const field_table *table, void *record, uint32_t rules);

/* Fills all of `record` from the map `given`, and validates what is nested in it. */
bool field_load(const reader *at, const field_table *table, camber_value given, void *record);

/* Changes just the members that `given` names, as a live `set` does. Failure may leave some
 * changed. */
bool field_update(const reader *at, const field_table *table, camber_value given, void *record);

/* Unpacks a map that field_load has accepted before, such as an item of a FIELD_LIST. */
void field_unpack(const field_table *table, camber_value given, void *record, uint32_t rules);

/* Whether a vector is given as {x, z}. */
static inline bool field_lacks_y(camber_value vector) {
    return camber_kind_of(vector) == CAMBER_MAP && !camber_get(vector, "y").at;
}

/* Checks that every number in `value` is finite, as FIELD_ANY does. */
bool field_check_any(const reader *at, camber_value value);

/* Whether lists and maps nest no more than `depth` deep in `value`. */
bool field_nests_within(camber_value value, int depth);

/* ---- Writing documents: field_write.c ---- */

/* For a row that holds no record, list or map.  */
void field_write_one(const field *row, const void *record, camber_buffer *out);

/* Writes every row into an open map, then the keys of `given` that the table does not know. */
void field_write(const field_table *table, const void *record, camber_value given, uint32_t rules,
                 camber_buffer *out);

/* Writes the table itself, as camber_catalogue's `fields`. `live` is false if no row is. */
void field_describe(const field_table *table, bool live, uint32_t rules, camber_buffer *out);

/* ---- The binary form and the hash: field_store.c ---- */

uint64_t field_hash(uint64_t hash, const field_table *table, const void *record, uint32_t rules);
void field_save(const field_table *table, const void *record, uint32_t rules, camber_buffer *out);

/* Overwrites just those rows. Sets `in->failed` if the bytes run out or a value is out of range. */
void field_restore(const field_table *table, void *record, uint32_t rules, bytes_reader *in);

/* The first row whose member is out of range, or NULL. */
const field *field_out_of_range(const field_table *table, const void *record, uint32_t rules);

#endif
