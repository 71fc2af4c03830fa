#include "server/batch/batch.h"

#include "core/math/random.h"
#include "server/batch/batch_state.h"
#include "server/load/first_vars.h"

#include <malloc.h>
#include <stdatomic.h>
#include <stdlib.h>

enum {
    BATCH_TRACK_BYTES_PER_M = 400, /* of a track that one world has to itself */
    BATCH_SMALL_WORLD_BYTES = 128 << 10,
    BATCH_RECYCLED_BYTES = 4 << 20,
    BATCH_BLOCKING_PRICE = 1000
};

/* ---- Its life ---- */

/* Sizes the batch up, and checks its names, by a world of its kind. A world is one block of memory.
 */
static bool batch_measure(batch *self, camber_error *error) {
    batch_plan *plan = &self->stage.plan;
    camber_scene_info scene = camber_scene_about(self->stage.scene);
    if (!plan->seats)
        plan->seats = scene.seats > plan->bots ? scene.seats : plan->bots + 1;
    camber_world *sample = camber_world_create(
        self->stage.scene, &(camber_world_options){.seats = plan->seats}, error);
    if (!sample)
        return false;
    self->world_bytes = malloc_usable_size(sample);
    self->draws_tracks = scene.seeded_track;
    self->drivers = batch_plan_drivers(plan);
    self->reading = camber_sensors_size(plan->sensors);
    if (scene.seeded_track)
        self->world_bytes += 2 * camber_value_size(camber_scene_document(self->stage.scene)) +
                             (size_t)camber_track_length(scene.track) * BATCH_TRACK_BYTES_PER_M;
    bool suits = camber_sensors_check(plan->sensors, sample, error) &&
                 batch_goals_check(&plan->goals, sample, error) &&
                 first_vars_read(sample, plan->first_vars, &self->stage.first_vars, error);
    plan->first_vars = (camber_value){0};
    camber_world_destroy(sample);
    return suits;
}

static bool batch_charge(batch *self, camber_error *error) {
    const batch_plan *plan = &self->stage.plan;
    uint64_t observed = (uint64_t)plan->worlds * self->drivers * self->reading * sizeof(float);
    if (observed > BATCH_MAX_OBSERVATION_BYTES)
        return error_set(error, CAMBER_LIMIT,
                         "a batch's observations may take %d bytes, and these would take %ju",
                         BATCH_MAX_OBSERVATION_BYTES, (uintmax_t)observed);
    uint64_t each = self->world_bytes + sizeof(batch_lane) + plan->seats * sizeof(episode_seat) +
                    (plan->record == BATCH_RECORD_CRASHES ? RECORDING_MAX_HELD_BYTES : 0);
    self->charged = each * plan->worlds + 4 * observed; /* twice here, and twice in a reply */
    return atomic_fetch_add(self->budget, self->charged) + self->charged <= BATCH_BUDGET_BYTES ||
           error_set(error, CAMBER_LIMIT,
                     "a server's batches may take %ju MiB in all, and this one needs %ju",
                     (uintmax_t)(BATCH_BUDGET_BYTES >> 20), (uintmax_t)(self->charged >> 20));
}

static bool batch_allocate(batch *self, camber_error *error) {
    size_t worlds = self->stage.plan.worlds, seats = self->stage.plan.seats;
    size_t rows = worlds * self->drivers,
           floats = rows * self->reading + 1; /* may have no sensors */
    self->seats = calloc(worlds * seats, sizeof *self->seats);
    self->observations = calloc(2 * floats + rows * (1 + BATCH_TERMS), sizeof(float));
    self->terminated = calloc(2 * worlds, 1);
    self->seeds = calloc(3 * worlds, sizeof(uint64_t));
    if (!self->seats || !self->observations || !self->terminated || !self->seeds ||
        !(self->lanes = calloc(worlds, sizeof *self->lanes)))
        return error_no_memory(error);
    self->final_observations = self->observations + floats;
    self->rewards = self->final_observations + floats;
    self->terms = self->rewards + rows;
    self->truncated = self->terminated + worlds;
    self->world_ticks = self->seeds + worlds;
    self->hashes = self->world_ticks + worlds;
    for (size_t i = 0; i < worlds; i++)
        self->lanes[i].episode = (episode){.stage = &self->stage, .seats = self->seats + i * seats};
    return true;
}

