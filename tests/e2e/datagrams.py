"""A client's side of the UDP shortcut, written from docs/protocol.md.

Released clients send these very bytes, so a change of the server must not need one here.
"""

import socket
import struct
from typing import Any

import msgpack
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from harness import TIMEOUT, Client

MESSAGES, CHALLENGE, ANSWER = range(3)


def udp_socket() -> socket.socket:
    made = socket.socket(type=socket.SOCK_DGRAM)
    made.bind(("127.0.0.1", 0))
    made.settimeout(TIMEOUT)
    return made


def mark(number: int) -> bytes:
    return b"\x92\x05\xce" + struct.pack(">I", number)


class Datagrams:
    """It numbers its own messages from 0, once its connection has carried `mark(0)`."""

    def __init__(self, welcome: Any, host: str = "127.0.0.1") -> None:
        self.room, self.offer = welcome["room"], welcome["udp"]
        self.server = host, self.offer["port"]
        self.cipher = AESGCM(self.offer["key"])
        self.socket = udp_socket()
        self.counter = self.echo = self.heard = self.next = 0

    def seal(self, body: bytes) -> bytes:
        self.counter += 1
        counter = struct.pack("<I", self.counter)
        sealed: bytes = self.cipher.encrypt(counter + bytes(8), body, None)
        return bytes(self.offer["session"]) + counter + sealed

    def load(self, *messages: Any, first: int | None = None) -> bytes:
        """A sealed datagram, whose messages follow the last unless `first` numbers them."""
        packed = [msgpack.packb(each) for each in messages]
        first = self.next if first is None else first
        self.next = max(self.next, first + len(packed))
        head = struct.pack("<BHII", MESSAGES, self.echo & 0xFFFF, self.heard, first)
        return self.seal(head + b"".join(bytes([len(each)]) + each for each in packed))

    def send(self, datagram: bytes) -> None:
        self.socket.sendto(datagram, self.server)

    def receive(self) -> bytes:
        """The body of the server's next datagram."""
        datagram, source = self.socket.recvfrom(2000)
        assert len(datagram) <= 1200 and source == self.server
        body: bytes = self.cipher.decrypt(datagram[:4] + b"\x01" + bytes(7), datagram[4:], None)
        if body[0] == MESSAGES:
            (self.echo,) = struct.unpack("<I", datagram[:4])
        return body


class Shortcut(Datagrams):
    """It sends all its messages by datagram, and waits for answers."""

    def __init__(self, client: Client, welcome: Any, host: str = "127.0.0.1") -> None:
        super().__init__(welcome, host)
        self.client = client
        client.socket.sendall(mark(0))
        client.send(type="ping")
        client.until("pong")
        self.next = 1

    def ask(self, kind: int) -> bytes:
        """Sends empty datagrams until one of this kind comes."""
        self.socket.settimeout(0.05)
        for _ in range(20 * TIMEOUT):
            self.send(self.load())
            try:
                if (body := self.receive())[0] == kind:
                    return body
            except TimeoutError:
                pass
        raise AssertionError(f"no datagram of kind {kind} came")

    def prove_address(self) -> None:
        self.send(self.seal(bytes([ANSWER]) + self.ask(CHALLENGE)[1:]))
        self.ask(MESSAGES)


def messages_of(body: bytes) -> tuple[int, list[Any]]:
    """The number of the first message in a datagram's body, and the messages."""
    found, at = [], 11
    while at < len(body):
        size, at = body[at], at + 1
        if size >= 0x80:
            size, at = (size - 0x80) << 8 | body[at], at + 1
        found.append(msgpack.unpackb(body[at : at + size]))
        at += size
    return struct.unpack_from("<I", body, 7)[0], found


def is_silent(listener: socket.socket) -> bool:
    listener.setblocking(False)
    try:
        return not listener.recv(2000)
    except BlockingIOError:
        return True
