"""The bridge: for each period and each measure that adds up, each step from the source's total to the published."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from decimal import Decimal, localcontext

from rowledger import Json
from rowledger.output.wording import decimal
from rowledger.warehouse.contract import Expression, Report
from rowledger.warehouse.entity import EntityState
from rowledger.warehouse.periods import Span, stated_totals
from rowledger.warehouse.report_lines import bookings
from rowledger.warehouse.units import mixed_units

Amounts = dict[str, Decimal]
STATED = "stated"
"""The part of some `Sums` that has the source's total."""
_ZERO = Decimal(0)


@dataclass
class Sums:
    """What the lines of one period come to."""

    parts: dict[str, Amounts] = field(default_factory=dict)
    """For each part of the lines, such as the waived ones, the amount of each measure."""
    blanks: Counter[str] = field(default_factory=Counter)
    """For each measure, how many lines have no amount for it."""
    undated_lines: int = 0
    """The quarantined lines of this period's files that have no business day."""
    undated: Amounts = field(default_factory=dict)


@dataclass
class Bridge:
    period: str
    sums: Sums
    steps: dict[str, Amounts] = field(default_factory=dict)
    """For each measure, its amount at each step."""
    units: dict[str, list[str]] = field(default_factory=dict)
    """For each measure that adds up several currencies or units, the columns that say which."""

    def add(self, measure: str) -> None:
        """Its steps as far as `accepted`."""
        own = defaultdict(Decimal, {part: its[measure] for part, its in self.sums.parts.items() if measure in its})
        steps = {step: -amount for step, amount in own.items() if step.startswith("excluded:")}
        steps |= {"replaced": -own["replaced"], "waived": -own["waived"], "held": -own["open"]}
        everything, repaired = own["accepted"] - sum(steps.values()), own["after_repair"] - own["before_repair"]
        steps |= {"in_files": everything - repaired, "repaired": repaired, "accepted": own["accepted"]}
        if STATED in own:
            # Control totals are held against each record once, with its repairs.
            steps |= {"source_total": own[STATED], "never_arrived": own["arrived"] - own[STATED]}
            steps |= {"sent_besides": everything - own["arrived"], "wrong_in_files": -repaired}
        self.steps[measure] = steps

    def end(self, measure: str, booked: Amounts, published: Decimal | None, rest: str = "rounding") -> None:
        """Go on to what is `published`, past the steps that were `booked`. None is all that these give."""
        steps = self.steps[measure]
        expected = steps["accepted"] + sum(booked.values())
        amount = expected if published is None else published
        steps |= booked | {"published": amount, rest: amount - expected}


