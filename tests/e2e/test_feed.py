"""The feed of matches, their labels, and pages of runs."""

import signal
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from harness import TIMEOUT, camber, camber_json
from serving import PAD, enter, eventually, fetch, refusal
from test_access import SECRET, mint
from trials import DASH, ask, dash, finish, from_the_manual, go, line_up


def runs_of(page):
    return [each["run"] for each in page["matches"]]


def follow(server, cursor, count):
    """Reads one match at a time, as a backend would. Returns them."""
    matches = []
    while len(matches) < count:
        page = ask(server, "/results", after=cursor, limit=1, waitSeconds=30)
        matches += page["matches"]
        cursor = page["next"]
    return matches


def test_a_match_comes_with_its_label_its_data_and_the_results_that_its_drivers_got(serve):
    server = serve()
    assert ask(server, "/results") == {"matches": [], "next": "0", "more": False}
    data = {"cup": 7, "x": 1, "teams": ["r\u00e9d", None], "'; --": {"final": True}}
    client, welcome = line_up(server, {"label": "cup 7/heat 'A'", "data": data}, name="Ada")
    told = finish(client)
    (match,) = ask(server, "/results")["matches"]
    assert (match["run"], match["room"]) == (welcome["run"], welcome["room"])
    assert (match["label"], match["data"]) == ("cup 7/heat 'A'", data)
    assert (match["outcome"], match["clock"], match["board"]) == (
        "complete",
        "realtime",
        welcome["board"],
    )
    assert (match["tuned"], match["restored"]) == (False, False)
    assert match["results"] == told["results"]

    client.send(type="rematch")
    again = client.until("welcome")
    finish(client)
    client.send(type="feed", id=4, after=match["cursor"])
    page = client.until("feed")
    assert [(each["run"], each["data"]) for each in page["matches"]] == [(again["run"], data)]
    assert page == ask(server, "/results", after=match["cursor"]) | {"type": "feed", "id": 4}
    assert "label: cup 7/heat 'A'" in camber("replay", "list", server.db).stdout


@pytest.mark.parametrize(
    ("create", "said"),
    [
        ({"label": 7}, "label: must be text"),
        ({"label": "x" * 128}, "label: must be at most 127 bytes"),
        ({"label": "a\nb"}, "without control characters"),
        ({"data": [1]}, "data: must be a map"),
        ({"data": {"a": "x" * 1020}}, "data: may take 1024 bytes"),
        ({"data": {"a": [b"x"]}}, "data.a[0]: may hold only what JSON can"),
    ],
)
def test_a_label_or_data_that_could_not_come_back_is_refused(serve, create, said):
    assert said in refusal(serve().connect(), type="join", create=create)["message"]


def test_matches_come_in_the_order_that_they_ended_to_a_reader_that_waits(serve):
    server = serve("--threads", 2)
    racers = [line_up(server) for _ in range(4)]
    line_up(server)[0].close()  # never starts
    enter(server, create={"scene": PAD})[0].close()  # has no race
    for client, _ in racers:
        go(client)
    with ThreadPoolExecutor() as pool:
        reader = pool.submit(follow, server, 0, 4)
        for place in (2, 0, 3):
            finish(racers[place][0])
        racers[1][0].send(type="leave")
        matches = reader.result(TIMEOUT)
    assert [each["run"] for each in matches] == [racers[i][1]["run"] for i in (2, 0, 3, 1)]
    assert [each["outcome"] for each in matches] == ["complete"] * 3 + ["abandoned"]
    first = ask(server, "/results", limit=3)
    assert (first["matches"], first["more"]) == (matches[:3], True)
    end = {"matches": [], "next": matches[3]["cursor"], "more": False}
    assert ask(server, "/results", after=end["next"], waitSeconds=0.1) == end


