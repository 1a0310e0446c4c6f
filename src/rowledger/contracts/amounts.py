"""What an entity's amounts need. An amount is a measure of a report, or one side of a match."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from rowledger.contracts.sql.expressions import Expression, NumberKind, blank_for
from rowledger.contracts.sql.text import name as quoted


@dataclass
class Amounts:
    derived: Mapping[str, Expression]
    kinds: Mapping[str, NumberKind]
    measures: list[Expression]
    of_matches: list[Expression] = field(default_factory=list)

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
        for one in self.of_matches:
            blank = blank_for(one, blanks, self.kinds, of_rows=True)
            found[one.written] = blank and f"({blank} and ({one.sql}) is null)"
        return {written: blank for written, blank in found.items() if blank}
