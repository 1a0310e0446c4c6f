"""The kinds of value that a contract's keys take. Each checks what is written, and describes it to the schema."""

import re
from decimal import Decimal
from typing import Annotated, Any, ClassVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, PlainValidator, model_validator

from rowledger.contracts.mistakes import Mistake, flag, mapping, named, one_of, text, texts
from rowledger.contracts.placeholders import call, has_placeholder

_MOST_PLACES = 8


class Section(BaseModel):
    """A mapping with a fixed set of keys."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)
    _key_is: ClassVar[str] = "key"

    @model_validator(mode="before")
    @classmethod
    def _check_keys(cls, written: Any) -> dict[str, Any]:
        return cls.prepare(cls.known_keys(written))

    @classmethod
    def prepare(cls, written: dict[str, Any]) -> dict[str, Any]:
        """Check the section as a whole, once its keys are known to be valid, and return what pydantic is to read."""
        return written

    @classmethod
    def known_keys(cls, written: Any) -> dict[str, Any]:
        known = [field.alias or name for name, field in cls.model_fields.items()]
        for key in mapping(written):
            one_of(key, known, cls._key_is)
        return dict(written)


def choice(what: str, *choices: str) -> BeforeValidator:
    return BeforeValidator(lambda word: word if word is None else one_of(word, choices, what))


def shorthand(key: str, section: Any, short: Any) -> BeforeValidator:
    """Let a section be written as the value of its main key alone."""
    return BeforeValidator(
        lambda written: written if isinstance(written, dict) else {key: written}, json_schema_input_type=short | section
    )


def number(value: Any, *, whole: bool = False) -> Any:
    if has_placeholder(value):
        return call("rowledger._number", value)
    if isinstance(value, bool) or not isinstance(value, int if whole else int | float) or not 0 <= value < 10**15:
        raise Mistake(f"write a {'whole ' if whole else ''}number, 0 or more, not '{value}'.")
    return value


def _share(value: Any) -> Any:
    percent = re.fullmatch(r"(\d+(?:\.\d+)?) ?%", str(value))
    share = None if value is None else number(round(float(percent[1]) / 100, 12) if percent else value)
    if isinstance(share, int | float) and share > 1:
        raise Mistake('write a share from 0 to 1, such as 0.05, or "5%".')
    return share


def few_places(value: Any) -> Any:
    if isinstance(value, float) and Decimal(str(value)) != round(Decimal(str(value)), _MOST_PLACES):
        raise Mistake(f"a tolerance has at most {_MOST_PLACES} decimal places.")
    return value


def _sql(value: Any) -> str:
    return str(value).lower() if isinstance(value, bool | int | float) else text(value)


def _each_once(names: list[str]) -> list[str]:
    for place, name in enumerate(names):
        if name in names[:place]:
            raise Mistake(f"{name} is listed twice. Remove one.")
    return names


def without_empty(written: Any) -> dict[str, Any]:
    """A key with nothing after it counts as left out."""
    return {key: value for key, value in mapping(written).items() if value is not None}


Text = Annotated[str, PlainValidator(text, json_schema_input_type=str)]
Texts = Annotated[list[str], PlainValidator(texts, json_schema_input_type=str | list[str])]
ColumnNames = Annotated[Texts, AfterValidator(_each_once)]
Flag = Annotated[bool, BeforeValidator(flag)]
Sql = Annotated[str, PlainValidator(_sql, json_schema_input_type=str | bool | float)]
# A number that a variable gives is a placeholder, and so a text.
Amount = Annotated[float | str, PlainValidator(number, json_schema_input_type=Annotated[float, Field(ge=0)])]
ExactAmount = Annotated[Amount, AfterValidator(few_places)]
Days = Annotated[
    int | str,
    PlainValidator(lambda value: number(value, whole=True), json_schema_input_type=Annotated[int, Field(ge=0)]),
]
Share = Annotated[
    float | str | None,
    PlainValidator(
        _share, json_schema_input_type=Annotated[float, Field(ge=0, le=1)] | Annotated[str, Field(pattern="%$")]
    ),
]
NAMED = (BeforeValidator(named), Field(json_schema_extra={"propertyNames": {"pattern": r"^[^_A-Z\s][^A-Z\s-]*$"}}))
Expressions = Annotated[dict[str, Sql], *NAMED]
Tolerance = Annotated[
    dict[str, Amount], BeforeValidator(mapping), Field(description="The greatest difference allowed, by measure.")
]
