"""The type that an engine gives a column."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from rowledger.output.sheets import Value
from rowledger.output.wording import decimal, instant, shown


@dataclass(frozen=True)
class SqlType:
    name: str
    family: str
    """text, integer, decimal, float, date, timestamp, boolean or other. The macro `_type_family` says which."""

    def __str__(self) -> str:
        return self.name

    @property
    def is_number(self) -> bool:
        return self.family in ("integer", "decimal", "float")

    def plain(self, value: str | int | None) -> str | int | None:
        """A value of this type, as a query gave it, in one spelling for every engine: an instant is in UTC."""
        return instant(str(value)) if self.family == "timestamp" and value else value

    def cell(self, value: str | int | Decimal | None) -> Value:
        """A value of this type, as a query gave it, for a spreadsheet."""
        if value is None:
            return None
        if self.is_number and (number := decimal(value)) is not None:
            return number
        return date.fromisoformat(str(value)) if self.family == "date" else shown(value)


TEXT, DATE = SqlType("string", "text"), SqlType("date", "date")
