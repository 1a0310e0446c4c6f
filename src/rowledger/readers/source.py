"""Opening a user's file: unpacked, seekable, and known by its bytes."""

import gzip
import hashlib
import os
import re
import shutil
import stat
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from rowledger.readers import limits
from rowledger.readers.reading import Refusal

_GZIP = b"\x1f\x8b"
_LEAD_BYTES = 1024
_UNPACK = "Unpack it, and load what is inside."
_UNREADABLE = {
    rb"%PDF-": "this is a PDF. Ask for the table as CSV or xlsx.",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a": "this is a picture. Ask for the table as CSV or xlsx.",
    rb"BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd|7z\xbc\xaf|Rar!\x1a|(?s:.{257})ustar[\0 ]": f"this is an archive. {_UNPACK}",
    re.escape(_GZIP): f"this is gzipped twice. {_UNPACK}",
    rb"(?i)(\xef\xbb\xbf)?\s*<(\?xml|!doctype|html|table)": "this is HTML or XML. Save it as CSV or xlsx.",
}


@dataclass(frozen=True)
class Source:
    name: str
    stream: BinaryIO
    size: int
    digest: str
    gzipped: bool
    sample: bytes
    """The bytes around the first that is not ASCII, or else the first ones."""

    def head(self, size: int) -> bytes:
        self.stream.seek(0)
        return self.stream.read(size)

    @property
    def suffix(self) -> str:
        return Path(self.name.lower().removesuffix(".gz")).suffix

    def content_id(self, sheet: str | None) -> str:
        identity = self.digest if sheet is None else f"{self.digest}/{sheet}"
        return hashlib.sha256(identity.encode()).hexdigest()[:32]


@contextmanager
def open_source(path: Path, scratch: Path | None) -> Iterator[Source]:
    """Open `path`. A pipe or a gzip is first copied to a nameless file in `scratch`."""
    with ExitStack() as stack:
        original = stack.enter_context(path.open("rb"))
        stream: BinaryIO = original
        before = os.fstat(original.fileno())
        if not stat.S_ISREG(before.st_mode):
            stream = stack.enter_context(tempfile.TemporaryFile(dir=scratch))
            shutil.copyfileobj(original, stream)
        stream.seek(0)
        if gzipped := stream.read(2) == _GZIP:
            packed, stream = stream, stack.enter_context(tempfile.TemporaryFile(dir=scratch))
            _unpack(packed, stream)
        _refuse_unreadable(stream)
        digest, size, sample = _survey(stream)
        name = os.fsencode(path.name).decode(errors="backslashreplace")
        yield Source(name, stream, size, digest, gzipped, sample)
        after = os.fstat(original.fileno())
        if stat.S_ISREG(after.st_mode) and (before.st_size, before.st_mtime_ns) != (after.st_size, after.st_mtime_ns):
            raise Refusal("the file changed while it was read. Load it once it is complete.")


def refuse_zip_bomb(packed: int, unpacked: int, limit: int) -> None:
    if unpacked > limit:
        raise Refusal(f"it unpacks to more than the limit of {limits.in_mib(limit)}. Split it into smaller files.")
    if unpacked > max(limits.UNPACKED_AT_ANY_RATIO, limits.UNPACKED_RATIO * packed):
        raise Refusal(f"it unpacks to more than the limit of {limits.UNPACKED_RATIO} times its size. {_UNPACK}")


def _unpack(packed: BinaryIO, target: BinaryIO) -> None:
    packed.seek(0)
    try:
        with gzip.GzipFile(fileobj=packed) as content:
            while block := content.read(limits.MIB):
                refuse_zip_bomb(packed.tell(), content.tell(), limits.UNPACKED_BYTES)
                target.write(block)
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise Refusal(f"the gzip is cut off or damaged ({error}). Fetch it again.") from error


def _refuse_unreadable(stream: BinaryIO) -> None:
    stream.seek(0)
    head = stream.read(1024)
    for signature, cause in _UNREADABLE.items():
        if re.match(signature, head):
            raise Refusal(cause)


def _survey(stream: BinaryIO) -> tuple[str, int, bytes]:
    """Return the hash of all the bytes, their number, and the sample."""
    stream.seek(0)
    digest, size, first = hashlib.sha256(), 0, None
    while block := stream.read(limits.MIB):
        digest.update(block)
        if first is None and not block.isascii():
            first = size + len(block) - len(block.lstrip(bytes(range(128))))
        size += len(block)
    stream.seek(max(0, (first or 0) // _LEAD_BYTES - 1) * _LEAD_BYTES)
    return digest.hexdigest(), size, stream.read(64 * _LEAD_BYTES)
