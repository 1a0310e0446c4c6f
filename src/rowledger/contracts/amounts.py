"""What an entity's amounts need. An amount is a report's measure, one side of a match, or a balance's change."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from rowledger.contracts.column_types import NUMBERS
from rowledger.contracts.mistakes import Mistake, one_of
from rowledger.contracts.spec import ContractSpec
from rowledger.contracts.sql.expressions import Expression, NumberKind, blank_for, row_expression
from rowledger.contracts.sql.text import name as quoted


@dataclass
class Amounts:
    derived: Mapping[str, Expression]
    kinds: Mapping[str, NumberKind]
    measures: list[Expression]
    of_records: list[Expression] = field(default_factory=list)

    def emptied_by(self, lookup: str, offers: Collection[str]) -> dict[str, str]:
        """For each derived column that reads the lookup: SQL that is true where a missing row leaves it NULL."""
        blanks = {f"_{lookup}__{column}": "true" for column in offers}
        for name, sql in self.derived.items():
            if blank := blank_for(sql, blanks, self.kinds, of_rows=True):
                blanks[name] = f"{quoted(name)} is null" if blank == "true" else f"({quoted(name)} is null and {blank})"
        return {name: blank for name, blank in blanks.items() if name in self.derived}

    def needing(self, lookup: str, offers: Collection[str]) -> dict[str, str]:
        """For each amount, keyed by its SQL as written: SQL that is true where a missing row leaves it NULL."""
        blanks = self.emptied_by(lookup, offers)
        found = {one.written: blank_for(one, blanks, self.kinds, of_rows=False) for one in self.measures}
        for one in self.of_records:
            blank = blank_for(one, blanks, self.kinds, of_rows=True)
            found[one.written] = blank and f"({blank} and ({one.sql}) is null)"
        return {written: blank for written, blank in found.items() if blank}


@dataclass(frozen=True)
class Side:
    """An entity as a match or a balance reads it."""

    entity: str
    spec: ContractSpec
    amounts: Amounts

    @property
    def types(self) -> dict[str, str | None]:
        """The type of each Silver column, or None for a derived one, whose type only the build knows."""
        return dict.fromkeys(self.spec.value_columns) | self.spec.column_types

    def type_of(self, column: str) -> str | None:
        return self.types[one_of(column, self.types, f"column of {self.entity}")]

    def exact_amount(self, sql: str) -> Expression:
        amount = row_expression(sql, self.types, {}, self.amounts.kinds)
        if amount.mentions(["/"]) and "float" in amount.kind.values():
            raise Mistake(f"a quotient is no exact amount. Round it: cast(round({amount.written}, 2) as decimal(18,2))")
        if (kind := self.types.get(amount.written.lower())) not in (None, *NUMBERS):
            raise Mistake(f"{amount.written} is {kind}. Name an integer or decimal column.")
        return amount

    def expect_comparable(self, ours: str, other: "Side", its: str) -> None:
        kinds = {self.type_of(ours), other.type_of(its)}
        if len(kinds) > 1 and None not in kinds and not kinds <= {*NUMBERS}:
            raise Mistake(
                f"{ours} is {self.type_of(ours)} and {other.entity}.{its} is {other.type_of(its)}. "
                "Give both one type, or match a derived column.",
                key=ours,
            )
