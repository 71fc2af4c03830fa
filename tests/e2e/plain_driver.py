"""A driver at full throttle, in a process of its own: plain_driver.py PORT TRANSPORT HABIT RATE."""

import sys
from collections.abc import Callable, Iterator
from typing import Any

import msgpack

from harness import Client
from websocket_frames import BINARY, HANDSHAKE, LAST, PING, PONG, frame

Link = tuple[Callable[[Any], None], Iterator[Any]]


def over_tcp(client: Client) -> Link:
    return client.send, iter(client.receive, None)


def over_websocket(client: Client) -> Link:
    client.socket.sendall(HANDSHAKE)
    reader = client.socket.makefile("rb")
    while reader.readline().strip():
        pass

    def receive() -> Iterator[Any]:
        while True:
            first, size = reader.read(2)
            if size > 125:
                size = int.from_bytes(reader.read({126: 2, 127: 8}[size]), "big")
            if first == LAST | PING:
                client.socket.sendall(frame(LAST | PONG, reader.read(size)))
            else:
                yield msgpack.unpackb(reader.read(size))

    return lambda each: client.socket.sendall(frame(LAST | BINARY, msgpack.packb(each))), receive()


def main(port: str, transport: str, habit: str, rate: str) -> None:
    send, messages = {"tcp": over_tcp, "ws": over_websocket}[transport](Client(int(port)))
    send({"type": "join", "rate": int(rate)})
    send({"type": "input", "throttle": 1})
    for number, message in enumerate(messages):
        if message["type"] != "snapshot":
            continue
        if habit == "steers" or (habit == "ramps" and number < 2 * int(rate)):
            send({"type": "input", "throttle": 1, "steer": (number % 3 - 1) / 100})
        if habit == "repeats":
            send({"type": "input", "throttle": 1})
        if habit in ("steers", "pings"):
            send({"type": "ping"} | ({"roundTrip": 0.01} if habit == "pings" else {}))


if __name__ == "__main__":
    main(*sys.argv[1:])
