#include "core/world/event.h"
#include "tests/core/game/game_rig.h"

#include <stdio.h>

#define FIRE 4 /* the first button after the built-in ones */
#define ERROR "game.error"

static const char duel[] =
    "on(`button.pressed`, ({ entityId, button }) => {"
    "  const car = entity(entityId);"
    "  if (button !== `fire`) return;"
    "  const shot = command(`pool.spawn`, { pool: `shot`, x: car.x, z: car.z, yaw: car.yaw, speed: "
    "60 });"
    "  shot.vars.owner = car.id;"
    "  after(0.2 + Math.random(), `expire`, { entityId: shot.id });"
    "});"
    "on(`trigger.entered`, ({ entityId, triggerEntityId }) => {"
    "  const shot = entity(triggerEntityId);"
    "  if (!shot?.vars.owner || shot.vars.owner === entityId) return;"
    "  entity(entityId).vars.health -= 40;"
    "  emit(`hit`, { by: shot.vars.owner, car: entity(entityId) });"
    "  command(`pool.release`, { entityId: shot.id });"
    "});"
    "on(`game.emit`, ({ name, data }) => { if (name === `expire`) command(`pool.release`, data) })";

TEST(a_shot_leaves_in_the_tick_of_the_press_and_hurts_whom_it_hits) {
    GAME_RIG(r, 2, "", duel);
    rig_move(&r, "Car#2", 0, 12);
    r.frame.inputs[0].buttons = FIRE;
    rig_run(&r, 1);
    assert_near(rig_entity(&r, "shot:0").z, 1);
    rig_await(&r, "game.emit", 10);
    ck_assert_str_eq(fixture_text(camber_get(rig_event(&r, "game.emit", 0), "data")),
                     "{'by':'Car','car':'Car#2'}");
    assert_near(number_at(camber_world_vars(r.world, "Car#2"), "health"), 60);
    assert_near(number_at(camber_world_vars(r.world, "Car"), "health"), 100);
    ck_assert(!rig_has(&r, "shot:0"));
    rig_run(&r, 120);
    ck_assert_uint_eq(rig_events(&r, "game.emit") + rig_events(&r, ERROR),
                      1); /* its timer went too */
}

TEST(a_game_goes_on_alike_from_a_copy_or_a_save_of_any_tick) {
    GAME_RIG(r, 2, "", duel);
    camber_world *copy = camber_world_clone(r.world);
    for (int tick = 0; tick < 300; tick++) {
        camber_buffer saved = {0};
        camber_world_save(r.world, true, &saved);
        camber_world *restored = camber_world_restore(NULL, saved.data, saved.size, NULL);
        ck_assert(restored && camber_world_copy(copy, r.world));
        r.frame.inputs[tick / 50 % 2].buttons = tick % 23 < 3 ? FIRE : 0;
        camber_world_step(restored, &r.frame, NULL);
        camber_world_step(copy, &r.frame, NULL);
        rig_run(&r, 1);
        ck_assert(camber_world_hash(restored) == camber_world_hash(r.world) &&
                  camber_world_hash(copy) == camber_world_hash(r.world));
        camber_world_destroy(restored);
        camber_buffer_free(&saved);
    }
    ck_assert(rig_events(&r, "game.emit") > 5 && !rig_events(&r, ERROR));
    camber_world_destroy(copy);
}

TEST(handlers_run_in_the_order_of_events_and_then_of_the_source) {
    GAME_RIG(r, 1, "",
             "on(`tick`, (e) => { console.log(e.type, tick); if (tick === 1) emit(`c`) });"
             "on(`game.emit`, ({ name }) => { console.log(1, name); if (name === `a`) emit(`d`) });"
             "on(`game.emit`, ({ name }) => console.log(2, name));"
             "on(`start`, () => console.log(`start`));"
             "on(`open`, () => { console.log(`open`); emit(`b`) })");
    rig_do(&r, "{'command': 'game.emit', 'name': 'a'}");
    assert_log("open|1 a|2 a|1 b|2 b|1 d|2 d|start|tick 1|1 c|2 c");
    rig_run(&r, 1);
    assert_log("tick 2");
}

