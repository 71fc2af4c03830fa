/* Writing what a batch is, and what its last order gave. */
#include "proto/snapshot/snapshot.h"
#include "server/batch/batch.h"
#include "server/batch/batch_state.h"
#include "server/message/put.h"

void batch_describe(const batch *self, camber_buffer *out) {
    const batch_plan *plan = &self->stage.plan;
    const camber_world *world = self->lanes[0].episode.world;
    camber_scene_info scene = camber_scene_about(self->stage.scene);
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

static void batch_report_ending(const episode_summary *ended, uint32_t index, camber_buffer *out) {
    size_t map = camber_open_map(out, NULL);
    camber_put_number(out, "world", index);
    camber_put_text(out, "reason", ended->ending);
    camber_put_number(out, "seed", (double)ended->seed);
    camber_put_number(out, "tick", (double)ended->tick);
    camber_put_text(out, "hash", snapshot_hash_of(ended->hash).text);
    put_text_or_null(out, "run", ended->run);
    camber_close(out, map);
}

/* Closes up the final observations, which lie by world, to one for each ending. */
static void batch_report_endings(batch *self, camber_buffer *out) {
    size_t floats = self->drivers * self->reading, count = 0;
    size_t list = camber_open_list(out, "ended");
    for (uint32_t i = 0; i < self->stage.plan.worlds; i++) {
        if (!self->lanes[i].ended.ending)
            continue;
        batch_report_ending(&self->lanes[i].ended, i, out);
        memmove(self->final_observations + count++ * floats, self->final_observations + i * floats,
                floats * sizeof(float));
    }
    camber_close(out, list);
    camber_put_bytes(out, "finalObservations", self->final_observations,
                     count * floats * sizeof(float));
}

static void batch_report_errors(const batch *self, camber_buffer *out) {
    size_t list = 0, count = 0;
    for (uint32_t i = 0; i < self->stage.plan.worlds && count < BATCH_MAX_ERRORS; i++) {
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

void batch_report(batch *self, camber_buffer *out) {
    size_t worlds = self->stage.plan.worlds, column = worlds * self->drivers * sizeof(float);
    camber_put_bytes(out, "observations", self->observations, column * self->reading);
    camber_put_bytes(out, "seeds", self->seeds, worlds * sizeof *self->seeds);
    camber_put_bytes(out, "ticks", self->world_ticks, worlds * sizeof *self->world_ticks);
    if (self->wants_hashes)
        camber_put_bytes(out, "hashes", self->hashes, worlds * sizeof *self->hashes);
    batch_report_errors(self, out);
    if (!self->ticks)
        return;
    camber_put_bytes(out, "rewards", self->rewards, column);
    camber_put_bytes(out, "terms", self->terms, column * BATCH_TERMS);
    camber_put_bytes(out, "terminated", self->terminated, worlds);
    camber_put_bytes(out, "truncated", self->truncated, worlds);
    batch_report_endings(self, out);
}

uint64_t batch_ticks_played(const batch *self) {
    uint64_t played = 0;
    for (uint32_t i = 0; i < self->stage.plan.worlds; i++)
        played += self->lanes[i].played;
    return played;
}
