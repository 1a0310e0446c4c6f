"""A report's lines as text, and their sums."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal, localcontext

from rowledger import Json
from rowledger.output.wording import decimal, shown
from rowledger.seals.format import Row, Seal

Piece = tuple[Seal, Sequence[str]]
"""A seal, and the days that are taken from it."""
Key = tuple[str | None, ...]
NUMBERS = ("integer", "decimal", "float")


@dataclass(frozen=True)
class Layout:
    """A report as a seal's head describes it."""

    grain: list[str]
    measures: dict[str, Json]
    families: dict[str, str]

    @classmethod
    def of(cls, terms: Json) -> "Layout":
        return cls(terms["grain"], terms["measures"], terms["families"])

    @property
    def columns(self) -> list[str]:
        return [*self.grain, *self.measures]

    @property
    def sums(self) -> list[str]:
        return [name for name, one in self.measures.items() if one["adds_up"] and self.families[name] in NUMBERS]

    def key(self, line: Row) -> Key:
        """1.50 is 1.5."""
        return tuple(comparable(line.get(name), self.families[name] in NUMBERS) for name in self.grain)

    def name(self, line: Row) -> str:
        return ", ".join(shown(line.get(name)) for name in self.grain) or "all"

    def added_up(self, parts: Iterable[Row]) -> list[Row]:
        """One line for each grain, in order. A measure that does not add up is empty if several parts have it."""
        found: dict[Key, list[Row]] = {}
        for part in parts:
            found.setdefault(self.key(part), []).append(part)
        lines, sums = [], self.sums
        for own in found.values():
            line = {name: own[0].get(name) for name in self.grain}
            for name in self.measures:
                values = [part[name] for part in own if name in part]
                line[name] = values[0] if len(values) == 1 else total(values) if name in sums else None
            lines.append(line)
        return sorted(lines, key=self._order)

    def totals(self, lines: Sequence[Row]) -> Row:
        return {name: total(line.get(name) for line in lines) or "0" for name in self.sums}

    def _order(self, line: Row) -> list[tuple[bool, Decimal, str]]:
        return [
            (text is not None, (self.families[name] in NUMBERS and decimal(text)) or Decimal(0), text or "")
            for name in self.grain
            for text in [line[name]]
        ]


def total(texts: Iterable[str | None]) -> str | None:
    with localcontext(prec=80):
        amounts = [Decimal(text) for text in texts if text is not None]
        return f"{sum(amounts):f}" if amounts else None


def difference(before: str | None, after: str | None) -> Decimal | None:
    """None unless both are numbers or empty."""
    was, now = decimal(before or 0), decimal(after or 0)
    with localcontext(prec=80):
        return None if was is None or now is None else now - was


def comparable(text: str | None, is_number: bool = True) -> str | None:
    return text.rstrip("0").rstrip(".") if is_number and text and "." in text and decimal(text) is not None else text


def is_whole(piece: Piece) -> bool:
    return len(piece[1]) == len(piece[0].head["days"])


def signed_lines(pieces: Sequence[Piece], report: str, layout: Layout) -> list[Row]:
    """What some days give of a report, as they were signed. The latest piece comes last."""
    parts: list[Row] = []
    for seal, days in pieces:
        if is_whole((seal, days)):
            parts += seal.rows(f"published/{report}")
        else:
            parts += seal.rows(f"day_lines/{report}", days)
            parts += seal.rows(f"booked/{report}", days)
    lines = {layout.key(line): line for line in layout.added_up(parts)}
    # A closed line that lies within these days is known whole: its average too, and its sum before any rounding.
    all_days = {day for _, own in pieces for day in own}
    for seal, _ in pieces[-1:] if len(pieces) > 1 else []:
        for line in seal.rows(f"closed_lines/{report}"):
            if {line["_first_day"], line["_last_day"]} <= all_days and layout.key(line) in lines:
                lines[layout.key(line)] = {name: line.get(name) for name in layout.columns}
    return list(lines.values())


def shared_reports(seals: Sequence[Seal]) -> Mapping[str, Json]:
    """The last seal's reports that all have by one grain, each with the measures that all have alike."""
    found = {}
    for name, terms in seals[-1].head["reports"].items():
        all_terms = [seal.head["reports"].get(name) for seal in seals]
        if all(other and {*other["grain"]} == {*terms["grain"]} for other in all_terms):
            measures = {
                measure: one | {"differs": True} if len({its[measure]["sql"] for its in listed}) > 1 else one
                for measure, one in terms["measures"].items()
                for listed in [[other["measures"] for other in all_terms]]
                if all(measure in its for its in listed)
            }
            found[name] = terms | {"measures": measures}
    return found
