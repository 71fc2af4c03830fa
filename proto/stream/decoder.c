#include "proto/stream/decoder.h"

#include <stdlib.h>

#include "core/data/error.h"
#include "core/math/real.h"
#include "proto/snapshot/event_log.h"

void decoder_init(decoder *self) {
    *self = (decoder){.ledgers = {{.part = LEDGER_WORLD}, {.part = LEDGER_SLABS}}};
}

void decoder_free(decoder *self) {
    snapshot_tables_free(&self->snapshot);
    camber_rollback_destroy(self->rollback);
    for (ledger_part part = 0; part < LEDGER_PARTS; part++)
        ledger_free(&self->ledgers[part]);
    event_names_free(&self->names);
    camber_buffer_free(&self->heard);
    camber_buffer_free(&self->scratch);
}

static double decoder_code(camber_value message) {
    camber_value code;
    compact_split(message, &code, 1);
    return camber_number(code);
}

bool decoder_accepts(camber_value message) {
    if (camber_kind_of(message) == CAMBER_MAP)
        return strcmp(camber_text(camber_get(message, "type")), "snapshot") == 0;
    double code = decoder_code(message);
    return code == COMPACT_DELTA || code == COMPACT_MIRROR_STATE || code == COMPACT_MIRROR_FRAMES;
}

static bool decoder_set_tick(decoder *self, camber_value tick, camber_error *error) {
    if (!compact_is_whole(tick, 0, COMPACT_MAX_TICK))
        return error_set(error, CAMBER_DAMAGED, "its tick is not a whole number");
    self->snapshot.tick = (uint64_t)camber_number(tick);
    return true;
}

static void decoder_set_feedback(decoder *self, camber_value input) {
    self->has_feedback = compact_feedback_read(input, self->snapshot.tick, &self->feedback);
}

static bool decoder_read_plain(decoder *self, camber_value message, camber_error *error) {
    if (!decoder_set_tick(self, camber_get(message, "tick"), error))
        return false;
    self->events = camber_get(message, "events");
    self->has_hash = true;
    self->hash = strtoull(camber_text(camber_get(message, "hash")), NULL, 16);
    decoder_set_feedback(self, camber_get(message, "input"));
    return snapshot_tables_read(&self->snapshot, message) || error_no_memory(error);
}

/* Closes the list of events that `heard` holds. */
static bool decoder_end_events(decoder *self, size_t list, camber_error *error) {
    camber_close(&self->heard, list);
    self->events = camber_value_in(&self->heard);
    return !self->heard.failed || error_no_memory(error);
}

static bool decoder_read_delta(decoder *self, camber_value message, camber_error *error) {
    camber_value items[COMPACT_DELTA_ITEMS];
    compact_split(message, items, COUNT_OF(items));
    if (!decoder_set_tick(self, items[COMPACT_DELTA_TICK], error))
        return false;
    if (camber_kind_of(items[COMPACT_DELTA_NAMES]) == CAMBER_LIST &&
        !event_names_adopt(&self->names, items[COMPACT_DELTA_NAMES]))
        return error_no_memory(error);
    for (ledger_part part = 0; part < LEDGER_PARTS; part++) {
        size_t size;
        const uint8_t *edits = camber_bytes(items[COMPACT_DELTA_WORLD + part], &size);
        if (!ledger_read(&self->ledgers[part], edits, size, &self->scratch, &self->snapshot, error))
            return false;
    }
    self->has_hash = false;
    decoder_set_feedback(self, items[COMPACT_DELTA_INPUT]);

    size_t list = camber_open_list(&self->heard, NULL);
    CAMBER_EACH (event, items[COMPACT_DELTA_EVENTS])
        if (!event_names_unpack(&self->names, event.value, self->snapshot.tick, &self->heard))
            return error_set(error, CAMBER_DAMAGED, "event %zu does not fit the stream's names",
                             event.index);
    return decoder_end_events(self, list, error);
}

