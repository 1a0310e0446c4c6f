"""A text file's encoding, and its content as UTF-8."""

import codecs
import re
from collections.abc import Iterable, Iterator

import chardet

from rowledger.readers import limits
from rowledger.readers.reading import Refusal, excerpt
from rowledger.readers.source import Source
from rowledger.values.encodings import display_name

_UNICODE = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
_CODE_PAGES = ["cp932", "cp949", "gb18030", "big5", *(f"cp{number}" for number in range(1250, 1257))]
_WORDS_SHOWN = 4
NAME_IT = "Name its encoding with --encoding, such as cp1252, cp1250, cp1251, cp850, mac-roman, shift-jis or utf-16-le."
DAMAGED = re.compile("[\0\udc80-\udcff]")
"""Finds, in a decoded line, a NUL or a byte that was not UTF-8."""


class LineTooLong(Exception):
    def at(self, line: int) -> Refusal:
        return Refusal(
            f"this record is longer than the limit of {limits.in_mib(limits.LINE_BYTES)}. "
            "Check that the file is a table with one record to a line.",
            line,
        )


def detect_encoding(source: Source) -> str:
    """A sample of plain ASCII is called UTF-8, of which it is a part."""
    found = chardet.detect(
        source.sample, max_bytes=16 << 10, include_encodings=_UNICODE + _CODE_PAGES, compat_names=False
    )
    return codecs.lookup(found["encoding"] or "utf-8").name.replace("ascii", "utf-8")


def words_as_read(source: Source, encoding: str) -> str:
    """Return a word for each of the first few signs beyond ASCII, by which a person can judge the encoding."""
    words: dict[str, str] = {}
    for word in re.findall(r'[^\0- ,;|"]+', source.sample.decode(encoding, "ignore")):
        words |= {sign: excerpt(word, 30) for sign in word if not sign.isascii() and sign not in words}
    return ", ".join(f"'{word}'" for word in list(dict.fromkeys(words.values()))[:_WORDS_SHOWN])


def utf8_blocks(source: Source, encoding: str, size: int) -> Iterator[bytes]:
    """Yield the text as UTF-8 with no byte order mark. Bad bytes of a UTF-8 file pass, to spoil only their line."""
    source.stream.seek(0)
    blocks: Iterator[bytes] = iter(lambda: source.stream.read(size), b"")
    if not encoding.startswith("utf-8"):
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


def _recoded(blocks: Iterable[bytes], encoding: str) -> Iterator[bytes]:
    decoder = codecs.getincrementaldecoder(encoding)()
    line = 1
    try:
        for block in blocks:
            text = decoder.decode(block).encode()
            line += text.count(b"\n")
            yield text
        yield decoder.decode(b"", final=True).encode()
    except UnicodeError as error:
        if isinstance(error, UnicodeDecodeError):
            line += error.object[: error.start].decode(encoding, "ignore").count("\n")
        raise Refusal(f"this is not {display_name(encoding)}, or the file is cut off here. {NAME_IT}", line) from error
