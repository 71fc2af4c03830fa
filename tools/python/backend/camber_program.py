"""Builds the server for a wheel, and gathers the libraries that it needs and their licences."""

import os
import platform
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

Files = dict[str, bytes]

CHECKOUT = Path(__file__, "../../../..").resolve()
BUILD = CHECKOUT / os.environ.get("BUILD", "build")
GLIBC = re.compile(r"lib(c|m|dl|rt|pthread)\.so|ld-linux")  # which every system has of its own
LLHTTP_SOURCE = Path("/usr/share/llhttp/llhttp.c")  # compiled in, where there is no such library


@dataclass
class Program:
    files: Files
    licences: Files
    platform: str


def is_buildable() -> bool:
    return sys.platform == "linux" and (CHECKOUT / "core/camber.h").exists()


def _succeeds(*command: str | Path, folder: Path = CHECKOUT) -> bool:
    """A make that started pip has flags and descriptors that are not for this one."""
    kept = {name: text for name, text in os.environ.items() if not name.startswith("MAKE")}
    return subprocess.call(command, cwd=folder, env=kept, stdout=sys.stderr) == 0


def _make(*targets: Path) -> bool:
    """Paths are relative, as in the rules that earlier builds left."""
    build, *goals = (os.path.relpath(path, CHECKOUT) for path in (BUILD, *targets))
    return bool(shutil.which("make")) and _succeeds("make", "-s", f"BUILD={build}", *goals)


def _build_viewer() -> None:
    """If its tools are here. They are large, and a bot needs no viewer, so none is installed."""
    web = CHECKOUT / "tools/web"
    built = (
        all(map(shutil.which, ("clang", "npm")))
        and _make(Path(web, "dist/camber.wasm"))
        and (
            (web / "node_modules").exists()
            or _succeeds("npm", "ci", "--ignore-scripts", folder=web)
        )
        and _make(BUILD / "web/viewer.built")
    )
    if not built:
        print("The viewer could not be built, so the wheel has none.", file=sys.stderr)


def _build_server() -> Path:
    """Root is given the missing packages. For anyone else, pip would hide sudo's question."""
    program = BUILD / "wheel/camber"
    if not os.environ.get("NO_VIEWER"):
        _build_viewer()
    built = _make(program)
    if not built and os.geteuid() == 0:
        built = _succeeds(CHECKOUT / "tools/setup.sh", "--build") and _make(program)
    if not built:
        sys.exit(
            "The server did not build. It needs make, a C compiler and some libraries: run"
            " `tools/setup.sh --build` in a clone. For the client alone, give pip"
            " `--config-settings server=no`."
        )
    return program


def _libraries_of(program: Path) -> list[Path]:
    listed = re.findall(r"=> (/.*) \(", subprocess.check_output(["ldd", program], text=True))
    return [path for path in map(Path, listed) if not GLIBC.match(path.name)]


def _licences_of(path: Path) -> Files:
    """Those of the Debian package that a file is from; none if it is from no package."""
    if not shutil.which("dpkg-query"):
        return {}
    either_usr = "*" + str(path.resolve()).removeprefix("/usr")
    found = subprocess.run(["dpkg-query", "-S", either_usr], capture_output=True, text=True)
    package = found.stdout.partition(":")[0]
    notice = Path("/usr/share/doc", package, "copyright")
    if not package or not notice.exists():
        return {}
    text = notice.read_bytes()
    texts = Path("/usr/share/common-licenses").iterdir()  # which a notice only points at
    cited = [each for each in texts if re.search(re.escape(bytes(each)) + rb"(?![\w-])", text)]
    return {f"{package}.txt": text} | {f"common/{each.name}": each.read_bytes() for each in cited}


def build_program() -> Program:
    """A library is packed only with its licence. If one has none, the wheel is for this system."""
    server = _build_server()
    libc, version = platform.libc_ver()
    program = Program(
        {"bin/camber": server.read_bytes()},
        {"LICENSE": (CHECKOUT / "LICENSE").read_bytes()},
        f"manylinux_{version.replace('.', '_')}" if libc == "glibc" else "linux",
    )
    for library in _libraries_of(server):
        if licences := _licences_of(library):
            program.files[f"lib/{library.name}"] = library.read_bytes()
            program.licences |= licences
        else:
            program.platform = "linux"
    program.licences |= _licences_of(LLHTTP_SOURCE)
    if (viewer := BUILD / "viewer/licences.txt").exists():
        program.licences["viewer.txt"] = viewer.read_bytes()
    program.platform += f"_{platform.machine()}"
    return program
