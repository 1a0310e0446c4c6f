"""status, explain and report on one small plant that has every kind of outcome."""

import json
import re
from datetime import date
from decimal import Decimal

import pytest
from loading.offline import REAL_FILES, needs_real_files
from reporting.answers import printed

from rowledger.decisions.seed import Decision, record
from rowledger.explain.render import show_story
from rowledger.project import Project
from rowledger.status.render import show_status

SITE = "O'B ${x} {{ 1 }} \\ [red]</script>"
LOADS = """
key: [site, ticket]
business_day: at
close: {expect_every: day}
columns:
  site: text
  ticket: integer
  at: date
  kg: {type: "decimal(9,2)", required: true}
  truck: {type: integer, references: {to: trucks.truck, accepted: true}}
lookups:
  lorry: {to: trucks, by: {truck: truck}}
derived:
  net: kg - lorry.tare
rules:
  light: kg < 1000 and at is not null
quarantine: {owner: scales, owners: {unknown_truck: fleet}, fix_within_days: 3, keep_days: 30}
reports:
  daily:
    grain: [business_day]
    measures:
      loads: count(*)
      weight: round(sum(kg), 2)
      net_weight: coalesce(sum(net), 0)
      heaviest: max(kg)
      trucks: count(distinct truck)
"""
TRUCKS = "truck,tare\n1,5\n2,\n3,5\n4,9,oops\n55,9,oops\n"
FIRST = [
    ["site", "ticket", "at", "kg", "truck", "driver"],
    [SITE, "7", "2025-10-01", "100.00", "1", "Ann"],
    [SITE, "007", "2025-10-01", "100", "1", "Ann"],  # 3: a replay
    [SITE, "7", "2025-10-01", "110.50", "1", "Ann"],  # 4: a conflict
    ["P2", "1", "2025-10-03", "10", "2", ""],  # 5 to 8: its truck is quarantined, withdrawn, malformed, absent
    ["P2", "2", "2025-10-03", "20", "3", ""],
    ["P2", "3", "2025-10-03", "30", "4", ""],
    ["P2", "4", "2025-10-03", "40", "5", ""],
    ["P2", "5", "2025-10-03", "heavy", "1", ""],  # 9: repaired
    ["P2", "6", "2025-10-03", "5000", "1", ""],  # 10: waived
    ["P3", "1", "2025-10-03", "abc", "1", ""],  # 11 and 12: no amount, and no repeats of each other
    ["P3", "1", "2025-10-03", "xyz", "1", ""],
]
RESENT = [FIRST[0], ["P2", "4", "2025-10-03", "40.0", "5", ""]]


def decide(project, *decisions):
    record(Project.open(project.root), decisions, by="Maria", note="Checked the slip")


def as_json(project, *args, **options):
    return json.loads(project.cli(*args, "--json", **options).stdout)


@pytest.fixture(scope="module")
def plant(new_project):
    project = new_project()
    project.contract("loads", LOADS)
    project.contract(
        "trucks", {"key": ["truck"], "columns": {"truck": "integer", "tare": {"type": "integer", "required": True}}}
    )
    project.sync()
    project.load("trucks", TRUCKS, name="trucks.csv", arrived_at="2025-10-04T08:00:00Z")
    project.load("loads", FIRST, name="first.csv", arrived_at="2025-10-04T08:00:00Z")
    project.load("loads", RESENT, name="resent.csv", arrived_at="2025-10-05T08:00:00Z")
    project.build()
    loads, trucks = (project.value(f"select min(_batch_id) from bronze_{entity}") for entity in ("loads", "trucks"))
    decide(
        project,
        Decision("loads", "repair", f"{loads}-9", reason="invalid_kg", details={"kg": "200"}),
        Decision("loads", "waive", f"{loads}-10", reason="light"),
        Decision("trucks", "withdraw", f"{trucks}-4"),
    )
    project.build("--full-refresh")  # The ledger is kept, and Spark plans this much sooner than a merge.
    return project


@pytest.fixture(scope="module")
def status(plant):
    return as_json(plant, "status")


