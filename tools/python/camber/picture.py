"""A view from above of one driver's surroundings, drawn with NumPy alone."""

import itertools
import math

import numpy as np
from numpy.typing import NDArray

from camber.batch import Batch
from camber.client import Message

Image = NDArray[np.uint8]
Color = tuple[int, int, int]
Point = complex  # metres to the driver's right, plus 1j times metres ahead of it

SIZE, PIXELS_PER_M, BEHIND_M = 400, 5, 20
ROAD_AHEAD_M = np.arange(-60, 132, 3)
MODEL_LANE_M, MODEL_ZOOM = 3, 10  # a narrower lane is taken for a one-tenth model

GRASS = np.array([(95, 138, 69), (88, 130, 63)], np.uint8)
GRASS_SQUARE_M = 10
ROAD, EDGE, OBSTACLE, OWN = (74, 77, 82), (235, 235, 235), (230, 126, 34), (242, 183, 5)
CARS = {"driver": (240, 240, 240), "traffic": (79, 134, 184), "enemy": (194, 53, 43)}
SURFACES = {"oil": (20, 18, 26), "ice": (185, 226, 245), "gravel": (138, 118, 88)}
OTHER_SURFACE = (150, 110, 170)
CAR_SHAPE = {"halfWidth": 0.9, "halfDepth": 2}  # snapshots give no sizes for cars
MODEL_SHAPE = {"halfWidth": 1.55, "halfDepth": 2.9}  # zoomed

_METRES = (np.arange(SIZE) + 0.5) / PIXELS_PER_M
_CORNER = complex(-SIZE / PIXELS_PER_M / 2, SIZE / PIXELS_PER_M - BEHIND_M)  # the top left
_POINTS = _CORNER + _METRES - 1j * _METRES[:, np.newaxis]


def _fill(image: Image, centre: Point, nose: complex, shape: Message, color: Color) -> None:
    """Fills a disc, or a box whose depth lies along the unit vector `nose`."""
    reach = shape.get("radius") or math.hypot(shape["halfWidth"], shape["halfDepth"])
    window = tuple(
        slice(
            max(int((at - reach) * PIXELS_PER_M), 0), max(int((at + reach) * PIXELS_PER_M) + 1, 0)
        )
        for at in ((_CORNER - centre).imag, (centre - _CORNER).real)
    )
    local = (_POINTS[window] - centre) * nose.conjugate()
    if "radius" in shape:
        image[window][abs(local) <= reach] = color
    else:
        inside = (abs(local.real) <= shape["halfDepth"]) & (abs(local.imag) <= shape["halfWidth"])
        image[window][inside] = color


def _fill_road(image: Image, waypoints: list[Message], margin_m: float, color: Color) -> None:
    for near, far in itertools.pairwise(waypoints):
        start, end = (complex(each["right"], each["forward"]) for each in (near, far))
        if length := abs(end - start):  # they bunch up at the ends of an open track
            # Half as long again, to close the gaps on the outside of a bend.
            shape = {"halfWidth": near["width"] / 2 + margin_m, "halfDepth": 0.75 * length}
            _fill(image, (start + end) / 2, (end - start) / length, shape, color)


def draw(batch: Batch, world: int = 0, seat: int = 0) -> Image:
    """RGB, 400 pixels and 80 m square, or 8 m for a model. The car is yellow and faces up."""
    zoom = (
        MODEL_ZOOM if batch.look(world, seat, ["width"])["sensors"]["width"] < MODEL_LANE_M else 1
    )
    snapshot = batch.look(world, seat, {"waypoints": {"distances": ROAD_AHEAD_M / zoom}})
    own = next((car for car in snapshot["cars"] if car["id"] == batch.cars[seat]), None)
    if own is None:  # it has been eliminated
        return np.zeros((SIZE, SIZE, 3), np.uint8)
    road = [
        {key: zoom * metres for key, metres in each.items()}
        for each in snapshot["sensors"]["waypoints"]
    ]
    hand = 1 if batch.handedness == "left" else -1

    def place_of(entity: Message) -> complex:
        return zoom * complex(hand * entity["x"], entity["z"])

    def turn_of(entity: Message) -> complex:
        return complex(math.cos(entity["yaw"]), -hand * math.sin(entity["yaw"]))

    def fill(entity: Message, color: Color) -> None:
        centre = (place_of(entity) - place_of(own)) / turn_of(own)
        sizes = {key: zoom * entity[key] for key in (*CAR_SHAPE, "radius") if key in entity}
        shape = sizes or (CAR_SHAPE if zoom == 1 else MODEL_SHAPE)
        _fill(image, centre, 1j * turn_of(entity) / turn_of(own), shape, color)

    squares = (_POINTS * turn_of(own) + place_of(own)) / GRASS_SQUARE_M
    image: Image = GRASS[(np.floor(squares.real) + np.floor(squares.imag)).astype(np.int64) & 1]
    _fill_road(image, road, 0.3, EDGE)
    _fill_road(image, road, 0, ROAD)
    for patch in snapshot["patches"]:
        if patch["enabled"]:
            fill(patch, SURFACES.get(patch["surface"], OTHER_SURFACE))
    for obstacle in snapshot["obstacles"]:
        fill(obstacle, OBSTACLE)
    for car in snapshot["cars"]:
        fill(car, OWN if car is own else CARS[car["kind"]])
    return image
