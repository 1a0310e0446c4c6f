"""A project with contracts but no warehouse, in which the command line runs inside the test's own process."""

import io
import json
import subprocess
import sys
import tempfile
from contextlib import chdir
from pathlib import Path

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from click.testing import CliRunner
from support.commands import plain_environment

from rowledger.cli import main
from rowledger.contracts.contract import read_spec
from rowledger.project import Project
from rowledger.readers.expected import NO_CONTRACT, Expected
from rowledger.readers.file import read_file
from rowledger.readers.reading import Flags

COLUMNS = {"id": "text", "name": "text", "kg": "decimal(9,2)"}
REAL_FILES = Path(__file__).resolve().parents[3] / "shared" / "data"
needs_real_files = pytest.mark.skipif(not REAL_FILES.is_dir(), reason="../shared/data is absent")


class Batch:
    def __init__(self, path):
        self.path, self.table = path, pq.read_table(path)
        self.notes = json.loads(pq.read_metadata(path).metadata[b"rowledger"])

    def __getitem__(self, column):
        return self.table[column].to_pylist()

    def found(self, name):
        return [one["message"] for one in self.notes["findings"] if one["name"] == name]

    def marked(self, kind):
        kinds = self["_line_kind"] if "_line_kind" in self.table.column_names else []
        return [line for line, mark in zip(self["_line"], kinds, strict=False) if mark == kind]

    @property
    def deliveries(self):
        return by_line(self.table, self.notes["columns"])


class OfflineProject:
    def __init__(self, root):
        self.root = root
        self.write("dbt_project.yml", "name: offline\nprofile: offline\n")
        self.contract(COLUMNS)

    @property
    def project(self):
        return Project.open(self.root)

    def write(self, name, content):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def contract(self, columns, **keys):
        model = {"name": "stg_loads", "config": {"meta": {"rowledger": {"columns": columns, **keys}}}}
        self.write("models/loads.yml", json.dumps({"models": [model]}).replace('"rowledger"', "rowledger"))

    def run(self, *args, **options):
        return run_in(self.root, *args, **options)

    def start(self, *args, before=""):
        """Start `rowledger` in a process of its own, after the Python statements in `before`."""
        command = [sys.executable, "-c", f"{before}\nfrom rowledger.cli import main\nmain()", *map(str, args)]
        env = plain_environment() | {"DBT_PROFILES_DIR": str(self.root)}
        return subprocess.Popen(
            command, cwd=self.root, env=env, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
        )

    def load(self, content, *flags, name="in.csv"):
        """Land one file and return its batch. What the command said is in `said`."""
        self.write(name, content)
        self.said = self.run("load", "loads", name, "--again", *flags)
        return self.batches()[-1]

    def refusal(self, content, *flags, name="in.csv"):
        before = self.landed()
        self.write(name, content)
        said = self.run("load", "loads", name, *flags, code=1)
        assert self.landed() == before
        assert said.startswith(f"Error: {name}")
        return said

    def landed(self):
        return sorted(self.root.glob("landing/loads/*.parquet"))

    def batches(self):
        return [Batch(path) for path in self.landed()]


def run_in(root, *args, code=0, env=None):
    steering = dict.fromkeys(["DBT_TARGET", "DBT_PROFILE", "ROWLEDGER_LANDING"])
    variables = steering | {"DBT_PROFILES_DIR": str(root)} | (env or {})
    with chdir(root):
        result = CliRunner().invoke(main, list(map(str, args)), env=variables, catch_exceptions=False)
    assert result.exit_code == code, result.output
    return result.output


def by_line(table, columns):
    """Return {line: cells}, with a malformed line's text in place of its cells."""
    return {row["_line"]: row.get("_raw_text") or [row.get(name) for name in columns] for row in table.to_pylist()}


def read(content, columns=COLUMNS, **flags):
    """Read bytes as `load` would, and return the deliveries by line and the reading."""
    expected = Expected("loads", read_spec({"columns": columns})) if columns else NO_CONTRACT
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "in.csv")
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        with read_file(path, Flags(**flags), expected) as (_, reading):
            chunks = list(reading.chunks)
    return {line: cells for chunk in chunks for line, cells in by_line(chunk, reading.columns).items()}, reading


def workbook(edit=None, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    if edit:
        edit(book)
    book.save(content := io.BytesIO())
    return content.getvalue()


def parquet(columns, **options):
    pq.write_table(pa.table(columns), content := io.BytesIO(), **options)
    return content.getvalue()
