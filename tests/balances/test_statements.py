"""Bank statements as they come: real ones, with a late line, with labelled balances, and newest first. One build."""

import csv
import json
from decimal import Decimal

import pytest
from support.project import REPOSITORY

DATA, CASES = REPOSITORY.parent / "shared/data/statements", REPOSITORY / "tests/cases/files"
pytestmark = pytest.mark.both_engines
real = pytest.mark.skipif(not DATA.exists(), reason="../shared/data is absent")

MONEY = "decimal(14,2)"
MT940 = {"account": "text", "statement": "text", "day": "date", "kind": "text"}
MT940 |= dict.fromkeys(("amount", "opening", "closing"), MONEY)
RUNNING = {"business_day": "date", "columns": {"date": "date", "text": "text", "amount": MONEY, "balance": MONEY}}
HEADER = "date,text,amount,balance\n"
LABELLED = "2025-10-01,Opening balance,,1000\n2025-10-02,Fuel,-40,960\n2025-10-31,Closing balance,,560\n"
NEWEST_FIRST = [("2025-10-02", "Sand", -100, 850), ("2025-10-02", "Bolts", -10, 950), ("2025-10-01", "Fuel", -40, 960)]
OWN_TABLE = """
models:
  - name: by_hand
    data_tests:
      - rowledger.roll_forward:
          name: own_roll_forward
          arguments: {detail: "ref('moves')", by: [pile], change: kg, day: moved_on}
          config: {severity: warn}
"""


def running(project, entity, **keys):
    balance = {f"of_{entity}": {"change": "amount", "stated": {"closing": "balance"}}}
    project.contract(entity, RUNNING | {"balances": balance} | keys)


@pytest.fixture(scope="module")
def built(new_project):
    project = new_project()
    for entity in ("many_accounts", "one_month", "without_one") if DATA.exists() else ():
        cash = {"by": ["account"], "change": "amount", "stated": {"opening": "opening", "closing": "closing"}}
        project.contract(entity, {"business_day": "day", "columns": MT940, "balances": {f"of_{entity}": cash}})
        with (DATA / f"{entity.replace('without_one', 'one_month')}.csv").open() as file:
            lines = [line for line in csv.DictReader(file) if entity != "without_one" or line["statement"] != "5/1"]
        project.load(entity, lines)
    running(project, "doubled", replays="line")
    running(project, "late", replays="line", ignore_for_replay=["balance"])
    for entity in ("doubled", "late"):
        for number in (1, 2):
            project.load(entity, CASES / f"late_line_{number}.csv")
    running(project, "labelled", reports={"spent": {"measures": {"amount": "sum(amount)"}}})
    project.load("labelled", HEADER + LABELLED + "2025-10-20,Rent,-400,x\n")
    running(project, "newest_first")
    records = [dict(zip(HEADER.strip().split(","), line, strict=True)) for line in NEWEST_FIRST]
    project.load("newest_first", json.dumps(records), name="page.json")
    moves = [(pile, f"2025-{month}-05", 10) for pile in "ABCDE" for month in ("09", "10", "11")]
    moves = [*moves[1:], moves[4]]
    project.write("seeds/moves.csv", "pile,moved_on,kg\n" + "".join("{},{},{}\n".format(*move) for move in moves))
    lines = [[pile, f"2025-{9 + n:02}", 10 * n, 10, 0, 0, 10 * n + 10] for pile in "ABCDE" for n in range(3)]
    lines[11][2:] = [25, 10, 0, 0, 35]
    values = ", ".join(str(tuple(line)) for line in lines if line[:2] != ["C", "2025-10"])
    columns = "pile, business_period, opening, increase, decrease, difference, closing"
    project.write("models/by_hand.sql", f"select * from (values {values}) as lines ({columns})")
    project.write("models/by_hand.yml", OWN_TABLE)
    project.build()
    return project, project.test_results()


def breaks(project, entity):
    return project.rows(f"select cast(business_day as string), expected, stated from breaks_of_{entity} order by 1, 2")


@real
@pytest.mark.parametrize(
    ("entity", "figures", "found"),
    [
        ("many_accounts", "20 -18966870.17 5188474.94 14457610.84 0 -28236006.07", []),
        ("one_month", "1 444.29 2828.90 2771.96 0 501.23", []),
        ("without_one", "1 444.29 1828.90 1970.41 198.45 501.23", [("2020-01-06", "379.29", "577.74")]),
    ],
)
def test_real_statements_give_their_answers(built, entity, figures, found):
    sums = "count(*), sum(opening), sum(increase), sum(decrease), sum(difference), sum(closing)"
    assert built[0].rows(f"select {sums} from published_of_{entity}") == [tuple(map(Decimal, figures.split()))]
    assert breaks(built[0], entity) == [(day, *map(Decimal, amounts)) for day, *amounts in found]


def test_a_late_line_that_changes_every_running_balance(built):
    project = built[0]
    assert breaks(project, "doubled") == [
        ("2025-10-02", 750, 950),
        ("2025-10-02", 940, 750),
        ("2025-10-03", 650, 850),
        ("2025-10-03", 750, 650),
    ]
    assert project.rows("select count(*), sum(amount) from silver_late") == [(5, -355)]
    assert project.rows("select opening, difference, closing from published_of_late") == [(1000, 0, 645)]
    assert breaks(project, "late") == []


def test_one_line_of_json_that_runs_backwards_is_taken_in_reverse(built):
    assert built[0].rows("select opening, difference, closing from published_of_newest_first") == [(1000, 0, 850)]
    assert breaks(built[0], "newest_first") == []


def test_a_labelled_balance_is_a_record_and_a_quarantined_line_explains_the_break(built):
    project = built[0]
    assert project.column("select text from silver_labelled order by date") == [
        "Opening balance",
        "Fuel",
        "Closing balance",
    ]
    status = {one["entity"]: one for one in json.loads(project.cli("status", "--json").stdout)["entities"]}
    (found,), held = (
        status["labelled"]["balances"][0]["breaks"],
        project.value("select raw_row_id from quarantine_labelled"),
    )
    assert (found["difference"], found["since"], found["explained_by"]) == ("-400.00", "2025-10-02", held)
    assert [one["name"] for one in status["labelled"]["findings"] if one["level"] != "note"] == [
        "balance_breaks:of_labelled"
    ]
    answers = {entity: one["complete"]["answer"] for entity, one in status.items()}
    assert answers == dict.fromkeys(answers, "yes") | dict.fromkeys(
        {"labelled", "doubled", "without_one"} & {*answers}, "no"
    )
    (story,) = json.loads(project.cli("explain", "labelled", held, "--json").stdout)["deliveries"]
    assert [(one["change"], [it["id"] for it in one["breaks"]]) for one in story["balances"]] == [
        ("-400.00", [found["id"]])
    ]


def test_the_generic_test_catches_a_lost_and_a_doubled_movement_a_missing_period_and_a_broken_chain(built):
    assert sorted(built[0].rows(built[1]["own_roll_forward"]["compiled_code"])) == [
        ("A", "2025-09", "increase is 10 and the records give 0"),
        ("B", "2025-10", "increase is 10 and the records give 20"),
        ("C", "2025-10", "the period is missing"),
        ("D", "2025-11", "opening is not the closing before it"),
    ]
