"""What `rowledger load` says about a landed batch."""

from rowledger.contracts import Contract
from rowledger.loading.evidence import Sighting
from rowledger.loading.expected import Expected
from rowledger.loading.reading import counted, excerpt
from rowledger.loading.staging import Staged


def summary(staged: Staged, batch_id: str, expected: Expected) -> list[str]:
    reading = staged.reading
    deliveries = counted(staged.deliveries, "delivery", "deliveries")
    counts = [
        counted(len(reading.titles), "title line"),
        f"header on line {reading.header_line}" if reading.header_line else None,
        counted(reading.blank_lines, "blank line"),
        f"{deliveries} ({staged.malformed:,} malformed)",
        f"{counted(reading.continued_lines, 'line')} inside quoted cells" if reading.continued_lines else None,
    ]
    details = {
        "read as": ", ".join(reading.detected),
        "lines": ", ".join(filter(None, counts)),
        "title": excerpt(" / ".join(reading.titles[:5]), 100),
        "malformed": _malformed(staged),
        "decimal mark": _sightings(staged.decimal_marks),
        "date order": _sightings(staged.date_orders),
        "not in the file": _some([name for name in expected.options if name not in expected.found_in(reading.columns)]),
        "not in the contract": _some([name for name in reading.columns if not expected.listed(name)]),
    }
    heading = f"{staged.source_file}: {deliveries} landed as batch {batch_id}"
    return [heading, *(f"  {label}: {text}" for label, text in details.items() if text)]


def warnings(staged: Staged, contract: Contract) -> list[str]:
    found = list(staged.reading.warnings)
    for setting, shown in (("decimal_mark", staged.decimal_marks), ("date_order", staged.date_orders)):
        own = contract.keys.get(setting)
        if own and shown and str(own) not in shown:
            found.append(
                f"the contract's {setting} is '{own}' and overrules the file, which shows {_sightings(shown)}."
            )
        elif not own and len(shown) > 1:
            found.append(f"the file shows {_sightings(shown)}. To settle values that read both ways, set {setting}.")
    return [f"{staged.source_file}: {warning}" for warning in found]


def _malformed(staged: Staged) -> str:
    lines = ", ".join(map(str, staged.first_malformed))
    more = staged.malformed - len(staged.first_malformed)
    return lines and f"line{'s' * (staged.malformed > 1)} {lines}{f' and {more:,} more' if more else ''}"


def _sightings(shown: dict[str, Sighting]) -> str:
    return " and ".join(f"'{answer}' ({excerpt(seen.value, 30)} on line {seen.line})" for answer, seen in shown.items())


def _some(names: list[str], most: int = 20) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if len(names) > most else "")
