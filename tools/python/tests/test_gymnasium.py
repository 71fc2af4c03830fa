"""The environments, against Gymnasium's own checker and its own vector environment."""

import copy
import math
import pickle

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from gymnasium.vector import AutoresetMode
from gymnasium.wrappers import vector as vector_wrappers

import camber
from camber import picture
from camber.env import CamberEnv

IDS = ["Camber/Highway-v0", "Camber/Circuit-v0"]
ALL_IDS = [*IDS, *camber.TASKS]
GO = np.array([1, 0, 0], np.float32)
SET_RACE = {"command": "set", "entityId": "Circuit", "component": "Race"}
DRAWN = {"scaled": True, "delay": (0, 9), "start": {"along": "anywhere"}}
DRAWN |= {"tracks": ["circuit", "karts"], "vary": {"Car": {"CarDrive": {"grip": (0.5, 1)}}}}

pytestmark = pytest.mark.filterwarnings("ignore:.*-v0 is out of date")


@pytest.fixture(scope="module")
def address():
    with camber.Server() as server:
        yield server.address


@pytest.mark.filterwarnings("error", "ignore:.*-v0 is out of date")
@pytest.mark.parametrize(
    ("name", "options"),
    [*((name, {}) for name in ALL_IDS), ("Camber/Karts-v1", {"scaled": True, "discrete": True})],
)
def test_check_env_passes_without_a_warning(address, name, options):
    with gymnasium.make(name, address=address, **options) as env:
        check_env(env.unwrapped)


@pytest.mark.parametrize("mode", AutoresetMode)
@pytest.mark.parametrize(
    ("name", "more"), [*((name, {}) for name in IDS), ("Camber/Circuit-v1", DRAWN)]
)
def test_the_vector_env_does_what_gymnasiums_own_does_in_its_mode(address, name, more, mode):
    options = {"address": address, "max_ticks": 300, "ticks": 20, "hashes": True} | more
    options["terminate_on"] = ["offRoad", "car.contact"]
    ours = gymnasium.make_vec(name, 4, autoreset_mode=mode, **options)
    theirs = gymnasium.make_vec(name, 4, "sync", {"autoreset_mode": mode}, **options)
    assert isinstance(ours, camber.CamberVectorEnv)
    assert ours.metadata["autoreset_mode"] is mode
    np.testing.assert_equal(ours.reset(seed=3), theirs.reset(seed=3))
    random, endings = np.random.default_rng(0), np.zeros(2)
    for _ in range(60):
        actions = random.uniform((0, -1, -1), (1, 0, 1), (4, 3)).astype(np.float32)
        actions[0] = 0
        *got, info = ours.step(actions)
        *wanted, wanted_info = theirs.step(actions)
        np.testing.assert_equal(got, wanted)
        assert got[0] in ours.observation_space
        np.testing.assert_equal(info["seed"], wanted_info["seed"])
        over = got[2] | got[3]
        endings += got[2].sum(), got[3].sum()
        if over.any() and mode is AutoresetMode.SAME_STEP:
            for key in ("final_obs", "_final_obs", "_final_info"):
                np.testing.assert_equal(list(info[key]), list(wanted_info[key]))
            np.testing.assert_equal(info["final_info"], wanted_info["final_info"])
        if over.any() and mode is AutoresetMode.DISABLED:
            both = [env.reset(options={"reset_mask": over})[0] for env in (ours, theirs)]
            np.testing.assert_equal(*both)
    assert endings.all()
    ours.close()
    theirs.close()


def test_an_ending_on_the_last_step_is_truncated_too_as_under_gymnasiums_time_limit(address):
    veer = [[1, 0, 1]]
    with gymnasium.make(IDS[0], address=address, terminate_on=["offRoad"]) as env:
        env.reset(seed=0)
        last = next(count for count in range(1, 99) if env.step(veer[0])[2])
    for mode in ("vector_entry_point", "sync"):
        for limit in (last, last + 1):
            options = {"max_episode_steps": limit, "terminate_on": ["offRoad"]}
            envs = gymnasium.make_vec(IDS[0], 1, mode, address=address, **options)
            envs.reset(seed=0)
            flags = [envs.step(veer)[2:4] for _ in range(2 * last + 1)]
            envs.close()
            assert flags[last - 1] == flags[2 * last] == ([True], [limit == last])


