"""Balances and their breaks in the terminal, and breaks as a sheet."""

from collections.abc import Sequence

from rowledger import Json
from rowledger.contracts.balance_keys import FIGURES
from rowledger.output.screen import QUIET, Screen, text
from rowledger.output.sheets import Sheet, Value
from rowledger.output.wording import counted, decimal, number, place, shown
from rowledger.warehouse.sql_type import DATE

_MOST_ROWS = 12
_AMOUNTS = ["expected", "stated", "difference"]


def show_balance(screen: Screen, balance: Json, period: str | None) -> None:
    name, periods = balance["name"], balance["periods"]
    screen.heading(f"The balance {name}" + ("" if balance["published"] else " (not published)"))
    screen.line(balance["summary"], indent=4)
    if not (chosen := [one for one in periods if one["business_period"] == period] if period else periods):
        return
    rows = (
        [one["business_period"], one["period_status"], *(number(one[key]) for key in ("accounts", *FIGURES))]
        for one in chosen[-_MOST_ROWS:]
    )
    screen.table(["period", "", "accounts", *FIGURES], rows, right=["accounts", *FIGURES])
    if balance["by"] and chosen[-1] == periods[-1]:
        lines = balance["accounts"][:_MOST_ROWS]
        rows = ([*(shown(one[key]) for key in balance["by"]), *(number(one[key]) for key in FIGURES)] for one in lines)
        screen.line()
        screen.line(
            f"{periods[-1]['business_period']}, {len(lines)} of {periods[-1]['accounts']:,} accounts:", indent=4
        )
        screen.table([*balance["by"], *FIGURES], rows, right=FIGURES)
    show_breaks(screen, balance["by"], balance["breaks"][:_MOST_ROWS])
    screen.line(text(f"For all lines: rowledger export {name} -o {name}.xlsx", QUIET), indent=4)
    if balance["breaks"]:
        screen.line(text(f"For all breaks: rowledger breaks {name} --all", QUIET), indent=4)


def show_breaks(screen: Screen, by: Sequence[str], breaks: Sequence[Json]) -> None:
    rows = [
        [
            *map(shown, one["account"].values()),
            *(one["since"] or "", one["business_day"], one["raw_row_id"]),
            *(number(one[key]) for key in _AMOUNTS),
            remark(one),
        ]
        for one in breaks
    ]
    if rows:
        screen.line()
        screen.table([*by, "since", "break on", "stated by", *_AMOUNTS, ""], rows, right=_AMOUNTS)


def remark(found: Json) -> str:
    """How a break is settled, or else whether quarantined lines would explain it."""
    if found["settled"]:
        return f"waived by {found['decided_by']}: {found['note']}" if found["decided_by"] else "acknowledged at a close"
    held = counted(found["held"], "quarantined line")
    if found["explained_by"]:
        return f"{held if found['explained_by'] == 'all' else 'quarantined ' + found['explained_by']} would explain it"
    return f"{held} may be part of it" * bool(found["held"])


def breaks_sheet(name: str, by: Sequence[str], breaks: Sequence[Json]) -> Sheet:
    def cells(one: Json) -> list[Value]:
        days = (DATE.cell(one[key]) for key in ("since", "business_day"))
        amounts = (decimal(one[key]) for key in _AMOUNTS)
        return [*one["account"].values(), *days, one["raw_row_id"], place(one), *amounts, remark(one)]

    return Sheet(name, [*by, "since", "business_day", "raw_row_id", "where", *_AMOUNTS, "remark"], map(cells, breaks))
