#include "replays/store/chunk.h"

#include "core/command/input.h"
#include "replays/store/blob.h"

#include <inttypes.h>

enum {
    CHECK_BYTES = 2,
    LATE_BYTES = 3, /* the tick's place in the chunk, the seat, the count */
    MAX_BODY_BYTES = 1 << 20
};

static bool chunk_reserve_in(camber_buffer *buffer, size_t size) {
    bool reserved = camber_buffer_extend(buffer, size) != NULL;
    camber_buffer_clear(buffer);
    return reserved;
}

/* Of one tick's inputs. */
static size_t chunk_input_bytes(uint32_t seats, uint32_t rules) {
    return seats * input_layout_under(rules).count;
}

size_t chunk_usual_bytes(const chunk_draft *draft, uint32_t ticks) {
    return (size_t)(ticks + 1) * (CHECK_BYTES + chunk_input_bytes(draft->seats, draft->rules) + 1);
}

bool chunk_reserve(chunk_draft *draft, uint32_t ticks) {
    return chunk_reserve_in(&draft->checks, ticks * CHECK_BYTES) &&
           chunk_reserve_in(&draft->inputs,
                            ticks * chunk_input_bytes(draft->seats, draft->rules)) &&
           chunk_reserve_in(&draft->commands, ticks) &&
           chunk_reserve_in(&draft->lateness, ticks * LATE_BYTES);
}

void chunk_start(chunk_draft *draft, uint64_t tick) {
    draft->span = (chunk_span){tick, tick, 0};
    camber_buffer_clear(&draft->checks);
    camber_buffer_clear(&draft->inputs);
    camber_buffer_clear(&draft->commands);
    camber_buffer_clear(&draft->lateness);
}

static void chunk_add_inputs(chunk_draft *draft, const camber_input *inputs) {
    input_layout layout = input_layout_under(draft->rules);
    uint8_t *to = camber_buffer_extend(&draft->inputs, draft->seats * layout.count);
    for (uint32_t seat = 0; to && seat < draft->seats; seat++)
        for (size_t at = 0; at < layout.count; at++)
            *to++ = input_byte(&inputs[seat], &layout, at);
}

void chunk_add(chunk_draft *draft, const camber_frame *frame, uint64_t hash, chunk_links *links) {
    uint8_t place = (uint8_t)(draft->span.to++ - draft->span.from);
    draft->span.hash = hash;
    bytes_put(&draft->checks, chunk_check_of(hash), CHECK_BYTES);
    chunk_add_inputs(draft, frame->inputs);
    camber_frame_encode(frame, NULL, 0, &draft->commands);

    for (uint32_t seat = 0; links->any_late && seat < draft->seats; seat++) {
        uint8_t entry[LATE_BYTES] = {place, (uint8_t)seat, links->late_inputs[seat]};
        if (links->late_inputs[seat])
            camber_buffer_append(&draft->lateness, entry, sizeof entry);
        links->late_inputs[seat] = 0;
    }
    links->any_late = false;
}

/* Each axis of each seat goes in a row of its own, as its changes from tick to tick. Held axes then
 * make runs of zeros and moving ones a few small numbers, both of which zstd is good at. It can do
 * nothing with frames as the core packs them, bit by bit. */
static void chunk_put_inputs(const chunk_draft *draft, camber_buffer *out) {
    size_t axes = chunk_input_bytes(draft->seats, draft->rules), size = draft->inputs.size;
    uint8_t *to = camber_buffer_extend(out, size);
    for (size_t axis = 0; to && axis < axes; axis++) {
        uint8_t before = 0;
        for (size_t at = axis; at < size; at += axes) {
            *to++ = (uint8_t)(draft->inputs.data[at] - before);
            before = draft->inputs.data[at];
        }
    }
}

void chunk_finish(const chunk_draft *draft, const chunk_links *links, camber_buffer *out) {
    camber_buffer_append(out, draft->checks.data, draft->checks.size);
    chunk_put_inputs(draft, out);
    bytes_put_block(out, draft->commands.data, draft->commands.size);
    bytes_put_block(out, draft->lateness.data, draft->lateness.size);
    for (uint32_t seat = 0; seat < draft->seats; seat++)
        bytes_put_varint(out, links->round_trip_ms[seat]);
    out->failed |= draft->checks.failed || draft->inputs.failed || draft->commands.failed ||
                   draft->lateness.failed;
}

void chunk_free_draft(chunk_draft *draft) {
    camber_buffer_free(&draft->checks);
    camber_buffer_free(&draft->inputs);
    camber_buffer_free(&draft->commands);
    camber_buffer_free(&draft->lateness);
}

/* Checks are noise, which would only spoil the statistics of what does compress. */
static size_t chunk_raw_bytes(chunk_span span) {
    return (size_t)(span.to - span.from) * CHECK_BYTES;
}

static uint64_t chunk_checksum(chunk_span span, sql_value data) {
    return blob_checksum(data, (uint64_t[]){span.from, span.to, span.hash}, 3);
}

void chunk_store(archive *store, int64_t run, chunk_span span, const uint8_t *body, size_t size) {
    sql_value data = blob_compress(store, body, size, chunk_raw_bytes(span));
    SQL_RUN(store, "REPLACE INTO chunks VALUES (?, ?, ?, ?, ?, ?)", sql_int(run),
            sql_u64(span.from), sql_u64(span.to), sql_u64(span.hash),
            sql_u64(chunk_checksum(span, data)), data);
}

