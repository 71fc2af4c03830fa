"""Circuits as maps, receivers and cone courses give them."""

import hashlib
import json
import math
import random
import shutil
from pathlib import Path

import pytest

from harness import ROOT, camber, camber_json

CONES = ROOT / "tests/proto/circuit/files/cones.csv"
STRAIGHT, RADIUS = 200, 50
LAP = 2 * STRAIGHT + math.tau * RADIUS
EAST_M, NORTH_M = 78_847, 111_132  # in a degree at 45° north, on WGS 84


def oval(along):
    """Anticlockwise from the origin, eastward."""
    half, along = divmod(along % LAP, LAP / 2)
    turn = max(along - STRAIGHT, 0) / RADIUS
    x, y = min(along, STRAIGHT) + RADIUS * math.sin(turn), RADIUS - RADIUS * math.cos(turn)
    return (STRAIGHT - x, 2 * RADIUS - y) if half else (x, y)


def trace(step=10, laps=1, noise=0):
    """x, y, and a height that is 8 m up at halfway."""
    error = random.Random(1).gauss
    alongs = [step * i for i in range(round(laps * LAP / step))]
    points = [(*oval(along), 104 - 4 * math.cos(math.tau * along / LAP)) for along in alongs]
    return [tuple(number + error(0, noise) for number in point) for point in points]


def degrees(points, east=9):
    return [[(east + x / EAST_M + 180) % 360 - 180, 45 + y / NORTH_M, *z] for x, y, *z in points]


def fixes(points, tag="trkpt"):
    form = '<{0} lat="{2}" lon="{1}"><ele>{3}</ele></{0}>\n'
    return "".join(form.format(tag, *place) for place in degrees(points))


def gpx(*segments):
    body = "".join(f"<trkseg>{fixes(points)}</trkseg>" for points in segments)
    return f'<gpx xmlns="http://www.topografix.com/GPX/1/1"><trk>{body}</trk></gpx>'


def shape(kind, coordinates, **properties):
    geometry = {"type": kind, "coordinates": coordinates}
    return {"type": "Feature", "properties": properties, "geometry": geometry}


def collection(*features):
    return json.dumps({"type": "FeatureCollection", "features": features})


def rows(points, header=""):
    return header + "".join(",".join(map(str, point)) + "\n" for point in points)


def saved(text, name="lap"):
    Path(name).write_bytes(text.encode() if isinstance(text, str) else text)
    return name


def track_of(text, *words, name="lap"):
    scene = json.loads(camber("track", saved(text, name), "--scene", "-", *words).stdout)
    return scene["Circuit"]["components"]["Track"]


def length_of(track):
    places = [(point["x"], point["z"]) for point in track["points"]]
    return sum(map(math.dist, places, places[1:] + places[: track["closed"]]))


def assert_laps_cleanly(name):
    lines = camber("run", name, "--bots", 1, "--laps", 1, "--trace", "--every", 600).stdout
    events = {event["type"] for line in lines.splitlines() for event in json.loads(line)["events"]}
    assert "race.finished" in events
    assert not {event for event in events if event.startswith("car.")}


LOOP = degrees(trace())
RING = LOOP + LOOP[:1]
PIT = [LOOP[0], *degrees([(20, -8), (180, -8)]), LOOP[20]]


def test_a_map_is_projected_to_metres_with_north_along_minus_z_and_its_heights():
    name = saved(collection(shape("LineString", RING)), "oval.geojson")
    assert camber_json("check", name)["track"]["length"] == pytest.approx(LAP, rel=0.001)
    far = camber_json("track", name, "--at", LAP / 2)
    expected = [STRAIGHT, 8, -2 * RADIUS, 12]
    assert [far[key] for key in ("x", "y", "z", "width")] == pytest.approx(expected, abs=0.3)


