"""Draws scenes that nobody would write. Release 1 refuses some of them."""

import math

from odd_values import LATER_COMPONENTS, Dice, Map

POOLS = ["traffic", "enemy", "litter"]
ZONES = ["ice", "dirt", "wet", "snow"]  # release 1 gives "snow" no meaning


def entity(dice: Dice, components: Map, *tags: str) -> Map:
    made: Map = {"components": components | dice.some_of(LATER_COMPONENTS, 0.04)}
    if tags or dice.chance(0.2):
        made["tags"] = [*tags, *(["heavy"] if dice.chance(0.4) else [])]
    return made | dice.some_of({"active": False, "vars": {"score": 1}}, 0.03)


def mesh(dice: Dice, near: Map) -> Map:
    position = [near["x"] + dice.between(-7, 7), 0.5, near["z"] + dice.between(-10, 70)]
    sizes: list[Map] = [{"width": 1.8, "depth": 4}, {"size": 2}, {"diameter": 3}, {}]
    return dice.props("MeshPrimitive", position=position, **dice.choice(sizes))


def thing(dice: Dice, near: Map, targets: list[str]) -> Map:
    """The components of something that stands or moves on the road."""
    usual: Map = {
        "CarDrive": {"keyboardControlled": dice.chance(0.3), "cruiseSpeed": dice.between(5, 30)},
        "Driver": {"style": dice.choice(["cruise", "chase", "race"])},
        "Obstacle": {},
        "SurfacePatch": {"surface": dice.choice(["oil", "ice", "gravel"]), "halfWidth": 6},
        "Trigger": {"halfWidth": 8} | dice.some_of({"seconds": 1, "respawnSeconds": 0.5}, 0.5),
        "Velocity": {"velocity": [dice.between(-3, 3), 0, dice.between(-20, 20)]},
        "TrackMover": {"along": dice.between(0, 150), "speed": dice.between(-20, 30)},
        "Attach": {"target": dice.choice(targets), "offset": [0, 0, dice.between(-8, 8)]},
    }
    names = dice.sample(list(usual), dice.randint(1, 3))
    if "Driver" in names and "CarDrive" not in names:
        names.append("CarDrive")
    parts = {name: dice.props(name, **usual[name]) for name in names}
    return parts | ({"MeshPrimitive": mesh(dice, near)} if dice.chance(0.9) else {})


def point(dice: Dice, x: float, z: float) -> Map:
    odd = {
        "y": dice.between(-3, 6),
        "width": dice.between(4, 30),
        "bank": dice.between(-0.4, 0.4),
        "offset": dice.between(-3, 3),
        "zone": dice.choice(ZONES),
    }
    return {"x": round(x, 2), "z": round(z, 2)} | dice.some_of(odd, 0.3)


def track_shape(dice: Dice) -> Map:
    count, size = dice.randint(3, 9), dice.choice([8, 25, 60, 150])
    turns = [math.tau * i / count for i in range(count)]
    match dice.choice(["open", "loop", "eight", "scribble", "generated", "generated"]):
        case "open":
            places = [(dice.between(-0.3, 0.3) * size, i * size / 2) for i in range(count - 1)]
            return {"points": [point(dice, *place) for place in places]}
        case "loop":
            places = [(size * math.cos(turn) - size, size * math.sin(turn)) for turn in turns]
        case "eight":
            places = [(size * math.sin(turn), size * math.sin(2 * turn) / 2) for turn in turns]
        case "scribble":
            places = [(dice.between(-size, size), dice.between(-size, size)) for _ in turns]
        case _:
            odd = {
                "seed": dice.randrange(1000),
                "width": dice.between(5, 20),
                "clearance": dice.between(0, 15),
                "hills": dice.between(0, 15),
                "banking": dice.between(0, 0.5),
                "drop": dice.between(0, 60),
                "zones": {zone: {"share": dice.between(0, 0.3)} for zone in ZONES},
            }
            return {"generate": {"length": dice.between(200, 1500)} | dice.some_of(odd, 0.4)}
    return {"closed": dice.chance(0.8), "points": [point(dice, *place) for place in places]}


