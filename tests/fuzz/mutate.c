#include "tests/fuzz/mutate.h"

#include "core/data/text.h"
#include "core/math/random.h"
#include "proto/pack/pack.h"
#include "proto/text/json.h"
#include "server/load/file.h"
#include "tests/fuzz/fuzz.h"

enum { MAX_WORDS = 4096, MAX_DICTIONARY_BYTES = 1 << 20, GROWTH_BYTES = 64, MAX_REPEATS = 80 };

static camber_buffer catalogue, dictionary_text;
static const char *words[MAX_WORDS] = {""};
static uint32_t word_count = 1;

void mutate_learn(const char *dictionary) {
    camber_catalogue(&catalogue);
    if (!dictionary)
        return;
    REQUIRE(file_read(dictionary, MAX_DICTIONARY_BYTES, &dictionary_text, &fuzz_error));
    camber_buffer_append(&dictionary_text, "", 1);
    for (char *word = strtok((char *)dictionary_text.data, "\"\n"); word && word_count < MAX_WORDS;
         word = strtok(NULL, "\"\n"))
        words[word_count++] = word;
}

/* ---- Choosing ---- */

typedef struct mutation {
    uint64_t stream;
    camber_value root, victim;
    camber_buffer out;
} mutation;

static uint32_t mutate_below(mutation *self, size_t count) {
    return random_below(&self->stream, (uint32_t)count);
}

static camber_item mutate_pick(mutation *self, camber_value list_or_map) {
    camber_item picked = {.key = ""};
    CAMBER_EACH (item, list_or_map)
        if (mutate_below(self, item.index + 1) == 0)
            picked = item;
    return picked;
}

/* Goes down from the root and may stop anywhere, so that a long list does not take all the picks.
 */
static camber_value mutate_pick_any(mutation *self) {
    camber_value at = self->root;
    for (camber_value inner; (inner = mutate_pick(self, at).value).at;) {
        at = inner;
        if (mutate_below(self, 5) == 0)
            break;
    }
    return at;
}

/* ---- Making things up ---- */

static double mutate_number(mutation *self, double old) {
    static const double edges[] = {0,      -0.0,   1,      -1,      0.5,    2,    3,       64,
                                   127,    128,    129,    255,     256,    1000, 1024,    4096,
                                   65535,  65536,  1e6,    1e9,     1e10,   1e-9, 1e-300,  1e300,
                                   0x1p31, 0x1p32, 0x1p53, REAL_PI, 0x1p64, NAN,  INFINITY};
    double unit = random_between(&self->stream, -1, 1);
    switch (mutate_below(self, 6)) {
    case 0:
        return edges[mutate_below(self, COUNT_OF(edges))];
    case 1:
        return old + real_round(3 * unit);
    case 2:
        return old * pow(10, real_round(4 * unit));
    case 3:
        return real_round(16 * unit * unit);
    case 4:
        return -old;
    default:
        return old * (1 + unit) + unit;
    }
}

static void mutate_put_bytes(mutation *self, const char *key, const void *old, size_t size,
                             bool as_text) {
    camber_buffer room = {0};
    REQUIRE(camber_buffer_extend(&room, size + GROWTH_BYTES + 1));
    memcpy(room.data, old, size);
    size = LLVMFuzzerMutate(room.data, size, size + GROWTH_BYTES);
    if (as_text) {
        room.data[text_valid_prefix((char *)room.data, size)] = '\0';
        camber_put_text(&self->out, key, (char *)room.data);
    } else {
        camber_put_bytes(&self->out, key, room.data, size);
    }
    camber_buffer_free(&room);
}

/* A word that the product knows, or one from elsewhere in the input, such as an entity's id. */
static const char *mutate_word(mutation *self) {
    camber_value other = mutate_pick_any(self);
    const char *word = camber_text(other)[0] ? camber_text(other) : mutate_pick(self, other).key;
    return word && mutate_below(self, 2) ? word : words[mutate_below(self, word_count)];
}

static void mutate_put_anything(mutation *self, const char *key) {
    uint32_t kind = mutate_below(self, 8);
    if (kind == 0)
        camber_put_null(&self->out, key);
    else if (kind == 1)
        camber_put_bool(&self->out, key, mutate_below(self, 2));
    else if (kind < 4)
        camber_put_number(&self->out, key, mutate_number(self, 1));
    else if (kind == 4)
        camber_put_text(&self->out, key, mutate_word(self));
    else if (kind == 5)
        camber_close(&self->out,
                     (mutate_below(self, 2) ? camber_open_map : camber_open_list)(&self->out, key));
    else
        camber_put(&self->out, key, mutate_pick_any(self));
}