batch *batch_create(const batch_plan *plan, camber_scene *scene, recorder *writer,
                    _Atomic uint64_t *budget, camber_error *error) {
#ifdef __GLIBC__
    /* Else each episode's world is mapped and faulted in anew, which is most of a reset's cost. */
    mallopt(M_MMAP_THRESHOLD, BATCH_RECYCLED_BYTES);
    mallopt(M_TRIM_THRESHOLD, 2 * BATCH_RECYCLED_BYTES);
#endif
    batch *self = calloc(1, sizeof *self);
    if (!self) {
        camber_sensors_destroy(plan->sensors);
        error_no_memory(error);
        return NULL;
    }
    self->stage = (episode_stage){*plan, camber_scene_retain(scene),
                                  .recorder = plan->record ? writer : NULL};
    self->budget = budget;
    if (batch_measure(self, error) && batch_charge(self, error) && batch_allocate(self, error))
        return self;
    batch_destroy(self);
    return NULL;
}

void batch_destroy(batch *self) {
    if (!self)
        return;
    for (uint32_t i = 0; self->lanes && i < self->stage.plan.worlds; i++)
        episode_close(&self->lanes[i].episode);
    *self->budget -= self->charged;
    camber_sensors_destroy(self->stage.plan.sensors);
    camber_scene_release(self->stage.scene);
    camber_buffer_free(&self->stage.first_vars);
    free(self->lanes);
    free(self->seats);
    free(self->observations);
    free(self->terminated);
    free(self->seeds);
    free(self);
}

const batch_plan *batch_plan_of(const batch *self) {
    return &self->stage.plan;
}

/* ---- Work ---- */

uint64_t batch_price(const batch *self) {
    bool may_reopen = !self->ticks || self->stage.plan.auto_reset;
    if (self->stage.recorder ||
        (may_reopen && (self->draws_tracks || self->stage.plan.skip_countdown)))
        return BATCH_BLOCKING_PRICE + self->ticks;
    return (self->ticks + self->drivers) * (1 + self->world_bytes / BATCH_SMALL_WORLD_BYTES);
}

static void batch_observe(const batch *self, uint32_t index, float *observations) {
    for (uint32_t seat = 0; seat < self->drivers; seat++)
        camber_sensors_read(self->stage.plan.sensors, self->lanes[index].episode.world, seat,
                            observations + (index * self->drivers + seat) * self->reading);
}

/* A seed follows from the last one alone, so a world has the same life in any batch. */
static void batch_reopen(batch *self, batch_lane *lane) {
    camber_error error;
    if (episode_open(&lane->episode, lane->seed, &error))
        lane->seed = random_stream(lane->seed, 0) & CAMBER_MAX_SEED;
    else if (!atomic_exchange(&self->failed, true))
        self->error = error;
}

static void batch_pay(batch *self, uint32_t index) {
    const batch_terms *weights = &self->stage.plan.weights;
    for (size_t seat = 0; seat < self->drivers; seat++) {
        batch_terms earned = self->lanes[index].episode.seats[seat].earned;
        size_t row = index * self->drivers + seat;
        float terms[BATCH_TERMS] = {(float)earned.progress, (float)earned.contact,
                                    (float)earned.off_road};
        memcpy(self->terms + row * BATCH_TERMS, terms, sizeof terms);
        self->rewards[row] =
            (float)(weights->progress * earned.progress - weights->contact * earned.contact -
                    weights->off_road * earned.off_road + earned.game);
    }
}

static void batch_step(batch *self, uint32_t index) {
    batch_lane *lane = &self->lanes[index];
    episode *playing = &lane->episode;
    batch_reset auto_reset = self->stage.plan.auto_reset;
    bool resting = playing->ending && auto_reset == BATCH_RESET_NEXT_STEP;
    if (resting)
        batch_reopen(self, lane);
    lane->played = episode_play(playing, resting ? 0 : self->ticks);
    batch_pay(self, index);
    self->truncated[index] = playing->truncated;
    self->terminated[index] = playing->ending && !playing->truncated;
    if (playing->ending && lane->played) {
        lane->ended = episode_conclude(playing);
        batch_observe(self, index, self->final_observations);
    }
    if (playing->ending && auto_reset == BATCH_RESET_AT_ONCE)
        batch_reopen(self, lane);
}

void batch_work(batch *self, uint32_t index) {
    batch_lane *lane = &self->lanes[index];
    lane->played = 0;
    lane->ended.ending = NULL;
    lane->episode.failure.count = 0;
    if (self->ticks)
        batch_step(self, index);
    else if (lane->reopens)
        batch_reopen(self, lane);
    const camber_world *world = lane->episode.world;
    if (!world)
        return;
    if (self->ticks || lane->reopens)
        batch_observe(self, index, self->observations);
    self->seeds[index] = camber_world_seed(world);
    self->world_ticks[index] = camber_world_tick(world);
    if (self->wants_hashes)
        self->hashes[index] = camber_world_hash(world);
}

bool batch_check(const batch *self, camber_error *error) {
    if (self->failed)
        *error = self->error;
    return !self->failed;
}
