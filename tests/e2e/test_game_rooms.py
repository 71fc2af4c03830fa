"""A game on the server: its Vars on the streams, first Vars, batches, and a script that fails."""

import json
import secrets
import struct

import pytest

from delta_reader import DeltaReader
from harness import camber, camber_json, camber_lines
from serving import ENDLESS_SPRINT, PAD, enter, eventually, fetch, refusal, rooms

OWN = {"ammo": 3, "x": 0, "item": "none", "hot": False, "splits": [0, 0.5]}
SOURCE = """
on("open", () => {
  entity("Match").vars.opened = entity("Match").vars.rounds + entity("Car").vars.ammo;
});
on("button.pressed", ({ entityId }) => {
  const { vars } = entity(entityId);
  vars.ammo -= 1;
  vars.x += 0.1;
  vars.item = `é${tick}`;
  vars.hot = !vars.hot;
  vars.splits[1] = 2 ** 60 * tick;
  const shot = command("pool.spawn", { pool: "shot", z: 50 });
  shot.vars.owner = entityId;
  after(0.1, "spent", { entityId: shot.id });
  emit("bang", { by: entityId });
  if (vars.ammo === 0) emit("empty", { entityId });
});
on("game.emit", ({ name, data }) => {
  if (name === "spent") command("pool.release", { entityId: data.entityId });
});
"""


def game(source=SOURCE, base=PAD):
    match = {"Game": {"source": source, "buttons": ["fire"]}, "Vars": {"rounds": 1, "opened": 0}}
    return base | {
        "Car": {"tags": ["player"], "components": {"CarDrive": {}, "Vars": OWN}},
        "Match": {"components": match},
        "Tank": {"tags": ["class"], "components": {"Vars": {"ammo": 20, "armour": 5}}},
        "Shot": {"components": {"Pool": {"name": "shot"}, "Velocity": {}, "Vars": {"owner": ""}}},
    }


def lockstep(scene=None, **more):
    return {"scene": scene or game(), "clock": "lockstep", **more}


def step(client, ticks=1, **more):
    client.send(type="input", ticks=ticks, **more)
    return client.until("snapshot")


# ---- Streams ----


def test_plain_and_delta_snapshots_have_the_same_exact_vars(serve):
    server = serve()
    driver, welcome, first = enter(server, create=lockstep())
    assert first["vars"] == {"Car": OWN, "Match": {"rounds": 1, "opened": 0}}
    watcher, _, message = enter(server, room=welcome["room"], role="spectator", stream="delta")
    reader = DeltaReader()
    assert reader.read(message)["vars"] == first["vars"]
    most = 0
    for tick in range(1, 30):
        plain = step(driver, buttons=["fire"] * (tick in (2, 4, 6)))
        assert reader.read(watcher.receive())["vars"] == plain["vars"]
        most = max(most, len(plain["vars"]))
    assert (most, len(plain["vars"])) == (5, 2)
    spent = {"ammo": 0, "x": 0.1 + 0.1 + 0.1, "item": "é6", "hot": True, "splits": [0, 6 * 2**60]}
    assert plain["vars"]["Car"] == spent
    late = enter(server, room=welcome["room"], role="spectator", stream="delta")[2]
    assert DeltaReader().read(late)["vars"] == plain["vars"]


def test_vars_that_stay_cost_a_delta_client_nothing(serve):
    server, sizes = serve(), []
    for scene in (game(""), PAD):
        client, _, _ = enter(server, create=lockstep(scene), stream="delta")
        for _ in range(3):
            client.send(type="input")
            message = client.receive()
        sizes.append(len(message[2]))
    assert sizes[0] == sizes[1]


def test_a_whole_variable_is_an_integer_whatever_its_name_and_omit_leaves_vars_out(serve):
    server = serve()
    scene = game() | {"speed": {"components": {"Vars": {"maxSpeed": 1}}}}
    client, welcome, _ = enter(server, create=lockstep(scene, vars={"speed": {"maxSpeed": 2}}))
    seen = step(client)
    (changed,) = [each["props"] for each in seen["events"] if "props" in each]
    numbers = seen["vars"]["Car"]["x"], seen["vars"]["speed"]["maxSpeed"], changed["maxSpeed"]
    assert [type(each) for each in numbers] == [int] * 3
    assert "vars" not in enter(server, room=welcome["room"], role="spectator", omit=["vars"])[2]