static void mutate_put_allowed_number(mutation *self, const char *key, camber_value row) {
    double min = camber_number(camber_get(row, "min")), max = camber_number(camber_get(row, "max"));
    double near = mutate_number(self, camber_number(camber_get(row, "default")));
    double choices[] = {min, max, near, near, near, near};
    double number = real_clamp(choices[mutate_below(self, COUNT_OF(choices))], min, max);
    bool whole = strcmp(camber_text(camber_get(row, "type")), "integer") == 0;
    camber_put_number(&self->out, key, whole ? floor(number) : number);
}

/* Something that a row of the catalogue allows. A table is a row with no type. */
static void mutate_put_allowed(mutation *self, const char *key, camber_value row) {
    const char *type = camber_text(camber_get(row, "type"));
    int axes = strcmp(type, "vector") == 0 ? 3 : strcmp(type, "pair") == 0 ? 2 : 0;
    if (axes) {
        size_t list = camber_open_list(&self->out, key);
        while (axes--)
            mutate_put_allowed_number(self, NULL, row);
        camber_close(&self->out, list);
    } else if (camber_get(row, "max").at) {
        mutate_put_allowed_number(self, key, row);
    } else if (camber_get(row, "choices").at) {
        camber_put(&self->out, key, mutate_pick(self, camber_get(row, "choices")).value);
    } else if (strcmp(type, "boolean") == 0) {
        camber_put_bool(&self->out, key, mutate_below(self, 2));
    } else if (!type[0] || strcmp(type, "record") == 0) {
        camber_close(&self->out, camber_open_map(&self->out, key));
    } else {
        camber_put_text(&self->out, key, mutate_word(self));
    }
}

/* ---- Copying, with one change ---- */

/* The rows that the keys of a map may have, given its own key and the rows of what holds it. */
static camber_value mutate_rows_of(camber_value map, const char *key, camber_value around) {
    camber_value known = camber_value_in(&catalogue), components = camber_get(known, "components");
    const char *command = camber_text(camber_get(map, "command"));
    if (command[0])
        return camber_get(camber_get(camber_get(known, "commands"), command), "fields");
    if (!key)
        return around;
    return strcmp(key, "components") ? camber_get(camber_get(around, key), "fields") : components;
}

static void mutate_add_item(mutation *self, camber_value to, camber_value rows) {
    camber_item row = mutate_pick(self, rows);
    const char *key = row.value.at ? row.key : mutate_word(self);
    if (camber_kind_of(to) == CAMBER_LIST)
        mutate_put_anything(self, NULL);
    else if (camber_get(to, key).at)
        return;
    else if (row.value.at)
        mutate_put_allowed(self, key, row.value);
    else
        mutate_put_anything(self, key);
}

static void mutate_replace(mutation *self, const char *key, camber_value old, camber_value row) {
    size_t size;
    const uint8_t *bytes = camber_bytes(old, &size);
    camber_kind kind = camber_kind_of(old);
    if (row.at && mutate_below(self, 2))
        mutate_put_allowed(self, key, row);
    else if (kind == CAMBER_NUMBER)
        camber_put_number(&self->out, key, mutate_number(self, camber_number(old)));
    else if (kind == CAMBER_BYTES)
        mutate_put_bytes(self, key, bytes, size, false);
    else if (kind == CAMBER_TEXT && mutate_below(self, 3))
        camber_put_text(&self->out, key, mutate_word(self));
    else if (kind == CAMBER_TEXT)
        mutate_put_bytes(self, key, camber_text(old), strlen(camber_text(old)), true);
    else
        camber_put_bool(&self->out, key, !camber_bool(old));
}

static void mutate_repeat(mutation *self, const char *key, camber_value old) {
    camber_put(&self->out, key, old);
    camber_put(&self->out, key ? mutate_word(self) : NULL, old);
    for (uint32_t more = mutate_below(self, 20) ? 0 : mutate_below(self, MAX_REPEATS); more; more--)
        camber_put(&self->out, key ? words[mutate_below(self, word_count)] : NULL, old);
}

