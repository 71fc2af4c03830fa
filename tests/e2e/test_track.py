"""camber track, and racing on what it describes."""

import json
import math
import struct
from pathlib import Path
from xml.etree import ElementTree

import pytest

from harness import ROOT, camber, camber_json

CIRCUITS = ROOT / "tests/proto/circuit/files"
LINE = [{"x": 0, "z": 0}, {"x": 0, "z": -50, "width": 16, "zone": "ice"}, {"x": 0, "z": -100}]


def scene(points=LINE, **components):
    course = {"components": {"Track": {"points": points}, **components}}
    Path("scene.json").write_text(json.dumps({"Course": course}))
    return "scene.json"


def export(name, *words):
    """The summary, the glTF document, and each material's vertices as tuples of floats."""
    summary = camber_json("track", name, "--glb", "out.glb", *words)
    data = Path("out.glb").read_bytes()
    size = int.from_bytes(data[12:16], "little")
    document = json.loads(data[20 : 20 + size])
    vertices = {}
    for primitive in (p for mesh in document["meshes"] for p in mesh["primitives"]):
        accessor = document["accessors"][primitive["attributes"]["POSITION"]]
        view = document["bufferViews"][accessor["bufferView"]]
        block = data[28 + size + view["byteOffset"] :][: view["byteLength"]]
        material = document["materials"][primitive["material"]]["name"]
        vertices[material] = list(struct.iter_unpack("<11f", block))
    return summary, document, vertices


def test_a_place_has_its_position_width_and_zones():
    place = camber_json("track", scene(), "--at", 25)
    assert [place[key] for key in ("x", "y", "z", "width")] == pytest.approx([0, 0, -25, 14])
    assert place["zones"] == {"ice": pytest.approx(0.5)}
    assert camber_json("track", scene(), "--at", 1000)["zones"] == {"ice": 0}


def test_the_summary_counts_what_the_model_holds():
    summary, document, vertices = export("sled")
    assert list(vertices) == ["snow", "ice", "terrain", "props"]
    assert not summary["closed"]
    assert summary["vertices"] == sum(map(len, vertices.values()))
    indices = sum(a["count"] for a in document["accessors"] if a["type"] == "SCALAR")
    assert summary["triangles"] == indices / 3


def test_materials_are_named_and_their_colours_linear():
    materials = {"snow": {"color": "#808080", "roughness": 0.25}, "ice": {"color": [0, 0.5, 1]}}
    _, document, _ = export(scene(TrackSurface={"materials": materials}))
    snow, ice, _posts = (material["pbrMetallicRoughness"] for material in document["materials"])
    grey = ((128 / 255 + 0.055) / 1.055) ** 2.4
    assert snow["baseColorFactor"] == pytest.approx([grey, grey, grey, 1])
    assert (snow["roughnessFactor"], ice["baseColorFactor"]) == (0.25, [0, 0.5, 1, 1])


def test_lift_and_paint_have_data_forms():
    surface = {
        "section": [{"across": -10, "spans": 40}, {"across": 10}],
        "lift": {"hillside": {"left": 0.5, "right": 0}, "drifts": {"height": 0.2, "lane": 0}},
        "paint": {
            "color": "black",
            "stripes": [{"color": "#00f", "dash": 10}],
            "kerbs": {"color": "red", "radius": 0, "length": 5},
        },
    }
    _, _, vertices = export(scene([LINE[0], LINE[2]], TrackSurface=surface))
    at = {(v[0], round(-v[2], 3)): v for v in vertices["road"]}
    colours = [at[place][6:9] for place in [(0, 5), (0, 15), (3, 5), (6.5, 2), (6.5, 7)]]
    assert colours == [(0, 0, 1), (0, 0, 0), (0, 0, 0), (1, 0, 0), (1, 1, 1)]
    assert all(v[1] == 0 for v in at.values() if abs(v[0]) <= 6)
    for across, hill in [(-10, 2), (10, 0)]:
        drifts = [v[1] - hill for v in at.values() if v[0] == across]
        assert 0 <= min(drifts) < max(drifts) - 0.05 < 0.15


def test_a_row_of_posts_stands_on_one_side():
    posts = {"shape": "post", "every": 10, "side": "left", "minDistance": 2}
    summary, _, vertices = export(scene([LINE[0], LINE[2]], TrackSurface={}, TrackScatter=posts))
    assert summary["props"] == 11 + 2 * 53  # and every half metre of 26, across each end
    between_the_ends = [v for v in vertices["props"] if 1 < abs(v[2]) < 99]
    assert between_the_ends and all(-8.2 < v[0] <= -8 for v in between_the_ends)


