PYTHON ?= python3
BIN := $(CURDIR)/.venv/bin
INSTALL := $(BIN)/pip install --quiet --disable-pip-version-check --constraint constraints.txt --editable
PYTEST := $(BIN)/pytest -q -n 2 --dist loadfile --no-loadscope-reorder
OF_MACROS := $(addprefix tests/,routing typing changes matching balances proof findings decisions team closing cases) \
	$(addprefix tests/core/test_,example.py generic_checks.py bronze.py large_tables.py adopting.py real_files.py guessed_seeds.py)
export PATH := $(BIN):$(PATH)
export DO_NOT_TRACK := 1
# Or every start of dbt compiles its Python again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: build build-dbt-2 test lint lint-python lint-sql test-long test-cures test-dbt-2 test-dbt-1.11 test-databricks test-databricks-short breaks bench

build: .venv/.base  ## Build the examples and their dashboard
	$(BIN)/rowledger run

build-dbt-2: .venv/.base  ## Build a copy of the examples on an early dbt 2, with no network (Linux)
	$(BIN)/python scripts/build_on_dbt_2.py

test: lint  ## Lint and test, on DuckDB
	$(PYTEST) -m 'not long'

lint: lint-python lint-sql

lint-python: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

lint-sql: .venv/.dev
	$(BIN)/rowledger sync --check
	$(BIN)/python scripts/lint_sql.py

test-long: .venv/.dev  ## The long tests, and random walks through what users do, against plain Python. Takes SEEDS=1-20 and STEPS=60
	$(PYTEST) -m long
	$(BIN)/pytest -q -n 2 --tb=short tests/walks/long_walks.py

test-cures: .venv/.dev  ## Give an entity each finding, and run each line of its cure as it is printed
	$(BIN)/pytest -q -n 2 --tb=short tests/findings/cures.py

test-dbt-2: .venv/.dev  ## The tests of routing, checks and decisions, with every build on dbt 2
	$(PYTEST) -m 'not long' --dbt-2 $(OF_MACROS)

test-dbt-1.11: .venv/dbt-1.11/.ready  ## The same tests on dbt-core 1.11
	PYTHONPATH=$(CURDIR)/.venv/dbt-1.11 $(PYTEST) -m 'not long' $(OF_MACROS)

test-databricks: .venv/.spark  ## The same on a local Spark (needs a JDK 17), or on the workspace that DATABRICKS_HOST names
	$(PYTEST) --engine databricks

test-databricks-short: .venv/.spark  ## The part of those that fits into CI
	$(PYTEST) --engine databricks -m 'not long' tests/databricks tests/typing tests/changes/test_dates.py

breaks: .venv/.base  ## Break the example five ways, and show which check catches which
	$(BIN)/python scripts/breaks.py

bench: .venv/.bench  ## Measure against plain DuckDB SQL and dataframely
	$(BIN)/python -m benchmarks $(BENCH)

.venv/.base: pyproject.toml constraints.txt
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(INSTALL) .
	touch $@

.venv/.dev: .venv/.base
	$(INSTALL) '.[dev,databricks]'
	$(BIN)/pip install --quiet --disable-pip-version-check --no-deps --upgrade --target .venv/duckdb-1.4 duckdb==1.4.5
	touch $@

.venv/.spark: .venv/.dev
	$(INSTALL) '.[spark]'
	touch $@

.venv/.bench: .venv/.base
	$(INSTALL) '.[bench]'
	touch $@

# It stands in front of the environment's own dbt-core.
.venv/dbt-1.11/.ready: .venv/.dev
	$(BIN)/pip install --quiet --no-deps --upgrade --target $(@D) dbt-core==1.11.16 dbt-semantic-interfaces==0.9.0
	touch $@