TEST(with_a_race_start_comes_when_the_countdown_ends) {
    GAME_RIG(r, 1, ", 'R': {'components': {'Race': {'countdownSeconds': 2}}}",
             "on(`open`, () => console.log(race.phase)); on(`start`, () => console.log(seconds, "
             "race.phase))");
    rig_run(&r, 300);
    assert_log("countdown|2 running");
}

TEST(timers_fire_in_the_order_of_their_times_and_then_of_their_setting) {
    GAME_RIG(
        r, 1, "",
        "on(`open`, () => { after(1, `c`); after(0.5, `a`, [1]); after(0.5, `b`); after(0, `z`) });"
        "on(`game.emit`, (e) => console.log(e.tick, e.name, e.data))");
    rig_run(&r, 100);
    assert_log("2 z undefined|31 a [ 1 ]|31 b undefined|61 c undefined");
}

TEST(a_script_hears_each_type_of_event_as_a_listener_does_and_hearing_changes_nothing) {
    size_t kinds = 0;
    uint64_t hash = 0;
    for (event_id id = 0; id < EVENT_COUNT; id++) {
        char source[256];
        snprintf(source, sizeof source, "on(`%s`, () => { entity(`Match`).vars.kills++ })",
                 event_types[id].name);
        RIG(heard, 2,
            GAME_SCENE(
                ", 'Road': {'components': {'RoadTreadmill': {'player': 'Car', 'scrollSpeed': 0, "
                "'verge': 'wall'}}}, 'Flow': {'components': {'RoadSpawner': {'player': 'Car', "
                "'trafficPool': 'shot', 'enemyChance': 0, 'trafficSpeed': 1}}}"),
            source);
        camber_world *unheard = camber_world_clone(heard.world);
        heard.frame.inputs[0] = heard.frame.inputs[1] = camber_input_of(1, 0, 0.01);
        for (int tick = 0; tick < 600; tick++)
            camber_world_step(unheard, &heard.frame, NULL);
        rig_run(&heard, 600);
        size_t count = rig_events(&heard, event_types[id].name);
        assert_near(number_at(camber_world_vars(unheard, "Match"), "kills"), (double)count);
        ck_assert_uint_eq(camber_world_hash(unheard), camber_world_hash(heard.world));
        ck_assert(count || !hash || hash == camber_world_hash(unheard));
        hash = count ? hash : camber_world_hash(unheard);
        kinds += count > 0;
        camber_world_destroy(unheard);
    }
    ck_assert_uint_ge(kinds, 8);
}

TEST(a_handler_that_fails_stops_there_and_the_others_go_on) {
    GAME_RIG(r, 1, "",
             "on(`open`, () => {\\n  console.log(1)\\n  entity(`Nobody`).vars.health = 0\\n  "
             "console.log(2)\\n});"
             "on(`open`, () => console.log(3))");
    rig_run(&r, 2);
    assert_log("1|3");
    ck_assert_str_eq(fixture_text(rig_event(&r, ERROR, 0)),
                     "{'type':'game.error','tick':1,'message':'cannot read \\'vars\\' of "
                     "null','line':3,'column':20}");
}

TEST(a_reset_pays_for_the_road_that_it_searches) {
    static const char resets[] = "on(`tick`, () => { for (let i = 0; i < 200; i++) "
                                 "command(`car.reset`, { entityId: `Car` }) })";
    GAME_RIG(open, 1, "", resets);
    rig_run(&open, 1);
    ck_assert_uint_eq(rig_events(&open, "car.reset"), 200);
    GAME_RIG(blocked, 1,
             ", 'Block': {'components': {'Pool': {}, 'Obstacle': {'halfWidth': 100, 'halfDepth': "
             "5000}}}",
             resets);
    rig_do(&blocked, "{'command': 'pool.spawn', 'pool': 'Block'}");
    ck_assert_uint_lt(rig_events(&blocked, "car.reset"), 250000 / (288 * 10)); /* a place a row */
    assert_contains(text_at(rig_event(&blocked, ERROR, 0), "message"), "used up its work");
}

