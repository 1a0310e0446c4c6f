"""What became of one record in a match, and why."""

from dataclasses import dataclass
from datetime import timedelta

from rowledger.output.screen import QUIET, Screen, text
from rowledger.output.wording import number, shown
from rowledger.warehouse.match_story import Compared, MatchPlace


@dataclass(frozen=True)
class Near:
    entity: str
    raw_row_id: str
    outcome: str
    amount: object
    pass_: str
    misses: list[str]


@dataclass(frozen=True)
class Matched(MatchPlace):
    candidates: list[Near]
    nearest_miss: Near | None


def with_nearest(place: MatchPlace, compared: list[Compared]) -> Matched:
    """The other side's records that fail the fewest terms of some pass, and then are nearest in amount and time."""
    near: dict[str, Near] = {}
    for one in sorted(compared, key=lambda one: (one.missed, one.held, one.in_pass.number)):
        outcome = "quarantined" if one.held else "accepted"
        found = Near(one.entity, one.raw_row_id, outcome, one.amount, one.in_pass.name, _misses(one))
        near.setdefault(one.raw_row_id, found)
    wanted = {"ambiguous": "accepted", "counterpart_held": "quarantined"}.get(place.status)
    candidates = [one for one in near.values() if not one.misses and one.outcome == wanted]
    miss = next(iter(near.values()), None) if place.status == "unmatched" else None
    return Matched(**vars(place), candidates=candidates, nearest_miss=miss)


def _misses(one: Compared) -> list[str]:
    misses = [f"its {column} is {shown(its)}, not {shown(mine)}" for column, (its, mine) in one.differing.items()]
    if not one.meets_window and one.outside is None:
        misses.append("one of the two has no time")
    elif not one.meets_window and one.outside is not None:
        span = timedelta(days=one.outside) if one.in_pass.in_days else timedelta(microseconds=one.outside)
        misses.append(f"it lies {str(span).removesuffix(', 0:00:00')} outside the window")
    if not one.meets_amount:
        misses.append(f"its amount is {number(one.amount)}")
    if not one.meets_open:
        misses.append(f"it is taken by {one.taken_by}")
    return misses


def show_matched(screen: Screen, place: Matched) -> None:
    how = {"keep": ", kept by a close", "unpair": ", taken out of its pair by hand"}.get(place.decision or "", "")
    how += {"waived": ", waived", "carried": ", carried forward"}.get(place.settled or "", "")
    stale = "" if place.current else " (out of date; run: dbt build)"
    screen.heading(f"In the match {place.match} it is {place.status}{how}{stale}")
    screen.line(f"Its amount is {number(place.amount)}.", indent=4)
    if others := place.counterparts:
        by = "by hand" if place.pass_ == "manual" else f"by the pass {place.pass_}"
        screen.line(f"It is paired {by}, with a difference of {number(place.difference)}:", indent=4)
        rows = ([other.entity, other.raw_row_id, number(other.amount)] for other in others)
        screen.table(["entity", "raw_row_id", "amount"], rows, right=["amount"])
        if others[0].of > len(others):
            screen.line(text(f"and {others[0].of - len(others):,} more", QUIET), indent=4)
    if place.candidates:
        alone = len(place.candidates) == 1 and place.status == "ambiguous"
        screen.line("Its one candidate has others too:" if alone else "Its candidates:", indent=4)
        rows = ([one.entity, one.raw_row_id, one.outcome, one.pass_, number(one.amount)] for one in place.candidates)
        screen.table(["entity", "raw_row_id", "outcome", "pass", "amount"], rows, right=["amount"])
    if miss := place.nearest_miss:
        why = f", but {' and '.join(miss.misses)}" if miss.misses else ""
        screen.line(f"The nearest is {miss.entity} {miss.raw_row_id} in the pass {miss.pass_}{why}.", indent=4)
