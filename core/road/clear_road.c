#include "core/road/clear_road.h"

#include "core/road/spacing.h"
#include "core/road/wall.h"
#include "core/surface/footprint.h"
#include "core/surface/trigger.h"
#include "core/track/vector.h"

#define STOPPED_M_S 2.0 /* a slower car is as good as a block */
#define RUN_UP_STEP_M 5.0
#define COLUMN_STEP_M 1.0

enum { RUN_UP_STEPS = 3, COLUMNS = 17, CHOOSY_ROWS = 32, ROWS = 256 };
enum { GLANCES_PER_LOOK = 4, LOOKS_PER_PLACE = 10 };

obb clear_road_box(const road *way, const camber_station *station, double across, hull car) {
    return (obb){vec3_plan(road_point(way, station, across)),
                 {.sin = station->forward_x, .cos = station->forward_z},
                 {car.half_width, car.half_depth}};
}

static bool clear_road_is_solid(const camber_world *world, const entity *e) {
    bool seat = e->in_world && world_is_seat(world, e);
    return seat || (e->running & (BIT(PART_CAR_DRIVE) | BIT(PART_OBSTACLE)));
}

static bool clear_road_is_towed_by(const entity *e, const entity *car) {
    return entity_runs(e, PART_ATTACH) &&
           strcmp(((attach *)entity_part(e, PART_ATTACH))->target, car->identity.id) == 0;
}

static bool clear_road_concerns(const entity *other, const entity *car) {
    return other->in_world && other->slot != car->slot &&
           !road_bridges(other->road.y, car->road.y) && !clear_road_is_towed_by(other, car);
}

bool clear_road_has_fixture(const camber_world *world, obb box, double y) {
    EACH_WITH (e, world, ROSTER_ALL)
        if (!world_is_seat(world, e) && clear_road_is_solid(world, e) &&
            !entity_runs(e, PART_ATTACH) && !road_bridges(e->road.y, y) &&
            obb_meets(box, (vec2){0}, obb_of(e)))
            return true;
    return false;
}

/* Lists in world->hits the solids that are within `reach` of a point, or will be within `seconds`.
 * The caller empties that. */
static void clear_road_gather(camber_world *world, vec2 at, double reach, double seconds) {
    world->road_looks += world->entity_count / GLANCES_PER_LOOK;
    EACH_WITH (e, world, ROSTER_ALL) {
        if (!clear_road_is_solid(world, e))
            continue;
        vec2 v = road_velocity(&world->road, e);
        if (fabs(e->body.x - at.x) <= reach + e->hull.radius + fabs(v.x) * seconds &&
            fabs(e->body.z - at.z) <= reach + e->hull.radius + fabs(v.z) * seconds)
            order_add(&world->hits, 0, e->slot);
    }
}

/* Of those that have been gathered. */
static bool clear_road_is_free(camber_world *world, const entity *car, double gap, double seconds) {
    obb own = obb_grown(obb_of(car), gap);
    for (uint32_t i = 0; i < world->hits.count; i++) {
        const entity *other = world_entity(world, world->hits.items[i].id);
        vec2 travel = vec2_step((vec2){0}, road_velocity(&world->road, other), seconds);
        world->road_looks++;
        if (clear_road_concerns(other, car) && obb_meets(obb_of(other), travel, own))
            return false;
    }
    return true;
}

bool clear_road_holds(camber_world *world, const entity *car, double seconds) {
    clear_road_gather(world, obb_of(car).centre, car->hull.radius, seconds);
    bool holds = clear_road_is_free(world, car, -CLEAR_ROAD_TOUCH_M, seconds);
    world->hits.count = 0;
    return holds;
}

static bool clear_road_harms(const camber_handling *scales) {
    return scales->grip < 1 || scales->max_speed < 1 || scales->acceleration < 1 ||
           scales->braking < 1 || scales->steer_rate < 1 || scales->drag > 1;
}

/* The footprint by which the entity makes cars worse, or NULL. */
static const footprint *clear_road_hazard(const camber_world *world, const entity *e) {
    const patch *ground = entity_runs(e, PART_PATCH) ? entity_part(e, PART_PATCH) : NULL;
    const trigger *trap = trigger_armed(world, e) ? entity_part(e, PART_TRIGGER) : NULL;
    if (ground && world->state.surfaces_enabled && clear_road_harms(&ground->scales))
        return &ground->footprint;
    return trap && trap->seconds > 0 && clear_road_harms(&trap->scales) ? &trap->footprint : NULL;
}

