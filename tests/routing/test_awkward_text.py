"""Names and values that look like SQL, Jinja or rowledger's own mean only themselves."""

from datetime import date

import pytest

from rowledger.decisions.seed import Decision, record
from rowledger.project import Project

pytestmark = pytest.mark.both_engines

# Words of SQL, and the names of columns and tables in the routing's own SQL.
NAMES = ["status", "batch_id", "reason", "decision", "stored", "fresh", "bronze", "decided", "instant", "closed_at"]
NAMES += ["silver", "touched", "leaders", "select"]
TEXTS = ["O'Brien", 'say "hi"', "C:\\new\\", "{{ 1 + 1 }}", "${x}", "a -- b", "%_;"]
CONTRACT = rf"""
    key: [order, group]
    business_day: date
    columns:
      order: text
      group: text
      end: integer
      date: date
      {(chr(10) + " " * 6).join(f"{name}: text" for name in NAMES)}
    lookups:
      table: {{to: groups, by: {{group: group}}, measures: {{all: count(*)}}}}
    derived:
      where: case when end > 5 then reason else decision end
      values: table.all
    exclude:
      skipped: status = 'void' or status = 'a -- b' -- the last is no comment
    rules:
      either: end = 1 or "end" >= 5 -- a comment
      no_quote: reason not in ('O''Brien', 'say "hi"')
      no_path: reason <> 'C:\new\' /* nor this */
      no_braces: "{{% raw %}}reason <> '{{{{ 1 + 1 }}}}'{{% endraw %}}"
      no_setting: reason <> '${{x}}'
    warnings:
      odd: stored = 'x' or stored = '%_;' -- a comment
    quarantine: {{owner: "O'Brien ${{x}} \\"}}
    reports:
      orders:
        grain: [group, stored, where]
        measures:
          end: sum(end) -- a comment
          count: count(*)
"""


def row(order, **values):
    return {"order": order, "group": "g", "end": 1, "date": "2025-10-27"} | dict.fromkeys(NAMES, "x") | values


@pytest.fixture(scope="module")
def built(new_project):
    """The second build has decisions, a close and a changed parent, and so runs every step of the routing."""
    project = new_project()
    project.contract("words", CONTRACT)
    project.contract("groups", {"columns": {"group": "text"}})
    project.sync()
    first = [row(f"rule {n}", reason=text) for n, text in enumerate(TEXTS)]
    first += [row(text, group=text, **dict.fromkeys(NAMES[3:], text)) for text in TEXTS]
    first += [row("five", end=5), row("three", end=3), row("mended", end=3), row("void", status="a -- b")]
    project.load("words", first)
    project.build()

    ((mended, batch),) = project.rows("select raw_row_id, _batch_id from quarantine_words where _line = 18")
    project.load("groups", "group\ng\ng\n")
    project.load("words", [*first[7:14], row("late", date="2025-10-20"), row("five", end=6)])
    decisions = [
        Decision("words", "repair", mended, reason="either", details={"end": "9", "reason": "' \\ {{ x }} ${y}"}),
        Decision("words", "close", business_day=date(2025, 10, 20), details={"rows": 0}),
        Decision("words", "saw", batch_id=batch),
    ]
    record(Project.open(project.root), decisions, by="O'Brien", note="{{ x }}")
    project.build(ok=None)
    return project


def test_rules_with_or_comments_and_awkward_literals_mean_what_they_say(built):
    assert {row["order"]: row["_reason"] for row in built.records("select * from quarantine_words")} == {
        "rule 0": "no_quote",
        "rule 1": "no_quote",
        "rule 2": "no_path",
        "rule 3": "no_braces",
        "rule 4": "no_setting",
        "three": "either",
        "five": "key_conflict",
        "late": "period_closed",
    }
    assert built.column("select distinct _owner from quarantine_words") == ["O'Brien ${x} \\"]
    assert {row["order"]: row["_reason"] for row in built.records("select * from excluded_words")} == {
        "void": "skipped"
    } | dict.fromkeys(TEXTS, "exact_replay")


def test_awkward_values_reach_silver_as_they_came(built):
    silver = {row["order"]: row for row in built.records("select * from silver_words")}
    assert silver.keys() == {*TEXTS, "rule 5", "rule 6", "five", "mended"}
    for text in TEXTS:
        assert {silver[text][name] for name in ["group", "where", *NAMES[3:]]} == {text}
        assert silver[text]["_dq_warnings"] == ([] if text == "%_;" else ["odd"])
    assert [silver["mended"][name] for name in ("where", "values", "batch_id")] == ["' \\ {{ x }} ${y}", 2, "x"]


def test_a_report_sums_by_columns_named_like_sql(built):
    lines = {tuple(line.values()) for line in built.records("select * from gold_orders")}
    assert lines == {(text, text, text, 1, 1) for text in TEXTS} | {
        ("g", "x", "x", 7, 3),
        ("g", "x", "' \\ {{ x }} ${y}", 9, 1),
    }
