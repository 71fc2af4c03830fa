#include "replays/board/times.h"

enum { BOARD, CLASS, CAR, DRIVER, ACCOUNT, LAP, SECONDS, TICK };

static int64_t times_find_board(archive *store, sqlite3_stmt *found) {
    static const char query[] =
        "SELECT key FROM boards WHERE board = ? AND class = ifnull(?, '') AND kind = ?";
    static const char insertion[] =
        "INSERT INTO boards(board, class, kind) VALUES (?, ifnull(?, ''), ?) RETURNING key";
    sql_value values[] = {
        sql_of_column(found, BOARD), sql_of_column(found, CLASS),
        sql_text(sqlite3_column_type(found, LAP) == SQLITE_NULL ? "race" : "lap")};
    int64_t key = sql_run(store, query, values, COUNT_OF(values));
    return key ? key : sql_run(store, insertion, values, COUNT_OF(values));
}

/* Of two equal times, the earlier is the better. */
#define BETTER                                                                                     \
    "(SELECT set_at FROM times AS other WHERE board_key = times.board_key AND who = times.who"     \
    " AND (seconds, set_at + 0, key) < (times.seconds, times.set_at, times.key) AND set_at "
#define RELINK                                                                                     \
    "UPDATE times SET better_before = " BETTER "<= times.set_at ORDER BY set_at DESC LIMIT 1),"    \
    " better_after = " BETTER "> times.set_at ORDER BY set_at LIMIT 1)"

/* The rows between the new one and its betters are all worse, and only they can be affected. */
static void times_link(archive *store, int64_t key) {
#define NEIGHBOURS                                                                                 \
    " FROM times AS new WHERE new.key = ? AND times.board_key = new.board_key"                     \
    " AND times.who = new.who"                                                                     \
    " AND (times.seconds, times.set_at + 0, times.key) > (new.seconds, new.set_at, new.key)"
    SQL_RUN(store, RELINK " WHERE key = ?", sql_int(key));
    SQL_RUN(store,
            "UPDATE times SET better_after = new.set_at" NEIGHBOURS
            " AND times.set_at >= ifnull(new.better_before, 0) AND times.set_at < new.set_at"
            " AND ifnull(times.better_after > new.set_at, 1)",
            sql_int(key));
    SQL_RUN(store,
            "UPDATE times SET better_before = new.set_at" NEIGHBOURS
            " AND times.set_at >= new.set_at AND times.set_at <= ifnull(new.better_after, 1 << 62)"
            " AND ifnull(times.better_before < new.set_at, 1)",
            sql_int(key));
}

/* One who came late has a race time from the green light, but ticks only from when they came. */
#define FROM_TICK                                                                                  \
    "max(?8 - CAST(?7 * tick_rate AS INT) - 2, first_tick, (SELECT ifnull(max(tick) + 1, 0)"       \
    " FROM drivers WHERE run = ?1 AND car = ?3 AND change = 'joined' AND tick < ?8))"

void times_enter(archive *store, int64_t run, const char *set_at, sqlite3_stmt *found) {
    static const char insertion[] =
        "INSERT INTO times(board_key, who, seconds, set_at, run_id, car, lap, from_tick, to_tick,"
        " driver, account) SELECT ?2, " TIMES_WHO(
            "?5",
            "?4") ", ?7,"
                  " round((julianday(?9) - 2440587.5) * 86400000), id, ?3, ?6, " FROM_TICK
                  " AS start, ?8,"
                  " ?4, ?5 FROM runs WHERE key = ?1 AND ifnull(?5, ?4) IS NOT NULL AND ?7 > 0"
                  " AND julianday(?9) AND ?8 <= last_tick AND ?8 - ?7 * tick_rate > first_tick - 1"
                  " AND NOT EXISTS (SELECT 1 FROM gaps WHERE run = ?1 AND from_tick < ?8 AND "
                  "to_tick > start)"
                  " RETURNING key";
    while (sql_next(store, found)) {
        int64_t key =
            SQL_RUN(store, insertion, sql_int(run), sql_int(times_find_board(store, found)),
                    sql_of_column(found, CAR), sql_of_column(found, DRIVER),
                    sql_of_column(found, ACCOUNT), sql_of_column(found, LAP),
                    sql_of_column(found, SECONDS), sql_of_column(found, TICK), sql_text(set_at));
        if (key)
            times_link(store, key);
    }
}

void times_remove_run(archive *store, const char *id) {
    static const char removal[] =
        "DELETE FROM times WHERE key = (SELECT key FROM times WHERE run_id = ?)"
        " RETURNING board_key, who, set_at";
    for (sqlite3_stmt *row; sql_next(store, row = SQL_QUERY(store, removal, sql_text(id)));) {
        SQL_RUN(store,
                RELINK " WHERE board_key = ? AND who = ? AND ? IN (better_before, better_after)",
                sql_of_column(row, 0), sql_of_column(row, 1), sql_of_column(row, 2));
        sql_stop(row);
    }
}
