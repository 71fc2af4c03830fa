"""tools/packaging/nginx.conf in front of a server, with only its paths and ports changed."""

import contextlib
import http.client
import socket
import ssl
import subprocess
from types import SimpleNamespace

import msgpack
import pytest

from harness import ROOT, TIMEOUT, Client, Server, camber_json
from serving import PAD, car, enter, eventually, expulsion, fetch
from test_http import read_frame
from websocket_frames import BINARY, HANDSHAKE, LAST, frame

NGINX = ROOT / "build/nginx/usr"


def configure(folder, server):
    """Writes the configuration, and returns its two ports."""
    with socket.create_server(("127.0.0.1", 0)) as a, socket.create_server(("127.0.0.1", 0)) as b:
        web, tcp = a.getsockname()[1], b.getsockname()[1]
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    scratch = "".join(f"{kind}_temp_path {folder}/{kind};" for kind in kinds)
    text = (ROOT / "tools/packaging/nginx.conf").read_text()
    for old, new in {
        "127.0.0.1:7400": server.address,
        "listen 443 ": f"listen 127.0.0.1:{web} ",
        "listen 7443 ": f"listen 127.0.0.1:{tcp} ",
        "/etc/camber": str(folder),
        "/run/": f"{folder}/",
        "/usr/lib/": f"{NGINX}/lib/",
        "http {": "http { access_log off;" + scratch,
    }.items():
        assert old in text
        text = text.replace(old, new)
    assert text.count("listen ") == text.count("listen 127.0.0.1:")
    (folder / "nginx.conf").write_text(text)
    return web, tcp


@contextlib.contextmanager
def behind_nginx(folder, *flags):
    request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test"
    names = "-addext subjectAltName=IP:127.0.0.1 -keyout privkey.pem -out fullchain.pem"
    subprocess.run(f"{request} {names}".split(), cwd=folder, check=True, capture_output=True)
    server = Server(folder, *flags)
    try:
        web, tcp = configure(folder, server)
        words = [
            "-e",
            "stderr",
            "-c",
            folder / "nginx.conf",
            "-g",
            "daemon off;master_process off;",
        ]
        with subprocess.Popen([NGINX / "sbin/nginx", *words]) as nginx:
            try:
                eventually(lambda: (folder / "nginx.pid").exists() or nginx.poll() is not None)
                tls = ssl.create_default_context(cafile=folder / "fullchain.pem")
                yield SimpleNamespace(server=server, web=web, tcp=tcp, tls=tls, folder=folder)
            finally:
                nginx.terminate()
    finally:
        server.stop()


@pytest.fixture(scope="module")
def proxy(tmp_path_factory):
    with behind_nginx(
        tmp_path_factory.mktemp("nginx"),
        "--open",
        "--allow-host",
        "race.test",
        "--udp-advertise",
        ":0",
    ) as both:
        yield both


def status_of(proxy, port, target, body=None):
    link = http.client.HTTPSConnection("127.0.0.1", port, context=proxy.tls, timeout=TIMEOUT)
    with contextlib.closing(link):
        link.request("POST" if body else "GET", target, body)
        return link.getresponse().status


def connect(proxy, port):
    client = Client(port)
    client.socket = proxy.tls.wrap_socket(client.socket, server_hostname="127.0.0.1")
    return client


def test_a_client_drives_over_tls(proxy):
    client = connect(proxy, proxy.tcp)
    client.join()
    client.send(type="input", throttle=1)
    assert client.until("snapshot", lambda snapshot: snapshot["cars"][0]["speed"] > 1)
    client.close()


def test_the_c_client_drives_over_tls_and_by_datagram(proxy):
    words = [
        "bot",
        "--connect",
        f"tls://127.0.0.1:{proxy.tcp}",
        "--create",
        "highway",
        "--seconds",
        1,
    ]
    words += ["--ca-file", proxy.folder / "fullchain.pem", "--stream", "mirror"]
    eventually(lambda: camber_json(*words)["path"] == "udp")


@pytest.mark.parametrize(("origin", "status"), [("race.test:8443", 101), ("other.test", 403)])
def test_the_servers_own_page_and_no_other_joins_over_wss(proxy, origin, status):
    link = connect(proxy, proxy.web).socket
    page = f"race.test:8443\r\nOrigin: https://{origin}"
    link.sendall(HANDSHAKE.replace(b"localhost", page.encode()))
    with link, link.makefile("rb") as reader:
        head = list(iter(reader.readline, b"\r\n"))
        assert int(head[0].split()[1]) == status
        if status == 101:
            link.sendall(frame(LAST | BINARY, msgpack.packb({"type": "join"})))
            assert [read_frame(reader)["type"] for _ in range(2)] == ["welcome", "snapshot"]


def test_a_driver_who_falls_silent_behind_it_brakes(proxy):
    driver = connect(proxy, proxy.tcp)
    room = driver.join(create={"scene": PAD})["room"]
    for _ in range(40):
        driver.send(type="input", throttle=1)
        assert car(driver.until("snapshot"))
    watcher, _, snapshot = enter(proxy.server, room=room, role="spectator")
    assert car(snapshot)["speed"] > 10
    watcher.until("snapshot", lambda each: car(each)["speed"] == 0, limit=120)
    driver.close()
    watcher.close()


def test_the_routes_answer_over_https(proxy):
    assert status_of(proxy, proxy.web, "/rooms", b'{"scene": "sled"}') == 201


def test_the_metrics_stay_in_on_both_ports(proxy):
    assert fetch(proxy.server, "/metrics").status == 200
    for target in ("/metrics", "/metrics?a", "/%6detrics", "//metrics", "http://localhost/metrics"):
        for port in (proxy.web, proxy.tcp):
            assert status_of(proxy, port, target) in (403, 404), (target, port)


def test_a_server_with_no_secret_is_not_opened_to_the_world(tmp_path):
    with behind_nginx(tmp_path) as proxy:
        assert [status_of(proxy, port, "/rooms") for port in (proxy.web, proxy.tcp)] == [403, 403]
        client = connect(proxy, proxy.tcp)
        client.send(type="join")
        assert expulsion(client)["code"] == "forbidden"
        client.close()
        assert fetch(proxy.server, "/rooms").status == 200
