"""The macros against the reference, on crowded data where ties, edges of windows and NULLs are the rule."""

import os
import random
from collections import defaultdict
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from zoneinfo import ZoneInfo

import pytest

from matching import reference

pytestmark = pytest.mark.both_engines

ZONE = "America/Chicago"
TICKET, TRUCK = {"site": "site", "ticket": "ticket"}, {"site": "site", "truck": "truck"}
HOURS = {"own": "at", "theirs": "at", "before": "2 hours", "after": "30 minutes"}
DAYS = {"own": "day", "theirs": "at", "before": "1 days", "after": "0 days"}
MATCHES = {
    "keyed": ({"amount": 1, "share": 0.1}, [{"by": TICKET}, {"by": TRUCK, "window": HOURS, "must_agree": True}]),
    "exact": ({}, [{"by": TRUCK, "window": DAYS, "must_agree": True}, {"by": TICKET, "window": HOURS}]),
    "summed": ({"amount": 2.5}, [{"by": TRUCK, "group": "theirs", "must_agree": True}, {"by": TICKET, "group": "own"}]),
    "both": ({"share": 0.25}, [{"by": TICKET, "must_agree": True}, {"by": TRUCK, "group": "both"}]),
}


def passes_of(name):
    return [one | {"name": f"pass_{number}"} for number, one in enumerate(MATCHES[name][1])]


def generated(draw, side):
    """Each site is a small case of its own. Some lie before 1970, and the others where the clocks go back."""
    records = []
    for site in range(150):
        start = datetime(1969, 12, 31, 22, tzinfo=UTC) if site % 5 == 0 else datetime(2025, 11, 2, 3, tzinfo=UTC)
        for _ in range(draw.randrange(6)):
            at = start + timedelta(minutes=30 * draw.randrange(9), days=draw.choice([0, 0, 0, 1, 2]))
            record = {
                "id": f"{side}{len(records)}",
                "site": site,
                "ticket": draw.choice(["A", "a", "B", "C", None]),
                "truck": draw.choice([1, 1, 2, None]),
                "at": at,
                "day": at.astimezone(ZoneInfo(ZONE)).date(),
                "amount": Decimal(draw.choice(["10", "10", "9", "11", "12.5", "20", "-10", "0"])),
                "held": draw.random() < 0.12,
            }
            records.append(record | draw.choice([{}] * 18 + [{"amount": None}, {"at": None, "day": None}]))
    return records


def stored(project, name):
    ids = {
        side: dict(project.rows(f"select raw_row_id, id from silver_{entity}"))
        for side, entity in (("own", "books"), ("theirs", "scale"))
    }
    rows = project.rows(f"select _side, raw_row_id, _status, _pass, _match_id from match_{name}")
    pairs = defaultdict(set)
    for side, row_id, *_, match_id in (row for row in rows if row[-1]):
        pairs[match_id, side].add(ids[side][row_id])
    return sorted(
        ((side, ids[side][row_id]), (status, name, pairs[match_id, "own"], pairs[match_id, "theirs"]))
        for side, row_id, status, name, match_id in rows
    )


def test_generated_matches_are_the_references(project):
    draw = random.Random(int(os.environ.get("SEED", 16)))
    columns = {"id": "text", "site": "integer", "ticket": "text", "truck": "integer", "at": "timestamp", "day": "date"}
    keys = {"key": ["id"], "time_zone": ZONE, "rules": {"is_sound": "not held"}}
    keys["columns"] = columns | {"amount": "decimal(9,1)", "held": "boolean"}
    amount = {"own": "amount", "theirs": "amount * 1.00"}
    matches = {
        name: {"with": "scale", "amount": amount, "tolerance": tolerance, "passes": passes_of(name)}
        for name, (tolerance, _) in MATCHES.items()
    }
    project.contract("books", keys | {"matches": matches})
    project.contract("scale", keys | {"columns": keys["columns"] | {"truck": "decimal(4,1)"}})
    own, theirs = generated(draw, "b"), generated(draw, "s")
    project.load("books", draw.sample(own, len(own)))
    project.load("scale", draw.sample(theirs, len(theirs)))
    project.build()

    statuses = set()
    for name, (tolerance, _) in MATCHES.items():
        passes = [
            one | {"window": DAYS | {"theirs": "day"}} if one.get("window") == DAYS else one for one in passes_of(name)
        ]
        expected = reference.matched(own, theirs, passes, tolerance)
        assert stored(project, name) == sorted(expected.items()), name
        statuses |= {(status, passed) for status, passed, *_ in expected.values()}
        assert {passed for _, passed, *_ in expected.values()} == {None, "pass_0", "pass_1"}
    assert len(statuses) == 3 * 2 + 3
