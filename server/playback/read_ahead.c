#include "server/playback/read_ahead.h"

#include <stdlib.h>

enum { REEL_TICKS = 256, REEL_BYTES = 256 << 10 };

void reel_free(reel *self) {
    camber_world_destroy(self->opening);
    event_log_free(&self->events);
    camber_buffer_free(&self->cast);
    camber_frame_free(&self->frame);
    camber_buffer_free(&self->frames);
    *self = (reel){0};
}

/* ---- On a worker ---- */

static uint64_t projector_tick(const projector *self) {
    return camber_world_tick(playback_world(self->cursor));
}

static bool projector_same_scene(const camber_world *one, const camber_world *other) {
    camber_buffer a = {0}, b = {0};
    camber_world_describe(one, &a);
    camber_world_describe(other, &b);
    bool same = !a.failed && !b.failed && a.size == b.size && memcmp(a.data, b.data, a.size) == 0;
    camber_buffer_free(&a);
    camber_buffer_free(&b);
    return same;
}

/* Names are no reason to stop playing, so a seat that cannot be read has none. */
static void projector_cast(projector *self) {
    const camber_world *world = playback_world(self->cursor);
    self->cast_until = UINT64_MAX;
    for (uint32_t i = 0; i < self->run.seats; i++) {
        catalog_seat seat;
        catalog_seat_at(self->store, &self->run, camber_world_seat_id(world, i),
                        projector_tick(self), &seat, NULL);
        self->cast_until = seat.until < self->cast_until ? seat.until : self->cast_until;
        camber_buffer_append(&self->reel.cast, &seat, sizeof seat);
    }
}

/* Notes a divergence once, unless there is other trouble to tell of first. */
static void projector_watch(projector *self) {
    if (!self->diverged && !self->trouble.status)
        self->diverged = playback_explain_divergence(self->cursor, &self->trouble);
}

static void projector_begin_reel(projector *self) {
    reel *out = &self->reel;
    const camber_world *world = playback_world(self->cursor);
    const camber_frame *frame = playback_frame(self->cursor);
    out->frame.rules = self->run.rules;
    if (frame)
        memcpy(out->frame.inputs, frame->inputs, sizeof frame->inputs);
    if (self->jumped) {
        out->opening = camber_world_clone(world);
        out->restaged = !self->shown || !projector_same_scene(world, self->shown);
        self->diverged = false;
        projector_watch(self);
    }
    if (self->jumped || projector_tick(self) >= self->cast_until)
        projector_cast(self);
    out->trouble = self->trouble;
    self->trouble.status = CAMBER_OK;
}

/* Returns whether the reel may go on after this move. */
static bool projector_step(projector *self, camber_input *previous) {
    playback_move move = playback_step(self->cursor, NULL, &self->trouble);
    self->jumped = move == PLAYBACK_JUMPED || move == PLAYBACK_SKIPPED;
    self->ended = move == PLAYBACK_ENDED || move == PLAYBACK_FAILED;
    if (move != PLAYBACK_STEPPED)
        return false;
    const camber_frame *frame = playback_frame(self->cursor);
    camber_frame_encode(frame, previous, self->run.seats, &self->reel.frames);
    memcpy(previous, frame->inputs, sizeof frame->inputs);
    projector_watch(self);
    return !self->trouble.status && projector_tick(self) < self->cast_until &&
           self->reel.frames.size < REEL_BYTES;
}

static void projector_fill(projector *self) {
    reel *out = &self->reel;
    camber_input previous[CAMBER_MAX_SEATS];
    projector_begin_reel(self);
    bool whole = !self->jumped || out->opening;
    self->jumped = false;
    out->last = self->ended || projector_tick(self) >= self->run.last_tick;
    memcpy(previous, out->frame.inputs, sizeof previous);
    for (int ticks = 0; !out->last && ticks < REEL_TICKS && projector_step(self, previous);)
        ticks++;
    if (whole && !out->frames.failed && !out->cast.failed && !out->events.bytes.failed)
        return;
    reel_free(out);
    out->last = true;
    error_no_memory(&out->trouble);
}

/* Returns false if the cursor stands nowhere. */
static bool projector_reach(projector *self, uint64_t tick) {
    camber_listener listener = event_log_listener(&self->reel.events);
    self->trouble.status = CAMBER_OK;
    self->ended = !playback_reach(self->cursor, tick, &listener, &self->trouble);
    self->jumped = true;
    return playback_world(self->cursor) != NULL;
}

static void projector_on_worker(job *work) {
    projector *self = OWNER_OF(work, projector, job);
    reel_free(&self->reel);
    if (self->seeking)
        projector_reach(self, self->target);
    projector_fill(self);
    camber_world_destroy(self->shown);
    self->shown = NULL;
}

projector *projector_open(archive *store, const run_info *run, camber_error *error) {
    projector *self = calloc(1, sizeof *self);
    if (!self) {
        archive_close(store);
        error_no_memory(error);
        return NULL;
    }
    self->store = store;
    self->run = *run;
    if (catalog_describe(store, run, &self->about, &self->reel.trouble) &&
        (self->cursor = playback_open(store, run, &self->reel.trouble))) {
        if (projector_reach(self, run->first_tick))
            projector_fill(self);
        else
            self->reel.trouble = self->trouble;
    }
    if (self->reel.opening)
        return self;
    error_set(error, self->reel.trouble.status, "%s", self->reel.trouble.message);
    projector_close(self);
    return NULL;
}

static void projector_release(job *work) {
    projector *self = OWNER_OF(work, projector, job);
    reel_free(&self->reel);
    camber_buffer_free(&self->about);
    playback_close(self->cursor);
    archive_close(self->store);
}

static void projector_free(job *work) {
    free(OWNER_OF(work, projector, job));
}

void projector_close(projector *self) {
    if (self)
        projector_release(&self->job);
    free(self);
}

/* ---- On the lane's thread ---- */

static void projector_on_loop(job *work) {
    projector *self = OWNER_OF(work, projector, job);
    self->busy = self->seeking = false;
    if (self->abandoned)
        projector_abandon(self);
    else
        self->ready(self->context);
}

void projector_read_on(projector *self) {
    self->busy = true;
    self->job = (job){.work = projector_on_worker, .done = projector_on_loop};
    job_submit(self->lane, &self->job);
}

void projector_seek(projector *self, uint64_t tick, const camber_world *shown) {
    self->seeking = true;
    self->target = tick;
    self->shown = camber_world_clone(shown);
    projector_read_on(self);
}

void projector_abandon(projector *self) {
    self->abandoned = true;
    if (self->busy)
        return;
    self->job = (job){.work = projector_release, .done = projector_free};
    job_submit(self->lane, &self->job);
}
