#include "core/bot/traffic.h"

#include "core/bot/pace.h"
#include "core/bot/steering.h"

#define NERVE 0.7
#define SIGHT_S 1.2

/* It never changes lane, so what it sees beside its own is of no concern. */
static void traffic_plan(const situation *own, double offset, double horizon_s,
                         pilot_memory *memory) {
    const car_drive *drive = own->drive;
    const road *way = &own->world->road;
    double top = real_max(drive->base.max_speed, drive->state.handling.max_speed);
    pace_plan plan = {real_min(drive->cruise_speed, top), NERVE, offset, horizon_s};
    double stopping = own->speed * own->speed / real_max(own->can.braking, 1);
    perception seen;
    perception_look_ahead(own, 4 * own->length + SIGHT_S * fabs(own->speed) + stopping, offset,
                          &seen);
    double carried = way->scroll - road_drift(way, own->car);
    memory->speed =
        real_clamp(pace_for_traffic(own, &plan, &seen) - carried, 0, pace_for_road(own, &plan));
    memory->aim = offset;
    memory->trouble = 1;
}

controls traffic_drive(const camber_world *world, const entity *car, pilot_memory *memory) {
    uint32_t period = 2 * pilot_hold(world, car);
    double hold_s = period * world->dt;
    situation own;
    perception_situation(world, car, false, hold_s, &own);
    double offset = memory->lane - (car->road.left + car->road.right) / 2;
    traffic_plan(&own, offset, 2 * hold_s, memory);
    if (own.drive->hold_z)
        return (controls){.steer = steering_strafe(&own, offset)};
    steering way = steering_towards(&own, offset, false);
    double speed = real_min(memory->speed, way.speed);
    double acceleration =
        (speed - ability_forward_speed(car)) / (2 * hold_s) + DRIVE_GRAVITY_M_S2 * car->road.slope;
    return ability_controls(world, car,
                            &(wish){.curvature = way.curvature,
                                    .acceleration = speed > 0 ? acceleration : -MAX_HANDLING,
                                    .hold_s = hold_s});
}
