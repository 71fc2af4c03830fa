#include "server/message/request.h"

#include <uv.h>

bool request_read_id(camber_value message, camber_value ignored, request_id *id, refusal *why) {
    camber_value given = camber_get(message, "id");
    if (given.at && camber_value_size(given) > REQUEST_MAX_ID_BYTES + 2)
        return refuse(why, REFUSAL_INVALID, "id: must be a number, or text of at most %d bytes",
                      REQUEST_MAX_ID_BYTES);
    camber_buffer echo = {.data = id->bytes, .capacity = sizeof id->bytes, .fixed = true};
    size_t map = camber_open_map(&echo, NULL);
    camber_put(&echo, "id", given);
    camber_put(&echo, "ignored", ignored);
    camber_close(&echo, map);
    id->size = given.at || ignored.at ? (uint16_t)echo.size : 0;
    return true;
}

void request_write_id(const request_id *id, camber_buffer *out) {
    CAMBER_EACH (item, (camber_value){id->size ? id->bytes : NULL})
        camber_put(out, item.key, item.value);
}

bool request_read(const field_table *table, camber_value message, void *record, refusal *why) {
    return field_load(&(reader){.error = &why->error}, table, message, record);
}

bool request_check_kind(const char *key, camber_value value, camber_kind kind, refusal *why) {
    static const char *const names[] = {[CAMBER_BOOL] = "true or false",
                                        [CAMBER_TEXT] = "text",
                                        [CAMBER_BYTES] = "bytes",
                                        [CAMBER_LIST] = "a list",
                                        [CAMBER_MAP] = "a map"};
    reader root = {.error = &why->error}, at = reader_key(&root, key);
    return !value.at || camber_kind_of(value) == kind || reader_expected(&at, names[kind], value);
}

typedef struct tick_request {
    int64_t tick;
} tick_request;

bool request_read_tick(camber_value message, uint64_t first, uint64_t last, uint64_t *tick,
                       refusal *why) {
    static const field rows[] = {REQUEST_TICK(tick_request, tick, "tick", .preset = -1)};
    static const field_table table = REQUEST_TABLE(tick_request, rows);
    tick_request asked;
    if (!request_read(&table, message, &asked, why))
        return false;
    if (asked.tick >= 0)
        *tick = (uint64_t)real_clamp((double)asked.tick, (double)first, (double)last);
    return true;
}

bool request_read_seed(camber_value value, uint64_t *seed, refusal *why) {
    reader root = {.error = &why->error}, at = reader_key(&root, "seed");
    double number = camber_number(value);
    if (!value.at)
        return true;
    if (strcmp(camber_text(value), "random") == 0) {
        if (uv_random(NULL, NULL, seed, sizeof *seed, 0, NULL) != 0)
            return refuse(why, REFUSAL_INTERNAL, "the system gives no random numbers");
        *seed &= CAMBER_MAX_SEED;
        return true;
    }
    if (camber_kind_of(value) != CAMBER_NUMBER || number != floor(number) || number < 0 ||
        number > (double)CAMBER_MAX_SEED)
        return reader_expected(&at, "a whole number from 0 to 2^53 - 1, or \"random\"", value);
    *seed = (uint64_t)number;
    return true;
}

void request_copy(camber_value map, const char *const *left_out, camber_buffer *out) {
    size_t copy = camber_open_map(out, NULL);
    CAMBER_EACH (item, map)
        if (camber_kind_of(item.value) != CAMBER_NULL &&
            !(left_out && field_choice(left_out, item.key) >= 0))
            camber_put(out, item.key, item.value);
    camber_close(out, copy);
}
