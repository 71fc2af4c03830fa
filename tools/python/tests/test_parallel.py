"""What PettingZoo's parallel API and its parallel_api_test ask of an environment."""

import numpy as np
import pytest

import camber


@pytest.mark.parametrize("task", camber.TASKS)
def test_a_parallel_env_answers_for_just_its_living_agents_until_none_is_left(task):
    env = camber.ParallelEnv(
        task, 3, max_episode_steps=150, terminate_on=["offRoad", "car.contact"]
    )
    with pytest.warns(UserWarning, match="unknown key 'options'"):
        seen, infos = env.reset(seed=0, options={"options": 1})
    assert list(seen) == list(infos) == env.agents == env.possible_agents and env.num_agents == 3
    assert env.unwrapped is env and env.state().shape == (3 * env.layout.size,)
    assert env.state() in env.state_space
    first, second, third = env.agents
    moves = {first: [-1, 0, 1], second: [0, 1, 0], third: [0, 1, 0]}
    actions = {car: np.resize([*move, 0, 0], env.batch.action_size) for car, move in moves.items()}
    endings = {}
    for count in range(1, 151):
        living = list(env.agents)
        seen, rewards, terminated, truncated, infos = env.step(
            {car: actions[car] for car in living}
        )
        assert all(list(each) == living for each in (seen, rewards, terminated, truncated, infos))
        over = [car for car in living if terminated[car] or truncated[car]]
        endings |= {car: (count, truncated[car], infos[car]["reason"]) for car in over}
        assert env.agents == [car for car in living if car not in over]
        assert all(seen[car] in env.observation_space(car) for car in living)
    assert endings[first][0] < 150 and not endings[first][1]
    assert (150, True, "maxTicks") in endings.values() and not env.agents
    assert env.action_space(first) is env.action_space(first) is not env.action_space(second)
    env.reset()
    with pytest.raises(ValueError, match=f"has none for '{second}'"):
        env.step({first: actions[first]})
    with pytest.raises(ValueError, match="no agent is called 'Bus'"):
        env.step(actions | {"Bus": actions[first]})
    env.close()


def test_a_parallel_env_follows_from_its_seed():
    def episodes():
        env = camber.ParallelEnv(discrete=True, scaled=True, delay=(0, 5), bots=1)
        results = [env.reset(seed=3), env.step(dict.fromkeys(env.agents, 12)), env.reset()]
        env.close()
        return results

    np.testing.assert_equal(episodes(), episodes())


@pytest.mark.filterwarnings("ignore:the Camber server logged")
def test_agents_that_end_in_a_step_whose_script_fails_still_leave():
    game = {"source": 'on("tick", () => tick > 200 ? seats()[9].x : null);', "match": True}
    car = {"tags": ["player"], "components": {"CarDrive": {}}}
    scene = {"Car": car, "Match": {"components": {"Game": game}}}
    env = camber.ParallelEnv(scene=scene, ticks=60, max_episode_steps=1)
    env.reset(seed=0)
    actions = dict.fromkeys(env.agents, (0, 0, 0))
    with pytest.raises(camber.ScriptError):
        env.step(actions)
    assert env.step(actions)[3] == dict.fromkeys(actions, True) and not env.agents
    env.close()
