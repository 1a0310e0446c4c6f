import csv
import gzip
import hashlib
import json
import re
import signal
from datetime import UTC, datetime

import duckdb
import pytest
from loading.offline import workbook

from rowledger.loading.landing import Folder
from rowledger.readers import staging

CSV = "id,name,kg\n007, pin ,5.5\n8,nut\n"
LARGE = "id,name,kg\n" + "".join(f"{n},{hashlib.md5(bytes(n % 99)).hexdigest()}{n},5\n" for n in range(5000))


def decisions(offline):
    path = offline.root / "seeds/decisions/rowledger_decisions.csv"
    rows = csv.DictReader(path.read_text().splitlines()) if path.exists() else []
    return [(row["decision"], row["batch_id"], row["decided_by"], row["note"]) for row in rows]


def test_a_batch_has_the_stored_format(offline):
    batch = offline.load(CSV, "--arrived-at", "2025-10-27T23:30:00-05:00", name="May/in.csv")
    batch_id, md5, _ = batch.path.name.split(".")
    assert re.fullmatch("b[0-9a-z]{12}", batch_id)
    assert md5 == hashlib.md5(batch.path.read_bytes()).hexdigest()
    assert re.fullmatch("[0-9a-f]{32}", batch.notes["content_id"])
    both = {
        "_format": 3,
        "_batch_id": batch_id,
        "_source_file": "in.csv",
        "_arrived_at": datetime(2025, 10, 28, 4, 30, tzinfo=UTC),
        "_content_id": batch.notes["content_id"],
        "_decimal_mark": ".",
    } | dict.fromkeys(["_date_order", "_place", "_raw_text", "_native", "_batch_notes", "id", "name", "kg"])
    assert batch.table.to_pylist() == [
        both | {"_line": 2, "_batch_notes": json.dumps(batch.notes), "id": "007", "name": " pin ", "kg": "5.5"},
        both | {"_line": 3, "_raw_text": "8,nut"},
    ]
    assert {field.name: str(field.type) for field in batch.table.schema if field.type != "string"} == {
        "_format": "int32",
        "_arrived_at": "timestamp[us, tz=UTC]",
        "_line": "int64",
        "_place": "int32",
    }
    assert (batch.notes["deliveries"], batch.notes["malformed"]) == (2, 1)


def test_an_instant_with_no_offset_is_in_the_contracts_zone(offline):
    offline.contract({"id": "text"}, time_zone="America/Chicago")
    assert offline.load(CSV, "--arrived-at", "2025-10-27 08:00")["_arrived_at"][0] == datetime(
        2025, 10, 27, 13, tzinfo=UTC
    )


@pytest.mark.parametrize("content", ["id,name,kg", "[]"])
def test_a_file_with_no_records_is_an_empty_batch_and_is_skipped_the_next_time(offline, content):
    assert offline.load(content).notes["deliveries"] == 0
    assert "skipped" in offline.run("load", "loads", "in.csv")


def test_only_the_same_name_with_the_same_bytes_is_skipped(offline):
    files = {"a.csv": CSV, "copy/a.csv": CSV, "b.csv": CSV, "new/a.csv": CSV + "9,cog,1\n"}
    files["a.csv.gz"] = gzip.compress(CSV.encode())
    said = offline.run("load", "loads", *(offline.write(name, content) for name, content in files.items()))
    assert said.count("skipped") == 1
    offline.run("load", "loads", "a.csv", "--again")
    notes = [batch.notes for batch in offline.batches()]
    assert [note["source_file"] for note in notes] == ["a.csv", "b.csv", "a.csv", "a.csv.gz", "a.csv"]
    assert [note["content_id"] == notes[0]["content_id"] for note in notes] == [True, True, False, True, True]


def prices(offline):
    return [batch["kg"][0] for batch in offline.batches()]


def price(offline, kg, folder="."):
    return offline.write(f"{folder}/prices.csv", f"id,name,kg\nA,pin,{kg}\n")


def test_a_file_is_skipped_only_if_the_latest_batch_of_its_name_has_its_bytes(offline):
    for kg in (100, 100, 150, 100, 100):
        offline.run("load", "loads", price(offline, kg), offline.write("other.csv", CSV))
    assert prices(offline) == ["100", "5.5", "150", "100"]


