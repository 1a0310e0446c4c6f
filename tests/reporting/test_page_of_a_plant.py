"""The dashboard of a plant at its month's end, with each of its commands run as it is printed."""

import csv
import json
import re

import pytest
from openpyxl import load_workbook
from playwright.sync_api import expect
from reporting.reading import as_a_shell_reads, choose, downloaded, overlapping, printed_pages, text_of
from support.project import REPOSITORY

from rowledger.output.commands import decision_command

TICKETS = """
key: [ticket]
business_day: day
columns:
  ticket: text
  plant: text
  day: date
  gross_kg: {type: integer, required: true, max: 60000}
  tare_kg: {type: integer, required: true}
derived:
  net_kg: gross_kg - tare_kg
business_rules:
  heavier_full: {sql: net_kg > 0, description: A full truck weighs more}
approval: {approvers: [Carla O'Neil], closes: false, above: {gross_kg: 300000}}
reports:
  daily:
    grain: [plant, business_day]
    measures:
      net: {sql: sum(net_kg), description: Net weight}
      tonnes: "sum(cast(net_kg as double) * 0.001)"
      mean: avg(net_kg)
"""
POSTINGS = """
key: [ticket]
business_day: day
columns: {ticket: text, day: date, kg: integer}
matches:
  weights:
    with: weighings
    amount: {own: kg, theirs: kg}
    passes: [{name: by_ticket, by: {ticket: ticket}}]
"""
GOOD = [
    (f"T{month}-{day}-{plant}", f"P{plant}", f"2025-{month:02}-{day:02}", 20_000 + 101 * plant + day, 9_000)
    for month in (9, 10)
    for day in range(1, 11)
    for plant in range(1, 13)
]
BAD = """\
TARE,P1,2025-10-20,20000,90000
CELLS,P1,2025-10-20,20000,9000,9
WORDS,P1,2025-10-20,heavy,9000
T10-1-1,P1,2025-10-01,21000,9000
ASKED,P1,2025-10-20,700000,9000
MENDED,P2,2025-10-20,2O000,9000
TAKEN,P2,2025-10-20,61000,9000
LEFT,P2,2025-10-20,,9000
"""
RESTATED = [f"T9-{day}-3" for day in range(1, 9)]
WEIGHBRIDGE = REPOSITORY.parent / "shared" / "data" / "weighbridge" / "loads_2021.csv"


@pytest.fixture(scope="module")
def plant(new_project):
    project = new_project()

    def decide(*words):
        project.cli(*words, "--by", "Maria", "--note", f"<i>To {words[0]}")

    project.contract("tickets", TICKETS)
    project.contract("postings", POSTINGS)
    project.contract("weighings", POSTINGS.partition("matches")[0])
    project.sync()
    project.load("tickets", [("ticket", "plant", "day", "gross_kg", "tare_kg"), *GOOD])
    project.load("postings", "ticket,day,kg\nA,2025-10-01,100\nB,2025-10-02,250\nC,2025-10-03,70\n")
    project.load("weighings", "ticket,day,kg\nA,2025-10-01,100\nB,2025-10-02,200\nD,2025-10-04,30\n")
    project.build()
    ids = dict(project.rows("select ticket, raw_row_id from silver_tickets"))
    decide("close", "tickets", "2025-09", "--source-complete")
    decide("repair", "tickets", *map(ids.get, RESTATED), "tare_kg=9100")
    project.build(ok=False)
    decide("close", "tickets", "2025-09", "--source-complete", "--restate")
    decide("repair", "tickets", ids["T9-9-4"], "tare_kg=8500")
    decide("adjust", "tickets", "--into", "2025-10")
    project.load("tickets", f"ticket,plant,day,gross_kg,tare_kg\n{BAD}")
    project.build()
    decide("repair", "tickets", "ticket=MENDED", "gross_kg=20000")
    decide("accept", "tickets", "ticket=TAKEN")
    decide("waive", "tickets", "ticket=LEFT")
    decide("accept", "tickets", "ticket=ASKED")
    project.cli("run")
    return project


@pytest.fixture
def tab(plant, visit):
    return visit(plant.read("report.html"))


def cells(rows):
    return [[" ".join(text.split()) for text in row.locator("td").all_text_contents()] for row in rows.all()]


def run(project, command, *flags, **placeholders):
    for placeholder, value in ({"WHY": "It cost $5, said Ann"} | placeholders).items():
        command = command.replace(placeholder, value)
    name, *words = as_a_shell_reads(command)
    return project.cli(name, *flags, *words).stdout


