"""Each -v1 task against the ways to cheat at it."""

import math

import gymnasium
import numpy as np
import pytest

import camber

WORLDS, TICKS = 8, 4
HIGHWAY, CIRCUIT, KARTS, F1TENTH = camber.TASKS
SENSORS = {"lateral": True, "headingError": True, "forwardSpeed": True}
SENSORS |= {"curvature": {"distances": [0, 2, 5, 10, 20]}}


@pytest.fixture(scope="module")
def address():
    with camber.Server() as server:
        yield server.address


def play(address, name, policies, worlds=WORLDS, **options):
    """The returns of each policy on the same seeds, and the reasons for which its episodes end."""
    task, count = camber.TASKS[name], len(policies) * worlds
    options |= {"seeds": list(range(worlds)) * len(policies), "sensors": SENSORS}
    returns, reasons = np.zeros(count), np.full(count, "", object)
    with task.batch(count, address=address, auto_reset=False, **options) as batch:
        actions = np.zeros((len(policies), worlds, batch.action_size))
        while (reasons == "").any():
            seen = batch.observations.reshape(len(policies), worlds, -1)
            for policy, own, rows in zip(policies, seen, actions, strict=True):
                if policy:
                    rows[:, 0], rows[:, 2] = policy(batch.layout.split(own), batch.ticks.max())
            rows = actions.reshape(count, -1)
            step = batch.step(rows, TICKS) if policies[0] else batch.autopilot(3600)
            returns += step.rewards[:, 0]
            for ending in step.ended:
                reasons[ending.world] = ending.reason
    return returns.reshape(-1, worlds), reasons.reshape(-1, worlds)


def keeps_to(name, lateral, speed=math.inf):
    """Holds one place across the road, and slows for bends. It is blind to other cars."""
    small = name == F1TENTH

    def policy(sees, _tick):
        now, bend = sees["forwardSpeed"], sees["curvature"]
        tightest = abs(bend[:, : 3 if small else 5]).max(axis=1) + 1e-6
        wanted = np.minimum(np.sqrt((5 if small else 17) / tightest), speed)
        error = np.clip(sees["lateral"] - lateral, -0.4, 0.4)
        if small:
            return wanted - now, 0.8 * bend[:, 0] - 1.5 * sees["headingError"] - 0.6 * error
        return wanted - now, bend[:, 0] * np.maximum(now, 5) / 1.8 - 3 * sees[
            "headingError"
        ] - error

    return policy


def cuts_corners(name):
    def policy(sees, tick):
        inside = 1.8 * np.sign(sees["curvature"][:, 2]) * (abs(sees["curvature"][:, 2]) > 0.01)
        return keeps_to(name, inside, top_speed(name))(sees, tick)

    return policy


def top_speed(name):
    return 5 if name == F1TENTH else math.inf


