"""What make sdk packs. Windows's half runs under Wine, against a server on Linux."""

import json
import os
import re
import shutil
import socket
import ssl
import subprocess
from pathlib import Path

import msgpack
import pytest

from harness import ROOT, TIMEOUT, Server, camber, camber_json
from matches import strip
from serving import eventually, fetch
from tls_proxy import certify, ending_tls

HERE = Path(__file__).parent
MINGW = "x86_64-w64-mingw32"
RECORDINGS = sorted((ROOT / "replays/corpus").rglob("*.db"))


def run(*words, status=0, **options):
    done = subprocess.run(list(map(str, words)), capture_output=True, timeout=TIMEOUT, **options)
    assert done.returncode == status, (done.stdout + done.stderr).decode(errors="replace")
    return done.stderr if status else done.stdout


def unpack(pattern, folder):
    [archive] = (ROOT / "build/sdk").glob(pattern)
    shutil.unpack_archive(archive, folder)
    [top] = folder.iterdir()
    return top


@pytest.fixture(scope="module")
def linux(tmp_path_factory):
    return unpack("*-linux-*.tar.gz", tmp_path_factory.mktemp("linux"))


@pytest.fixture(scope="module")
def sdk(tmp_path_factory):
    assert "WINEPREFIX" in os.environ, "these tests change what Wine trusts: use .ci/run windows"
    return unpack("*-windows-x86_64.zip", tmp_path_factory.mktemp("the sdk"))


@pytest.fixture(scope="module")
def built(sdk):
    """built(SOURCE) is a program beside the DLLs, built from the SDK alone, with MSVC's stack."""

    def build(source, library="camber-client"):
        program = sdk / "bin" / f"{source.stem}.exe"
        if not program.exists():
            flags = ["-O1", "-Wall", "-Wextra", "-Werror", "-std=c11", f"-I{sdk}/include"]
            sources = [source, HERE / "binary_streams.c", sdk / f"lib/{library}.lib", "-lcrypt32"]
            stack = f"-Wl,--stack,{1 << 20}"
            run(f"{MINGW}-gcc", *flags, f"-iquote{ROOT}", *sources, stack, "-o", program)
        return program

    return build


@pytest.fixture(autouse=True)
def _work_in_a_fresh_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def server(request, tmp_path):
    """A short race for one driver, unless the test names another scene."""
    Path("strip.json").write_text(json.dumps(strip(40)))
    server = Server(tmp_path, getattr(request, "param", "strip.json"), "--seats", 1)
    yield server
    assert server.stop() == 0


def assert_replays(built, recording):
    [recorded] = camber_json("replay", "list", recording)
    stream = msgpack.unpackb(run(ROOT / "build/web/corpus", recording))
    messages = [{"type": "welcome", "tick": 0, "tickRate": 60}, *stream[1::2]]
    heard = run("wine", built(HERE / "follow.c"), input=b"".join(map(msgpack.packb, messages)))
    assert heard.decode().split() == stream[::2]
    assert stream[-2] == recorded["hash"]


@pytest.mark.parametrize("recording", RECORDINGS, ids=lambda path: path.stem)
def test_the_client_replays_the_corpus_to_the_hash_of_every_tick(built, recording):
    assert_replays(built, recording)


def test_the_deepest_script_fits_the_stack(built):
    calls = "g(" * 180 + "f()" + ")" * 180
    script = f"function g(x) {{ return x; }} function f() {{ return {calls}; }}"
    Path("deep.js").write_text(f'{script} on("tick", () => {{ f(); }});')
    game = {"components": {"Game": {"script": "deep.js"}}}
    Path("deep.json").write_text(json.dumps(strip(Match=game)))
    said = camber("run", "deep.json", "--ticks", 5, "--db", "deep.db", status=1).stderr
    assert "calls nest too deep" in said
    assert_replays(built, "deep.db")


def test_the_core_draws_tracks_and_steps_sessions_as_on_linux(built):
    program = built(ROOT / "tests/cross/replay.c", "camber")
    heard = run("wine", program, input=(ROOT / "build/cross/sessions").read_bytes())
    assert heard == (ROOT / "build/cross/expected").read_bytes()


def assert_races(built, server, *words):
    assert run("wine", built(HERE / "race.c"), *words) == b"0 desyncs\n"
    eventually(lambda: json.loads(fetch(server, "/results").body)["matches"])
    [match] = json.loads(fetch(server, "/results").body)["matches"]
    assert {row["name"]: row["ending"] for row in match["results"]}["Windows"] == "finished"


def test_the_client_resumes_and_finishes_a_race_by_datagram(built, server):
    assert_races(built, server, server.address)


def test_the_client_finishes_a_race_through_tls_with_a_file_of_certificates(built, server):
    with ending_tls(server.port, "DNS:localhost") as port:
        assert_races(built, server, f"tls://localhost:{port}", "server.pem")