def test_the_vector_env_calls_gets_and_sets_as_gymnasiums_own_does(address):
    options = {"address": address, "render_mode": "rgb_array"}
    both = [gymnasium.make_vec(IDS[0], 2, mode, **options) for mode in (None, "sync")]
    answers = []
    for envs in both:
        envs.reset(seed=4)
        envs.set_attr("label", ["a", "b"])
        envs.set_attr("np_random", [np.random.default_rng(8), np.random.default_rng(9)])
        answers.append([envs.get_attr(name) for name in ("label", "render_mode", "action_space")])
        answers[-1] += [envs.call("render"), envs.call("save"), envs.reset()]
        with pytest.raises(ValueError, match="2"):
            envs.set_attr("label", [1, 2, 3])
        with pytest.raises(AttributeError, match="nothing"):
            envs.get_attr("nothing")
        envs.close()
    np.testing.assert_equal(*answers)
    assert answers[0][0] == ("a", "b")


@pytest.mark.parametrize("name", IDS)
@pytest.mark.parametrize("make", [gymnasium.make, gymnasium.make_vec])
def test_a_reset_refuses_an_unknown_option_and_draws_its_seed_from_np_random(address, make, name):
    env = make(name, address=address)
    with pytest.raises(ValueError, match="unknown key 'strat'; a reset takes start, "):
        env.reset(options={"strat": {}})
    seeds = []
    for number in (1, 2, 1):
        env.unwrapped.np_random = np.random.default_rng(number)
        seeds.append(int(np.sum(env.reset()[1]["seed"])))
    assert seeds[0] == seeds[2] != seeds[1]
    seen, _ = env.reset(options={"start": {"speed": 20, "along": 100}})
    assert env.unwrapped.layout.split(seen)["speed"] == pytest.approx(20, abs=0.2)
    env.close()


def test_a_finished_race_ends_the_episode_whatever_else_is_asked(address):
    for bots in (0, 1):
        with camber.CamberEnv(
            "circuit", address=address, rules=1, bots=bots, terminate_on=["surfacePatch.entered"]
        ) as env:
            env.reset(seed=1)
            ended = [ending for _ in range(3) for ending in env.batch.autopilot(3600).ended]
            assert [ending.reason for ending in ended] == ["race.finished"]
    with gymnasium.make(IDS[1], address=address, terminate_on=[], ticks=3600) as env:
        env.reset(options={"commands": [SET_RACE | {"props": {"timeLimitSeconds": 9}}]})
        _, _, terminated, _, info = env.step(0 * GO)
        assert (terminated, info["reason"], info["tick"]) == (True, "race.over", 12 * 60)


def test_scaled_observations_are_about_one_and_discrete_actions_are_rows_of_a_table(address):
    for name in camber.TASKS:
        plain = gymnasium.make(name, address=address).unwrapped
        eased = gymnasium.make(name, address=address, scaled=True, discrete=True).unwrapped
        plain.reset(seed=1), eased.reset(seed=1)
        full_ahead = eased.spaces.choices.tolist().index([1] + [0] * (plain.batch.action_size - 1))
        for _ in range(20):
            seen, scaled = (
                plain.step(eased.spaces.choices[full_ahead])[0],
                eased.step(full_ahead)[0],
            )
            np.testing.assert_allclose(scaled * eased.spaces.units, seen, rtol=1e-6)
        assert 0.3 < eased.layout.split(scaled)["forwardSpeed"] < 1
        for _ in range(40):
            sizes = abs(eased.spaces.seen(eased.batch.autopilot(30).observations))
            assert (sizes > 1.5).sum() <= 1  # a kart that is hit spins fast
        with pytest.raises(ValueError, match="must be a whole number from 0 to"):
            eased.step(-1)
        plain.close(), eased.close()
    with camber.CamberEnv(address=address, discrete=[GO, -GO], sensors=["forwardSpeed"]) as env:
        assert env.action_space == gymnasium.spaces.Discrete(2) and env.step(1)[0] < 0


def test_gymnasiums_vector_wrappers_take_the_default_mode_and_count_whole_episodes(address):
    envs = gymnasium.make_vec(IDS[0], 3, address=address, max_episode_steps=5)
    envs = vector_wrappers.RecordEpisodeStatistics(envs)
    envs = vector_wrappers.NormalizeReward(vector_wrappers.NormalizeObservation(envs))
    envs.reset(seed=[1, None, 2**64 - 1])
    steps = [envs.step(np.tile(GO, (3, 1))) for _ in range(11)]
    envs.close()
    assert [i for i, step in enumerate(steps) if step[3].all()] == [4, 10]
    assert steps[10][4]["episode"]["l"].tolist() == [5] * 3