static bool decoder_open_mirror(decoder *self, const camber_value *items, camber_error *error) {
    size_t size;
    const uint8_t *bytes = camber_bytes(items[COMPACT_MIRROR_SAVED], &size);
    camber_world *world = camber_world_restore(NULL, bytes, size, error);
    if (!world)
        return false;
    camber_rollback_destroy(self->rollback);
    self->rollback = NULL;
    camber_frame frame = {.rules = camber_world_rules(world)};
    bytes = camber_bytes(items[COMPACT_MIRROR_ENCODED], &size);
    if (camber_frame_decode(&frame, camber_world_seats(world), bytes, size, error)) {
        int seat = self->car ? camber_world_seat_of(world, self->car) : -1;
        self->rollback = camber_rollback_create(world, &frame, seat, error);
    }
    camber_frame_free(&frame);
    camber_world_destroy(world);
    self->desynced = false;
    self->events = items[COMPACT_MIRROR_EVENTS];
    if (self->rollback)
        camber_rollback_listen(self->rollback, self->predictions);
    return self->rollback;
}

static void decoder_hear(void *context, const camber_event *event) {
    decoder *self = context;
    if (event_log_concerns(event, self->followed))
        camber_put(&self->heard, NULL, event->body);
}

static bool decoder_step_mirror(decoder *self, const camber_value *items, camber_error *error) {
    if (!self->rollback)
        return error_set(error, CAMBER_DAMAGED, "frames came before the state that they follow");
    size_t size;
    const uint8_t *frames = camber_bytes(items[COMPACT_MIRROR_ENCODED], &size);
    size_t list = camber_open_list(&self->heard, NULL);
    camber_listener listener = {decoder_hear, self};
    return camber_rollback_confirm(self->rollback, frames, size, &listener, error) &&
           decoder_end_events(self, list, error);
}

static bool decoder_read_mirror(decoder *self, camber_value message, camber_error *error) {
    camber_value items[COMPACT_MIRROR_ITEMS];
    compact_split(message, items, COUNT_OF(items));
    if (camber_kind_of(items[COMPACT_MIRROR_ENCODED]) != CAMBER_BYTES ||
        !compact_is_whole(items[COMPACT_MIRROR_CHECK], 0, UINT32_MAX) ||
        !compact_is_whole(items[COMPACT_MIRROR_SEAT], CAMBER_EVERY_SEAT, CAMBER_MAX_SEATS - 1))
        return error_set(error, CAMBER_DAMAGED, "it lacks its frames, its check or its seat");
    self->followed = (int)camber_number(items[COMPACT_MIRROR_SEAT]);
    bool opens = decoder_code(message) == COMPACT_MIRROR_STATE;
    if (!(opens ? decoder_open_mirror : decoder_step_mirror)(self, items, error))
        return false;

    const camber_world *world = camber_rollback_confirmed(self->rollback);
    if (self->followed >= (int)camber_world_seats(world))
        return error_set(error, CAMBER_DAMAGED, "it follows a seat that the world lacks");
    self->has_hash = true;
    self->hash = camber_world_hash(world);
    self->desynced |= (uint32_t)self->hash != camber_number(items[COMPACT_MIRROR_CHECK]);
    if (!snapshot_tables_take(&self->snapshot, world) ||
        !snapshot_tables_take_slabs(&self->snapshot, world, self->followed))
        return error_no_memory(error);
    decoder_set_feedback(self, items[COMPACT_MIRROR_INPUT]);
    return true;
}

/* In a compact message it is the first item that is a map. */
static camber_value decoder_find_own(camber_value message) {
    CAMBER_EACH (item, message)
        if (camber_kind_of(item.value) == CAMBER_MAP && (!item.key || strcmp(item.key, "own") == 0))
            return item.value;
    return (camber_value){0};
}

bool decoder_read(decoder *self, camber_value message, camber_error *error) {
    self->own = decoder_find_own(message);
    camber_buffer_clear(&self->heard);
    bool read = camber_kind_of(message) == CAMBER_MAP ? decoder_read_plain(self, message, error)
                : decoder_code(message) == COMPACT_DELTA
                    ? decoder_read_delta(self, message, error)
                    : decoder_read_mirror(self, message, error);
    if (read)
        return true;
    self->events = self->own = (camber_value){0};
    snapshot_vars_clear(&self->snapshot.vars);
    for (snapshot_table table = 0; table < TABLE_COUNT; table++)
        camber_buffer_clear(&self->snapshot.tables[table]);
    return error_prefix(error, "snapshot");
}
