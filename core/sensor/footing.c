#include "core/sensor/footing.h"

#include "core/race/standings.h"
#include "core/sensor/memo.h"
#include "core/surface/footprint.h"
#include "core/surface/scales.h"

#define AT_REST_M_S 0.1     /* below this, a car's velocity has no direction to speak of */
#define WHEELBASE_SHARE 0.6 /* of the length of a car that has no axles */

static double footing_distance(const camber_world *world, const entity *car) {
    const entity *contest = standings_race(world), *belt = world->road.treadmill;
    if (contest)
        return ((racer *)world_annex(world, contest, PART_RACE))[car->slot].distance;
    return car->body.along +
           (belt ? ((treadmill *)entity_part(belt, PART_TREADMILL))->state.scrolled : 0);
}

bool camber_world_footing(const camber_world *world, uint32_t seat, camber_footing *footing) {
    const entity *car = seat < world->seats ? world_entity(world, seat) : NULL;
    if (!car || !car->in_world)
        return false;
    *footing = (camber_footing){.progress = footing_distance(world, car),
                                .on_road = sensor_on_road(world, &car->road, car->body.across)};
    return true;
}

/* Over the road, which may itself be scrolling. */
static vec2 footing_velocity(const viewpoint *from) {
    const body *b = &from->car->body;
    return sensor_turn(from, (vec2){b->vx, b->vz + from->world->road.scroll});
}

/* Defines a sensor of one number, which has no settings. */
#define FOOTING_GAUGE(name, value)                                                                 \
    void name(const viewpoint *from, const sensor_settings *settings, double *rows) {              \
        (void)settings;                                                                            \
        *rows = (value);                                                                           \
    }

static double footing_share_across(const entity *car) {
    return (2 * car->body.across - car->road.left - car->road.right) /
           (car->road.right - car->road.left);
}

static double footing_slip_of(vec2 motion) {
    return real_length(motion.x, motion.z) < AT_REST_M_S ? 0 : real_atan2(motion.x, fabs(motion.z));
}

/* An arcade car has no wheel, so it reads the angle at which one would turn it as its steering
 * does.
 */
static double footing_steering_of(const viewpoint *from) {
    const entity *car = from->car;
    if (entity_runs(car, PART_SINGLE_TRACK))
        return ((const single_track *)entity_part(car, PART_SINGLE_TRACK))->state.steering;
    double forward = footing_velocity(from).z,
           rightward = from->world->road.hand * car->body.steered;
    return real_atan2((forward < 0 ? -rightward : rightward) * WHEELBASE_SHARE * 2 *
                          car->hull.half_depth,
                      real_max(fabs(forward), DRIVE_FULL_STEER_M_S));
}

FOOTING_GAUGE(footing_lateral, footing_share_across(from->car))
FOOTING_GAUGE(footing_width, from->car->road.right - from->car->road.left)
FOOTING_GAUGE(footing_heading_error, from->heading_error)
FOOTING_GAUGE(footing_speed, vec2_distance(footing_velocity(from), (vec2){0, 0}))
FOOTING_GAUGE(footing_forward_speed, footing_velocity(from).z)
FOOTING_GAUGE(footing_right_speed, footing_velocity(from).x)
FOOTING_GAUGE(footing_progress, footing_distance(from->world, from->car))
FOOTING_GAUGE(footing_yaw_rate, from->world->road.hand * from->car->body.yaw_rate)
FOOTING_GAUGE(footing_slip, footing_slip_of(footing_velocity(from)))
FOOTING_GAUGE(footing_steering_angle, footing_steering_of(from))

void footing_pose(const viewpoint *from, const sensor_settings *settings, double *rows) {
    (void)settings;
    rows[0] = from->car->body.x;
    rows[1] = from->car->body.z;
    rows[2] = from->car->body.yaw;
}

void footing_curvature(const viewpoint *from, const sensor_settings *settings, double *rows) {
    for (int64_t i = 0; i < settings->count; i++)
        rows[i] = memo_station(from, from->car->body.along + settings->distances[i])->curvature;
}

void footing_waypoints(const viewpoint *from, const sensor_settings *settings, double *rows) {
    const road *way = &from->world->road;
    for (int64_t i = 0; i < settings->count; i++) {
        const camber_station *there =
            memo_station(from, from->car->body.along + settings->distances[i]);
        vec3 middle = road_point(way, there, (there->left + there->right) / 2);
        vec2 local = sensor_locate(from, middle.x, middle.z);
        *rows++ = local.z;
        *rows++ = local.x;
        *rows++ = there->right - there->left;
    }
}

/* A place down the road, as far across it as the car is. */
typedef struct spot {
    const camber_station *road;
    double along;
    vec2 position;
} spot;

static spot footing_spot(const viewpoint *from, double distance) {
    const road *way = &from->world->road;
    const body *own = &from->car->body;
    if (distance == 0)
        return (spot){&from->car->road, own->along, {own->x, own->z}};
    spot ahead = {.along = road_normalise(way, own->along + distance)};
    ahead.road = memo_station(from, ahead.along);
    ahead.position = vec3_plan(road_point(way, ahead.road, own->across));
    return ahead;
}

static inline bool footing_patch_is_near(const entity *e, const spot *there) {
    vec2 size = footprint_size(&((const patch *)entity_part(e, PART_PATCH))->footprint);
    vec2 gap = vec2_sub(there->position, (vec2){e->body.x, e->body.z});
    return real_max(fabs(gap.x), fabs(gap.z)) <= size.x + size.z;
}

/* Whether the patch would hold the car if that stood there. */
static __attribute__((noinline)) bool footing_patch_holds(const viewpoint *from, const entity *e,
                                                          const spot *there) {
    const footprint *shape = &((const patch *)entity_part(e, PART_PATCH))->footprint;
    entity probe = *from->car;
    probe.body.x = there->position.x;
    probe.body.z = there->position.z;
    probe.body.along = there->along;
    probe.road = *there->road;
    probe.from = there->position;
    return footprint_holds(from->world, e, shape, &probe);
}

static camber_handling footing_scales(const viewpoint *from, const spot *there, bool on_road) {
    const camber_world *world = from->world;
    const road *way = &world->road;
    camber_handling scales = SCALES_NEUTRAL;
    EACH_WITH (e, world, PART_PATCH)
        if (world->state.surfaces_enabled && entity_runs(e, PART_PATCH) &&
            footing_patch_is_near(e, there) && e != from->car &&
            footing_patch_holds(from, e, there))
            scales = scales_multiply(scales, ((const patch *)entity_part(e, PART_PATCH))->scales);
    if (way->course)
        course_scale_by_zones(way->course, there->along, &scales);
    if (!on_road && (way->track || way->verge == VERGE_GRAVEL))
        scales = scales_multiply(scales, surface_scales[SURFACE_GRAVEL]);
    return scales;
}

void footing_surface(const viewpoint *from, const sensor_settings *settings, double *rows) {
    for (int64_t i = 0; i < settings->count; i++) {
        spot there = footing_spot(from, settings->distances[i]);
        bool on_road = sensor_on_road(from->world, there.road, from->car->body.across);
        camber_handling scales = footing_scales(from, &there, on_road);
        *rows++ = on_road;
        *rows++ = scales.grip;
        *rows++ = scales.max_speed;
    }
}
