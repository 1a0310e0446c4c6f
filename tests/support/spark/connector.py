"""What dbt-databricks uses of the Databricks SQL connector, on the Spark stand-in."""

import os
from contextlib import AbstractContextManager

from support.spark import statements
from support.spark.client import VARIABLE, Session


class Closing(AbstractContextManager):
    def __exit__(self, *error):
        self.close()


class Cursor(Closing):
    query_id = None

    def __init__(self, connection):
        self.connection, self.description, self.rows = connection, None, []

    def execute(self, sql, parameters=None):
        session = self.connection.session
        if parameters:
            from databricks.sql.utils import ParamEscaper

            sql = statements.cast_seed_values(session, sql % ParamEscaper().escape_args(parameters))
        self.description, self.rows = statements.answer(session, sql)
        return self

    def fetchmany(self, count):
        fetched, self.rows = self.rows[:count], self.rows[count:]
        return fetched

    def fetchall(self):
        return self.fetchmany(len(self.rows))

    def fetchone(self):
        if len(self.rows) > 1:
            raise NotImplementedError("The real connector builds a DataFrame for each call. Use fetchmany.")
        return next(iter(self.fetchmany(1)), None)

    def close(self):
        self.rows = []

    cancel = close


class Connection(Closing):
    def __init__(self, schema=None, folder=None, session_configuration=None, **_workspace):
        self.session = Session(folder or os.environ[VARIABLE], schema)
        if "ansi_mode" in (session_configuration or {}):
            self.session.run(f"set spark.sql.ansi.enabled = {session_configuration['ansi_mode']}")

    def cursor(self):
        return Cursor(self)

    def get_session_id_hex(self):
        return self.session.id

    def close(self):
        self.session.close()


def install():
    """Point this process's dbt-databricks at the stand-in."""
    import databricks.sql
    from dbt.adapters.databricks.spog import probe

    databricks.sql.connect = Connection
    probe.probe_host = lambda host: probe.HostMetadata(host_type=None)
