"""What is signed is what was seen, and stays so through approval, edits of the contract, and a lost seal."""

import hashlib
import json
import shutil
from decimal import Decimal

import pyarrow.parquet as pq
import pytest
from support.branches import on_two_branches

from closing.yard import INES, SEED, TOM, table

LOADS = """
    key: [ticket]
    business_day: day
    close: {periods: month}
    approval: {approvers: [Carla], above: {payable: 500}}
    columns: {ticket: text, day: date, vendor: text, item: text, lb: integer}
    lookups: {rate: {to: prices, by: {item: item}}}
    derived: {payable: lb * rate.price}
    reports:
      by_vendor: {grain: [vendor, business_period], measures: {weight: sum(lb), fee: "round(sum(payable) * 0.011, 0)"}}
"""
HEADER = "ticket,day,vendor,item,lb\n"
CLOSE = ("close", "loads", "2025-10", "--source-complete", *INES)
APPROVE = ("approve", "loads", "--by", "Carla")
LINES = "select business_period, vendor, weight, fee from published_by_vendor order by 1, 2"
OCTOBER = [("2025-10", "V1", 14_000, 77), ("2025-10", "V2", 30_000, 165)]


@pytest.fixture(scope="module")
def closed(new_project):
    """A ticket arrives while the close waits. It is asked for again, approved, packed and built."""
    project = new_project()
    project.contract("prices", {"key": ["item"], "columns": {"item": "text", "price": "decimal(9,3)"}})
    project.contract("loads", LOADS)
    project.load("prices", "item,price\nFE,0.50\n", name="prices.csv")
    project.load("loads", f"{HEADER}A,2025-10-02,V1,FE,10000\nB,2025-10-02,V1,FE,4000\n")
    project.build()
    project.cli(*CLOSE)
    project.load("loads", f"{HEADER}C,2025-10-02,V2,FE,30000\n")
    project.build()
    project.refusal = project.cli(*APPROVE, ok=False).output
    project.cli(*APPROVE, "--reject")
    project.cli(*CLOSE)
    project.cli(*APPROVE)
    project.cli("pack", "loads", "2025-10", "-o", "october.zip")
    project.build()
    return project


def holds(project):
    (entity,) = json.loads(project.cli("status", "loads", "--json", ok=None).stdout)["entities"]
    return [one["name"] for one in entity["findings"] if one["level"] == "hold"]


def test_a_close_that_has_come_out_otherwise_is_not_approved(closed):
    assert "loads has come out otherwise" in closed.refusal and "3 records" in closed.refusal
    assert closed.read(SEED).count(",approve,") == 1
    assert closed.rows(LINES) == OCTOBER


def test_a_decision_is_measured_on_all_that_it_reaches(closed):
    project = closed.copy()
    assert "approves" not in project.cli("repair", "prices", "item=FE", "price=0.51", "--dry-run").output
    said = project.cli("repair", "prices", "item=FE", "price=0.909", *TOM).output
    assert "until Carla approves it, since it moves 17,996.00 of payable in loads" in said
    assert "is FE (prices.csv, line 2): price was '0.50'" in project.cli("approve", "prices", "--list").output
    project.load("loads", f"{HEADER}D,2025-11-02,V2,FE,1000\n")
    assert "By now it moves 18,405.00" in project.cli("approve", "prices", "--by", "Carla", ok=False).output
    project.cli("approve", "prices", "--reject", "--by", "Tom")
    project.load("prices", "item,price\nFE,0.9\n", "--replaces", "prices.csv", *TOM, name="new.csv")
    assert "new.csv (1 line) replaces prices.csv (1 line" in project.cli("approve", "prices", "--list").output


def test_a_decision_is_measured_at_a_price_that_has_only_landed(closed):
    project = closed.copy()
    project.load("loads", f"{HEADER}D,2025-11-02,V2,CU,100\n")
    project.build()
    project.load("prices", "item,price\nCU,50\n")
    said = project.cli("repair", "loads", "ticket=D", "lb=200", *TOM).output
    assert "until Carla approves it, since it moves 5,000.00 of payable" in said


def test_nothing_that_is_added_later_enters_the_pack_and_the_table_alone_is_enough(closed):
    project = closed.copy()
    grown = LOADS.replace("weight: sum", "tickets: count(*), weight: sum").replace("[Carla]", "[Carla, Fritz]")
    project.contract("loads", grown)
    project.load("loads", "Month,lb\n2025-10,1\n", "--totals")
    shutil.rmtree(project.root / "landing/loads.seals")
    project.build()
    project.cli("pack", "loads", "2025-10", "-o", "again.zip")
    assert (project.root / "again.zip").read_bytes() == (closed.root / "october.zip").read_bytes()

    project.execute("update rowledger_seals set cells = replace(cells, '30000', '3000') where part = 'deliveries'")
    assert holds(project) == ["seals_whole"]
    assert "was changed in rowledger_seals" in project.cli("pack", "loads", "2025-10", "-o", "no.zip", ok=False).output
    project.execute("delete from rowledger_seals")
    assert "seals_whole: The seal of 2025-10-01 to 2025-10-31" in project.dbt("run", ok=False).output
    assert project.rows(LINES) == OCTOBER


