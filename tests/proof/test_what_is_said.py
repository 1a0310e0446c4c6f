"""A verdict, and the word `closed`, say just what is so."""

import json
from datetime import date

import pytest

LOADS = """
    time_zone: America/Chicago
    business_day: seen
    columns: {site: text, seen: timestamp, kg: integer}
    derived:
      month: cast(date_trunc('month', business_day) as date)
      month_of_year: month(business_day)
      utc_day: cast(seen as date)
    rules: {positive: kg > 0}
    quarantine: {hold_above: 0.5}
    reports:
      by_month: {grain: [site, month], measures: {kg: sum(kg)}}
      by_season: {grain: [month_of_year], measures: {kg: sum(kg)}}
      by_utc_day: {grain: [utc_day], measures: {kg: sum(kg)}}
      by_site: {grain: [site], measures: {kg: sum(kg)}}
"""
ONE_REPORT = {
    "columns": {"seen": "timestamp", "kg": "integer"},
    "derived": {"day": "cast(seen as date)"},
    "rules": {"positive": "kg > 0"},
    "reports": {"totals": {"grain": ["day"], "measures": {"kg": "sum(kg)"}}},
}
PASSED = "2 = 2 accepted + 0 quarantined + 0 excluded  PASS"


def verdicts(project):
    return project.column("select verdict from rowledger_runs order by finished_at")


@pytest.mark.both_engines
def test_a_line_is_closed_only_when_every_day_that_could_feed_it_is(project):
    project.contract("loads", LOADS)
    project.load("loads", "site,seen,kg\nN,2025-09-30 12:00,1\nN,2025-10-01 12:00,2\n")
    project.build()
    project.cli("close", "loads", "2025-09-01", "2025-10-01", "--source-complete", "--note", "September")
    project.build()

    def statuses(report, by):
        return dict(project.rows(f"select {by}, _period_status from published_{report}"))

    assert statuses("by_month", "month") == {date(2025, 9, 1): "closed", date(2025, 10, 1): "open"}
    assert statuses("by_season", "month_of_year") == {9: "open", 10: "open"}
    assert statuses("by_utc_day", "utc_day") == {date(2025, 9, 30): "closed", date(2025, 10, 1): "closed"}
    assert statuses("by_site", "site") == {"N": "open"}


@pytest.fixture(scope="module")
def built(new_project):
    """Its profile names no time zone, and it takes a lease as a build on Databricks does."""
    project = new_project()
    project.write("profiles.yml", project.read("profiles.yml").replace("TimeZone: UTC", ""))
    engine = "packages/rowledger/macros/engines/engine.sql"
    before, found, after = project.read(engine).partition("'locks_out_builds': true")
    assert found
    project.write(engine, f"{before}'locks_out_builds': false{after}")
    project.contract("loads", ONE_REPORT)
    project.load("loads", "seen,kg\n2025-10-27T23:30:00Z,1\n")
    project.build(env={"TZ": "Asia/Tokyo"})
    project.load("loads", "seen,kg\n2025-10-27T23:30:00Z,2\n")
    return project


def test_a_build_that_leaves_out_a_batch_says_so_and_sql_works_in_utc_whatever_the_machine(built):
    project = built.copy()
    assert "PASS, but this build leaves out 1 waiting batch" in project.build("--select", "stg_loads+").output
    assert "built in part, so there is no verdict" in project.build("--select", "+silver_loads").output
    assert f"{PASSED}\n" in project.build(env={"TZ": "America/New_York"}).output
    assert project.rows("select day, kg from published_totals") == [(date(2025, 10, 27), 3)]


def test_a_retry_records_its_verdict_and_ends_its_lease(built):
    project = built.copy()
    test = project.write("tests/ours.sql", "select * from {{ ref('silver_loads') }}")
    project.build(ok=False)
    test.write_text("select * from {{ ref('silver_loads') }} where false")
    assert PASSED in project.dbt("retry").output
    assert json.loads(project.cli("status", "--json").stdout)["verdict"] == "PASS"
    project.dbt("run")
    assert verdicts(project) == ["PASS", "HOLD", "PASS", "PASS"]


def test_a_failure_after_publishing_is_no_hold_and_loses_neither_the_record_nor_the_lease(built):
    project = built.copy()
    settings = project.read("dbt_project.yml")
    project.write("dbt_project.yml", settings + "on-run-end: select * from no_such_table\n")
    assert PASSED in project.build(ok=False).output or project.on_dbt_2
    assert project.value("select count(*) from rowledger_batches") == 2
    project.write("dbt_project.yml", settings + "on-run-end: select 1\nsnapshots: {+post-hook: select * from none}\n")
    output = project.build(ok=False).output
    assert PASSED in output and "note: after_publishing" in output
    assert verdicts(project) == ["PASS"] * 3


def test_a_build_asks_the_rules_again_of_what_it_accepted(built):
    project = built.copy()
    steps = "packages/rowledger/macros/routing/tagged.sql"
    project.write(steps, project.read(steps).replace("~ ' is not true'] %}", "~ ' is null'] %}"))
    project.load("loads", "seen,kg\n2025-10-27T23:30:00Z,-5\n")
    assert "hold: outcomes_follow_rules" in project.dbt("run", ok=False).output
    assert project.value("select kg from published_totals") == 1
