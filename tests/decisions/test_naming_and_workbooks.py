"""Naming a line by its key, and what someone has typed into a workbook."""

import openpyxl
import pytest
from support.branches import DECISIONS

from rowledger.contracts.contract import read_spec
from rowledger.deciding.naming import named_lines, split_repair
from rowledger.errors import UserError
from rowledger.output.sheets import expect_sheet_file

SIGNED = ("--by", "Ines", "--note", "Checked")
LOADS = {"key": ["plant", "ticket"], "columns": {"plant": "text", "ticket": "integer", "kg": "integer"}}
HEADER = "plant,ticket,kg\n"


@pytest.mark.parametrize(
    ("words", "lines", "values"),
    [
        ("b-2 b-3 ticket=7", ["b-2", "b-3"], {"ticket": "7"}),
        ("x=1 kg=5", ["x=1"], {"kg": "5"}),
        ("plant=P1 ticket=7 kg=5", [{"plant": "P1", "ticket": "7"}], {"kg": "5"}),
        ("ticket=7 kg=5 plant=P2", [{"ticket": "7"}], {"kg": "5", "plant": "P2"}),
        ("plant=P1 ticket=7 ticket=8", [{"plant": "P1", "ticket": "7"}], {"ticket": "8"}),
        ("kg=x ticket=8", [{"kg": "x"}], {"ticket": "8"}),
    ],
)
def test_a_repair_names_its_line_first(words, lines, values):
    assert split_repair(words.split(), read_spec(LOADS), by_reason=False) == (lines, values)


def test_a_column_that_comes_again_names_the_next_line():
    words = ["plant=P1", "ticket=7", "plant=P2", "b-4", "ticket=9"]
    assert named_lines(words, read_spec(LOADS)) == [
        {"plant": "P1", "ticket": "7"},
        {"plant": "P2"},
        "b-4",
        {"ticket": "9"},
    ]


def test_the_placeholder_of_a_printed_command_is_no_value():
    with pytest.raises(UserError, match="in the place of VALUE"):
        split_repair(["b-2", "ticket=VALUE"], read_spec(LOADS), by_reason=False)


@pytest.fixture(scope="module")
def built(new_project):
    project = new_project()
    project.contract("loads", LOADS)
    project.load("loads", HEADER + "P1,1,10\nP1,1,11\nP2,1,x\nP2,2,y\nP2,3,z\nP2,4,5\nP2,4,5\n", name="first.csv")
    project.build()
    return project


def test_a_key_names_the_one_line_that_a_decision_can_be_about(built):
    project = built.copy()
    before = project.read(DECISIONS)
    assert "Several lines" in project.cli("withdraw", "loads", "plant=P1", "ticket=1", *SIGNED, ok=False).output
    assert "No line" in project.cli("waive", "loads", "ticket=9", *SIGNED, ok=False).output
    assert project.read(DECISIONS) == before
    for command in (
        "accept plant=P1 ticket=01",
        "repair plant=P2 ticket=1 kg=7",
        "waive ticket=2 ticket=3",
        "withdraw ticket=4",
    ):
        decision, *words = command.split()
        project.cli(decision, "loads", *words, *SIGNED)
    project.build()
    decided = project.rows("select _line, _decision from stg_loads where _decision is not null order by 1")
    assert decided == [(3, "accept"), (4, "repair"), (5, "waive"), (6, "waive"), (7, "withdraw")]


def fill_in(path, cells):
    workbook = openpyxl.load_workbook(path)
    headers = [cell.value for cell in workbook.active[1]]
    for row in workbook.active.iter_rows(min_row=2):
        for header, text in cells.get(row[headers.index("kg")].value, {}).items():
            row[headers.index(header)].value = text
    workbook.save(path)


def test_a_filled_workbook_is_kept_and_follows_its_unchanged_lines_into_a_replacement(built):
    def export(**options):
        return project.cli("quarantine", "loads", "-o", "queue.xlsx", **options)

    project = built.copy()
    workbook = project.root / "queue.xlsx"
    export()
    export()
    fill_in(workbook, {"x": {"fix_kg": "7"}, "y": {"_decision": "waive"}, "z": {"fix_kg": "9"}})
    filled = workbook.read_bytes()
    export(ok=False)
    with pytest.raises(UserError, match="export of the quarantine"):
        expect_sheet_file(workbook)
    assert workbook.read_bytes() == filled

    project.load("loads", HEADER + "P2,3,zz\nP2,2,y\nP2,1,x\nP1,1,10\n", "--replaces", "first.csv")
    project.build()
    assert (
        "-6 is a line of a file that has been replaced"
        in project.cli("repair", "loads", workbook, *SIGNED, ok=False).output
    )
    fill_in(workbook, {"z": {"fix_kg": None}})
    project.cli("repair", "loads", workbook, *SIGNED)
    export()
    project.build()
    assert project.column("select kg from silver_loads order by 1") == [7, 10]
    assert project.rows("select kg, _status from quarantine_loads order by 1") == [("y", "waived"), ("zz", "open")]


def test_an_export_is_not_written_over_a_column_or_a_note_that_is_not_recorded(built):
    def export(ok):
        before = path.read_bytes()
        project.cli("quarantine", "loads", "-o", path.name, ok=ok)
        assert (path.read_bytes() == before) != ok

    project = built.copy()
    path = project.root / "queue.xlsx"
    project.cli("quarantine", "loads", "-o", path.name)
    fill_in(path, {"y": {"_decision": "waive", "_note": "Lost"}})
    project.cli("repair", "loads", path.name, *SIGNED)
    recorded = path.read_bytes()

    fill_in(path, {"y": {"_note": "Found after all"}})
    export(ok=False)

    path.write_bytes(recorded)
    workbook = openpyxl.load_workbook(path)
    column = workbook.active.max_column + 1
    for row, text in enumerate(["fix_kgs", "7"], 1):
        workbook.active.cell(row, column, text)
    workbook.save(path)
    export(ok=False)

    path.write_bytes(recorded)
    export(ok=True)
