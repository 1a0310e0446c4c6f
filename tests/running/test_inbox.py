"""The inbox, with no warehouse."""

import json
import os
import re
import time
from datetime import UTC, datetime
from itertools import count
from pathlib import Path

import pytest
from loading.offline import COLUMNS

from rowledger.errors import UserError
from rowledger.loading.landing import Folder
from rowledger.loading.name_dates import is_dated_before
from rowledger.running import intake
from rowledger.running.archive import left_files
from rowledger.running.inbox import find_stalled, find_strays

INBOX = Path("inbox")


@pytest.fixture
def box(offline):
    offline.contract(COLUMNS, key=["id"])
    return offline


def drop(box, name, content, *, age=0):
    path = box.write(f"inbox/{name}", content)
    os.utime(path, (time.time() - age,) * 2)
    return path


def csv(*ids):
    return "id,name,kg\n" + "".join(f"{one},pin,5\n" for one in ids)


def take(box, settle=0, target=None):
    return {one.file: one.outcome for one in intake.take_in(box.project, INBOX, ["loads"], target, settle)}


def landed(box):
    return [batch["id"] for batch in box.batches()]


def kept(folder):
    return {path.name: path.read_text() for path in (INBOX / folder).iterdir()}


def test_files_land_oldest_first_and_a_bad_one_blocks_no_other(box):
    drop(box, "loads/a.csv", csv("A"), age=10)
    drop(box, "loads/b.pdf", "%PDF-1.4", age=20)
    drop(box, "loads/c.csv", csv("C"), age=30)
    drop(box, "loads/invoices.csv", "invoice,name,kg\n1,pin,5\n", age=40)
    drop(box, "loads.totals/totals.csv", "row_count\n2\n")
    assert list(take(box).items()) == [
        ("loads/invoices.csv", "refused"),
        ("loads/c.csv", "loaded"),
        ("loads/b.pdf", "refused"),
        ("loads/a.csv", "loaded"),
        ("loads.totals/totals.csv", "loaded"),
    ]
    assert landed(box) == [["C"], ["A"]]
    assert len(list(Path("landing/loads.totals").glob("*.parquet"))) == 1
    assert (set(kept("done")), kept("loads")) == ({"a.csv", "c.csv", "totals.csv"}, {})
    assert [re.sub(r"came-[\dT.]+Z", "TIME", name) for name in sorted(kept("refused"))] == [
        *("b.pdf.TIME.pdf", "b.pdf.TIME.pdf.why.txt", "invoices.csv.TIME.csv", "invoices.csv.TIME.csv.why.txt")
    ]
    assert "invoices.csv, line 1: it lacks id" in max(kept("refused").items())[1]


def test_records_among_the_totals_and_a_link_that_leads_nowhere_are_refused(box):
    drop(box, "loads.totals/a.csv", csv("A"))
    drop(box, "loads.totals/by_name.csv", "name,kg\npin,5\n")
    (INBOX / "loads.totals/b.csv").symlink_to("gone.csv")
    assert take(box) == {
        "loads.totals/a.csv": "refused",
        "loads.totals/b.csv": "refused",
        "loads.totals/by_name.csv": "loaded",
    }


@pytest.mark.parametrize(
    ("keys", "content", "outcome"),
    [
        ({"key": ["id"], "full_extract": True}, "name,kg\n", "refused"),
        ({"key": ["id"]}, '[{"name": "pin", "kg": 5}]', "refused"),
        ({"key": ["id"]}, '{"value": []}', "loaded"),
        ({"key": ["id"]}, "id,name\nA,pin\n", "loaded"),
        ({}, "id,name\nA,pin\n", "refused"),
        ({}, "name,kg\npin,5\n", "loaded"),
    ],
)
def test_a_file_needs_the_key_or_with_no_key_the_required_columns(box, keys, content, outcome):
    box.contract(COLUMNS | {"kg": {"type": "integer", "required": True}}, **keys)
    drop(box, "loads/file", content)
    assert take(box) == {"loads/file": outcome}


def test_lock_files_and_unfinished_downloads_stay(box):
    names = ["~$a.xlsx", ".~lock.a.ods#", ".a.csv.Xy12", "Thumbs.db", "b.csv.part", "pages/1.csv", "pages/2.csv.tmp"]
    paths = [drop(box, f"loads/{name}", csv("A")) for name in names]
    (INBOX / "loads/empty").mkdir()
    assert take(box) == {"loads/b.csv.part": "waiting", "loads/pages": "waiting"}
    assert all(path.exists() for path in paths) and not landed(box)
    drop(box, "loads/b.csv.part", csv("A"), age=25 * 3600)
    stalled = find_stalled(INBOX, ["loads"], take(box))
    assert [(one.path, one.kind) for _, one in left_files(INBOX, [], stalled)] == [("loads/b.csv.part", "stalled")]


