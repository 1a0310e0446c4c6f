"""Lookups as of a date, history by a column, and feeds that stop."""

import json
from datetime import UTC, datetime, timedelta

import pytest

PRICES = """\
item,starts,ends,price
ash,2025-10-01,2025-10-10,1
ash,2025-10-10,9999-12-31,2
oak,2025-10-01,,3
oak,2025-10-01,,4
"""
VERSIONS = """\
item,changed,price,gone
ash,2025-10-10T12:00:00Z,2,no
ash,2025-10-01T00:00:00Z,1,no
ash,2025-10-05T00:00:00Z,x,no
ash,2025-10-20T00:00:00Z,,yes
oak,2025-10-01T00:00:00Z,3,no
oak,2025-10-05T00:00:00Z,x,no
"""


@pytest.mark.both_engines
def test_ends_ties_zones_and_history(project):
    def looking_up(to, **as_of):
        return {"to": to, "by": {"item": "item"}, "as_of": as_of}

    lookups = {
        "left_out": looking_up("prices", at="seen", until="ends", **{"from": "starts"}),
        "included": looking_up("prices", at="business_day", through="ends", **{"from": "starts"}),
        "instant": looking_up("versions", at="seen"),
        "day_end": looking_up("versions", at="business_day"),
    }
    project.contract("prices", {"columns": {"item": "text", "starts": "date", "ends": "date", "price": "integer"}})
    project.contract(
        "versions",
        {"key": ["item"], "on_change": "latest", "sequence_by": "changed", "delete_when": "gone"}
        | {"columns": {"item": "text", "changed": "timestamp", "price": "integer", "gone": "boolean"}},
    )
    project.contract(
        "tickets",
        {"columns": {"item": "text", "seen": "timestamp"}, "business_day": "seen", "time_zone": "America/Chicago"}
        | {"lookups": lookups, "derived": {f"{name}_price": f"{name}.price" for name in lookups}},
    )
    project.load("prices", PRICES)
    project.load("versions", VERSIONS)
    cases = {
        "ash,2025-10-01T04:59:00Z": (None, None, 1, 1, None),
        "ash,2025-10-10T04:59:00Z": (1, 1, 1, 1, None),
        "ash,2025-10-10T05:00:00Z": (2, None, 1, 2, "several_included"),
        "ash,2025-10-21T00:00:00Z": (2, 2, None, None, None),
        "oak,2025-10-21T00:00:00Z": (None, None, 3, 3, "several_left_out"),
    }
    project.load("tickets", "\n".join(["item,seen", *cases]))
    project.build()
    prices = ", ".join(f"{name}_price" for name in lookups)
    assert project.rows(f"select {prices}, _reason from stg_tickets order by _line") == list(cases.values())
    assert project.rows("select item, price, day(_valid_from), day(_valid_to) from history_versions order by 2") == [
        ("ash", 1, 1, 10),
        ("ash", 2, 10, 20),
        ("oak", 3, 1, None),
    ]
    assert dict(project.rows("select item, _status from quarantine_versions")) == {"ash": "replaced", "oak": "open"}


def test_a_feed_that_stopped_is_not_complete_unless_it_has_ended(project):
    today = datetime.now(UTC).date()
    feeds = {
        "stopped": ("2010-12-09", {}),
        "ended": ("2010-12-09", {"ended": True}),
        "ended_then": ("2010-12-09", {"ended": "2010-12-09"}),
        "ended_later": ("2010-12-09", {"ended": "2010-12-31"}),
        "may_be_late": (today - timedelta(4), {"late_days": 4}),
    }
    for entity, (day, terms) in feeds.items():
        project.contract(
            entity, {"columns": {"day": "date"}, "business_day": "day", "close": {"expect_every": "day"} | terms}
        )
        project.load(entity, f"day\n{day}\n")
    assert project.build().output.count("Nothing has come since 2010-12-09") == 2
    answers = {one["entity"]: one["complete"] for one in json.loads(project.cli("status", "--json").stdout)["entities"]}
    assert {entity for entity, said in answers.items() if said["answer"] == "no"} == {"stopped", "ended_later"}
    assert answers["stopped"]["summary"].startswith("Nothing has come since 2010-12-09.")
