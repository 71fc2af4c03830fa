"""Effects, shots, elimination and a ranked finish, as clients, recordings and hunts meet them."""

import json

import pytest

from delta_reader import DeltaReader
from harness import ROOT, camber, camber_json
from serving import fetch
from test_results import endings, leave, listed, start, table
from test_streams import next_snapshot

SCRIPT = """
on("tick", () => {
  const cars = seats().filter((car) => car.active);
  if (tick % 20 > 0 || cars.length === 0) return;
  const [owner, target] = [cars[(tick / 20) % cars.length], cars[0]];
  command("pool.spawn", { pool: tick % 40 ? "shell" : "missile", owner, target });
});
on("projectile.hit", ({ otherEntityId: entityId, kind }) => {
  if (kind !== "car") return;
  command("car.effect", { entityId, name: "stun", seconds: 0.5, inputLocked: true });
  command("car.impulse", { entityId, y: 4, spin: 6 });
});
"""


def match(cars=3, **game):
    scene = {"Match": {"components": {"Game": {"match": True, **game}}}}
    for seat in range(cars):
        parts = {"CarDrive": {}, "MeshPrimitive": {"position": [9 * seat, 0, 0]}}
        scene[f"Car{seat + 1}"] = {"tags": ["player"], "components": parts}
    return scene


def armed(name):
    """A bundled scene whose cars shoot at each other."""
    scene = json.loads((ROOT / f"server/scenes/{name}.json").read_text())
    shell = {"Pool": {"name": "shell"}, "Projectile": {"bounces": 3}, "Trigger": {"radius": 1}}
    missile = {"Pool": {"name": "missile", "size": 3}, "Projectile": {"followsRoad": True}}
    scene.get("entities", scene).update(
        Shell={"components": shell},
        Missile={"components": missile},
        Battle={"components": {"Game": {"source": SCRIPT, "match": True}}},
    )
    return scene


def test_a_ranked_match_has_the_same_results_everywhere_and_a_rematch(serve, tmp_path):
    server = serve()
    run, ada, bob, cy = start(server, "Ada", "Bob", "Cy", scene=match())
    ada.send(type="command", command="seat.eliminate", entityId="Car2")
    seen = bob.until("snapshot", lambda each: len(each["cars"]) == 2)
    assert (seen["race"]["laps"], seen["race"]["standings"][2]["eliminated"]) == (0, True)
    leave(bob)
    ada.send(type="command", command="game.finish", ranking=[["Car3", 12.5], ["Car2", 3]])
    told = cy.until("results")
    assert told["outcome"] == "complete"
    assert endings(told["results"]) == [
        (1, "Cy", "ranked"),
        (2, "Bob", "eliminated"),
        (3, "Ada", "ranked"),
    ]
    assert [each["score"] for each in told["results"]] == [12.5, 3, None]
    assert fetch(server, f"/runs/{run}/results").json["results"] == told["results"]
    assert listed(server, run)["results"] == told["results"]
    assert table(server, "SELECT score FROM results WHERE driver = 'Cy'") == [(12.5,)]
    assert "place 2: Bob, eliminated, score 3" in camber("replay", "list", server.db).stdout

    for client in (ada, cy):
        client.send(type="rematch")
    assert ada.until("welcome")["run"] != run
    camber("replay", "export", server.db, "--run", run, "-o", tmp_path / "report.db")
    assert camber_json("replay", "list", tmp_path / "report.db")[0]["results"] == told["results"]


def test_effects_and_scores_reach_a_delta_client(serve):
    server = serve()
    _, ada = start(server, "Ada", scene=match(1))
    watcher, reader = server.connect(), DeltaReader()
    watcher.join(room="r", role="spectator", stream="delta")
    for name in ("boost", "shield"):
        ada.send(type="command", command="car.effect", entityId="Car1", name=name, seconds=1e4)
    ada.send(type="command", command="game.finish", ranking=[{"entityId": "Car1", "score": 7.25}])
    plain = ada.until("snapshot", lambda each: each["race"]["phase"] == "over")
    assert plain["cars"][0]["effects"] == ["boost", "shield"]
    assert plain["race"]["standings"][0]["score"] == 7.25
    while (got := reader.read(next_snapshot(watcher)))["tick"] < plain["tick"]:
        pass
    assert (got["cars"][0]["effects"], got["standings"][0]["score"]) == ("boost shield", 7.25)


def test_run_reports_a_match_by_its_scores(tmp_path):
    source = """on("start", () => {
      command("seat.eliminate", { entityId: "Car1" });
      finish([{ entityId: "Car2", score: 40 }]);
    });"""
    (tmp_path / "match.json").write_text(json.dumps(match(2, source=source)))
    rows = [row.split() for row in camber("run", tmp_path / "match.json").stdout.splitlines()[-3:]]
    assert rows[0] == ["PLACE", "CAR", "DISTANCE"]
    assert (rows[1][1], rows[1][-2:], rows[2][-1]) == ("Car2", ["score", "40"], "eliminated")


@pytest.mark.parametrize("name", ["circuit", "classic", "highway", "sled"])
def test_a_hunt_among_shots_finds_nothing(tmp_path, name):
    (tmp_path / "armed.json").write_text(json.dumps(armed(name)))
    camber("hunt", tmp_path / "armed.json", "--seeds", "0..7", "-o", tmp_path)