@pytest.fixture(scope="module")
def story(plant):
    return as_json(plant, "explain", "loads", "site=P2")


@pytest.mark.both_engines
def test_status_explain_and_report_tell_of_the_same_plant(plant, status):
    loads = status["entities"][0]
    assert (status["verdict"], status["current"]) == ("PASS", True)
    assert loads["balance"]["summary"] == "12 deliveries = 2 accepted + 9 quarantined + 1 excluded."
    assert (loads["complete"]["answer"], loads["held_back"]["open"], loads["held_back"]["counted"]) == ("no", 8, 7)
    assert {
        measure["measure"]: (Decimal(measure["held"]), measure["share"], measure["rows_without_amount"])
        for measure in loads["held_back"]["measures"]
    } == {
        "loads": (7, pytest.approx(7 / 9), 0),
        "weight": (Decimal("210.50"), pytest.approx(210.5 / 510.5), 2),
        "net_weight": (Decimal("105.50"), pytest.approx(105.5 / 395.5), 6),
        "heaviest": (Decimal("110.50"), None, 2),
        "trucks": (5, None, 0),
    }

    story = as_json(plant, "explain", "loads", f"site={SITE}", "ticket=0007")
    accepted, replay, conflict = story["deliveries"]
    assert [(row["line"], row["reason"]) for row in story["deliveries"]] == [
        (2, None),
        (3, "exact_replay"),
        (4, "key_conflict"),
    ]
    assert (replay["as_it_came"]["ticket"], replay["typed"]["ticket"], replay["related"]["differs"]) == ("007", 7, [])
    assert (conflict["related"]["raw_row_id"], conflict["related"]["differs"]) == (accepted["raw_row_id"], ["kg"])
    assert (accepted["arrived_at"], accepted["unlisted"]) == ("2025-10-04T08:00:00Z", {"driver": "Ann"})
    (fed,) = accepted["feeds"]
    assert (fed["grain"], fed["measures"]["weight"], fed["period_status"]) == (
        {"business_day": "2025-10-01"},
        "100.00",
        "open",
    )
    shown = printed(show_story, story)
    assert f"site {SITE} {SITE}" in shown
    assert "kg 110.50 100.00 differs" in shown

    assert plant.cli("report").stdout == "Wrote report.html: PASS.\n"
    page = plant.read("report.html")
    for words in (
        "41.2%",
        "210.50 of 510.50",
        "2025-10-02 is missing",
        "first.csv, line 11",
        "2 of 2 builds passed",
        "300.00",
    ):
        assert words in page
    assert "[red]&lt;/script&gt;" in page


def test_status_lists_open_quarantine_by_owner_then_what_is_past_keeping_and_open_periods(status):
    shown = printed(show_status, status)
    for line in (
        "Is it complete? No\n2025-10-02 is missing:",
        "8 deliveries are in open quarantine; 1 is a repeat or a file's own total, not counted again.",
        "What is held back? 41.2% of weight, and 2 rows with no amount",
        "daily weight 210.50 510.50 41.2% 2",
        "daily heaviest 110.50 not a sum 2",
        "fleet unknown_truck 5 2025-10-07 08:00 UTC overdue",
        "scales invalid_kg 2 2025-10-07 08:00 UTC overdue",
        "Past keep-until: 9 deliveries.",
        "first.csv 8 2025-11-03",
        "2025-10-01 to 2025-10-03 2 2 8",
        "trucks PASS Yes Not known 3 deliveries",
    ):
        assert line in shown


@pytest.mark.both_engines
def test_explain_says_why_each_unknown_parent_is_out(story):
    parents = {parent["value"]: parent for row in story["deliveries"] for parent in row["unknown_parents"]}
    assert {truck: parent["why"] for truck, parent in parents.items()} == {
        2: "quarantined",
        3: "withdrawn",
        4: "malformed",
        5: "never_arrived",
    }
    shown = printed(show_story, story)
    assert "(trucks.csv, line 3) is quarantined as missing_tare." in shown
    assert "was withdrawn by Maria: Checked the slip" in shown
    assert "(trucks.csv, line 5): 4,9,oops" in shown


