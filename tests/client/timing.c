#include <math.h>

#include "tests/client/simulation.h"
#include "tests/support/stream_rig.h"
#include "tests/support/test.h"

static simulation *open_skidpad(const char *stream, double round_trip, double jitter) {
    return simulation_open(
        &(simulation_plan){"skidpad", stream, .round_trip = round_trip, .jitter = jitter});
}

TEST(no_input_is_late_at_zero_latency_at_any_frame_rate) {
    static const double frame_rates[] = {30, 59.94, 60.05, 144, 1000};
    for (size_t i = 0; i < sizeof frame_rates / sizeof *frame_rates; i++) {
        simulation *sim = open_skidpad("delta", 0, 0);
        sim->frame_s = 1 / frame_rates[i];
        simulation_run(sim, 2);
        simulation_report got = simulation_run(sim, 25);
        ck_assert_uint_eq(simulation_about(sim).late_inputs, 0);
        /* While frames fall on the edges of ticks, some ticks have two and some have none. */
        ck_assert_double_eq_tol((double)got.inputs, 25 * fmin(frame_rates[i], 60), 45);
        ck_assert_double_lt(got.most_lead, 3);
        simulation_close(sim);
    }
}

TEST(under_one_input_in_a_hundred_is_late_through_delay_and_jitter) {
    for (stream_kind kind = STREAM_PLAIN; kind <= STREAM_MIRROR; kind++) {
        simulation *sim = simulation_open(&(simulation_plan){
            "skidpad", stream_kind_names[kind], .seed = kind, .round_trip = 0.15, .jitter = 0.03});
        simulation_run(sim, 2);
        simulation_report got = simulation_run(sim, 30);
        ck_assert_uint_gt(got.inputs, 1700);
        ck_assert_uint_lt(got.late_inputs * 100, got.inputs);
        /* Not by being needlessly early: the jitter spans 3.6 ticks, and a frame one more. */
        ck_assert_double_lt(got.most_lead, 7);
        simulation_close(sim);
    }
}

TEST(the_clock_is_known_within_two_seconds) {
    simulation *sim = open_skidpad("delta", 0.150, 0.030);
    simulation_run(sim, 2);
    ck_assert_double_eq_tol(simulation_about(sim).tick, (double)room_tick(sim->room) + 0.5, 2);
    ck_assert_double_eq_tol(simulation_about(sim).round_trip_seconds, 0.150, 0.040);
    simulation_close(sim);
}

TEST(a_drifting_clock_and_a_lopsided_route_make_no_input_late) {
    for (int sign = -1; sign <= 1; sign += 2) {
        simulation *sim = open_skidpad("delta", 0.2, 0);
        sim->drift = sign * 0.002;
        sim->up.delay += sign * 0.09;
        sim->down.delay -= sign * 0.09;
        simulation_run(sim, 8);
        simulation_report got = simulation_run(sim, 60);
        ck_assert_uint_eq(got.late_inputs, 0);
        ck_assert_double_lt(got.most_lead, 4);
        simulation_close(sim);
    }
}

TEST(the_lead_follows_a_route_that_gets_slower_and_then_faster) {
    simulation *sim = open_skidpad("delta", 0.040, 0);
    simulation_run(sim, 5);
    sim->up.delay += 0.150;
    ck_assert_uint_gt(simulation_run(sim, 1).late_inputs, 0);
    simulation_report slow = simulation_run(sim, 5);
    ck_assert_uint_eq(slow.late_inputs, 0);
    ck_assert_double_lt(slow.most_lead, 4);
    sim->up.delay -= 0.150;
    ck_assert_uint_eq(simulation_run(sim, 8).late_inputs, 0);
    simulation_report fast = simulation_run(sim, 2);
    ck_assert_uint_eq(fast.late_inputs, 0);
    ck_assert_double_lt(fast.most_lead, 3);
    simulation_close(sim);
}

