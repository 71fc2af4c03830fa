#include "tests/client/simulation.h"

#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "server/message/dispatch.h"
#include "tests/support/fixture.h"
#include "tests/support/test.h"

#define STEP_S 0.001
#define TURN_S 0.004 /* the server is woken this often, and by whatever arrives */
#define PATIENCE_S 30.0
#define LONG_GAP_S 0.13

/* An input spells a count of hundredths of a second, with much throttle and little of the rest. */
enum { THROTTLES = 64, BRAKES = 16, STEERS = 3, SPELLINGS = THROTTLES * BRAKES * STEERS };

double simulation_random(simulation *sim, double low, double high) {
    return low + (high - low) * wire_draw(&sim->random);
}

camber_client_info simulation_about(const simulation *sim) {
    return camber_session_about(sim->session, sim->clock);
}

/* ---- The age of an input ---- */

static camber_input input_spelling(double now) {
    long count = lround(now * 100) % SPELLINGS;
    return (camber_input){.throttle = (int8_t)(THROTTLES + count % THROTTLES),
                          .brake = (uint8_t)(count / THROTTLES % BRAKES),
                          .steer = (int8_t)(count / THROTTLES / BRAKES - 1)};
}

static double input_age(camber_input input, double now) {
    if (input.throttle < THROTTLES)
        return INFINITY;
    long count =
        ((input.steer + 1L) * BRAKES + input.brake) * THROTTLES + input.throttle - THROTTLES;
    return (double)((lround(now * 100) - count + SPELLINGS) % SPELLINGS) / 100;
}

/* ---- Events ---- */

static double event_tick(camber_value event) {
    return camber_number(camber_get(event, "tick"));
}

static bool simulation_excuses(const simulation *sim, camber_value event) {
    return event_tick(event) <= sim->owed_after;
}

static void buffer_drop(camber_buffer *buffer, size_t size) {
    buffer->size -= size;
    if (size)
        memmove(buffer->data, buffer->data + size, buffer->size);
}

static void simulation_match_events(simulation *sim) {
    size_t heard_at = 0, owed_at = 0;
    while (heard_at < sim->heard.size && owed_at < sim->owed.size) {
        camber_value heard = {sim->heard.data + heard_at}, owed = {sim->owed.data + owed_at};
        size_t size = camber_value_size(owed);
        if (size == camber_value_size(heard) && memcmp(heard.at, owed.at, size) == 0) {
            heard_at += size;
            sim->matched++;
        } else if (!simulation_excuses(sim, owed)) {
            ck_abort_msg("seed %d: heard %s, but was owed %s", (int)sim->plan.seed,
                         fixture_text(heard), fixture_text(owed));
        }
        owed_at += size;
    }
    buffer_drop(&sim->heard, heard_at);
    buffer_drop(&sim->owed, owed_at);
}

static void simulation_count_press(simulation *sim, camber_value event) {
    const char *car = camber_text(camber_get(event, "entityId"));
    if (strcmp(camber_text(camber_get(event, "type")), "button.pressed") == 0 &&
        camber_world_seat_of(sim->room->world, car) == 0)
        sim->presses_seen[strcmp(camber_text(camber_get(event, "button")), "rescue") == 0]++;
}

static void simulation_hear_witness(simulation *sim) {
    camber_buffer message = {0};
    for (camber_value said; (said = staged_next(sim->witness, &message)).at;)
        CAMBER_EACH (event, camber_get(said, "events")) {
            camber_put(&sim->owed, NULL, event.value);
            simulation_count_press(sim, event.value);
        }
    camber_buffer_free(&message);
    buffer_drop(&sim->witness->heard, sim->witness->read);
    sim->witness->read = 0;
}

/* ---- The game ---- */

static bool game_send(void *transport, const uint8_t *bytes, size_t size) {
    simulation *sim = transport;
    wire_send(&sim->up, bytes, size, sim->now, &sim->random);
    if (size > 100) {
        camber_buffer_clear(&sim->sent);
        ck_assert(pack_read(NULL, bytes, size, &sim->sent, NULL));
    }
    return true;
}

static void game_hear_event(void *context, camber_value event) {
    simulation *sim = context;
    camber_put(&sim->heard, NULL, event);
}

