"""Leaderboards and ghosts."""

import copy
import json
import math
import random
import sqlite3
import subprocess
import time
from contextlib import closing
from pathlib import Path

import msgpack
import pytest

from harness import ROOT, camber, camber_json, camber_lines, command
from made_up_races import BOARD, Race, write
from serving import enter, eventually, fetch, rooms
from test_access import SECRET, mint
from trials import DASH, RADIUS, ask, dash, finish, from_the_manual, go, line_up, ring


def ranking(board):
    return [(each["rank"], each["name"], each["seconds"]) for each in board["entries"]]


def changed(scene, entity, component, **props):
    scene = copy.deepcopy(scene)
    parts = scene.setdefault(entity, {"components": {}})["components"]
    parts[component] = parts.get(component, {}) | props
    return scene


def test_drivers_are_ranked_by_their_best_time_and_bots_are_not(serve):
    server = serve()
    tries = [("Ada", 0.5), ("Bob", 0.8), ("Ada", 1), ("Cy", 0.6), ("Ada", 0.7), ("", 1)]
    rows = [dash(server, throttle, name=name) for name, throttle in tries]
    client, welcome = line_up(server, {"seats": 2, "bots": 1}, name="Dee")
    rows += [each for each in finish(client, 0.4)["results"] if not each["bot"]]
    best = {}
    for row in sorted((each for each in rows if each["name"]), key=lambda each: each["seconds"]):
        best.setdefault(row["name"], row["seconds"])
    expected = [(rank, *each) for rank, each in enumerate(best.items(), 1)]
    assert len(expected) == 4
    assert rooms(server)[welcome["room"]]["board"] == welcome["board"] == rows[0]["board"]
    for by in ("lap", "race"):
        assert ranking(ask(server, "/leaderboard", board=welcome["board"], by=by)) == expected

    client.send(type="leaderboard", around="me", limit=2, id="x")
    told = client.until("leaderboard")
    assert (told["me"]["name"], told["total"], len(told["entries"])) == ("Dee", 4, 2)
    assert told["me"] in told["entries"]
    query = {"board": welcome["board"], "around": "me", "name": "Dee", "limit": 2}
    assert told == ask(server, "/leaderboard", **query) | {"type": "leaderboard", "id": "x"}


def test_a_board_goes_by_what_the_scene_computes(serve):
    server = serve()

    def board(scene=DASH, own=None, **create):
        client, welcome = line_up(server, {"scene": scene, **create}, vars=own)
        client.close()
        return welcome["board"]

    painted = changed(DASH, "Car", "MeshPrimitive", color="#123456", primitive="sphere")
    painted = changed(painted, "Pines", "TrackScatter")
    assert board() == board(painted) == board(seed=9, seats=3, bots=1, label="x")
    wider = copy.deepcopy(DASH)
    wider["Strip"]["components"]["Track"]["points"][1]["width"] = 11
    game = changed(DASH, "Car", "Vars", a=0, b=0)
    game = changed(game, "Strip", "Game", source='on("open", () => {});')
    lucky = changed(game, "Strip", "Game", source='on("open", () => { Math.random(); });')
    others = [
        board(),
        board(rules=1),
        board(wider),
        board(changed(DASH, "Car", "CarDrive", maxSpeed=31)),
        board(changed(DASH, "Strip", "Race", distance=3)),
        board(game),
        board(changed(game, "Car", "Vars", a=1)),
        board(game, vars={"Car": {"a": 2}}),
        board(game, own={"a": 3, "b": 4}),
        board(lucky, seed=1),
        board(lucky, seed=2),
        board("circuit", seed=1),
        board("circuit", seed=2),
    ]
    assert len(set(others)) == len(others)
    assert board(game, own={"b": 4, "a": 3}) == others[8]
    assert ask(server, "/leaderboard", scene="circuit", seed=2)["board"] == others[-1]
    inline = json.loads((ROOT / "server/scenes/circuit.json").read_text())
    assert board(inline, seed=2) == others[-1]

    row = dash(server, create={"scene": game}, name="Ada", vars={"a": 3, "b": 4})
    assert [
        ask(server, "/leaderboard", board=each)["total"] for each in (others[5], others[8])
    ] == [0, 1]
    assert row["board"] == others[8]


def test_each_class_has_a_board_of_its_own(serve):
    server = serve()
    scene = DASH | {"Truck": {"tags": ["class"], "components": {"CarDrive": {"acceleration": 5}}}}
    plain = dash(server, create={"scene": scene}, name="Ada")
    client, _ = line_up(server, {"scene": scene}, name="Ada", **{"class": "Truck"})
    (truck,) = finish(client)["results"]
    assert truck["class"] == ask(server, "/results")["matches"][1]["results"][0]["class"] == "Truck"
    board = ask(server, "/leaderboard", board=plain["board"])
    assert (ranking(board), board["classes"]) == ([(1, "Ada", plain["seconds"])], ["", "Truck"])
    client.send(type="leaderboard")
    assert ranking(client.until("leaderboard")) == [(1, "Ada", truck["seconds"])]


