"""Tokens, origins and hosts."""

import base64
import hmac
import json
import time

import pytest

from harness import camber
from serving import ENDLESS_SPRINT, PAD, SPRINT, STRIP, enter, eventually, fetch, metrics, refusal

SECRET = b"0123456789abcdef0123456789abcdef"


def mint(key=SECRET, header=None, **claims):
    def encode(data):
        return base64.urlsafe_b64encode(data).rstrip(b"=")

    claims = {"sub": "ada", "room": "main", "role": "driver", "exp": time.time() + 600} | claims
    claims = {name: value for name, value in claims.items() if value is not None}
    body = b".".join(
        encode(json.dumps(part).encode()) for part in (header or {"alg": "HS256"}, claims)
    )
    return (body + b"." + encode(hmac.digest(key, body, "sha256"))).decode()


@pytest.fixture
def server(serve, tmp_path):
    (tmp_path / "secret").write_bytes(SECRET + b"\n")
    return serve("--secret-file", "secret")


def test_a_join_needs_a_token_that_fits_it(server):
    client = server.connect()
    for join, code, words in [
        ({}, "unauthorized", "needs a token"),
        ({"token": "abc"}, "unauthorized", "three parts"),
        ({"token": mint(key=b"guess")}, "unauthorized", "not signed"),
        ({"token": mint()[:-1]}, "unauthorized", "not signed"),
        ({"token": mint(header={"alg": "none"}).rsplit(".", 1)[0] + "."}, "unauthorized", "none"),
        ({"token": mint(exp=time.time() - 5)}, "unauthorized", "expired"),
        ({"token": mint(exp=None)}, "unauthorized", "exp"),
        ({"token": mint(nbf=time.time() + 60)}, "unauthorized", "not valid"),
        ({"token": mint(aud="billing")}, "unauthorized", "aud"),
        ({"token": mint(aud=["billing", "Camber"])}, "unauthorized", "aud"),
        ({"token": mint(aud=[])}, "unauthorized", "aud"),
        ({"token": mint(aud={"camber": "camber"})}, "unauthorized", "aud"),
        ({"token": mint(sub="ada\nbob")}, "unauthorized", "sub: may have no control"),
        ({"token": mint(room="\u202emain")}, "unauthorized", "room: may have no control"),
        ({"token": mint(sub="")}, "unauthorized", "sub"),
        ({"token": mint(room="other")}, "forbidden", "other"),
        ({"token": mint(room=None)}, "forbidden", "room"),
        ({"token": mint(role="spectator")}, "forbidden", "spectator"),
        ({"token": mint(), "role": "director"}, "forbidden", "director"),
        ({"token": mint(room="*"), "create": {}}, "forbidden", "create"),
        ({"token": mint(seat="Van")}, "not_found", "Van"),
    ]:
        error = refusal(client, type="join", **join)
        assert error["code"] == code and words in error["message"], (join, error)
    assert client.join(token=mint(key=SECRET + b"\n"))["players"][0]["account"] == "ada"


def test_camber_token_mints_what_the_server_takes(server):
    flags = "--secret-file secret --sub bob --room heat --seat Car#2 --create"
    token = camber("token", *flags.split()).stdout.strip()
    body, signature = token.rsplit(".", 1)
    assert base64.urlsafe_b64decode(signature + "=") == hmac.digest(SECRET, body.encode(), "sha256")
    _, welcome, _ = enter(server, token=token, create={"seats": 2})
    assert (welcome["room"], welcome["car"]) == ("heat", "Car#2")


def test_clocks_may_differ_a_little_and_times_have_fractions(server):
    for offset in [{"nbf": 0}, {"nbf": 2.5}, {"exp": -0.5}]:
        times = {claim: time.time() + seconds for claim, seconds in offset.items()}
        assert fetch(server, "/runs", token=mint(runs=True, **times)).status == 200, offset


def test_a_token_is_good_where_its_audience_is(server, serve):
    other = serve("--secret-file", "secret", "--audience", "eu", "--no-record")
    flags = "--secret-file secret --sub a --room * --create --audience eu"
    minted = camber("token", *flags.split())
    for token, statuses in [
        (mint(room="*", create=True), [201, 201]),
        (mint(room="*", create=True, aud="camber"), [201, 401]),
        (mint(room="*", create=True, aud=["billing", "eu"]), [401, 201]),
        (minted.stdout.strip(), [401, 201]),
    ]:
        order = {"scene": PAD}
        assert [
            fetch(to, "/rooms", order, token=token).status for to in (server, other)
        ] == statuses