def test_in_a_crowd_a_delta_client_lacks_the_vars_of_what_is_far(serve):
    def post(z):
        return {"components": {"Obstacle": {"center": [9, z]}, "Vars": {"z": z}}}

    scene = game("") | {f"P{i}": post(10 * i + 5) for i in range(520)}
    message = enter(serve(), create=lockstep(scene), stream="delta")[2]
    assert set(DeltaReader().read(message)["vars"]) == {"Car", "Match"} | {
        f"P{i}" for i in range(30)
    }


def test_a_recording_shows_vars_and_a_diff_names_one(serve, tmp_path):
    server, runs = serve("--db", "runs.db"), []
    for ammo in (5, 6):
        client, welcome, _ = enter(server, create=lockstep(game("")), vars={"ammo": ammo})
        step(client, 3)
        runs.append(welcome["run"])
    server.stop()
    shown = json.loads(camber("replay", "show", "runs.db", "--run", runs[0], "--at", 2).stdout)
    assert shown["vars"]["Car"]["ammo"] == 5
    for run in runs:
        camber("replay", "export", "runs.db", "--run", run, "-o", f"{run}.db")
    assert "ammo" in camber("replay", "diff", *(f"{run}.db" for run in runs), status=1).stdout
    (tmp_path / "game.json").write_text(json.dumps(game()))
    assert camber_lines("run", "game.json", "--ticks", 1, "--trace")[-1]["vars"]["Car"] == OWN


# ---- First Vars ----


def test_first_vars_are_in_place_before_open_in_every_fresh_run(serve):
    create = lockstep(vars={"Match": {"rounds": 10}, "Car": {"ammo": 7, "hot": True}})
    client, _, _ = enter(serve(), create=create, vars={"ammo": 8, "armour": 6}, **{"class": "Tank"})
    for _ in range(2):
        seen = step(client)["vars"]
        assert seen["Match"] == {"rounds": 10, "opened": 18}
        assert seen["Car"] == OWN | {"ammo": 8, "armour": 6, "hot": True}
        assert step(client, buttons=["fire"])["vars"]["Car"]["ammo"] == 7
        client.send(type="reset")
        client.until("snapshot")


def test_a_posted_room_keeps_its_vars_for_a_rematch_and_a_seat_for_its_driver_alone(serve):
    server = serve()
    body = {"room": "r", "scene": game(base=ENDLESS_SPRINT), "vars": {"Match": {"rounds": 10}}}
    assert fetch(server, "/rooms", body | {"seats": 2}).status == 201
    director, _, _ = enter(server, room="r", role="director")
    driver, _, _ = enter(server, room="r", vars={"ammo": 8})
    driver.send(type="choose", **{"class": "Tank"})
    dressed = driver.until("snapshot", lambda each: "armour" in each["vars"].get("Car", {}))
    assert dressed["vars"]["Car"]["ammo"] == 8
    director.send(type="rematch")
    driver.until("welcome")
    assert driver.until("snapshot")["vars"]["Match"]["opened"] == 18
    driver.send(type="leave")
    driver.until("bye")
    assert enter(server, room="r")[2]["vars"]["Car"] == OWN


def test_a_change_of_class_sheds_none_of_the_first_vars_that_the_car_still_has(serve):
    join = {"create": {"scene": game(base=ENDLESS_SPRINT)}, "class": "Tank"}
    driver, _, _ = enter(serve(), vars={"ammo": 1, "armour": 2}, **join)
    driver.until("snapshot", lambda each: each["vars"].get("Car", {}).get("armour") == 2)
    driver.send(type="choose", **{"class": ""})
    plain = driver.until("snapshot", lambda each: "armour" not in each["vars"]["Car"])
    assert plain["vars"]["Car"] == OWN | {"ammo": 1}


@pytest.mark.parametrize(
    ("join", "complaint"),
    [
        ({"vars": {"amo": 1}}, 'vars.amo: is no variable here; the nearest is "ammo"'),
        ({"vars": {"ammo": "1"}}, "vars.ammo: must be a number"),
        ({"vars": {"splits": [1]}}, "vars.splits: must be a list of 2"),
        ({"vars": [1]}, "vars: must be a map"),
        ({"create": lockstep(vars={"Mach": {}})}, 'the nearest that has is "Match"'),
        ({"create": lockstep(vars={"Match": {"round": 2}})}, "vars.Match.round: is no variable"),
        ({"create": lockstep(vars={"Match": 2})}, "vars.Match: must be a map"),
        ({"sensors": {"vars": {"names": ["amo"]}}}, 'the nearest is "ammo"'),
        ({"sensors": {"vars": {"names": ["a"]}}, "create": {"rules": 1}}, 'unknown sensor "vars"'),
    ],
)
def test_a_wrong_variable_is_refused_at_once(serve, join, complaint):
    said = refusal(serve().connect(), {"type": "join", "create": lockstep()} | join)
    assert said["code"] == "invalid" and complaint in said["message"]