def test_with_a_secret_accounts_are_ranked_and_a_player_sees_only_their_own(serve):
    Path("secret").write_bytes(SECRET)
    server = serve("--secret-file", "secret")
    ada, bob = (mint(sub=each, room="*", create=True) for each in ("ada", "bob"))
    for token, name, throttle in ((ada, "Old", 0.3), (ada, "Same", 1), (bob, "Same", 0.6)):
        board = dash(server, throttle, token=token, name=name)["board"]
    seen = ask(server, "/leaderboard", mint(runs=True), board=board)["entries"]
    assert sorted(each["account"] for each in seen) == ["ada", "bob"]
    own = ask(server, "/leaderboard", bob, board=board, around="me")
    assert own["entries"] == [
        each if each["account"] == "bob" else each | {"account": None} for each in seen
    ]
    assert own["me"]["account"] == "bob"
    assert fetch(server, f"/leaderboard?board={board}").status == 401
    assert fetch(server, f"/leaderboard?board={board}&account=ada", token=bob).status == 403
    rival = next(each for each in seen if each["account"] == "ada")
    assert "ada" not in ask(server, "/ghost", bob, entry=rival["entry"]).values()


def test_every_span_page_and_neighbourhood_agrees_with_a_plain_sort(serve):
    dice = random.Random(5)
    start, accounts = 1_790_000_000, [f"p{each}" for each in range(12)]
    races = [  # Few values, so that times tie, and so do the ends of races.
        Race(
            f"race{number}",
            start + 100 * dice.randrange(30),
            {
                each: [40 + dice.randrange(12) / 4 for _ in range(2)]
                for each in dice.sample(accounts, 3)
            },
        )
        for number in range(150)
    ]
    for part in (races[:75], races[75:], []):  # The second part's races lie among the first's.
        camber("run", "skidpad", "--ticks", 1, "--db", "camber.db")
        write(Path("camber.db"), part)
    server = serve()

    def check():
        by, time_of = dice.choice([("lap", min), ("race", sum)])
        since, until = sorted(start + 100 * each for each in dice.sample(range(-1, 32), 2))
        span = dice.choice(
            [{}, {"since": since}, {"until": until}, {"since": since, "until": until}]
        )
        best = {}
        for race in races:
            if span.get("since", 0) <= race.ended < span.get("until", math.inf):
                for account, laps in race.laps.items():
                    best[account] = min(best.get(account, (math.inf,)), (time_of(laps), race.ended))
        query = {"board": BOARD, "by": by, **span}
        whole = ask(server, "/leaderboard", **query)
        entries = whole["entries"]
        assert [best[each["account"]] for each in entries] == sorted(best.values())
        assert {each["account"]: each["seconds"] for each in entries} == {
            k: v[0] for k, v in best.items()
        }
        assert [each["rank"] for each in entries] == list(range(1, whole["total"] + 1))
        assert ask(server, "/leaderboard", offset=4, limit=5, **query)["entries"] == entries[4:9]
        for place, me in list(enumerate(entries))[::5]:
            near = ask(server, "/leaderboard", around="me", account=me["account"], limit=3, **query)
            first = max(min(place - 1, len(entries) - 3), 0)
            assert (near["me"], near["entries"]) == (me, entries[first : first + 3])
        return entries

    for turn in range(120):
        entries = check()
        if turn % 8 == 0 and entries:
            camber("replay", "remove", server.db, "--run", entries[0]["run"])
            races = [each for each in races if each.run != entries[0]["run"]]


def test_keep_spares_a_record_until_it_is_beaten(serve):
    server = serve("--keep", "0.1s", "--linger-seconds", 0)

    def pruned(row):
        return ask(server, f"/runs/{row['run']}/results")["pruned"]

    client, slow = line_up(server, name="Ada")
    go(client)
    client.until("snapshot", lambda each: each["race"]["seconds"] > 1)
    finish(client, 0.1)
    client.send(type="leave")
    nameless = dash(server)
    eventually(lambda: pruned(nameless))
    assert not pruned(slow)
    (old,) = ask(server, "/leaderboard", board=slow["board"])["entries"]

    fast = dash(server, name="Ada")
    eventually(lambda: pruned(slow))
    (entry,) = ask(server, "/leaderboard", board=slow["board"])["entries"]
    assert (entry["run"], entry["pruned"]) == (fast["run"], False)
    clip = fetch(server, f"/runs/{entry['run']}?from={entry['from']}&to={entry['to']}")
    Path("record.db").write_bytes(clip.body)
    assert camber_json("replay", "verify", "record.db")[0]["ok"]
    (lap,) = camber_lines("replay", "events", "record.db", "--type", "race.lap")
    assert (lap["seconds"], lap["tick"]) == (entry["seconds"], entry["to"])

    (then,) = ask(server, "/leaderboard", board=slow["board"], until=entry["setAt"])["entries"]
    assert then == old | {"pruned": True}
    assert fetch(server, f"/ghost?entry={old['entry']}").status == 404
    assert server.stop() == 0
    prune = ("replay", "prune", server.db, "--keep", "1B")
    assert fast["run"] not in camber_json(*prune, "--dry-run")["removed"]
    assert fast["run"] not in camber_json(*prune)["removed"]
    assert camber_json(*prune, "--records")["removed"] == [fast["run"]]


