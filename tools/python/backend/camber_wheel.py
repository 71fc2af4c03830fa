"""The build backend of the package (PEP 517 and 660).

The Makefile does the building, so all that is left is to list the files. Needing no other package
for that lets pip build where there is no index.
"""

import base64
import hashlib
import io
import sys
import tarfile
import zipfile
from pathlib import Path
from typing import Any

from camber_program import Files, build_program, is_buildable

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

HOME = Path(__file__).resolve().parents[1]
PROJECT = tomllib.loads((HOME / "pyproject.toml").read_text())["project"]
STEM = f"{PROJECT['name']}-{PROJECT['version']}"
INFO = f"{STEM}.dist-info"

Settings = dict[str, Any] | None


def _metadata() -> bytes:
    lines = ["Metadata-Version: 2.1", f"Name: {PROJECT['name']}", f"Version: {PROJECT['version']}"]
    lines += [f"Summary: {PROJECT['description']}", f"License: {PROJECT['license']['text']}"]
    lines += [f"Requires-Python: {PROJECT['requires-python']}"]
    lines += [f"Requires-Dist: {need}" for need in PROJECT["dependencies"]]
    for extra, needs in PROJECT.get("optional-dependencies", {}).items():
        lines += [f"Provides-Extra: {extra}"]
        lines += [f'Requires-Dist: {need}; extra == "{extra}"' for need in needs]
    return "".join(f"{line}\n" for line in lines).encode()


def _sources(*patterns: str) -> Files:
    paths = sorted(path for pattern in patterns for path in HOME.glob(pattern))
    return {path.relative_to(HOME).as_posix(): path.read_bytes() for path in paths}


def _package() -> Files:
    return _sources("camber/**/*.py", "camber/**/*.json", "camber/py.typed")


def _record_line(name: str, data: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()
    return f"{name},sha256={digest},{len(data)}\n"


def _write_wheel(folder: str, platform: str, files: Files) -> str:
    tag, pure = f"py3-none-{platform}", str(platform == "any").lower()
    about = f"Wheel-Version: 1.0\nGenerator: camber\nRoot-Is-Purelib: {pure}\nTag: {tag}\n"
    files = files | {f"{INFO}/METADATA": _metadata(), f"{INFO}/WHEEL": about.encode()}
    record = "".join(map(_record_line, files, files.values())) + f"{INFO}/RECORD,,\n"
    path = Path(folder, f"{STEM}-{tag}.whl")
    with zipfile.ZipFile(path, "w") as wheel:
        for name, data in (files | {f"{INFO}/RECORD": record.encode()}).items():
            entry = zipfile.ZipInfo(name)  # with no time, so the same files give the same bytes
            entry.external_attr = (0o100755 if name.startswith("camber/bin/") else 0o100644) << 16
            wheel.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return path.name


def build_wheel(
    wheel_directory: str, config_settings: Settings = None, metadata_directory: str | None = None
) -> str:
    """With the server, unless the setting `server` is "no", or it cannot be had on this system."""
    if (config_settings or {}).get("server") == "no" or not is_buildable():
        return _write_wheel(wheel_directory, "any", _package())
    program = build_program()
    files = _package() | _sources("camber_command.py")
    files |= {f"camber/{name}": data for name, data in program.files.items()}
    files |= {f"{INFO}/licenses/{name}": text for name, text in program.licences.items()}
    files[f"{INFO}/entry_points.txt"] = b"[console_scripts]\ncamber = camber_command:main\n"
    return _write_wheel(wheel_directory, program.platform, files)


def build_editable(
    wheel_directory: str, config_settings: Settings = None, metadata_directory: str | None = None
) -> str:
    """The package then runs the checkout's own build/camber."""
    return _write_wheel(wheel_directory, "any", {"camber.pth": bytes(HOME) + b"\n"})


def build_sdist(sdist_directory: str, config_settings: Settings = None) -> str:
    """Of the client alone."""
    files = _package() | _sources("pyproject.toml", "backend/*.py") | {"PKG-INFO": _metadata()}
    path = Path(sdist_directory, f"{STEM}.tar.gz")
    with tarfile.open(path, "w:gz") as archive:
        for name, data in files.items():
            entry = tarfile.TarInfo(f"{STEM}/{name}")
            entry.size = len(data)
            archive.addfile(entry, io.BytesIO(data))
    return path.name


if __name__ == "__main__":
    print(Path(sys.argv[1], build_wheel(sys.argv[1])))
