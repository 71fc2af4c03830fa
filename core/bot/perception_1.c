#include "core/bot/perception_1.h"

#include "core/road/road.h"
#include "core/surface/footprint.h"

#define BEHIND_M 7.0
#define ELBOW_ROOM_M 0.35

static void perception_note_solid(const camber_world *world, const entity *car, vec2 own,
                                  const entity *e, double lead, double band, perception_1 *out) {
    double across = e->body.across;
    if (fabs(across - car->body.across) > own.x + e->hull.radius + 2 * ELBOW_ROOM_M + band)
        return; /* however it is turned */
    vec2 extent = road_extent(e, e->hull.half_width, e->hull.half_depth);
    double clearance = own.x + extent.x + ELBOW_ROOM_M;
    bool passes_through =
        entity_runs(e, PART_CAR_DRIVE) && (e->identity.ghost || car->identity.ghost);
    if (fabs(across - car->body.across) > clearance + band || lead < -(own.z + extent.z + 1) ||
        passes_through || (lead < own.z + extent.z && entity_runs(e, PART_ATTACH)))
        return;
    out->solids[out->solid_count++] = (sighting_1){
        e, lead - own.z - extent.z, across, clearance, road_speed(&world->road, e), lead > 0};
}

static void perception_note_hazard(const entity *car, const entity *e, double lead,
                                   perception_1 *out) {
    const patch *props = entity_part(e, PART_PATCH);
    const char *tag = props->footprint.target_tag;
    if ((props->scales.grip >= 1 && props->scales.max_speed >= 1) ||
        (tag[0] && !entity_tagged(car, tag)))
        return;
    vec2 extent = footprint_size(&props->footprint);
    if (props->footprint.shape == SHAPE_BOX)
        extent = road_extent(e, extent.x, extent.z);
    if (lead > -extent.z)
        out->hazards[out->hazard_count++] =
            (sighting_1){e, lead - extent.z, e->body.across, extent.x + ELBOW_ROOM_M, 0, lead > 0};
}

void perception_look_1(const camber_world *world, const entity *car, double range, double band,
                       perception_1 *out) {
    const order *all = &world->ahead;
    double loop = world->road.loop, behind = band > 0 ? BEHIND_M : 0;
    double start = car->body.along - behind, shift = -car->body.along;
    if (start < 0 && loop > 0) {
        start += loop;
        shift -= loop;
    }
    vec2 own = road_extent(car, car->hull.half_width, car->hull.half_depth);
    out->solid_count = out->hazard_count = 0;
    uint32_t at = order_seek(all, start);
    for (uint32_t seen = 0; seen < all->count && out->solid_count < PERCEPTION_MAX_SOLIDS;
         seen++, at++) {
        if (at == all->count) {
            if (loop == 0)
                break;
            at = 0;
            shift += loop;
        }
        double lead = all->items[at].key + shift;
        const entity *e = world_entity(world, all->items[at].id);
        if (lead > range)
            break;
        if (e == car)
            continue;
        if (e->running & (BIT(PART_CAR_DRIVE) | BIT(PART_OBSTACLE)))
            perception_note_solid(world, car, own, e, lead, band, out);
        else if (band > 0 && out->hazard_count < PERCEPTION_MAX_HAZARDS &&
                 world->state.surfaces_enabled)
            perception_note_hazard(car, e, lead, out);
    }
}
