#include "replays/transfer/transfer.h"

#include "replays/play/playback.h"
#include "replays/store/chunk.h"
#include "replays/store/gap.h"
#include "replays/store/keyframe.h"
#include "replays/store/stored_scene.h"

#include <inttypes.h>

enum { MAX_COLUMNS = 23 };

/* A stretch of a run that is on its way. */
typedef struct copy {
    transfer *job;
    int64_t key;           /* of the run in the target */
    camber_world *opening; /* as simulated; NULL if the source has a keyframe there */
    uint64_t last_hash;
} copy;

static bool transfer_failed(const transfer *job) {
    return sql_failed(job->source) || sql_failed(job->target);
}

/* Moves `from` back to a keyframe unless this build can tell the state there. A build that diverges
 * must not pass its own state off as the recording's. */
static void transfer_find_opening(copy *work, playback *cursor) {
    transfer *job = work->job;
    if (!playback_seek(cursor, job->from, NULL, &job->source->failure))
        return;
    if (playback_diverged(cursor, NULL))
        keyframe_before(job->source, job->run->key, job->from, &job->from);
    else if (!(work->opening = camber_world_clone(playback_world(cursor))))
        sql_fail_with_code(job->source, SQLITE_NOMEM);
}

/* The same for `to`, which moves on to the end of its chunk. */
static void transfer_find_closing(copy *work, playback *cursor, uint64_t chunk_end) {
    transfer *job = work->job;
    if (!playback_seek(cursor, job->to, NULL, &job->source->failure))
        return;
    if (playback_diverged(cursor, NULL))
        job->to = chunk_end;
    work->last_hash = camber_world_hash(playback_world(cursor));
}

static void transfer_leave_gaps(transfer *job) {
    gap lost;
    if (gap_after(job->source, job->run->key, job->from, &lost) && lost.from < job->from)
        job->from = lost.to;
    if (gap_after(job->source, job->run->key, job->to, &lost))
        job->to = lost.from;
    if (job->from > job->to)
        sql_fail(job->source, CAMBER_INVALID, "run %s: those ticks lie in a gap", job->run->id);
}

/* Simulates only for an end that needs it, so a whole run of newer rules can be copied too. */
static void transfer_find_ends(copy *work) {
    transfer *job = work->job;
    archive *source = job->source;
    transfer_leave_gaps(job);
    uint64_t keyframe;
    bool cut_opening =
        job->from > job->run->first_tick &&
        !(keyframe_from(source, job->run->key, job->from, &keyframe) && keyframe == job->from);
    int64_t chunk_end = SQL_RUN(source,
                                "SELECT to_tick FROM chunks WHERE run = ? AND from_tick < ?"
                                " ORDER BY from_tick DESC LIMIT 1",
                                sql_int(job->run->key), sql_u64(job->to));
    bool cut_closing = (uint64_t)chunk_end > job->to;
    if ((!cut_opening && !cut_closing) || sql_failed(source))
        return;
    playback *cursor = playback_open(source, job->run, &source->failure);
    if (cursor && cut_opening)
        transfer_find_opening(work, cursor);
    if (cursor && cut_closing && !sql_failed(source))
        transfer_find_closing(work, cursor, (uint64_t)chunk_end);
    playback_close(cursor);
}

/* Feeds each row of a query on the source to a statement on the target, after `first`. */
static int64_t transfer_rows(const transfer *job, sqlite3_stmt *row, const char *insertion,
                             sql_value first) {
    int64_t result = 0;
    while (sql_next(job->source, row)) {
        sql_value columns[MAX_COLUMNS + 1] = {first};
        size_t count = 1;
        for (int column = 0; column < sqlite3_column_count(row) && column < MAX_COLUMNS; column++)
            columns[count++] = sql_of_column(row, column);
        result = sql_run(job->target, insertion, columns, count);
    }
    return result;
}

