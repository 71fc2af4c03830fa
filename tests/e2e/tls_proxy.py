"""A proxy on loopback that ends TLS."""

import asyncio
import contextlib
import ssl
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path


def certify(names: str, stem: str, signer: str = "") -> None:
    """Writes STEM.key and STEM.pem. That signs itself, or else has SIGNER.pem after it."""
    request = "openssl req -x509 -newkey rsa:2048 -nodes"  # Wine 8 refuses some sound ECDSA chains
    own = f"-subj /CN={stem} -addext subjectAltName={names} -keyout {stem}.key"
    signing = f"-CA {signer}.pem -CAkey {signer}.key" if signer else ""
    made = subprocess.run(f"{request} {own} {signing}".split(), check=True, capture_output=True)
    chain = Path(f"{signer}.pem").read_bytes() if signer else b""
    Path(f"{stem}.pem").write_bytes(made.stdout + chain)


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
def ending_tls(port: int, names: str, signer: str = "") -> Iterator[int]:
    """Yields the port of a proxy whose certificate, in server.pem, is for `names`."""
    certify(names, "server", signer)
    with subprocess.Popen([sys.executable, __file__, str(port)], stdout=subprocess.PIPE) as proxy:
        try:
            assert proxy.stdout
            yield int(proxy.stdout.readline())
        finally:
            proxy.kill()


if __name__ == "__main__":
    asyncio.run(stand_before(int(sys.argv[1])))