def test_the_latest_batch_is_the_one_that_arrived_last(offline):
    for kg, day in [(150, 3), (100, 1), (100, 4), (150, 3), (100, 1), (100, 4)]:
        offline.run("load", "loads", price(offline, kg), "--arrived-at", f"2025-10-0{day}")
    assert prices(offline) == ["150", "100", "100"]


def test_each_sheet_has_its_own_latest_batch(offline):
    rows = [["id", "name", "kg"], ["A", "pin", 1]]
    offline.write("in.xlsx", workbook(May=rows, June=rows))
    for sheet in ["May", "June"] * 2:
        offline.run("load", "loads", "in.xlsx", "--sheet", sheet)
    assert len(offline.landed()) == 2


@pytest.mark.parametrize("landed", range(5))
def test_a_command_with_several_files_of_one_name_lands_only_what_its_last_run_did_not(offline, landed):
    paths = [price(offline, kg, day) for day, kg in enumerate((100, 150, 150, 100, 200))]
    for files in (paths[: landed + 1], paths, paths):
        offline.run("load", "loads", *files)
    assert prices(offline) == ["100", "150", "100", "200"]


def test_a_load_opens_no_batch_for_new_files_and_each_at_most_once_for_old_ones(offline, monkeypatch):
    opened, metadata = [], Folder.metadata
    monkeypatch.setattr(Folder, "metadata", lambda self, name: opened.append(name) or metadata(self, name))
    paths = [offline.write(f"{number}.csv", CSV) for number in range(20)]
    offline.run("load", "loads", *paths)
    assert opened == []
    assert offline.run("load", "loads", *paths).count("skipped") == len(opened) == 20


def test_batch_ids_keep_their_order_when_the_clock_goes_back(offline, monkeypatch):
    offline.load(CSV, name="first.csv")
    monkeypatch.setattr("time.time_ns", lambda: 1_600_000_000 * 10**9)
    assert offline.load(CSV, name="second.csv").notes["source_file"] == "second.csv"


def test_the_landing_folder_can_be_moved(offline):
    offline.write("dbt_project.yml", "name: offline\nvars: {rowledger_landing: kept/here}\n")
    offline.run("load", "loads", offline.write("in.csv", CSV))
    assert len(list(offline.root.glob("kept/here/loads/*.parquet"))) == 1


def test_loads_at_once_all_land_and_the_same_file_lands_once(offline):
    # Each reads its file, then waits until all have, so that they meet at the landing.
    meet = """
import os, pathlib, time
from rowledger.loading.landing import Landing
turn = Landing.locked
def together(self):
    pathlib.Path(f"{os.getpid()}.ready").touch()
    while len(list(pathlib.Path().glob("*.ready"))) < 3:
        time.sleep(0.005)
    return turn(self)
Landing.locked = together
"""
    paths = [offline.write(name, LARGE) for name in ("a.csv", "a.csv", "b.csv")]
    loads = [offline.start("load", "loads", path, before=meet) for path in paths]
    said = "".join(load.communicate(timeout=300)[0] for load in loads)
    assert ([load.returncode for load in loads], said.count("skipped")) == ([0, 0, 0], 1)
    assert sorted((batch.notes["source_file"], len(batch.table)) for batch in offline.batches()) == [
        ("a.csv", 5000),
        ("b.csv", 5000),
    ]


@pytest.mark.parametrize("moment", ["staging.Staged.add", "batch_file._completed", "landing.Folder.put"])
def test_a_killed_load_leaves_no_batch_and_the_next_one_cleans_up(offline, moment):
    kill = "import os\nfrom rowledger.loading import batch_file, landing\nfrom rowledger.readers import staging\n"
    load = offline.start(
        "load", "loads", offline.write("in.csv", CSV), before=f"{kill}{moment} = lambda *_: os.kill(os.getpid(), 9)"
    )
    load.communicate()
    assert (load.returncode, offline.landed()) == (-signal.SIGKILL, [])
    offline.run("load", "loads", "in.csv")
    assert {path.name for path in offline.root.glob("landing/loads/*")} - {".lock"} == {offline.landed()[0].name}


