#include "tools/client/session/blend.h"

#include "core/math/real.h"

/* Whatever outruns its own speed by this many m/s was put there, like a recycled slab. */
#define JUMP_SPEED 150.0

double blend_shortest(double angle) {
    return angle - REAL_TAU * real_round(angle / REAL_TAU);
}

void *blend_find(const snapshot_tables *in, snapshot_table table, const void *record,
                 size_t *cursor) {
    const snapshot_column *id = snapshot_layouts[table].texts;
    size_t count = snapshot_tables_count(in, table);
    for (size_t i = 0; i < count; i++) {
        size_t index = (*cursor + i) % count;
        void *other = snapshot_tables_at(in, table, index);
        if (!id || strcmp(snapshot_column_get_text(id, record),
                          snapshot_column_get_text(id, other)) == 0) {
            *cursor = index + 1;
            return other;
        }
    }
    return NULL;
}

static bool blend_jumped(snapshot_table table, const void *from, const void *to, double seconds) {
    if (table == TABLE_SLABS) {
        const camber_slab *a = from;
        const camber_slab *b = to;
        return real_length(b->x - a->x, b->z - a->z) > JUMP_SPEED * seconds;
    }
    if (!snapshot_table_holds_entities(table))
        return false;
    const camber_entity *a = from;
    const camber_entity *b = to;
    double speed = JUMP_SPEED + real_length(a->vx, a->vz);
    return real_length(b->x - a->x, b->z - a->z) > speed * seconds;
}

static void blend_record(const snapshot_layout *layout, void *record, const void *next,
                         double share, double seconds) {
    for (size_t i = 0; i < layout->number_count; i++) {
        const snapshot_column *column = &layout->numbers[i];
        if (!column->moves)
            continue;
        double from = snapshot_column_get(column, record);
        double change = snapshot_column_get(column, next) - from;
        if (column->turns)
            change = blend_shortest(change);
        if (change != 0 && !(column->laps && fabs(change) > JUMP_SPEED * seconds))
            snapshot_column_set(column, record, from + change * share);
    }
}

/* For what has just come into the world, and so has no earlier place. */
static void blend_back_along_velocity(camber_entity *entity, double seconds) {
    entity->x -= entity->vx * seconds;
    entity->z -= entity->vz * seconds;
}

bool blend_tables(const snapshot_tables *base, const snapshot_tables *other, double *tick,
                  double tick_rate, snapshot_tables *out) {
    double span = (double)other->tick - (double)base->tick;
    double share = span == 0 ? 0 : (*tick - (double)base->tick) / span;
    if (!(share > 0) || (share >= 1 && span > 0)) {
        const snapshot_tables *nearest = share > 0 ? other : base;
        *tick = (double)nearest->tick;
        return snapshot_tables_copy(out, nearest);
    }
    if (share > 1) {
        share = 1;
        *tick = (double)other->tick;
    }
    if (!snapshot_tables_copy(out, base))
        return false;
    double seconds = fabs(span) / tick_rate;
    for (snapshot_table table = 0; table < TABLE_COUNT; table++) {
        size_t count = snapshot_tables_count(out, table);
        for (size_t i = 0, cursor = 0; i < count; i++) {
            void *record = snapshot_tables_at(out, table, i);
            const void *match = blend_find(other, table, record, &cursor);
            if (match && !blend_jumped(table, record, match, seconds))
                blend_record(&snapshot_layouts[table], record, match, share, seconds);
            else if (span < 0 && snapshot_table_holds_entities(table))
                blend_back_along_velocity(record, share * seconds);
        }
    }
    return true;
}