def test_with_a_secret_only_the_token_gives_a_car_its_vars(serve, tmp_path):
    (tmp_path / "secret").write_text(secrets.token_hex(32))
    server = serve("--secret-file", "secret")

    def token(own):
        words = "--sub", "ada", "--room", "*", "--create", "--vars", json.dumps(own)
        return camber("token", "--secret-file", "secret", *words).stdout.strip()

    join = {"type": "join", "create": lockstep(), "token": token({"ammo": 9})}
    assert refusal(server.connect(), join | {"vars": {"ammo": 99}})["code"] == "forbidden"
    said = refusal(server.connect(), join | {"token": token({"amo": 9})})
    assert said["message"].startswith("token: vars.amo: ")
    client, _, _ = enter(server, create=lockstep(), token=join["token"])
    assert step(client)["vars"]["Car"]["ammo"] == 9
    assert "vars" not in enter(server, token=join["token"])[2]  # the highway has none


# ---- Batches ----


def floats(packed):
    return list(struct.unpack(f"<{len(packed) // 4}f", packed))


def open_batch(client, **options):
    client.send({"type": "batch.create", "scene": game(), "buttons": ["fire"]} | options)
    return client.until("batch.created")


def tap(client, *held):
    """A tick with the button up, and then one in which these drivers hold it."""
    for buttons in ([0] * len(held), held):
        actions = b"".join(struct.pack("<4f", 0, 0, 0, each) for each in buttons)
        client.send(type="batch.step", actions=actions)
        reply = client.until("batch.stepped")
    return reply


def test_a_batch_senses_and_pays_for_a_games_events_and_vars(serve):
    client = serve().connect()
    names = ["ammo", "hot", "splits[1]", "item=none", "Match.opened"]
    reward = {"events": {"bang": {"by": 100}, "empty": 1000}, "vars": {"ammo": 2}}
    first = {"Car": {"ammo": 2}}
    sensors = {"vars": {"names": names}}
    open_batch(client, seats=2, sensors=sensors, reward=reward, vars=first, terminateOn=[])
    reply = tap(client, 1, 0)
    assert floats(reply["observations"]) == [1, 1, 1e10, 0, 3, 3, 0, 0.5, 1, 3]
    assert floats(reply["rewards"]) == [98, 0]
    assert floats(tap(client, 1, 1)["rewards"]) == [1098, 98]


@pytest.mark.parametrize(
    ("ending", "reason", "tick"),
    [("empty", "empty", 6), ({"var": "ammo", "atMost": 1}, "ammo", 4), ({"var": "hot"}, "hot", 2)],
)
def test_a_games_event_or_variable_ends_an_episode(serve, ending, reason, tick):
    client = serve().connect()
    open_batch(client, terminateOn=[ending], autoReset=False)
    ended = [each for _ in range(4) for each in tap(client, 1)["ended"]]
    assert [(each["reason"], each["tick"]) for each in ended] == [(reason, tick)]


@pytest.mark.parametrize(
    ("ending", "action"),
    [
        ("car.tookOff", 'command("car.impulse", { entityId, y: 2 })'),
        ("car.landed", 'command("car.impulse", { entityId, y: 2 })'),
        ("seat.eliminated", 'command("seat.eliminate", { entityId })'),
        ("seat.left", 'command("seat.leave", { entityId })'),
    ],
)
def test_what_a_game_does_to_a_bot_ends_no_episode(serve, ending, action):
    source = f"""on("tick", () => {{
      const entityId = tick === 2 ? "Car#2" : tick === 60 ? "Car" : null;
      if (entityId) {action};
    }});"""
    client = serve().connect()
    open_batch(client, scene=game(source), seats=2, bots=1, terminateOn=[ending], autoReset=False)
    client.send(type="batch.step", actions=bytes(16), ticks=120)
    (ended,) = client.until("batch.stepped")["ended"]
    assert ended["reason"] == ending and ended["tick"] >= 60


