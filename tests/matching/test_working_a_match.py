"""The example's match, from its open items to a close, and what its check catches."""

import json
import re
import zipfile

import openpyxl
import pytest

pytestmark = pytest.mark.both_engines

NAME, SIGNED = "received_weights", ("--by", "Ines", "--note", "checked")
CLOSE = ("2025-11-03", "2025-11-04", "--source-complete", *SIGNED)
HEADER = "ticket_no,vendor_id,material,weighed_at,gross_kg,tare_kg\n"


@pytest.fixture(scope="module")
def built(new_project):
    project = new_project(example=True).with_only("weighing")
    project.output = project.build().output
    return project


def statuses(project):
    return dict(project.rows(f"select raw_row_id, _status from match_{NAME}"))


def test_the_example_has_each_status_and_says_why(built):
    assert (
        "received_weights: 13 records = 4 agreed + 2 within_tolerance + 2 differs + 3 ambiguous + 1 counterpart_held"
        " + 1 unmatched, gap 3380  PASS"
    ) in built.output
    (entity,) = json.loads(built.cli("status", "scale_tickets", "--json").stdout)["entities"]
    (match,) = entity["agree"]["matches"]
    assert (entity["agree"]["answer"], match["gap"], match["open"]["difference"]) == ("no", "3380", "3390")
    assert (match["open"]["items"], match["open"]["oldest"], match["current"]) == (6, "2025-11-03", True)

    told = " ".join(built.cli("explain", "erp_receipts", "entry_type=Purchase").stdout.split())
    assert re.search(r"by the pass by_ticket, with a difference of 1,000: [^.]* T703 2,060", told)
    assert re.search(r"Its candidates: [^.]* T705 accepted by_vendor 12,000 scale_tickets T706 accepted", told)
    assert re.search(r"counterpart_held [^.]*\. Its candidates: [^.]* T707 quarantined by_ticket", told)
    assert "The nearest is scale_tickets T704 in the pass by_vendor, but its vendor_id is V20, not V30" in told

    built.cli("match", NAME, "-o", "items.xlsx")
    rows = list(openpyxl.load_workbook(built.root / "items.xlsx").active.values)
    assert [(row[0], row[1], row[3], row[6]) for row in rows[1:3]] == [
        (1, "differs", "E503", 3060),
        (1, "differs", "T703", -2060),
    ]
    assert sum(row[6] for row in rows[1:]) == 3390


def test_decisions_overrule_the_passes_and_lapse_when_an_amount_changes(built):
    project = built.copy()
    assert "is quarantined as missing_tare_kg" in project.cli("pair", NAME, "E506", "T707", *SIGNED, ok=False).output
    assert (
        "erp_receipts E505 and scale_tickets T706: within_tolerance by -10."
        in project.cli("pair", NAME, "E505", "T706", *SIGNED).output
    )
    project.cli("unpair", NAME, "T701", *SIGNED)
    project.cli("waive", "scale_tickets", "T703", "--match", NAME, *SIGNED)
    project.build()
    decided = f"select raw_row_id, _status, _pass, _settled from match_{NAME}"
    decided += " where coalesce(_decision, _settled) is not null order by 1"
    assert project.rows(decided) == [
        ("E501", "unmatched", None, None),
        ("E503", "differs", "by_ticket", "waived"),
        ("E505", "within_tolerance", "manual", None),
        ("T701", "unmatched", None, None),
        ("T703", "differs", "by_ticket", "waived"),
        ("T706", "within_tolerance", "manual", None),
    ]
    project.cli("undo", "erp_receipts", "E501", "--match", NAME, *SIGNED)
    project.cli("repair", "scale_tickets", "T703", "T706", "tare_kg=7000", *SIGNED)
    output = project.build().output
    assert "The decision of Ines to pair erp_receipts E505 has lapsed: an amount has changed." in output
    assert (
        "The decision of Ines to waive erp_receipts E503 has lapsed: an amount or a counterpart has changed." in output
    )
    assert project.rows(decided) == []
    assert [statuses(project)[record] for record in ("E501", "E505", "T705", "T706")] == [*["agreed"] * 3, "unmatched"]


