#include "core/car/single_track.h"

#include "tests/core/rig.h"

#define MODEL(props) "'Car': {'tags': ['player'], 'components': {'SingleTrack': {" props "}}}"
#define AT_RATE "'Rules': {'components': {'Rules': {'tickRate': %d}}}"
#define EVERYWHERE(props)                                                                          \
    "'Ground': {'components': {'MeshPrimitive': {}, 'SurfacePatch': {'halfWidth': 1e4, "           \
    "'halfDepth': 1e4, " props "}}}"

#define G 9.81
#define MU_G (1.0489 * G)

static const int rates[] = {10, 11, 25, 60, 100, 144, 240};
static const char *const presets[] = {"bmw320i", "f1tenth"};

static entity *car_of(const rig *r) {
    return world_entity(r->world, 0);
}

static void throw_car(rig *r, double vx, double vz, double yaw_rate) {
    body *b = &car_of(r)->body;
    b->vx = vx;
    b->vz = vz;
    b->yaw_rate = yaw_rate;
}

static double slip_angle(camber_entity car) {
    return remainder(atan2(car.vx, car.vz) - car.yaw, 2 * REAL_PI);
}

static double energy(const rig *r) {
    const entity *car = car_of(r);
    const body *b = &car->body;
    return car->hull.mass * (b->vx * b->vx + b->vz * b->vz) +
           car->hull.inertia * b->yaw_rate * b->yaw_rate;
}

/* The paper's state. Its x is the world's z, and its y the world's x. */
enum { X, Y, DELTA, V, PSI, PSI_RATE, BETA, STATES };

/* From the unit tests of commonroad-vehicle-models, for a steering rate of 0.15 and 0.63 g. */
TEST(the_derivative_is_the_published_one) {
    static const double x[] = {2.0233348142065677,  0.0041907137716636, 0.0197545248559617,
                               15.7216236334290116, 0.0025857914776859, 0.0529001056654038,
                               0.0033012170610298};
    static const double f[] = {15.7213512030862397, 0.0925527979719355, 0.15,
                               5.3536773276413925,  0.0529001056654038, 0.6435589397748606,
                               0.0313297971641291};
    for (int saturate = 0; saturate < 2; saturate++) {
        RIG(r, 1, "{" MODEL("'saturate': %s") "}", saturate ? "true" : "false");
        single_track_inputs in = {.model =
                                      *(single_track *)entity_part(car_of(&r), PART_SINGLE_TRACK),
                                  .push = 0.63 * G,
                                  .step_s = 1.0 / 60};
        double s = sin(x[PSI] + x[BETA]), c = cos(x[PSI] + x[BETA]);
        single_track_motion now = {x[Y], x[X], x[PSI], x[V] * s, x[V] * c, x[PSI_RATE]};
        single_track_motion got = single_track_derivative(&in, &now, x[DELTA]);
        ck_assert_double_eq_tol(got.z, f[X], 1e-12);
        ck_assert_double_eq_tol(got.x, f[Y], 1e-12);
        ck_assert_double_eq_tol(got.vx * s + got.vz * c, f[V], 1e-12);
        ck_assert_double_eq_tol(got.yaw, f[PSI], 1e-12);
        ck_assert_double_eq_tol(got.yaw_rate, f[PSI_RATE], 1e-12);
        ck_assert_double_eq_tol((got.vx * c - got.vz * s) / x[V] - got.yaw, f[BETA], 1e-12);
    }
}

typedef struct vehicle {
    double m, inertia, lf, lr, h, cf, cr, delta_max, delta_rate, a_max;
} vehicle;

static const vehicle vehicles[] = {
    {1093.2952, 1791.5995, 1.1561957, 1.4227171, 0.61373, 20.898084, 20.898084, 1.066, 0.4, 11.5},
    {3.74, 0.04712, 0.15875, 0.17145, 0.074, 4.718, 5.4562, 0.4189, 3.2, 9.51}};

