/* Opening an episode: its track and world, the countdown, and the tick that sets it up. */
#ifndef SERVER_BATCH_BATCH_OPENING_H
#define SERVER_BATCH_BATCH_OPENING_H

#include "server/batch/batch_episode.h"

/* How an episode is to open. The values may be absent, and are checked as they are used. */
typedef struct opening {
    camber_value start, vary, commands;
    camber_value state; /* in place of the seed */
    bool drivers_last;
    int64_t track; /* -1 to draw one */
} opening;

/* Each points into `message`. The first is for every episode of a batch. The second is for one
 * reset, whose keys take the place of the batch's: all of them, if it has a state. */
opening opening_of_batch(const batch_plan *plan, camber_value message);
bool opening_of_reset(camber_value message, const opening *usual, uint32_t tracks, opening *out,
                      refusal *why);

/* Whether it may take more than making a world. */
static inline bool opening_has_setup(const opening *how) {
    return how->start.at || how->vary.at || how->commands.at || how->drivers_last;
}

/* Gives up the episode in hand for a new one. On failure nothing has changed. */
bool opening_open(episode *self, const opening *how, uint64_t seed, camber_error *error);

/* Appends a `state`, which a lockstep room with the same seats can restore too. */
void opening_save(const episode *self, camber_buffer *out);

#endif
