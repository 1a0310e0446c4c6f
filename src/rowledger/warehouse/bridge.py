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

Amounts = dict[str, Decimal]
_ZERO = Decimal(0)


@dataclass
class Bridge:
    period: str
    steps: dict[str, Amounts] = field(default_factory=dict)
    """For each measure, its amount at each step."""
    blanks: Counter[str] = field(default_factory=Counter)
    """For each measure, how many lines have no amount for it."""
    undated_lines: int = 0
    """The quarantined lines of this period's files that have no business day."""
    undated: Amounts = field(default_factory=dict)


class Bridges:
    """A bridge for each period, or one for a `span`. `scope` is a further condition on the deliveries."""

    def __init__(self, entity: EntityState, span: Span | None = None, scope: str = "true") -> None:
        self._entity, self._session, self._span = entity, entity.session, span
        self._totals = [one for one in entity.control_totals if not one.mistake]
        self._chosen = f"{span.holds_sql() if span else 'business_day is not null'} and {scope}"
        self.measures: dict[str, Expression] = {}
        """Each once, however many reports have it. A name that two share gets its report in front."""
        self._report_of: dict[str, Report | None] = {}
        named: list[tuple[Report | None, Expression]] = []
        named += [(report, one) for report in entity.contract.reports.values() for one in report.measures]
        named += [(None, one) for totals in self._totals for one in totals.measures]
        lines = Expression.model_validate({"name": "lines", "sql": "count(*)", "written": "count(*)"})
        for report, one in [pair for pair in named if pair[1].adds_up] or [(None, lines)]:
            if not self._name_of(one):
                name = f"{report.name if report else 'source'}.{one.name}" if one.name in self.measures else one.name
                self.measures[name], self._report_of[name] = one, report

    def read(self, *, to_published: bool = True) -> list[Bridge]:
        """In the order of time. Without `to_published`, each ends at what is accepted.

        A measure is written for accepted records, and may fail on the others. The session outlasts that error.
        """
        with self._session.surviving_failure(), localcontext(prec=80):
            return self._read(to_published)

    def _read(self, to_published: bool) -> list[Bridge]:
        session, contract, staging = self._session, self._entity.contract, self._entity.table("stg")
        status, period = session.sql("_quarantine_status", contract), self._period("business_day")
        step = f"case _outcome when 'quarantined' then {status} else coalesce('excluded:' || _reason, _outcome) end"
        lines = f"(select *, {period} as _period, {step} as _step from {staging} where {self._chosen}) as lines"
        sums: dict[str, dict[str, Amounts]] = defaultdict(dict)
        blanks: dict[str, Counter[str]] = defaultdict(Counter)
        conditions = (one.blank or "false" for one in self.measures.values())
        counts = [f"count(case when {blank} then 1 end) as _blank_{place}" for place, blank in enumerate(conditions)]
        by_step = f"{lines} group by _period, _step"
        for row in self._summed(by_step, "_step", "min(business_day) as _first", *counts, order="_first"):
            sums[row["_period"]][row["_step"]] = self._amounts(row)
            for place, name in enumerate(self.measures if row["_step"] in ("accepted", "open", "waived") else []):
                blanks[row["_period"]][name] += row[f"_blank_{place}"]
        fed = f"(select distinct _batch_id as _fed, _period from {lines}) as fed"
        no_day = f"(select * from {staging} where business_day is null and _outcome = 'quarantined') as undated"
        rows = self._summed(f"{no_day} inner join {fed} on _batch_id = _fed group by _period", "count(*) as _lines")
        undated = {row["_period"]: (row["_lines"], self._amounts(row)) for row in rows}
        stated, parts = self._stated(), {}
        if stated:
            once = f"(select raw_row_id as _counted from ({session.sql('_arrived', contract)}) as arrived) as once"
            parts["arrived"] = f"{lines} inner join {once} on raw_row_id = _counted"
        if session.ask(Json, "_decision_summary", contract.entity)["deliveries"]:
            came = f"({session.sql('_unrepaired', contract)}) as came"
            placed = f"(select raw_row_id as _placed, _period from {lines}) as placed"
            parts["before_repair"] = f"{came} inner join {placed} on raw_row_id = _placed"
            parts["after_repair"] = f"{lines} where raw_row_id in (select raw_row_id from {came})"
        for part, records in parts.items():
            for row in self._summed(f"{records} group by _period"):
                sums[row["_period"]][part] = self._amounts(row)
        periods = [str(self._span)] if self._span else filter(None, dict.fromkeys([*sums, *stated]))
        bridges = [Bridge(name, {}, blanks[name], *undated.get(name, (0, {}))) for name in periods]
        for name in self.measures:
            published = self._published(name) if to_published else False
            for bridge in bridges:
                own = {step: amounts[name] for step, amounts in sums[bridge.period].items()}
                steps = bridge.steps[name] = _steps(own, stated.get(bridge.period, {}).get(name))
                if published is not False:
                    amount = steps["accepted"] if published is True else published.get(bridge.period, _ZERO)
                    rest = amount - steps["accepted"]
                    steps |= {"published": amount, "rounding" if self._may_round(name, rest) else "not_published": rest}
        return bridges

    def _name_of(self, measure: Expression) -> str | None:
        """The name under which a measure with the same SQL is in the bridge."""
        return next((name for name, one in self.measures.items() if _bare(one) == _bare(measure)), None)

    def _period(self, day: str) -> str:
        if self._span:
            return f"case when {self._span.holds_sql(day)} then {self._session.literal(str(self._span))} end"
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
        return {period: amounts for period, amounts in found.items() if not self._span or period == str(self._span)}

    def _published(self, name: str) -> Amounts | bool:
        """By period, where the report's lines have one. Otherwise only whether the accepted amount is published."""
        if not (report := self._report_of[name]):
            return False
        session, model, column = self._session, f"published_{report.name}", self.measures[name].name
        types = session.columns(model)
        dates = [one for one in ("business_day", self._entity.contract.business_day) if one in types]
        days = [one for one in dates if types[one].family == "date"]
        by_period = "business_period" in types and (not self._span or self._span.period)
        if column not in types or not (days or by_period):
            return self._entity.is_published(report.name)
        period = self._period(session.quote(days[0])) if days else "business_period"
        sql = f"select {period} as _name, sum({session.quote(column)}) as amount from {session.table(model)} group by 1"
        return {row["_name"]: decimal(row["amount"]) or _ZERO for row in session.rows(sql)}

    def _may_round(self, name: str, difference: Decimal) -> bool:
        report = self._report_of[name]
        rounds = re.search(r"round|cast|::", self.measures[name].written.lower()) or abs(difference) < Decimal("1e-4")
        return bool(rounds and report and self._entity.is_published(report.name))


def _bare(measure: Expression) -> str:
    return re.sub(r'[\s"`]', "", measure.written.lower())


def _steps(sums: Amounts, stated: Decimal | None) -> Amounts:
    """From one measure's sum over each part of the lines, its steps as far as `accepted`."""
    own = defaultdict(Decimal, sums)
    steps = {step: -amount for step, amount in sums.items() if step.startswith("excluded:")}
    steps |= {"replaced": -own["replaced"], "waived": -own["waived"], "held": -own["open"]}
    everything, repaired = own["accepted"] - sum(steps.values()), own["after_repair"] - own["before_repair"]
    steps |= {"in_files": everything - repaired, "repaired": repaired, "accepted": own["accepted"]}
    if stated is not None:
        # Control totals are held against each record once, with its repairs.
        steps |= {"source_total": stated, "never_arrived": own["arrived"] - stated}
        steps |= {"sent_besides": everything - own["arrived"], "wrong_in_files": -repaired}
    return steps
