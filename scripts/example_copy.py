"""A scratch copy of the repository's dbt project, on DuckDB."""

import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[1]
PARTS = ("dbt_project.yml", "profiles.yml", "macros", "models", "seeds", "snapshots", "tests/generic")


@contextmanager
def example_copy() -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as scratch:
        for part in PARTS:
            (shutil.copytree if (REPOSITORY / part).is_dir() else shutil.copy)(REPOSITORY / part, Path(scratch, part))
        yield Path(scratch)


def dbt(project: Path, *arguments: str, must_pass: bool = True) -> str:
    command = [str(Path(sys.executable).with_name("dbt")), *arguments, "--target", "duckdb"]
    finished = subprocess.run(command, cwd=project, capture_output=True, text=True, check=False)
    if must_pass and finished.returncode:
        raise SystemExit(finished.stdout + finished.stderr)
    return finished.stdout
