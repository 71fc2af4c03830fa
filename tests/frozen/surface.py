"""The names that outside programs use, each with what they rely on about it."""

import ast
import json
import re
import sqlite3
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import closing
from itertools import chain
from pathlib import Path
from typing import Any

from harness import ROOT, Server, camber
from serving import fetch

Names = Iterator[tuple[str, Any]]

HEADERS = ["core/camber.h", "core/camber/*.h", "tools/*/camber_*.h"]


def clang(root: Path) -> list[str]:
    return ["clang", "-xc", "-I", str(root / "core")]


def symbols() -> Names:
    """What each shared library exports."""
    libraries = ["build/libcamber.so", "build/libcamber-client.so"]
    subprocess.run(["make", "-s", *libraries], cwd=ROOT, check=True)
    for library in libraries:
        names = subprocess.check_output(["nm", "-jD", "--defined-only", ROOT / library], text=True)
        yield f"exports of {Path(library).name}", dict.fromkeys(names.split(), True)


def numbers(root: Path, includes: str, names: list[str]) -> Names:
    """The values that programs compile in, sizes and offsets too. Limits and the rules may rise."""
    prints = "".join(f'printf("%lld\\n", (long long)({name}));' for name in names)
    with tempfile.TemporaryDirectory() as folder:
        source = f"{includes}#include <stdio.h>\nint main(void) {{ {prints} }}"
        words = [*clang(root), "-o", f"{folder}/print", "-"]
        subprocess.run(words, input=source, text=True, check=True)
        values = map(int, subprocess.check_output(f"{folder}/print").split())
    for name, value in zip(names, values, strict=True):
        rises = name.startswith("CAMBER_MAX_") or name in ("CAMBER_RULES", "CAMBER_ROLE_ANY")
        yield f"value {name}", {"atLeast": value} if rises else value


def declarations(root: Path = ROOT) -> Names:
    """Every function, struct, enum and macro of the installed headers, as clang reads them."""
    paths = [path for pattern in HEADERS for path in sorted(root.glob(pattern))]
    includes = "".join(f'#include "{path}"\n' for path in paths)
    words = [*clang(root), "-fsyntax-only", "-Xclang", "-ast-dump=json", "-"]
    numbered = []
    for node in json.loads(subprocess.check_output(words, input=includes, text=True))["inner"]:
        name, inner = node.get("name", ""), node.get("inner", [])
        constants = [each["name"] for each in inner if each["kind"] == "EnumConstantDecl"]
        if constants and constants[0].startswith("CAMBER_"):
            numbered += constants
            yield f"enum {name or constants[0]}", constants
        elif name.startswith("camber_") and node["kind"] == "FunctionDecl":
            yield f"function {name}", node["type"]["qualType"]
        elif name.startswith("camber_") and node.get("completeDefinition"):
            fields = [each for each in inner if each["kind"] == "FieldDecl"]
            used = [each for each in fields if not each["name"].startswith("reserved")]
            yield f"struct {name}", [f"{each['name']}: {each['type']['qualType']}" for each in used]
            if used == fields:
                yield f"closed struct {name}", True
            numbered += [f"sizeof({name})", f"_Alignof({name})"]
            numbered += [f"offsetof({name}, {each['name']})" for each in used]
    text = "".join(path.read_text() for path in paths)
    for name in re.findall(r"^#define (CAMBER_\w+)[ (]", text, re.MULTILINE):
        yield f"macro {name}", True
    numbered += re.findall(r"^#define (CAMBER_\w+) +[\d(]", text, re.MULTILINE)
    yield from numbers(root, includes, numbered)


def flags(*verb: str) -> Names:
    text = camber(*verb, "--help").stdout
    if " VERB ..." in text.splitlines()[0]:
        for name in re.findall(r"^  (?!camber)([a-z]+)  ", text, re.MULTILINE):
            yield from flags(*verb, name)
    else:
        found = re.findall(r"^  (?:(-\w), )?(--[a-z-]+)", text, re.MULTILINE)
        yield " ".join(["camber", *verb]), {name: letter for letter, name in found}


def without_prose(table: Any) -> Any:
    """Help may be reworded, and a field may allow more than it did."""
    if not isinstance(table, dict) or "help" not in table:
        return table
    kept = {key: table[key] for key in ("type", "default", "choices", "keys") if key in table}
    bounds = {"min": "atMost", "max": "atLeast"}
    allows: dict[str, Any] = {
        key: {bound: table[key]} for key, bound in bounds.items() if key in table
    }
    lenient = {"live": True, "required": False, "aboveMin": False}
    allows |= {key: value for key, value in lenient.items() if table.get(key) == value}
    kept["(allows)"] = allows
    return kept | {name: without_prose(row) for name, row in table.get("fields", {}).items()}