/* The paper's equations in its own variables, by Euler's method in very short steps. */
static void integrate_paper(const vehicle *p, double *x, double steer, double pedal,
                            double seconds) {
    const double dt = 2e-6, mu = 1.0489, l = p->lf + p->lr;
    for (long step = lround(seconds / dt); step > 0; step--) {
        double a = fmin(pedal * p->a_max, p->a_max * fmin(1, 7.319 / x[V]));
        double front = p->cf * (G * p->lr - a * p->h), rear = p->cr * (G * p->lf + a * p->h);
        double v = x[V], rate = x[PSI_RATE], beta = x[BETA], delta = x[DELTA];
        x[X] += dt * v * cos(x[PSI] + beta);
        x[Y] += dt * v * sin(x[PSI] + beta);
        x[DELTA] +=
            fmax(-dt * p->delta_rate, fmin(dt * p->delta_rate, steer * p->delta_max - delta));
        x[V] += dt * a;
        x[PSI] += dt * rate;
        x[PSI_RATE] += dt * mu * p->m / (p->inertia * l) *
                       (p->lf * front * delta + (p->lr * rear - p->lf * front) * beta -
                        (p->lf * p->lf * front + p->lr * p->lr * rear) * rate / v);
        x[BETA] += dt * (mu / (v * l) *
                             (front * delta - (rear + front) * beta +
                              (rear * p->lr - front * p->lf) * rate / v) -
                         rate);
    }
}

TEST(a_slalom_on_linear_tyres_follows_the_paper_at_every_tick_rate) {
    static const int8_t steers[] = {12, -20, 8, 0}, throttles[] = {127, 20, -30, 0};
    for (size_t which = 0; which < COUNT_OF(presets); which++) {
        double x[STATES] = {[V] = 3};
        for (size_t leg = 0; leg < COUNT_OF(steers); leg++)
            integrate_paper(&vehicles[which], x, steers[leg] / 127.0, throttles[leg] / 127.0, 1);
        for (size_t i = 0; i < COUNT_OF(rates); i++) {
            RIG(r, 1, "{" MODEL("'preset': '%s', 'saturate': false") ", " AT_RATE "}",
                presets[which], rates[i]);
            throw_car(&r, 0, 3, 0);
            for (size_t leg = 0; leg < COUNT_OF(steers); leg++) {
                r.frame.inputs[0] =
                    (camber_input){.throttle = throttles[leg], .steer = steers[leg]};
                rig_run(&r, rates[i]);
            }
            camber_entity car = rig_entity(&r, "Car");
            ck_assert_double_lt(hypot(car.z - x[X], car.x - x[Y]), 0.02);
            ck_assert_double_eq_tol(car.yaw, x[PSI], 2e-3);
            ck_assert_double_eq_tol(car.speed, x[V], 1e-3);
        }
    }
}

TEST(the_wheel_turns_at_its_rate_to_the_share_asked_for) {
    RIG(r, 1, "{" MODEL("") "}");
    const single_track *model = entity_part(car_of(&r), PART_SINGLE_TRACK);
    rig_drive(&r, 0, 0, -1);
    rig_run(&r, 60);
    assert_near(model->state.steering, -0.4);
    rig_run(&r, 120);
    assert_near(model->state.steering, -1.066);
    ck_assert(rig_entity(&r, "Car").speed == 0 && rig_entity(&r, "Car").yaw == 0);
    rig_drive(&r, 0, 0, 0);
    rig_move(&r, "Car", 10, 0);
    ck_assert_double_eq(model->state.steering, 0);
}

TEST(power_and_top_speed_limit_the_engine) {
    RIG(r, 1, "{" MODEL("") "}");
    throw_car(&r, 0, 10, 0);
    rig_drive(&r, 1, 0, 0);
    rig_run(&r, 300);
    ck_assert_double_eq_tol(rig_entity(&r, "Car").speed, sqrt(100 + 2 * 11.5 * 7.319 * 5), 1e-6);
    rig_run(&r, 900);
    assert_near(rig_entity(&r, "Car").speed, 50.8);
    rig_drive(&r, -1, 0, 0);
    rig_run(&r, 600);
    assert_near(rig_entity(&r, "Car").vz, -13.6);
}

TEST(the_brake_stops_within_friction_and_never_reverses) {
    for (size_t i = 0; i < COUNT_OF(rates); i++) {
        RIG(r, 1, "{" MODEL("") ", " AT_RATE "}", rates[i]);
        throw_car(&r, 0, 20, 0);
        rig_drive(&r, 0, 1, 0);
        for (int tick = 0; tick < 3 * rates[i]; tick++) {
            rig_run(&r, 1);
            ck_assert_double_ge(rig_entity(&r, "Car").vz, 0);
        }
        ck_assert_double_eq(rig_entity(&r, "Car").speed, 0);
        ck_assert_double_eq_tol(rig_entity(&r, "Car").z, 20 * 20 / (2 * MU_G), 0.01);
    }
}