def test_a_changed_file_is_a_hold_even_under_a_name_that_fits(closed):
    project = closed.copy()
    seal = json.loads(table(project.root / "october.zip", "decisions.csv")[0]["details"])["seal"]
    (file,) = project.root.glob(f"landing/loads.seals/{seal}.*")
    rows = pq.read_table(file)
    pq.write_table(rows.slice(1), file)
    assert holds(project) == ["seals_whole"]
    file.rename(file.with_name(file.name.replace(file.name.split(".")[1], hashlib.md5(file.read_bytes()).hexdigest())))
    project.execute("delete from rowledger_seals")
    assert holds(project) == ["seals_whole"]


def test_a_restatement_that_moves_weight_between_vendors_shows_each_line_and_the_total(closed):
    project = closed.copy()
    project.cli("repair", "loads", "ticket=B", "vendor=V2", *TOM)
    project.cli(*APPROVE)
    project.build(ok=False)
    signed, approved = project.cli(*CLOSE, "--restate").output, project.cli(*APPROVE).output
    for said in (signed, approved):
        assert "2025-10-02 B: vendor V1 -> V2" in said
        assert "V1, 2025-10: by_vendor.weight 14,000 -> 10,000 (-4,000)" in said
        assert "Total of 2025-10: by_vendor.weight 44,000 -> 44,000 (+0)" in said
    project.cli("pack", "loads", "2025-10", "-o", "restated.zip")
    changes = table(project.root / "restated.zip", "restatements.csv")
    assert [(row["line"], row["before"], row["after"]) for row in changes if not row["figure"].endswith("fee")] == [
        ("B", "V1", "V2"),
        ("V1, 2025-10", "14000", "10000"),
        ("V2, 2025-10", "30000", "34000"),
        ("Total of 2025-10", "44000", "44000"),
    ]


@pytest.mark.long
@pytest.mark.both_engines
def test_rounding_an_edited_measure_an_undo_and_a_later_report_all_add_up_to_gold(closed):
    project = closed.copy()
    alone = LOADS.replace("approvers: [Carla], above: {payable: 500}", "approvers: [Carla], closes: false")
    project.contract("loads", alone)
    # Alone, B's fee would go from 22 to 22. With A it goes from 77 to 78.
    project.cli("repair", "loads", "ticket=A", "lb=10045", *TOM)
    project.cli("repair", "loads", "ticket=B", "lb=4060", *TOM)
    project.cli("adjust", "loads", "--into", "2025-11", *INES)
    project.cli("undo", "loads", "ticket=A", *TOM)
    project.cli("adjust", "loads", "--into", "2025-11-20", *INES)
    project.build()
    assert project.rows(LINES) == [*OCTOBER, ("2025-11", "V1", 60, 0)]

    daily = "      daily: {grain: [business_day], measures: {money: sum(payable)}}\n"
    project.contract("loads", alone.replace("0.011", "0.022") + daily)
    assert "by_vendor, V2, 2025-10: fee +165" in project.cli("adjust", "loads", "--into", "2025-12", *INES).output
    project.build()
    lines = project.rows(LINES)
    assert lines[:2] == OCTOBER and lines[-1] == ("2025-12", "V2", 0, 165)
    assert sum(line[3] for line in lines) == project.value("select sum(fee) from gold_by_vendor") == 155 + 330
    assert project.column("select money from published_daily order by business_day") == [
        22_000,
        Decimal("52.5"),
        Decimal("-22.5"),
    ]

    project.cli("reopen", "loads", "2025-10", *INES)
    project.build()
    assert project.rows(LINES) == [("2025-10", "V1", 14_060, 155), ("2025-10", "V2", 30_000, 330)]


@pytest.mark.long
def test_a_change_that_two_branches_have_adjusted_is_booked_once(closed):
    project = closed.copy()
    project.contract("loads", LOADS.replace("above: {payable: 500}", "closes: false"))
    project.cli("repair", "loads", "ticket=B", "lb=5000", *TOM)
    on_two_branches(
        project,
        *(lambda into=into: project.cli("adjust", "loads", "--into", into, *INES) for into in ("2025-11", "2025-12")),
    )
    project.build()
    assert project.rows(LINES) == [*OCTOBER, ("2025-11", "V1", 1_000, 6)]


