#include <math.h>

#include "proto/pack/pack.h"
#include "server/load/scenes.h"
#include "tests/support/allocation.h"
#include "tests/support/fixture.h"
#include "tests/support/stream_rig.h"
#include "tests/support/test.h"

enum { KINDS = 3 };

static void open_highway(rig_room *room) {
    rig_open(room, fixture_world(7, 8, "highway"));
}

static void receive_if_due(rig_client *client) {
    if (!stream_due(client->subscriber))
        return;
    rig_receive(client, NULL);
    rig_check_tables(client);
}

static uint32_t draw(uint64_t *state, uint32_t below) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(*state >> 33) % below;
}

/* Clients of every stream come, go, skip snapshots, restart and change cars at random ticks. */
static void churn(rig_room *room, uint32_t ticks) {
    static const double rates[] = {20, 20, 20, 7, 25};
    enum { CLIENTS = 9 };
    rig_client clients[CLIENTS] = {0};
    size_t events[KINDS] = {0};
    uint64_t seed = ticks;
    uint32_t seats = camber_world_seats(room->world);
    for (uint32_t tick = 0; tick < ticks; tick++, rig_step(room, 1)) {
        for (uint32_t i = 0; i < CLIENTS; i++) {
            rig_client *client = &clients[i];
            stream_kind kind = i < KINDS ? (stream_kind)i : STREAM_DELTA;
            if (client->subscriber && draw(&seed, 300) == 0) {
                rig_leave(client);
                *client = (rig_client){0};
            }
            if (!client->subscriber && draw(&seed, 20) > 0)
                continue;
            int seat = (int)draw(&seed, seats + 1) - 1;
            if (!client->subscriber)
                rig_join(client, room, (stream_options){kind, rates[draw(&seed, 5)], .seat = seat});
            if (draw(&seed, 200) == 0)
                stream_restart(client->subscriber);
            if (draw(&seed, 200) == 0)
                stream_follow(client->subscriber, client->options.seat = seat);
            size_t before = client->events;
            if ((tick + 40 * i) % 200 >= 30 && draw(&seed, 8) > 0)
                receive_if_due(client);
            events[kind] += client->events - before;
        }
    }
    for (uint32_t i = 0; i < CLIENTS; i++)
        rig_leave(&clients[i]);
    for (size_t kind = 0; kind < KINDS; kind++)
        ck_assert_uint_gt(events[kind], 10);
    rig_close(room);
}

TEST(whoever_joins_the_highway_at_any_tick_sees_the_server_s_state) {
    rig_room room;
    open_highway(&room);
    churn(&room, 1200);
}

TEST(whoever_joins_a_scrolling_road_at_any_tick_sees_the_server_s_state) {
    rig_room room;
    rig_open(&room, fixture_world(3, 2, "classic"));
    churn(&room, 600);
}

TEST(whoever_joins_a_race_at_any_tick_sees_the_server_s_state) {
    rig_room room;
    rig_open(&room, fixture_world(1, 4, "%s", rig_circuit));
    churn(&room, 2700);
}

TEST(whoever_joins_a_match_at_any_tick_sees_its_effects_shots_and_scores) {
    rig_room room;
    rig_open(&room,
             fixture_world(1, 4,
                           "{'Car': {'tags': ['player'], 'components': {'CarDrive': {}}}, 'Shot': "
                           "{'components': {'Pool': {}, 'Projectile': {}}}, 'Match': "
                           "{'components': {'Game': {'match': true, 'source': '%s'}}}}",
                           "on(`tick`, () => { const car = seats()[tick % 4]; if (tick % 7 === 0) "
                           "{ command(`car.effect`, {entityId: car, name: `e${tick % 3}`, seconds: "
                           "1}); command(`pool.spawn`, {pool: `Shot`, owner: car}) } "
                           "if (tick === 300) command(`seat.eliminate`, {entityId: car}); if (tick "
                           "=== 450) finish([[2, -7.5], [0, 0], 1]) })"));
    churn(&room, 600);
}

