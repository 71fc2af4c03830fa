"""The installed files, the Debian package and the wheel, as .ci/checks/70-install builds them."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import jsonschema
import pytest
import yaml

from harness import ROOT, TIMEOUT, Server, camber, camber_json

HERE = Path(__file__).parent


def run(*words, **options):
    done = subprocess.run(
        list(map(str, words)), capture_output=True, text=True, timeout=4 * TIMEOUT, **options
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def files_in(folder):
    return {path.relative_to(folder) for path in folder.rglob("*") if not path.is_dir()}


def verbs(*words):
    """Each command that takes flags, as --help lists them."""
    text = camber(*words, "--help").stdout
    if "VERB ..." not in text:
        return {words: re.findall(r"^  (?:-\w, )?(--[\w-]+)", text, re.MULTILINE)}
    names = re.findall(r"^  (\w+)  ", text.split("Example:")[0], re.MULTILINE)
    return {key: flags for name in names for key, flags in verbs(*words, name).items()}


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """Staged under a DESTDIR and then moved into place, as a packager would."""
    top = tmp_path_factory.mktemp("installed")
    run("make", "-C", ROOT, "install", f"DESTDIR={top}/the stage", f"PREFIX={top}/usr")
    assert not (top / "usr").exists()
    return Path(f"{top}/the stage{top}/usr").rename(top / "usr")


def environment_of(prefix):
    kept = {name: value for name, value in os.environ.items() if name != "CAMBER"}
    return kept | {
        "PATH": f"{prefix}/bin:{os.environ['PATH']}",
        "PKG_CONFIG_PATH": f"{prefix}/lib/pkgconfig",
        "LD_LIBRARY_PATH": f"{prefix}/lib",
    }


def test_the_command_and_outside_programs_do_their_job(prefix, tmp_path):
    run(HERE / "job.sh", HERE / "programs.sh", cwd=tmp_path, env=environment_of(prefix))


def test_a_locale_with_a_decimal_comma_changes_nothing_in_a_program(prefix, tmp_path):
    environment = environment_of(prefix) | {"LOCPATH": str(tmp_path)}
    flags = run("pkg-config", "--cflags", "--libs", "camber", env=environment).split()
    run("cc", HERE / "step.c", *flags, "-o", tmp_path / "step")
    run("localedef", "-i", "de_DE", "-f", "ISO-8859-1", tmp_path / "de_DE")
    command = (
        '{"command": "set", "entityId": "Car", "component": "CarDrive", "props": {"grip": 0.1}}'
    )
    for scene in ("highway", ROOT / "tests/gltf/far_crossing.csv"):
        plain, german = (
            run(tmp_path / "step", scene, command, env=environment | {"LC_ALL": name})
            for name in ("C", "de_DE")
        )
        assert german == plain
        assert all(json.loads(line)["type"] for line in plain.splitlines()[:-1]) and "{" in plain


def test_the_package_has_the_same_files_and_does_the_job(prefix, tmp_path):
    (package,) = (ROOT / "build").glob(f"camber_{camber_json('version')['version']}_*.deb")
    run("dpkg-deb", "-x", package, tmp_path)
    assert "libuv1" in run("dpkg-deb", "-f", package, "Depends")
    names = {path.name.removesuffix(".gz") for path in files_in(tmp_path / "usr")}
    assert names == {path.name for path in files_in(prefix)}
    run(HERE / "job.sh", cwd=tmp_path, env=environment_of(tmp_path / "usr"))


def test_uninstall_removes_all_that_was_installed_and_nothing_else(prefix, tmp_path):
    shutil.copytree(prefix, tmp_path / "opt", symlinks=True)
    others = {Path("opt/lib/libother.so"), Path("opt/share/camber/scenes/mine.json")}
    for other in others:
        (tmp_path / other).touch()
    run("make", "-C", ROOT, "uninstall", f"DESTDIR={tmp_path}", "PREFIX=/opt")
    assert files_in(tmp_path) == others


@pytest.mark.parametrize("name", ["camber", "camber-client"])
def test_a_library_exports_just_what_its_headers_declare(prefix, name):
    headers = set(prefix.glob("include/**/*.h"))
    others = ["client", "session"] if name == "camber" else ["files"]
    headers -= {prefix / f"include/camber_{other}.h" for other in others}
    text = "".join(header.read_text() for header in headers)
    declared = set(re.findall(r"^CAMBER_API [^(;]*?(\w+)\(", text, re.MULTILINE))
    assert declared and all(symbol.startswith("camber_") for symbol in declared)
    library = prefix / f"lib/lib{name}"
    assert set(run("nm", "-jD", "--defined-only", f"{library}.so").split()) == declared
    assert set(run("nm", "-jg", "--defined-only", f"{library}.a").split()) == declared
    assert f"soname: [lib{name}.so.2]" in run("readelf", "-d", f"{library}.so.2")


@pytest.mark.parametrize("compiler", ["cc -x c -std=c11", "c++ -x c++ -std=c++11"])
def test_each_header_stands_alone(prefix, compiler):
    strict = ("-Wall", "-Wextra", "-Wpedantic", "-Werror", "-fsyntax-only")
    run(*compiler.split(), *strict, *prefix.glob("include/**/*.h"))


def test_the_man_page_is_sound_and_has_every_flag(prefix):
    page = prefix / "share/man/man1/camber.1"
    run("mandoc", "-T", "lint", "-W", "warning", page)
    text = re.sub(".\b", "", run("mandoc", "-T", "ascii", page))
    sections = re.split(r"^   (?=camber )", text, flags=re.MULTILINE)
    for words, flags in verbs().items():
        (section,) = (each for each in sections if each.startswith(f"camber {' '.join(words)} "))
        assert {*flags} - {*re.findall(r"--[\w-]+", section)} <= {"--help"}


@pytest.mark.parametrize(
    ("line", "offers"),
    [
        ("camber re", "replay"),
        ("camber replay ver", "verify"),
        ("camber replay verify r", "race.db"),
        ("camber replay export race.db --ma", "--mark"),
        ("camber replay export race.db -o ", "race.db scenes"),
        ("camber serve --log-format j", "json"),
        ("camber serve --log-format = j", "json"),
        ("camber serve --scenes ", "scenes"),
        ("camber serve --bots ", ""),
        ("camber run --seed 1 s", "scenes skidpad sled"),
    ],
)
def test_bash_completes_verbs_flags_and_values(prefix, tmp_path, line, offers):
    (tmp_path / "race.db").touch()
    (tmp_path / "scenes").mkdir()
    script = """. "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
        _camber camber "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[@]}" """
    completion = prefix / "share/bash-completion/completions/camber"
    found = run("bash", "-c", script, completion, *line.split(" "), cwd=tmp_path)
    assert sorted(found.split()) == offers.split()


def test_the_installed_schema_accepts_the_installed_scenes(prefix):
    schema = json.loads((prefix / "share/camber/scene.schema.json").read_text())
    jsonschema.validate(json.loads((prefix / "share/camber/scenes/sled.json").read_text()), schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate({"Car": {"components": {"CarDrive": {"grip": "high"}}}}, schema)


def test_systemd_finds_no_fault_in_the_unit(prefix):
    unit = prefix / "lib/systemd/system/camber.service"
    said = run("sh", "-c", 'systemd-analyze verify --man=no "$0" 2>&1', unit)
    assert "camber.service" not in said


def test_every_variable_in_the_deployment_files_is_a_flag_of_serve():
    known = {"CAMBER" + flag[1:].upper().replace("-", "_") for flag in verbs("serve")["serve",]}
    paths = [ROOT / "Dockerfile", *(ROOT / "tools/packaging").rglob("*")]
    text = "".join(path.read_text() for path in paths if path.is_file() and path.suffix != ".c")
    assert set(re.findall(r"CAMBER_[A-Z_]+", text)) - known == {"CAMBER_SCENE"}


def test_the_manifests_agree_with_each_other_and_with_the_image(prefix):
    fleet, autoscaler, allocation = (
        yaml.safe_load((prefix / f"share/camber/agones/{name}.yaml").read_text())
        for name in ("fleet", "autoscaler", "allocation")
    )
    server = fleet["spec"]["template"]["spec"]
    pod = server["template"]["spec"]
    settings = {each["name"]: each.get("value") for each in pod["containers"][0]["env"]}
    (port,) = server["ports"]
    assert f"EXPOSE {port['containerPort']}/tcp" in (ROOT / "Dockerfile").read_text()
    assert port["protocol"] == "TCPUDP" and settings["CAMBER_UDP_ADVERTISE"] == ":0"
    assert server["counters"]["rooms"]["capacity"] == int(settings["CAMBER_MAX_ROOMS"])
    assert pod["terminationGracePeriodSeconds"] > int(settings["CAMBER_DRAIN_SECONDS"])
    assert autoscaler["spec"]["policy"]["counter"]["key"] in server["counters"]
    names = {each["matchLabels"]["agones.dev/fleet"] for each in allocation["spec"]["selectors"]}
    assert names == {autoscaler["spec"]["fleetName"]} == {fleet["metadata"]["name"]}


def test_pip_installs_the_package_with_the_server_its_libraries_and_their_licences(tmp_path):
    python = Path(run(ROOT / "tools/python_env.sh").strip(), "python")
    pip = ("/usr/bin/python3", "-m", "pip", "--isolated")
    site, offline = tmp_path / "a site", ("--no-index", "--no-deps")
    run(*pip, "wheel", *offline, ROOT / "tools/python", cwd=tmp_path)
    run(*pip, "install", *offline, "--target", site, *tmp_path.glob("*manylinux*.whl"))

    environment = {"PATH": os.defpath, "PYTHONPATH": str(site)}
    example = (ROOT / "README.md").read_text().split("```python")[1].split("```")[0]
    script = example + "    print(camber.find_binary())"
    program = site / "camber/bin/camber"
    assert run(python, "-c", script, cwd=tmp_path, env=environment).endswith(f"{program}\n")
    run(HERE / "job.sh", cwd=tmp_path, env=environment | {"PATH": f"{site}/bin:{os.defpath}"})

    libraries = dict(re.findall(r"(lib\w+)\.so\S* => (.*) \(", run("ldd", program)))
    packed = {name for name, path in libraries.items() if path.startswith(str(site))}
    assert libraries.keys() - packed <= {"libc", "libm", "libdl", "libpthread"}
    licences = " ".join(map(str, files_in(next(site.glob("*.dist-info")) / "licenses")))
    for name in (packed - {"libcrypto"}) | {"llhttp", "LICENSE", "Apache-2.0", "viewer"}:
        assert name.removesuffix("c") in licences  # Debian 13 has libmsgpack-c2


def test_cmake_builds_the_manuals_program_with_the_installed_client(prefix, tmp_path):
    page = (prefix / "share/doc/camber/client.md").read_text()
    for language, name in ("c", "drive.c"), ("cmake", "CMakeLists.txt"):
        (tmp_path / name).write_text(page.split(f"```{language}\n")[1].split("```")[0])
    run("cmake", "-S", tmp_path, "-B", tmp_path / "out", f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", tmp_path / "out")
    server = Server(tmp_path)
    try:
        assert "reached 15 m/s" in run(tmp_path / "out/drive", server.address)
    finally:
        server.stop()
