"""The README and the manual: their links lead somewhere, and their commands and examples run.

Other tests run the rest: test_replay_manual.py, test_serve.py and test_streams.py here, and the
checks `client`, `install`, `interop`, `python` and `web`.
"""

import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from harness import CAMBER, ROOT, TIMEOUT, camber, camber_json, camber_lines
from serving import fetch

NAMES = "architecture client contributing operations protocol replays scenes tracks"
PAGES = ["README.md", *(f"docs/{name}.md" for name in NAMES.split())]
FENCED = re.compile(r"^ *```(\w*)\n(.*?)^ *```$", re.DOTALL | re.MULTILINE)

# Commands that build, install or test. CI and tests/install/bare.sh are made of them.
SETS_UP = r"make|cc |docker |sudo|\.ci/run|pip install|PYTHONPATH=tests"


def text_of(page):
    return (ROOT / page).read_text()


def blocks(page, language):
    return [code for marked, code in FENCED.findall(text_of(page)) if marked == language]


def commands(page):
    lines = "".join(blocks(page, "sh")).splitlines()
    return [line for line in lines if not re.match(SETS_UP, line)]


def section(page, heading):
    return text_of(page).split(f"\n## {heading}\n")[1].split("\n## ")[0]


def anchors(path):
    headings = re.findall(r"^#+ (.*)", FENCED.sub("", path.read_text()), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


def run(*words, **options):
    """With the built command on PATH, and under build/."""
    if not Path("build").exists():
        Path("build").mkdir()
        Path("build/camber").symlink_to(CAMBER)
    environment = os.environ | {"PATH": f"{Path.cwd()}/build:{os.environ['PATH']}"}
    return subprocess.check_output(words, env=environment, text=True, timeout=TIMEOUT, **options)


def test_every_relative_link_leads_to_a_file_and_a_heading():
    broken = []
    patterns = "*.md", "docs/*.md", "tools/*/README.md", "examples/*/README.md"
    for page in (page for pattern in patterns for page in ROOT.glob(pattern)):
        prose = FENCED.sub("", page.read_text())
        for name, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", prose):
            target = page.parent / name if name else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {name}#{anchor}")
    assert broken == []


def test_each_paragraph_of_every_page_is_one_line():
    """So a line that follows another must begin an item of a list or a row of a table."""
    folders = ["docs", "examples", "replays", "tests", "tools"]
    pages = [*ROOT.glob("*.md"), *(page for top in folders for page in (ROOT / top).rglob("*.md"))]
    wrapped = [
        f"{page.relative_to(ROOT)}: {line}"
        for page in pages
        if "node_modules" not in page.parts
        for line in re.findall(
            r"(?<=.\n)(?! *(?:- |\d+\. |\|)).+", FENCED.sub("", page.read_text())
        )
    ]
    assert wrapped == []


def test_the_readme_leads_to_every_page():
    linked = set(re.findall(r"\(docs/([\w-]+\.md)\)", section("README.md", "Manual")))
    assert linked >= {page.name for page in ROOT.glob("docs/*.md")}


def test_every_path_and_make_target_that_is_named_exists():
    prose = "".join(map(text_of, PAGES))
    paths = re.findall(r"`((?:core|proto|replays|server|tools|tests|\.ci)/[\w./-]*)`", prose)
    assert [each for each in paths if "NAME" not in each and not (ROOT / each).exists()] == []
    rules = "".join(each.read_text() for each in [ROOT / "Makefile", *ROOT.glob("tools/make/*.mk")])
    targets = set(re.findall(r"(?:^|`|&& |sudo )make ([a-z][a-z-]*)", prose, re.MULTILINE))
    assert targets and targets <= set(re.findall(r"^([a-z-]+):", rules, re.MULTILINE))


@pytest.mark.parametrize("page", [page for page in PAGES if commands(page)])
def test_a_pages_commands_run(page, serve):
    """Servers get a free port of loopback, and bots are few and brief."""
    for name, code in re.findall(r"Save it as `(\S+)`:\n\n```\w+\n(.*?)```", text_of(page), re.S):
        Path(name).write_text(code)
    for line in commands(page):
        words = shlex.split(re.sub(r"--listen \S+", "", line), comments=True)
        if words[1] == "serve":
            assert fetch(serve(*words[2:]), "/rooms/main").status == 200
        elif words[1] == "bot":
            brief = re.sub(
                r"--seconds \d+", "--seconds 0.3", re.sub(r"-count \d+", "-count 9", line)
            )
            report = json.loads(run("sh", "-c", f"{brief} --connect {serve().address}"))
            keys = set(re.findall(r"\w+", section("docs/client.md", "`camber bot`")))
            assert report["clients"] == 9 and set(report) <= keys
        else:
            run("sh", "-ec", line)


def test_the_backend_makes_a_match_and_reads_it_back(serve):
    Path("secret").write_text("0123456789abcdef" * 4)
    server = serve("--secret-file", "secret")
    [example] = blocks("docs/operations.md", "python")
    script = example.replace("7400", str(server.port)) + "print(ticket)"
    ticket = run(sys.executable, "-c", script).split()[-1]
    assert server.connect().join(room="heat-12", token=ticket)["players"][0]["account"] == "ada"


def test_the_backend_opens_a_queue_and_changes_a_room(serve):
    Path("secret").write_text("0123456789abcdef" * 4)
    server = serve("--secret-file", "secret")
    [example] = blocks("docs/matches.md", "python")
    script = example.replace("7400", str(server.port)) + "print(ticket)"
    seed, ticket = run(sys.executable, "-c", script).split()
    players = server.connect().join(match="quick", token=ticket)["players"]
    assert (seed, [each["name"] for each in players]) == ("2", ["Ada", "Bot 1", "Bot 2", "Bot 3"])


def test_the_example_scene_runs_its_script_with_no_warning():
    scene, *_, script = blocks("docs/scenes.md", "json")
    Path("scene.json").write_text(scene)
    Path("script.jsonl").write_text(script)
    assert camber_json("check", "scene.json", "--strict")["warnings"] == []
    words = ["scene.json", "--script", "script.jsonl", "--ticks", 90, "--trace", "--every", 90]
    last = camber_lines("run", *words)[-1]
    assert last["cars"][0]["speed"] > 0 and not last["patches"][0]["enabled"]


def test_the_small_game_is_played_to_its_end():
    Path("coins.json").write_text(blocks("docs/games.md", "json")[0])
    Path("coins.js").write_text("\n".join(blocks("docs/games.md", "js")))
    assert camber_json("check", "coins.json", "--strict")["warnings"] == []
    for line in commands("docs/games.md"):
        run("sh", "-ec", line)
    [played] = camber_json("replay", "list", "coins.db")
    assert played["results"][0]["score"] == 5


def test_the_clients_fragments_compile():
    parts = blocks("docs/client.md", "c")[1:]
    functions = "".join(part for part in parts if part.startswith("void "))
    fragment = "".join(part for part in parts if not part.startswith("void "))
    source = f"""#include <camber_client.h>
        void draw_car(const camber_entity *car);
        void paint_car(camber_value color);
        void draw_health(double health), draw_board(camber_value entries);
        void start_effect(uint64_t id, camber_value event), stop_effect(uint64_t id);
        {functions}
        camber_error error;
        void draw(camber_client *client, const camber_client_view *view) {{ {fragment} }}"""
    includes = f"-I{ROOT}/core", f"-I{ROOT}/tools/client"
    assert run("cc", "-xc", "-Wall", "-Werror", "-fsyntax-only", *includes, "-", input=source) == ""


def test_the_operators_page_has_every_flag_and_metric(serve):
    page = text_of("docs/operations.md")
    flags = re.findall(r"^  (--[a-z-]+)", camber("serve", "--help").stdout, re.MULTILINE)
    assert flags and set(flags) - set(re.findall(r"--[a-z-]+", page)) == set()
    served = re.findall(r"# TYPE camber_(\w+)", fetch(serve(), "/metrics").body.decode())
    rows = re.findall(r"^\| (`.*?) \|", section("docs/operations.md", "Health and metrics"), re.M)
    assert set(served) == set(re.findall(r"`(\w+)", "".join(rows)))


def test_the_limits_are_called_as_in_the_code():
    names = set(re.findall(r"`([A-Z_]{9,})`", section("docs/operations.md", "Limits")))
    folders = ("core", "proto", "replays", "server")
    code = "".join(each.read_text() for top in folders for each in (ROOT / top).rglob("*.[ch]"))
    assert names and names - set(re.findall(r"\w+", code)) == set()


def test_every_check_of_ci_is_described():
    checks = {path.name.split("-", 1)[1] for path in (ROOT / ".ci/checks").iterdir()}
    rows = re.findall(r"^\| `(\w+)` \|", section("docs/contributing.md", "CI"), re.MULTILINE)
    assert set(rows) == checks
