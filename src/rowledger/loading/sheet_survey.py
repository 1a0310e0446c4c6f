"""What calamine does not tell about a sheet: how far it reaches, its error cells, and its leading zeros."""

import html
import posixpath
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from xml.etree import ElementTree

from rowledger.loading import limits
from rowledger.loading.reading import Refusal

# A cell that is not empty: its attributes and its content.
_CELL = re.compile(rb"<(?:\w+:)?c((?:\s[^>]*)?)(?<!/)>(.*?)</(?:\w+:)?c>", re.DOTALL)
_REFERENCE = re.compile(rb"""\sr=["']([A-Z]+)(\d+)""")
_STYLE = re.compile(rb"""\ss=["'](\d+)""")
_ERROR = re.compile(rb"""\st=["']e["']""")
_TEXT_RESULT = re.compile(rb"""\st=["']str["']""")
_VALUE = re.compile(rb"<(?:\w+:)?v(?:\s[^>]*)?(?<!/)>([^<]+)")
_FORMULA = re.compile(rb"<(?:\w+:)?f(?:\s[^>]*)?>([^<]*)")
_ROW_END = re.compile(rb".*</(?:\w+:)?row>", re.DOTALL)


@dataclass
class Survey:
    """Rows count from 1, and columns from 0."""

    rows: int = 0
    columns: int = 0
    texts: dict[int, dict[int, str]] = field(default_factory=lambda: defaultdict(dict))
    """Cells that would read as empty though they are not: errors, and formulas that were never calculated."""
    padded: dict[int, dict[int, int]] = field(default_factory=lambda: defaultdict(dict))
    """Cells with a format like 00000, and its number of digits."""


def survey_sheet(archive: zipfile.ZipFile, sheet: str) -> Survey:
    survey = Survey()
    padded_styles = _padded_styles(archive)
    for attributes, content in _cells(archive, _sheet_part(archive, sheet)):
        if not content or not (reference := _REFERENCE.search(attributes)):
            continue
        row, column = int(reference[2]), _column_index(reference[1])
        survey.rows, survey.columns = max(survey.rows, row), max(survey.columns, column + 1)
        if _ERROR.search(attributes):
            survey.texts[row][column] = _text(found[1]) if (found := _VALUE.search(content)) else "#ERROR"
        elif (formula := _FORMULA.search(content)) and not (_VALUE.search(content) or _TEXT_RESULT.search(attributes)):
            survey.texts[row][column] = f"={_text(formula[1])}"
        elif padded_styles and (style := _STYLE.search(attributes)) and int(style[1]) in padded_styles:
            survey.padded[row][column] = padded_styles[int(style[1])]
    return survey


def _text(escaped: bytes) -> str:
    return html.unescape(escaped.decode(errors="replace"))


@cache
def _column_index(letters: bytes) -> int:
    index = 0
    for letter in letters:
        index = index * 26 + letter - ord("A") + 1
    return index - 1


def _cells(archive: zipfile.ZipFile, part: str) -> Iterator[tuple[bytes, bytes]]:
    with archive.open(part) as xml:
        rest = b""
        while block := xml.read(limits.MIB):
            rest += block
            if rows := _ROW_END.match(rest):
                yield from _CELL.findall(rows[0])
                rest = rest[rows.end() :]
            elif len(rest) > 16 * limits.LINE_BYTES:
                raise Refusal("a row of the sheet is too large to read. Save the sheet as CSV.")


def _xml(archive: zipfile.ZipFile, part: str) -> ElementTree.Element:
    return ElementTree.fromstring(archive.read(part))


def _sheet_part(archive: zipfile.ZipFile, sheet: str) -> str:
    entries = {entry.get("name"): entry for entry in _xml(archive, "xl/workbook.xml").iterfind("{*}sheets/{*}sheet")}
    link = [value for key, value in entries[sheet].items() if key.endswith("}id")]
    targets = {entry.get("Id"): entry.get("Target", "") for entry in _xml(archive, "xl/_rels/workbook.xml.rels")}
    part = posixpath.normpath(posixpath.join("/xl", targets[link[0]])).lstrip("/")
    return {name.lower(): name for name in archive.namelist()}[part.lower()]


def _padded_styles(archive: zipfile.ZipFile) -> dict[int, int]:
    if "xl/styles.xml" not in archive.namelist():
        return {}
    styles = _xml(archive, "xl/styles.xml")
    digits = {
        entry.get("numFmtId"): len(code)
        for entry in styles.iterfind("{*}numFmts/{*}numFmt")
        if re.fullmatch("00+", code := entry.get("formatCode", ""))
    }
    formats = (entry.get("numFmtId") for entry in styles.iterfind("{*}cellXfs/{*}xf"))
    return {style: digits[number] for style, number in enumerate(formats) if number in digits}
