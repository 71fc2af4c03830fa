"""C programs that were written against release 1 build without a change or a warning."""

import re
import subprocess

import pytest

from harness import ROOT, Server, camber_json
from surface import declarations

RELEASE_1 = "5061e3b"

# Values that are whole as they are, and what programs fill in by position.
CLOSED = {"value", "item", "buffer", "error", "listener", "handling", "bot"}
CLOSED |= {"station", "place", "vertex", "client_entities", "log", "rollback_listener"}


def released(path):
    return subprocess.check_output(["git", "show", f"{RELEASE_1}:{path}"], cwd=ROOT, text=True)


def example(page):
    return re.search(r"^```c\n(.*?)^```", released(f"docs/{page}"), re.MULTILINE | re.DOTALL)[1]


def in_main(statements):
    head = "#include <camber_files.h>\n#include <stdio.h>\nint main(void) {\n"
    return f"{head}{statements}}}\n"


@pytest.fixture
def build(tmp_path):
    names = ["build/libcamber.so", "build/libcamber-client.so"]
    subprocess.run(["make", "-s", *names], cwd=ROOT, check=True)
    libraries = [ROOT / name for name in names]
    for library in libraries:
        (tmp_path / f"{library.name}.2").symlink_to(library)

    def compile_one(source):
        includes = [f"-I{ROOT / folder}" for folder in ("core", "tools/library", "tools/client")]
        strict = ["-std=c11", "-Wall", "-Wextra", "-Wpedantic", "-Werror"]
        linking = ["-xnone", *libraries, f"-Wl,-rpath,{tmp_path}", "-o", tmp_path / "program"]
        words = ["cc", *strict, *includes, "-xc", "-", *linking]
        subprocess.run(words, input=source, text=True, check=True)
        return tmp_path / "program"

    return compile_one


def test_the_program_that_simulates(build):
    assert subprocess.check_output(build(example("operations.md"))) == b"drove for ten seconds\n"


def test_the_program_that_drives_on_a_server(build, tmp_path):
    program, server = build(example("client.md")), Server(tmp_path)
    try:
        assert b"reached 15 m/s" in subprocess.check_output([program, server.address], timeout=60)
    finally:
        server.stop()


def test_the_lines_that_build_a_mesh(build):
    lines = f"camber_error error;\n{example('tracks.md')}return !mesh->prop_count;"
    assert subprocess.run(build(in_main(lines)), check=False).returncode == 0


def test_the_walkthrough_of_the_header(build):
    lines = re.findall(r"^ \*     (.*\n)", released("core/camber.h").split("*/")[0], re.MULTILINE)
    assert b"Car#2 is " in subprocess.check_output(build(in_main("".join(lines))))


def test_a_program_that_asks_for_rules_1_only_as_it_makes_its_world_gets_them(build, tmp_path):
    """Its scene and its frame have the newest rules, in which `data` is a key of entity.add."""
    source = released("tests/install/step.c").replace(
        "(scene, NULL, &error) :", "(scene, &(camber_world_options){.rules = 1}, &error) :"
    )
    command = '"command": "entity.add", "entityId": "Cone", "data": 7'
    script = tmp_path / "script.jsonl"
    script.write_text(f'{{"tick": 1, "throttle": 1, "steer": -0.25}}\n{{"tick": 1, {command}}}\n')
    lines = subprocess.check_output([build(source), "highway", f"{{{command}}}"], text=True).split()
    assert '{"type":"entity.added","tick":1,"entityId":"Cone","tags":[]}' in lines
    run = camber_json("run", "highway", "--rules", 1, "--script", script, "--ticks", 600)
    assert lines[-1] == run["hash"]


def test_every_struct_but_the_plain_values_has_room_to_grow():
    closed = {name for name, _ in declarations() if name.startswith("closed struct ")}
    assert closed == {f"closed struct camber_{name}" for name in CLOSED}
