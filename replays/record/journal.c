#include "replays/record/journal.h"

#include "core/data/text.h"
#include "replays/board/feed.h"
#include "replays/store/keyframe.h"
#include "replays/store/stored_scene.h"
#include "replays/store/tables.h"

#include <assert.h>

enum { MAX_COLUMNS = 16, MAX_TEXT_BYTES = 4095 };

/* A journal never leaves the process, so its entries can be led by plain structs. */
typedef struct journal_head {
    journal_kind kind;
    size_t size;
    chunk_span span;
} journal_head;

size_t journal_open(camber_buffer *journal, journal_kind kind, chunk_span span) {
    size_t entry = journal->size;
    camber_buffer_append(journal, &(journal_head){.kind = kind, .span = span},
                         sizeof(journal_head));
    return entry;
}

bool journal_close(camber_buffer *journal, size_t entry) {
    if (journal->failed) {
        journal->failed = false;
        journal->size = entry;
        return false;
    }
    size_t size = journal->size - entry - sizeof(journal_head);
    memcpy(journal->data + entry + offsetof(journal_head, size), &size, sizeof size);
    return true;
}

void journal_put_text(camber_buffer *journal, const char *text, size_t max_bytes) {
    assert(max_bytes <= MAX_TEXT_BYTES);
    char kept[MAX_TEXT_BYTES + 1];
    if (!text) {
        camber_put_null(journal, NULL);
        return;
    }
    size_t length = text_valid_prefix(text, strnlen(text, max_bytes));
    memcpy(kept, text, length);
    kept[length] = '\0';
    camber_put_text(journal, NULL, kept);
}

int64_t journal_store_run(archive *store, const run_info *run, const journal_origin *origin,
                          camber_scene *scene, double started_at, int64_t lease) {
    static const char insertion[] =
        "INSERT OR IGNORE INTO runs(id, room, scene, scene_key, seed, rules, build, seats,"
        " tick_rate, parent, parent_tick, first_tick, writer, state, bytes, started_at,"
        " clock, restored, board)"
        " VALUES (?, nullif(?, ''), nullif(?, ''), ?, ?, ?, ?, ?, ?, nullif(?10, ''),"
        " iif(?10 = '', NULL, ?), ?, ?, 'recording', 0, " SQL_TIME(
            "?") ", ?, ?, nullif(?, '')) RETURNING key";
    int64_t scene_key = stored_scene_put(store, scene);
    return SQL_RUN(store, insertion, sql_text(run->id), sql_text(run->room), sql_text(run->scene),
                   sql_int(scene_key), sql_u64(run->seed), sql_int(run->rules),
                   sql_text(run->build), sql_int(run->seats), sql_int(run->tick_rate),
                   sql_text(run->parent), sql_u64(run->parent_tick), sql_u64(run->first_tick),
                   sql_int(lease), sql_real(started_at), sql_text(origin->clock),
                   sql_int(origin->restored), sql_text(origin->board.text));
}

/* A lap belongs to whoever last took the car. */
#define LAST_DRIVER(column)                                                                        \
    "(SELECT " column " FROM drivers WHERE run = ?1 AND car = ?3"                                  \
    " AND change IN ('joined', 'resumed') ORDER BY sequence DESC LIMIT 1)"
#define WITH_DRIVER " VALUES (?, ?, ?, ?, ?, " LAST_DRIVER("name") ", " LAST_DRIVER("account") ")"

static void journal_store_fact(archive *store, int64_t run, const journal_head *head,
                               const uint8_t *content) {
    static const char *const insertions[] = {
        [JOURNAL_GAP] = "REPLACE INTO gaps VALUES (?, ?, ?)",
        [JOURNAL_DRIVER] = "REPLACE INTO drivers VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        [JOURNAL_LAP] = ("REPLACE INTO laps" WITH_DRIVER),
        [JOURNAL_RESULT] =
            "REPLACE INTO results VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        [JOURNAL_TAG] = "UPDATE runs SET label = ?2, data = ?3 WHERE key = ?1",
        [JOURNAL_OUTCOME] = "UPDATE runs SET outcome = ?2 WHERE key = ?1",
        [JOURNAL_NOTE] = ("UPDATE marks SET note = ?4"
                          " WHERE run = (SELECT key FROM runs WHERE id = ?2) AND mark = ?3"),
        [JOURNAL_MARK] = "REPLACE INTO marks VALUES (?, ?, ?, ?, ?, ?, ?, ?)"};
    sql_value columns[MAX_COLUMNS] = {sql_int(run)};
    size_t count = 1;
    for (camber_value at = {content}; at.at < content + head->size;
         at.at += camber_value_size(at)) {
        assert(count < MAX_COLUMNS);
        columns[count++] = sql_of_value(at);
    }
    if (head->kind == JOURNAL_RESULT) /* It replaces the row that its driver had on the road. */
        sql_run(store, "DELETE FROM results WHERE run = ?1 AND car = ?3 AND ending = 'racing'",
                columns, 3);
    sql_run(store, insertions[head->kind], columns, count);
}

void journal_store(archive *store, int64_t run, const camber_buffer *journal, bool tuned,
                   bool ended, int64_t *used_bytes) {
    sql_value last_tick = sql_text(NULL), hash = sql_text(NULL);
    journal_head head;
    bool has_outcome = false;
    for (size_t at = 0; at < journal->size && !sql_failed(store); at += sizeof head + head.size) {
        memcpy(&head, journal->data + at, sizeof head);
        const uint8_t *content = journal->data + at + sizeof head;
        has_outcome |= head.kind == JOURNAL_OUTCOME;
        if (head.kind > JOURNAL_KEYFRAME) {
            journal_store_fact(store, run, &head, content);
            continue;
        }
        if (head.kind == JOURNAL_CHUNK)
            chunk_store(store, run, head.span, content, head.size);
        else
            keyframe_store(store, run, head.span.to, head.span.hash, content, head.size);
        last_tick = sql_u64(head.span.to);
        hash = sql_u64(head.span.hash);
    }
    int64_t used_before = *used_bytes;
    *used_bytes = tables_used_bytes(store);
    SQL_RUN(store,
            "UPDATE runs SET last_tick = ifnull(?2, last_tick), bytes = bytes + ?6,"
            " hash = iif(?2 IS NULL, hash, printf('%016x', ?3)),"
            " state = iif(?4, 'finished', 'recording'), writer = iif(?4, NULL, writer),"
            " tuned = iif(clock IS NULL, NULL, ?7), ended_at = " SQL_TIME("?5") " WHERE key = ?1",
            sql_int(run), last_tick, hash, sql_int(ended), sql_real(sql_now()),
            sql_int(*used_bytes - used_before), sql_int(tuned));
    if (has_outcome || ended) {
        feed_offer(store, run);
        *used_bytes = tables_used_bytes(store); /* Pruning frees none of that. */
    }
}