/* Its Vars change in every way, and come and go with pooled shots and with classes. */
static camber_world *restless_game_of(uint32_t seats) {
    return fixture_world(
        1, seats,
        "{'Car': {'tags': ['player'], 'components': {'CarDrive': {},"
        "  'Vars': {'n': 0, 'x': 0.5, 'on': true, 'word': '', 'bag': ['a', 'b'], 'far': [1, 2]}}},"
        " 'Tank': {'tags': ['class'], 'components': {'Vars': {'armour': [false, true]}}},"
        " 'Shot': {'components': {'Pool': {}, 'Projectile': {'seconds': 0.3}, 'Vars': {'n': 0}}},"
        " 'Match': {'components': {'Vars': {}, 'Game': {'source': '%s'}}}}",
        "on(`tick`, () => { const car = seats()[tick % 3], v = car.vars;"
        " v.n -= tick; v.x = Math.random(); v.on = !v.on; v.bag[tick % 2] = v.word;"
        " v.word = tick % 5 ? `ż${tick}` : ``; v.far[0] = tick % 4 ? -(2 ** 48) : 2 ** (tick % 70);"
        " if (tick % 7 === 0) command(`pool.spawn`, {pool: `Shot`, owner: car}).vars.n = tick;"
        " if (tick % 50 === 0) { command(`seat.leave`, {entityId: car});"
        "  command(`seat.take`, {entityId: car, class: tick % 100 ? `Tank` : ``}) } })");
}

static camber_world *restless_game(void) {
    return restless_game_of(3);
}

TEST(whoever_joins_a_game_at_any_tick_sees_its_exact_vars) {
    rig_room room;
    rig_open(&room, restless_game());
    churn(&room, 900);
}

/* Spread so that cars and hazards keep crossing the edge of what others are sent. */
static void churn_in_a_crowd(camber_world *world) {
    rig_room room;
    rig_open(&room, world);
    for (uint32_t seat = 2; seat <= camber_world_seats(world); seat++)
        fixture_command(&room.frame, "{'command': 'entity.move', 'entityId': 'Car#%u', 'z': %u}",
                        seat, seat * 30);
    churn(&room, 600);
    ck_assert(room.crowded);
}

TEST(whoever_joins_a_crowd_at_any_tick_sees_just_what_is_near_the_followed_car) {
    churn_in_a_crowd(fixture_world(7, 50, "highway"));
}

TEST(a_room_of_rules_1_may_become_crowded_while_it_is_watched) {
    camber_scene *scene = scenes_find(NULL, "highway", &(scene_options){.load.rules = 1}, NULL);
    camber_world *world = camber_world_create(scene, &(camber_world_options){.seats = 44}, NULL);
    camber_scene_release(scene);
    churn_in_a_crowd(world);
}

TEST(whoever_joins_a_crowded_game_at_any_tick_sees_the_vars_of_what_is_near) {
    churn_in_a_crowd(restless_game_of(52));
}

TEST(delta_is_within_a_centimetre_a_million_kilometres_out) {
    rig_room room;
    rig_open(&room, fixture_world(7, 1, "highway"));
    rig_client client;
    rig_join(&client, &room, (stream_options){.kind = STREAM_DELTA, .rate = 20});
    receive_if_due(&client);
    fixture_command(&room.frame, "{'command': 'entity.move', 'entityId': 'Car', 'z': 1e9}");
    for (int tick = 0; tick < 300; tick++) {
        rig_step(&room, 1);
        receive_if_due(&client);
    }
    const camber_entity *car = snapshot_tables_at(&client.decoder.snapshot, TABLE_CARS, 0);
    ck_assert_double_gt(car->z, 1e9 + 10);
    rig_leave(&client);
    rig_close(&room);
}

