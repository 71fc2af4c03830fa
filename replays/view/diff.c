#include "replays/view/diff.h"

#include "core/command/input.h"
#include "core/data/error.h"
#include "proto/snapshot/snapshot.h"
#include "replays/store/catalog.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { MAX_PATH_BYTES = 256 };

typedef struct differ {
    camber_buffer *out;
    size_t limit, found;
} differ;

bool diff_same_value(camber_value a, camber_value b) {
    if (!a.at || !b.at)
        return a.at == b.at;
    size_t size = camber_value_size(a);
    return size == camber_value_size(b) && memcmp(a.at, b.at, size) == 0;
}

static void diff_put_side(camber_buffer *out, const char *key, camber_value value) {
    if (value.at)
        camber_put(out, key, value);
    else
        camber_put_null(out, key);
}

static void diff_note(differ *self, const char *entity, const char *field, camber_value a,
                      camber_value b) {
    if (self->found++ >= self->limit)
        return;
    size_t map = camber_open_map(self->out, NULL);
    camber_put_text(self->out, "entity", entity);
    camber_put_text(self->out, "field", field);
    diff_put_side(self->out, "a", a);
    diff_put_side(self->out, "b", b);
    camber_close(self->out, map);
}

/* Both maps have their keys in the same order as a rule, which saves a search for each. */
static camber_value diff_partner(camber_item *beside, camber_value map, const char *key) {
    camber_item next = *beside;
    if (!camber_next(&next) || strcmp(next.key, key) != 0)
        return camber_get(map, key);
    *beside = next;
    return next.value;
}

static void diff_values(differ *self, const char *entity, const char *field, camber_value a,
                        camber_value b);

static void diff_entry(differ *self, const char *entity, const char *field, const char *key,
                       camber_value a, camber_value b) {
    char path[MAX_PATH_BYTES] = "";
    if (entity)
        snprintf(path, sizeof path, "%s%s%s", field, *field ? "." : "", key);
    diff_values(self, entity ? entity : key, path, a, b);
}

/* `entity` is NULL for the map of all entities. */
static void diff_values(differ *self, const char *entity, const char *field, camber_value a,
                        camber_value b) {
    if (diff_same_value(a, b))
        return;
    if (camber_kind_of(a) != CAMBER_MAP || camber_kind_of(b) != CAMBER_MAP) {
        diff_note(self, entity ? entity : "", field, a, b);
        return;
    }
    camber_item in_a = camber_items(a), in_b = camber_items(b);
    CAMBER_EACH (item, a)
        diff_entry(self, entity, field, item.key, item.value, diff_partner(&in_b, b, item.key));
    CAMBER_EACH (item, b)
        if (!diff_partner(&in_a, a, item.key).at)
            diff_entry(self, entity, field, item.key, (camber_value){0}, item.value);
}

static size_t diff_worlds(const camber_world *a, const camber_world *b, size_t limit,
                          camber_buffer *out) {
    camber_buffer fields_a = {0}, fields_b = {0};
    camber_world_inspect(a, &fields_a);
    camber_world_inspect(b, &fields_b);
    out->failed |= fields_a.failed || fields_b.failed;
    differ self = {out, limit, 0};
    size_t list = camber_open_list(out, "differences");
    diff_values(&self, NULL, "", camber_value_in(&fields_a), camber_value_in(&fields_b));
    camber_close(out, list);
    camber_buffer_free(&fields_a);
    camber_buffer_free(&fields_b);
    return self.found;
}

bool diff_describe(const camber_world *a, const camber_world *b, size_t limit, camber_buffer *out) {
    uint64_t hash_a = camber_world_hash(a), hash_b = camber_world_hash(b);
    camber_put_number(out, "tick", (double)camber_world_tick(a));
    camber_put_text(out, "hashA", snapshot_hash_of(hash_a).text);
    camber_put_text(out, "hashB", snapshot_hash_of(hash_b).text);
    size_t count = diff_worlds(a, b, limit, out);
    camber_put_number(out, "count", (double)count);
    return hash_a == hash_b && !count;
}

