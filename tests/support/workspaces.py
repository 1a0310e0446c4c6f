"""The Databricks that the tests use: the local stand-ins, or a real workspace if DATABRICKS_HOST is set."""

import io
import os
import shutil
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from pathlib import Path

from support.files_api import FilesApi
from support.spark import connector, server
from support.spark.client import VARIABLE

SETTINGS = ["DATABRICKS_HOST", "DATABRICKS_HTTP_PATH", "DATABRICKS_TOKEN", "DATABRICKS_CATALOG", "ROWLEDGER_LANDING"]


class Workspace:
    def query(self, sql, schema=None):
        with self.connect(schema) as connection, connection.cursor() as cursor:
            cursor.execute(sql)
            return [column[0] for column in cursor.description or []], [tuple(row) for row in cursor.fetchall()]


class StandIn(Workspace):
    offline = True

    def __init__(self, folder, host):
        self.folder = folder
        values = [host, "/sql/1.0/warehouses/local", "dummy", "spark_catalog", "/Volumes/main/tests/landing"]
        self.env = dict(zip(SETTINGS, values, strict=True)) | {VARIABLE: str(folder)}
        self.local(self.env["ROWLEDGER_LANDING"]).mkdir(parents=True, exist_ok=True)

    def connect(self, schema):
        return connector.Connection(schema, self.folder)

    def local(self, path):
        return self.folder / path.lstrip("/")

    def copy_folder(self, source, target, renamed):
        if self.local(source).exists():
            shutil.copytree(
                self.local(source), self.local(target), copy_function=lambda old, new: shutil.copy2(old, renamed(new))
            )

    def remove_folder(self, path):
        shutil.rmtree(self.local(path), ignore_errors=True)


class Real(Workspace):
    offline = False

    def __init__(self):
        from databricks.sdk import WorkspaceClient

        if missing := [name for name in SETTINGS if not os.environ.get(name)]:
            raise RuntimeError(f"DATABRICKS_HOST is set, so the tests run there. Also set {', '.join(missing)}.")
        self.env = {name: os.environ[name] for name in SETTINGS}
        host = self.env["DATABRICKS_HOST"]
        self.files = WorkspaceClient(host=host, token=self.env["DATABRICKS_TOKEN"], auth_type="pat").files

    def connect(self, schema):
        import databricks.sql

        host, http_path, token, catalog, _ = self.env.values()
        return databricks.sql.connect(host, http_path, token, catalog=catalog, schema=schema, enable_telemetry=False)

    def entries(self, path):
        """Yield everything under a folder, each folder after what it holds."""
        from databricks.sdk.errors import NotFound

        with suppress(NotFound):
            for entry in list(self.files.list_directory_contents(path)):
                if entry.is_directory:
                    yield from self.entries(entry.path)
                yield entry

    def copy_folder(self, source, target, renamed):
        for entry in self.entries(source):
            if not entry.is_directory:
                content = io.BytesIO(self.files.download(entry.path).contents.read())
                self.files.upload(target + renamed(entry.path.removeprefix(source)), content)

    def remove_folder(self, path):
        from databricks.sdk.errors import NotFound

        for entry in self.entries(path):
            (self.files.delete_directory if entry.is_directory else self.files.delete)(entry.path)
        with suppress(NotFound):
            self.files.delete_directory(path)


def open_workspace(scratch):
    return nullcontext(Real()) if os.environ.get("DATABRICKS_HOST") else open_stand_in(scratch)


@contextmanager
def open_stand_in(scratch):
    with ExitStack() as stack:
        folder = Path(os.environ.get(VARIABLE) or stack.enter_context(server.running(scratch)))
        yield StandIn(folder, stack.enter_context(FilesApi(folder)).url)