def test_a_secret_that_ends_in_crlf_is_the_same_secret(serve, tmp_path):
    (tmp_path / "secret").write_bytes(SECRET + b"\r\n")
    server = serve("--secret-file", "secret")
    for ending in (b"", b"\n", b"\r\n"):
        assert fetch(server, "/runs", token=mint(SECRET + ending, runs=True)).status == 200


def test_a_secret_may_be_any_bytes(serve, tmp_path):
    key = b"\xff\xfe\r\n" + bytes(range(200, 228))
    (tmp_path / "secret").write_bytes(key)
    assert (
        fetch(serve("--secret-file", "secret"), "/runs", token=mint(key, runs=True)).status == 200
    )


@pytest.mark.parametrize(
    ("encoding", "lines", "cause"),
    [
        ("utf-8-sig", 1, "byte order mark"),
        ("utf-16", 1, "UTF-16"),
        ("utf-16-le", 1, "UTF-16"),
        ("utf-16-be", 1, "UTF-16"),
        ("utf-8", 2, "CRLF"),
    ],
)
def test_a_secret_that_a_backend_would_read_otherwise_is_refused(tmp_path, encoding, lines, cause):
    (tmp_path / "secret").write_bytes(((SECRET.decode() + "\r\n") * lines).encode(encoding))
    for words in [("serve", "--listen", "127.0.0.1:0"), ("token", "--sub", "ada")]:
        assert cause in camber(*words, "--secret-file", "secret", status=2).stderr


def test_one_account_holds_one_seat(server):
    ada, welcome, _ = enter(server, token=mint(seat=3))
    assert welcome["car"] == "Car#4"
    client = server.connect()
    assert refusal(client, type="join", token=mint())["code"] == "seat_taken"
    assert refusal(client, type="join", token=mint(sub="bob", seat="Car#4"))["code"] == "seat_taken"
    theft = refusal(client, type="join", token=mint(sub="bob"), resume=welcome["resume"])
    assert theft["code"] == "bad_resume"
    ada.close()
    eventually(lambda: not metrics(server)['clients{role="driver"}'])
    assert client.join(token=mint())["car"] == "Car#4"


def test_rooms_and_runs_need_a_token_that_allows_them(server):
    backend = mint(sub="backend", room=None, create=True, runs=True)
    order = {"room": "r", "scene": SPRINT, "lobbySeconds": 0}
    assert fetch(server, "/rooms", order).status == 401
    assert fetch(server, "/rooms", order, token=mint(room="r")).status == 403
    assert fetch(server, "/rooms", order, token=mint(create=True)).status == 403
    run = fetch(server, "/rooms", order, token=backend).json["run"]
    driver, _, _ = enter(server, room="r", token=mint(room="r"))
    driver.send(type="input", throttle=1)
    assert driver.until("results")["results"][0]["account"] == "ada"

    for path, other in [("/runs", 200), (f"/runs/{run}", 403), (f"/runs/{run}/results", 403)]:
        tokens = ["", mint(sub="bob"), mint(), backend]
        assert [fetch(server, path, token=each).status for each in tokens] == [401, other, 200, 200]
    assert fetch(server, "/runs", token=mint(sub="bob")).json == []
    assert (
        fetch(server, f"/runs/{run}/results", token=mint()).json["results"][0]["account"] == "ada"
    )
    assert fetch(server, "/healthz", Host="game.example").status == 200


def test_without_a_secret_a_foreign_page_is_refused(serve):
    game = "https://game.example"
    server = serve("--allow-origin", game, "--allow-host", "camber")
    for headers, status in [
        ({"Origin": "https://evil.example"}, 403),
        ({"Origin": game + ".evil.example"}, 403),
        ({"Origin": "null"}, 403),
        ({"Origin": "http://localhost:1"}, 403),
        ({"Host": "evil.example", "Origin": "http://evil.example"}, 403),
        ({"Origin": f"http://{server.address}"}, 201),
        ({"Host": "camber:7400"}, 201),
        ({"Host": "[::1]:7400"}, 201),
    ]:
        response = fetch(server, "/rooms", {"scene": PAD}, **headers)
        assert response.status == status, headers
        assert "Access-Control-Allow-Origin" not in response.headers
    assert fetch(server, "/ws", Origin="https://evil.example").status == 403

    assert fetch(server, "/scenes", Origin=game).headers["Access-Control-Allow-Origin"] == game
    preflight = fetch(server, "/rooms", method="OPTIONS", Origin=game)
    assert preflight.status == 204 and preflight.headers["Access-Control-Allow-Origin"] == game
    assert "Authorization" in preflight.headers["Access-Control-Allow-Headers"]


