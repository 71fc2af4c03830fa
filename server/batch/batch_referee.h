/* What an episode's drivers earn, when each of them ends, and what each last saw. */
#ifndef SERVER_BATCH_BATCH_REFEREE_H
#define SERVER_BATCH_BATCH_REFEREE_H

#include "server/batch/batch_episode_state.h"

/* Counts from the world as it stands. */
void referee_begin(episode *self, bool restored);

/* Call the first with each event of a tick, and the second after it. */
void referee_hear(episode *self, const camber_event *event);
void referee_judge(episode *self);

/* Fills in `observations`. A seat that has ended keeps its last. */
void referee_observe(episode *self);

#endif
