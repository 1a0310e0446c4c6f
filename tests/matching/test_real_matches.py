"""The grid and the cancellations, in one build."""

import csv
import json

import pytest
from support.project import REPOSITORY

DATA = REPOSITORY.parent / "shared" / "data"
pytestmark = [pytest.mark.both_engines, pytest.mark.skipif(not DATA.exists(), reason="../shared/data is absent")]

FLOW = {"reporter": "text", "neighbour": "text", "hour_utc": "timestamp", "mw": "decimal(12,1)"}
LINE = {"line_id": "text", "stock_code": "text", "quantity": "integer", "invoice_date": "timestamp"}
LINE |= {"unit_price": "decimal(9,2)", "customer_id": "integer"}
TOLERANCE = {"amount": 1, "share": 0.01}
FLOWS = {"with": "side_b", "amount": {"own": "mw", "theirs": "-mw"}}
FLOWS["passes"] = [
    {"name": "by_hour", "by": {"reporter": "neighbour", "neighbour": "reporter", "hour_utc": "hour_utc"}}
]


def side_a(tolerance):
    return {"columns": FLOW, "matches": {"flows": FLOWS | {"tolerance": tolerance}}}


@pytest.fixture(scope="module")
def built(new_project):
    project = new_project()
    project.contract("side_a", side_a(TOLERANCE))
    for entity in ("side_b", "legs"):
        project.contract(entity, {"columns": FLOW})
    legs = {"with": "legs", "amount": {"own": "mw", "theirs": "mw"}, "tolerance": TOLERANCE}
    legs["passes"] = [{"name": "by_hour", "by": ["reporter", "hour_utc"], "group": "theirs"}]
    columns = {name: kind for name, kind in FLOW.items() if name != "neighbour"}
    project.contract("totals", {"columns": columns, "matches": {"sums": legs}})
    window = {"own": "invoice_date", "theirs": "invoice_date", "before": "14 days"}
    by = ["customer_id", "stock_code", "unit_price"]
    sales = {"with": "sales", "amount": {"own": "-quantity", "theirs": "quantity"}}
    sales["passes"] = [{"name": "recent", "by": by, "window": window, "must_agree": True}]
    project.contract("cancellations", {"key": ["line_id"], "columns": LINE, "matches": {"returns": sales}})
    project.contract("sales", {"key": ["line_id"], "columns": LINE})
    for entity, file in [
        *((name, name) for name in ("side_a", "side_b", "totals")),
        ("legs", "side_a"),
        ("legs", "side_b"),
    ]:
        project.load(entity, DATA / "grid" / f"{file}.csv")
    for entity in ("cancellations", "sales"):
        project.load(entity, DATA / "cancellations" / f"{entity}.csv")
    project.build()
    return project


def test_the_grid_one_to_one_explains_its_whole_gap(built):
    assert built.rows("""
        select
            _status, sum(case when _side = 'own' then records end), sum(case when _side = 'theirs' then records end),
            sum(case when _side = 'own' then amount else -amount end)
        from published_flows group by _status order by _status
    """) == [
        ("agreed", 22_403, 22_403, 0),
        ("differs", 7_863, 7_863, 1_119_762),
        ("unmatched", 758, 2_882, -114_820 - 1_500_200),
        ("within_tolerance", 3_900, 3_900, 1_247),
    ]


def test_totals_are_matched_with_the_sums_of_their_legs(built):
    counts = dict(built.rows("select _status, count(*) from match_sums where _side = 'own' group by _status"))
    assert counts == {"agreed": 12_439, "within_tolerance": 910, "differs": 1_258, "unmatched": 213}
    assert (
        built.value("""
        select count(*) from (
            select distinct reporter, hour_utc from match_sums join silver_legs using (raw_row_id)
            where _side = 'theirs' and _status = 'unmatched'
        ) as groups
    """)
        == 363
    )


def test_cancellations_with_no_shared_id_are_matched_line_by_line(built):
    found = built.rows("""
        select cancelled.line_id, coalesce(sale.line_id, own._status)
        from match_returns as own
        join silver_cancellations as cancelled on own._side = 'own' and own.raw_row_id = cancelled.raw_row_id
        left join match_returns as theirs on theirs._side = 'theirs' and own._match_id = theirs._match_id
        left join silver_sales as sale on theirs.raw_row_id = sale.raw_row_id
    """)
    with (DATA / "cancellations" / "expected.csv").open() as file:
        expected = {line: "unmatched" if what.startswith("no_") else what for line, what in list(csv.reader(file))[1:]}
    assert len(found) == 728 and dict(found) == expected


def test_a_preview_says_which_pairs_a_tolerance_moves(built):
    built.contract("side_a", side_a({}))
    (entity,) = json.loads(built.cli("preview", "side_a", "--json").stdout)["entities"]
    (match,) = entity["matches"]
    assert [(move["from"], move["to"], move["pairs"]) for move in match["moves"]] == [
        ("within_tolerance", "differs", 3_900)
    ]
    assert match["gap"]["before"] == match["gap"]["after"] == "-494011.0"