def test_every_way_to_write_one_lap_gives_the_same_track():
    points = trace()
    closed = points + points[:1]
    grounds = degrees([(-90, -40), (290, -40), (290, 140), (-90, 140), (-90, -40)])
    prefixed = gpx(points).replace("<", "<g:").replace("<g:/", "</g:").replace("xmlns", "xmlns:g")
    extended = "<extensions><x:trkpt lat='1' lon='1'><ele>9</ele></x:trkpt></extensions></trkpt>"
    pit_route = f"<rte><name>Pit Lane</name>{fixes(trace(laps=2)[::-1], 'rtept')}</rte>"
    western = "<?xml version='1.0' encoding='windows-1252'?><!-- €é -->"
    files = [
        json.dumps({"type": "LineString", "coordinates": LOOP}),
        json.dumps(shape("Polygon", [RING])),
        json.dumps(shape("MultiPolygon", [[RING]])),
        json.dumps(shape("MultiLineString", [RING[:31], RING[50:], RING[30:51][::-1]])),
        json.dumps(shape("MultiLineString", [LOOP[:40], LOOP[40:]])),
        collection(*(shape("Point", place) for place in LOOP)),
        collection(shape("Point", LOOP[9]), shape("LineString", PIT), shape("LineString", RING)),
        collection(shape("Polygon", [grounds]), shape("LineString", RING)),
        collection(
            shape("LineString", RING[:21]),
            shape("LineString", PIT, raceway="pit_lane"),
            shape("LineString", RING[20:]),
        ),
        gpx(closed),
        gpx(points[:30], points[30:]),
        gpx(closed, [(20, -8, 0), (180, -8, 0)]),
        gpx(points).replace("</trkpt>", extended),
        gpx(points).replace("<trk>", pit_route + "<trk>"),
        prefixed,
        ("\ufeff\r\n<?xml version='1.0' encoding='UTF-16'?>" + gpx(points)).encode("utf-16-le"),
        (western + f"<gpx>{fixes(points, 'wpt')}</gpx>").encode("cp1252"),
        f"<gpx>{fixes(points[5:9], 'wpt')}<rte>{fixes(points, 'rtept')}</rte></gpx>",
        rows([(lat, lon, z) for lon, lat, z in LOOP], "Latitude,Longitude,Altitude\n"),
        json.dumps(shape("LineString", degrees(points, east=179.999))),
    ]
    expected = track_of(gpx(points))
    for index, text in enumerate(files):
        track = track_of(text)
        assert track["closed"] and len(track["points"]) == len(expected["points"]), index
        for got, wanted in zip(track["points"], expected["points"], strict=True):
            assert {"y": 0} | got == pytest.approx({"y": 0} | wanted, abs=0.02), index


def standing(points):
    error = random.Random(2).gauss
    for at in (40, 0):
        points[at:at] = [tuple(n + error(0, 2) for n in points[at]) for _ in range(60)]
    return points


def with_bad_fixes(points):
    points[10] = (points[10][0], -90, points[10][2])
    points[30] = (4000, 3000, 0)
    points[45] = (*points[45][:2], 0)
    return [(-30_000, 0, 0), *points]


TRACES = {
    "sparse": trace(step=55),
    "noisy": trace(noise=2),
    "noisier than its steps": trace(step=0.5, noise=3),
    "standing still": standing(trace(noise=0.3)),
    "bad fixes": with_bad_fixes(trace()),
    "several laps": trace(step=23, laps=3.4, noise=1),
    "a little over a lap": trace(laps=1.04, noise=1),
    "from the paddock": [(-10 * i, -6 * i, 100) for i in range(15, 0, -1)] + trace(laps=2),
}


@pytest.mark.parametrize("points", TRACES.values(), ids=TRACES)
def test_a_rough_trace_gives_one_lap_that_a_bot_drives_cleanly(points):
    track = track_of(gpx(points))
    assert track["closed"] and length_of(track) == pytest.approx(LAP, rel=0.015)
    heights = [point.get("y", 0) for point in track["points"]]
    assert max(heights) - min(heights) == pytest.approx(8, abs=2)
    assert_laps_cleanly("lap")


def test_a_trace_that_does_not_come_back_is_open():
    track = track_of(gpx(trace(laps=0.6, noise=1)))
    assert not track["closed"] and length_of(track) == pytest.approx(0.6 * LAP - 10, rel=0.015)


def test_a_way_back_along_the_way_out_is_left_out():
    out = trace(laps=0.6, noise=0.5)
    there = track_of(gpx(out + [(x + 2, y + 2, z) for x, y, z in reversed(out)]))
    assert not there["closed"] and length_of(there) == pytest.approx(0.6 * LAP - 10, abs=24)
    road = [(0, -10 * i, 100) for i in range(30, 0, -1)]
    lap = track_of(gpx(road + trace() + road[::-1]))
    assert lap["closed"] and length_of(lap) == pytest.approx(LAP, rel=0.04)
    assert_laps_cleanly("lap")


def test_long_straights_between_single_corners_stay_straight():
    track = track_of("0,0\n600,0\n600,-300\n0,-300\n")
    for point in track["points"]:
        assert min(abs(point["x"] - x) for x in (0, 600)) < 6 or abs(point["z"] % 300 - 150) > 144
    assert_laps_cleanly("lap")


PLACES = [oval(10 * i) for i in range(71)]
SIDES = "x_m,y_m,w_tr_right_m,w_tr_left_m"


