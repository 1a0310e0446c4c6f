"""`rowledger run` and `rowledger alert` from end to end, with a mail server and a webhook."""

import json
import os
import random
import re
import shutil
import signal
import subprocess
import sys
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path

import duckdb
import pytest
from running.channels import SECRET
from support.commands import plain_environment
from support.pages import blocks
from support.project import Project
from support.writes import After

TICKETS = """
key: id
columns:
  id: text
  kg: {type: integer, required: true, max: 9000}
  grade: {type: text, values: [A, B]}
quarantine: {owner: yard, owners: {unexpected_grade: lab}, fix_within_days: 3}
reports:
  weights: {grain: [grade], measures: {loads: count(*), heaviest: max(kg), net_kg: sum(kg)}}
"""
VENDORS = """
key: vendor
full_extract: true
columns: {vendor: text, terms: integer}
close: {expect_every: day}
quarantine: {owner: yard, fix_within_days: 30}
"""
HEADER = "id,kg,grade\n"
LIST = "vendor,terms\nACME,30\nZENITH,soon\n"


@pytest.fixture
def plant(project, mail, web):
    project.write(
        "dbt_project.yml", project.read("dbt_project.yml") + 'vars: {rowledger_alerts: {yard: YARD, "*": ALL}}\n'
    )
    project.env = {"YARD": mail.url("yard@example.com"), "ALL": web.url, "no_proxy": "*"}
    project.contract("tickets", TICKETS)
    (project.root / "inbox").mkdir()
    return project


def night(plant, code, *flags, **files):
    for name, content in files.items():
        plant.write(f"inbox/{name.replace('__', '/')}.csv", content)
    result = plant.cli("run", "--inbox", "inbox", "--settle", "0", *flags, ok=None)
    assert (result.code, result.stderr) == (code, ""), result
    return result.stdout


def ago(days):
    return datetime.now(UTC) - timedelta(days)


def titles(server):
    return [title.partition("] ")[2] for title, _ in server.take()]


@pytest.mark.both_engines
def test_three_nights(plant, mail, web):
    plant.contract("vendors", VENDORS)
    plant.load("vendors", LIST, name="list.csv", arrived_at=ago(5))
    plant.load("tickets", HEADER + "T0,9001,A\n", arrived_at=ago(4))
    said = night(
        plant,
        3,
        tickets__monday=HEADER + "T1,100,A\nTK2,9500,A\nTK2,9500,A\nT3,,B\nT4,70,WET\n",
        tickets__invoices="invoice,kg,grade\nI1,5,A\n",
        tickets__tons=HEADER + "T5,1.5,A\n",
    )
    assert "tickets: 7 = 1 accepted + 6 quarantined + 0 excluded  PASS" in said
    assert "1 = 0 accepted + 1 quarantined + 0 excluded. NO LINE WAS ACCEPTED" in said
    assert (said.count("No address for lab"), "weights" in plant.read("report.html")) == (1, True)
    assert "Refused, and not loaded: refused/invoices.csv" in plant.read("report.html")
    ((title, text),), ((_, everything),) = mail.take(), web.take()
    assert title == "[plant] Quarantine of tickets and vendors: 6 new, 1 overdue. 1 file refused. Late: vendors"
    assert "tickets: 5 new, 1 overdue; 18,501 net_kg held back, and 2 lines with no amount." in text
    assert "- out_of_range_kg: 3 new lines, 1 overdue since" in text
    assert "kg must be at most 9000. Correct it" in text
    assert "tickets: 6 new, 1 overdue; 18,571 net_kg held back" in everything
    assert "unexpected_grade" in everything and "unexpected_grade" not in text
    assert [value for value in ("TK2", "9500", "9,500", "WET", "ZENITH", "soon") if value in text + everything] == []

    # On a fresh machine, the warehouse alone knows what was sent. The same list again is no news, and is not late.
    (plant.root / "landing/alerts.default.json").unlink(missing_ok=True)
    (plant.root / "landing/alerts.databricks.json").unlink(missing_ok=True)
    plant.cli("repair", "tickets", "id=T3", "kg=50", "--note", "Weighed again", "--by", "Ann")
    mail.is_down = True
    said = night(plant, 2, vendors__list=LIST)
    assert "vendors/list.csv: skipped" in said and "The alert to yard was not delivered" in said
    assert "No address" not in said
    assert titles(web) == [
        "Quarantine of tickets: 1 resolved, 1 overdue; 18,571 net_kg held back, and 1 line with no amount. "
        "No longer late: vendors. Not delivered to yard"
    ]

    # A new list with the same fault is no news either.
    mail.is_down = False
    plant.contract("tickets", TICKETS.replace("fix_within_days: 3", "fix_within_days: 3, hold_above: 0.5"))
    answer = json.loads(night(plant, 1, "--json", vendors__list=LIST + "NOVA,10\n"))
    assert [(one["entity"], one["verdict"]) for one in answer["entities"]] == [("tickets", "HOLD"), ("vendors", "PASS")]
    assert (answer["verdict"], answer["failures"], answer["files"][0]["outcome"]) == ("HOLD", [], "loaded")
    assert titles(web) == ["HOLD on tickets"]
    ((title, text),) = mail.take()
    assert title.startswith("[plant] HOLD on tickets. Quarantine of tickets: 1 resolved, 1 overdue; 18,501 net_kg")
    assert title.endswith("No longer late: vendors") and "- hold_above, for monday.csv, " in text
    assert plant.cli("alert").stdout == "Nothing has changed since the last messages.\n"
    assert (mail.take(), web.take()) == ([], [])
    stored = [path for path in plant.root.rglob("*") if path.is_file() and SECRET.encode() in path.read_bytes()]
    assert stored == []


