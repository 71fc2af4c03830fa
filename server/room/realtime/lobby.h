/* The social side of a realtime room: who is there, who is ready, when a race starts, its results,
 * and the vote for a rematch. None of it is in the world, which only gets `race.wait` and
 * `race.start` in its frames. */
#ifndef SERVER_ROOM_REALTIME_LOBBY_H
#define SERVER_ROOM_REALTIME_LOBBY_H

#include "server/room/realtime/results.h"

/* Start from {0}, and call lobby_open for each run. */
typedef struct lobby {
    bool racing; /* the scene has a race */
    camber_race_phase phase;
    uint64_t deadline_tick; /* when the wait for the start or for a rematch ends; 0 for never */
    bool restart;           /* a rematch is to start whatever the vote */
    bool started;           /* the race is to start whoever is ready */
    bool again;             /* its only driver has asked to begin it again */
    bool had_people;        /* when the race began, or since */
    bool knows_of_drain;
    results results;
} lobby;

void lobby_open(lobby *self, room *host);

void lobby_admit(lobby *self, room *host, client *newcomer);
void lobby_set_ready(lobby *self, client *driver, bool ready);
bool lobby_ask_rematch(lobby *self, client *sender, refusal *why);
bool lobby_ask_restart(lobby *self, const client *driver, refusal *why);

/* With `by_director`, it takes no more than one car. */
bool lobby_ask_start(lobby *self, const room *host, bool by_director, refusal *why);

/* Begins any wait anew, under terms that have changed. */
void lobby_review(lobby *self, room *host);

/* Whether a race has begun, and has no outcome yet. */
bool lobby_is_mid_race(const lobby *self, const room *host);

/* Writes `phase`, `startsIn`, `terms` and any `stopsIn` into an open map. */
void lobby_write(const lobby *self, const room *host, camber_buffer *out);

/* Call these three in each tick: the first, then a new run if it says so, then the second before
 * the step, and the third after it. */
bool lobby_wants_rematch(lobby *self, const room *host);
void lobby_before_step(lobby *self, room *host);
void lobby_after_step(lobby *self, room *host);

#endif
