/* Play through faults that are drawn from a seed. SEEDS=FIRST-LAST picks the seeds. Each plays for
 * a minute, but the last of each thousand plays for an hour. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "core/math/real.h"
#include "server/message/dispatch.h"
#include "tests/client/simulation.h"
#include "tests/support/fixture.h"
#include "tests/support/test.h"

static const char *const streams[] = {"plain", "delta", "mirror"};

/* How old an input may be as it acts: its way up, and what the client adds to be safe. */
static double usual_age(const simulation *sim) {
    return sim->up.delay + sim->up.jitter + sim->frame_s + 0.15;
}

/* How far ahead of the server a mirror's prediction stands. */
static double prediction_lead(const simulation *sim) {
    const camber_rollback *rollback = camber_session_rollback(sim->session);
    uint64_t tick = rollback ? camber_world_tick(camber_rollback_predicted(rollback)) : 0;
    return ((double)tick - (double)room_tick(sim->room)) / room_tick_rate(sim->room);
}

TEST(control_is_back_within_half_a_second_of_a_stopped_servers_return) {
    static const double stops[] = {0.1, 0.3, 0.45, 1, 3, 9.5, 12};
    for (size_t i = 0; i < COUNT_OF(streams) * 2; i++) {
        simulation_plan plan = {"skidpad", streams[i / 2], .seed = i,
                                .round_trip = i % 2 ? 0.2 : 0.01, .jitter = 0.005};
        simulation *sim = simulation_open(&plan);
        simulation_run(sim, 3);
        for (size_t j = 0; j < COUNT_OF(stops); j++) {
            simulation_stop_server(sim, stops[j]);
            simulation_run(sim, stops[j] > 10 ? 0.5 + plan.round_trip : 0.5); /* it resumes */
            ck_assert_double_lt(prediction_lead(sim), usual_age(sim));
            double age = simulation_run(sim, 5).worst_age;
            ck_assert_msg(age < usual_age(sim), "%s at %g s, stopped for %g s: inputs %g s old",
                          plan.stream, plan.round_trip, stops[j], age);
        }
        ck_assert_uint_eq(sim->errors, 0);
        simulation_close(sim);
    }
}

TEST(a_hiccup_of_the_server_does_not_hide_a_stop_just_after_it) {
    simulation *sim = simulation_open(&(simulation_plan){"skidpad", "delta", .round_trip = 0.05});
    for (int i = 0; i < 40; i++) {
        simulation_run(sim, simulation_random(sim, 4, 6));
        simulation_stop_server(sim, 0.19);
        simulation_run(sim, 1);
        simulation_stop_server(sim, 0.33);
        simulation_run(sim, 0.5);
        ck_assert_double_lt(simulation_run(sim, 1).worst_age, usual_age(sim));
    }
    simulation_close(sim);
}

/* ---- Faults. Each returns as it ends. ---- */

static void stop_server(simulation *sim) {
    simulation_stop_server(sim, 0.3 * exp2(simulation_random(sim, 0, 4.5)));
}

static void delay_server(simulation *sim) {
    simulation_stop_server(sim, simulation_random(sim, 0.02, 0.3));
}

static void wait_out(simulation *sim, double *until) {
    double seconds = 0.1 * exp2(simulation_random(sim, 0, 5));
    *until = sim->now + seconds;
    simulation_run(sim, seconds);
}

static void freeze_game(simulation *sim) {
    wait_out(sim, &sim->frozen_until);
}

static void hold_up(simulation *sim) {
    wait_out(sim, &sim->up.held_until);
}

static void hold_down(simulation *sim) {
    wait_out(sim, &sim->down.held_until);
}

/* The game notices only when its patience runs out, and the server has gone on sending. */
static void lose_route(simulation *sim) {
    sim->down.held_until = INFINITY;
    while (simulation_about(sim).joined)
        simulation_run(sim, 0.1);
    sim->down.held_until = 0;
}

/* The second cut takes the welcome that answers the resume, with its new token. */
static void cut_twice(simulation *sim) {
    simulation_cut(sim);
    sim->down.held_until = INFINITY;
    simulation_run(sim, 0.3);
    simulation_cut(sim);
    sim->down.held_until = 0;
}

static void block_datagrams(simulation *sim) {
    double ways = simulation_random(sim, 0, 3);
    sim->air_up.cut = ways < 2;
    sim->air_down.cut = ways >= 1;
}

static void pass_datagrams(simulation *sim) {
    sim->air_up.cut = sim->air_down.cut = false;
}

static void choose_route(simulation *sim) {
    wire *ways[] = {&sim->up, &sim->down};
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        ways[i]->delay = simulation_random(sim, 0, 0.1);
        ways[i]->jitter = simulation_random(sim, 0, ways[i]->delay / 3);
    }
}

static const struct fault {
    const char *name;
    void (*strike)(simulation *sim);
    double recovery_s; /* after which the driver has control again */
    double lag_s;      /* that the client may add to its inputs for a while, in case it recurs */
} faults[] = {
    {"a stopped server", stop_server, .recovery_s = 0.5},
    {"a slow server", delay_server, .recovery_s = 0.5, .lag_s = 0.5},
    {"a frozen game", freeze_game, .recovery_s = 0.5, .lag_s = 0.5},
    {"a stall on the way up", hold_up, .recovery_s = 1, .lag_s = 0.5},
    {"a stall on the way down", hold_down, .recovery_s = 0.5, .lag_s = 0.5},
    {"another route", choose_route, .recovery_s = 0.5, .lag_s = 0.5},
    {"a block on datagrams", block_datagrams, .recovery_s = 1, .lag_s = 0.5},
    {"the end of that", pass_datagrams, .recovery_s = 0.5, .lag_s = 0.5},
    {"a cut", simulation_cut, .recovery_s = 1},
    {"two cuts", cut_twice, .recovery_s = 1.5},
    {"a dead route", lose_route, .recovery_s = 1},
};