def test_a_run_that_fails_for_any_cause_says_so_once(plant, mail, web):
    settings = plant.read("dbt_project.yml")
    plant.write("dbt_project.yml", settings + "[")
    assert "dbt_project.yml" in night(plant, 2, tickets__monday=HEADER + "T1,100,A\n")
    assert titles(web) == ["The run failed"]
    night(plant, 2)
    assert web.take() == []
    plant.write("dbt_project.yml", settings)

    plant.contract("tickets", TICKETS + "colour: red")
    assert "unknown key 'colour'" in night(plant, 2)
    assert "The files for tickets could not be loaded." in web.take()[0][1]
    plant.contract("tickets", TICKETS)

    plant.write(
        "models/own.sql", "{{ config(materialized='table') }} select cast(id as int) from {{ ref('silver_tickets') }}"
    )
    said = night(plant, 2)
    assert "tickets: 1 = 1 accepted + 0 quarantined + 0 excluded  PASS" in said and "T1" in said
    ((_, text),) = web.take()
    assert "The build failed at own." in text and "T1" not in text

    (plant.root / "models/own.sql").unlink()
    night(plant, 0)
    assert (titles(web), mail.take()) == (["The run works again"], [])


@pytest.mark.long
def test_other_failures_and_holds(plant, web):
    assert "There is no folder nowhere" in plant.cli("run", "--inbox", "nowhere", ok=False).stdout
    assert "Did you mean 'tickets'?" in night(plant, 3, tikets__a=HEADER, tickets__a=HEADER + "T1,100,A\n")
    shutil.rmtree(plant.root / "inbox/tikets")
    assert titles(web) == ["The run failed", "The run works again. 1 file not loaded"]

    with duckdb.connect(plant.root / "warehouse.duckdb"):
        assert "open in another program" in night(plant, 2)
        night(plant, 2)
    assert "no target 'prod'" in night(plant, 2, "--target", "prod").replace("named ", "").replace("not have a", "no")
    assert titles(web) == ["The run failed"] * 2

    stopped = plant.start(
        "rowledger", "run", moment=After("bronze_tickets|rowledger_checks"), signal_number=signal.SIGTERM
    )
    assert stopped.wait().code == 2
    assert "It was stopped before its end." in web.take()[0][1]

    plant.write("models/wrong.sql", "select 'A' as grade, 1 as net_kg")
    gate = "gate(ref('wrong'), detail=ref('silver_tickets'), grain=['grade'], measures={'net_kg': 'sum(kg)'})"
    plant.write("models/signed.sql", "{{ rowledger.%s }}" % gate)  # noqa: UP031
    assert "signed: HOLD" in night(plant, 1)
    assert titles(web) == ["The run works again. HOLD on signed"]

    (plant.root / "models/signed.sql").unlink()
    plant.write("tests/fails.sql", "select 1 from {{ ref('wrong') }}")
    assert "The build failed at fails." in night(plant, 2)


