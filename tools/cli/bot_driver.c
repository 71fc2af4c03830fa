/* It picks a lane and a speed with each snapshot, and in between steers for a point up that lane.
 */
#include "tools/cli/bot_driver.h"

#include "core/math/real.h"

/* But for the first, lengths are for a car of 4 m, and scale with the car. */
#define SLAB_ROAD_HALF_M 3.4 /* a snapshot does not give the road's width */
#define EDGE_ROOM_M 2.0
#define CAR_HALF_M 1.2
#define FOLLOW_GAP_M 7.0
#define CORNERING 19.0    /* m/s^2 that it asks of a grip of 1 */
#define GENTLE_PEDAL 0.25 /* all that a single-track car takes without quick corrections */
#define FULL_STEER_M_S 5.0
#define LOOK_S 0.4 /* how far up its lane it steers for */
#define STUCK_S 2.0
#define REVERSE_S 1.2

enum { LANES = 5, BENDS = 24 };

typedef struct bot_sight {
    const camber_client_view *view;
    const camber_track *track; /* NULL on a road of slabs, which runs along Z */
    double right;              /* 1 if a turn to the right raises the yaw, else -1 */
    const camber_entity *car;
    double size, brake_share;
} bot_sight;

static double sight_along(const bot_sight *sight, const camber_entity *entity) {
    return sight->track ? entity->along : entity->z;
}

static camber_station sight_road(const bot_sight *sight, double along) {
    if (sight->track)
        return camber_track_at(sight->track, along);
    camber_station road = {
        .z = along, .right_x = sight->right, .left = -SLAB_ROAD_HALF_M, .right = SLAB_ROAD_HALF_M};
    const camber_slab *nearest = NULL;
    for (size_t i = 0; i < sight->view->slab_count; i++) {
        const camber_slab *slab = &sight->view->slabs[i];
        if (!nearest || fabs(slab->z - along) < fabs(nearest->z - along))
            nearest = slab;
    }
    if (nearest)
        road.x = nearest->x + tan(nearest->yaw) * (along - nearest->z);
    return road;
}

static double sight_across(const bot_sight *sight, const camber_entity *entity) {
    if (sight->track)
        return entity->across;
    return (entity->x - sight_road(sight, entity->z).x) * sight->right;
}

static double sight_gap(const bot_sight *sight, const camber_entity *other) {
    double gap = sight_along(sight, other) - sight_along(sight, sight->car);
    if (sight->track && camber_track_closed(sight->track))
        return remainder(gap, camber_track_length(sight->track));
    return gap;
}

/* The speed from which the car can slow to `speed` within `gap_m`. */
static double sight_approach(const bot_sight *sight, double speed, double gap_m) {
    return sqrt(speed * speed +
                sight->brake_share * sight->car->handling.braking * real_max(gap_m, 0));
}

static double sight_corner_speed(const bot_sight *sight) {
    const camber_entity *car = sight->car;
    double speed = car->handling.max_speed;
    double reach = 10 * sight->size + car->speed * car->speed /
                                          real_max(sight->brake_share * car->handling.braking, 1);
    for (int i = 0; sight->track && i < BENDS; i++) {
        double gap = reach * i / BENDS;
        double curvature = fabs(camber_track_at(sight->track, car->along + gap).curvature) + 1e-6;
        double corner = real_min(sqrt(CORNERING * car->handling.grip / curvature),
                                 0.8 * car->handling.steer_rate / curvature);
        speed = real_min(speed, sight_approach(sight, corner, gap));
    }
    return speed;
}

/* Lowers each lane's speed to what the things ahead in it allow. */
static void sight_block(const bot_sight *sight, camber_client_entities things, const double *lanes,
                        double *speeds) {
    double reach = 3 * (FOLLOW_GAP_M * sight->size + fabs(sight->car->speed));
    for (const camber_entity *thing = things.items; things.count > 0; things.count--, thing++) {
        double gap = sight_gap(sight, thing);
        if (thing == sight->car || gap <= 0 || gap > reach)
            continue;
        double across = sight_across(sight, thing);
        double half = CAR_HALF_M * sight->size,
               width = half + real_max(thing->obstacle.half_width, half);
        double speed =
            sight_approach(sight, real_max(thing->speed - 2, 3), gap - FOLLOW_GAP_M * sight->size);
        for (int lane = 0; lane < LANES; lane++)
            if (fabs(lanes[lane] - across) < width)
                speeds[lane] = real_min(speeds[lane], speed);
    }
}

