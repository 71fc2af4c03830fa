#include "tests/client/wire.h"

#include "tests/support/test.h"

#define WIRE_RESEND_S 0.2 /* and a round trip, as Linux waits */

typedef struct wire_header {
    double due;
    size_t size;
} wire_header;

void wire_free(wire *self) {
    camber_buffer_free(&self->packets);
}

void wire_cut(wire *self) {
    camber_buffer_clear(&self->packets);
    self->delivered = 0;
}

double wire_draw(uint64_t *random) {
    *random = *random * 6364136223846793005U + 1442695040888963407U;
    return (double)(*random >> 11) * 0x1p-53;
}

void wire_send(wire *self, const void *bytes, size_t size, double now, uint64_t *random) {
    camber_buffer *packets = &self->packets;
    if (self->delivered > packets->size / 2) {
        packets->size -= self->delivered;
        memmove(packets->data, packets->data + self->delivered, packets->size);
        self->delivered = 0;
    }
    wire_header header = {now + self->delay + self->jitter * (2 * wire_draw(random) - 1), size};
    while (self->loss > 0 && wire_draw(random) < self->loss)
        header.due += WIRE_RESEND_S + 2 * self->delay;
    camber_buffer_append(packets, &header, sizeof header);
    camber_buffer_append(packets, bytes, size);
    ck_assert(!packets->failed);
}

const uint8_t *wire_receive(wire *self, double now, size_t *size) {
    if (self->delivered == self->packets.size || now < self->held_until || self->stuck)
        return NULL;
    const uint8_t *next = self->packets.data + self->delivered;
    wire_header header;
    memcpy(&header, next, sizeof header);
    if (now < header.due)
        return NULL;
    self->delivered += sizeof header + header.size;
    *size = header.size;
    return next + sizeof header;
}
