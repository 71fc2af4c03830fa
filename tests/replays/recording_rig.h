/* Recording runs for tests, and reading them back. Each call fails the test if it fails. */
#ifndef TESTS_REPLAYS_RECORDING_RIG_H
#define TESTS_REPLAYS_RECORDING_RIG_H

#include "replays/play/playback.h"
#include "replays/play/verify.h"
#include "replays/record/recorder.h"
#include "replays/store/catalog.h"
#include "tests/support/fixture.h"
#include "tests/support/test.h"

enum { RECORD_MAX_TICKS = 8000 };

/* A world that bots drive, and the hashes that it went through. */
typedef struct recording_rig {
    camber_world *world;
    recording *run;
    char id[RUN_ID_SIZE];
    camber_frame frame;
    camber_bot bots[CAMBER_MAX_SEATS];
    uint64_t hashes[RECORD_MAX_TICKS + 1];
} recording_rig;

/* The error of the last call that record_assert was given. */
extern _Thread_local camber_error record_error;

#define record_assert(call) ck_assert_msg(call, "%s: %s", #call, record_error.message)

/* Records into fixture_path("runs.db") unless the options give a path. */
recorder *record_open(recorder_options options);

/* Takes the world over. */
void record_begin(recording_rig *rig, recorder *writer, camber_world *world,
                  recording_options options);
void record_drive(recording_rig *rig, uint64_t ticks);
void record_end(recording_rig *rig);

/* Records one whole run of two bots on the highway into runs.db. */
void record_highway(recording_rig *rig, uint64_t ticks);

/* A run, open for reading. */
typedef struct stored_run {
    archive *store;
    run_info run;
    playback *cursor;
} stored_run;

stored_run stored_open(const char *name, const char *id);
void stored_close(stored_run *file);
verify_verdict stored_verify(const char *name, const char *id);

/* Seeks, and compares the world with the one that was recorded. */
void stored_assert_tick(stored_run *file, const recording_rig *rig, uint64_t tick);

/* Runs SQL on a file as an outside program would, and returns the last number that it gave. */
int64_t stored_sql(const char *name, const char *sql);

#endif
