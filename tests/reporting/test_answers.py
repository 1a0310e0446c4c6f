"""How the warehouse's figures become the three answers."""

from decimal import Decimal

import pytest
from reporting import answers
from reporting.answers import check, found, measure, printed

from rowledger.contracts.sql.sums import only_sums
from rowledger.errors import UserError
from rowledger.explain.story import question, story_of
from rowledger.output.wording import number, percent
from rowledger.status.answers import status_of
from rowledger.status.bridge import as_json
from rowledger.status.held_back import held_back
from rowledger.status.render import show_status
from rowledger.warehouse.bridge import Bridge, Sums
from rowledger.warehouse.held_back import HeldMeasures
from rowledger.warehouse.status import Day
from rowledger.warehouse.story import StoryFacts


def one(entity, decisions=()):
    return answers.status({"loads": entity}, decisions)["entities"][0]


@pytest.mark.parametrize(
    ("given", "held", "share"),
    [
        ({}, "100", 0.25),
        ({"accepted": None, "both": 100}, "100", 1),
        ({"sums": False}, "100", None),
        ({"both": 395}, "100", None),
        ({"held": "1.01", "accepted": "3.01", "both": "4.01"}, "1.01", pytest.approx(0.252, abs=0.001)),
        ({"held": -100, "both": 200}, "-100", None),
        ({"held": -300, "both": 0}, "-300", None),
        ({"held": "Infinity", "both": "Infinity"}, "Infinity", None),
        ({"held": None, "both": 300, "without_amount": 2}, None, None),
        ({"held": 0, "both": 300, "without_amount": 2}, None, None),
        ({"held": None, "both": 300}, "0", 0),
    ],
)
def test_a_share_is_given_only_where_it_means_something(given, held, share):
    (told,) = held_back(HeldMeasures(2, [measure(**given)]), 2)["measures"]
    assert (told["held"], told["share"]) == (held, share)


@pytest.mark.parametrize(
    ("sql", "adds_up"),
    [
        ("count(*)", True),
        ("ROUND(SUM(kg * price / 2) / 1000, 2)", True),
        ("sum(kg) - coalesce(sum(tare), 0)", True),
        ("cast(sum(kg) filter (where site is distinct from 'max(') as decimal(9, 2))", True),
        ("1 / 2 + sum(kg)", True),
        ("max(kg)", False),
        ('max("sum(")', False),
        ("count(distinct truck)", False),
        ("sum(kg) / count(*)", False),
        ("sum(kg) * sum(price)", False),
        ("100 / (sum(kg))", False),
        ("greatest(sum(kg), 0)", False),
        ("sum(kg) + max(kg)", False),
    ],
)
def test_a_measure_adds_up_only_if_it_is_made_of_sums_and_counts(sql, adds_up):
    assert only_sums(sql) is adds_up


def test_an_amount_is_named_before_a_count_of_rows():
    measures = [measure(measure="n", counts_rows=True, held=300, accepted=100), measure()]
    assert held_back(HeldMeasures(2, measures), 2)["headline"] == "25.0% of kg"


def test_printed_figures_keep_every_digit_and_never_round_a_share_away():
    assert number("123456789012345678901234567890.1234") == "123,456,789,012,345,678,901,234,567,890.1234"
    assert [number(value) for value in ("219547.8790", "12.5000", "-1000", "1E+3")] == [
        "219,547.879",
        "12.50",
        "-1,000",
        "1,000",
    ]
    assert [percent(share) for share in (0, 1e-9, 0.1734, 0.99999, 1)] == ["0%", "<0.1%", "17.3%", ">99.9%", "100%"]


@pytest.mark.parametrize(
    ("totals", "every", "checks", "answer", "words"),
    [
        (False, None, [], "unknown", "would not show"),
        (False, None, [check("repeated_batch", 1, "June came twice.")], "unknown", "June came twice."),
        (True, None, [], "unknown", "did not get as far"),
        (True, None, [check("source_balance")], "yes", "control totals in kg by day"),
        (True, None, [check("source_balance", 3)], "no", "3 in all"),
        (True, None, [check("totals_unusable", 1, "no grain")], "unknown", "no grain"),
        (False, "month", [check("expected_periods")], "no_gaps", "whole is not known"),
        (False, "month", [check("expected_periods", 1, "May is missing.")], "no", "May is missing."),
    ],
)
def test_complete_is_yes_only_when_control_totals_were_checked_and_match(totals, every, checks, answer, words):
    complete = one(found(has_control_totals=totals, expect_every=every, checks=checks))["complete"]
    assert complete["answer"] == answer
    assert words in complete["summary"]


