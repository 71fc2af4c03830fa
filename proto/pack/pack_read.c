#include "proto/pack/pack.h"

#include "core/data/reader.h"

#include <string.h>

enum { ZONE_CHUNK_BYTES = 8192 };

void pack_reader_free(pack_reader *unpacker) {
    if (unpacker->zone)
        msgpack_zone_free(unpacker->zone);
    unpacker->zone = NULL;
}

/* `object` points into both the bytes and the reader, until the reader's next use. */
static bool pack_unpack(pack_reader *unpacker, const void *bytes, size_t size,
                        msgpack_object *object, camber_error *error) {
    pack_scanner scanner = {0};
    size_t length = 0, offset = 0;
    pack_verdict verdict = pack_scan(&scanner, bytes, size, SIZE_MAX, &length, error);
    if (verdict == PACK_INCOMPLETE)
        return error_set(error, CAMBER_INVALID, "the msgpack value is cut short");
    if (verdict != PACK_COMPLETE)
        return false;
    if (length != size)
        return error_set(error, CAMBER_INVALID, "%zu bytes follow the one msgpack value",
                         size - length);

    if (unpacker->zone)
        msgpack_zone_clear(unpacker->zone);
    else
        unpacker->zone = msgpack_zone_new(ZONE_CHUNK_BYTES);
    /* What the scanner has passed, msgpack-c can refuse only for want of memory. */
    if (!unpacker->zone ||
        msgpack_unpack(bytes, size, &offset, unpacker->zone, object) != MSGPACK_UNPACK_SUCCESS)
        return error_no_memory(error);
    return true;
}

/* A copy in the zone, ended by NUL, or NULL. */
static const char *pack_terminate(const reader *at, const char *what, msgpack_object_str text,
                                  msgpack_zone *zone) {
    size_t valid = text_valid_prefix(text.ptr, text.size);
    if (valid < text.size) {
        reader_fail(at, "%s must be UTF-8 without NUL, but its byte %zu is 0x%02x", what, valid,
                    (uint8_t)text.ptr[valid]);
        return NULL;
    }
    char *copy = msgpack_zone_malloc_no_align(zone, (size_t)text.size + 1);
    if (!copy) {
        error_no_memory(at->error);
        return NULL;
    }
    if (text.size)
        memcpy(copy, text.ptr, text.size);
    copy[text.size] = '\0';
    return copy;
}

static bool pack_convert(const reader *at, const msgpack_object *object, msgpack_zone *zone,
                         camber_buffer *out);

static bool pack_convert_list(const reader *at, msgpack_object_array list, msgpack_zone *zone,
                              camber_buffer *out) {
    size_t mark = camber_open_list(out, at->key);
    for (size_t i = 0; i < list.size; i++) {
        reader inner = reader_item(at, &(camber_item){.index = i});
        if (!pack_convert(&inner, &list.ptr[i], zone, out))
            return false;
    }
    camber_close(out, mark);
    return true;
}

static bool pack_convert_map(const reader *at, msgpack_object_map map, msgpack_zone *zone,
                             camber_buffer *out) {
    size_t mark = camber_open_map(out, at->key);
    for (size_t i = 0; i < map.size; i++) {
        if (map.ptr[i].key.type != MSGPACK_OBJECT_STR)
            return reader_fail(at, "a map's keys must be text");
        reader inner = reader_key(at, pack_terminate(at, "a key", map.ptr[i].key.via.str, zone));
        if (!inner.key || !pack_convert(&inner, &map.ptr[i].val, zone, out))
            return false;
    }
    camber_close(out, mark);
    return true;
}

/* JavaScript's libraries write `undefined` as d4 00 00. Any other is kept as bytes, which a key
 * that nobody reads may hold, and which one that wants a number or text will refuse. */
static void pack_convert_extension(const char *key, msgpack_object_ext extension,
                                   camber_buffer *out) {
    if (extension.type == 0 && extension.size == 1 && extension.ptr[0] == 0)
        camber_put_null(out, key);
    else
        camber_put_bytes(out, key, extension.ptr, extension.size);
}

static bool pack_convert(const reader *at, const msgpack_object *object, msgpack_zone *zone,
                         camber_buffer *out) {
    const char *text;
    switch (object->type) {
    case MSGPACK_OBJECT_NIL:
        camber_put_null(out, at->key);
        return true;
    case MSGPACK_OBJECT_BOOLEAN:
        camber_put_bool(out, at->key, object->via.boolean);
        return true;
    case MSGPACK_OBJECT_POSITIVE_INTEGER:
        camber_put_number(out, at->key, (double)object->via.u64);
        return true;
    case MSGPACK_OBJECT_NEGATIVE_INTEGER:
        camber_put_number(out, at->key, (double)object->via.i64);
        return true;
    case MSGPACK_OBJECT_FLOAT32:
    case MSGPACK_OBJECT_FLOAT64:
        camber_put_number(out, at->key, object->via.f64);
        return true;
    case MSGPACK_OBJECT_STR:
        text = pack_terminate(at, "text", object->via.str, zone);
        if (text)
            camber_put_text(out, at->key, text);
        return text != NULL;
    case MSGPACK_OBJECT_BIN:
        camber_put_bytes(out, at->key, object->via.bin.ptr, object->via.bin.size);
        return true;
    case MSGPACK_OBJECT_ARRAY:
        return pack_convert_list(at, object->via.array, zone, out);
    case MSGPACK_OBJECT_MAP:
        return pack_convert_map(at, object->via.map, zone, out);
    default:
        pack_convert_extension(at->key, object->via.ext, out);
        return true;
    }
}

bool pack_read(pack_reader *unpacker, const void *bytes, size_t size, camber_buffer *out,
               camber_error *error) {
    pack_reader own = {0};
    if (!unpacker)
        unpacker = &own;
    size_t start = out->size;
    msgpack_object object = {0};
    bool read = pack_unpack(unpacker, bytes, size, &object, error) &&
                pack_convert(&(reader){.error = error}, &object, unpacker->zone, out) &&
                (!out->failed || error_no_memory(error));
    if (!read)
        out->size = start;
    if (unpacker->zone)
        msgpack_zone_clear(unpacker->zone); /* so that one large message is not held on to */
    pack_reader_free(&own);
    return read;
}
