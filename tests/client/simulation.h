/* A game with a session, a network and the real server, all on one simulated clock. The same seed
 * gives the same run.
 *
 *     simulation_plan plan = {"highway", "mirror", .round_trip = 0.1};
 *     simulation *sim = simulation_open(&plan);
 *     simulation_run(sim, 5);
 *     simulation_stop_server(sim, 1);
 *     simulation_report got = simulation_run(sim, 5);
 *     simulation_close(sim);
 *
 * The game writes the time into each input, so the room's frames tell how old the input is that
 * acts. A witness beside the server follows the same car, and its events are the ones owed. */
#ifndef TESTS_CLIENT_SIMULATION_H
#define TESTS_CLIENT_SIMULATION_H

#include "server/room/room.h"
#include "tests/client/airway.h"
#include "tests/support/staged.h"
#include "tools/client/datagrams.h"

typedef struct simulation_plan {
    const char *scene, *stream;
    uint64_t seed;
    uint32_t bots;
    double round_trip, jitter; /* seconds; the jitter is each way's */
    bool races;                /* the built-in driver drives on `mirror`, and ages mean nothing */
    bool draws;                /* the game asks for a view in each frame */
    void (*on_prediction)(void *sim, const camber_prediction *news); /* may be NULL */
    bool udp; /* the game takes datagrams where its stream can have them */
} simulation_plan;

/* What happened in one call of simulation_run. */
typedef struct simulation_report {
    uint64_t inputs, late_inputs, corrections;
    double worst_age;         /* of an input as it acted; INFINITY if the server braked the car */
    double most_lead;         /* that a snapshot told of, in ticks */
    uint64_t gaps, long_gaps; /* between snapshots as they reach the game; and those of 130 ms */
    double lead_sum;          /* of how many ticks ahead of the room each input was stamped */
} simulation_report;

typedef struct simulation {
    /* A test may change these between runs. */
    wire up, down;
    airway air_up, air_down;
    double frame_s;       /* how often the game polls and drives */
    double drift;         /* how much faster than the server's the game's clock runs */
    double frozen_until;  /* the game does nothing before this */
    double presses_per_s; /* of each built-in button, at random moments */

    double now;
    camber_session *session;
    client_datagrams datagrams; /* with `udp` */
    room *room;
    camber_buffer sent;                        /* the game's last message of more than 100 bytes */
    uint64_t presses_made[2], presses_seen[2]; /* by the game, and by the witness */
    uint64_t errors;                           /* that the server has sent */

    /* Private. */
    simulation_plan plan;
    uint64_t random, origin_ns;
    staged *stage;
    staged_peer *driver, *witness;
    int datagram_socket;
    double snapshot_at;
    bool dialled, severed;
    double clock, next_frame, next_turn;
    camber_bot mind;
    uint16_t buttons;
    simulation_report report;
    camber_buffer heard, owed; /* events, end to end, that the other has not matched yet */
    double owed_after;         /* the tick up to which events are not owed */
    uint64_t matched;
} simulation;

/* Returns once the game has joined, as the driver of the first seat. */
simulation *simulation_open(const simulation_plan *plan);
void simulation_close(simulation *sim);

/* Fails the test if an event is lost, doubled or out of order, or the session ends for good. */
simulation_report simulation_run(simulation *sim, double seconds);

/* Runs, and does not hold the events so far against the game. */
void simulation_excuse(simulation *sim, double seconds);

/* Runs with the server stopped, as by SIGSTOP, and returns at the moment that it continues. */
void simulation_stop_server(simulation *sim, double seconds);

/* Breaks the connection, with all that was on its way. The game resumes. */
void simulation_cut(simulation *sim);

/* Runs until the game has caught up, and fails unless it has heard every event that it is owed.
 * Returns how many there have been. */
uint64_t simulation_settle_events(simulation *sim);

double simulation_random(simulation *sim, double low, double high);
camber_client_info simulation_about(const simulation *sim);

/* The time on the game's clock. */
static inline double simulation_clock(const simulation *sim) {
    return sim->clock;
}

#endif
