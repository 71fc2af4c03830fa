#include "replays/board/backlog.h"

#include "core/command/command.h"
#include "core/run/last_step.h"
#include "replays/board/board_key.h"
#include "replays/board/feed.h"
#include "replays/board/times.h"
#include "replays/play/playback.h"
#include "replays/store/catalog.h"
#include "replays/store/chunk.h"
#include "replays/store/keyframe.h"
#include "replays/store/tables.h"

#define BACKLOG_STEP_SECONDS 0.2

enum { BACKLOG_STEP_RUNS = 128 };

typedef struct backlog_verdict {
    bool realtime, tuned;
    board_key board;
} backlog_verdict;

/* A room's own commands come first in a frame, and in release 1 those that tune are of seats. */
static size_t backlog_count_innocent(const camber_scene *scene, camber_value commands) {
    CAMBER_EACH (item, commands) {
        const char *name = camber_text(camber_get(item.value, "command"));
        if (strncmp(name, "seat.", strlen("seat.")) != 0 && command_tunes(scene, item.value))
            return item.index;
    }
    return camber_count(commands);
}

/* It simulates only as far as a command that may have been refused. A gap could hide any. */
static bool backlog_was_tuned(archive *store, playback *cursor) {
    const run_info *run = playback_run(cursor);
    uint64_t end = (uint64_t)SQL_RUN(store,
                                     "SELECT max(tick) FROM (SELECT tick FROM laps WHERE run = ?1"
                                     " UNION ALL SELECT tick FROM results WHERE run = ?1)",
                                     sql_int(run->key));
    chunk_reader chunk = {.seats = run->seats, .frame.rules = run->rules};
    bool tuned = false;
    for (uint64_t tick = 0; tick < end && tick < run->last_tick && !tuned; tick = chunk.tick) {
        tuned = (tick == chunk.span.to && !chunk_load(store, run->key, tick, &chunk)) ||
                !chunk_next(store, &chunk);
        camber_value commands = camber_frame_commands(&chunk.frame);
        size_t innocent = backlog_count_innocent(playback_scene(cursor), commands);
        if (!tuned && innocent < camber_count(commands))
            tuned = !playback_seek(cursor, chunk.tick, NULL, &store->failure) ||
                    last_step_tuned(playback_world(cursor), innocent);
    }
    chunk_free_reader(&chunk);
    return tuned;
}

/* Only a realtime room opens with a free seat, or has nobody but bots. */
static bool backlog_was_realtime(archive *store, const playback *cursor) {
    for (uint32_t seat = 0; seat < playback_run(cursor)->seats; seat++)
        if (!camber_world_seat_taken(playback_world(cursor), seat))
            return true;
    return !SQL_RUN(store, "SELECT 1 FROM drivers WHERE run = ? AND NOT bot LIMIT 1",
                    sql_int(playback_run(cursor)->key));
}

/* False for what is not all of a room's run: a clip, a batch's episode, or a damaged one. */
static bool backlog_judge(archive *store, const run_info *run, backlog_verdict *verdict) {
    playback *cursor =
        keyframe_is_fresh(store, run->key) ? playback_open(store, run, &store->failure) : NULL;
    bool judged = cursor && playback_seek(cursor, 0, NULL, &store->failure);
    if (judged) {
        verdict->realtime = backlog_was_realtime(store, cursor);
        verdict->board =
            verdict->realtime ? board_key_of(playback_scene(cursor), run->seed) : (board_key){""};
        verdict->tuned = backlog_was_tuned(store, cursor);
        judged = !sql_failed(store) && (verdict->realtime || strcmp(run->room, "batch") != 0);
    }
    playback_close(cursor);
    if (store->failure.status != CAMBER_ENVIRONMENT && store->failure.status != CAMBER_NO_MEMORY)
        sql_check(store, NULL);
    return judged;
}