static void game_hear_message(void *context, camber_value message) {
    simulation *sim = context;
    sim->errors += strcmp(camber_text(camber_get(message, "type")), "error") == 0;
}

static void game_hear_snapshot(void *context, const camber_client_snapshot *snapshot) {
    simulation *sim = context;
    sim->report.gaps++;
    sim->report.long_gaps += sim->now - sim->snapshot_at >= LONG_GAP_S;
    sim->snapshot_at = sim->now;
    if (snapshot->has_lead)
        sim->report.most_lead = fmax(sim->report.most_lead, snapshot->lead);
}

static void simulation_sever(simulation *sim) {
    staged_hang_up(sim->driver);
    wire_cut(&sim->up);
    wire_cut(&sim->down);
}

void simulation_cut(simulation *sim) {
    simulation_sever(sim);
    sim->severed = true;
}

static void game_join(simulation *sim) {
    if (sim->plan.udp)
        client_datagrams_join(&sim->datagrams, sim->clock);
    else
        camber_session_join(sim->session, sim->clock);
}

static void game_read_datagrams(simulation *sim) {
    uint8_t bytes[DATAGRAM_BYTES];
    for (size_t size; (size = airway_receive(&sim->air_down, sim->now, bytes));)
        client_datagrams_receive(&sim->datagrams, bytes, size, sim->clock);
    client_datagrams_follow_welcome(&sim->datagrams, sim->clock);
}

static void game_flush(simulation *sim) {
    uint8_t bytes[DATAGRAM_BYTES];
    camber_buffer *unsent = &sim->datagrams.unsent;
    for (size_t size; (size = client_datagrams_write(&sim->datagrams, sim->clock, bytes));)
        airway_send(&sim->air_up, &sim->up, bytes, size, sim->now, &sim->random);
    if (unsent->size && camber_session_lives(sim->session, NULL))
        wire_send(&sim->up, unsent->data, unsent->size, sim->now, &sim->random);
    camber_buffer_clear(unsent);
}

static void game_stay_connected(simulation *sim) {
    camber_error error = {CAMBER_ENVIRONMENT, "the wire was cut"};
    if (sim->severed)
        camber_session_lose(sim->session, &error, sim->clock);
    if (camber_session_lives(sim->session, &error))
        return;
    double wait = camber_session_retry_wait(sim->session, sim->clock);
    ck_assert_msg(wait < INFINITY, "seed %d: %s", (int)sim->plan.seed, error.message);
    if (wait > 0)
        return;
    if (!sim->severed)
        simulation_sever(sim);
    sim->severed = false;
    sim->dialled = true;
    game_join(sim);
}

/* A key may go down and up several times between two frames, or stay down for seconds. */
static void game_press_keys(simulation *sim) {
    enum { MOMENTS = 4 };
    static const double holds_s[] = {0.02, 0.5};
    for (int moment = 0; moment < MOMENTS && (sim->presses_per_s > 0 || sim->buttons); moment++) {
        for (unsigned bit = 0; bit < COUNT_OF(holds_s); bit++) {
            bool down = sim->buttons >> bit & 1;
            double rate = down ? 1 / holds_s[bit] : sim->presses_per_s;
            if (simulation_random(sim, 0, 1) >= rate * sim->frame_s / MOMENTS)
                continue;
            sim->buttons ^= (uint16_t)(1U << bit);
            sim->presses_made[bit] += !down;
        }
        camber_session_hold(sim->session, sim->buttons);
    }
}

static void game_play_frame(simulation *sim) {
    camber_session *session = sim->session;
    size_t size;
    /* In two pieces, since a socket may cut a message anywhere. */
    for (const uint8_t *packet; (packet = wire_receive(&sim->down, sim->now, &size));) {
        size_t cut = (size_t)simulation_random(sim, 0, (double)size);
        camber_session_receive(session, packet, cut, sim->clock);
        camber_session_receive(session, packet + cut, size - cut, sim->clock);
    }
    if (sim->plan.udp)
        game_read_datagrams(sim);
    camber_session_tend(session, sim->clock);
    game_stay_connected(sim);
    game_press_keys(sim);
    if (camber_session_input_wait(session, sim->clock) == 0) {
        const camber_rollback *rollback = camber_session_rollback(session);
        camber_input input =
            sim->plan.races ? camber_bot_drive(&sim->mind, camber_rollback_predicted(rollback), 0)
                            : input_spelling(sim->now);
        input.buttons |= sim->buttons;
        uint64_t stamp = camber_session_drive(session, input, sim->clock);
        sim->report.lead_sum += (double)stamp - (double)room_tick(sim->room);
    }
    if (sim->plan.udp)
        game_flush(sim);
    if (sim->plan.draws && camber_session_latest(session))
        ck_assert_ptr_nonnull(camber_session_present(session, sim->clock)->car);
}

