import os
import platform
import tempfile
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path

import click

from benchmarks import balances, changes, closing, evidence, large, matching, small, spellings, wide

_PARTS: dict[str, Callable[[Path, int], object]] = {
    "help": lambda scratch, rows: small.help_text(scratch),
    "twelve": lambda scratch, rows: small.twelve_deliveries(scratch),
    "entities": lambda scratch, rows: small.many_entities(scratch),
    "batches": lambda scratch, rows: small.many_batches(scratch),
    "files": lambda scratch, rows: small.many_files(scratch),
    "decisions": lambda scratch, rows: small.unbuilt_decisions(scratch),
    "spellings": lambda scratch, rows: spellings.awkward(scratch, rows // 10),
    "wide": lambda scratch, rows: wide.with_a_decision(scratch),
    "large": large.against_baseline,
    "matching": lambda scratch, rows: matching.by_key(scratch, rows // 10),
    "balances": balances.against_a_running_sum,
    "evidence": lambda scratch, rows: evidence.preview_and_pack(scratch, rows // 10),
    "closing": lambda scratch, rows: closing.closed_months(scratch),
    "lookup": changes.as_of_lookup,
    "extracts": lambda scratch, rows: changes.nightly_extracts(scratch, rows // 10),
    "year": lambda scratch, rows: small.year_of_builds(scratch),
}
_LONG = ("extracts", "year")


@click.command()
@click.option("--rows", default=10_000_000, show_default=True, help="Deliveries in the large job.")
@click.option("--only", type=click.Choice(list(_PARTS)), multiple=True, help="Run these parts.")
@click.option("--long", is_flag=True, help=f"Also run {' and '.join(_LONG)}.")
@click.option("--ten-times", is_flag=True, help="Also load and build ten times as many.")
def main(rows: int, only: tuple[str, ...], long: bool, ten_times: bool) -> None:
    """Print each measure, what it is held against, and their ratio."""
    versions = ", ".join(f"{name} {version(name)}" for name in ("dbt-core", "duckdb", "dataframely"))
    print(f"{rows:,} deliveries; {os.cpu_count()} {platform.machine()} cores; {versions}")
    for part in only or [part for part in _PARTS if long or part not in _LONG]:
        with tempfile.TemporaryDirectory() as folder:
            seconds = _PARTS[part](Path(folder), rows)
            if ten_times and isinstance(seconds, float):
                large.ten_times_more(Path(folder), rows, seconds)


main()
