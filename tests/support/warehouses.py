"""Where a test project's tables are: a DuckDB file, or a schema and a volume folder on Databricks."""

from datetime import UTC, datetime

import duckdb


def plain(value):
    """A value as both engines give it: instants in UTC, arrays as lists."""
    if isinstance(value, datetime):
        return value.astimezone(UTC) if value.tzinfo else value.replace(tzinfo=UTC)
    if isinstance(value, list):
        return [plain(item) for item in value]
    return value


class DuckDB:
    name = "duckdb"
    offline = True

    def __init__(self, root):
        self.path = root / "warehouse.duckdb"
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