def test_plain_rows_take_a_width_that_is_not_scaled():
    plain = track_of(rows(PLACES))
    assert {point["width"] for point in plain["points"]} == {12}
    assert track_of(rows(PLACES, "0,1\n")) == track_of(rows(PLACES, "# x_m,y_m\n")) == plain
    model = track_of(rows((x / 8, y / 8) for x, y in PLACES), "--scale", 8, "--width", 7)
    assert model == track_of(rows(PLACES), "--width", 7)
    assert {point["width"] for point in model["points"]} == {7}
    assert track_of(rows((x, y + 1) for x, y in PLACES))["points"][0]["x"] == pytest.approx(
        0, abs=0.1
    )


def test_a_title_or_a_remark_on_the_axes_changes_nothing():
    remarks = ["# x, y in metres", "# x is east, y is north", "# north east corner first"]
    remarks += [
        "Axes: east, north",
        "# drawn with north up and east to the right",
        "<Oval>",
        "{Oval}",
    ]
    for points, header in ([(*place, 5, 4) for place in PLACES], SIDES), (PLACES, "x,y"):
        expected = track_of(rows(points))
        for remark in remarks:
            assert track_of(rows(points, f"{remark}\n"), name="lap.csv") == expected, remark
            assert track_of(rows(points, f"{header}\n{remark}\n")) == expected, remark


def test_columns_are_found_among_others():
    expected = track_of(rows((*place, 1, 1) for place in PLACES))
    for header, form in {
        "x,y,wr,wl": "{x},{y},1,1",
        "w_l,w_r,x,y": "1,1,{x},{y}",
        f"east,north,{SIDES}": "{y},{x},{x},{y},1,1",
        f"w,r,l,{SIDES}": "7,8,9,{x},{y},1,1",
        f"{SIDES},turn": "{x},{y},1,1,left",
        f"{SIDES},tag": "{x},{y},1,1,straight",
    }.items():
        assert (
            track_of(rows([[form.format(x=x, y=y)] for x, y in PLACES], header + "\n")) == expected
        )
    spaced = rows([(7, y, x, 9) for x, y in PLACES], "# gear,y,x,lane_width\n").replace(",", " ")
    assert track_of(spaced) == track_of(rows(PLACES), "--width", 9)


def test_rules_1_keep_the_road_car_on_a_lane_that_is_too_narrow_for_it():
    name = saved(rows((*place, 0.5, 0.5) for place in PLACES))
    for rules, width in (1, 1.8), (2, 1.8 / 5):
        scene = json.loads(camber("track", name, "--scene", "-", "--rules", rules).stdout)
        assert scene["Car"]["components"]["MeshPrimitive"]["width"] == pytest.approx(width)


def test_a_scene_names_any_circuit_file_and_its_width():
    saved(gpx(trace()), "lap.gpx")
    name = saved(json.dumps({"A": {"components": {"Track": {"csv": "lap.gpx", "width": 9}}}}))
    assert camber_json("track", name, "--strict", "--at", 5)["width"] == 9
    assert camber_json("track", name, "--width", 6, "--at", 5)["width"] == 6
    assert "only a circuit file" in camber("track", "sled", "--width", 6, status=2).stderr


def test_a_file_gives_the_same_points_on_every_machine():
    digest = hashlib.sha256()
    for name in ("lap.gpx", "ways.geojson", "trace.csv", "cones.csv"):
        text = (ROOT / "tests/fuzz/seeds/circuit" / name).read_text()
        digest.update(json.dumps(track_of(text)).encode())
    assert digest.hexdigest()[:16] == "c93f7b445afdd8d7"


def test_the_written_scene_drives_as_its_circuit_does():
    camber("track", saved(collection(shape("Polygon", [RING])), "map.json"), "--scene", "own.json")
    runs = [
        camber_json("run", name, "--bots", 2, "--ticks", 300) for name in ("map.json", "own.json")
    ]
    assert runs[0]["hash"] == runs[1]["hash"]


def test_cones_give_the_lane_between_them_with_blue_on_the_left():
    shutil.copy(CONES, "cones.csv")
    track = track_of(CONES.read_text())
    ellipse = math.pi * (3 * 50 - math.sqrt(110 * 90))  # of half axes 30 and 20, after Ramanujan
    assert track["closed"] and length_of(track) == pytest.approx(ellipse, rel=0.025)
    start, top = (camber_json("track", "cones.csv", "--at", at) for at in (0, ellipse / 4))
    assert [start["width"], top["width"], top["z"]] == pytest.approx([6, 4, -20], abs=0.6)
    assert_laps_cleanly("cones.csv")


