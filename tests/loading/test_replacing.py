"""`load --replaces`: which batches count afterwards, and what becomes of the decisions on the old one."""

import json
import signal
from datetime import date, datetime

import pytest
from loading.offline import COLUMNS, workbook

from rowledger.decisions import seed, standing
from rowledger.decisions.seed import Decision

HEADER = "id,name,kg\n"


def land(offline, lines, *flags, name="in.csv", header=HEADER):
    """Load a file, and return the id of the last batch."""
    offline.said = offline.run("load", "loads", offline.write(name, header + lines), *flags)
    return offline.landed()[-1].name.split(".")[0]


def decide(offline, decision, row_id, by="Tom", reason=None, **values):
    made = Decision("loads", decision, row_id, reason=reason, details=values or None)
    seed.record(offline.project, [made], by=by, note=f"{by} checked")


def rows(offline):
    return standing.all_of(seed.read(offline.project), "loads")


def decided(offline, batch_id):
    """Return the standing decisions on a batch by line: a repair's values, or the decision's name."""
    return {
        row_id.partition("-")[2]: [json.loads(row["details"]) if row["details"] else row["decision"] for row in made]
        for row_id, made in standing.on_deliveries(rows(offline)).items()
        if row_id.startswith(batch_id)
    }


def counting(offline):
    withdrawn = standing.withdrawals(rows(offline))
    return [batch["kg"][0] for batch in offline.batches() if batch["_batch_id"][0] not in withdrawn]


@pytest.mark.parametrize("second", ["a.csv", "b.csv"])
def test_a_replacement_can_be_replaced_by_the_first_file_and_each_command_can_be_run_twice(offline, second):
    land(offline, "A,pin,1\n", name="a.csv")
    for kg, name, replaced in [("2", second, "a.csv"), ("1", "a.csv", second)] * 2:
        for _ in range(2):
            land(offline, f"A,pin,{kg}\n", "--replaces", replaced, name=name)
            assert counting(offline) == [kg]
    assert len(offline.landed()) == 5


def test_a_batch_is_not_replaced_a_second_time_while_its_replacement_counts(offline):
    first = land(offline, "A,pin,1\n", name="a.csv")
    land(offline, "A,pin,2\n", "--replaces", first, name="b.csv")
    last = land(offline, "A,pin,3\n", "--replaces", "b.csv", name="c.csv")
    assert offline.run("load", "loads", "a.csv", "b.csv").count("skipped") == 2
    assert offline.run("load", "loads", "a.csv", "c.csv").count("which is withdrawn and does not count") == 1
    assert "skipped" in offline.run("load", "loads", "b.csv", "--replaces", first)
    other = offline.write("d.csv", HEADER + "A,pin,4\n")
    assert f"Use --replaces {last}." in offline.run("load", "loads", other, "--replaces", first, code=1)
    assert counting(offline) == ["3"]


def test_standing_decisions_follow_their_lines_through_two_replacements(offline):
    offline.contract(COLUMNS | {"kg": {"type": "integer", "aliases": ["weight"]}})
    old = land(offline, "A,pin,x\nB,nut,0\nC,cog,9\nD,bad\nE,rod,y\nF,bar,z\nG,,7\n")
    decide(offline, "repair", f"{old}-2", name="undone")
    decide(offline, "undo", f"{old}-2")
    decide(offline, "repair", f"{old}-2", kg="1")
    decide(offline, "repair", f"{old}-2", by="Ines", name="peg")
    decide(offline, "waive", f"{old}-3", reason="key_conflict")
    decide(offline, "withdraw", f"{old}-4")
    decide(offline, "repair", f"{old}-5", id="D", kg="4")
    decide(offline, "repair", f"{old}-6", kg="5")
    decide(offline, "waive", f"{old}-7")
    decide(offline, "undo", f"{old}-7")
    decide(offline, "accept", f"{old}-8", reason="missing_name")
    lines, header = "7,G,,\nz,F,bar,\n6,E,rod,\nD,bad\n9,C,cog,\n0,B,nut,\nx,A,pin,new\n", "Weight,id,name,extra\n"
    expected = {
        "2": ["accept"],
        "5": [{"id": "D", "kg": "4"}],
        "6": ["withdraw"],
        "7": ["waive"],
        "8": [{"kg": "1"}, {"name": "peg"}],
    }

    new = land(offline, lines, "--replaces", "in.csv", "--by", "Al", header=header)
    assert decided(offline, new) == expected
    assert f"{old}-2 is now {new}-8: repair kg='1', name='peg' by Tom, Ines (Ines checked)" in offline.said
    assert (
        f"{old}-6: repair kg='5' by Tom (Tom checked) is not carried over: the line is changed or gone." in offline.said
    )
    assert f"To let it count: rowledger undo loads {new}-7" in offline.said

    last = land(offline, lines + "1,H,new,\n", "--replaces", "in.csv", header=header)
    assert (decided(offline, last), len(offline.batches()[-1].found("dropped_repair"))) == (expected, 1), (
        "E is still open"
    )
    made = standing.on_deliveries(rows(offline))
    assert [(row["decided_by"], row["note"]) for row in made[f"{last}-8"]] == [
        (row["decided_by"], f"{row['note']} (carried over from {old}-2, {row['decided_at']})")
        for row in made[f"{old}-2"]
    ]
    assert made[f"{last}-2"][0]["reason"] == "missing_name"


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [(2, 1, {}), (1, 2, {}), (2, 3, {}), (2, 2, {"3": ["withdraw"]})],
)
def test_of_identical_lines_no_copy_is_chosen_unless_there_are_as_many(offline, before, after, expected):
    old = land(offline, "A,pin,5\n" * before)
    decide(offline, "withdraw", f"{old}-2")
    new = land(offline, "B,nut,1\n" + "A,pin,5\n" * after, "--replaces", old)
    assert decided(offline, new) == expected
    assert (f"so no copy is chosen. See {new}-3" in offline.said) == (not expected)


