"""Everything at once, on several threads. CI also runs this under ThreadSanitizer."""

import json
import threading
import time
from concurrent.futures import ThreadPoolExecutor

from harness import camber_json
from serving import SPRINT, STRIP, enter, fetch, metrics, rooms

SECONDS = 2


def come_and_go(server, n):
    """Makes, joins and leaves one room, which others are closing at the same moment."""
    create = {"scene": SPRINT, "seats": 2, "lobbySeconds": 0}
    client = server.connect()
    client.send(type="join", room="door", create=create, stream=("plain", "delta", "mirror")[n % 3])
    answer = client.receive()
    assert answer["type"] == "welcome" or answer["code"] in ("room_full", "overloaded")
    if answer["type"] == "welcome" and n % 2:
        client, _, _ = enter(server, resume=answer["resume"])
    client.send(type="leave")
    client.until("bye")
    client.close()


def train(server, n):
    client = server.connect()
    client.send(type="join", create={"clock": "lockstep", "bots": 1})
    if client.receive().get("code") != "overloaded":
        for request in [{"type": "input", "ticks": 50}, {"type": "reset", "seed": n}] * 3:
            client.send(request)
        client.send(type="save")
        client.send(type="restore", state=client.until("saved")["state"])
        client.until("snapshot")
    client.close()


def watch_over(server, _):
    run = rooms(server)["main"]["run"]
    for path in ["/rooms/main/track.glb", f"/runs/{run}", f"/runs/{run}/results", "/runs"]:
        assert fetch(server, path).status == 200
    assert metrics(server)["threads"] == 3


def test_rooms_joins_resets_and_reads_at_once_all_verify(serve, tmp_path):
    (tmp_path / "strip.json").write_text(json.dumps(STRIP))
    flags = "--threads 3 --bots 2 --grace-seconds 0.3 --max-load 1"
    server = serve("strip.json", *flags.split())
    finished = threading.Event()

    def repeat(work):
        count = 0
        while not count or not finished.is_set():
            work(server, count := count + 1)
            time.sleep(0.005)

    bots = f"--connect {server.address} --count 24 --create highway --seats 8 --seconds {SECONDS}"
    with ThreadPoolExecutor(5) as pool:
        works = [come_and_go] * 3 + [train, watch_over]
        others = [pool.submit(repeat, work) for work in works]
        try:
            report = camber_json("bot", *bots.split(), "--stream", "delta")
        finally:
            finished.set()
    for each in others:
        each.result()
    assert report["clients"] == 24 and report["snapshotsPerSecond"] > 0
    assert metrics(server)["received_datagrams_total"] > 0
    assert server.stop() == 0, server.log
    verdicts = camber_json("replay", "verify", server.db)
    assert len(verdicts) > 4 and all(run["ok"] for run in verdicts)