def test_a_total_is_that_of_the_tickets_and_shows_no_float_noise(tab):
    report = tab.locator("#report-daily .report")
    net = sum(gross - tare for _, plant, day, gross, tare in GOOD if plant == "P1" and day > "2025-10")
    assert choose(report, _period="2025-10", plant="P1") == [[f"{net:,}", f"{net / 1000:.3f}", "not a sum"]]
    assert downloaded(report)[:2] == [
        ["plant", "business_day", "net", "tonnes", "mean", "_period_status"],
        ["P1", "2025-10-10", "11111", "11.111", "11111", "open"],
    ]
    text = tab.locator("main").evaluate(
        "main => [...main.querySelectorAll('td, th, p, h3')].map(one => one.textContent)"
    )
    assert [words for words in text if re.search(r"\d\.\d{5,}(?![\dZ])|deliver", words)] == []
    expect(tab.locator("#report-daily .totals th").nth(1)).to_have_text("Net weight net")


@pytest.mark.parametrize(
    ("ticket", "values", "outcomes"),
    [
        (
            "TARE",
            {"gross_kg": "59000", "tare_kg": "9000"},
            {
                "Correct gross_kg": "it will be quarantined as heavier_full",
                "Correct tare_kg": "it will be accepted",
                "Accept it as it is": "it will be accepted",
                "Waive it: leave it out, knowingly": "it stays out",
                "Withdraw it: it was sent in error": "it will be excluded",
            },
        ),
        (
            "CELLS",
            {"ticket": "No $1 & 2", "plant": "P 1", "day": "2025-10-20", "gross_kg": "20000", "tare_kg": "9000"},
            {"Give its values": "ticket='No $1 & 2', plant='P 1'", "Waive": "stays out", "Withdraw": "excluded"},
        ),
        (
            "WORDS",
            {"gross_kg": "20000"},
            {"Correct gross_kg": "accepted", "Waive": "stays out", "Withdraw": "excluded"},
        ),
        (
            "T10-1-1",
            {"ticket": "T99"},
            {"Correct ticket": "be accepted", "Accept": "be accepted", "Waive": "stays out", "Withdraw": "excluded"},
        ),
    ],
)
def test_the_queue_offers_each_choice_and_each_runs_as_printed(plant, tab, ticket, values, outcomes):
    row = tab.locator("#queue .stacked tr", has=tab.locator(".cells", has_text=re.compile(ticket)))
    expect(row.locator("dt")).to_have_text([re.compile(f"^{words}") for words in outcomes])
    filled = {f"{name}=VALUE": f"{name}={value}" for name, value in values.items()}
    for command, outcome in zip(row.locator("kbd").all_text_contents(), outcomes.values(), strict=True):
        assert outcome in run(plant, command, "--dry-run", **filled)


def test_the_queue_as_json_has_the_same_choices(plant, tab):
    lines = json.loads(plant.cli("quarantine", "tickets", "--json").stdout)["deliveries"]
    commands = [choice["command"] for line in lines if not line["not_built"] for choice in line["choices"]]
    assert commands == tab.locator("#queue .stacked kbd").all_text_contents() != []


def test_a_command_keeps_any_id_and_its_target():
    command = decision_command("repair", "loads", ["-7 'a' $b;"], ["kg"], target="the prod")
    words = ["repair", "loads", "--target", "the prod", "--note", "WHY", "--", "-7 'a' $b;", "kg=VALUE"]
    assert as_a_shell_reads(command) == words


def test_the_queue_leads_with_a_workbook_that_is_written_and_read_back(plant, tab):
    project, (write, read) = plant.copy(), tab.locator("#queue kbd").all_text_contents()[:2]
    run(project, write)
    workbook = load_workbook(file := project.root / "tickets-queue.xlsx")
    headers, *rows = workbook["quarantine"].rows
    columns = [cell.value for cell in headers]
    (row,) = (row for row in rows if row[columns.index("ticket")].value == "TARE")
    row[columns.index("fix_tare_kg")].value = "9000"
    workbook.save(file)
    assert "(tare_kg='9000'): it will be accepted" in run(project, read)
    assert "It cost $5, said Ann" in project.read("seeds/decisions/rowledger_decisions.csv")


