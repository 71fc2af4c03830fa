/* Feeding a run's frames to another scene or other rules, as a new run whose parent it is.
 *
 * A run that opens at tick 0 opens anew. A clip opens from a state that only fits its own scene, so
 * the changes to the scene become commands in its first frame. A changed script takes over at once,
 * since it holds no state. */
#ifndef REPLAYS_PLAY_RERUN_H
#define REPLAYS_PLAY_RERUN_H

#include "replays/play/playback.h"

typedef struct rerun_options {
    camber_scene *scene; /* read under the rules to simulate; NULL for the run's own */
    const char *scene_name;
    uint32_t rules; /* 0 for the run's own */
    const char *path;
    bool merge;               /* into the archive at `path`, which otherwise becomes an export */
    camber_listener listener; /* optional, as is the log */
    camber_log log;
} rerun_options;

typedef struct rerun_result {
    char id[RUN_ID_SIZE];
    uint64_t last_tick; /* the run's, unless it has a gap before that */
    uint64_t hash;
} rerun_result;

bool rerun_run(playback *cursor, const rerun_options *options, rerun_result *result,
               camber_error *error);

#endif
