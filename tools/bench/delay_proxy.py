"""A proxy on loopback that holds bytes and datagrams back, as a long and uneven route would."""

import asyncio
import contextlib
import random
import socket
from collections.abc import AsyncIterator, Callable
from typing import Any

HOST = "127.0.0.1"
CHUNK_BYTES = 1 << 16
MOST_CHUNKS_HELD = 4096


async def _carry(
    source: asyncio.StreamReader, sink: asyncio.StreamWriter, delay: float, jitter: float
) -> None:
    """Each chunk takes `delay` seconds, give or take `jitter`, and never overtakes another."""
    clock = asyncio.get_running_loop().time
    held: asyncio.Queue[tuple[float, bytes]] = asyncio.Queue(MOST_CHUNKS_HELD)

    async def take() -> None:
        with contextlib.suppress(ConnectionError):
            while chunk := await source.read(CHUNK_BYTES):
                await held.put((clock() + delay + random.uniform(-jitter, jitter), chunk))
        await held.put((0, b""))

    taking = asyncio.create_task(take())
    with contextlib.closing(sink), contextlib.suppress(ConnectionError):
        while (item := await held.get())[1]:
            await asyncio.sleep(item[0] - clock())
            sink.write(item[1])
            await sink.drain()
    taking.cancel()


class _Datagrams(contextlib.ExitStack):
    """Gives each client a socket of its own toward the server. Datagrams may overtake."""

    def __init__(self, own: int, port: int, delay: Callable[[], float], loss: float) -> None:
        super().__init__()
        self.port, self.delay, self.loss = port, delay, loss
        self.loop = asyncio.get_running_loop()
        self.far: dict[object, socket.socket] = {}
        self.near = self.listen(own, self.forth)

    def listen(self, port: int, hear: Callable[[bytes, object], None]) -> socket.socket:
        made = self.enter_context(socket.socket(type=socket.SOCK_DGRAM))
        made.bind((HOST, port))
        self.loop.add_reader(made, lambda: hear(*made.recvfrom(CHUNK_BYTES)))
        self.callback(self.loop.remove_reader, made)
        return made

    def carry(self, by: socket.socket, data: bytes, to: Any) -> None:
        if random.random() >= self.loss:
            self.loop.call_later(self.delay(), lambda: by.fileno() < 0 or by.sendto(data, to))

    def forth(self, data: bytes, client: object) -> None:
        if client not in self.far:
            self.far[client] = self.listen(0, lambda back, _: self.carry(self.near, back, client))
        self.carry(self.far[client], data, (HOST, self.port))


@contextlib.asynccontextmanager
async def delay_proxy(
    port: int, round_trip: float, jitter: float, loss: float = 0
) -> AsyncIterator[int]:
    """Stands before `port` and yields its own. Times are in seconds. Each way has the jitter, and
    loses that share of the datagrams."""

    def delay() -> float:
        return round_trip / 2 + random.uniform(-jitter, jitter)

    async def relay(near: asyncio.StreamReader, back: asyncio.StreamWriter) -> None:
        far, forth = await asyncio.open_connection(HOST, port)
        await asyncio.gather(
            _carry(near, forth, round_trip / 2, jitter), _carry(far, back, round_trip / 2, jitter)
        )

    async with await asyncio.start_server(relay, HOST, 0) as server:
        own = server.sockets[0].getsockname()[1]
        with _Datagrams(own, port, delay, loss):
            yield own
