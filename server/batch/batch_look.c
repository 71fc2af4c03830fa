/* A snapshot of one world of a batch, for drawing it or finding out what a policy has done. */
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

bool batch_look(const batch *self, camber_value message, camber_buffer *out, refusal *why) {
    static const field_table table = REQUEST_TABLE(batch_glance, batch_glance_rows);
    const batch_plan *plan = &self->stage.plan;
    batch_glance asked;
    camber_sensors *own = NULL;
    if (!request_read(&table, message, &asked, why) ||
        !batch_look_within("world", asked.world, plan->worlds, why) ||
        !batch_look_within("seat", asked.seat, plan->seats, why) ||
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
