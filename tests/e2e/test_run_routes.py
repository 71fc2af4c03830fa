"""The /runs routes: their queries, and what long reads may cost the others."""

import contextlib
import select
import socket
import sqlite3

from harness import TIMEOUT, camber_json
from serving import eventually, fetch, metrics
from test_stated_limits import SANITIZED

LONG = ("--bots", 128, "--ticks", 5000 if SANITIZED else 40000)  # about a second to play


def record(*words):
    return camber_json("run", "highway", "--db", "camber.db", *words)["run"]


def alter(script):
    with contextlib.closing(sqlite3.connect("camber.db")) as db:
        db.executescript(script)


def ask(server, path):
    link = socket.create_connection(("127.0.0.1", server.port), TIMEOUT)
    link.sendall(f"GET {path} HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n".encode())
    return link


def test_a_query_that_would_be_ignored_is_refused(serve):
    run = record("--ticks", 60)
    server = serve()
    for path, words in [
        ("/runs?seed=4", '"seed"; this route takes driver, account, room, scene, label'),
        ("/runs?limit=1&Room=main", '"Room"'),
        ("/runs?room=a&room=b", "room: may be given only once"),
        ("/runs?room", "room: must have a value"),
        ("/runs?since=lately", "since: must be a time"),
        (f"/runs/{run}?form=10", '"form"'),
        (f"/runs/{run}/results?from=10", "takes none"),
        (f"/runs/{run}/events?types=car.contact", '"types"'),
    ]:
        refused = fetch(server, path)
        assert refused.status == 400 and words in refused.json["message"], path
    assert fetch(server, "/runs?&room=&").status == 200


def test_since_and_until_choose_the_runs_that_the_list_verb_does(serve):
    runs = [record("--ticks", 1) for _ in range(3)]
    alter(
        "UPDATE runs SET started_at = printf('2020-01-0%dT10:00:00.000Z', key),"
        " ended_at = printf('2020-01-0%dT11:00:00.000Z', key), room = 'old'"
    )
    server = serve()
    for query, wanted in [
        ({"since": "2020-01-02T10:30"}, runs[1:]),
        ({"until": "2020-01-02T10:30"}, runs[:2]),
        ({"since": "2020-01-02", "until": "2020-01-03"}, runs[1:2]),
        ({"since": "2h"}, []),
        ({"until": "0"}, []),
    ]:
        path = "/runs?room=old" + "".join(f"&{key}={value}" for key, value in query.items())
        flags = [f"--{key}={value}" for key, value in query.items()]
        listed = camber_json("replay", "list", "camber.db", "--room", "old", *flags)
        assert [each["run"] for each in listed] == wanted
        assert fetch(server, path).json == listed


def test_from_and_to_move_the_ends_of_a_marks_clip(serve, tmp_path):
    run = record("--ticks", 900)
    alter("INSERT INTO marks(run, mark, tick) VALUES (1, 1, 600)")
    (tmp_path / "clip.db").write_bytes(fetch(serve(), f"/runs/{run}?mark=1&from=590").body)
    [clip] = camber_json("replay", "list", "clip.db")
    assert (clip["from"], clip["to"]) == (590, 720)


def test_short_reads_pass_long_ones_which_stop_once_their_clients_have_gone(serve):
    run = record(*LONG)
    server = serve()
    links = [ask(server, f"/runs/{run}/events?type=race.over") for _ in range(8)]
    eventually(lambda: metrics(server)["slow_reads"] == 2)
    for path in ("", f"/{run}/results", f"/{run}?to=10", f"/{run}/events?to=10"):
        assert fetch(server, f"/runs{path}").status == 200
    waiting = set(links) - set(select.select(links, [], [], 0)[0])
    assert waiting

    for link in waiting:
        link.shutdown(socket.SHUT_WR)
    assert any(b"was given up" in link.makefile("rb").read() for link in waiting)
    for link in links:
        link.close()
    eventually(lambda: metrics(server)["slow_reads"] == 0)


def test_a_long_read_that_is_waited_for_is_whole(serve):
    run = record(*LONG)
    events = camber_json("replay", "events", "camber.db", "--entity", "Car#7")
    assert fetch(serve(), f"/runs/{run}/events?entity=Car%237").json == events != []


def test_a_client_that_only_stops_sending_gets_a_short_answer(serve):
    run = record("--ticks", 60)
    with ask(serve(), f"/runs/{run}/events") as link:
        link.shutdown(socket.SHUT_WR)
        assert link.makefile("rb").read().startswith(b"HTTP/1.1 200")
