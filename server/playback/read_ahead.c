#include "server/playback/read_ahead.h"

#include <stdlib.h>

enum { BLOCK_TICKS = 256, BLOCK_BYTES = 256 << 10 };

void frame_block_free(frame_block *self) {
    camber_world_destroy(self->opening);
    event_log_free(&self->events);
    camber_buffer_free(&self->seating);
    camber_frame_free(&self->frame);
    camber_buffer_free(&self->frames);
    *self = (frame_block){0};
}

/* ---- On a worker ---- */

static uint64_t read_ahead_tick(const read_ahead *self) {
    return camber_world_tick(playback_world(self->player));
}

static bool read_ahead_same_scene(const camber_world *one, const camber_world *other) {
    camber_buffer a = {0}, b = {0};
    camber_world_describe(one, &a);
    camber_world_describe(other, &b);
    bool same = !a.failed && !b.failed && a.size == b.size && memcmp(a.data, b.data, a.size) == 0;
    camber_buffer_free(&a);
    camber_buffer_free(&b);
    return same;
}

/* Names are no reason to stop playing, so a seat that cannot be read has none. */
static void read_ahead_seating(read_ahead *self) {
    const camber_world *world = playback_world(self->player);
    self->seating_until = UINT64_MAX;
    for (uint32_t i = 0; i < self->run.seats; i++) {
        catalog_seat seat;
        catalog_seat_at(self->store, &self->run, camber_world_seat_id(world, i),
                        read_ahead_tick(self), &seat, NULL);
        self->seating_until = seat.until < self->seating_until ? seat.until : self->seating_until;
        camber_buffer_append(&self->block.seating, &seat, sizeof seat);
    }
}

/* Notes a divergence once, unless there is other trouble to tell of first. */
static void read_ahead_watch(read_ahead *self) {
    if (!self->diverged && !self->trouble.status)
        self->diverged = playback_explain_divergence(self->player, &self->trouble);
}

static void read_ahead_begin_block(read_ahead *self) {
    frame_block *out = &self->block;
    const camber_world *world = playback_world(self->player);
    const camber_frame *frame = playback_frame(self->player);
    out->frame.rules = self->run.rules;
    if (frame)
        memcpy(out->frame.inputs, frame->inputs, sizeof frame->inputs);
    if (self->jumped) {
        out->opening = camber_world_clone(world);
        out->new_scene = !self->shown || !read_ahead_same_scene(world, self->shown);
        self->diverged = false;
        read_ahead_watch(self);
    }
    if (self->jumped || read_ahead_tick(self) >= self->seating_until)
        read_ahead_seating(self);
    out->trouble = self->trouble;
    self->trouble.status = CAMBER_OK;
}

/* Returns whether the block may go on after this move. */
static bool read_ahead_step(read_ahead *self, camber_input *previous) {
    playback_move move = playback_step(self->player, NULL, &self->trouble);
    self->jumped = move == PLAYBACK_JUMPED || move == PLAYBACK_SKIPPED;
    self->ended = move == PLAYBACK_ENDED || move == PLAYBACK_FAILED;
    if (move != PLAYBACK_STEPPED)
        return false;
    const camber_frame *frame = playback_frame(self->player);
    camber_frame_encode(frame, previous, self->run.seats, &self->block.frames);
    memcpy(previous, frame->inputs, sizeof frame->inputs);
    read_ahead_watch(self);
    return !self->trouble.status && read_ahead_tick(self) < self->seating_until &&
           self->block.frames.size < BLOCK_BYTES;
}

static void read_ahead_fill(read_ahead *self) {
    frame_block *out = &self->block;
    camber_input previous[CAMBER_MAX_SEATS];
    read_ahead_begin_block(self);
    bool whole = !self->jumped || out->opening;
    self->jumped = false;
    out->last = self->ended || read_ahead_tick(self) >= self->run.last_tick;
    memcpy(previous, out->frame.inputs, sizeof previous);
    for (int ticks = 0; !out->last && ticks < BLOCK_TICKS && read_ahead_step(self, previous);)
        ticks++;
    if (whole && !out->frames.failed && !out->seating.failed && !out->events.bytes.failed)
        return;
    frame_block_free(out);
    out->last = true;
    error_no_memory(&out->trouble);
}

/* Returns false if the cursor stands nowhere. */
static bool read_ahead_reach(read_ahead *self, uint64_t tick) {
    camber_listener listener = event_log_listener(&self->block.events);
    self->trouble.status = CAMBER_OK;
    self->ended = !playback_reach(self->player, tick, &listener, &self->trouble);
    self->jumped = true;
    return playback_world(self->player) != NULL;
}

static void read_ahead_on_worker(job *work) {
    read_ahead *self = OWNER_OF(work, read_ahead, job);
    frame_block_free(&self->block);
    if (self->seeking)
        read_ahead_reach(self, self->target);
    read_ahead_fill(self);
    camber_world_destroy(self->shown);
    self->shown = NULL;
}

read_ahead *read_ahead_open(archive *store, const run_info *run, camber_error *error) {
    read_ahead *self = calloc(1, sizeof *self);
    if (!self) {
        archive_close(store);
        error_no_memory(error);
        return NULL;
    }
    self->store = store;
    self->run = *run;
    if (catalog_describe(store, run, &self->about, &self->block.trouble) &&
        (self->player = playback_open(store, run, &self->block.trouble))) {
        if (read_ahead_reach(self, run->first_tick))
            read_ahead_fill(self);
        else
            self->block.trouble = self->trouble;
    }
    if (self->block.opening)
        return self;
    error_set(error, self->block.trouble.status, "%s", self->block.trouble.message);
    read_ahead_close(self);
    return NULL;
}

static void read_ahead_release(job *work) {
    read_ahead *self = OWNER_OF(work, read_ahead, job);
    frame_block_free(&self->block);
    camber_buffer_free(&self->about);
    playback_close(self->player);
    archive_close(self->store);
}

static void read_ahead_free(job *work) {
    free(OWNER_OF(work, read_ahead, job));
}

void read_ahead_close(read_ahead *self) {
    if (self)
        read_ahead_release(&self->job);
    free(self);
}

/* ---- On the lane's thread ---- */

static void read_ahead_on_loop(job *work) {
    read_ahead *self = OWNER_OF(work, read_ahead, job);
    self->busy = self->seeking = false;
    if (self->abandoned)
        read_ahead_abandon(self);
    else
        self->ready(self->context);
}

void read_ahead_read_on(read_ahead *self) {
    self->busy = true;
    self->job = (job){.work = read_ahead_on_worker, .done = read_ahead_on_loop};
    job_submit(self->lane, &self->job);
}

void read_ahead_seek(read_ahead *self, uint64_t tick, const camber_world *shown) {
    self->seeking = true;
    self->target = tick;
    self->shown = camber_world_clone(shown);
    read_ahead_read_on(self);
}

void read_ahead_abandon(read_ahead *self) {
    self->abandoned = true;
    if (self->busy)
        return;
    self->job = (job){.work = read_ahead_release, .done = read_ahead_free};
    job_submit(self->lane, &self->job);
}
