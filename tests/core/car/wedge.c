/* The tracks are straight or round, so where their walls lie is plain from the numbers. */
#include "core/math/random.h"
#include "tests/core/rig.h"

#include <stdio.h>

#define EDGE_WALLS                                                                                 \
    "'TrackSurface': {'section': [{'from': 'left', 'height': 1, 'wall': true}, {'from': 'left'}, " \
    "{'from': 'right', 'wall': true}, {'from': 'right', 'height': 1}]}"
#define LANE(track) "'Lane': {'components': {'Track': " track ", " EDGE_WALLS "}}"
#define SIZED(width, depth, x, z)                                                                  \
    "{'components': {'MeshPrimitive': {'width': " #width ", 'depth': " #depth ", 'position': [" #x \
    ", 0.5, " #z "]}, 'CarDrive': {}}}"

/* The lane narrows from 12 m to 3 m, which is room for one car. */
#define FUNNEL                                                                                     \
    LANE("{'points': [{'x': 0, 'z': -40, 'width': 12}, {'x': 0, 'z': 20, 'width': 12}, {'x': 0, "  \
         "'z': 80, 'width': 3}, {'x': 0, 'z': 140, 'width': 3}]}")

/* How far two boxes of 1.8 by 4 m must move to part, by the shadows of their corners. */
static double overlap_of(const camber_entity two[2]) {
    double least = INFINITY;
    for (int axis = 0; axis < 4; axis++) {
        double angle = two[axis / 2].yaw + axis % 2 * acos(0);
        double low[2] = {INFINITY, INFINITY}, high[2] = {-INFINITY, -INFINITY};
        for (int corner = 0; corner < 8; corner++) {
            const camber_entity *car = &two[corner / 4];
            double at = car->x * sin(angle) + car->z * cos(angle) +
                        (corner & 1 ? 2 : -2) * cos(car->yaw - angle) +
                        (corner & 2 ? 0.9 : -0.9) * sin(car->yaw - angle);
            low[corner / 4] = fmin(low[corner / 4], at);
            high[corner / 4] = fmax(high[corner / 4], at);
        }
        least = fmin(least, fmin(high[0] - low[1], high[1] - low[0]));
    }
    return least;
}

static double worst_overlap(const rig *r) {
    double worst = -INFINITY;
    for (uint32_t a = 0; a < camber_world_seats(r->world); a++)
        for (uint32_t b = 0; b < a; b++)
            worst = fmax(worst, overlap_of((camber_entity[]){
                                    rig_entity(r, camber_world_seat_id(r->world, a)),
                                    rig_entity(r, camber_world_seat_id(r->world, b))}));
    return worst;
}

static void drive_all(rig *r, double throttle) {
    for (uint32_t seat = 0; seat < camber_world_seats(r->world); seat++)
        r->frame.inputs[seat] = camber_input_of(throttle, 0, 0);
}

TEST(cars_abreast_jam_where_the_walls_close_in_and_can_back_out) {
    for (uint32_t cars = 2; cars <= 5; cars++) {
        RIG(r, cars, "{'Car': " SEAT_AT(0, 0, "'maxSpeed': 100") ", " FUNNEL "}");
        for (uint32_t seat = 0; seat < cars; seat++)
            rig_launch(&r, camber_world_seat_id(r.world, seat), 2.0 * seat - (cars - 1), 0, 0, 60);
        drive_all(&r, 1);
        for (int tick = 0; tick < 240; tick++) {
            rig_run(&r, 1);
            ck_assert_double_le(worst_overlap(&r), 1.8 / 4 + 1e-9);
        }
        drive_all(&r, -1);
        rig_run(&r, 240);
        ck_assert_double_lt(worst_overlap(&r), 0.01);
    }
}

TEST(cars_that_are_put_inside_each_other_and_a_wall_come_apart) {
    RIG(r, 5, "{" CAR ", " FUNNEL "}");
    for (uint32_t seat = 0; seat < 5; seat++)
        rig_launch(&r, camber_world_seat_id(r.world, seat), 5.8 - 0.3 * seat, 0, 0, 0);
    rig_run(&r, 60);
    ck_assert_double_lt(worst_overlap(&r), 0.01);
    for (uint32_t seat = 0; seat < 5; seat++)
        ck_assert_double_lt(fabs(rig_entity(&r, camber_world_seat_id(r.world, seat)).x), 5.11);
}

TEST(no_spin_levers_a_long_car_through_a_wall_or_an_end) {
    uint64_t stream = 1;
    size_t contacts = 0;
    for (int round = 0; round < 200; round++) {
        RIG(r, 1, "{" CAR ", 'Beam': " SIZED(30, 2, 0, -90) ", " FUNNEL "}");
        rig_launch(&r, "Beam", random_between(&stream, -8, 8), -42, 0, 0);
        rig_do(&r, "{'command': 'car.impulse', 'entityId': 'Beam', 'z': %f, 'spin': %f}",
               random_between(&stream, 0, 60), random_between(&stream, -150, 150));
        camber_entity beam = rig_entity(&r, "Beam");
        ck_assert_msg(fabs(beam.x) > 6 || beam.z < -40, "round %d", round);
        contacts += rig_events(&r, "car.contact");
    }
    ck_assert_uint_gt(contacts, 100);
}

TEST(no_shove_takes_a_car_out_of_a_walled_ring) {
    char points[1024];
    for (int i = 0, size = 0; i < 16; i++)
        size += snprintf(points + size, sizeof points - (size_t)size,
                         "%s{'x': %.3f, 'z': %.3f, 'width': 12}", i ? "," : "",
                         60 * cos(i * acos(-1) / 8) - 60, 60 * sin(i * acos(-1) / 8));
    uint64_t stream = 1;
    for (int round = 0; round < 20; round++) {
        RIG(r, 1,
            "{" CAR
            ", 'Slab': " SIZED(400, 400, 0, 900) ", " LANE("{'closed': true, 'points': [%s]}") "}",
            points);
        rig_launch(&r, "Car", 0, 0, 0, 0);
        rig_launch(&r, "Slab", random_between(&stream, -9, 9), random_between(&stream, -9, 9),
                   random_between(&stream, -3, 3), 0);
        for (int tick = 0; tick < 3; tick++) {
            rig_run(&r, 1);
            camber_entity car = rig_entity(&r, "Car");
            ck_assert_double_eq_tol(hypot(car.x + 60, car.z), 60, 6 - 0.9 + 0.1);
        }
        ck_assert_uint_gt(rig_events(&r, "car.contact"), 0);
    }
}
