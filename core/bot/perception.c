#include "core/bot/perception.h"

#include "core/surface/footprint.h"

#define EDGE_WIDTHS 0.6 /* from the car's centre to an edge or a wall */
#define LANE_SIGHT_WIDTHS 10.0
#define BEHIND_LENGTHS 3.0
#define FORESIGHT_S 0.4 /* how far another car's sideways movement is followed */
#define MERGE_S 0.6     /* a car that would draw level within this counts as alongside */

enum { MAX_LANE_NODES = 32 };

/* The path itself needs no slack. */
static offset_range perception_inside(const situation *own, offset_range edges) {
    double middle = (edges.low + edges.high) / 2, margin = EDGE_WIDTHS * own->width;
    double low = real_min(edges.low + margin, middle), high = real_max(edges.high - margin, middle);
    double slack = perception_slack(own);
    return (offset_range){real_clamp(real_min(high, 0), low, low + slack),
                          real_clamp(real_max(low, 0), high - slack, high)};
}

offset_range perception_lane(const situation *own, uint32_t node, double reach) {
    if (!own->path)
        return perception_inside(own, (offset_range){own->car->road.left, own->car->road.right});
    offset_range edges = {-DBL_MAX, DBL_MAX};
    for (int i = 0; i < MAX_LANE_NODES && reach >= 0; i++, node = path_next(own->path, node)) {
        const path_node *there = &own->path->nodes[node];
        edges =
            (offset_range){real_max(edges.low, there->left), real_min(edges.high, there->right)};
        reach -= there->length;
    }
    return perception_inside(own, edges);
}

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

/* The offsets that something will have soon. Where the path runs to an edge of the lane, a car on
 * that side must come in, and so it is left room. */
static offset_range perception_foresee(const situation *own, const entity *e,
                                       const path_place *place, offset_range lane) {
    vec2 moving = {e->body.vx, e->body.vz};
    double drift =
        FORESIGHT_S * vec2_dot(moving, path_right(own->world->road.hand, place->forward));
    double next = place->offset + real_clamp(drift, -own->width / 2, own->width / 2);
    double kept = vec2_dot(moving, place->forward) > own->speed / 2 && own->speed > 0
                      ? real_clamp(next, lane.low, lane.high)
                      : next;
    return (offset_range){real_min(place->offset, kept), real_max(place->offset, kept)};
}

static void perception_note_solid(const situation *own, const entity *e, perception *out) {
    if (entity_runs(e, PART_CAR_DRIVE) && (e->identity.ghost || own->car->identity.ghost))
        return;
    const road *way = &own->world->road;
    path_place place;
    perception_place(own->path, e, &place);
    vec2 extent =
        perception_extent(e, (vec2){e->hull.half_width, e->hull.half_depth}, place.forward);
    double lead = perception_lead(own, &place), speed = perception_speed(way, e, &place);
    double level = extent.z + own->length / 2, clearance = extent.x + own->width / 2;
    if (lead < -level - own->length / 8 - MERGE_S * real_max(speed - own->speed, 0) ||
        (lead < level && entity_runs(e, PART_ATTACH)))
        return;
    offset_range soon = perception_foresee(own, e, &place, out->lane);
    out->solids[out->solid_count++] =
        (sighting){.entity = e,
                   .lead = lead,
                   .gap = lead - level,
                   .offset = place.offset,
                   .taken = {soon.low - clearance, soon.high + clearance},
                   .speed = speed,
                   .node = place.node};
}

static void perception_note_hazard(const situation *own, const entity *e, perception *out) {
    const patch *props = entity_part(e, PART_PATCH);
    const char *tag = props->footprint.target_tag;
    if ((props->scales.grip >= 1 && props->scales.max_speed >= 1) ||
        (tag[0] && !entity_tagged(own->car, tag)))
        return;
    path_place place;
    perception_place(own->path, e, &place);
    vec2 extent = footprint_size(&props->footprint);
    if (props->footprint.shape == SHAPE_BOX)
        extent = perception_extent(e, extent, place.forward);
    double lead = perception_lead(own, &place);
    if (lead > -extent.z)
        out->hazards[out->hazard_count++] =
            (sighting){.entity = e,
                       .lead = lead,
                       .gap = lead - extent.z,
                       .offset = place.offset,
                       .taken = {place.offset - extent.x, place.offset + extent.x},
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

/* How far it goes while it could get across the lane. */
static double perception_lane_sight(const situation *own) {
    double crossing_s = sqrt(LANE_SIGHT_WIDTHS * own->width / (own->can.cornering + 1e-9));
    return (2 * own->response_s + crossing_s) * fabs(own->speed) + own->length;
}

void perception_look(const situation *own, double range, const entity *ignored, perception *out) {
    double sight = own->path ? perception_lane_sight(own) : 0;
    out->lane = perception_lane(own, own->place.node, sight);
    out->near_lane = perception_lane(own, own->place.node, sight / 2);
    perception_scan(
        own, (outlook){BEHIND_LENGTHS * own->length, range, -INFINITY, INFINITY, ignored, true},
        out);
}

void perception_look_ahead(const situation *own, double range, double offset, perception *out) {
    double from = own->car->body.across, to = from + (offset - own->place.offset);
    double low = real_min(from, to) - own->width / 2, high = real_max(from, to) + own->width / 2;
    out->lane = out->near_lane = (offset_range){-INFINITY, INFINITY};
    perception_scan(own, (outlook){.range = range, .low = low, .high = high}, out);
}
