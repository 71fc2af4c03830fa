/* Prediction and rollback, for a client that runs the core itself. Include camber.h.
 *
 * A rollback holds two worlds. The confirmed one has taken the server's frames, and is what the
 * server had. The predicted one runs ahead of it on the local driver's inputs, on the guess that
 * the other drivers hold theirs and that no command comes. When a frame proves the guess wrong, the
 * prediction is made again from the confirmed world.
 *
 *     camber_rollback_predict(rollback, tick, input);                 with each input sent
 *     camber_rollback_confirm(rollback, frames, size, NULL, &error);  with each message received
 *     draw(camber_rollback_predicted(rollback));
 *
 * A rollback belongs to one thread at a time, and allocates nothing once it is made. */
#ifndef CAMBER_ROLLBACK_H
#define CAMBER_ROLLBACK_H

#include "../camber.h"

/* How many ticks the prediction may run ahead of the confirmed world. */
#define CAMBER_MAX_PREDICTION 256

typedef struct camber_rollback camber_rollback;

/* Starts from a copy of `world`. `frame` is the one that led to it, or NULL if all its inputs were
 * zero. `seat` is the local driver's, or -1 for a client that only watches. */
CAMBER_API camber_rollback *camber_rollback_create(const camber_world *world,
                                                   const camber_frame *frame, int seat,
                                                   camber_error *error);
CAMBER_API void camber_rollback_destroy(camber_rollback *rollback); /* takes NULL */

/* Hears the events of predicted steps, as a camber_listener does. Each rollback calls `start_over`,
 * and then repeats the ticks after the confirmed one, whose events may differ this time. */
typedef struct camber_rollback_listener {
    void (*hear)(void *context, const camber_event *event);
    void (*start_over)(void *context);
    void *context;
} camber_rollback_listener;

/* Either function may be NULL. It calls `start_over` at once. */
CAMBER_API void camber_rollback_listen(camber_rollback *rollback,
                                       camber_rollback_listener listener);

/* Advances the prediction to `tick`, with `input` acting in the step that produces it. Ticks that
 * this skips repeat the input before, as they do on a server. Returns false, and does nothing,
 * without a seat, or unless `tick` is after the predicted tick and within CAMBER_MAX_PREDICTION of
 * the confirmed one. */
CAMBER_API bool camber_rollback_predict(camber_rollback *rollback, uint64_t tick,
                                        camber_input input);

/* Takes the prediction back to `tick`, or to the confirmed world if that is later, and forgets the
 * local inputs after it. It is for a client that has run too far ahead of the server. */
CAMBER_API void camber_rollback_rewind(camber_rollback *rollback, uint64_t tick);

/* Steps the confirmed world through `frames`, which are the output of camber_frame_encode end to
 * end and may come from anywhere, and then corrects the prediction. `listener` may be NULL. It
 * hears confirmed steps alone, so each event comes once. Frames before a damaged one still count.
 */
CAMBER_API bool camber_rollback_confirm(camber_rollback *rollback, const void *frames, size_t size,
                                        const camber_listener *listener, camber_error *error);

/* Both live as long as the rollback does. The predicted world is never behind the confirmed. */
CAMBER_API const camber_world *camber_rollback_confirmed(const camber_rollback *rollback);
CAMBER_API const camber_world *camber_rollback_predicted(const camber_rollback *rollback);

/* A predicted car's new pose less its old one, at the same tick. To hide the jump, subtract it from
 * the pose that is drawn, and let it fade. */
typedef struct camber_correction {
    double x, y, z, yaw;
    double distance; /* the length of (x, y, z) */
    CAMBER_RESERVED(3);
} camber_correction;

/* How the last camber_rollback_confirm moved the car in `seat`. All zero if the guess was right, if
 * the car was missing before or after, or if the confirmed world overtook the prediction. */
CAMBER_API camber_correction camber_rollback_correction(const camber_rollback *rollback,
                                                        uint32_t seat);

#endif