/* A clip has its own times, reckoned at the run's tick rate from the run's start. */
static int64_t transfer_row_of_run(const transfer *job) {
    static const char query[] =
        "SELECT ?2, strftime('%Y-%m-%dT%H:%M:%fZ', min(julianday(ended_at),"
        "  julianday(started_at) + (?3 - first_tick) / 86400.0 / tick_rate)),"
        " strftime('%Y-%m-%dT%H:%M:%fZ', iif(?4 = last_tick, julianday(ended_at),"
        "  min(julianday(ended_at), julianday(started_at) + (?4 - first_tick) / 86400.0 / "
        "tick_rate))),"
        " room, scene, seed, rules, build, seats, tick_rate, iif(id = ?2, parent, id),"
        " iif(id = ?2, parent_tick, ?3), ?3, ?4, ?5, outcome, ?6,"
        " clock, restored, tuned, label, data, board FROM runs WHERE key = ?1";
    static const char insertion[] =
        "INSERT INTO runs(scene_key, id, started_at, ended_at, room, scene, seed, rules, build,"
        " seats, tick_rate, parent, parent_tick, first_tick, last_tick, state, outcome, pruned,"
        " clock, restored, tuned, label, data, board)"
        " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) "
        "RETURNING key";
    const run_info *run = job->run;
    bool finished = run->state == RUN_FINISHED || job->to < run->last_tick;
    sql_value scene = run->pruned ? sql_text(NULL)
                                  : sql_int(stored_scene_copy(job->source, run->key, job->target));
    sqlite3_stmt *row = SQL_QUERY(
        job->source, query, sql_int(run->key), sql_text(job->id), sql_u64(job->from),
        sql_u64(job->to), sql_text(run_state_name(finished ? RUN_FINISHED : RUN_INTERRUPTED)),
        sql_int(run->pruned));
    return transfer_rows(job, row, insertion, scene);
}

/* Facts past the last tick, such as a mark that a client's clock put there, go with the end. */
static void transfer_facts_of(const transfer *job, int64_t key, const char *query,
                              const char *insertion) {
    const run_info *run = job->run;
    sqlite3_stmt *row = SQL_QUERY(job->source, query, sql_int(run->key),
                                  sql_u64(job->from == run->first_tick ? 0 : job->from),
                                  sql_u64(job->to == run->last_tick ? INT64_MAX : job->to));
    transfer_rows(job, row, insertion, sql_int(key));
}

#define IN_RANGE " WHERE run = ?1 AND tick BETWEEN ?2 AND ?3"

/* A player's export lacks the notes of others, which a later import can fill in. */
void transfer_marks(const transfer *job, int64_t key) {
    transfer_facts_of(
        job, key, "SELECT mark, tick, note, car, driver, account, state FROM marks" IN_RANGE,
        "INSERT INTO marks VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE"
        " SET note = ifnull(note, excluded.note), state = ifnull(state, excluded.state),"
        " account = ifnull(account, excluded.account)");
}

void transfer_accounts(const transfer *job, int64_t key) {
#define FILL_IN " SET account = ?2 WHERE account IS NULL AND run = ?1 AND car = ?3 AND "
    transfer_facts_of(job, key, "SELECT account, car, tick FROM laps" IN_RANGE,
                      "UPDATE laps" FILL_IN "tick = ?4");
    transfer_facts_of(job, key, "SELECT account, car, tick FROM results" IN_RANGE,
                      "UPDATE results" FILL_IN "tick = ?4");
    transfer_facts_of(job, key, "SELECT account, car, sequence FROM drivers" IN_RANGE,
                      "UPDATE drivers" FILL_IN "sequence = ?4");
}

static void transfer_facts(const transfer *job, int64_t key) {
    transfer_marks(job, key);
    transfer_facts_of(job, key,
                      "SELECT tick, car, lap, seconds, driver, account FROM laps" IN_RANGE,
                      "INSERT INTO laps VALUES (?, ?, ?, ?, ?, ?, ?)");
    transfer_facts_of(
        job, key,
        "SELECT tick, car, position, seconds, driver, account, ending, bot, laps,"
        " best_lap_seconds, score, class, board, took_over_from,"
        " took_over_seconds FROM results" IN_RANGE,
        "INSERT INTO results VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)");
    transfer_facts_of(job, key,
                      "SELECT from_tick, to_tick FROM gaps"
                      " WHERE run = ?1 AND from_tick >= ?2 AND to_tick <= ?3",
                      "INSERT INTO gaps VALUES (?, ?, ?)");
    /* Of those who came earlier, a clip names only the ones still seated. */
    transfer_facts_of(job, key,
                      "SELECT car, sequence, tick, change, name, account, bot FROM drivers" IN_RANGE
                      " UNION ALL SELECT * FROM (SELECT car, max(sequence), tick, change, name,"
                      "  account, bot FROM drivers WHERE run = ?1 AND tick < ?2 GROUP BY car)"
                      " WHERE change != 'left'",
                      "INSERT INTO drivers VALUES (?, ?, ?, ?, ?, ?, ?, ?)");
}

