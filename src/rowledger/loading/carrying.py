"""Which decisions on the lines of a replaced batch hold for the batch that replaces it.

A line is unchanged if it has the same texts in the contract's columns, and in all others that both files have. Its
decisions are carried over with their author and note, except in three cases:

- The files have different numbers of that line, so nothing says which copy is which.
- The new file's decimal mark or date order would read a decided value otherwise.
- It is an accept, and another file's line was accepted later. The later of two accepts for a key wins, so carrying the
  older one over could undo the other.
"""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime

from rowledger.contracts.column_types import NUMBERS, TIMES
from rowledger.contracts.contract import Contract
from rowledger.decisions import seed, standing
from rowledger.decisions.seed import Decision, Row
from rowledger.loading.batch_lines import BatchLines, Line
from rowledger.values.readings import number
from rowledger.values.spellings import MARKS

_CARRIED = " (carried over from "
_YEAR_LAST = re.compile(r"(?<![\d/.-])(\d\d?)[-/. ]+(\d\d?)[-/. ]+\d\d")


@dataclass(frozen=True)
class Carryover:
    """The standing decisions on one delivery of the replaced batch, and what becomes of them."""

    raw_row_id: str
    rows: Sequence[Row]
    heirs: Sequence[str] = ()
    """The new batch's deliveries with the same texts or, if the line has changed, the most similar ones.
    If the decisions are carried over there is just one, and they go to it."""
    obstacle: str | None = None
    """Why it is not carried over."""
    heir_values: Mapping[str, str] = field(default_factory=dict)
    """What a changed line has now in the repaired columns."""

    @property
    def decision(self) -> str:
        return self.rows[-1]["decision"]

    @property
    def repairs(self) -> dict[str, str]:
        return {column: text for row in self.rows for column, text in (_values(row) or {}).items()}


def find_carryovers(
    contract: Contract, rows: Sequence[Row], batch_id: str, old: BatchLines, new: BatchLines
) -> list[Carryover]:
    """Judge each decided delivery of the batch `old`. `rows` are all of the entity's decisions."""
    decided = standing.on_deliveries(rows)
    own = {row_id: made for row_id, made in decided.items() if standing.batch_of(row_id) == batch_id}
    lines, columns = old.named(own), old.columns_to_compare(new)
    wanted = {line.texts(columns) for line in lines.values()}
    before, after = old.copies(wanted, columns), new.copies(wanted, columns)
    gone = {batch_id, *standing.withdrawals(rows)}
    latest = [made[-1] for row_id, made in decided.items() if standing.batch_of(row_id) not in gone]
    last_accept = max((standing.decided_at(row) for row in latest if row["decision"] == "accept"), default=None)

    found = [Carryover(row_id, own[row_id], obstacle="the batch has no such line") for row_id in own.keys() - lines]
    for texts in wanted:
        if obstacle := _mismatch(contract, before[texts], after[texts]):
            heirs = [line.raw_row_id for line in after[texts]]
            found += [
                Carryover(line.raw_row_id, own[line.raw_row_id], heirs, obstacle)
                for line in before[texts]
                if line.raw_row_id in own
            ]
            continue
        for line, heir in zip(before[texts], after[texts], strict=True):
            if line.raw_row_id in own:
                found.append(_judged(contract, own[line.raw_row_id], line, heir, last_accept))
    changed = [carry for carry in found if not carry.heirs and carry.raw_row_id in lines]
    found = [carry for carry in found if carry not in changed] + _with_heirs(contract, changed, lines, old, new)
    return sorted(found, key=lambda carry: (len(carry.raw_row_id), carry.raw_row_id))


def _with_heirs(
    contract: Contract, changed: Sequence[Carryover], lines: Mapping[str, Line], old: BatchLines, new: BatchLines
) -> list[Carryover]:
    """For each changed line, find the new lines that share most cells with it, before or after its repair.

    They must share its key, or else at least half of its cells. Lines that the old file has too are passed over.
    """
    if not changed:
        return []
    columns, key = list(contract.spec.columns), contract.spec.key
    fresh = new.without(old, old.columns_to_compare(new))
    by_cell: dict[tuple[str, str], list[int]] = defaultdict(list)
    for place, line in enumerate(fresh):
        for column in columns:
            by_cell[column, line.cells.get(column, "").strip()].append(place)
    found = []
    for carry in changed:
        came = lines[carry.raw_row_id].cells
        cells = {
            (column, texts.get(column, "").strip()) for column in columns for texts in (came, came | carry.repairs)
        }
        shared = Counter(place for cell in cells if cell[1] for place in by_cell.get(cell, ()))
        in_key = Counter(place for cell in cells if cell[1] and cell[0] in key for place in by_cell.get(cell, ()))
        filled = len({column for column, text in cells if text})
        near = [place for place, count in in_key.items() if count == len(key)]
        near = near or [place for place, count in shared.items() if 2 * count >= filled]
        most = max((shared[place] for place in near), default=0)
        heirs = [fresh[place] for place in sorted(near) if shared[place] == most]
        values = {column: heir.cells.get(column, "") for heir in heirs[:1] for column in carry.repairs}
        found.append(replace(carry, heirs=[heir.raw_row_id for heir in heirs], heir_values=values))
    return found


