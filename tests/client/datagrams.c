/* Play by datagram, on a simulated network that loses them. FIGURES=1 prints what was measured. */
#include <stdio.h>
#include <stdlib.h>

#include "tests/client/simulation.h"
#include "tests/support/test.h"

static const char *const streams[] = {"delta", "mirror"};

static simulation *open_at_100_ms(const char *stream, uint64_t seed, bool udp) {
    simulation *sim = simulation_open(&(simulation_plan){
        "highway", stream, .seed = seed, .bots = 7, .round_trip = 0.1, .jitter = 0.01, .udp = udp});
    sim->frame_s = 1 / 240.0; /* so that a gap is the network's, and not the game's */
    sim->presses_per_s = 3;
    simulation_run(sim, 5);
    return sim;
}

static double mean_lead(simulation_report got) {
    return got.lead_sum / (double)got.inputs;
}

static simulation_report measure(simulation *sim, const char *network, double seconds) {
    uint64_t up = sim->air_up.bytes, down = sim->air_down.bytes;
    simulation_run(sim, 5);
    simulation_report got = simulation_run(sim, seconds);
    if (getenv("FIGURES")) // NOLINT(concurrency-mt-unsafe)
        printf(
            "%-6s %s %-8s late %5.2f%%, long gaps %5.2f%%, lead %4.1f ticks, oldest input %.2f s, "
            "datagrams up %4.0f B/s, down %5.0f B/s\n",
            sim->plan.stream, sim->plan.udp ? "udp" : "tcp", network,
            100.0 * (double)got.late_inputs / (double)got.inputs,
            100.0 * (double)got.long_gaps / (double)got.gaps, mean_lead(got), got.worst_age,
            (double)(sim->air_up.bytes - up) / (seconds + 5),
            (double)(sim->air_down.bytes - down) / (seconds + 5));
    return got;
}

static void close_with_nothing_lost(simulation *sim) {
    sim->presses_per_s = 0;
    simulation_run(sim, 3);
    ck_assert_uint_gt(simulation_settle_events(sim), 10);
    ck_assert_mem_eq(sim->presses_seen, sim->presses_made, sizeof sim->presses_made);
    ck_assert_uint_eq(simulation_about(sim).desyncs + sim->errors, 0);
    simulation_close(sim);
}

TEST(a_twentieth_lost_each_way_costs_an_interval_and_no_round_trip) {
    for (size_t i = 0; i < COUNT_OF(streams); i++) {
        simulation *sim = open_at_100_ms(streams[i], i, true);
        simulation_report clean = measure(sim, "clean", 15);
        sim->up.loss = sim->down.loss = 0.05;
        simulation_report lossy = measure(sim, "5% lost", 120);
        ck_assert_uint_lt(lossy.late_inputs * 200, lossy.inputs);
        ck_assert_uint_lt(lossy.long_gaps * 100, lossy.gaps);
        ck_assert_double_le(mean_lead(lossy), mean_lead(clean) + 2);
        close_with_nothing_lost(sim);
    }
}

/* So the test above would fail without datagrams. */
TEST(the_same_loss_stalls_the_connection) {
    simulation *sim = open_at_100_ms("mirror", 1, false);
    simulation_report clean = measure(sim, "clean", 5);
    sim->up.loss = sim->down.loss = 0.05;
    simulation_report lossy = measure(sim, "5% lost", 30);
    ck_assert_uint_gt(lossy.long_gaps * 100, lossy.gaps);
    ck_assert_double_gt(mean_lead(lossy), mean_lead(clean) + 2);
    simulation_close(sim);
}

TEST(a_fifth_lost_in_bursts_with_strays_and_doubles_is_still_played) {
    for (size_t i = 0; i < COUNT_OF(streams); i++) {
        simulation *sim = open_at_100_ms(streams[i], i, true);
        sim->up.loss = sim->down.loss = 0.125; /* which begin bursts of 2 on average */
        sim->air_up.burst = sim->air_down.burst = 0.5;
        sim->air_up.strays = sim->air_down.strays = 0.05;
        sim->air_up.doubles = sim->air_down.doubles = 0.05;
        simulation_report got = measure(sim, "20% lost", 60);
        ck_assert_uint_lt(got.late_inputs * 50, got.inputs);
        ck_assert_double_lt(mean_lead(got), 18);
        ck_assert_double_lt(got.worst_age, 1);
        sim->up.loss = sim->down.loss = 0;
        close_with_nothing_lost(sim);
    }
}

TEST(control_is_back_within_a_second_of_a_cut_and_datagrams_return_after_it) {
    for (unsigned ways = 1; ways <= 3; ways++) {
        simulation *sim = open_at_100_ms(streams[ways % 2], ways, true);
        double usual = simulation_run(sim, 2).worst_age;
        ck_assert(client_datagrams_work(&sim->datagrams));
        sim->air_up.cut = ways & 1;
        sim->air_down.cut = ways & 2;
        simulation_run(sim, 1);
        ck_assert(!client_datagrams_work(&sim->datagrams));
        ck_assert_double_lt(simulation_run(sim, 15).worst_age,
                            usual + 0.2); /* as after any stall */
        sim->air_up.cut = sim->air_down.cut = false;
        ck_assert_double_lt(simulation_run(sim, 2).worst_age, usual + 0.05);
        ck_assert(client_datagrams_work(&sim->datagrams));
        close_with_nothing_lost(sim);
    }
}

TEST(datagrams_keep_a_driver_in_control_while_its_connection_is_stuck) {
    simulation *sim = open_at_100_ms("mirror", 4, true);
    double usual = simulation_run(sim, 2).worst_age;
    sim->up.stuck = sim->down.stuck = true;
    ck_assert_double_lt(simulation_run(sim, 30).worst_age, usual + 0.05);
    sim->up.stuck = sim->down.stuck = false;
    close_with_nothing_lost(sim);
}
