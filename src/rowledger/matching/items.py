"""The open items of a match, to work through."""

from dataclasses import dataclass

from rowledger.matching.matched import OPEN, Matched
from rowledger.screen import QUIET, Screen, text
from rowledger.sheets import Sheet, typed
from rowledger.terminal import counted
from rowledger.wording import Json, clipped, instant, number, pairs

NEXT_STEP = {
    "differs": "The amounts differ. Correct the side that is wrong, or waive the difference.",
    "ambiguous": "More than one record could be meant. Pair the right two.",
    "counterpart_held": "Its counterpart is in quarantine. Repair that one.",
    "unmatched": "The other side has nothing like it. Find or load its counterpart, or waive it.",
}


@dataclass(frozen=True)
class OpenItems:
    match: Json
    count: int
    """How many items were chosen, whatever the limit."""
    types: dict[str, dict[str, str]]
    """For each side, the columns that help to find a record: its key, and what the passes compare."""
    records: list[Json]


def read_items(matched: Matched, *, status: str | None, waived: bool, limit: int | None) -> OpenItems:
    warehouse, match = matched.warehouse, matched.match
    chosen = f"_status in ({warehouse.literals([status] if status else OPEN)})"
    chosen += "" if waived else " and _settled is distinct from 'waived'"
    types = {side: {name: match["types"][side][name] for name in _shown(matched, side)} for side in match["entity"]}
    values = [
        f"{side}_records.{warehouse.quote(name)} as {warehouse.quote(f'{side}.{name}')}"
        for side, names in types.items()
        for name in names
    ]
    joins = [
        f"left join {warehouse.relation(f'silver_{entity}')} as {side}_records "
        f"on matched._side = '{side}' and matched.raw_row_id = {side}_records.raw_row_id"
        for side, entity in match["entity"].items()
    ]
    rows = warehouse.rows(f"""
        with chosen as (
            select
                _item, count(*) over () as _all,
                row_number() over (order by min(business_day) nulls last, _item) as _number
            from {matched.relation} where {chosen} group by _item
        )
        select
            _number, _all, _status, _side, matched.raw_row_id, cast(matched.business_day as string) as _day,
            _amount, _difference, _pass, _settled, {", ".join(values)}
        from {matched.relation} as matched
        inner join chosen on matched._item = chosen._item
        {" ".join(joins)}
        {f"where _number <= {limit}" if limit else ""}
        order by _number, _side, matched.raw_row_id
    """)
    return OpenItems(match, rows[0]["_all"] if rows else 0, types, [_record(match, types, row) for row in rows])


def _shown(matched: Matched, side: str) -> list[str]:
    names = list(matched.warehouse.contract(matched.match["entity"][side])["key"])
    for one in matched.match["passes"]:
        names += [
            *(one["by"] if side == "own" else one["by"].values()),
            *([one["window"][side]] if one["window"] else []),
        ]
    return list(dict.fromkeys(names))


def _record(match: Json, types: dict[str, dict[str, str]], row: Json) -> Json:
    side = row["_side"]
    return {
        "item": row["_number"],
        "status": row["_status"],
        "side": side,
        "entity": match["entity"][side],
        "raw_row_id": row["raw_row_id"],
        "business_day": row["_day"],
        **{name: None if row[f"_{name}"] is None else str(row[f"_{name}"]) for name in ("amount", "difference")},
        "pass": row["_pass"],
        "settled": row["_settled"],
        "values": {
            name: instant(row[f"{side}.{name}"]) if kind.startswith("timestamp") else row[f"{side}.{name}"]
            for name, kind in types[side].items()
        },
    }


def as_sheet(items: OpenItems) -> Sheet:
    """`adds_to_gap` can be summed: a pair's difference would count twice."""
    columns = [(side, name) for side, names in items.types.items() for name in names]
    headers = ["item", "status", "entity", "raw_row_id", "business_day", "amount", "adds_to_gap", "pass", "settled"]
    headers += [*(f"{items.match['entity'][side]}.{name}" for side, name in columns), "what_to_do"]
    rows = (
        [
            *(record[name] for name in ("item", "status", "entity", "raw_row_id")),
            typed(record["business_day"], "date"),
            typed(record["amount"], "decimal"),
            typed(record["amount"] if record["side"] == "own" else _negated(record["amount"]), "decimal"),
            record["pass"],
            record["settled"],
            *(typed(record["values"][name], "text") if side == record["side"] else None for side, name in columns),
            NEXT_STEP[record["status"]],
        ]
        for record in items.records
    )
    return Sheet(items.match["name"], headers, rows)


def _negated(amount: str | None) -> str | None:
    return amount if not amount or not amount.strip("0.") else amount[1:] if amount[0] == "-" else f"-{amount}"


def show_items(items: OpenItems, screen: Screen) -> None:
    name, shown = items.match["name"], items.records[-1]["item"] if items.records else 0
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