def carried_decisions(carries: Sequence[Carryover]) -> list[list[Decision]]:
    """Return the decisions to record on the new batch: a list for each time at which some were made, in order."""
    rows = [(row, carry.heirs[0]) for carry in carries if not carry.obstacle for row in carry.rows]
    together: dict[str, list[Decision]] = defaultdict(list)
    for row, heir in sorted(rows, key=lambda pair: standing.decided_at(pair[0])):
        origin = "" if _CARRIED in row["note"] else f"{_CARRIED}{row['raw_row_id']}, {row['decided_at']})"
        together[row["decided_at"]].append(
            Decision(
                row["entity"],
                row["decision"],
                heir,
                reason=row["reason"],
                details=_values(row) or None,
                note=row["note"] + origin,
                decided_by=row["decided_by"],
            )
        )
    return list(together.values())


def _mismatch(contract: Contract, before: Sequence[Line], after: Sequence[Line]) -> str | None:
    """Identical lines are paired in order, but only where any other pairing would give the same figures."""
    if not after:
        return "the line is changed or gone"
    if len(before) != len(after):
        return f"the old file has {len(before):,} of this line and the new one {len(after):,}, so no copy is chosen"
    moved = [line.number for line in before] != [line.number for line in after]
    if len(before) > 1 and moved and contract.spec.sequence_by == "arrival":
        return "the copies of this line have moved, and their order counts"
    return None


def _judged(contract: Contract, rows: Sequence[Row], line: Line, heir: Line, last_accept: datetime | None) -> Carryover:
    carry = Carryover(line.raw_row_id, rows, [heir.raw_row_id])
    # A repair is about the values that it gives. A waiver or an accept is about the whole line.
    texts = (line.cells if carry.decision in ("waive", "accept") else {}) | carry.repairs
    misread = _read_differently(contract, texts, line, heir)
    is_overtaken = last_accept is not None and last_accept >= standing.decided_at(rows[-1])
    if not all(map(_is_sound, rows)):
        obstacle = "its row in the decisions file cannot be read"
    elif carry.decision == "withdraw":
        return replace(carry, rows=rows[-1:]) if misread else carry
    elif misread:
        obstacle = f"the new file would read {misread} otherwise, by its decimal mark or date order"
    elif carry.decision == "accept" and contract.spec.key and is_overtaken:
        obstacle = "a line of another file was accepted later, and with the same key this one would now displace it"
    else:
        return carry
    return replace(carry, obstacle=obstacle)


def _is_sound(row: Row) -> bool:
    known = row["decision"] in ("repair", "waive", "accept", "withdraw")
    known &= seed.format_of(row) in (seed.FORMAT, seed.NEEDS_APPROVAL)
    return (
        bool(known and row["decided_by"] and row["note"] and seed.instant(row["decided_at"]))
        and _values(row) is not None
    )


def _values(row: Row) -> dict[str, str] | None:
    """Return the texts that a decision gives, or None if they cannot be read."""
    if row["decision"] != "repair":
        return {}
    try:
        values = json.loads(row["details"], parse_int=str, parse_float=str)
    except ValueError:
        return None
    return values if isinstance(values, dict) and values and all(isinstance(v, str) for v in values.values()) else None


def _read_differently(contract: Contract, texts: Mapping[str, str], line: Line, heir: Line) -> str | None:
    """Name a text that does not surely mean the same in both files."""
    for column, options in contract.spec.columns.items():
        text, kind = texts.get(column, ""), options.type.name
        if kind in NUMBERS:
            marks = {
                "." if column in one.typed_numbers else _in_force(contract.spec.decimal_mark, one.decimal_mark, MARKS)
                for one in (line, heir)
            }
            readings = {number(text, mark) for mark in marks}
            differs = len(marks) > 1 and re.search(r"\d[.,]|[.,]\d", text) and (len(readings) > 1 or None in readings)
        elif kind in TIMES and not options.formats and contract.spec.date_order != "ymd":
            before, after = (
                _in_force(contract.spec.date_order, one.date_order, ("dmy", "mdy")) for one in (line, heir)
            )
            differs = _day_and_month(text, before) != _day_and_month(text, after)
        else:
            continue
        if differs:
            return f"{column} '{text[:80]}'"
    return None


def _in_force(setting: str | None, shown: str | None, plain: Sequence[str]) -> str | None:
    """A file that plainly contradicts the contract leaves its values in doubt."""
    return "mixed" if setting and shown and shown in plain and shown != setting else setting or shown


def _day_and_month(text: str, order: str | None) -> set[tuple[int, int]]:
    """Return what a date with its year last can mean in a file that shows this order."""
    found = _YEAR_LAST.search(text)
    ways = {"dmy": (int(found[1]), int(found[2])), "mdy": (int(found[2]), int(found[1]))} if found else {}
    return {way for name, way in ways.items() if way[1] <= 12 and (name == order or order not in ways)}
