"""A compiled contract as a build sees it, with its variables filled in. generating/compiled.py writes it.

Only the parts that a command reads have a field here. A macro that is given one of these gets all of it.
"""

from collections.abc import Sequence
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, SkipValidation, model_validator

from rowledger import Json
from rowledger.contracts.sql.sums import only_sums

Text = Annotated[str, BeforeValidator(str)]
"""A variable may give a number or a date where the contract has text."""
IsSet = Annotated[bool, BeforeValidator(bool)]


class FromMacro(BaseModel, defer_build=True):
    raw: SkipValidation[Json]

    @model_validator(mode="before")
    @classmethod
    def _keep_raw(cls, given: Any) -> Json:
        return {**given, "raw": given}


class Column(FromMacro):
    name: str
    type: str
    reader: str
    sql_type: str
    scale: int | None
    min: Text | None
    max: Text | None
    values: list[Text] | None
    pattern: str | None
    headers: Sequence[str] = ()
    """The headers of Bronze that feed it. Only `EntityState.fed_columns` gives them."""


class Expression(FromMacro):
    """A rule, a derived column or a measure."""

    name: str
    written: Text
    sql: str
    description: Text | None = None
    reads: Sequence[str] = ()
    divides: bool = False
    blank: str | None = None
    """Of a measure: SQL that is true of a line that has no amount for it."""

    @property
    def adds_up(self) -> bool:
        return bool(self.raw["adds_up"]) if "adds_up" in self.raw else only_sums(self.written)

    @property
    def counts_rows(self) -> bool:
        return self.written.lower().startswith("count")


class Calendar(FromMacro):
    columns: list[str]
    """Those of a report's grain that follow from the business day."""


class Report(FromMacro):
    name: str
    grain: list[str]
    separate_totals: list[str]
    measures: list[Expression]
    is_signed: bool
    calendar: Calendar
    description: Text | None
    owner: Text | None

    def with_only(self, measures: Sequence[Expression]) -> "Report":
        return Report.model_validate(self.raw | {"measures": [one.raw for one in measures]})


class Reference(FromMacro):
    column: str
    to: str
    parent_column: str


class Lookup(FromMacro):
    name: str
    to: str
    by: dict[str, str]
    reads: list[str]
    as_of: Json | None
    reads_history: bool
    shown: list[str]
    """The parent's columns that it uses."""
    signed: list[str]
    """Those of them that a signed column depends on."""


class Approval(FromMacro):
    approvers: list[Text]
    closes: bool
    above: dict[str, Text]
    amounts: list[Expression]


class Balance(FromMacro):
    name: str
    subject: str
    """What stands under `entity` in its decisions."""
    description: Text | None
    stated_in: str
    by: list[str]
    tolerance: Text
    amounts: dict[str, dict[str, Text]]
    """Its `change`, and any stated `opening` and `closing`, each as `written` and as `sql`."""

    @property
    def is_stated(self) -> bool:
        return len(self.amounts) > 1


class Close(FromMacro):
    expect_every: str | None
    late_days: int


class CompiledContract(FromMacro):
    entity: str
    file: str
    time_zone: str
    business_day: str | None
    day_starts_at: str | None
    key: list[str]
    sequence: str | None
    full_extract: IsSet
    calendar: Json | None
    source: Json | None
    settings: Json
    column: dict[str, Column]
    content: list[str]
    """The columns in which a replay may not differ."""
    value_columns: list[str]
    silver_columns: list[str]
    signed: list[str]
    derived: list[Expression]
    exclude: list[Expression]
    rules: list[Expression]
    business_rules: list[Expression]
    warnings: list[Expression]
    reasons: list[str]
    references: list[Reference]
    lookups: dict[str, Lookup]
    bronze_parents: list[str]
    silver_parents: list[str]
    stating: list[str]
    """The other entities that state its balances."""
    reports: dict[str, Report]
    balances: dict[str, Balance]
    approval: Approval | None
    close: Close

    @property
    def unacceptable(self) -> set[str]:
        """The reasons for which a build refuses an accept."""
        written = {rule.name for rule in self.rules + self.business_rules}
        return {"malformed_row"} | {rule["name"] for rule in self.raw["structural"] if not rule["acceptable"]} - written


class ControlTotals(FromMacro):
    """One relation of control totals, or the landed files of them that have the same columns."""

    mistake: str | None
    grain: Sequence[str] = ()
    measures: Sequence[Expression] = ()
    headers: Json | None = None
    """Set for landed files alone."""


class Pass(FromMacro):
    """A pass of a match. macros/matching/terms.sql explains the fields."""

    name: str
    number: int
    by: dict[str, str]
    by_names: list[str]
    group: str | None
    must_agree: bool
    window: Json | None
    moment: str = ""
    before: int = 0
    after: int = 0
    in_days: bool = False


class MatchTerms(FromMacro):
    subject: str
    """What stands under `entity` in its decisions."""
    description: Text | None
    entity: dict[str, str]
    amount: dict[str, Text]
    amount_sql: dict[str, str]
    reads: dict[str, list[str]]
    tolerance: Json
    types: dict[str, dict[str, str]]
    """For each side, the columns of its Silver. Empty while that is not built by the present contract."""
    passes: list[Pass]