TEST(a_stall_leaves_no_lasting_delay) {
    static const double stalls[] = {0.3, 2};
    for (size_t i = 0; i < sizeof stalls / sizeof *stalls; i++) {
        simulation *sim = open_skidpad("delta", 0.040, 0);
        simulation_run(sim, 5);
        sim->up.held_until = sim->now + stalls[i];
        ck_assert_uint_gt(simulation_run(sim, stalls[i] + 1).late_inputs, 0);
        simulation_report after = simulation_run(sim, 2);
        ck_assert_uint_eq(after.late_inputs, 0);
        ck_assert_double_lt(after.most_lead, 4);
        simulation_close(sim);
    }
}

TEST(a_driver_alone_crossing_patches_needs_no_correction) {
    const char *scene =
        "{'Car': {'tags': ['player'], 'components': {'CarDrive': {}}},"
        " 'Road': {'components': {'RoadTreadmill': {'player': 'Car', 'curveAmplitude': 3}}},"
        " 'Oil': {'components': {'MeshPrimitive': {'position': [0, 0, 120]},"
        "   'SurfacePatch': {'surface': 'oil', 'halfWidth': 30}}},"
        " 'Grit': {'components': {'MeshPrimitive': {'position': [0, 0, 220]},"
        "   'SurfacePatch': {'surface': 'gravel', 'shape': 'disc', 'radius': 25}}}}";
    simulation *sim = simulation_open(
        &(simulation_plan){scene, "mirror", .round_trip = 0.15, .jitter = 0.03, .races = true});
    simulation_run(sim, 2);
    simulation_report got = simulation_run(sim, 20);
    ck_assert_uint_eq(got.late_inputs, 0);
    ck_assert_uint_eq(got.corrections, 0);
    ck_assert_double_gt(camber_session_latest(sim->session)->car->z, 250);

    /* Nor once the prediction has gone back with a stopped server's clock. */
    simulation_stop_server(sim, 1);
    simulation_run(sim, 1);
    ck_assert_uint_eq(simulation_run(sim, 3).corrections, 0);
    const camber_world *predicted =
        camber_rollback_predicted(camber_session_rollback(sim->session));
    ck_assert_uint_lt(camber_world_tick(predicted), room_tick(sim->room) + 20);

    sim->up.delay += 0.2;
    ck_assert_uint_gt(simulation_run(sim, 2).corrections, 0);
    simulation_close(sim);
}

TEST(corrections_in_an_eight_car_race_are_small) {
    simulation *sim = simulation_open(&(simulation_plan){
        rig_circuit, "mirror", .bots = 7, .round_trip = 0.15, .jitter = 0.03, .races = true});
    simulation_run(sim, 20);
    camber_client_info info = simulation_about(sim);
    ck_assert_uint_eq(info.desyncs, 0);
    ck_assert_uint_gt(info.rivals.count, 1000);
    /* An input unforeseen for a third of a second moves a car by less than its width. */
    ck_assert_double_lt(info.rivals.total_m / (double)info.rivals.count, 0.5);
    ck_assert_double_lt(info.own.total_m, info.rivals.total_m / 7);
    simulation_close(sim);
}

TEST(the_tick_to_draw_runs_evenly_and_always_has_a_snapshot_ahead) {
    simulation *sim = open_skidpad("delta", 0.150, 0.030);
    simulation_run(sim, 3);
    double last = camber_session_render_tick(sim->session, simulation_clock(sim));
    int uneven = 0;
    for (int frame = 0; frame < 1000; frame++) {
        simulation_run(sim, 0.020);
        double tick = camber_session_render_tick(sim->session, simulation_clock(sim));
        ck_assert_double_ge(tick, last);
        uneven += fabs(tick - last - 1.2) > 0.1;
        ck_assert_double_gt(tick, camber_session_latest(sim->session)->tick - 10);
        last = tick;
    }
    ck_assert_int_lt(uneven, 30);
    simulation_close(sim);
}