static void play(uint64_t seed, double seconds) {
    static const char *const scenes[] = {"highway", "classic"};
    static const double frame_rates[] = {30, 59.94, 60.05, 144};
    simulation_plan plan = {scenes[seed / 3 % 2],   streams[seed % 3],
                            .seed = seed,           .bots = (uint32_t)(seed / 6 % 2),
                            .draws = seed % 5 == 0, .udp = seed / 2 % 2 == 0};
    simulation *sim = simulation_open(&plan);
    sim->frame_s = 1 / frame_rates[(size_t)simulation_random(sim, 0, 4)];
    sim->drift = simulation_random(sim, -0.001, 0.001);
    sim->presses_per_s = simulation_random(sim, 0, 8);
    choose_route(sim);
    simulation_run(sim, 3);

    uint64_t inputs = 0, late_inputs = 0;
    while (sim->now < seconds) {
        const struct fault *fault =
            &faults[(size_t)simulation_random(sim, 0, 1e6) % COUNT_OF(faults)];
        fault->strike(sim);
        simulation_run(sim, fault->recovery_s);
        double age = simulation_run(sim, 1).worst_age;
        simulation_report calm = simulation_run(sim, simulation_random(sim, 1, 4));
        age = real_max(age, calm.worst_age);
        ck_assert_msg(age < usual_age(sim) + fault->lag_s,
                      "seed %d at %.1f s: after %s, inputs are %g s old", (int)seed, sim->now,
                      fault->name, age);
        inputs += calm.inputs;
        late_inputs += calm.late_inputs;
    }
    ck_assert_msg(late_inputs * 100 < inputs, "seed %d: %d of %d inputs were late in calm times",
                  (int)seed, (int)late_inputs, (int)inputs);
    sim->presses_per_s = 0;
    simulation_run(sim, 2);
    ck_assert_uint_gt(simulation_settle_events(sim), 10);
    for (size_t bit = 0; bit < COUNT_OF(sim->presses_made); bit++)
        ck_assert_msg(sim->presses_seen[bit] == sim->presses_made[bit],
                      "seed %d: of %d presses, the world had %d", (int)seed,
                      (int)sim->presses_made[bit], (int)sim->presses_seen[bit]);
    ck_assert_msg(simulation_about(sim).desyncs + sim->errors == 0, "seed %d: a desync or an error",
                  (int)seed);
    simulation_close(sim);
}

TEST(a_minute_of_faults_costs_no_event_no_press_no_sync_and_no_lasting_control) {
    const char *range = getenv("SEEDS"); // NOLINT(concurrency-mt-unsafe)
    char *end;
    uint64_t first = strtoull(range ? range : "0-5", &end, 10);
    uint64_t last = *end == '-' ? strtoull(end + 1, NULL, 10) : first;
    for (uint64_t seed = first; seed <= last; seed++)
        play(seed, seed % 1000 == 999 ? 3600 : 60);
}

TEST(presses_that_come_in_time_are_predicted_exactly) {
    simulation *sim = simulation_open(&(simulation_plan){"skidpad", "mirror", .round_trip = 0.1});
    simulation_run(sim, 3);
    sim->presses_per_s = 5;
    simulation_report got = simulation_run(sim, 20);
    ck_assert_uint_gt(sim->presses_seen[0], 50);
    ck_assert_uint_eq(got.late_inputs + got.corrections, 0);
    simulation_close(sim);
}

static void ask_for_rematch(simulation *sim) {
    camber_buffer bytes = {0};
    pack_write(fixture_value("{'type': 'join', 'role': 'director', 'rate': 0.01}"), &bytes);
    pack_write(fixture_value("{'type': 'rematch'}"), &bytes);
    int socket = staged_connect(sim->stage, dispatch_adopt)->socket;
    ck_assert_int_eq(write(socket, bytes.data, bytes.size), (ssize_t)bytes.size);
    camber_buffer_free(&bytes);
}

static void press_after_a_rematch(double round_trip) {
    simulation *sim =
        simulation_open(&(simulation_plan){"skidpad", "delta", .round_trip = round_trip});
    simulation_run(sim, 3);
    ask_for_rematch(sim);
    simulation_run(sim, 1);
    ck_assert_uint_eq(sim->room->run_number, 2);
    sim->presses_per_s = 30;
    simulation_run(sim, 4);
    sim->presses_per_s = 0;
    simulation_run(sim, 5);
    ck_assert_mem_eq(sim->presses_seen, sim->presses_made, sizeof sim->presses_made);
    simulation_close(sim);
}

TEST(inputs_that_were_stamped_for_the_run_before_double_no_press) {
    for (int hundredths = 1; hundredths <= 20; hundredths++)
        press_after_a_rematch(hundredths / 100.0);
}

TEST(the_same_seed_plays_the_same_run) {
    uint64_t hashes[3];
    for (size_t i = 0; i < COUNT_OF(hashes); i++) {
        simulation *sim = simulation_open(
            &(simulation_plan){"highway", "mirror", .seed = i / 2, .round_trip = 0.1});
        for (size_t j = 0; j < COUNT_OF(faults); j++) {
            faults[j].strike(sim);
            simulation_run(sim, 1);
        }
        hashes[i] = camber_world_hash(sim->room->world);
        simulation_close(sim);
    }
    ck_assert(hashes[0] == hashes[1] && hashes[1] != hashes[2]);
}
