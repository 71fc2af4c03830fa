/* Recording runs. A recorder is one thread that writes one archive, and a recording is one run on
 * its way there. What all recordings have gathered is committed and synced in one transaction,
 * several times a second, so a kill or a power cut loses under two seconds, even of a room that has
 * stopped ticking.
 *
 *     recorder *writer = recorder_open(&(recorder_options){.path = "camber.db"}, &error);
 *     recording_options options = {.room = "main"};
 *     recording *run = recording_begin(writer, world, &options, &error);
 *     while (racing) {
 *         camber_world_step(world, &frame, &listener); // which hands events to recording_hear
 *         recording_tick(run, &frame, world);
 *     }
 *     recording_end(run);
 *     recorder_close(writer, &error);
 *
 * Any thread may use a recorder. A recording belongs to one thread at a time. Calls on a recording
 * never touch the disk, and take NULL for a run that is not being recorded. Text is copied.
 *
 * While the disk fails, what is queued is kept and tried again. Once the queue is full, ticks are
 * lost: the run gets a gap, and resumes from a keyframe when there is room. */
#ifndef REPLAYS_RECORD_RECORDER_H
#define REPLAYS_RECORD_RECORDER_H

#include "replays/prune/retention.h"
#include "replays/record/scoreboard.h"

enum {
    RECORDER_QUEUE_BYTES = 8 << 20,
    RECORDER_PATIENCE_SECONDS = 4,
    RECORDING_MAX_MARKS = 20000,
    RECORDING_MAX_NOTE_BYTES = 2000,
    RECORDING_MAX_UPLOADS = 300,
    RECORDING_MAX_UPLOAD_BYTES = 1 << 20,
    RECORDING_MAX_HELD_BYTES = 1 << 20
};

typedef struct recorder recorder;
typedef struct recording recording;

/* ---- The writer ------------------------------------------------------------------------------ */

typedef struct recorder_options {
    const char *path; /* made if it is missing; other recorders may be writing to it too */
    retention keep;
    size_t queue_bytes; /* 0 for RECORDER_QUEUE_BYTES */
    /* Optional, and called on the recorder's threads: one alert when recording or pruning starts to
     * fail, and a plain message when it works again or runs have been pruned. */
    void (*log)(void *context, bool alert, const char *message);
    void *context;
} recorder_options;

/* Fails as archive.h says, with the path in the message. Ignore SIGXFSZ, so that a limit on file
 * size counts as a full disk. */
recorder *recorder_open(const recorder_options *options, camber_error *error);

/* Commits what is left and frees the recorder, whose recordings must all have ended. Returns false
 * if anything that it was ever given has been lost. Takes NULL. */
bool recorder_close(recorder *writer, camber_error *error);

/* Waits until all that was recorded before the call is committed, up to the last tick, or until the
 * attempt fails. Not for a thread that ticks realtime rooms. Takes NULL. */
bool recorder_flush(recorder *writer, camber_error *error);

/* Stands for all that a recording had been given when recording_commit issued it. */
typedef struct recorder_ticket {
    uint64_t pass; /* of the writer; 0 if something was lost on the way */
    double issued;
} recorder_ticket;

typedef enum recorder_verdict {
    RECORDER_PENDING,   /* for RECORDER_PATIENCE_SECONDS at most */
    RECORDER_STORED,    /* and synced */
    RECORDER_NOT_STORED /* `trouble` says why. What is still queued may yet be stored. */
} recorder_verdict;

/* Never waits for the disk. A ticket outlasts its recording, and may be shown any number of times.
 */
recorder_verdict recorder_redeem(recorder *writer, recorder_ticket ticket, camber_error *trouble);

/* Whether runs that can wait should go on. It is false from when the queue is half full, which
 * leaves the rest to realtime runs, until the writer has caught up, in a few milliseconds as a
 * rule. Nobody is held back for a disk that is failing. Never blocks, and takes NULL. */
bool recorder_has_room(recorder *writer);

typedef struct recorder_health {
    bool failing; /* the last commit failed */
    uint64_t open_runs, queued_bytes;
    uint64_t newest_match; /* its number in the feed, as of the last commit */
    /* Totals. */
    uint64_t commits, failed_commits, written_bytes, gaps, lost_ticks, pruned_runs, failed_prunes;
} recorder_health;

/* Never blocks. All zero for NULL. */
recorder_health recorder_health_of(recorder *writer);

/* ---- One run --------------------------------------------------------------------------------- */

