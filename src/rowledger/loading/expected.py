"""What a contract tells the loader about its files."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from rowledger.contracts import Contract
from rowledger.errors import UserError
from rowledger.loading.names import match_key
from rowledger.loading.reading import Reading, Refusal


@dataclass(frozen=True)
class Expected:
    entity: str
    options: dict[str, dict[str, Any]]
    """Each listed column's options."""
    by_key: dict[str, str]
    null_values: frozenset[str]

    @classmethod
    def of(cls, contract: Contract) -> "Expected":
        options = contract.columns
        if not options:
            raise UserError(f"{contract.path}: the contract lists no 'columns', so no header can fit it. Add them.")
        by_key = {match_key(alias): name for name in options for alias in _texts(options[name].get("aliases"))}
        by_key |= {match_key(name): name for name in options}
        by_key.pop("", None)
        return cls(contract.entity, options, by_key, frozenset(_texts(contract.keys.get("null_values"))))

    def listed(self, header: str) -> str | None:
        """Return the contract's column that a header or source column feeds."""
        return self.by_key.get(match_key(header))

    def found_in(self, headers: Iterable[str]) -> set[str]:
        return {column for header in headers if (column := self.listed(header))}

    def fits(self, headers: Iterable[str], width: int) -> bool:
        """Say whether at least half of the contract's columns, or of the file's `width`, are in common."""
        found = len(self.found_in(headers))
        return found > 0 and 2 * found >= min(len(self.options), width)

    def misfit(self, seen: str, flags: str = "") -> Refusal:
        return Refusal(
            f"no header fits the contract for {self.entity}, which lists {', '.join(self.options)}. {seen} "
            f"If this is the right file, add its headers to the contract as 'aliases'{flags}."
        )

    def refuse_double_match(self, reading: Reading) -> None:
        first: dict[str, str] = {}
        for name, header in reading.columns.items():
            column = self.listed(reading.repeated.get(name, name)) or self.listed(name)
            if column in first:
                raise Refusal(
                    f"the headers '{first[column]}' and '{header}' both match the column {column}. "
                    "Rename one in the file, or take the alias out of the contract.",
                    reading.header_line,
                )
            if column:
                first[column] = header


def _texts(setting: Any) -> list[str]:
    values = setting if isinstance(setting, list) else [setting]
    return [str(value) for value in values if value is not None]
