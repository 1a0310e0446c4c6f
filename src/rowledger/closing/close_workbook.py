"""close.xlsx: a pack for people."""

import io
import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from rowledger import Json
from rowledger.closing.balances import BREAK
from rowledger.closing.contents import Contents
from rowledger.closing.summary_sheet import add_summary
from rowledger.contracts.balance_keys import FIGURES
from rowledger.matching.render import adds_to_gap
from rowledger.output.sheets import Sheet, Value, add_sheet, new_workbook
from rowledger.output.wording import decimal, local
from rowledger.seals.format import Row
from rowledger.seals.lines import Layout, comparable, difference
from rowledger.status.signatures import details_in
from rowledger.warehouse.matches import OPEN
from rowledger.warehouse.sql_type import DATE, SqlType

_MOST_ROWS = 20_000
_SIGNED = ["By", "When", "Approved by", "Why"]


def write_close_workbook(contents: Contents) -> bytes:
    sheets = [_bridge(contents.bridge), *(_report(contents, name) for name in contents.reports)]
    sheets += [_adjustments(contents), _restatements(contents), _left_out(contents), _decisions(contents)]
    sheets += [sheet for name in contents.balances for sheet in _balance(contents, name)]
    sheets += [_open_items(contents, name) for name in contents.matches]
    sheets += [*(_rolled_forward(contents, name) for name in contents.reconciliations), *_files(contents)]
    with new_workbook(file := io.BytesIO()) as workbook:
        add_summary(workbook, contents)
        for sheet in (sheet for sheet in sheets if sheet.rows):
            add_sheet(workbook, sheet)
    return file.getvalue()


def _cut(title: str, headers: Sequence[str], rows: Iterable[Sequence[Value]]) -> Sheet:
    first = list(islice(rows, _MOST_ROWS + 1))
    note = [[f"This sheet is cut after {_MOST_ROWS:,} rows. The CSV files of the pack have them all."]]
    return Sheet(title, headers, [*first[:_MOST_ROWS], *note * (len(first) > _MOST_ROWS)])


def _signed(contents: Contents, row: Json) -> list[Value]:
    return [
        row["decided_by"],
        local(row["decided_at"], contents.last.head["time_zone"]),
        row["approved_by"],
        row["note"],
    ]


def _bridge(bridge: Json) -> Sheet:
    rows = [
        [
            "    " * (not step["is_total"]) + step["label"],
            *(decimal(step["amounts"].get(name)) for name in bridge["measures"]),
        ]
        for step in bridge["steps"]
    ]
    return Sheet("Bridge", ["Step", *bridge["measures"]], [*rows, *([note] for note in bridge["notes"])])


def _report(contents: Contents, name: str) -> Sheet:
    layout = Layout.of(contents.reports[name])
    types = {column: SqlType(family, family) for column, family in layout.families.items()}
    return _cut(
        name, layout.columns, ([types[one].cell(line[one]) for one in layout.columns] for line in contents.lines[name])
    )


def _figures(before: str | None, after: str | None, is_number: bool = True) -> list[Value]:
    moved = difference(before, after) if is_number else None
    return [before, after, None] if moved is None else [decimal(before), decimal(after), moved]


def _adjustments(contents: Contents) -> Sheet:
    """A row for each signed value that has changed."""
    head, records = contents.last.head, dict[tuple[str | None, ...], dict[str | None, Row]]()
    for row in contents.rows("adjustments"):
        records.setdefault((row["_booked_on"], row["_adjusts"], row["_record"], row["_seal"]), {})[row["_sign"]] = row
    made = {details_in(row).get("seal"): row for row in contents.decisions if row["decision"] == "adjust"}
    signed = [
        name for name in head["columns"] if name in head["tables"]["adjustments"]["signed"] and name not in head["key"]
    ]

    def rows() -> Iterator[list[Value]]:
        for (booked_on, period, record, seal), sides in records.items():
            before, after = sides.get("-1", {}), sides.get("1", {})
            how = "changed" if before and after else "added" if after else "removed"
            for name in (name for name in signed if comparable(before.get(name)) != comparable(after.get(name))):
                figures = _figures(before.get(name), after.get(name), head["columns"][name] != "text")
                yield [DATE.cell(booked_on), period, record, how, name, *figures, *_signed(contents, made[seal])]

    return _cut(
        "Adjustments", ["Booked on", "Of", "Record", "Was", "Value", "Before", "After", "Change", *_SIGNED], rows()
    )


def _restatements(contents: Contents) -> Sheet:
    order, kinds = ["total", "line", "day", "record"], contents.last.head["columns"]
    # Each day's totals say nothing new where the lines are listed.
    with_lines = {one["decided_at"] for one in contents.restatements if one["of"] == "line"}
    shown = (one for one in contents.restatements if one["of"] != "day" or one["decided_at"] not in with_lines)
    rows = (
        [
            *(DATE.cell(one["business_day"]), one["line"], one["figure"]),
            *_figures(one["before"], one["after"], one["of"] != "record" or kinds.get(one["figure"], "text") != "text"),
            *_signed(contents, one),
        ]
        for one in sorted(shown, key=lambda one: (one["decided_at"].removesuffix("Z"), order.index(one["of"])))
    )
    return _cut("Restatements", ["Day", "Line", "Figure", "Before", "After", "Change", *_SIGNED], rows)


