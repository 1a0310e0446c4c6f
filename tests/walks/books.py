"""What the files in a project's folder add up to, in plain Python."""

import calendar
from collections import Counter

from routing.reference import Routing, grouped, silver
from routing.reference_extracts import Extract, ExtractRouting

from walks import disk


class Books:
    def __init__(self, root, terms, only_batches=None):
        self.entities, self.routings = terms.entities(), {}
        self.batches = {name: disk.batches(root, name) for name in self.entities}
        self._unsigned = terms.unsigned
        self.stated_totals = disk.totals(root)
        for name, entity in self.entities.items():
            taken = [batch for batch in self.batches[name] if only_batches is None or batch.id in only_batches]
            deliveries = [delivery for batch in taken for delivery in batch.deliveries]
            given = (entity.contract, deliveries, disk.decisions(root, name), self.routings)
            extracts = [Extract(batch.id, batch.deliveries[0].arrived_at) for batch in taken]
            self.routings[name] = (
                Routing(*given) if entity.contract.within is None else ExtractRouting(*given, extracts)
            )
        self.sales = self.routings["sales"].rows
        self.closed = set(self.routings["sales"].closed)

    def counts(self, entity):
        """The numbers of an entity's verdict line."""
        outcomes = Counter(row.outcome for row in self.routings[entity].rows)
        return outcomes.total(), outcomes["accepted"], outcomes["quarantined"], outcomes["excluded"]

    def open_quarantine(self):
        return [row for row in self.sales if row.outcome == "quarantined" and row.status == "open"]

    # Reports

    def records(self, entity):
        return [row.values | {"business_day": row.values.get("sold_on")} for row in silver(self.routings[entity].rows)]

    def period_of(self, report, day):
        """The value of a report's grain on a day. None if it has no periods."""
        if report.grain not in (("business_day",), ("sold_in",)):
            return None
        return day is None or (day if report.grain == ("business_day",) else day.replace(day=1))

    def is_closed(self, report, period):
        return self.closed.issuperset([period] if report.grain == ("business_day",) else month_of(period))

    # Closing

    @property
    def signed_columns(self):
        """Reports read every column of sales."""
        contract = self.entities["sales"].contract
        return tuple(name for name in (*contract.columns, *contract.derived) if name not in self._unsigned)

    @property
    def signed_reports(self):
        return tuple(name for name, one in self.entities["sales"].reports.items() if one.grain[0] not in self._unsigned)

    def figures(self, day, columns, reports):
        """All that a close of this day signs: its records, and the lines that they alone give."""
        records = [record for record in self.records("sales") if record["business_day"] == day]
        return (
            Counter(tuple(record[name] for name in columns) for record in records),
            [Counter(lines(self.entities["sales"].reports[name], records)) for name in reports],
        )

    def holds(self, signed):
        """The names of the checks that hold `sales`."""
        failing = {
            "closed_days_unchanged": signed.changed_days(self),
            "decisions_apply": any(row.forced and (row.reason or "").startswith("invalid_") for row in self.sales),
        }
        return {name for name, fails in failing.items() if fails}

    def arrived(self):
        """Return {day: (count, kg)} of the accepted and the quarantined sales, with repeats counted once."""
        once = {row.content: row.values for row in self.sales if row.outcome != "excluded" and not row.replaced}
        days = grouped(once.values(), lambda values: values["sold_on"])
        return {day: (len(sales), sum(sale["kg"] or 0 for sale in sales)) for day, sales in sorted(days.items())}

    def days_unlike_totals(self):
        arrived, stated = self.arrived(), self.stated_totals
        return {day for day in {*arrived, *stated} if arrived.get(day) != stated.get(day)}


def lines(report, records):
    by_grain = grouped(records, lambda record: tuple(record[name] for name in report.grain))
    return [
        comparable((*grain, *(measure(rows) for measure in report.measures.values())))
        for grain, rows in by_grain.items()
    ]


def comparable(line):
    """Only a quotient is a float. Money and weights are compared exactly."""
    return tuple(f"{value + 0.0:.12g}" if isinstance(value, float) else value for value in line)


def month_of(day):
    return [day.replace(day=number) for number in range(1, calendar.monthrange(day.year, day.month)[1] + 1)]