bool diff_upload(archive *store, const run_info *run, uint32_t mark, size_t limit,
                 camber_buffer *out, camber_error *error) {
    camber_buffer state = {0};
    uint64_t tick;
    playback *cursor = catalog_mark(store, run, mark, &tick, &state, error)
                           ? playback_open(store, run, error)
                           : NULL;
    camber_world *upload =
        cursor ? camber_world_restore(playback_scene(cursor), state.data, state.size, error) : NULL;
    if (cursor && !upload)
        error_prefix(error, "the uploaded state");
    bool found = upload && playback_seek(cursor, camber_world_tick(upload), NULL, error);
    if (found) {
        size_t map = camber_open_map(out, NULL);
        camber_put_bool(out, "same", diff_describe(playback_world(cursor), upload, limit, out));
        camber_close(out, map);
    }
    camber_world_destroy(upload);
    playback_close(cursor);
    camber_buffer_free(&state);
    return found;
}

static camber_value diff_input(const playback *cursor, uint32_t seat, camber_buffer *bytes) {
    camber_buffer_clear(bytes);
    size_t map = camber_open_map(bytes, NULL);
    input_write(&playback_frame(cursor)->inputs[seat], playback_world(cursor), bytes);
    camber_close(bytes, map);
    return camber_value_in(bytes);
}

void diff_frames(const playback *a, const playback *b, const char *key, camber_buffer *out) {
    const camber_world *world = playback_world(a);
    camber_buffer axes_a = {0}, axes_b = {0};
    differ self = {out, SIZE_MAX, 0};
    size_t list = camber_open_list(out, key);
    for (uint32_t seat = 0; seat < camber_world_seats(world); seat++)
        diff_values(&self, camber_world_seat_id(world, seat), "input", diff_input(a, seat, &axes_a),
                    diff_input(b, seat, &axes_b));
    diff_values(&self, "", "commands", camber_frame_commands(playback_frame(a)),
                camber_frame_commands(playback_frame(b)));
    camber_close(out, list);
    out->failed |= axes_a.failed || axes_b.failed;
    camber_buffer_free(&axes_a);
    camber_buffer_free(&axes_b);
}

static uint64_t diff_tick(const playback *cursor) {
    return camber_world_tick(playback_world(cursor));
}

bool diff_runs(playback *a, playback *b, uint64_t from, camber_error *error) {
    const run_info *run_a = playback_run(a), *run_b = playback_run(b);
    from = from > run_a->first_tick ? from : run_a->first_tick;
    from = from > run_b->first_tick ? from : run_b->first_tick;
    uint64_t to = run_a->last_tick < run_b->last_tick ? run_a->last_tick : run_b->last_tick;
    if (from > to)
        return error_set(error, CAMBER_INVALID,
                         "runs %s and %s have no tick in common from %" PRIu64 " on", run_a->id,
                         run_b->id, from);
    if (!playback_seek(a, from, NULL, error) || !playback_seek(b, from, NULL, error))
        return false;
    for (;;) {
        if (diff_tick(a) == diff_tick(b) &&
            (diff_tick(a) >= to || playback_diverged(a, NULL) || playback_diverged(b, NULL) ||
             camber_world_hash(playback_world(a)) != camber_world_hash(playback_world(b))))
            return true;
        playback *behind = diff_tick(a) <= diff_tick(b) ? a : b;
        playback_move move = playback_step(behind, NULL, error);
        if (move == PLAYBACK_ENDED)
            return error_set(error, CAMBER_INVALID,
                             "run %s ends at tick %" PRIu64 ", where the other has a gap",
                             playback_run(behind)->id, diff_tick(behind));
        if (move != PLAYBACK_STEPPED && move != PLAYBACK_JUMPED)
            return false;
    }
}
