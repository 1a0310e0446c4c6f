"""Batch ids: `b`, eight characters of time, and four that mark the file's name and content."""

import hashlib
import re
import string
import time
from collections.abc import Iterable
from datetime import UTC, datetime

FILE_NAME = re.compile(r"(b[0-9a-z]{12})\.[0-9a-f]{32}(?:\.(?P<name>\w*)-(?P<target>[0-9a-f]{8}))?\.parquet")
"""A batch's id, the MD5 of the file, and the name and mark of the target that it was loaded for."""
_DIGITS = string.digits + string.ascii_lowercase
_START_OF_2020_MS = 1_577_836_800_000
_STEP_MS = 10
"""A batch arrives a moment after the time in its id, and the next must be later than that too."""


def file_mark(source_file: str, content_id: str) -> str:
    """Return the end of the id of any batch of this file, so that a repeat is found without opening every batch."""
    return _base36(int(hashlib.sha256(f"{content_id}/{source_file}".encode()).hexdigest(), 16), 4)


def next_batch_id(landed: Iterable[str], source_file: str, content_id: str) -> str:
    """Return an id that sorts after the landed ones, even if the clock has gone back."""
    last = int(max(landed, default="b0")[1:9], 36)
    now = time.time_ns() // 1_000_000 - _START_OF_2020_MS
    return f"b{_base36(now if now > last else last + _STEP_MS, 8)}{file_mark(source_file, content_id)}"


def next_arrival(landed: Iterable[str]) -> datetime:
    """Now, or just after the last batch if that landed while the clock was fast."""
    return max(datetime.now(UTC), landed_at(next_batch_id(landed, "", "")))


def landed_at(batch_id: str) -> datetime:
    return datetime.fromtimestamp((int(batch_id[1:9], 36) + _START_OF_2020_MS) / 1000, UTC)


def _base36(number: int, length: int) -> str:
    return "".join(_DIGITS[number // 36**power % 36] for power in reversed(range(length)))
