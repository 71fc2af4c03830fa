#define _GNU_SOURCE /* recvmmsg, sendmmsg and struct in6_pktinfo */
#include "server/net/datagram_batch.h"

#include "server/net/socket.h"

#include <errno.h>
#include <string.h>
#include <time.h>
#include <uv.h>

/* What the system needs beside each datagram. */
typedef struct datagram_papers {
    struct iovec bytes;
    _Alignas(struct cmsghdr) char notes[CMSG_SPACE(sizeof(struct timespec)) +
                                        CMSG_SPACE(sizeof(struct in6_pktinfo))];
} datagram_papers;

bool datagram_way_equals(const datagram_way *first, const datagram_way *second) {
    return first->far_size == second->far_size &&
           memcmp(&first->far, &second->far, first->far_size) == 0;
}

static struct mmsghdr datagram_header(datagram *item, size_t size, socklen_t far_size,
                                      datagram_papers *papers) {
    papers->bytes = (struct iovec){item->bytes, size};
    return (struct mmsghdr){.msg_hdr = {.msg_name = far_size ? &item->way.far : NULL,
                                        .msg_namelen = far_size,
                                        .msg_iov = &papers->bytes,
                                        .msg_iovlen = 1,
                                        .msg_control = papers->notes,
                                        .msg_controllen = sizeof papers->notes}};
}

static void datagram_read_note(datagram *item, const struct cmsghdr *note, struct timespec now) {
    if (note->cmsg_level == SOL_SOCKET && note->cmsg_type == SCM_TIMESTAMPNS) {
        struct timespec stamp;
        memcpy(&stamp, CMSG_DATA(note), sizeof stamp);
        item->arrived_ns -= socket_age_ns(stamp, now);
    } else if (note->cmsg_level == IPPROTO_IP && note->cmsg_type == IP_PKTINFO) {
        memcpy(&item->way.near, CMSG_DATA(note) + offsetof(struct in_pktinfo, ipi_spec_dst),
               sizeof(struct in_addr));
    } else if (note->cmsg_level == IPPROTO_IPV6 && note->cmsg_type == IPV6_PKTINFO) {
        memcpy(&item->way.near, CMSG_DATA(note) + offsetof(struct in6_pktinfo, ipi6_addr),
               sizeof(struct in6_addr));
    }
}

void datagram_batch_read(datagram_batch *self, int socket) {
    struct mmsghdr headers[DATAGRAM_BATCH];
    datagram_papers papers[DATAGRAM_BATCH];
    for (size_t i = 0; i < DATAGRAM_BATCH; i++)
        headers[i] = datagram_header(&self->items[i], DATAGRAM_BYTES, sizeof self->items[i].way.far,
                                     &papers[i]);
    int got = recvmmsg(socket, headers, DATAGRAM_BATCH, 0, NULL);
    self->count = got > 0 ? (size_t)got : 0;
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    uint64_t now_ns = uv_hrtime();
    for (size_t i = 0; i < self->count; i++) {
        datagram *item = &self->items[i];
        struct msghdr *header = &headers[i].msg_hdr;
        item->size = headers[i].msg_len;
        item->way.far_size = header->msg_namelen;
        item->arrived_ns = now_ns;
        for (struct cmsghdr *note = CMSG_FIRSTHDR(header); note; note = CMSG_NXTHDR(header, note))
            datagram_read_note(item, note, now);
    }
}

static void datagram_write_note(struct msghdr *header, int level, int type, const void *data,
                                size_t size) {
    memset(header->msg_control, 0, CMSG_SPACE(size));
    struct cmsghdr *note = CMSG_FIRSTHDR(header);
    *note = (struct cmsghdr){.cmsg_len = CMSG_LEN(size), .cmsg_level = level, .cmsg_type = type};
    memcpy(CMSG_DATA(note), data, size);
    header->msg_controllen = CMSG_SPACE(size);
}

static void datagram_write_source(const datagram_way *way, struct msghdr *header) {
    struct in_pktinfo v4 = {0};
    memcpy(&v4.ipi_spec_dst, &way->near, sizeof v4.ipi_spec_dst);
    if (way->far_size == sizeof way->far.v4)
        datagram_write_note(header, IPPROTO_IP, IP_PKTINFO, &v4, sizeof v4);
    else if (way->far_size == sizeof way->far.v6)
        datagram_write_note(header, IPPROTO_IPV6, IPV6_PKTINFO,
                            &(struct in6_pktinfo){.ipi6_addr = way->near},
                            sizeof(struct in6_pktinfo));
    else
        header->msg_controllen = 0;
}

/* sendmmsg stops at the first that fails, and only the next call says why. */
void datagram_batch_write(datagram_batch *self, int socket) {
    struct mmsghdr headers[DATAGRAM_BATCH];
    datagram_papers papers[DATAGRAM_BATCH];
    for (size_t i = 0; i < self->count; i++) {
        datagram *item = &self->items[i];
        headers[i] = datagram_header(item, item->size, item->way.far_size, &papers[i]);
        datagram_write_source(&item->way, &headers[i].msg_hdr);
    }
    for (size_t done = 0; done < self->count;) {
        int sent = sendmmsg(socket, headers + done, (unsigned)(self->count - done), 0);
        if (sent < 0 && errno == EAGAIN)
            break;
        done += sent > 0 ? (size_t)sent : 1;
    }
    self->count = 0;
}
