#include "replays/board/span.h"

#include "core/math/random.h"
#include "replays/store/run.h"

#include <stdlib.h>

/* As a function of SQL, it costs a fraction of what stepping to each row does. */
static void span_on_row(sqlite3_context *call, int count, sqlite3_value **values) {
    (void)count;
    span_time time = {sqlite3_value_double(values[0]), sqlite3_value_int64(values[1]),
                      sqlite3_value_int64(values[2])};
    camber_buffer_append(sqlite3_user_data(call), &time, sizeof time);
}

span span_gather(archive *store, int64_t board_key, int64_t since, int64_t until) {
    static const char query[] =
        "SELECT count(gather(seconds, set_at, key)) FROM times INDEXED BY times_by_date"
        " WHERE board_key = ?1 AND set_at >= ?2 AND set_at < ?3"
        " AND (better_before >= ?2) IS NOT TRUE AND (better_after < ?3) IS NOT TRUE";
    span self = {0};
    int code = sqlite3_create_function(store->db, "gather", 3, SQLITE_UTF8 | SQLITE_DIRECTONLY,
                                       &self.times, span_on_row, NULL, NULL);
    if (code != SQLITE_OK)
        sql_fail_with_code(store, code);
    SQL_RUN(store, query, sql_int(board_key), sql_int(since), sql_int(until));
    if (self.times.failed)
        sql_fail_with_code(store, SQLITE_NOMEM);
    self.count = sql_failed(store) ? 0 : self.times.size / sizeof(span_time);
    return self;
}

static span_time *span_times(const span *self) {
    return (span_time *)(void *)self->times.data;
}

static bool span_is_ahead(const span_time *a, const span_time *b) {
    if (a->seconds != b->seconds)
        return a->seconds < b->seconds;
    return a->set_at != b->set_at ? a->set_at < b->set_at : a->key < b->key;
}

static int span_compare(const void *a, const void *b) {
    return span_is_ahead(b, a) - span_is_ahead(a, b);
}

size_t span_count_ahead(const span *self, span_time time) {
    size_t ahead = 0;
    for (size_t i = 0; i < self->count; i++)
        ahead += span_is_ahead(&span_times(self)[i], &time);
    return ahead;
}

static void span_swap(span_time *a, span_time *b) {
    span_time kept = *a;
    *a = *b;
    *b = kept;
}

/* Quickselect: afterwards the first `place` of the times are ahead of all the rest. */
static void span_split(span_time *times, size_t count, size_t place) {
    uint64_t dice = run_entropy();
    for (size_t low = 0, high = count; low < place && place < high;) {
        size_t split = low;
        span_swap(&times[low + (size_t)(random_unit(&dice) * (double)(high - low))],
                  &times[high - 1]);
        for (size_t i = low; i < high - 1; i++)
            if (span_is_ahead(&times[i], &times[high - 1]))
                span_swap(&times[i], &times[split++]);
        span_swap(&times[split], &times[high - 1]);
        if (split < place)
            low = split + 1;
        else
            high = split;
    }
}

const span_time *span_page(span *self, size_t first, size_t end) {
    span_time *times = span_times(self);
    span_split(times, self->count, end);
    span_split(times, end, first);
    qsort(times + first, end - first, sizeof *times, span_compare);
    return times + first;
}
