#include "tools/client/session/predicted_events.h"

#include <stdio.h>

#include "tests/client/simulation.h"
#include "tests/support/fixture.h"
#include "tests/support/test.h"

/* ---- The rules, at 60 ticks a second ---- */

static char told[4096];

/* Notes, say, "+1 " for the event 1 being predicted. */
static void note(void *context, const camber_prediction *news) {
    (void)context;
    size_t size = strlen(told);
    snprintf(told + size, sizeof told - size, "%c%d ", "+=-?"[news->fate], (int)news -> id);
}

static predicted_events begin(void) {
    told[0] = '\0';
    return (predicted_events){.tell = note};
}

static void predict(predicted_events *events, const char *name, int tick) {
    camber_value body = fixture_value(
        "{'type': 'game.emit', 'tick': %d, 'name': '%s', 'data': {'x': %d}}", tick, name, tick);
    predicted_events_listener(events).hear(events, &(camber_event){.ring_seat = -1, .body = body});
    predicted_events_offer(events, 0, 60);
}

static void roll_back(predicted_events *events) {
    predicted_events_listener(events).start_over(events);
}

static void confirm(predicted_events *events, const char *name, int tick) {
    predicted_events_settle(
        events, fixture_value("[{'type': 'game.emit', 'tick': %d, 'name': '%s'}]", tick, name),
        (uint64_t)tick, 60);
}

TEST(an_event_that_rollbacks_move_is_offered_once_and_confirmed) {
    predicted_events events = begin();
    for (int tick = 20; tick < 24; tick++) {
        roll_back(&events);
        predict(&events, "hit", tick);
    }
    roll_back(&events);
    confirm(&events, "hit", 25);
    ck_assert_str_eq(told, "+1 =1 ");
    predicted_events_free(&events);
}

TEST(like_events_in_one_prediction_are_each_offered) {
    predicted_events events = begin();
    for (int pass = 0; pass < 2; pass++) {
        roll_back(&events);
        predict(&events, "shot", 20);
        predict(&events, "shot", 22);
    }
    confirm(&events, "shot", 20);
    confirm(&events, "shot", 22);
    ck_assert_str_eq(told, "+1 +2 =1 =2 ");
    predicted_events_free(&events);
}

TEST(an_event_is_cancelled_once_the_server_is_150_ms_past_it) {
    predicted_events events = begin();
    predict(&events, "hit", 20);
    roll_back(&events);
    confirm(&events, "miss", 29);
    ck_assert_str_eq(told, "+1 ?2 ");
    confirm(&events, "hit", 30);
    ck_assert_str_eq(told, "+1 ?2 ?3 -1 ");
    predicted_events_free(&events);
}

TEST(no_more_than_256_events_wait_to_be_settled) {
    predicted_events events = begin();
    for (int i = 0; i < 300; i++)
        predict(&events, "spark", 20);
    predicted_events_cancel_all(&events);
    ck_assert_ptr_nonnull(strstr(told, "+255 +256 -1 -2 "));
    ck_assert_str_eq(strrchr(told, '-'), "-256 ");
    predicted_events_free(&events);
}

/* ---- On the simulated network ---- */

/* The bots keep changing their inputs, so the client rolls back with most snapshots. The event of
 * every 30th tick is named for how a bot steers, and so is often guessed wrong. */
static const char GAME[] =
    "{'Car': {'tags': ['player'], 'components': {'CarDrive': {}}},"
    " 'Match': {'components': {'Game': {'source': '"
    "on(`button.pressed`, ({entityId, button}) => {"
    "  if (entityId === `Car` && button === `handbrake`) emit(`bang`) });"
    "on(`tick`, () => { if (tick % 30 === 0) emit(seats()[1].input.steer > 0 ? `left` : `right`) "
    "});"
    "bot(() => ({steer: Math.random() - 0.5}))'}}}}";

enum { MOST_IDS = 1 << 14 };

static struct {
    bool open[MOST_IDS];
    uint64_t bangs[4], others[4]; /* by fate */
} tally;

static void count(void *sim, const camber_prediction *news) {
    (void)sim;
    bool settles = news->fate == CAMBER_CONFIRMED || news->fate == CAMBER_CANCELLED;
    ck_assert(news->id < MOST_IDS && tally.open[news->id] == settles);
    tally.open[news->id] = news->fate == CAMBER_PREDICTED;
    const char *name = camber_text(camber_get(news->event, "name"));
    if (name[0])
        (strcmp(name, "bang") == 0 ? tally.bangs : tally.others)[news->fate]++;
}

static uint64_t play(const char *stream) {
    memset(&tally, 0, sizeof tally);
    simulation *sim =
        simulation_open(&(simulation_plan){GAME, stream, .seed = 3, .bots = 2, .round_trip = 0.2,
                                           .jitter = 0.01, .draws = true, .on_prediction = count});
    simulation_run(sim, 3);
    sim->presses_per_s = 2;
    simulation_run(sim, 20);
    sim->presses_per_s = 0;
    simulation_run(sim, 3);
    uint64_t presses = sim->presses_made[0];
    simulation_close(sim);
    ck_assert_uint_gt(presses, 20);
    return presses;
}

TEST(each_press_is_predicted_once_and_confirmed_while_guesses_about_rivals_are_cancelled) {
    uint64_t presses = play("mirror");
    ck_assert_uint_eq(tally.bangs[CAMBER_PREDICTED], presses);
    ck_assert_uint_eq(tally.bangs[CAMBER_CONFIRMED], presses);
    ck_assert_uint_eq(tally.bangs[CAMBER_CANCELLED] + tally.bangs[CAMBER_UNPREDICTED], 0);
    ck_assert_uint_gt(tally.others[CAMBER_CANCELLED], 5);
}

TEST(on_another_stream_every_event_is_unpredicted) {
    uint64_t presses = play("delta");
    ck_assert_uint_eq(tally.bangs[CAMBER_UNPREDICTED], presses);
    ck_assert_uint_eq(tally.bangs[CAMBER_PREDICTED] + tally.others[CAMBER_PREDICTED], 0);
}
