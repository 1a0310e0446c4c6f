"""The first sheet of close.xlsx: one printed page, to be signed."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cache, partial
from typing import Any

from rowledger.closing.contents import Contents
from rowledger.contracts.balance_keys import FIGURES
from rowledger.matching.render import adds_to_gap
from rowledger.output.sheets import Value, write_value
from rowledger.output.terminal import printable
from rowledger.output.wording import clipped, counted, decimal, listed, local, number
from rowledger.seals.lines import Layout, difference, total
from rowledger.status import reconciliation
from rowledger.status.signatures import as_acknowledged, details_in
from rowledger.warehouse.balances import MOVES
from rowledger.warehouse.matches import OPEN

_LABEL, _AMOUNT, _AMOUNTS = 36, 17, 4
"""The widths of the first column and of the others, and how many others there are."""
_MOST = 6
"""Of each list. The other sheets have all."""


@dataclass(frozen=True)
class _Line:
    style: str
    """title, heading, fact, step or total."""
    label: str
    cells: Sequence[Value] = ()


def add_summary(workbook: Any, contents: Contents) -> None:
    page = workbook.add_worksheet("Summary")
    page.set_paper(9)
    page.fit_to_pages(1, 1)
    page.hide_gridlines(2)
    page.set_margins(0.6, 0.6, 0.6, 0.6)
    page.set_column(0, 0, _LABEL)
    page.set_column(1, _AMOUNTS, _AMOUNT)
    looks: dict[str, dict[str, object]] = {
        "title": {"bold": True, "font_size": 16},
        "heading": {"bold": True, "bottom": 1, "valign": "bottom"},
        "total": {"bold": True},
    }

    @cache
    def style(kind: str, number_format: str = "@", **more: object) -> Any:
        return workbook.add_format({"num_format": number_format, "valign": "top"} | looks.get(kind, {}) | more)

    for row, line in enumerate(_lines(contents)):
        label = printable(line.label)
        if line.style == "title":
            page.set_row(row, 26)
            page.merge_range(row, 0, row, _AMOUNTS, "", style("title"))
            page.write_string(row, 0, label, style("title"))
        elif line.style == "fact":
            text = printable(clipped(" ".join(str(line.cells[0]).split()), 600))
            page.set_row(row, 15 * (max(len(text) // (_AMOUNT * _AMOUNTS), len(label) // _LABEL) + 1))
            page.write_string(row, 0, label, style("fact", text_wrap=True))
            page.merge_range(row, 1, row, _AMOUNTS, "", style("fact"))
            page.write_string(row, 1, text, style("fact", text_wrap=True))
        else:
            is_heading = line.style == "heading"
            page.set_row(row, 31 if is_heading else 15 * (len(label) // _LABEL + 1))
            page.write_string(
                row, 0, label, style(line.style, text_wrap=True, align="left", indent=int(line.style == "step"))
            )
            for column, value in enumerate([*line.cells, *[""] * (_AMOUNTS - len(line.cells)) * is_heading], 1):
                write_value(page, row, column, value, partial(style, line.style, align="right", text_wrap=True))


def _lines(contents: Contents) -> Iterator[_Line]:
    head, span = contents.last.head, contents.span
    records = sum(seal.head["days"][day]["records"] for seal, days in contents.pieces for day in days)
    files = sum(not one["replaced_by"] for one in contents.batches)
    yield _Line("title", f"Close of {head['entity']}, {span}")
    yield _Line("fact", "Business days", [f"{span.first} to {span.last}, in {head['time_zone']}"])
    yield _Line("fact", "Accepted", [f"{counted(records, 'record')}, from {counted(files, 'file')}"])
    yield _Line("fact", "Known to be complete by", [_completeness(contents)])
    measures = contents.bridge["measures"]
    for shown in (measures[start : start + _AMOUNTS] for start in range(0, min(len(measures), 2 * _AMOUNTS), _AMOUNTS)):
        yield _Line("heading", "From the source to the figures", [name.replace("_", " ") for name in shown])
        for step in contents.bridge["steps"]:
            yield _Line(
                "total" if step["is_total"] else "step",
                step["label"],
                [decimal(step["amounts"].get(name)) for name in shown],
            )
    notes = [*contents.bridge["notes"], *["The sheet Bridge has further measures."] * (len(measures) > 2 * _AMOUNTS)]
    yield from (_Line("fact", "Note", [note]) for note in [*notes[:_MOST], *_not_adjusted(contents)])
    yield from _restated(contents)
    for name in contents.balances:
        yield from _balance(contents, name)
    for name in contents.matches:
        yield from (_reconciliation if contents.reconciliations.get(name) else _match)(contents, name)
    yield from _signed(contents)


def _completeness(contents: Contents) -> str:
    closes = {row["business_day"]: details_in(row) for row in contents.decisions if row["decision"] == "close"}.values()
    compared = "; ".join(sorted({one.get("compared", "") for one in closes} - {""}))
    if not (ways := {one.get("complete_by", "declaration") for one in closes}) or "declaration" in ways:
        return "the signer's declaration"
    return listed(sorted(way.replace("_", " ") for way in ways)) + f" in {compared}" * bool(compared)


def _not_adjusted(contents: Contents) -> Iterator[str]:
    if any(contents.rows("adjustments")) or any(contents.booked.values()):
        layouts = {name: Layout.of(terms) for name, terms in contents.reports.items()}
        if fixed := [f"{name}.{one}" for name, its in layouts.items() for one in its.measures if one not in its.sums]:
            yield f"These take no adjustment, since they are no sums or counts: {listed(fixed, 12)}."
    if still_open := contents.last.head["open_reports"]:
        yield f"These reports read a column that is not signed, and are not in this pack: {listed(still_open, 12)}."


def _restated(contents: Contents) -> Iterator[_Line]:
    totals = [row for row in contents.restatements if row["of"] == "total"]
    if latest := [row for row in totals if row["decided_at"] == totals[-1]["decided_at"]]:
        yield _Line("heading", f"Restated: {latest[0]['line']}", ["before", "after", "change"])
        for row in latest[:_MOST]:
            yield _Line(
                "step",
                row["figure"],
                [decimal(row["before"]), decimal(row["after"]), difference(row["before"], row["after"])],
            )


def _balance(contents: Contents, name: str) -> Iterator[_Line]:
    """All accounts together, in the last period."""
    if periods := contents.balances[name]["periods"]:
        period = max(periods, key=periods.get)
        lines = [row for row in contents.balance_rows("balances", name) if row["business_period"] == period]
        yield _Line("heading", f"{name}, {period}: {counted(len(lines), 'account')}", ["amount"])
        for figure in FIGURES:
            style = "step" if figure in MOVES else "total"
            yield _Line(style, figure.title(), [decimal(total(row[figure] for row in lines) or 0)])
    if breaks := Counter(row["_settled"] for row in contents.rows(f"breaks/{name}")):
        yield _Line("fact", f"Breaks of {name}", [listed([f"{count:,} {how}" for how, count in breaks.items()])])


def _reconciliation(contents: Contents, name: str) -> Iterator[_Line]:
    """At the end of the last period."""
    statement = max(contents.reconciliations[name].values(), key=lambda one: one["last_day"])
    yield _Line("heading", f"{name} at the end of {statement['period']}", ["records", "amount"])
    for step in reconciliation.steps(statement, contents.matches[name]["entity"]):
        yield _Line("total" if step.is_total else "step", step.label, [step.records, step.amount])


def _match(contents: Contents, name: str) -> Iterator[_Line]:
    """Of days that complete no period."""
    items: dict[str, set[str | None]] = {}
    gaps: dict[str, Decimal] = defaultdict(Decimal)
    for row in contents.matched(name):
        kind = (row["settled"] or "open") if row["status"] in OPEN else (row["status"] or "").replace("_", " ")
        items.setdefault(kind, set()).add(row["item"])
        gaps[kind] += adds_to_gap(row["side"] or "", row["amount"]) or 0
    sides = contents.matches[name]["entity"]
    yield _Line("heading", f"{name}: {sides['own']} less {sides['theirs']}", ["items", "difference"])
    yield from (_Line("step", kind, [len(items[kind]), gaps[kind]]) for kind in sorted(items))


def _signed(contents: Contents) -> Iterator[_Line]:
    zone, latest = contents.last.head["time_zone"], contents.signatures[-_MOST:]
    yield _Line("heading", "Signatures")
    if earlier := len(contents.signatures) - len(latest):
        yield _Line("fact", "Earlier", [f"{number(earlier)} more are on the sheet Decisions."])
    for one in latest:
        days = "" if one["days"] == f"{contents.span.first} to {contents.span.last}" else f", {one['days']}"
        yield _Line(
            "fact",
            f"{one['kind'].title()}{days}",
            [f"{one['decided_by']}, {local(one['decided_at'], zone)}: {one['note']}"],
        )
        yield from (
            _Line("fact", "    In spite of", [as_acknowledged(it)]) for it in one.get("acknowledged", [])[:_MOST]
        )
        if one["approved_by"]:
            yield _Line("fact", "    Approved", [f"{one['approved_by']}, {local(one['approved_at'], zone)}"])
    seals = [seal.id for seal, _ in contents.pieces]
    yield _Line("fact", "Seal", [seals[0] if len(seals) == 1 else listed([name[:12] for name in seals], 5)])
    yield _Line("fact", "To check this pack", ["rowledger verify FILE.zip --digest DIGEST"])
    yield from (_Line("fact", "", [""]), _Line("heading", "Signature and date"))