@pytest.mark.skipif(not Path("/proc/self/fd").is_dir(), reason="only Linux shows open files")
def test_a_file_that_a_stalled_writer_has_open_waits_and_one_that_is_read_does_not(box):
    with drop(box, "loads/a.csv", csv("A"), age=60).open("a"), drop(box, "loads/b.csv", csv("B")).open():
        assert take(box) == {"loads/a.csv": "waiting", "loads/b.csv": "loaded"}


@pytest.mark.parametrize(("lines", "outcome"), [(2, "loaded"), (99, "waiting")])
def test_a_growing_file_is_waited_for_a_moment(box, monkeypatch, lines, outcome):
    path, more = drop(box, "loads/a.csv", csv("A")), iter(range(lines))

    def grow(_seconds):
        if (number := next(more, None)) is not None:
            path.write_text(csv(*range(number + 2)))

    monkeypatch.setattr(time, "sleep", grow)
    assert take(box) == {"loads/a.csv": outcome}
    assert landed(box) == [["0", "1", "2"]] * (outcome == "loaded")


def test_a_file_that_is_replaced_while_it_lands_is_not_archived_unread(box, monkeypatch):
    path, store = drop(box, "loads/a.csv", csv("A"), age=9), Folder.store
    with monkeypatch.context() as patch:
        patch.setattr(Folder, "store", lambda *given: (store(*given), path.write_text(csv("B"))))
        take(box)
    take(box)
    assert (landed(box), kept("done")) == ([["A"], ["B"]], {"a.csv": csv("B")})


def test_a_subfolder_is_one_batch_and_is_refused_whole(box):
    for number in (10, 2, 1):
        drop(box, f"loads/monday/page{number}.json", json.dumps({"value": [{"id": f"P{number}", "kg": 1}]}))
    drop(box, "loads/monday/.DS_Store", "x")
    drop(box, "loads/tuesday/1.csv", csv("A"))
    drop(box, "loads/tuesday/2.csv", "name,kg\npin,5\n")
    assert take(box) == {"loads/monday": "loaded", "loads/tuesday": "refused"}
    assert landed(box) == [["P1", "P2", "P10"]]
    assert {path.name for path in INBOX.glob("refused/tuesday.came-*/*")} == {"1.csv", "2.csv"}


@pytest.mark.parametrize("name", ["a.csv", "ü" * 125 + ".csv"])
def test_nothing_in_the_archive_is_overwritten(box, name):
    good, bad = [csv("A"), csv("A"), csv("B"), csv("C")], ["%PDF-1", "%PDF-2", "%PDF-3"]
    outcomes = [(drop(box, f"loads/{name}", content), take(box))[1][f"loads/{name}"] for content in good + bad]
    assert outcomes == ["loaded", "skipped", "loaded", "loaded", "refused", "refused", "refused"]
    assert sorted(kept("done").values()) == good
    refused = {one: text for one, text in kept("refused").items() if not one.endswith(".why.txt")}
    assert sorted(refused.values()) == bad
    assert all(one.startswith(name[:80]) and one.endswith(".csv") for one in [*refused, *kept("done")])
    assert len(dict(left_files(INBOX, [], []))) == 3


class Killed(BaseException):
    pass


@pytest.mark.parametrize("after", [False, True])
def test_a_kill_at_any_rename_loses_nothing_and_lands_nothing_twice(box, monkeypatch, after):
    for last in count():
        for folder in ("inbox", "landing"):
            if Path(folder).exists():
                Path(folder).rename(f"{folder}{last}")
        for age, name in enumerate(["loads/a.csv", "loads/x/page.csv", "loads/y/page.csv"]):
            drop(box, name, csv(name), age=9 - age)
        drop(box, "loads/bad.csv", "%PDF-")
        drop(box, "loads.totals/totals.csv", "row_count\n3\n")
        renames = count()

        def rename(old, new, real=os.replace, renames=renames, last=last):
            is_last = next(renames) == last
            if after or not is_last:
                real(old, new)
            if is_last:
                raise Killed

        with monkeypatch.context() as patch:
            patch.setattr(os, "rename", rename)
            patch.setattr(os, "replace", rename)
            try:
                take(box)
                break
            except Killed:
                pass
        take(box)
        assert landed(box) == [["loads/a.csv"], ["loads/x/page.csv"], ["loads/y/page.csv"]]
        assert len(list(Path("landing/loads.totals").glob("*.parquet"))) == 1
        assert {path.name for path in (INBOX / "done").iterdir()} == {"a.csv", "x", "y", "totals.csv"}
        assert [file.entity for _, file in left_files(INBOX, [], [])] == ["loads"]
    assert last == 11


