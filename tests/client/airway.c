#include "tests/client/airway.h"

#include "tests/support/test.h"

#define STRAY_S 0.1

static void airway_launch(airway *self, const uint8_t *bytes, size_t size, double due) {
    if (self->count == AIRWAY_MOST)
        return;
    struct airway_datagram *one = &self->flying[self->count++];
    one->due = due;
    one->size = size;
    memcpy(one->bytes, bytes, size);
}

void airway_send(airway *self, const wire *route, const uint8_t *bytes, size_t size, double now,
                 uint64_t *random) {
    ck_assert_uint_le(size, DATAGRAM_BYTES);
    self->sent++;
    self->bytes += size;
    self->losing =
        wire_draw(random) < (self->losing && self->burst > 0 ? self->burst : route->loss);
    if (self->losing || self->cut || now < route->held_until)
        return;
    double due = now + route->delay + route->jitter * (2 * wire_draw(random) - 1);
    if (wire_draw(random) < self->strays)
        due += STRAY_S * wire_draw(random);
    airway_launch(self, bytes, size, due);
    if (wire_draw(random) < self->doubles)
        airway_launch(self, bytes, size, due + STRAY_S * wire_draw(random));
}

size_t airway_receive(airway *self, double now, uint8_t bytes[DATAGRAM_BYTES]) {
    struct airway_datagram *first = self->flying;
    for (size_t i = 1; i < self->count; i++)
        if (self->flying[i].due < first->due)
            first = &self->flying[i];
    if (!self->count || first->due > now)
        return 0;
    size_t size = first->size;
    memcpy(bytes, first->bytes, size);
    memmove(first, &self->flying[--self->count], sizeof *first);
    return size;
}
