#include "proto/pack/pack.h"

#include "core/math/random.h"
#include "tests/support/allocation.h"
#include "tests/support/fixture.h"
#include "tests/support/test.h"

typedef struct sample {
    const char *bytes;
    size_t size;
    const char *text; /* as JSON, or part of the error */
} sample;

/* From the msgpack specification. Each is the shortest form of its value. */
static const sample shortest[] = {
    {LITERAL("\xc0"), "null"},
    {LITERAL("\x92\xc2\xc3"), "[false,true]"},
    {LITERAL("\x7f"), "127"},
    {LITERAL("\xe0"), "-32"},
    {LITERAL("\xcc\x80"), "128"},
    {LITERAL("\xcd\x01\x00"), "256"},
    {LITERAL("\xce\x00\x01\x00\x00"), "65536"},
    {LITERAL("\xcf\x00\x1f\xff\xff\xff\xff\xff\xff"), "9007199254740991"},
    {LITERAL("\xd0\xdf"), "-33"},
    {LITERAL("\xd1\xff\x00"), "-256"},
    {LITERAL("\xd2\xff\xff\x00\x00"), "-65536"},
    {LITERAL("\xd3\xff\xff\xff\xff\x00\x00\x00\x00"), "-4294967296"},
    {LITERAL("\xcb\x3f\xf8\0\0\0\0\0\0"), "1.5"},
    {LITERAL("\xcb\x80\0\0\0\0\0\0\0"), "-0.0"},
    {LITERAL("\xcb\x44\x15\xaf\x1d\x78\xb5\x8c\x40"), "100000000000000000000"},
    {LITERAL("\xc4\x02\x00\xff"), "'00ff'"},
    {LITERAL("\x83\xa1z\x90\xa0\x80\xa2\xc3\xa9\x91\x91\xa0"), "{'z':[],'':{},'é':[['']]}"}};

static const sample longer[] = {{LITERAL("\xca\x3f\xc0\0\0"), "1.5"},
                                {LITERAL("\xd9\x01x"), "'x'"},
                                {LITERAL("\xda\0\x01x"), "'x'"},
                                {LITERAL("\xdb\0\0\0\x01x"), "'x'"},
                                {LITERAL("\xc5\0\x01x"), "'78'"},
                                {LITERAL("\xc6\0\0\0\0"), "''"},
                                {LITERAL("\xdc\0\x01\x05"), "[5]"},
                                {LITERAL("\xdd\0\0\0\0"), "[]"},
                                {LITERAL("\xde\0\x01\xa1x\x05"), "{'x':5}"},
                                {LITERAL("\xdf\0\0\0\x01\xa1x\x05"), "{'x':5}"}};

/* Whole msgpack, but not a value. */
static const sample foreign[] = {{LITERAL("\x81\xa1x\x91\xa2y\xff"),
                                  "x[0]: text must be UTF-8 without NUL, but its byte 1 is 0xff"},
                                 {LITERAL("\xa3\xed\xa0\x80"), "must be UTF-8"},
                                 {LITERAL("\xa2\xc0\x80"), "must be UTF-8"},
                                 {LITERAL("\xa2x\0"), "its byte 1 is 0x00"},
                                 {LITERAL("\x81\xa1\xff\x01"), "a key must be UTF-8"},
                                 {LITERAL("\x81\xa1x\x81\x01\x01"), "x: a map's keys must be text"},
                                 {LITERAL("\x81\xc4\x01x\x01"), "keys must be text"}};

static pack_verdict scan(const void *bytes, size_t size, size_t limit, camber_error *error) {
    size_t length;
    return pack_scan(&(pack_scanner){0}, bytes, size, limit, &length, error);
}

/* Drips the sample in, and reads it. */
static bool read_sample(const sample *given, camber_buffer *out, camber_error *error) {
    pack_scanner scanner = {0};
    size_t length = 0;
    for (size_t size = 0; size <= given->size; size++)
        ck_assert_int_eq(pack_scan(&scanner, given->bytes, size, given->size, &length, NULL),
                         size < given->size ? PACK_INCOMPLETE : PACK_COMPLETE);
    ck_assert_uint_eq(length, given->size);
    camber_buffer_clear(out);
    return pack_read(NULL, given->bytes, given->size, out, error);
}

TEST(every_format_is_read_and_the_shortest_is_written) {
    camber_buffer value = {0}, packed = {0};
    for (size_t i = 0; i < COUNT_OF(shortest); i++) {
        ck_assert(read_sample(&shortest[i], &value, NULL));
        ck_assert_str_eq(fixture_text(camber_value_in(&value)), shortest[i].text);
        camber_buffer_clear(&packed);
        pack_write(camber_value_in(&value), &packed);
        ck_assert_uint_eq(packed.size, shortest[i].size);
        ck_assert_mem_eq(packed.data, shortest[i].bytes, packed.size);
    }
    for (size_t i = 0; i < COUNT_OF(longer); i++) {
        ck_assert(read_sample(&longer[i], &value, NULL));
        ck_assert_str_eq(fixture_text(camber_value_in(&value)), longer[i].text);
    }
    camber_buffer_free(&value);
    camber_buffer_free(&packed);
}

TEST(what_a_value_cannot_hold_is_framed_but_refused) {
    camber_buffer value = {0};
    camber_error error;
    for (size_t i = 0; i < COUNT_OF(foreign); i++) {
        ck_assert(!read_sample(&foreign[i], &value, &error));
        assert_contains(error.message, foreign[i].text);
        ck_assert_uint_eq(value.size, 0);
    }
    ck_assert(!pack_read(NULL, LITERAL("\x92\x01"), &value, &error));
    assert_contains(error.message, "cut short");
    ck_assert(!pack_read(NULL, LITERAL("\x01\x02\x03"), &value, &error));
    assert_contains(error.message, "2 bytes follow");
    camber_buffer_free(&value);
}

