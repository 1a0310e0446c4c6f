"""Every value is typed in one dbt run, in a session whose zone is none of the contract's."""

from dataclasses import asdict
from datetime import date, datetime
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.typing_cases import COLUMNS, Column

from rowledger.contracts.contract import read_spec
from rowledger.contracts.placeholders import jinja
from rowledger.contracts.rules import column_rules
from rowledger.generating.compiled import compiled_column

pytestmark = pytest.mark.both_engines

TYPED = """
with delivered as (
    select n, nullif(cell, '<null>') as {{ adapter.quote('_raw__' ~ name) }},
        case when way in ('.', ',', 'mixed', 'unclear') then way end as _decimal_mark,
        case when way in ('dmy', 'mdy', 'mixed', 'unclear') then way end as _date_order,
        case when shown like 'old%' then 1 else 2 end as _format,
        case when shown = 'native' then ',other,cell,' end as _native
    from (select *, replace(shown, 'old ', '') as way from (values
        {% for text, shown in cells %}
        ({{ loop.index }}, {{ rowledger.literal(text) }}, '{{ shown }}'){{ ',' if not loop.last }}
        {% endfor %}
    ) as cells (n, cell, shown)) as ways
),
{{ rowledger._typing_steps([column], settings, 'delivered', 'narrow_') }}
{{ rowledger._typing_in_lists([column], settings, 'delivered', 'wide_') }}
results as (
    {% for table in ['narrow', 'wide'] %}
    {{ 'union all' if not loop.first }}
    select '{{ table }}' as width, n, {{ rowledger._canonical_text(adapter.quote(name), column.sql_type) }} as value, ''
        {% for rule in rules %}
        || case {{ rule.sql }} when false then '!{{ rule.name.removesuffix('_' ~ name) }}' when true then '' end
        {% endfor %} as failed
    from {{ table }}_typed
    {% endfor %}
)
select * from results
"""

BUSINESS_DAY = """
select {{ n }} as n,
    {{ rowledger._business_day({'name': 'seen', 'type': 'timestamp'}, 'America/Chicago', start) }} as business_day
from (select {{ rowledger.instant_type() }} '{{ instant }}' as seen)
"""

# fmt: off
TEXTS = [
    ("double", "0.30000000000000004", "0.3"), ("double", "2e23", "2" + "0" * 23), ("double", "-1.5e-7", "-0.00000015"),
    ("double", "0", "0"), ("double", "1234567890123456", "1234567890123456"), ("double", "999.9999999999999", "1000"),
    ("double", "NaN", "NaN"), ("double", "-inf", "-Infinity"), ("float", "0.1", "0.1"), ("double", None, None),
    ("decimal(20,10)", "0", "0.0000000000"), ("boolean", "true", "true"), ("date", "0001-01-01", "0001-01-01"),
    ("instant", "2025-11-02T06:30:00.5Z", "2025-11-02T06:30:00.500000Z"), ("instant", None, None),
    ("naive", "2025-03-09 02:30:00", "2025-03-09T02:30:00.000000"),
]
BUSINESS_DAYS = [
    ("2025-10-28T04:59:59Z", None, "2025-10-27"), ("2025-10-28T05:00:00Z", None, "2025-10-28"),
    ("2025-03-09T10:59:59Z", "06:00", "2025-03-08"), ("2025-03-09T11:00:00Z", "06:00", "2025-03-09"),
    ("2025-11-02T11:59:59Z", "06:00", "2025-11-01"), ("1960-01-01T05:59:59.5Z", None, "1959-12-31"),
]
# fmt: on


def drawn(strategy):
    examples = []

    @settings(derandomize=True, max_examples=80, database=None, deadline=None)
    @given(strategy)
    def draw(example):
        examples.append(example)

    draw()
    return dict(examples)


def spell_amount(cents, marks, negative, currency):
    amount = Decimal(cents).scaleb(-2)
    text = currency.format(f"{abs(amount):,.2f}".translate(str.maketrans(",.", marks)))
    return negative.format(text) if cents < 0 else text, f"{amount:.2f}"


