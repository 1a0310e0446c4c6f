"""The keys of one match, and all that can be checked with no other contract."""

import re
from typing import Annotated, Any, ClassVar, Literal

from pydantic import AfterValidator, BeforeValidator, Field, PlainValidator, model_validator

from rowledger.contracts.fields import (
    ExactAmount,
    Flag,
    Section,
    Share,
    Sql,
    Text,
    choice,
    few_places,
    shorthand,
    without_empty,
)
from rowledger.contracts.mistakes import Mistake, named, texts
from rowledger.contracts.placeholders import has_placeholder

MANUAL_PASS = "manual"
"""The pass of a pair that a person made."""
_SECONDS = {"second": 1, "minute": 60, "hour": 3_600, "day": 86_400, "week": 604_800}
_DURATION = rf"(\d{{1,6}}) ?({'|'.join(_SECONDS)})s?"


def seconds(duration: str) -> int:
    found = re.fullmatch(_DURATION, duration)
    return int(found[1]) * _SECONDS[found[2]] if found else 0


def _duration(value: Any) -> str:
    if str(value) == "0":
        return "0 days"
    if not has_placeholder(value) and not re.fullmatch(_DURATION, str(value)):
        raise Mistake(f"write a whole number and its unit, such as 2 days, 3 hours or 90 minutes, not '{value}'.")
    return str(value)


def _column_pairs(value: Any) -> Any:
    return value if isinstance(value, dict) else {name: name for name in texts(value)}


_Duration = Annotated[str, PlainValidator(_duration, json_schema_input_type=str | Literal[0])]


class _MatchSection(Section):
    """A section that shows `_example` when a required key is missing or empty."""

    _example: ClassVar[str]

    @classmethod
    def prepare(cls, written: dict[str, Any]) -> dict[str, Any]:
        for key in (field.alias or name for name, field in cls.model_fields.items() if field.is_required()):
            if written.get(key) in (None, [], {}):
                raise Mistake(f"`{key}` is missing. Write it as in {cls._example}.")
        return without_empty(written)


class Amounts(_MatchSection):
    _example = "{own: net_kg, theirs: gross_kg - tare_kg}"

    own: Annotated[Sql, Field(description="SQL over this entity's Silver.")]
    theirs: Annotated[Sql, Field(description="SQL over the other entity's Silver.")]


class Leeway(Section):
    amount: Annotated[ExactAmount, Field(description="The difference that is allowed.")] = 0
    share: Annotated[
        Share,
        AfterValidator(few_places),
        Field(description="The same as a share of the larger amount. The greater allowance counts."),
    ] = 0

    _without_empty = model_validator(mode="before")(without_empty)


class Window(_MatchSection):
    _example = "{own: received_at, theirs: weighed_at, before: 2 days}"

    own: Annotated[Text, Field(description="This entity's date or timestamp column.")]
    theirs: Annotated[Text, Field(description="The other entity's. If either is a date, calendar days are compared.")]
    before: Annotated[
        _Duration, Field(description="How much earlier their record may be, such as `2 days` or `90 minutes`.")
    ] = "0 days"
    after: Annotated[_Duration, Field(description="How much later it may be. Both ends are included.")] = "0 days"


class Pass(_MatchSection):
    _example = "{name: by_ticket, by: {ticket_no: ticket_no}}"

    name: Annotated[Text, Field(description="The name that its pairs carry.")]
    by: Annotated[
        dict[Text, Text],
        BeforeValidator(_column_pairs, json_schema_input_type=dict[str, str] | list[str] | str),
        Field(
            description="The columns that must be equal, as `own: theirs` or as a list. An empty value equals nothing."
        ),
    ]
    window: Annotated[Window | None, Field(description="How far apart in time the two records may be.")] = None
    must_agree: Annotated[Flag, Field(description="Only a record within the tolerance is a candidate.")] = False
    group: Annotated[
        Literal["own", "theirs", "both"] | None,
        choice("side", "own", "theirs", "both"),
        Field(description="First adds up that side's records that share the `by` values. No subset is searched for."),
    ] = None

    @classmethod
    def prepare(cls, written: dict[str, Any]) -> dict[str, Any]:
        given = super().prepare(written)
        if "group" in given and "window" in given:
            raise Mistake("a group has no one time, so it takes no window. Put the day under `by`.", "window")
        return given


def _each_named_once(passes: list[Pass]) -> list[Pass]:
    names = [MANUAL_PASS]
    for place, one in enumerate(passes):
        named({one.name: one})
        if one.name in names:
            raise Mistake(f"the name '{one.name}' is taken. Give this pass another.", place, "name")
        names.append(one.name)
    return passes


def _a_list(value: Any) -> Any:
    if not isinstance(value, list):
        raise Mistake("write the passes as a list, each on a line that begins with '- '.")
    return value


class Match(_MatchSection):
    _example = "{with: tickets, amount: {own: kg, theirs: kg}, passes: [{name: by_ticket, by: [ticket_no]}]}"

    other: Annotated[Text, Field(alias="with", description="The entity whose records are to agree with these.")]
    amount: Annotated[Amounts, Field(description="What is compared: an integer, or a decimal with at most 12 places.")]
    tolerance: Annotated[
        Leeway,
        shorthand("amount", Leeway, float),
        Field(default_factory=Leeway, description="How far the two amounts may differ."),
    ]
    passes: Annotated[
        list[Pass],
        BeforeValidator(_a_list),
        AfterValidator(_each_named_once),
        Field(description="The ways of pairing, as a list. Each runs on what is still unpaired."),
    ]
    description: Annotated[Text | None, Field(description="What the match compares.")] = None