def test_explain_gives_every_attempt_and_also_a_decision_that_made_none(story):
    repaired, waived = (row for row in story["deliveries"] if row["decisions"])
    assert [(row["outcome"], row["reason"], row["decision"], row["decided_by"]) for row in repaired["attempts"]] == [
        ("quarantined", "invalid_kg", None, None),
        ("accepted", None, "repair", "Maria"),
    ]
    assert (repaired["as_it_came"]["kg"], repaired["typed"]["kg"]) == ("heavy", "200.00")
    assert repaired["decisions"][0]["values"] == {"kg": "200"}
    assert (len(waived["attempts"]), waived["quarantine"]["status"]) == (1, "waived")
    assert [(row["decision"], row["note"]) for row in waived["decisions"]] == [("waive", "Checked the slip")]


def test_status_names_all_that_waits_for_a_build_even_when_a_measure_fails(plant):
    project = plant.copy()
    project.load("loads", [FIRST[0], ["P4", "1", "2025-10-02", "1", "1", ""]])
    project.load("loads", [FIRST[0]], ok=None)
    decide(project, Decision("loads", "reopen", business_day=date(2025, 10, 1)))
    project.contract("loads", LOADS.replace("max(kg)", "max(strptime(site, '%Y'))"))
    project.sync()
    shown = " ".join(project.cli("status", "loads").stdout.split())
    for words in (
        "loads: PASS, but out of date",
        "1 batch is landed but not built",
        "1 decision is recorded but not built.",
        "The contract has changed",
        "What is held back? Not known A measure of this or another entity fails",
    ):
        assert words in shown
    assert "trucks:" not in shown


def test_a_table_changed_by_hand_since_the_pass_is_a_hold_which_still_gets_its_report(plant):
    project = plant.copy()
    project.execute("update gold_daily set weight = weight + 1")
    status = as_json(project, "status", ok=False)
    failed, _published = status["entities"][0]["balance"]["failed_checks"]
    assert (status["verdict"], failed["name"], failed["failing_rows"]) == ("HOLD", "grain_balance:daily", 2)
    assert "dbt build --full-refresh" in printed(show_status, status)
    assert "HOLD" in project.cli("report", "-o", "out/held.html").stdout
    assert re.search(r"hold</span> loads: .*>grain_balance:daily<", project.read("out/held.html"))


def test_with_nothing_built_status_says_what_to_run(project):
    assert "rowledger new" in project.cli("status").stdout
    project.contract("trucks", {"columns": {"truck": "integer"}})
    project.sync()
    project.load("trucks", "truck\n1\n")
    shown = project.cli("status", ok=False).stdout
    for words in ("trucks: not built", "1 batch is landed but not built", "Run: dbt build"):
        assert words in shown


@needs_real_files
def test_northwind_holds_back_17_percent_of_its_revenue_though_the_grain_needs_the_missing_order(project):
    project.contract("orders", {"key": ["order_id"], "columns": {"order_id": "integer", "order_date": "timestamp"}})
    project.contract(
        "lines",
        """
        key: [order_id, product_id]
        columns:
          order_id: {type: integer, references: {to: orders.order_id, accepted: true}}
          product_id: integer
          unit_price: decimal(9,2)
          quantity: integer
          discount: decimal(4,2)
        lookups:
          head: {to: orders, by: {order_id: order_id}}
        derived:
          ordered_on: cast(head.order_date as date)
          amount: unit_price * quantity * (1 - discount)
        reports:
          sales: {grain: [ordered_on], measures: {line_count: count(*), revenue: sum(amount)}}
        """,
    )
    project.sync()
    project.load("orders", REAL_FILES / "northwind" / "orders.csv")
    project.load("lines", REAL_FILES / "northwind" / "order-details.csv")
    project.build()
    shown = " ".join(project.cli("status", "lines").stdout.split())
    assert "What is held back? 17.3% of revenue" in shown
    assert "revenue 219,547.879 1,265,793.0395 17.3% 0" in shown
