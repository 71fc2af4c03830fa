"""A stand-in for Agones's sidecar, after its sdk.swagger.json and beta.swagger.json."""

import json
import threading
from collections.abc import Callable
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

STATES = {"/ready": "Ready", "/allocate": "Allocated", "/shutdown": "Shutdown"}


class Sidecar(ThreadingHTTPServer):
    """Holds a free port of loopback, and refuses connections to it until `start`."""

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), Handler, bind_and_activate=False)
        self.server_bind()
        self.thread = threading.Thread(target=self.serve_forever, args=(0.02,))
        self.states = ["Scheduled"]
        self.labels = {"version": "2.0.0"}
        self.pings = 0
        self.counters = {"rooms": {"count": 0, "capacity": 1}}
        self.mistakes: list[str] = []
        self.before: Callable[[str], int | None] = lambda path: None  # may give a status to fail

    def start(self) -> None:
        self.server_activate()
        self.thread.start()

    def stop(self) -> None:
        if self.thread.is_alive():
            self.shutdown()
        self.server_close()

    def answer(self, method: str, path: str, body: Any) -> int:
        if status := self.before(path):
            return status
        if (method, body) == ("POST", {}) and path in STATES:
            self.states.append(STATES[path])
        elif (method, path, body) == ("POST", "/health", {}):
            self.pings += 1
        elif (method, path, body) == ("GET", "/gameserver", None):
            pass
        elif method == "PATCH" and path.startswith("/v1beta1/counters/"):
            return self.update_counter(path.rsplit("/", 1)[1], body)
        else:
            self.mistakes.append(f"{method} {path} {body}")
            return 404
        return 200

    def update_counter(self, name: str, body: Any) -> int:
        if name not in self.counters:
            return 404
        counter = self.counters[name]
        match list(body.items()):
            case [("capacity", str(text))]:
                counter.update(capacity=int(text), count=min(counter["count"], int(text)))
            case [("count", str(text))] if 0 <= int(text) <= counter["capacity"]:
                counter["count"] = int(text)
            case _:
                self.mistakes.append(f"{body} for {counter}")
                return 400
        return 200


class Handler(BaseHTTPRequestHandler):
    server: Sidecar

    def respond(self) -> None:
        assert self.headers["Content-Type"] == "application/json"
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])) or "null")
        self.send_response(self.server.answer(self.command, self.path, body))
        self.end_headers()
        meta = {"name": "pod", "labels": self.server.labels}
        game_server = {"object_meta": meta, "status": {"state": self.server.states[-1]}}
        self.wfile.write(json.dumps(game_server if self.command == "GET" else {}).encode())

    do_GET = do_POST = do_PATCH = respond

    def log_message(self, *_: Any) -> None:
        pass
