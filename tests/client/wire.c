#include "tests/client/wire.h"

#include "tests/support/test.h"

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

void wire_send(wire *self, const void *bytes, size_t size, double now, double chance) {
    camber_buffer *packets = &self->packets;
    if (self->delivered > packets->size / 2) {
        packets->size -= self->delivered;
        memmove(packets->data, packets->data + self->delivered, packets->size);
        self->delivered = 0;
    }
    wire_header header = {now + self->delay + self->jitter * chance, size};
    camber_buffer_append(packets, &header, sizeof header);
    camber_buffer_append(packets, bytes, size);
    ck_assert(!packets->failed);
}

const uint8_t *wire_receive(wire *self, double now, size_t *size) {
    if (self->delivered == self->packets.size || now < self->held_until)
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