@pytest.mark.long
def test_runs_that_are_killed_or_overlap_count_each_file_once(plant, mail):
    plant.contract("tickets", TICKETS.replace("key: id", "replays: batch"))
    night(plant, 0)
    chance = random.Random(1)
    for number in range(12):
        for part in range(3):
            plant.write(f"inbox/tickets/{number}-{part}.csv", HEADER + f"T{number}-{part},100,A\n")
        killed = plant.start("rowledger", "run", "--inbox", "inbox", "--settle", "0")
        time.sleep(chance.choice([0.5, 1, 8]) * chance.random() + 0.3)
        try:
            killed.send(signal.SIGKILL)
        except ProcessLookupError:
            killed.wait()
    plant.write("inbox/tickets/last.csv", HEADER + "T,9999,A\n")
    both = [plant.start("rowledger", "run", "--inbox", "inbox") for _ in range(2)]
    assert [one.wait().code for one in both] == [0, 0]
    assert (
        plant.value("select count(*) from bronze_tickets"),
        plant.value("select net_kg from published_weights"),
    ) == (37, 3600)
    assert len(list((plant.root / "inbox/done").iterdir())) == 37
    assert titles(mail) == ["Quarantine of tickets: 1 new; 9,999 net_kg held back"]


@pytest.mark.long
def test_the_manuals_backup_restores_the_figures_the_pack_and_what_was_sent(plant, mail):
    def shell(project, text):
        variables = plain_environment() | plant.env | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
        subprocess.run(["sh", "-ec", text], cwd=project.root, env=variables, check=True, capture_output=True)

    back_up, restore = (text for kind, text in blocks("docs/operations.md") if "backup.tgz" in text)
    plant.contract("tickets", TICKETS.replace("columns:", "business_day: day\ncolumns:\n  day: date"))
    night(plant, 0, tickets__a="id,day,kg,grade\nT1,2025-10-01,100,A\nT2,2025-10-02,,A\nT3,2025-11-01,9500,A\n")
    shell(plant, "git init -q; git add -A; git -c user.name=A -c user.email=a@example.com commit -qm A")
    plant.cli("repair", "tickets", "id=T2", "kg=50", "--note", "Weighed again", "--by", "Ann")
    night(plant, 0)
    plant.cli("close", "tickets", "2025-10", "--source-complete", "--note", "Done", "--by", "Ann")
    night(plant, 0)
    plant.cli("pack", "tickets", "2025-10", "-o", "pack.zip")
    shell(plant, f"{back_up}\ngit clone -q . ../clone")
    assert len(mail.take()) == 2

    clone = Project(plant.root.parent / "clone")
    shell(clone, restore)
    clone.cli("pack", "tickets", "2025-10", "-o", "pack.zip")
    assert (clone.root / "pack.zip").read_bytes() == (plant.root / "pack.zip").read_bytes()
    assert (clone.value("select net_kg from published_weights"), mail.take()) == (150, [])

    # With no warehouse, the landing folder alone knows what was sent.
    (clone.root / "warehouse.duckdb").unlink()
    shell(clone, "rowledger run")
    assert (clone.value("select net_kg from published_weights"), mail.take()) == (150, [])