@pytest.mark.parametrize(("keep", "each", "new"), [("7d", 220e6, 9), ("7d,40MB", 4.4e6, 0)])
def test_records_on_ever_new_boards_do_not_outgrow_keep(serve, keep, each, new):
    """Four runs fit the allowance. With only an age, those within it take none of that."""
    now, month = int(time.time()), 30 * 86400
    trial = [Race(f"trial{n}", now - 2 * month + n, {f"p{n}": [40 + n]}) for n in range(3)]
    ends = [now - month + n for n in range(6)] + [now - n for n in range(new)]
    random_seeds = [Race(f"once{n}", end, {"ada": [30]}, f"{n:016x}") for n, end in enumerate(ends)]
    camber("run", "skidpad", "--ticks", 1, "--db", "camber.db")
    write(Path("camber.db"), trial + random_seeds)
    assert serve().stop() == 0
    with closing(sqlite3.connect("camber.db")) as db, db:
        db.execute("UPDATE runs SET pruned = 0, scene_key = 1, bytes = ? WHERE key > 1", [each])
    oldest = [f"once{n}" for n in range(5)]
    prune = ("replay", "prune", "camber.db", "--keep", keep)
    assert camber_json(*prune, "--dry-run")["removed"] == oldest
    server = serve("--keep", keep)
    eventually(lambda: [run["run"] for run in ask(server, "/runs") if run["pruned"]] == oldest)
    assert camber_json(*prune)["removed"] == []
    (entry,) = ask(server, "/leaderboard", board=random_seeds[0].board)["entries"]
    assert (entry["seconds"], entry["pruned"]) == (30, True)
    fewer = camber_json("replay", "prune", "camber.db", "--keep", "7d,16MB")["removed"]
    assert set(fewer) == ({"once5"} if not new else {"trial0", "trial1", "trial2", "once5"})


def test_records_are_weighed_in_linear_time(serve):
    """A reading verb gives up on a query whose work is out of proportion to the file."""
    count, month_ago = 6000, int(time.time()) - 30 * 86400
    races = [Race(f"r{n}", month_ago + n, {"ada": [30]}, f"{n:016x}") for n in range(count)]
    camber("run", "skidpad", "--ticks", 1, "--db", "camber.db")
    write(Path("camber.db"), races)
    assert serve().stop() == 0
    with closing(sqlite3.connect("camber.db")) as db, db:
        db.execute("UPDATE runs SET pruned = 0, scene_key = 1, bytes = 1000000 WHERE key > 1")
    removed = camber_json("replay", "prune", "camber.db", "--keep", "7d", "--dry-run")["removed"]
    assert removed == [each.run for each in races[:-1000]]


def test_a_ghost_follows_the_car_of_its_entry(serve):
    server = serve("--grace-seconds", 0)
    board = fetch(server, "/rooms", {"room": "r", "scene": ring(2)}).json["board"]
    watcher, _, _ = enter(server, room="r", role="spectator")
    with subprocess.Popen(
        command("bot", "--connect", server.address, "--room", "r", "--seconds", 600)
    ) as bot:
        try:
            told = watcher.until("results")
        finally:
            bot.terminate()
    laps = ask(server, f"/runs/{told['run']}/results")["laps"]
    assert laps[1]["seconds"] < laps[0]["seconds"]  # a flying lap, which starts between two ticks
    trace = camber_lines("replay", "trace", server.db, "--run", told["run"])
    pose = from_the_manual("pose")
    length = 2 * math.tau * RADIUS
    until = ask(server, "/results")["matches"][0]["endedAt"][:-1] + "9Z"
    for by, start, seconds in (
        ("lap", laps[0]["seconds"], laps[1]["seconds"]),
        ("race", 0, told["results"][0]["seconds"]),
    ):
        (entry,) = ask(server, "/leaderboard", board=board, by=by, until=until)["entries"]
        ghost = ask(server, "/ghost", entry=entry["entry"])
        assert (ghost["seconds"], ghost["lap"], ghost["jumps"]) == (
            seconds,
            2 if start else None,
            [],
        )
        assert sum(ghost["distanceCm"]) / 100 == pytest.approx(length, rel=0.01)
        compared = 0
        for snapshot in trace[entry["from"] : entry["to"]]:
            if 0 <= snapshot["race"]["seconds"] - start <= seconds:
                (car,), (*place, yaw) = (
                    snapshot["cars"],
                    pose(ghost, snapshot["race"]["seconds"] - start),
                )
                assert math.dist(place, (car["x"], car["y"], car["z"])) < 0.15
                assert abs(math.remainder(yaw - car["yaw"], math.tau)) < 0.1
                compared += 1
        assert compared >= seconds * 60 - 2
        watcher.send(type="ghost", entry=entry["entry"])
        sent = watcher.until("ghost")
        assert sent == ghost | {"type": "ghost"}
        assert len(msgpack.packb(sent)) < 300 + 120 * seconds
