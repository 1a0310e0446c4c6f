"""The manual's examples do what it says, its links lead somewhere, and its reference is that of the code."""

import json
import re
import shlex
from datetime import date

import click
import jsonschema
import pytest
import write_reference
import yaml
from support.pages import blocks, commands, named_file, shows
from support.project import REPOSITORY

from rowledger.cli import main
from rowledger.contracts.schema import schema_text

PAGES = [REPOSITORY / "README.md", REPOSITORY / "CHANGELOG.md", *sorted((REPOSITORY / "docs").rglob("*.md"))]
OWN_MODELS = {
    "bronze": "select * from (values ('a', 'P1', 5), ('b', 'P1', 0)) rows (raw_row_id, plant_id, kg)",
    "silver": "select * from {{ ref('bronze') }} where kg > 0",
    "quarantine": "select * from {{ ref('bronze') }} where kg <= 0",
    "gold": "select plant_id, count(*) as n, sum(kg) as kg from {{ ref('silver') }} group by plant_id",
}
ORDERS = """\
Order No,customer_id,status,amount,placed_at,changed_at
A1,C1,open,10.00,28/10/2025 05:00,28/10/2025 05:00
A1,C1,,12.50,28/10/2025 05:00,28/10/2025 07:00
A2,C1,open,500,28/10/2025 09:00,28/10/2025 09:00
A3,,deleted,,,28/10/2025 09:00
A0,C1,open,1,28/10/2025 09:00,28/10/2025 09:00
"""


def test_the_contracts_and_checks_of_the_guides_build(project):
    for page in ("docs/contracts.md", "docs/teams.md"):
        for file in filter(None, (named_file(text) for _, text in blocks(page))):
            project.write(*file)
    for name, sql in OWN_MODELS.items():
        project.write(f"models/{name}.sql", sql)
    project.sync()
    project.load("customers", "customer_id,region,credit_limit\nC1,North,100\n")
    project.load("orders", ORDERS)
    output = project.build().output
    assert project.rows("select _reason, _dq_warnings from stg_orders order by _line") == [
        ("superseded", []),
        (None, ["has_status"]),
        ("within_credit", []),
        ("deleted", []),
        ("test_order", []),
    ]
    assert project.value("select _owner from quarantine_orders") == "finance"
    assert project.rows("select region, business_day, sales from published_daily_sales") == [
        ("North", date(2025, 10, 27), 12.5)
    ]
    assert project.rows("select plant_id, n, kg from own_report") == [("P1", 1, 5)]
    assert len(re.findall(r"PASS rowledger_\w+", output)) == 2
    assert re.search(r"PASS \S*an_order_over_the_limit_is_held", output)
    assert project.rows("select region, sales from sales_by_region") == [("North", 12.5)]


def follow(page, project):
    for command, lines in commands("".join(text for language, text in blocks(page) if language == "console")):
        result = project.start(*shlex.split(command)).wait().expect(True)
        assert shows(result.output, lines), result


def test_the_match_the_balance_and_the_preview_run_from_their_pages(example):
    follow("docs/reconciling.md", example.with_only("receipts", "weighing", "stock"))
    assert example.rows(
        "select raw_row_id, _status, _settled from match_received_weights "
        "where raw_row_id in ('E505', 'T705', 'T706') order by raw_row_id"
    ) == [("E505", "agreed", None), ("T705", "agreed", None), ("T706", "unmatched", "waived")]
    assert example.rows("select raw_row_id, _settled from breaks_stockpile") == [("C5", "waived")]
    steel = example.rows(
        "select opening, increase, decrease, difference, closing from published_stockpile "
        "where material = 'STEEL' order by business_period"
    )
    shown = re.findall(r"(?m)^\| \w+ber \|(.*)\|", (REPOSITORY / "docs/reconciling.md").read_text())
    assert [tuple(int(cell.replace(",", "")) for cell in row.split("|")) for row in shown] == steel

    contract = "models/receipts/receipts.yml"
    rules = "> 0\n            full_load: net_weight_kg >= 15000"
    example.write(contract, example.read(contract).replace("> 0", rules))
    follow("docs/teams.md", example)


def test_each_part_of_a_contract_that_a_page_shows_fits_the_schema():
    schema = json.loads(schema_text()) | {"$ref": "#/definitions/ContractSpec"}
    parts = [yaml.safe_load(text) for page in PAGES for language, text in blocks(page) if language == "yaml"]
    parts = [part for part in parts if part.keys().isdisjoint({"models", "unit_tests", "vars", "jobs"})]
    assert len(parts) > 5
    for part in parts:
        jsonschema.validate({"columns": {"id": "text"}} | part, schema)


def test_each_command_and_option_that_a_page_names_exists():
    named = [
        found
        for page in PAGES
        for found in re.findall(r"(?m)(?:^|`|\$ |/bin/|run: )rowledger ([a-z]+)([^`\n]*)", code_of(page))
    ]
    assert len(named) > 50
    for name, rest in named:
        command = main.get_command(click.Context(main), name)
        assert command, name
        known = {"--help", *(flag for option in command.params for flag in option.opts)}
        assert set(re.findall(r"(?<= )--[a-z-]+", rest)) <= known, f"{name}{rest}"


def code_of(page):
    return "\n".join(re.findall(r"(?s)```.*?```|`[^`]+`", page.read_text()))


@pytest.mark.parametrize("name", write_reference.WRITERS)
def test_the_reference_is_written_from_the_code(name):
    written = (write_reference.REFERENCE / name).read_text(encoding="utf-8")
    assert written == write_reference.page(name), "Run: python scripts/write_reference.py"


@pytest.mark.parametrize("name", ["queue.md", "dashboard.md", "reconciling.md", "month-end.md"])
def test_the_pages_for_plant_and_finance_people_keep_to_their_words(name):
    assert re.findall(r"(?i)\b(?:bronze|silver|grain|seed|deliver[yi])", (REPOSITORY / "docs" / name).read_text()) == []


def headings(page):
    titles = re.findall(r"(?m)^#+ (.*)", re.sub(r"(?ms)^```.*?^```", "", page.read_text()))
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def links(page):
    """Each link within the repository, as (file, anchor)."""
    found = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text())
    return [((page.parent / file).resolve() if file else page, anchor) for file, anchor in found]


def test_every_link_of_the_manual_leads_somewhere():
    found = [(page.name, file, anchor) for page in PAGES for file, anchor in links(page)]
    assert [(page, file.name) for page, file, _ in found if not file.exists()] == []
    assert [(page, anchor) for page, file, anchor in found if anchor and anchor not in headings(file)] == []


def test_the_readme_leads_to_every_page():
    assert set(PAGES[1:]) - {file for file, _ in links(PAGES[0])} == set()


def test_every_page_that_the_code_names_exists():
    patterns = ("src/**/*.py", "src/**/templates/*", "macros/**/*.*", "scripts/*.py", "benchmarks/*.py", "*.toml")
    texts = (file.read_text(encoding="utf-8") for pattern in patterns for file in REPOSITORY.glob(pattern))
    named = {name for text in texts for name in re.findall(r"\bdocs/[\w/-]+\.md", text)}
    assert named
    assert [name for name in named if not (REPOSITORY / name).exists()] == []
