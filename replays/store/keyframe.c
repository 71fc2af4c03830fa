#include "replays/store/keyframe.h"

#include "core/data/bytes.h"
#include "core/data/rules.h"
#include "replays/store/blob.h"

#include <inttypes.h>

enum { SAVED, FRESH }; /* a body's first byte */
enum { MAX_BODY_BYTES = 128 << 20 };

void keyframe_write(const camber_world *world, bool fresh, camber_buffer *out) {
    bytes_put(out, fresh ? FRESH : SAVED, 1);
    if (!fresh) {
        camber_world_save(world, false, out);
        return;
    }
    bytes_put_varint(out, camber_world_seed(world));
    bytes_put_varint(out, camber_world_rules(world));
    bytes_put_varint(out, camber_world_seats(world));
    for (uint32_t seat = 0; seat < camber_world_seats(world); seat++)
        bytes_put(out, camber_world_seat_taken(world, seat), 1);
}

void keyframe_store(archive *store, int64_t run, uint64_t tick, uint64_t hash, const uint8_t *body,
                    size_t size) {
    sql_value data = blob_compress(store, body, size, 0);
    SQL_RUN(store, "REPLACE INTO keyframes VALUES (?, ?, ?, ?, ?)", sql_int(run), sql_u64(tick),
            sql_u64(hash), sql_u64(blob_checksum(data, (uint64_t[]){tick, hash}, 2)), data);
}

static bool keyframe_find(archive *store, sqlite3_stmt *row, uint64_t *found) {
    if (!sql_next(store, row))
        return false;
    *found = sql_get_u64(row, 0);
    sql_stop(row);
    return true;
}

/* Each checks the order again: a damaged index may not keep it, and callers loop until the end. */
bool keyframe_before(archive *store, int64_t run, uint64_t tick, uint64_t *found) {
    sqlite3_stmt *row = SQL_QUERY(
        store, "SELECT tick FROM keyframes WHERE run = ? AND tick < ? ORDER BY tick DESC LIMIT 1",
        sql_int(run), sql_u64(tick));
    return keyframe_find(store, row, found) && *found < tick;
}

bool keyframe_from(archive *store, int64_t run, uint64_t tick, uint64_t *found) {
    sqlite3_stmt *row = SQL_QUERY(
        store, "SELECT tick FROM keyframes WHERE run = ? AND tick >= ? ORDER BY tick LIMIT 1",
        sql_int(run), sql_u64(tick));
    return keyframe_find(store, row, found) && *found >= tick;
}

static bool keyframe_fail(archive *store, uint64_t tick, const char *why) {
    return sql_fail(store, CAMBER_DAMAGED, "the keyframe at tick %" PRIu64 " is damaged: %s", tick,
                    why);
}

bool keyframe_load(archive *store, int64_t run, uint64_t tick, camber_buffer *body,
                   uint64_t *hash) {
    sqlite3_stmt *row =
        SQL_QUERY(store, "SELECT hash, checksum, data FROM keyframes WHERE run = ? AND tick = ?",
                  sql_int(run), sql_u64(tick));
    if (!sql_next(store, row))
        return keyframe_fail(store, tick, "the row is missing");
    *hash = sql_get_u64(row, 0);
    sql_value data = sql_of_column(row, 2);
    if (blob_checksum(data, (uint64_t[]){tick, *hash}, 2) != sql_get_u64(row, 1))
        keyframe_fail(store, tick, "the checksum does not match");
    else if (!blob_expand(store, data, 0, MAX_BODY_BYTES, body))
        keyframe_fail(store, tick, "it is malformed");
    sql_stop(row);
    return !sql_failed(store);
}

bool keyframe_is_fresh(archive *store, int64_t run) {
    camber_buffer body = {0};
    bool fresh =
        keyframe_load(store, run, 0, &body, &(uint64_t){0}) && body.size && body.data[0] == FRESH;
    camber_buffer_free(&body);
    return fresh;
}

static camber_world *keyframe_create(camber_scene *scene, bytes_reader *in, camber_error *error) {
    bool taken[CAMBER_MAX_SEATS] = {0};
    uint64_t seed = bytes_get_varint(in);
    uint64_t rules = bytes_get_varint(in);
    if (!rules_check(rules, error))
        return NULL;
    uint64_t seats = bytes_get_varint(in);
    for (uint64_t seat = 0; seat < seats && seat < CAMBER_MAX_SEATS; seat++)
        taken[seat] = bytes_get(in, 1);
    if (in->failed || seats > CAMBER_MAX_SEATS) {
        error_set(error, CAMBER_DAMAGED, "it is malformed");
        return NULL;
    }
    camber_world_options options = {
        .seed = seed, .seats = (uint32_t)seats, .taken = taken, .rules = (uint32_t)rules};
    return camber_world_create(scene, &options, error);
}

/* The body has passed its checksum, so a form that is not known here is a later one. */
static camber_world *keyframe_make_world(camber_scene *scene, bytes_reader *in,
                                         camber_error *error) {
    uint64_t form = bytes_get(in, 1);
    if (form == SAVED)
        return camber_world_restore(scene, in->at, in->left, error);
    if (form == FRESH)
        return keyframe_create(scene, in, error);
    error_set(error, CAMBER_TOO_NEW, "it needs a newer Camber: it has form %" PRIu64, form);
    return NULL;
}

camber_world *keyframe_restore(archive *store, camber_scene *scene, uint64_t tick,
                               const camber_buffer *body) {
    camber_error why;
    bytes_reader in = {body->data, body->size, false};
    camber_world *world = keyframe_make_world(scene, &in, &why);
    if (world && camber_world_tick(world) == tick)
        return world;
    if (world)
        keyframe_fail(store, tick, "it holds another tick");
    else if (why.status == CAMBER_TOO_NEW)
        sql_fail(store, why.status, "the keyframe at tick %" PRIu64 ": %s", tick, why.message);
    else if (why.status == CAMBER_NO_MEMORY)
        sql_fail_with_code(store, SQLITE_NOMEM);
    else
        keyframe_fail(store, tick, why.message);
    camber_world_destroy(world);
    return NULL;
}