static void bot_driver_plan(bot_driver *driver, const bot_sight *sight) {
    camber_station road = sight_road(sight, sight_along(sight, sight->car));
    double room =
        sight->track ? real_min(EDGE_ROOM_M * sqrt(sight->size), (road.right - road.left) / 2) : 0;
    double lanes[LANES];
    double speeds[LANES];
    for (int lane = 0; lane < LANES; lane++) {
        lanes[lane] = real_lerp(road.left + room, road.right - room, lane / (LANES - 1.0));
        speeds[lane] = 2 * sight->car->handling.max_speed;
    }
    sight_block(sight, sight->view->cars, lanes, speeds);
    sight_block(sight, sight->view->obstacles, lanes, speeds);

    int best = 0;
    double best_score = -INFINITY;
    double across = sight_across(sight, sight->car);
    for (int lane = 0; lane < LANES; lane++) {
        double score = speeds[lane] - fabs(lanes[lane] - across) -
                       fabs(lanes[lane] - driver->lane) - fabs(lane - (LANES - 1) / 2.0);
        if (score > best_score) {
            best = lane;
            best_score = score;
        }
    }
    driver->lane = lanes[best];
    driver->speed = real_min(speeds[best], sight_corner_speed(sight));
}

/* Pure pursuit, from where the car will be in `seconds` if it goes on as it is. */
static double bot_driver_steer(const bot_driver *driver, const bot_sight *sight, double seconds) {
    const camber_entity *car = sight->car;
    double speed = real_max(fabs(car->speed), FULL_STEER_M_S);
    double turning = sight->right * car->handling.steer_rate *
                     (driver->single_track ? speed / FULL_STEER_M_S : 1);
    double reach = 5 * sight->size + LOOK_S * speed;
    camber_station road = sight_road(sight, sight_along(sight, car) + car->speed * seconds + reach);
    double x = road.x + road.right_x * driver->lane - (car->x + car->vx * seconds);
    double z = road.z + road.right_z * driver->lane - (car->z + car->vz * seconds);
    double going = car->vx * sin(car->yaw) + car->vz * cos(car->yaw) > 1 && driver->single_track
                       ? atan2(car->vx, car->vz)
                       : car->yaw;
    double yaw = going + driver->steer * turning * seconds;
    double off = remainder(atan2(x, z) - yaw, REAL_TAU);
    return turning == 0 ? 0 : real_clamp(2 * off * speed / reach / turning, -1, 1);
}

/* Snapshots do not say what kind of car it has, but the scene does. */
static void bot_driver_meet(bot_driver *driver, const camber_scene *scene,
                            const camber_entity *car) {
    camber_value document = camber_scene_document(scene),
                 wrapped = camber_get(document, "entities");
    const char *id = car->class_name && car->class_name[0] ? car->class_name : car->source;
    camber_value parts = camber_get(camber_get(wrapped.at ? wrapped : document, id), "components");
    double length = camber_number(camber_get(camber_get(parts, "MeshPrimitive"), "depth"));
    camber_value model = camber_get(parts, "SingleTrack");
    driver->size = length > 0 ? length / 4 : 1;
    driver->single_track = model.at && camber_bool(camber_get(model, "enabled"));
}

camber_input bot_driver_drive(bot_driver *driver, const camber_client_view *view,
                              const camber_scene *scene, double tick) {
    if (!view->car || !view->car->has_handling)
        return (camber_input){0};
    if (!driver->planned || view->car->speed == 0) /* a new car starts at rest */
        bot_driver_meet(driver, scene, view->car);
    camber_scene_info about = camber_scene_about(scene);
    double pedal = driver->single_track ? GENTLE_PEDAL : 1;
    bot_sight sight = {view,      about.track,  about.right_handed ? -1 : 1,
                       view->car, driver->size, pedal};
    bool held = view->race && view->race->phase < CAMBER_RACE_RUNNING;
    if (!driver->planned || held || fabs(view->car->speed) > 1 || tick < driver->reverse_until)
        driver->stuck_since = tick;
    if (tick - driver->stuck_since > STUCK_S * about.tick_rate)
        driver->reverse_until = tick + REVERSE_S * about.tick_rate;
    if (!driver->planned || driver->plan_tick != view->tick)
        bot_driver_plan(driver, &sight);
    driver->planned = true;
    driver->plan_tick = view->tick;

    double seconds = real_max(tick - view->tick, 0) / about.tick_rate;
    double steer = bot_driver_steer(driver, &sight, seconds);
    if (tick < driver->reverse_until)
        return camber_input_of(-pedal, 0, -steer);
    driver->steer = real_lerp(driver->steer, steer, real_min(20.0 / about.tick_rate, 1));
    double spare = driver->speed - view->car->speed;
    if (driver->single_track)
        return camber_input_of(pedal * real_clamp(spare, 0, 1), pedal * real_min(-spare, 1),
                               driver->steer);
    return camber_input_of(real_clamp(1 + spare / 2, 0, 1), -(spare + 2) / 4, driver->steer);
}
