"""Learns to drive with NumPy alone: the cross-entropy method on a linear policy.

Each generation draws policies around a mean, drives them all on the same few fresh seeds in one
batch, and moves the mean to the best. It is judged by the task's own reward, on seeds that it has
never driven, beside a random policy and the built-in driver.
"""

import argparse
import sys
import time
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

import camber

Array = NDArray[np.floating]
Policy = Callable[[camber.Batch], camber.Step]

POLICIES, TRIALS, ELITE = 32, 8, 6
WORLDS = POLICIES * TRIALS
TICKS, PRACTICE_TICKS = 4, 1200
FIRST_UNSEEN_SEED = 10**9
MISHAP_WIDTHS = 8  # what a contact costs in practice, in lane widths of progress
ANGLES = (-0.5, -0.25, -0.12, -0.05, 0, 0.05, 0.12, 0.25, 0.5)


def sensors(task: camber.Task) -> dict[str, object]:
    width = task.typical.width
    return {
        **dict.fromkeys(("lateral", "headingError", "speed", "rightSpeed"), True),
        "curvature": {"distances": [0.4 * width, 2 * width]},
        "ranges": {"angles": ANGLES, "range": 7 * width},
    }


def features(task: camber.Task, batch: camber.Batch) -> Array:
    """Each of about size 1. A range counts for more the nearer it is."""
    sees, (speed, width) = batch.layout.split(batch.observations[:, 0]), task.typical
    scales = {"lateral": 1, "headingError": 5, "speed": 1 / speed, "rightSpeed": 6 / speed}
    gauges = [scale * sees[name] for name, scale in scales.items()]
    nearness = np.exp(-sees["ranges"] / (1.6 * width))
    return np.column_stack([np.ones(WORLDS), *gauges, 3 * width * sees["curvature"], nearness])


def linear(task: camber.Task, weights: Array) -> Policy:
    """`weights` is (worlds, features, 2), for one pedal and the wheel. It presses no button."""

    def step(batch: camber.Batch) -> camber.Step:
        pedal, steer = np.einsum("wf,wfa->aw", features(task, batch), weights)
        buttons = np.zeros((WORLDS, len(batch.buttons)))
        return batch.step(np.column_stack([np.maximum(pedal, 0), -pedal, steer, buttons]), TICKS)

    return step


def drive(batch: camber.Batch, policy: Policy, seeds: list[int]) -> tuple[Array, Array]:
    """One episode in each world. Returns their returns, and whether each ended in a contact."""
    batch.reset(seeds)
    returns, crashed = np.zeros(WORLDS), np.zeros(WORLDS)
    while True:
        step = policy(batch)
        returns += step.rewards[:, 0]
        crashed[[ending.world for ending in step.ended if ending.reason == "car.contact"]] = 1
        if (step.terminated | step.truncated).all():
            return returns, crashed


def judge(task: camber.Task, name: str, policy: Policy) -> None:
    with task.batch(WORLDS, sensors=sensors(task), auto_reset=False) as batch:
        returns, crashed = drive(batch, policy, [FIRST_UNSEEN_SEED + i for i in range(WORLDS)])
    error = returns.std() / np.sqrt(WORLDS)
    print(f"{name}: {returns.mean():.1f} ± {error:.1f} on {WORLDS} unseen seeds,", end=" ")
    print(f"{crashed.mean():.0%} ended in a crash", flush=True)


def show_progress(done: int, total: int, reward: float) -> None:
    if sys.stderr.isatty():
        bar = ("#" * (30 * done // total)).ljust(30, ".")
        end = "\n" if done == total else ""
        print(
            f"\r[{bar}] {done}/{total}, reward {reward:4.0f}", end=end, file=sys.stderr, flush=True
        )


def learn(
    task: camber.Task, batch: camber.Batch, generations: int, random: np.random.Generator
) -> Array:
    mean = np.zeros((features(task, batch).shape[1], 2))
    mean[(0, 3), 0] = 1, -2  # a cruise, or the first to survive would be those that stand still
    spread = np.ones_like(mean) * (0.3, 1)
    for generation in range(generations):
        drawn = random.normal(mean, spread, (POLICIES, *mean.shape))
        seeds = [generation * TRIALS + trial for trial in range(TRIALS)] * POLICIES
        rewards, _ = drive(batch, linear(task, drawn.repeat(TRIALS, axis=0)), seeds)
        elite = drawn[np.argsort(rewards.reshape(POLICIES, TRIALS).mean(axis=1))[-ELITE:]]
        mean = elite.mean(axis=0)
        spread = np.hypot(elite.std(axis=0), 0.25 * (1 - generation / generations))
        show_progress(generation + 1, generations, rewards.mean())
    return mean


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("task", nargs="?", default="Camber/Highway-v1", choices=camber.TASKS)
    parser.add_argument("--generations", type=int, default=30)
    parser.add_argument("--seed", type=int, default=0, help="of the learner's own draws")
    asked = parser.parse_args()
    task, random = camber.TASKS[asked.task], np.random.default_rng(asked.seed)

    def at_random(batch: camber.Batch) -> camber.Step:
        return batch.step(random.uniform(-1, 1, (WORLDS, batch.action_size)), TICKS)

    judge(task, "random", at_random)
    judge(task, "built-in", lambda batch: batch.autopilot(PRACTICE_TICKS))
    began = time.monotonic()
    with task.batch(
        WORLDS,
        bots=0,
        sensors=sensors(task),
        start={"along": "anywhere", "heading": (-0.25, 0.25)},
        max_ticks=PRACTICE_TICKS,
        terminate_on=["car.contact"],
        reward={"contact": MISHAP_WIDTHS * task.typical.width},
        auto_reset=False,
    ) as batch:
        weights = learn(task, batch, asked.generations, random)
    print(f"learned for {time.monotonic() - began:.0f} s")
    judge(task, "learned", linear(task, np.broadcast_to(weights, (WORLDS, *weights.shape))))


if __name__ == "__main__":
    main()
