"""What `rowledger load` says about a landed batch."""

from collections.abc import Iterator, Sequence

from rowledger.contracts.column_types import NUMBERS
from rowledger.contracts.reasons import POSSIBLE_TOTAL, REPEATED_HEADER, SHORT_LINE, TOTAL_LINE, UNCALCULATED
from rowledger.output.wording import counted, listed
from rowledger.readers.expected import Expected
from rowledger.readers.inference.conventions import Example
from rowledger.readers.reading import excerpt
from rowledger.readers.staging import Staged

_MARKED_BECAUSE = {
    POSSIBLE_TOTAL: "it may be a total or a balance",
    SHORT_LINE: "it is short and may be cut off",
    UNCALCULATED: "its formulas were never calculated",
}


def summary(staged: Staged, batch_id: str, expected: Expected) -> list[str]:
    reading = staged.reading
    deliveries = counted(staged.deliveries, "delivery")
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
        "pages": listed([f"{name} from line {before + 1}" for name, before in staged.pages], 20),
        "malformed": _malformed(staged),
        "short": f"{counted(staged.short_rows, 'line lacks', 'lines lack')} only the last cells"
        * bool(staged.short_rows),
        "totals": _totals(staged),
        "header again": _lines(staged.lines_marked(REPEATED_HEADER)),
        **{
            f"to be quarantined, since {why}": _lines(staged.lines_marked(kind))
            for kind, why in _MARKED_BECAUSE.items()
        },
        "several currencies": "; ".join(mixed_currencies(staged, expected)),
        "decimal mark": examples(staged.decimal_marks),
        "date order": "" if staged.year_first else examples(staged.date_orders),
        "not in the file": _some([name for name in expected.columns if name not in expected.found_in(reading.columns)]),
        "not in the contract": _some([name for name in reading.columns if not expected.listed(name)]),
    }
    heading = f"{staged.source_file}: {deliveries} landed as batch {batch_id}"
    return [heading, *(f"  {label}: {text}" for label, text in details.items() if text)]


def mixed_currencies(staged: Staged, expected: Expected) -> Iterator[str]:
    for name, signs in staged.currencies.items():
        if signs[1:] and expected.type_of(name) in NUMBERS:
            yield f"'{staged.reading.columns[name]}' has amounts in {listed(signs)}"


def _totals(staged: Staged) -> str:
    if not (lines := staged.lines_marked(TOTAL_LINE)):
        return ""
    checked, is_one = [total for total in staged.totals if total.checked], len(lines) == 1
    if unequal := sum(bool(total.mismatches) for total in checked):
        said = "the lines do not add up to " + ("it" if is_one else f"{unequal:,} of them")
    elif checked:
        said = "the lines add up to " + ("it" if is_one else "them")
    else:
        said = "there is no sum to check"
    return f"{_lines(lines)}; {said}"


def _lines(lines: Sequence[int]) -> str:
    return f"line{'s' * (len(lines) > 1)} {listed([str(line) for line in lines])}" if lines else ""


def _malformed(staged: Staged) -> str:
    lines = ", ".join(map(str, staged.first_malformed))
    more = staged.malformed - len(staged.first_malformed)
    return lines and f"line{'s' * (staged.malformed > 1)} {lines}{f' and {more:,} more' if more else ''}"


def examples(shown: dict[str, Example]) -> str:
    return " and ".join(f"'{answer}' ({excerpt(seen.value, 30)} on line {seen.line})" for answer, seen in shown.items())


def _some(names: list[str], most: int = 20) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if len(names) > most else "")
