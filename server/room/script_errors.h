/* Tells the log and the recording of a room's `game.error`s. A script may fail in every tick, so
 * both hear of only a few. It is the room's thread's. */
#ifndef SERVER_ROOM_SCRIPT_ERRORS_H
#define SERVER_ROOM_SCRIPT_ERRORS_H

#include "replays/record/recorder.h"
#include "server/report/script_failure.h"

enum {
    SCRIPT_ERRORS_MARKS = 3, /* in a run, each for another place in the script */
    SCRIPT_ERRORS_QUIET_MS = 10000,
    SCRIPT_ERRORS_NOTE_BYTES = 400
};

/* Start from {0}. */
typedef struct script_errors {
    uint64_t unlogged, quiet_until_ms;
    struct script_place {
        double line, column;
    } marked[SCRIPT_ERRORS_MARKS];
    uint32_t mark_count;
    bool owes_mark;
    char note[SCRIPT_ERRORS_NOTE_BYTES]; /* of the one that is to be told of */
    script_failure of_bots;              /* for the room's clock to tell of, and clear */
} script_errors;

/* Takes any event. */
void script_errors_hear(script_errors *self, const camber_event *event);

/* Call it once the recording, which may be NULL, has the tick. */
void script_errors_report(script_errors *self, const char *room, recording *run, uint64_t tick,
                          uint64_t now_ms);

/* Another run has marks of its own. */
void script_errors_begin_run(script_errors *self);

#endif
