"""Answer the few statements that Databricks has and Apache Spark lacks. All others reach Spark as they are."""

import os
import re

from support.spark.client import SparkError
from support.writes import COMMENTS

RUNTIME_VARIABLE = "ROWLEDGER_TEST_RUNTIME"
NO_TEMPORARY_TABLES_VARIABLE = "ROWLEDGER_TEST_NO_TEMPORARY_TABLES"
LONGEST_STATEMENT = 16 * 2**20
MOST_LISTED = 1_001
"""As on the runtimes that cut a LIST short."""
NAME = r"(?:`[^`]+`|\w+)"
HISTORY = re.compile(rf"(^|\()\s*describe history ((?:{NAME}\.)*{NAME})", re.IGNORECASE)


def texts(*names):
    return [(name, "string") for name in names]


def relations(session, match):
    """The adapter's listing of a Unity Catalog schema."""
    columns = texts("table_name", "table_type", "file_format", "table_owner", "databricks_table_type")
    schema, only = match["schema"], match["table"]
    if not session.run(f"show schemas like '{schema}'")[1]:
        return columns, []
    views = {name for _, name, temporary in session.run(f"show views in `{schema}`")[1] if not temporary}
    names = {name for _, name, temporary in session.run(f"show tables in `{schema}`")[1] if not temporary}
    return columns, [
        (name, "view", None, "tester", None) if name in views else (name, "table", "delta", "tester", "managed")
        for name in sorted(names | views)
        if only in (None, name)
    ]


def no_tags_or_constraints(session, match):
    return texts("none"), []


def no_json_description(session, match):
    raise SparkError("[UNSUPPORTED_FEATURE] The adapter falls back to a plain DESCRIBE.")


def runtime(session, match):
    return texts("key", "value"), [(match["key"], os.environ.get(RUNTIME_VARIABLE, "17.3.x-scala2.13"))]


def list_folder(session, match):
    folder = session.folder / match["path"].lstrip("/")
    if not folder.is_dir():
        raise SparkError(f"[PATH_NOT_FOUND] No such file or directory {match['path']}")
    rows = []
    for entry in sorted(folder.iterdir())[:MOST_LISTED]:
        name, size = (f"{entry.name}/", 0) if entry.is_dir() else (entry.name, entry.stat().st_size)
        rows.append((f"{match['path'].rstrip('/')}/{name}", name, size, int(entry.stat().st_mtime * 1000)))
    return [*texts("path", "name"), ("size", "long"), ("modification_time", "long")], rows


def clone(session, match):
    return session.run(f"create table {match['copy']} as select * from {match['table']}")


def temporary_table(session, match):
    """A table in a schema that ends with the session, under a temporary view of its name."""
    if os.environ.get(NO_TEMPORARY_TABLES_VARIABLE):
        return session.run(match[0])
    table = f"{session.own_schema()}.{match['name']}"
    session.run(f"create or replace table {table} as {match['query']}")
    return session.run(f"create or replace temporary view {match['name']} as select * from {table}")


ANSWERS = {
    rf"create or replace temporary table (?P<name>{NAME}) as\s(?P<query>.*)": temporary_table,
    r"create table (?P<copy>\S+) deep clone (?P<table>\S+)": clone,
    r"select\s+table_name,.*? as databricks_table_type.*table_schema = '(?P<schema>.*?)'"
    r"(\s+and table_name = '(?P<table>.*?)')?": relations,
    r"select\b.*\binformation_schema`?\.`?(key_column_usage|column_masks|row_filters|\w+_tags)\b.*": (
        no_tags_or_constraints
    ),
    r"select\b.*\binformation_schema`?\.`?columns\b.*is_nullable = 'NO'.*": no_tags_or_constraints,
    r"describe .* as json": no_json_description,
    r"set (?P<key>spark\.databricks\.clusterUsageTags\.sparkVersion)": runtime,
    r"list '(?P<path>/Volumes/[^']*)'": list_folder,
}


def answer(session, sql):
    if (size := len(sql.encode())) > LONGEST_STATEMENT:
        raise SparkError(f"[QUERY_TEXT_TOO_LARGE] A statement of {size:,} bytes is over the limit of 16 MiB.")
    sql = sql[COMMENTS.match(sql).end() :].strip()
    for pattern, function in ANSWERS.items():
        if match := re.fullmatch(pattern, sql, re.IGNORECASE | re.DOTALL):
            return function(session, match)

    def history(match):
        *_, schema, table = [session.schema, *(part.strip("`") for part in re.findall(NAME, match[2]))]
        return f"{match[1]}select * from delta_history('{schema}', '{table}')"

    return session.run(HISTORY.sub(history, sql))


def cast_seed_values(session, sql):
    """Delta casts inserted text to a column's type, which seeds rely on; plain Spark refuses to."""
    head, table, values = re.fullmatch(r"\s*(insert\s+\w+\s+(\S+))\s+values(.*)", sql, re.DOTALL).groups()
    types = [kind for _, kind, _ in session.run(f"describe table {table}")[1]]
    casts = ", ".join(f"cast(col{place} as {kind})" for place, kind in enumerate(types, 1))
    return f"{head} select {casts} from values {values}"
