/* The vector code against its portable twin, which a list of one always takes. */
#include "tests/core/rig.h"

#include "core/car/law.h"
#include "core/math/random.h"
#include "core/road/road.h"

enum { CARS = 8 };

/* Mostly ordinary, and often a value at which the two could part. */
static double awkward(uint64_t *stream, double most) {
    const double edges[] = {0.0, -0.0, most, -most, most / 4, -most / 2, 1e-170, -1e-4};
    uint32_t pick = random_below(stream, 3 * COUNT_OF(edges));
    return pick < COUNT_OF(edges) ? edges[pick] : random_between(stream, -most, most);
}

static void shake(entity *car, uint64_t *stream) {
    car_drive *drive = entity_part(car, PART_CAR_DRIVE);
    road_turn(car, awkward(stream, REAL_PI));
    double speed = awkward(stream, 50), side = awkward(stream, 0.3);
    car->body.vx = speed * car->heading.sin + side * car->heading.cos;
    car->body.vz = speed * car->heading.cos - side * car->heading.sin;
    car->body.yaw_rate = car->body.steered = awkward(stream, 1) + 0.0;
    car->body.z = awkward(stream, random_below(stream, 2) ? 840 : FIELD_FAR);
    drive->state.controls.throttle = awkward(stream, 1);
    drive->state.controls.brake = fabs(awkward(stream, 1));
    drive->state.controls.steer = awkward(stream, 1);
    drive->state.handling.grip = fabs(awkward(stream, 1));
    drive->state.handling.max_speed = fabs(awkward(stream, 40));
    drive->state.handling.steer_rate = fabs(awkward(stream, 3));
}

TEST(cars_move_to_the_same_bits_together_as_alone) {
    RIG(r, CARS,
        "{" CAR ", 'Road': {'components': {'RoadTreadmill': {'curveAmplitude': 14, "
        "'curveWavelength': 420}}}}");
    uint64_t stream = 1;
    for (int round = 0; round < 40000; round++) {
        static entity_room alone[CARS];
        entity *together[CARS];
        for (uint32_t i = 0; i < CARS; i++) {
            together[i] = world_entity(r.world, i);
            shake(together[i], &stream);
            entity *one = memcpy(&alone[i], together[i], together[i]->size);
            laws[round % 2].roll(r.world, &one, 1);
            road_follow_all(&r.world->road, &one, 1);
        }
        laws[round % 2].roll(r.world, together, CARS);
        road_follow_all(&r.world->road, together, CARS);
        for (uint32_t i = 0; i < CARS; i++)
            ck_assert_msg(memcmp(alone[i].bytes, (const char *)together[i], together[i]->size) == 0,
                          "round %d, car %u", round, i);
    }
}