/* ---- The server ---- */

/* Returns whether anything arrived. */
static bool server_take_packets(simulation *sim) {
    camber_buffer arrived = {0};
    size_t size;
    for (const uint8_t *packet; (packet = wire_receive(&sim->up, sim->now, &size));)
        camber_buffer_append(&arrived, packet, size);
    size = arrived.size;
    if (size > 0)
        ck_assert_int_eq(write(sim->driver->socket, arrived.data, size), (ssize_t)size);
    camber_buffer_free(&arrived);
    bool any = size > 0;
    for (uint8_t bytes[DATAGRAM_BYTES]; (size = airway_receive(&sim->air_up, sim->now, bytes));
         any = true)
        ck_assert_int_eq(write(sim->datagram_socket, bytes, size), (ssize_t)size);
    return any;
}

static void server_turn(simulation *sim, double time) {
    uint64_t tick = room_tick(sim->room);
    staged_turn_at(sim->stage, sim->origin_ns + (uint64_t)(time * 1e9));
    if (room_tick(sim->room) != tick)
        sim->report.worst_age =
            fmax(sim->report.worst_age, input_age(sim->room->frame.inputs[0], sim->now));
    camber_buffer *said = &sim->driver->heard;
    if (said->size > 0)
        wire_send(&sim->down, said->data, said->size, sim->now, &sim->random);
    camber_buffer_clear(said);
    uint8_t bytes[DATAGRAM_BYTES + 1];
    for (ssize_t size;
         sim->plan.udp && (size = read(sim->datagram_socket, bytes, sizeof bytes)) > 0;)
        airway_send(&sim->air_down, &sim->down, bytes, (size_t)size, sim->now, &sim->random);
    if (sim->witness->heard.size > 0)
        simulation_hear_witness(sim);
}

static void server_run(simulation *sim) {
    if (sim->dialled) {
        server_turn(sim, sim->now); /* since a loop looks at the time before it accepts */
        staged_reconnect(sim->stage, sim->driver, dispatch_adopt);
        sim->dialled = false;
    }
    if (!server_take_packets(sim) && sim->now < sim->next_turn)
        return;
    sim->next_turn = sim->now + TURN_S;
    server_turn(sim, sim->now);
}

/* ---- Time ---- */

static void simulation_pass(simulation *sim, double seconds, bool serving) {
    for (long steps = lround(seconds / STEP_S); steps > 0; steps--) {
        sim->now += STEP_S;
        sim->clock += STEP_S * (1 + sim->drift);
        if (sim->now >= sim->next_frame && sim->now >= sim->frozen_until) {
            sim->next_frame = fmax(sim->next_frame + sim->frame_s, sim->now);
            game_play_frame(sim);
        }
        if (serving)
            server_run(sim);
    }
}

simulation_report simulation_run(simulation *sim, double seconds) {
    camber_client_info before = simulation_about(sim);
    sim->report = (simulation_report){.most_lead = -INFINITY};
    simulation_pass(sim, seconds, true);
    simulation_match_events(sim);
    camber_client_info after = simulation_about(sim);
    sim->report.inputs = after.inputs - before.inputs;
    sim->report.late_inputs = after.late_inputs - before.late_inputs;
    sim->report.corrections = after.own.count - before.own.count;
    return sim->report;
}

void simulation_excuse(simulation *sim, double seconds) {
    simulation_pass(sim, seconds, true);
    sim->owed_after = camber_session_latest(sim->session)->tick;
    camber_buffer_clear(&sim->heard);
}

