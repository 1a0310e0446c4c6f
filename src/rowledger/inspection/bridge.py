"""The bridge: for each period and each measure that adds up, each step from the source's total to the published."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from decimal import Decimal, localcontext

from rowledger.inspection.spans import Span
from rowledger.inspection.sums import only_sums
from rowledger.terminal import counted
from rowledger.warehouse import Warehouse
from rowledger.wording import Json, decimal, listed, number

LABELS = {
    "source_total": "The source's total",
    "never_arrived": "never arrived",
    "sent_besides": "sent besides: repeats, and lines that are excluded",
    "wrong_in_files": "missing or wrong in the files",
    "in_files": "The lines as they came",
    "repaired": "repaired",
    "replaced": "replaced by a later line",
    "waived": "waived",
    "held": "still held in quarantine",
    "accepted": "Accepted",
    "rounding": "rounded in the report's lines",
    "not_published": "not published",
    "published": "Published",
}
_TOTALS = ("source_total", "in_files", "accepted", "published")
_SHOWN_AT_0 = ("never_arrived", "repaired", "waived", "held")
Amounts = dict[str, Decimal]
_ZERO = Decimal(0)


@dataclass(frozen=True)
class Measure:
    name: str
    """With its report in front, where another has that name."""
    column: str
    sql: str
    written: str
    report: Json | None
    blank: str
    """SQL that is true of a line that has no amount for it."""


class Bridges:
    """Of every period or, given a `span`, of that alone. `scope` is a further condition on the deliveries."""

    def __init__(self, warehouse: Warehouse, contract: Json, span: Span | None = None, scope: str = "true") -> None:
        self._warehouse, self._contract, self._span = warehouse, contract, span
        self._terms = [one for one in warehouse.call("_all_control_terms", contract) if not one["mistake"]]
        self.measures = self._additive()
        self._notes: dict[str, list[str]] = defaultdict(list)
        self._blanks: Counter[tuple[str, str]] = Counter()
        self._chosen = f"{span.holds() if span else 'business_day is not null'} and {scope}"

    def read(self, *, to_published: bool = True) -> list[Json]:
        """In the order of time. Without `to_published`, each ends at what is accepted."""
        warehouse, contract = self._warehouse, self._contract
        staging, period = warehouse.relation(f"stg_{contract['entity']}"), self._period("business_day")
        status = warehouse.call("_quarantine_status", contract)
        step = f"case _outcome when 'quarantined' then {status} else coalesce('excluded:' || _reason, _outcome) end"
        lines = f"(select *, {period} as _period, {step} as _step from {staging} where {self._chosen}) as lines"
        found: dict[str, dict[str, Amounts]] = defaultdict(lambda: defaultdict(dict))
        blanks = [
            f"count(case when {one.blank} then 1 end) as _blank_{place}" for place, one in enumerate(self.measures)
        ]
        by_step = f"{lines} group by _period, _step"
        for row in self._summed(by_step, "_step", "min(business_day) as _first", *blanks, order="_first"):
            found[row["_period"]][row["_step"]] = self._amounts(row)
            for place, measure in enumerate(self.measures if row["_step"] in ("accepted", "open", "waived") else []):
                self._blanks[row["_period"], measure.name] += row[f"_blank_{place}"]
        fed = f"(select distinct _batch_id as _fed, _period from {lines}) as fed"
        undated = f"(select * from {staging} where business_day is null and _outcome = 'quarantined') as undated"
        for row in self._summed(
            f"{undated} inner join {fed} on _batch_id = _fed group by _period", "count(*) as _lines"
        ):
            amounts = listed([f"{name} {number(amount)}" for name, amount in self._amounts(row).items()])
            have = counted(row["_lines"], "quarantined line of its files has", "quarantined lines of its files have")
            self._notes[row["_period"]].append(f"{have} no business day, and so no place above: {amounts}.")
        stated = self._stated()
        parts = {}
        if stated:
            once = f"(select raw_row_id as _counted from ({warehouse.call('_arrived', contract)}) as arrived) as once"
            parts["arrived"] = f"{lines} inner join {once} on raw_row_id = _counted"
        if warehouse.call("_decided", contract["entity"])["deliveries"]:
            came = f"({warehouse.call('_unrepaired', contract)}) as came"
            placed = f"(select raw_row_id as _placed, _period from {lines}) as placed"
            parts["before_repair"] = f"{came} inner join {placed} on raw_row_id = _placed"
            parts["after_repair"] = f"{lines} where raw_row_id in (select raw_row_id from {came})"
        for name, records in parts.items():
            for row in self._summed(f"{records} group by _period"):
                found[row["_period"]][name] = self._amounts(row)
        published = {measure.name: to_published and self._published(measure) for measure in self.measures}
        names = [str(self._span)] if self._span else dict.fromkeys([*found, *stated])
        with localcontext(prec=80):
            return [self._bridge(name, found[name], stated.get(name, {}), published) for name in names if name]

    def _additive(self) -> list[Measure]:
        named = [(report, one) for report in self._contract["reports"].values() for one in report["measures"]]
        named += [(None, one) for terms in self._terms for one in terms["measures"]]
        if not any(only_sums(one["written"]) for _, one in named):
            named.append((None, {"name": "lines", "sql": "count(*)", "written": "count(*)"}))
        found: dict[str, Measure] = {}
        for report, one in named:
            if only_sums(one["written"]) and _same(one["written"]) not in found:
                is_taken = any(other.name == one["name"] for other in found.values())
                name = f"{report['name'] if report else 'source'}.{one['name']}" if is_taken else one["name"]
                found[_same(one["written"])] = Measure(
                    name, one["name"], one["sql"], one["written"], report, one.get("blank") or "false"
                )
        return list(found.values())

    def _period(self, day: str) -> str:
        if self._span:
            return f"case when {self._span.holds(day)} then {self._warehouse.literal(str(self._span))} end"
        return str(self._warehouse.call("_period_of", self._contract, day))

    def _summed(self, records: str, *columns: str, order: str = "_period") -> list[Json]:
        figures = [f"{measure.sql} as _figure_{place}" for place, measure in enumerate(self.measures)]
        return self._warehouse.rows(
            f"select {', '.join(['_period', *columns, *figures])} from {records} order by {order}"
        )

    def _amounts(self, row: Json) -> Amounts:
        return {one.name: decimal(row[f"_figure_{place}"]) or _ZERO for place, one in enumerate(self.measures)}

    def _stated(self) -> dict[str, Amounts]:
        """The source's totals. Those that cannot be read, or are given twice, say nothing."""
        warehouse, span = self._warehouse, self._span
        names = {_same(measure.written): measure.name for measure in self.measures}
        found: dict[str, Amounts] = defaultdict(dict)
        for terms in self._terms:
            if not (stated := warehouse.call("_stated_by_period", self._contract, terms)):
                continue
            period = self._period("_day") if stated["by_day"] else "_period"
            sums = [
                f"case when bool_and(_copies = 1 and ({one['name']} is not null or _text__{one['name']} is null)) "
                f"then coalesce(sum({one['name']}), 0) end as {one['name']}"
                for one in stated["sums"]
                if one["type"] == "decimal"
            ]
            rows = warehouse.rows(
                f"with {stated['sql']} select {', '.join([f'{period} as _name', *sums])} from by_period group by 1"
            )
            for row in (row for row in rows if row["_name"] and (not span or row["_name"] == str(span))):
                for measure, column in zip(terms["measures"], stated["sums"], strict=True):
                    if (name := names.get(_same(measure["written"]))) and row.get(column["name"]) is not None:
                        found[row["_name"]][name] = Decimal(re.sub(r"(\.\d*?)0+$", r"\1", str(row[column["name"]])))
        return found

    def _published(self, measure: Measure) -> Amounts | bool:
        """By period where the report's lines have one. Otherwise, whether what is accepted is what is published."""
        warehouse, contract, report = self._warehouse, self._contract, measure.report
        if not report:
            return False
        model = f"published_{report['name']}"
        table, types = warehouse.relation(model), warehouse.columns(model)
        days = [name for name in ("business_day", contract["business_day"]) if types.get(name) == "date"]
        by_period = "business_period" in types and (not self._span or self._span.period)
        if measure.column in types and (days or by_period):
            period = self._period(warehouse.quote(days[0])) if days else "business_period"
            sql = f"select {period} as _name, sum({warehouse.quote(measure.column)}) as amount from {table} group by 1"
            return {row["_name"]: decimal(row["amount"]) or _ZERO for row in warehouse.rows(sql)}
        return self._is_published(report)

    def _is_published(self, report: Json) -> bool:
        state = self._warehouse.call("_state", self._warehouse.relation(f"published_{report['name']}"))
        return bool(state.get("of") == self._warehouse.call("_publishable", self._contract["entity"], report["name"]))

    def _bridge(
        self, period: str, found: dict[str, Amounts], stated: Amounts, published: dict[str, Amounts | bool]
    ) -> Json:
        excluded = sorted(step for step in found if step.startswith("excluded:"))
        steps: dict[str, dict[str, Decimal]] = {step: {} for step in [*list(LABELS)[:5], *excluded, *list(LABELS)[5:]]}
        for measure in self.measures:
            own = {step: amounts.get(measure.name, _ZERO) for step, amounts in found.items()}
            for step, amount in self._steps(
                measure, own, stated.get(measure.name), published[measure.name], period
            ).items():
                steps[step][measure.name] = amount + 0
        shown = {
            step: amounts
            for step, amounts in steps.items()
            if any(amounts.values()) or (amounts and step in _TOTALS + _SHOWN_AT_0)
        }
        if shown["accepted"] == shown.get("published"):
            del shown["accepted"]
        return {
            "period": period,
            "measures": [measure.name for measure in self.measures],
            "notes": [
                f"{counted(count, 'line has', 'lines have')} no amount for {measure.name}, which is taken as 0."
                for measure in self.measures
                if (count := self._blanks[period, measure.name])
            ]
            + self._notes[period],
            "steps": [
                {
                    "step": step,
                    "label": LABELS.get(step) or step.replace(":", " as "),
                    "is_total": step in _TOTALS,
                    "amounts": {name: f"{amount:f}" for name, amount in amounts.items()},
                }
                for step, amounts in shown.items()
            ],
        }

    def _steps(
        self, measure: Measure, own: Amounts, stated: Decimal | None, published: Amounts | bool, period: str
    ) -> Amounts:
        accepted = own.get("accepted", _ZERO)
        steps = {step: -amount for step, amount in own.items() if step.startswith("excluded:")}
        steps |= {
            "held" if status == "open" else status: -own.get(status, _ZERO) for status in ("replaced", "waived", "open")
        }
        everything = accepted - sum(steps.values())
        repaired = own.get("after_repair", _ZERO) - own.get("before_repair", _ZERO)
        steps |= {"in_files": everything - repaired, "repaired": repaired, "accepted": accepted}
        if stated is not None:
            # Control totals are held against each record once, with its repairs.
            arrived = own.get("arrived", _ZERO)
            steps |= {"source_total": stated, "never_arrived": arrived - stated}
            steps |= {"sent_besides": everything - arrived, "wrong_in_files": -repaired}
        if published is not False:
            steps["published"] = accepted if published is True else published.get(period, _ZERO)
            rounds = (
                measure.report
                and self._is_published(measure.report)
                and _may_round(measure, accepted, steps["published"])
            )
            steps["rounding" if rounds else "not_published"] = steps["published"] - accepted
        return steps


def _same(sql: str) -> str:
    return re.sub(r'[\s"`]', "", sql.lower())


def _may_round(measure: Measure, accepted: Decimal, published: Decimal) -> bool:
    return bool(re.search(r"round|cast|::", measure.written.lower())) or abs(published - accepted) < Decimal("1e-4")


def as_rows(bridge: Json) -> list[list[str]]:
    """For a table: each step's label, and its amounts with a sign where it is no total."""

    def shown(step: Json, name: str) -> str:
        amount = step["amounts"].get(name)
        return "" if amount is None else "+" * (not step["is_total"] and Decimal(amount) > 0) + number(amount)

    return [
        ["  " * (not step["is_total"]) + step["label"], *(shown(step, name) for name in bridge["measures"])]
        for step in bridge["steps"]
    ]


def as_lines(bridge: Json) -> list[str]:
    rows = [["", *bridge["measures"]], *as_rows(bridge)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ["  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]).rstrip() for row in rows]
    return [*lines, *bridge["notes"]]
