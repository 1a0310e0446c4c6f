"""A text file's encoding, and its content as UTF-8."""

import codecs
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from rowledger.readers import limits
from rowledger.readers.reading import Refusal, excerpt
from rowledger.readers.source import Source

_MARKS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x19]")
_OTHER_SCRIPTS = ("cp1251", "cp1253", "cp1255", "cp1256", "cp932", "cp949", "gb18030")
"""Encodings that are detected only so that they are refused, and not misread as Windows-1252."""
_SAMPLE_BYTES = 64 << 10
_NAME_IT = (
    "Name the encoding with --encoding, such as cp1252, cp1250, cp1251, cp850, mac-roman, shift-jis or utf-16-le."
)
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
    if codec := marked or (named if named != "utf-16" else None):
        return Encoding(codec)
    if named or len(_CONTROL.findall(head.rstrip(b"\0"))) > max(8, len(head) // 20):
        if not (codec := _detected(head)).startswith("utf-16"):
            raise Refusal(f"this is not text, nor a workbook or Parquet. Save it as CSV. {_NAME_IT}")
        return Encoding(codec)
    line, sample, has_utf8 = (0, b"", False) if source.is_ascii else _non_utf8_lines(source)
    if not sample:
        return Encoding("utf-8")
    if has_utf8:
        message = f"line {line} is not UTF-8, as other lines are. Each such line is malformed. {_NAME_IT}"
        return Encoding("utf-8", message)
    word = excerpt(re.findall(r'[^\s,;|"]{0,30}[^\0-\x7f][^\s,;|"]{0,30}', sample.decode("cp1252", "replace"))[0])
    if _detected(sample) != "cp1252":
        raise Refusal(f"this is not UTF-8, and reads badly as Windows-1252: '{word}'. {_NAME_IT}", line)
    message = f"read as Windows-1252, so line {line} has '{word}'. If that is wrong, use --encoding."
    return Encoding("cp1252", message)


def _detected(sample: bytes) -> str:
    """A lone £ gives chardet nothing to go by, so an answer that it is not sure of counts as Windows-1252."""
    import chardet

    found = chardet.detect(sample, include_encodings=["utf-16-le", "utf-16-be", "cp1252", *_OTHER_SCRIPTS])
    return codecs.lookup(found["encoding"]).name if found["encoding"] and found["confidence"] > 0.04 else "cp1252"


def _non_utf8_lines(source: Source) -> tuple[int, bytes, bool]:
    """Return the first line that is not UTF-8, a sample of such lines, and whether any other goes beyond ASCII."""
    first, sample, has_utf8, number = 0, b"", False, 1
    source.stream.seek(0)
    while block := source.stream.read(limits.MIB) + source.stream.readline(limits.LINE_BYTES):
        if _is_utf8(block):
            has_utf8 |= not block.isascii()
        else:
            for place, line in enumerate(block.splitlines(keepends=True), number):
                if _is_utf8(line):
                    has_utf8 |= not line.isascii()
                elif len(sample) < _SAMPLE_BYTES:
                    first, sample = first or place, sample + line
        number += block.count(b"\n") or block.count(b"\r")
    return first, sample, has_utf8


def _is_utf8(content: bytes) -> bool:
    try:
        content.decode()
    except UnicodeDecodeError:
        return False
    return True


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


def escape_damaged(line: str) -> str:
    """Return a line as it can be stored, with each damaged byte written like \\xe9."""
    return DAMAGED.sub(lambda found: f"\\x{ord(found[0]) & 0xFF:02x}", line)


def _refuse_long_lines(data: bytes) -> None:
    start = 0
    while len(data) - start > limits.LINE_BYTES:
        end = start + limits.LINE_BYTES + 1
        start = (data.rfind(b"\n", start, end) + 1) or (data.rfind(b"\r", start, end) + 1)
        if not start:
            raise LineTooLong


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
