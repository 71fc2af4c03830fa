#include "tools/client/session/unpack.h"

#include "proto/pack/pack.h"
#include "tests/support/fixture.h"
#include "tests/support/test.h"

/* msgpack-c, behind pack_read, is the judge. */
static void assert_read_alike(const void *bytes, size_t size) {
    camber_buffer ours = {0}, theirs = {0}, texts = {0};
    bool readable = pack_read(NULL, bytes, size, &theirs, NULL);
    ck_assert_int_eq(unpack_message(bytes, &texts, &ours, NULL), readable);
    if (readable) {
        ck_assert_uint_eq(ours.size, theirs.size);
        ck_assert_mem_eq(ours.data, theirs.data, ours.size);
    }
    camber_buffer_free(&ours);
    camber_buffer_free(&theirs);
    camber_buffer_free(&texts);
}

TEST(every_format_reads_as_the_library_reads_it) {
    /* After each first byte, these give counts of each width, both signs, and bad texts. */
    static const uint8_t tails[][8] = {{0, 0, 0, 1, 0xa1, 'k', 7},
                                       {0, 1, 0xa1, 'k', 0xc3},
                                       {1, 'a', 'b'},
                                       {0xa1, 'k', 0x91, 0xa2, 0xc3, 0xa9},
                                       {0xfe, 0xdc, 0xba, 0x98, 0x76, 0x54, 0x32, 0x10}};
    size_t formats = 0;
    for (unsigned first = 0; first < 256; first++) {
        bool met = false;
        for (size_t i = 0; i < COUNT_OF(tails); i++) {
            uint8_t bytes[64];
            memset(bytes, 'x', sizeof bytes);
            bytes[0] = (uint8_t)first;
            memcpy(bytes + 1, tails[i], sizeof tails[i]);
            size_t size;
            bool undefined = first == 0xd4 && bytes[1] == 0 && bytes[2] == 0; /* no server's */
            if (undefined || pack_scan(&(pack_scanner){0}, bytes, sizeof bytes, SIZE_MAX, &size,
                                       NULL) != PACK_COMPLETE)
                continue;
            assert_read_alike(bytes, size);
            met = true;
        }
        formats += met;
    }
    ck_assert_uint_eq(formats, 255); /* 0xc1 is not msgpack */
}
