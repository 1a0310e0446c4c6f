"""What the walk's user has signed, in plain Python: closes, adjustments, and the lines that they make readers see."""

from collections import Counter
from dataclasses import dataclass, field

from walks.books import comparable, lines


@dataclass(frozen=True)
class SignedDay:
    columns: tuple
    reports: tuple
    records: list
    figures: tuple


@dataclass(frozen=True)
class Adjustment:
    day: object
    booked_on: object
    before: list
    after: list


@dataclass
class Signed:
    days: dict = field(default_factory=dict)
    """Each closed day as its close, or its last adjustment, has it."""
    adjustments: list = field(default_factory=list)
    closed_lines: dict = field(default_factory=dict)
    """By report and grain, each line as it stood when its last day was closed."""

    def changed_days(self, books):
        """A report that was not signed then may change, and one that was may not, whatever the contract says now."""
        return {
            day
            for day, signed in self.days.items()
            if day in books.closed and books.figures(day, signed.columns, signed.reports) != signed.figures
        }

    def awaits_a_late_line(self, books):
        """Whether a signed ticket has gone, and has come again in a line that is set aside as late."""
        signed = {record["ticket"] for day in self.changed_days(books) for record in self.days[day].records}
        gone = signed - {record["ticket"] for record in books.records("sales")}
        late = (row for row in books.sales if row.reason == "period_closed" and row.status == "open")
        return any(row.values["ticket"] in gone for row in late)

    def held_by_adjustments(self, books, days):
        """Whether an adjustment of these days is booked on a closed day besides them, or its month has others."""
        own = [one for one in self.adjustments if one.day in days]
        others = {one.day.replace(day=1) for one in self.adjustments if one.day not in days}
        return any(one.booked_on in books.closed - set(days) or one.day.replace(day=1) in others for one in own)

    def reopen(self, days):
        self.adjustments = [one for one in self.adjustments if one.day not in days]

    def close(self, books, days):
        self.reopen(days)
        self.days |= {day: _as_it_stands(books, day, books.signed_columns) for day in days}
        for name, report in books.entities["sales"].reports.items():
            stored = self.closed_lines.setdefault(name, {})
            periods = {books.period_of(report, day) for day in days} - {None}
            for period in periods:
                stored[period] = [line for line in self._worked_out(books, report) if line[0] == period]

    def adjust(self, books, booked_on):
        for day in sorted(self.changed_days(books)):
            now = _as_it_stands(books, day, self.days[day].columns, self.days[day].reports)
            self.adjustments.append(Adjustment(day, booked_on, self.days[day].records, now.records))
            self.days[day] = now

    def published(self, books, entity):
        """Return {report: its lines, each with its period's status}."""
        found = {}
        for name, report in books.entities[entity].reports.items():
            if entity != "sales" or books.period_of(report, None) is None:
                own = [(*line, "open") for line in lines(report, books.records(entity))]
            else:
                own = [
                    (*line, "open") for line in self._worked_out(books, report) if not books.is_closed(report, line[0])
                ]
                stored = self.closed_lines.get(name, {}).items()
                own += [(*line, "closed") for period, its in stored if books.is_closed(report, period) for line in its]
            found[name] = Counter(own)
        return found

    def _worked_out(self, books, report):
        """Gold's lines, with each sum's adjustments taken out of its own period and put in the one it is booked in."""
        found = {line[0]: list(line) for line in lines(report, books.records("sales"))}
        sums = [
            place
            for place, measure in enumerate(report.measures.values(), 1)
            if measure.text.startswith(("sum", "count"))
        ]
        for one in self.adjustments:
            for sign, records in ((-1, one.before), (1, one.after)):
                for line in lines(report, records):
                    for side, day in ((-1, one.day), (1, one.booked_on)):
                        period = books.period_of(report, day)
                        moved = found.setdefault(period, [period, *[None] * len(report.measures)])
                        for place in sums:
                            moved[place] = (moved[place] or 0) + side * sign * (line[place] or 0)
        return [comparable(line) for line in found.values()]


def _as_it_stands(books, day, columns, reports=()):
    reports = tuple({*reports, *books.signed_reports})
    records = [record for record in books.records("sales") if record["business_day"] == day]
    return SignedDay(columns, reports, records, books.figures(day, columns, reports))


def without_zeros(published):
    """A sum of nothing is NULL, and one of amounts that cancel is 0. An adjustment may give either, or no such line."""
    plain = (tuple(value or None for value in line) for line in Counter(published).elements())
    return Counter(line for line in plain if any(line[1:-1]))
