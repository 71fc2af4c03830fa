/* Moves a playback room's world through the blocks that its read_ahead reads. It keeps no time and
 * sends nothing: it only marks clients as behind, or as needing a welcome. */
#ifndef SERVER_PLAYBACK_PLAYBACK_CURSOR_H
#define SERVER_PLAYBACK_PLAYBACK_CURSOR_H

#include "server/playback/read_ahead.h"
#include "server/room/room.h"

/* Start from {.room}. */
typedef struct playback_cursor {
    room *room;
    frame_block block; /* which the world is in */
    bool next_read;    /* the read_ahead has, or is reading, the block that follows */

    /* Set here, and cleared by whoever tells the clients. */
    bool news; /* there is a jump or trouble */
    camber_error trouble;
} playback_cursor;

/* Takes up the read_ahead's block, which must be read, and has it read the next. */
void playback_cursor_next_block(playback_cursor *self);

/* Takes up the blocks that go on from this very tick. Returns whether the run has ended. */
bool playback_cursor_settle(playback_cursor *self);

/* Each returns false if it cannot: the first without a frame at hand, the second without a block.
 */
bool playback_cursor_play_frame(playback_cursor *self);
bool playback_cursor_has_next_block(const playback_cursor *self);

#endif
