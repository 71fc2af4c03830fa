"""examples/league, with real drivers, while its server and it are killed."""

import json
import signal
import sqlite3
import subprocess
import sys
from collections import Counter
from contextlib import closing
from pathlib import Path
from time import time as clock

import pytest

from harness import ROOT
from matches import backend, finish, names, phase, strip
from serving import eventually, fetch

SOURCE = ROOT / "examples/league/league.py"
PLAYERS = ["Ada", "Bo", "Cy", "Di"]
POINTS = [10, 6, 4, 3]
DRAGSTER = {"tags": ["player"], "components": {"CarDrive": {"acceleration": 200}}}
DICE = {"components": {"Game": {"source": "const word = 'random';"}}}  # a board for each seed


class League:
    def __init__(self, server):
        self.words = [sys.executable, SOURCE, "--server", server.address, "--scene", "strip"]
        self.start()

    def start(self):
        self.process = subprocess.Popen([*self.words, "--port", "0"], stdout=subprocess.PIPE)
        with self.process.stdout as out:
            self.port = int(out.readline().rsplit(b":", 1)[1])

    def kill(self):
        self.process.kill()
        self.process.wait()

    def ticket(self, queue, player):
        return fetch(self, f"/{queue}/{player}", method="POST").json


@pytest.fixture
def league():
    started = []
    yield lambda server: started.append(League(server)) or started[-1]
    for each in started:
        each.kill()


def seat(server, tickets):
    """{player: (client, welcome)}"""
    clients = {name: server.connect() for name in tickets}
    return {name: (client, client.join(**tickets[name])) for name, client in clients.items()}


def go(drivers):
    for client, _ in drivers.values():
        client.send(type="ready")
    for client, _ in drivers.values():
        phase(client, "running")


def race(drivers, order):
    """They cross the line in that order, which must begin with the front row, lest it be pushed."""
    go(drivers)
    for name in order:
        finish(*drivers[name])
    for client, _ in drivers.values():
        results = client.until("results")
        assert names({"players": results["results"]}) == order and results["stored"]
    return results


def next_round(drivers):
    return {name: (client, client.until("welcome")) for name, (client, _) in drivers.items()}


def grid(drivers):
    """The round's seed, and the drivers from the front."""
    (seed,) = {welcome["seed"] for _, welcome in drivers.values()}
    return seed, sorted(drivers, key=lambda name: drivers[name][1]["seat"])


def points(*orders):
    return sum((Counter(dict(zip(order, POINTS, strict=True))) for order in orders), Counter())


def counted():
    with closing(sqlite3.connect("league.db")) as db:
        return [run for (run,) in db.execute("SELECT run FROM matches ORDER BY number")]


def test_the_backend_is_short():
    assert len(SOURCE.read_text().splitlines()) < 150


def test_each_match_counts_once_though_the_server_and_the_backend_are_killed(serve, league):
    Path("scenes").mkdir()
    Path("scenes/strip.json").write_text(json.dumps(strip(1, Car=DRAGSTER, Dice=DICE)))
    bearer = backend()
    flags = "--secret-file", "secret", "--scenes", "scenes", "--lobby-seconds", 600, "--max-load", 1
    server = serve(*flags)
    site = league(server)

    def await_queues():
        eventually(lambda: len(fetch(server, "/queues", token=bearer).json["queues"]) == 3)

    def tickets(queue, players=PLAYERS):
        return {name: site.ticket(queue, name) for name in players}

    await_queues()
    rounds = [["Bo", "Ada", "Di", "Cy"], ["Cy", "Di", "Bo", "Ada"], ["Bo", "Ada", "Cy", "Di"]]
    cup = seat(server, tickets("cup"))
    race(cup, rounds[0])
    cup = next_round(cup)
    assert grid(cup) == (2, rounds[0][::-1])

    # The server dies in the second race, with matches that the backend has yet to hear of.
    quick = [seat(server, tickets("quick", order)) for order in rounds[1:]]
    orders = [grid(drivers)[1] for drivers in quick]
    go(cup)
    site.process.send_signal(signal.SIGSTOP)
    for drivers, order in zip(quick, orders, strict=True):
        race(drivers, order)
    server.stop(signal.SIGKILL)
    server = serve(*flags, "--listen", server.address)
    site.process.send_signal(signal.SIGCONT)
    await_queues()

    cup = seat(server, tickets("cup"))
    assert grid(cup) == (2, rounds[0][::-1])
    trial = seat(server, tickets("trial", ["Ada"]))
    site.kill()
    race(cup, rounds[1])
    site.start()
    cup = next_round(cup)
    assert grid(cup) == (3, rounds[1][::-1])
    race(cup, rounds[2])
    (time,) = race(trial, ["Ada"])["results"]

    feed = fetch(server, "/results", token=bearer).json["matches"]
    outcomes = Counter((each["label"], each["outcome"]) for each in feed)
    assert outcomes == {
        ("cup", "complete"): 3,
        ("cup", "interrupted"): 1,
        ("quick", "complete"): 2,
        ("trial", "complete"): 1,
    }
    eventually(lambda: feed[-1]["run"] in counted())
    assert counted() == [each["run"] for each in feed]
    tables = fetch(site, "/tables").json
    assert (tables["cup"], tables["quick"]) == (points(*rounds), points(*orders))
    is_same_day = trial["Ada"][1]["seed"] == clock() // 86400
    assert tables["trial"] == {"Ada": time["seconds"]} or not is_same_day
    assert site.ticket("cup", "Ada")["match"] == "cup"  # The cup is over, so she may enter another.