def test_a_reader_gets_each_match_once_across_kills_stops_pruning_and_imports(serve):
    server = serve()
    first = dash(server)["run"]
    cursor = ask(server, "/results")["next"]
    (cut, cut_welcome), unread = line_up(server), dash(server)["run"]
    go(cut)
    eventually(lambda: ask(server, f"/runs/{cut_welcome['run']}/results")["outcome"] == "racing")
    server.stop(signal.SIGKILL)

    server = serve()
    stopped, stopped_welcome = line_up(server)
    go(stopped)
    assert server.stop() == 0
    camber("replay", "export", server.db, "--run", first, "-o", "first.db")
    assert first in camber_json("replay", "prune", server.db, "--keep", "1B")["removed"]
    assert camber_json("replay", "import", server.db, "first.db")[0]["outcome"] == "extended"

    server = serve()
    last = dash(server)["run"]
    matches = follow(server, cursor, 4)
    assert [(each["run"], each["outcome"]) for each in matches] == [
        (unread, "complete"),
        (cut_welcome["run"], "interrupted"),
        (stopped_welcome["run"], "stopped"),
        (last, "complete"),
    ]
    assert [each["ending"] for each in matches[1]["results"]] == ["unfinished"]
    whole = ask(server, "/results")["matches"]
    assert (whole[0]["run"], whole[1:]) == (first, matches)

    camber("replay", "remove", server.db, "--run", unread)
    assert ask(server, "/results", after=matches[0]["cursor"])["matches"] == matches[1:]
    assert ask(server, "/results", after=cursor)["matches"] == matches[1:]


def test_the_backend_of_the_manual_stores_each_winner_once_across_its_own_restarts(serve):
    server = serve()
    for name in ("Ada", "Bob"):
        dash(server, create={"label": "heat"}, name=name)
        from_the_manual("read_on", server.address)()
    with closing(sqlite3.connect("league.db")) as db:
        winners = db.execute("SELECT label, name FROM winners").fetchall()
    assert winners == [("heat", "Ada"), ("heat", "Bob")]


def test_an_import_reaches_the_feed_and_the_boards_only_if_it_is_trusted(serve):
    other = serve("--db", "other.db")
    row = dash(other, name="Ada")
    foreign = ask(other, "/results")["next"]
    assert other.stop() == 0
    server = serve()
    own = dash(server)["run"]
    camber("replay", "import", server.db, "other.db")
    assert runs_of(ask(server, "/results")) == [own]
    assert ask(server, "/leaderboard", board=row["board"])["entries"] == []
    with ThreadPoolExecutor() as pool:
        reader = pool.submit(follow, server, ask(server, "/results")["next"], 1)
        for _ in range(2):
            camber("replay", "import", server.db, "other.db", "--trusted")
        assert reader.result(TIMEOUT)[0]["run"] == row["run"]
    assert runs_of(ask(server, "/results")) == [own, row["run"]]
    assert ask(server, "/leaderboard", board=row["board"])["total"] == 1

    refused = fetch(server, f"/results?after={foreign}")
    assert (refused.status, "another database" in refused.json["message"]) == (400, True)


def set_on_car(component, **props):
    return {"command": "set", "entityId": "Car", "component": component, "props": props}


def test_only_a_command_that_changes_the_race_makes_a_match_tuned(serve):
    server = serve()
    faster, painted = set_on_car("CarDrive", maxSpeed=99), set_on_car("MeshPrimitive", color="#f00")
    lost = faster | {"entityId": "Nobody"}
    harmless = [painted, lost, {"command": "game.emit", "name": "hi"}, {"command": "race.start"}]
    cases = [(harmless, False), ([faster], True), ([lost, faster, lost, painted], True)]
    cases += [([set_on_car("MeshPrimitive", color="#f00", width=0.1)], True)]
    for commands, tuned in cases:
        client, welcome = line_up(server, name=f"tuned: {tuned}")
        tick = client.until("snapshot")["tick"] + 2
        for command in commands:
            client.send(type="command", tick=tick, **command)
        client.until("snapshot", lambda each, tick=tick: each["tick"] > tick)
        finish(client)
        client.send(type="command", **faster)  # Once the race is over, it is too late to matter.
        client.until(
            "snapshot", lambda each: any(e["type"] == "component.changed" for e in each["events"])
        )
        assert ask(server, "/runs", room=welcome["room"])[0]["tuned"] == tuned
        assert ask(server, "/results")["matches"][-1]["tuned"] == tuned
    entries = ask(server, "/leaderboard", board=welcome["board"])["entries"]
    assert [each["name"] for each in entries] == ["tuned: False"]


