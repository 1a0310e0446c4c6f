"""Where the last arrival wins, a line that is sent again does not undo its repair unseen."""

import re

import pytest

from rowledger.decisions.seed import Decision, record
from rowledger.project import Project

pytestmark = pytest.mark.both_engines

KEYED = {"key": ["id"], "columns": {"id": "text", "kg": "integer", "day": "date"}, "business_day": "day"}
LATEST = KEYED | {"on_change": "latest", "sequence_by": "arrival"}
CASES = {
    "resent": (LATEST, {"kg": "150"}, "A,100.0\nB,1\nA,100\n"),
    "signed_earlier": (LATEST, {"kg": "150"}, "A,100\nB,1\n"),
    "changed": (LATEST, {"kg": "150"}, "A,100\nA,120\n"),
    "changed_back": (LATEST, {"kg": "150"}, "A,120\nA,100\n"),
    "other_key": (LATEST, {"id": "AA"}, "A,100\nB,1\n"),
    "listed": (KEYED | {"full_extract": True}, {"kg": "150"}, "A,100\nB,1\n"),
    "respelt": (KEYED | {"full_extract": True}, {"kg": "150"}, "A,100.0\nB,1\n"),
}


@pytest.fixture(scope="module")
def built(new_project):
    project = new_project()
    for entity, (keys, repair, later) in CASES.items():
        project.contract(entity, keys)
        files = ("id,kg,day\n" + lines.replace("\n", ",2025-10-27\n") for lines in ["A,100\n", later])
        first, second = (re.search(r"as batch (\w+)", project.load(entity, text).output)[1] for text in files)
        decisions = [Decision(entity, "repair", f"{first}-2", details=repair)]
        decisions += [Decision(entity, "saw", batch_id=second)] * (entity == "signed_earlier")
        record(Project.open(project.root), decisions, by="Tom", note="The paper ticket")
    project.sync()
    project.build(ok=False)
    return project


@pytest.mark.parametrize(("entity", "kg"), [("resent", 150), ("changed", 120), ("listed", 150)])
def test_the_repair_stands_until_the_source_has_another_value(built, entity, kg):
    assert built.value(f"select kg from silver_{entity} where id = 'A'") == kg
    assert built.value(f"select verdict from rowledger_runs where entity = '{entity}'") == "PASS"


def test_a_copy_that_an_earlier_release_has_signed_still_counts(built):
    assert built.value("select kg from silver_signed_earlier where id = 'A'") == 100
    assert built.value("select verdict from rowledger_runs where entity = 'signed_earlier'") == "PASS"


@pytest.mark.parametrize("entity", ["changed_back", "other_key", "respelt"])
def test_the_old_values_are_not_published_where_only_a_person_can_tell(built, entity):
    assert built.rows(f"select verdict, held_by from rowledger_runs where entity = '{entity}'") == [
        ("HOLD", "undone_repair")
    ]
