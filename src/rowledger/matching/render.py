"""The open items of a match, to work through."""

from collections.abc import Sequence
from decimal import Decimal

from rowledger.output.screen import QUIET, Screen, text
from rowledger.output.sheets import Sheet
from rowledger.output.wording import clipped, counted, decimal, listed, number, pairs
from rowledger.warehouse.matches import OpenItems, Record
from rowledger.warehouse.sql_type import DATE, TEXT

NEXT_STEP = {
    "differs": "The amounts differ. Correct the side that is wrong, or waive the difference.",
    "ambiguous": "More than one record could be meant. Pair the right two.",
    "counterpart_held": "Its counterpart is in quarantine. Repair that one.",
    "unmatched": "The other side has nothing like it. Find or load its counterpart, or waive it.",
}


def describe_item(item: Sequence[Record]) -> str:
    first = item[0]
    how = f" by {number(first.difference)}" if first.status in ("differs", "within_tolerance") else ""
    how = ", since an amount is empty" if first.match_id and any(one.amount is None for one in item) else how
    settled = {"waived": ", waived", "carried": ", carried forward"}.get(first.settled or "", "")
    amount = "" if first.match_id else f" ({'no amount' if first.amount is None else number(first.amount)})"
    return f"{listed(list(map(str, item)), 6)}{amount}: {first.status}{how}{settled}."


def adds_to_gap(side: str, amount: str | None) -> Decimal | None:
    """Unlike a pair's difference, which both its records show, this can be summed."""
    value = decimal(amount)
    return value.copy_negate() if value and side != "own" else value


def as_sheet(items: OpenItems) -> Sheet:
    headers = ["item", "status", "entity", "raw_row_id", "business_day", "amount", "adds_to_gap", "pass", "settled"]
    headers += [*map(".".join, items.columns), "what_to_do"]
    rows = (
        [
            *(record[name] for name in ("item", "status", "entity", "raw_row_id")),
            DATE.cell(record["business_day"]),
            decimal(record["amount"]),
            adds_to_gap(record["side"], record["amount"]),
            record["pass"],
            record["settled"],
            *(TEXT.cell(record["values"][name]) if of == record["entity"] else None for of, name in items.columns),
            NEXT_STEP[record["status"]],
        ]
        for record in items.records
    )
    return Sheet(items.match, headers, rows)


def show_items(items: OpenItems, screen: Screen) -> None:
    name, shown = items.match, items.records[-1]["item"] if items.records else 0
    screen.line(text(f"{name}: {counted(items.count, 'open item')}", "bold"))
    if not items.records:
        return
    screen.line()
    rows = (
        [
            str(record["item"]),
            record["status"] + (f" ({record['settled']})" if record["settled"] else ""),
            record["entity"],
            record["raw_row_id"],
            record["business_day"] or "",
            *("" if record[figure] is None else number(record[figure]) for figure in ("amount", "difference")),
            clipped(pairs(record["values"]), 200),
        ]
        for record in items.records
    )
    numbers = ["amount", "difference"]
    screen.table(["item", "status", "entity", "raw_row_id", "day", *numbers, "values"], rows, right=numbers)
    screen.line()
    if items.count > shown:
        screen.line(f"These are the {shown:,} oldest. For all: rowledger match {name} -o items.xlsx", indent=2)
    for hint in (
        "To see why: rowledger explain ENTITY ID",
        f"To pair two: rowledger pair {name} ID ID --note WHY",
        f"To accept one as it is: rowledger waive ENTITY ID --match {name} --note WHY",
    ):
        screen.line(text(hint, QUIET), indent=2)
