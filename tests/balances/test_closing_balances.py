"""A stockpile and a bank account through three month ends. The story runs once, and the tests look at what it left."""

import json
from decimal import Decimal
from types import SimpleNamespace

import pytest
from closing.forging import forged
from closing.yard import INES, TOM, table
from support.project import REPOSITORY

from rowledger import verify

pytestmark = pytest.mark.both_engines

MOVES = """
    key: [entry]
    business_day: day
    columns: {entry: text, pile: text, day: date, kg: integer, driver: text}
    balances:
      stock: {by: [pile], change: kg, stated: {in: counts, closing: counted}, tolerance: 5}
"""
COUNTS = "{key: [pile, day], business_day: day, columns: {pile: text, day: date, counted: integer}}"
CASH = {"key": ["ref"], "business_day": "day", "columns": {"ref": "text", "day": "date", "amount": "decimal(9,2)"}}
MATCH = {"with": "bank", "amount": {"own": "amount", "theirs": "amount"}, "passes": [{"name": "ref", "by": ["ref"]}]}
LINES = "select pile, business_period, opening, increase, decrease, difference, closing from {} order by 1, 2"
DECLARED = ("--source-complete", *INES)


def moves(project, *lines):
    project.load("moves", "\n".join(["entry,pile,day,kg,driver", *(f"{line},Al" for line in lines), ""]))


def counts(project, *lines):
    project.load("counts", "\n".join(["pile,day,counted", *lines, ""]))


def status(project, entity):
    return json.loads(project.cli("status", entity, "--json", ok=None).stdout)["entities"][0]


def pack(project, entity, period, name="pack"):
    project.cli("pack", entity, period, "-o", path := project.root / f"{name}_{entity}_{period}.zip")
    return str(path)


@pytest.fixture(scope="module")
def story(new_project):
    project, seen = new_project(), SimpleNamespace()
    for entity, keys in {
        "moves": MOVES,
        "counts": COUNTS,
        "books": CASH | {"matches": {"cash": MATCH}},
        "bank": CASH,
    }.items():
        project.contract(entity, keys)
    moves(project, "M1,FE,2025-10-03,500", "M2,FE,2025-10-20,-200", "M3,FE,2025-11-04,-100")
    counts(project, "FE,2025-09-30,1000", "FE,2025-10-31,1400", "FE,2025-11-30,1297")
    for side in ("books", "bank"):
        project.load(side, REPOSITORY / f"tests/cases/files/cutoff_{side}.csv")
    project.load("books", "ref,day,amount\nC4,2025-11-20,70\nC5,2025-11-21,200\n")
    project.build()

    seen.refused = project.cli("close", "moves", "2025-10", *INES, ok=False).output
    project.cli("waive", "counts", "pile=FE", "day=2025-10-31", "--balance", "stock", *TOM)
    seen.october = project.cli("close", "moves", "2025-10", *INES).output
    seen.cut_off = project.cli("close", "books", "2025-10", *DECLARED).output
    project.cli("close", "books", "2025-11", "2025-12", "--carry-forward", *DECLARED)
    moves(project, "M4,FE,2025-10-28,100", "M5,CU,2025-10-29,30")
    project.build()
    seen.project, seen.signed = project, project.rows(LINES.format("published_stock"))
    seen.waived = project.rows("select difference, _settled, _decided_by from breaks_stock")

    project.cli("waive", "books", "ref=C4", "ref=C5", "--match", "cash", *INES)
    project.cli("accept", "moves", "--reason", "period_closed", *TOM)
    seen.preview = json.loads(project.cli("preview", "moves", "--json", ok=None).stdout)
    seen.adjusted = project.cli("adjust", "moves", "--into", "2025-11", *INES).output
    project.build()
    seen.uncounted = project.cli("close", "moves", "2025-11", *INES, ok=False).output
    project.cli("close", "moves", "2025-11", *DECLARED)
    seen.packs = {
        (entity, month): pack(project, entity, f"2025-{month}")
        for entity, months in {"moves": (10, 11), "books": (10, 11, 12)}.items()
        for month in months
    }
    return seen


def test_a_break_stops_a_close_until_it_is_waived_and_the_counts_then_show_it_complete(story):
    assert "balance_breaks:stock" in story.refused
    assert "stock CU has no stated balance for the start of 2025-11-01" in story.uncounted
    assert story.waived == [(100, "waived", "Tom")]
    assert "Complete by stated balances in stock." in story.october
    assert [row["_decided_by"] for row in table(story.packs["moves", 10], "breaks/stock.csv")] == ["Tom"]