def test_an_account_that_has_finished_does_not_race_again_in_another_seat(server):
    create = {"scene": ENDLESS_SPRINT, "seats": 3, "lobbySeconds": 0}
    enter(server, token=mint(sub="bob", room="r", create=True), create=create)
    ada, welcome, _ = enter(server, room="r", token=mint(room="r"))
    ada.send(type="input", throttle=1)
    ada.until("snapshot", lambda each: each["race"]["standings"][0]["finished"])
    ada.send(type="leave")
    ada.until("bye")
    assert enter(server, room="r", token=mint(room="r"))[1]["car"] == welcome["car"]


def test_a_driver_resumes_although_its_token_has_expired_since_it_joined(server):
    resume, stale = enter(server, token=mint())[1]["resume"], mint(exp=time.time() - 5)
    client = server.connect()
    for join, code in [
        ({"resume": resume}, "unauthorized"),
        ({"resume": resume, "token": mint(key=b"guess")}, "unauthorized"),
        ({"resume": "0" * 32 + ".main", "token": stale}, "bad_resume"),
    ]:
        assert refusal(client, type="join", **join)["code"] == code
    assert client.join(resume=resume, token=stale)["car"] == "Car"


def test_a_private_room_is_known_only_to_those_it_concerns(server):
    backend = mint(sub="backend", room=None, create=True)
    for order in [{"room": "k7q"}, {"room": "z2x"}, {"room": "open", "listed": True}]:
        assert fetch(server, "/rooms", order | {"scene": STRIP}, token=backend).status == 201
    for token, listed, found in [
        ("", [], False),
        (mint(), [], False),
        (mint(room="z2x", role="director", create=True), ["z2x"], False),
        (mint(room="k7q"), ["k7q"], True),
        (mint(room="*", create=True), [], True),
        (mint(room="*", role="director"), ["k7q", "z2x"], True),
        (mint(runs=True), ["k7q", "z2x"], True),
        (backend, ["k7q", "z2x"], True),
    ]:
        rooms = fetch(server, "/rooms", token=token).json
        assert [each["room"] for each in rooms] == ["main", *listed, "open"]
        for path in ("/rooms/k7q", "/rooms/k7q/track.glb"):
            assert fetch(server, path, token=token).status == (200 if found else 404)
    for path in ("/rooms/%s", "/rooms/%s/track.glb"):
        hidden, missing = (fetch(server, path % name).body for name in ("k7q", "abc"))
        assert hidden.replace(b"k7q", b"abc") == missing
    assert b"k7q" not in fetch(server, "/metrics").body

    forged, stale = mint(b"guess", room="k7q"), mint(room="k7q", exp=1)
    assert [fetch(server, "/rooms", token=each).status for each in (forged, stale)] == [401, 401]
    assert [fetch(server, "/rooms/k7q", token=each).status for each in (forged, stale)] == [
        404,
        200,
    ]


def test_whoever_plays_a_run_of_their_own_gets_its_mesh(server):
    token = mint(room="r", create=True)
    driver, welcome, _ = enter(server, token=token, create={"scene": STRIP})
    driver.until("snapshot")
    watched = enter(server, token=token, create={"replay": welcome["run"]})[1]["room"]
    path = f"/rooms/{watched}/track.glb"
    assert [fetch(server, path, token=each).status for each in (token, "")] == [200, 404]


def test_a_kicked_account_stays_out_of_that_room(server):
    director, _, _ = enter(server, token=mint(sub="boss", role="director"), role="director")
    ada, welcome, _ = enter(server, token=mint())
    assert refusal(director, type="kick", car="Car", seconds=-1)["code"] == "invalid"
    director.send(type="kick", car="Car")
    assert ada.until("bye")["reason"] == "kicked"
    client = server.connect()
    for join in [{}, {"role": "spectator"}, {"resume": welcome["resume"]}]:
        error = refusal(client, type="join", token=mint(room="*"), **join)
        assert error["code"] == "forbidden" and "kicked" in error["message"]
    assert client.join(token=mint(room="r", create=True), create={"scene": PAD})["room"] == "r"
    assert enter(server, token=mint(sub="bob"))[1]["car"] == "Car"

    director.send(type="kick", car="Car", seconds=0.2, id=1)
    director.until("ok", lambda each: "id" in each)
    time.sleep(0.3)
    assert enter(server, token=mint(sub="bob"))[1]["car"] == "Car"