def test_identical_lines_whose_order_counts_are_not_paired_once_they_have_moved(offline):
    offline.contract(COLUMNS, key=["id"], on_change="latest", sequence_by="arrival")
    old = land(offline, "A,pin,5\nA,pin,6\nA,pin,5\n")
    decide(offline, "withdraw", f"{old}-4")
    assert decided(offline, land(offline, "A,pin,6\nA,pin,5\nA,pin,5\n", "--replaces", old)) == {}
    assert "their order counts" in offline.said


@pytest.mark.parametrize(
    ("before", "after", "values", "keys", "is_carried"),
    [
        ("1.5;", "1,5;", {"kg": "1.250"}, {}, False),
        ("1.5;", "1,5;", {"kg": "12.5"}, {}, False),
        ("1;", "1,5;", {"kg": "1.250"}, {}, False),
        ("1;", "1.5;", {"kg": "1.250"}, {}, False),
        ("1;", "1.5;", {"kg": "1.25"}, {}, True),
        ("1;", "1.5;", {"kg": "1.250"}, {"decimal_mark": "."}, True),
        ("1.5;", "1,5;", {"kg": "12"}, {}, True),
        ("1.5;", "1,5;", {"kg": "1.250"}, {"decimal_mark": "."}, False),
        ("1;27/03/2025", "1;03/27/2025", {"day": "03/04/2025"}, {}, False),
        ("1;27/03/2025", "1;", {"day": "03/04/2025"}, {}, False),
        ("1;27/03/2025", "1;", {"day": "13/04/2025"}, {}, True),
        ("1;27/03/2025", "1;03/27/2025", {"day": "2025-04-03"}, {}, True),
        ("1.5;", "1,5;", {}, {}, False),
    ],
)
def test_a_decision_is_not_carried_into_a_file_that_reads_it_otherwise(
    offline, before, after, values, keys, is_carried
):
    offline.contract({"id": "text", "kg": "decimal(9,3)", "day": "date"}, **keys)
    old = land(offline, f"A;2.500;\nB;{before}\n", header="id;kg;day\n")
    decide(offline, "repair" if values else "accept", f"{old}-2", **values)
    new = land(offline, f"A;2.500;\nB;{after}\n", "--replaces", old, header="id;kg;day\n")
    assert (bool(decided(offline, new)), "otherwise, by its decimal mark" in offline.said) == (
        is_carried,
        not is_carried,
    )


def test_a_repair_of_a_typed_number_is_not_carried_into_a_file_with_a_decimal_comma(offline):
    old = offline.load(workbook(May=[["id", "name", "kg"], ["A", "pin", 5]]), name="in.xlsx")["_batch_id"][0]
    decide(offline, "repair", f"{old}-2", kg="1.250")
    assert decided(offline, land(offline, 'A,pin,5\nB,nut,"1,5"\n', "--replaces", old)) == {}


