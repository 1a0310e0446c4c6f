"""What landed, what a source holds and what a seed says are each checked, not trusted."""

import hashlib
import shutil
from datetime import UTC, datetime
from decimal import Decimal

import pyarrow.parquet as pq
import pytest

LOADS = {
    "business_day": "day",
    "columns": {"day": "date", "kg": "decimal(9,2)"},
    "control_totals": "ref('totals')",
    "reports": {"daily": {"grain": ["business_day"], "measures": {"kg": "sum(kg)"}}},
}
FEED = {"from": "ref('feed')", "columns": {"note": "text", "kg": "decimal(9,2)"}}
ARRIVAL = datetime(2025, 11, 1, tzinfo=UTC)
CLOSE = ("close", "loads", "2025-10-27", "2025-10-27", "--note", "October")
BRONZE = "packages/rowledger/macros/bronze/bronze.sql"


def landed(project):
    return sorted(project.root.glob("landing/loads/*.parquet"))


@pytest.fixture(scope="module")
def built(new_project):
    project = new_project()
    project.contract("loads", LOADS)
    project.contract("feeds", FEED)
    project.write("seeds/totals.csv", "business_day,kg\n2025-10-27,3300\n")
    project.write("seeds/feed.csv", "raw_row_id,note,kg\na,x,1\nb,y,2\n")
    project.load("loads", "day,kg\n2025-10-27,3000\n2025-10-27,300\n", name="two.csv", arrived_at=ARRIVAL)
    project.load("loads", "day,kg\n", name="none.csv", arrived_at=ARRIVAL)
    assert "warning" not in project.build().output
    return project


@pytest.mark.both_engines
def test_every_batch_is_listed_with_the_loaders_count_an_empty_one_too(built):
    batches = built.records("select * from rowledger_batches order by entity, batch_id")
    assert [(row["entity"], row["source_file"], row["deliveries"]) for row in batches] == [
        ("feeds", "feed", 2),
        ("loads", "two.csv", 2),
        ("loads", "none.csv", 0),
    ]
    assert [row["arrived_at"] for row in batches[1:]] == [ARRIVAL] * 2
    assert [len(row["checksum"] or "") for row in batches] == [0, 32, 32]


@pytest.mark.both_engines
def test_an_edited_seed_is_not_rounded_to_its_first_types_and_a_row_that_left_a_source_is_held(built):
    project = built.copy()
    project.write("seeds/totals.csv", "business_day,kg\n2025-10-27,3300.49\n")
    project.write("seeds/feed.csv", "raw_row_id,note,kg\na,x,1\nc,z,2.5\n")
    assert "seeds/totals.csv has changed since it was loaded" in project.cli(*CLOSE, ok=False).output
    output = project.build(ok=False).output
    assert "source_kg=3300.49" in output and "problem=unequal" in output
    assert "feeds: hold: source_gone: feed has lost 1 of its rows since Bronze copied them, such as b" in output
    assert project.value("select kg from silver_feeds where raw_row_id = 'c'") == Decimal("2.5")
    assert project.value("select sum(deliveries) from rowledger_batches where entity = 'feeds'") == 3


def test_totals_that_were_malformed_work_once_they_are_corrected(built):
    project = built.copy()
    project.write("seeds/totals.csv", "business_day;kg\n2025-10-27;3300\n")
    project.build(ok=False)
    project.write("seeds/totals.csv", "business_day,kg\n2025-10-27,3300.00\n")
    project.build()
    assert "is closed" in project.cli(*CLOSE).output


def test_a_landed_file_that_is_a_copy_or_lacks_a_counted_row_is_not_taken(built):
    project = built.copy()
    first = landed(project)[0]
    copy = shutil.copy(first, first.with_name("backup" + first.name[13:]))
    assert f"is a copy of {first.name}" in project.build(ok=False).output
    copy.unlink()

    project.load("loads", "day,kg\n2025-10-28,1\n2025-10-28,2\n")
    newest = landed(project)[-1]
    pq.write_table(pq.read_table(newest).slice(0, 1), newest)
    newest.rename(newest.with_name(f"{newest.name[:13]}.{hashlib.md5(newest.read_bytes()).hexdigest()}.parquet"))
    assert "where rowledger load counted 2, so nothing was taken" in project.build(ok=False).output
    assert project.value("select count(*) from bronze_loads") == 2


def test_an_intake_that_drops_or_doubles_a_row_is_a_hold_until_bronze_is_taken_again(built):
    project = built.copy()
    sound = project.read(BRONZE)
    faulty = (
        "from (select * from delivered where _line = 2) as d, range(case when _source_file = 'b.csv' then 2 else 1 end)"
    )
    project.write(BRONZE, sound.replace("from delivered\n", f"{faulty}\n"))
    project.load("loads", "day,kg\n2025-10-28,1\n2025-10-28,2\n", name="a.csv")
    project.load("loads", "day,kg\n2025-10-29,1\n2025-10-29,2\n", name="b.csv")
    project.write("seeds/feed.csv", "raw_row_id,note,kg\na,x,1\nb,y,2\nc,z,3\n")
    output = project.build(ok=False).output
    project.write(BRONZE, sound)
    assert "Bronze took 0 of the 1 new rows of the source" in output
    assert "Bronze holds 1 deliveries, and rowledger load counted 2" in output
    assert "Bronze does not hold the lines of its landed file" in output
    assert "hold: batches_whole" in project.dbt("run", ok=False).output
    assert project.value("select sum(kg) from published_daily") == 3300
    project.execute("drop table bronze_loads")
    project.build()
    assert project.value("select sum(kg) from published_daily") == 3306
