"""The measures on little data, where dbt's own work is the cost."""

import shutil
import sys
from functools import partial
from pathlib import Path

from benchmarks import untimed
from benchmarks.commands import ROUNDS, new_project, run, show, show_middle
from benchmarks.row_traffic import build_with_traffic
from benchmarks.stream import write_receipts

_DBT_2 = Path(__file__).parents[1] / "scripts" / "dbt_2.py"


def twelve_deliveries(scratch: Path) -> None:
    """The empty project has no package and no model, so its build does no more than start dbt."""
    ours = new_project(scratch / "twelve", "receipts")
    run(ours, "rowledger", "load", "receipts", write_receipts(scratch / "twelve.csv", 0, 12))
    empty = scratch / "empty"
    (empty / "models").mkdir(parents=True)
    for name in ("dbt_project.yml", "profiles.yml"):
        shutil.copy(ours / name, empty)
    first = run(ours, "dbt", "build").seconds, run(empty, "dbt", "build").seconds
    show("twelve deliveries, against an empty dbt project: never parsed", *first)
    show("    parsed before, on an empty warehouse", _best_build(ours, "dbt"), _best_build(empty, "dbt"))
    if sys.platform == "linux":
        show("    the same on dbt 2", _best_build(ours, "python", _DBT_2), _best_build(empty, "python", _DBT_2))


def many_entities(scratch: Path) -> None:
    source = write_receipts(scratch / "hundred.csv", 0, 100)
    projects, builds = [], []
    for count in (30, 3):
        entities = [f"receipts_{number}" for number in range(count)]
        projects.append(project := new_project(scratch / f"entities_{count}", *entities))
        run(project, "rowledger", "load", entities[0], source)
        for entity in entities[1:]:
            shutil.copytree(project / "landing" / entities[0], project / "landing" / entity)
        builds.append(run(project, "dbt", "build").seconds)
    show("a build of 30 entities, against 3", builds[0], builds[1])
    many, few = (partial(run, project, "rowledger", "status") for project in projects)
    show_middle("status of 30 entities, against 3", [(many().seconds, few().seconds) for _ in range(ROUNDS)])


def many_batches(scratch: Path, batches: int = 1000, size: int = 1000) -> None:
    """One more batch after many small ones, against the same after one file with all their deliveries."""
    header, *lines = write_receipts(scratch / "all.csv", 0, batches * size).read_text().splitlines(keepends=True)
    parts = [scratch / f"part_{number}.csv" for number in range(batches)]
    for number, part in enumerate(parts):
        part.write_text(header + "".join(lines[number * size : (number + 1) * size]))
    more = write_receipts(scratch / "next.csv", batches * size, (batches + 1) * size)
    builds = []
    for name, files in (("many", parts), ("one", [scratch / "all.csv"])):
        project = new_project(scratch / name, "receipts")
        run(project, "rowledger", "load", "receipts", *files)
        run(project, "dbt", "build")
        run(project, "rowledger", "load", "receipts", more)
        builds.append(build_with_traffic(project))
    (many, traffic), (one, _) = builds
    show(f"{size:,} more after {batches:,} batches, against after one large one", many.seconds, one.seconds)
    print(*traffic, sep="\n")


def many_files(scratch: Path) -> None:
    header, *lines = write_receipts(scratch / "lines.csv", 0, 20_000).read_text().splitlines(keepends=True)

    def load(count: int, turn: int) -> float:
        project = new_project(scratch / f"files_{count}_{turn}", "receipts")
        for number in range(count):
            (project / f"{number}.csv").write_text(header + "".join(lines[10 * number : 10 * number + 10]))
        return run(project, "rowledger", "load", "receipts", *(f"{n}.csv" for n in range(count))).seconds

    show_middle("one load of 2,000 files, against 200", [(load(2000, turn), load(200, turn)) for turn in range(ROUNDS)])


def unbuilt_decisions(scratch: Path) -> None:
    project = new_project(scratch / "decisions", "receipts")
    lines = "".join(f"P1,R{number},2025-01-01T08:00:00Z,V1,0\n" for number in range(21_000))
    (project / "empty.csv").write_text(f"plant_id,receipt_id,received_at,vendor_id,net_weight_kg\n{lines}")
    batch = run(project, "rowledger", "load", "receipts", "empty.csv").output.split("batch ")[1].split()[0]
    run(project, "dbt", "build")
    run(project, "rowledger", "waive", "receipts", "--reason", "positive_weight", "--note", "Empty")
    repair = ("rowledger", "repair", "receipts", f"{batch}-2", "net_weight_kg=5", "--dry-run")
    unbuilt = min(run(project, *repair).seconds for _ in range(2))
    run(project, "dbt", "build")
    show(
        "one repair with 21,000 unbuilt decisions, against the same once built",
        unbuilt,
        min(run(project, *repair).seconds for _ in range(2)),
    )


def year_of_builds(scratch: Path, size: int = 1000) -> None:
    """A file and a build on each of 365 days. The tenth and the last are timed at the end, in turn, from copies."""
    project, stream = new_project(scratch / "year", "receipts"), scratch / "day.csv"
    seconds: dict[int, list[float]] = {365: [], 10: []}
    for day in range(1, 366):
        run(
            project,
            "rowledger",
            "load",
            "receipts",
            write_receipts(stream, (day - 1) * size, day * size, 86_400 // size),
        )
        if day in seconds:
            shutil.copytree(project, scratch / f"day_{day}", symlinks=True)
        untimed.build(project)
    for day in [*seconds] * 3:
        shutil.rmtree(project)
        shutil.copytree(scratch / f"day_{day}", project, symlinks=True)
        seconds[day].append(run(project, "dbt", "build").seconds)
    show("the 365th daily build, against the tenth", min(seconds[365]), min(seconds[10]))


def help_text(scratch: Path) -> None:
    imports = run(scratch, "python", "-X", "importtime", "-m", "rowledger", "--help").output
    if any(line.split("|")[-1].strip().startswith("dbt") for line in imports.splitlines()):
        raise SystemExit("rowledger --help imports dbt.")
    show("rowledger --help, which imports no dbt", run(scratch, "rowledger", "--help").seconds)


def _best_build(project: Path, program: str, *arguments: Path) -> float:
    seconds = []
    for _ in range(3):
        (project / "warehouse.duckdb").unlink(missing_ok=True)
        seconds.append(run(project, program, *arguments, "build").seconds)
    return min(seconds)
