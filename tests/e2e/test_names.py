"""Text that one client chooses, and that others or the log then show."""

import pytest

from serving import CAR, enter, fetch, refusal

UNSAFE = "\n\r\x1b\x7f\x85\x9b\u061c\u200b\u200f\u2028\u202e\u2066\ufeff"


def test_a_name_reaches_others_as_one_printable_line(serve):
    server = serve()
    enter(server, name=f"A{UNSAFE}da")
    _, welcome, _ = enter(server, role="spectator")
    assert welcome["players"][0]["name"] == "A" + "?" * len(UNSAFE) + "da"


@pytest.mark.parametrize("name", ["Zoë 李", "שרה", "می\u200cرود", "👩\u200d🚀 🏎\ufe0f"])
def test_a_name_in_any_script_stays_as_it_is(serve, name):
    _, welcome, _ = enter(serve(), name=name, room=name, create={"scene": {name: CAR}})
    assert [welcome["players"][0]["name"], welcome["room"], welcome["car"]] == [name] * 3


def test_a_room_or_a_car_is_not_given_such_a_name(serve):
    server = serve()
    client = server.connect()
    for character in UNSAFE:
        name = f"a{character}b"
        for order in [{"room": name}, {"scene": {name: CAR}}]:
            assert '"a?b"' in fetch(server, "/rooms", order).json["message"]
        assert '"a?b"' in refusal(client, type="join", room=name, create={})["message"]


def test_a_note_reaches_those_who_watch_its_run_as_one_printable_line(serve):
    server = serve()
    client, welcome, _ = enter(server)
    client.until("snapshot")
    client.send(type="mark", note=f"a{UNSAFE}b")
    client.until("marked")
    (mark,) = enter(server, create={"replay": welcome["run"]})[1]["playback"]["marks"]
    assert mark["note"] == "a" + "?" * len(UNSAFE) + "b"
