"""Each hold beside the case that looks like it and is none, and the ways in which it ends."""

import json
import re
from decimal import Decimal

import pytest

from rowledger.decisions.seed import Decision, record
from rowledger.project import Project

pytestmark = pytest.mark.both_engines

SIGNED = ("--by", "Ines", "--note", "Checked")
COLUMNS = {"id": "text", "what": "text", "amount": "decimal(9,2)"}
HEADER = "id,what,amount\n"
A, B, C = "A,ash,1000\n", "B,oak,5000\n", "C,elm,100\n"
KEYED = {"key": ["id"]}
LATEST = KEYED | {"on_change": "latest", "sequence_by": "arrival"}
# entity: (further keys, its files, the hold, its total once that is accepted)
CASES = {
    "overlap": ({}, {"a.csv": A + B, "b.csv": A + B + C}, "repeated_lines", 12_100),
    "same_bytes": ({}, {"a.csv": A + B, "b.csv": A + B}, None, 6_000),
    "by_line": ({"replays": "line"}, {"a.csv": A + B, "b.csv": A + B + C}, None, 6_100),
    "by_batch": ({"replays": "batch"}, {"a.csv": A + B, "b.csv": A + C}, None, 7_100),
    "zeros": (KEYED, {"a.csv": "0117,007,10\n0118,ash,5\n", "b.csv": "117,7,10\n119,ash,1\n"}, "respelt_lines", 26),
    "case": ({"replays": "line"}, {"a.csv": A + B, "b.csv": "A,ASH,1000\n" + B}, "respelt_lines", 7_000),
    "zeros_and_more": (KEYED, {"a.csv": "0117,12.10,10\n", "b.csv": "117,12.1,11\n"}, "respelt_lines", 21),
    "other_record": (KEYED, {"a.csv": "aB,ash,10\n01,oak,1\n1,oak,1\n", "b.csv": "Ab,ash,20\n"}, None, 32),
    "copied": (LATEST, {"p.csv": A, "q.csv": "A,ash,3000\n", "p (1).csv": A}, "old_copies", 1_000),
    "harmless_copy": (LATEST, {"p.csv": A, "q.csv": B, "p (1).csv": A}, None, 6_000),
    "missed": ({}, {"a.csv": A + C + ",Total,6100\n"}, "file_totals", 1_100),
    "explained": ({}, {"a.csv": A + "B,oak,5OOO\n" + C + ",Total,6100\n"}, None, 1_100),
    "rounded": ({}, {"a.csv": "A,ash,0.33\nB,oak,0.33\nC,elm,0.33\n,Total,1.00\n"}, None, Decimal("0.99")),
    "percent": ({}, {"a.csv": A, "b.csv": "id,what,amount %\nB,oak,20\n"}, "one_unit", 1_020),
    "signs": ({}, {"a.csv": "A,ash,£1\n", "b.csv": "B,oak,$2\n"}, "one_unit", 3),
    "one_sign": ({}, {"a.csv": "id,what,amount (£)\nA,ash,1\n", "b.csv": "B,oak,£2\nC,elm,3\n"}, None, 6),
    "allowed": ({"allow": ["one_unit"]}, {"a.csv": "A,ash,£10\nB,oak,$20\n"}, None, 30),
    "renamed": ({"exclude": {"void": "what = 'VOID'"}}, {"a.csv": "id,state,amount\nA,VOID,7\n"}, "absent_column", 7),
    "dated": ({}, {"a.csv": A + C + "Z,Total,6100\n"}, None, 1_100),
    "unread_column": ({}, {"a.csv": "id,amount\nA,7\n"}, None, 7),
}


def findings(project):
    status = json.loads(project.cli("status", "--json", ok=None).stdout)
    return {one["entity"]: {finding["name"]: finding for finding in one["findings"]} for one in status["entities"]}


def holds(found):
    return [name for name, finding in found.items() if finding["level"] == "hold"]


