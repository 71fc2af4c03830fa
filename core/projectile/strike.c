/* A shot is taken as a point, and what it may meet as larger by its radius. */
#include "core/projectile/strike.h"

#include "core/car/motion.h"
#include "core/road/landing.h"
#include "core/road/road.h"
#include "core/road/wall.h"
#include "core/surface/footprint.h"
#include "core/surface/trigger.h"

/* ---- What can be hit ---- */

static const footprint *strike_footprint(const entity *e) {
    return &((trigger *)entity_part(e, PART_TRIGGER))->footprint;
}

static strike_kind strike_kind_of(const camber_world *world, const entity *e) {
    bool is_shot = entity_has(e, PART_PROJECTILE);
    if (entity_runs(e, PART_CAR_DRIVE) || (e->in_world && e->identity.owner > 0 && !is_shot))
        return STRIKE_CAR;
    if (entity_runs(e, PART_OBSTACLE))
        return STRIKE_OBSTACLE;
    return trigger_armed(world, e) ? STRIKE_TRIGGER : STRIKE_NONE;
}

static bool strike_is_near(const camber_world *world, const entity *shot, const entity *e,
                           strike_kind kind) {
    const projectile *props = entity_part(shot, PART_PROJECTILE);
    vec2 half = kind == STRIKE_TRIGGER ? footprint_size(strike_footprint(e))
                                       : (vec2){e->hull.half_width, e->hull.half_depth};
    double reach = half.x + half.z + 2 * (props->radius + props->speed * world->dt) +
                   fabs(e->body.x - e->from.x - (shot->body.x - shot->from.x)) +
                   fabs(e->body.z - e->from.z - (shot->body.z - shot->from.z));
    return fabs(e->body.x - shot->body.x) <= reach && fabs(e->body.z - shot->body.z) <= reach &&
           !road_legs_differ(world, shot, e, reach);
}

static bool strike_spares_as_own(const entity *shot, const entity *owner, const entity *e) {
    const projectile *props = entity_part(shot, PART_PROJECTILE);
    if (entity_has(e, PART_PROJECTILE)) {
        const projectile *other = entity_part(e, PART_PROJECTILE);
        return e == shot || other->spent ||
               (props->owner[0] && !strcmp(props->owner, other->owner));
    }
    return owner && (e == owner || motion_tows(owner, e));
}

static bool strike_counts(const entity *shot, const entity *e, strike_kind kind) {
    const projectile *props = entity_part(shot, PART_PROJECTILE);
    const char *tag = kind == STRIKE_CAR       ? props->car_tag
                      : kind == STRIKE_TRIGGER ? props->trigger_tag
                                               : "";
    bool flies_over = e->body.lift > real_max(landing_clearance(shot), 0) + props->radius;
    return !e->identity.ghost && !e->effects.passes_through && !flies_over &&
           (!tag[0] || entity_tagged(e, tag));
}

void strike_list_targets(camber_world *world) {
    EACH_WITH (e, world, ROSTER_ALL)
        if (strike_kind_of(world, e))
            order_add(&world->found, 0, e->slot);
}

void strike_gather(camber_world *world, const entity *shot, const entity *owner) {
    for (uint32_t i = 0; i < world->found.count; i++) {
        const entity *e = world_entity(world, world->found.items[i].id);
        strike_kind kind = strike_kind_of(world, e);
        if (strike_is_near(world, shot, e, kind) && strike_counts(shot, e, kind) &&
            !strike_spares_as_own(shot, owner, e))
            order_add(&world->hits, 0, e->slot);
    }
}

/* ---- A point that moves from `start` by `travel`, against a shape about the origin ---- */

static bool strike_box(vec2 start, vec2 travel, obb box, strike *found) {
    const vec2 axes[] = {obb_side(box), obb_forward(box)};
    const double halves[] = {box.half.x, box.half.z};
    double leaves = 1;
    for (size_t i = 0; i < COUNT_OF(axes); i++) {
        double at = vec2_dot(start, axes[i]), by = vec2_dot(travel, axes[i]);
        double sign = at < 0 ? -1 : 1, gap = sign * at - halves[i], closing = -sign * by;
        if (gap > 0 && gap > closing)
            return false;
        if (gap > 0 && gap / closing >= found->time) {
            found->time = gap / closing;
            found->normal = vec2_scale(axes[i], sign);
        }
        if (closing != 0)
            leaves = real_min(leaves, (closing > 0 ? gap + 2 * halves[i] : gap) / closing);
    }
    return found->time <= leaves;
}

static bool strike_disc(vec2 start, vec2 travel, double radius, strike *found) {
    double outside = vec2_dot(start, start) - radius * radius, closing = -vec2_dot(start, travel);
    double room = closing * closing - vec2_dot(travel, travel) * outside;
    if (outside <= 0)
        return true;
    if (closing <= 0 || room < 0)
        return false;
    found->time = outside / (closing + sqrt(room));
    return found->time <= 1;
}

/* ---- The first ---- */

static strike strike_entity(const camber_world *world, const entity *shot, const entity *e,
                            const flight_piece *piece) {
    double radius = ((projectile *)entity_part(shot, PART_PROJECTILE))->radius;
    vec2 from = vec2_step(e->from, piece->drift, 1), to = {e->body.x, e->body.z};
    vec2 start = vec2_sub(shot->from, vec2_lerp(from, to, piece->begin));
    vec2 end = vec2_sub((vec2){shot->body.x, shot->body.z}, vec2_lerp(from, to, piece->end));

    strike found = {.kind = strike_kind_of(world, e), .other = e};
    const footprint *shape = found.kind == STRIKE_TRIGGER ? strike_footprint(e) : NULL;
    obb box = obb_of(e);
    box.half = shape ? footprint_size(shape) : box.half;
    bool meets = shape && shape->shape == SHAPE_DISC
                     ? strike_disc(start, vec2_sub(end, start), shape->radius + radius, &found)
                     : strike_box(start, vec2_sub(end, start), obb_grown(box, radius), &found);
    return meets ? found : (strike){0};
}

static strike strike_earlier(strike a, strike b) {
    return b.kind && (!a.kind || b.time < a.time) ? b : a;
}

static strike strike_wall(const camber_world *world, const entity *shot) {
    const road *way = &world->road;
    vec2 travel = vec2_sub((vec2){shot->body.x, shot->body.z}, shot->from);
    wall_face faces[WALL_MAX_FACES];
    strike first = {0};
    for (size_t i = wall_anywhere(way) ? wall_faces_near(way, shot, 0, faces) : 0; i--;) {
        double closing = vec2_dot(travel, faces[i].outward);
        if (closing > 0)
            first = strike_earlier(first,
                                   (strike){STRIKE_WALL,
                                            way->track ? world->scene->track_owner : way->treadmill,
                                            real_max(1 - faces[i].depth / closing, 0),
                                            vec2_scale(faces[i].outward, -1)});
    }
    return first;
}

strike strike_find(const camber_world *world, const entity *shot, const flight_piece *piece) {
    strike first = {0};
    for (uint32_t i = 0; i < world->hits.count; i++)
        first = strike_earlier(
            first, strike_entity(world, shot, world_entity(world, world->hits.items[i].id), piece));
    return strike_earlier(first, strike_wall(world, shot));
}
