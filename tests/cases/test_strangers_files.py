"""Small files with the faults of real exports, each taken through `new`, `load` and one build with no edit."""

import json
from datetime import date
from decimal import Decimal
from pathlib import Path
from unittest.mock import patch

import pytest
from loading.offline import read, run_in

FILES = Path(__file__).parent / "files"
SUMS = {
    "total_row": ("amount", 4, "200"),
    "subtotals": ("amount", 4, "200"),
    "table_total": ("amount", 3, "60.5"),
    "printed_list": ("amount_in_lc", 2, "950"),
    "short_rows_digits": ("amount", 47, "4711.75"),
    "dated_total": ("weight", 2, "1600"),
    "balance_footer": ("credit", 1, "700"),
    "footer_notes": ("amount", 3, "650"),
    "summary_first": ("amount", 3, "90"),
    "wrapped_cell": ("amount", 3, "29"),
    "tag_row": ("amount", 3, "400"),
    "spaced_sign": ("amount", 3, "1650"),
    "sign_spellings": ("amount", 5, "-3.30"),
    "mixed_marks": ("amount", 4, "599.50"),
    "quote_then_tab": ("amount", 3, "-1119.14"),
    "balances_above": ("out", 2, "30"),
    "no_header": ("column_4", 4, "-956.47"),
    "two_row_header": ("weight_gross", 12, "360000"),
    "envelope": ("amount", 3, "35.75"),
    "exponent": ("amount", 4, "12500019.80"),
    "float_noise": ("diff", 4, "6.13"),
}
QUARANTINED = {
    "point_thousands": {"ambiguous_betrag": 2},
    "year_first": {"ambiguous_datum": 3},
    "date_order": {"ambiguous_date": 2, "invalid_date": 1},
    "decimal_mark": {"ambiguous_kg": 2, "invalid_kg": 1},
    "formula_zero": {"invalid_amount": 3},
    "error_cell": {"invalid_amount": 1},
    "na_amount": {"invalid_amount": 1},
    "dated_total": {"total_line": 1},
    "balance_footer": {"invalid_date": 1},
    "footer_notes": {"invalid_date": 2},
    "summary_first": {"missing_posted": 1},
    "wrapped_cell": {"missing_date": 1},
    "tag_row": {"invalid_date": 1},
}
ROWS = {
    "percent_twin": ("sum(line_discount_pct), sum(line_discount)", [(15, 29)]),
    "vowel_signs": ("column_1, column_2, column_3", [(date(2025, 3, 14), "चावल", 40), (date(2025, 3, 15), "दाल", 60)]),
    "merged_down": ("site, sum(kg)", [("North", 600), ("South", 90)]),
    "equals_quote": ("account", [("00123",), ("00456",)]),
    "central_european": ("dodavatel", [("Dvořák a syn",), ("Łąka Żwir",), ("Řezník Třebíč",), ("Škvor Plzeň",)]),
    "letter_codes": ("tax_code", [("1",), ("T",), ("Y",)]),
}
FOUND = {
    "currency_mix": ("one_unit", "hold", "has amounts in $ and £ and ¥"),
    "currency_header": ("one_unit", "hold", "'Amount (¥)' is in ¥, and 'Amount (£)' of currency_header_1.csv was in £"),
    "percent_header": ("one_unit", "hold", "'VAT' of percent_header_1.csv has become 'VAT %'"),
    "look_alikes": ("look_alikes", "note", "'NORTH' and 'North'; 'Saint-André'".replace("é", "e\u0301")),
}


@pytest.fixture(scope="module")
def built(new_project):
    project, said = new_project(), {}
    for entity in {**SUMS, **QUARANTINED, **ROWS, **FOUND}:
        files, flags = sorted(FILES.glob(f"{entity}*")), ["--no-header"] * (entity == "no_header")
        with patch("rowledger.drafting.draft.sync"):  # dbt syncs them all at once.
            run_in(project.root, "new", entity, files[0], *flags)
        said[entity] = run_in(project.root, "load", entity, *files, *flags)
    project.dbt("run", "--select", "+tag:rowledger", ok=None)
    status = json.loads(project.cli("status", "--json", ok=False).stdout)["entities"]
    return project, said, {entity["entity"]: entity for entity in status}


@pytest.mark.parametrize("entity", SUMS)
def test_the_records_give_the_right_total(built, entity):
    column, records, total = SUMS[entity]
    assert built[0].rows(f'select count("{column}"), sum("{column}") from silver_{entity}') == [
        (records, Decimal(total))
    ]


@pytest.mark.parametrize("entity", QUARANTINED)
def test_a_value_in_doubt_is_quarantined_by_name(built, entity):
    assert dict(built[0].rows(f"select _reason, count(*) from quarantine_{entity} group by 1")) == QUARANTINED[entity]


@pytest.mark.parametrize("entity", ROWS)
def test_each_value_is_in_its_own_column_as_it_was_meant(built, entity):
    columns, rows = ROWS[entity]
    assert built[0].rows(f"select {columns} from silver_{entity} group by all order by all") == rows


@pytest.mark.parametrize("entity", FOUND)
def test_what_may_be_wrong_is_a_finding(built, entity):
    name, level, words = FOUND[entity]
    (finding,) = (one for one in built[2][entity]["findings"] if one["name"] == name)
    assert finding["level"] == level and words in finding["message"]


def test_no_other_file_is_held_and_load_says_what_one_file_shows(built):
    _, said, status = built
    held = {entity for entity, its in status.items() if its["verdict"] == "HOLD"}
    assert held == {entity for entity, (_, level, _) in FOUND.items() if level == "hold"}
    assert "hold: one_unit" in said["currency_mix"] and "note: look_alikes" in said["look_alikes"]


def test_status_says_that_the_lines_add_up_to_the_files_total(built):
    assert "The lines of 1 file add up to its own total." in built[2]["total_row"]["complete"]["summary"]
    assert built[0].column("select _reason from excluded_total_row") == ["total_line"]


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("no_header.csv", "--no-header"),
        ("fixed_width.txt", "fixed width"),
        ("second_header.csv", "line 23: a second header"),
    ],
)
def test_a_file_that_cannot_be_read_surely_is_refused_with_its_cause(built, name, cause):
    assert cause in built[0].cli("new", "refused", FILES / name, ok=False).output


def test_a_return_with_nothing_in_it_has_its_header_under_the_title():
    assert read((FILES / "nil_return.csv").read_bytes(), None)[1].header_line == 3
