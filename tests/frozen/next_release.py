"""The edits that would make the release after this one: a change of each kind that
docs/contributing.md has a checklist for."""

import shutil
import subprocess
from pathlib import Path

from harness import ROOT, camber_json

NOW = camber_json("version")["rules"]
NEXT = NOW + 1
SINCE = f".since = {NEXT}"

Edit = tuple[str, str, str]  # a file, text that it has once, and what replaces that


def before(file: str, text: str, addition: str) -> Edit:
    return file, text, addition + text


def last_row(file: str, table: str, row: str) -> Edit:
    """Of the rows that stand just above the text `table`."""
    return before(file, f"}};\n\n{table}", f"{row},\n")


def prop(record: str, member: str, limits: str, key: str = "") -> str:
    return f'FIELD(NUMBER, {record}, {member}, "{key or member}", {limits}, {SINCE}, .help = "")'


RULES = [("core/camber/base.h", f"define CAMBER_RULES {NOW}", f"define CAMBER_RULES {NEXT}")]

PROP = [
    before("core/component/car.h", "    double cruise_speed;", "double ballast;"),
    last_row(
        "core/component/car.c",
        "const field_table car_drive_table",
        prop("car_drive", "ballast", ".preset = 1000, .min = 50, .max = 1e5"),
    ),
]

STATE = [
    before("core/component/car.h", "} car_state;", "int64_t honks;"),
    last_row(
        "core/component/car.c",
        "FIELD_STATE_TABLE(car_state_table",
        f'FIELD(INTEGER, car_state, honks, "honks", .max = 1e9, {SINCE})',
    ),
]

DEFAULT = [
    ("core/component/car.c", '"skill", .preset = 0.8,', f'"skill", .until = {NOW}, .preset = 0.8,'),
    last_row(
        "core/component/car.c",
        "const field_table driver_table",
        prop("driver", "skill", ".preset = 0.25, .max = 0.5"),
    ),
]

CHOICE = [
    before("core/surface/scales.h", "SURFACE_COUNT }", "SURFACE_MUD,"),
    ("core/surface/scales.c", '"gravel", NULL', '"gravel", "mud", NULL'),
    ("core/surface/scales.c", "= {0};", f"= {{[SURFACE_MUD] = {NEXT}}};"),
    before("core/surface/scales.c", "[SURFACE_OIL]", "[SURFACE_MUD] = {0.5, 0.1, 1, 1, 1, 1},"),
]

COMPONENTS = [
    before("core/component/component.h", "    PART_COUNT,", "PART_CARGO,"),
    before("core/component/component.h", "    COMPONENT_COUNT\n", "SCENE_SEASON,"),
    before(
        "core/component/component.c",
        "const component components[",
        f"""typedef struct cargo {{ field_flag enabled; double health; }} cargo;
        static const field cargo_rows[] = {{
            ENABLED_ROW(cargo), {prop("cargo", "health", ".max = 1")}}};
        static const field_table cargo_table = {{FIELD_ROWS(cargo, cargo_rows)}};
        typedef struct season {{ field_flag enabled; double mode; }} season;
        static const field season_rows[] = {{
            ENABLED_ROW(season), {prop("season", "mode", ".max = 1")}}};
        static const field_table season_table = {{FIELD_ROWS(season, season_rows)}};""",
    ),
    before(
        "core/component/component.c",
        "[SCENE_SETTINGS]",
        f'[PART_CARGO] = {{"Cargo", "", .props = &cargo_table, {SINCE}}},'
        f'[SCENE_SEASON] = {{"Season", "", .props = &season_table, {SINCE}}},',
    ),
]

COMMAND = [
    before(
        "core/command/command.c",
        "    {0},\n",
        f'{{"game.shout", "", TAKES(game_rows), .apply = command_emit, {SINCE}}},',
    ),
    before(
        "core/command/command.c",
        "};\nstatic const field speed_rows",
        prop("arguments", "along", ".max = 1e4, .optional = true", "ahead") + ",",
    ),
    (
        "core/command/lifecycle.c",
        'lifecycle_given(args, "z", b->z)},',
        'lifecycle_given(args, "ahead", lifecycle_given(args, "z", b->z))},',
    ),
]

TRACK = [
    before("core/track/track_props.h", "    field_text zone;", "double lift;"),
    last_row(
        "core/track/track_props.c",
        "const field_table track_point_table",
        prop("point_props", "lift", ".max = 100"),
    ),
    before(
        "core/track/course.c",
        "        points[item.index] = point.point;",
        "point.point.y += point.lift;",
    ),
]

CHANNEL = [
    ("core/camber.h", "uint16_t reserved[1];", "uint16_t horn;"),
    last_row(
        "core/command/input.c",
        "size_t input_channel_count",
        f'{{"horn", offsetof(camber_input, horn), 2, 0, UINT16_MAX, {SINCE}}}',
    ),
]

SYSTEM = [
    before(
        "core/run/step.c",
        "static void step_race(",
        """static void step_honk(camber_world *world) {
            motion_attach(world);
            EACH_WITH (car, world, PART_CAR_DRIVE) {
                if (!world_is_seat(world, car) || !world->frame->inputs[car->slot].horn)
                    continue;
                car_drive *drive = entity_part(car, PART_CAR_DRIVE);
                drive->state.honks += world->frame->inputs[car->slot].horn;
                car->body.vz = 1000 / drive->ballast;
            }
        }""",
    ),
    (
        "core/run/step.c",
        "{.run = motion_attach},",
        f"{{motion_attach, .until = {NOW}}}, {{step_honk, {SINCE}}},",
    ),
]

LAW = [
    before(
        "core/car/law.h",
        "static const car_law laws",
        """static void law_hover(const camber_world *world, entity **cars, size_t count) {
            while (count--)
                cars[count]->body.y += world->dt;
        }""",
    ),
    last_row(
        "core/car/law.h",
        "/* The last law",
        f"{{law_hover, BIT(PART_CAR_DRIVE) | BIT(PART_CARGO), {SINCE}}}",
    ),
]

SENSOR = [
    ("core/sensor/kinds.h", "SENSOR_KIND_COUNT = ", "SENSOR_KIND_COUNT = 1 + "),
    (
        "core/sensor/kinds.c",
        "}};\n\nstatic void kinds_add_ray",
        f'}}, {{"pace", footing_speed, 1, {{{{.high = 1e4}}}}, {SINCE}}}}};'
        "static void kinds_add_ray",
    ),
]

STRUCT = [
    (
        "core/camber.h",
        "    CAMBER_RESERVED(11);\n} camber_entity;",
        "double ballast; CAMBER_RESERVED(10);\n} camber_entity;",
    ),
    before("core/run/view.c", ".kind = view_kind(world, e),", ".ballast = 1000,"),
]

EDITS = RULES + PROP + STATE + DEFAULT + CHOICE + COMPONENTS + COMMAND + TRACK
EDITS += CHANNEL + SYSTEM + LAW + SENSOR + STRUCT


def build(tree: Path) -> None:
    for name in ("core", "proto", "replays", "server", "tools", "tests"):
        shutil.copytree(ROOT / name, tree / name, ignore=shutil.ignore_patterns("node_modules"))
    shutil.copy(ROOT / "Makefile", tree)
    for name, old, new in EDITS:
        text = (tree / name).read_text()
        assert text.count(old) == 1, f"{name} no longer has {old!r} just once"
        (tree / name).write_text(text.replace(old, new))
    words = ["make", "-s", "CFLAGS=-O0 -w", "build/camber", "build/libcamber.so"]
    subprocess.run(words, cwd=tree, check=True)