def spell_moment(moment, spelling):
    return moment.strftime(spelling), moment.strftime("%Y-%m-%dT%H:%M:%S.%fZ")


AMOUNTS = st.builds(
    spell_amount,
    st.integers(1 - 10**18, 10**18 - 1),
    st.sampled_from([",.", ".,", " ,", "\xa0,", "'."]),
    st.sampled_from(["-{}", "{}-", "({})", "\u2212{}"]),
    st.sampled_from(["{}", "£{}", "{} €"]),
)
MOMENTS = st.builds(
    spell_moment,
    st.datetimes(datetime(1969, 1, 1), datetime(2068, 12, 31)),
    st.sampled_from(["%d-%b-%y %H:%M:%S.%f", "%A, %B %d, %Y %I:%M:%S.%f %p", "%Y/%m/%d %H:%M:%S.%f UTC"]),
)


@pytest.fixture(scope="module")
def columns():
    return COLUMNS | {
        "drawn_amounts": Column("decimal(18,2)", drawn(AMOUNTS)),
        "drawn_moments": Column("timestamp", drawn(MOMENTS)),
    }


def assign(**values):
    return "".join(f"{{% set {name} = {jinja(value)} %}}" for name, value in values.items())


@pytest.fixture(scope="module")
def built(macros, columns):
    duckdb = macros.engine == "duckdb"
    zone = "set TimeZone = 'America/New_York'" if duckdb else "set time zone 'America/New_York'"
    config = f'{{{{ config(materialized="table", pre_hook="{zone}") }}}}\n'
    for number, (name, column) in enumerate(columns.items()):
        cells = [("<null>" if text is None else text, shown) for text, shown, _ in column.cases()]
        chosen = {"time_zone": "UTC", "date_order": None, "decimal_mark": None, "null_values": []} | column.settings
        keys = read_spec({"columns": {name: column.options}} | column.settings)
        compiled, rules = compiled_column(keys, name) | {"headers": ["cell"]}, map(asdict, column_rules(keys, name))
        values = assign(name=name, column=compiled, rules=list(rules), settings=chosen, cells=cells)
        macros.write(f"models/typed_{number}.sql", config + values + TYPED)

    types = (
        {"instant": "timestamptz", "naive": "timestamp"}
        if duckdb
        else {"instant": "timestamp", "naive": "timestamp_ntz"}
    )
    texts = []
    for number, (kind, text, _) in enumerate(TEXTS):
        sql_type = types.get(kind, kind)
        value = f"cast({'null' if text is None else repr(text)} as {sql_type})"
        texts.append(f"{{{{ rowledger._canonical_text({value!r}, {sql_type.upper()!r}) }}}} as text_{number}")
    macros.write("models/texts.sql", config + "select " + ",\n".join(texts))
    days = [
        assign(n=number, instant=instant, start=start) + BUSINESS_DAY
        for number, (instant, start, _) in enumerate(BUSINESS_DAYS)
    ]
    macros.write("models/days.sql", config + "\nunion all\n".join(days))
    macros.dbt("run")
    return macros


@pytest.mark.parametrize("name", [*COLUMNS, "drawn_amounts", "drawn_moments"])
@pytest.mark.parametrize("width", ["narrow", "wide"])
def test_each_text_gives_its_value_or_fails_one_rule(built, columns, name, width):
    rows = built.rows(f"select value, failed from typed_{list(columns).index(name)} where width = '{width}' order by n")
    wrong = [
        (text, shown, expected, value, failed)
        for (text, shown, expected), (value, failed) in zip(columns[name].cases(), rows, strict=True)
        if (value if failed == "" else failed) != expected
        or failed is None
        or (failed in ("!invalid", "!ambiguous", "!missing") and value is not None)
    ]
    assert wrong == []


def test_a_warehouse_value_has_one_text(built):
    assert built.rows("select * from texts") == [tuple(text for _, _, text in TEXTS)]


def test_a_business_day_starts_by_the_local_clock(built):
    expected = [date.fromisoformat(day) for _, _, day in BUSINESS_DAYS]
    assert built.column("select business_day from days order by n") == expected
