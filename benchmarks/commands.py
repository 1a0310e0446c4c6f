"""Running whole commands in a scratch project, and what they cost."""

import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from benchmarks.stream import CONTRACT

# A process starts with its parent's peak memory, so a small one starts the command.
_METER = """
import resource, subprocess, sys, time
start = time.perf_counter()
code = subprocess.call(sys.argv[1:], stderr=subprocess.STDOUT)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, file=sys.stderr)
sys.exit(code)
"""


@dataclass(frozen=True)
class Cost:
    seconds: float
    peak_gb: float
    output: str


def run(folder: Path, program: str, *arguments: str | Path) -> Cost:
    """Run a program of this environment to its end; it must succeed."""
    command = [sys.executable, "-Sc", _METER, Path(sys.executable).with_name(program), *arguments]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if done.returncode:
        raise SystemExit(f"{program} {arguments[0]} failed:\n{done.stdout}")
    seconds, peak = map(float, done.stderr.split())
    return Cost(seconds, peak * (1 if sys.platform == "darwin" else 1024) / 1e9, done.stdout)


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
