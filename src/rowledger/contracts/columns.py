"""One entry of `columns`."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, PlainValidator, ValidationInfo, field_validator, model_validator

from rowledger.contracts.column_types import KINDS, Type, read_type, type_names
from rowledger.contracts.fields import Flag, Section, Text, Texts, choice, shorthand
from rowledger.contracts.formats import compile_format
from rowledger.contracts.mistakes import Mistake, as_list, texts, under
from rowledger.contracts.patterns import compile_pattern
from rowledger.contracts.placeholders import has_placeholder

TypeName = (
    Literal[tuple(name for name in KINDS if name != "decimal")]  # type: ignore[valid-type]
    | Annotated[str, Field(pattern=r"^decimal *\( *[0-9]+ *, *[0-9]+ *\)$", examples=["decimal(18,2)"])]
)


class Reference(Section):
    to: Annotated[
        Text,
        Field(
            description="The `entity.column` that must have the value. Any of its deliveries counts unless it is "
            "withdrawn."
        ),
    ]
    accepted: Annotated[Flag, Field(description="Only its accepted records count.")] = False

    @classmethod
    def prepare(cls, written: dict[str, Any]) -> dict[str, Any]:
        if str(written.get("to")).count(".") != 1:
            raise Mistake("write entity.column, or {to: entity.column, accepted: true}.")
        return written

    @property
    def entity(self) -> str:
        return self.to.split(".")[0]

    @property
    def column(self) -> str:
        return self.to.split(".")[1]


class Column(Section):
    _key_is = "option"

    type: Annotated[
        Type,
        PlainValidator(read_type, json_schema_input_type=TypeName),
        Field(
            description="`text`, `integer`, `decimal(p,s)`, `date`, `timestamp` or `boolean`. A value that does not "
            "fit fails as `invalid_<column>`."
        ),
    ]
    required: Annotated[
        Flag, Field(description="An empty value fails as `missing_<column>`. Without this, it fails no option.")
    ] = False
    description: Annotated[Text | None, Field(description="What the column holds.")] = None
    aliases: Annotated[Texts, Field(description="Other headers that this column goes by.")] = []
    min: Annotated[str | None, Field(description="A lower value fails as `out_of_range_<column>`.")] = None
    max: Annotated[str | None, Field(description="A higher value fails as `out_of_range_<column>`.")] = None
    values: Annotated[
        list[str] | None, Field(description="Any value outside this list fails as `unexpected_<column>`.")
    ] = None
    pattern: Annotated[
        Text | None,
        Field(
            description="A regular expression that the whole value must match, or it fails as `unexpected_<column>`."
        ),
    ] = None
    references: Annotated[
        Annotated[Reference, shorthand("to", Reference, str)] | None,
        Field(
            description="Write `entity.column`, or give its keys. A value that is not there fails as "
            "`unknown_<column>`."
        ),
    ] = None
    rounding: Annotated[
        Literal["half_up", "half_even"] | None,
        choice("rounding", "half_up", "half_even"),
        Field(description="How to round a value with too many decimals. Without it, that value is invalid."),
    ] = None
    formats: Annotated[
        list[str],
        BeforeValidator(texts, json_schema_input_type=str | list[str]),
        Field(description="Patterns such as `%d%m%Y` for a date or a timestamp, tried in order."),
    ] = []

    @model_validator(mode="before")
    @classmethod
    def _options_suit_the_type(cls, written: dict[str, Any]) -> dict[str, Any]:
        if written.get("type") is None:
            cls.known_keys(written)
            raise Mistake(f"give this column a type: {', '.join(type_names())}.", "type")
        with under("type"):
            of = read_type(written["type"])
        for option, value in written.items():
            suited = [name for name, kind in KINDS.items() if option in kind.options]
            if suited and of.name not in suited:
                problem = f"this is for the types {', '.join(suited)}, not {of.name}. Remove it, or change the type."
                raise Mistake(problem, option)
            if value == [] and option != "aliases":
                raise Mistake("this list is empty. Fill it or remove it.", option)
        return written

    @field_validator("min", "max", mode="before", json_schema_input_type=str | float)
    @classmethod
    def _bound_fits(cls, value: Any, info: ValidationInfo) -> str:
        of: Type = info.data["type"]
        return value if has_placeholder(value) else of.kind.read(of, value)

    @field_validator("values", mode="before", json_schema_input_type=list[Any] | str | float | bool)
    @classmethod
    def _values_fit(cls, values: Any, info: ValidationInfo) -> list[str]:
        return [cls._bound_fits(value, info) for value in as_list(values)]

    @field_validator("pattern")
    @classmethod
    def _pattern_compiles(cls, pattern: str | None) -> str | None:
        compile_pattern(pattern or "")
        return pattern

    @field_validator("formats")
    @classmethod
    def _formats_compile(cls, formats: list[str]) -> list[str]:
        for written in formats:
            compile_format(written)
        return formats

    @model_validator(mode="after")
    def _a_value_can_pass(self) -> "Column":
        if self.min is None or self.max is None or has_placeholder(self.min + self.max):
            return self
        try:
            crossed = self.type.kind.order(self.min) > self.type.kind.order(self.max)
        except TypeError:  # One timestamp has an offset and the other has none.
            crossed = False
        if crossed:
            raise Mistake(
                f"min {self.min} is above max {self.max}, so no value could pass. Swap or correct them.", "min"
            )
        return self
