"""Reading one sheet of a workbook: xlsx, xls or ods."""

import zipfile
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import chain, islice
from typing import NamedTuple, cast
from xml.etree.ElementTree import ParseError

import pyarrow as pa
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from rowledger.contracts.reasons import UNCALCULATED
from rowledger.errors import nearest
from rowledger.readers import limits
from rowledger.readers.expected import Expected
from rowledger.readers.formats.typed_values import value_text, without_noise
from rowledger.readers.formats.workbook.ods import survey_ods
from rowledger.readers.formats.workbook.survey import Merged, NumberFormat, Survey
from rowledger.readers.formats.workbook.xlsx import survey_xlsx
from rowledger.readers.inference.headers import Row, find_header, no_header, refuse_too_wide, take_header
from rowledger.readers.reading import Flags, Reading, Refusal, native_list, text_table
from rowledger.readers.source import Source, refuse_zip_bomb
from rowledger.values.patterns import is_amount

_CHUNK_CELLS = 200_000
_DAMAGE = (CalamineError, zipfile.BadZipFile, zlib.error, ParseError, LookupError, EOFError, ValueError, RuntimeError)

_SheetRow = tuple[Row, list[int]]
"""A row, and the places of its typed numbers."""


class _Sheet(NamedTuple):
    name: str
    head: list[Row]
    header: Row | None
    rows: Iterator[_SheetRow]
    survey: Survey

    @property
    def has_records(self) -> bool:
        return any(self.header and row.line > self.header.last_line and row.reach for row in self.head)


def read_workbook(source: Source, flags: Flags, expected: Expected) -> Reading:
    with _refusing_damage():
        survey = _surveyor(source)
        source.stream.seek(0)
        book = CalamineWorkbook.from_filelike(source.stream)
        sheets = [_open_sheet(book, survey(name), name, flags, expected) for name in _names_to_try(book, flags.sheet)]
    sheet = _choose(sheets)
    if not sheet.header:
        refusal = no_header(sheet.head, expected, flags, "--sheet or --header-row")
        raise Refusal(f"in the sheet '{sheet.name}', {refusal}", refusal.line)
    reading = Reading(sheet=sheet.name, detected=[f"workbook, sheet '{sheet.name}'"])
    if left := [f"'{other.name}'" for other in sheets if other is not sheet and any(row.reach for row in other.head)]:
        reading.note(f"only the sheet '{sheet.name}' is read, not {', '.join(left)}.")
    names = take_header(reading, sheet.head, sheet.header, expected, flags)
    start, reading.marked_totals = sheet.header.last_line, sheet.survey.totals
    read = {place for place, name in enumerate(names) if not expected.has_contract or expected.listed(name)}
    for line in sorted({line for line, place in sheet.survey.uncalculated if line > start and place in read}):
        reading.flagged_lines[line] = UNCALCULATED
    merged = [area for area in sheet.survey.merged if start < area.first_row < area.last_row]
    rows = _filled_down(islice(sheet.rows, start, None), merged, names, expected)
    reading.chunks = _chunks(rows, names, reading)
    return reading


def _surveyor(source: Source) -> Callable[[str], Survey]:
    if source.head(2) != b"PK":
        from rowledger.readers.formats.workbook.xls import survey_xls

        refuse_zip_bomb(source.size, source.size, limits.WORKBOOK_BYTES)
        return partial(survey_xls, source.head(source.size))
    archive = zipfile.ZipFile(source.stream)
    if not {"xl/workbook.xml", "content.xml"} & set(archive.namelist()):
        raise Refusal("this is a zip archive, but no xlsx or ods workbook. Unpack it, or save it as .xlsx.")
    refuse_zip_bomb(source.size, sum(part.file_size for part in archive.infolist()), limits.WORKBOOK_BYTES)
    if "xl/workbook.xml" in archive.namelist():
        return partial(survey_xlsx, archive)
    surveys = survey_ods(archive)
    # calamine reads every sheet of such a workbook as it opens it.
    for name, survey in surveys.items():
        _refuse_too_large(name, survey)
    return surveys.__getitem__


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except BaseException as error:
        # A panic in calamine is no Exception, and its class cannot be imported.
        if not isinstance(error, _DAMAGE) and type(error).__name__ != "PanicException":
            raise
        raise Refusal(
            f"the workbook is cut off or damaged, or has a password ({error}). "
            "Fetch it again, or save it as .xlsx with no password."
        ) from error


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


def _refuse_too_large(name: str, survey: Survey) -> None:
    refuse_too_wide(survey.columns, None)
    if survey.rows * survey.columns > limits.SHEET_CELLS:
        raise Refusal(
            f"the sheet '{name}' spans {survey.rows:,} rows by {survey.columns:,} columns, and the limit is "
            f"{limits.SHEET_CELLS:,} cells. Save it as CSV, or name another with --sheet."
        )


def _open_sheet(book: CalamineWorkbook, survey: Survey, name: str, flags: Flags, expected: Expected) -> _Sheet:
    _refuse_too_large(name, survey)
    rows = _rows(book.get_sheet_by_name(name), survey)
    head: list[_SheetRow] = []
    filled = 0
    while (filled <= limits.HEADER_SEARCH_ROWS or len(head) <= (flags.header_row or 0)) and (row := next(rows, None)):
        head.append(row)
        filled += bool(row[0].reach)
    first_rows = [row for row, _ in head]
    return _Sheet(name, first_rows, find_header(first_rows, expected, flags), chain(head, rows), survey)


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
        values += [""] * (width - len(values))
        for place, value in survey.values.get(line, {}).items():
            values[place] = value
        cells = [value_text(value) for value in values]
        numbers = [place for place, value in enumerate(values) if type(value) in (int, float)]
        formats = survey.formats.get(line, {})
        for place in (place for place in numbers if place in formats or len(cells[place]) > 11):
            cells[place] = _number_text(float(cast(float, values[place])), formats.get(place, NumberFormat()))
        yield Row(line, line, cells), numbers


def _number_text(number: float, shown: NumberFormat) -> str:
    text = value_text(without_noise(number, shown.places))
    return text.zfill(shown.digits) if text.isdigit() else text


def _filled_down(
    rows: Iterator[_SheetRow], merged: list[Merged], names: list[str], expected: Expected
) -> Iterator[_SheetRow]:
    """Give a merged cell's value to each row that it spans. An amount stays in the first, so that it counts once."""
    starting = defaultdict(list)
    for area in (area for area in merged if area.column < len(names)):
        starting[area.first_row].append(area)
    carried: dict[int, tuple[int, str, bool]] = {}
    for row, numbers in rows:
        for place, (last_row, text, is_number) in carried.items() if row.reach else ():
            if row.line <= last_row and not row.cells[place]:
                row.cells[place] = text
                numbers += [place] * is_number
        for _, last_row, place in starting.get(row.line, ()):
            name, text = names[place], row.cells[place]
            is_label = expected.identifies(name) or expected.type_of(name) == "text" or (place == 0 and text.isdigit())
            if is_label or not is_amount(text):
                carried[place] = last_row, text, place in numbers
        yield row, numbers


def _chunks(rows: Iterator[_SheetRow], names: list[str], reading: Reading) -> Iterator[pa.Table]:
    with _refusing_damage():
        while batch := list(islice(rows, _CHUNK_CELLS // len(names))):
            filled = [(row, numbers) for row, numbers in batch if row.reach]
            reading.blank_lines += len(batch) - len(filled)
            natives = [native_list([names[place] for place in numbers]) for _, numbers in filled]
            yield text_table([row.line for row, _ in filled], names, [row.cells for row, _ in filled], _native=natives)
