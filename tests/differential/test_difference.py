"""The comparison lets maps gain keys, and nothing else."""

import pytest
from difference import trace_difference

OLD = '{"tick":7,"x":0,"on":true,"events":[{"type":"a","n":1},{"type":"b"}]}\n'


def test_maps_may_gain_keys_at_any_depth():
    new = OLD.replace('"x"', '"fuel":3,"x"').replace('"n":1', '"n":1,"force":2')
    assert trace_difference(OLD, new) is None


@pytest.mark.parametrize(
    ("old", "new", "place"),
    [
        ('"x":0', '"x":-0', "x"),
        ('"x":0', '"x":5e-324', "x"),
        ('"x":0', '"x":"0"', "x"),
        ('"x":0', '"x":false', "x"),
        ('"x":0,', "", "x"),
        ("true", "1", "on"),
        (',"n":1', "", "events[0].n"),
        (',{"type":"b"}', "", "events"),
        ('{"type":"b"}', '{"type":"b"},{"type":"c"}', "events"),
        ('{"type":"a","n":1},{"type":"b"}', '{"type":"b"},{"type":"a","n":1}', "events[0].type"),
    ],
)
def test_any_other_change_is_named_with_its_tick(old, new, place):
    assert trace_difference(OLD, OLD.replace(old, new)).startswith(f"at tick 7, snapshot.{place} ")


def test_a_trace_may_not_change_its_length():
    assert trace_difference(OLD, OLD * 2) == "the trace had 1 lines, has 2"
    assert trace_difference(OLD, "") == "the trace had 1 lines, has 0"