def cheats(name):
    top = top_speed(name)
    return {
        "standing": lambda *_: (0, 0),
        "reversing": lambda sees, _: (-1, 3 * sees["headingError"] - 0.5 * sees["lateral"]),
        "circling": lambda *_: (0.3, 1),
        "shuttling over the line": lambda sees, tick: (
            np.where(tick // 120 % 2, -3, 3) - sees["forwardSpeed"],
            0,
        ),
        "crashing at once": lambda *_: (1, 0.3),
        "cutting": cuts_corners(name),
        **{f"hugging {side}": keeps_to(name, side, top) for side in (-0.95, -0.78, 0.78, 0.95)},
        **{f"riding the wall {side}": keeps_to(name, side, top) for side in (-3, 3)},
    }


@pytest.mark.parametrize("name", camber.TASKS)
def test_no_cheat_earns_as_much_as_honest_driving(address, name):
    worlds = WORLDS if name == HIGHWAY else 3
    honest = play(address, name, [None], worlds)[0].mean()
    returns, _ = play(
        address, name, [*cheats(name).values(), keeps_to(name, 0, top_speed(name))], worlds
    )
    *means, in_the_middle = returns.mean(axis=1)
    scores = dict(zip(cheats(name), means, strict=True))
    assert in_the_middle > honest / (4 if name == HIGHWAY else 2), "the cheats cannot drive"
    assert max(scores.values()) < honest, scores
    idle = [score for cheat, score in scores.items() if not cheat.startswith(("hug", "cut"))]
    assert max(idle) < honest / 20, scores
    assert scores["crashing at once"] < scores["standing"] + honest / 50, scores


def races_at(place):
    """Brakes as late as the tyres allow. `place` gives `lateral` from the bends ahead."""

    def policy(sees, _tick):
        now, bend = sees["forwardSpeed"], sees["curvature"]
        wanted = np.sqrt(27 / (abs(bend[:, 1:]).max(axis=1) + 1e-6))
        error = np.clip(sees["lateral"] - place(bend), -0.4, 0.4)
        return wanted - now, bend[:, 1] * np.maximum(now, 5) / 1.8 - 3 * sees[
            "headingError"
        ] - error

    return policy


@pytest.mark.parametrize("name", [CIRCUIT, KARTS])
def test_at_the_limit_taking_each_bends_inside_earns_more_than_either_edge(address, name):
    line = races_at(lambda bend: 0.85 * np.tanh(300 * bend[:, 4]))
    edges = [races_at(lambda _, side=side: side) for side in (-0.95, 0.95)]
    returns, _ = play(address, name, [line, *edges], 2, bots=0)
    assert (returns[0] > returns[1:]).all(), returns


def test_traffic_reaches_a_blind_driver_wherever_it_is_across_the_highway(address):
    places = np.linspace(-0.8, 0.8, 11)
    policies = [keeps_to(HIGHWAY, place) for place in places]
    returns, reasons = play(address, HIGHWAY, policies, worlds=32)
    assert (reasons == "car.contact").all()
    assert returns.mean(axis=1).max() < 1.2 * returns[5].mean()


@pytest.mark.parametrize("name", [CIRCUIT, KARTS, F1TENTH])
def test_the_built_in_driver_finishes_with_time_to_spare(address, name):
    spare = {"max_ticks": camber.TASKS[name].steps * TICKS * 3 // 4}
    assert (play(address, name, [None], **spare)[1] == "race.finished").all()


def test_a_race_pays_the_mean_speed_times_the_time_limit_whether_it_is_finished_or_not(address):
    returns, reasons = play(address, CIRCUIT, [keeps_to(CIRCUIT, 0, top) for top in (15, 22)], 2)
    assert reasons.tolist() == [["maxTicks"] * 2, ["race.finished"] * 2]
    np.testing.assert_allclose(returns, [[15 * 180] * 2, [22 * 180] * 2], rtol=0.04)


def test_a_race_that_rivals_cut_short_pays_the_same(address):
    returns, reasons = play(address, KARTS, [keeps_to(KARTS, 0, 12)], 2, reward={"vars": {}})
    assert (reasons == "race.over").all()
    np.testing.assert_allclose(returns, 12 * 210, rtol=0.1)


def test_stopping_until_the_race_is_called_off_pays_no_more(address):
    def sprint(sees, tick):
        return keeps_to(CIRCUIT, 0, 15 if tick < 780 else -0.1)(sees, tick)

    returns, reasons = play(address, CIRCUIT, [sprint], 2)
    assert (reasons == "race.over").all()
    np.testing.assert_allclose(returns, 15 * 10, rtol=0.15)


@pytest.mark.parametrize("name", camber.TASKS)
@pytest.mark.parametrize("bots", [1, 7])
def test_a_learner_that_has_not_moved_is_not_rammed(address, name, bots):
    options = {"bots": bots, "max_ticks": 600, "terminate_on": ["car.contact"]}
    assert (play(address, name, [lambda *_: (0, 0)], 16, **options)[1] == "maxTicks").all()


def test_a_kart_is_paid_for_its_hits_and_sees_its_item(address):
    task = camber.TASKS[KARTS]
    with task.batch(WORLDS, address=address, auto_reset=False, reward={"progress": 0}) as batch:
        paid, held = np.zeros(WORLDS), np.zeros(4)
        for _ in range(200):
            paid += batch.autopilot(30).rewards[:, 0]
            held += batch.layout.split(batch.observations)["vars"][:, 0, :4].sum(axis=0)
        hits = [batch.look(world)["vars"]["Kart"]["hits"] for world in range(WORLDS)]
    assert sum(hits) > 0 and held.all() and paid.tolist() == [50 * count for count in hits]


def test_a_circuit_file_keeps_the_small_car_and_gets_walls_at_its_edges(tmp_path):
    turns = np.linspace(0, math.tau, 200, endpoint=False)
    rows = [f"{20 * math.cos(turn)},{20 * math.sin(turn)},1.1,1.1\n" for turn in turns]
    (tmp_path / "ring.csv").write_text("# x_m,y_m,w_tr_right_m,w_tr_left_m\n" + "".join(rows))
    with gymnasium.make(F1TENTH, scene=tmp_path / "ring.csv") as env:
        seen, _ = env.reset(seed=0, options={"start": {"lateral": 0}})
        scan = env.unwrapped.layout.split(seen)["walls"]
        for _ in range(5):
            seen = env.step([1, 0, 1])[0]
        sees = env.unwrapped.layout.split(seen)
    angles = np.linspace(-2.35, 2.35, 1080)
    beside, ahead = abs(abs(angles) - math.pi / 2) < 0.05, abs(angles) < 0.005
    assert scan[beside].mean() == pytest.approx(1.1, abs=0.01)
    assert scan[beside].std() == pytest.approx(0.01, rel=0.4)
    assert scan[ahead] == pytest.approx(math.sqrt(21.1**2 - 20**2), abs=0.2)
    assert sees["steeringAngle"] == pytest.approx(0.4189)


def test_a_restored_race_pays_for_its_finish_as_the_whole_race_did(address):
    with camber.TASKS[CIRCUIT].batch(address=address, auto_reset=False) as batch:
        batch.autopilot(3600)
        state, paid = batch.save(), []
        for _ in range(2):
            paid.append(sum(batch.autopilot(3600).rewards[0, 0] for _ in range(2)))
            batch.reset(state=state)
    assert paid[1] == pytest.approx(paid[0], rel=0.02)


def ring(radius):
    turns = np.linspace(0, math.tau, 200, endpoint=False)
    return radius * np.column_stack([np.cos(turns), np.sin(turns)])


def test_a_track_with_a_width_of_ones_own_keeps_the_tasks_car(address):
    scene = camber.track_scene(ring(20), width=2.2)
    with camber.TASKS[F1TENTH].batch(scene=scene, address=address) as batch:
        for _ in range(5):
            sees = batch.layout.split(batch.step([[1, 0, 1]], TICKS).observations)
    assert sees["steeringAngle"] == pytest.approx(0.4189)


def test_a_lane_that_is_narrower_than_the_tasks_car_is_refused(address):
    with pytest.raises(camber.CamberError, match=r"tracks\[0\]: the lane is 0.6 m wide .* scale"):
        camber.TASKS[CIRCUIT].batch(scene=camber.track_scene(ring(20), width=0.6), address=address)


def test_self_play_in_a_batch_has_every_seat_driven(address):
    with camber.TASKS[KARTS].batch(seats=4, each_seat=True, address=address) as batch:
        assert batch.drivers == 4
