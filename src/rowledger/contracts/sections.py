"""The sections of a contract that hold keys of their own."""

import re
from datetime import date
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, ConfigDict, Field, PlainValidator, model_validator

from rowledger.contracts.fields import (
    NAMED,
    Amount,
    ColumnNames,
    Days,
    Expressions,
    Flag,
    Section,
    Share,
    Sql,
    Text,
    Texts,
    Tolerance,
    choice,
    shorthand,
    without_empty,
)
from rowledger.contracts.mistakes import Mistake, mapping

NO_OUTCOME = "changes no outcome"
"""Marks a key that routing does not read. A change to any other makes the next build route every delivery again."""

_NAME = r"""\s*['"]([\w.-]+)['"]\s*"""
_REF_OR_SOURCE = re.compile(
    rf"""\s*(ref|source)\({_NAME}(?:,{_NAME})?(?:,\s*v(?:ersion)?\s*=\s*['"]?([\w.]+)['"]?\s*)?\)\s*"""
)
RelationText = Annotated[
    str, Field(pattern=r"^\s*(ref|source)\(.+\)\s*$", examples=["ref('model')", "source('name', 'table')"])
]


class RelationSection(Section):
    """A section that names a relation of the project."""

    relation: Annotated[RelationText, Field(description="A `ref(…)` or a `source(…)`.")]

    @classmethod
    def prepare(cls, written: dict[str, Any]) -> dict[str, Any]:
        found = _REF_OR_SOURCE.fullmatch(str(written.get("relation")))
        if not found or (found[1] == "source" and (found[4] or not found[3])):
            raise Mistake(
                "write ref('model') or source('name', 'table') with no braces, alone or under `relation`. "
                "Inside {…} it needs double quotes around it."
            )
        names = ", ".join(f"'{name}'" for name in found.groups()[1:3] if name)
        names += f", v='{found[4]}'" if found[4] else ""
        return {**written, "relation": f"{found[1]}({names})"}


class RowExpressions(Section):
    """What names and orders the rows of `from`. They may stand under it or beside it."""

    raw_row_id: Annotated[
        Sql | None,
        NO_OUTCOME,
        Field(
            description="SQL for the id of each row of `from`. Left out, it is the column `raw_row_id`, or else a "
            "digest of the row."
        ),
    ] = None
    batch_id: Annotated[
        Sql | None,
        NO_OUTCOME,
        Field(
            description="SQL for the batch of each row of `from`. Left out, it is the column `_batch_id`, or else "
            "each arrival time is a batch."
        ),
    ] = None
    arrived_at: Annotated[
        Sql | None,
        NO_OUTCOME,
        Field(
            description="SQL for when each row of `from` arrived. Left out, it is the column `_arrived_at`, or else "
            "the start of the build that first saw it."
        ),
    ] = None
    line: Annotated[
        Sql | None,
        NO_OUTCOME,
        Field(description="SQL for the place of each row of `from` in its batch. Left out, it is the column `_line`."),
    ] = None


class Source(RowExpressions, RelationSection):
    pass


class ControlTotals(RelationSection):
    grain: Annotated[ColumnNames | None, Field(description="The columns that each total is for.")] = None
    measures: Annotated[Expressions | None, Field(description="What to compare, as `its column: SQL aggregate`.")] = (
        None
    )
    tolerance: Tolerance = {}

    _without_empty = model_validator(mode="before")(without_empty)


class AsOf(Section):
    at: Annotated[Text, Field(description="The delivery's own date or timestamp column, or `_arrived_at`.")]
    start: Annotated[
        Text | None,
        Field(
            alias="from",
            description="The other entity's column that says when a row starts. Left out, its history is read.",
        ),
    ] = None
    until: Annotated[
        Text | None,
        Field(description="Its column for an end that is not included: a row until the 10th last counts on the 9th."),
    ] = None
    through: Annotated[
        Text | None, Field(description="Its column for an end that is included. An empty end means no end.")
    ] = None
    max_age_days: Annotated[
        Days | None, Field(description="For how many calendar days after its start a row still counts.")
    ] = None

    @classmethod
    def prepare(cls, written: dict[str, Any]) -> dict[str, Any]:
        given = without_empty(written)
        if "at" not in given:
            raise Mistake("write {at: own date, from: its date}.")
        if given.keys() >= {"until", "through"}:
            raise Mistake("a row has one end. Keep `until` if the end is left out, or `through` if it is included.")
        if given.keys() & {"until", "through"} and "from" not in given:
            raise Mistake("an end needs `from`, the column at which a row starts. Add that.")
        return given


class Lookup(Section):
    model_config = ConfigDict(json_schema_extra={"anyOf": [{"required": ["by"]}, {"required": ["as_of"]}]})

    to: Annotated[Text, Field(description="The entity whose Silver is read.")]
    by: Annotated[
        dict[Text, Text],
        BeforeValidator(mapping),
        Field(description="The columns that must be equal, as `own column: its column`."),
    ] = {}
    measures: Annotated[Expressions, Field(description="Sums up all rows that match, as `name: SQL aggregate`.")] = {}
    as_of: Annotated[AsOf | None, Field(description="Takes the row that is in force at a date.")] = None
    required: Annotated[
        Flag | None,
        Field(
            description="Whether a delivery that finds nothing is quarantined. Left out, it is if an amount would be "
            "empty."
        ),
    ] = None

    @classmethod
    def prepare(cls, written: dict[str, Any]) -> dict[str, Any]:
        if not written.get("to") or not (written.get("by") or written.get("as_of")):
            raise Mistake("write {to: entity, by: {own column: its column}}.")
        if written.get("as_of") and written.get("measures"):
            raise Mistake("`as_of` takes one row, and `measures` sums up many. Remove one of the two.")
        return without_empty(written)

    @property
    def reads_history(self) -> bool:
        return bool(self.as_of and not self.as_of.start)


