/* What a snapshot says of a world, as arrays of structs: the common ground of all three streams.
 *
 * One layout for each table names its members. It drives the delta codec and the reading of plain
 * snapshots, so a new member is one row here and one in docs/protocol.md. */
#ifndef PROTO_STREAM_SNAPSHOT_TABLES_H
#define PROTO_STREAM_SNAPSHOT_TABLES_H

#include "proto/stream/snapshot_vars.h"

typedef enum snapshot_table {
    TABLE_CARS, /* these five hold camber_entity */
    TABLE_PATCHES,
    TABLE_OBSTACLES,
    TABLE_TRIGGERS,
    TABLE_PROPS,
    TABLE_RACE,      /* one camber_race, or none */
    TABLE_STANDINGS, /* standing_record, by position */
    TABLE_SLABS,     /* camber_slab */
    TABLE_COUNT
} snapshot_table;

static inline bool snapshot_table_holds_entities(snapshot_table table) {
    return table <= TABLE_PROPS;
}

typedef struct standing_record {
    const char *id;
    camber_standing standing;
} standing_record;

typedef enum snapshot_column_type {
    COLUMN_REAL,  /* double */
    COLUMN_COUNT, /* uint32_t or an enum */
    COLUMN_FLAG,  /* bool */
    COLUMN_TEXT,  /* const char * */
    COLUMN_NAME   /* char[CAMBER_MAX_ID_BYTES + 1] */
} snapshot_column_type;

typedef struct snapshot_column {
    const char *key;    /* in a plain snapshot */
    const char *within; /* the map that holds it there, if not the record's own */
    snapshot_column_type type;
    uint16_t offset;
    bool moves;                 /* its next value is best guessed from its last change */
    bool turns, laps;           /* it wraps: at a whole turn, or at the line */
    bool optional;              /* a text that is NULL when it is empty */
    bool ends_group;            /* the columns of a group tend to change together */
    double scale;               /* of a REAL: how many whole steps make one unit */
    const char *const *choices; /* what a plain snapshot calls its values, ended by NULL */
} snapshot_column;

enum { TABLE_MAX_NUMBERS = 20 };

typedef struct snapshot_layout {
    const char *key;
    size_t size; /* of a record */
    const snapshot_column *texts, *numbers;
    size_t text_count, number_count;
} snapshot_layout;

extern const snapshot_layout snapshot_layouts[TABLE_COUNT];

/* A table of the delta stream: some columns of a snapshot's table. Older clients cannot pass over a
 * column, but they stop before a table that they do not know. So later columns have a sheet of
 * their own, after the others of its ledger, whose rows lie beside those of the table's first. */
typedef struct snapshot_sheet {
    snapshot_table table;
    const snapshot_layout *layout;
    uint16_t since; /* the rules that added it; 0 for the first */
} snapshot_sheet;

enum { SHEET_SLABS = TABLE_COUNT + 2, SHEET_COUNT };

extern const snapshot_sheet snapshot_sheets[SHEET_COUNT];

/* Start from {0}. Texts are borrowed from whatever filled it in, unless snapshot_tables_copy did.
 */
typedef struct snapshot_tables {
    uint64_t tick;
    uint32_t rules; /* if it was taken from a world */
    camber_buffer tables[TABLE_COUNT];
    snapshot_vars vars;
    camber_buffer texts;
} snapshot_tables;

void snapshot_tables_free(snapshot_tables *self);

static inline size_t snapshot_tables_count(const snapshot_tables *self, snapshot_table table) {
    return self->tables[table].size / snapshot_layouts[table].size;
}

static inline void *snapshot_tables_at(const snapshot_tables *self, snapshot_table table,
                                       size_t index) {
    return self->tables[table].data + index * snapshot_layouts[table].size;
}

/* Appends a record of zeroes. Returns NULL when memory runs out. */
void *snapshot_tables_add(snapshot_tables *self, snapshot_table table);

static inline double snapshot_column_get(const snapshot_column *column, const void *record) {
    const void *member = (const char *)record + column->offset;
    if (column->type == COLUMN_REAL)
        return *(const double *)member;
    return column->type == COLUMN_FLAG ? *(const bool *)member : *(const uint32_t *)member;
}

/* A number out of the member's range, or past its choices, is clamped. */
void snapshot_column_set(const snapshot_column *column, void *record, double number);

const char *snapshot_column_get_text(const snapshot_column *column, const void *record);
void snapshot_column_set_text(const snapshot_column *column, void *record, const char *text);

/* Each of these returns false when memory runs out. */

/* Fills in all but the slabs, and the slabs that `seat` sees. */
bool snapshot_tables_take(snapshot_tables *self, const camber_world *world);
bool snapshot_tables_take_slabs(snapshot_tables *self, const camber_world *world, int seat);

/* Fills in the tables from a plain snapshot. What is missing reads as 0 or "". */
bool snapshot_tables_read(snapshot_tables *self, camber_value snapshot);

/* Makes `to` equal to `from`, with texts of its own. */
bool snapshot_tables_copy(snapshot_tables *to, const snapshot_tables *from);

#endif
