"""A published report as the page shows it, and packed for templates/reports.js, which filters and adds it up."""

import base64
import gzip
import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal, localcontext
from functools import cached_property

from markupsafe import Markup

from rowledger import Json
from rowledger.dashboard.names import spelt
from rowledger.output.sheets import csv_cell
from rowledger.output.terminal import printable
from rowledger.output.wording import decimal, shown
from rowledger.warehouse.dashboard_reports import ALWAYS_WHOLE, PERIOD, ROWS, STATUS, Published, Table
from rowledger.warehouse.sql_type import TEXT

_FLOAT_DIGITS, _MOST_PLACES = 15, 6


@dataclass(frozen=True)
class ShownReport:
    report: Published

    @cached_property
    def amounts(self) -> list[str]:
        """A number in the grain is an id or a year, and is shown as it is."""
        return [name for name, kind in self.report.types.items() if kind.is_number and name not in self.report.grain]

    @cached_property
    def units(self) -> list[str]:
        """The columns that have several currencies or units. Each gets a total of its own."""
        sums = self.report.by_period
        return [name for name in self.report.units if not sums or len({*sums[name]}) > 1]

    @cached_property
    def places(self) -> dict[str, int]:
        """Of each float or quotient: all of them if its values end soon, else two, or three digits that count."""
        found = {}
        for name in self.report.inexact:
            values = sorted(abs(value) for value in map(decimal, self.report.rows[name]) if value)
            needed = max(
                (len(f"{value:.{_MOST_PLACES}f}".rstrip("0").partition(".")[2]) for value in values), default=0
            )
            usual = values[len(values) // 2].adjusted() if values else 0
            found[name] = max(needed, 2) if needed <= 4 and usual > -4 else max(2, 2 - usual)
        return found

    def cell(self, name: str, value: str | None) -> str:
        if name in self.amounts:
            return spelt(self._amount(name, value), self.places.get(name))
        if not value:
            return "(empty)" * (name in (*self.report.grain, PERIOD))
        return shown(self.report.types.get(name, TEXT).plain(value))

    def first_rows(self, most: int) -> list[Json]:
        return _rows({name: texts[:most] for name, texts in self.report.rows.items()})

    def totals(self, *, by_period: bool) -> list[Json]:
        """Of the whole report, for each unit. `closed` counts the closed rows."""
        keys, groups = [PERIOD] * by_period + self.units, dict[tuple[str | None, ...], list[Json]]()
        rows = _rows(self.report.by_period)
        periods = {name: place for place, name in enumerate(dict.fromkeys(row[PERIOD] for row in rows))}
        rows.sort(key=lambda row: (periods[row[PERIOD]] * by_period, [row[name] or "" for name in self.units]))
        for row in rows:
            groups.setdefault(tuple(row[name] for name in keys), []).append(row)
        return [
            dict(zip(keys, key, strict=True))
            | {name: _sum(self._amount(name, row[name]) for row in own) for name in self.report.sums}
            | {ROWS: sum(int(row[ROWS]) for row in own)}
            | {"_closed": sum(int(row[ROWS]) for row in own if row[STATUS] == "closed")}
            for key, own in groups.items()
        ]

    def packed(self, most_bytes: int) -> Markup:
        """All rows if they fit. Otherwise the latest, and those sums of the whole report that are no longer."""
        most = len(self.report.rows[STATUS])
        while len(text := self._pack(most)) > most_bytes and most > ALWAYS_WHOLE:
            most = max(ALWAYS_WHOLE, int(most * min(0.7, most_bytes / len(text))))
        return Markup(text)

    def _pack(self, most: int) -> str:
        """A column that is no amount lists its `values`, each as shown and as in CSV. The tables hold their places."""
        report = self.report
        sums = [one for one in report.summaries if len(one[ROWS]) <= most < report.count]
        tables = [{name: texts[:most] for name, texts in report.rows.items()}, *filter(None, [report.by_period]), *sums]
        columns: list[Json] = []
        coded: list[Json] = [{ROWS: [int(text or 0) for text in one[ROWS]]} if ROWS in one else {} for one in tables]
        for name in [*report.types, PERIOD, STATUS]:
            having = [(one[name], codes) for one, codes in zip(tables, coded, strict=True) if name in one]
            column: Json = {"name": name, "isSum": name in report.sums, "isUnit": name in self.units}
            if name in self.amounts:
                column["places"] = self.places.get(name)
                for texts, codes in having:
                    codes[name] = [self._amount(name, text) for text in texts]
            else:
                values = {text: None for texts, _ in having for text in texts}
                places, kind = {text: place for place, text in enumerate(values)}, report.types.get(name, TEXT)
                column["values"] = [[printable(self.cell(name, text)), csv_cell(kind.cell(text))] for text in values]
                for texts, codes in having:
                    codes[name] = [places[text] for text in texts]
            columns.append(column)
        data = {"name": report.name, "count": report.count, "columns": columns, "rows": coded[0], "sums": coded[1:]}
        return base64.b64encode(gzip.compress(json.dumps(data, separators=(",", ":")).encode(), 6, mtime=0)).decode()

    def _amount(self, name: str, text: str | None) -> str | None:
        """With no exponent. A float's digits past the fifteenth are noise."""
        if (amount := decimal(text)) is None:
            return None
        if self.report.types[name].family == "float":
            amount = Decimal(f"{amount:.{_FLOAT_DIGITS}g}").normalize()
        return f"{amount:f}"


def pack_all(reports: Sequence[ShownReport], most_bytes: int) -> dict[str, Markup]:
    """The short ones come first, and leave what they do not need to the long ones."""
    packed, waiting = {}, sorted((one for one in reports if one.report.count), key=lambda one: -one.report.count)
    while waiting:
        share = most_bytes // len(waiting)
        shortest = waiting.pop()
        packed[shortest.report.name] = text = shortest.packed(share)
        most_bytes = max(most_bytes - len(text), 0)
    return packed


def _rows(table: Table) -> list[Json]:
    return [dict(zip(table, row, strict=True)) for row in zip(*table.values(), strict=True)]


def _sum(texts: Iterable[str | None]) -> str | None:
    with localcontext(prec=400):
        amounts = [Decimal(text) for text in texts if text]
        return f"{sum(amounts):f}" if amounts else None
