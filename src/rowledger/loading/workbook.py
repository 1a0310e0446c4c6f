"""Reading one sheet of an xlsx workbook."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, islice
from typing import NamedTuple
from xml.etree.ElementTree import ParseError

import pyarrow as pa
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from rowledger.errors import nearest
from rowledger.loading import limits
from rowledger.loading.expected import Expected
from rowledger.loading.headers import Row, find_header, no_header, refuse_too_wide, take_header
from rowledger.loading.reading import Flags, Reading, Refusal, native_list, text_table
from rowledger.loading.sheet_survey import Survey, survey_sheet
from rowledger.loading.source import Source, refuse_too_packed
from rowledger.loading.typed_values import value_text

_CHUNK_CELLS = 200_000
_DAMAGE = (CalamineError, zipfile.BadZipFile, zlib.error, ParseError, LookupError, EOFError, ValueError, RuntimeError)

_SheetRow = tuple[Row, list[int]]
"""A row, and the places of its typed numbers."""


class _Sheet(NamedTuple):
    name: str
    head: list[Row]
    header: Row | None
    rows: Iterator[_SheetRow]

    @property
    def has_records(self) -> bool:
        return any(self.header and row.line > self.header.line and row.reach for row in self.head)


def read_workbook(source: Source, flags: Flags, expected: Expected | None) -> Reading:
    with _refusing_damage():
        archive = zipfile.ZipFile(source.stream)
        if "xl/workbook.xml" not in archive.namelist():
            raise Refusal("this is a zip archive, but no xlsx workbook. Unpack it, or save it as .xlsx.")
        refuse_too_packed(source.size, sum(part.file_size for part in archive.infolist()), limits.WORKBOOK_BYTES)
        source.stream.seek(0)
        book = CalamineWorkbook.from_filelike(source.stream)
        sheets = [_open_sheet(book, archive, name, flags, expected) for name in _names_to_try(book, flags.sheet)]
    sheet = _choose(sheets)
    if not sheet.header:
        refusal = no_header(sheet.head, expected, flags.header_row, "--sheet or --header-row")
        raise Refusal(f"in the sheet '{sheet.name}', {refusal}", refusal.line)
    reading = Reading(sheet=sheet.name, detected=[f"workbook, sheet '{sheet.name}'"])
    if left := [f"'{other.name}'" for other in sheets if other is not sheet and any(row.reach for row in other.head)]:
        reading.warnings.append(f"only the sheet '{sheet.name}' is read, not {', '.join(left)}.")
    names = take_header(reading, sheet.head, sheet.header, named_by_user=bool(flags.header_row))
    reading.chunks = _chunks(islice(sheet.rows, sheet.header.line, None), names, reading)
    return reading


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except BaseException as error:
        # A panic in calamine is no Exception, and its class cannot be imported.
        if not isinstance(error, _DAMAGE) and type(error).__name__ != "PanicException":
            raise
        raise Refusal(f"the workbook is cut off or damaged ({error}). Fetch it again, or save it anew.") from error


def _names_to_try(book: CalamineWorkbook, named: str | None) -> list[str]:
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = [sheet.name for sheet in sheets]
    if not names:
        raise Refusal("the workbook has no sheet of cells. Export it again.")
    if named is None:
        return [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible] or names
    if found := [name for name in names if name.strip().casefold() == named.strip().casefold()]:
        return [named] if named in found else found
    raise Refusal(f"--sheet names '{named}', but the workbook has no such sheet. {nearest(named, names)}")


def _open_sheet(
    book: CalamineWorkbook, archive: zipfile.ZipFile, name: str, flags: Flags, expected: Expected | None
) -> _Sheet:
    survey = survey_sheet(archive, name)
    refuse_too_wide(survey.columns, None)
    if survey.rows * survey.columns > limits.SHEET_CELLS:
        raise Refusal(
            f"the sheet '{name}' spans {survey.rows:,} rows by {survey.columns:,} columns, and the limit is "
            f"{limits.SHEET_CELLS:,} cells. Save it as CSV, or name another with --sheet."
        )
    rows = _rows(book.get_sheet_by_name(name), survey)
    head: list[_SheetRow] = []
    filled = 0
    while (filled <= limits.HEADER_SEARCH_ROWS or len(head) <= (flags.header_row or 0)) and (row := next(rows, None)):
        head.append(row)
        filled += bool(row[0].reach)
    first_rows = [row for row, _ in head]
    return _Sheet(name, first_rows, find_header(first_rows, expected, flags.header_row), chain(head, rows))


def _choose(sheets: list[_Sheet]) -> _Sheet:
    fitting = [sheet for sheet in sheets if sheet.header]
    candidates = [sheet for sheet in fitting if sheet.has_records]
    if len(candidates) > 1:
        names = ", ".join(f"'{sheet.name}'" for sheet in candidates)
        raise Refusal(f"several sheets could hold the records: {names}. Name one with --sheet, for each that you want.")
    return (candidates or fitting or [max(sheets, key=lambda sheet: len(sheet.head))])[0]


def _rows(sheet: CalamineSheet, survey: Survey) -> Iterator[_SheetRow]:
    """Yield every row from the first, each from column A and of one width."""
    if sheet.start is None or sheet.end is None:
        return
    margin, width = [""] * sheet.start[1], max(survey.columns, sheet.end[1] + 1)
    stored = sheet.iter_rows()
    for line in range(1, max(survey.rows, sheet.end[0] + 1) + 1):
        values = [*margin, *next(stored, ())]
        cells = [value_text(value) for value in values] + [""] * (width - len(values))
        numbers = [place for place, value in enumerate(values) if type(value) in (int, float)]
        for place, text in survey.texts.get(line, {}).items():
            cells[place] = text
        for place, digits in survey.padded.get(line, {}).items():
            if place in numbers and cells[place].isdigit():
                cells[place] = cells[place].zfill(digits)
        yield Row(line, line, cells), numbers


def _chunks(rows: Iterator[_SheetRow], names: list[str], reading: Reading) -> Iterator[pa.Table]:
    with _refusing_damage():
        while batch := list(islice(rows, _CHUNK_CELLS // len(names))):
            filled = [(row, numbers) for row, numbers in batch if row.reach]
            reading.blank_lines += len(batch) - len(filled)
            natives = [native_list([names[place] for place in numbers]) for _, numbers in filled]
            yield text_table([row.line for row, _ in filled], names, [row.cells for row, _ in filled], _native=natives)
