#include "server/net/outbox.h"
#include "tests/support/test.h"

#include <sys/socket.h>
#include <unistd.h>

enum { PART_BYTES = 700000 }; /* more than a socket takes at once */

static shared_bytes *make_part(void) {
    camber_buffer bytes = {0};
    for (size_t i = 0; i < PART_BYTES; i++)
        camber_buffer_append(&bytes, &(uint8_t){(uint8_t)(i % 251)}, 1);
    return shared_bytes_create(&bytes);
}

static void put_message(outbox *box, const char *head, shared_bytes *part, const char *tail) {
    size_t start = box->bytes.size;
    camber_buffer_append(&box->bytes, head, strlen(head));
    if (part)
        outbox_share(box, part);
    camber_buffer_append(&box->bytes, tail, strlen(tail));
    outbox_end_message(box, start);
}

static void drain(outbox *box, camber_buffer *got) {
    int ends[2];
    ck_assert_int_eq(socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, ends), 0);
    uint8_t bytes[50000];
    for (ssize_t size = 1; outbox_backlog(box) || size > 0;) {
        if (outbox_backlog(box))
            ck_assert_int_ge(outbox_write(box, ends[0]), 0);
        size = read(ends[1], bytes, sizeof bytes);
        camber_buffer_append(got, bytes, size > 0 ? (size_t)size : 0);
    }
    close(ends[0]);
    close(ends[1]);
}

TEST(shared_parts_go_out_in_place_and_count_in_their_websocket_frames) {
    shared_bytes *part = make_part();
    outbox earlier = {.framed = true}, box = {.framed = true};
    put_message(&earlier, "a", part, "");
    put_message(&earlier, "b", NULL, "");
    put_message(&box, "c", part, "de");
    outbox_prepend(&box, &earlier);

    /* RFC 6455: 0x82, then a short length, or 127 and eight bytes of it. 700,000 is 0x0aae60. */
    camber_buffer wanted = {0}, got = {0};
    camber_buffer_append(&wanted, LITERAL("\x82\x7f\0\0\0\0\0\x0a\xae\x61"
                                          "a"));
    camber_buffer_append(&wanted, part->bytes.data, PART_BYTES);
    camber_buffer_append(&wanted, LITERAL("\x82\x01"
                                          "b"
                                          "\x82\x7f\0\0\0\0\0\x0a\xae\x63"
                                          "c"));
    camber_buffer_append(&wanted, part->bytes.data, PART_BYTES);
    camber_buffer_append(&wanted, LITERAL("de"));
    ck_assert_uint_eq(outbox_backlog(&box), wanted.size);
    ck_assert_uint_eq(part->holders, 3);
    drain(&box, &got);
    ck_assert_uint_eq(got.size, wanted.size);
    ck_assert(memcmp(got.data, wanted.data, got.size) == 0);
    ck_assert_uint_eq(part->holders, 1);

    put_message(&box, "f", part, "");
    outbox_free(&box);
    ck_assert_uint_eq(part->holders, 1);
    shared_bytes_release(part);
    camber_buffer_free(&wanted);
    camber_buffer_free(&got);
}

TEST(memory_is_kept_for_large_messages_only_once_they_recur) {
    outbox box = {0};
    camber_buffer got = {0};
    for (int sent = 0; sent < 2; sent++) {
        memset(camber_buffer_extend(&box.bytes, 8000), 0, 8000);
        drain(&box, &got);
        ck_assert_uint_eq(box.bytes.capacity, sent ? 8000 : 0);
    }
    outbox_free(&box);
    camber_buffer_free(&got);
}