/* The opening one, then the source's up to the end. Returns the hash of the one at the end. */
static uint64_t transfer_keyframes(const copy *work) {
    const transfer *job = work->job;
    camber_buffer body = {0};
    uint64_t tick = job->from, hash = 0;
    do {
        if (work->opening && tick == job->from) {
            keyframe_write(work->opening, false, &body);
            hash = camber_world_hash(work->opening);
        } else if (!keyframe_load(job->source, job->run->key, tick, &body, &hash)) {
            break;
        }
        if (body.failed)
            sql_fail_with_code(job->target, SQLITE_NOMEM);
        else
            keyframe_store(job->target, work->key, tick, hash, body.data, body.size);
    } while (!transfer_failed(job) && keyframe_from(job->source, job->run->key, tick + 1, &tick) &&
             tick <= job->to);
    camber_buffer_free(&body);
    return hash;
}

/* Stores the frames of `chunk` that lie within the stretch as a chunk of their own. */
static void transfer_slice(const copy *work, chunk_reader *chunk) {
    const transfer *job = work->job;
    chunk_draft draft = {.seats = chunk->seats, .rules = chunk->frame.rules};
    camber_buffer body = {0};
    chunk_start(&draft, job->from > chunk->span.from ? job->from : chunk->span.from);
    while (chunk->tick < chunk->span.to && chunk->tick < job->to && chunk_next(job->source, chunk))
        if (chunk->tick > job->from)
            chunk_add(&draft, &chunk->frame, chunk->check, &chunk->links);
    draft.span.hash = work->last_hash;
    chunk_finish(&draft, &chunk->links, &body);
    if (body.failed)
        sql_fail_with_code(job->target, SQLITE_NOMEM);
    else
        chunk_store(job->target, work->key, draft.span, body.data, body.size);
    chunk_free_draft(&draft);
    camber_buffer_free(&body);
}

static void transfer_check_size(const transfer *job) {
    static const char size[] =
        "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size";
    if (job->max_bytes && (uint64_t)sql_run(job->target, size, NULL, 0) > job->max_bytes)
        sql_fail(job->target, CAMBER_LIMIT,
                 "the export would pass the limit of %" PRIu64 " bytes; ask for fewer ticks",
                 job->max_bytes);
}

static void transfer_chunks(copy *work, uint64_t last_keyframe_hash) {
    const transfer *job = work->job;
    chunk_reader chunk = {.seats = job->run->seats, .frame.rules = job->run->rules};
    uint64_t cut_hash = work->last_hash;
    work->last_hash = last_keyframe_hash;
    for (uint64_t tick = job->from; tick < job->to && !transfer_failed(job);) {
        gap lost;
        if (chunk_load(job->source, job->run->key, tick, &chunk)) {
            tick = chunk.span.to;
            work->last_hash = tick > job->to ? cut_hash : chunk.span.hash;
            if (chunk.span.from < job->from || tick > job->to)
                transfer_slice(work, &chunk);
            else
                chunk_store(job->target, work->key, chunk.span, chunk.body.data, chunk.body.size);
        } else if (gap_after(job->source, job->run->key, tick, &lost)) {
            tick = lost.to;
            work->last_hash = last_keyframe_hash;
        } else {
            gap_fail_unexplained(job->source, job->run->key, tick, job->run->last_tick);
        }
        transfer_check_size(job);
    }
    chunk_free_reader(&chunk);
}

int64_t transfer_run(transfer *job, camber_error *error) {
    copy work = {.job = job};
    if (job->run->seats > CAMBER_MAX_SEATS && job->run->rules <= CAMBER_RULES)
        sql_fail(job->source, CAMBER_DAMAGED, "run %s: its row is damaged", job->run->id);
    if (!job->run->pruned)
        transfer_find_ends(&work);
    if (!sql_check(job->source, error)) {
        camber_world_destroy(work.opening);
        return 0;
    }
    work.key = transfer_row_of_run(job);
    transfer_facts(job, work.key);
    if (job->run->pruned)
        work.last_hash = job->run->hash;
    else
        transfer_chunks(&work, transfer_keyframes(&work));
    SQL_RUN(job->target, "UPDATE runs SET hash = printf('%016x', ?) WHERE key = ?",
            sql_u64(work.last_hash), sql_int(work.key));
    transfer_check_size(job);
    camber_world_destroy(work.opening);

    bool written = sql_check(job->target, error);
    if (!sql_check(job->source, error))
        return error_prefix(error, "run %s", job->run->id);
    return written ? work.key : 0;
}
