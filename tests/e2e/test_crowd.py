"""A thread with many drivers naps between its ticks, which no client should feel."""

import msgpack
import pytest

from serving import PAD, enter

SLOW = PAD | {"Rules": {"components": {"Rules": {"tickRate": 10}}}}


@pytest.fixture
def crowded(serve):
    """A server with 32 drivers, and one more, alone in a slow room."""
    server = serve("skidpad", "--seats", 32, "--threads", 1, "--max-load", 1)
    crowd = [enter(server, rate=1) for _ in range(32)]
    driver, welcome, _ = enter(server, room="slow", create={"scene": SLOW})
    driver.until("snapshot", lambda each: each["tick"] > welcome["tick"] + 5)
    yield server, driver
    assert crowd and server.stop() == 0, server.log


def present_tick(driver):
    driver.send(type="ping")
    driver.until("pong")
    return driver.until("snapshot")["tick"]


def test_a_lone_input_acts_on_its_tick_with_the_lead_that_it_came_with(crowded):
    _, driver = crowded
    fractions = []
    for _ in range(3):
        stamp = present_tick(driver) + 4
        driver.send([1, stamp, 127, 0, 0])
        fractions.append(
            driver.until("snapshot", lambda s: "lead" in s["input"])["input"]["lead"] % 1
        )
        acted = driver.until("snapshot", lambda s, stamp=stamp: s["input"]["tick"] == stamp)
        assert (acted["tick"], acted["input"]["late"]) == (stamp, 0)
    assert max(fractions) > 0.1, "it was dated by the tick that fetched it"


def test_an_input_replaces_one_that_was_sent_far_ahead(crowded):
    _, driver = crowded
    now = present_tick(driver)
    driver.socket.sendall(b"".join(msgpack.packb([1, now + i, 0, 0, 0]) for i in range(1, 40)))
    stamp = present_tick(driver) + 6
    driver.send([1, stamp, 127, 0, 0])
    assert driver.until("snapshot", lambda s: s["cars"][0]["speed"] > 0)["tick"] == stamp


def test_an_input_that_replaces_another_counts_for_its_tick(crowded):
    _, driver = crowded
    stamp = present_tick(driver) + 2
    driver.send([1, stamp - 1, 0, 0, 0])
    driver.send([1, stamp, 0, 0, 0])
    driver.send(type="ping")
    driver.until("pong")
    driver.send([1, stamp, 127, 0, 0])
    acted = driver.until("snapshot", lambda s: s["cars"][0]["speed"] > 0)
    assert (acted["tick"], acted["input"]["late"]) == (stamp, 0)
