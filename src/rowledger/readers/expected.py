"""What a contract tells the loader about its files."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from rowledger.contracts.columns import Column
from rowledger.contracts.contract import Contract
from rowledger.contracts.spec import ContractSpec
from rowledger.readers.reading import Reading, Refusal
from rowledger.values.headers import (
    made_unique,
    match_key,
    names_an_id,
    own_names,
    precise_key,
    precise_name,
    snake_case,
)


@dataclass(frozen=True)
class Expected:
    entity: str
    spec: ContractSpec

    @classmethod
    def of(cls, contract: Contract) -> "Expected":
        return cls(contract.entity, contract.spec)

    @property
    def columns(self) -> Mapping[str, Column]:
        """The contract's columns, by name."""
        return self.spec.columns

    @property
    def has_contract(self) -> bool:
        """False only of NO_CONTRACT, with which a draft reads its files."""
        return bool(self.columns)

    def listed(self, header: str) -> str | None:
        """Return the contract's column that a header or source column feeds."""
        by_header = self.spec.by_header
        return (by_header.get(precise_key(header)) or by_header.get(match_key(header))) if match_key(header) else None

    def column_of(self, name: str) -> Column | None:
        return self.columns[column] if (column := self.listed(name)) else None

    def type_of(self, name: str) -> str | None:
        return column.type.name if (column := self.column_of(name)) else None

    def identifies(self, name: str) -> bool:
        """Say whether a source column is a key, or is named as an id is."""
        column = self.listed(name)
        return column in self.spec.key or names_an_id(column or name)

    def exact_match(self, header: str) -> str | None:
        """Return the column that has this very text as its name or an alias."""
        text = header.strip()
        return next((name for name, column in self.columns.items() if text == name or text in column.aliases), None)

    def found_in(self, headers: Iterable[str]) -> set[str]:
        return {column for header in headers if (column := self.listed(header))}

    def fits(self, headers: Iterable[str], width: int) -> bool:
        """Say whether at least half of the contract's columns, or of the file's `width`, are in common."""
        found = len(self.found_in(headers))
        return found > 0 and 2 * found >= min(len(self.columns), width)

    def name_columns(self, headers: Sequence[str], reading: Reading) -> list[str]:
        """Name the source columns. If several headers match one contract column, only the closest gets its name."""
        names, rivals, outranked = own_names(headers), defaultdict(list), set()
        for place, header in enumerate(headers):
            if names[place] and (column := self.exact_match(header) or self.listed(header)):
                rivals[column].append(place)
        for column, places in rivals.items():
            closeness = {place: self._closeness(headers[place], column) for place in places}
            closest = [place for place in places if closeness[place] == max(closeness.values())]
            for place in closest:
                choices = (names[place], precise_name(headers[place]), snake_case(headers[place]))
                names[place] = next((name for name in choices if self.listed(name) == column), names[place])
            for place in (place for place in places if place not in closest and self.listed(names[place]) == column):
                outranked.add(place)
                reading.note(
                    f"the column {column} takes the header '{headers[closest[0]]}', and not '{headers[place]}'."
                )
        names, repeated = made_unique(names, outranked)
        reading.repeated |= repeated
        return names

    def _closeness(self, header: str, column: str) -> int:
        spellings = map(precise_key, [column, *self.columns[column].aliases])
        return 2 if self.exact_match(header) == column else int(precise_key(header) in spellings)

    def misfit(self, seen: str, flags: str = "") -> Refusal:
        return Refusal(
            f"no header fits the contract for {self.entity}, which lists {', '.join(self.columns)}. {seen} "
            f"If this is the right file, add its headers to the contract as 'aliases'{flags}."
        )

    def refuse_double_match(self, reading: Reading) -> None:
        first: dict[str, str] = {}
        for name, header in reading.columns.items():
            column = self.listed(reading.repeated.get(name, name)) or self.listed(name)
            if column in first:
                alias = ", or make the right one, just as it is written, the column's only alias"
                raise Refusal(
                    f"the headers '{first[column]}' and '{header}' both match the column {column}. "
                    f"Rename one in the file{alias * (header != first[column])}.",
                    reading.header_line,
                )
            if column:
                first[column] = header


NO_CONTRACT = Expected("", ContractSpec.model_construct(columns={}))
