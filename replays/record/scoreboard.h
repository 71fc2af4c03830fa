/* How one run's race went, and how it ended for everyone who started it.
 *
 * A world knows only the cars that are in the race now, and no names. A scoreboard is told who
 * comes and goes, watches the world, and keeps a row for each driver from the green light on. It
 * belongs to one thread at a time. All calls but the first take NULL. */
#ifndef REPLAYS_RECORD_SCOREBOARD_H
#define REPLAYS_RECORD_SCOREBOARD_H

#include "replays/board/board_key.h"
#include "replays/store/run.h"

/* Of those who came late and left again. Any more are reported as they leave, but never placed. */
enum { SCOREBOARD_MAX_PASSERS_BY = 1024 };

typedef enum scoreboard_outcome {
    SCOREBOARD_NO_RACE, /* though a command may yet bring one; never told to a listener */
    SCOREBOARD_WAITING,
    SCOREBOARD_RACING,
    /* These are final. */
    SCOREBOARD_COMPLETE,
    SCOREBOARD_ABANDONED, /* its people left, and none had finished */
    SCOREBOARD_RESTARTED, /* its room began another run */
    SCOREBOARD_STOPPED,   /* whatever stepped its world stopped */
    SCOREBOARD_UNSTARTED  /* its run ended before anyone had started */
} scoreboard_outcome;

typedef enum scoreboard_ending {
    SCOREBOARD_FINISHED,
    SCOREBOARD_ON_ROAD, /* which is no ending yet */
    SCOREBOARD_UNFINISHED,
    SCOREBOARD_RANKED, /* it was still on the road when `game.finish` ended the race */
    SCOREBOARD_ELIMINATED,
    /* These come last in the results. */
    SCOREBOARD_LEFT,
    SCOREBOARD_KICKED,
    SCOREBOARD_DISCONNECTED,
    SCOREBOARD_REMOVED /* a command took the car out of the race */
} scoreboard_ending;

const char *scoreboard_outcome_name(scoreboard_outcome outcome);
const char *scoreboard_ending_name(scoreboard_ending ending);

typedef struct scoreboard_driver {
    char name[RUN_NAME_SIZE], account[RUN_NAME_SIZE]; /* "" if unknown */
    bool bot;
    board_key board; /* that their times are for */
} scoreboard_driver;

/* How a driver came by a car that was already racing. */
typedef struct scoreboard_handover {
    uint32_t lap; /* that the two shared; 0 if there was no handover */
    double seconds;
    char from[RUN_NAME_SIZE];
} scoreboard_handover;

typedef struct scoreboard_row {
    char car[CAMBER_MAX_ID_BYTES + 1];
    char class_name[CAMBER_MAX_ID_BYTES + 1];
    scoreboard_driver driver;
    scoreboard_handover handover;
    scoreboard_ending ending;
    uint64_t tick;            /* of its ending, or until then of its start */
    uint32_t position;        /* 0 until it is certain */
    camber_standing standing; /* as last seen, but the best lap is one of the driver's own */
} scoreboard_row;

/* Told of each change as it happens: the rows first, and then the outcome. */
typedef struct scoreboard_listener {
    void (*row)(void *context, const scoreboard_row *row);
    void (*outcome)(void *context, scoreboard_outcome outcome);
    void *context;
} scoreboard_listener;

typedef struct scoreboard scoreboard;

/* For a world as its run opens. `listener` may be NULL. Returns NULL for lack of memory. */
scoreboard *scoreboard_create(const camber_world *world, const scoreboard_listener *listener);
void scoreboard_destroy(scoreboard *self);

/* Most ticks go unread, so call this before a seat's driver leaves. */
void scoreboard_read_score(scoreboard *self, const camber_world *world, uint32_t seat);

/* Someone takes or gives up the seat called `car`. */
void scoreboard_seat(scoreboard *self, const char *car, const scoreboard_driver *driver);
void scoreboard_unseat(scoreboard *self, const char *car, scoreboard_ending why);

/* The same for a car that races on. A person who gives way has left, and a bot leaves no row. */
void scoreboard_give_way(scoreboard *self, const char *car);
void scoreboard_take_over(scoreboard *self, const char *car, const scoreboard_driver *driver);

/* Call the first with each event of a step, and the second after it. Neither allocates,
 * except when a command removes a car. */
void scoreboard_hear(scoreboard *self, const camber_event *event);
void scoreboard_tick(scoreboard *self, const camber_frame *frame, const camber_world *world);

/* Ends a race that has not ended by itself, and places everyone. `why` gives way to a truer
 * outcome. Without `world`, those on the road are placed as they were up to a second ago. */
void scoreboard_conclude(scoreboard *self, const camber_world *world, scoreboard_outcome why);

scoreboard_outcome scoreboard_outcome_of(const scoreboard *self); /* SCOREBOARD_WAITING for NULL */

/* Once the outcome is final: the row at `position`, from 1, or NULL past the last. */
const scoreboard_row *scoreboard_placed(const scoreboard *self, uint32_t position);

#endif
