"""Repair, waive, accept, withdraw and undo, from the command line and typed by hand."""

import csv
import io
import json

import pytest

SEED = "seeds/decisions/rowledger_decisions.csv"
CONTRACT = """
key: [id]
columns: {id: text, code: text, kg: {type: "decimal(9,2)", required: true}, remark: text}
rules: {light: kg < 1000}
business_rules: {coded: code is not null}
"""
FILE = """id,code,kg,remark
A,007,10,
B,,,=SUM(A1)
C,007,heavy,
D,007,20,too,many
E,007,2000,Zoë
F,007,3000,
A,007,11,
"""


@pytest.fixture(scope="module")
def built(new_project):
    project = new_project()
    project.contract("loads", CONTRACT)
    project.sync()
    project.load("loads", FILE, name="first.csv", arrived_at="2025-10-27T08:00:00Z")
    project.load("loads", "id,code,kg,remark\nZ,1,1,\n", name="wrong.csv")
    project.build()
    batch = project.value("select distinct _batch_id from bronze_loads where _source_file = 'first.csv'")
    project.ids = {name: f"{batch}-{line}" for line, name in enumerate(["A", "B", "C", "D", "E", "F", "A2"], 2)}
    return project


def decide(project, decision, *words, **options):
    words = [project.ids.get(word, word) for word in words]
    return project.cli(decision, "loads", *words, "--by", "Tom", "--note", "Checked", **options).output


def outcomes(project):
    names = {row_id: name for name, row_id in project.ids.items()}
    rows = project.rows("select raw_row_id, _reason, _decision from stg_loads")
    return {names.get(row_id, "Z"): (reason, decision) for row_id, reason, decision in rows}


def test_a_decision_that_cannot_apply_is_refused_with_each_reason_and_nothing_is_written(built):
    before = built.read(SEED)

    refusal = decide(built, "accept", "A", "C", "D", "E", "nobody", ok=False)
    assert f"accept {built.ids['A']}: the line is accepted, not quarantined." in refusal
    assert f"accept {built.ids['C']}: invalid_kg cannot be accepted" in refusal
    assert f"accept {built.ids['D']}: malformed_row cannot be accepted" in refusal
    assert "accept nobody: no delivery has that raw_row_id." in refusal
    assert "no column 'kgs'. Did you mean 'kg'?" in decide(built, "repair", "C", "kgs=1", ok=False)
    assert "Add --note" in built.cli("waive", "loads", built.ids["C"], ok=False).output
    assert "column=value" in decide(built, "repair", "C", ok=False)
    assert "in one way" in decide(built, "waive", "C", "--reason", "light", ok=False)
    assert built.read(SEED) == before


def test_the_queue_names_an_owner_a_deadline_and_a_keep_until_date_by_default(built):
    queue = json.loads(built.cli("quarantine", "loads", "--json", "--reason", "light", "--limit", "1").stdout)

    (first,) = queue["deliveries"]
    assert (queue["count"], first["line"], first["values"]["remark"]) == (2, 6, "Zoë")
    assert [first["owner"], first["due_at"], first["keep_until"]] == [
        "unassigned",
        "2025-11-03T08:00:00Z",
        "2026-10-27",
    ]


def test_decisions_build_on_unbuilt_ones_and_can_be_taken_back(built):
    project = built.copy()
    project.ids = built.ids

    # Through a spreadsheet that drops zeros and saves with semicolons, decimal commas and Windows-1252.
    rows = list(csv.DictReader(io.StringIO(project.cli("quarantine", "loads").stdout.removeprefix("\ufeff"))))
    assert rows[0]["remark"] == "'=SUM(A1)"
    edits = [{"fix_kg": "5000"}, {"fix_kg": "7,5"}, {"fix_id": "D", "fix_code": "8", "fix_kg": "20"}]
    edits += [{}, {}, {"_decision": "accept"}]
    text = io.StringIO()
    writer = csv.DictWriter(text, list(rows[0]), delimiter=";")
    writer.writeheader()
    writer.writerows(row | {"code": row["code"].lstrip("0")} | edit for row, edit in zip(rows, edits, strict=True))
    project.write("queue.csv", text.getvalue().encode("cp1252"))
    told = decide(project, "repair", "queue.csv")
    assert "(kg='5000', read as 5000.00): it will be quarantined as light." in told

    assert "despite light: it will be quarantined as coded." in decide(project, "accept", "B")
    assert "despite coded light: it will be accepted." in decide(project, "accept", "B")
    assert decide(project, "waive", "--reason", "light").count(" waived: ") == 2
    assert "(wrong.csv, 1 line) is withdrawn." in decide(project, "withdraw", "--batch", "wrong.csv")
    project.build()

    assert outcomes(project) == {
        "A": ("superseded", None),
        "A2": (None, "accept"),
        "B": (None, "accept"),
        "C": (None, "repair"),
        "D": (None, "repair"),
        "E": ("light", "waive"),
        "F": ("light", "waive"),
        "Z": ("withdrawn", "withdraw"),
    }
    assert project.rows("select id, code, cast(kg as double) from silver_loads order by id") == [
        ("A", "007", 11),
        ("B", None, 5000),
        ("C", "007", 7.5),
        ("D", "8", 20),
    ]

    decide(project, "undo", "A2", "B", "E")
    decide(project, "repair", "C", "kg=")
    project.build()

    reasons = [outcomes(project)[name][0] for name in ("A", "A2", "B", "C", "E")]
    assert reasons == [None, "key_conflict", "missing_kg", "missing_kg", "light"]
    assert project.column("select raw_row_id from quarantine_loads where _status = 'waived'") == [built.ids["F"]]
    attempts = f"select _attempt, _previous_attempt, _reason from ledger_loads where raw_row_id = '{built.ids['C']}'"
    assert sorted(project.rows(attempts)) == [(1, None, "invalid_kg"), (2, 1, None), (3, 2, "missing_kg")]


def test_rows_typed_by_hand_are_refused_by_the_build_with_their_reasons(built):
    project, ids = built.copy(), built.ids
    typed = {
        "waive,nobody,,,,": "no delivery has that raw_row_id",
        f"accept,{ids['C']},,,invalid_kg,": "invalid_kg cannot be accepted",
        f'repair,{ids["B"]},,,,"{{""kgs"": ""1""}}"': "details must be a JSON object",
        f"forgive,{ids['E']},,,,": "the decision must be",
        "withdraw,,nothing,,,": "it names no delivery and no batch",
        "close,,,2025-10-27,,": "the contract has no business_day",
    }
    project.write(SEED, project.read(SEED) + "".join(f"loads,{row},Tom,2025-11-01,Why,\n" for row in typed))

    output = project.build(ok=False).output

    assert [cause for cause in typed.values() if cause not in output] == []
    assert project.value("select count(*) from stg_loads where _decision is not null") == 0