class Bridges:
    """A bridge for each period or, for a close, the sums of a `span`. `scope` is a further condition on the lines."""

    def __init__(self, entity: EntityState, span: Span | None = None, scope: str = "true") -> None:
        self._entity, self._session, self._span = entity, entity.session, span
        self._totals = [one for one in entity.control_totals if not one.mistake]
        self._chosen = f"{span.holds_sql() if span else 'business_day is not null'} and {scope}"
        self._by_day = False
        self.measures: dict[str, Expression] = {}
        """Each once, however many reports have it. A name that two share gets its report in front."""
        self.report_of: dict[str, Report | None] = {}
        reports = [report for report in entity.contract.reports.values() if report.is_signed or not span]
        named: list[tuple[Report | None, Expression]] = []
        named += [(report, one) for report in reports for one in report.measures]
        named += [(None, one) for totals in self._totals for one in totals.measures]
        lines = Expression.model_validate({"name": "lines", "sql": "count(*)", "written": "count(*)"})
        for report, one in [pair for pair in named if pair[1].adds_up] or [(None, lines)]:
            if not (name := self._name_of(one)):
                name = f"{report.name if report else 'source'}.{one.name}" if one.name in self.measures else one.name
            elif (
                not report
                or not report.calendar.columns
                or (its := self.report_of[name]) is None
                or its.calendar.columns
            ):
                continue
            # Of two reports with one measure, one that has periods shows where its adjustments are booked.
            self.measures[name], self.report_of[name] = one, report

    def read(self) -> list[Bridge]:
        """In the order of time."""
        units = self.units()
        bridges = [Bridge(period, sums, units=units) for period, sums in self.sums().items()]
        with self._session.surviving_failure(), localcontext(prec=80):
            booked = self._booked()
            known = {bridge.period for bridge in bridges}
            bridges += [Bridge(period, Sums(), units=units) for period in sorted(booked.keys() - known)]
            for name in self.measures:
                published = self._published(name)
                for bridge in bridges:
                    bridge.add(name)
                    if published is not False:
                        moved = booked.get(bridge.period, {}).get(name, {})
                        amount = None if published is True else published.get(bridge.period, _ZERO)
                        rest = (amount or _ZERO) - bridge.steps[name]["accepted"] - sum(moved.values())
                        bridge.end(name, moved, amount, "rounding" if self._may_round(name, rest) else "not_published")
        return bridges

    def units(self) -> dict[str, list[str]]:
        """As `Bridge.units`. Counts of rows add up across any unit."""
        found: dict[str, list[str]] = {}
        for report in self._entity.contract.reports.values():
            if mixed := mixed_units(self._entity, report):
                names = (self._name_of(one) for one in report.measures if not one.counts_rows)
                found |= dict.fromkeys(filter(None, names), mixed)
        return found

    def sums(self, *, by_day: bool = False) -> dict[str, Sums]:
        """By period or `by_day`. In both, control totals that are by period stand under their period's name.

        A measure is written for accepted records, and may fail on the others. The session outlasts that error.
        """
        self._by_day = by_day
        with self._session.surviving_failure(), localcontext(prec=80):
            return self._sums()

    def _sums(self) -> dict[str, Sums]:
        session, contract, staging = self._session, self._entity.contract, self._entity.table("stg")
        status, period = session.sql("_quarantine_status", contract), self._period("business_day")
        step = f"case _outcome when 'quarantined' then {status} else coalesce('excluded:' || _reason, _outcome) end"
        lines = f"(select *, {period} as _period, {step} as _step from {staging} where {self._chosen}) as lines"
        found: dict[str, Sums] = defaultdict(Sums)
        conditions = (one.blank or "false" for one in self.measures.values())
        counts = [f"count(case when {blank} then 1 end) as _blank_{place}" for place, blank in enumerate(conditions)]
        by_step = f"{lines} group by _period, _step"
        for row in self._summed(by_step, "_step", "min(business_day) as _first", *counts, order="_first, _step"):
            found[row["_period"]].parts[row["_step"]] = self._amounts(row)
            for place, name in enumerate(self.measures if row["_step"] in ("accepted", "open", "waived") else []):
                found[row["_period"]].blanks[name] += row[f"_blank_{place}"]
        fed = f"(select distinct _batch_id as _fed, _period from {lines}) as fed"
        no_day = f"(select * from {staging} where business_day is null and _outcome = 'quarantined') as undated"
        for row in self._summed(
            f"{no_day} inner join {fed} on _batch_id = _fed group by _period", "count(*) as _lines"
        ):
            found[row["_period"]].undated_lines, found[row["_period"]].undated = row["_lines"], self._amounts(row)
        stated, parts = self._stated(), {}
        if stated or self._by_day:
            once = f"(select raw_row_id as _counted from ({session.sql('_arrived', contract)}) as arrived) as once"
            parts["arrived"] = f"{lines} inner join {once} on raw_row_id = _counted"
        if session.ask(Json, "_decision_summary", contract.entity)["deliveries"]:
            came = f"({session.sql('_unrepaired', contract)}) as came"
            placed = f"(select raw_row_id as _placed, _period from {lines}) as placed"
            parts["before_repair"] = f"{came} inner join {placed} on raw_row_id = _placed"
            parts["after_repair"] = f"{lines} where raw_row_id in (select raw_row_id from {came})"
        for part, records in parts.items():
            for row in self._summed(f"{records} group by _period"):
                found[row["_period"]].parts[part] = self._amounts(row)
        for name, amounts in stated.items():
            found[name].parts[STATED] = amounts
        return {period: sums for period, sums in found.items() if period}

    def _name_of(self, measure: Expression) -> str | None:
        """The name under which a measure with the same SQL is in the bridge."""
        return next((name for name, one in self.measures.items() if _bare(one) == _bare(measure)), None)

    def _period(self, day: str) -> str:
        if self._span:
            name = f"cast({day} as string)" if self._by_day else self._session.literal(str(self._span))
            return f"case when {self._span.holds_sql(day)} then {name} end"
        return self._session.sql("_period_of", self._entity.contract, day)

    def _summed(self, records: str, *columns: str, order: str = "_period") -> list[Json]:
        figures = [f"{measure.sql} as _figure_{place}" for place, measure in enumerate(self.measures.values())]
        return self._session.rows(
            f"select {', '.join(['_period', *columns, *figures])} from {records} order by {order}"
        )

    def _amounts(self, row: Json) -> Amounts:
        return {name: decimal(row[f"_figure_{place}"]) or _ZERO for place, name in enumerate(self.measures)}

    def _stated(self) -> dict[str, Amounts]:
        """The source's totals by period. One that cannot be read, or is given twice, is left out."""
        found: dict[str, Amounts] = defaultdict(dict)
        for totals in self._totals:
            if not (stated := stated_totals(self._entity, totals)):
                continue
            selected = [f"{self._period('_day') if stated.by_day else '_period'} as _name"] + [
                f"case when bool_and(_copies = 1 and ({name} is not null or _text__{name} is null)) "
                f"then coalesce(sum({name}), 0) end as {name}"
                for name in (column["name"] for column in stated.sums if column["reader"] == "number")
            ]
            for row in self._session.rows(f"with {stated.sql} select {', '.join(selected)} from by_period group by 1"):
                for measure, column in zip(totals.measures, stated.sums, strict=True):
                    if row["_name"] and (name := self._name_of(measure)) and row.get(column["name"]) is not None:
                        found[row["_name"]][name] = Decimal(re.sub(r"(\.\d*?)0+$", r"\1", str(row[column["name"]])))
        if not (span := self._span):
            return found
        wanted = [str(span)]
        if self._by_day:
            wanted = [*span.days, *self._session.ask(list[str], "_periods_between", self._entity.contract, *span.ends)]
        return {period: found[period] for period in wanted if period in found}

    def _booked(self) -> dict[str, dict[str, Amounts]]:
        """By period and measure, what adjustments have taken out and put in."""
        found: dict[str, dict[str, Amounts]] = defaultdict(lambda: defaultdict(lambda: defaultdict(Decimal)))
        for report in {report.name: report for report in self.report_of.values() if report}.values():
            rows = bookings(self._entity, report)
            periods = self._entity.periods_of({row["_booked_on"] or "" for row in rows})
            for row in rows:
                period = row["_adjusts"] if row["_kind"] == "out" else periods[row["_booked_on"] or ""]
                for name in (name for name, its in self.report_of.items() if its is report and period):
                    found[period or ""][name][f"booked_{row['_kind']}"] += Decimal(
                        row.get(self.measures[name].name) or 0
                    )
        return found

    def _published(self, name: str) -> Amounts | bool:
        """By period, where the report's lines have one. Otherwise only whether the accepted amount is published."""
        if not (report := self.report_of[name]):
            return False
        session, model, column = self._session, f"published_{report.name}", self.measures[name].name
        types = session.columns(model)
        dates = [one for one in ("business_day", self._entity.contract.business_day) if one in types]
        days = [one for one in dates if types[one].family == "date"]
        if column not in types or not (days or "business_period" in types):
            return self._entity.is_published(report.name)
        period = self._period(session.quote(days[0])) if days else "business_period"
        sql = f"select {period} as _name, sum({session.quote(column)}) as amount from {session.table(model)} group by 1"
        return {row["_name"]: decimal(row["amount"]) or _ZERO for row in session.rows(sql)}

    def _may_round(self, name: str, difference: Decimal) -> bool:
        report = self.report_of[name]
        rounds = re.search(r"round|cast|::", self.measures[name].written.lower()) or abs(difference) < Decimal("1e-4")
        return bool(difference and rounds and report and self._entity.is_published(report.name))


def _bare(measure: Expression) -> str:
    return re.sub(r'[\s"`]', "", measure.written.lower())