def test_without_a_file_windows_judges_the_chain_and_the_name_must_still_match(built, server):
    def refusal(address):
        return run("wine", built(HERE / "race.c"), address, status=1).decode()

    certify("DNS:root.example", "root")
    certify("DNS:middle.example", "middle", "root")
    certify("DNS:old.example", "old")
    signer = ("-CA", "old.pem", "-CAkey", "old.key")
    lapsed = run("openssl", "x509", "-in", "root.pem", *signer, "-days", "-1")
    middle = run("openssl", "x509", "-in", "middle.pem")
    Path("middle.pem").write_bytes(middle + lapsed)  # as a server sends whose root has changed
    with ending_tls(server.port, "IP:127.0.0.1", "middle") as port:
        assert "its certificate is refused" in refusal(f"tls://127.0.0.1:{port}")
        root = ssl.PEM_cert_to_DER_cert(Path("root.pem").read_text())
        run("wine", built(HERE / "trust.c"), input=root)
        assert "is refused: hostname mismatch" in refusal(f"tls://localhost:{port}")
        assert_races(built, server, f"tls://127.0.0.1:{port}")


def test_a_program_may_unload_the_client_while_a_name_is_looked_up(built, server):
    run("wine", built(HERE / "unload.c"), f"localhost:{server.port}")


def test_a_port_that_nobody_listens_on_is_named(built):
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{held.getsockname()[1]}"
        said = run("wine", built(HERE / "race.c"), address, status=1).decode()
    assert f"cannot connect to {address}: error 10061" in said  # WSAECONNREFUSED


def test_the_client_exports_what_it_does_on_linux(sdk, linux):
    listing = run(f"{MINGW}-objdump", "-p", sdk / "bin/camber-client.dll").decode()
    names = listing.split("[Ordinal/Name Pointer] Table")[1].split("\n\n")[0]
    on_linux = run("nm", "-Dj", "--defined-only", linux / "lib/libcamber-client.so").decode()
    assert set(re.findall(r"\] (\w+)", names)) == set(on_linux.split())


@pytest.mark.parametrize("language", ["c", "c++"])
def test_a_program_with_microsofts_abi_and_linker_calls_the_dll(sdk, language):
    """clang stands in for MSVC. With no C library here, the program has its own entry."""
    includes = "".join(f'#include "{path.name}"\n' for path in (sdk / "include").glob("*.h"))
    body = "camber_input got = camber_input_of(1, 0, -1); return got.steer < 0 ? 42 : 0;"
    Path("call.c").write_text(f"{includes}int main(void) {{ {body} }}\n")
    flags = "--target=x86_64-pc-windows-msvc -ffreestanding -Wall -Wextra -pedantic -Werror -c"
    run("clang", *flags.split(), f"-I{sdk}/include", "-x", language, "call.c")
    Path("used.c").write_text("int _fltused;\n")
    run("clang", *flags.split(), "used.c")
    link = ["/entry:main", "/subsystem:console", "/nodefaultlib", f"/out:{sdk}/bin/call.exe"]
    run("lld-link", *link, "call.o", "used.o", sdk / "lib/camber.lib")
    run("wine", sdk / "bin/call.exe", status=42)


def test_structs_are_laid_out_alike_for_mingw_microsoft_and_linux(sdk):
    headers = "".join(path.read_text() for path in (sdk / "include").rglob("*.h"))
    structs = sorted(set(re.findall(r"^} (camber_\w+);", headers, re.MULTILINE)))
    sizes = "".join(f"const int size_of_{name} = sizeof({name});\n" for name in structs)
    includes = "".join(f'#include "{path}"\n' for path in (sdk / "include").rglob("*.h"))
    Path("sizes.c").write_text(f'#include "camber.h"\n{includes}{sizes}')

    def sizes_by(*compiler):
        flags = ["-ffreestanding", f"-I{sdk}/include", "-S", "-o-", "sizes.c"]
        return re.findall(rb"size_of_(\w+):\s+\.long\s+(\d+)", run(*compiler, *flags))

    native = sizes_by("gcc")
    assert len(native) == len(structs) > 20
    assert sizes_by(f"{MINGW}-gcc") == native
    assert sizes_by("clang", "--target=x86_64-pc-windows-msvc") == native


def build_the_manuals_program(prefix, *settings):
    page = (ROOT / "docs/client.md").read_text()
    for language, name in ("c", "drive.c"), ("cmake", "CMakeLists.txt"):
        Path(name).write_text(page.split(f"```{language}\n")[1].split("```")[0])
    run("cmake", "-S.", "-Bout", f"-DCMAKE_PREFIX_PATH={prefix}", *settings)
    run("cmake", "--build", "out")


@pytest.mark.parametrize("server", ["highway"], indirect=True)
def test_cmake_builds_the_manuals_program_for_windows(sdk, server):
    build_the_manuals_program(sdk, "-DCMAKE_SYSTEM_NAME=Windows", f"-DCMAKE_C_COMPILER={MINGW}-gcc")
    program = shutil.copy("out/drive.exe", sdk / "bin")
    assert b"reached 15 m/s" in run("wine", program, server.address, "delta")


@pytest.mark.parametrize("server", ["highway"], indirect=True)
def test_cmake_builds_the_manuals_program_for_linux(linux, server):
    build_the_manuals_program(linux)
    assert b"reached 15 m/s" in run("out/drive", server.address)


def test_each_half_has_the_licences_of_what_is_in_it(sdk, linux):
    assert sorted(os.listdir(linux / "licences")) == ["camber.txt", "msgpack-c.txt"]
    assert "Apache License" in (sdk / "licences/openssl.txt").read_text()
    assert "Boost Software License" in (sdk / "licences/msgpack-c.txt").read_text()
