"""Camber's VecEnv beside Stable-Baselines3's own. CI has no PyTorch, and does not run this."""

import copy
import re
import subprocess
import sys
from pathlib import Path

import gymnasium
import numpy as np
from stable_baselines3.common.vec_env import DummyVecEnv

from camber.sb3 import VecEnv


def test_the_vec_env_does_what_stable_baselines_own_does():
    name, options = "Camber/Circuit-v1", {"max_ticks": 360, "ticks": 30, "scaled": True}
    ours = VecEnv(name, 3, **options)
    theirs = DummyVecEnv([lambda: gymnasium.make(name, **options)] * 3)
    results = []
    for envs in (ours, theirs):
        envs.seed(4)
        envs.set_options([{}, {"start": {"speed": 9}}, {}])
        seen = [envs.reset(), copy.deepcopy(envs.reset_infos)]
        for _ in range(30):
            *arrays, infos = envs.step(np.array([[0, 0, 0], [1, 0, 0], [1, 0, 0.5]], np.float32))
            seen.append(
                [arrays, [{k: v for k, v in info.items() if k != "hash"} for info in infos]]
            )
        envs.set_attr("label", "b", 1)
        results.append([seen, envs.get_attr("label", 1), envs.env_method("save", indices=[2])])
        envs.close()
    np.testing.assert_equal(*results)


def test_the_manuals_python_runs():
    text = (Path(__file__).resolve().parents[3] / "docs/gym.md").read_text()
    blocks = re.findall(r"```python\n(.*?)```", text, re.DOTALL)
    (block,) = [each for each in blocks if "stable_baselines3" in each]
    subprocess.run([sys.executable, "-c", block], check=True, timeout=600)
