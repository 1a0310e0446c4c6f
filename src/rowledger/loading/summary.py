"""What `rowledger load` says about a landed batch."""

from collections.abc import Iterator, Sequence

import pyarrow as pa
import pyarrow.compute as pc

from rowledger.contracts.reasons import REPEATED_HEADER
from rowledger.loading.batch_file import notes_of
from rowledger.look_alikes import LEFT_OUT, MOST_VALUES, look_alike_warning, watched_columns
from rowledger.readers.evidence import Sighting
from rowledger.readers.expected import Expected
from rowledger.readers.reading import excerpt
from rowledger.readers.staging import Staged
from rowledger.terminal import counted
from rowledger.units import unit_warnings
from rowledger.wording import Json, listed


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
        "header again": _lines([line for line, kind in staged.kinds.items() if kind == REPEATED_HEADER]),
        "decimal mark": _sightings(staged.decimal_marks),
        "date order": "" if staged.year_first else _sightings(staged.date_orders),
        "not in the file": _some([name for name in expected.options if name not in expected.found_in(reading.columns)]),
        "not in the contract": _some([name for name in reading.columns if not expected.listed(name)]),
    }
    heading = f"{staged.source_file}: {deliveries} landed as batch {batch_id}"
    return [heading, *(f"  {label}: {text}" for label, text in details.items() if text)]


def warnings(staged: Staged, expected: Expected, before: Sequence[Json]) -> list[str]:
    """`before` has the notes of the batch that landed before this one."""
    notes = notes_of(staged)
    found = [
        *staged.reading.warnings,
        *(f"{told} A line may be lost, changed or malformed." for told in notes["file_totals"]),
        *staged.reading.lasting_warnings,
        *_two_ways(staged, expected),
        *(told for batch, told in unit_warnings([*before, notes], expected) if batch is notes),
        *_look_alikes(staged, expected),
    ]
    return [f"{staged.source_file}: {warning}" for warning in found]


def _two_ways(staged: Staged, expected: Expected) -> Iterator[str]:
    for setting, shown in (("decimal_mark", staged.decimal_marks), ("date_order", staged.date_orders)):
        own = getattr(expected.keys, setting)
        if setting == "date_order" and (staged.year_first or own == "ymd"):
            if staged.year_first and not own:
                yield (
                    f"{staged.year_first.value} on line {staged.year_first.line} may have its year first or last, so "
                    "such dates will be quarantined. Set date_order to ymd, dmy or mdy."
                )
        elif own and shown and str(own) not in shown:
            yield (
                f"the contract's {setting} is '{own}', but the file shows {_sightings(shown)}. Such values, and those "
                f"that read both ways, will be quarantined. To read each file as it shows, take {setting} out."
            )
        elif not own and len(shown) > 1:
            yield f"the file shows {_sightings(shown)}. To settle values that read both ways, set {setting}."


def _look_alikes(staged: Staged, expected: Expected) -> Iterator[str]:
    """Compare the values of the first lines. `status` compares those of all batches."""
    watched, rows = watched_columns(expected.keys), 0
    values: dict[str, list[pa.Array]] = {
        name: [] for name in staged.reading.columns if expected.listed(name) in watched
    }
    for chunk in staged.chunks() if values else ():
        for name in values.keys() & set(chunk.column_names):
            values[name].append(pc.unique(chunk[name][: MOST_VALUES - rows]).drop_null())
        if (rows := rows + len(chunk)) >= MOST_VALUES:
            break
    for name, parts in values.items():
        column, different = expected.listed(name) or name, pc.unique(pa.chunked_array(parts, pa.string()))
        rests = pc.replace_substring_regex(pc.utf8_lower(different), LEFT_OUT, "")
        may_have_some = pc.count_distinct(rests).as_py() < len(different) <= (watched[column] or MOST_VALUES)
        if may_have_some and (told := look_alike_warning(column, different.to_pylist())):
            yield told


def _totals(staged: Staged) -> str:
    checked = [total for total in staged.totals if total.checked]
    if unequal := sum(bool(total.difference) for total in checked):
        said = "the lines do not add up to " + ("it" if len(staged.totals) == 1 else f"{unequal:,} of them")
    else:
        said = (
            f"the lines add up to {'it' if len(staged.totals) == 1 else 'them'}"
            if checked
            else "there is no sum to check"
        )
    return f"{_lines([total.line for total in staged.totals])}; {said}" if staged.totals else ""


def _lines(lines: Sequence[int]) -> str:
    return f"line{'s' * (len(lines) > 1)} {listed([str(line) for line in lines])}" if lines else ""


def _malformed(staged: Staged) -> str:
    lines = ", ".join(map(str, staged.first_malformed))
    more = staged.malformed - len(staged.first_malformed)
    return lines and f"line{'s' * (staged.malformed > 1)} {lines}{f' and {more:,} more' if more else ''}"


def _sightings(shown: dict[str, Sighting]) -> str:
    return " and ".join(f"'{answer}' ({excerpt(seen.value, 30)} on line {seen.line})" for answer, seen in shown.items())


def _some(names: list[str], most: int = 20) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if len(names) > most else "")