@pytest.mark.parametrize("content", [LARGE, CSV], ids=["while reading", "while writing"])
def test_a_full_disk_leaves_no_batch(offline, content):
    full = (
        "import resource, sys\nsys.dont_write_bytecode = True\nresource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))"
    )
    load = offline.start("load", "loads", offline.write("in.csv", content), before=full)
    said = load.communicate()[0]
    assert re.fullmatch(r"Error: .* Make room .* Nothing has landed\.\n", said)
    assert {path.name for path in offline.root.glob("landing/loads/*")} <= {".lock"}


def test_a_file_that_grows_while_it_is_read_is_refused(offline, monkeypatch):
    add = staging.Staged.add
    monkeypatch.setattr(staging.Staged, "add", lambda *given: (add(*given), offline.write("in.csv", CSV * 2)))
    assert "changed while it was read" in offline.refusal(CSV)


def test_a_small_load_opens_no_warehouse(offline):
    report = "import atexit, sys\natexit.register(lambda: print({'dbt.adapters.duckdb', 'duckdb'} & set(sys.modules)))"
    said = offline.start("load", "loads", offline.write("in.csv", CSV), before=report).communicate()[0]
    assert "landed" in said
    assert said.endswith("set()\n")


def test_a_large_file_shows_progress_at_a_terminal(offline):
    terminal = """
import os, sys
from rowledger.readers import progress
progress.LARGE_BYTES, sys.stderr.isatty, os.environ["TERM"] = 1, lambda: True, "xterm"
"""
    said = offline.start("load", "loads", offline.write("[b]in.csv", CSV), before=terminal).communicate()[0]
    assert "Writing [b]in.csv" in said
    assert "100%" in said


@pytest.mark.parametrize("by_name", [True, False])
def test_replaces_withdraws_the_old_batch(offline, by_name):
    old = offline.load(CSV)["_batch_id"][0]
    offline.load(CSV + "9,cog,1\n", "--replaces", "in.csv" if by_name else old, "--by", "Al", "--note", "Resent")
    assert (decisions(offline), len(offline.landed())) == ([("withdraw", old, "Al", "Resent")], 2)


def test_replaces_withdraws_nothing_unless_the_new_file_lands(offline):
    offline.load(CSV)
    assert "Nothing is withdrawn" in offline.run("load", "loads", "in.csv", "--replaces", "in.csv")
    offline.refusal("%PDF-", "--replaces", "in.csv", name="new.csv")
    assert "Did you mean 'in.csv'?" in offline.run("load", "loads", "in.csv", "--replaces", "im.csv", code=1)
    offline.load(CSV)
    assert "several batches came from in.csv" in offline.run("load", "loads", "in.csv", "--replaces", "in.csv", code=1)
    assert (decisions(offline), len(offline.landed())) == ([], 2)


def test_a_replacement_does_not_land_if_its_withdrawal_cannot_be_recorded(offline):
    offline.load(CSV)
    offline.write("dbt_project.yml", "name: offline\nvars: {rowledger_decisions: elsewhere}\n")
    assert "Nothing has landed" in offline.run(
        "load", "loads", offline.write("new.csv", CSV), "--replaces", "in.csv", code=1
    )
    assert len(offline.landed()) == 1


def test_a_large_file_lands_as_written_though_its_columns_change_their_nature_on_the_way(offline):
    def cells(n):
        early = n < 125_000
        return [f"T{n}" if early else "same", "pin" if early else f"näme {n}", str(n % 7) if n < 245_000 else ""]

    lines = [",".join(cells(n)) for n in range(260_000)]
    lines[130_000] = "torn"
    batch = offline.load("id,name,kg\n" + "\n".join(lines) + "\n")
    read = duckdb.read_parquet(str(batch.path)).select("_line, _raw_text, id, name, kg").fetchall()
    assert read == [
        (n + 2, "torn", None, None, None) if n == 130_000 else (n + 2, None, *cells(n)) for n in range(260_000)
    ]
