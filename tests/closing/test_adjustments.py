"""Three month ends at a yard. A closed month stays as it was signed, and what comes later is booked in the open one."""

import json
import re
import shutil
import subprocess
import zipfile
from datetime import date
from decimal import Decimal

import openpyxl
import pyarrow.parquet as pq
import pytest

from closing.forging import forged
from closing.yard import INES, RECEIPTS, SEED, TOM, load, make, table
from rowledger import verify

MONTHLY = "select business_period, vendor, tickets, paid, tonnes, heaviest, _period_status"
MONTHLY += " from published_monthly order by 1, 2"
MATCHED = "select cast(business_day as string), _side, _status, records, amount from published_weights order by 1, 2, 3"
OCTOBER = [
    ("2025-10", "V1", 1, 50, Decimal("0.1"), 100, "closed"),
    ("2025-10", "V2", 1, 12240, 2, 2040, "closed"),
]
OCTOBER_PAIRS = [
    ("2025-10-02", "own", "agreed", 1, 100),
    ("2025-10-02", "theirs", "agreed", 1, 100),
    ("2025-10-20", "theirs", "within_tolerance", 1, 2040),
    ("2025-10-21", "own", "within_tolerance", 1, 2050),
]
TOGETHER = ("--with", "receipts", "--source-complete")


class Books:
    """A project, with what each step has said and published."""

    def __init__(self, project):
        self.project, self.said, self.monthly, self.matched = project, {}, {}, {}

    def run(self, step, *words, **options):
        self.said[step] = self.project.cli(*words, **options).output

    def approve(self, step, entity="tickets", **options):
        self.run(step, "approve", entity, "--by", "Carla", **options)

    def build(self, step, **options):
        self.said[step] = self.project.build(**options).output
        self.monthly[step], self.matched[step] = self.project.rows(MONTHLY), self.project.rows(MATCHED)


@pytest.fixture(scope="module")
def october(new_project):
    """From loaded files to the pack in four commands."""
    books = Books(make(new_project()))
    books.project.build()
    before = len(books.project.read(SEED))
    books.run("close", "close", "tickets", "2025-10", *TOGETHER, "--with", "invoices", *INES)
    books.approve("approve", "receipts")
    books.run("pack", "pack", "tickets", "2025-10", "-o", "october.zip")
    books.added = len(books.project.read(SEED)) - before
    return books


@pytest.fixture(scope="module")
def november(october):
    """A late ticket, a corrected price, a paid invoice, a renamed vendor and a tighter tolerance."""
    books = Books(project := october.project.copy())
    load(project, "tickets", "T4,2025-10-30 10:00,V3,FE,1060,Cy", name="late.csv")
    load(project, "invoices", "I1,2025-10-05,300,2025-11-04", "I2,2025-10-06,450,")
    load(project, "vendors", "V1,Acme Metals")
    project.contract("receipts", RECEIPTS.replace("amount: 20", "amount: 5"))
    books.build("unsigned changes")
    books.invoices = project.rows("select invoice, _reason from stg_invoices order by invoice, _arrived_at")
    books.run("accept", "accept", "tickets", "--reason", "period_closed", *TOM)
    books.approve("approve accept")
    books.run("price", "repair", "prices", "material=FE", "valid_from=2025-10-01", "price=0.60", *TOM)
    books.run("adjust", "adjust", "tickets", "--into", "2025-11", *INES)
    books.approve("approve adjustment")
    books.run("preview", "preview", "tickets", "--json")
    books.build("adjusted")
    books.run("close", "close", "tickets", "2025-11", *TOGETHER, *INES)
    books.approve("approve close")
    books.run("pack", "pack", "tickets", "2025-11", "-o", "november.zip")
    return books


@pytest.fixture(scope="module")
def december(november):
    """The ticket whose price was corrected is withdrawn, which also breaks a pair that both sides have signed."""
    books = Books(project := november.project.copy())
    books.run("withdraw", "withdraw", "tickets", "ticket=T1", *TOM)
    books.build("held", ok=False)
    books.run("closed day", "adjust", "tickets", "--into", "2025-11", *INES, ok=False)
    books.run("adjust", "adjust", "tickets", "--into", "2025-12", *INES)
    books.approve("approve")
    books.build("adjusted")
    books.run("pack", "pack", "tickets", "2025-10", "-o", "again.zip")
    assert project.rows("select sum(paid) from published_monthly") == project.rows("select sum(paid) from gold_monthly")
    return books