@pytest.mark.long
def test_with_load_only_the_next_alert_tells_of_the_refused_file(plant, mail):
    night(plant, 3, "--load-only", tickets__a=HEADER + "T1,9500,A\n", tickets__b="%PDF-")
    assert (mail.take(), (plant.root / "warehouse.duckdb").exists()) == ([], False)
    plant.build()
    assert "1 file refused" in plant.cli("alert", "--dry-run").stdout
    plant.cli("alert")
    assert titles(mail) == ["Quarantine of tickets: 1 new; 9,500 net_kg held back. 1 file refused"]


@pytest.mark.long
def test_last_weeks_list_under_last_weeks_name_is_held_until_somebody_says_which_it_is(plant):
    plant.contract("vendors", VENDORS)
    plant.load("vendors", "vendor,terms\nACME,30\n", name="monday.csv")
    plant.load("vendors", "vendor,terms\nACME,60\n", name="tuesday.csv")
    said = night(plant, 1, vendors__monday="vendor,terms\nACME,30\n")
    (batch,) = re.findall(r"changed back: rowledger accept vendors --batch (\w+)", said)
    plant.cli("accept", "vendors", "--batch", batch, "--note", "Agreed anew", "--by", "Ann")
    night(plant, 0)
    assert plant.value("select terms from silver_vendors") == 30


@pytest.mark.long
def test_a_list_in_doubt_resolves_no_line_and_its_readers_and_a_gap_are_named(plant, mail):
    plant.contract("vendors", VENDORS)
    reader = {"lookups": {"v": {"to": "vendors", "by": {"vendor": "vendor"}}}, "derived": {"terms": "v.terms"}}
    dated = {"business_day": "day", "close": {"expect_every": "day", "ended": True}, "quarantine": {"owner": "yard"}}
    plant.contract(
        "tickets", {"key": "id", "columns": {"id": "text", "day": "date", "vendor": "text"}} | reader | dated
    )
    night(plant, 0, vendors__a=LIST, tickets__a="id,day,vendor\nA,2025-10-01,ACME\nB,2025-10-03,ACME\n")
    assert "tickets: 2025-10-02 is missing" in mail.take()[0][1]
    said = night(plant, 1, vendors__b="vendor,terms\n", tickets__b="id,day,vendor\nC,2025-10-02,ACME\n")
    assert "<>" not in said
    ((title, text),) = mail.take()
    assert (title, "- parents_pass, for vendors:" in text) == ("[plant] HOLD on tickets and vendors", True)
    plant.cli("withdraw", "vendors", "--batch", re.findall(r"--batch (\w+)", said)[0], "--note", "Cut", "--by", "Ann")
    night(plant, 0)
    assert titles(mail) == ["The HOLD is over for tickets and vendors. No open gap in tickets"]


@pytest.mark.long
def test_a_match_has_a_hold_of_its_own_which_the_owners_of_both_sides_hear_of(plant, mail):
    columns = {"key": "id", "business_day": "day", "columns": {"id": "text", "day": "date", "kg": "integer"}}
    match = {
        "weights": {
            "with": "receipts",
            "passes": [{"name": "by_id", "by": {"id": "id"}}],
            "amount": {"own": "kg", "theirs": "kg"},
        }
    }
    plant.contract("tickets", columns | {"matches": match, "quarantine": {"hold_above": 0.5}})
    plant.contract(
        "receipts", columns | {"on_change": "latest", "sequence_by": "arrival", "quarantine": {"owner": "yard"}}
    )
    night(plant, 0, tickets__a="id,day,kg\nA,2025-10-31,100\n", receipts__a="id,day,kg\nA,2025-11-01,100\n")
    plant.cli("close", "tickets", "2025-10", "--source-complete", "--note", "Done", "--by", "Ann")
    said = night(plant, 1, receipts__b="id,day,kg\nA,2025-11-01,80\n")
    assert (said.count("excluded  PASS"), titles(mail)) == (2, ["HOLD on the match weights"])
    plant.cli("withdraw", "receipts", "--batch", re.findall(r"as batch (\w+)", said)[0], "--note", "No", "--by", "Ann")
    said = night(plant, 1, tickets__b="id,day,kg\nB,2025-11-02,x\n")
    assert "weights: not published" in said
    assert "- parents_pass, for tickets:" in mail.take()[0][1]
