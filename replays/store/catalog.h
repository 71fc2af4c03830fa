/* The facts about runs that need no simulation: which there are, who drove, marks and results.
 * Calls fail as archive.h says. */
#ifndef REPLAYS_STORE_CATALOG_H
#define REPLAYS_STORE_CATALOG_H

#include "replays/store/archive.h"
#include "replays/store/run.h"

/* Finds the run called `id`, or for NULL the newest that has frames. CAMBER_INVALID means that
 * there is none. */
bool catalog_find(archive *store, const char *id, run_info *run, camber_error *error);

/* What is NULL or 0 matches every run. */
typedef struct catalog_filter {
    const char *run, *room, *scene, *label;
    const char *before;  /* the `cursor` of a run that started later */
    const char *driver;  /* part of a driver's name, in either case, or a whole account */
    const char *account; /* a whole account */
    const char *search;  /* words, each part of an id, room, scene, label, driver's name or note */
    double since, until; /* the run overlaps these times, in seconds since 1970 */
    bool marked;
    bool playable;  /* it has not been pruned */
    uint32_t limit; /* only the newest so many */
} catalog_filter;

/* Checks what is to be a filter's `before`. */
bool catalog_check_cursor(const char *text, camber_error *error);

/* Calls `visit` for each run that matches, oldest first. A visit that returns false has set
 * `error`, and ends the walk. */
bool catalog_each(archive *store, const catalog_filter *filter,
                  bool (*visit)(void *context, const run_info *run, camber_error *error),
                  void *context, camber_error *error);

/* Writes the runs that match, oldest first, as
 *
 *     [{run, startedAt, endedAt, room, scene, seed, rules, build, seats, tickRate, parent,
 *       parentTick, from, to, ticks, hash, state, outcome, pruned, clock, restored, tuned, label,
 *       data, board, cursor, drivers: [NAME], marks: [{mark, tick, car, driver, note, stateBytes}],
 *       gaps: [{from, to}], results: as below}] */
bool catalog_list(archive *store, const catalog_filter *filter, camber_buffer *out,
                  camber_error *error);

/* These write the items of that list, and one item. */
bool catalog_describe_each(archive *store, const catalog_filter *filter, camber_buffer *out,
                           camber_error *error);
bool catalog_describe(archive *store, const run_info *run, camber_buffer *out, camber_error *error);

/* Writes {run, state, outcome, pruned, results, laps: [{car, name, account, lap, tick, seconds}]}.
 * `results` is as in the protocol's message: [{position, car, name, account, bot, finished,
 * seconds, laps, bestLapSeconds, score, ending}]. What is not known is null, as `seconds` is for a
 * driver who did not finish. */
bool catalog_results(archive *store, const run_info *run, camber_buffer *out, camber_error *error);

/* Writes just `results`, of the run with this key. Until it is `over`, those are the finishers.
 * Failures are sql.h's. */
void catalog_put_results(archive *store, int64_t run, bool over, camber_buffer *out);

/* Writes [{tick, car, change, name, account, bot}]: who came and went, in order. */
bool catalog_drivers(archive *store, const run_info *run, camber_buffer *out, camber_error *error);

/* Stores what the calls above say of runs whose writer has died, and calls `closed` with the key of
 * each, in the order that they ended. Failures are sql.h's. */
void catalog_close_orphans(archive *store, void (*closed)(archive *store, int64_t run));

/* Sets `drove` to whether `account` ever held a seat in the run. */
bool catalog_drove(archive *store, const run_info *run, const char *account, bool *drove,
                   camber_error *error);

typedef struct catalog_seat {
    char driver[RUN_NAME_SIZE]; /* "" for nobody, or nobody with a name */
    bool held, bot, disconnected;
    uint64_t until; /* the tick at which this next changes */
} catalog_seat;

/* Finds who held the seat called `car` at `tick`. */
bool catalog_seat_at(archive *store, const run_info *run, const char *car, uint64_t tick,
                     catalog_seat *seat, camber_error *error);

/* Finds a mark's tick. Unless `state` is NULL, the mark must have an upload, which is appended. */
bool catalog_mark(archive *store, const run_info *run, uint32_t mark, uint64_t *tick,
                  camber_buffer *state, camber_error *error);

#endif
