/* A cursor over a run: a world that is stepped with the recorded frames and checked against the
 * recorded hashes. It holds one chunk at a time, so its memory does not depend on the run's length.
 *
 *     playback *cursor = playback_open(store, &run, &error);
 *     playback_seek(cursor, 600, NULL, &error);
 *     while (playback_step(cursor, &listener, &error) == PLAYBACK_STEPPED)
 *         draw(playback_world(cursor));
 *
 * It uses its archive, so it belongs to the same thread and must be closed first. */
#ifndef REPLAYS_PLAY_PLAYBACK_H
#define REPLAYS_PLAY_PLAYBACK_H

#include "replays/store/archive.h"
#include "replays/store/run.h"

typedef struct playback playback;

/* Loads the run's scene. The cursor stands nowhere until a seek or a step, of which the first jumps
 * to the opening state. Fails as archive.h says. */
playback *playback_open(archive *store, const run_info *run, camber_error *error);
void playback_close(playback *cursor); /* takes NULL */

/* Goes to any tick of the run, forward or back, by simulating from the keyframe before it. The
 * listener, which may be NULL, hears only the step that produces `tick`. A tick outside the run or
 * in a gap is CAMBER_INVALID. After a failure the cursor may stand anywhere or nowhere. */
bool playback_seek(playback *cursor, uint64_t tick, const camber_listener *listener,
                   camber_error *error);

/* Takes up the keyframe at `tick` just as it was recorded. */
bool playback_restart(playback *cursor, uint64_t tick, camber_error *error);

typedef enum playback_move {
    PLAYBACK_STEPPED, /* by one tick */
    PLAYBACK_JUMPED,  /* to the first keyframe, or over a gap, which `error` describes */
    PLAYBACK_SKIPPED, /* past damage, which `error` describes, to the next keyframe that is whole */
    PLAYBACK_ENDED,   /* there is no more; the cursor has not moved */
    PLAYBACK_FAILED   /* `error` says why; nothing after this point can be played */
} playback_move;

playback_move playback_step(playback *cursor, const camber_listener *listener, camber_error *error);

/* Seeks to a tick of the run or, if that cannot be played, to the first after it that can. Returns
 * false if there is none. `trouble` describes what was in the way, and is otherwise left alone. */
bool playback_reach(playback *cursor, uint64_t tick, const camber_listener *listener,
                    camber_error *trouble);

/* Writes [{from, to, trouble}]: each stretch that playing would pass over for damage, by the ticks
 * on its two sides. It simulates nothing. `error` may not be NULL. */
bool playback_list_damage(archive *store, const run_info *run, camber_buffer *out,
                          camber_error *error);

/* It hears the script in those steps that a listener hears. */
void playback_set_log(playback *cursor, camber_log log);

/* The world is NULL while the cursor stands nowhere. It and the frame last until the next move.
 * Clone the world to drive on from here. */
const camber_world *playback_world(const playback *cursor);
const run_info *playback_run(const playback *cursor);
camber_scene *playback_scene(const playback *cursor);

/* The frame that produced this tick; NULL if the cursor came here by a keyframe. */
const camber_frame *playback_frame(const playback *cursor);

typedef struct playback_link {
    uint32_t late_inputs;   /* that arrived just before this tick */
    uint32_t round_trip_ms; /* 0 if it is not known */
} playback_link;

playback_link playback_link_of(const playback *cursor, uint32_t seat);

/* Whether this build has computed something else than was recorded, since the cursor last took up a
 * keyframe, and at which tick it first did. Playing goes on regardless. */
bool playback_diverged(const playback *cursor, uint64_t *tick);

/* The same, in words for people. */
bool playback_explain_divergence(const playback *cursor, camber_error *words);

#endif
