"""Running whole commands in a scratch project, and what they cost."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import duckdb

from benchmarks.stream import CONTRACT

# A shared machine's speed drifts from minute to minute, so both sides of a ratio are measured in each round.
ROUNDS = 3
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
    _finish_earlier_writes()
    command = [sys.executable, "-Sc", _METER, Path(sys.executable).with_name(program), *arguments]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if done.returncode:
        raise SystemExit(f"{program} {arguments[0]} failed:\n{done.stdout}")
    seconds, peak = map(float, done.stderr.split())
    return Cost(seconds, peak * (1 if sys.platform == "darwin" else 1024) / 1e9, done.stdout)


def timed(work: Callable[[], object]) -> float:
    _finish_earlier_writes()
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def _finish_earlier_writes() -> None:
    """Otherwise a measure's first commit waits for the disk to take what the step before it wrote."""
    os.sync()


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


def show_middle(measure: str, rounds: list[tuple[float, float]]) -> float:
    """Of rounds of (ours, theirs), print the one with the middle ratio and then every ratio. Return its own seconds."""
    ours, theirs = sorted(rounds, key=lambda pair: pair[0] / pair[1])[len(rounds) // 2]
    show(measure, ours, theirs)
    print("    each round:", ", ".join(f"{one:.2f} / {other:.2f} = {one / other:.2f}" for one, other in rounds))
    return ours


def write_contract(project: Path, entity: str, **keys: object) -> None:
    model = {"name": f"stg_{entity}", "config": {"meta": {"rowledger": keys}}}
    (project / "models" / f"{entity}.yml").write_text(json.dumps({"models": [model]}))


def load_query(project: Path, entity: str, query: str) -> None:
    source = project / f"{entity}.csv"
    duckdb.execute(f"set enable_progress_bar = false; copy ({query}) to '{source}'")
    run(project, "rowledger", "load", entity, source)


def node_seconds(project: Path, *parts: str) -> float:
    """The time that the last dbt command took over the nodes whose ids hold one of these parts."""
    results = json.loads((project / "target" / "run_results.json").read_text())["results"]
    chosen = (one for one in results if any(part in f"{one['unique_id']}." for part in parts))
    return float(sum(one["execution_time"] for one in chosen))
