/* Scenes in an archive, each stored once under a digest of its binary form. A connection remembers
 * the last few, so many short runs of one scene encode or decode it once. Failures are sql.h's. */
#ifndef REPLAYS_STORE_STORED_SCENE_H
#define REPLAYS_STORE_STORED_SCENE_H

#include "replays/store/sql.h"

/* Returns the key of the scene's row, which it adds if need be. */
int64_t stored_scene_put(archive *store, camber_scene *scene);

/* Returns the scene of a run, for the caller to release. */
camber_scene *stored_scene_get(archive *store, int64_t run);

/* Checks the scene of a run without loading it, and returns the key of its row in `to`. */
int64_t stored_scene_copy(archive *from, int64_t run, archive *to);

void stored_scene_forget_all(archive *store);

#endif
