#!/usr/bin/python3
"""Counts each path's packets and bytes with their IPv4 headers, for a table of docs/protocol.md.

It watches loopback, so it needs a network of its own. `make bench-wire` gives it one.
"""

import asyncio
import contextlib
import functools
import socket
import struct
import tempfile
import time
from collections import Counter
from pathlib import Path

import msgpack
import websockets

from harness import Server, command

CLIENTS = 8
FILLING_S = 5  # until all the traffic is out
MEASURED_S = 10
ETH_P_IP = 0x0800


async def carry_by_websocket(
    port: int, source: asyncio.StreamReader, sink: asyncio.StreamWriter
) -> None:
    """Makes a TCP client one of WebSocket, with a frame for each message, as a browser sends."""
    async with websockets.connect(f"ws://127.0.0.1:{port}/ws", ping_interval=None) as far:

        async def carry_down() -> None:
            async for message in far:
                sink.write(message)

        down = asyncio.create_task(carry_down())
        unpacker, held, start = msgpack.Unpacker(), b"", 0
        with contextlib.suppress(ConnectionError, websockets.ConnectionClosed):
            while data := await source.read(1 << 16):
                unpacker.feed(data)
                held += data
                for _ in unpacker:
                    size, start = unpacker.tell() - start, unpacker.tell()
                    await far.send(held[:size])
                    held = held[size:]
        down.cancel()


def count_packets(port: int) -> Counter[str]:
    counts: Counter[str] = Counter()
    with socket.socket(socket.AF_PACKET, socket.SOCK_DGRAM, socket.htons(ETH_P_IP)) as tap:
        tap.settimeout(1)
        end = time.monotonic() + MEASURED_S
        while time.monotonic() < end:
            packet = tap.recv(1 << 16)
            source, destination = struct.unpack_from("!HH", packet, 4 * (packet[0] & 15))
            if port in (source, destination):
                way = "down" if source == port else "up"
                counts.update({f"{way} packets": 1, f"{way} bytes": len(packet)})
    return counts


async def measure(server: Server, stream: str, path: str) -> str:
    carry = functools.partial(carry_by_websocket, server.port)
    async with await asyncio.start_server(carry, "127.0.0.1", 0) as relay:
        port = relay.sockets[0].getsockname()[1] if path == "WebSocket" else server.port
        bot = await asyncio.create_subprocess_exec(
            *command("bot", "--connect", f"127.0.0.1:{port}", "--stream", stream),
            *("--create", "highway", "--count", str(CLIENTS), "--seats", str(CLIENTS)),
            *("--seconds", str(FILLING_S + MEASURED_S + 1), *["--no-udp"] * (path != "UDP")),
            stdout=asyncio.subprocess.DEVNULL,
        )
        await asyncio.sleep(FILLING_S)
        counts = await asyncio.to_thread(count_packets, server.port)
        if await bot.wait() != 0:
            raise SystemExit("camber bot failed")
    each = {name: count / CLIENTS / MEASURED_S for name, count in counts.items()}
    cells = (
        f"{each[f'{way} bytes'] / 1e3:.1f} kB in {each[f'{way} packets']:.0f} packets"
        for way in ("down", "up")
    )
    return f"| `{stream}` | {path} | {' | '.join(cells)} |"


def main() -> None:
    print("| Stream | Path | Down, a second | Up, a second |\n| --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as folder:
        server = Server(Path(folder))
        try:
            for stream in "delta", "mirror":
                for path in "UDP", "TCP", "WebSocket":
                    print(asyncio.run(measure(server, stream, path)), flush=True)
        finally:
            server.stop()


if __name__ == "__main__":
    main()
