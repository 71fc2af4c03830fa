"""A proxy on loopback that ends TLS."""

import asyncio
import contextlib
import ssl
import subprocess
import sys
from collections.abc import Iterator


def certify(names: str, stem: str) -> None:
    """Writes STEM.pem, which signs itself, and STEM.key."""
    request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test"
    files = f"-addext subjectAltName={names} -keyout {stem}.key -out {stem}.pem"
    subprocess.run(f"{request} {files}".split(), check=True, capture_output=True)


async def carry(source: asyncio.StreamReader, sink: asyncio.StreamWriter) -> None:
    with contextlib.closing(sink), contextlib.suppress(OSError):
        while data := await source.read(1 << 16):
            sink.write(data)


async def stand_before(port: int) -> None:
    async def relay(near: asyncio.StreamReader, back: asyncio.StreamWriter) -> None:
        far, forth = await asyncio.open_connection("127.0.0.1", port)
        await asyncio.gather(carry(near, forth), carry(far, back))

    tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    tls.load_cert_chain("server.pem", "server.key")
    proxy = await asyncio.start_server(relay, "127.0.0.1", 0, ssl=tls)
    print(proxy.sockets[0].getsockname()[1], flush=True)
    await proxy.serve_forever()


@contextlib.contextmanager
def ending_tls(port: int, names: str) -> Iterator[int]:
    """Yields the port of a proxy whose certificate, in server.pem, is for `names`."""
    certify(names, "server")
    with subprocess.Popen([sys.executable, __file__, str(port)], stdout=subprocess.PIPE) as proxy:
        try:
            assert proxy.stdout
            yield int(proxy.stdout.readline())
        finally:
            proxy.kill()


if __name__ == "__main__":
    asyncio.run(stand_before(int(sys.argv[1])))
