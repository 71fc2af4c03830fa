/* The social side of a realtime room: who is there, who is ready, when a race starts, its results,
 * and the vote for a rematch. None of it is in the world, which only gets `race.wait` and
 * `race.start` in its frames. */
#ifndef SERVER_ROOM_REALTIME_LOBBY_H
#define SERVER_ROOM_REALTIME_LOBBY_H

#include "server/room/realtime/results.h"

/* Which accounts a client is shown. */
typedef enum lobby_view {
    LOBBY_NO_ACCOUNT,
    LOBBY_OWN_ACCOUNT,
    LOBBY_ALL_ACCOUNTS,
    LOBBY_VIEWS
} lobby_view;

/* Start from {0}, and call lobby_open for each run. */
typedef struct lobby {
    bool racing; /* the scene has a race */
    camber_race_phase phase;
    uint64_t deadline_tick; /* when the wait for the start or for a rematch ends; 0 for never */
    bool restart;           /* a rematch is to start whatever the vote */
    bool had_people;        /* when the race began, or since */
    results results;
    camber_buffer news[LOBBY_VIEWS]; /* as msgpack; those that clients share are made once a tick */
} lobby;

void lobby_open(lobby *self, room *host);
void lobby_free(lobby *self);

void lobby_admit(lobby *self, room *host, client *newcomer);
void lobby_set_ready(lobby *self, client *driver, bool ready);
bool lobby_ask_rematch(lobby *self, client *sender, refusal *why);

/* Call these three in each tick: the first, then a new run if it says so, then the second before
 * the step, and the third after it. */
bool lobby_wants_rematch(const lobby *self, const room *host);
void lobby_before_step(lobby *self, room *host);
void lobby_after_step(lobby *self, room *host);

/* Whether the client has yet to hear of something, and telling it. */
bool lobby_has_results_for(const lobby *self, const client *member);
void lobby_inform(lobby *self, client *member);

#endif