def test_records_that_share_a_line_keep_their_own_decisions(offline):
    old = land(offline, '[{"id": "A", "kg": 1}, {"id": "B", "kg": 2}]', header="")
    decide(offline, "waive", f"{old}-1-0000000002")
    new = land(offline, '[{"id": "C"}, {"id": "A", "kg": 1}, {"id": "B", "kg": 2}]', "--replaces", old, header="")
    assert decided(offline, new) == {"1-0000000003": ["waive"]}


def test_an_accept_is_not_carried_past_a_later_one_that_it_could_displace(offline):
    offline.contract(COLUMNS, key=["id"])
    old, other = land(offline, "A,pin,1\n"), land(offline, "A,pin,2\n", name="other.csv")
    decide(offline, "accept", f"{old}-2")
    decide(offline, "accept", f"{other}-2")
    assert decided(offline, land(offline, "A,pin,1\nB,nut,1\n", "--replaces", old)) == {}
    assert "accepted later" in offline.said


def test_a_withdrawn_line_that_comes_back_after_a_file_without_it_is_listed(offline):
    first = land(offline, "A,pin,1\nB,nut,2\n")
    decide(offline, "withdraw", f"{first}-3")
    second = land(offline, "A,pin,1\n", "--replaces", first)
    land(offline, "A,pin,1\nB,nut,2\n", "--replaces", second)
    assert (
        f"{first}-3: withdraw by Tom (Tom checked) is not carried over: it did not stand in batch {second}."
        in offline.said
    )


def test_the_decisions_on_a_damaged_batch_are_listed(offline):
    old = land(offline, "A,pin,1\n")
    decide(offline, "waive", f"{old}-2")
    offline.landed()[0].write_bytes(b"damaged")
    land(offline, "A,pin,1\n", "--replaces", old)
    assert f"{old}-2: waive by Tom (Tom checked) is not carried over: its landed file is damaged." in offline.said


@pytest.mark.parametrize("moment", ["seed.writing_whole", "landing.Folder.put", "loader.summary"])
def test_a_killed_replacement_counts_nothing_twice_and_is_finished_by_running_it_again(offline, moment):
    land(offline, "A,pin,1\nB,nut,5\n", name="a.csv")
    old = land(offline, "A,pin,2\nB,nut,5\n", "--replaces", "a.csv", name="b.csv")
    decide(offline, "withdraw", f"{old}-3")
    kill = "import os\nfrom rowledger.decisions import seed\nfrom rowledger.loading import landing, loader\n"
    command = ("load", "loads", "a.csv", "--replaces", "b.csv")
    load = offline.start(*command, before=f"{kill}{moment} = lambda *_: os.kill(os.getpid(), 9)")
    load.communicate()
    assert (load.returncode, len(counting(offline)) <= 1) == (-signal.SIGKILL, True)

    offline.run(*command)
    new = offline.landed()[-1].name.split(".")[0]
    decided = [row_id for row_id in standing.on_deliveries(rows(offline)) if row_id.startswith((old, new))]
    assert (counting(offline), decided) == (["1"], [f"{old}-3", f"{new}-3"])


@pytest.mark.parametrize(("reopened", "warned"), [([], True), ([1], True), ([1, 2], False)])
def test_replacing_a_batch_that_a_close_has_seen_warns_while_a_day_is_closed(offline, reopened, warned):
    batch = land(offline, "1,a,1\n")
    closes = [Decision("loads", "close", business_day=date(2025, 5, day)) for day in (1, 2)]
    seed.record(offline.project, [*closes, Decision("loads", "saw", batch_id=batch)], by="Ines", note="May")
    for day in reopened:
        seed.record(
            offline.project, [Decision("loads", "reopen", business_day=date(2025, 5, day))], by="Ines", note="Late"
        )
    land(offline, "1,a,2\n", "--replaces", batch)
    assert (f"a close has seen batch {batch}" in offline.said) == warned


@pytest.mark.parametrize("flags", [(), ("--arrived-at", "2025-10-09T00:00:00Z")])
def test_a_second_replacement_has_the_place_of_the_original_and_its_own_arrival(offline, flags):
    first = land(offline, "A,pin,1\n", "--arrived-at", "2025-10-06T00:00:00Z", name="monday.csv")
    land(offline, "A,pin,2\n", "--arrived-at", "2025-10-07T00:00:00Z", name="tuesday.csv")
    land(offline, "A,pin,8\n", "--replaces", land(offline, "A,pin,7\n", "--replaces", first), *flags)
    original, later, _, last = offline.batches()
    assert (last.notes["place"], datetime.fromisoformat(last.notes["ranked_at"])) == (first, original["_arrived_at"][0])
    assert last["_arrived_at"][0] > later["_arrived_at"][0]
