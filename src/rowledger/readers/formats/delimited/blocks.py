"""A queue of blocks of whole lines, from which lines can be read ahead and put back."""

import io
import re
from collections import deque
from collections.abc import Callable, Iterator

from rowledger.readers.text import LineTooLong, decoded

BLOCK_BYTES = 4 << 20
SMALL_BYTES = 32 << 10
_PIECES = 16
_LINE_END = re.compile(rb"\r\n?|\n")


class Blocks:
    def __init__(self, blocks: Iterator[bytes]) -> None:
        self._unread = blocks
        self._queue: deque[bytes] = deque()
        self.line = 1
        """The number of the first line in the queue. A caller that consumes lines advances it."""

    def take(self, lines_ahead: int = 0) -> bytes:
        """Return the next block, or nothing at the end of the file."""
        try:
            return self._queue.popleft() if self._queue else next(self._unread, b"")
        except LineTooLong as error:
            raise error.at(self.line + lines_ahead) from error

    def pass_through(self, step: Callable[[Iterator[bytes]], Iterator[bytes]]) -> None:
        """Wrap the iterator of unread blocks in `step`."""
        self._unread = step(self._unread)

    def put_back(self, block: bytes) -> None:
        if block:
            self._queue.appendleft(block)

    def put_back_in_pieces(self, block: bytes) -> bool:
        """Queue a block as several smaller ones. If it is small already, queue nothing and return False."""
        if len(block) <= SMALL_BYTES:
            return False
        pieces, start = [], 0
        while start < len(block):
            found = _LINE_END.search(block, start + max(len(block) // _PIECES, SMALL_BYTES // 2))
            end = found.end() if found else len(block)
            pieces.append(block[start:end])
            start = end
        if len(pieces) > 1:
            self._queue.extendleft(reversed(pieces))
        return len(pieces) > 1


class Lines:
    """The lines at the front of the queue, with their line ends, decoded as far as they are asked for."""

    def __init__(self, blocks: Blocks, block: bytes = b"") -> None:
        self._blocks = blocks
        self.first = blocks.line
        self.read = _lines_of(block)

    def get(self, index: int) -> str | None:
        while index >= len(self.read):
            block = self._blocks.take(len(self.read))
            if not block:
                return None
            if not self._blocks.put_back_in_pieces(block):
                self.read += _lines_of(block)
        return self.read[index]

    def consume(self, count: int) -> None:
        """Consume the first `count` lines, and put back those that were only read ahead."""
        self._blocks.put_back("".join(self.read[count:]).encode(errors="surrogateescape"))
        self._blocks.line += count


def _lines_of(block: bytes) -> list[str]:
    return io.StringIO(decoded(block), newline="").readlines()
