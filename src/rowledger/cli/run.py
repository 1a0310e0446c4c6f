"""`rowledger run`: the nightly job."""

import signal
import sys
from pathlib import Path

import click

from rowledger.cli.options import failing_with_2, json_option
from rowledger.output.screen import print_json
from rowledger.output.terminal import one_line, say, say_aside
from rowledger.running.render import run_as_json, run_lines
from rowledger.running.run import Run


@click.command()
@click.option("--inbox", metavar="DIR", type=click.Path(path_type=Path, readable=False), help="Load its files first.")
@click.option(
    "--settle",
    metavar="SECONDS",
    type=click.FloatRange(0, 3600),
    default=2,
    show_default=True,
    help="How long a file must lie unchanged before it is loaded.",
)
@click.option("--load-only", is_flag=True, help="Stop after the inbox, for a scheduler that runs dbt itself.")
@click.option("--target", "-t", metavar="NAME", help="The dbt target.")
@json_option
def run(inbox: Path | None, settle: float, load_only: bool, target: str | None, as_json: bool) -> None:
    """Load an inbox, build, write report.html, send the alerts, and print a line for each entity.

    Each file of DIR/<entity>/ and DIR/<entity>.totals/ is loaded by itself, the oldest first, and moved to DIR/done/ or
    DIR/refused/. A subfolder of pages is one batch. An inbox feeds only the target that first ran with it.

    Exits with 0 on PASS, 1 on HOLD, 3 on a PASS with a refused file, and 2 for anything else.
    """
    if load_only and not inbox:
        raise click.UsageError("--load-only needs --inbox DIR.")
    # A scheduler ends a job that takes too long with this signal, and that is to be told as any other failure.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if sys.stderr.isatty() and not load_only:
        say_aside("Building. dbt writes its own log to logs/dbt.log.")
    with failing_with_2():
        ran = Run(inbox, target, settle, load_only=load_only).run()
        if as_json:
            print_json(run_as_json(ran))
        else:
            say("\n".join(map(one_line, run_lines(ran))) or "The inbox is empty.")
    sys.exit(ran.exit_code)
