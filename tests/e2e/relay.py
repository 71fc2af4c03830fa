"""A TCP relay on loopback, which acknowledges what it is sent whatever becomes of its client."""

import contextlib
import socket
import threading
import time

from harness import TIMEOUT


class Relay:
    """Passes on one connection to `port`, and holds each chunk for `delay` seconds."""

    def __init__(self, port: int, delay: float = 0) -> None:
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.listener.settimeout(TIMEOUT)
        self.port = self.listener.getsockname()[1]
        self.delay = delay
        threading.Thread(target=self.serve, args=(port,), daemon=True).start()

    def serve(self, port: int) -> None:
        with self.listener:
            near, _ = self.listener.accept()
        near.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 1 << 16)  # as in nginx.conf
        with near, socket.create_connection(("127.0.0.1", port)) as far:
            back = threading.Thread(target=self.carry, args=(far, near), daemon=True)
            back.start()
            self.carry(near, far)
            back.join()

    def carry(self, source: socket.socket, sink: socket.socket) -> None:
        with contextlib.suppress(OSError):
            while data := source.recv(1 << 16):
                time.sleep(self.delay)
                sink.sendall(data)
        with contextlib.suppress(OSError):
            sink.shutdown(socket.SHUT_RDWR)
