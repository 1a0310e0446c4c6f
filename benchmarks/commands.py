"""Running whole commands in a scratch project, and what they cost."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from benchmarks.stream import CONTRACT


@dataclass(frozen=True)
class Cost:
    seconds: float
    peak_gb: float
    output: str


def run(folder: Path, program: str, *arguments: str | Path) -> Cost:
    """Run a program of this environment to its end; it must succeed."""
    with tempfile.TemporaryFile("w+") as output:
        start = time.perf_counter()
        command = [Path(sys.executable).with_name(program), *arguments]
        process = subprocess.Popen(command, cwd=folder, stdout=output, stderr=subprocess.STDOUT)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        output.seek(0)
        said = output.read()
    if status:
        raise SystemExit(f"{program} {arguments[0]} failed:\n{said}")
    return Cost(seconds, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e9, said)


def timed(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def new_project(folder: Path, *entities: str) -> Path:
    folder.mkdir()
    run(folder, "rowledger", "init", ".")
    for entity in entities:
        (folder / "models" / f"{entity}.yml").write_text(CONTRACT.replace("ENTITY", entity))
    run(folder, "rowledger", "sync")
    return folder


def show(measure: str, ours: float, theirs: float | None = None, unit: str = "s") -> None:
    """Print one line of the results: ours, what it is held against, and the ratio."""
    against = f"{theirs:9.2f} {unit:<2} {ours / theirs:6.2f}x" if theirs else ""
    print(f"{measure:<68}{ours:9.2f} {unit:<2}{against}", flush=True)