def test_an_adjustment_moves_the_open_period_and_never_a_signed_one(story):
    project, (september, october, _) = story.project, story.signed
    assert october == ("FE", "2025-10", 1000, 500, 200, 100, 1400)
    assert "closed_balances_unchanged:stock" in json.dumps(story.preview)
    assert project.rows(LINES.format("published_stock")) == [
        ("CU", "2025-11", 0, 30, 0, 0, 30),
        *(september, october),
        ("FE", "2025-11", 1400, 100, 100, -103, 1297),
    ]
    assert ("FE", "2025-10", 1000, 600, 200, 0, 1400) in project.rows(LINES.format("balance_stock"))
    assert project.column("select business_period from published_stock where _period_status = 'closed'") == ["2025-10"]
    assert project.rows("select * from breaks_stock") == []
    assert "stock FE, for 2025-10: increase +100, difference -100" in story.adjusted


def test_a_pair_across_the_month_end_is_in_transit_and_an_open_item_is_in_every_later_period(story):
    rows = story.project.rows("select business_period, _side, _amount, _age_days, _status from reconciliation_cash")
    assert sorted(rows) == [
        ("2025-10", "own", 900, 1, "in_transit"),
        ("2025-11", "own", 70, 10, "unmatched"),
        ("2025-11", "own", 200, 9, "unmatched"),
        ("2025-12", "own", 70, 41, "unmatched"),
        ("2025-12", "own", 200, 40, "unmatched"),
    ]
    assert "books C2 of 2025-10-30 (900.00): in transit." in story.cut_off
    stages = {
        month: [(row["stage"], row["record"]) for row in table(story.packs["books", month], "reconciliation/cash.csv")]
        for month in (11, 12)
    }
    assert stages[11] == [
        *(("brought forward", "C2"), ("new", "C4"), ("new", "C5"), ("cleared", "C2")),
        *(("carried forward", "C4"), ("carried forward", "C5")),
    ]
    assert stages[12] == [
        (stage, record) for stage in ("brought forward", "carried forward") for record in ("C4", "C5")
    ]


def test_a_waived_gap_is_explained_and_not_agreed(story):
    agree = status(story.project, "books")["agree"]
    assert (agree["answer"], agree["matches"][0]["waived"]["by"]) == ("explained", ["Ines"])
    october = agree["matches"][0]["reconciliations"][0]
    assert (Decimal(october["own"]), Decimal(october["theirs"])) == (1000, 100)


def test_verify_follows_the_packs_and_finds_a_missing_or_swapped_month(story):
    packs = story.packs
    for entity in ("moves", "books"):
        story.project.cli("verify", *(path for (its, _), path in packs.items() if its == entity))
    assert not verify.report(packs["books", 10], packs["books", 12])[0]
    assert not verify.report(packs["moves", 11], packs["moves", 10])[0]
    assert not verify.report(packs["moves", 10], packs["books", 11])[0]


@pytest.mark.parametrize(
    ("entity", "file", "old", "new", "fault"),
    [
        ("moves", "balances/stock.csv", b",1000,500,200,100,", b",1000,600,200,0,", "increase is 100 more than"),
        ("moves", "movements/stock.csv", b",500,", b",600,", "the change of"),
        ("moves", "breaks/stock.csv", b",1400,100,", b",1400,10,", "is not listed"),
        ("books", "reconciliation/cash.csv", b",900.00,", b",90.00,", "the gap"),
    ],
)
def test_verify_works_the_figures_out_again(story, tmp_path, entity, file, old, new, fault):
    changed = forged(story.packs[entity, 10], tmp_path / "forged.zip", file, lambda text, _: text.replace(old, new))
    assert any(fault in line for line in verify.verify(changed).faults)


@pytest.mark.long
def test_a_restated_month_holds_the_next_and_its_pack_no_longer_leads_to_that_ones(story):
    project = story.project.copy()
    project.cli("reopen", "moves", "2025-10", "2025-11", *INES)
    project.build()
    project.cli("close", "moves", "2025-10", *DECLARED)
    holds, lines = verify.report(pack(project, "moves", "2025-10", "again"), story.packs["moves", 11])
    assert not holds
    assert "  the balance stock: the account ['CU'] ends with 30, and begins with 0" in lines
    project.cli("close", "moves", "2025-11", *DECLARED)
    project.cli("withdraw", "moves", "entry=M5", *TOM)
    assert "closed_balances_unchanged" in project.build(ok=False).output
    assert "stays HOLD" in project.cli("close", "moves", "2025-10", "--restate", *INES).output
    assert "2025-11: this would change its opening by -30" in project.build(ok=False).output
    assert not verify.report(pack(project, "moves", "2025-10"), pack(project, "moves", "2025-11"))[0]
    assert "cannot" in project.cli("adjust", "moves", "--into", "2025-10", *INES, ok=False).output
    project.cli("close", "moves", "2025-11", "--restate", *INES)
    project.build()
    assert verify.report(pack(project, "moves", "2025-10"), pack(project, "moves", "2025-11"))[0]