@pytest.mark.parametrize(("endings", "tick"), [(None, 200), (["race.over"], 210), ([], 210)])
def test_an_episode_ends_at_an_elimination_and_always_at_that_of_its_last_driver(
    serve, endings, tick
):
    scene = game("""on("tick", () => {
      const entityId = { 200: "Car", 210: "Car#2" }[tick];
      if (entityId) command("seat.eliminate", { entityId });
    });""")
    scene["Match"]["components"]["Game"]["match"] = True
    client = serve().connect()
    open_batch(client, scene=scene, seats=3, bots=1, terminateOn=endings)
    client.send(type="batch.step", actions=bytes(32), ticks=300)
    reply = client.until("batch.stepped")
    assert [(each["reason"], each["tick"]) for each in reply["ended"]] == [
        ("seat.eliminated", tick)
    ]
    assert reply["terminated"] == b"\1"


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"terminateOn": ["emty"]}, 'terminateOn: unknown event "emty"'),
        ({"terminateOn": [{"var": "ammo", "below": 1}]}, "terminateOn[0].below"),
        ({"terminateOn": [{"var": "item"}]}, "compare it, as in item=TEXT"),
        ({"reward": {"events": {"ban": 1}}}, 'names no event "ban"'),
        ({"reward": {"vars": {"Match.round": 1}}}, 'the nearest is "Match.rounds"'),
        ({"reward": {"vars": {"splits[2]": 1}}}, "from splits[0] to splits[1]"),
        ({"reward": {"vars": {"splits[": 1}}}, "must name a variable"),
        ({"sensors": ["vars"]}, "sensors.vars.names: must be a list"),
        ({"vars": {"Car": {"hot": 1}}}, "vars.Car.hot: must be true or false"),
    ],
)
def test_a_batch_refuses_a_name_that_its_game_lacks(serve, options, complaint):
    said = refusal(serve().connect(), {"type": "batch.create", "scene": game()} | options)
    assert complaint in said["message"]


# ---- A script that fails ----


def test_a_batch_tells_of_the_failures_of_each_step(serve):
    client = serve().connect()
    scene = game('on("tick", () => tick > 2 && tick < 6 && seats()[9].x);')
    assert "errors" not in open_batch(client, scene=scene, worlds=20, seeds=100)
    client.send(type="batch.step", actions=bytes(20 * 16), ticks=9)
    told = [
        [each[key] for key in ("world", "seed", "tick", "line", "count")]
        for each in client.until("batch.stepped")["errors"]
    ]
    assert told == [[world, 100 + world, 3, 1, 3] for world in range(16)]
    client.send(type="batch.step", actions=bytes(20 * 16))
    assert "errors" not in client.until("batch.stepped")


@pytest.mark.parametrize("handler", ['on("tick", ', "bot("])
def test_a_failing_script_is_logged_and_marked_once_and_its_room_goes_on(serve, handler):
    server = serve("--db", "runs.db")
    scene = game(f"\n{handler}() => entity(`Nobody${{tick}}`).x);")
    client, welcome, _ = enter(server, room="r", create=lockstep(scene, bots=1))
    assert step(client, 200)["tick"] == 200
    server.stop()
    assert 1 <= server.log.count("room r: game.error: line 2, column ") < 10
    (run,) = camber_json("replay", "list", "runs.db", "--run", welcome["run"])
    assert [(mark["tick"], mark["note"][:18]) for mark in run["marks"]] == [
        (1, "game.error: line 2")
    ]


def test_a_script_that_never_ends_leaves_its_neighbour_going(serve):
    server = serve("skidpad", "--threads", 1, "--max-load", 1)
    neighbour, _, _ = enter(server, rate=5)
    scene = game('const spin = () => { while (true) {} };\non("tick", spin);\nbot(spin);')
    enter(server, room="hog", rate=1, create={"scene": scene, "bots": 7})
    eventually(lambda: "room hog: game.error" in server.log)
    tick = rooms(server)["main"]["tick"]
    neighbour.until("snapshot", lambda each: each["tick"] > tick + 30)


def test_a_server_of_rules_1_refuses_a_bundled_game_and_does_not_just_drop_its_script(serve):
    server = serve("--rules", 1)
    refused = fetch(server, "/rooms", {"scene": "karts"})
    assert refused.status == 400
    assert "karts: under rules 1: Circuit.Game: unknown component" in refused.json["message"]
    assert fetch(server, "/rooms", {"scene": "karts", "rules": 2}).status == 201
