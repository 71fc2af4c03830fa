#include "core/data/field.h"

#include "core/math/mix.h"

/* How many doubles the member is made of. */
static size_t field_doubles(const field *row) {
    if (row->type == FIELD_VECTOR)
        return 3;
    return row->type == FIELD_PAIR ? 2 : row->type == FIELD_NUMBER;
}

static uint64_t word_at(const void *member, size_t index) {
    uint64_t word;
    memcpy(&word, (const char *)member + 8 * index, 8);
    return word;
}

uint64_t field_hash(uint64_t hash, const field_table *table, const void *record, uint32_t rules) {
    FIELD_EACH (row, table, rules) {
        const void *member = field_of(row, record);
        if (row->type >= FIELD_COLOR || row->drawn)
            continue;
        if (row->type == FIELD_TEXT) {
            hash = mix_bytes(hash, member, strlen(member));
            continue;
        }
        hash = mix_word(hash, word_at(member, 0));
        for (size_t i = 1; i < field_doubles(row); i++)
            hash = mix_word(hash, word_at(member, i));
    }
    return hash;
}

/* A double is a count of significant bytes and then those bytes, since round numbers end in zeros.
 */
static void save_double(uint64_t bits, camber_buffer *out) {
    size_t width = 8;
    for (; width && !(bits & 0xff); width--)
        bits >>= 8;
    bytes_put(out, width, 1);
    bytes_put(out, bits, width);
}

static uint64_t restore_double(bytes_reader *in) {
    size_t width = (size_t)bytes_get(in, 1);
    in->failed |= width > 8;
    return width && !in->failed ? bytes_get(in, width) << (64 - 8 * width) : 0;
}

static void save_own_keys(const field_table *table, const void *record, camber_buffer *out) {
    uint8_t bytes[FIELD_MAX_RECORD];
    camber_buffer packed = {.data = bytes, .capacity = sizeof bytes, .fixed = true};
    size_t map = camber_open_map(&packed, NULL);
    table->write(record, &packed);
    camber_close(&packed, map);
    bytes_put_block(out, bytes, packed.size);
}

static void restore_own_keys(const field_table *table, void *record, uint32_t rules,
                             bytes_reader *in) {
    size_t size;
    const uint8_t *bytes = bytes_get_block(in, &size);
    in->failed |=
        !field_load(&(reader){.rules = rules}, table, camber_value_check(bytes, size), record);
}

void field_save(const field_table *table, const void *record, uint32_t rules, camber_buffer *out) {
    if (table->write)
        save_own_keys(table, record, out);
    FIELD_EACH (row, table, rules) {
        const void *member = field_of(row, record);
        if (row->type == FIELD_TEXT)
            bytes_put_block(out, member, strlen(member));
        else if (row->type == FIELD_COLOR)
            bytes_put_block(out, member, camber_value_size((camber_value){member}));
        else if (!field_doubles(row))
            bytes_put_varint(out, bytes_zigzag((int64_t)word_at(member, 0)));
        for (size_t i = 0; i < field_doubles(row); i++)
            save_double(word_at(member, i), out);
    }
}

static void restore_block(const field *row, void *member, bytes_reader *in) {
    bool text = row->type == FIELD_TEXT;
    size_t size, room = text ? sizeof(field_text) : sizeof(field_color);
    const uint8_t *bytes = bytes_get_block(in, &size);
    memset(member, 0, room);
    if (!size)
        return;
    if (text)
        in->failed |= size >= room || text_valid_prefix((const char *)bytes, size) != size;
    else
        in->failed |= size > room ||
                      !field_check_any(&(reader){0}, camber_value_check(bytes, size)) ||
                      !camber_value_check(bytes, size).at;
    if (!in->failed)
        memcpy(member, bytes, size);
}

void field_restore(const field_table *table, void *record, uint32_t rules, bytes_reader *in) {
    if (table->read)
        restore_own_keys(table, record, rules, in);
    FIELD_EACH (row, table, rules) {
        char *member = field_in(row, record);
        if (row->type == FIELD_TEXT || row->type == FIELD_COLOR) {
            restore_block(row, member, in);
        } else if (!field_doubles(row)) {
            int64_t word = bytes_unzigzag(bytes_get_varint(in));
            memcpy(member, &word, 8);
        }
        for (size_t i = 0; i < field_doubles(row); i++) {
            uint64_t bits = restore_double(in);
            memcpy(member + 8 * i, &bits, 8);
        }
    }
    in->failed |= field_out_of_range(table, record, rules) != NULL;
}

static bool number_in_range(const field *row, double x) {
    return x >= row->min + (row->above_min ? FIELD_LEAST_EXCESS : 0) && x <= row->max;
}

static bool member_in_range(const field *row, const void *member, uint32_t rules) {
    int64_t word = row->type <= FIELD_CHOICE ? (int64_t)word_at(member, 0) : 0;
    if (row->type == FIELD_INTEGER)
        return number_in_range(row, (double)word);
    if (row->type == FIELD_BOOL)
        return word == 0 || word == 1;
    if (row->type == FIELD_CHOICE)
        return word >= 0 && word < field_choice_count(row, rules);
    for (size_t i = 0; i < field_doubles(row); i++)
        if (!number_in_range(row, real_from_bits(word_at(member, i))))
            return false;
    return true;
}

const field *field_out_of_range(const field_table *table, const void *record, uint32_t rules) {
    FIELD_EACH (row, table, rules)
        if (!member_in_range(row, field_of(row, record), rules))
            return row;
    return NULL;
}
