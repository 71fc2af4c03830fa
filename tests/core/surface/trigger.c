#include "tests/core/rig.h"

#define PICKUP                                                                                     \
    "'Box': {'components': {'MeshPrimitive': {'position': [%.17g, 0.5, %.17g], 'rotation': "       \
    "%.17g}, 'Trigger': {%s}%s}}"
#define SQUARE "'halfWidth': 0.6, 'halfDepth': 0.6"
#define DISC "'shape': 'disc', 'radius': 1"

static bool passing_takes(double x, double yaw, const char *shape, double speed) {
    RIG(r, 1, "{" CAR ", " PICKUP "}", x, 27.0, yaw, shape, "");
    rig_drive(&r, 1, 0, 0);
    rig_do(&r, "{'command': 'entity.move', 'entityId': 'Car', 'speed': %g}", speed);
    rig_run(&r, 200);
    ck_assert_uint_le(rig_events(&r, "trigger.entered"), 1);
    return rig_events(&r, "trigger.entered");
}

TEST(a_trigger_meets_the_side_of_a_car_at_any_speed) {
    for (int speed = 0; speed <= 1000; speed += 1000) {
        ck_assert(passing_takes(1.49, 0, SQUARE ", 'once': true", speed));
        ck_assert(!passing_takes(1.51, 0, SQUARE, speed));
        ck_assert(passing_takes(0.89 + 0.6 * sqrt(2), atan(1), SQUARE, speed));
        ck_assert(!passing_takes(0.91 + 0.6 * sqrt(2), atan(1), SQUARE, speed));
        ck_assert(passing_takes(-1.89, 0, DISC, speed));
        ck_assert(!passing_takes(-1.91, 0, DISC, speed));
    }
}

TEST(a_disc_is_round_at_a_car_s_corner) {
    for (int far = 0; far < 2; far++) {
        double off = sqrt(0.5) + (far ? 0.01 : -0.01);
        RIG(r, 1, "{" CAR ", " PICKUP "}", 0.9 + off, 2 + off, 0.0, DISC, "");
        rig_run(&r, 1);
        ck_assert_uint_eq(rig_events(&r, "trigger.entered"), !far);
    }
}

TEST(a_fast_trigger_meets_a_parked_car_between_ticks) {
    for (int far = 0; far < 2; far++) {
        RIG(r, 1, "{" CAR ", " PICKUP "}", -25.0, far ? 3.01 : 2.99, 0.0, DISC,
            ", 'Velocity': {'velocity': [1000, 0, 0]}");
        rig_run(&r, 5);
        ck_assert_uint_eq(rig_events(&r, "trigger.entered"), !far);
    }
}

TEST(a_patch_keeps_to_the_centre) {
    RIG(r, 1,
        "{" CAR ", 'Oil': {'components': {'MeshPrimitive': {'position': [0.8, 0, 0]}, "
        "'SurfacePatch': {" SQUARE "}}}}");
    rig_run(&r, 1);
    ck_assert_uint_eq(rig_events(&r, "surfacePatch.entered"), 0);
}
