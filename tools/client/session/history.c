#include "tools/client/session/history.h"

#include "core/math/real.h"

/* Whatever outruns its own speed by this many m/s was put there, like a recycled slab. */
#define HISTORY_JUMP_SPEED 150.0

void history_free(history *self) {
    for (size_t i = 0; i < HISTORY_SNAPSHOTS; i++)
        snapshot_tables_free(&self->ring[i]);
    snapshot_tables_free(&self->blend);
}

void history_clear(history *self) {
    self->count = 0;
}

bool history_add(history *self, const snapshot_tables *now) {
    if (snapshot_tables_copy(&self->ring[self->count++ % HISTORY_SNAPSHOTS], now))
        return true;
    history_clear(self);
    return false;
}

/* Records keep their order, so a search that starts after the last match seldom goes far. */
static const void *history_find(const snapshot_tables *in, snapshot_table table, const void *record,
                                size_t *from) {
    const snapshot_layout *layout = &snapshot_layouts[table];
    size_t count = snapshot_tables_count(in, table);
    for (size_t i = 0; i < count; i++) {
        size_t index = (*from + i) % count;
        const void *other = snapshot_tables_at(in, table, index);
        if (layout->text_count == 0 ||
            strcmp(snapshot_column_get_text(layout->texts, record),
                   snapshot_column_get_text(layout->texts, other)) == 0) {
            *from = index + 1;
            return other;
        }
    }
    return NULL;
}

static bool history_jumped(snapshot_table table, const void *from, const void *to, double seconds) {
    if (table == TABLE_SLABS) {
        const camber_slab *a = from;
        const camber_slab *b = to;
        return real_length(b->x - a->x, b->z - a->z) > HISTORY_JUMP_SPEED * seconds;
    }
    if (!snapshot_table_holds_entities(table))
        return false;
    const camber_entity *a = from;
    const camber_entity *b = to;
    double speed = HISTORY_JUMP_SPEED + real_length(a->vx, a->vz);
    return real_length(b->x - a->x, b->z - a->z) > speed * seconds;
}

static void history_mix(const snapshot_layout *layout, void *record, const void *next, double share,
                        double seconds) {
    for (size_t i = 0; i < layout->number_count; i++) {
        const snapshot_column *column = &layout->numbers[i];
        if (!column->moves)
            continue;
        double from = snapshot_column_get(column, record);
        double change = snapshot_column_get(column, next) - from;
        if (strcmp(column->key, "yaw") == 0)
            change = remainder(change, REAL_TAU);
        else if (strcmp(column->key, "along") == 0 && fabs(change) > HISTORY_JUMP_SPEED * seconds)
            change = 0; /* it wrapped at the line */
        snapshot_column_set(column, record, from + change * share);
    }
}

const snapshot_tables *history_at(history *self, double *tick, double tick_rate) {
    if (self->count == 0)
        return NULL;
    size_t oldest = self->count > HISTORY_SNAPSHOTS ? self->count - HISTORY_SNAPSHOTS : 0;
    size_t index = self->count - 1;
    while (index > oldest && (double)self->ring[index % HISTORY_SNAPSHOTS].tick > *tick)
        index--;
    const snapshot_tables *before = &self->ring[index % HISTORY_SNAPSHOTS];
    const snapshot_tables *after = &self->ring[(index + 1) % HISTORY_SNAPSHOTS];
    if (!snapshot_tables_copy(&self->blend, before))
        return NULL;
    if (index == self->count - 1 || !(*tick > (double)before->tick)) {
        *tick = (double)before->tick;
        return &self->blend;
    }

    double span = (double)(after->tick - before->tick);
    double share = (*tick - (double)before->tick) / span;
    for (snapshot_table table = 0; table < TABLE_COUNT; table++) {
        for (size_t i = 0, from = 0; i < snapshot_tables_count(before, table); i++) {
            void *record = snapshot_tables_at(&self->blend, table, i);
            const void *next = history_find(after, table, record, &from);
            if (next && !history_jumped(table, record, next, span / tick_rate))
                history_mix(&snapshot_layouts[table], record, next, share, span / tick_rate);
        }
    }
    return &self->blend;
}
