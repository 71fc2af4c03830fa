/* One world of a batch: a snapshot to draw, or a state to come back to. */
#include "proto/snapshot/snapshot.h"
#include "server/batch/batch.h"
#include "server/batch/batch_state.h"

typedef struct batch_glance {
    int64_t world, seat;
    camber_value sensors;
} batch_glance;

static const field batch_glance_rows[] = {
    FIELD(INTEGER, batch_glance, world, "world", .max = BATCH_MAX_WORLDS),
    FIELD(INTEGER, batch_glance, seat, "seat", .max = CAMBER_MAX_SEATS),
    FIELD(ANY, batch_glance, sensors, "sensors")};

static bool batch_look_within(const char *key, int64_t index, uint32_t count, refusal *why) {
    return index < count || refuse(why, REFUSAL_INVALID, "%s: must be from 0 to %u, got %d", key,
                                   count - 1, (int)index);
}

static bool batch_look_read(const batch_plan *plan, camber_value message, batch_glance *asked,
                            refusal *why) {
    static const field_table table = REQUEST_TABLE(batch_glance, batch_glance_rows);
    return request_read(&table, message, asked, why) &&
           batch_look_within("world", asked->world, plan->worlds, why) &&
           batch_look_within("seat", asked->seat, plan->seats, why);
}

bool batch_save(const batch *self, camber_value message, camber_buffer *out, refusal *why) {
    batch_glance asked;
    if (!batch_look_read(&self->stage.plan, message, &asked, why))
        return false;
    const episode *saved = &self->lanes[asked.world].episode;
    camber_buffer state = {0};
    opening_save(saved, &state);
    camber_put_number(out, "tick", (double)camber_world_tick(saved->world));
    camber_put_bytes(out, "state", state.data, state.size);
    bool written = !state.failed && !out->failed;
    camber_buffer_free(&state);
    return written || error_no_memory(&why->error);
}

bool batch_look(const batch *self, camber_value message, camber_buffer *out, refusal *why) {
    const batch_plan *plan = &self->stage.plan;
    batch_glance asked;
    camber_sensors *own = NULL;
    if (!batch_look_read(plan, message, &asked, why) ||
        (asked.sensors.at &&
         !(own = camber_sensors_create_under(asked.sensors, plan->rules, &why->error))))
        return false;
    const camber_world *world = self->lanes[asked.world].episode.world;
    if (own && !camber_sensors_check(own, world, &why->error)) {
        camber_sensors_destroy(own);
        return false;
    }
    camber_buffer extra = {0};
    size_t map = camber_open_map(&extra, NULL), sensors = camber_open_map(&extra, "sensors");
    camber_sensors_write(own ? own : plan->sensors, world, (uint32_t)asked.seat, &extra);
    camber_close(&extra, sensors);
    camber_close(&extra, map);
    snapshot_view view = {.seat = (int)asked.seat, .extra = camber_value_in(&extra)};
    snapshot_write(world, &view, out);
    bool written = !extra.failed && !out->failed;
    camber_buffer_free(&extra);
    camber_sensors_destroy(own);
    return written || error_no_memory(&why->error);
}