bool chunk_fail(archive *store, uint64_t from, uint64_t to, const char *why) {
    return sql_fail(store, CAMBER_DAMAGED, "ticks %" PRIu64 " to %" PRIu64 " are damaged: %s",
                    from + 1, to, why);
}

static bytes_reader chunk_part(bytes_reader *in) {
    size_t size;
    const uint8_t *at = bytes_get_block(in, &size);
    return (bytes_reader){at, size, false};
}

static bool chunk_parse(chunk_reader *chunk, chunk_span span) {
    bytes_reader in = {chunk->body.data, chunk->body.size, false};
    chunk->checks = bytes_take(&in, chunk_raw_bytes(span));
    chunk->inputs = bytes_take(&in, (size_t)(span.to - span.from) *
                                        chunk_input_bytes(chunk->seats, chunk->frame.rules));
    chunk->commands = chunk_part(&in);
    chunk->lateness = chunk_part(&in);
    for (uint32_t seat = 0; seat < chunk->seats; seat++)
        chunk->links.round_trip_ms[seat] = (uint16_t)bytes_get_varint(&in);
    if (in.failed)
        return false;
    memset(chunk->frame.inputs, 0, sizeof chunk->frame.inputs);
    return true;
}

static bool chunk_open(archive *store, chunk_reader *chunk, chunk_span span, sql_value data) {
    bool known = rules_check(chunk->frame.rules, NULL);
    if (!blob_expand(store, data, chunk_raw_bytes(span), MAX_BODY_BYTES, &chunk->body) ||
        (known && !chunk_parse(chunk, span)))
        return known ? chunk_fail(store, span.from, span.to, "the chunk is malformed")
                     : rules_check(chunk->frame.rules, &store->failure);
    chunk->span = span;
    chunk->tick = span.from;
    return true;
}

bool chunk_load(archive *store, int64_t run, uint64_t tick, chunk_reader *chunk) {
    chunk->span.to = chunk->tick; /* so that a failure leaves no frames to read */
    sqlite3_stmt *row = SQL_QUERY(store,
                                  "SELECT from_tick, to_tick, hash, checksum, data FROM chunks"
                                  " WHERE run = ? AND from_tick <= ?"
                                  " ORDER BY from_tick DESC LIMIT 1",
                                  sql_int(run), sql_u64(tick));
    if (!sql_next(store, row))
        return sql_failed(store) && error_prefix(&store->failure, "from tick %" PRIu64, tick + 1);
    chunk_span span = {sql_get_u64(row, 0), sql_get_u64(row, 1), sql_get_u64(row, 2)};
    sql_value data = sql_of_column(row, 4);
    bool found = span.from <= tick && tick < span.to && span.to - span.from <= CHUNK_MAX_TICKS;
    if (found && chunk_checksum(span, data) != sql_get_u64(row, 3))
        chunk_fail(store, span.from, span.to, "the checksum does not match");
    else if (found)
        chunk_open(store, chunk, span, data);
    sql_stop(row);
    return found && !sql_failed(store);
}

static void chunk_read_lateness(chunk_reader *chunk, uint64_t place) {
    chunk_links *links = &chunk->links;
    if (links->any_late)
        memset(links->late_inputs, 0, sizeof links->late_inputs);
    links->any_late = false;
    while (chunk->lateness.left >= LATE_BYTES && chunk->lateness.at[0] == place) {
        const uint8_t *entry = bytes_take(&chunk->lateness, LATE_BYTES);
        links->late_inputs[entry[1] % CAMBER_MAX_SEATS] = entry[2];
        links->any_late = true;
    }
}

bool chunk_next(archive *store, chunk_reader *chunk) {
    camber_error why;
    size_t used =
        camber_frame_decode(&chunk->frame, 0, chunk->commands.at, chunk->commands.left, &why);
    if (!used && (why.status == CAMBER_NO_MEMORY || why.status == CAMBER_TOO_NEW))
        return sql_fail(store, why.status, "%s", why.message);
    if (!used)
        return chunk_fail(store, chunk->tick, chunk->span.to, why.message);
    bytes_take(&chunk->commands, used);

    size_t ticks = (size_t)(chunk->span.to - chunk->span.from);
    size_t place = (size_t)(chunk->tick++ - chunk->span.from);
    input_layout layout = input_layout_under(chunk->frame.rules);
    const uint8_t *row = chunk->inputs;
    for (camber_input *input = chunk->frame.inputs; input < chunk->frame.inputs + chunk->seats;
         input++)
        for (size_t at = 0; at < layout.count; at++, row += ticks)
            input_set_byte(input, &layout, at,
                           (uint8_t)(input_byte(input, &layout, at) + row[place]));
    chunk->check = (uint16_t)bytes_load(chunk->checks + place * CHECK_BYTES, CHECK_BYTES);
    chunk_read_lateness(chunk, place);
    return true;
}

void chunk_free_reader(chunk_reader *chunk) {
    camber_buffer_free(&chunk->body);
    camber_frame_free(&chunk->frame);
}
