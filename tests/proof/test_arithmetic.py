"""No value stops an entity, passes a rule as infinity, or changes unnoticed."""

import json
from decimal import Decimal

import pytest

pytestmark = pytest.mark.both_engines

BARCODE = 5012345678900
SUMS = """
    columns: {id: text, qty: {type: integer, max: 1000}, price: integer, kg: integer, n: integer, code: text}
    derived:
      amount: qty * price
      guarded: case when n <> 0 then kg / n end
      fallback: coalesce(price, kg / n)
      hidden: case when id = 'hidden' then coalesce(kg / n, 0) end
      read: cast(code as double)
    exclude:
      tiny: case when id = 'exclude' then kg % n = 9 end
    rules:
      each_has_a_kg: id <> 'rule' or kg / n >= 1
      either: n = 0 or kg / n >= 0 or kg = 0
    reports:
      sums: {measures: {amount: sum(amount), ratio: sum(kg) / sum(n - n)}}
"""
ROWS = {
    "fine": ((2, 3, 4, 2, "1.5"), None),
    "guarded": ((1, 1, 4, 0, ""), None),
    "no price": ((1, "", 4, 2, ""), None),
    "barcode": ((BARCODE, BARCODE, 4, 2, ""), "out_of_range_qty"),
    "overflow": ((1000, 2**62, 4, 2, ""), "invalid_amount"),
    "rule": ((1, 1, 4, 0, ""), "each_has_a_kg"),
    "nan": ((1, "", 0, 0, ""), "invalid_fallback"),
    "hidden": ((1, 1, 4, 0, ""), "invalid_hidden"),
    "infinity": ((1, 1, 4, 2, "inf"), "invalid_read"),
    "no number": ((1, 1, 4, 2, "x"), "invalid_read"),
    "exclude": ((1, 1, 4, 0, ""), "invalid_tiny"),
}
MEANS = {"columns": {"kg": "integer", "n": "integer"}, "reports": {"means": {"measures": {"each": "sum(kg / n)"}}}}
ORDERS = """
    columns: {id: text}
    lookups:
      lines: {to: lines, by: {id: id}, measures: {units: sum(units), cents: sum(cents)}}
      rate: {to: rates, by: {id: id}}
    derived: {units: lines.units, cents: lines.cents}
    rules: {dear: rate.rate > 100}
"""
FEES = """
    columns: {id: text, kg: integer}
    lookups:
      line: {to: lines, by: {id: id}}
    derived: {tonnes: kg / 1000, fee: "round(tonnes * 3, 2)", looked_up: "round(line.share, 2)"}
    reports:
      fees: {measures: {fee: sum(fee), looked_up: sum(looked_up), once: "cast(sum(tonnes) * 3 as decimal(9, 2))"}}
"""


def rates(kind):
    return {"key": "id", "on_change": "latest", "sequence_by": "arrival", "columns": {"id": "text", "rate": kind}}


@pytest.fixture(scope="module")
def built(new_project):
    project = new_project()
    project.contract("sums", SUMS)
    project.contract("means", MEANS)
    project.contract(
        "lines",
        {
            "columns": {"id": "text", "units": "integer", "cents": "decimal(38,2)"},
            "derived": {"share": "units / 1000 * 1005"},
        },
    )
    project.contract("fees", FEES)
    project.contract("rates", rates("integer"))
    project.contract("orders", ORDERS)
    project.load("sums", [["id", "qty", "price", "kg", "n", "code"], *([id, *row] for id, (row, _) in ROWS.items())])
    project.load("means", "kg,n\n4,2\n4,0\n")
    project.load("lines", "id,units,cents\nA,0,1\nB,1,0\n")
    project.load("rates", "id,rate\nA,500\nB,500\nC,1200\n")
    project.load("fees", "id,kg\nB,145\nA,\n")
    project.load("orders", "id\nA\nB\nC\n")
    return project, project.build(ok=False).output


def test_what_cannot_be_worked_out_quarantines_its_delivery_by_name(built):
    project, output = built
    assert dict(project.rows("select id, _reason from stg_sums")) == {id: reason for id, (_, reason) in ROWS.items()}
    assert "sums: 11 = 3 accepted + 8 quarantined + 0 excluded  PASS" in output
    assert project.rows("select amount, ratio from published_sums") == [(7, None)]


def test_a_quotient_on_half_a_cent_is_rounded_up_through_derived_columns_lookups_and_measures(built):
    assert built[0].rows("select fee, looked_up, once from published_fees") == [(0.44, 1.01, Decimal("0.44"))]


def test_a_measure_that_cannot_take_a_record_holds_the_report_and_names_it(built):
    project, output = built
    culprit = project.value("select raw_row_id from silver_means where n = 0")
    assert f"raw_row_id={culprit}  problem=means.each overflows or divides by zero" in output
    assert "published_means" not in project.relations()


def test_an_accepted_record_that_feeds_null_into_a_measure_is_told_and_shown_in_status(built):
    project, output = built
    told = "1 accepted record has no value for sums.amount, which is sum(amount)"
    assert told in output
    (status,) = json.loads(project.cli("status", "sums", "--json").stdout)["entities"]
    assert told in status["held_back"]["summary"]


def test_a_looked_up_value_that_changes_to_one_with_the_same_hash_is_noticed(built):
    project = built[0].copy()
    project.load("lines", "id,units,cents\nA,-1,0\nB,0,-0.01\n")
    project.dbt("run", "--select", "bronze_lines+", "bronze_rates+")
    assert project.rows("select id, units, cents from silver_orders order by id") == [
        ("A", -1, 1),
        ("B", 1, Decimal("-0.01")),
        ("C", None, None),
    ]
    if project.engine == "duckdb":
        project.contract("rates", rates("decimal(9,2)"))
        project.load("rates", "id,rate\nC,12.00\n")
        project.dbt("run", "--select", "bronze_lines+", "bronze_rates+")
        assert project.rows("select id, _reason from quarantine_orders") == [("C", "dear")]
