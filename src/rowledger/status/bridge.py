"""The bridge from the source's total to the published figure, in words."""

from decimal import Decimal

from rowledger import Json
from rowledger.output.wording import counted, listed, number
from rowledger.warehouse.bridge import Bridge

LABELS = {
    "source_total": "The source's total",
    "never_arrived": "never arrived",
    "sent_besides": "duplicates and excluded lines",
    "wrong_in_files": "missing or wrong in the files",
    "in_files": "The lines as they came",
    "repaired": "repaired",
    "replaced": "replaced by a later line",
    "waived": "waived",
    "held": "still held in quarantine",
    "accepted": "Accepted",
    "booked_out": "booked in a later period",
    "booked_in": "adjustments of closed periods",
    "rounding": "rounded in the report's lines",
    "not_published": "not published",
    "published": "Published",
}
_TOTALS = ("source_total", "in_files", "accepted", "published")
_SHOWN_AT_0 = ("never_arrived", "repaired", "waived", "held")


def as_json(bridge: Bridge) -> Json:
    excluded = sorted({step for steps in bridge.steps.values() for step in steps if step.startswith("excluded:")})
    shown = {}
    for step in [*list(LABELS)[:5], *excluded, *list(LABELS)[5:]]:
        amounts = {name: steps[step] for name, steps in bridge.steps.items() if step in steps}
        if any(amounts.values()) or (amounts and step in _TOTALS + _SHOWN_AT_0):
            shown[step] = amounts
    if shown.get("accepted") == shown.get("published") and shown.keys().isdisjoint(["booked_out", "booked_in"]):
        shown.pop("accepted", None)
    notes = [
        f"{counted(count, 'line has', 'lines have')} no amount for {name}, which is taken as 0."
        for name, count in bridge.sums.blanks.items()
        if count and name in bridge.steps
    ]
    notes += [
        f"{name} takes every {listed(units)} together here. That checks the figures, and is no amount."
        for name, units in bridge.units.items()
        if name in bridge.steps
    ]
    if bridge.sums.undated_lines:
        have = counted(
            bridge.sums.undated_lines, "quarantined line of its files has", "quarantined lines of its files have"
        )
        sums = listed([f"{name} {_in_prose(amount)}" for name, amount in bridge.sums.undated.items()])
        notes.append(f"{have} no business day, and so no place above{f': {sums}' * bool(sums)}.")
    return {
        "period": bridge.period,
        "measures": list(bridge.steps),
        "notes": notes,
        "steps": [
            {
                "step": step,
                "label": LABELS.get(step) or step.replace(":", " as "),
                "is_total": step in _TOTALS,
                "amounts": {name: f"{amount or abs(amount):f}" for name, amount in amounts.items()},
            }
            for step, amounts in shown.items()
        ],
    }


def _in_prose(amount: Decimal) -> str:
    """To six places at most, so that a float's noise does not show."""
    return number(min(f"{amount:f}", f"{amount:.6f}", key=len))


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