def test_the_map_keeps_a_zones_name_as_text():
    name = "<a href='x'>&\"\x01"
    camber("track", scene([LINE[0], {**LINE[1], "zone": name}, LINE[2]]), "--svg", "map.svg")
    (zone,) = ElementTree.parse("map.svg").findall("{*}path[@class='zone']")
    assert zone.findtext("{*}title") == name.replace("\x01", "?")
    assert zone.get("d").count("M") == 1


def test_a_track_too_big_for_a_mesh_can_still_be_measured_and_driven():
    name = scene([LINE[0], {"x": 0, "z": -200_000}], TrackSurface={})
    refusal = camber("track", name, "--glb", "out.glb", status=2).stderr
    assert "Course.TrackSurface: a mesh may have 4000000 vertices" in refusal
    assert not Path("out.glb").exists()
    assert camber_json("track", name, "--at", 150_000)["z"] == pytest.approx(-150_000)
    assert camber_json("run", name, "--ticks", 10)["ticks"] == 10


def test_a_circuit_file_is_a_loop_of_its_own_length_at_any_scale():
    angles = [math.tau * i / 200 for i in range(200)]
    points = [(30 * math.cos(a), 12 * math.sin(2 * a)) for a in angles]
    Path("eight.csv").write_text("".join(f"{x},{y},0.6,0.5\n" for x, y in points))
    polyline = sum(map(math.dist, points, points[1:] + points[:1]))
    summary = camber_json("track", "eight.csv", "--scale", 10)
    assert summary["closed"]
    assert summary["length"] == pytest.approx(10 * polyline, rel=0.001)
    assert camber_json("track", "eight.csv", "--scale", 10, "--at", 0)["width"] == 11


def test_a_header_of_numbers_is_not_a_point():
    summary = camber_json("track", CIRCUITS / "numbered-header.csv")
    assert summary["closed"] and summary["length"] == pytest.approx(math.tau * 100, rel=0.005)


def test_a_line_that_does_not_come_back_is_raced_from_end_to_end():
    line = CIRCUITS / "open-line.csv"
    summary = camber_json("track", line)
    assert not summary["closed"] and summary["length"] == pytest.approx(180, rel=0.005)
    race = camber_json("run", line, "--bots", 1, "--ticks", 2000)["race"]
    assert race["phase"] == "over" and race["standings"][0]["finished"]

    for given, closed in [({}, False), ({"closed": True}, True)]:
        track = {"Track": {"csv": str(line)} | given}
        Path("own.json").write_text(json.dumps({"Course": {"components": track}}))
        assert camber_json("track", "own.json")["closed"] == closed


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("waypoints", "not the widths"),
        ("degrees", "longitude and latitude"),
    ],
)
def test_a_file_that_is_no_centreline_in_metres_is_refused_with_its_cause(name, cause):
    assert cause in camber("track", CIRCUITS / f"{name}.csv", status=2).stderr


def test_the_seed_draws_the_circuit():
    places = [camber_json("track", "circuit", "--seed", seed, "--at", 600) for seed in (1, 2, 1)]
    assert places[0] == places[2] != places[1]


@pytest.mark.parametrize("flag", ["--svg", "--glb"])
def test_a_map_or_a_model_may_go_down_a_pipe(flag):
    camber("track", scene(), flag, "named")
    with Path("piped").open("wb") as pipe:
        camber("track", scene(), flag, "-", stdout=pipe)
    assert Path("piped").read_bytes() == Path("named").read_bytes()
    assert "only one of" in camber("track", scene(), flag, "-", "--json", status=2).stderr


def test_failures_have_their_statuses():
    assert "has no Track" in camber("track", "highway", status=2).stderr
    assert "no/map.svg" in camber("track", scene(), "--svg", "no/map.svg", status=3).stderr


def test_the_map_marks_the_finish_where_the_race_ends():
    camber("track", scene([LINE[0], LINE[2]], Race={"distance": 30}), "--svg", "map.svg")
    texts = ElementTree.parse("map.svg").findall("{*}text")
    heights = {text.text: float(text.attrib["y"]) for text in texts}
    assert heights["start"] - heights["finish"] == pytest.approx(30 * 900 / 100, abs=1)
