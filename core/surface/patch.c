#include "core/surface/patch.h"

#include "core/surface/footprint.h"
#include "core/surface/scales.h"
#include "core/world/effects.h"
#include "core/world/event.h"
#include "core/world/presence.h"

#define MAX_PRODUCT 1e9 /* keeps a deep pile of boosts finite */

static void patch_announce_entry(camber_world *world, uint32_t pair) {
    const entity *ground = world_entity(world, touch_other(pair));
    const patch *props = entity_part(ground, PART_PATCH);
    camber_buffer *out =
        EVENT_OPEN(world, EVENT_PATCH_ENTERED, ID(world_entity(world, touch_car(pair))), ID(ground),
                   TEXT(surface_names[props->surface]));
    scales_write(&props->scales, "modifier", out);
    event_send(world, EVENT_PATCH_ENTERED, -1);
}

void patch_step(camber_world *world) {
    touch_set *before = &world->touches[TOUCH_PATCHES];
    order *found = &world->found;
    EACH_WITH (e, world, PART_PATCH) {
        if (!entity_runs(e, PART_PATCH) || !world->state.surfaces_enabled)
            continue;
        const footprint *shape = &((patch *)entity_part(e, PART_PATCH))->footprint;
        car_range near = roster_cars_near(world, e, e->patch_radius);
        for (const order_item *car = near.first; car < near.end; car++)
            if (footprint_holds(world, e, shape, world_entity(world, car->id)) &&
                !world_entity(world, car->id)->body.airborne)
                touch_note(found, touch_pair(car->id, e->slot));
    }
    order_sort(found);
    for (uint32_t i = 0; event_is_wanted(world, EVENT_PATCH_EXITED) && i < before->count; i++)
        if (!touch_was_found(found, before->pairs[i]))
            presence_announce_exit(world, before->pairs[i]);
    for (uint32_t i = 0; event_is_wanted(world, EVENT_PATCH_ENTERED) && i < found->count; i++)
        if (!touch_has(before, found->items[i].id))
            patch_announce_entry(world, found->items[i].id);
    touch_commit(before, found);
}

static const camber_handling *patch_scales_of(const camber_world *world, uint32_t pair) {
    return &((patch *)entity_part(world_entity(world, touch_other(pair)), PART_PATCH))->scales;
}

/* Rounding makes a product depend on its order, so each is taken from its smallest factor up. */
static camber_handling patch_product(camber_world *world, const uint32_t *pairs, uint32_t count) {
    if (count == 1)
        return *patch_scales_of(world, pairs[0]);
    double products[sizeof(camber_handling) / sizeof(double)], scales[COUNT_OF(products)];
    order *factors = &world->found;
    for (size_t which = 0; which < COUNT_OF(products); which++) {
        for (uint32_t i = 0; i < count; i++) {
            memcpy(scales, patch_scales_of(world, pairs[i]), sizeof scales);
            order_add(factors, scales[which], i);
        }
        order_sort(factors);
        products[which] = 1;
        for (uint32_t i = 0; i < count; i++)
            products[which] = real_min(products[which] * factors->items[i].key, MAX_PRODUCT);
        factors->count = 0;
    }
    camber_handling product;
    memcpy(&product, products, sizeof product);
    return product;
}

static camber_handling patch_apply(camber_handling base, camber_handling scales) {
    camber_handling h = scales_multiply(base, scales);
    return (camber_handling){real_min(h.grip, 1),
                             real_min(h.max_speed, MAX_HANDLING),
                             real_min(h.acceleration, MAX_HANDLING),
                             real_min(h.braking, MAX_HANDLING),
                             real_min(h.steer_rate, MAX_HANDLING),
                             real_min(h.drag, MAX_HANDLING)};
}

static camber_handling patch_towed(camber_handling scales, const car_drive *drive) {
    double gain = 1 + drive->draft * drive->state.tow;
    scales.max_speed *= gain;
    scales.acceleration *= gain;
    return scales;
}

static bool patch_is_off_road(const road *way, const entity *car) {
    return (car->body.across < car->road.left || car->body.across > car->road.right) &&
           (way->track || way->verge == VERGE_GRAVEL);
}

/* `pairs` are the car's, of those who are on patches. */
static __attribute__((noinline)) void patch_derive(camber_world *world, entity *car,
                                                   const uint32_t *pairs, uint32_t count) {
    car_drive *drive = entity_part(car, PART_CAR_DRIVE);
    const road *way = &world->road;
    camber_handling scales = count ? patch_product(world, pairs, count) : SCALES_NEUTRAL;
    if (way->course)
        course_scale_by_zones(way->course, car->body.along, &scales);
    if (patch_is_off_road(way, car))
        scales = scales_multiply(scales, surface_scales[SURFACE_GRAVEL]);
    if (world->state.tick < drive->state.boost_until)
        scales = scales_multiply(scales, drive->state.boost);
    EACH_EFFECT (one, world, car)
        scales = scales_multiply(scales, one->scales);
    if (drive->state.tow > 0)
        scales = patch_towed(scales, drive);
    drive->state.handling = patch_apply(drive->base, scales);
    drive->has_base = false;
}

static void patch_give_base(car_drive *drive) {
    drive->state.handling = drive->base;
    drive->has_base = true;
}

void patch_derive_handling(camber_world *world) {
    const touch_set *on = &world->touches[TOUCH_PATCHES];
    const uint32_t *pair = on->pairs, *end = pair + on->count;
    bool all_vary = world->road.course || world->any_draft || world->any_effect;
    int64_t tick = world->state.tick;
    EACH_WITH (car, world, PART_CAR_DRIVE) {
        car_drive *drive = entity_part(car, PART_CAR_DRIVE);
        const uint32_t *first = pair;
        while (pair < end && touch_car(*pair) == car->slot)
            pair++;
        if ((all_vary || pair > first || tick < drive->state.boost_until ||
             patch_is_off_road(&world->road, car)) &&
            entity_runs(car, PART_CAR_DRIVE))
            patch_derive(world, car, first, (uint32_t)(pair - first));
        else if (!drive->has_base)
            patch_give_base(drive);
    }
}

void patch_name_surfaces(const camber_world *world, uint32_t seat,
                         void (*hear)(void *context, const char *name), void *context) {
    const touch_set *on = &world->touches[TOUCH_PATCHES];
    const camber_track *track = world->road.track;
    const entity *car = world_entity(world, seat);
    for (const uint32_t *pair = on->pairs; pair < on->pairs + on->count; pair++) {
        const entity *ground = world_entity(world, touch_other(*pair));
        if (touch_car(*pair) == seat)
            hear(context, surface_names[((patch *)entity_part(ground, PART_PATCH))->surface]);
    }
    const char *zone;
    for (size_t i = 0; track && (zone = camber_track_zone(track, i)); i++)
        if (camber_track_zone_weight(track, car->body.along, zone) > 0)
            hear(context, zone);
    if (patch_is_off_road(&world->road, car))
        hear(context, surface_names[SURFACE_GRAVEL]);
}
