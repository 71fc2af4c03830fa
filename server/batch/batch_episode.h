/* One world of a batch, from its opening to an ending. An episode belongs to one thread at a time,
 * and a recorded one blocks it while the recorder's queue is full. */
#ifndef SERVER_BATCH_BATCH_EPISODE_H
#define SERVER_BATCH_BATCH_EPISODE_H

#include "server/batch/batch_episode_state.h"

/* What is left of an episode. */
typedef struct episode_summary {
    const char *ending;
    uint64_t seed, tick, hash;
    uint32_t track;
    char run[RUN_ID_SIZE]; /* "" unless its recording was kept */
} episode_summary;

/* Steps a world that has yet to begin, with the commands of `frame`, which it clears. Fails if
 * one of them is refused. */
bool episode_prepare(episode *self, camber_frame *frame, camber_error *error);

/* Holds the drivers' inputs for so many ticks, or until the episode ends. With `autopilot`,
 * built-in drivers give them. Returns how many it ran. */
uint32_t episode_play(episode *self, uint32_t ticks, bool autopilot);

/* Ends the recording of an episode that has ended. Its world stays. */
episode_summary episode_conclude(episode *self);

void episode_close(episode *self);

#endif
