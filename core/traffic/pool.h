/* Pool: lends out copies of a blueprint. */
#ifndef CORE_TRAFFIC_POOL_H
#define CORE_TRAFFIC_POOL_H

#include "core/world/world.h"

typedef struct pool_request {
    const char *pool;
    vec3 position;
    double yaw;
    const camber_place
        *place;          /* optional: the same spot in road coordinates, which names the leg */
    const double *speed; /* optional: handed over to what moves the instance */
    bool scattered;      /* takes the room kept for scatters, and so never evicts */
    identity identity;   /* its `owner`, `place`, `window` and `enemy` are used */
    camber_value extras; /* a map whose keys ride along on the events */
    const char *shooter, *target; /* optional: ids, for a Projectile */
    int64_t shooter_birth, target_birth;
} pool_request;

/* The blueprint of the pool called `name`, or NULL. */
entity *pool_find(const camber_world *world, const char *name);

/* Emits `pool.spawn`, and answers it. Returns NULL if the pool is missing or switched off, or has
 * no room left for a scatter. */
entity *pool_spawn(camber_world *world, const pool_request *request);

/* Emits `pool.release`, and answers it. The entity's id and body stay readable until the next
 * spawn. */
void pool_release(camber_world *world, entity *instance);

/* Fills a slot of the pool with a copy of its blueprint, which has yet to enter the roster. */
entity *pool_copy_blueprint(camber_world *world, const entity *blueprint, uint32_t slot_number);

#endif