@pytest.mark.both_engines
def test_several_entities_close_with_one_signature_and_one_approval_and_add_little_to_the_decisions(october):
    assert october.said["close"].count("2025-10 is closed") == 3
    assert october.added < 10_000 and '""records""' not in october.project.read(SEED)
    assert "OK: tickets 2025-10 holds" in october.project.cli("verify", "october.zip").output


@pytest.mark.both_engines
def test_the_pack_has_the_rows_that_were_looked_up_and_the_control_totals(october):
    pack = october.project.root / "october.zip"
    assert [(row["material"], row["valid_from"], row["price"]) for row in table(pack, "lookups/rate.csv")] == [
        ("CU", "2025-01-01", "6.00"),
        ("FE", "2025-10-01", "0.50"),
    ]
    assert [row["name"] for row in table(pack, "lookups/who.csv")] == ["Acme", "Bolt 50%\tCo"]
    assert table(pack, "control_totals.csv") == [
        {"_source": "totals.csv", "business_period": "2025-10", "kg": "2140", "tickets": "2"}
    ]


@pytest.mark.both_engines
def test_what_is_not_signed_changes_with_no_hold(november):
    project = november.project
    assert november.monthly["unsigned changes"][:2] == OCTOBER
    assert november.matched["unsigned changes"][:4] == OCTOBER_PAIRS
    assert project.value("select vendor_name from silver_tickets where ticket = 'T1'") == "Acme Metals"
    assert november.invoices == [("I1", "superseded"), ("I1", None), ("I2", None), ("I2", "period_closed")]
    assert project.rows("select owed, _period_status from published_unpaid") == [(400, "open")]
    assert project.rows("select total, _period_status from published_invoiced") == [(700, "closed")]


@pytest.mark.both_engines
def test_a_late_ticket_and_a_corrected_price_are_booked_in_november_at_octobers_price(november):
    assert november.monthly["adjusted"] == [
        *OCTOBER,
        ("2025-11", "V1", 1, 140 + 10, Decimal("0.2"), 200, "open"),
        ("2025-11", "V3", 1, 636, Decimal("1.1"), None, "open"),
    ]
    project = november.project
    assert project.rows(
        "select ticket, _change, _adjusts, _booked_on, payable_before, payable_after"
        " from adjustments_tickets order by 1"
    ) == [
        ("T1", "changed", "2025-10", date(2025, 11, 1), 50, 60),
        ("T4", "added", "2025-10", date(2025, 11, 1), None, 636),
    ]
    assert project.rows("select cast(business_day as string), weight from published_daily order by 1") == [
        *(("2025-10-02", 100), ("2025-10-20", 2040), ("2025-11-01", 1060), ("2025-11-03", 200))
    ]
    weekdays = "select weekday, loads from {}_by_weekday order by 1"
    assert project.rows(weekdays.format("published")) == project.rows(weekdays.format("gold"))
    assert november.matched["adjusted"][:5] == [*OCTOBER_PAIRS, ("2025-11-01", "theirs", "unmatched", 1, 1060)]


def test_the_signer_and_the_approver_see_each_record_and_line(november):
    for step in ("adjust", "approve adjustment"):
        assert "2025-10-02 T1: payable 50.00 -> 60.00 (+10.00)" in november.said[step]
        assert "monthly, V3, 2025-10: tickets +1, paid +636.00, tonnes +1.1" in november.said[step]
        assert "are adjusted, and not heaviest" in november.said[step]
    assert "is T4 (late.csv, line 2): kg 1060" in november.said["approve accept"]
    assert "it moves 530.00 of payable" in november.said["approve accept"]
    (entity,) = json.loads(november.said["preview"])["entities"]
    assert (entity["held_by"], [one["booked_on"] for one in entity["adjustments"]]) == ([], ["2025-11-01"])
    assert {line["grain"]["business_period"] for line in entity["reports"][0]["lines"]} == {"2025-11"}