@pytest.fixture(scope="module")
def slipped(new_project):
    project, batches = new_project(), {}
    for entity, (keys, *_) in CASES.items():
        report = {entity: {"grain": [], "measures": {"total": "sum(amount)"}}}
        project.contract(entity, {"columns": COLUMNS, "reports": report} | keys)
    for entity, (_, files, *_) in CASES.items():
        for name, text in files.items():
            said = project.load(entity, text if text.startswith("id,") else HEADER + text, name=name).output
            batches[entity] = re.search(r"as batch (\w+)", said)[1]
    previewed = json.loads(project.cli("preview", "--json").stdout)["entities"]
    project.build(ok=False)
    return project, batches, findings(project), {one["entity"]: one["held_by"] for one in previewed}


@pytest.mark.parametrize("entity", CASES)
def test_only_the_slip_is_held_and_the_preview_said_so(slipped, entity):
    project, _, found, previewed = slipped
    *_, hold, total = CASES[entity]
    assert holds(found[entity]) == previewed[entity] == [hold] * bool(hold)
    if hold:
        assert f"published_{entity}" not in project.relations()
    else:
        assert project.value(f"select total from published_{entity}") == total


def test_a_message_names_the_file_the_amounts_and_the_command(slipped):
    _, batches, found, _ = slipped
    said = {"overlap": ["b.csv", "a.csv", "6,000"], "missed": ["a.csv", "6100", "1,100"], "zeros": ["'117' for '0117'"]}
    for entity, words in said.items():
        finding = found[entity][CASES[entity][2]]
        assert [word for word in words if word not in finding["message"]] == []
        assert f"rowledger accept {entity} --batch {batches[entity]}" in finding["cure"]


def test_what_is_allowed_is_a_note(slipped):
    assert slipped[2]["allowed"]["one_unit"]["level"] == "note"


@pytest.mark.long
def test_an_accept_ends_what_it_saw_and_a_files_total_is_asked_again_after_a_repair_or_a_waiver(slipped):
    project, batches = slipped[0].copy(), slipped[1]
    held = [entity for entity, case in CASES.items() if case[2]]
    for entity in held:
        assert CASES[entity][2] in project.cli("accept", entity, "--batch", batches[entity], *SIGNED).output
    assert "has no open finding" in project.cli("accept", "rounded", "--batch", "a.csv", *SIGNED, ok=False).output
    project.cli("repair", "explained", f"{batches['explained']}-3", "amount=500", *SIGNED)
    project.cli("waive", "dated", f"{batches['dated']}-4", *SIGNED)
    project.build(ok=False)
    verdicts = project.rows("select entity, max_by(coalesce(held_by, ''), finished_at) from rowledger_runs group by 1")
    assert {entity: by for entity, by in verdicts if by} == {"explained": "file_totals", "dated": "file_totals"}
    for entity in held:
        assert project.value(f"select total from published_{entity}") == CASES[entity][3]


def test_the_proof_cannot_be_allowed(project):
    project.contract("loads", {"columns": COLUMNS, "allow": ["grain_balance"]})
    assert "grain_balance cannot be allowed" in project.sync(ok=False).output


def test_a_parents_file_that_lacks_the_price_is_held(project):
    project.contract("prices", {"key": ["what"], "columns": {"what": "text", "since": "date", "price": "integer"}})
    priced = {"lookups": {"p": {"to": "prices", "by": {"what": "what"}}}, "derived": {"money": "amount * p.price"}}
    report = {"reports": {"loads": {"grain": [], "measures": {"total": "sum(money)"}}}}
    project.contract("loads", {"columns": COLUMNS} | priced | report)
    project.load("prices", "what,since,rate\nash,2025-01-01,2\n")
    project.load("loads", HEADER + A)
    project.build(ok=False)
    found = findings(project)
    assert (holds(found["prices"]), holds(found["loads"])) == (["absent_column"], ["parents_pass"])


