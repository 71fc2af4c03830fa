/* Recording runs for tests, and reading them back. Each call fails the test if it fails. */
#ifndef TESTS_REPLAYS_RECORDING_RIG_H
#define TESTS_REPLAYS_RECORDING_RIG_H

#include "replays/play/playback.h"
#include "replays/play/verify.h"
#include "replays/record/recorder.h"
#include "replays/store/catalog.h"
#include "tests/support/fixture.h"
#include "tests/support/test.h"

enum { TAPING_MAX_TICKS = 8000 };

/* A world that bots drive, and the hashes that it went through. */
typedef struct taping {
    camber_world *world;
    recording *run;
    char id[RUN_ID_SIZE];
    camber_frame frame;
    camber_bot bots[CAMBER_MAX_SEATS];
    uint64_t hashes[TAPING_MAX_TICKS + 1];
} taping;

/* The error of the last call that taping_assert was given. */
extern _Thread_local camber_error taping_error;

#define taping_assert(call) ck_assert_msg(call, "%s: %s", #call, taping_error.message)

/* Records into fixture_path("runs.db") unless the options give a path. */
recorder *taping_recorder(recorder_options options);

/* Takes the world over. */
void taping_begin(taping *tape, recorder *writer, camber_world *world, recording_options options);
void taping_drive(taping *tape, uint64_t ticks);
void taping_end(taping *tape);

/* Records one whole run of two bots on the highway into runs.db. */
void taping_highway(taping *tape, uint64_t ticks);

/* A run, open for reading. */
typedef struct taped {
    archive *store;
    run_info run;
    playback *cursor;
} taped;

taped taped_open(const char *name, const char *id);
void taped_close(taped *file);
verify_verdict taped_verify(const char *name, const char *id);

/* Seeks, and compares the world with the one that was recorded. */
void taped_assert_tick(taped *file, const taping *tape, uint64_t tick);

/* Runs SQL on a file as an outside program would, and returns the last number that it gave. */
int64_t taped_sql(const char *name, const char *sql);

#endif
