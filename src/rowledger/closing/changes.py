"""What a restatement or an adjustment changes, figure by figure, for the signer, the approver and the pack."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from rowledger.closing.matches import Moved
from rowledger.output.wording import cut, number
from rowledger.seals.format import Row
from rowledger.seals.lines import Layout, comparable, difference
from rowledger.seals.records import Versions

_MOST_RECORDS = 50


@dataclass(frozen=True)
class Change:
    of: str
    """record, line or total."""
    business_day: str | None
    line: str
    figure: str
    before: str | None
    after: str | None

    def __str__(self) -> str:
        moved = difference(self.before, self.after)
        values = (number(text) if text and moved is not None else text or "none" for text in (self.before, self.after))
        by = "" if moved is None else f" ({'+' * (moved >= 0)}{number(f'{moved:f}')})"
        return f"{self.figure} {' -> '.join(values)}{by}"


def signed(figure: str, amount: str | None) -> str:
    return f"{figure} {'+' * (not str(amount).startswith('-'))}{number(amount)}"


def record_changes(records: Iterable[Versions], key: Sequence[str]) -> Iterator[Change]:
    for one in (one for one in records if one.changed):
        before, after = one.before or {}, one.after or {}
        how = "" if before and after else " (added)" if after else " (removed)"
        shown = (name for name in one.changed if before.get(name) != after.get(name) and name not in key)
        for name in [name for name in shown if not (how and name == "business_day")] or key:
            yield Change(
                "record", one.latest["business_day"], one.name(key) + how, name, before.get(name), after.get(name)
            )


def match_changes(name: str, moved: Iterable[Moved]) -> Iterator[Change]:
    for one in moved:
        if one.after and one.before and one.before["status"] != one.after.status:
            yield Change("record", one.day, one.record, name, one.before["status"], one.after.status)


def line_changes(report: str, layout: Layout, before: Sequence[Row], after: Sequence[Row]) -> Iterator[Change]:
    then, now = ({layout.key(line): line for line in lines} for lines in (before, after))
    for line in layout.added_up([*before, *after]):
        was, became = (lines.get(layout.key(line), {}) for lines in (then, now))
        for name in (name for name in layout.measures if comparable(was.get(name)) != comparable(became.get(name))):
            yield Change(
                "line", line.get("business_day"), layout.name(line), f"{report}.{name}", was.get(name), became.get(name)
            )


def totals(report: str, layout: Layout, period: str, before: Sequence[Row], after: Sequence[Row]) -> Iterator[Change]:
    was, became = layout.totals(before), layout.totals(after)
    return (Change("total", None, f"Total of {period}", f"{report}.{name}", was[name], became[name]) for name in was)


def as_lines(changes: Sequence[Change]) -> list[str]:
    """Every line of a report, and the first of the records."""
    lines: dict[str, list[str]] = {"record": [], "line": [], "total": []}
    for (of, day, line), own in groupby(changes, lambda one: (one.of, one.business_day, one.line)):
        lines[of].append(f"{f'{day} ' * (of == 'record')}{line}: {'; '.join(map(str, own))}")
    return [*cut(lines["record"], _MOST_RECORDS), *lines["line"], *lines["total"]]
