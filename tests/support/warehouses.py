"""Where a test project's tables are: a DuckDB file, or a schema and a volume folder on Databricks."""

import uuid
from datetime import UTC, datetime

import duckdb
import pytest

from rowledger.project.profiles import mark_of


def plain(value):
    """A value as both engines give it: instants in UTC, arrays as lists."""
    if isinstance(value, datetime):
        return value.astimezone(UTC) if value.tzinfo else value.replace(tzinfo=UTC)
    if hasattr(value, "tolist"):  # The Databricks connector gives arrays in NumPy.
        return plain(value.tolist())
    if isinstance(value, list):
        return [plain(item) for item in value]
    return value


class DuckDB:
    name = "duckdb"
    offline = True

    def __init__(self, root):
        self.path = root / "warehouse.duckdb"
        self.landing_folder = root / "landing"
        self.env = {}

    def query(self, sql, *, write=False):
        """Return the column names and the rows. The file is not left open, since dbt needs it."""
        config = {"autoinstall_known_extensions": False}
        with duckdb.connect(self.path, read_only=not write and self.path.exists(), config=config) as connection:
            cursor = connection.execute("set TimeZone = 'UTC'").execute(sql)
            return [column[0] for column in cursor.description], cursor.fetchall()

    def relations(self):
        _, rows = self.query("select table_name, table_type from information_schema.tables where table_schema = 'main'")
        return {name: "view" if kind == "VIEW" else "table" for name, kind in rows}

    def copy(self, root):
        """The file and the landing folder are inside the project, and were copied with it."""
        return DuckDB(root)

    def drop(self):
        """Nothing is outside the project's folder."""


class Databricks:
    """A scratch schema, and a folder of the same name in the workspace's volume."""

    name = "databricks"

    def __init__(self, workspace):
        self.workspace, self.offline = workspace, workspace.offline
        self.schema = f"rowledger_test_{uuid.uuid4().hex[:12]}"
        self.landing = f"{workspace.env['ROWLEDGER_LANDING'].rstrip('/')}/{self.schema}"
        own = {"DBT_TARGET": "databricks", "DATABRICKS_SCHEMA": self.schema, "ROWLEDGER_LANDING": self.landing}
        self.env = workspace.env | own
        workspace.query(f"create schema {self.schema}")

    @property
    def landing_folder(self):
        if not self.offline:
            pytest.skip("The volume is not on this machine.")
        return self.workspace.local(self.landing)

    def query(self, sql, *, write=False):
        return self.workspace.query(sql, self.schema)

    def relations(self):
        views = {row[1] for row in self.query("show views")[1]}
        return {row[1]: "view" if row[1] in views else "table" for row in self.query("show tables")[1]}

    def copy(self, root):
        """The copied tables start their versions again."""
        copy = Databricks(self.workspace)
        # A copy has another schema, and so is another target. Its landing folder becomes that target's.
        marks = [mark_of(f"{self.env.get('DATABRICKS_CATALOG', 'main')}.{one.schema}") for one in (self, copy)]
        self.workspace.copy_folder(self.landing, copy.landing, lambda name: name.replace(*marks))
        definitions = {}
        for name, kind in self.relations().items():
            if kind == "table":
                copy.query(f"create table `{name}` deep clone {self.schema}.`{name}`")
            else:
                ((definition,),) = self.query(f"show create table `{name}`")[1]
                definitions[name] = definition.replace(self.schema, copy.schema)
        while definitions:
            # Views that read other views come last.
            ready = [
                name
                for name, definition in definitions.items()
                if not any(f"`{copy.schema}`.`{other}`" in definition for other in definitions if other != name)
            ]
            assert ready, f"These views read each other: {list(definitions)}"
            for name in ready:
                copy.query(definitions.pop(name))
        return copy

    def drop(self):
        self.workspace.query(f"drop schema if exists {self.schema} cascade")
        self.workspace.remove_folder(self.landing)