static bool clear_road_hinders(camber_world *world, const entity *e, const entity *car, obb from,
                               vec2 travel) {
    const footprint *hazard = clear_road_hazard(world, e);
    bool blocks = clear_road_is_solid(world, e) && road_speed(&world->road, e) < STOPPED_M_S;
    world->road_looks += hazard || blocks;
    if (hazard && footprint_takes(hazard, car) && footprint_meets(e, hazard, from, travel))
        return true;
    return blocks && obb_meets(from, travel, obb_of(e));
}

static bool clear_road_has_run_up(camber_world *world, const entity *car) {
    const road *way = &world->road;
    obb from = obb_of(car);
    for (int step = 1; step <= RUN_UP_STEPS; step++) {
        camber_station station = road_station(way, car->body.along + step * RUN_UP_STEP_M);
        obb to = clear_road_box(way, &station, car->body.across, car->hull);
        world->road_looks += world->entity_count / GLANCES_PER_LOOK;
        EACH_WITH (e, world, ROSTER_ALL)
            if (clear_road_concerns(e, car) &&
                clear_road_hinders(world, e, car, obb_grown(from, EDGE_GAP_M),
                                   vec2_sub(to.centre, from.centre)))
                return false;
        from = to;
    }
    return true;
}

/* The lane, less any of it that lies behind a wall. */
static camber_station clear_road_lane(const road *way, double along) {
    camber_station station = road_station(way, along);
    double left, right;
    road_walls(way, &station, &left, &right);
    station.left = real_max(station.left, left);
    station.right = real_min(station.right, right);
    return station;
}

/* Tries the lane from its middle outward. */
static bool clear_road_try_row(camber_world *world, entity *car, double along, bool choosy) {
    camber_station lane = clear_road_lane(&world->road, along);
    double middle = (lane.left + lane.right) / 2;
    double room = spacing_onto_lane(&lane, car->hull, lane.right) - middle;
    double step =
        real_max(COLUMN_STEP_M, real_min(2 * room / (COLUMNS - 1), car->hull.half_width * 2));
    clear_road_gather(world, vec3_plan(road_point(&world->road, &lane, middle)),
                      room + car->hull.radius + 2 * EDGE_GAP_M, CLEAR_ROAD_NOTICE_S);
    bool found = false;
    for (int column = 0; column < COLUMNS && !found; column++) {
        int out = (column + 1) / 2;
        if (column && (out - 1) * step >= room)
            break;
        double across = middle + (column % 2 ? 1 : -1) * real_min(out * step, room);
        spacing_stand(&world->road, car, (camber_place){along, across}, car->body.y);
        world->road_looks += LOOKS_PER_PLACE;
        found = clear_road_is_free(world, car, EDGE_GAP_M, CLEAR_ROAD_NOTICE_S) &&
                (!choosy || (!wall_holds(&world->road, car) && clear_road_has_run_up(world, car)));
    }
    world->hits.count = 0;
    return found;
}

/* Once an open track has no more road behind, the rows go on ahead. */
static bool clear_road_try_rows(camber_world *world, entity *car, double along, int rows,
                                bool choosy) {
    const road *way = &world->road;
    bool open = way->track && way->loop == 0;
    double pitch = (entity_holds_z(car) ? 1 : -1) * spacing_row(car->hull);
    double first = car->hull.radius + EDGE_GAP_M, last = real_max(way->length - first, first);
    double start = open ? real_clamp(along, first, last) : along, spot = start;
    for (int row = 0; row < rows && !(open && spot > last); row++) {
        if (clear_road_try_row(world, car, spot, choosy))
            return true;
        if (open && spot + pitch < first) {
            if (choosy) /* a better place is no reason to gain ground */
                return false;
            spot = start;
            pitch = -pitch;
        }
        spot += pitch;
    }
    return false;
}

bool clear_road_find(camber_world *world, entity *car, double along) {
    if (clear_road_try_rows(world, car, along, CHOOSY_ROWS, true) ||
        clear_road_try_rows(world, car, along, ROWS, false))
        return true;
    camber_station lane = clear_road_lane(&world->road, along);
    spacing_stand(&world->road, car, (camber_place){along, (lane.left + lane.right) / 2},
                  car->body.y);
    return false;
}
