"""Tables for a spreadsheet program, as CSV or as a workbook. Text stays text, and an amount keeps every digit."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from functools import cache, partial
from itertools import chain, islice
from pathlib import Path
from typing import Any, BinaryIO
from zipfile import ZipFile, is_zipfile

from rowledger.errors import UserError
from rowledger.output.files import writing_whole
from rowledger.output.terminal import printable

Value = str | int | Decimal | date | None
MOST_ROWS = 1_048_575
"""Under the header of one sheet."""
LONGEST_CELL = 32_767
_SURE_DIGITS = 15
_WIDEST, _UPRIGHT = 48, 90
"""In characters: a column, and a page that is printed upright."""

# A spreadsheet set to another separator starts a cell after that one too.
_FORMULA = r"""['"\s]*[=+\-@＝＋－＠]"""
_TO_GUARD = re.compile(rf"^(?={_FORMULA}|'*[\t\r])|(?<=[;,\t\r\n])(?={_FORMULA})")
_GUARD = re.compile(rf"^'(?={_FORMULA}|'*[\t\r])|(?<=[;,\t\r\n])'(?={_FORMULA})")


def guarded(text: str) -> str:
    """Put an apostrophe wherever a spreadsheet could see a formula begin."""
    return _TO_GUARD.sub("'", text)


def unguarded(cell: str) -> str:
    return _GUARD.sub("", cell)


@dataclass(frozen=True)
class Sheet:
    title: str
    headers: Sequence[str]
    rows: Iterable[Sequence[Value]]


def expect_sheet_file(path: Path) -> None:
    if path.suffix.lower() not in (".xlsx", ".csv"):
        raise UserError(f"{path} is neither a workbook nor CSV. Name a file that ends in .xlsx or .csv.")
    if path.is_file() and _is_a_queue(path):
        raise UserError(f"{path} is an export of the quarantine, which someone may have filled in. Name another file.")


def _is_a_queue(path: Path) -> bool:
    if is_zipfile(path):
        with ZipFile(path) as workbook:
            return "xl/workbook.xml" in workbook.namelist() and b'name="quarantine"' in workbook.read("xl/workbook.xml")
    with path.open("rb") as file:
        return b"_decision" in (header := file.readline()) and b"_failed_rules" in header


def save(path: Path, sheet: Sheet, *further: Sheet, delimiter: str = ",") -> None:
    """Write by the file's ending. CSV has only the first sheet."""
    with writing_whole(path) as file:
        if path.suffix.lower() == ".xlsx":
            write_workbook(file, [sheet, *further])
        else:
            file.write(as_csv(sheet, delimiter))


def csv_cell(value: Value, decimal_mark: str = ".") -> str:
    if isinstance(value, Decimal):
        return f"{value:f}".replace(".", decimal_mark)
    return "" if value is None else guarded(printable(value)) if isinstance(value, str) else str(value)


def as_csv(sheet: Sheet, delimiter: str = ",") -> bytes:
    """UTF-8 with a byte order mark, by which Excel knows it. With ';' between cells, numbers get a decimal comma."""
    text, cell = io.StringIO(), partial(csv_cell, decimal_mark="," if delimiter == ";" else ".")
    csv.writer(text, delimiter=delimiter).writerows(map(cell, row) for row in chain([sheet.headers], sheet.rows))
    return text.getvalue().encode("utf-8-sig")


@contextmanager
def new_workbook(file: BinaryIO) -> Iterator[Any]:
    """Its rows are written in order and not kept. The same cells give the same bytes."""
    from xlsxwriter import Workbook

    with Workbook(file, {"constant_memory": True}) as workbook:
        workbook.set_properties({"created": datetime(2000, 1, 1)})
        yield workbook


def write_workbook(file: BinaryIO, sheets: Iterable[Sheet]) -> None:
    with new_workbook(file) as workbook:
        for sheet in sheets:
            add_sheet(workbook, sheet)


def add_sheet(workbook: Any, sheet: Sheet) -> None:
    """It prints one page wide, with its headers on each page. A row of one cell under several headers is a note."""
    taken = {name.lower() for name in workbook.sheetnames}
    titles = chain([sheet.title[:31]], (f"{sheet.title[:26]} {number}" for number in range(2, 9999)))
    page = workbook.add_worksheet(next(title for title in titles if title.lower() not in taken))

    @cache
    def style(number_format: str) -> Any:
        look = {"text_wrap": True, "align": "left", "indent": 1} if number_format == "@" else {}
        return workbook.add_format({"num_format": number_format, "valign": "top", **look})

    rows, last, widths = iter(sheet.rows), len(sheet.headers) - 1, []
    first = list(islice(rows, 200))
    for column, cells in enumerate(zip(sheet.headers, *(row for row in first if len(row) > last), strict=False)):
        widths.append(min(max(len(str(cell or "")) for cell in cells) + 4, _WIDEST))
        is_number = any(isinstance(cell, int | Decimal | date) for cell in cells)
        look = {"bold": True, "bottom": 1, "align": "right" if is_number else "left", "indent": int(not is_number)}
        page.set_column(column, column, widths[-1])
        page.write_string(0, column, printable(cells[0]), workbook.add_format(look))
    page.freeze_panes(1, 0)
    page.set_paper(9)
    page.fit_to_pages(1, 0)
    page.repeat_rows(0)
    page.set_header("&L&A&RPage &P of &N")
    if sum(widths) > _UPRIGHT:
        page.set_landscape()
    for number, row in enumerate(chain(first, rows), 1):
        if number > MOST_ROWS:
            raise UserError(f"A sheet holds {MOST_ROWS:,} rows, and {sheet.title} has more. Name a .csv file.")
        if len(row) == 1 and last:
            page.set_row(number, 15 * (len(str(row[0])) // (sum(widths) - 4) + 1))
            page.merge_range(number, 0, number, last, "", style("@"))
        for column, value in enumerate(row):
            write_value(page, number, column, value, style)


def write_value(page: Any, row: int, column: int, value: Value, style: Callable[[str], Any]) -> None:
    """`style` gives a cell's format for a number format."""
    if isinstance(value, date) and value.year > 1900:
        page.write_datetime(row, column, value, style("yyyy-mm-dd"))
    elif isinstance(value, int | Decimal) and (number_format := _number_format(Decimal(value))):
        page.write_number(row, column, value, style(number_format))
    elif value is not None:
        text = f"{value:f}" if isinstance(value, Decimal) else printable(value)
        page.write_string(row, column, text[:LONGEST_CELL], style("@"))


def _number_format(number: Decimal) -> str | None:
    """None for a number with more digits than a spreadsheet keeps. It is then written as text."""
    whole, _, places = f"{abs(number):f}".partition(".")
    if len((whole + places.rstrip("0")).lstrip("0")) > _SURE_DIGITS:
        return None
    shown = max(min(len(places), 2), len(places.rstrip("0")))
    return f"#,##0.{'0' * shown}" if shown else "#,##0"
