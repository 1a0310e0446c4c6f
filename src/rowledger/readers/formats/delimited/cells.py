"""Splitting one line of delimited text into cells."""

import re
from collections.abc import Iterable
from enum import Enum, auto

# Inside an unquoted cell, quotes that come in pairs or mark inches are text: The "Big" One, 12" pipe.
_LITERAL_QUOTES = re.compile(r'(?:[^"]++|(?<=[\d¼½¾])"|"[^"]*+")*+')
# How an export keeps a spreadsheet from reading 00123 as a number.
_TEXT_FORMULA = re.compile(r'="([^"]*)"')
_DOUBLED = re.compile(r'(?:[^"]++|"")*+')
_BACKSLASHED = re.compile(r'(?:[^"\\]++|\\.)*+')
_RULED = re.compile(r"(?=.*(---|===|___))[-=_+|\s]*")


def is_blank_line(cells: Iterable[str]) -> bool:
    """Say whether a line is empty, or is only a rule across a printed list."""
    text = "".join(cells).strip()
    return not text or bool(_RULED.fullmatch(text))


class Ending(Enum):
    COMPLETE = auto()
    IN_QUOTES = auto()
    """The last cell opens a quote that this line does not close."""
    BROKEN = auto()


class Splitter:
    def __init__(self, delimiter: str) -> None:
        self.delimiter = delimiter
        mark = re.escape(delimiter)
        pad = {" ": "", "\t": " *+"}.get(delimiter, "[ \t]*+")
        self._opening = re.compile(rf'{pad}(=(?="[^"]*"{pad}({mark}|\Z)))?"')
        self._closing = re.compile(rf'"{pad}(?={mark}|\Z)')

    def split(self, line: str) -> tuple[list[str], Ending]:
        """Split a line that comes without its line end."""
        if '"' not in line:
            return line.split(self.delimiter), Ending.COMPLETE
        return self._scan(line, _DOUBLED)

    def split_record(self, text: str) -> list[str]:
        """Split a text that is known to be one record."""
        cells, ending = self.split(text)
        return cells if ending is Ending.COMPLETE else self.split_backslashed(text) or cells

    def split_backslashed(self, line: str) -> list[str] | None:
        """Split a line that puts a backslash before a quote inside a quoted cell, as Spark and MySQL do."""
        if '\\"' not in line:
            return None
        cells, ending = self._scan(line, _BACKSLASHED)
        return cells if ending is Ending.COMPLETE else None

    def _scan(self, line: str, quoted_text: re.Pattern[str]) -> tuple[list[str], Ending]:
        cells: list[str] = []
        start = 0
        while start <= len(line):
            if opening := self._opening.match(line, start):
                inside = quoted_text.match(line, opening.end())
                assert inside, "the pattern matches the empty text"
                if quoted_text is _DOUBLED:
                    cells.append(inside[0].replace('""', '"'))
                else:
                    cells.append(re.sub(r'\\(["\\])', r"\1", inside[0]))
                if formula := _TEXT_FORMULA.fullmatch(cells[-1]):
                    cells[-1] = formula[1]
                if inside.end() == len(line):
                    return cells, Ending.IN_QUOTES
                if not (closing := self._closing.match(line, inside.end())):
                    return cells, Ending.BROKEN
                end = closing.end()
            else:
                end = line.find(self.delimiter, start)
                end = len(line) if end < 0 else end
                cells.append(line[start:end])
                if '"' in cells[-1] and not _LITERAL_QUOTES.fullmatch(cells[-1]):
                    return cells, Ending.BROKEN
            start = end + 1
        return cells, Ending.COMPLETE
