"""The measures on many deliveries."""

import shutil
from pathlib import Path
from typing import NamedTuple

import duckdb

from benchmarks import baseline, frames
from benchmarks.commands import ROUNDS, Cost, new_project, run, show, show_middle, timed
from benchmarks.row_traffic import build_with_traffic
from benchmarks.stream import write_receipts

_COUNT_AND_JOIN = """
with came as (select raw_row_id, count(*) as times from bronze_receipts group by all),
went as (
    select raw_row_id, count(*) as times
    from (
        select raw_row_id from silver_receipts
        union all select raw_row_id from quarantine_receipts
        union all select raw_row_id from excluded_receipts
    )
    group by all
)
select * from came full outer join went using (raw_row_id)
where came.times is distinct from 1 or went.times is distinct from 1
"""
_ONLY_SENT_ONCE = """
select count(*), sum(net_weight_kg)
from silver_receipts
anti join (from stg_receipts where _outcome <> 'accepted') using (plant_id, receipt_id)
"""


class _Round(NamedTuple):
    baseline: float
    first: Cost
    small: Cost
    traffic: list[str]


def against_baseline(scratch: Path, rows: int) -> float:
    """Print the measures at `rows` deliveries, and return the seconds of rowledger's load and first build."""
    source = write_receipts(scratch / "receipts.csv", 0, rows)
    more = write_receipts(scratch / "more.csv", rows, rows + rows // 100)
    loaded, project = new_project(scratch / "loaded", "receipts"), scratch / "large"

    load, base_load = _best_loads(loaded, source, scratch / "receipts.parquet")
    show("rowledger load, against the baseline's load", load, base_load)

    valid: list[tuple[int, int]] = []
    split = timed(lambda: valid.append(frames.split(source)))
    rounds = [_round(loaded, project, more, valid[0]) for _ in range(ROUNDS)]
    print("the baseline gives the same counts and Gold, and dataframely the same receipts sent once")
    first = show_middle(
        "first dbt build, against the baseline's build", [(one.first.seconds, one.baseline) for one in rounds]
    )
    show("    its peak memory", max(one.first.peak_gb for one in rounds), unit="GB")
    show("load and first build, against dataframely's split", load + first, split)
    show_middle(
        "dbt build after 1% more, against the baseline's build", [(one.small.seconds, one.baseline) for one in rounds]
    )
    print(*rounds[-1].traffic, sep="\n")
    _one_outcome_check(project)

    (project / "warehouse.duckdb").unlink()
    profile = project / "profiles.yml"
    profile.write_text(profile.read_text().replace("config_options:", "config_options:\n        memory_limit: 2GB"))
    limited = run(project, "dbt", "build")
    show("first dbt build with DuckDB limited to 2 GB, against no limit", limited.seconds, first)
    show("    its peak memory", limited.peak_gb, unit="GB")
    shutil.rmtree(project)
    return load + first


def _round(loaded: Path, project: Path, more: Path, by_dataframely: tuple[int, int]) -> _Round:
    """From nothing built: the baseline, a first build of the batch in `loaded`, and a build after `more`."""
    landed, theirs = project.with_name("receipts.parquet"), project.with_name("baseline.duckdb")
    theirs.unlink(missing_ok=True)
    shutil.rmtree(project, ignore_errors=True)
    shutil.copytree(loaded / "landing", new_project(project, "receipts") / "landing", dirs_exist_ok=True)

    base_build = timed(lambda: baseline.build(landed, theirs))
    first = run(project, "dbt", "build")
    _expect_same_answers(project, theirs, by_dataframely)
    run(project, "rowledger", "load", "receipts", more)
    return _Round(base_build, first, *build_with_traffic(project))


def _best_loads(project: Path, source: Path, landed: Path) -> tuple[float, float]:
    """A load is so short that one run says little."""
    ours, theirs = [], []
    for _ in range(ROUNDS):
        shutil.rmtree(project / "landing" / "receipts", ignore_errors=True)
        theirs.append(timed(lambda: baseline.load(source, landed)))
        ours.append(run(project, "rowledger", "load", "receipts", source).seconds)
    return min(ours), min(theirs)


def ten_times_more(scratch: Path, rows: int, seconds: float) -> None:
    source = write_receipts(scratch / "receipts.csv", 0, 10 * rows)
    project = new_project(scratch / "huge", "receipts")
    load = run(project, "rowledger", "load", "receipts", source)
    source.unlink()
    first = run(project, "dbt", "build")
    show(f"load and first build of {10 * rows:,}, against {rows:,}", load.seconds + first.seconds, seconds)
    show("    the build's peak memory", first.peak_gb, unit="GB")


def _expect_same_answers(project: Path, baseline_warehouse: Path, by_dataframely: tuple[int, int]) -> None:
    pairs = [
        (f"select count(*) from {table}_receipts", f"select count(*) from {table}")
        for table in ("silver", "quarantine", "excluded")
    ]
    pairs.append(("select columns('^[^_]') from published_daily_receipts order by all", "from gold order by all"))
    with duckdb.connect(project / "warehouse.duckdb") as ours, duckdb.connect(baseline_warehouse) as theirs:
        for our_query, their_query in pairs:
            if ours.sql(our_query).fetchall() != theirs.sql(their_query).fetchall():
                raise SystemExit(f"The baseline disagrees on: {our_query}")
        if ours.sql(_ONLY_SENT_ONCE).fetchall() != [by_dataframely]:
            raise SystemExit("dataframely disagrees on the receipts that were sent once.")


def _one_outcome_check(project: Path) -> None:
    run(project, "dbt", "compile", "--select", "receipts_exactly_one_outcome")
    (compiled,) = (project / "target" / "compiled").rglob("receipts_exactly_one_outcome.sql")
    by_fingerprint = " union all ".join(
        f"select count(*), sum(hash(raw_row_id)) from {table}_receipts"
        for table in ("bronze", "silver", "quarantine", "excluded")
    )
    with duckdb.connect(project / "warehouse.duckdb") as warehouse:

        def best(sql: str) -> float:
            return min(timed(lambda: warehouse.sql(sql).fetchall()) for _ in range(3))

        joined = best(_COUNT_AND_JOIN)
        show("exactly_one_outcome, exact, against counts and a full outer join", best(compiled.read_text()), joined)
        show("    the sums by which a build checks it", best(by_fingerprint), joined)