def test_lockstep_and_restored_matches_say_so_and_are_on_no_board(serve):
    server = serve()
    board = dash(server)["board"]
    client, welcome, _ = enter(server, name="Ada", create={"scene": DASH, "clock": "lockstep"})
    client.send(type="save")
    state = client.until("saved")["state"]
    for restart in (
        {"type": "restore", "state": state},
        {"type": "reset", "commands": [set_on_car("CarDrive", maxSpeed=99)]},
        None,
    ):
        client.send(type="input", throttle=1, ticks=300)
        client.until("snapshot", lambda each: each["race"]["phase"] == "over")
        if restart:
            client.send(restart)
    matches = follow(server, 0, 4)[1:]
    assert [
        (each["clock"], each["restored"], each["tuned"], each["board"]) for each in matches
    ] == [
        ("lockstep", False, False, None),
        ("lockstep", True, False, None),
        ("lockstep", False, True, None),
    ]
    assert "board" not in welcome
    assert ask(server, "/leaderboard", board=board)["total"] == 0


def test_a_draining_server_waits_until_its_reader_has_come_back_for_more(serve):
    server = serve("--drain-seconds", 600)
    client, welcome = line_up(server)
    go(client)
    with ThreadPoolExecutor() as pool:
        assert ask(server, "/results", after=0)["matches"] == []
        reader = pool.submit(follow, server, 0, 1)
        server.process.send_signal(signal.SIGTERM)
        eventually(lambda: "draining" in server.log)
        finish(client)
        (match,) = reader.result(TIMEOUT)
    assert match["run"] == welcome["run"]
    assert client.until("bye")["reason"] == "shutdown"
    for _ in range(
        4
    ):  # A reader that failed to store the match asks again, for as long as it must.
        assert runs_of(ask(server, "/results", after=0)) == [match["run"]]
        with pytest.raises(Exception, match="timed out"):
            server.process.wait(0.25)
    assert ask(server, "/results", after=match["cursor"], waitSeconds=60)["matches"] == []
    assert server.process.wait(TIMEOUT) == 0
    assert "is over" not in server.log


def test_a_reader_that_stays_behind_holds_the_server_no_longer_than_its_drain(serve):
    server = serve("--drain-seconds", 0.3)
    dash(server)
    ask(server, "/results", after=0)
    assert server.stop(signal.SIGTERM) == 0
    assert "readers of the feed that are behind: 1" in server.log


def test_runs_come_in_pages_and_by_filter(serve):
    server = serve()
    made = [dash(server, create={"label": label})["run"] for label in ("a", "b", "a", "a")]
    everything = ask(server, "/runs")
    pages, query = [], {}
    while page := ask(server, "/runs", limit=2, **query):
        pages, query = page + pages, {"before": page[0]["cursor"]}
    assert [each["run"] for each in pages] == [each["run"] for each in everything]

    def found(**query):
        return [each["run"] for each in ask(server, "/runs", **query)]

    second, third = everything[2:4]
    assert found(label="a") == [made[0], *made[2:]]
    assert found(label="a", limit=1, before=third["cursor"]) == made[:1]
    assert found(scene="custom") == made
    assert found(scene="custom", until=second["startedAt"]) == made[:2]
    assert found(room=third["room"]) == made[2:3]
    listed = camber_json("replay", "list", server.db, "--label", "b", "--scene", "custom")
    assert [each["run"] for each in listed] == made[1:2]
    with closing(sqlite3.connect(server.db)) as db, db:  # as pruning does to a run with no results
        db.execute("DELETE FROM runs WHERE id = ?", made[2:3])
    assert found(scene="custom", before=third["cursor"]) == made[:2]


