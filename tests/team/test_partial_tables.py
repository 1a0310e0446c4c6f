"""What --empty and --sample leave out of the user's own models is never published as if it were all."""

import pytest

SAMPLE = ("--sample", "{'start': '2025-11-01', 'end': '2025-12-01'}")
DOCUMENTS = {"key": ["id"], "business_day": "day", "columns": {"id": "text", "day": "date", "amount": "integer"}}
LINES = "id,day,amount\nR1,2025-10-27,1000\nR2,2025-11-03,234\n"
MODELS = {
    "cleaned": "{{ config(materialized='table') }} select * from {{ ref('erp') }}",
    "rates": "{{ config(materialized='view') }} select * from {{ ref('factors') }}",
    "valued": "{{ config(materialized='table', event_time='day') }}"
    "select day, amount * factor as amount from {{ ref('silver_receipts') }} cross join {{ ref('rates') }}",
    "kept": "{{ config(materialized='incremental') }} select * from {{ ref('valued') }}"
    "{% if is_incremental() %} where day > (select coalesce(max(day), date '2000-01-01') from {{ this }}){% endif %}",
    "summed": "{{ config(materialized='table') }} select sum(amount) as amount from {{ ref('kept') }}",
    "gated": "{{ rowledger.gate(ref('summed'), detail=ref('kept'), measures={'amount': 'sum(amount)'}) }}",
    "rate": "{{ config(materialized='table') }} select sum(factor) as factor from {{ ref('rates') }}",
    "gated_rate": "{{ rowledger.gate(ref('rate'), detail=ref('rates'), measures={'factor': 'sum(factor)'}) }}",
}


def figures(project):
    sums = ["sum(amount) from published_owed", "sum(amount) from gated", "sum(factor) from gated_rate"]
    return [project.value(f"select {each}") for each in sums]


@pytest.fixture(scope="module")
def built(new_project):
    project, owed = new_project(), {"owed": {"measures": {"amount": "sum(amount)"}}}
    project.contract("receipts", DOCUMENTS)
    project.contract(
        "invoices", DOCUMENTS | {"from": "ref('cleaned')", "full_extract": {"hold_above": "100%"}, "reports": owed}
    )
    project.write("seeds/erp.csv", LINES)
    project.write("seeds/factors.csv", "factor\n2\n")
    project.write("seeds/erp.yml", "seeds: [{name: erp, config: {event_time: day}}]")
    for name, sql in MODELS.items():
        project.write(f"models/{name}.sql", sql)
    project.load("receipts", LINES)
    project.build()
    assert figures(project) == [1234, 2468, 2]
    return project


@pytest.fixture
def project(built):
    return built.copy()


@pytest.mark.both_engines
@pytest.mark.long
def test_a_sampled_table_removes_no_record_and_an_incremental_one_is_held_until_it_is_refreshed(project):
    project.build("--full-refresh", *SAMPLE)
    assert "cleaned" in project.build("--select", "tag:rowledger", ok=False).output
    assert "kept (--empty or --sample left rows out" in project.build(ok=False).output
    assert project.value("select amount from summed") == 468
    assert figures(project) == [1234, 2468, 2]

    project.dbt("run", "--select", "kept", "--full-refresh")
    assert "summed" in project.dbt("run", "--select", "gated", ok=False).output
    project.build()
    assert figures(project) == [1234, 2468, 2]


def test_dropping_the_incremental_model_will_do_too(project):
    project.dbt("run", "--select", "kept", "--full-refresh", "--empty")
    project.execute("drop table kept")
    project.build()
    assert figures(project) == [1234, 2468, 2]


def test_a_gate_that_comes_later_is_held_too_and_needs_no_contract(new_project):
    project = new_project()
    project.write("seeds/erp.csv", LINES)
    project.write("seeds/factors.csv", "factor\n2\n")
    project.write("models/dated.sql", "{{ config(event_time='day') }} select * from {{ ref('erp') }}")
    project.write("models/valued.sql", "select * from {{ ref('dated') }}")
    for name in ("rates", "rate", "gated_rate", "kept", "summed"):
        project.write(f"models/{name}.sql", MODELS[name])
    project.dbt("seed")
    project.dbt("run", "--exclude", "kept+", *SAMPLE)
    project.dbt("run", "--select", "kept+")
    assert project.value("select amount from summed") == 234

    project.write("models/gated.sql", MODELS["gated"])
    assert "kept (--empty or --sample left rows out" in project.build(ok=False).output
    project.build("--full-refresh")
    assert project.value("select amount from gated") == 1234


def test_an_emptied_view_or_seed_holds_a_gate_with_or_without_a_silver_above_it(project):
    project.build("--empty")
    project.dbt("run", "--select", "rate+", "valued+", ok=False)
    assert "factors" in project.dbt("run", "--select", "rates+", ok=False).output
    assert figures(project) == [1234, 2468, 2]

    # A table that was built from an emptied one is not cured along with it.
    project.build("--select", "factors", "rates")
    project.dbt("run", "--select", "gated_rate", ok=False)
    project.build("--full-refresh")
    assert figures(project) == [1234, 2468, 2]


def test_a_whole_build_cures_an_empty_one_and_may_be_retried(project):
    project.build("--empty")
    project.write("models/rate.sql", MODELS["rate"].replace("sum(factor)", "sum(typo)"))
    project.build(ok=False)
    project.dbt("run", "--select", "gated_rate", ok=False)
    project.build("--select", "rate+", ok=False)
    project.write("models/rate.sql", MODELS["rate"])
    project.dbt("retry")
    assert figures(project) == [1234, 2468, 2]


@pytest.mark.dbt_1("retries with the flags of the first try")
def test_retrying_a_sampled_build_keeps_its_seeds(project):
    project.write("models/cleaned.sql", MODELS["cleaned"].replace("*", "typo"))
    project.build(*SAMPLE, ok=False)
    project.write("models/cleaned.sql", MODELS["cleaned"])
    project.dbt("retry")
    assert project.value("select count(*) from erp") == 2


def test_a_gate_takes_the_place_of_a_view_such_as_a_clone(project):
    project.execute("drop table gated_rate; create view gated_rate as select 0 as factor")
    project.dbt("run", "--select", "gated_rate")
    assert figures(project) == [1234, 2468, 2]


@pytest.mark.dbt_1("clones")
@pytest.mark.parametrize("first", [("--empty", "--select", "rate"), ("--select", "valued")])
def test_a_clone_may_start_with_a_model_of_the_users_and_production_stays_as_it_is(built, project, first):
    ci = "    ci: {type: duckdb, path: warehouse.duckdb, schema: ci}\n    databricks:\n"
    project.write("profiles.yml", project.read("profiles.yml").replace("    databricks:\n", ci))
    project.write("prod/manifest.json", built.read("target/manifest.json"))
    project.dbt("clone", "--target", "ci", "--state", "prod")
    project.dbt("run", "--target", "ci", *first)
    project.dbt("run", "--target", "ci", "--select", "gated_rate", ok="--empty" not in first)
    assert project.value("select factor from ci.gated_rate") == 2
    project.dbt("run", "--select", "gated_rate")
    assert figures(project) == [1234, 2468, 2]