def test_an_episode_lasts_as_long_as_gymnasium_is_told(address):
    with gymnasium.make(IDS[0], address=address, max_episode_steps=700, terminate_on=[]) as env:
        env.reset()
        assert [env.step(0 * GO)[3] for _ in range(700)].index(True) == 699


@pytest.mark.parametrize("context", ["fork", "spawn"])
def test_workers_with_servers_of_their_own_see_what_one_batch_does(address, context):
    ours = gymnasium.make_vec(IDS[1], 2, address=address)
    theirs = gymnasium.make_vec(IDS[1], 2, "async", {"context": context})
    np.testing.assert_equal(ours.reset(seed=6), theirs.reset(seed=6))
    np.testing.assert_equal(ours.step([GO, GO])[:4], theirs.step([GO, GO])[:4])
    ours.close()
    theirs.close()


@pytest.mark.parametrize("name", IDS)
def test_an_id_keeps_its_rules_and_others_can_be_asked_for(address, name):
    assert gymnasium.spec(name).kwargs["rules"] == 1
    for make in (gymnasium.make, gymnasium.make_vec):
        env = make(name, address=address)
        assert env.unwrapped.batch.rules == 1
        env.close()
        with pytest.raises(camber.CamberError, match=r"rules: .* 9999"):
            make(name, address=address, rules=9999)
    with pytest.raises(camber.CamberError, match=r"rules: .* 9999"):
        camber.Room(address=address, rules=9999)


def test_unseeded_resets_differ_and_follow_from_the_last_seed(address):
    with gymnasium.make(IDS[0], address=address) as one, camber.CamberEnv(address=address) as other:
        assert one.reset()[1]["seed"] != other.reset()[1]["seed"]
        seeds = [[env.reset(seed=s)[1]["seed"] for s in (3, None, None)] for env in (one, other)]
    assert seeds[0] == seeds[1] and len(set(seeds[0])) == 3


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_drives_on_from_the_same_state_by_itself(address, clone):
    with gymnasium.make(IDS[1], address=address, bots=1, hashes=True) as env:
        env.reset(options={"start": {"speed": (5, 9)}})
        for _ in range(9):
            env.step(env.action_space.sample())
        with clone(env) as twin:
            np.testing.assert_equal(twin.step(GO), env.step(GO))
            np.testing.assert_equal(twin.reset(), env.reset())
    envs = gymnasium.make_vec(IDS[0], 2, address=address, sensors=["speed"], max_episode_steps=1)
    twins = clone(envs)
    envs.close()
    assert twins.reset()[0].shape == (2, 1) and twins.step([GO, GO])[3].all()
    twins.close()


@pytest.mark.parametrize("name", IDS)
def test_a_frame_shows_the_road_and_a_rival_where_the_sensors_do(address, name):
    sensors = {"ranges": {"angles": [math.pi / 2], "cars": False}, "cars": {"count": 1}}
    with gymnasium.make(
        name, address=address, render_mode="rgb_array", bots=1, sensors=sensors
    ) as env:
        env.reset(seed=2)
        for _ in range(12):
            edge, _, forward, right, *_ = env.step([0.5, 0, 0.2])[0]
        frame = env.render()

    def color_at(right, forward):
        return tuple(frame[int(300 - 5 * forward), int(200 + 5 * right)])

    assert (frame.shape, frame.dtype) == ((400, 400, 3), np.uint8)
    assert color_at(0, 0) == picture.OWN and color_at(right, forward) == picture.CARS["driver"]
    assert color_at(edge - 0.5, 0) == picture.ROAD
    assert color_at(edge + 1, 0) in map(tuple, picture.GRASS)


def test_a_frame_of_a_one_tenth_track_is_ten_times_as_close(address):
    with gymnasium.make("Camber/F1Tenth-v1", address=address, render_mode="rgb_array") as env:
        env.reset(seed=1, options={"start": {"lateral": 0}})
        row = env.render()[300].tolist()
    assert row.count(list(picture.OWN)) == pytest.approx(0.31 * 50, abs=1)
    assert row.count(list(picture.ROAD)) == pytest.approx((2.2 - 0.31) * 50, abs=2)


def test_the_terms_in_info_add_up_to_the_reward(address):
    weights = {"progress": 2, "contact": 7, "off_road": 3}
    with gymnasium.make(IDS[1], address=address, reward=weights) as env:
        env.reset(seed=1)
        total, over = dict.fromkeys(weights, 0), False
        while not over:
            _, reward, over, _, info = env.step(GO)
            wanted = 2 * info["progress"] - 7 * info["contact"] - 3 * info["off_road"]
            assert reward == pytest.approx(wanted, abs=1e-4)
            total = {term: total[term] + info[term] for term in total}
    assert all(total.values()) and info["reason"] == "car.contact"


