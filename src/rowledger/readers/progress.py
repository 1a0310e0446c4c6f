"""A progress bar, for large files at a terminal."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from rowledger.output.terminal import printable
from rowledger.readers import limits

Progress = Callable[[str, float], None]
"""Takes what is being done, and the share of it that is done."""

LARGE_BYTES = 10 * limits.MIB


@contextmanager
def progress_bar(path: Path) -> Iterator[Progress]:
    if not sys.stderr.isatty() or path.stat().st_size < LARGE_BYTES:
        yield lambda _doing, _share: None
        return
    from rich import progress
    from rich.console import Console

    columns = (
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
    )
    with progress.Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Opening", total=1)
        yield lambda doing, share: bar.update(task, description=printable(doing), completed=share)
