"""Whether a column's amounts are all in one unit, going by the signs in its header and its values."""

from collections.abc import Iterable, Iterator

from rowledger.headers import unit_signs
from rowledger.readers.expected import Expected
from rowledger.wording import Json, listed


def unit_warnings(batches: Iterable[Json], expected: Expected) -> Iterator[tuple[Json, str]]:
    """Yield a batch and what is to be said of it. `batches` are the loader's notes, in the order of arrival."""
    last: dict[str, tuple[str, str]] = {}
    last_currency: dict[str, tuple[str, list[str]]] = {}
    for notes in batches:
        for name, header in zip(notes.get("columns", []), notes.get("headers", []), strict=False):
            if not (column := expected.listed(name)) or expected.type_of(name) not in ("integer", "decimal"):
                continue
            signs = list(dict.fromkeys([*unit_signs(header), *notes.get("currencies", {}).get(name, [])]))
            currencies = [sign for sign in signs if sign != "%"]
            file, before = last.get(column, ("", header))
            if len(currencies) > 1:
                yield notes, f"'{header}' has amounts in {listed(currencies)}. {_MIXED}"
            elif _differ(unit_signs(before), unit_signs(header)):
                yield (
                    notes,
                    f"the header '{before}' of {file} has become '{header}'. Both feed the column {column}. {_CHANGED}",
                )
            elif _differ((known := last_currency.get(column, ("", [])))[1], currencies):
                yield (
                    notes,
                    f"'{header}' is in {currencies[0]}, and in {known[0]} it was in {listed(known[1])}. {_MIXED}",
                )
            last[column] = notes["source_file"], header
            if currencies:
                last_currency[column] = notes["source_file"], currencies


_MIXED = "The signs are dropped, so a sum mixes them. Have the currency exported as a column of its own."
_CHANGED = "If the unit has changed, add a column with the new header as its alias, and load with --again --replaces."


def _differ(before: list[str], now: list[str]) -> bool:
    """A currency sign that is only left out changes nothing, but a per cent sign does."""
    return ("%" in before) != ("%" in now) or bool(before and now and not set(now) <= set(before))
