PYTHON ?= python3
BIN := $(CURDIR)/.venv/bin
INSTALL := $(BIN)/pip install --quiet --disable-pip-version-check --constraint constraints.txt --editable
PYTEST := $(BIN)/pytest -q -n 2 --dist loadfile --no-loadscope-reorder
export PATH := $(BIN):$(PATH)
export DO_NOT_TRACK := 1
# Or every start of dbt compiles its Python again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: build build-dbt-1.12 test lint lint-python lint-sql test-long test-cures test-databricks test-databricks-short breaks bench

build: .venv/.base  ## Build the examples and their dashboard
	$(BIN)/dbt build
	$(BIN)/rowledger report -o report.html

build-dbt-1.12: .venv/dbt-1.12/.ready  ## Build a copy of the examples on dbt-core 1.12, with every warning an error
	.venv/dbt-1.12/bin/python scripts/build_strictly.py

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

test-databricks: .venv/.spark  ## The same on a local Spark (needs a JDK 17), or on the workspace that DATABRICKS_HOST names
	$(PYTEST) --engine databricks

test-databricks-short: .venv/.spark  ## The part of those that fits into CI
	$(PYTEST) --engine databricks tests/databricks tests/typing tests/changes/test_dates.py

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
	touch $@

.venv/.spark: .venv/.dev
	$(INSTALL) '.[spark]'
	touch $@

.venv/.bench: .venv/.base
	$(INSTALL) '.[bench]'
	touch $@

# From its source archive, dbt's parser would be downloaded from outside the registry.
.venv/dbt-1.12/.ready: pyproject.toml constraints.txt
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/pip install --quiet --constraint constraints.txt --editable .
	$(@D)/bin/pip install --quiet --no-warn-conflicts --only-binary dbt-core-experimental-parser dbt-core==1.12.0
	touch $@
