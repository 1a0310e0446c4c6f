"""Surveying the sheets of an .ods workbook, which are all in one part."""

import re
import zipfile
from datetime import datetime, timedelta
from xml.etree.ElementTree import Element, iterparse

from rowledger.readers import limits
from rowledger.readers.formats.workbook.survey import ALL_PLACES, Merged, NumberFormat, Survey

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"
_CALC_TYPE = "{urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0}value-type"
_DAY_ZERO = datetime(1899, 12, 30)


def survey_ods(archive: zipfile.ZipFile) -> dict[str, Survey]:
    surveys, survey, row = {}, Survey(), 1
    with archive.open("content.xml") as xml:
        for _, element in iterparse(xml):
            if element.tag == f"{_TABLE}table-row":
                rows = range(row, row + int(element.get(f"{_TABLE}number-rows-repeated", 1)))
                _take_row(survey, rows, element)
                row = rows.stop
                element.clear()
            elif element.tag == f"{_TABLE}table":
                surveys[element.get(f"{_TABLE}name", "")], survey, row = survey, Survey(), 1
    return surveys


def _take_row(survey: Survey, rows: range, cells: Element) -> None:
    start = 0
    for cell in cells:
        columns = range(start, start + int(cell.get(f"{_TABLE}number-columns-repeated", 1)))
        start = columns.stop
        if len(cell) or cell.get(f"{_OFFICE}value-type") or cell.get(f"{_TABLE}formula"):
            survey.reach(rows[-1], columns[-1])
            for row in rows if survey.rows * survey.columns <= limits.SHEET_CELLS else ():
                for column in columns:
                    _take_cell(survey, row, column, cell)


def _take_cell(survey: Survey, row: int, column: int, cell: Element) -> None:
    shown, formula = "".join(cell.itertext()), cell.get(f"{_TABLE}formula", "").partition("=")[2]
    day = cell.get(f"{_OFFICE}date-value", "")
    survey.take_formula(row, column, formula)
    if (height := int(cell.get(f"{_TABLE}number-rows-spanned", 1))) > 1:
        survey.merged.append(Merged(row, row + height - 1, column))
    if cell.get(_CALC_TYPE) == "error":
        survey.values[row][column] = shown or "#ERROR"
    elif formula and not len(cell) and not cell.get(f"{_OFFICE}value-type"):
        survey.take_uncalculated(row, column, formula)
    elif re.match(r"\d{4}-", day) and day < _DAY_ZERO.date().isoformat():
        survey.values[row][column] = (datetime.fromisoformat(day) - _DAY_ZERO) / timedelta(days=1)
    elif number := cell.get(f"{_OFFICE}value"):
        decimals = re.search(r"[.,](\d+)\D*$", shown)
        places = ALL_PLACES if "E" in shown else len(decimals[1]) if decimals else 0
        digits = len(shown) if re.fullmatch(r"0\d+", shown) else 0
        survey.take_number(row, column, float(number), NumberFormat(digits=digits, places=places))