typedef struct recording_options {
    const char *id;           /* from run_mint_id, or NULL to have one minted */
    const char *room, *scene; /* names for people; either may be NULL */
    const char *parent;       /* the run that this one branches from, or NULL */
    uint64_t parent_tick;
    /* A room's: its clock, which makes the run's race a match; its tag; and its leaderboard. */
    const char *clock;
    const run_tag *tag;
    board_key board;
    /* The world is just as camber_world_create made it, so its state need not be saved. */
    bool fresh;
    /* recording_begin and recording_tick block until recorder_has_room. A thread that must not
     * block leaves this off, and may hold back by asking that itself. */
    bool wait;
    /* The run stays in memory, for recording_end to keep or recording_discard to forget. One that
     * is marked or outgrows RECORDING_MAX_HELD_BYTES is kept in either case. */
    bool held;
} recording_options;

/* Opens a run from `world` as it stands. Fails only for lack of memory. */
recording *recording_begin(recorder *writer, const camber_world *world,
                           const recording_options *options, camber_error *error);

const char *recording_id(const recording *run); /* "" for NULL */

/* Replaces the run's tag. Call it before the race starts. */
void recording_set_tag(recording *run, const run_tag *tag);

/* Notes that a command from outside has changed the world, unless the race had already ended. Call
 * it between that step and recording_tick. */
void recording_note_tuning(recording *run);

/* Takes laps and results from the events of a step. Call it with each, from the step's listener. */
void recording_hear(recording *run, const camber_event *event);

/* Takes the frame that `world` has just been stepped with. An ordinary tick allocates nothing. */
void recording_tick(recording *run, const camber_frame *frame, const camber_world *world);

typedef enum recording_change {
    RECORDING_JOINED,
    RECORDING_DISCONNECTED, /* the seat is kept for a while */
    RECORDING_RESUMED,
    RECORDING_TOOK_OVER, /* with its car and progress, in the tick that another gave the seat up */
    /* The rest give the seat up. */
    RECORDING_GAVE_WAY, /* to one who takes over; for a person it is the same as leaving */
    RECORDING_LEFT,
    RECORDING_KICKED,
    RECORDING_TIMED_OUT /* after a disconnection */
} recording_change;

typedef struct recording_driver {
    const char *car;            /* the seat's id */
    const char *name, *account; /* either may be NULL; an account is a token's `sub` */
    bool bot;                   /* a built-in driver */
    board_key board;            /* that their times are for */
} recording_driver;

/* Notes a change at the tick last recorded. Those who are seated when a run begins join it then. */
void recording_note_driver(recording *run, recording_change change, const recording_driver *driver);

/* Tells a scoreboard of the same. */
void recording_tell_scoreboard(scoreboard *board, recording_change change,
                               const recording_driver *driver);

/* Counts an input that missed its tick, against the next tick to be recorded. */
void recording_note_late_input(recording *run, uint32_t seat);

/* A seat's latest round trip, which holds until the next; 0 for none. One is kept for each chunk.
 */
void recording_note_round_trip(recording *run, uint32_t seat, double milliseconds);

typedef struct recording_mark {
    uint64_t tick;
    const char *note;    /* may be NULL */
    recording_driver by; /* any part may be NULL */
    const void *state;   /* what a client's camber_world_save gave at `tick`, or NULL */
    size_t state_size;
} recording_mark;

/* Returns the mark's number, from 1, and has the run committed at once. Returns 0 with CAMBER_LIMIT
 * past a limit above, CAMBER_ENVIRONMENT when the queue is full, or CAMBER_INVALID for NULL. */
uint32_t recording_add_mark(recording *run, const recording_mark *mark, camber_error *error);

/* Replaces the note of a stored mark of the run called `id`, which is this one or has ended. Fails
 * with CAMBER_ENVIRONMENT when the queue is full. Not for NULL. */
bool recording_set_note(recording *run, const char *id, uint32_t mark, const char *note,
                        camber_error *error);

/* Has the run committed at once, up to its last tick. Not for NULL. */
recorder_ticket recording_commit(recording *run);

/* Ends a race that has not ended by itself, as scoreboard_conclude does. Otherwise recording_end
 * does so, with SCOREBOARD_STOPPED and no world. */
void recording_end_race(recording *run, const camber_world *world, scoreboard_outcome why);

/* As scoreboard_read_score. */
void recording_read_score(recording *run, const camber_world *world, uint32_t seat);

/* Each gives the recording up. Discarding one that is not held ends it. */
void recording_end(recording *run);
void recording_discard(recording *run);

#endif