def _left_out(contents: Contents) -> Sheet:
    lines = [(row, json.loads(row["values"] or "{}")) for row in contents.rows("left_out")]
    columns = list(dict.fromkeys(name for _, values in lines for name in values))
    texts = ["raw_text"] * any(row["raw_text"] for row, _ in lines)
    rows = (
        [*map(row.get, ("raw_row_id", "source", "status", "wrong")), *map(values.get, columns), *map(row.get, texts)]
        for row, values in lines
    )
    return _cut("Left out", ["Line", "Where", "Status", "What is wrong", *columns, *["Its text"] * len(texts)], rows)


def _decisions(contents: Contents) -> Sheet:
    """Those on the lines of replaced files are in decisions.csv alone: what still holds of them was carried over."""
    replaced = {one["batch_id"] for one in contents.batches if one["replaced_by"]}

    def values(given: Json) -> str:
        return "; ".join(f"{name}: {text or '(empty)'}" for name, text in given.items())

    rows: list[list[Value]] = [
        [
            *(
                one["decision"],
                one["record"] or ("" if one["raw_row_id"] else "The whole file"),
                one["source"],
                one["reason"],
            ),
            values(json.loads(one["before"] or "{}")),
            values(details_in(one)) if one["decision"] == "repair" else None,
            *_signed(contents, one),
        ]
        for one in contents.decisions
        if not one["business_day"] and (one["raw_row_id"] or "").partition("-")[0] not in replaced
        if one["raw_row_id"] or one["batch_id"] not in replaced
    ]
    rows += [[one["kind"], one["days"], None, None, None, None, *_signed(contents, one)] for one in contents.signatures]
    return _cut("Decisions", ["Decision", "Record", "Where", "Held as", "Old values", "New values", *_SIGNED], rows)


def _files(contents: Contents) -> list[Sheet]:
    names = {one["batch_id"]: one["source_file"] for one in contents.batches}
    swaps = {
        row["batch_id"]: row for row in contents.decisions if row["decision"] == "withdraw" and not row["raw_row_id"]
    }
    counting, replaced = [], []
    for one in contents.batches:
        lines, arrived = int(one["deliveries"] or 0), local(one["arrived_at"] or "", contents.last.head["time_zone"])
        row: list[Value] = [one["source_file"], arrived, lines, lines - int(one["of_other_days"] or 0), one["batch_id"]]
        if successor := one["replaced_by"]:
            replaced.append([*row, names.get(successor, successor), *_signed(contents, swaps[one["batch_id"]])])
        else:
            counting.append(row)
    headers = ["File", "Arrived", "Lines", "Of this period", "Batch"]
    return [_cut("Files", headers, counting), _cut("Replaced files", [*headers, "Replaced by", *_SIGNED], replaced)]


def _open_items(contents: Contents, name: str) -> Sheet:
    items = [row for row in contents.matched(name) if row["status"] in OPEN]
    ids, numbers = (
        {row["raw_row_id"] for row in items},
        {item: n for n, item in enumerate(dict.fromkeys(row["item"] for row in items), 1)},
    )
    side, key = contents.matches[name]["side"], contents.last.head["key"]
    own = (row for row in contents.deliveries() if row["raw_row_id"] in ids) if items and key else ()
    keys = {(True, row["raw_row_id"]): " ".join(row.get(column) or "" for column in key) for row in own}
    keys |= {
        (False, row["raw_row_id"]): row["_record"] or ""
        for row in (contents.rows(f"counterparts/{name}") if items else ())
    }
    rows: Iterator[list[Value]] = (
        [
            *(numbers[one["item"]], one["status"], one["settled"], one["entity"]),
            keys.get((one["side"] == side, one["raw_row_id"])) or one["raw_row_id"],
            DATE.cell(one["business_day"]),
            decimal(one["amount"]),
            adds_to_gap(one["side"] or "", one["amount"]),
        ]
        for one in items
    )
    return _cut(
        f"Reconciling {name}",
        ["Item", "Status", "Settled as", "Source", "Record", "Day", "Amount", "Adds to the gap"],
        rows,
    )


def _rolled_forward(contents: Contents, name: str) -> Sheet:
    rows: Iterator[list[Value]] = (
        [
            *(one[key] for key in ("business_period", "stage", "entity", "record")),
            DATE.cell(one["business_day"]),
            *(decimal(one["age_days"]), (one["status"] or "").replace("_", " "), one["settled"]),
            *(decimal(one["amount"]), adds_to_gap(one["side"] or "", one["amount"])),
        ]
        for one in contents.reconciling(name)
    )
    headers = ["Period", "Stage", "Source", "Record", "Day", "Days old", "Status", "Settled as", "Amount"]
    return _cut(f"Rolled forward {name}", [*headers, "Adds to the gap"], rows)


def _balance(contents: Contents, name: str) -> list[Sheet]:
    by, amounts = contents.balances[name]["by"], BREAK[2:]
    lines = (
        [*map(row.get, [*by, "business_period"]), *(decimal(row[key]) for key in FIGURES)]
        for row in contents.balance_rows("balances", name)
    )
    breaks = (
        [
            *(*map(row.get, by), DATE.cell(row["_since"]), DATE.cell(row["business_day"]), row["raw_row_id"]),
            *(*(decimal(row[key]) for key in amounts), row["_settled"], row["_decided_by"], row["_note"]),
        ]
        for row in contents.rows(f"breaks/{name}")
    )
    headers = [*by, "Since", "Day", "Line", *map(str.title, amounts), "Settled as", "By", "Why"]
    return [_cut(name, [*by, "Period", *map(str.title, FIGURES)], lines), _cut(f"Breaks {name}", headers, breaks)]
