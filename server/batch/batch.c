#include "server/batch/batch.h"

#include "core/world/world.h"
#include "server/batch/batch_referee.h"
#include "server/batch/batch_state.h"
#include "server/load/first_vars.h"

#include <inttypes.h>
#include <malloc.h>
#include <stdatomic.h>
#include <stdlib.h>

enum { BATCH_SMALL_WORLD_BYTES = 128 << 10, BATCH_RECYCLED_BYTES = 4 << 20 };

/* ---- Its life ---- */

/* A listed track brings no car of its own, so the scene's may be far too big for it. */
static bool batch_check_lane(const camber_world *sample, camber_error *error) {
    const entity *car = world_entity(sample, 0);
    double lane_m = car->road.right - car->road.left, car_m = 2 * car->hull.half_width;
    return car_m <= lane_m ||
           error_set(error, CAMBER_INVALID,
                     "the lane is %.3g m wide and the scene's car %.3g m; scale the track up, or "
                     "take a scene with a smaller car",
                     lane_m, car_m);
}

/* Sizes the batch up by a world of each track, which is one block of memory, and checks its names
 * by the first. */
static bool batch_sample(batch *self, uint32_t track, camber_value first_vars,
                         camber_error *error) {
    const batch_plan *plan = &self->stage.plan;
    camber_scene *scene = self->stage.tracks.scenes[track];
    camber_world *sample =
        camber_world_create(scene, &(camber_world_options){.seats = plan->seats}, error);
    bool listed = self->stage.tracks.listed;
    if (!sample || (listed && !batch_check_lane(sample, error))) {
        camber_world_destroy(sample);
        return listed && error_prefix(error, "tracks[%u]", track);
    }
    bool drawn = camber_scene_about(scene).seeded_track;
    size_t bytes = malloc_usable_size(sample) + (drawn ? batch_tracks_bytes_of(scene) : 0);
    self->world_bytes = bytes > self->world_bytes ? bytes : self->world_bytes;
    self->draws_tracks |= drawn;
    bool suits = track > 0 || (camber_sensors_check(plan->sensors, sample, error) &&
                               batch_goals_check(&plan->goals, sample, error) &&
                               first_vars_read(sample, first_vars, &self->stage.first_vars, error));
    camber_world_destroy(sample);
    return suits;
}

static bool batch_measure(batch *self, camber_value request, camber_error *error) {
    batch_plan *plan = &self->stage.plan;
    uint32_t authored = camber_scene_about(self->stage.tracks.scenes[0]).seats;
    if (!plan->seats)
        plan->seats = authored > plan->bots ? authored : plan->bots + 1;
    self->drivers = batch_plan_drivers(plan);
    self->reading = camber_sensors_size(plan->sensors);
    for (uint32_t track = 0; track < self->stage.tracks.count; track++)
        if (!batch_sample(self, track, camber_get(request, "vars"), error))
            return false;
    return true;
}

static bool batch_keep_opening(batch *self, camber_value request, camber_error *error) {
    request_copy(request, (const char *const[]){"scene", "tracks", "token", NULL}, &self->request);
    self->usual = opening_of_batch(&self->stage.plan, camber_value_in(&self->request));
    return !self->request.failed || error_no_memory(error);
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
    /* Observations are held twice here, and twice in a reply. */
    self->charged =
        each * plan->worlds + 4 * observed + self->stage.tracks.bytes + self->request.size;
    return atomic_fetch_add(self->budget, self->charged) + self->charged <= BATCH_BUDGET_BYTES ||
           error_set(error, CAMBER_LIMIT,
                     "a server's batches may take %ju MiB in all, and this one needs %ju",
                     (uintmax_t)(BATCH_BUDGET_BYTES >> 20), (uintmax_t)(self->charged >> 20));
}

static bool batch_allocate(batch *self, camber_error *error) {
    size_t worlds = self->stage.plan.worlds, rows = worlds * self->drivers;
    size_t floats = rows * self->reading + 1; /* may have no sensors */
    self->observations = calloc(2 * floats + rows * (1 + BATCH_TERMS), sizeof(float));
    self->terminated = calloc(2 * (worlds + rows), 1);
    self->seeds = calloc(3 * worlds, sizeof *self->seeds);
    self->inputs = calloc(rows, sizeof *self->inputs);
    self->tracks = calloc(worlds, sizeof *self->tracks);
    self->seat_endings = calloc(rows, sizeof *self->seat_endings);
    if (!self->observations || !self->terminated || !self->seeds || !self->tracks ||
        !self->inputs || !self->seat_endings ||
        !(self->lanes = calloc(worlds, sizeof *self->lanes)))
        return error_no_memory(error);
    self->final_observations = self->observations + floats;
    self->rewards = self->final_observations + floats;
    self->terms = self->rewards + rows;
    self->truncated = self->terminated + worlds;
    self->seat_terminated = self->truncated + worlds;
    self->seat_truncated = self->seat_terminated + rows;
    self->world_ticks = self->seeds + worlds;
    self->hashes = self->world_ticks + worlds;
    for (size_t i = 0; i < worlds; i++)
        self->lanes[i].episode =
            (episode){.stage = &self->stage,
                      .inputs = self->inputs + i * self->drivers,
                      .observations = self->observations + i * self->drivers * self->reading};
    return true;
}

