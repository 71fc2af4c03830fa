/* Scripts: JSON Lines of inputs and commands in tick order, which fill the frames of a run.
 *
 *     {"tick": 1, "car": "Car", "throttle": 1, "steer": -0.25}
 *     {"tick": 90, "command": "surfacePatch.enabled.set", "entityId": "Slick", "enabled": false}
 *
 * A line for tick T acts in the step that produces T. A script belongs to one thread at a time. */
#ifndef PROTO_SCENE_SCRIPT_H
#define PROTO_SCENE_SCRIPT_H

#include "core/camber.h"

enum { SCRIPT_MAX_BYTES = 256 << 20 };

/* Start from {0}. */
typedef struct script {
    uint64_t last_tick;            /* of any line; 0 without one */
    bool drives[CAMBER_MAX_SEATS]; /* some line gives this seat an input */
    camber_buffer entries;         /* private */
    size_t played;                 /* private */
} script;

/* Checks every line against the seats and rules of `world`, with json_read's tolerance. Errors and
 * warnings start with "line N". `options` may be NULL. Free the script even after a failure. */
bool script_read(script *lines, const void *bytes, size_t size, const camber_world *world,
                 const camber_load_options *options, camber_error *error);

/* Puts into `frame` the lines up to `tick` that have not been played. Fails for want of memory. */
bool script_play(script *lines, uint64_t tick, camber_frame *frame, camber_error *error);

void script_free(script *lines);

#endif
