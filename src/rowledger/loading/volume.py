"""Landing in a Unity Catalog volume, through the Databricks Files API."""

import logging
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs, quote, urlsplit

import pyarrow as pa
import pyarrow.parquet as pq
from databricks.sdk.config import Config
from databricks.sdk.core import ApiClient
from databricks.sdk.errors import NotFound
from databricks.sdk.mixins.files import FilesExt

from rowledger.errors import UserError
from rowledger.loading.landing import Landing
from rowledger.loading.reading import excerpt
from rowledger.loading.targets import Target

RETRY_SECONDS = 60
_FOOTER_END = 8
"""A Parquet file ends with its footer's length and a signature, of four bytes each."""


class _Config(Config):
    # The SDK would look for its settings in this class alone.
    attributes = Config.attributes

    def _resolve_host_metadata(self) -> None:
        """Skip the SDK's probe of the host, which retries for minutes when the host is wrong."""


class Volume(Landing):
    def __init__(self, scratch: Path, folder: str, target: Target) -> None:
        super().__init__(scratch)
        self._folder = folder
        self._target = target
        self._sizes: dict[str, int] = {}
        logging.getLogger("databricks.sdk").setLevel(logging.ERROR)
        with self._explaining("Signing in"):
            self._config = _Config(retry_timeout_seconds=RETRY_SECONDS, **_connection(target))
            self._api = ApiClient(self._config)
            self._files = FilesExt(self._api, self._config)

    def file_names(self) -> list[str]:
        with self._explaining(f"Listing {self._folder}"):
            try:
                entries = list(self._files.list_directory_contents(self._folder))
            except NotFound:
                entries = []
        self._sizes = {entry.name: entry.file_size or 0 for entry in entries if entry.name and not entry.is_directory}
        return list(self._sizes)

    def metadata(self, file_name: str) -> pq.FileMetaData:
        length = int.from_bytes(self._tail(file_name, _FOOTER_END)[:4], "little")
        return pq.read_metadata(pa.BufferReader(self._tail(file_name, length + _FOOTER_END)))

    def put(self, written: Path, file_name: str) -> None:
        """Upload in one request, or a large file in parts. Either way it appears only once it is complete."""
        try:
            with self._explaining(f"Uploading to {self._folder}"), written.open("rb") as content:
                self._files.create_directory(self._folder)
                self._files.upload(f"{self._folder}/{file_name}", content, overwrite=False, use_parallel=False)
        except UserError:
            # If only the answer was lost, the retry finds the file there. Its name holds the hash of its bytes.
            if file_name not in self.file_names() or self._sizes[file_name] != written.stat().st_size:
                raise

    def _tail(self, file_name: str, length: int) -> bytes:
        size = self._sizes[file_name]
        if not 0 < length <= size:
            raise ValueError(f"{file_name} is not Parquet")
        headers = {"Accept": "application/octet-stream", "Range": f"bytes={size - length}-{size - 1}"}
        if self._config.workspace_id:
            headers["X-Databricks-Workspace-Id"] = self._config.workspace_id
        with self._explaining(f"Reading {self._folder}/{file_name}"):
            answer: Any = self._api.do(
                "GET", f"/api/2.0/fs/files{quote(f'{self._folder}/{file_name}')}", headers=headers, raw=True
            )
            with closing(answer["contents"]) as contents:
                return bytes(contents.read()[-length:])

    @contextmanager
    def _explaining(self, action: str) -> Iterator[None]:
        try:
            yield
        except (OSError, ValueError, RuntimeError) as error:
            raise UserError(
                f"{action} failed: {excerpt(str(error.__cause__ or error), 300)}. Check the host and sign-in of the "
                f"target '{self._target.name}' in {self._target.path}, and that you may read and write the volume."
            ) from error


def _connection(target: Target) -> dict[str, Any]:
    """Return the SDK's settings. The way to sign in is always named, so that the SDK searches for no other."""
    if not target.get("host"):
        raise UserError(f"{target.path}: the target '{target.name}' has no 'host'. Set it, or the variable it reads.")
    settings = {"host": target.get("host")}
    if workspace := parse_qs(urlsplit(target.get("http_path")).query).get("o"):
        settings["workspace_id"] = workspace[0]
    ways = {
        "pat": ("token",),
        "azure-client-secret": ("azure_client_id", "azure_client_secret"),
        "oauth-m2m": ("client_id", "client_secret"),
    }
    for auth_type, keys in ways.items():
        if all(target.get(key) for key in keys):
            return settings | {"auth_type": auth_type} | {key: target.get(key) for key in keys}
    raise UserError(
        f"{target.path}: to upload, the target '{target.name}' needs a 'token', "
        "or a service principal's 'client_id' and 'client_secret'."
    )
