"""Landing in a Unity Catalog volume, through the Databricks Files API."""

import logging
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, BinaryIO
from urllib.parse import quote

import pyarrow as pa
import pyarrow.parquet as pq
from databricks.sdk.config import Config
from databricks.sdk.core import ApiClient
from databricks.sdk.errors import NotFound
from databricks.sdk.mixins.files import FilesExt

from rowledger.dbt_internals.databricks import sign_in
from rowledger.errors import UserError
from rowledger.loading.landing import Landing, OwningTarget
from rowledger.project.profiles import Target
from rowledger.readers.reading import excerpt

RETRY_SECONDS = 60
_SIGN_IN = (
    *("host", "http_path", "token", "auth_type", "client_id", "client_secret"),
    *("azure_client_id", "azure_client_secret", "oidc_token_filepath"),
)
_FOOTER_END = 8
"""A Parquet file ends with its footer's length and a signature, of four bytes each."""


class Volume(Landing):
    def __init__(self, scratch: Path, folder: str, target: Target, owner: OwningTarget | None) -> None:
        super().__init__(scratch, owner)
        self._folder = folder
        self._target = target
        self._sizes: dict[str, int] = {}
        logging.getLogger("databricks.sdk").setLevel(logging.ERROR)
        with self._explaining("Signing in"):
            self._config = _signed_in(target)
            self._config.retry_timeout_seconds = RETRY_SECONDS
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

    @contextmanager
    def open(self, file_name: str) -> Iterator[BinaryIO]:
        with tempfile.TemporaryFile(dir=self.scratch) as copy:
            with self._reading(file_name) as contents:
                shutil.copyfileobj(contents, copy)
                if copy.tell() != self._sizes[file_name]:
                    raise OSError("the download was cut off")
            yield copy

    def store(self, written: Path, file_name: str) -> None:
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
        with self._reading(file_name, Range=f"bytes={size - length}-{size - 1}") as contents:
            return bytes(contents.read()[-length:])

    @contextmanager
    def _reading(self, file_name: str, **headers: str) -> Iterator[BinaryIO]:
        headers["Accept"] = "application/octet-stream"
        if self._config.workspace_id:
            headers["X-Databricks-Workspace-Id"] = self._config.workspace_id
        with self._explaining(f"Reading {self._folder}/{file_name}"):
            answer: Any = self._api.do(
                "GET", f"/api/2.0/fs/files{quote(f'{self._folder}/{file_name}')}", headers=headers, raw=True
            )
            with closing(answer["contents"]) as contents:
                yield contents

    @contextmanager
    def _explaining(self, action: str) -> Iterator[None]:
        try:
            yield
        except UserError:
            raise
        # The adapter raises a bare Exception when every way of signing in has failed.
        except Exception as error:
            raise UserError(
                f"{action} failed: {excerpt(str(error.__cause__ or error), 300)}. Check the host and sign-in of the "
                f"target '{self._target.name}' in {self._target.path}, and that you may read and write the volume."
            ) from error


def _signed_in(target: Target) -> Config:
    if not target.get("host"):
        raise UserError(f"{target.path}: the target '{target.name}' has no 'host'. Set it, or the variable it reads.")
    given = {key: value for key in _SIGN_IN if (value := target.get(key))}
    if not given.keys() & {"token", "auth_type", "client_secret", "azure_client_secret"}:
        raise UserError(
            f"{target.path}: to upload, the target '{target.name}' needs a 'token', or an 'auth_type' as dbt does."
        )
    return sign_in(given)
