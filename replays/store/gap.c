#include "replays/store/gap.h"

#include "replays/store/chunk.h"

bool gap_after(archive *store, int64_t run, uint64_t tick, gap *found) {
    sqlite3_stmt *row = SQL_QUERY(store,
                                  "SELECT from_tick, to_tick FROM gaps WHERE run = ?"
                                  " AND from_tick <= ? ORDER BY from_tick DESC LIMIT 1",
                                  sql_int(run), sql_u64(tick));
    if (!sql_next(store, row))
        return false;
    *found = (gap){sql_get_u64(row, 0), sql_get_u64(row, 1)};
    sql_stop(row);
    return found->from <= tick && tick < found->to;
}

bool gap_fail_unexplained(archive *store, int64_t run, uint64_t tick, uint64_t last_tick) {
    int64_t next =
        SQL_RUN(store, "SELECT min(from_tick) FROM chunks WHERE run = ? AND from_tick > ?",
                sql_int(run), sql_u64(tick));
    return chunk_fail(store, tick, next ? (uint64_t)next : last_tick, "they are missing");
}
