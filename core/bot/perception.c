#include "core/bot/perception.h"

#include "core/surface/footprint.h"

#define BEHIND_LENGTHS 3.0
#define FORESIGHT_S 0.4 /* how far another car's sideways movement is followed */
#define MERGE_S 0.6     /* a car that would draw level within this counts as alongside */

/* How far a box on the entity reaches across the path (x) and along it (z). */
static vec2 perception_extent(const entity *e, vec2 half, vec2 forward) {
    double with = fabs(e->heading.sin * forward.x + e->heading.cos * forward.z);
    double against = fabs(e->heading.sin * forward.z - e->heading.cos * forward.x);
    return (vec2){half.x * with + half.z * against, half.z * with + half.x * against};
}

static double perception_lead(const situation *own, const path_place *place) {
    double lead = place->distance - own->place.distance;
    return own->path && own->path->closed
               ? lead - own->path->length * real_round(lead / own->path->length)
               : lead;
}

static void perception_note_solid(const situation *own, const entity *e, perception *out) {
    if (entity_runs(e, PART_CAR_DRIVE) && (e->identity.ghost || own->car->identity.ghost))
        return;
    const road *way = &own->world->road;
    path_place place = perception_place(own->path, e);
    vec2 extent =
        perception_extent(e, (vec2){e->hull.half_width, e->hull.half_depth}, place.forward);
    double lead = perception_lead(own, &place), speed = perception_speed(way, e, &place);
    double level = extent.z + own->length / 2, clearance = extent.x + own->width / 2;
    if (lead < -level - own->length / 8 - MERGE_S * real_max(speed - own->speed, 0) ||
        (lead < level && entity_runs(e, PART_ATTACH)))
        return;
    double drift = FORESIGHT_S *
                   vec2_dot((vec2){e->body.vx, e->body.vz}, path_right(way->hand, place.forward));
    out->solids[out->solid_count++] =
        (sighting){.entity = e,
                   .lead = lead,
                   .gap = lead - level,
                   .offset = place.offset,
                   .low = place.offset - clearance + real_clamp(drift, -own->width / 2, 0),
                   .high = place.offset + clearance + real_clamp(drift, 0, own->width / 2),
                   .speed = speed,
                   .node = place.node};
}

static void perception_note_hazard(const situation *own, const entity *e, perception *out) {
    const patch *props = entity_part(e, PART_PATCH);
    const char *tag = props->footprint.target_tag;
    if ((props->scales.grip >= 1 && props->scales.max_speed >= 1) ||
        (tag[0] && !entity_tagged(own->car, tag)))
        return;
    path_place place = perception_place(own->path, e);
    vec2 extent = footprint_size(&props->footprint);
    if (props->footprint.shape == SHAPE_BOX)
        extent = perception_extent(e, extent, place.forward);
    double lead = perception_lead(own, &place);
    if (lead > -extent.z)
        out->hazards[out->hazard_count++] = (sighting){.entity = e,
                                                       .lead = lead,
                                                       .gap = lead - extent.z,
                                                       .offset = place.offset,
                                                       .low = place.offset - extent.x,
                                                       .high = place.offset + extent.x,
                                                       .node = place.node};
}

/* Where to look: from `behind` to `range` along the road, and between two values of `across`. */
typedef struct outlook {
    double behind, range, low, high;
    const entity *ignored;
    bool hazards;
} outlook;

static inline void perception_scan(const situation *own, outlook view, perception *out) {
    const camber_world *world = own->world;
    const order *all = &world->ahead;
    double loop = world->road.loop, along = own->car->body.along;
    double start = along - view.behind, end = along + view.range;
    if (start < 0 && loop > 0) {
        start += loop;
        end += loop;
    }
    out->solid_count = out->hazard_count = 0;
    uint32_t at = order_seek(all, start);
    for (uint32_t seen = 0; seen < all->count && out->solid_count < PERCEPTION_MAX_SOLIDS;
         seen++, at++) {
        if (at == all->count) {
            if (loop == 0)
                break;
            at = 0;
            end -= loop;
        }
        if (all->items[at].key > end)
            break;
        const entity *e = world_entity(world, all->items[at].id);
        if (e == own->car || e == view.ignored || e->body.across + e->hull.radius < view.low ||
            e->body.across - e->hull.radius > view.high)
            continue;
        if (e->running & (BIT(PART_CAR_DRIVE) | BIT(PART_OBSTACLE)))
            perception_note_solid(own, e, out);
        else if (view.hazards && out->hazard_count < PERCEPTION_MAX_HAZARDS &&
                 world->state.surfaces_enabled)
            perception_note_hazard(own, e, out);
    }
}

void perception_look(const situation *own, double range, const entity *ignored, perception *out) {
    perception_scan(
        own, (outlook){BEHIND_LENGTHS * own->length, range, -INFINITY, INFINITY, ignored, true},
        out);
}

void perception_look_ahead(const situation *own, double range, double offset, perception *out) {
    double from = own->car->body.across, to = from + (offset - own->place.offset);
    double low = real_min(from, to) - own->width / 2, high = real_max(from, to) + own->width / 2;
    perception_scan(own, (outlook){.range = range, .low = low, .high = high}, out);
}
