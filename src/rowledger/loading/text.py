"""A text file's encoding, judged from all of its bytes, and its content as UTF-8."""

import codecs
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from rowledger.loading import limits
from rowledger.loading.reading import Refusal, excerpt
from rowledger.loading.source import Source

_MARKS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_ASCII = bytes(range(128))
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x19]")
# Western text has no long runs of accents, no symbols inside words, and none of the five unassigned bytes.
_NOT_WESTERN = re.compile(
    rb"[\xa1-\xff]{4,}|[\x80-\x9f]{3,}|[\x81\x8d\x8f\x90\x9d]"
    rb"|(?<=[A-Za-z])[\x80\x82-\x84\x86-\x89\x8b\x9b\xa1-\xa5\xa7\xb1\xb3\xb6\xb9\xbf](?=[a-z\xe0-\xff])"
    rb"|(?<=[a-z])[\x8a\x8c\x8e\x9f](?=[a-z])"
)
_NAME_IT = "Name the encoding with --encoding, such as utf-8, cp1252, cp1250, cp1251, cp850, mac-roman or shift-jis."
DAMAGED = re.compile("[\0\udc80-\udcff]")
"""Finds, in a decoded line, a NUL or a byte that was not UTF-8."""


@dataclass(frozen=True)
class Encoding:
    codec: str
    warning: str | None = None

    def __str__(self) -> str:
        return "Windows-1252" if self.codec == "cp1252" else self.codec.upper()


class LineTooLong(Exception):
    def at(self, line: int) -> Refusal:
        return Refusal(
            f"this record is longer than the limit of {limits.in_mib(limits.LINE_BYTES)}. "
            "Check that the file is a table with one record to a line.",
            line,
        )


def find_encoding(source: Source, named: str | None) -> Encoding:
    head = source.head(4096)
    marked = next((codec for mark, codec in _MARKS.items() if head.startswith(mark)), None)
    if marked and named and not named.startswith(marked):
        raise Refusal(f"the file says that it is {marked.upper()}, not {named}. Leave out --encoding.")
    if codec := marked or (named if named != "utf-16" else None) or _unmarked_utf16(head):
        return Encoding(codec)
    if named:
        return Encoding("utf-16-le")
    if len(_CONTROL.findall(head.rstrip(b"\0"))) > max(8, len(head) // 20):
        raise Refusal("this is not text, nor xlsx or Parquet. Save it as CSV, or name its encoding with --encoding.")
    return Encoding("utf-8") if source.is_utf8 else _judge_bytes(source)


def utf8_blocks(source: Source, encoding: Encoding, size: int) -> Iterator[bytes]:
    """Yield the text as UTF-8 with no byte order mark. Bad bytes of a UTF-8 file pass, to spoil only their line."""
    source.stream.seek(0)
    blocks: Iterator[bytes] = iter(lambda: source.stream.read(size), b"")
    if encoding.codec != "utf-8":
        blocks = _recoded(blocks, encoding)
    yield next(blocks, b"").removeprefix(codecs.BOM_UTF8)
    yield from blocks


def whole_lines(blocks: Iterable[bytes]) -> Iterator[bytes]:
    """Cut the same bytes again, into blocks that end where a line does."""
    rest = b""
    for block in blocks:
        data = rest + block
        _refuse_long_lines(data)
        end = data.rfind(b"\n") + 1
        # A carriage return at the very end may be half of a line end.
        end = max(end, data.rfind(b"\r", end, len(data) - 1) + 1)
        if end:
            yield data[:end]
        rest = data[end:]
    # Old programs end a file with Ctrl-Z.
    if rest := rest.removesuffix(b"\x1a"):
        yield rest


def decoded(block: bytes) -> str:
    return block.decode(errors="surrogateescape")


def spelled_out(line: str) -> str:
    """Return a line as it can be stored, with each damaged byte written like \\xe9."""
    return DAMAGED.sub(lambda found: f"\\x{ord(found[0]) & 0xFF:02x}", line)


def _refuse_long_lines(data: bytes) -> None:
    start = 0
    while len(data) - start > limits.LINE_BYTES:
        end = start + limits.LINE_BYTES + 1
        start = (data.rfind(b"\n", start, end) + 1) or (data.rfind(b"\r", start, end) + 1)
        if not start:
            raise LineTooLong


def _unmarked_utf16(head: bytes) -> str | None:
    even, odd = head[::2].count(0), head[1::2].count(0)
    if max(even, odd) > len(head) / 8 and min(even, odd) < max(even, odd) / 8:
        return "utf-16-be" if even > odd else "utf-16-le"
    return None


def _recoded(blocks: Iterable[bytes], encoding: Encoding) -> Iterator[bytes]:
    decoder = codecs.getincrementaldecoder(encoding.codec)()
    line = 1
    try:
        for block in blocks:
            text = decoder.decode(block).encode()
            line += text.count(b"\n")
            yield text
        yield decoder.decode(b"", final=True).encode()
    except UnicodeError as error:
        if isinstance(error, UnicodeDecodeError):
            line += error.object[: error.start].decode(encoding.codec, "ignore").count("\n")
        raise Refusal(f"this is not {encoding}, or the file is cut off here. {_NAME_IT}", line) from error


@dataclass
class _Sightings:
    count: int = 0
    line: int = 0
    text: bytes = b""

    def add(self, line: int, text: bytes, count: int = 1) -> None:
        if count and not self.count:
            self.line, self.text = line, text
        self.count += count

    def shown(self, codec: str) -> str:
        text = self.text.decode(codec, "replace")
        start = next(place for place, char in enumerate(text) if not char.isascii())
        word = re.findall(r'[^\s,;|"]*[^\0-\x7f][^\s,;|"]*', text[max(0, start - 30) : start + 30])[0]
        return f"'{excerpt(word)}'"


def _lines_beyond_ascii(source: Source) -> Iterator[tuple[int, bytes]]:
    number = 0
    source.stream.seek(0)
    while block := source.stream.read(limits.MIB) + source.stream.readline(limits.MIB):
        lines = block.splitlines()
        if not block.isascii():
            yield from ((number + place, line) for place, line in enumerate(lines, start=1) if not line.isascii())
        number += len(lines)


def _judge_bytes(source: Source) -> Encoding:
    """Tell UTF-8 with a few damaged lines from Windows-1252, and both from what must not be guessed."""
    utf8, other, odd = _Sightings(), _Sightings(), _Sightings()
    high_bytes = 0
    for number, line in _lines_beyond_ascii(source):
        try:
            line.decode()
        except UnicodeDecodeError:
            other.add(number, line)
            high_bytes += len(line.translate(None, _ASCII))
            odd.add(number, line, sum(map(len, _NOT_WESTERN.findall(line))))
        else:
            utf8.add(number, line)
    if utf8.count >= other.count:
        warning = f"line {other.line} is not UTF-8, as the rest of the file is. Each such line is malformed."
        return Encoding("utf-8", warning)
    if utf8.count:
        raise Refusal(
            f"this line is not UTF-8 ({other.shown('cp1252')}), but line {utf8.line} is ({utf8.shown('utf-8')}). "
            f"Save the whole file as UTF-8, or choose one for all lines. {_NAME_IT}",
            other.line,
        )
    if odd.count > high_bytes / 5:
        raise Refusal(
            f"this is not UTF-8, and reads badly as Windows-1252: {odd.shown('cp1252')}. {_NAME_IT}", odd.line
        )
    return Encoding(
        "cp1252",
        f"read as Windows-1252, so line {other.line} has {other.shown('cp1252')}. If that is wrong, use --encoding.",
    )
