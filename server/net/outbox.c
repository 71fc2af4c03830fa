#include "server/net/outbox.h"

#include "server/net/websocket.h"

#include <errno.h>
#include <string.h>
#include <sys/socket.h>

enum { OUTBOX_KEPT_BYTES = 4 << 10 };

typedef struct outbox_part {
    size_t at; /* it goes before this byte of the box's own */
    size_t sent;
    shared_bytes *shared;
} outbox_part;

static outbox_part *outbox_parts(const outbox *box) {
    return (outbox_part *)(void *)box->shares.data;
}

static size_t outbox_part_count(const outbox *box) {
    return box->shares.size / sizeof(outbox_part);
}

static void outbox_share_at(outbox *box, size_t at, shared_bytes *part) {
    if (part)
        camber_buffer_append(&box->shares, &(outbox_part){at, 0, part}, sizeof(outbox_part));
    if (part && !box->shares.failed)
        box->shared += shared_bytes_retain(part)->bytes.size;
    else
        box->bytes.failed = true;
}

void outbox_share(outbox *box, shared_bytes *part) {
    outbox_share_at(box, box->bytes.size, part);
}

void outbox_insert(outbox *box, size_t start, const uint8_t *bytes, size_t size) {
    size_t moved = box->bytes.size - start;
    if (!camber_buffer_extend(&box->bytes, size))
        return;
    memmove(box->bytes.data + start + size, box->bytes.data + start, moved);
    memcpy(box->bytes.data + start, bytes, size);
    for (size_t i = outbox_part_count(box); i && outbox_parts(box)[i - 1].at > start; i--)
        outbox_parts(box)[i - 1].at += size;
}

/* No message starts with a shared part, so one at `start` ends the message before. */
void outbox_end_message(outbox *box, size_t start) {
    if (!box->framed)
        return;
    outbox_part *parts = outbox_parts(box);
    size_t first = outbox_part_count(box), size = box->bytes.size - start;
    for (; first && parts[first - 1].at > start; first--)
        size += parts[first - 1].shared->bytes.size;
    size_t head = websocket_frame(&box->bytes, start, size);
    for (size_t i = first; i < outbox_part_count(box); i++)
        parts[i].at += head;
}

/* Offers the socket `bytes` from `*sent` to `end`. Returns false if it is broken. */
static bool outbox_send(outbox *box, int socket, const uint8_t *bytes, size_t *sent, size_t end) {
    /* Without MSG_EOR, Linux tops up its last segment to 64 KiB before it heeds TCP_NOTSENT_LOWAT.
     */
    ssize_t put = send(socket, bytes + *sent, end - *sent, MSG_NOSIGNAL | MSG_EOR);
    *sent += put > 0 ? (size_t)put : 0;
    box->blocked = *sent < end;
    return put >= 0 || errno == EAGAIN || errno == EINTR;
}

static bool outbox_send_part(outbox *box, int socket) {
    outbox_part *part = outbox_parts(box);
    const camber_buffer *bytes = &part->shared->bytes;
    size_t before = part->sent;
    bool whole = outbox_send(box, socket, bytes->data, &part->sent, bytes->size);
    box->shared -= part->sent - before;
    if (!box->blocked) {
        shared_bytes_release(part->shared);
        box->shares.size -= sizeof *part;
        memmove(part, part + 1, box->shares.size);
    }
    return whole;
}

static void outbox_drop_sent(outbox *box) {
    camber_buffer *bytes = &box->bytes;
    if (box->sent < bytes->size - box->sent)
        return;
    bytes->size -= box->sent;
    memmove(bytes->data, bytes->data + box->sent, bytes->size);
    for (size_t i = 0; i < outbox_part_count(box); i++)
        outbox_parts(box)[i].at -= box->sent;
    box->sent = 0;
}

static void outbox_free_if_oversized(outbox *box) {
    if (!box->bytes.size && box->bytes.capacity > OUTBOX_KEPT_BYTES + 4 * box->peak)
        camber_buffer_free(&box->bytes);
}

ssize_t outbox_write(outbox *box, int socket) {
    size_t before = outbox_backlog(box), held = box->bytes.size;
    do {
        size_t end = outbox_part_count(box) ? outbox_parts(box)->at : box->bytes.size;
        if (!(box->sent < end ? outbox_send(box, socket, box->bytes.data, &box->sent, end)
                              : outbox_send_part(box, socket)))
            return -1;
    } while (!box->blocked && outbox_backlog(box));
    outbox_drop_sent(box);
    outbox_free_if_oversized(box); /* at once, or a crowd that joins would hold a welcome each */
    box->peak = held > box->peak ? held : box->peak;
    return (ssize_t)(before - outbox_backlog(box));
}

void outbox_prepend(outbox *box, outbox *earlier) {
    for (size_t i = 0; i < outbox_part_count(box); i++)
        outbox_share_at(earlier, earlier->bytes.size + outbox_parts(box)[i].at,
                        outbox_parts(box)[i].shared);
    camber_buffer_append(&earlier->bytes, box->bytes.data, box->bytes.size);
    earlier->bytes.failed |= box->bytes.failed;
    outbox_free(box);
    *box = *earlier;
    *earlier = (outbox){0};
}

void outbox_trim(outbox *box) {
    outbox_free_if_oversized(box);
    box->peak = 0;
}

void outbox_free(outbox *box) {
    for (size_t i = 0; i < outbox_part_count(box); i++)
        shared_bytes_release(outbox_parts(box)[i].shared);
    camber_buffer_free(&box->shares);
    camber_buffer_free(&box->bytes);
}
