"""Surveying a sheet of an xlsx workbook."""

import html
import posixpath
import re
import zipfile
from collections.abc import Iterator
from xml.etree import ElementTree

from rowledger.readers import limits
from rowledger.readers.formats.workbook.survey import Merged, NumberFormat, Survey, column_index, number_format
from rowledger.readers.reading import Refusal

# The start of a row, a cell with its content, or a merged range: the tag, its attributes and the content.
_PART = re.compile(rb"<(?:\w+:)?(?:(row|mergeCell)(\s[^>]*)?/?>|c(\s[^>]*?)?(?:/>|>(.*?)</(?:\w+:)?c>))", re.DOTALL)
_REFERENCE = re.compile(rb"""\sr=["']([A-Z]*)(\d+)""")
_RANGE = re.compile(r"([A-Z]+)(\d+):[A-Z]+(\d+)")
_STYLE = re.compile(rb"""\ss=["'](\d+)""")
_TYPE = re.compile(rb"""\st=["'](\w+)""")
_VALUE = re.compile(rb"<(?:\w+:)?v(?:\s[^>]*)?(?<!/)>([^<]+)")
_FORMULA = re.compile(rb"<(?:\w+:)?f(?:\s[^>]*)?>([^<]*)")
_ROW_END = re.compile(rb".*</(?:\w+:)?(?:row|worksheet)>", re.DOTALL)
_BUILT_IN = {"10": "0.00%", "11": "0.00E+00", "48": "##0.0E+0"} | dict.fromkeys(["14", "15", "16", "17", "22"], "yy")


def survey_xlsx(archive: zipfile.ZipFile, sheet: str) -> Survey:
    survey, formats, part = Survey(), _formats(archive), _sheet_part(archive, sheet)
    # A program that cannot calculate stores 0 for each formula, and asks that the workbook be calculated on opening.
    asking = _xml(archive, "xl/workbook.xml").find("{*}calcPr[@fullCalcOnLoad]")
    never_calculated = asking is not None and asking.get("fullCalcOnLoad") in ("1", "true")
    zeros = []
    for row, column, attributes, content in _cells(archive, part, survey):
        survey.reach(row, column)
        kind = found[1] if (found := _TYPE.search(attributes)) else b"n"
        if kind in (b"s", b"inlineStr"):
            continue
        value = _text(found[1]) if (found := _VALUE.search(content)) else None
        formula = _text(found[1]) if (found := _FORMULA.search(content)) else None
        if formula is not None:
            survey.take_formula(row, column, formula)
            if value is None and kind != b"str":
                survey.take_uncalculated(row, column, formula)
            elif never_calculated and value == "0" and kind == b"n":
                zeros.append((row, column, formula))
            elif value and kind == b"n":
                never_calculated = False
        if kind == b"e":
            survey.values[row][column] = value or "#ERROR"
        elif kind == b"n" and value and (style := _STYLE.search(attributes)) and int(style[1]) in formats:
            survey.take_number(row, column, float(value), formats[int(style[1])])
    for cell in zeros if never_calculated else ():
        survey.take_uncalculated(*cell)
    survey.totals.update(_table_totals(archive, part))
    return survey


def _text(escaped: bytes) -> str:
    return html.unescape(escaped.decode(errors="replace"))


def _cells(archive: zipfile.ZipFile, part: str, survey: Survey) -> Iterator[tuple[int, int, bytes, bytes]]:
    """Yield the cells that hold something. A row or cell that does not say where it is follows the one before."""
    row, column = 0, -1
    for tag, own, attributes, content in _parts(archive, part):
        if tag == b"row":
            row, column = int(found[2]) if (found := _REFERENCE.search(own)) else row + 1, -1
        elif tag:
            if area := _RANGE.search(own.decode()):
                survey.merged.append(Merged(int(area[2]), int(area[3]), column_index(area[1])))
        else:
            found = _REFERENCE.search(attributes)
            row, column = (int(found[2]), column_index(found[1].decode())) if found else (row, column + 1)
            if content:
                yield row, column, attributes, content


def _parts(archive: zipfile.ZipFile, part: str) -> Iterator[tuple[bytes, bytes, bytes, bytes]]:
    with archive.open(part) as xml:
        rest = b""
        while block := xml.read(limits.MIB):
            rest += block
            if rows := _ROW_END.match(rest):
                yield from _PART.findall(rows[0])
                rest = rest[rows.end() :]
            elif len(rest) > 16 * limits.LINE_BYTES:
                raise Refusal("a row of the sheet is too large to read. Save the sheet as CSV.")


def _xml(archive: zipfile.ZipFile, part: str) -> ElementTree.Element:
    return ElementTree.fromstring(archive.read(part))


def _links(archive: zipfile.ZipFile, part: str) -> dict[str | None, str]:
    """Return the parts of the archive that a part points to, by the id of each link."""
    names = {name.lower(): name for name in archive.namelist()}
    folder, file = posixpath.split(part)
    listing = names.get(f"{folder}/_rels/{file}.rels".lower())
    targets = {entry.get("Id"): entry.get("Target", "") for entry in (_xml(archive, listing) if listing else ())}
    paths = {link: posixpath.normpath(posixpath.join("/", folder, to)).lstrip("/") for link, to in targets.items()}
    return {link: names[path.lower()] for link, path in paths.items() if path.lower() in names}


def _sheet_part(archive: zipfile.ZipFile, sheet: str) -> str:
    entries = {entry.get("name"): entry for entry in _xml(archive, "xl/workbook.xml").iterfind("{*}sheets/{*}sheet")}
    link = [value for key, value in entries[sheet].items() if key.endswith("}id")]
    return _links(archive, "xl/workbook.xml")[link[0]]


def _table_totals(archive: zipfile.ZipFile, sheet_part: str) -> Iterator[int]:
    for part in (part for part in _links(archive, sheet_part).values() if "/tables/" in part):
        table = _xml(archive, part)
        if table.get("totalsRowCount", "0") != "0" and (area := _RANGE.search(table.get("ref", ""))):
            yield int(area[3])


def _formats(archive: zipfile.ZipFile) -> dict[int, NumberFormat]:
    if "xl/styles.xml" not in archive.namelist():
        return {}
    styles = _xml(archive, "xl/styles.xml")
    own = {entry.get("numFmtId", ""): entry.get("formatCode", "") for entry in styles.iterfind("{*}numFmts/{*}numFmt")}
    codes = ((_BUILT_IN | own).get(entry.get("numFmtId", "")) for entry in styles.iterfind("{*}cellXfs/{*}xf"))
    return {style: number_format(code) for style, code in enumerate(codes) if code}