@pytest.mark.parametrize(
    ("days", "every", "is_advised"),
    [
        ([Day("2025-10-28", "open", 8, 2)], None, True),
        ([Day("2025-10-28", "open", 8, 2)], "day", False),
        (None, None, False),
    ],
)
def test_expect_every_is_advised_only_where_it_is_not_set_and_could_show_a_gap(days, every, is_advised):
    said = printed(show_status, answers.status({"loads": found(days=days, expect_every=every)}))
    assert ("expect_every" in said) is is_advised


@pytest.mark.parametrize(
    ("failed", "answer"), [("hold_above", "yes"), ("grain_balance:daily", "no"), ("built_whole", "unknown")]
)
def test_a_hold_is_not_always_a_failure_to_balance(failed, answer):
    entity = one(found(verdict="HOLD", checks=[check(failed, 1)]))
    assert (entity["verdict"], entity["balance"]["answer"]) == ("HOLD", answer)


@pytest.mark.parametrize(
    ("given", "kind"),
    [
        ({"landed": ["b2"]}, "batches_landed"),
        ({"uncopied": 3}, "source_ahead"),
        ({"behind": ["gold_daily"]}, "tables_behind"),
        ({"contract_changed": True}, "contract_changed"),
        ({"written_since": True}, "no_verdict"),
        ({"decisions": {"loads": [("waive", "b1-2")]}}, "decisions_recorded"),
    ],
)
def test_a_stale_pass_never_stands_alone(given, kind):
    status = answers.status({"loads": found(**given)})
    assert (status["current"], [cause["kind"] for cause in status["entities"][0]["stale"]]) == (False, [kind])
    shown = printed(show_status, status)
    assert "loads: PASS, but out of date" in shown
    assert "Run: dbt build" in shown


def test_an_entity_is_stale_when_one_that_it_reads_is():
    status = answers.status({"sites": found(landed=["b2"]), "loads": found(parents=["sites"])})
    assert [cause["kind"] for cause in status["entities"][1]["stale"]] == ["parents_stale"]


def test_a_contract_with_no_models_is_told_to_sync():
    status = status_of({"loads": answers.contract()}, {}, [])
    assert status["verdict"] is None
    assert "Run: rowledger sync && dbt build" in printed(show_status, status)


def test_users_text_is_neither_markup_nor_a_terminal_control():
    text = "[bold red]x[/nope] :smile: \x1b[2J\nloads: PASS"
    shown = printed(show_status, answers.status({"loads": found(text=text, checks=[check("one_unit", 1, text)])}))
    assert shown.count(r"[bold red]x[/nope] :smile: \x1b[2J") == 2 and r"\nloads: PASS" in shown


@pytest.mark.parametrize(
    ("words", "asked"),
    [
        (["b1-2"], "b1-2"),
        (["YWJj=="], "YWJj=="),
        (["raw_row_id=id=7"], "id=7"),
        (["ID= 007", "site=a=b"], {"id": "007", "site": "a=b"}),
    ],
)
def test_explain_takes_an_id_or_values(words, asked):
    assert question(answers.contract(), words) == asked


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["id=1", "sit=P1"], "Did you mean 'site'?"),
        (["sit=P1"], "Did you mean 'site'?"),
        (["id=1", "id=2"], "given twice"),
        (["b1", "b2"], "is no column=value"),
        (["7"], "no delivery '7'. To search by value: rowledger explain loads id=7"),
        (["id=7"], "No delivery of loads has id=7."),
    ],
)
def test_explain_says_what_is_wrong_with_a_question(words, message):
    nothing = StoryFacts("UTC", key=["id"])
    with pytest.raises(UserError) as error:
        story_of(answers.contract(), question(answers.contract(), words), nothing, [], {})
    assert message in str(error.value)


def test_a_bridges_note_shows_no_float_noise():
    undated = {"tonnes": Decimal(repr(0.1 + 0.2)), "tickets": Decimal(2), "cash": Decimal("12345678901234.125")}
    (note,) = as_json(Bridge("2025-10", Sums(undated_lines=2, undated=undated)))["notes"]
    assert note.endswith(": tonnes 0.30, tickets 2 and cash 12,345,678,901,234.125.")
