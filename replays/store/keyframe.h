/* A keyframe: a state from which a run can be played on. Failures are sql.h's. */
#ifndef REPLAYS_STORE_KEYFRAME_H
#define REPLAYS_STORE_KEYFRAME_H

#include "replays/store/sql.h"

enum { KEYFRAME_SECONDS = 60 }; /* between two */

/* Appends a keyframe's body. A `fresh` world is kept as the options that made it. */
void keyframe_write(const camber_world *world, bool fresh, camber_buffer *out);

void keyframe_store(archive *store, int64_t run, uint64_t tick, uint64_t hash, const uint8_t *body,
                    size_t size);

/* Finds the tick of the run's last keyframe before `tick`, or of its first from `tick` on. */
bool keyframe_before(archive *store, int64_t run, uint64_t tick, uint64_t *found);
bool keyframe_from(archive *store, int64_t run, uint64_t tick, uint64_t *found);

/* Checks the keyframe at `tick`, and gives its body and the hash that was recorded there. */
bool keyframe_load(archive *store, int64_t run, uint64_t tick, camber_buffer *body, uint64_t *hash);

/* Whether the run has a keyframe at tick 0, of a world as camber_world_create made it. */
bool keyframe_is_fresh(archive *store, int64_t run);

/* Returns the world that a body holds, for the caller to destroy. */
camber_world *keyframe_restore(archive *store, camber_scene *scene, uint64_t tick,
                               const camber_buffer *body);

#endif
