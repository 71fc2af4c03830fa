#include "replays/play/playback.h"

#include "core/data/rules.h"
#include "replays/prune/retention.h"
#include "replays/store/chunk.h"
#include "replays/store/gap.h"
#include "replays/store/keyframe.h"
#include "replays/store/stored_scene.h"

#include <inttypes.h>
#include <stdlib.h>

struct playback {
    archive *store;
    run_info run;
    camber_scene *scene;
    camber_world *world;
    chunk_reader chunk; /* whose tick is the world's */
    bool stepped;       /* since the last keyframe */
    bool diverged;
    uint64_t diverged_at;
    camber_log log;
};

/* Hands the archive's failure on, with the run's name before it. */
static bool playback_check(playback *cursor, camber_error *error) {
    bool damaged = cursor->store->failure.status == CAMBER_DAMAGED;
    if (sql_check(cursor->store, error))
        return true;
    if (damaged && retention_overtook(cursor->store, &cursor->run))
        error_set(error, CAMBER_INVALID, "it was pruned while it was being read");
    return error_prefix(error, "run %s", cursor->run.id);
}

static bool playback_fail_row(playback *cursor) {
    return sql_fail(cursor->store, CAMBER_DAMAGED,
                    "its row is damaged: it does not describe what was recorded");
}

playback *playback_open(archive *store, const run_info *run, camber_error *error) {
    if (!run_check_frames(run, error))
        return NULL;
    playback *cursor = malloc(sizeof *cursor);
    if (!cursor) {
        error_no_memory(error);
        return NULL;
    }
    *cursor = (playback){
        .store = store, .run = *run, .chunk = {.seats = run->seats, .frame.rules = run->rules}};
    if (!rules_check(run->rules, &store->failure))
        error_prefix(&store->failure, "recorded by %s", run->build);
    cursor->scene = stored_scene_get(store, run->key);
    if (cursor->scene && (camber_scene_about(cursor->scene).tick_rate != run->tick_rate ||
                          camber_scene_about(cursor->scene).rules != run->rules ||
                          run->first_tick > run->last_tick || run->last_tick > CAMBER_MAX_SEED))
        playback_fail_row(cursor);
    if (playback_check(cursor, error))
        return cursor;
    playback_close(cursor);
    return NULL;
}

void playback_close(playback *cursor) {
    if (!cursor)
        return;
    chunk_free_reader(&cursor->chunk);
    camber_world_destroy(cursor->world);
    camber_scene_release(cursor->scene);
    free(cursor);
}

static void playback_compare(playback *cursor, bool same) {
    if (!same && !cursor->diverged) {
        cursor->diverged = true;
        cursor->diverged_at = cursor->chunk.tick;
    }
}

/* On failure the cursor stays where it is. */
static bool playback_take_up(playback *cursor, uint64_t tick) {
    const run_info *run = &cursor->run;
    camber_buffer body = {0};
    uint64_t hash;
    camber_world *world = keyframe_load(cursor->store, run->key, tick, &body, &hash)
                              ? keyframe_restore(cursor->store, cursor->scene, tick, &body)
                              : NULL;
    camber_buffer_free(&body);
    if (!world)
        return false;
    if (camber_world_seats(world) != run->seats || camber_world_seed(world) != run->seed ||
        camber_world_rules(world) != run->rules) {
        camber_world_destroy(world);
        return playback_fail_row(cursor);
    }
    camber_world_destroy(cursor->world);
    cursor->world = world;
    cursor->chunk.tick = cursor->chunk.span.to = tick;
    cursor->stepped = cursor->diverged = false;
    playback_compare(cursor, camber_world_hash(world) == hash);
    return true;
}

bool playback_restart(playback *cursor, uint64_t tick, camber_error *error) {
    playback_take_up(cursor, tick);
    return playback_check(cursor, error);
}

/* Returns false without a failure at a gap, which it describes. */
static bool playback_next_chunk(playback *cursor, gap *lost) {
    archive *store = cursor->store;
    chunk_reader *chunk = &cursor->chunk;
    uint64_t tick = chunk->tick;
    if (chunk_load(store, cursor->run.key, tick, chunk) && chunk->span.from == tick)
        return true;
    chunk->tick = chunk->span.to = tick;
    if (!sql_failed(store) && !gap_after(store, cursor->run.key, tick, lost))
        gap_fail_unexplained(store, cursor->run.key, tick, cursor->run.last_tick);
    return false;
}

