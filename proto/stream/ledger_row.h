/* What the writer and the reader of a ledger must agree on: rows, edits and the guess. */
#ifndef PROTO_STREAM_LEDGER_ROW_H
#define PROTO_STREAM_LEDGER_ROW_H

#include "core/math/real.h"
#include "proto/stream/bits.h"
#include "proto/stream/ledger.h"

/* These keep all the arithmetic exact in a double, for readers in JavaScript. */
#define LEDGER_MAX_VALUE (INT64_C(1) << 48)
enum { LEDGER_MAX_SPAN = 65535 };

/* A larger change was a jump, and is not expected to go on. */
enum { LEDGER_MAX_TREND = 8191 };

/* In the order of their codes' lengths. */
typedef enum ledger_edit { LEDGER_CHANGE, LEDGER_END, LEDGER_INSERT, LEDGER_REMOVE } ledger_edit;

typedef struct ledger_cell {
    int64_t value;
    int64_t change; /* over the last span; always 0 in a column that does not move */
} ledger_cell;

typedef char ledger_text[CAMBER_MAX_ID_BYTES + 1];

typedef struct ledger_row {
    size_t key;          /* the writer's own: it rises through a table, and stays with a row */
    ledger_cell cells[]; /* one for each of the layout's numbers; its texts follow them */
} ledger_row;

static inline size_t ledger_row_size(const snapshot_layout *layout) {
    return sizeof(ledger_row) + layout->number_count * sizeof(ledger_cell) +
           layout->text_count * sizeof(ledger_text);
}

static inline char *ledger_row_text(const snapshot_layout *layout, const ledger_row *row,
                                    size_t index) {
    return (char *)&row->cells[layout->number_count] + index * sizeof(ledger_text);
}

static inline size_t ledger_first_sheet(const ledger *self) {
    return self->part == LEDGER_SLABS ? SHEET_SLABS : 0;
}

static inline size_t ledger_end_sheet(const ledger *self) {
    return self->part == LEDGER_SLABS ? SHEET_COUNT : SHEET_SLABS;
}

static inline bool ledger_sends(const ledger *self, size_t sheet) {
    return sheet < ledger_end_sheet(self) && snapshot_sheets[sheet].since <= self->rules;
}

static inline int64_t ledger_span_to(const ledger *self, uint64_t tick) {
    return (int64_t)real_clamp((double)tick - (double)self->tick, 1, LEDGER_MAX_SPAN);
}

/* Whether a client that follows `centre` is sent the entity, where it is not sent them all. */
static inline bool ledger_near(const camber_entity *centre, snapshot_table table,
                               const camber_entity *entity) {
    double x = entity->x - centre->x;
    double z = entity->z - centre->z;
    double reach = LEDGER_NEAR_M;
    const camber_footprint *shape = table == TABLE_PATCHES     ? &entity->patch
                                    : table == TABLE_OBSTACLES ? &entity->obstacle
                                    : table == TABLE_TRIGGERS  ? &entity->trigger
                                                               : NULL;
    if (shape)
        reach += shape->radius + shape->half_width + shape->half_depth;
    return x * x + z * z <= reach * reach;
}

/* Moves the ledger to `tick` on the guess that each cell goes on changing as it last did. */
void ledger_guess(ledger *self, uint64_t tick);

static inline void ledger_correct(ledger_cell *cell, const snapshot_column *column, int64_t by) {
    cell->value += by;
    if (column->moves)
        cell->change += by;
}

/* Writes the edits of one table. */
typedef struct ledger_editor {
    bits_writer *bits;
    size_t skipped; /* how many rows have needed no edit since the last that did */
} ledger_editor;

static inline void ledger_put_edit(ledger_editor *editor, ledger_edit edit) {
    bits_put_unsigned(editor->bits, edit);
    bits_put_unsigned(editor->bits, editor->skipped);
    editor->skipped = 0;
}

/* The edit that inserts it. */
void ledger_put_row(ledger_editor *editor, const snapshot_layout *layout, const ledger_row *row);

#endif
