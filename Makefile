PYTHON ?= python3
BIN := $(CURDIR)/.venv/bin
INSTALL := $(BIN)/pip install --quiet --disable-pip-version-check --constraint constraints.txt --editable
PYTEST := $(BIN)/pytest -q -n 2 --dist loadfile
export PATH := $(BIN):$(PATH)
export DO_NOT_TRACK := 1

.PHONY: build test lint test-databricks breaks bench

build: .venv/.base  ## Build the examples and their dashboard
	$(BIN)/dbt build
	$(BIN)/rowledger report -o report.html

test: lint  ## Lint and test, on DuckDB
	$(PYTEST)

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/rowledger sync --check
	$(BIN)/python scripts/lint_sql.py

test-databricks: .venv/.spark  ## The same on a local Spark (needs a JDK 17), or on the workspace that DATABRICKS_HOST names
	$(PYTEST) --engine databricks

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