@pytest.mark.long
def test_a_first_count_after_a_close_is_a_break_and_a_changed_count_is_held(story):
    project = story.project.copy()
    counts(project, "CU,2025-12-31,50")
    project.build()
    assert project.rows("select pile, expected, stated from breaks_stock") == [("CU", 30, 50)]
    assert project.rows(LINES.format("published_stock"))[1] == ("CU", "2025-12", 30, 0, 0, 20, 50)
    project.cli("close", "moves", "2025-12", "--acknowledge", "balance_breaks", *DECLARED)
    project.cli("repair", "counts", "pile=FE", "day=2025-09-30", "counted=1002", *TOM)
    assert "opening by 2, difference by -2" in project.build(ok=False).output
    project.cli("adjust", "moves", "--into", "2026-01", *INES)
    project.build()
    lines = project.rows(LINES.format("published_stock"))
    assert [line[1:] for line in lines if line[0] == "FE"] == [
        ("2025-09", 1002, 0, 0, -2, 1000),
        ("2025-10", 1000, 500, 200, 100, 1400),
        ("2025-11", 1400, 100, 100, -103, 1297),
        ("2025-12", 1297, 0, 0, 0, 1297),
        ("2026-01", 1297, 0, 0, 0, 1297),
    ]
    assert project.column("select _settled from breaks_stock") == ["acknowledged"]
    assert status(project, "moves")["complete"]["answer"] == "no"


@pytest.mark.long
def test_a_hold_on_the_counts_publishes_no_balance_under_any_command(story):
    project = story.project.copy()
    project.contract("counts", COUNTS.replace("{key", "{quarantine: {hold_above: 0}, key"))
    before = project.rows(LINES.format("published_stock"))
    counts(project, "FE,2025-12-31,900", "CU,2025-12-31,x")
    for command in ("run", "build"):
        project.dbt(command, ok=False)
        assert project.rows(LINES.format("published_stock")) == before
    assert status(project, "moves")["verdict"] == "HOLD"


@pytest.mark.long
def test_a_break_that_an_adjustment_makes_in_a_closed_month_is_signed_with_the_next(story):
    project = story.project.copy()
    project.cli("repair", "moves", "entry=M3", "day=2025-12-01", *TOM)
    project.cli("adjust", "moves", "--into", "2025-12", *INES)
    project.build()
    assert "balance_breaks" in project.cli("close", "moves", "2025-12", *DECLARED, ok=False).output
    project.cli("waive", "counts", "pile=FE", "day=2025-11-30", "--balance", "stock", *TOM)
    project.cli("close", "moves", "2025-12", *DECLARED)
    december = pack(project, "moves", "2025-12")
    listed = [
        (row["business_day"], row["difference"], row["_decided_by"]) for row in table(december, "breaks/stock.csv")
    ]
    assert listed == [("2025-11-30", "-103", "Tom")]
    assert verify.report(story.packs["moves", 11], december)[0]


@pytest.mark.long
def test_a_month_that_no_longer_leads_to_a_signed_opening_stops_its_close_until_that_is_restated(story):
    project = story.project.copy()
    project.cli("close", "moves", "2026-01", *DECLARED)
    moves(project, "M6,FE,2025-12-05,250")
    assert (
        "2026-01, where its records give opening +250"
        in project.cli("adjust", "moves", "--into", "2026-02", *INES).output
    )
    project.build()
    refused = project.cli("close", "moves", "2025-12", *DECLARED, ok=False).output
    assert "stock FE ends 2025-12 with 1,547 by its records, and is published with 1,297" in refused
    project.cli("close", "moves", "2025-12", "2026-01", "--restate", *DECLARED)
    project.build()
    assert project.rows(LINES.format("published_stock"))[-2:] == [
        ("FE", "2025-12", 1297, 250, 0, 0, 1547),
        ("FE", "2026-01", 1547, 0, 0, 0, 1547),
    ]


@pytest.mark.long
def test_a_month_that_an_adjustment_skips_is_not_complete_and_a_booked_open_item_is_listed(story):
    project = story.project.copy()
    project.contract("moves", MOVES + "    approval: {approvers: [Carla], closes: false, above: {stock: 50}}")
    moves(project, "M6,CU,2025-11-30,40")
    counts(project, "CU,2025-12-31,70", "FE,2025-12-31,1297")
    project.load("books", "ref,day,amount\nC6,2025-11-20,5000\n")
    project.build()
    for entity in ("moves", "books"):
        project.cli("accept", entity, "--reason", "period_closed", *TOM)
        project.cli("adjust", entity, "--into", "2026-01", *INES)
    project.build()
    refused = project.cli("close", "moves", "2025-12", *DECLARED, ok=False).output
    assert "booked_later:stock: stock CU ends 2025-12 with 70 by its records, and is published with 30" in refused
    january = project.cli("close", "books", "2026-01", *DECLARED).output
    assert "books C6 of 2025-11-20 (5,000.00): still unmatched." in january
    for counted, waits in ((100, False), (200, True)):
        said = project.cli("repair", "counts", "pile=CU", "day=2025-12-31", f"counted={counted}", "--dry-run").output
        assert ("Once it is approved" in said) == waits
