"""A match at the end of a period: each side's total so far, and the records that stand between the two."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal, localcontext
from itertools import starmap

from rowledger import Json
from rowledger.seals.format import Row
from rowledger.warehouse.matches import SIGNED, MatchState
from rowledger.warehouse.periods import Span, periods_with

_AGES = {"up to 7 days": 7, "8 to 30 days": 30, "31 to 90 days": 90}
_MOST_PERIODS = 120
ITEM_COLUMNS = ["side", "raw_row_id", "record", "business_day", "amount", "status", "settled", "age_days"]


def age_sql(days: str) -> str:
    younger = " ".join(f"when {days} <= {most} then '{label}'" for label, most in _AGES.items())
    return f"case when {days} is null then 'no day' {younger} else 'over 90 days' end"


@dataclass(frozen=True)
class _DaySum:
    day: str
    side: str
    tolerated_on: str | None
    amount: str


@dataclass(frozen=True)
class Reconciliation:
    match: MatchState
    table: str
    """The match's own, or one that stands in for it."""

    def statements(self, periods: Sequence[Span] | None = None) -> list[Json]:
        """By default, of the latest periods that have a record.

        `own` less `theirs` is the sum of the `items` and of the differences `within_tolerance`. Each item is a side, a
        status and an age, with what its records add to that gap. `of_period` has the sums of the period's own records.
        """
        session = self.match.session
        tolerated = "case when _status = 'within_tolerance' then cast(_whole_on as string) end"
        select = (
            f"select cast(_day as string), _side, {tolerated}, cast(coalesce(sum(_amount), 0) as string) from dated"
        )
        sums = list(starmap(_DaySum, session.stream(self._after_steps([], f"{select} group by 1, 2, 3"))))
        if periods is None:
            dated = [side for side in self.match.sides.values() if side.contract.business_day]
            periods = periods_with(dated[0], {one.day for one in sums})[-_MOST_PERIODS:] if dated else []
        select = f"""
            select
                _period, _side as side, _status as status, case when _settled = 'waived' then _settled end as settled,
                {age_sql("_age_days")} as age, count(*) as records, coalesce(sum({SIGNED}), 0) as difference
            from unsettled group by 1, 2, 3, 4, 5 order by 2, 3, 4 nulls first, min(_age_days) nulls last
        """
        items = session.rows(self._after_steps(periods, select)) if periods else []
        return [
            {"period": str(period), "first_day": period.ends[0], "last_day": period.ends[1]}
            | _totals(sums, "", period.ends[1])
            | {"of_period": _totals(sums, *period.ends)}
            | {"items": [_without_period(row) for row in items if row["_period"] == str(period)]}
            for period in periods
        ]

    def items(self, period: Span) -> list[Row]:
        """The records that were not settled at its end, the oldest first."""
        session, keys = self.match.session, []
        for side, entity in self.match.sides.items():
            types = session.columns(f"silver_{entity.name}")
            key = ", ".join(session.as_text(name, types[name]) for name in entity.contract.key) or "raw_row_id"
            named = f"'{side}' as _its_side, raw_row_id as _id, concat_ws(' ', {key}) as _record"
            keys.append(f"select {named} from {entity.table('silver')}")
        select = f"""
            select
                _side, raw_row_id, _record, cast(business_day as string), cast(_amount as string), _status,
                case when _settled = 'waived' then _settled end, cast(_age_days as string)
            from unsettled left join ({" union all ".join(keys)}) as named on _side = _its_side and raw_row_id = _id
            order by business_day nulls first, _side, raw_row_id
        """
        return [
            dict(zip(ITEM_COLUMNS, row, strict=True)) for row in session.stream(self._after_steps([period], select))
        ]

    def _after_steps(self, periods: Sequence[Span], select: str) -> str:
        session = self.match.session
        ends = ", ".join(f"({session.literal(str(one))}, date '{one.last}')" for one in periods)
        listed = f"select * from (values {ends or '(null, cast(null as date))'}) as listed (_period, _last_day)"
        return f"with periods as ({listed}),\n{session.sql('_unsettled_steps', self.table)}\n{select}"


def _without_period(row: Json) -> Json:
    return {name: value for name, value in row.items() if name != "_period"}


def _totals(sums: Sequence[_DaySum], first: str, last: str) -> dict[str, str]:
    totals = dict.fromkeys(("own", "theirs", "within_tolerance"), Decimal(0))
    with localcontext(prec=80):
        for one in sums:
            amount = Decimal(one.amount)
            totals[one.side] += amount * (first <= one.day <= last)
            if one.tolerated_on and first <= one.tolerated_on <= last:
                totals["within_tolerance"] += amount if one.side == "own" else -amount
    return {name: f"{amount:f}" for name, amount in totals.items()}
