"""Compare every row of every public relation of two projects."""

import re
from collections import Counter
from datetime import UTC, datetime, timedelta

BEGAN = datetime.now(UTC).replace(microsecond=0)
PRIVATE_RELATIONS = {"rowledger_progress", "rowledger_built_decisions"}
RUN_RECORDS = {"rowledger_runs", "rowledger_checks"}
# Each engine has its own hash function and table versions, dbt's id of a snapshot row holds the time,
# and a landed file's checksum covers its batch id.
PRIVATE_COLUMNS = {
    "_key_hash",
    "_parents_hash",
    "_row_hash",
    "_revision",
    "_rerouted",
    "table_versions",
    "dbt_scd_id",
    "checksum",
    "seal",
    "_seal",
}
# The parts of a seal that hold the time of a load or a decision. So its digest differs too.
TIMED_PARTS = {"head", "batches", "decisions", "approvals", "restatements"}
RUN_ID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
BATCH_ID = re.compile(r"\bb[0-9a-z]{12}\b")
COPIED_AT = re.compile(r"seen-\d{8}T[\d.]+Z")


class Spelling:
    """Puts a name that two projects share in the place of each run id, loaded batch's id and reading of the clock."""

    def __init__(self, tables, history):
        runs = sorted(tables.get("rowledger_runs", []), key=lambda run: run["started_at"]) if history else []
        self.runs = {id: f"run {n}" for n, id in enumerate(dict.fromkeys(run["run_id"] for run in runs), 1)}
        self.batches = {}
        for name, rows in tables.items():
            if name.startswith("bronze_") and rows and "_content_id" in rows[0] and "_batch_notes" in rows[0]:
                loaded = sorted({row["_batch_id"] for row in rows if row["_content_id"]})
                self.batches |= {id: f"batch{n}" for n, id in enumerate(loaded, 1)}

    def __call__(self, value):
        if isinstance(value, list):
            return tuple(map(self, value))
        if isinstance(value, str):
            value = COPIED_AT.sub("a copy", value)
            value = RUN_ID.sub(lambda id: self.runs.get(id[0], "a run"), value)
            return BATCH_ID.sub(lambda id: self.batches.get(id[0], id[0]), value)
        if isinstance(value, datetime) and value >= BEGAN:
            days, rest = divmod(value - BEGAN, timedelta(days=1))
            if rest <= datetime.now(UTC) - BEGAN:
                return f"now + {days} days"
        return value


def public_rows(project, *, history=True):
    """Return {relation: its rows, counted}. Without `history`, leave out the run records and which run did what."""
    names = project.relations().keys() - PRIVATE_RELATIONS - (set() if history else RUN_RECORDS)
    tables = {name: project.records(f"select * from {name}") for name in sorted(names)}
    tables["rowledger_seals"] = [row for row in tables.get("rowledger_seals", []) if row["part"] not in TIMED_PARTS]
    spell = Spelling(tables, history)
    return {
        name: Counter(tuple((k, spell(v)) for k, v in row.items() if k not in PRIVATE_COLUMNS) for row in rows)
        for name, rows in tables.items()
    }


def assert_same_rows(project, other, *, history=True, but=()):
    __tracebackhide__ = True
    ours, theirs = public_rows(project, history=history), public_rows(other, history=history)
    assert ours, "Nothing was built, so there is nothing to compare."
    assert ours.keys() == theirs.keys(), f"Only one project has {sorted(ours.keys() ^ theirs.keys())}."
    lines = [
        f"{name}, only in the {side} project ({holder.engine}), {count} of: {dict(row)}"
        for name in ours.keys() - set(but)
        for side, holder, extra in [
            ("first", project, ours[name] - theirs[name]),
            ("second", other, theirs[name] - ours[name]),
        ]
        for row, count in sorted(extra.items(), key=repr)[:3]
    ]
    assert not lines, "\n".join(lines)


class Twins:
    """A project on DuckDB, and one on Databricks or dbt 2. A method of Project runs on both, with both answers."""

    def __init__(self, duckdb, databricks):
        self.duckdb, self.databricks = duckdb, databricks

    def __iter__(self):
        return iter([self.duckdb, self.databricks])

    def __getattr__(self, method):
        return lambda *args, **options: [getattr(project, method)(*args, **options) for project in self]

    def copy(self):
        return Twins(self.duckdb.copy(), self.databricks.copy())

    def assert_same(self, *, history=True):
        __tracebackhide__ = True
        assert_same_rows(self.duckdb, self.databricks, history=history)
