"""Fixtures that give a test a scratch project on DuckDB or, with `--engine databricks`, on Databricks.

    @pytest.mark.both_engines
    def test_a_repeat_is_excluded(project):
        project.contract("loads", {"key": ["id"], "columns": {"id": "text", "kg": "integer"}})
        project.sync()
        project.load("loads", "id,kg\\nA,1\\nA,1\\n", arrived_at="2025-10-27T08:00:00Z")
        assert "2 = 1 accepted + 0 quarantined + 1 excluded" in project.build().output
        assert project.rows("select id, kg from silver_loads") == [("A", 1)]

Fixtures
    project         a new project, made by `rowledger init`
    example         a copy of the repository's own project, not yet built
    new_project     a factory, for fixtures of any scope: new_project(), new_project(example=True),
                    new_project(engine="duckdb"). Build once per module, and give each test a `.copy()`
    new_twins       under tests/databricks/: a factory of a project on each engine. Each call goes to both, and
                    `.assert_same()` compares every row of every public relation (support/compare.py)
    engine          "duckdb" or "databricks"

A Project (support/project.py)
    files           root, write(path, text), read(path), contract(entity, dict or YAML text), copy()
    commands        cli(*args), sync(), load(entity, content, *flags, name=, arrived_at=), dbt(*args), build(*args).
                    Each takes ok= (True must succeed, False must fail, None either), env=, cwd= and stdin=, and
                    returns .code, .output, .stdout, .stderr and .writes. `project.env` applies to every command
    warehouse       rows(sql) as tuples, records(sql) as dicts, column(sql), value(sql), execute(sql), relations().
                    Instants come in UTC, arrays as lists and decimals as Decimal
    crashes         build(kill=Before(3)) or After("merge into \\\\S*silver") is killed at that entry of `.writes`
                    (support/writes.py). `with project.paused_build(moment) as first:` holds a build there instead

Engines
    Plain `pytest` runs everything but tests/databricks/ on DuckDB. `--engine databricks` runs that folder and the
    tests marked `both_engines`, on a local Spark (support/spark/) or on the workspace that DATABRICKS_HOST names.
    ROWLEDGER_TEST_SPARK names a local Spark that is already running (support/spark/server.py).

dbt 2
    `project.dbt_2(*args)` runs it. With `--dbt-2` every `dbt` and `build` does, after a sync, and the tests marked
    `dbt_1` are left out.
"""

import os
from collections import Counter
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from support.compare import Twins
from support.project import Project
from support.spark import server
from support.spark.client import VARIABLE
from support.warehouses import Databricks
from support.workspaces import open_workspace

DATABRICKS_TESTS = Path(__file__).parent / "databricks"


def pytest_addoption(parser):
    parser.addoption("--engine", choices=["duckdb", "databricks"], default="duckdb", help="where projects are built")
    parser.addoption("--dbt-2", action="store_true", help="build with dbt 2")


def pytest_configure(config):
    config.addinivalue_line("markers", "both_engines: also runs with --engine databricks")
    config.addinivalue_line("markers", "dbt_1(reason): is left out with --dbt-2")
    config.addinivalue_line("markers", "long: takes minutes, and so is run by make test-long and not by make test")
    Project.on_dbt_2 = config.getoption("dbt_2")
    local = config.getoption("engine") == "databricks" and not os.environ.get("DATABRICKS_HOST")
    if local and not os.environ.get(VARIABLE):
        # Started before the workers are, so that they share one warm JVM.
        stack = ExitStack()
        config.add_cleanup(stack.close)
        try:
            folder = stack.enter_context(server.running(Path(stack.enter_context(TemporaryDirectory()))))
        except server.CannotStart as error:
            pytest.exit(str(error), returncode=1)
        os.environ[VARIABLE] = str(folder)


def pytest_ignore_collect(collection_path, config):
    return (collection_path == DATABRICKS_TESTS and config.getoption("engine") == "duckdb") or None


def pytest_collection_modifyitems(config, items):
    def runs(item):
        if config.getoption("dbt_2") and item.get_closest_marker("dbt_1"):
            return False
        if config.getoption("engine") == "duckdb":
            return DATABRICKS_TESTS not in item.path.parents
        return DATABRICKS_TESTS in item.path.parents or item.get_closest_marker("both_engines") is not None

    config.hook.pytest_deselected(items=[item for item in items if not runs(item)])
    items[:] = filter(runs, items)
    # A file with few tests has long ones. It goes first, so that no worker is left with one at the end.
    sizes = Counter(item.path for item in items)
    items.sort(key=lambda item: (sizes[item.path], item.path))


@pytest.fixture(scope="session")
def engine(request):
    return request.config.getoption("engine")


@pytest.fixture(scope="session")
def workspace(engine, tmp_path_factory):
    if engine == "duckdb":
        yield None
    else:
        with open_workspace(tmp_path_factory.mktemp("spark")) as opened:
            yield opened


@pytest.fixture(scope="session")
def new_project(engine, workspace, tmp_path_factory):
    projects = []

    def make(*, example=False, engine=engine):
        warehouse = Databricks(workspace) if engine == "databricks" else None
        root = tmp_path_factory.mktemp("project") / "plant"
        projects.append((Project.example if example else Project.init)(root, warehouse))
        return projects[-1]

    yield make
    for made in projects:
        made.drop()


@pytest.fixture(scope="session")
def new_twins(new_project):
    return lambda **options: Twins(new_project(engine="duckdb", **options), new_project(**options))


@pytest.fixture
def project(new_project):
    return new_project()


@pytest.fixture
def example(new_project):
    return new_project(example=True)
