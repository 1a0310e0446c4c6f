"""The macros' copy of the spellings and of the rule that names a header."""

import json
import re

from support.project import REPOSITORY

from rowledger.values import spellings
from rowledger.values.headers import match_key, snake_case

# fmt: off
HEADERS = [
    "B2B", "b2b", "Net Weight (kg)", "NetWeightKG", "XMLFile", "XMLIs", "Order IDs", "IDsSeen", "URLs2", "PONo",
    "Q1Sales", "address2Line", "CO2e", "ISO3166A", "_line", "Raw Row ID", "RawROWId", "Größe", "ÜberGröße", "ceÉtat",
    "İD", "ΟΔΟΣ Α", "重量Kg", "a  -  b", "%", "", 'x"; drop {{ y }}', "Long" * 300,
]
# fmt: on
NAMES = """
{% macro names(headers) %}
    {% for header in headers %}
        {% do print('named ' ~ tojson([rowledger._snake_case(header), rowledger._match_key(header)])) %}
    {% endfor %}
{% endmacro %}
"""


def test_the_macro_file_is_the_one_that_the_table_gives():
    written = (REPOSITORY / "macros/typing/spellings.sql").read_text(encoding="utf-8")
    assert written == spellings.macro_file(), "Run: python -m rowledger.values.spellings > macros/typing/spellings.sql"


def test_every_short_name_of_a_month_or_weekday_fits_its_pattern():
    assert all(re.fullmatch(spellings.MONTH, month) for month in spellings.MONTHS)
    assert all(re.fullmatch(spellings.WEEKDAY, day) for day in spellings.WEEKDAYS)


def test_the_macros_and_the_loader_name_headers_alike(macros):
    macros.write("macros/names.sql", NAMES)
    output = macros.dbt("run-operation", "names", "--args", json.dumps({"headers": HEADERS})).stdout
    named = [json.loads(found) for found in re.findall(r"(?m)^named (.*)", output)]
    assert named == [[snake_case(header), match_key(header)] for header in HEADERS]
