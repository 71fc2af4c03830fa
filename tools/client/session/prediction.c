#include "tools/client/session/prediction.h"

#include "core/math/real.h"
#include "tools/client/session/blend.h"

#define HALF_LIFE_S 0.07  /* of what is left of a correction */
#define MAX_HIDDEN_M 10.0 /* a longer one is a reset or a new use of a pooled entity */
#define NEGLIGIBLE 1e-4

static const snapshot_table moving_tables[] = {TABLE_CARS, TABLE_TRIGGERS, TABLE_PROPS};

typedef struct pose_shift {
    double x, y, z, yaw;
} pose_shift;

typedef struct hidden_shift {
    snapshot_table table;
    char id[CAMBER_MAX_ID_BYTES + 1];
    pose_shift shift;
} hidden_shift;

static pose_shift shift_add(pose_shift to, pose_shift more, double times) {
    return (pose_shift){to.x + more.x * times, to.y + more.y * times, to.z + more.z * times,
                        to.yaw + more.yaw * times};
}

static double shift_length(pose_shift shift) {
    return sqrt(shift.x * shift.x + shift.y * shift.y + shift.z * shift.z);
}

static void shift_entity(camber_entity *entity, pose_shift shift, double times) {
    if (!entity)
        return;
    entity->x += shift.x * times;
    entity->y += shift.y * times;
    entity->z += shift.z * times;
    entity->yaw += shift.yaw * times;
}

void prediction_free(prediction *self) {
    snapshot_tables_free(&self->before);
    snapshot_tables_free(&self->after);
    snapshot_tables_free(&self->taken);
    camber_buffer_free(&self->hidden);
}

static hidden_shift *prediction_hidden(const prediction *self, size_t *count) {
    *count = self->hidden.size / sizeof(hidden_shift);
    return (void *)self->hidden.data;
}

static void prediction_fade(prediction *self, double now) {
    double left = exp2((self->faded_at - now) / HALF_LIFE_S);
    size_t count, kept = 0;
    hidden_shift *hidden = prediction_hidden(self, &count);
    for (size_t i = 0; i < count; i++) {
        hidden[i].shift = shift_add((pose_shift){0}, hidden[i].shift, left);
        if (shift_length(hidden[i].shift) + fabs(hidden[i].shift.yaw) >= NEGLIGIBLE)
            hidden[kept++] = hidden[i];
    }
    self->hidden.size = kept * sizeof *hidden;
    self->faded_at = now;
}

/* The entry of the entity `id`, which is made if there is none. NULL when memory runs out. */
static hidden_shift *prediction_entry(prediction *self, snapshot_table table, const char *id) {
    size_t count;
    hidden_shift *hidden = prediction_hidden(self, &count);
    for (size_t i = 0; i < count; i++)
        if (hidden[i].table == table && strcmp(hidden[i].id, id) == 0)
            return &hidden[i];
    hidden_shift *entry = (void *)camber_buffer_extend(&self->hidden, sizeof *entry);
    if (entry) {
        *entry = (hidden_shift){.table = table};
        memcpy(entry->id, id, strnlen(id, CAMBER_MAX_ID_BYTES));
    }
    return entry;
}

static void prediction_hide(prediction *self, snapshot_table table, const char *id,
                            pose_shift jump) {
    hidden_shift *entry = prediction_entry(self, table, id);
    if (!entry)
        return; /* so the jump is shown */
    pose_shift sum = shift_add(entry->shift, jump, 1);
    entry->shift = shift_length(sum) <= MAX_HIDDEN_M ? sum : (pose_shift){0};
}

static bool prediction_take(prediction *self, const camber_world *world, int seat) {
    return snapshot_tables_take(&self->taken, world) &&
           snapshot_tables_take_slabs(&self->taken, world, seat);
}

void prediction_advance(prediction *self, const camber_world *world, int seat) {
    bool goes_on = self->started && camber_world_tick(world) > self->after.tick;
    snapshot_tables spare = self->before;
    self->before = self->after;
    self->after = spare;
    if (!goes_on)
        camber_buffer_clear(&self->hidden);
    self->started = prediction_take(self, world, seat) &&
                    snapshot_tables_copy(&self->after, &self->taken) &&
                    (goes_on || snapshot_tables_copy(&self->before, &self->taken));
}

static void prediction_hide_jumps(prediction *self, snapshot_table table) {
    size_t count = snapshot_tables_count(&self->taken, table);
    for (size_t i = 0, in_after = 0, in_before = 0; i < count; i++) {
        const camber_entity *entity = snapshot_tables_at(&self->taken, table, i);
        const camber_entity *guess = blend_find(&self->after, table, entity, &in_after);
        if (!guess)
            continue;
        pose_shift jump = {entity->x - guess->x, entity->y - guess->y, entity->z - guess->z,
                           blend_shortest(entity->yaw - guess->yaw)};
        if (shift_length(jump) == 0 && jump.yaw == 0)
            continue;
        prediction_hide(self, table, entity->id, jump);
        shift_entity(blend_find(&self->before, table, entity, &in_before), jump, 1);
    }
}

void prediction_correct(prediction *self, const camber_world *world, int seat, double now) {
    if (!self->started || camber_world_tick(world) != self->after.tick) {
        prediction_advance(self, world, seat); /* the confirmed world has overtaken it */
        return;
    }
    self->started = prediction_take(self, world, seat);
    prediction_fade(self, now);
    for (size_t i = 0; i < COUNT_OF(moving_tables); i++)
        prediction_hide_jumps(self, moving_tables[i]);
    self->started &= snapshot_tables_copy(&self->after, &self->taken);
}

bool prediction_at(prediction *self, double *tick, double tick_rate, double now,
                   snapshot_tables *out) {
    if (!self->started || !blend_tables(&self->after, &self->before, tick, tick_rate, out))
        return false;
    prediction_fade(self, now);
    size_t count, cursor = 0;
    const hidden_shift *hidden = prediction_hidden(self, &count);
    for (size_t i = 0; i < count; i++) {
        camber_entity wanted = {.id = hidden[i].id};
        shift_entity(blend_find(out, hidden[i].table, &wanted, &cursor), hidden[i].shift, -1);
    }
    return true;
}
