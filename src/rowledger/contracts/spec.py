"""The typed model of a contract: its keys, their defaults, and all that can be checked with no other contract."""

import re
from functools import cached_property
from typing import Annotated, Any, Literal

import pytz
from pydantic import BeforeValidator, Field, PlainValidator, field_validator, model_validator

from rowledger.contracts.balance_keys import Balance
from rowledger.contracts.column_types import TIMES
from rowledger.contracts.columns import Column, Reference, TypeName
from rowledger.contracts.fields import (
    NAMED,
    ColumnNames,
    Expressions,
    Sql,
    Text,
    Texts,
    choice,
    shorthand,
    without_empty,
)
from rowledger.contracts.match_keys import Match
from rowledger.contracts.mistakes import Mistake, flag, one_of, suggestion, text, under
from rowledger.contracts.placeholders import has_placeholder
from rowledger.contracts.sections import (
    NO_OUTCOME,
    Approval,
    Close,
    ControlTotals,
    DescribedSql,
    FullExtract,
    Lookup,
    Quarantine,
    RelationText,
    Report,
    RowExpressions,
    Source,
)
from rowledger.findings import catalogue
from rowledger.values.encodings import codec_name
from rowledger.values.headers import match_key, precise_key

RULE_SECTIONS = ("exclude", "rules", "business_rules", "warnings")


def _time_of_day(value: Any) -> str:
    if not re.fullmatch(r"([01]?\d|2[0-3]):[0-5]\d", text(value)):
        raise Mistake('write a time of day, such as "06:00".')
    return str(value).zfill(5)


def _encoding(value: Any) -> str:
    try:
        return value if has_placeholder(value) else codec_name(text(value))
    except ValueError as error:
        raise Mistake(str(error)) from error


def _section_or_flag(value: Any) -> Any:
    return value if isinstance(value, dict | None) else {} if flag(value) else None


def _by_header(columns: dict[str, Column]) -> dict[str, str]:
    """An alias with a sign, such as `VAT %`, also takes the header `VAT`, unless another column does."""
    claimed: dict[tuple[str, str], str] = {}
    for name, column in columns.items():
        for header in [name, *column.aliases]:
            if (other := claimed.setdefault((match_key(header), precise_key(header)), name)) != name:
                raise Mistake(f"the header '{header}' would also match {other}. Rename one, or remove the alias.", name)
    found = {loose: name for (loose, precise), name in claimed.items() if loose == precise}
    for (loose, precise), name in claimed.items():
        found.setdefault(precise, name)
        if {other for (key, _), other in claimed.items() if key == loose} == {name}:
            found.setdefault(loose, name)
    return found