@pytest.mark.both_engines
def test_novembers_pack_has_the_adjustments_in_its_lines_and_its_bridge(november):
    pack = november.project.root / "november.zip"
    assert [(row["vendor"], row["paid"]) for row in table(pack, "published/monthly.csv")] == [
        ("V1", "150.00"),
        ("V3", "636.00"),
    ]
    assert [(row["_step"], row["paid"]) for row in table(pack, "bridge.csv")][-3:] == [
        *(("accepted", "140.00"), ("booked_in", "646.00"), ("published", "786.00"))
    ]
    assert [(row["_record"], row["_sign"], row["payable"]) for row in table(pack, "adjustments.csv")] == [
        *(("T1", "-1", "50.00"), ("T1", "1", "60.00"), ("T4", "1", "636.00"))
    ]
    assert "0.60" in [row["price"] for row in table(pack, "lookups/rate.csv")]


@pytest.mark.long
@pytest.mark.both_engines
def test_a_second_change_of_a_record_books_only_what_is_new(december):
    closed = [(*line[:-1], "closed") for line in december.monthly["held"]]
    assert "tickets: hold: closed_days_unchanged" in december.said["held"]
    assert "tickets is closed on 2025-11-01" in december.said["closed day"]
    assert december.monthly["adjusted"] == [*closed, ("2025-12", "V1", -1, -60, Decimal("-0.1"), None, "open")]
    assert closed[:2] == OCTOBER and closed[2][3] == 150


@pytest.mark.long
@pytest.mark.both_engines
def test_a_closed_pair_stays_as_signed_on_both_sides(december):
    assert december.matched["adjusted"] == [
        *december.matched["held"],
        ("2025-12-01", "own", "agreed", -1, -100),
        ("2025-12-01", "own", "unmatched", 1, 100),
        ("2025-12-01", "theirs", "agreed", -1, -100),
    ]
    assert december.matched["held"][:4] == OCTOBER_PAIRS


@pytest.mark.long
@pytest.mark.both_engines
def test_a_pack_has_the_same_bytes_whatever_came_since(october, december):
    assert (december.project.root / "again.zip").read_bytes() == (october.project.root / "october.zip").read_bytes()


@pytest.mark.long
def test_status_explain_and_export_know_of_adjustments(december):
    project = december.project
    (entity,) = json.loads(project.cli("status", "tickets", "--json").stdout)["entities"]
    paid = {
        one["period"]: {step["step"]: step["amounts"].get("paid") for step in one["steps"]} for one in entity["bridges"]
    }
    ends = {
        period: [Decimal(steps.get(step, 0)) for step in ("accepted", "booked_out", "booked_in", "published")]
        for period, steps in paid.items()
    }
    assert ends == {"2025-10": [12876, -586, 0, 12290], "2025-11": [140, 0, 646, 786], "2025-12": [0, 0, -60, -60]}
    assert entity["verdict"] == "PASS"
    assert (
        "is booked on 2025-11-01, which is closed"
        in project.cli("reopen", "tickets", "2025-10", *INES, ok=False).output
    )
    (line,) = json.loads(project.cli("explain", "tickets", "ticket=T1", "--json").stdout)["deliveries"]
    assert [(one["change"], one["booked_on"], one["values"]["payable"]["after"]) for one in line["adjustments"]] == [
        *(("changed", "2025-11-01", "60.00"), ("removed", "2025-12-01", None))
    ]
    assert "booked on 2025-11-01" in project.cli("explain", "tickets", "ticket=T4").output
    exported = project.cli("export", "monthly", "--period", "2025-11", "-o", "november.xlsx").output
    assert "2 records of 2025-10 changed after its close. That is booked on 2025-11-01" in exported


