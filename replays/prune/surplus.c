#include "replays/prune/surplus.h"

#include "replays/store/sql.h"
#include "replays/store/tables.h"

#define AT_STAKE                                                                                   \
    " WHERE pruned = 0 AND scene_key IS NOT NULL AND NOT " TABLES_IS_LIVE                          \
    " AND ended_at <= " SQL_TIME("?1")

static const char surplus_total[] =
    "SELECT total(" TABLES_RUN_BYTES ") FROM runs" AT_STAKE " AND " TABLES_HOLDS_RECORD;

/* The times of one race are all set at once. A board's races are counted just once, and shared by a
 * window, since SQLite would join two such tables in quadratic time. */
static const char surplus_insertion[] =
    "WITH held AS MATERIALIZED (SELECT runs.key AS holder, board_key, set_at,"
    "  row_number() OVER (PARTITION BY board_key ORDER BY seconds, set_at, times.key) AS place"
    "  FROM runs CROSS JOIN times ON run_id = id" AT_STAKE " AND " TABLES_IS_RECORD "),"
    " counted AS MATERIALIZED (SELECT *, iif(place = 1, (SELECT count(DISTINCT set_at) FROM times"
    "  WHERE times.board_key = held.board_key), 0) AS races FROM held),"
    " raced AS (SELECT holder, place, set_at, max(races) OVER (PARTITION BY board_key) AS races"
    "  FROM counted),"
    " claims AS (SELECT holder, row_number() OVER (ORDER BY races DESC, place, set_at DESC) AS turn"
    "  FROM raced),"
    " sums AS (SELECT key, total(" TABLES_RUN_BYTES ") OVER (ORDER BY turn) AS taken"
    "  FROM (SELECT holder, min(turn) AS turn FROM claims GROUP BY holder)"
    "  CROSS JOIN runs ON key = holder)"
    " INSERT INTO temp.surplus SELECT key FROM sums WHERE taken > ?2";

void surplus_find(archive *store, int64_t allowance_bytes, double until) {
    bool only_reads = sql_run(store, "PRAGMA query_only", NULL, 0);
    if (only_reads)
        sql_script(store, "PRAGMA query_only = OFF");
    sql_script(store, "CREATE TEMP TABLE IF NOT EXISTS surplus(run INTEGER PRIMARY KEY);"
                      "DELETE FROM temp.surplus");
    if (SQL_RUN(store, surplus_total, sql_real(until)) > allowance_bytes)
        SQL_RUN(store, surplus_insertion, sql_real(until), sql_int(allowance_bytes));
    if (only_reads)
        sql_script(store, "PRAGMA query_only = ON");
}