def test_a_close_keeps_its_pairs_and_carries_open_items_forward(built):
    project = built.copy()
    assert f"The match {NAME} has 6 open items" in project.cli("close", "erp_receipts", *CLOSE, ok=False).output
    output = project.cli("close", "erp_receipts", *CLOSE, "--carry-forward").output
    assert "4 pairs are kept, and 6 open items are carried forward" in output
    assert "Reopen its day first" in project.cli("unpair", NAME, "E504", *SIGNED, ok=False).output
    # A twin of T704, which E504 is paired with, and the ticket that E507 was waiting for.
    late = "T708,V20,COPPER,2025-11-03 17:00,8950,7100\nT780,V30,COPPER,2025-11-05 08:00,1900,1000\n"
    project.load("scale_tickets", HEADER + late)
    project.build()
    rows = project.rows(f"""
        select ticket_no, _status, _decision, _settled from match_{NAME} join silver_scale_tickets using (raw_row_id)
        where ticket_no in ('T703', 'T704', 'T708', 'T780') order by 1
    """)
    assert rows == [
        ("T703", "differs", "keep", "carried"),
        ("T704", "agreed", "keep", None),
        ("T708", "unmatched", None, None),
        ("T780", "agreed", None, None),
    ]
    project.cli("pack", "erp_receipts", "2025-11-03", "2025-11-04", "-o", "pack.zip")
    assert "the 9 items of the match received_weights" in project.cli("verify", "pack.zip").output
    carried = zipfile.ZipFile(project.root / "pack.zip").read(f"matches/{NAME}.csv").decode()
    assert "own,erp_receipts,E507,2025-11-04,900,unmatched,,carried forward" in carried
    project.cli("reopen", "erp_receipts", "2025-11-04", "2025-11-04", *SIGNED)
    project.cli("repair", "scale_tickets", "T701", "tare_kg=14000", *SIGNED)
    project.cli("pair", NAME, "E503", "T703", "T705", *SIGNED)
    published = project.rows(f"select * from published_{NAME} order by 1, 2, 3")
    held = project.build(ok=False).output
    assert "closed_pairs_unchanged" in held and "has erp_receipts E501 as agreed at 14200. It is now differs" in held
    assert project.rows(f"select * from published_{NAME} order by 1, 2, 3") == published
    assert project.column(f"select raw_row_id from match_{NAME} where _match_id = 'E503' order by 1") == [
        "E503",
        "T703",
        "T705",
    ]
    assert [statuses(project)[record] for record in ("E504", "T704")] == ["ambiguous", "ambiguous"]


@pytest.mark.dbt_1("reads dbt-core's log")
def test_match_balance_catches_a_lost_a_doubled_and_a_wrongly_paired_record(built):
    project = built.copy()
    table = f"match_{NAME}"
    project.execute(
        f"delete from {table} where raw_row_id = 'E507'",
        f"insert into {table} select * from {table} where raw_row_id = 'E506'",
        # These amounts agree, and the gap is still explained.
        f"update {table} set _match_id = 'E505', _pass = 'by_ticket', _status = 'agreed', _difference = 0"
        " where raw_row_id in ('E505', 'T705')",
    )
    before = project.rows(f"select * from published_{NAME} order by 1, 2, 3")
    output = project.dbt("run", "-s", f"published_{NAME}", ok=False).output
    assert set(re.findall(r"raw_row_id=(\w+)  side=\w+  problem=(lost|doubled|wrongly paired)", output)) >= {
        ("E507", "lost"),
        ("E506", "doubled"),
        ("E505", "wrongly paired"),
    }
    assert project.rows(f"select * from published_{NAME} order by 1, 2, 3") == before
    assert "fails match_balance" in project.cli("status", ok=False).output
    project.write(
        "models/own.sql", f"select _side, raw_row_id, _amount, _status, _match_id from {{{{ ref('{table}') }}}}"
    )
    sides = "own: \"ref('silver_erp_receipts')\", theirs: \"ref('silver_scale_tickets')\""
    arguments = f"{{{sides}, amount: {{own: quantity, theirs: gross_kg - tare_kg}}}}"
    project.write(
        "models/own.yml",
        f"models: [{{name: own, data_tests: [{{rowledger.match_balance: {{arguments: {arguments}}}}}]}}]",
    )
    assert "Got 3 results" in project.build("-s", "own", ok=False).output
    project.build()


def test_a_held_side_holds_the_summary_and_a_vast_pass_is_refused_by_name(project):
    columns = {"plant": "text", "kg": "integer"}
    match = {"with": "scale", "amount": {"own": "kg", "theirs": "kg"}, "tolerance": 1}
    matches = {
        "counted": match | {"passes": [{"name": "by_plant", "by": ["plant"]}]},
        "compared": match | {"passes": [{"name": "by_weight", "by": ["plant"], "must_agree": True}]},
    }
    project.contract("books", {"columns": columns, "matches": matches})
    project.contract("scale", {"columns": columns, "quarantine": {"hold_above": 0}})
    project.load("books", "plant,kg\n" + "P1,5\n" * 8_000)
    project.load("scale", "plant,kg\n" + "P1,5\n" * 8_000 + "P1,heavy\n")
    output = project.dbt("run", ok=False).output
    assert "matches.compared: the pass by_weight would compare too many records" in output
    assert "HOLD: counted, a match of scale, is not published" in output
    assert project.rows("select _status, count(*) from match_counted group by _status") == [("ambiguous", 16_000)]
    assert "published_counted" not in project.relations()