def test_a_replacement_is_held_only_if_it_seems_meant_for_another_file(project):
    january, february = "A,2025-01-05,150\nB,2025-01-09,1\n", "C,2025-02-05,17\n"
    # entity: (further keys, its files, of which each but the first replaces the one before, and whether that is held)
    cases = {
        "wrong_name": ({}, [january, february], True),
        "days_between": (KEYED, [january, "C,2025-01-07,17\n"], True),
        "replaced_again": (KEYED, [january, february, "C,2025-02-05,18\n"], True),
        "same_day": ({}, [january, "C,2025-01-09,17\n"], False),
        "redated": ({}, [january, "A,2025-05-01,150\n"], False),
        "redated_key": (KEYED, [january, "A,2025-05-01,15\n"], False),
        "sent_twice": (KEYED, [january, february], False),
        "other_site": (KEYED, [january, "C,2025-01-09,18\n"], True),
        "no_days": (KEYED | {"business_day": None}, [january, "C,2025-01-09,18\n"], True),
        "all_new": (KEYED | {"business_day": None}, [january, february], False),
    }
    dated = {"columns": {"id": "text", "day": "date", "amount": "integer"}, "business_day": "day"}
    for entity, (keys, *_) in cases.items():
        project.contract(entity, {key: value for key, value in (dated | keys).items() if value})
    south = "C,2025-01-09,17\n"
    for entity, text in {"sent_twice": january, "other_site": south, "no_days": south}.items():
        project.load(entity, "id,day,amount\n" + text, name="third.csv")
    for entity, (_, files, _) in cases.items():
        for number, text in enumerate(files):
            replaces = ("--replaces", f"{number - 1}.csv", *SIGNED) if number else ()
            project.load(entity, "id,day,amount\n" + text, *replaces, name=f"{number}.csv")
    project.build(ok=False)
    found = findings(project)
    assert {entity: holds(found[entity]) for entity in cases} == {
        entity: ["replaces_other_file"] * is_held for entity, (*_, is_held) in cases.items()
    }
    assert "takes away 2 lines" in found["wrong_name"]["replaces_other_file"]["message"]


def test_a_copy_does_not_count_unseen_in_the_place_of_a_repaired_line(project):
    overlapping = {"keyed": KEYED, "latest": LATEST, "by_line": {"replays": "line"}, "keyless": {}}
    others = {"respelt": KEYED, "paged": KEYED, "carried": {"replays": "line"}}
    for entity, keys in (overlapping | others).items():
        project.contract(entity, {"columns": COLUMNS} | keys)
    second = project.write("2.csv", HEADER + "117,ash,1\n")
    project.load("paged", HEADER + "0117,ash,1\n", second, "--one-batch")
    for entity in [*overlapping, "respelt", "carried"]:
        said = project.load(entity, HEADER + "0117,ash,10000\n" * (1 + (entity == "carried")), name="a.csv").output
        batch = re.search(r"as batch (\w+)", said)[1]
        repair = Decision(entity, "repair", f"{batch}-2", details={"amount": "1000"})
        withdrawal = [Decision(entity, "withdraw", batch_id=batch)] * (entity in overlapping)
        for decision in [repair, *withdrawal]:
            record(Project.open(project.root), [decision], by="Tom", note="The paper ticket")
    for entity in overlapping:
        project.load(entity, HEADER + "0117,ash,10000\n" + C, name="b.csv")
    project.load("respelt", HEADER + "117,ash,10000\n", name="b.csv")
    project.load("carried", HEADER + "0117,ash,10000\n" * 2 + C, "--replaces", "a.csv", *SIGNED, name="b.csv")
    project.build(ok=False)
    assert {entity: holds(its) for entity, its in findings(project).items()} == {
        **{entity: ["undone_repair"] for entity in overlapping},
        **{entity: ["respelt_lines"] for entity in ("respelt", "paged")},
        "carried": [],
    }
    assert project.value("select sum(amount) from silver_carried") == 11_100