batch *batch_create(const batch_plan *plan, camber_value request, const char *folder,
                    recorder *writer, _Atomic uint64_t *budget, camber_error *error) {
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
    self->stage = (episode_stage){*plan, .recorder = plan->record ? writer : NULL};
    self->budget = budget;
    if (batch_tracks_load(&self->stage.tracks, request, folder, plan->rules, error) &&
        batch_measure(self, request, error) && batch_keep_opening(self, request, error) &&
        batch_charge(self, error) && batch_allocate(self, error))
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
    batch_tracks_free(&self->stage.tracks);
    camber_buffer_free(&self->request);
    camber_buffer_free(&self->reset_request);
    camber_buffer_free(&self->stage.first_vars);
    free(self->lanes);
    free(self->inputs);
    free(self->tracks);
    free(self->seat_endings);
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
    return (self->ticks + self->drivers) * (1 + self->world_bytes / BATCH_SMALL_WORLD_BYTES);
}

bool batch_may_block(const batch *self) {
    bool may_reopen = !self->ticks || self->stage.plan.auto_reset;
    const opening *how = self->ticks ? &self->usual : &self->reset;
    bool opens_slowly = self->draws_tracks || self->stage.plan.skip_countdown ||
                        opening_has_setup(how) || how->state.at;
    return self->stage.recorder || (may_reopen && opens_slowly);
}

/* A seed follows from the last one alone, so a world has the same life in any batch. */
static void batch_reopen(batch *self, batch_lane *lane, const opening *how, uint64_t seed) {
    camber_error error;
    if (opening_open(&lane->episode, how, seed, &error)) {
        lane->next_seed = draw_stream(seed, DRAW_NEXT_SEED) & CAMBER_MAX_SEED;
        lane->changed = true;
    } else if (!atomic_exchange(&self->failed, true)) {
        error_set(&self->error, error.status, "%s (world %td, seed %" PRIu64 ")", error.message,
                  lane - self->lanes, seed);
    }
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

static void batch_flag_seats(batch *self, uint32_t index, uint64_t since_tick) {
    for (size_t number = 0; number < self->drivers; number++) {
        const episode_seat *seat = &self->lanes[index].episode.seats[number];
        size_t row = index * self->drivers + number;
        self->seat_truncated[row] = seat->truncated;
        self->seat_terminated[row] = seat->ending && !seat->truncated;
        self->seat_endings[row] = (struct seat_ending){
            seat->last_tick > since_tick ? seat->ending : NULL, seat->last_tick};
    }
}

static void batch_step(batch *self, uint32_t index) {
    batch_lane *lane = &self->lanes[index];
    episode *playing = &lane->episode;
    batch_reset auto_reset = self->stage.plan.auto_reset;
    bool resting = playing->ending && auto_reset == BATCH_RESET_NEXT_STEP;
    if (resting)
        batch_reopen(self, lane, &self->usual, lane->next_seed);
    lane->played = episode_play(playing, resting ? 0 : self->ticks, self->autopilot);
    referee_observe(playing);
    batch_pay(self, index);
    self->truncated[index] = playing->truncated;
    self->terminated[index] = playing->ending && !playing->truncated;
    if (self->stage.plan.each_seat)
        batch_flag_seats(self, index, camber_world_tick(playing->world) - lane->played);
    if (playing->ending && lane->played) {
        size_t floats = self->drivers * self->reading;
        lane->ended = episode_conclude(playing);
        memcpy(self->final_observations + index * floats, playing->observations,
               floats * sizeof(float));
    }
    if (playing->ending && auto_reset == BATCH_RESET_AT_ONCE) {
        batch_reopen(self, lane, &self->usual, lane->next_seed);
        referee_observe(playing);
    }
}

uint32_t batch_work_count(const batch *self) {
    return self->count;
}

void batch_work(batch *self, uint32_t number) {
    uint32_t index = self->first + (self->backward ? self->count - 1 - number : number);
    batch_lane *lane = &self->lanes[index];
    lane->played = 0;
    lane->changed = self->ticks > 0;
    lane->ended.ending = NULL;
    lane->episode.failure.count = 0;
    if (self->ticks)
        batch_step(self, index);
    else if (lane->reopens && !self->failed)
        batch_reopen(self, lane, &self->reset, lane->asked_seed);
    const camber_world *world = lane->episode.world;
    if (!world)
        return;
    if (!self->ticks && lane->reopens)
        referee_observe(&lane->episode);
    self->seeds[index] = camber_world_seed(world);
    self->world_ticks[index] = camber_world_tick(world);
    self->tracks[index] = lane->episode.track;
    if (self->wants_hashes)
        self->hashes[index] = camber_world_hash(world);
}

bool batch_conclude(batch *self, camber_error *error) {
    for (uint32_t i = 0; (self->failed || self->unreported) && i < self->count; i++) {
        batch_lane *lane = &self->lanes[self->first + i];
        if (lane->changed && lane->unreported != self->failed) {
            lane->unreported = self->failed;
            self->unreported += self->failed ? 1 : -1;
        }
    }
    if (self->failed)
        *error = self->error;
    return !self->failed;
}
