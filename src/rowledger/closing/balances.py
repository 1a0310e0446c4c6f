"""What a seal holds of a balance. macros/balances/signed.sql reads its lines, and breaks.sql its breaks.

Stated balances show that days are complete if every account has one at both ends, and no break is open. At the start
that is a balance from before the first day, or one on that day before its first change. At the end it is a closing
balance after the last day's last change, or any later balance. An account that starts or ends with a stated 0 needs
none beyond that.
"""

from collections.abc import Iterator, Sequence

from rowledger import Json
from rowledger.closing import changes
from rowledger.closing.changes import Change
from rowledger.contracts.balance_keys import FIGURES
from rowledger.output.wording import counted, cut, number
from rowledger.seals.format import Row, Seal, Table
from rowledger.seals.lines import Layout, total
from rowledger.warehouse.balances import MOVES, BalanceState, balances_of
from rowledger.warehouse.enclosure import not_enclosed
from rowledger.warehouse.entity import EntityState
from rowledger.warehouse.periods import Span

_WORKINGS = ["_start", "_own_opening", *(f"_booked_{name}" for name in MOVES)]
_POINT = ["business_day", "raw_row_id", "_change", "opening", "closing", "_entity"]
BREAK = ["business_day", "raw_row_id", "expected", "stated", "difference"]
_OF_A_BREAK = {"_since": "since", "_decided_by": "decided_by", "_note": "note", "_break": "id"}


def doubts_of_balances(entity: EntityState, span: Span) -> dict[str, str | None]:
    """For each stated balance, why it does not show these days to be complete, or None if it does."""

    def doubt(balance: BalanceState) -> str | None:
        if any(found.settled != "waived" for found in balance.breaks_of(span)):
            return f"{balance.name} has a break that is not waived"
        if balance.is_booked_later(span):
            return f"{balance.name} does not end with its stated balances"
        return not_enclosed(balance, span)

    return {one.name: doubt(one) for one in balances_of(entity) if one.spec.is_stated and one.is_readable}


class SealedBalance:
    """Make it while the days are not closed yet, and call `read_lines` as if they were."""

    def __init__(self, balance: BalanceState, span: Span) -> None:
        self._balance, self._span, self.name, self._by = balance, span, balance.name, balance.spec.by
        self._breaks = balance.breaks_of(span)
        self._periods: Sequence[Span] = []
        self._lines: list[Row] = []

    def read_lines(self, periods: Sequence[Span]) -> None:
        """`periods` are those whose last open day this seal closes."""
        self._periods, self._lines = periods, self._balance.lines(periods) if periods else []

    @property
    def terms(self) -> Json:
        spec = self._balance.spec
        return {
            "by": spec.by,
            "change": spec.amounts["change"]["written"],
            "tolerance": spec.tolerance,
            "periods": {str(one): one.ends for one in self._periods},
        }

    def tables(self) -> Iterator[tuple[str, Table]]:
        days = {str(one): str(min(one.last, self._span.last)) for one in self._periods}
        lines = [line | {"_day": days[line["business_period"] or ""]} for line in self._lines]
        columns, numbers = [*self._by, "business_period"], [*FIGURES, *_WORKINGS]
        yield f"balances/{self.name}", Table.of([*columns, *numbers], lines, "_day", numbers=numbers, grain=self._by)
        points = ((days[str(one)], [str(one), *row]) for one in self._periods for row in self._balance.points(one))
        yield f"movements/{self.name}", Table(["business_period", *self._by, *_POINT], points)
        first, last = self._span.ends
        breaks = [
            one.account
            | {name: getattr(one, name) for name in BREAK}
            | {column: getattr(one, name) for column, name in _OF_A_BREAK.items()}
            | {"_settled": "waived" if one.settled == "waived" else "acknowledged"}
            | {"_day": min(max(one.business_day, first), last)}
            for one in self._breaks
        ]
        columns = [*self._by, *BREAK, "_settled", *_OF_A_BREAK]
        yield f"breaks/{self.name}", Table.of(columns, breaks, "_day", others=["_note"])

    def changes(self, earlier: Sequence[Seal]) -> Iterator[Change]:
        """How its lines differ from those that the last of these seals signed for each period."""
        grain = [*self._by, "business_period"]
        families = dict.fromkeys(grain, "text") | dict.fromkeys(FIGURES, "decimal")
        layout = Layout(grain, {name: {"adds_up": True} for name in FIGURES}, families)
        for period in map(str, self._periods):
            signed = [seal for seal in earlier if period in _terms(seal, self.name).get("periods", {})]
            if signed and _terms(signed[-1], self.name)["by"] == self._by:
                sides = (signed[-1].rows(f"balances/{self.name}"), self._lines)
                before, after = ([line for line in lines if line["business_period"] == period] for lines in sides)
                yield from changes.line_changes(self.name, layout, before, after)

    def said(self) -> Iterator[str]:
        for period in map(str, self._periods):
            lines = [line for line in self._lines if line["business_period"] == period]
            figures = ", ".join(f"{name} {number(total(line[name] for line in lines) or 0)}" for name in FIGURES)
            yield f"{self.name}, {period}, {counted(len(lines), 'account')}: {figures}."
        waived = [f"{one.message} Waived by {one.decided_by}: {one.note}" for one in self._breaks if one.decided_by]
        yield from (f"  {line}" for line in cut(waived, 20))


def _terms(seal: Seal, name: str) -> Json:
    return dict(seal.head.get("balances", {}).get(name, {}))


class MovedBalance:
    """What an adjustment takes out of the signed lines of a balance, and so books in an open period."""

    def __init__(self, balance: BalanceState, days: Sequence[str]) -> None:
        """Each row stands under the last of these changed `days` in its period, or else under the period's last."""
        self.name, self._by, self._amounts = balance.name, balance.spec.by, ["_start", *MOVES]
        self.rows = [row for row in balance.changed_lines() if any(_is_some(row[name]) for name in self._amounts)]
        last_days = {period: day for day, period in balance.entity.periods_of(days).items()}
        for row in self.rows:
            row["_day"] = last_days.get(row["business_period"] or "", row["_last_day"])

    def table(self) -> tuple[str, Table]:
        columns = [*self._by, "business_period", *self._amounts]
        return f"balance_moves/{self.name}", Table.of(columns, self.rows, "_day", numbers=self._amounts, grain=self._by)

    def said(self) -> list[str]:
        lines = []
        for row in self.rows:
            booked = {name: row[name] for name in MOVES} | {"difference": total([row["difference"], row["_start"]])}
            amounts = [changes.signed(name, amount) for name, amount in booked.items() if _is_some(amount)]
            account = " ".join([self.name, *(row[name] or "(empty)" for name in self._by)])
            lines += [f"{account}, for {row['business_period']}: {', '.join(amounts)}"] * bool(amounts)
            if _is_some(row["_start"]):
                moved = changes.signed("opening", row["_start"])
                lines.append(f"{account} stays as signed for {row['business_period']}, where its records give {moved}")
        return cut(lines, 50)


def _is_some(amount: str | None) -> bool:
    return bool((amount or "").strip("-0."))
