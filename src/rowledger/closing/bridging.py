"""The bridge of a close: from the sums that the warehouse gives or, for several seals, from those that they hold."""

from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal, localcontext

from rowledger import Json
from rowledger.seals.format import Row, Table
from rowledger.seals.lines import Piece, total
from rowledger.status import bridge
from rowledger.warehouse.bridge import STATED, Amounts, Bridge, Sums

_BLANKS, _UNDATED, _UNDATED_LINES = "blanks", "undated", "undated_lines"


def sealed_bridge(
    period: str,
    sums: Sums,
    measures: Mapping[str, Json],
    lines: Mapping[str, Sequence[Row]],
    booked: Mapping[str, Sequence[Row]],
) -> Json:
    """`measures` are as in a seal's head. `lines` and `booked` have each report's lines and adjustments."""
    found = Bridge(period, sums, units={name: terms["units"] for name, terms in measures.items() if "units" in terms})
    with localcontext(prec=80):
        for name, terms in measures.items():
            found.add(name)
            if (report := terms["report"]) in lines:
                moved, published = (total(row.get(terms["name"]) for row in rows[report]) for rows in (booked, lines))
                amount = None if terms["rounds"] else Decimal(published or 0)
                found.end(name, {"booked_in": Decimal(moved or 0)}, amount)
    return bridge.as_json(found)


def steady(sums: dict[str, Sums], measures: Mapping[str, Json]) -> dict[str, Sums]:
    """The last digits of a float's sum change from run to run, so it keeps twelve."""
    with localcontext(prec=12):
        for amounts in (amounts for one in sums.values() for amounts in (*one.parts.values(), one.undated)):
            amounts.update({name: +amount for name, amount in amounts.items() if measures[name]["rounds"]})
    return sums


def bridge_table(found: Json) -> Table:
    steps = [{"_step": step["step"], "_label": step["label"], **step["amounts"]} for step in found["steps"]]
    return Table.of(["_step", "_label", *found["measures"]], steps)


def day_sums_table(sums: Mapping[str, Sums], days: Sequence[str]) -> Table:
    def rows() -> Iterator[tuple[str | None, list[object]]]:
        for period, own in sorted(sums.items()):
            counts: Json = {_BLANKS: own.blanks, _UNDATED: own.undated, _UNDATED_LINES: {"": own.undated_lines}}
            for part, amounts in sorted((own.parts | counts).items()):
                for name, amount in amounts.items():
                    if amount or part == STATED:
                        yield period if period in days else None, [period, part, name, f"{Decimal(amount):f}"]

    return Table(["period", "part", "measure", "amount"], rows())


def merged_sums(pieces: Sequence[Piece], period: str, undated_lines: int) -> Sums:
    """The source's total is the period's as the last seal knew it, or else that of its days if all seals had them."""
    found, has_days = Sums(undated_lines=undated_lines), []
    whole, undated = Amounts(), dict[str | None, Amounts]()
    with localcontext(prec=80):
        for seal, days in pieces:
            rows = list(seal.rows("day_sums", days))
            has_days.append(not rows or any(row["part"] == STATED and row["_day"] for row in rows))
            for row in rows:
                part, name, amount = row["part"] or "", row["measure"] or "", Decimal(row["amount"] or 0)
                if not row["_day"]:
                    whole |= {name: amount} if row["period"] == period else {}
                elif part in (_UNDATED, _UNDATED_LINES):
                    undated.setdefault(row["_day"], {})[name] = amount
                elif part == _BLANKS:
                    found.blanks[name] += int(amount)
                else:
                    amounts = found.parts.setdefault(part, {})
                    amounts[name] = amounts.get(name, 0) + amount
    found.parts[STATED] = whole or (found.parts.get(STATED, {}) if all(has_days) else {})
    # A line with no day stands under every day that its file feeds, so only a day that has them all gives their sum.
    with_all = (amounts for amounts in undated.values() if amounts.pop("", 0) == undated_lines)
    found.undated = next(with_all, {})
    return found
