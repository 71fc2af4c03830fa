/* The rows of one run, as a packed value: {TABLE: [[column, ...]], scene: number}. Chunks and
 * keyframes are not compressed there, and get their checksums here. */
#include "replays/play/playback.h"
#include "replays/record/recorder.h"
#include "replays/store/blob.h"
#include "replays/store/catalog.h"
#include "replays/store/chunk.h"
#include "replays/store/keyframe.h"
#include "replays/store/stored_scene.h"
#include "replays/transfer/export.h"
#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/world.h"

#include <stdio.h>

enum { RUN = 1, MAX_COLUMNS = 16, MAX_BODY_BYTES = 1 << 20, SEED_TICKS = 75, MAX_MOVES = 100 };

/* The tables whose rows go in as they are. */
#define PLAIN_TABLE(name, key, columns, marks)                                                     \
    {                                                                                              \
        name, "SELECT " columns " FROM " name,                                                     \
            "INSERT OR IGNORE INTO " name "(" key ", " columns ") VALUES (1, " marks ")"           \
    }
static const struct {
    const char *name, *select, *insert;
} tables[] = {
    PLAIN_TABLE("runs", "key",
                "id, started_at, ended_at, room, scene, seed, rules, build, seats, tick_rate, "
                "parent, parent_tick, first_tick, last_tick, hash, state",
                "?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?"),
    PLAIN_TABLE("gaps", "run", "from_tick, to_tick", "?, ?"),
    PLAIN_TABLE("drivers", "run", "car, sequence, tick, change, name, account, bot",
                "?, ?, ?, ?, ?, ?, ?"),
    PLAIN_TABLE("laps", "run", "tick, car, lap, seconds, driver, account", "?, ?, ?, ?, ?, ?"),
    PLAIN_TABLE("results", "run", "tick, car, position, seconds, driver, account",
                "?, ?, ?, ?, ?, ?"),
    PLAIN_TABLE("marks", "run", "mark, tick, note, car, driver, account", "?, ?, ?, ?, ?, ?")};

/* ---- Seeds ---- */

static void recording_take_tick(void *run, const camber_frame *frame, const camber_world *world) {
    recording_note_late_input(run, (uint32_t)camber_world_tick(world) % 16);
    recording_tick(run, frame, world);
}

static void recording_record(size_t scene, bool fresh, const char *path) {
    recorder *writer = recorder_open(&(recorder_options){.path = path}, &fuzz_error);
    camber_world *world = world_open(scene);
    world_stir(world, fresh ? 0 : SEED_TICKS, scene, NULL, NULL);
    REQUIRE(writer);
    recording *run = recording_begin(writer, world, &(recording_options){.fresh = fresh}, NULL);
    recording_driver ada = {.car = "Car", .name = "Ada", .account = "u-17"};
    recording_note_driver(run, RECORDING_JOINED, &ada);
    world_stir(world, SEED_TICKS, scene + WORLD_SCENES, recording_take_tick, run);
    recording_add_mark(run, &(recording_mark){camber_world_tick(world), "odd", ada, NULL, 0}, NULL);
    recording_end(run);
    camber_world_destroy(world);
    REQUIRE(recorder_close(writer, &fuzz_error));
}

/* A blob comes last in its row, after the number of its bytes that are not compressed. */
static void recording_put_rows(archive *store, const char *name, const char *select,
                               camber_buffer *out) {
    camber_buffer body = {0};
    size_t rows = camber_open_list(out, name);
    for (sqlite3_stmt *row = sql_query(store, select, NULL, 0); sql_next(store, row);) {
        size_t list = camber_open_list(out, NULL);
        for (int i = 0; i < sqlite3_column_count(row); i++) {
            int type = sqlite3_column_type(row, i);
            if (type == SQLITE_BLOB && blob_expand(store, sql_of_column(row, i),
                                                   sql_get_u64(row, i - 1), MAX_BODY_BYTES, &body))
                camber_put_bytes(out, NULL, body.data, body.size);
            else if (type == SQLITE_TEXT)
                camber_put_text(out, NULL, (const char *)sqlite3_column_text(row, i));
            else if (type == SQLITE_NULL)
                camber_put_null(out, NULL);
            else
                camber_put_number(out, NULL, sqlite3_column_double(row, i));
        }
        camber_close(out, list);
    }
    camber_close(out, rows);
    camber_buffer_free(&body);
}

static void recording_sow(void) {
    for (size_t seed = 0; seed < 2 * WORLD_SCENES; seed++) {
        remove(fuzz_path("seed.db"));
        recording_record(seed, seed < WORLD_SCENES, fuzz_path("seed.db"));
        archive *store = archive_open_to_write(fuzz_path("seed.db"), ARCHIVE_EDIT, &fuzz_error);
        camber_buffer out = {0};
        REQUIRE(store);
        sql_script(store, "INSERT INTO laps VALUES (1, 9, 'Car', 1, 0.15, 'Ada', 'u-17');"
                          "INSERT INTO results(run, tick, car, position, seconds, driver, account)"
                          " VALUES (1, 9, 'Car', 1, 0.15, 'Ada', 'u-17');"
                          "INSERT INTO gaps VALUES (1, 200, 300)");
        size_t map = camber_open_map(&out, NULL);
        camber_put_number(&out, "scene", (double)seed);
        recording_put_rows(store, "keyframes", "SELECT tick, 0, data FROM keyframes", &out);
        recording_put_rows(store, "chunks",
                           "SELECT from_tick, 2 * (to_tick - from_tick), data FROM chunks", &out);
        for (size_t i = 0; i < COUNT_OF(tables); i++)
            recording_put_rows(store, tables[i].name, tables[i].select, &out);
        camber_close(&out, map);
        REQUIRE(sql_check(store, &fuzz_error));
        archive_close(store);
        fuzz_seed(&out);
    }
}

