/* The predicted world as it is drawn: between its last two ticks, with corrections faded in. */
#ifndef TOOLS_CLIENT_SESSION_PREDICTION_H
#define TOOLS_CLIENT_SESSION_PREDICTION_H

#include "proto/stream/snapshot_tables.h"

/* Start from {0}. */
typedef struct prediction {
    bool started; /* clear it to start again; running out of memory does so too */

    /* Private. */
    snapshot_tables before, after;
    snapshot_tables taken; /* whose texts are still the world's */
    camber_buffer hidden;  /* by entity: the part of its corrections not yet shown at `faded_at` */
    double faded_at;
} prediction;

void prediction_free(prediction *self);

/* Takes a world that has run further ahead, with the slabs that `seat` sees. One that has gone back
 * starts it again. */
void prediction_advance(prediction *self, const camber_world *world, int seat);

/* Takes the world as it was predicted again, and hides the jumps of its cars, triggers and props.
 */
void prediction_correct(prediction *self, const camber_world *world, int seat, double now);

/* As blend_tables, with all that the last predicted tick has, so that a shot shows at once. It also
 * returns false unless it has started. */
bool prediction_at(prediction *self, double *tick, double tick_rate, double now,
                   snapshot_tables *out);

#endif
