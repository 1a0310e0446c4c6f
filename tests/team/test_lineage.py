"""A HOLD reaches all that is made from the held Silver: a report over two entities, a gate, and the user's models."""

import json

import pytest

SIGNED = ("--by", "Ines", "--note", "Checked")
DOCUMENTS = {"key": ["id"], "business_day": "day", "columns": {"id": "text", "day": "date", "amount": "integer"}}
HEADER = "id,day,amount\n"
WHOLE, CUT_OFF = HEADER + "R1,2025-10-27,100\nR2,2025-10-27,900\n", HEADER + "R1,2025-10-27,100\n"
TABLE = "{{ config(materialized='table') }}\n"
MODELS = {
    "received": "{{ config(materialized='ephemeral') }}\nselect id, day, amount from {{ ref('silver_receipts') }}",
    "movements": TABLE
    + "select * from {{ ref('received') }} "
    + "union all select id, day, -amount from {{ ref('silver_invoices') }}",
    "summed": "select sum(amount) as amount from {{ ref('movements') }}",
    "gated": "{{ rowledger.gate(ref('summed'), detail=ref('movements'), measures={'amount': 'sum(amount)'}) }}",
    "guarded": "{{ rowledger.passed('receipts') }}\n"
    "select sum(amount) - 300 as amount from {{ ref('silver_receipts') }}",
}
READERS = ("published_open", "gated", "guarded")


def amounts(project, names=READERS):
    return [project.value(f"select sum(amount) from {name}") for name in names]


def verdicts(project):
    return dict(
        project.rows("select entity, max_by(coalesce(held_by, verdict), finished_at) from rowledger_runs group by 1")
    )


@pytest.fixture(scope="module")
def built(new_project):
    project, sums = new_project(), {"grain": ["business_day"], "measures": {"amount": "sum(amount)"}}
    project.contract("receipts", DOCUMENTS | {"full_extract": {"hold_above": "20%"}, "reports": {"goods": sums}})
    project.contract("invoices", DOCUMENTS)
    project.contract(
        "grni",
        DOCUMENTS | {"from": "ref('movements')", "full_extract": {"hold_above": "90%"}, "reports": {"open": sums}},
    )
    for name, sql in MODELS.items():
        project.write(f"models/{name}.sql", sql)
    if project.on_dbt_2:
        project.write("models/guarded.sql", "{{ config(materialized='table') }}" + MODELS["guarded"])
    project.load("receipts", WHOLE)
    project.load("invoices", HEADER + "I1,2025-10-28,300\n")
    assert "leaves out" not in project.build("--threads", "4").output
    assert amounts(project) == [700] * 3
    return project


@pytest.fixture
def project(built):
    return built.copy()


@pytest.mark.both_engines
def test_a_held_source_holds_every_reader_under_any_command_and_leaves_no_trace_once_it_is_cured(project):
    project.load("receipts", CUT_OFF, name="cut.csv")
    (previewed,) = json.loads(project.cli("preview", "grni", "--json").stdout)["entities"]
    assert (previewed["held_by"], previewed["not_previewed"]) == (["parents_pass"], ["receipts"])

    project.build(ok=False)
    assert verdicts(project) == {"receipts": "mass_removal", "invoices": "PASS", "grni": "parents_pass"}
    assert amounts(project, [*READERS, "movements"]) == [700] * 4
    assert "HOLD" in project.cli("close", "grni", "2025-10", "--source-complete", *SIGNED, ok=False).output

    project.dbt("run", ok=False)
    project.dbt("run", "--select", *READERS, ok=False)
    assert amounts(project, [*READERS, "movements"]) == [700, 700, 700, -200]

    # The table between them still has what the held Silver gave.
    project.cli("withdraw", "receipts", "--batch", "cut.csv", *SIGNED)
    project.build("--exclude", "movements", ok=False)
    assert verdicts(project)["receipts"] == "PASS"
    assert amounts(project) == [700] * 3
    project.build()
    assert set(verdicts(project).values()) == {"PASS"}
    assert project.value("select count(*) from bronze_grni") == 3


@pytest.mark.long
def test_a_hold_on_the_figures_reaches_them_too(project):
    project.cli("close", "receipts", "2025-10", "--source-complete", *SIGNED)
    project.cli("repair", "receipts", "id=R2", "amount=90", *SIGNED)
    project.build(ok=False)
    assert verdicts(project) == {"receipts": "closed_days_unchanged", "invoices": "PASS", "grni": "parents_pass"}
    assert amounts(project) == [700] * 3
    project.cli("close", "receipts", "2025-10", "--restate", *SIGNED)
    project.dbt("retry", ok=False)
    project.build("--select", "+published_open", "+gated", "+guarded")
    assert amounts(project) == [-110] * 3


@pytest.mark.long
def test_it_closes_only_once_its_sources_are_built_into_it(project):
    def close(**options):
        return project.cli("close", "grni", "2025-10", "--source-complete", *SIGNED, **options).output

    project.load("invoices", HEADER + "I2,2025-10-29,50\nI3,2025-10-30,5O\nI4,2025-11-03,x\n")
    assert "not previewed" in project.cli("preview", "grni", "--fail-on-change", ok=False).output
    assert "Batches of invoices are landed but not built" in close(ok=False)
    project.build("--select", "+rowledger_checked_invoices")
    assert "not up to date: movements" in close(ok=False)
    project.dbt("run", "--select", "movements")
    project.build("--select", "bronze_grni+", "--exclude", "rowledger_progress")
    assert "sources_held: It goes without 1 line of invoices" in close(ok=False)
    project.cli("waive", "invoices", "id=I3", *SIGNED)
    project.build()
    close()
    project.build()
    assert project.rows("select sum(amount), min(_period_status) from published_open") == [(650, "closed")]
    project.cli("pack", "grni", "2025-10", "-o", "grni.zip")
    project.cli("verify", "grni.zip")

    project.write("models/guarded.sql", "{{ config(materialized='view') }}" + MODELS["guarded"])
    assert "Make it a table" in project.dbt("run", "--select", "guarded", ok=False).output


@pytest.mark.long
def test_a_changed_bronze_of_a_source_is_not_to_be_dropped_and_dropping_it_is_a_hold(project):
    project.load("receipts", WHOLE.replace("900", "800"))
    project.build()
    project.execute("update bronze_grni set amount = '1'")
    assert "alter table" not in project.build(ok=False).output
    project.execute("drop table bronze_grni")
    project.build(ok=False)
    assert verdicts(project)["grni"] == "ledger_agrees batches_lost"
    project.execute("alter table ledger_grni rename to ledger_grni_old")
    project.build(ok=False)
    assert verdicts(project)["grni"] == "batches_lost"
    project.cli("forget", "grni", *SIGNED)
    project.build()
    assert amounts(project) == [600] * 3