def test_decisions_are_listed_and_a_request_is_approved_as_printed(plant, tab, visit):
    made = cells(tab.locator("#decisions tbody tr"))
    assert [(what, line.split()[1], by, why) for _, what, line, by, why in made[:3]] == [
        ("Waived gross_kg is missing.", "LEFT", "Maria", "<i>To waive"),
        ("Accepted gross_kg is out of range.", "TAKEN", "Maria", "<i>To accept"),
        ("Repaired gross_kg from 2O000 to 20000", "MENDED", "Maria", "<i>To repair"),
    ]
    assert len(made) == 3 + len(RESTATED) + 1
    expect(tab.locator(".tasks li").first).to_contain_text("Maria asks to accept")
    expect(tab.locator("#queue .stacked tr", has_text="ASKED")).to_contain_text("Accepted by Maria: waits for approval")
    approve, reject = tab.locator("#decisions kbd").all_text_contents()
    assert "Rejected by Carla O'Neil" in run(plant, reject, "--dry-run")
    run(project := plant.copy(), approve)
    project.cli("undo", "tickets", "ticket=LEFT", "--by", "Maria", "--note", "Found")
    project.cli("report")
    tab = visit(project.read("report.html"))
    expect(tab.locator("#requests")).to_have_count(0)
    undo, approved, waived = cells(tab.locator("#decisions tbody tr"))[:3]
    assert (undo[1], approved[3]) == ("Undone recorded, not built", "Maria approved by Carla O'Neil")
    assert approved[1].startswith("Accepted recorded, not built") and waived[1].startswith("Waived undone since")


def test_every_change_of_a_restatement_and_an_adjustment_is_shown(tab):
    adjusted, restated = (cells(one.locator("tbody tr")) for one in tab.locator(".changes").all())
    assert ["T9-9-4", "2025-09", "net_kg", "11,413", "11,913", "+500"] in adjusted
    for day, ticket in enumerate(RESTATED, 1):
        assert [ticket, f"2025-09-0{day}", "net_kg", f"{11_303 + day:,}", f"{11_203 + day:,}", "-100"] in restated
    assert [row[-1] for row in restated if row[0] == "Total of 2025-09"] == ["-800", "-0.800"]
    assert sum(row[0] == "All of the day" and row[-1] == "-100" for row in restated) == len(RESTATED)


def test_the_open_items_of_a_match_are_listed_with_commands_that_run(plant, tab):
    items = tab.locator("#matches .listing tbody tr")
    assert [(row[0], row[2]) for row in cells(items)] == [
        ("2025-10-02", "50"),
        ("2025-10-03", "70"),
        ("2025-10-04", "-30"),
    ]
    explain, pair, waive = items.nth(1).locator("kbd").all_text_contents()
    assert "unmatched" in run(plant, explain)
    assert "differs by 40" in run(plant, pair, "--dry-run", OTHER_ID=items.nth(2).locator("code").text_content())
    assert "unmatched, waived" in run(plant, waive, "--dry-run")
    assert "Wrote 3 open items" in run(plant, tab.locator("#matches kbd").first.text_content())


def test_the_month_end_prints_with_no_text_over_text(tab, tmp_path):
    pages = printed_pages(tab, tmp_path / "page.pdf")
    assert overlapping(pages) == []
    for words in ("Waiting for approval", "Total of 2025-09", "No counterpart", "gross_kg from 2O000"):
        assert words in text_of(pages)


@pytest.mark.long
@pytest.mark.skipif(not WEIGHBRIDGE.exists(), reason="the real files are not at ../shared/data")
def test_the_real_weighbridge_is_filtered_exactly_and_prints_on_a_few_pages(project, visit, tmp_path):
    weight = {"type": "decimal(18,4)", "required": True, "min": 1, "max": 80000}
    columns = {"report_date": "date", "load_weight": weight, "dropoff_site": "text"}
    daily = {"grain": ["dropoff_site", "business_day"], "measures": {"loads": "count(*)"}}
    project.contract("loads", {"business_day": "report_date", "columns": columns, "reports": {"daily": daily}})
    project.load("loads", WEIGHBRIDGE)
    project.cli("run")
    with WEIGHBRIDGE.open(encoding="utf-8") as file:
        march = [row for row in csv.DictReader(file) if row["report_date"].startswith("2021-03")]
    sites = [row["dropoff_site"] for row in march if 1 <= float(row["load_weight"] or 0) <= 80000]
    tab = visit(project.read("report.html"))
    pages = printed_pages(tab, tmp_path / "page.pdf")
    assert (overlapping(pages), len(pages) <= 4) == ([], True)
    for site in ("MRF", "TDS - MRF"):
        assert choose(tab.locator(".report"), _period="2021-03", dropoff_site=site) == [[f"{sites.count(site):,}"]]
