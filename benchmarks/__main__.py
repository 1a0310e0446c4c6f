import os
import platform
import tempfile
from importlib.metadata import version
from pathlib import Path

import click

from benchmarks import large, small


@click.command()
@click.option("--rows", default=10_000_000, show_default=True, help="Deliveries in the large job.")
@click.option("--only", type=click.Choice(["large", "small"]), help="Run one half.")
@click.option("--ten-times", is_flag=True, help="Also load and build ten times as many.")
def main(rows: int, only: str | None, ten_times: bool) -> None:
    """Print each measure, what it is held against, and their ratio."""
    versions = ", ".join(f"{name} {version(name)}" for name in ("dbt-core", "duckdb", "dataframely"))
    print(f"{rows:,} deliveries; {os.cpu_count()} {platform.machine()} cores; {versions}")
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        if only != "large":
            small.help_text(scratch)
            small.twelve_deliveries(scratch)
            small.many_entities(scratch)
            small.many_batches(scratch)
        if only != "small":
            seconds = large.against_baseline(scratch, rows)
            if ten_times:
                large.ten_times_more(scratch, rows, seconds)


main()
