#include "tools/cli/bench/light_driver.h"

#include "core/data/error.h"
#include "proto/stream/compact.h"

/* One late input takes a room off its tape, so they go early enough for a host's pauses. */
enum { LIGHT_LEAD_TICKS = 15 };

#define LIGHT_PING_S 2.0 /* as a session has it */

static void light_driver_post(light_driver *self, const camber_buffer *message) {
    self->link.lost |= message->failed;
    light_link_post(&self->link, message->data, message->size);
}

static void light_driver_post_map(light_driver *self, const camber_buffer *map) {
    uint8_t bytes[512];
    camber_buffer message = {.data = bytes, .capacity = sizeof bytes, .fixed = true};
    pack_write(camber_value_in(map), &message);
    light_driver_post(self, &message);
}

/* ---- Hearing ---- */

static void light_driver_hear_map(light_driver *self, camber_value message) {
    const char *type = camber_text(camber_get(message, "type"));
    if (strcmp(type, "welcome") == 0) {
        self->seat = (uint32_t)camber_number(camber_get(message, "seat"));
        self->run_number = (uint32_t)camber_number(camber_get(message, "runNumber"));
        light_link_accept(&self->link, camber_get(message, "udp"), self->link.read_at);
    } else if (strcmp(type, "error") == 0) {
        error_set(&self->failure, CAMBER_ENVIRONMENT, "%s",
                  camber_text(camber_get(message, "message")));
    }
}

/* A snapshot is [COMPACT_DELTA, tick, ...], and the quickest to come tells the server's clock. */
static void light_driver_hear_snapshot(light_driver *self, const uint8_t *message, size_t size) {
    msgpack_unpacked tick = {0};
    if (msgpack_unpack_next(&tick, (const char *)message, size, &(size_t){2}) > 0)
        self->heard = tick.data.via.u64;
    msgpack_unpacked_destroy(&tick);
    double tick_0_at = self->link.read_at - (double)self->heard / LIGHT_TICK_HZ;
    if (!self->joined) {
        self->stamp = self->heard + LIGHT_LEAD_TICKS;
        self->tick_0_at = tick_0_at;
    }
    self->tick_0_at = real_min(self->tick_0_at, tick_0_at);
    self->joined = true;
    self->snapshots++;
}

static void light_driver_hear(light_link *link, const uint8_t *message, size_t size) {
    light_driver *self = (light_driver *)link;
    camber_buffer map = {0};
    if (shortcut_is_urgent(message))
        light_driver_hear_snapshot(self, message, size);
    else if (pack_read(NULL, message, size, &map, &self->failure))
        light_driver_hear_map(self, camber_value_in(&map));
    camber_buffer_free(&map);
}

/* ---- Sending ---- */

void light_driver_join(light_driver *self, const char *room, camber_value create, bool udp) {
    uint8_t bytes[512];
    camber_buffer join = {.data = bytes, .capacity = sizeof bytes, .fixed = true};
    size_t map = camber_open_map(&join, NULL);
    camber_put_text(&join, "type", "join");
    camber_put_number(&join, "rules", CAMBER_RULES);
    camber_put_text(&join, "room", room);
    camber_put_text(&join, "stream", "delta");
    camber_put_number(&join, "rate", LIGHT_SNAPSHOT_HZ);
    camber_put_bool(&join, "udp", udp);
    camber_put(&join, "create", create);
    camber_close(&join, map);
    self->link.hear = light_driver_hear;
    light_driver_post_map(self, &join);
}

static void light_driver_ping(light_driver *self, double now) {
    uint8_t bytes[256];
    camber_buffer ping = {.data = bytes, .capacity = sizeof bytes, .fixed = true};
    size_t map = camber_open_map(&ping, NULL);
    camber_put_text(&ping, "type", "ping");
    camber_put_number(&ping, "roundTrip", 0.001);
    camber_put_number(&ping, "id", -1 - now);
    camber_put_number(&ping, "heard", (double)self->heard);
    camber_put_number(&ping, "runNumber", self->run_number);
    camber_close(&ping, map);
    light_driver_post_map(self, &ping);
    self->pinged_at = now;
}

static void light_driver_send_input(light_driver *self) {
    uint8_t bytes[32];
    camber_buffer message = {.data = bytes, .capacity = sizeof bytes, .fixed = true};
    self->stamp++;
    self->inputs++;
    compact_input input = {self->stamp, tape_input(self->tape, self->seat, self->stamp)};
    compact_input_write(&input, CAMBER_RULES, &message);
    light_driver_post(self, &message);
}

static double light_driver_due_at(const light_driver *self) {
    return self->tick_0_at +
           ((double)self->stamp + 1 - LIGHT_LEAD_TICKS + self->phase) / LIGHT_TICK_HZ;
}

/* Each input has a packet of its own, even when several are due. */
double light_driver_drive(light_driver *self, double now) {
    if (self->joined && now >= self->pinged_at + LIGHT_PING_S)
        light_driver_ping(self, now);
    light_link_flush(&self->link, now);
    while (self->joined && light_driver_due_at(self) <= now) {
        light_driver_send_input(self);
        light_link_flush(&self->link, now);
    }
    if (self->link.lost && self->failure.status == CAMBER_OK)
        error_set(&self->failure, CAMBER_ENVIRONMENT, "a light client lost its connection");
    return self->joined ? light_driver_due_at(self) : now;
}