@pytest.mark.long
@pytest.mark.both_engines
def test_an_adjustment_in_a_closed_period_bars_reopening_and_several_months_are_restated_at_once(december):
    books = Books(project := december.project.copy())
    for command in (("reopen", "tickets", "2025-10"), ("close", "tickets", "2025-10", "--restate")):
        assert "is booked on 2025-11-01, which is closed" in project.cli(*command, *INES, ok=False).output
    signing = ("--restate", "--with", "receipts", "--carry-forward", "--acknowledge", "source_balance=T4 for T1")
    books.run("restate", "close", "tickets", "2025-10", "2025-11", *signing, *INES)
    books.approve("approve")
    books.build("restated")
    assert books.monthly["restated"] == [
        OCTOBER[1],
        ("2025-10", "V3", 1, 636, Decimal("1.1"), 1060, "closed"),
        ("2025-11", "V1", 1, 140, Decimal("0.2"), 200, "closed"),
    ]
    assert project.value("select count(*) from adjustments_tickets") == 0
    assert [line for line in books.matched["restated"] if line[3] < 0 or line[0] > "2025-11-03"] == []
    for step in ("restate", "approve"):
        assert "V1, 2025-10: monthly.tickets 1 -> none (-1); monthly.paid 50.00 -> none (-50.00)" in books.said[step]
        assert (
            "Total of 2025-11: monthly.tickets 2 -> 1 (-1); monthly.paid 786.00 -> 140.00 (-646.00)" in books.said[step]
        )
    assert "Ines acknowledged the difference from the control totals: T4 for T1" in books.said["restate"]
    project.cli("pack", "tickets", "2025-10", "-o", "restated.zip")
    changes = [
        row for row in table(project.root / "restated.zip", "restatements.csv") if row["figure"] == "monthly.paid"
    ]
    assert [(row["line"], row["before"], row["after"], row["approved_by"]) for row in changes[:3]] == [
        ("V1, 2025-10", "50.00", "", "Carla"),
        ("V3, 2025-10", "", "636.00", "Carla"),
        ("Total of 2025-10", "12290.00", "12876.00", "Carla"),
    ]


@pytest.mark.parametrize(
    ("name", "old", "new", "said"),
    [
        ("matches/weights.csv", b",200,agreed", b",201,agreed", "weights: the amount of"),
        ("matches/weights.csv", b",agreed,", b",within_tolerance,", "its amounts give agreed"),
        ("counterparts/weights.csv", b",200", b",201", "weights: the amount of"),
        ("adjustments.csv", b"636.00", b"663.00", "monthly: the adjustments of"),
        ("lookups/rate.csv", b"0.70", b"0.07", "lookups/rate.csv is not as it was sealed"),
        ("contract.yml", b"[Carla]", b"[Carla, Ines]", "contract.yml is not as it was sealed"),
        ("approvals.csv", b'""Carla""', b'""Fritz""', "Carla could not approve the request"),
        ("decisions.csv", b",Carla,", b",Fritz,", "the approval of the decision of"),
        ("manifest.json", b"sum(payable)", b"sum(payable * 1)", "the manifest's reports are not those of the seal"),
    ],
)
def test_verify_holds_matches_adjustments_and_approvals_against_their_sources(november, tmp_path, name, old, new, said):
    pack = november.project.root / "november.zip"
    holds, lines = verify.report(forged(pack, tmp_path / "forged.zip", name, lambda text, _: text.replace(old, new)))
    assert not holds and said in "\n".join(lines)


def test_a_pack_holds_against_its_seal_with_the_unsigned_values_erased(october, tmp_path):
    pack = october.project.root / "october.zip"
    for name, value in (("deliveries.csv", b"Acme"), ("deliveries.csv", b"Al"), ("lookups/who.csv", b"Acme")):
        pack = forged(
            pack,
            tmp_path / f"{len(list(tmp_path.iterdir()))}.zip",
            name,
            lambda text, _, value=value: text.replace(value, b""),
        )
    assert verify.report(pack)[0]
    (file,) = october.project.root.glob("landing/tickets.seals/*.parquet")
    rows = pq.read_table(file).to_pylist()
    assert not [row for row in rows if "Acme" in row["cells"]] and [row for row in rows if "Acme" in row["other_cells"]]


@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")
def test_each_sheet_of_a_small_close_prints_on_one_page_and_the_first_has_the_money(november, tmp_path):
    with zipfile.ZipFile(november.project.root / "november.zip") as pack:
        pack.extract("close.xlsx", tmp_path)
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    subprocess.run(["soffice", profile, "--headless", "--convert-to", "pdf", "close.xlsx"], cwd=tmp_path, check=True)
    book = openpyxl.load_workbook(tmp_path / "close.xlsx")
    assert len(re.findall(rb"/Type\s*/Page\b", (tmp_path / "close.pdf").read_bytes())) == len(book.sheetnames)
    assert ("Published", 2, 786, 1.3, 1260) in book.worksheets[0].values
    assert ("accept", "T4", "late.csv, line 2") in [row[:3] for row in book["Decisions"].values]
