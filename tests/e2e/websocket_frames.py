"""Enough of RFC 6455 for a test to be a WebSocket client."""

HANDSHAKE = (
    b"GET /ws HTTP/1.1\r\nHost: localhost\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
    b"Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\nSec-WebSocket-Version: 13\r\n\r\n"
)
TEXT, BINARY, CLOSE, PING, PONG, LAST = 1, 2, 8, 9, 10, 0x80


def frame(first: int, payload: bytes) -> bytes:
    """A short frame, masked with the key 0x20202020."""
    return bytes([first, 0x80 | len(payload)]) + b"    " + bytes(byte ^ 0x20 for byte in payload)