TEST(live_changes_reach_every_stream) {
    static const char *const commands[] = {
        ("{'command': 'set', 'entityId': 'Slick', 'component': 'SurfacePatch',"
         " 'props': {'surface': 'ice'}}"),
        "{'command': 'surfacePatch.enabled.set', 'entityId': 'Slick', 'enabled': false}",
        "{'command': 'entity.remove', 'entityId': 'Crate'}",
        ("{'command': 'entity.add', 'entityId': 'Łódź',"
         " 'components': {'Obstacle': {'center': [0, 0]}}}"),
        "{'command': 'seat.leave', 'entityId': 'Car#2'}",
        "{'command': 'game.emit', 'name': 'score', 'data': {'points': [1.5, 'x']}}",
        "{'command': 'seat.take', 'entityId': 'Car#2'}"};
    for (stream_kind kind = STREAM_PLAIN; kind <= STREAM_MIRROR; kind++) {
        rig_room room;
        rig_open(&room, fixture_world(1, 3, "%s", rig_circuit));
        rig_client client;
        rig_join(&client, &room, (stream_options){.kind = kind, .rate = 60});
        receive_if_due(&client);
        for (size_t i = 0; i < sizeof commands / sizeof *commands; i++) {
            fixture_command(&room.frame, "%s", commands[i]);
            rig_step(&room, 1);
            receive_if_due(&client);
            ck_assert_uint_gt(camber_count(client.decoder.events), 0);
            ck_assert_ptr_null(strstr(fixture_text(client.decoder.events), "command.refused"));
        }
        rig_leave(&client);
        rig_close(&room);
    }
}

TEST(delta_follows_every_change_to_a_road_at_rest) {
    static const char *const props[] = {
        "'segmentCount': 9",     "'segmentLength': 31", "'roadY': 2",
        "'roadThickness': 1",    "'curveAmplitude': 9", "'curveWavelength': 77",
        "'alignToCurve': false", "'recycleBehind': 99", "'scrollSpeed': 0.05",
        "'scrollSpeed': 0",      "'enabled': false",    "'enabled': true"};
    rig_room room;
    rig_open(&room, fixture_world(7, 2, "highway"));
    room.first_bot = 2;
    rig_client client;
    rig_join(&client, &room, (stream_options){.kind = STREAM_DELTA, .rate = 20, .seat = 1});
    for (size_t i = 0; i < sizeof props / sizeof *props; i++) {
        fixture_command(
            &room.frame,
            "{'command': 'set', 'entityId': 'Road', 'component': 'RoadTreadmill', 'props': {%s}}",
            props[i]);
        for (int tick = 0; tick < 30; tick++) {
            rig_step(&room, 1);
            receive_if_due(&client);
        }
    }
    rig_leave(&client);
    rig_close(&room);
}

TEST(each_client_gets_the_rate_that_it_asked_for_and_at_most_one_a_tick) {
    static const double rates[] = {0.5, 7, 20, 25, 60, 1000};
    for (size_t i = 0; i < sizeof rates / sizeof *rates; i++) {
        rig_room room;
        rig_open(&room, fixture_world(0, 1, "skidpad"));
        rig_client client;
        rig_join(&client, &room, (stream_options){.kind = STREAM_DELTA, .rate = rates[i]});
        rig_receive(&client, NULL);
        int count = 0;
        for (int tick = 0; tick < 240; tick++) {
            rig_step(&room, 1);
            for (; stream_due(client.subscriber); count++)
                rig_receive(&client, NULL);
        }
        ck_assert_double_eq(count, 4 * fmin(rates[i], 60));
        rig_leave(&client);
        rig_close(&room);
    }
}

TEST(a_lockstep_room_takes_one_snapshot_after_thousands_of_ticks_or_none) {
    static const uint32_t steps[] = {0, 1, 3000, 0, 1, 2, 1};
    for (stream_kind kind = STREAM_PLAIN; kind <= STREAM_MIRROR; kind++) {
        rig_room room;
        rig_open(&room, fixture_world(7, 2, "highway"));
        rig_client client;
        rig_join(&client, &room, (stream_options){.kind = kind, .rate = 20});
        for (size_t i = 0; i < sizeof steps / sizeof *steps; i++) {
            rig_step(&room, steps[i]);
            rig_receive(&client, NULL);
            rig_check_tables(&client);
        }
        ck_assert_uint_gt(client.events, 100);
        rig_leave(&client);
        rig_close(&room);
    }
}

