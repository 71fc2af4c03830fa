"""Events are as the catalogue says they are, since clients' types are made from that."""

import json
from typing import Any

from harness import ROOT, camber
from serving import fetch

KINDS = {"text": str, "number": int | float, "boolean": bool, "list": list, "map": dict}


def fits(value: Any, declared: str) -> bool:
    if declared == "any":
        return True
    kind, _, inner = declared.partition(" of ")
    if not isinstance(value, KINDS[kind]) or isinstance(value, bool) != (kind == "boolean"):
        return False
    return not inner or all(fits(x, inner) for x in (value.values() if kind == "map" else value))


def test_only_a_games_own_data_has_no_type(serve):
    events = fetch(serve(), "/catalogue").json["events"].values()
    assert {key for each in events for key in each["keys"] if each["types"][key] == "any"} == {
        "data"
    }


def test_the_corpus_emits_each_event_with_its_declared_keys_and_types(serve):
    declared = fetch(serve(), "/catalogue").json["events"]
    seen = set()
    for recording in sorted((ROOT / "replays/corpus").rglob("*.db")):
        for event in json.loads(camber("replay", "events", recording, "--json").stdout):
            name, _ = event.pop("type"), event.pop("tick")
            table = declared[name]
            seen.add(name)
            assert set(table["keys"]) - set(table["optional"]) <= set(event), (name, event)
            assert table["open"] or set(event) <= set(table["keys"]), (name, event)
            for key, value in event.items():
                assert fits(value, table["types"].get(key, "any")), (name, key, value)
            assert "reasons" not in table or event["reason"] in table["reasons"], (name, event)
    assert seen == set(declared)