static void mutate_copy(mutation *self, const char *key, camber_value old, camber_value around) {
    bool is_victim = old.at == self->victim.at;
    uint32_t way = is_victim && old.at != self->root.at ? mutate_below(self, 10) : UINT32_MAX;
    if (way == 0)
        return;
    if (way == 1) {
        mutate_repeat(self, key, old);
    } else if (way == 2) {
        mutate_put_anything(self, key);
    } else if (self->victim.at < old.at || self->victim.at >= old.at + camber_value_size(old)) {
        camber_put(&self->out, key, old);
    } else if (camber_kind_of(old) < CAMBER_LIST) {
        mutate_replace(self, key, old, camber_get(around, key ? key : ""));
    } else {
        camber_value rows = mutate_rows_of(old, key, around);
        size_t mark = (camber_kind_of(old) == CAMBER_MAP ? camber_open_map
                                                         : camber_open_list)(&self->out, key);
        CAMBER_EACH (item, old)
            mutate_copy(self, item.key, item.value, rows);
        if (is_victim)
            mutate_add_item(self, old, rows);
        camber_close(&self->out, mark);
    }
}

/* ---- The forms that values come in ---- */

static bool mutate_read_packed(const uint8_t *bytes, size_t size, camber_buffer *out) {
    camber_value value = camber_value_check(bytes, size);
    camber_put(out, NULL, value);
    return value.at;
}

static void mutate_write_packed(camber_value value, camber_buffer *out) {
    camber_put(out, NULL, value);
}

bool mutate_read_lines(const uint8_t *bytes, size_t size, camber_buffer *out) {
    for (const uint8_t *end = bytes + size; bytes < end;) {
        const uint8_t *stop = memchr(bytes, '\n', (size_t)(end - bytes));
        if (!json_read(bytes, (size_t)((stop ? stop : end) - bytes), out, NULL))
            return false;
        bytes = stop ? stop + 1 : end;
    }
    return true;
}

static bool mutate_read_json(const uint8_t *bytes, size_t size, camber_buffer *out) {
    return json_read(bytes, size, out, NULL);
}

static void mutate_write_line(camber_value value, camber_buffer *out) {
    json_write(value, out);
    camber_buffer_append(out, "\n", 1);
}

static bool mutate_read_msgpack(const uint8_t *bytes, size_t size, camber_buffer *out) {
    for (size_t length; size; bytes += length, size -= length)
        if (pack_scan(&(pack_scanner){0}, bytes, size, size, &length, NULL) != PACK_COMPLETE ||
            !pack_read(NULL, bytes, length, out, NULL))
            return false;
    return true;
}

static const struct mutate_form {
    bool (*read)(const uint8_t *bytes, size_t size, camber_buffer *out);
    void (*write)(camber_value value, camber_buffer *out);
} forms[] = {{mutate_read_packed, mutate_write_packed},
             {mutate_read_lines, mutate_write_line},
             {mutate_read_json, mutate_write_line},
             {mutate_read_msgpack, pack_write}};

/* Makes `list` hold the input's values, and returns the form that they came in, or NULL. */
static const struct mutate_form *mutate_read(const uint8_t *bytes, size_t size,
                                             camber_buffer *list) {
    for (const struct mutate_form *form = forms; form < forms + COUNT_OF(forms); form++) {
        camber_buffer_clear(list);
        size_t mark = camber_open_list(list, NULL);
        if (form->read(bytes, size, list)) {
            camber_close(list, mark);
            return form;
        }
    }
    return NULL;
}

size_t mutate_values(uint8_t *bytes, size_t size, size_t room, uint64_t seed) {
    camber_buffer before = {0}, after = {0};
    const struct mutate_form *form = mutate_read(bytes, size, &before);
    if (form) {
        mutation self = {.stream = seed, .root = camber_value_in(&before)};
        self.victim = mutate_pick_any(&self);
        mutate_copy(&self, NULL, self.root, (camber_value){0});
        CAMBER_EACH (item, camber_value_in(&self.out))
            form->write(item.value, &after);
        camber_buffer_free(&self.out);
    }
    size = after.size <= room ? after.size : 0;
    if (size)
        memcpy(bytes, after.data, size);
    camber_buffer_free(&before);
    camber_buffer_free(&after);
    return size;
}
