"""Plays one step of a conversation with the product: a message, an HTTP request or a command."""

import json
import re
from pathlib import Path
from typing import Any

from datagrams import Shortcut
from harness import Client, Server, camber
from serving import fetch


def start_server(name: str) -> Server:
    """For the conversations of that name, in the working folder. A backend's have tokens."""
    Path("secret").write_text("0123456789abcdef" * 4)
    access = () if name == "conversations" else ("--secret-file", "secret")
    return Server(Path.cwd(), "--join-seconds", 600, *access)


def kind_of(message: Any) -> Any:
    return message["type"] if isinstance(message, dict) else message[0]


class Conversation:
    """In a step, RUN and RESUME stand for those of the last welcome, ENTRY for the first of the
    last leaderboard, and ADDRESS for the server's."""

    def __init__(self, server: Server) -> None:
        self.server = server
        self.clients: dict[str, Client] = {}
        self.words = {"ADDRESS": server.address}
        self.welcome: Any = None

    def play(self, step: dict[str, Any]) -> list[Any]:
        """Returns the replies. Those of HTTP and of a command start with a status, as a type."""
        if "file" in step:
            Path(step["file"]).write_text(step["text"])
            return []
        if "http" in step:
            extras = {key: step[key] for key in ("method", "token") if key in step}
            response = fetch(self.server, self.fill(step["http"]), step.get("body"), **extras)
            media = response.headers.get_content_type()
            return [{"type": response.status}, response.json if "json" in media else media]
        if "camber" in step:
            done = camber(*self.fill(step["camber"]).split(), status=None)
            return [{"type": done.returncode}, *map(json.loads, done.stdout.splitlines())]
        if step["client"] not in self.clients:
            self.clients[step["client"]] = self.server.connect()
        client = self.clients[step["client"]]
        if "datagram" in step:
            way = Shortcut(client, self.welcome)
            way.prove_address()
            way.send(way.load(step["datagram"]))
        else:
            client.send(self.fill(step["send"]))
        return [self.await_reply(client, kind) for kind in step["await"]]

    def fill(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {key: self.fill(item) for key, item in value.items()}
        if isinstance(value, str):
            return re.sub("|".join(self.words), lambda word: self.words[word[0]], value)
        return value

    def await_reply(self, client: Client, kind: Any) -> Any:
        """Clients are told to pass over messages that they do not know."""
        while kind_of(message := client.receive()) != kind:
            assert kind_of(message) != "error", message
        if kind == "welcome":
            self.welcome = message
            self.words |= {key.upper(): message[key] for key in ("run", "resume") if message[key]}
        if kind == "leaderboard":
            self.words["ENTRY"] = message["entries"][0]["entry"]
        return message
