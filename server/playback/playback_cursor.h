/* Moves a playback room's world through the reels that its projector reads. It keeps no time and
 * sends nothing: it only marks clients as behind, or as needing a welcome. */
#ifndef SERVER_PLAYBACK_PLAYBACK_CURSOR_H
#define SERVER_PLAYBACK_PLAYBACK_CURSOR_H

#include "server/playback/read_ahead.h"
#include "server/room/room.h"

/* Start from {.room}. */
typedef struct screen {
    room *room;
    reel reel;      /* which the world is in */
    bool next_read; /* the projector has, or is reading, the reel that follows */

    /* Set here, and cleared by whoever tells the clients. */
    bool news; /* there is a jump or trouble */
    camber_error trouble;
} screen;

/* Takes up the projector's reel, which must be read, and has it read the next. */
void screen_change_reel(screen *self);

/* Takes up the reels that go on from this very tick. Returns whether the run has ended. */
bool screen_settle(screen *self);

/* Each returns false if it cannot: the first without a frame at hand, the second without a reel. */
bool screen_play_frame(screen *self);
bool screen_has_next_reel(const screen *self);

#endif
