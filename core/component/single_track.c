#include "core/component/single_track.h"

/* CommonRoad publishes its vehicles in feet and slugs. */
#define FOOT_M 0.3048
#define POUND_FORCE_N 4.4482216152605

enum { PRESET_BMW_320I, PRESET_F1TENTH };

static const char *const preset_names[] = {"bmw320i", "f1tenth", NULL};

static const struct preset {
    double width, length;
    single_track model;
} presets[] = {
    [PRESET_BMW_320I] = {.width = 1.61,
                         .length = 4.508,
                         .model = {.mass = 74.91452 * POUND_FORCE_N / FOOT_M,
                                   .inertia = 1321.416 * POUND_FORCE_N * FOOT_M,
                                   .to_front = 3.793293 * FOOT_M,
                                   .to_rear = 4.667707 * FOOT_M,
                                   .height = 2.01355 * FOOT_M,
                                   .friction = 1.0489,
                                   .front_stiffness = 21.92 / 1.0489,
                                   .rear_stiffness = 21.92 / 1.0489,
                                   .max_steering = 1.066,
                                   .max_steering_rate = 0.4,
                                   .max_acceleration = 11.5,
                                   .switching_speed = 7.319,
                                   .max_speed = 50.8,
                                   .max_reverse_speed = 13.6}},
    [PRESET_F1TENTH] = {.width = 0.31,
                        .length = 0.58,
                        .model = {.mass = 3.74,
                                  .inertia = 0.04712,
                                  .to_front = 0.15875,
                                  .to_rear = 0.17145,
                                  .height = 0.074,
                                  .friction = 1.0489,
                                  .front_stiffness = 4.718,
                                  .rear_stiffness = 5.4562,
                                  .max_steering = 0.4189,
                                  .max_steering_rate = 3.2,
                                  .max_acceleration = 9.51,
                                  .switching_speed = 7.319,
                                  .max_speed = 20,
                                  .max_reverse_speed = 5}},
};

#define MAX_STEERING_RAD 1.5

#define PARAMETER_ROW(member, key, what, ...)                                                      \
    FIELD(NUMBER, single_track, member, key, .derived = true,                                      \
          .help = what " Without it, the preset's.", __VA_ARGS__)

static const field rows[] = {
    ENABLED_ROW(single_track),
    FIELD(CHOICE, single_track, preset, "preset", .choices = preset_names, .fixed = true,
          .help = "CommonRoad's vehicle 2, or F1TENTH Gym's car."),
    FIELD(BOOL, single_track, saturate, "saturate", .preset = 1,
          .help = "False gives the published linear tyres, whose force has no limit."),
    PARAMETER_ROW(mass, "mass", "The paper's m.", .min = 0.01, .max = 1e6, .unit = "kg"),
    PARAMETER_ROW(inertia, "inertia", "About the vertical: I_z.", .min = 1e-6, .max = 1e9,
                  .unit = "kg·m²"),
    PARAMETER_ROW(to_front, "frontAxle", "How far ahead of the centre of gravity: l_f.",
                  .min = 0.01, .max = 100, .unit = "m"),
    PARAMETER_ROW(to_rear, "rearAxle", "How far behind the centre of gravity: l_r.", .min = 0.01,
                  .max = 100, .unit = "m"),
    PARAMETER_ROW(height, "cgHeight", "Of the centre of gravity: h_cg.", .max = 100, .unit = "m"),
    PARAMETER_ROW(friction, "friction", "Between tyre and road: μ.", .max = 3),
    PARAMETER_ROW(front_stiffness, "frontStiffness", "The cornering stiffness C_S,f.", .min = 0.1,
                  .max = 1000, .unit = "1/rad"),
    PARAMETER_ROW(rear_stiffness, "rearStiffness", "The cornering stiffness C_S,r.", .min = 0.1,
                  .max = 1000, .unit = "1/rad"),
    PARAMETER_ROW(max_steering, "maxSteeringAngle", "What full steer asks for.",
                  .max = MAX_STEERING_RAD, .unit = "rad"),
    PARAMETER_ROW(max_steering_rate, "maxSteeringRate", "How fast that angle can change.",
                  .max = MAX_HANDLING, .unit = "rad/s"),
    PARAMETER_ROW(max_acceleration, "maxAcceleration", "What a full pedal asks for.",
                  .max = MAX_HANDLING, .unit = "m/s²"),
    PARAMETER_ROW(switching_speed, "switchingSpeed", "Above it, power limits acceleration.",
                  .above_min = true, .max = MAX_SPEED, .unit = "m/s"),
    PARAMETER_ROW(max_speed, "maxSpeed", "Where the engine stops pushing.", .max = MAX_SPEED,
                  .unit = "m/s"),
    PARAMETER_ROW(max_reverse_speed, "maxReverseSpeed", "The same, backward.", .max = MAX_SPEED,
                  .unit = "m/s"),
};

static bool single_track_settle(const reader *at, camber_value given, void *record) {
    (void)at;
    const single_track *published = &presets[((single_track *)record)->preset].model;
    for (const field *row = rows; row < rows + COUNT_OF(rows); row++)
        if (row->derived && !camber_get(given, row->name).at)
            memcpy(field_in(row, record), field_of(row, published), sizeof(double));
    return true;
}

const field_table single_track_table = {FIELD_ROWS(single_track, rows),
                                        .settle = single_track_settle};

static const field state_rows[] = {
    FIELD(NUMBER, single_track_state, steering, "steeringAngle", FIELD_RANGE(MAX_STEERING_RAD)),
};

FIELD_STATE_TABLE(single_track_state_table, single_track_state, state_rows);

vec3 single_track_size(const single_track *model) {
    const struct preset *car = &presets[model->preset];
    return (vec3){car->width, 2 * car->model.height, car->length};
}

/* Surfaces are read back as shares of these, so none may be 0. */
static double single_track_handling(double number) {
    return real_clamp(number, FIELD_LEAST_EXCESS, MAX_HANDLING);
}

void single_track_describe(const single_track *model, car_drive *drive) {
    double wheelbase = model->to_front + model->to_rear;
    drive->mass = model->mass;
    drive->base = (camber_handling){
        .grip = single_track_handling(model->friction * DRIVE_GRAVITY_M_S2 / DRIVE_GRIP_M_S2),
        .max_speed = single_track_handling(model->max_speed),
        .acceleration = single_track_handling(model->max_acceleration),
        .braking = single_track_handling(model->max_acceleration),
        .steer_rate = single_track_handling(DRIVE_FULL_STEER_M_S * model->max_steering / wheelbase),
        .drag = drive->base.drag};
}
