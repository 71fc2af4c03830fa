#include "tools/client/session/unpack.h"

#include <string.h>

#include "core/data/error.h"
#include "core/data/text.h"

/* The first byte of each family of formats. Within one, each next is twice as wide. */
enum {
    FIXMAP = 0x80,
    FIXARRAY = 0x90,
    FIXSTR = 0xa0,
    NIL = 0xc0,
    BOOL_FALSE = 0xc2,
    BIN_8 = 0xc4,
    EXT_8 = 0xc7,
    FLOAT_32 = 0xca,
    UINT_8 = 0xcc,
    INT_8 = 0xd0,
    FIXEXT_1 = 0xd4,
    STR_8 = 0xd9,
    ARRAY_16 = 0xdc,
    MAP_16 = 0xde,
    NEGATIVE_FIXINT = 0xe0
};

typedef struct unpacking {
    const uint8_t *at;
    camber_buffer *texts; /* the present key, and then its text, each ended by NUL */
    camber_buffer *out;
    camber_error *error;
} unpacking;

static uint64_t unpack_whole(unpacking *self, unsigned bytes) {
    uint64_t whole = 0;
    while (bytes--)
        whole = whole << 8 | *self->at++;
    return whole;
}

static double unpack_number(unpacking *self, unsigned first) {
    if (first < FIXMAP || first >= NEGATIVE_FIXINT)
        return (int8_t)first;
    if (first >= INT_8) {
        unsigned bytes = 1U << (first - INT_8);
        uint64_t sign = UINT64_C(1) << (8 * bytes - 1);
        return (double)(int64_t)((unpack_whole(self, bytes) ^ sign) - sign);
    }
    if (first >= UINT_8)
        return (double)unpack_whole(self, 1U << (first - UINT_8));
    if (first == FLOAT_32) {
        float narrow;
        memcpy(&narrow, &(uint32_t){(uint32_t)unpack_whole(self, 4)}, sizeof narrow);
        return narrow;
    }
    double wide;
    memcpy(&wide, &(uint64_t){unpack_whole(self, 8)}, sizeof wide);
    return wide;
}

static bool unpack_is_text(unsigned first) {
    return (first >= FIXSTR && first < NIL) || (first >= STR_8 && first < ARRAY_16);
}

/* Adds the text to `texts`. */
static bool unpack_text(unpacking *self, unsigned first) {
    size_t size = first < NIL ? first - FIXSTR : (size_t)unpack_whole(self, 1U << (first - STR_8));
    if (text_valid_prefix((const char *)self->at, size) < size)
        return error_set(self->error, CAMBER_DAMAGED, "a text is not UTF-8 without NUL");
    uint8_t *copy = camber_buffer_extend(self->texts, size + 1);
    if (!copy)
        return error_no_memory(self->error);
    memcpy(copy, self->at, size);
    copy[size] = '\0';
    self->at += size;
    return true;
}

static void unpack_bytes(unpacking *self, unsigned first, const char *key) {
    size_t size = first >= FIXEXT_1
                      ? 1U << (first - FIXEXT_1)
                      : (size_t)unpack_whole(self, 1U << (first - (first < EXT_8 ? BIN_8 : EXT_8)));
    self->at += first >= EXT_8; /* an extension's type */
    camber_put_bytes(self->out, key, self->at, size);
    self->at += size;
}

static bool unpack_value(unpacking *self, bool keyed);

static bool unpack_items(unpacking *self, const char *key, uint64_t count, bool keyed) {
    size_t mark = (keyed ? camber_open_map : camber_open_list)(self->out, key);
    while (count--)
        if (!unpack_value(self, keyed))
            return false;
    camber_close(self->out, mark);
    return true;
}

static bool unpack_value(unpacking *self, bool keyed) {
    camber_buffer_clear(self->texts);
    if (keyed && !unpack_is_text(*self->at))
        return error_set(self->error, CAMBER_DAMAGED, "a map's keys must be text");
    if (keyed && !unpack_text(self, *self->at++))
        return false;
    size_t text_at = self->texts->size;
    unsigned first = *self->at++;
    if (unpack_is_text(first) && !unpack_text(self, first))
        return false;
    const char *key = keyed ? (const char *)self->texts->data : NULL;

    if (unpack_is_text(first))
        camber_put_text(self->out, key, (const char *)self->texts->data + text_at);
    else if (first >= FIXMAP && first < FIXSTR)
        return unpack_items(self, key, first % 16, first < FIXARRAY);
    else if (first >= ARRAY_16 && first < NEGATIVE_FIXINT)
        return unpack_items(self, key, unpack_whole(self, 2U << first % 2), first >= MAP_16);
    else if (first == NIL)
        camber_put_null(self->out, key);
    else if (first >= BOOL_FALSE && first < BIN_8)
        camber_put_bool(self->out, key, first != BOOL_FALSE);
    else if ((first >= BIN_8 && first < FLOAT_32) || (first >= FIXEXT_1 && first < STR_8))
        unpack_bytes(self, first, key);
    else
        camber_put_number(self->out, key, unpack_number(self, first));
    return true;
}

bool unpack_message(const uint8_t *bytes, camber_buffer *texts, camber_buffer *out,
                    camber_error *error) {
    return unpack_value(&(unpacking){bytes, texts, out, error}, false) &&
           (!out->failed || error_no_memory(error));
}
