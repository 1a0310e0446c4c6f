"""A dbt project that was there before rowledger."""

import json
import re

import pytest
from support.project import REPOSITORY, Project

from rowledger import __version__

PROJECT = """\
# Our warehouse.
name: ours   # do not rename
profile: house
model-paths: [transform]
seed-paths: [data]
snapshot-paths: [history]
flags: {send_anonymous_usage_stats: false}
models:
  ours:
    +materialized: table
    finance: {+schema: money}
"""
PROFILE = "house: {target: dev, outputs: {dev: {type: duckdb, path: warehouse.duckdb, schema: analytics, threads: 3}}}"
SCHEMA_NAME = "{% macro generate_schema_name(name, node) %}{{ 'our_' ~ name if name else target.schema }}{% endmacro %}"
CHECKS = """
models:
  - name: stg_receipts
    data_tests:
      - rowledger.exactly_one_outcome:
          arguments: {id: id, outcomes: [ref('silver_receipts')]}
"""
GATE = """{{ rowledger.gate(
    ref('gold'), detail=ref('silver_receipts'), grain=['site'], measures={'kg': 'sum(kg)'},
    source=ref('stg_receipts'), id='id', outcomes=[ref('silver_receipts')], columns=['kg'],
) }}"""


@pytest.fixture
def ours(tmp_path):
    project = Project(tmp_path / "ours")
    project.write("dbt_project.yml", PROJECT)
    project.write("profiles.yml", PROFILE)
    project.write("macros/schemas.sql", SCHEMA_NAME)
    project.write("transform/finance/budget.sql", "select 1 as amount")
    return project


@pytest.mark.dbt_1("reads dbt-core's log")
def test_a_line_in_packages_gives_the_checks_and_the_gate_and_no_example(ours, checkout):
    ours.write(
        "packages.yml", f"packages:\n  - git: {checkout.as_uri()}\n    revision: main\n    warn-unpinned: false\n"
    )
    ours.write("transform/stg_receipts.sql", "select * from (values ('a', 'N', 1), ('b', 'N', 2)) rows (id, site, kg)")
    ours.write("transform/silver_receipts.sql", "select * from {{ ref('stg_receipts') }}")
    ours.write("transform/gold.sql", "select site, sum(kg) as kg from {{ ref('silver_receipts') }} group by site")
    ours.write("transform/report.sql", GATE)
    ours.write("transform/checks.yml", CHECKS)
    ours.dbt("deps")
    build = ours.build()
    assert "WARNING" not in build.output and "Found 5 models" in build.output
    assert not [statement for statement in build.writes if "rowledger_" in statement]

    ours.build("--empty", "--select", "report")
    ours.execute("update analytics.silver_receipts set id = 'a'")
    output = ours.dbt("run", "--select", "gold+", ok=False).output
    assert "HOLD" in output and "id=a  problem=doubled" in output and "id=b  problem=lost" in output
    assert ours.rows("select site, kg from analytics.report") == [("N", 3)]

    macros = json.loads(ours.read("target/manifest.json"))["macros"].values()
    public = [
        m for m in macros if m["package_name"] == "rowledger" and not re.search("^_|__|^materialization", m["name"])
    ]
    assert len(public) > 20
    for macro in public:
        signature = re.search(r"(?s)\{%-? *(?:macro|test) \w+\((.*?)\) *-?%\}", macro["macro_sql"])[1]
        assert macro["description"], macro["name"]
        assert [argument["name"] for argument in macro["arguments"]] == re.findall(r"(?:^|, )(\w+)", signature)


def test_init_adds_contracts_beside_their_models_and_keeps_what_is_theirs(ours):
    ours.write("packages.yml", "# None yet.\n")
    ours.write(".gitignore", "dbt_packages/\n")
    ours.cli("init", ".")
    assert (ours.read("dbt_project.yml"), ours.read("profiles.yml")) == (PROJECT, PROFILE)
    assert ours.read("packages.yml") == "# None yet.\npackages:\n  - local: packages/rowledger\n"
    assert "rowledger sync --check" in ours.read(".github/workflows/rowledger.yml")

    keys = {"columns": {"kg": "integer"}, "reports": {"totals": {"measures": {"kg": "sum(kg)"}}}}
    ours.contract("loads", keys).rename(ours.root / "transform/finance/loads.yml")
    ours.sync()
    ours.load("loads", "kg\n4\nx\n")
    assert "loads: 2 = 1 accepted + 1 quarantined + 0 excluded  PASS" in ours.build().output
    assert ours.rows("select kg from our_money.published_totals") == [(4,)]

    ours.write(
        "packages/rowledger/dbt_project.yml",
        ours.read("packages/rowledger/dbt_project.yml").replace(__version__, "0.0.1"),
    )
    ours.write("packages/rowledger/macros/old.sql", "")
    assert f"package is 0.0.1 and this command is {__version__}. Run: rowledger init ." in ours.sync(ok=False).output
    ours.cli("init", ".")
    assert not (ours.root / "packages/rowledger/macros/old.sql").exists()
    ours.sync("--check")
    ours.dbt("deps")
    assert "loads: 2 = 1 accepted + 1 quarantined + 0 excluded  PASS" in ours.build().output
    assert ours.value("select count(*) from our_money.ledger_loads") == 2


def test_init_says_how_to_add_the_package_to_a_lock_file(ours):
    ours.write("theirs/dbt_project.yml", "name: theirs")
    ours.write("packages.yml", "packages: [{local: theirs}]")
    ours.dbt("deps")
    assert "To add it to package-lock.yml, run: dbt deps" in ours.cli("init", ".").output
    ours.dbt("deps")
    ours.dbt("parse")


def test_the_version_is_the_same_everywhere():
    for name in ("pyproject.toml", "dbt_project.yml", "macros/contract/nodes.sql"):
        assert re.search(rf"version\W.*\b{re.escape(__version__)}\b", (REPOSITORY / name).read_text())