def test_a_fault_of_the_machine_refuses_nothing_and_keeps_the_order(box, monkeypatch):
    drop(box, "loads/monday.csv", csv("A"), age=9)
    drop(box, "loads/tuesday.csv", csv("B"))

    def fail(*_):
        raise UserError("Uploading failed.")

    with monkeypatch.context() as patch:
        patch.setattr(Folder, "store", fail)
        assert take(box) == {"loads/monday.csv": "failed", "loads/tuesday.csv": "waiting"}
    take(box)
    assert landed(box) == [["A"], ["B"]]


def test_a_file_that_breaks_a_reader_is_refused(box, monkeypatch):
    monkeypatch.setattr("rowledger.loading.loader.stage", lambda *_: 1 / 0)
    drop(box, "loads/a.csv", csv("A"))
    assert take(box) == {"loads/a.csv": "refused"}


def test_a_refused_file_that_is_mended_and_put_back_does_not_undo_a_later_one(box):
    drop(box, "loads/list.csv", "No,name,kg\nA,pin,5\n")
    take(box)
    drop(box, "loads/list.csv", csv("B"))
    take(box)
    (refused,) = INBOX.glob("refused/*.csv")
    refused.rename(INBOX / "loads" / refused.name)
    assert list(take(box).values()) == ["refused"]
    for path in INBOX.glob("refused/*"):
        drop(box, f"loads/{path.name}", path.read_text().replace("No,", "id,"))
    assert list(take(box).values()) == ["loaded"]
    then = datetime.now(UTC)
    drop(box, "loads/list.csv", csv("C"))
    take(box)
    tuesday, monday, wednesday = (batch["_arrived_at"][0] for batch in box.batches())
    assert monday < tuesday < then < wednesday


def test_a_full_list_that_may_have_changed_back_lands_and_one_that_was_only_moved_does_not(box):
    box.contract(COLUMNS, key=["id"], full_extract=True)
    nights = [("mon", "A", 0), ("tue", "A", 0), ("mon", "A", 0), ("tue", "B", 0), ("mon", "A", 60), ("mon", "A", 0)]
    outcomes = [
        (drop(box, f"loads/{day}", csv(key), age=age), take(box))[1][f"loads/{day}"] for day, key, age in nights
    ]
    assert outcomes == ["loaded", "loaded", "skipped", "loaded", "skipped", "loaded"]
    assert [batch.notes.get("copy_of") for batch in box.batches()] == [None] * 3 + [box.batches()[0]["_batch_id"][0]]


@pytest.mark.parametrize("folder", ["loads", "loads.totals"])
def test_a_mended_file_that_no_batch_would_outrank_is_refused_again(box, folder):
    box.contract(COLUMNS, key=["id"], full_extract=True)
    first, mended = (csv("A"), csv("B")) if folder == "loads" else ("row_count\n1\n", "row_count\n2\n")
    for content in (first, "%PDF-", first if folder == "loads" else "row_count\n3\n"):
        time.sleep(0.02)
        drop(box, f"{folder}/list.csv", content)
        take(box)
    (refused,) = INBOX.glob("refused/*.csv")
    drop(box, f"{folder}/{refused.name}", mended)
    assert list(take(box).values()) == ["refused"]
    drop(box, f"{folder}/list.csv", mended)
    assert list(take(box).values()) == ["loaded"]


def test_files_that_are_moved_back_from_done_undo_nothing_and_one_that_is_sent_anew_counts(box):
    box.contract(COLUMNS, key=["id"], full_extract=True)
    for key in "ABC":
        drop(box, "loads/list.csv", csv(key), age=60)
        take(box)
    for path in list((INBOX / "done").iterdir()):
        path.rename(INBOX / "loads" / path.name)
    assert list(take(box).values()) == ["skipped"] * 3
    drop(box, "loads/list.csv", csv("A"), age=60)
    take(box)
    assert landed(box) == [["A"], ["B"], ["C"], ["A"]]


def test_an_old_full_list_that_turns_up_late_is_refused_until_somebody_moves_it_back(box):
    box.contract(COLUMNS, key=["id"], full_extract=True)
    drop(box, "loads/fast_clock.csv", csv("A"), age=-3600)
    take(box)
    time.sleep(0.02)
    drop(box, "loads/tuesday.csv", csv("B"))
    take(box)
    drop(box, "loads/monday.csv", csv("C"), age=86_400)
    assert (take(box), landed(box)) == ({"loads/monday.csv": "refused"}, [["A"], ["B"]])
    (refused,) = INBOX.glob("refused/*.csv")
    refused.rename(INBOX / "loads" / refused.name)
    take(box)
    assert landed(box) == [["A"], ["B"], ["C"]]


def test_what_lies_in_no_folder_of_an_entity_is_found(box):
    for name in ["a.csv", "laods/b.csv", "README.md", ".git/config", "done/c.csv", "empty/.gitkeep"]:
        drop(box, name, csv("A"))
    assert take(box) == {}
    assert [one.path.name for one in find_strays(INBOX, ["loads"])] == ["a.csv", "laods"]


