/* Writing what a batch is, and what its last order gave. */
#include "proto/snapshot/snapshot.h"
#include "server/batch/batch.h"
#include "server/batch/batch_state.h"
#include "server/message/put.h"

void batch_describe(const batch *self, camber_buffer *out) {
    const batch_plan *plan = &self->stage.plan;
    const camber_world *world = self->lanes[0].episode.world;
    camber_scene_info scene = camber_scene_about(self->stage.tracks.scenes[0]);
    camber_put_number(out, "worlds", plan->worlds);
    camber_put_number(out, "seats", plan->seats);
    camber_put_number(out, "drivers", (double)self->drivers);
    camber_put_number(out, "rules", camber_world_rules(world));
    camber_put_number(out, "tickRate", scene.tick_rate);
    camber_put_text(out, "handedness", scene.right_handed ? "right" : "left");
    size_t cars = camber_open_list(out, "cars");
    for (uint32_t seat = 0; seat < self->drivers; seat++)
        camber_put_text(out, NULL, camber_world_seat_id(world, seat));
    camber_close(out, cars);
    camber_put_number(out, "size", (double)self->reading);
    camber_sensors_describe(plan->sensors, "layout", out);
}

static void batch_report_ending(const batch *self, uint32_t index, camber_buffer *out) {
    const episode_summary *ended = &self->lanes[index].ended;
    size_t map = camber_open_map(out, NULL);
    camber_put_number(out, "world", index);
    camber_put_text(out, "reason", ended->ending);
    camber_put_number(out, "seed", (double)ended->seed);
    camber_put_number(out, "tick", (double)ended->tick);
    camber_put_text(out, "hash", snapshot_hash_of(ended->hash).text);
    put_text_or_null(out, "run", ended->run);
    if (self->stage.tracks.listed)
        camber_put_number(out, "track", ended->track);
    camber_close(out, map);
}

/* Closes up the final observations, which lie by world, to one for each ending. */
static void batch_report_endings(batch *self, camber_buffer *out) {
    size_t floats = self->drivers * self->reading, count = 0;
    size_t list = camber_open_list(out, "ended");
    for (uint32_t i = self->first; i < self->first + self->count; i++) {
        if (!self->lanes[i].ended.ending)
            continue;
        batch_report_ending(self, i, out);
        memmove(self->final_observations + count++ * floats, self->final_observations + i * floats,
                floats * sizeof(float));
    }
    camber_close(out, list);
    camber_put_bytes(out, "finalObservations", self->final_observations,
                     count * floats * sizeof(float));
}

static void batch_report_errors(const batch *self, camber_buffer *out) {
    size_t list = 0, count = 0;
    for (uint32_t i = self->first; i < self->first + self->count && count < BATCH_MAX_ERRORS; i++) {
        const episode *each = &self->lanes[i].episode;
        if (!each->failure.count)
            continue;
        if (!count++)
            list = camber_open_list(out, "errors");
        size_t map = camber_open_map(out, NULL);
        camber_put_number(out, "world", i);
        camber_put_number(out, "seed", (double)each->failure_seed);
        script_failure_write(&each->failure, out);
        camber_close(out, map);
    }
    if (count)
        camber_close(out, list);
}

/* Writes the part of an array that the order was for. */
static void batch_report_array(const batch *self, const char *key, const void *array,
                               size_t bytes_per_world, camber_buffer *out) {
    camber_put_bytes(out, key, (const char *)array + self->first * bytes_per_world,
                     self->count * bytes_per_world);
}

static void batch_report_seats(const batch *self, camber_buffer *out) {
    batch_report_array(self, "seatTerminated", self->seat_terminated, self->drivers, out);
    batch_report_array(self, "seatTruncated", self->seat_truncated, self->drivers, out);
    size_t list = camber_open_list(out, "seatsEnded");
    for (uint32_t world = self->first; world < self->first + self->count; world++) {
        for (uint32_t seat = 0; seat < self->drivers; seat++) {
            struct seat_ending ended = self->seat_endings[world * self->drivers + seat];
            if (!ended.reason)
                continue;
            size_t map = camber_open_map(out, NULL);
            camber_put_number(out, "world", world);
            camber_put_number(out, "seat", seat);
            camber_put_text(out, "reason", ended.reason);
            camber_put_number(out, "tick", (double)ended.tick);
            camber_close(out, map);
        }
    }
    camber_close(out, list);
}

void batch_report(batch *self, camber_buffer *out) {
    size_t column = self->drivers * sizeof(float);
    batch_report_array(self, "observations", self->observations, column * self->reading, out);
    batch_report_array(self, "seeds", self->seeds, sizeof *self->seeds, out);
    batch_report_array(self, "ticks", self->world_ticks, sizeof *self->world_ticks, out);
    if (self->stage.tracks.listed)
        batch_report_array(self, "tracks", self->tracks, sizeof *self->tracks, out);
    if (self->wants_hashes)
        batch_report_array(self, "hashes", self->hashes, sizeof *self->hashes, out);
    batch_report_errors(self, out);
    if (!self->ticks)
        return;
    batch_report_array(self, "rewards", self->rewards, column, out);
    batch_report_array(self, "terms", self->terms, column * BATCH_TERMS, out);
    batch_report_array(self, "terminated", self->terminated, 1, out);
    batch_report_array(self, "truncated", self->truncated, 1, out);
    if (self->stage.plan.each_seat)
        batch_report_seats(self, out);
    batch_report_endings(self, out);
}

uint64_t batch_ticks_played(const batch *self) {
    uint64_t played = 0;
    for (uint32_t i = self->first; i < self->first + self->count; i++)
        played += self->lanes[i].played;
    return played;
}
