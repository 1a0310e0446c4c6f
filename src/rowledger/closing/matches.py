"""What a close does with a match: it keeps the pairs of its days, and is refused for open items or carries them."""

from dataclasses import dataclass, field

from rowledger.deciding.match_rows import match_rows
from rowledger.decisions import seed
from rowledger.matching.render import describe_item
from rowledger.output.wording import counted, cut
from rowledger.warehouse.entity import EntityState
from rowledger.warehouse.matches import OPEN, Matched, Record, matches_of
from rowledger.warehouse.periods import Span


@dataclass
class OfMatches:
    causes: list[str] = field(default_factory=list)
    decisions: list[seed.Decision] = field(default_factory=list)
    lines: list[str] = field(default_factory=list)


def close_matches(entity: EntityState, span: Span, *, carry_forward: bool) -> OfMatches:
    found, days = OfMatches(), span.days
    for match in matches_of(entity):
        if not all(side.silver_is_current for side in match.sides.values()):
            found.causes.append(f"The match {match.name} is not up to date. Run: dbt build")
            continue
        items, side = Matched(match).items_of(span), match.side_of(entity.name)
        numbered = dict(enumerate(items, 1))
        still_open = {number: item for number, item in numbered.items() if _is_open(item, "waived")}
        if not carry_forward and (blocking := [item for item in items if _is_open(item, "waived", "carried")]):
            lines = "".join(f"\n    {line}" for line in cut([describe_item(item) for item in blocking], 10))
            found.causes.append(
                f"The match {match.name} has {counted(len(blocking), 'open item')}. Pair or waive them, or add "
                f"--carry-forward to list them as reconciling items. To see all: rowledger match {match.name}{lines}"
            )
        pairs = {number: item for number, item in numbered.items() if item[0].match_id}
        waived = {number: item for number, item in numbered.items() if _is_open(item) and number not in still_open}
        kept, both = _by_day(pairs, days, [side]), list(match.sides)
        noted = {"keep": kept, "carry": _by_day(still_open, days, both), "note": _by_day(waived, days, both)}
        for decision, by_day in noted.items():
            found.decisions += [
                row
                for day, own in by_day.items()
                for row in match_rows(match.terms.subject, decision, own, (entity.name, day))
            ]
        count = len({number for own in kept.values() for number in own})
        carried = counted(len(still_open), "open item is", "open items are")
        found.lines.append(
            f"{match.name}: {counted(count, 'pair is', 'pairs are')} kept, and {carried} carried forward."
        )
        found.lines += [f"  {line}" for line in cut([describe_item(item) for item in still_open.values()], 20)]
    return found


def _is_open(item: list[Record], *settled: str) -> bool:
    return any(record.status in OPEN and record.settled not in settled for record in item)


def _by_day(items: dict[int, list[Record]], days: list[str], sides: list[str]) -> dict[str, dict[int, list[Record]]]:
    """An item stands under each closed day that one of its records has, so it outlasts the reopening of another."""
    found: dict[str, dict[int, list[Record]]] = {day: {} for day in days}
    for number, item in items.items():
        for day in {record.business_day or "" for record in item if record.side in sides} & found.keys():
            found[day][number] = item
    return found