TEST(a_new_run_starts_every_client_again) {
    rig_room room;
    open_highway(&room);
    rig_client clients[KINDS];
    for (stream_kind kind = STREAM_PLAIN; kind <= STREAM_MIRROR; kind++) {
        rig_join(&clients[kind], &room, (stream_options){.kind = kind, .rate = 20});
        rig_step(&room, 100);
        receive_if_due(&clients[kind]);
    }
    camber_world_destroy(room.world);
    room.world = fixture_world(1, 2, "%s", rig_circuit);
    stream_source_open(room.source, room.world, room.frame.inputs);
    for (size_t i = 0; i < KINDS; i++) {
        clients[i].events_from = room.events.bytes.size;
        ck_assert(stream_due(clients[i].subscriber));
    }
    for (int tick = 0; tick < 90; tick++, rig_step(&room, 1))
        for (size_t i = 0; i < KINDS; i++)
            receive_if_due(&clients[i]);
    for (size_t i = 0; i < KINDS; i++)
        rig_leave(&clients[i]);
    rig_close(&room);
}

TEST(a_client_past_its_backlog_is_overrun_and_holds_no_memory_back) {
    for (stream_kind kind = STREAM_PLAIN; kind <= STREAM_MIRROR; kind++) {
        rig_room room;
        rig_open(&room, fixture_world(0, 1, "skidpad"));
        camber_buffer_extend(&room.events.bytes, 4096); /* the rig must not allocate either */
        event_log_clear(&room.events);
        rig_client stalled;
        rig_client reader;
        rig_join(&stalled, &room, (stream_options){kind, 20, 0, .backlog_bytes = 20000});
        rig_join(&reader, &room, (stream_options){kind, 20, 0, .backlog_bytes = 20000});
        rig_receive(&stalled, NULL);
        size_t allocations = 0;
        for (int tick = 0; tick < 400; tick++) {
            fixture_command(&room.frame, "{'command': 'game.emit', 'name': 'n', 'data': '%0999d'}",
                            0);
            event_log_clear(&room.events);
            size_t before = allocation_count();
            rig_step(&room, 1);
            allocations += tick >= 100 ? allocation_count() - before : 0;
            reader.events_from = 0;
            rig_receive(&reader, NULL);
            if (tick < 5 || tick > 20)
                ck_assert(stream_overrun(stalled.subscriber) == (tick > 20));
        }
        ck_assert_uint_eq(allocations, 0);
        ck_assert(!stream_take(stalled.subscriber, NULL, &stalled.bytes));
        rig_leave(&stalled);
        rig_leave(&reader);
        rig_close(&room);
    }
}

TEST(feedback_rides_on_every_stream_and_extra_keys_on_plain) {
    rig_room room;
    open_highway(&room);
    rig_step(&room, 30);
    for (stream_kind kind = STREAM_PLAIN; kind <= STREAM_MIRROR; kind++) {
        rig_client client;
        rig_join(&client, &room, (stream_options){.kind = kind, .rate = 20});
        compact_feedback sent = {.tick = 28, .has_lead = true, .lead = -2.625, .late = 300};
        rig_receive(&client,
                    &(stream_notes){.input = &sent, .extra = fixture_value("{'sensors': [1, 2]}")});
        const compact_feedback *got = &client.decoder.feedback;
        ck_assert(client.decoder.has_feedback && got->has_lead);
        ck_assert(got->tick == 28 && got->lead == -2.625 && got->late == 300);
        if (kind == STREAM_PLAIN)
            assert_contains(fixture_text(camber_value_in(&client.message)),
                            "'input':{'tick':28,'lead':-2.625,'late':300},'sensors':[1,2]");
        sent.has_lead = false;
        rig_receive(&client, &(stream_notes){.input = &sent});
        ck_assert(client.decoder.has_feedback && !got->has_lead);
        rig_receive(&client, NULL);
        ck_assert(!client.decoder.has_feedback);
        rig_leave(&client);
    }
    rig_close(&room);
}

