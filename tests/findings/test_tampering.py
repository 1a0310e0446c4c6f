"""Findings that come from the decisions file, and from a change by hand."""

import re

import pytest

pytestmark = pytest.mark.both_engines

SEED = "seeds/decisions/rowledger_decisions.csv"
SIGNED = ("--by", "Ines", "--note", "Checked")


def test_an_older_decisions_file_is_to_review_and_a_report_changed_by_hand_is_a_hold(project):
    report = {"daily": {"grain": ["business_day"], "measures": {"total": "sum(kg)"}}}
    project.contract("loads", {"columns": {"day": "date", "kg": "integer"}, "business_day": "day", "reports": report})
    project.load("loads", "day,kg\n2025-11-03,10\n")
    project.build()
    older = project.read(SEED)
    project.cli("close", "loads", "2025-11-03", "--source-complete", *SIGNED)
    assert "decisions_lost" not in project.build().output

    project.write(SEED, older)
    assert re.search("review: decisions_lost: .* Days that were signed may now be open", project.build().output)
    assert "published_changed" not in project.cli("status", "loads").output
    project.execute("update published_daily set total = 1211")
    assert "published_changed: published_daily" in project.cli("status", "loads", ok=False).output