def test_a_list_that_comes_again_unchanged_is_marked_unless_it_has_only_lain_there(box):
    box.contract(COLUMNS, key=["id"], full_extract=True, close={"expect_every": "day"})
    marks = []
    for is_written in (True, False, True, False):
        if is_written:
            time.sleep(0.02)
            box.write("list.csv", csv("A"))
        box.run("load", "loads", "list.csv")
        marks.append(len(list(Path("landing/loads.resent").glob("*.parquet"))))
    assert (marks, landed(box)) == ([0, 0, 1, 1], [["A"]])


@pytest.mark.parametrize("names", [("v_2025-10-28.csv", "v_2025-10-27.csv"), ("20251028/1.csv", "20251027/1.csv")])
def test_a_full_list_with_an_earlier_date_in_its_name_is_refused_however_fresh_the_file(box, names):
    box.contract(COLUMNS, key=["id"], full_extract=True)
    for name, key in zip(names, "BA", strict=True):
        drop(box, f"loads/{name}", csv(key))
        outcomes = take(box)
    assert (list(outcomes.values()), landed(box)) == (["refused"], [["B"]])
    (refused,) = (path for path in INBOX.glob("refused/*") if path.suffix != ".txt")
    refused.rename(INBOX / "loads" / refused.name)
    take(box)
    drop(box, "loads/v_2025-10-29.csv", csv("C"))
    take(box)
    assert landed(box) == [["B"], ["A"], ["C"]]


@pytest.mark.parametrize(("name", "age"), [("v_2025-10-27.csv", 0), ("monday.csv", 86_400)])
def test_an_old_full_list_is_compared_with_the_latest_and_not_with_the_last_to_land(box, name, age):
    box.contract(COLUMNS, key=["id"], full_extract=True)
    drop(box, "loads/v_2025-10-28.csv", csv("C"))
    take(box)
    box.load(csv("A"), "--arrived-at", "2025-10-01", name="v_2025-10-01.csv")
    drop(box, f"loads/{name}", csv("B"), age=age)
    assert take(box) == {f"loads/{name}": "refused"}


@pytest.mark.parametrize(
    ("name", "other", "is_before"),
    [
        ("v_2025-10-27 (1).csv", "v_20251028.csv", True),
        ("v20251027235900.csv", "v20251028T0100.csv", True),
        ("v_2025_09.csv", "v_2025_10.csv", True),
        ("v_2025-10.csv", "v_2025-10-28.csv", False),
        ("v_2025-10-28_1.csv", "v_2025-10-28_2.csv", False),
        ("v_31.12.2025.csv", "v_1.1.2026.csv", True),
        ("v_10-27-2025.csv", "v_11-02-2025.csv", True),
        ("v_03.04.2025.csv", "v_04.04.2025.csv", True),
        ("v_01.05.2025.csv", "v_02.04.2025.csv", False),
        ("v_01.05.2025.csv", "v_30.04.2025.csv", False),
        ("v_2025-01-01_2025-10-28.csv", "v_2025-10-27.csv", False),
        ("v_2025-10-27.csv", "v_2025-10-26.csv.came-20251028T020000.125Z.csv", False),
        ("v_20250199.csv", "v_20251028.csv", False),
        ("v_202501234.csv", "v_20251028.csv", False),
        ("v.csv", "v_2025-10-28.csv", False),
    ],
)
def test_a_name_is_older_only_if_every_reading_of_its_date_says_so(name, other, is_before):
    assert is_dated_before(name, other) is is_before


def test_an_inbox_feeds_one_target_under_any_name_until_it_is_given_to_another(box, monkeypatch):
    paths = {"prod": "prod.duckdb", "nightly": "./prod.duckdb", "dev": "dev.duckdb"}
    outputs = {name: {"type": "duckdb", "path": path} for name, path in paths.items()}
    box.write("profiles.yml", json.dumps({"offline": {"target": "dev", "outputs": outputs}}))
    INBOX.mkdir()
    take(box, target="prod")
    waiting = drop(box, "loads/a.csv", csv("A"))
    with pytest.raises(UserError, match=r"feeds prod\.duckdb"):
        take(box)
    with monkeypatch.context() as another_checkout, pytest.raises(UserError, match="elsewhere"):
        another_checkout.setenv("ROWLEDGER_LANDING", "elsewhere")
        take(box, target="prod")
    assert waiting.exists() and not landed(box)
    assert take(box, target="nightly") == {"loads/a.csv": "loaded"}
    (INBOX / ".target").unlink()
    (INBOX / "done/a.csv").rename(waiting)
    assert take(box) == {"loads/a.csv": "loaded"}
