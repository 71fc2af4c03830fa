#include "tools/client/session/history.h"

#include <stdlib.h>

#include "tools/client/session/blend.h"

enum { HISTORY_SNAPSHOTS = 64 };

struct history {
    snapshot_tables ring[HISTORY_SNAPSHOTS];
    size_t count; /* of all that were added since it was cleared */
};

history *history_create(void) {
    return calloc(1, sizeof(history));
}

void history_destroy(history *self) {
    for (size_t i = 0; self && i < HISTORY_SNAPSHOTS; i++)
        snapshot_tables_free(&self->ring[i]);
    free(self);
}

void history_clear(history *self) {
    if (self)
        self->count = 0;
}

bool history_is_empty(const history *self) {
    return self->count == 0;
}

static const snapshot_tables *history_get(const history *self, size_t index) {
    return &self->ring[index % HISTORY_SNAPSHOTS];
}

bool history_add(history *self, const snapshot_tables *now) {
    if (self->count > 0 && history_get(self, self->count - 1)->tick >= now->tick)
        history_clear(self);
    if (snapshot_tables_copy(&self->ring[self->count++ % HISTORY_SNAPSHOTS], now))
        return true;
    history_clear(self);
    return false;
}

bool history_at(const history *self, double *tick, double tick_rate, snapshot_tables *out) {
    size_t oldest = self->count > HISTORY_SNAPSHOTS ? self->count - HISTORY_SNAPSHOTS : 0;
    size_t before = self->count - 1, after = before;
    while (before > oldest && (double)history_get(self, before)->tick > *tick)
        after = before--;
    return blend_tables(history_get(self, before), history_get(self, after), tick, tick_rate, out);
}