class Described(Section):
    """A rule or a measure, with words for those who do not read SQL."""

    sql: Sql
    description: Text | None = None

    @classmethod
    def prepare(cls, written: dict[str, Any]) -> dict[str, Any]:
        if "sql" not in written:
            raise Mistake("write the SQL, alone or under `sql`.")
        return written


DescribedSql = Annotated[dict[str, Annotated[Described, shorthand("sql", Described, str | bool | float)]], *NAMED]


class Report(Section):
    grain: Annotated[ColumnNames, Field(description="The columns to group by.")] = []
    measures: Annotated[
        DescribedSql, Field(description="SQL aggregates over Silver, as `name: SQL` or `name: {sql, description}`.")
    ]
    separate_totals: Annotated[
        ColumnNames,
        Field(
            description="Columns of the grain that get a total for each value. With `[day]`, the dashboard never adds "
            "Monday's stock level to Tuesday's."
        ),
    ] = []
    tolerance: Tolerance = {}
    description: Annotated[
        str, PlainValidator(str, json_schema_input_type=str), Field(description="What the report shows.")
    ] = ""
    owner: Annotated[
        str | None,
        PlainValidator(str, json_schema_input_type=str),
        Field(description="Who answers for the report, and hears of a HOLD."),
    ] = None

    @classmethod
    def prepare(cls, written: dict[str, Any]) -> dict[str, Any]:
        if not written.get("measures"):
            raise Mistake("a report needs measures, such as `row_count: count(*)`.")
        return {key: value for key, value in written.items() if value}


class FullExtract(Section):
    within: Annotated[
        ColumnNames,
        Field(
            description="With `[plant]`, a file with only plant P1's rows removes none of P2's. These columns become "
            "required."
        ),
    ] = []
    hold_above: Annotated[
        Share, Field(description="A list that removes more than this share of the keys gives a HOLD.")
    ] = 0.5

    _without_empty = model_validator(mode="before")(without_empty)


class Quarantine(Section):
    owner: Annotated[Text, Field(description="Who fixes them.")] = "unassigned"
    owners: Annotated[
        dict[Text, Text],
        BeforeValidator(mapping),
        Field(description="Other owners for some reasons, as `reason: owner`."),
    ] = {}
    fix_within_days: Annotated[Days, Field(description="The deadline, counted from the delivery's arrival.")] = 7
    keep_days: Annotated[
        Days, Field(description="Gives the date `_keep_until`, for your records. Nothing is ever deleted.")
    ] = 365
    hold_above: Annotated[
        Share, Field(description="A batch with more than this share in open quarantine gives a HOLD.")
    ] = None


def _last_day(value: Any) -> str | bool:
    if isinstance(value, bool):
        return value
    try:
        return date.fromisoformat(str(value)).isoformat()
    except ValueError as error:
        raise Mistake("write true, or the feed's last day, such as 2025-12-31.") from error


def _periods(value: Any) -> str:
    if value == "month":
        return "month"
    if not _REF_OR_SOURCE.fullmatch(str(value)):
        raise Mistake("write month, or ref('calendar') for a relation with period, first_day and last_day.")
    return RelationSection.model_validate({"relation": value}).relation


class Approval(Section):
    approvers: Annotated[Texts, Field(description="The names of those who may approve.")]
    closes: Annotated[
        Flag, Field(description="Whether closes, adjustments, restatements and reopenings need approval.")
    ] = True
    above: Annotated[
        dict[str, Amount],
        BeforeValidator(mapping),
        Field(
            description="How much one command may move without approval, by number column, measure, match or balance."
        ),
    ] = {}

    @classmethod
    def prepare(cls, written: dict[str, Any]) -> dict[str, Any]:
        if not written.get("approvers"):
            raise Mistake("name who may approve, as in `approvers: [controller, cfo]`.")
        return without_empty(written)


class Close(Section):
    periods: Annotated[
        str | None,
        PlainValidator(_periods, json_schema_input_type=Literal["month"] | RelationText),
        Field(
            description="`month`, or a `ref(…)` to a calendar with `period`, `first_day` and `last_day`. Either adds "
            "the column `business_period`."
        ),
    ] = None
    late_days: Annotated[
        Days,
        Field(description="How many days after a business day its deliveries may still come. A close waits that long."),
    ] = 0
    expect_every: Annotated[
        Literal["day", "weekday", "week", "month"] | None,
        choice("value", "day", "weekday", "week", "month"),
        Field(description="How often deliveries must come. A week begins on Monday."),
    ] = None
    ended: Annotated[
        str | bool,
        PlainValidator(_last_day, json_schema_input_type=bool | str),
        Field(description="`true`, or the feed's last day, when nothing more is expected."),
    ] = False
    signs: Annotated[
        ColumnNames, Field(description="Further columns that a close signs though no figure reads them, or `all`.")
    ] = []
    unsigned: Annotated[
        ColumnNames, Field(description="Columns that may change after a close, though a report reads them.")
    ] = []

    @property
    def calendar(self) -> str | None:
        return None if self.periods == "month" else self.periods