TEST(plain_clients_that_share_bytes_each_get_their_own_slabs) {
    rig_room room;
    open_highway(&room);
    rig_step(&room, 200);
    for (int seat = -1; seat < 3; seat++) {
        rig_client client;
        rig_join(&client, &room, (stream_options){.rate = 20, .seat = seat});
        rig_receive(&client, NULL);
        rig_check_tables(&client);
        rig_leave(&client);
    }
    rig_close(&room);
}

TEST(a_caller_may_save_a_mirror_s_state_itself) {
    rig_room room;
    open_highway(&room);
    rig_step(&room, 30);
    rig_client client;
    rig_join(&client, &room, (stream_options){.kind = STREAM_MIRROR, .rate = 20});
    rig_take(&client, NULL);
    stream_restart(client.subscriber);
    size_t at = 0;
    camber_buffer holed = {0};
    ck_assert(stream_take(client.subscriber, &(stream_notes){.state_at = &at}, &holed));

    camber_buffer state = {0};
    camber_world_save(room.world, true, &state);
    camber_buffer mended = {0};
    msgpack_packer packer = pack_into(&mended);
    camber_buffer_append(&mended, holed.data, at);
    msgpack_pack_bin_with_body(&packer, state.data, state.size);
    camber_buffer_append(&mended, holed.data + at, holed.size - at);
    ck_assert_uint_eq(mended.size, client.bytes.size);
    ck_assert_mem_eq(mended.data, client.bytes.data, mended.size);
    camber_buffer_free(&holed);
    camber_buffer_free(&state);
    camber_buffer_free(&mended);
    rig_leave(&client);
    rig_close(&room);
}

/* Bytes a second that the first seat's client takes, after its first snapshot. */
static double room_cost(const char *scene, stream_kind kind, uint32_t from_tick, uint32_t seconds) {
    rig_room room;
    rig_open(&room, fixture_world(7, 8, "%s", scene));
    rig_step(&room, from_tick);
    rig_client client;
    rig_join(&client, &room, (stream_options){.kind = kind, .rate = 20});
    rig_take(&client, NULL);
    size_t bytes = 0;
    for (uint32_t i = 0; i < 20 * seconds; i++) {
        rig_step(&room, 3);
        compact_feedback input = {camber_world_tick(room.world), true, 1.5, 0};
        rig_take(&client, &(stream_notes){.input = &input});
        bytes += client.bytes.size;
    }
    rig_leave(&client);
    rig_close(&room);
    return (double)bytes / seconds;
}

TEST(the_standard_room_stays_within_its_bytes) {
    ck_assert_double_le(room_cost("highway", STREAM_DELTA, 0, 10), 2700);
    ck_assert_double_le(room_cost("highway", STREAM_DELTA, 1800, 30), 2700);
    ck_assert_double_le(room_cost("highway", STREAM_MIRROR, 0, 10), 1500);
    ck_assert_double_le(room_cost("highway", STREAM_MIRROR, 1800, 30), 1500);
}

TEST(a_mirror_of_either_game_stays_within_its_bytes) {
    ck_assert_double_le(room_cost("karts", STREAM_MIRROR, 180, 30), 1500);
    ck_assert_double_le(room_cost("combat", STREAM_MIRROR, 180, 30), 1500);
}