/* ---- Filling an archive ---- */

static uint64_t recording_whole(camber_value number) {
    double value = camber_number(number);
    return fabs(value) < 0x1p63 ? (uint64_t)(int64_t)value : INT64_MAX;
}

static void recording_store_body(archive *store, camber_scene *scene, camber_value row,
                                 bool chunk) {
    camber_value columns[3] = {0};
    CAMBER_EACH (column, row)
        columns[column.index % 3] = column.value;
    size_t size, raw = recording_whole(columns[1]) / 2 * 2;
    const uint8_t *bytes = camber_bytes(columns[2], &size);
    uint64_t tick = recording_whole(columns[0]);
    if (!size || raw > size)
        return;
    camber_buffer body = {0};
    camber_buffer_append(&body, bytes, size);
    if (chunk) {
        chunk_store(store, RUN, (chunk_span){tick, tick + raw / 2, 0}, body.data, size);
    } else {
        if (!bytes[0]) /* a saved state, and not the options of a fresh world */
            world_mend(scene, body.data + 1, size - 1);
        keyframe_store(store, RUN, tick, 0, body.data, size);
    }
    camber_buffer_free(&body);
}

static void recording_store(archive *store, camber_value run) {
    camber_scene *scene = world_scene(recording_whole(camber_get(run, "scene")));
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        CAMBER_EACH (row, camber_get(run, tables[i].name)) {
            sql_value values[MAX_COLUMNS];
            size_t count = 0;
            camber_item column = camber_items(row.value);
            for (const char *mark = tables[i].insert; (mark = strchr(mark + 1, '?'));)
                values[count++] =
                    camber_next(&column) ? sql_of_value(column.value) : sql_text(NULL);
            sql_run(store, tables[i].insert, values, count);
        }
    SQL_RUN(store, "UPDATE runs SET scene_key = ?", sql_int(stored_scene_put(store, scene)));
    CAMBER_EACH (row, camber_get(run, "keyframes"))
        recording_store_body(store, scene, row.value, false);
    CAMBER_EACH (row, camber_get(run, "chunks"))
        recording_store_body(store, scene, row.value, true);
    REQUIRE(sql_check(store, &fuzz_error));
}

/* ---- Reading it ---- */

static void recording_allow(bool done) {
    if (!done)
        fuzz_require_refusal();
}

static void recording_play(archive *store, const run_info *run) {
    playback *cursor = playback_open(store, run, &fuzz_error);
    recording_allow(cursor);
    playback_move move = PLAYBACK_STEPPED;
    for (int moves = 0; cursor && move < PLAYBACK_ENDED && moves < MAX_MOVES; moves++) {
        move = playback_step(cursor, NULL, &fuzz_error);
        recording_allow(move != PLAYBACK_FAILED && move != PLAYBACK_SKIPPED);
    }
    if (cursor)
        recording_allow(playback_seek(cursor, run->first_tick + 2, NULL, &fuzz_error));
    playback_close(cursor);
}

static void recording_read(archive *store, const run_info *run, bool exports) {
    camber_buffer out = {0};
    export_range range = {run->first_tick + 3, run->first_tick + 9};
    catalog_seat seat;
    size_t list = camber_open_list(&out, NULL);
    bool listed = catalog_list(store, &(catalog_filter){.driver = "a"}, &out, &fuzz_error) &&
                  catalog_results(store, run, &out, &fuzz_error);
    camber_close(&out, list);
    recording_allow(listed);
    REQUIRE(!listed || camber_value_check(out.data, out.size).at);
    recording_allow(catalog_seat_at(store, run, "Car", run->first_tick, &seat, &fuzz_error));
    recording_play(store, run);
    if (exports)
        recording_allow(export_to_bytes(store, run, range, MAX_BODY_BYTES, &out, &fuzz_error));
    recording_allow(export_range_of_mark(store, run, 1, &range, &fuzz_error));
    camber_buffer_free(&out);
}

static void recording_run(const uint8_t *bytes, size_t size) {
    static archive *store;
    camber_value rows = camber_value_check(bytes, size);
    if (!rows.at)
        return;
    REQUIRE(store || (store = archive_create_compact(NULL, &fuzz_error)));
    recording_store(store, rows);
    run_info run;
    if (catalog_find(store, NULL, &run, &fuzz_error))
        recording_read(store, &run, size % 4 == 0);
    else
        fuzz_require_refusal();
    sql_script(store, "DELETE FROM runs; DELETE FROM chunks; DELETE FROM keyframes;"
                      "DELETE FROM gaps; DELETE FROM drivers; DELETE FROM laps;"
                      "DELETE FROM results; DELETE FROM marks");
}

const fuzz_target fuzz_recording = {"recording", recording_sow, recording_run, .of_values = true};
