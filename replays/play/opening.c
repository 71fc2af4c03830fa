#include "replays/play/opening.h"

camber_world_options opening_options(const camber_world *world, bool taken[CAMBER_MAX_SEATS]) {
    for (uint32_t seat = 0; seat < camber_world_seats(world); seat++)
        taken[seat] = camber_world_seat_taken(world, seat);
    return (camber_world_options){.seed = camber_world_seed(world),
                                  .seats = camber_world_seats(world),
                                  .taken = taken,
                                  .rules = camber_world_rules(world)};
}

bool opening_is_fresh(const camber_world *world) {
    if (camber_world_tick(world) != 0)
        return false;
    bool taken[CAMBER_MAX_SEATS];
    camber_world_options options = opening_options(world, taken);
    camber_world *made = camber_world_create(camber_world_scene(world), &options, NULL);
    bool same = made && camber_world_hash(made) == camber_world_hash(world);
    camber_world_destroy(made);
    return same;
}
