"""Surveying a sheet of an .xls workbook. calamine gives its error cells as empty, so xlrd looks at it too."""

import io

import xlrd  # type: ignore[import-untyped]

from rowledger.readers.formats.workbook.survey import Merged, Survey, number_format
from rowledger.readers.reading import Refusal


def survey_xls(content: bytes, name: str) -> Survey:
    try:
        book = xlrd.open_workbook(file_contents=content, formatting_info=True, on_demand=True, logfile=io.StringIO())
        sheet = book.sheet_by_name(name)
    except Exception as error:
        raise Refusal(f"the workbook is damaged ({error}). Open it, and save it as .xlsx.") from error
    survey = Survey(sheet.nrows, sheet.ncols)
    survey.merged = [Merged(first + 1, last, column) for first, last, column, _ in sheet.merged_cells]
    for row in range(1, sheet.nrows + 1):
        for column, cell in enumerate(sheet.row(row - 1)):
            if cell.ctype == xlrd.XL_CELL_ERROR:
                survey.values[row][column] = xlrd.error_text_from_code.get(cell.value, "#ERROR")
            elif cell.ctype in (xlrd.XL_CELL_NUMBER, xlrd.XL_CELL_DATE):
                shown = book.format_map.get(book.xf_list[cell.xf_index].format_key)
                survey.take_number(row, column, float(cell.value), number_format((shown and shown.format_str) or ""))
    return survey