def hairpin_cones():
    """An open course whose two legs lie closer together than its cones do along them."""
    turns = [math.pi * i / 4 for i in range(1, 4)]
    cones = []
    for colour, radius in ("blue", 1.5), ("yellow", 5.5):
        cones += [(colour, 5.0 * i, side * radius) for i in range(-8, 1) for side in (-1, 1)]
        cones += [(colour, radius * math.sin(a), radius * math.cos(a)) for a in turns]
    return cones


def test_cones_are_read_in_any_order_and_layout():
    cones = hairpin_cones()
    expected = track_of(rows(cones, "cone_type,X,Y\n"))
    assert not expected["closed"]
    assert length_of(expected) == pytest.approx(80 + math.pi * 3.5, rel=0.02)
    assert expected["points"][0] == pytest.approx({"x": -40, "z": 3.5, "width": 4}, abs=0.01)
    random.Random(3).shuffle(cones)
    others = [("car_start", -40, -3.5), ("orange", -45, 0), cones[0]]
    side = {"blue": "left", "yellow": "right"}
    for text in [
        rows([(*cone, 0, 0.01, 0.01, 0) for cone in others + cones]),
        rows([(*cone, 0) for cone in cones + others], "tag,x,y,direction\n"),
        rows(
            [(i, x, y, f"{c.upper()}_CONE") for i, (c, x, y) in enumerate(cones)], "id,x,y,color\n"
        ),
        rows([(x, y, side[colour]) for colour, x, y in cones]),
    ]:
        assert track_of(text) == expected


def test_a_loop_of_cones_starts_at_the_big_orange_ones():
    track = track_of(
        CONES.read_text() + "big_orange,0,-18,0,0,0,0,0,1\nbig_orange,0,-22,0,0,0,0,1,0"
    )
    assert math.dist([track["points"][0][key] for key in "xz"], [0, 20]) < 4


BOMB = "".join(f'<!ENTITY e{i + 1} "{f"&e{i};" * 10}">' for i in range(9))
KINDS = "the circuit files that are read are GeoJSON, GPX, Formula Student cones, rows of x, y"
ELSEWHERE = degrees(trace() + trace()[:1], east=12)
TWO_COURSES = hairpin_cones() + [(colour, x, y + 90) for colour, x, y in hairpin_cones()]
REFUSALS = [
    ("a.kml", "<kml><Placemark/></kml>", f"is <kml>, not <gpx>; {KINDS}"),
    ("a.png", b"\x89PNG\r\n\x1a\n\0\0{", KINDS),
    ("a.yaml", "cones_left:\n- - 1.5\n  - 2.5\nlap: {a: 1}\n", KINDS),
    ("a.json", '{"type": "Topology", "arcs": []}', KINDS),
    ("a.gpx", f'<!DOCTYPE gpx [<!ENTITY e0 "a">{BOMB}]><gpx>&e9;</gpx>', "may declare no entities"),
    ("a.gpx", gpx(trace())[:-30], "line 71: is not whole XML"),
    (
        "a.gpx",
        '\n<gpx><rte>\n<rtept lat="N45" lon="9"/>',
        "line 3: lat: must be a number of degrees",
    ),
    ("a.gpx", "<gpx><trk/></gpx>", "has no line of points"),
    (
        "a.geojson",
        collection(shape("LineString", [[9, 45], [9]])),
        "features[0].geometry.coordinates[1]: must be",
    ),
    ("a.geojson", collection(shape("LineString", [[521_000, 5_051_000]])), "degrees of WGS 84"),
    (
        "a.geojson",
        collection(shape("LineString", RING), shape("LineString", ELSEWHERE)),
        "several circuits",
    ),
    ("a.csv", rows(random.Random(4).sample([point[:2] for point in trace()], 71)), "shuffled"),
    ("a.csv", rows(sorted(point[:2] for point in trace())), "sorted"),
    ("a.csv", rows([(*at, 2) for at in PLACES], "x,y,half_width\n"), "line 1: has a width that"),
    ("a.csv", "blue,0,0\nblue,5,0\ngreen,0,4\n", "line 3: a cone must be blue, yellow"),
    ("a.csv", "x,y,color\n0,0,1\n5,0,1\n0,4,2\n", "line 2: a cone must be blue, yellow"),
    ("a.csv", "x,y\nNaN,0\n90,0\n90,90\n0,90\n", "line 2: a point needs x and y"),
    ("a.csv", "blue,0,0\nblue,5,0\nblue,9,1\n", "2 yellow on its right"),
    ("a.csv", rows(TWO_COURSES), "only 42 of the 84 blue and yellow cones"),
]


def test_what_is_no_circuit_is_refused_with_its_cause():
    for name, text, cause in REFUSALS:
        assert cause in camber("track", saved(text, name), status=2).stderr