@pytest.mark.long
@pytest.mark.both_engines
def test_days_that_were_closed_one_by_one_make_a_pack_and_need_no_volume(project):
    project.env["ROWLEDGER_LANDING"] = project.env["DBT_ROWLEDGER_LANDING"] = None
    project.write("seeds/rows.csv", "id,day,kg\nA,2025-02-03,1\nB,2025-02-20,2\nC,2025-02-20,6\n")
    report = {"grain": ["business_period"], "measures": {"weight": "sum(kg)", "mean": "round(avg(kg), 1)"}}
    keys = {"from": "ref('rows')", "key": ["id"], "business_day": "day", "close": {"periods": "month"}}
    project.contract(
        "loads", keys | {"columns": {"id": "text", "day": "date", "kg": "integer"}, "reports": {"monthly": report}}
    )
    project.build()
    for days in (("2025-02-01", "2025-02-10"), ("2025-02-11", "2025-02-28")):
        project.cli("close", "loads", *days, "--source-complete", *INES)
    assert bool(list(project.root.glob("landing/loads.seals/*.parquet"))) == (project.engine == "duckdb")
    project.cli("repair", "loads", "id=A", "kg=4", *TOM)
    project.cli("adjust", "loads", "--into", "2025-03", *INES)
    project.build()
    assert project.rows("select business_period, weight, mean from published_monthly order by 1") == [
        ("2025-02", 9, 3),
        ("2025-03", 3, None),
    ]
    for days, line in ((("2025-02",), ("9", "3")), (("2025-02-15", "2025-02-21"), ("8", "4"))):
        project.cli("pack", "loads", *days, "-o", "pack.zip")
        (found,) = table(project.root / "pack.zip", "published/monthly.csv")
        assert (Decimal(found["weight"]), Decimal(found["mean"])) == tuple(map(Decimal, line))


@pytest.mark.long
@pytest.mark.both_engines
def test_no_later_edit_or_signature_changes_a_closed_line_in_silence(project):
    columns = {"id": "text", "day": "date", "kg": "integer", "wet": "integer"}
    keys = {"key": ["id"], "business_day": "day", "on_change": "latest", "sequence_by": "arrival", "columns": columns}
    measures, header = {"weight": "sum(kg)", "top": "max(kg)"}, "id,day,kg,wet\n"
    lines = "select business_period, weight, top, _period_status from published_fiscal order by 1"
    adjust = ("adjust", "loads", "--into", "P2", *INES)

    def edit(last_day=20, unsigned=(), **more):
        periods = f"P1,2025-01-01,2025-01-{last_day}\nP2,2025-01-{last_day + 1},2025-02-28\n"
        project.write("seeds/calendar.csv", f"period,first_day,last_day\n{periods}")
        reports = {"fiscal": {"grain": ["business_period"], "measures": measures | more}}
        project.contract(
            "loads", keys | {"close": {"periods": "ref('calendar')", "unsigned": list(unsigned)}, "reports": reports}
        )

    edit()
    project.load("loads", f"{header}A,2025-01-06,100,1\nB,2025-01-20,200,2\n", name="january.csv")
    project.build()
    project.cli("close", "loads", "P1", "--source-complete", *INES)
    project.load("loads", f"{header}A,2025-01-06,100,1\nB,2025-01-20,900,2\n", "--replaces", "january.csv", *TOM)
    assert "each has come again and is set aside" in project.cli(*adjust, ok=False).output
    project.build(ok=False)
    project.cli("accept", "loads", "--reason", "period_closed", *TOM)
    assert "1 changed record" in project.cli(*adjust).output
    project.build()
    project.cli("close", "loads", "2025-01-06", "--restate", *INES)
    edit(water="sum(wet)")
    project.build()
    signed = [("P1", 300, 200, "closed"), ("P2", 700, None, "open")]
    assert project.rows(lines) == signed

    project.load("loads", f"{header}A,2025-01-06,100,50\n")
    assert "fiscal.water came after the close" in project.cli(*adjust, ok=False).output
    edit(unsigned=["wet"], water="sum(wet)")
    project.build()
    assert project.rows(lines) == signed

    edit(25)
    assert "P1 was closed as 2025-01-01 to 2025-01-20" in project.build(ok=False).output
    assert "can only be restated" in project.cli(*adjust, ok=False).output
    project.cli("close", "loads", "P1", "--restate", "--source-complete", *INES)
    project.build()
    assert project.rows(lines) == [("P1", 1000, 900, "closed")]