TEST(sending_allocates_nothing_once_the_buffers_have_grown) {
    rig_room room;
    open_highway(&room);
    stream_subscriber *subscribers[KINDS];
    for (stream_kind kind = STREAM_PLAIN; kind <= STREAM_MIRROR; kind++)
        subscribers[kind] = stream_subscribe(room.source, &(stream_options){kind, .rate = 20});
    camber_buffer out = {0};
    size_t before = 0;
    for (int round = 0; round < 1400; round++) {
        before = round == 1200 ? allocation_count() : before;
        event_log_clear(&room.events);
        rig_step(&room, 3);
        for (size_t i = 0; i < KINDS; i++) {
            camber_buffer_clear(&out);
            ck_assert(stream_take(subscribers[i], NULL, &out));
        }
    }
    ck_assert_uint_eq(allocation_count(), before);
    for (size_t i = 0; i < KINDS; i++)
        stream_unsubscribe(subscribers[i]);
    camber_buffer_free(&out);
    rig_close(&room);
}

TEST(when_memory_runs_out_for_one_client_the_others_go_on) {
    for (stream_kind kind = STREAM_PLAIN; kind <= STREAM_MIRROR; kind++) {
        for (size_t successes = 0;; successes++) {
            rig_room room;
            rig_open(&room, fixture_world(1, 2, "%s", rig_circuit));
            rig_client other;
            rig_join(&other, &room, (stream_options){.kind = STREAM_DELTA, .rate = 20});
            rig_receive(&other, NULL);
            rig_step(&room, 1);

            camber_buffer out = {0};
            allocation_fail_after(successes);
            stream_subscriber *late =
                stream_subscribe(room.source, &(stream_options){kind, 20, .seat = 1});
            bool taken = late && stream_take(late, NULL, &out);
            bool failed = allocation_stop_failing();
            ck_assert(taken != failed && (taken || out.size == 0));

            rig_step(&room, 2);
            rig_receive(&other, NULL);
            rig_check_tables(&other);
            stream_unsubscribe(late);
            camber_buffer_free(&out);
            rig_leave(&other);
            rig_close(&room);
            if (!failed)
                break;
        }
    }
}

/* Feeds a fresh decoder `first`, unless it is absent, and then `bytes`. */
static bool decodes(camber_value first, const camber_buffer *bytes, camber_error *error) {
    decoder end;
    decoder_init(&end);
    camber_buffer message = {0};
    bool read = (!first.at || decoder_read(&end, first, error)) &&
                pack_read(NULL, bytes->data, bytes->size, &message, error) &&
                decoder_read(&end, camber_value_in(&message), error);
    camber_buffer_free(&message);
    decoder_free(&end);
    return read;
}

static void damage_each_stream(camber_world *(*make_world)(void)) {
    uint64_t seed = 1;
    for (stream_kind kind = STREAM_PLAIN; kind <= STREAM_MIRROR; kind++) {
        rig_room room;
        rig_open(&room, make_world());
        rig_step(&room, 200);
        rig_client client;
        rig_join(&client, &room, (stream_options){.kind = kind, .rate = 20});
        camber_buffer first = {0};
        camber_put(&first, NULL, rig_take(&client, NULL));
        size_t refused = 0;
        for (int message = 0; message < 2; message++) {
            camber_value before = message > 0 ? camber_value_in(&first) : (camber_value){0};
            camber_error error;
            ck_assert(decodes(before, &client.bytes, &error));
            for (int trial = 0; trial < 400; trial++) {
                uint8_t *byte = &client.bytes.data[draw(&seed, (uint32_t)client.bytes.size)];
                uint8_t flip = (uint8_t)(1 + draw(&seed, 255));
                *byte ^= flip;
                refused += !decodes(before, &client.bytes, &error);
                *byte ^= flip;
            }
            rig_step(&room, 60);
            rig_take(&client, NULL);
        }
        ck_assert_uint_gt(refused, 100);
        if (kind != STREAM_PLAIN) {
            camber_error error;
            ck_assert(!decodes((camber_value){0}, &client.bytes, &error));
            assert_contains(error.message, "came before");
        }
        camber_buffer_free(&first);
        rig_leave(&client);
        rig_close(&room);
    }
}

static camber_world *small_highway(void) {
    return fixture_world(7, 2, "highway");
}

TEST(decoders_refuse_damaged_bytes_safely) {
    damage_each_stream(small_highway);
    damage_each_stream(restless_game);
}
