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
PORT_TRIES = 64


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


def bind_both(host: str) -> tuple[socket.socket, socket.socket]:
    """A TCP socket and a UDP one, on a port that was free for both."""
    for _ in range(PORT_TRIES):
        stream = socket.socket(proto=socket.IPPROTO_TCP)  # or asyncio would leave Nagle on
        datagrams = socket.socket(type=socket.SOCK_DGRAM)
        stream.bind((host, 0))
        try:
            datagrams.bind(stream.getsockname())
        except OSError:
            stream.close()
            datagrams.close()
        else:
            return stream, datagrams
    raise OSError(f"no port of {host} was free for both TCP and UDP in {PORT_TRIES} tries")


class _Datagrams(contextlib.ExitStack):
    """Gives each client a socket of its own toward the server. Datagrams may overtake."""

    def __init__(
        self, own: socket.socket, port: int, delay: Callable[[], float], loss: float
    ) -> None:
        super().__init__()
        self.port, self.delay, self.loss = port, delay, loss
        self.loop = asyncio.get_running_loop()
        self.far: dict[object, socket.socket] = {}
        self.near = self.listen(own, self.forth)

    def listen(self, made: socket.socket, hear: Callable[[bytes, object], None]) -> socket.socket:
        self.enter_context(made)
        self.loop.add_reader(made, lambda: hear(*made.recvfrom(CHUNK_BYTES)))
        self.callback(self.loop.remove_reader, made)
        return made

    def carry(self, by: socket.socket, data: bytes, to: Any) -> None:
        if random.random() >= self.loss:
            self.loop.call_later(self.delay(), lambda: by.fileno() < 0 or by.sendto(data, to))

    def forth(self, data: bytes, client: object) -> None:
        if client not in self.far:
            far = socket.socket(type=socket.SOCK_DGRAM)
            far.bind((HOST, 0))
            self.far[client] = self.listen(far, lambda back, _: self.carry(self.near, back, client))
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

    stream, datagrams = bind_both(HOST)
    async with await asyncio.start_server(relay, sock=stream):
        with _Datagrams(datagrams, port, delay, loss):
            yield stream.getsockname()[1]
