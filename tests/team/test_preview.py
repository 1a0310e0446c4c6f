import hashlib
import json
import signal

import pytest
from support.previews import previewed
from support.writes import Before

from team.plant import HEADER, LOADS, REPORTS, STRICTER, id_of


def files_of(project):
    found = (path for path in project.root.rglob("*") if path.is_file() and not {"target", "logs"} & set(path.parts))
    return {path: hashlib.md5(path.read_bytes()).hexdigest() for path in found if path.suffix != ".pyc"}


def moves(entity):
    return {(move["from"], move["to"]): move["deliveries"] for move in entity["moves"]}


@pytest.mark.both_engines
def test_a_rule_a_repair_and_a_parents_file_are_previewed_exactly(plant):
    plant.cli("repair", "loads", id_of(plant, "C"), "kg=40", "--note", "Weighed again")
    plant.contract("loads", STRICTER)
    plant.load("plants", "plant,rate\nP1,4\nP3,1\n")
    plant.load("loads", HEADER + "E,P3,2025-10-29,20\n")
    with previewed(plant, REPORTS) as said:
        plant.build()
    assert moves(said["loads"]) == {
        ("accepted", "heavy"): 1,
        ("invalid_kg", "accepted"): 1,
        ("unknown_plant", "heavy"): 1,
        (None, "accepted"): 1,
    }
    assert said["loads"]["reports"][0]["measures"] == [
        {"measure": "kg", "before": "105", "after": "160"},
        {"measure": "fee", "before": "215", "after": "580"},
    ]


def test_it_changes_no_file_names_closed_days_and_keeps_text_as_text(plant):
    assert "loads: no outcome and no published line changes" in plant.cli("preview", "--fail-on-change").output
    plant.cli("close", "loads", "2025-10-27", "2025-10-27", "--source-complete", "--note", "Signed")
    by_id = {"grain": ["id"], "measures": {"mean": "avg(kg)"}}
    plant.contract("loads", STRICTER | {"reports": LOADS["reports"] | {"by_id": by_id}})
    plant.contract("trucks", {"columns": {"truck": "text"}})
    plant.load("loads", HEADER + "<b>@all|[x](y),P1,2025-10-29,20\n")
    plant.load("trucks", "truck\nT1\n")
    before = files_of(plant)

    loads, _, trucks = json.loads(plant.cli("preview", "--json", "--fail-on-change", ok=False).stdout)["entities"]
    assert (loads["closed_days"], loads["held_by"]) == (["2025-10-27"], ["closed_days_unchanged"])
    assert moves(trucks) == {(None, "accepted"): 1}
    assert float(loads["reports"][1]["measures"][0]["after"]) == 60
    comment = plant.cli("preview", "loads", "--markdown").stdout
    assert "| kg | 105 | 120 | +15 |" in comment and "1 closed day would change" in comment
    assert "| &lt;b>@&#8203;all\\|\\[x\\](y) |" in comment and "trucks" not in comment
    assert files_of(plant) == before


def test_a_killed_preview_leaves_nothing(plant):
    plant.contract("loads", STRICTER)
    before = files_of(plant)
    assert (
        plant.start("rowledger", "preview", moment=Before("rowledger_preview_gold_daily"), signal_number=signal.SIGKILL)
        .wait()
        .killed
    )
    assert files_of(plant) == before


def test_on_an_empty_target_everything_is_new(project):
    project.contract("loads", {"columns": {"kg": "integer"}, "reports": {"sums": {"measures": {"kg": "sum(kg)"}}}})
    project.load("loads", "kg\n4\nx\n")
    (loads,) = json.loads(project.cli("preview", "--json").stdout)["entities"]
    assert moves(loads) == {(None, "accepted"): 1, (None, "invalid_kg"): 1}
    assert loads["reports"][0]["measures"] == [{"measure": "kg", "before": None, "after": "4"}]
    assert "holds no deliveries" in project.cli("preview", "--require-built", ok=False).output