TEST(handlers_and_surfaces_that_set_each_other_off_stop_within_a_few_rounds) {
    GAME_RIG(r, 1, ", 'Oil': {'components': {'MeshPrimitive': {}, 'SurfacePatch': {}}}",
             "const flip = (enabled) => () => command(`surfacePatch.enabled.set`, { enabled }); "
             "on(`surfacePatch.entered`, flip(false)); on(`surfacePatch.exited`, flip(true))");
    rig_run(&r, 1);
    ck_assert_uint_eq(rig_events(&r, "component.changed"), 1 + 250000 / 20000 + 1);
    ck_assert_uint_eq(rig_events(&r, ERROR), 1);
}

TEST(what_runs_away_ends_in_its_tick_with_one_error_that_says_why) {
    static const char *const cases[][2] = {
        {"on(`tick`, () => { for (;;) {} })", "used up its work"},
        {"const f = () => f(); on(`tick`, f)", "nest too deep"},
        {"on(`tick`, () => { const a = []; for (;;) a.push(a) })", "may make 16384 items"},
        {"on(`tick`, () => { let s = `x`; for (;;) s += s })", "may make 16384 items"},
        {"on(`tick`, () => Array.from({ length: 1e9 }))", "may make 16384 items"},
        {"on(`tick`, () => emit(`a`)); on(`game.emit`, () => { emit(`a`); emit(`a`) })",
         "used up its work"},
        {"const big = `x`.repeat(3000); on(`tick`, () => { for (let i = 0; i < 99; i++) emit(`a`, "
         "big) }); on(`game.emit`, () => {})",
         "too many events"},
        {"on(`tick`, () => { for (;;) after(99, `x`, `x`.repeat(3000)) })",
         "timers that are waiting"},
        {"on(`tick`, () => { const a = []; a.push(a); emit(`a`, a) })", "may nest 16 deep"},
        {"const seen = []; on(`tick`, () => seen.push(1))", "top level made cannot change"},
        {"const next = ((n) => () => n++)(0); on(`tick`, next)", "top level made cannot change"},
        {"on(`tick`, () => on(`tick`, () => {}))", "at the top level"},
        {"on(`tick`, () => { seats()[0].x = 1 })", "with a command"},
        {"on(`tick`, () => seats()[0].health)", "write .vars.health"},
        {"on(`tick`, () => command(`entity.move`, { entityId: `Car`, x: 0 / 0 }))", "x is NaN"},
        {"const a = { pool: `shot`, ownr: 1 }; on(`tick`, () => command(`pool.spawn`, a))",
         "pool.spawn has no argument \"ownr\"; the nearest known name is \"owner\""},
        {"on(`tick`, () => finish(seats().map((car) => ({ entityId: car, points: 1 }))))",
         "ranking[0]: has the unknown key \"points\""},
        {"on(`tick`, () => command(`car.reset`))", "needs \"entityId\""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        GAME_RIG(r, 1, "", cases[i][0]);
        rig_run(&r, 2);
        ck_assert_msg(rig_events(&r, ERROR) == 2, "%s", cases[i][0]);
        const char *message = text_at(rig_event(&r, ERROR, 0), "message");
        ck_assert_msg(strstr(message, cases[i][1]), "%s: %s", cases[i][0], message);
    }
}

TEST(a_command_gives_what_it_made_and_null_if_it_is_refused) {
    GAME_RIG(r, 1, "",
             "on(`open`, () => {"
             "  const a = command(`pool.spawn`, { pool: `shot`, z: 5 }), born = a.generation;"
             "  a.vars.owner = `me`;"
             "  console.log(a === entity(`shot:0`), a.pool, command(`pool.release`, { entityId: a "
             "}), a.active, a.vars.owner);"
             "  console.log(command(`pool.release`, { entityId: a }), entity(`shot:0`));"
             "  const b = command(`pool.spawn`, { pool: `shot` });"
             "  console.log(b.id, b.generation > born, b.vars, a === b);"
             "  a.id"
             "})");
    rig_run(&r, 1);
    assert_log("true shot undefined false me|null null|shot:0 true { owner: '' } false");
    ck_assert(strstr(text_at(rig_event(&r, ERROR, 0), "message"), "has gone"));
}

TEST(a_script_reads_entities_and_the_road) {
    GAME_RIG(
        r, 2,
        ", 'T': {'components': {'Track': {'points': [{'x': 0, 'z': 0}, {'x': 0, 'z': 500}]}, "
        "'Race': {}}}",
        "const LENGTH = road.length;"
        "on(`game.emit`, () => {"
        "  const { id, tags, z, along, input, standing, props, seat } = seats()[1];"
        "  console.log(id, seat, tags, Math.round(z), Math.round(along), { ...input }, "
        "standing.position);"
        "  console.log(props.CarDrive.maxSpeed, props.Trigger, tagged(`player`), near(0, 100, 3));"
        "  console.log(Math.round(LENGTH), road.closed, road.at(50, 2).x, road.gap(9, 4))"
        "})");
    r.frame.inputs[1] = camber_input_of(0, 1, -1);
    r.frame.inputs[1].buttons = FIRE;
    rig_move(&r, "Car#2", 0, 100);
    rig_do(&r, "{'command': 'game.emit', 'name': 'look'}");
    assert_log(
        "Car#2 1 [ 'player' ] 100 100 { throttle: 0, brake: 1, steer: -1, buttons: [ 'fire' ] } 1|"
        "30 undefined [ Car, Car#2 ] [ Car#2 ]|500 false -2 -5");
}

TEST(a_bots_handler_presses_buttons_and_may_steer_but_changes_nothing) {
    GAME_RIG(
        r, 2, "",
        "bot((car, { throttle }) => car.seat ? { throttle: -throttle } : { buttons: [`fire`] });"
        "bot((car) => { car.vars.health = 0 })");
    uint64_t hash = camber_world_hash(r.world);
    camber_input first = camber_bot_drive(&r.bots[0], r.world, 0);
    camber_input second =
        camber_bot_drive_heard(&r.bots[1], r.world, 1, &(camber_listener){rig_hear, &r.events});
    ck_assert(first.buttons == FIRE && first.throttle > 0 && !second.buttons &&
              second.throttle <= 0);
    ck_assert_uint_eq(camber_world_hash(r.world), hash);
    ck_assert(strstr(text_at(rig_event(&r, ERROR, 0), "message"), "can change nothing"));
    r.bot_count = 1;
    rig_run(&r, 60);
    ck_assert_str_eq(rig_types(&r, "button."), "button.pressed");
}

TEST(a_misspelt_name_is_refused_at_load_with_its_place_and_the_nearest) {
    static const char *const cases[][2] = {
        {"on(`trigger.enterd`, () => {})",
         "1: no event is called \"trigger.enterd\"; the nearest known name is \"trigger.entered\""},
        {"const f = () => command(`pool.spwn`)",
         "25: no command is called \"pool.spwn\"; the nearest known name is \"pool.spawn\""},
        {"const f = () => command(`pool.spawn`, { pool: `sht` })",
         "47: no pool is called \"sht\"; the nearest known name is \"shot\""},
        {"const f = () => command(`car.reset`, { entityID: 1 })", "\"entityId\""},
        {"const f = (e) => e.button === `fier`",
         "31: no button is called \"fier\"; the nearest known name is \"fire\""},
        {"const f = (button) => { switch (button) { case `fier`: } }", "\"fire\""},
        {"const f = (c) => c.input.buttons.includes(`fier`)", "\"fire\""},
        {"bot(() => ({ buttons: tick ? [`fier`] : [] }))", "\"fire\""},
        {"const f = (c) => c?.vars.helth",
         "26: no variable is called \"helth\"; the nearest known name is \"health\""},
        {"const f = (c) => { const { helth } = c.vars }", "\"health\""},
        {"const f = () => command(`set`, { component: `Vars`, props: { helth: 1 } })",
         "\"health\""},
        {"const f = () => command(`set`, { component: `CarDrive`, props: { gripp: 1 } })",
         "\"grip\""},
        {"const f = () => entty(`Car`)", "\"entity\""},
        {"const f = () => command(`pool.spawn`, { ownr: 1 })", "41: pool.spawn has no argument"},
        {"const f = () => command(`pool.spawn`, { vars: {} })", "the entity that it returns"},
        {"const f = () => finish([{ id: `Car` }])", "names are \"entityId\", \"score\""},
        {"const f = (c) => c.vars.fuel", "the known names are \"kills\", \"health\", "},
        {"const f = (c) => { const own = c.vars; own.helth }", "\"health\""},
        {"const f = (c) => c.props.Vars.helth", "\"health\""},
        {"const f = (c) => c.props.CarDriv", "\"CarDrive\""},
        {"const f = (c) => c.props.CarDrive?.maxSped", "\"maxSpeed\""},
        {"const f = () => command(`set`, { component: `Var` })", "\"Vars\""},
        {"const f = ({ button: b }) => b === `fier`", "\"fire\""},
        {"const f = ({ button }) => [`fier`].includes(button)", "\"fire\""},
        {"bot(() => ({ buttons: tick > 1 && [`fier`] }))", "\"fire\""},
        {"const f = () => race?.phse", "\"phase\""},
        {"const f = () => banana", "\"banana\"; declare it"},
        {"on(`contact`, () => {})", "the nearest known name is \"car.contact\""},
        {"on(`wreck`, () => emit(`wreck`))", "\"wreck\" is the game's own event"},
        {"on(`car.contact`, ({ entityID }) => {})", "22: this event has no key \"entityID\""},
        {"on(`car.reset`, (e) => [1].map(() => e?.car))", "names are \"entityId\", \"reason\""},
        {"on(`car.reset`, f); function f(e) { const { reasn } = e }", "is \"reason\""},
        {"const f = ({ seconds }) => {}; on(`tick`, f)", "no key \"seconds\""},
        {"on(`pool.acquired`, (e) => e.entityid)", "is \"entityId\""},
        {"on(`game.emit`, (e) => e.name === `respawn` && after(1, `respwan`))",
         "57: no handler looks for the timer \"respwan\"; the nearest known name is \"respawn\""},
        {"const car = entity(`Car`)", "the top level has no world yet"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *message = game_rig_refusal(cases[i][0]);
        ck_assert_msg(strstr(message, "Match.Game.source: line 1, column ") &&
                          strstr(message, cases[i][1]),
                      "%s", message);
    }
}

TEST(of_several_faults_the_one_that_stands_first_is_told) {
    static const char *const faults[] = {
        "on(`tik`, () => {})",       "{ const f = (c) => c.vars.helth }",
        "{ const f = () => entty }", "let changing = 1",
        "on(`tick`, (e) => e.tik)",  "{ const f = () => [].mapp() }"};
    for (size_t first = 0; first < COUNT_OF(faults); first++) {
        char source[512], *end = source;
        for (size_t i = 0; i < COUNT_OF(faults); i++)
            end = text_append(text_append(end, faults[(first + i) % COUNT_OF(faults)]), ";\\n");
        const char *message = game_rig_refusal(source);
        ck_assert_msg(strstr(message, "source: line 1, "), "%s: %s", faults[first], message);
    }
}

TEST(a_name_that_only_looks_wrong_is_let_through) {
    GAME_RIG(
        r, 1, "",
        "const either = (e) => e.lap ?? e.reason; on(`race.lap`, either); on(`car.reset`, either);"
        "on(`car.reset`, (e) => seats().map((e) => e.x));"
        "on(`pool.acquired`, ({ owner, colour }) => {});"
        "on(`component.changed`, (e) => e.props.maxSpeed + `vars`.length);"
        "function a(car) { const v = car.vars; return v.health } function b(v) { return v.x }"
        "on(`open`, ({ tick }) => { after(0, `ring`, { bell: tick }); emit(`rings`) });"
        "const TIMERS = { ring: (bell) => console.log(bell) };"
        "on(`game.emit`, (e) => { const { name } = e; e = e.data; TIMERS[name]?.(e.bell) })");
    rig_run(&r, 2);
    assert_log("1");
}

TEST(a_wrong_key_of_a_bots_answer_is_named) {
    GAME_RIG(r, 1, "", "bot(() => ({ button: [`fire`] }))");
    camber_bot_drive_heard(&r.bots[0], r.world, 0, &(camber_listener){rig_hear, &r.events});
    ck_assert_str_eq(text_at(rig_event(&r, ERROR, 0), "message"),
                     "in what a bot's handler returns: button: unknown key; the nearest known name "
                     "is \"buttons\"");
}
