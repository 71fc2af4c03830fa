"""camber check, with its schema and its reference page."""

import json
from pathlib import Path

import jsonschema
import pytest

from harness import ROOT, camber, camber_json

BUNDLED = sorted((ROOT / "server/scenes").glob("*.json"))


@pytest.fixture(scope="module")
def validator():
    schema = json.loads(camber("check", "--schema").stdout)
    kind = jsonschema.validators.validator_for(schema)
    kind.check_schema(schema)
    return kind(schema)


def entity(**components):
    return {"A": {"components": components}}


def written(scene):
    Path("scene.json").write_text(json.dumps(scene))
    return "scene.json"


@pytest.mark.parametrize("path", BUNDLED, ids=lambda path: path.stem)
def test_bundled_scenes_are_strictly_valid_and_match_the_schema(path, validator):
    assert camber_json("check", path.stem, "--strict")["warnings"] == []
    validator.validate(json.loads(path.read_text()))


def test_the_summary_counts_what_the_scene_holds():
    car = {"tags": ["player"], "components": {"CarDrive": {}}}
    points = [{"x": 0, "z": 0}, {"x": 0, "z": 250}]
    scene = written({"One": car, "Two": car, **entity(Track={"points": points})})
    summary = camber_json("check", scene)
    assert (summary["entities"], summary["seats"], summary["tickRate"]) == (3, 2, 60)
    assert summary["components"] == {"CarDrive": 2, "Track": 1}
    assert summary["track"]["length"] == pytest.approx(250)
    assert "250 m, open" in camber("check", scene).stdout


def test_an_unknown_name_is_a_warning_unless_strict():
    scene = written(entity(CarDrive={"maxSped": 3}))
    [warning] = camber_json("check", scene)["warnings"]
    assert warning.startswith("scene.json: A.CarDrive.maxSped") and '"maxSpeed"' in warning
    assert camber("check", scene).stderr == f"camber: warning: {warning}\n"
    assert '"maxSpeed"' in camber("check", scene, "--strict", status=2).stderr


def test_an_error_says_where_and_what_would_be_right():
    scene = written({"Road": {"components": {"RoadTreadmill": {"segmentLength": -20}}}})
    message = "camber: scene.json: Road.RoadTreadmill.segmentLength: must be above 0, got -20\n"
    assert camber("check", scene, status=2).stderr == message


@pytest.mark.parametrize(
    ("scene", "valid"),
    [
        ({"$schema": "scene.schema.json", "A": {"active": False}}, True),
        ({"title": "Mine", "entities": entity(CarDrive={})}, True),
        (entity(MeshPrimitive={"position": {"x": 1}, "rotation": 1, "receiveShadows": True}), True),
        (entity(HemisphericLight={"intensity": 1}, Shadow={}), True),
        (entity(Track={"generate": {}}, TrackSurface={"materials": {"a": {"sheen": 1}}}), True),
        ([], False),
        ({"A": 1}, False),
        ({"A": {"tags": "player"}}, False),
        ({"A": {"CarDrive": {}}}, False),
        ({"entities": entity(CarDrive={"grip": 2})}, False),
        (entity(CarDriver={}), False),
        (entity(CarDrive={"maxSped": 1}), False),
        (entity(CarDrive={"enabled": 1}), False),
        (entity(MeshPrimitive={"position": [1, 2]}), False),
        (entity(MeshPrimitive={"position": 1}), False),
        (entity(MeshPrimitive={"position": {"w": 1}}), False),
        (entity(RoadTreadmill={"segmentLength": 0}), False),
        (entity(RoadTreadmill={"segmentCount": 2.5}), False),
        (entity(SurfacePatch={"shape": "star"}), False),
        (entity(Track={"points": [{"x": 0}, {"x": 9, "z": 9}]}), False),
    ],
)
def test_the_schema_agrees_with_a_strict_load(scene, valid, validator):
    camber("check", written(scene), "--strict", status=0 if valid else 2)
    assert validator.is_valid(scene) == valid


def test_the_reference_page_is_current():
    page = (ROOT / "docs/reference.md").read_text()
    assert camber("check", "--reference").stdout == page, "run: make reference"


def test_a_number_in_data_that_would_lose_digits_is_refused():
    Path("id.json").write_text('{"Car": {"data": {"owners": [76561198012345679]}}}')
    assert "Car.data.owners[0]: is 2^53 or more" in camber("check", "id.json", status=2).stderr


def test_a_key_of_ones_own_is_pointed_to_data():
    Path("own.json").write_text('{"Car": {"mass": 900, "components": {"BrakeLightRig": {}}}}')
    assert camber("check", "own.json").stderr.count('your own values go in "data"') == 2