void simulation_stop_server(simulation *sim, double seconds) {
    double stopped_at = sim->now;
    simulation_pass(sim, seconds, false);
    /* Depending on where it was stopped, it reads its sockets before or after it sees the time. */
    if (simulation_random(sim, 0, 1) < 0.5 && !sim->dialled && server_take_packets(sim))
        server_turn(sim, stopped_at);
}

uint64_t simulation_settle_events(simulation *sim) {
    double tick = (double)room_tick(sim->room);
    simulation_run(sim, 2);
    for (size_t at = 0; at < sim->owed.size;) {
        camber_value owed = {sim->owed.data + at};
        ck_assert_msg(event_tick(owed) > tick || simulation_excuses(sim, owed),
                      "seed %d: never heard %s", (int)sim->plan.seed, fixture_text(owed));
        at += camber_value_size(owed);
    }
    ck_assert(sim->heard.size == 0 || event_tick((camber_value){sim->heard.data}) > tick);
    return sim->matched;
}

/* ---- Opening ---- */

static void simulation_seat_witness(simulation *sim) {
    camber_buffer bytes = {0};
    pack_write(fixture_value("{'type': 'join', 'role': 'spectator', 'rate': 2, 'omit': ['cars',"
                             " 'slabs', 'patches', 'obstacles', 'triggers', 'props', 'race']}"),
               &bytes);
    pack_write(
        fixture_value("{'type': 'follow', 'car': '%s'}", camber_world_seat_id(sim->room->world, 0)),
        &bytes);
    sim->witness = staged_connect(sim->stage, dispatch_adopt);
    ck_assert_int_eq(write(sim->witness->socket, bytes.data, bytes.size), (ssize_t)bytes.size);
    camber_buffer_free(&bytes);
}

simulation *simulation_open(const simulation_plan *plan) {
    simulation *sim = calloc(1, sizeof *sim);
    ck_assert_ptr_nonnull(sim);
    wire way = {.delay = plan->round_trip / 2, .jitter = plan->jitter};
    *sim = (simulation){.up = way,
                        .down = way,
                        .frame_s = 1 / 59.94,
                        .plan = *plan,
                        .random = plan->seed * 0x9e3779b97f4a7c15U,
                        .stage = staged_open(NULL, NULL),
                        .clock = 5000.123};
    sim->stage->service.settings.grace_seconds = PATIENCE_S;
    camber_scene *scene = fixture_scene("%s", plan->scene);
    sim->room = staged_launch(sim->stage, scene, plan->bots + 1, plan->bots);
    camber_scene_release(scene);
    sim->origin_ns = UINT64_C(2000000000);
    sim->driver = staged_connect(sim->stage, dispatch_adopt);
    simulation_seat_witness(sim);

    camber_client_options options = {.stream = plan->stream,
                                     .resume_seconds = PATIENCE_S,
                                     .on_event = game_hear_event,
                                     .on_message = game_hear_message,
                                     .on_snapshot = game_hear_snapshot,
                                     .on_prediction = plan->on_prediction,
                                     .context = sim};
    if (plan->udp) {
        sim->datagram_socket = staged_open_datagrams(sim->stage);
        ck_assert(client_datagrams_create(&sim->datagrams, &options, NULL));
    }
    sim->session =
        plan->udp ? sim->datagrams.session : camber_session_create(&options, game_send, sim, NULL);
    ck_assert_ptr_nonnull(sim->session);
    sim->frozen_until = 0.1; /* so that the witness misses nothing */
    simulation_pass(sim, sim->frozen_until - STEP_S, true);
    game_join(sim);
    while (!simulation_about(sim).joined)
        simulation_pass(sim, STEP_S, true);
    sim->owed_after = camber_number(camber_get(camber_session_welcome(sim->session), "tick"));
    return sim;
}

void simulation_close(simulation *sim) {
    if (sim->plan.udp) {
        client_datagrams_free(&sim->datagrams);
        close(sim->datagram_socket);
    } else {
        camber_session_destroy(sim->session);
    }
    staged_close(sim->stage);
    wire_free(&sim->up);
    wire_free(&sim->down);
    camber_buffer_free(&sim->sent);
    camber_buffer_free(&sim->heard);
    camber_buffer_free(&sim->owed);
    free(sim);
}
