"""A released task never changes, so that scores stay comparable and trained policies work."""

import hashlib

import gymnasium
import numpy as np
import pytest

import camber

# If one of these moves, the change needs a new id.
DIGESTS = {
    "Camber/Highway-v0": "5537bf730504d09a",
    "Camber/Circuit-v0": "d3f6889b89edd8aa",
    "Camber/Highway-v1": "afa455b925f01557",
    "Camber/Circuit-v1": "65f01561b48ee9cb",
    "Camber/Karts-v1": "49b391dbc9c8d149",
    "Camber/F1Tenth-v1": "9026fbfb6fdfc945",
}


def all_that_a_learner_meets(env):
    """Its spaces, and some episodes at full throttle, with every steer and button."""
    space, choices = env.observation_space, env.unwrapped.spaces.choices
    yield from (space.low, space.high, choices, env.spec.max_episode_steps)
    ahead = np.flatnonzero((choices[:, 0] == 1) & (choices[:, 1] <= 0))
    for seed in range(3):
        yield env.reset(seed=seed)[0]
        for step in range(300):
            action = ahead[(step // (1 + 20 * seed) * 7) % len(ahead)]
            *result, _ = env.step(action)
            yield from result
            if any(result[2:]):
                break


@pytest.mark.filterwarnings("ignore:.*-v0 is out of date")
@pytest.mark.parametrize("name", DIGESTS)
def test_it_gives_the_same_spaces_observations_rewards_and_endings(name):
    digest = hashlib.sha256()
    with gymnasium.make(name, scaled=True, discrete=True) as env:
        for part in all_that_a_learner_meets(env):
            digest.update(np.asarray(part, "<f8").tobytes())
        if name in camber.TASKS:
            with camber.TASKS[name].batch(1, seeds=[5]) as batch:
                digest.update(batch.autopilot(3600).rewards.tobytes())
    assert digest.hexdigest()[:16] == DIGESTS[name]