static double hardest_pull(rig *r) {
    double hardest = 0;
    rig_run(r, 1);
    throw_car(r, 0, 25, 0);
    rig_drive(r, 0.3, 0, 0.3);
    for (int tick = 0; tick < 180; tick++) {
        camber_entity before = rig_entity(r, "Car");
        rig_run(r, 1);
        camber_entity after = rig_entity(r, "Car");
        hardest = fmax(hardest, 60 * hypot(after.vx - before.vx, after.vz - before.vz));
    }
    return hardest;
}

TEST(tyres_saturate_at_friction_which_surfaces_scale) {
    RIG(dry, 1, "{" MODEL("") "}");
    RIG(oiled, 1, "{" MODEL("") ", " EVERYWHERE("'surface': 'oil'") "}");
    RIG(linear, 1, "{" MODEL("'saturate': false") "}");
    double on_dry = hardest_pull(&dry), on_oil = hardest_pull(&oiled);
    ck_assert(on_dry > 0.9 * MU_G && on_dry < MU_G + 1e-9);
    ck_assert(on_oil > 0.9 * 0.12 * MU_G && on_oil < 0.12 * MU_G + 1e-9);
    ck_assert_double_gt(hardest_pull(&linear), 3 * MU_G);
}

TEST(gravel_adds_drag_to_a_car_that_has_none) {
    RIG(dry, 1, "{" MODEL("") "}");
    RIG(r, 1, "{" MODEL("") ", " EVERYWHERE("'surface': 'gravel'") "}");
    rig_run(&r, 1);
    throw_car(&dry, 0, 20, 0);
    throw_car(&r, 0, 20, 0);
    rig_run(&dry, 60);
    rig_run(&r, 60);
    assert_near(rig_entity(&dry, "Car").speed, 20);
    ck_assert_double_eq_tol(rig_entity(&r, "Car").speed, 20 * exp(-0.25 * 0.8), 1e-6);
}

TEST(it_pulls_away_and_reverses_on_the_circle_that_its_wheels_draw) {
    for (size_t which = 0; which < COUNT_OF(presets); which++) {
        for (size_t i = 0; i < 2 * COUNT_OF(rates); i++) {
            const vehicle *p = &vehicles[which];
            int rate = rates[i / 2], sense = i % 2 ? -1 : 1;
            RIG(r, 1, "{" MODEL("'preset': '%s'") ", " AT_RATE "}", presets[which], rate);
            r.frame.inputs[0] = (camber_input){.throttle = (int8_t)(4 * sense), .steer = 32};
            rig_run(&r, 3 * rate);
            camber_entity car = rig_entity(&r, "Car");
            double curvature = 32 / 127.0 * p->delta_max / (p->lf + p->lr);
            ck_assert_double_eq_tol(car.speed / (3 * 4 / 127.0 * p->a_max), 1, 0.03);
            ck_assert_double_eq_tol(car.yaw_rate / (sense * car.speed * curvature), 1, 0.04);
        }
    }
}

TEST(after_any_blow_it_slides_to_rest_and_gains_no_energy) {
    for (int blow = 0; blow < 112; blow++) {
        int rate = rates[blow % 7];
        RIG(r, 1, "{" MODEL("'preset': '%s'") ", " AT_RATE "}", presets[blow % 2], rate);
        throw_car(&r, (blow % 5) * 5 * sin(blow), (blow % 5) * 5 * cos(blow), 12 * sin(3 * blow));
        rig_drive(&r, 0, 0.4, sin(7 * blow));
        double at_first = energy(&r);
        for (int tick = 0; tick < 8 * rate; tick++) {
            rig_run(&r, 1);
            ck_assert_double_le(energy(&r), at_first);
        }
        ck_assert_double_eq(energy(&r), 0);
    }
}

TEST(a_car_thrown_sideways_stops_as_friction_says) {
    RIG(r, 1, "{" MODEL("") "}");
    throw_car(&r, 10, 0, 0);
    rig_run(&r, 90);
    ck_assert_double_eq_tol(rig_entity(&r, "Car").x, 10 * 10 / (2 * MU_G), 0.05);
    ck_assert_double_lt(fabs(rig_entity(&r, "Car").vx), 1e-3);
}

/* No input reaches the law here, so that the test does not depend on how a button is sent. */
static void roll_with(rig *r, controls asked, int ticks) {
    entity *car = car_of(r);
    ((car_drive *)entity_part(car, PART_CAR_DRIVE))->state.controls = asked;
    while (ticks--)
        single_track_roll_all(r->world, &car, 1);
}