def test_a_player_lists_only_their_own_runs_and_learns_nothing_private(serve):
    Path("secret").write_bytes(SECRET)
    server = serve("--secret-file", "secret")
    ada, bob = (mint(sub=each, room="*", create=True) for each in ("ada", "bob"))
    backend = mint(sub="backend", runs=True)
    create = {"seats": 2, "label": "final", "data": {"prize": "hidden"}}
    first, welcome = line_up(server, create, token=ada, room="both")
    second, _, _ = enter(server, token=bob, room="both")
    second.send(type="input", throttle=1)
    second.send(type="ready")
    finish(first)
    alone = dash(server, token=bob)["run"]

    (own,) = ask(server, "/runs", ada)
    assert (own["run"], own["label"], own["data"]) == (welcome["run"], "final", None)
    assert {each["account"] for each in own["results"]} == {"ada", None}
    assert ask(server, "/runs", ada, driver="bob") == []
    assert b"hidden" not in fetch(server, f"/runs/{own['run']}", token=ada).body
    assert b"hidden" in fetch(server, f"/runs/{own['run']}", token=backend).body
    assert [each["run"] for each in ask(server, "/runs", backend, account="bob")] == [
        own["run"],
        alone,
    ]
    assert [
        each["run"] for each in camber_json("replay", "list", server.db, "--account", "ada")
    ] == [own["run"]]
    for path in ("/runs?account=bob", "/results"):
        assert [fetch(server, path).status, fetch(server, path, token=ada).status] == [401, 403]

    first.send(type="runs")
    assert [each["results"] for each in first.until("runs")["runs"]] == [own["results"]]
    assert refusal(first, type="feed")["code"] == "forbidden"
    first.send(type="feed", token=backend)
    assert runs_of(first.until("feed")) == [own["run"], alone]
    stranger = server.connect()
    assert refusal(stranger, type="runs")["code"] == "unauthorized"
    stranger.send(type="runs", token=bob, limit=1)
    stranger.send(type="join", token=bob, room="both", role="spectator")
    assert [each["run"] for each in stranger.receive()["runs"]] == [alone]
    assert stranger.receive()["type"] == "welcome"


def test_a_client_that_waits_for_the_feed_drives_on_and_may_leave(serve):
    server = serve("--join-seconds", 1)
    stranger = server.connect()
    stranger.send(type="feed", waitSeconds=1.5)
    client, welcome = line_up(server)
    leaver, _ = line_up(server)
    for number in range(8):
        leaver.send(type="feed", id=number, waitSeconds=60)
    assert refusal(leaver, type="feed")["code"] == "quota"
    leaver.close()
    assert stranger.receive() == {"type": "feed", "matches": [], "next": "0", "more": False}
    client.send(type="feed", waitSeconds=60)
    client.send(type="input", throttle=1)
    client.send(type="ready")
    assert runs_of(client.until("feed")) == [welcome["run"]]
    client.send(type="feed", after=ask(server, "/results")["next"], waitSeconds=60)
    client.send(type="ping")
    client.until("pong")
    assert server.stop() == 0


def test_a_wrong_question_is_told_what_is_wrong(serve):
    server = serve()
    board = "board=0123456789abcdef"
    for path, status, said in [
        ("/results?after=7", 400, "after: must be a cursor"),
        ("/results?after=7.nothing", 400, "another database"),
        ("/results?waitSeconds=61", 400, "waitSeconds: must be a number from 0 to 60"),
        ("/results?limit=0", 400, "limit: must be a whole number from 1 to 1000"),
        ("/results?cursor=0", 400, "this route takes after, limit, waitSeconds"),
        ("/runs?before=7", 400, "before: must be the `cursor` of a run"),
        ("/runs?label=%ff", 400, "label: is not UTF-8"),
        ("/leaderboard", 400, "board: give this or `scene`"),
        ("/leaderboard?board=circuit", 400, "board: must be the 16 hex digits"),
        ("/leaderboard?scene=skidpad", 400, "has no race"),
        ("/leaderboard?scene=circus", 400, "circus"),
        (f"/leaderboard?{board}&seed=1", 400, "scene: must be given with `seed`"),
        (f"/leaderboard?{board}&by=laps", 400, "by: must be lap or race"),
        (f"/leaderboard?{board}&around=me", 400, "around: say who"),
        (f"/leaderboard?{board}&since=soon", 400, "since: must be a time"),
        (f"/leaderboard?{board}&since=2026-03-14&until=2026-03-14", 400, "until: must be after"),
        ("/ghost", 400, "entry: must be"),
        ("/ghost?entry=abc.1", 404, "there is no entry"),
    ]:
        response = fetch(server, path)
        assert (response.status, said in response.json["message"]) == (status, True), response.body
    assert "limit: must be" in refusal(server.connect(), type="feed", limit=[1])["message"]
    assert fetch(serve("--no-record"), "/results").status == 404