/* Its bots had no names, so they get no times. */
static void backlog_enter_times(archive *store, const run_info *run, board_key board) {
    static const char query[] =
        "SELECT ?2, NULL, car, driver, account, lap, min(seconds), tick FROM laps WHERE run = ?1"
        " GROUP BY driver, account UNION ALL SELECT ?2, NULL, car, driver, account, NULL, seconds,"
        " tick FROM main.results WHERE run = ?1 AND seconds IS NOT NULL";
    char ended_at[RUN_NAME_SIZE] = "";
    sqlite3_stmt *row =
        SQL_QUERY(store, "SELECT ended_at FROM runs WHERE key = ?", sql_int(run->key));
    if (sql_next(store, row))
        sql_get_text(row, 0, ended_at, sizeof ended_at);
    sql_stop(row);
    times_enter(store, run->key, ended_at,
                SQL_QUERY(store, query, sql_int(run->key), sql_text(board.text)));
}

void backlog_adopt(archive *store, const char *id) {
    static const char raced[] =
        "SELECT 1 FROM runs WHERE id = ? AND restored IS NULL AND room IS NOT NULL"
        " AND parent IS NULL AND first_tick = 0 AND NOT pruned"
        " AND (EXISTS (SELECT 1 FROM laps WHERE run = key)"
        "  OR EXISTS (SELECT 1 FROM main.results WHERE run = key))";
    run_info run;
    backlog_verdict verdict;
    if (!SQL_RUN(store, raced, sql_text(id)) || !catalog_find(store, id, &run, &store->failure) ||
        !backlog_judge(store, &run, &verdict))
        return;
    if (!store->pretending)
        SQL_RUN(store,
                "UPDATE runs SET clock = ?2, restored = 0, tuned = ?3, board = nullif(?4, '')"
                " WHERE key = ?1",
                sql_int(run.key), sql_text(verdict.realtime ? "realtime" : "lockstep"),
                sql_int(verdict.tuned), sql_text(verdict.board.text));
    if ((store->pretending || feed_append(store, run.key)) && verdict.board.text[0] &&
        !verdict.tuned)
        backlog_enter_times(store, &run, verdict.board);
}

/* Takes the id that a statement gives, if it gives one. */
static bool backlog_next(archive *store, sqlite3_stmt *row, char id[RUN_ID_SIZE]) {
    bool found = sql_next(store, row);
    if (found)
        sql_get_text(row, 0, id, RUN_ID_SIZE);
    return found;
}

static void backlog_step(archive *store) {
    static const char taking[] =
        "DELETE FROM backlog WHERE place = (SELECT min(place) FROM backlog) RETURNING run_id";
    char id[RUN_ID_SIZE];
    double end = sql_steady_now() + BACKLOG_STEP_SECONDS;
    for (int runs = 0; runs < BACKLOG_STEP_RUNS && sql_steady_now() < end; runs++) {
        sqlite3_stmt *row = sql_query(store, taking, NULL, 0);
        if (!backlog_next(store, row, id)) {
            sql_script(store, "DROP TABLE backlog");
            return;
        }
        sql_stop(row);
        backlog_adopt(store, id);
    }
}

bool backlog_clear(archive *store, camber_error *error) {
    while (tables_have(store, "backlog")) {
        sql_begin(store);
        if (tables_have(store, "backlog")) /* Another writer may be at it too. */
            backlog_step(store);
        if (!sql_commit(store, error))
            return false;
        sqlite3_sleep(2 * SQL_RETRY_MILLISECONDS + 1);
    }
    return sql_check(store, error);
}

bool backlog_pretend(archive *store, camber_error *error) {
    if (tables_have(store, "times"))
        return true;
    sql_script(store, "PRAGMA query_only = OFF");
    tables_create_boards(store, true);
    char id[RUN_ID_SIZE];
    sqlite3_stmt *row = sql_query(store, "SELECT id FROM runs ORDER BY ended_at, key", NULL, 0);
    while (store->pretending && backlog_next(store, row, id))
        backlog_adopt(store, id);
    sql_script(store, "PRAGMA query_only = ON");
    return sql_check(store, error);
}