static bool playback_advance(playback *cursor, const camber_listener *listener, gap *lost) {
    chunk_reader *chunk = &cursor->chunk;
    if ((chunk->tick == chunk->span.to && !playback_next_chunk(cursor, lost)) ||
        !chunk_next(cursor->store, chunk))
        return false;
    camber_world_set_log(cursor->world, listener ? cursor->log : (camber_log){0});
    camber_world_step(cursor->world, &chunk->frame, listener);
    cursor->stepped = true;
    uint64_t hash = camber_world_hash(cursor->world);
    playback_compare(cursor, chunk->tick == chunk->span.to ? hash == chunk->span.hash
                                                           : chunk_check_of(hash) == chunk->check);
    return true;
}

/* Takes up the first keyframe from `tick` on that is whole. */
static bool playback_skip_to(playback *cursor, uint64_t tick) {
    archive *store = cursor->store;
    while (keyframe_from(store, cursor->run.key, tick, &tick) && tick <= cursor->run.last_tick) {
        if (playback_take_up(cursor, tick++))
            return true;
        sql_check(store, NULL);
    }
    sql_check(store, NULL);
    return false;
}

/* Passes the damage that `error` describes, and adds what it costs: nothing can be played from
 * `first_lost` until the next keyframe. Returns false if there is none. */
static bool playback_pass_damage(playback *cursor, uint64_t first_lost, camber_error *error) {
    bool skipped = playback_skip_to(cursor, first_lost + (first_lost == cursor->run.first_tick));
    uint64_t last_lost = skipped ? cursor->chunk.tick - 1 : cursor->run.last_tick;
    if (error && first_lost <= last_lost) {
        camber_error cause = *error;
        error_set(error, cause.status, "%s; so ticks %" PRIu64 " to %" PRIu64 " cannot be played",
                  cause.message, first_lost, last_lost);
    }
    return skipped;
}

/* Goes on from where there is no frame: at the opening, at the gap `lost`, or after a failure. */
static playback_move playback_leap(playback *cursor, gap lost, camber_error *error) {
    const run_info *run = &cursor->run;
    if (!sql_failed(cursor->store) && playback_take_up(cursor, lost.to)) {
        if (lost.to != run->first_tick)
            error_set(error, CAMBER_INVALID,
                      "run %s has a gap: nothing was recorded between ticks %" PRIu64
                      " and %" PRIu64,
                      run->id, lost.from, lost.to);
        return PLAYBACK_JUMPED;
    }

    bool damaged = cursor->store->failure.status == CAMBER_DAMAGED;
    playback_check(cursor, error);
    if (!damaged)
        return PLAYBACK_FAILED;
    uint64_t first_lost = cursor->world ? cursor->chunk.tick + 1 : run->first_tick;
    return playback_pass_damage(cursor, first_lost, error) ? PLAYBACK_SKIPPED : PLAYBACK_FAILED;
}

playback_move playback_step(playback *cursor, const camber_listener *listener,
                            camber_error *error) {
    gap lost = {.to = cursor->run.first_tick};
    if (cursor->world && cursor->chunk.tick >= cursor->run.last_tick)
        return PLAYBACK_ENDED;
    if (cursor->world && playback_advance(cursor, listener, &lost))
        return PLAYBACK_STEPPED;
    return playback_leap(cursor, lost, error);
}

/* Passes a whole chunk, and leaves the world behind, so the cursor is good for nothing else. */
static playback_move playback_skim(playback *cursor, camber_error *error) {
    gap lost = {.to = cursor->run.first_tick};
    if (!cursor->world || !playback_next_chunk(cursor, &lost))
        return playback_leap(cursor, lost, error);
    cursor->chunk.tick = cursor->chunk.span.to;
    return PLAYBACK_STEPPED;
}

bool playback_list_damage(archive *store, const run_info *run, camber_buffer *out,
                          camber_error *error) {
    playback *cursor = playback_open(store, run, error);
    if (!cursor)
        return false;
    size_t list = camber_open_list(out, NULL);
    playback_move move = PLAYBACK_STEPPED;
    for (uint64_t from = run->first_tick; from < run->last_tick && move != PLAYBACK_FAILED;
         from = cursor->chunk.tick) {
        move = playback_skim(cursor, error);
        if (move != PLAYBACK_SKIPPED && move != PLAYBACK_FAILED)
            continue;
        size_t map = camber_open_map(out, NULL);
        camber_put_number(out, "from", (double)from);
        camber_put_number(out, "to",
                          (double)(move == PLAYBACK_SKIPPED ? cursor->chunk.tick : run->last_tick));
        camber_put_text(out, "trouble", error->message);
        camber_close(out, map);
    }
    camber_close(out, list);
    playback_close(cursor);
    return move != PLAYBACK_FAILED || error->status == CAMBER_DAMAGED;
}

