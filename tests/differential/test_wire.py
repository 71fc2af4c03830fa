"""Batches and lockstep rooms under rules 1 answer a client as release 1's did, bit for bit."""

import json
import struct
from contextlib import closing

import pytest
from builds import CURRENT, RELEASE_1, SENSORS
from cases import Case, kinds
from difference import difference, exact_lines
from odd_scripts import axis

from harness import Client

WORLDS = 4
STEPS = 150
RACE_ENDS = ("race.finished", "race.over")


class Both:
    """Sends each request to both builds, and compares their replies."""

    def __init__(self, old, new):
        self.clients = old, new
        self.requests = 0

    def send(self, **request):
        self.requests += 1
        for client in self.clients:
            client.send(**request)

    def receive(self):
        replies = [client.receive() for client in self.clients]
        # Release 1 sent a measurement as an integer whenever it was whole.
        floats = (
            json.loads(json.dumps(each, default=bytes.hex), parse_int=float) for each in replies
        )
        old, new = (exact_lines(json.dumps(each)) for each in floats)
        assert difference(old, new, f"reply {self.requests}") is None
        return replies[0]

    def ask(self, reply, /, **request):
        self.send(**request)
        answer = self.receive()
        assert answer["type"] == reply, answer
        return answer


@pytest.fixture(scope="module")
def ports():
    with RELEASE_1.serving() as old, CURRENT.serving() as new:
        yield old, new


@pytest.fixture
def both(ports):
    with closing(Client(ports[0])) as old, closing(Client(ports[1])) as new:
        yield Both(old, new)


def odd_sensors(dice):
    distances = {"distances": [dice.between(-30, 150) for _ in range(3)]}
    rays = {"angles": sorted(dice.between(-3, 3) for _ in range(7)), "range": dice.between(5, 300)}
    options = {
        "ranges": rays | dice.some_of({"edges": False, "cars": False, "obstacles": False}, 0.2),
        "opponents": {"sectors": dice.randint(1, 12), "range": dice.between(5, 300)},
        "cars": {"count": dice.randint(1, 6), "range": dice.between(5, 300)},
    } | dict.fromkeys(["curvature", "surface", "waypoints"], distances)
    return dict.fromkeys(SENSORS, True) | dice.some_of(options, 0.5)


def odd_batch(dice):
    options = {
        "sensors": odd_sensors(dice),
        "maxTicks": dice.randint(50, 400),
        # In release 1, a list could leave out the race's end.
        "terminateOn": [*dice.choice([[], ["offRoad"], ["surfacePatch.entered"]]), *RACE_ENDS],
        "reward": {"progress": 0.1, "contact": 5, "offRoad": 3},
        "autoReset": dice.choice([False, "nextStep"]),
        "skipCountdown": False,
    }
    return dice.some_of(options, 0.4)


def actions(dice, batch, observations):
    """Half of the drivers keep to the road, so that episodes last and meet traffic."""
    offsets = {sensor["name"]: sensor["offset"] for sensor in batch["layout"]}
    axes = []
    for driver, seen in enumerate(struct.iter_unpack(f"<{batch['size']}f", observations)):
        steer = -3 * seen[offsets["headingError"]] - seen[offsets["lateral"]]
        axes += [axis(dice, 1), axis(dice, 0) - 0.5, axis(dice, 0)] if driver % 2 else [1, 0, steer]
    return struct.pack(f"<{len(axes)}f", *axes)


@pytest.mark.parametrize(("kind", "number"), kinds(bundled=4, odd=30))
def test_a_batch_with_bots_and_sensors_is_the_same(both, tmp_path, kind, number):
    """Case 0 of a bundled scene has the options of a -v0 environment."""
    case = Case.draw(tmp_path, "batch", kind, number)
    dice, bots = case.dice, number % 4
    create = {"sensors": SENSORS, "skipCountdown": True, "seats": bots + 1, "bots": bots}
    if number:
        create |= odd_batch(dice) | {"seats": bots + dice.randint(1, 2)}
    create |= {"scene": case.on_the_wire(), "rules": 1, "worlds": WORLDS, "seeds": case.seed}
    reply = batch = both.ask("batch.created", type="batch.create", hashes=True, **create)
    for step in range(1, STEPS + 1):
        moves = actions(dice, batch, reply["observations"])
        reply = both.ask("batch.stepped", type="batch.step", actions=moves, ticks=4, hashes=True)
        if step % 50 == 0:
            both.ask("snapshot", type="batch.look", world=step % WORLDS, seat=0)
            reply = both.ask("batch.opened", type="batch.reset", worlds=[1], hashes=True)


@pytest.mark.parametrize(("kind", "number"), kinds(bundled=2, odd=20))
def test_a_room_goes_on_from_a_state_that_release_1_saved(both, tmp_path, kind, number):
    case = Case.draw(tmp_path, "room", kind, number)
    create = {"clock": "lockstep", "scene": case.on_the_wire(), "rules": 1, "seed": case.seed}
    for client in both.clients:
        client.join(create=create | {"seats": 3, "bots": 2}, sensors=SENSORS)
        client.until("snapshot")

    def drive():
        for _ in range(10):
            axes = {"throttle": axis(case.dice, 1), "steer": axis(case.dice, 0)}
            both.ask("snapshot", type="input", ticks=25, **axes)

    drive()
    old = both.clients[0]
    old.send(type="save", standalone=bool(number % 2))
    saved = old.until("saved")
    drive()
    assert both.ask("snapshot", type="restore", state=saved["state"])["tick"] == saved["tick"]
    drive()
