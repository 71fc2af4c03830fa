#include "core/component/vars.h"

#include "core/math/mix.h"

enum { LIST_BYTES = 5, NUMBER_BYTES = 9, TEXT_BYTES = CAMBER_MAX_ID_BYTES + 2 };

static camber_value vars_first(camber_value list) {
    CAMBER_EACH (item, list)
        return item.value;
    return (camber_value){0};
}

/* `like` is a value of the type that it must have. */
static bool vars_check_item(const reader *at, camber_value like, camber_value value) {
    camber_kind kind = camber_kind_of(like);
    if (kind != CAMBER_BOOL && kind != CAMBER_NUMBER && kind != CAMBER_TEXT)
        return reader_expected(at, "a number, true, false, a text, or a list of one of those",
                               value);
    if (camber_kind_of(value) != kind)
        return reader_expected(at,
                               kind == CAMBER_BOOL   ? "true or false"
                               : kind == CAMBER_TEXT ? "text"
                                                     : "a number",
                               value);
    size_t size = strlen(camber_text(value));
    if (size > CAMBER_MAX_ID_BYTES)
        return reader_limit(at, "a text may have %d bytes, got %zu", CAMBER_MAX_ID_BYTES, size);
    return field_check_any(at, value);
}

static bool vars_check(const reader *at, camber_value like, camber_value value) {
    if (camber_kind_of(like) != CAMBER_LIST)
        return vars_check_item(at, like, value);
    if (!camber_count(like))
        return reader_fail(at, "a list keeps its first length, so it cannot start empty");
    if (camber_kind_of(value) != CAMBER_LIST || camber_count(value) != camber_count(like))
        return reader_fail(at, "must be a list of %zu", camber_count(like));
    CAMBER_EACH (item, value) {
        reader inner = reader_item(at, &item);
        if (!vars_check_item(&inner, vars_first(like), item.value))
            return false;
    }
    return true;
}

static size_t vars_largest_size(camber_value value) {
    camber_kind kind = camber_kind_of(value);
    if (kind == CAMBER_LIST)
        return LIST_BYTES + camber_count(value) * vars_largest_size(vars_first(value));
    return kind == CAMBER_NUMBER ? NUMBER_BYTES : kind == CAMBER_TEXT ? TEXT_BYTES : 1;
}

/* Equal values have equal bytes. */
static void vars_put(camber_buffer *out, const char *key, camber_value value) {
    if (camber_kind_of(value) == CAMBER_NUMBER) {
        camber_put_number(out, key, camber_number(value) + 0.0);
    } else if (camber_kind_of(value) == CAMBER_LIST) {
        size_t list = camber_open_list(out, key);
        CAMBER_EACH (item, value)
            vars_put(out, NULL, item.value);
        camber_close(out, list);
    } else {
        camber_put(out, key, value);
    }
}

static void vars_rehash(vars *own) {
    own->hash = mix_finish(mix_bytes(0, own->packed, camber_value_size(vars_all(own))));
}

static bool vars_refuse_name(const reader *at, camber_value all) {
    text_guess guess = {.wanted = at->key};
    CAMBER_EACH (item, all)
        text_guess_offer(&guess, item.key);
    return guess.best ? reader_fail(at, "is no variable here; the nearest is \"%s\"", guess.best)
                      : reader_fail(at, "is no variable here; declare it in the entity's Vars");
}

bool vars_set(const reader *at, vars *own, const char *name, camber_value value) {
    reader here = reader_key(at, name);
    camber_value old = camber_get(vars_all(own), name);
    if (!old.at)
        return vars_refuse_name(&here, vars_all(own));
    if (!vars_check(&here, old, value))
        return false;
    uint8_t bytes[VARS_BYTES];
    camber_buffer fresh = {.data = bytes, .capacity = sizeof bytes, .fixed = true};
    vars_put(&fresh, NULL, value);
    size_t from = (size_t)(old.at - own->packed), old_size = camber_value_size(old);
    if (fresh.size == old_size && memcmp(bytes, old.at, old_size) == 0)
        return true;
    size_t rest = camber_value_size(vars_all(own)) - from - old_size;
    memmove(own->packed + from + fresh.size, own->packed + from + old_size, rest);
    memcpy(own->packed + from, bytes, fresh.size);
    camber_close(&(camber_buffer){own->packed, from + fresh.size + rest, VARS_BYTES, .fixed = true},
                 LIST_BYTES);
    vars_rehash(own);
    return true;
}

/* Checks each value against itself, and returns how large they can grow; 0 on failure. */
static size_t vars_measure(const reader *at, camber_value given) {
    size_t size = LIST_BYTES;
    CAMBER_EACH (item, given) {
        reader inner = reader_item(at, &item);
        size += strlen(item.key) + 1 + vars_largest_size(item.value);
        if (size > VARS_BYTES)
            return reader_limit(&inner,
                                "an entity's Vars may take %d bytes: each name its length and 1, a "
                                "number %d, a text %d and a boolean 1",
                                VARS_BYTES, NUMBER_BYTES, TEXT_BYTES);
        if (!item.key[0] || strlen(item.key) > CAMBER_MAX_ID_BYTES ||
            !text_is_printable(item.key) || strcmp(item.key, "__proto__") == 0)
            return reader_fail(&inner, "a variable's name is 1 to %d bytes that can be printed",
                               CAMBER_MAX_ID_BYTES);
        if (camber_get(given, item.key).at != item.value.at)
            return reader_fail(&inner, "is given twice");
        if (!vars_check(&inner, item.value, item.value))
            return 0;
    }
    return size;
}

static void vars_take(vars *own, camber_value given) {
    camber_buffer out = {.data = own->packed, .capacity = VARS_BYTES, .fixed = true};
    size_t map = camber_open_map(&out, NULL);
    CAMBER_EACH (item, given)
        vars_put(&out, item.key, item.value);
    camber_close(&out, map);
    own->enabled = true;
    vars_rehash(own);
}

/* A `set` is checked once with no entity at hand, and so with a record that is all zero. */
static bool vars_read(const reader *at, camber_value given, bool live, void *record) {
    vars *own = record;
    if (!vars_measure(at, given))
        return false;
    if (!live || !own->enabled) {
        vars_take(own, given);
        return true;
    }
    CAMBER_EACH (item, given)
        if (!vars_set(at, own, item.key, item.value))
            return false;
    return true;
}

bool vars_merge(const reader *at, vars *own, camber_value dropped, camber_value added) {
    uint8_t bytes[2 * VARS_BYTES];
    camber_buffer all = {.data = bytes, .capacity = sizeof bytes, .fixed = true};
    size_t map = camber_open_map(&all, NULL);
    CAMBER_EACH (item, vars_all(own))
        if (!camber_get(dropped, item.key).at && !camber_get(added, item.key).at)
            camber_put(&all, item.key, item.value);
    CAMBER_EACH (item, added)
        camber_put(&all, item.key, item.value);
    camber_close(&all, map);
    return vars_read(at, camber_value_in(&all), false, own);
}

static void vars_write(const void *record, camber_buffer *out) {
    CAMBER_EACH (item, vars_all(record))
        camber_put(out, item.key, item.value);
}

static const field no_rows[1];

const field_table vars_table = {
    .rows = no_rows, .size = sizeof(vars), .open = true, .read = vars_read, .write = vars_write};