def test_each_seed_draws_another_circuit_and_no_step_goes_on_a_countdown(address):
    with gymnasium.make(
        IDS[1], address=address, sensors={"curvature": {"distances": [300]}}
    ) as env:
        bends = [env.reset(seed=seed)[0][0] for seed in (1, 2, 1)]
        assert bends[0] == bends[2] != bends[1]
        assert env.step(GO)[1] > 0


def test_a_circuit_file_can_be_driven(tmp_path):
    turns = np.linspace(0, math.tau, 90, endpoint=False)
    rows = [f"{80 * math.cos(turn)},{80 * math.sin(turn)},5,5\n" for turn in turns]
    (tmp_path / "ring.csv").write_text("# x_m,y_m,w_tr_right_m,w_tr_left_m\n" + "".join(rows))
    with gymnasium.make(IDS[1], scene=tmp_path / "ring.csv") as env:
        sees = env.unwrapped.layout.split(env.reset()[0])
    assert sees["width"] == 10
    assert sees["curvature"] == pytest.approx([-1 / 80] * 6, rel=0.02)  # anticlockwise bends left


def test_a_wrong_action_is_named_and_changes_nothing(address):
    with camber.CamberEnv(address=address) as env:
        env.reset(seed=0)
        with pytest.raises(ValueError, match=r"shape \(3,\), got \(2,\)"):
            env.step(GO[:2])
        with pytest.raises(camber.CamberError, match=r"brake .* NaN"):
            env.step(np.array([0, np.nan, 0]))
        assert env.step(GO)[4]["tick"] == 4


def test_an_environment_sets_senses_pays_for_and_ends_on_a_games_vars():
    game = {"source": 'on("tick", () => { seats()[0].vars.fuel -= 1 })'}
    scene = {
        "Car": {"tags": ["player"], "components": {"CarDrive": {}, "Vars": {"fuel": 99}}},
        "Match": {"components": {"Game": game}},
    }
    with CamberEnv(
        scene,
        vars={"Car": {"fuel": 12}},
        sensors={"vars": {"names": ["fuel"]}},
        reward={"vars": {"fuel": 0.5}},
        terminate_on=[{"var": "fuel", "atMost": 5}],
    ) as env:
        env.reset()
        steps = [env.step([0, 0, 0]) for _ in range(2)]
    assert [(seen[0], *rest) for seen, *rest, _, _ in steps] == [(8, -1.5, False), (5, -1.5, True)]
    assert steps[1][4]["reason"] == "fuel"
    with camber.Room(scene, vars={"Car": {"fuel": 12}}, car_vars={"fuel": 30}) as room:
        assert room.step(ticks=2)["vars"] == {"Car": {"fuel": 28}}


def failing(source):
    car = {"tags": ["player"], "components": {"CarDrive": {}}}
    return {"Car": car, "Match": {"components": {"Game": {"source": source, "match": True}}}}


@pytest.mark.filterwarnings("ignore:the Camber server logged")
@pytest.mark.parametrize("handler", ['on("tick", ', "bot("])
def test_a_trainer_hears_of_a_failing_script(handler):
    scene = failing(f"\n{handler}() => tick > 200 ? seats()[9].x : null);")
    with CamberEnv(scene, bots=1, ticks=60) as env:
        env.reset(seed=7)
        with pytest.raises(camber.ScriptError, match=r"line 2, .*\(world 0, seed 7, ") as raised:
            env.step(GO)
        assert copy.deepcopy(raised.value).errors == env.batch.errors
        with copy.deepcopy(env) as twin:
            assert twin.batch.ticks == env.batch.ticks == [240]
    with camber.Room(scene, seats=2, bots=1) as room:
        room.step(ticks=200)
        with pytest.raises(camber.ScriptError, match="line 2, "):
            room.step(ticks=60)
        assert room.snapshot["tick"] == 260
    with CamberEnv(scene, bots=1, ticks=60, script_errors="warn") as env:
        env.reset()
        with pytest.warns(RuntimeWarning, match="line 2, ") as heard:
            assert [env.step(GO)[4]["tick"] for _ in range(2)] == [240, 300]
        assert len(heard) == 1


def test_a_script_that_fails_in_a_skipped_countdown_fails_the_constructor():
    with pytest.raises(camber.ScriptError, match="tick 1"):
        CamberEnv(failing('on("open", () => seats()[9].x)'))
