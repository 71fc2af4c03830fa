"""Trains Stable-Baselines3's PPO on a task, and judges it now and then on seeds it never drives.

It needs that package: pip install stable-baselines3
"""

import argparse
import time

import numpy as np
import torch
from stable_baselines3 import PPO
from stable_baselines3.common.vec_env import VecNormalize

from camber.sb3 import VecEnv

WORLDS, ROLLOUT_STEPS = 64, 128
JUDGED_WORLDS, FIRST_UNSEEN_SEED = 64, 10**9


def judge(model: PPO, envs: VecEnv) -> str:
    """One whole episode in each world, from the grid, with the policy's likeliest actions."""
    envs.seed(FIRST_UNSEEN_SEED)
    seen = envs.reset()
    returns, reasons = np.zeros(envs.num_envs), np.full(envs.num_envs, "", object)
    while (driving := reasons == "").any():
        seen, rewards, done, infos = envs.step(model.predict(seen, deterministic=True)[0])
        returns += rewards * driving
        for world in np.flatnonzero(done & driving):
            reasons[world] = infos[world]["reason"]
    error = returns.std() / np.sqrt(len(returns))
    finished = (reasons == "race.finished").mean()
    return f"return {returns.mean():.0f} ± {error:.0f}, {finished:.0%} finished"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("task", nargs="?", default="Camber/Circuit-v1")
    parser.add_argument("--rounds", type=int, default=8, help="each of which is judged")
    parser.add_argument("--rollouts", type=int, default=32, help="of 8,192 steps, in a round")
    parser.add_argument("--seed", type=int, default=0)
    asked = parser.parse_args()
    torch.set_num_threads(1)
    envs = VecEnv(asked.task, WORLDS, scaled=True, threads=1, start={"along": "anywhere"})
    unseen = VecEnv(asked.task, JUDGED_WORLDS, scaled=True, threads=1)
    model = PPO(
        "MlpPolicy",
        VecNormalize(envs, norm_obs=False),  # so that the rewards too are about 1
        n_steps=ROLLOUT_STEPS,
        batch_size=512,
        n_epochs=5,
        seed=asked.seed,
        device="cpu",
    )
    print(f"0 steps: {judge(model, unseen)}", flush=True)
    spent = 0.0
    for _ in range(asked.rounds):
        began = time.process_time()
        model.learn(asked.rollouts * ROLLOUT_STEPS * WORLDS, reset_num_timesteps=False)
        spent += time.process_time() - began
        print(f"{model.num_timesteps} steps, {spent:.0f} s: {judge(model, unseen)}", flush=True)
    envs.close()
    unseen.close()


if __name__ == "__main__":
    main()
