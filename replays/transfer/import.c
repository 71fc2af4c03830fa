#include "replays/transfer/import.h"

#include "replays/board/backlog.h"
#include "replays/board/feed.h"
#include "replays/store/catalog.h"
#include "replays/store/tables.h"
#include "replays/transfer/transfer.h"

#include <inttypes.h>
#include <stdio.h>

static bool import_covers(const run_info *outer, const run_info *inner) {
    return outer->first_tick <= inner->first_tick && outer->last_tick >= inner->last_tick &&
           outer->seed == inner->seed;
}

/* Finds the run that stands in the way, if one does, and decides what to do about it. */
static void import_plan(archive *target, const run_info *run, import_result *result,
                        run_info *old) {
    camber_error missing;
    *result = (import_result){IMPORT_ADDED, ""};
    memcpy(result->id, run->id, sizeof result->id);
    while (catalog_find(target, result->id, old, &missing)) {
        bool has_it = import_covers(old, run) && (!old->pruned || run->pruned);
        if (has_it || (result->outcome == IMPORT_RENAMED && !old->pruned)) {
            result->outcome = IMPORT_PRESENT;
            return;
        }
        if (import_covers(run, old) && old->state != RUN_RECORDING &&
            (!run->pruned || old->pruned)) {
            result->outcome = IMPORT_EXTENDED;
            return;
        }
        result->outcome = IMPORT_RENAMED;
        snprintf(result->id, sizeof result->id, "%.12s-%" PRIu64 "-%" PRIu64, run->id,
                 run->first_tick, run->last_tick);
    }
    if (missing.status != CAMBER_INVALID)
        sql_fail(target, missing.status, "%s", missing.message);
}

/* What only the old run knows goes to the one that takes its place. */
static void import_replace(archive *target, const run_info *old, int64_t key) {
    transfer_accounts(&(transfer){target, target, old, NULL, old->first_tick, old->last_tick, 0},
                      key);
    SQL_RUN(target,
            "UPDATE OR REPLACE marks SET run = ?1 WHERE run = ?2 AND (note IS NOT NULL"
            " OR mark NOT IN (SELECT mark FROM marks WHERE run = ?1))",
            sql_int(key), sql_int(old->key));
    SQL_RUN(target,
            "UPDATE runs SET data = ifnull(old.data, runs.data) FROM runs AS old"
            " WHERE runs.key = ? AND old.key = ?",
            sql_int(key), sql_int(old->key));
    tables_remove_run(target, old->key);
}

/* A new clip gives up the laps and results that the run itself has, so each counts once. */
static void import_drop_doubles(archive *target, int64_t clip, const char *run) {
#define DOUBLES_IN(table)                                                                          \
    table " WHERE run = ?1 AND (tick, car) IN (SELECT tick, car FROM " table                       \
          " WHERE run = (SELECT key FROM runs WHERE id = ?2))"
    SQL_RUN(target, "DELETE FROM " DOUBLES_IN("laps"), sql_int(clip), sql_text(run));
    SQL_RUN(target, "DELETE FROM " DOUBLES_IN("results"), sql_int(clip), sql_text(run));
    SQL_RUN(target,
            "UPDATE runs SET outcome = NULL WHERE key = ?1"
            " AND NOT EXISTS (SELECT 1 FROM results WHERE run = ?1)",
            sql_int(clip));
}

bool import_run(archive *source, const run_info *run, archive *target, import_result *result,
                camber_error *error) {
    run_info old;
    transfer job = {source, target, run, result->id, run->first_tick, run->last_tick, 0};
    sql_begin(target);
    import_plan(target, run, result, &old);
    if (result->outcome == IMPORT_EXTENDED)
        SQL_RUN(target, "UPDATE runs SET id = NULL WHERE key = ?", sql_int(old.key));

    int64_t key = 1, used = tables_used_bytes(target);
    if (result->outcome != IMPORT_PRESENT)
        key = transfer_run(&job, error);
    else
        transfer_accounts(&job, old.key);
    if (result->outcome == IMPORT_PRESENT && !old.pruned)
        transfer_marks(&job, old.key);
    if (key && result->outcome != IMPORT_PRESENT)
        SQL_RUN(target, "UPDATE runs SET bytes = ? WHERE key = ? AND NOT pruned",
                sql_int(tables_used_bytes(target) - used), sql_int(key));
    if (key && result->outcome == IMPORT_EXTENDED)
        import_replace(target, &old, key);
    if (key && result->outcome == IMPORT_RENAMED)
        import_drop_doubles(target, key, run->id);
    if (key && sql_check(source, error))
        return sql_commit(target, error);
    sql_rollback(target);
    return false;
}

bool import_trust(archive *target, const char *id, camber_error *error) {
    sql_begin(target);
    backlog_adopt(target, id);
    feed_offer(target, SQL_RUN(target, "SELECT key FROM runs WHERE id = ?", sql_text(id)));
    return sql_commit(target, error);
}