def section(dice: Dice) -> list[Map]:
    left, right = dice.between(0, 6), dice.between(0, 6)
    return [
        {"from": "left", "across": -left - 1, "height": 1, "wall": dice.chance(0.7)},
        {"from": "left", "across": -left},
        {"from": dice.choice(["right", "center"]), "across": right, "wall": dice.chance(0.7)},
        {"from": "right", "across": right + 1, "height": 1},
    ]


def track(dice: Dice) -> Map:
    zones = {"wet": {"gripScale": dice.between(0.2, 1.5), "dragScale": dice.between(0, 4)}}
    parts = {"Track": track_shape(dice) | {"zones": zones}}
    if (points := parts["Track"].get("points")) and dice.chance(0.3):
        repeated = dice.randrange(len(points))
        points.insert(repeated + 1, points[repeated] | {"zone": dice.choice(ZONES)})
    if dice.chance(0.6):
        parts["TrackSurface"] = {"section": section(dice)} if dice.chance(0.6) else {}
    return parts


def treadmill(dice: Dice, scrolls: bool) -> Map:
    usual = {
        "player": "" if scrolls else "Car",
        "scrollSpeed": dice.between(-10, 40) if scrolls else 0,
        "curveAmplitude": dice.choice([0, 5, -15]),
        "verge": dice.choice(["none", "gravel", "wall"]),
    }
    return {"RoadTreadmill": dice.props("RoadTreadmill", **usual)}


def traffic(dice: Dice, near: Map) -> Map:
    spawner = dice.props("RoadSpawner", player="Car", interval=0.3, spawnAhead=40, releaseBehind=15)
    entities = {"Traffic": entity(dice, {"RoadSpawner": spawner})}
    for name in POOLS:
        parts = thing(dice, near, ["Car"])
        if name != "litter" and dice.chance(0.7):
            parts = {"MeshPrimitive": mesh(dice, near), "CarDrive": dice.props("CarDrive")}
            parts |= dice.some_of({"Driver": dice.props("Driver")}, 0.6)
        pool = {"name": name, "size": dice.randint(1, 8)}
        entities[name.title() + "Pool"] = entity(dice, parts | {"Pool": pool})
    scatter = dice.props("RoadScatter", pool="litter", chance=0.5)
    return entities | dice.some_of({"Litter": entity(dice, {"RoadScatter": scatter})}, 0.6)


def odd_scene(dice: Dice) -> Map:
    kind = dice.choice(["track", "track", "track", "road", "road", "scrolling", "pad"])
    ground = track(dice) if kind == "track" else {}
    if kind in ("road", "scrolling") or dice.chance(0.05):
        ground |= treadmill(dice, kind == "scrolling")
    if dice.chance(0.5):
        usual = {"countdownSeconds": dice.choice([0, 0.3, 1.2]), "laps": dice.randint(1, 3)}
        odd = {"distance": 60, "graceSeconds": 1, "timeLimitSeconds": 7}
        ground["Race"] = dice.props("Race", **usual, **dice.some_of(odd, 0.25))
    rules = dice.props("Rules", tickRate=dice.choice([10, 20, 30, 47, 60, 60, 120, 240]))
    scene = {"Ground": entity(dice, ground), "Settings": entity(dice, {"Rules": rules})}

    origin = {"x": 0, "z": 0}
    for name in ["Car", "Rival"][: dice.randint(1, 2)]:
        drive = dice.props("CarDrive", holdZ=kind == "scrolling" and dice.chance(0.8))
        parts = {"MeshPrimitive": mesh(dice, {"x": 0, "z": -30}), "CarDrive": drive}
        parts |= dice.some_of({"Driver": dice.props("Driver")}, 0.3)
        scene[name] = entity(dice, parts, "player")
    places = ground.get("Track", {}).get("points", [origin])
    targets = ["Car"]
    for number in range(dice.randint(0, 8)):
        scene[f"Thing{number}"] = entity(dice, thing(dice, dice.choice(places), targets))
        targets.append(f"Thing{number}")
    if dice.chance(0.7):
        scene |= traffic(dice, origin)
    if dice.chance(0.2):
        scene["Match"] = {"components": {"Game": LATER_COMPONENTS["Game"]}}
    return scene