/* Stands at or after the last whole keyframe before `tick`, moving only if that is nearer. */
static bool playback_approach(playback *cursor, uint64_t tick) {
    archive *store = cursor->store;
    camber_error nearest = {CAMBER_OK, ""};
    for (uint64_t at = tick; keyframe_before(store, cursor->run.key, at, &at);) {
        if (cursor->world && cursor->chunk.tick >= at && cursor->chunk.tick < tick)
            return true;
        if (playback_take_up(cursor, at))
            return true;
        if (store->failure.status != CAMBER_DAMAGED)
            return false;
        sql_check(store, nearest.status ? NULL : &nearest);
    }
    if (nearest.status)
        return sql_fail(store, nearest.status, "%s", nearest.message);
    return sql_fail(store, CAMBER_DAMAGED, "it is damaged: its opening state is missing");
}

static bool playback_simulate_to(playback *cursor, uint64_t tick, const camber_listener *listener) {
    gap lost = {0};
    if (!playback_approach(cursor, tick))
        return false;
    while (cursor->chunk.tick < tick)
        if (!playback_advance(cursor, cursor->chunk.tick + 1 == tick ? listener : NULL, &lost))
            return sql_fail(cursor->store, CAMBER_INVALID,
                            "tick %" PRIu64 " lies in a gap: nothing was recorded between ticks "
                            "%" PRIu64 " and %" PRIu64,
                            tick, lost.from, lost.to);
    return true;
}

/* A scout does the passing, so that the cursor stays short of the damage. */
static void playback_name_loss(const playback *cursor, uint64_t sought, camber_error *error) {
    playback scout = {.store = cursor->store, .run = cursor->run, .scene = cursor->scene};
    bool set_out = cursor->world && cursor->chunk.tick < sought;
    playback_pass_damage(&scout, set_out ? cursor->chunk.tick + 1 : cursor->run.first_tick, error);
    camber_world_destroy(scout.world);
}

bool playback_seek(playback *cursor, uint64_t tick, const camber_listener *listener,
                   camber_error *error) {
    const run_info *run = &cursor->run;
    if (tick < run->first_tick || tick > run->last_tick)
        return error_set(error, CAMBER_INVALID,
                         "run %s has ticks %" PRIu64 " to %" PRIu64 ", and no tick %" PRIu64,
                         run->id, run->first_tick, run->last_tick, tick);
    if (tick == run->first_tick)
        return playback_restart(cursor, tick, error);
    /* Even a tick with a keyframe is simulated if it can be, for its events and its frame. */
    if (playback_simulate_to(cursor, tick, listener))
        return true;
    camber_error why;
    playback_check(cursor, &why);
    if (playback_restart(cursor, tick, NULL))
        return true;
    if (error && why.status == CAMBER_DAMAGED)
        playback_name_loss(cursor, tick, &why);
    return error_set(error, why.status, "%s", why.message);
}

bool playback_reach(playback *cursor, uint64_t tick, const camber_listener *listener,
                    camber_error *trouble) {
    if (playback_seek(cursor, tick, listener, trouble))
        return true;
    /* A seek that fails stops short of the cause, which the next step then passes. */
    do {
        playback_move move = playback_step(cursor, NULL, trouble);
        if (move == PLAYBACK_ENDED || move == PLAYBACK_FAILED)
            return false;
    } while (cursor->chunk.tick < tick);
    return true;
}

void playback_set_log(playback *cursor, camber_log log) {
    cursor->log = log;
}

const camber_world *playback_world(const playback *cursor) {
    return cursor->world;
}

const run_info *playback_run(const playback *cursor) {
    return &cursor->run;
}

camber_scene *playback_scene(const playback *cursor) {
    return cursor->scene;
}

const camber_frame *playback_frame(const playback *cursor) {
    return cursor->stepped ? &cursor->chunk.frame : NULL;
}

playback_link playback_link_of(const playback *cursor, uint32_t seat) {
    const chunk_links *links = &cursor->chunk.links;
    if (!cursor->stepped || seat >= cursor->run.seats)
        return (playback_link){0};
    return (playback_link){links->late_inputs[seat], links->round_trip_ms[seat]};
}

bool playback_diverged(const playback *cursor, uint64_t *tick) {
    if (cursor->diverged && tick)
        *tick = cursor->diverged_at;
    return cursor->diverged;
}

bool playback_explain_divergence(const playback *cursor, camber_error *words) {
    if (cursor->diverged)
        error_set(words, CAMBER_MISMATCH,
                  "run %s: from tick %" PRIu64 " on, this build computes something else than "
                  "build %s recorded",
                  cursor->run.id, cursor->diverged_at, cursor->run.build);
    return cursor->diverged;
}