class ContractSpec(RowExpressions):
    """What stands under `config.meta.rowledger`."""

    columns: Annotated[
        dict[str, Annotated[Column, shorthand("type", Column, TypeName)]],
        *NAMED,
        Field(
            description="Each column as `name: type` or `name: {options}`. A column that is not listed stays in Bronze."
        ),
    ]
    key: Annotated[ColumnNames, Field(description="The columns that identify a record. They become required.")] = []
    replays: Annotated[
        Literal["batch", "line"],
        choice("value", "batch", "line"),
        Field(
            description="With no key, what counts as a repeat: a whole file with the same bytes, or a line that an "
            "earlier file had. Until you set it, files that share a line give a HOLD."
        ),
    ] = "batch"
    on_change: Annotated[
        Literal["quarantine", "latest"],
        choice("value", "quarantine", "latest"),
        Field(description="What happens when a key comes again with other content."),
    ] = "quarantine"
    sequence_by: Annotated[
        Text | None,
        Field(
            description="With `on_change: latest`, the column that says which version is later, or `arrival`. The "
            "column becomes required."
        ),
    ] = None
    delete_when: Annotated[
        Sql | None,
        Field(
            description="With `on_change: latest`, SQL that marks a deletion. A deletion needs only a valid key and "
            "sequence."
        ),
    ] = None
    full_extract: Annotated[
        FullExtract | None,
        BeforeValidator(_section_or_flag, json_schema_input_type=bool | FullExtract | None),
        Field(
            description="Each batch is the whole list, and a key that it lacks is removed. Write `true`, or give its "
            "keys."
        ),
    ] = None
    ignore_for_replay: Annotated[
        ColumnNames,
        Field(description="Columns that may differ between two copies of a record, such as an export time."),
    ] = []
    time_zone: Annotated[
        Text, Field(description="The IANA zone of the business day, and of timestamps with no offset.")
    ] = "UTC"
    business_day: Annotated[
        Text | None, Field(description="The date or timestamp column that gives a record its day. It becomes required.")
    ] = None
    day_starts_at: Annotated[
        str | None,
        PlainValidator(_time_of_day, json_schema_input_type=Annotated[str, Field(pattern="^[0-2]?[0-9]:[0-5][0-9]$")]),
        Field(description='The local time at which a business day starts, in quotes, such as `"06:00"`.'),
    ] = None
    date_order: Annotated[
        Literal["dmy", "mdy", "ymd"] | None,
        choice("value", "dmy", "mdy", "ymd"),
        Field(description="How to read a date such as `03/04/2025`."),
    ] = None
    decimal_mark: Annotated[
        Literal[".", ","] | None, choice("value", ".", ","), Field(description="How to read a number such as `1,250`.")
    ] = None
    encoding: Annotated[
        str | None,
        PlainValidator(_encoding, json_schema_input_type=str),
        NO_OUTCOME,
        Field(description="The encoding of text files that are not Unicode, such as `cp1252`."),
    ] = None
    null_values: Annotated[Texts, Field(description="Texts that mean no value, such as `n/a`. Case counts.")] = []
    total_lines: Annotated[
        Literal["quarantine", "exclude"],
        choice("value", "quarantine", "exclude"),
        Field(description="What happens to a file's own totals, and to a header that is repeated further down."),
    ] = "quarantine"
    lookups: Annotated[
        dict[str, Lookup],
        *NAMED,
        Field(description="Rows of another entity's Silver, which SQL reads as `name.column`."),
    ] = {}
    derived: Annotated[
        Expressions,
        Field(
            description="Further columns of Silver, as `name: SQL`. Each may read lookups and earlier derived columns."
        ),
    ] = {}
    exclude: Annotated[DescribedSql, Field(description="Deliveries to skip on purpose, as `reason: SQL`.")] = {}
    rules: Annotated[
        DescribedSql,
        Field(description="What must be true of a delivery, as `name: SQL` or `name: {sql, description}`. NULL fails."),
    ] = {}
    business_rules: Annotated[
        DescribedSql, Field(description="Like `rules`, but asked only of deliveries that have passed those.")
    ] = {}
    warnings: Annotated[
        DescribedSql,
        Field(description="Like `rules`, but a delivery that fails goes on, with the name in `_dq_warnings`."),
    ] = {}
    allow: Annotated[
        ColumnNames, NO_OUTCOME, Field(description="Findings that are normal for this source. They become notes.")
    ] = []
    quarantine: Annotated[
        Quarantine,
        NO_OUTCOME,
        Field(default_factory=Quarantine, description="Who fixes quarantined deliveries, and by when."),
    ]
    reports: Annotated[dict[str, Report], *NAMED, NO_OUTCOME, Field(description="The figures to publish.")] = {}
    matches: Annotated[
        dict[str, Match], *NAMED, NO_OUTCOME, Field(description="Comparisons with another entity, record by record.")
    ] = {}
    balances: Annotated[
        dict[str, Balance], *NAMED, NO_OUTCOME, Field(description="Accounts that the records add to and take from.")
    ] = {}
    close: Annotated[
        Close,
        NO_OUTCOME,
        Field(default_factory=Close, description="The periods, and what a close waits for and signs."),
    ]
    approval: Annotated[Approval | None, NO_OUTCOME, Field(description="Which decisions need a second person.")] = None
    control_totals: Annotated[
        Annotated[ControlTotals, shorthand("relation", ControlTotals, RelationText)] | None,
        NO_OUTCOME,
        Field(description="A relation with the source's own counts and sums. Write `ref('name')`, or give its keys."),
    ] = None
    source: Annotated[
        Annotated[Source, shorthand("relation", Source, RelationText)] | None,
        NO_OUTCOME,
        Field(alias="from", description="A relation whose rows are deliveries. Write `ref('name')`, or give its keys."),
    ] = None

    @classmethod
    def prepare(cls, written: dict[str, Any]) -> dict[str, Any]:
        if not written.get("columns"):
            raise Mistake("a contract lists at least one column, as `name: type`.", "columns")
        return without_empty(written)

    @field_validator("time_zone")
    @classmethod
    def _zone_is_known(cls, zone: str) -> str:
        if zone != "UTC" and not has_placeholder(zone) and zone not in pytz.all_timezones_set:
            nearest = suggestion(zone, pytz.common_timezones, listing=False)
            raise Mistake(f"unknown time zone '{zone}'. {nearest} Write an IANA name, such as America/Chicago.")
        return zone

    @property
    def key_and_grain_columns(self) -> list[str]:
        grains = [*(report.grain for report in self.reports.values()), *(one.by for one in self.balances.values())]
        return [*self.key, *(name for grain in grains for name in grain)]

    @property
    def allowed_findings(self) -> list[str]:
        """The findings that count only as notes. With no key or grain, look-alike values can change no figure."""
        return self.allow + ["look_alikes"] * (not self.key_and_grain_columns)

    @field_validator("allow")
    @classmethod
    def _may_be_allowed(cls, names: list[str]) -> list[str]:
        for name in names:
            if not catalogue()[one_of(name, catalogue(), "finding")].allow:
                raise Mistake(
                    f"{name} cannot be allowed, since it is not about a source's batches or values. Remove it."
                )
        return names

    @field_validator("columns")
    @classmethod
    def _headers_differ(cls, columns: dict[str, Column]) -> dict[str, Column]:
        if "raw_row_id" in columns:
            raise Mistake(
                "that name is taken by the delivery's own id. Call the column source_raw_row_id.", "raw_row_id"
            )
        _by_header(columns)
        return columns

    @model_validator(mode="after")
    def _keys_agree(self) -> "ContractSpec":
        self._check_business_day()
        self._check_identity()
        self._check_extract()
        if set(self.period_column) & set(self.columns):
            cure = "Rename yours, and keep its header under aliases."
            raise Mistake(f"this adds a column business_period, and there is one. {cure}", "close", "periods")
        taken = ["raw_row_id", *self.typed_columns, *self.period_column]
        for name in self.derived:
            if name in taken:
                raise Mistake(f"there is a column {name} already. Give this one another name.", "derived", key=name)
        for name in RowExpressions.model_fields:
            if getattr(self, name) and not self.source:
                raise Mistake("this describes the rows of `from`. Add that, or remove this.", name)
        return self

    def _check_business_day(self) -> None:
        name, kind = self.business_day, None
        if name is not None:
            with under("business_day"):
                kind = self.columns[one_of(name, self.columns, "column")].type.name
                if kind not in TIMES:
                    raise Mistake(f"{name} is {kind}. Name a date or timestamp column.")
                if "business_day" in self.columns and (name, kind) != ("business_day", "date"):
                    raise Mistake(
                        "this adds a column business_day, and there is one. "
                        "Rename yours, and keep its header under aliases."
                    )
        if self.day_starts_at and kind != "timestamp":
            raise Mistake("this needs business_day to name a timestamp column.", "day_starts_at")
        of_arrivals = {"expect_every", "late_days", "ended"} if self.close.expect_every else set()
        if self.close.model_fields_set - of_arrivals and name is None:
            raise Mistake("periods are made of business days. Add business_day.", "close")

    def _check_identity(self) -> None:
        latest = self.on_change == "latest" or bool(self.full_extract)
        for key in ("key", "ignore_for_replay"):
            with under(key):
                for name in getattr(self, key):
                    one_of(name, self.columns, "column")
        if self.key and "replays" in self.model_fields_set:
            raise Mistake("this is for a contract with no key. Remove one of the two.", "replays")
        if latest and not self.key:
            kind, key = ("a full extract", "full_extract") if self.full_extract else ("latest", "on_change")
            raise Mistake(f"{kind} needs a key. Add one.", key)
        if latest and self.sequence_by is None and not self.full_extract:
            raise Mistake("latest needs sequence_by: a column, or arrival.", "on_change")
        for key in ("sequence_by", "delete_when"):
            if getattr(self, key) is not None and not latest:
                raise Mistake("this works only with `on_change: latest`. Add that, or remove this.", key)
        for name in self.ignore_for_replay:
            if name in self.key:
                raise Mistake(f"{name} is part of the key, so it always counts. Remove it here.", "ignore_for_replay")
        if not self.content:
            raise Mistake("no column is left to tell deliveries apart. Remove some.", "ignore_for_replay")
        if self.sequence_by is not None:
            with under("sequence_by"):
                one_of(self.sequence_by, [*self.columns, "arrival"], "column")

    def _check_extract(self) -> None:
        if not self.full_extract:
            return
        for key, implied in (("on_change", "latest"), ("sequence_by", "arrival")):
            if key in self.model_fields_set and getattr(self, key) != implied:
                raise Mistake("of full extracts, the last to arrive decides. Remove this.", key)
        with under("full_extract", "within"):
            for name in self.full_extract.within:
                if one_of(name, self.columns, "column") in self.ignore_for_replay:
                    raise Mistake(f"{name} says which extract a record belongs to. Take it out of ignore_for_replay.")
        for key in ("batch_id", "arrived_at"):
            if getattr(self, key) or getattr(self.source, key, None):
                raise Mistake(f"the whole relation is one extract. Remove {key}.", "full_extract")

    @cached_property
    def by_header(self) -> dict[str, str]:
        """The column that a header feeds, by its `precise_key` or else its `match_key`."""
        return _by_header(self.columns)

    @property
    def dedup(self) -> str:
        """The deduplication mode: quarantine, latest, arrival or extract with a key, and batch or line with none."""
        if self.full_extract:
            return "extract"
        return self.replays if not self.key else "arrival" if self.sequence_by == "arrival" else self.on_change

    @property
    def has_history(self) -> bool:
        return self.dedup in ("latest", "arrival", "extract")

    @property
    def sequence(self) -> str | None:
        return self.sequence_by if self.dedup == "latest" else None

    @property
    def content(self) -> list[str]:
        return [name for name in self.columns if name not in self.ignore_for_replay]

    @property
    def identifying(self) -> list[str]:
        """The columns that even a deletion must have."""
        return [*self.key, *filter(None, [self.sequence]), *(self.full_extract.within if self.full_extract else [])]

    def is_required(self, name: str) -> bool:
        return self.columns[name].required or name in [*self.identifying, self.business_day]

    @property
    def typed_columns(self) -> list[str]:
        return list(dict.fromkeys([*self.columns, *(["business_day"] if self.business_day else [])]))

    @property
    def column_types(self) -> dict[str, str]:
        """The name of each typed column's type."""
        day = {"business_day": "date"} if self.business_day else {}
        return day | {name: column.type.name for name, column in self.columns.items()}

    @property
    def references(self) -> dict[str, Reference]:
        return {name: column.references for name, column in self.columns.items() if column.references}

    @property
    def bronze_parents(self) -> list[str]:
        return sorted({reference.entity for reference in self.references.values() if not reference.accepted})

    @property
    def silver_parents(self) -> list[str]:
        accepted = {reference.entity for reference in self.references.values() if reference.accepted}
        return sorted(accepted | {lookup.to for lookup in self.lookups.values()})

    def stating(self, entity: str) -> list[str]:
        """The other entities that state this one's balances."""
        return sorted({one.stated.entity or entity for one in self.balances.values() if one.stated} - {entity})

    def parents(self, entity: str) -> list[str]:
        """Those whose HOLD holds this one."""
        return sorted({*self.silver_parents, *self.stating(entity)})

    @property
    def period_column(self) -> list[str]:
        return ["business_period"] if self.close.periods else []

    @property
    def value_columns(self) -> list[str]:
        return [*self.typed_columns, *self.period_column, *self.derived]

    @property
    def silver_columns(self) -> list[str]:
        return ["raw_row_id", *self.value_columns, *(["_dq_warnings"] if self.warnings else [])]

    def for_routing(self) -> dict[str, Any]:
        """Every key that an outcome may depend on."""
        left_out: dict[str, Any] = {"columns": {"__all__": {"description"}}, "full_extract": {"hold_above"}}
        left_out |= {key: {"__all__": {"description"}} for key in RULE_SECTIONS}
        left_out |= {name: True for name, field in ContractSpec.model_fields.items() if NO_OUTCOME in field.metadata}
        # Batches that were copied from a relation are read as changes, and files as whole lists.
        implied = {"changes": bool(self.full_extract and self.source), "periods": self.close.periods}
        return self.model_dump(exclude=left_out, warnings=False) | implied
