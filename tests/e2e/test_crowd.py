"""A thread with many drivers leaves short inputs in their sockets, which no client should feel."""

import msgpack
import pytest

from serving import PAD, enter, eventually, rooms
from test_http import BINARY, LAST, PING, PONG, frame, open_websocket, read_frame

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


def test_a_request_whose_last_byte_comes_alone_is_heard(crowded):
    server, driver = crowded
    request = msgpack.packb({"type": "leave"})
    driver.socket.sendall(request[:-1])
    driver.until("snapshot")
    driver.until("snapshot")
    driver.socket.sendall(request[-1:])
    assert driver.until("bye")["reason"] == "left"
    eventually(lambda: rooms(server)["slow"]["drivers"] == 0)


def test_a_websockets_lone_input_and_ping_frame_are_heard(crowded):
    server, _ = crowded
    join = msgpack.packb({"type": "join", "create": {"scene": SLOW}})
    link, reader = open_websocket(server, frame(LAST | BINARY, join))

    def next_few():
        return (read_frame(reader) for _ in range(50))

    assert any(each.get("tick", 0) > 5 for each in next_few())
    link.sendall(frame(LAST | BINARY, msgpack.packb([1, 0, 127, 0, 0])))
    assert any("cars" in each and each["cars"][0]["speed"] > 0 for each in next_few())
    link.sendall(frame(LAST | PING, b""))
    assert (PONG, b"") in next_few()