TEST(a_header_that_promises_too_much_is_refused_at_once) {
    camber_error error;
    ck_assert_int_eq(scan(LITERAL("\xdd\x01\0\0\0"), 1 << 20, &error), PACK_TOO_BIG);
    ck_assert_str_eq(error.message, "a message may have 1048576 bytes, got at least 16777221");
    ck_assert_int_eq(error.status, CAMBER_LIMIT);
    ck_assert_int_eq(scan(LITERAL("\xdf\xff\xff\xff\xff"), SIZE_MAX, NULL), PACK_TOO_BIG);
    ck_assert_int_eq(scan(LITERAL("\xd9\x62"), 100, NULL), PACK_INCOMPLETE);
    ck_assert_int_eq(scan(LITERAL("\xd9\x63"), 100, NULL), PACK_TOO_BIG);
    ck_assert_int_eq(scan(LITERAL("\xdd\0\x20\0\0"), SIZE_MAX, NULL), PACK_INCOMPLETE);
    ck_assert_int_eq(scan(LITERAL("\xdd\0\x20\0\0\x91"), SIZE_MAX, &error), PACK_TOO_BIG);
    assert_contains(error.message, "2097152 values and keys");
    ck_assert_int_eq(scan(LITERAL("\x92\x01\xc1"), 100, &error), PACK_BAD);
    assert_contains(error.message, "byte 2 is 0xc1");
}

TEST(depth_is_limited_exactly) {
    uint8_t bytes[CAMBER_MAX_DEPTH + 2] = {0};
    memset(bytes, 0x91, CAMBER_MAX_DEPTH + 1);
    ck_assert_int_eq(scan(bytes, sizeof bytes, 100, NULL), PACK_TOO_BIG);
    camber_buffer value = {0};
    ck_assert(pack_read(NULL, bytes + 1, sizeof bytes - 1, &value, NULL));
    ck_assert_ptr_nonnull(camber_value_check(value.data, value.size).at);
    camber_buffer_free(&value);
}

TEST(scanning_never_goes_back_over_what_it_has_passed) {
    uint8_t bytes[] = {0x93, 1, 2, 3, 0x91, 4};
    pack_scanner scanner = {0};
    size_t length;
    ck_assert_int_eq(pack_scan(&scanner, bytes, 3, 100, &length, NULL), PACK_INCOMPLETE);
    memset(bytes, 0xc1, 3);
    ck_assert_int_eq(pack_scan(&scanner, bytes, 6, 100, &length, NULL), PACK_COMPLETE);
    ck_assert_uint_eq(length, 4);
    ck_assert_int_eq(pack_scan(&scanner, bytes + 4, 2, 100, &length, NULL), PACK_COMPLETE);
    ck_assert_uint_eq(length, 2);
}

TEST(the_scanner_and_msgpack_c_agree_on_random_bytes) {
    uint64_t stream = 2;
    pack_reader unpacker = {0};
    camber_buffer value = {0};
    int complete = 0;
    for (int i = 0; i < 100000; i++) {
        uint8_t bytes[48];
        for (size_t at = 0; at < sizeof bytes; at++) {
            uint64_t drawn = random_next(&stream);
            bytes[at] = (uint8_t)(drawn >> 63 ? drawn % 3 : 0x80 + drawn % 0x60);
        }
        size_t length;
        if (pack_scan(&(pack_scanner){0}, bytes, sizeof bytes, 64, &length, NULL) != PACK_COMPLETE)
            continue;
        complete++;
        camber_error error;
        camber_buffer_clear(&value);
        /* What msgpack-c refuses is reported as a want of memory. */
        if (pack_read(&unpacker, bytes, length, &value, &error)
                ? !camber_value_check(value.data, value.size).at
                : error.status == CAMBER_NO_MEMORY)
            ck_abort_msg("round %d", i);
    }
    ck_assert_int_gt(complete, 50000);
    pack_reader_free(&unpacker);
    camber_buffer_free(&value);
}

TEST(a_reader_in_use_allocates_nothing_for_small_messages) {
    pack_reader unpacker = {0};
    camber_buffer value = {0};
    size_t before = 0;
    for (int i = 0; i < 1000; i++) {
        camber_buffer_clear(&value);
        ck_assert(pack_read(&unpacker, LITERAL("\x81\xa4type\xa4ping"), &value, NULL));
        before = i ? before : allocation_count();
    }
    ck_assert_uint_eq(allocation_count(), before);
    pack_reader_free(&unpacker);
    camber_buffer_free(&value);
}

TEST(undefined_reads_as_null_and_any_other_extension_as_its_bytes) {
    static const char list[] =
        "\x99\xd4\0\0"
        "\xd4\x01x\xd5\x01xx\xd6\xffxxxx\xd7\x01xxxxxxxx\xd8\x01xxxxxxxxxxxxxxxx"
        "\xc7\0\x01\xc8\0\x03\x01xxx\xc9\0\0\0\x05\x01xxxxx";
    static const size_t sizes[] = {0, 1, 2, 4, 8, 16, 0, 3, 5};
    camber_buffer value = {0};
    ck_assert(pack_read(NULL, list, sizeof list - 1, &value, NULL));
    ck_assert_uint_eq(camber_count(camber_value_in(&value)), COUNT_OF(sizes));
    CAMBER_EACH (item, camber_value_in(&value)) {
        size_t size;
        camber_bytes(item.value, &size);
        ck_assert_int_eq(camber_kind_of(item.value), item.index ? CAMBER_BYTES : CAMBER_NULL);
        ck_assert_uint_eq(size, sizes[item.index]);
    }
    camber_buffer_free(&value);
}
