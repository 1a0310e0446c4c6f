"""A scratch dbt project and its warehouse. tests/conftest.py says how to use it."""

import csv
import io
import itertools
import json
import secrets
import shutil
import signal
import string
import textwrap
from contextlib import contextmanager
from pathlib import Path

import pytest
from example_copy import PARTS
from ruamel.yaml import YAML

from support.commands import Command, plain_environment, run_dbt_2
from support.warehouses import DuckDB, plain

REPOSITORY = Path(__file__).resolve().parents[2]
EXAMPLES = ("shop", "receipts", "buying", "weighing", "stock")
ON_TWO_ENGINES = [
    pytest.param(EXAMPLES[1:], id="without_the_shop"),
    pytest.param(EXAMPLES, id="all", marks=pytest.mark.long),
]
"""The examples that a test builds twice. The shop is the slowest."""


class Project:
    on_dbt_2 = False
    """Whether `dbt` and `build` run dbt 2. The commands use dbt-core all the same."""

    def __init__(self, root, warehouse=None):
        """Wrap a folder as it is. `init` and `example` fill one."""
        self.root = Path(root)
        self.warehouse = warehouse or DuckDB(self.root)
        self.env = {}
        self._copies = []
        self._file_numbers = itertools.count(1)

    @classmethod
    def init(cls, root, warehouse=None):
        """A new project, made by `rowledger init`."""
        project = cls(root, warehouse)
        project.root.mkdir(parents=True, exist_ok=True)
        project.cli("init", ".")
        return project

    @classmethod
    def example(cls, root, warehouse=None):
        """A copy of the repository's own dbt project, not yet built."""
        project = cls(root, warehouse)
        project.root.mkdir(parents=True, exist_ok=True)
        for part in PARTS:
            if (REPOSITORY / part).exists():
                (shutil.copytree if (REPOSITORY / part).is_dir() else shutil.copy)(REPOSITORY / part, root / part)
        return project

    def with_only(self, *kept):
        """Leave the project only some of its examples, which dbt parses sooner."""
        for folder, name in itertools.product(("models", "seeds"), set(EXAMPLES) - set(kept)):
            shutil.rmtree(self.root / folder / name)
        self.sync()
        return self

    @property
    def engine(self):
        return self.warehouse.name

    def copy(self):
        """An independent copy of the project, its landed batches and its warehouse."""
        root = self.root.with_name("".join(secrets.choice(string.ascii_lowercase) for _ in self.root.name))
        shutil.copytree(self.root, root, symlinks=True, ignore=self._leftovers)
        # The two paths are as long as each other, so dbt's saved parse can be made the copy's own.
        for saved in (
            "target/partial_parse.msgpack",
            "target/rowledger_project_folder",
            "target/rowledger_yaml_digests",
        ):
            if (self.root / saved).exists():
                Project(root).write(saved, (self.root / saved).read_bytes().replace(bytes(self.root), bytes(root)))
        copy = Project(root, self.warehouse.copy(root))
        copy.env, copy._file_numbers, copy.on_dbt_2 = dict(self.env), self._file_numbers, self.on_dbt_2
        self._copies.append(copy)
        return copy

    def in_target(self, name):
        """The same folder, with the warehouse <name>.duckdb. Commands still need their --target."""
        other = Project(self.root)
        other.warehouse.path = self.root / f"{name}.duckdb"
        return other

    def _leftovers(self, folder, _names):
        return ["logs", "target"] if Path(folder) == self.root else []

    def drop(self):
        """Drop whatever this project and its copies keep outside their folders."""
        for copy in self._copies:
            copy.drop()
        self.warehouse.drop()

    # Files

    def write(self, path, content):
        """Write text or bytes as given, and return the file's path."""
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return file

    def read(self, path):
        return (self.root / path).read_text(encoding="utf-8")

    def contract(self, entity, keys):
        """Write models/<entity>.yml. `keys` is what stands under `rowledger:`, as a dict or as YAML text."""
        if not isinstance(keys, str):
            yaml, text = YAML(), io.StringIO()
            yaml.version, yaml.width = (1, 1), 10_000  # dbt reads YAML 1.1, where `no` and 06:00 need quotes.
            yaml.dump(keys, text)
            keys = text.getvalue().split("---", 1)[1]
        head = f"models:\n  - name: stg_{entity}\n    config:\n      meta:\n        rowledger:\n"
        return self.write(
            f"models/{entity}.yml", head + textwrap.indent(textwrap.dedent(keys).strip(), " " * 10) + "\n"
        )

    # Commands

    def start(self, *argv, env=None, cwd=None, **options):
        """Start `dbt …` or `rowledger …` without waiting for it."""
        if self.on_dbt_2 and argv[0] == "dbt":
            pytest.skip("dbt 2 cannot be stopped at a write")
        return Command(self.engine, argv, **self._setting(env, cwd), offline=self.warehouse.offline, **options)

    def _setting(self, env=None, cwd=None):
        variables = plain_environment() | self.warehouse.env | self.env | (env or {})
        variables = {name: str(value) for name, value in variables.items() if value is not None}
        return {"cwd": self.root / (cwd or ""), "env": variables}

    def cli(self, *args, ok=True, **options):
        __tracebackhide__ = True
        return self.start("rowledger", *args, **options).wait().expect(ok)

    def dbt_2(self, *args, ok=True, **options):
        __tracebackhide__ = True
        return run_dbt_2(args, **self._setting(**options)).expect(ok)

    def dbt(self, *args, ok=True, kill=None, **options):
        __tracebackhide__ = True
        if self.on_dbt_2 and kill is None:
            synced = self.sync(ok=None, env=options.get("env"))  # There is no plugin to do it.
            return synced.expect(ok) if synced.code else self.dbt_2(*args, ok=ok, **options)
        result = self.start("dbt", *args, moment=kill, **options).wait()
        assert kill is None or result.killed, f"{kill} never came. {result}"
        return result.expect(None if kill else ok)

    def build(self, *args, **options):
        __tracebackhide__ = True
        return self.dbt("build", *args, **options)

    @contextmanager
    def paused_build(self, moment, *args, **options):
        """Hold a build at `moment` for the length of the block, then let it end; see its `.result` afterwards."""
        build = self.start("dbt", "build", *args, moment=moment, signal_number=signal.SIGSTOP, **options)
        assert build.wait() is None, f"{moment} never came. {build.result}"
        try:
            yield build
            build.send(signal.SIGCONT)
        finally:
            build.send(signal.SIGKILL)

    def sync(self, *flags, **options):
        __tracebackhide__ = True
        return self.cli("sync", *flags, **options)

    def load(self, entity, content, *flags, name=None, arrived_at=None, **options):
        """Land one batch: a Path, a file's text or bytes, a list of dicts, or a list of rows with the header first."""
        __tracebackhide__ = True
        if isinstance(content, list):
            content = as_csv(content)
        if not isinstance(content, Path):
            content = self.write(f"incoming/{name or f'{entity}_{next(self._file_numbers)}.csv'}", content)
        if arrived_at is not None:
            flags += ("--arrived-at", arrived_at if isinstance(arrived_at, str) else arrived_at.isoformat())
        if self.engine != "duckdb":
            flags += ("--target", self.engine)
        return self.cli("load", entity, content, *flags, **options)

    # The warehouse. Names need no schema.

    def rows(self, sql):
        return [tuple(map(plain, row)) for row in self.warehouse.query(sql)[1]]

    def records(self, sql):
        names, rows = self.warehouse.query(sql)
        return [dict(zip(names, map(plain, row), strict=True)) for row in rows]

    def column(self, sql):
        return [value for (value,) in self.rows(sql)]

    def value(self, sql):
        (value,) = self.column(sql)
        return value

    def execute(self, *statements):
        """Change the warehouse by hand."""
        for statement in statements:
            self.warehouse.query(statement, write=True)

    def test_results(self):
        """The result of each dbt test of the last command by its name, with its `compiled_code`."""
        nodes = json.loads(self.read("target/manifest.json"))["nodes"]
        results = json.loads(self.read("target/run_results.json"))["results"]
        tests = [one for one in results if one["unique_id"].startswith("test.")]
        return {nodes[one["unique_id"]]["name"]: nodes[one["unique_id"]] | one for one in tests}

    def relations(self):
        """Return {name: "table" or "view"}."""
        return self.warehouse.relations()


def as_csv(rows):
    if isinstance(rows[0], dict):
        header = list(dict.fromkeys(name for row in rows for name in row))
        rows = [header, *([row.get(name) for name in header] for row in rows)]
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()