@pytest.mark.long
def test_a_record_that_moves_between_closed_days_counts_once_in_its_month(closed):
    project = closed.copy()
    project.contract("loads", LOADS.replace("above: {payable: 500}", "closes: false"))
    project.load("loads", f"{HEADER}A,2025-11-05,V1,FE,10000\n")
    project.build()
    said = project.cli("accept", "loads", "--reason", "key_conflict", "--dry-run").output
    assert "touches closed days: 2025-10-02" in said
    project.cli("repair", "loads", "ticket=B", "day=2025-10-20", *TOM)
    project.cli("adjust", "loads", "--into", "2025-11", *INES)
    project.build()
    for command in (("close", "loads", "2025-10-20", "--restate"), ("reopen", "loads", "2025-10-20")):
        assert "has adjustments of 2025-10-02 too" in project.cli(*command, *INES, ok=False).output
    project.cli("waive", "loads", "--reason", "key_conflict", *TOM)
    project.build()
    project.cli("close", "loads", "2025-10-02", "2025-10-20", "--restate", *INES)
    project.build()
    assert project.rows(LINES) == OCTOBER
    project.cli("pack", "loads", "2025-10", "-o", "moved.zip")
    days = [(row["ticket"], row["business_day"]) for row in table(project.root / "moved.zip", "deliveries.csv")]
    assert sorted(days) == [("A", "2025-10-02"), ("B", "2025-10-20"), ("C", "2025-10-02")]


@pytest.mark.long
@pytest.mark.both_engines
def test_the_packs_add_up_for_lines_that_never_close_and_an_unsigned_value_takes_no_adjustment(project):
    columns = {"id": "text", "day": "date", "vendor": "text", "kg": "integer", "paid": "integer"}
    keys = {"key": ["id"], "business_day": "day", "on_change": "latest", "sequence_by": "arrival", "columns": columns}
    keys |= {"derived": {"dom": "day(business_day)"}, "close": {"periods": "month", "unsigned": ["paid"]}}
    grains = {"overall": [], "by_vendor": ["vendor"], "by_dom": ["dom"], "monthly": ["business_period"]}
    reports = {name: {"grain": grain, "measures": {"weight": "sum(kg)"}} for name, grain in grains.items()}
    header = "id,day,vendor,kg,paid\n"
    project.contract("loads", keys | {"reports": reports})
    project.load("loads", f"{header}A,2025-10-02,V1,100,\nB,2025-11-05,V2,30,\n")
    project.build()
    project.cli(*CLOSE)
    project.load("loads", f"{header}A,2025-10-02,V1,500,7\n")
    project.build()
    project.cli("accept", "loads", "--reason", "period_closed", *TOM)
    project.cli("adjust", "loads", "--into", "2025-11", *INES)
    project.build()
    assert project.rows("select dom, weight from published_by_dom order by 1") == [(2, 500), (5, 30)]
    project.cli("close", "loads", "2025-11", "--source-complete", *INES)
    parts = {name: [] for name in grains}
    for month in ("2025-10", "2025-11"):
        project.cli("pack", "loads", month, "-o", f"{month}.zip")
        project.cli("verify", f"{month}.zip")
        for name, own in parts.items():
            own.append(
                [" ".join(row.values()) for row in table(project.root / f"{month}.zip", f"published/{name}.csv")]
            )
        assert table(project.root / f"{month}.zip", "bridge.csv")[-1]["weight"] == parts["overall"][-1][0]
    assert parts == {
        "overall": [["100"], ["430"]],
        "by_vendor": [["V1 100"], ["V1 400", "V2 30"]],
        "by_dom": [["2 100"], ["2 400", "5 30"]],
        "monthly": [["2025-10 100"], ["2025-11 430"]],
    }

    reports["monthly"]["measures"] |= {"paid_sum": "coalesce(sum(paid), 0)", "paid_most": "max(paid)"}
    reports["monthly"]["measures"] |= {"paid_loads": "count(paid)"}
    project.contract("loads", keys | {"reports": reports})
    project.build()
    found = project.rows("select weight, paid_sum, paid_most, paid_loads from published_monthly order by 1")
    assert found == [(100, 7, 7, 1), (430, 0, None, 0)]

    for factor, passes in ((2, True), (3, False)):
        reports["monthly"]["measures"]["fee"] = f"sum(kg * {factor})"
        project.contract("loads", keys | {"reports": reports})
        assert ("hold: closed_days_unchanged" in project.build(ok=passes).output) != passes
        assert project.rows("select fee from published_monthly order by 1") == [(200,), (860,)]
    refused = project.cli("adjust", "loads", "--into", "2025-12", *INES, ok=False).output
    assert "monthly.fee came after the close" in refused