TEST(the_handbrake_locks_the_rear_wheels) {
    RIG(straight, 1, "{" MODEL("") "}");
    throw_car(&straight, 0, 15, 0);
    roll_with(&straight, (controls){.handbrake = true}, 60);
    ck_assert_double_eq_tol(rig_entity(&straight, "Car").speed, 15 - MU_G * 1.1562 / 2.5789, 1e-3);
    roll_with(&straight, (controls){.handbrake = true}, 180);
    ck_assert_double_eq(rig_entity(&straight, "Car").speed, 0);

    RIG(r, 1, "{" MODEL("") "}");
    throw_car(&r, 0, 15, 0);
    roll_with(&r, (controls){.steer = 0.06}, 60);
    ck_assert_double_lt(fabs(slip_angle(rig_entity(&r, "Car"))), 0.05);
    roll_with(&r, (controls){.steer = 0.06, .handbrake = true}, 60);
    ck_assert_double_gt(fabs(slip_angle(rig_entity(&r, "Car"))), 0.7);
}

TEST(it_rolls_down_a_slope_unless_it_is_braked) {
    RIG(r, 1,
        "{'Hill': {'components': {'Track': {'points': [{'x': 0, 'y': 60, 'z': 0}, "
        "{'x': 0, 'y': 0, 'z': 600}]}}}, " MODEL("") "}");
    rig_drive(&r, 0, 0.2, 0);
    double top = rig_entity(&r, "Car").z;
    rig_run(&r, 60);
    ck_assert_double_eq(rig_entity(&r, "Car").z, top);
    rig_drive(&r, 0, 0, 0);
    rig_run(&r, 120);
    ck_assert_double_eq_tol(rig_entity(&r, "Car").speed, 2 * G * sin(atan(0.1)), 1e-3);
}

TEST(the_component_alone_makes_a_car_of_the_presets_size_and_mass) {
    RIG(r, 1, "{" MODEL("'preset': 'f1tenth', 'mass': 4") "}");
    const hull *box = &car_of(&r)->hull;
    ck_assert(box->half_width == 0.155 && box->half_depth == 0.29);
    ck_assert(box->mass == 4 && box->inertia == 0.04712);
    ck_assert_double_eq(rig_entity(&r, "Car").handling.max_speed, 20);
    rig_do(&r, "{'command': 'set', 'entityId': 'Car', 'component': 'SingleTrack', 'props': "
               "{'maxSpeed': 6, 'mass': 5}}");
    ck_assert(box->mass == 5 && rig_entity(&r, "Car").handling.max_speed == 6);
    rig_drive(&r, 1, 0, 0);
    rig_run(&r, 120);
    assert_near(rig_entity(&r, "Car").speed, 6);
}

TEST(a_mesh_keeps_the_extents_that_it_gives) {
    RIG(r, 1,
        "{'Car': {'tags': ['player'], 'components': {'SingleTrack': {}, "
        "'MeshPrimitive': {'width': 2}}}}");
    ck_assert(car_of(&r)->hull.half_width == 1 && car_of(&r)->hull.half_depth == 2.254);
}

TEST(no_props_take_the_state_out_of_range) {
    static const char *const extremes[] = {
        "'friction': 0",
        "'mass': 1e6, 'inertia': 1e-6, 'frontAxle': 100, 'frontStiffness': 1000, 'friction': 3",
        "'mass': 0.01, 'inertia': 1e9, 'rearAxle': 0.01, 'frontAxle': 0.01, 'cgHeight': 100",
        "'maxAcceleration': 1000, 'maxSpeed': 1000, 'switchingSpeed': 1000, 'rearStiffness': 0.1",
        "'maxSteeringAngle': 1.5, 'maxSteeringRate': 1000",
        "'maxAcceleration': 0, 'maxSpeed': 0, 'maxSteeringAngle': 0, 'maxSteeringRate': 0"};
    for (size_t i = 0; i < 2 * COUNT_OF(extremes); i++) {
        RIG(r, 1, "{" MODEL("%s, 'saturate': %s") ", " AT_RATE "}", extremes[i / 2],
            i % 2 ? "true" : "false", 10);
        throw_car(&r, 3000, -3000, 900);
        for (int tick = 0; tick < 100; tick++) {
            rig_drive(&r, cos(tick / 9.0), tick % 4 == 0, sin(tick));
            rig_run(&r, 1);
        }
    }
}
