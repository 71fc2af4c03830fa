/* A tick's flight goes in short, straight pieces, so it is much the same at every tick rate. */
#include "core/projectile/projectile.h"

#include "core/projectile/guidance.h"
#include "core/projectile/strike.h"
#include "core/road/landing.h"
#include "core/road/road.h"
#include "core/track/vector.h"
#include "core/traffic/pool.h"
#include "core/world/event.h"
#include "core/world/roster.h"

#define PIECE_M 2.0
#define REBOUND_M 1e-4 /* off a face, so that rounding cannot leave it inside */

static const char *projectile_owner(const projectile *props) {
    return props->owner[0] ? props->owner : NULL;
}

/* The entity called `id`, unless another has that id by now. */
static const entity *projectile_follow(const camber_world *world, const field_text id,
                                       uint32_t *hint, int64_t *birth) {
    const entity *e = *birth == PROJECTILE_GONE ? NULL : roster_follow(world, id, hint);
    if (e && !*birth)
        *birth = e->identity.birth;
    if (e && e->identity.birth == *birth)
        return e;
    *birth = PROJECTILE_GONE;
    return NULL;
}

/* Its owner, for as long as it passes that. */
static const entity *projectile_spared(const camber_world *world, projectile *props) {
    if (props->state.age >= world_ticks_in(world, props->owner_seconds))
        return NULL;
    return projectile_follow(world, props->owner, &props->owner_hint, &props->state.owner_birth);
}

/* A target that has left the world is forgotten. */
static const entity *projectile_target(const camber_world *world, entity *shot) {
    projectile *props = entity_part(shot, PART_PROJECTILE);
    if (!props->target[0])
        return NULL;
    const entity *target =
        projectile_follow(world, props->target, &props->target_hint, &props->state.target_birth);
    if (target && target->in_world && target != shot)
        return target;
    memset(props->target, 0, sizeof props->target);
    entity_seal(shot, world->rules);
    return NULL;
}

static void projectile_keep_height(const road *way, entity *shot, double height) {
    if (way->track)
        shot->body.y += height - landing_clearance(shot);
}

/* Takes the shot back to where it struck, and turns it round or spends it. */
static void projectile_strike(camber_world *world, entity *shot, const strike *hit, double height) {
    static const char *const kinds[] = {[STRIKE_CAR] = "car",
                                        [STRIKE_OBSTACLE] = "obstacle",
                                        [STRIKE_TRIGGER] = "trigger",
                                        [STRIKE_WALL] = "wall"};
    projectile *props = entity_part(shot, PART_PROJECTILE);
    body *b = &shot->body;
    vec2 ahead = {shot->heading.sin, shot->heading.cos};
    vec2 at = vec2_lerp(shot->from, (vec2){b->x, b->z}, hit->time);
    double closing = -vec2_dot(ahead, hit->normal);
    bool bounces = (hit->kind == STRIKE_WALL || hit->kind == STRIKE_OBSTACLE) && closing > 0 &&
                   props->state.bounced < props->bounces;
    if (bounces) {
        vec2 back = vec2_step(ahead, hit->normal, 2 * closing);
        road_turn(shot, real_atan2(back.x, back.z));
        at = vec2_step(at, hit->normal, REBOUND_M);
    }
    props->state.bounced += bounces;
    props->spent = !bounces;
    b->x = at.x;
    b->z = at.z;
    road_follow(&world->road, shot);
    projectile_keep_height(&world->road, shot, height);
    EMIT(world, EVENT_PROJECTILE_HIT, ID(shot), ID(hit->other), TEXT(kinds[hit->kind]),
         NUMBER(b->x), NUMBER(b->y), NUMBER(b->z), FLAG(bounces), TEXT(projectile_owner(props)));
}

static void projectile_fly(camber_world *world, entity *shot) {
    projectile *props = entity_part(shot, PART_PROJECTILE);
    const entity *target = projectile_target(world, shot);
    body *b = &shot->body;
    double height = landing_clearance(shot);
    double share = PIECE_M / real_max(props->speed * world->dt, PIECE_M);
    vec2 from = shot->from;
    flight_piece piece = {.drift = vec2_sub((vec2){b->x, b->z}, from)};
    strike_gather(world, shot, projectile_spared(world, props));
    while (piece.end < 1 && !props->spent) {
        piece.begin = piece.end;
        piece.end = real_min(piece.begin + share, 1);
        shot->from = (vec2){b->x, b->z};
        guidance_advance(&world->road, shot, target, (piece.end - piece.begin) * world->dt);
        projectile_keep_height(&world->road, shot, height);
        strike hit = strike_find(world, shot, &piece);
        if (hit.kind) {
            projectile_strike(world, shot, &hit, height);
            piece.end = real_lerp(piece.begin, piece.end, hit.time);
        }
    }
    world->hits.count = 0;
    shot->from = from;
    b->vx = shot->heading.sin * props->speed;
    b->vz = shot->heading.cos * props->speed;
}

void projectile_step(camber_world *world) {
    strike_list_targets(world);
    EACH_WITH (shot, world, PART_PROJECTILE) {
        projectile *props = entity_part(shot, PART_PROJECTILE);
        if (!entity_runs(shot, PART_PROJECTILE))
            continue;
        projectile_fly(world, shot);
        if (++props->state.age < world_ticks_in(world, props->seconds) || props->spent)
            continue;
        props->spent = true;
        EMIT(world, EVENT_PROJECTILE_EXPIRED, ID(shot), NUMBER(shot->body.x), NUMBER(shot->body.y),
             NUMBER(shot->body.z), TEXT(projectile_owner(props)));
    }
    world->found.count = 0;
}

bool projectile_collect(camber_world *world) {
    bool any = false;
    EACH_WITH (shot, world, PART_PROJECTILE) {
        if (((projectile *)entity_part(shot, PART_PROJECTILE))->spent) {
            pool_release(world, shot);
            any = true;
        }
    }
    roster_refresh(world);
    return any;
}