def catalogued(catalogue: dict[str, Any]) -> Names:
    for section in ("components", "commands", "events"):
        for name, table in catalogue[section].items():
            yield f"{section[:-1]} {name}", without_prose(table)
    yield "event codes", list(catalogue["events"])


def served(server: Server) -> Names:
    yield from catalogued(fetch(server, "/catalogue").json)
    for name, kind in re.findall(r"# TYPE (\w+) (\w+)", fetch(server, "/metrics").body.decode()):
        yield f"metric {name}", kind
    with closing(sqlite3.connect(server.db)) as db:
        for (name,) in db.execute("SELECT name FROM sqlite_schema WHERE type = 'table'").fetchall():
            columns = db.execute("SELECT name, type FROM pragma_table_info(?)", [name])
            yield f"table {name}", dict(columns.fetchall())


def requests() -> Names:
    """Each type of request, with the keys that the server knows in it."""
    table = (ROOT / "server/message/stray_keys.c").read_text()
    for name, keys in re.findall(r'{"([\w.]+)",\s+(?:true|false),\s+{([^}]*)}', table):
        yield f"request {name}", dict.fromkeys(re.findall(r'"(\w+)"', keys), True)


def python_package() -> Names:
    """What it exports, with the parameters of functions and methods in order."""
    folder = ROOT / "tools/python/camber"
    exported = re.findall(r'^    "(\w+)",$', (folder / "__init__.py").read_text(), re.MULTILINE)

    def shape(node: ast.stmt) -> Any:
        if isinstance(node, ast.FunctionDef):
            keywords = {each.arg: True for each in node.args.kwonlyargs}
            return {"positional": [each.arg for each in node.args.args], "keywords": keywords}
        assert isinstance(node, ast.ClassDef)
        methods = [each for each in node.body if isinstance(each, ast.FunctionDef)]
        members = {each.name: shape(each) for each in methods}
        fields = [each.target for each in node.body if isinstance(each, ast.AnnAssign)]
        members |= dict.fromkeys(map(ast.unparse, fields), True)
        return {name: each for name, each in members.items() if not re.match("_[a-z]", name)}

    for path in sorted(folder.glob("*.py")):
        for node in ast.parse(path.read_text()).body:
            if isinstance(node, ast.FunctionDef | ast.ClassDef) and node.name in exported:
                yield f"python {node.name}", shape(node)


def javascript_package() -> Names:
    """What index.ts exports, with the public members of classes and interfaces."""
    folder = ROOT / "tools/web/src"
    index = (folder / "index.ts").read_text()
    declaration = r"^export (?:async )?(class|interface|type|function|const) (\w+)"
    member = r"^  (?:(?:readonly|async|get|override) )*(\w+)\??(?:[(<:]| =)"
    for chosen, module in re.findall(r'^export ([^;]*) from "\./(\w+)\.js"', index, re.MULTILINE):
        if module == "catalogue":  # the build writes it from the names that served() holds
            continue
        _, *parts = re.split(declaration, (folder / f"{module}.ts").read_text(), flags=re.MULTILINE)
        for kind, name, rest in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
            body = rest.split("\n}")[0] if kind in ("class", "interface") else ""
            if "*" in chosen or name in re.findall(r"\w+", chosen):
                members = re.findall(member, body, re.MULTILINE)
                yield f"javascript {name}", dict.fromkeys(members, True)


def csharp_package() -> Names:
    """The public types, each with its public members or its constants."""
    declaration = r"^    public (?:\w+ )*?(class|struct|enum) (\w+)"
    member = r"^        public [^=(\n]*?(\w+)(?:\(|\[[^]]| =| {|;|$)"
    types: dict[str, dict[str, bool]] = {}
    for path in sorted((ROOT / "tools/csharp/Runtime").rglob("*.cs")):
        _, *parts = re.split(declaration, path.read_text(), flags=re.MULTILINE)
        for kind, name, rest in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
            pattern = r"^        (\w+)" if kind == "enum" else member
            members = re.findall(pattern, rest.split("\n    }")[0], re.MULTILINE)
            types.setdefault(f"csharp {name}", {}).update(dict.fromkeys(members, True))
    yield from types.items()


def surface(server: Server) -> dict[str, Any]:
    parts = symbols(), declarations(), flags(), served(server), requests()
    return dict(chain(*parts, python_package(), javascript_package(), csharp_package()))
