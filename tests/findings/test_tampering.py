"""Findings about the decisions file and a change by hand, and a build that has none."""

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


def test_a_whole_build_leaves_nothing_out_where_a_source_reads_another_entitys_silver(project):
    project.contract("loads", {"columns": {"kg": "integer"}})
    project.write("models/heavy_loads.sql", "select raw_row_id, kg from {{ ref('silver_loads') }}")
    project.contract("heavy", {"from": "ref('heavy_loads')", "columns": {"kg": "integer"}})
    project.load("loads", "kg\n10\n")
    assert re.search("(?m)heavy: 1 = 1 accepted .* PASS$", project.build().output)
