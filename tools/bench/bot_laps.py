"""bot_laps.py CIRCUIT...: sets a lone bot's flying lap in the bmw320i beside the lap that a
friction-limited speed profile gives on a minimum-curvature line, and shows what `skill` does.

The reference shares nothing with Camber but the circuit file. It needs numpy."""

import sys
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from bot_races import BMW, CAR, MODEL_LANE_M, Json, read_circuit, run, scene_of, track_of

Array = NDArray[np.float64]

GRIP = 1.0489 * 9.81
POWER = 11.5 * 7.319  # over the speed, the most acceleration
TOP_SPEED = 50.8
HALF_WIDTH = 1.61 / 2
SKILLS = [0, 0.25, 0.5, 0.75, 1]


def bends(points: Array) -> tuple[Array, Array]:
    """The curvature at each point of a loop, and the distance to the next."""
    chords = np.roll(points, -1, 0) - points
    lengths = np.hypot(*chords.T)
    headings = np.arctan2(chords[:, 1], chords[:, 0])
    turns = (headings - np.roll(headings, 1) + np.pi) % (2 * np.pi) - np.pi
    return 2 * turns / (lengths + np.roll(lengths, 1)), lengths


def least_in_box(hessian: Array, gradient: Array, low: Array, high: Array) -> Array:
    """Minimises a quadratic between bounds, by the alternating direction method of multipliers."""
    weight = 1e-5
    inverse = np.linalg.inv(hessian + weight * np.eye(len(low)))
    inside, debt = np.zeros_like(low), np.zeros_like(low)
    for _ in range(600):
        free = inverse @ (weight * (inside - debt) - gradient)
        inside = np.clip(free + debt, low, high)
        debt += free - inside
    return inside


def minimum_curvature_line(rows: Array) -> Array:
    """Gauss-Newton steps on the integral of squared curvature, with the whole car on the lane."""
    centre, count = rows[:, :2], len(rows)
    along = np.roll(centre, -1, 0) - np.roll(centre, 1, 0)
    left = np.stack([-along[:, 1], along[:, 0]], 1) / np.hypot(*along.T)[:, None]
    low, high = HALF_WIDTH - rows[:, 2], rows[:, 3] - HALF_WIDTH

    def residuals(offsets: Array) -> Array:
        curvature, lengths = bends(centre + left * offsets[:, None])
        return np.asarray(curvature * np.sqrt((lengths + np.roll(lengths, 1)) / 2))

    offsets = np.zeros(count)
    for reach in (4, 4, 2, 2, 1, 1, 0.5, 0.5):
        now = residuals(offsets)
        slopes = np.stack([residuals(offsets + 1e-6 * e) - now for e in np.eye(count)], 1) / 1e-6
        bounds = np.maximum(low - offsets, -reach), np.minimum(high - offsets, reach)
        offsets += least_in_box(slopes.T @ slopes, slopes.T @ now, *bounds)
    return np.asarray(centre + left * offsets[:, None])


def profile_seconds(line: Array) -> float:
    """A point mass within a friction circle, with the car's power and top speed."""
    curvature, lengths = bends(line)
    speeds = np.minimum(np.sqrt(GRIP / np.maximum(abs(curvature), 1e-9)), TOP_SPEED)
    count = len(line)

    def spare(i: int) -> float:
        return float(np.sqrt(max(GRIP**2 - (speeds[i] ** 2 * curvature[i]) ** 2, 0)))

    for step in range(2 * count):
        i, j = step % count, (step + 1) % count
        push = min(spare(i), POWER / speeds[i])
        speeds[j] = min(speeds[j], np.sqrt(speeds[i] ** 2 + 2 * push * lengths[i]))
    for step in range(2 * count, 0, -1):
        i, j = (step - 1) % count, step % count
        speeds[i] = min(speeds[i], np.sqrt(speeds[j] ** 2 + 2 * spare(j) * lengths[i]))
    return float(np.sum(2 * lengths / (speeds + np.roll(speeds, -1))))


def flying_lap(track: Json, car: Json, skill: float) -> float:
    scene = scene_of(track, [{**car, "Driver": {"style": "race", "skill": skill}}], laps=2)
    return float(run(scene)[-1]["race"]["standings"][0]["lastLapSeconds"])


def main(paths: list[str]) -> None:
    print("| circuit | reference | bot | over | `bmw320i` by skill | default car by skill |")
    print("| --- " * 6 + "|")
    for path in map(Path, paths):
        rows = read_circuit(path)
        scale = 10 if rows[0][2] + rows[0][3] < MODEL_LANE_M else 1
        reference = profile_seconds(minimum_curvature_line(scale * np.array(rows)))
        track = track_of(rows, scale)
        laps = [[flying_lap(track, car, skill) for skill in SKILLS] for car in (BMW, CAR)]
        best = laps[0][-1]
        spreads = " | ".join(", ".join(f"{lap:.1f}" for lap in row) for row in laps)
        print(
            f"| {path.stem} | {reference:.1f} s | {best:.1f} s | {best / reference - 1:.1%} "
            f"| {spreads} |"
        )


if __name__ == "__main__":
    main(sys.argv[1:])
