#include "tools/cli/bench/tape.h"

#include "core/data/error.h"
#include "tools/client/camber_client.h"

#include <stdlib.h>

enum { TAPE_LEADER_TICKS = 90 }; /* of zeros, in which the drivers come to have it */

struct bench_tape {
    uint64_t first, ticks;
    uint64_t *hashes;      /* by tick */
    camber_input inputs[]; /* by seat, and then by tick */
};

/* Returns a copy of the room's world as it is now. */
static camber_world *tape_watch(const char *address, const char *room, camber_error *error) {
    camber_client_options options = {
        .address = address, .room = room, .role = "spectator", .stream = "mirror", .no_udp = true};
    camber_client *client = camber_client_connect(&options, error);
    while (client && camber_client_poll(client, error) && !camber_client_about(client).joined)
        camber_client_wait(client, 1);
    camber_world *world = NULL;
    if (client && camber_client_about(client).joined &&
        !(world = camber_world_clone(camber_rollback_confirmed(camber_client_rollback(client)))))
        error_no_memory(error);
    camber_client_close(client);
    return world;
}

static void tape_drive(bench_tape *self, camber_world *world) {
    camber_frame frame = {.rules = camber_world_rules(world)};
    camber_bot bots[CAMBER_MAX_SEATS] = {0};
    for (uint64_t i = 0; i < self->ticks; i++) {
        for (uint32_t seat = 0; seat < camber_world_seats(world); seat++) {
            if (i >= TAPE_LEADER_TICKS)
                frame.inputs[seat] = camber_bot_drive(&bots[seat], world, seat);
            self->inputs[seat * self->ticks + i] = frame.inputs[seat];
        }
        camber_world_step(world, &frame, NULL);
        self->hashes[i] = camber_world_hash(world);
    }
}

bench_tape *tape_record(const char *address, const char *room, uint64_t ticks,
                        camber_error *error) {
    camber_world *world = tape_watch(address, room, error);
    if (!world)
        return NULL;
    ticks += TAPE_LEADER_TICKS;
    bench_tape *self =
        malloc(sizeof *self + camber_world_seats(world) * ticks * sizeof(camber_input));
    if (self)
        *self = (bench_tape){camber_world_tick(world) + 1, ticks, calloc(ticks, sizeof(uint64_t))};
    if (self && self->hashes) {
        tape_drive(self, world);
    } else {
        free(self);
        self = NULL;
        error_no_memory(error);
    }
    camber_world_destroy(world);
    return self;
}

void tape_destroy(bench_tape *self) {
    if (self)
        free(self->hashes);
    free(self);
}

static bool tape_covers(const bench_tape *self, uint64_t tick) {
    return self && tick >= self->first && tick - self->first < self->ticks;
}

camber_input tape_input(const bench_tape *self, uint32_t seat, uint64_t tick) {
    return tape_covers(self, tick) ? self->inputs[seat * self->ticks + tick - self->first]
                                   : (camber_input){0};
}

bool tape_compare(const bench_tape *self, const char *address, const char *room, bool *followed,
                  camber_error *error) {
    camber_world *world = tape_watch(address, room, error);
    if (!world)
        return false;
    uint64_t tick = camber_world_tick(world);
    *followed =
        tape_covers(self, tick) && self->hashes[tick - self->first] == camber_world_hash(world);
    camber_world_destroy(world);
    return true;
}
