"""What a build makes of files that are sent again, and of the decisions that are carried over to them."""

import re

import pytest

SEED = "seeds/decisions/rowledger_decisions.csv"
CONTRACT = """
key: [id]
on_change: latest
sequence_by: arrival
columns: {id: text, kg: {type: integer, required: true}, remark: text}
rules: {light: kg < 1000}
"""
HEADER = "id,kg,remark\n"
LINES = ["A,x,\n", "B,2000,\n", "C,30,\n", "D,4000,\n", "E,5,too,many\n", "F,y,\n"]


@pytest.mark.both_engines
def test_a_change_back_counts_and_carried_decisions_build_though_the_old_batch_never_was(project):
    def load(lines, *flags):
        said = project.load("loads", HEADER + "".join(lines), *flags, name="loads.csv").output
        return re.search(r"landed as batch (\w+)", said)[1]

    project.contract("loads", CONTRACT.replace("1000", "3000"))
    project.sync()
    for kg in (100, 150, 100):
        project.load("loads", f"{HEADER}P,{kg},\n", name="prices.csv")
    project.load("loads", HEADER + "".join(f"H{number},heavy,\n" for number in range(45)))
    old = load(LINES)
    typed = [
        ("repair", 2, "", '"{""kg"": ""1""}"'),
        ("repair", 2, "", '"{""remark"": ""+it\'s \\""null\\""\\n""}"'),
        ("waive", 3, "light", ""),  # The rule has been eased since, so nothing but the waiver holds this line.
        ("withdraw", 4, "", ""),
        ("accept", 5, "light", ""),
        ("repair", 6, "", '"{""id"": ""E"", ""kg"": ""5""}"'),
        ("repair", 7, "", '"{""kg"": ""6""}"'),
    ]
    rows = [
        f"loads,{decision},{old}-{line},,,{reason},{details},Tom,2025-11-0{day},Checked,\n"
        for day, (decision, line, reason, details) in enumerate(typed, 1)
    ]
    project.write(SEED, project.read(SEED) + "".join(rows))
    accepted = [("A", 1, '+it\'s "null"'), ("D", 4000, None), ("E", 5, None), ("F", 60, None), ("P", 100, None)]

    for lines in (["F,60,\n", *LINES[:5]], [*reversed(LINES[:5]), "F,60,\n"]):
        new = load(lines, "--replaces", "loads.csv", "--by", "Al")
        assert "hold: dropped_repair" in project.build(ok=False).output, "F is 60, and was repaired to 6"
        assert project.rows("select id, kg, remark from silver_loads order by id") == accepted
        held = f"select id, _decision, _decided_by from stg_loads where _batch_id = '{new}' and _outcome <> 'accepted'"
        assert sorted(project.rows(held)) == [("B", "waive", "Tom"), ("C", "withdraw", "Tom")]

    ids = project.column("select raw_row_id from stg_loads where _reason = 'invalid_kg'")
    told = project.cli("repair", "loads", *ids, f"{old}-7", "kg=1", "--by", "Tom", "--note", "Weighed").output
    assert told.count("repaired (kg='1')") == 46, "every recorded repair is printed"
    assert re.search(f"no longer withdrawn.* rowledger withdraw loads {old}-7\n", told)


def test_an_export_from_before_the_file_was_replaced_cannot_bring_its_lines_back(project):
    project.contract("loads", CONTRACT)
    project.load("loads", HEADER + "A,x,\n", name="loads.csv")
    project.build()
    project.cli("quarantine", "loads", "-o", "queue.csv")
    project.write("queue.csv", project.read("queue.csv").replace(",x,,", ",x,5,"))
    project.load("loads", HEADER + "A,7,\n", "--replaces", "loads.csv", "--by", "Al", name="loads.csv")
    recorded = project.read(SEED)
    told = project.cli("repair", "loads", "queue.csv", "--by", "Tom", "--note", "Weighed", ok=False).output
    assert "is a line of a file that has been replaced since" in told
    assert project.read(SEED) == recorded


def test_a_line_is_not_decided_while_its_file_waits_to_be_replaced(project):
    """The new file has a copy of the repair, which the undo would not reach."""
    keys = {"key": ["id"], "columns": {"id": "text", "kg": "integer"}}
    project.contract("loads", keys | {"approval": {"approvers": ["Carla"], "above": {"kg": 100}}})
    project.load("loads", "id,kg\nA,5\n", name="old.csv")
    project.build()
    signed, line = ("--by", "Tom", "--note", "why"), project.value("select raw_row_id from silver_loads")
    project.cli("repair", "loads", line, "kg=7", *signed)
    project.load("loads", "id,kg\nA,5\nB,1\n", "--replaces", "old.csv", *signed)
    recorded = project.read(SEED)
    assert "rowledger approve loads --reject" in project.cli("undo", "loads", line, *signed, ok=False).output
    assert project.read(SEED) == recorded
