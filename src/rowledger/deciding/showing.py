"""Decisions as someone sees them who does not know the ids: by the record's key, its file and its old values."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from rowledger import Json
from rowledger.decisions.seed import details_of
from rowledger.output.wording import clipped, place
from rowledger.warehouse.batches import as_they_came, read_batches
from rowledger.warehouse.entity import EntityState


@dataclass(frozen=True)
class Shown:
    record: str | None = None
    source: str | None = None
    before: dict[str, str | None] = field(default_factory=dict)
    """For a repair, the values that it replaces."""
    values: dict[str, str | None] = field(default_factory=dict, repr=False)


def show_decisions(entity: EntityState, rows: Sequence[Json]) -> list[Shown]:
    """One for each row. They are in order, so that a repair follows the earlier ones of its line."""
    came = as_they_came(entity, list({row["raw_row_id"] for row in rows if row["raw_row_id"]}))
    on_batches = any(row["batch_id"] and not row["raw_row_id"] for row in rows)
    files = {one.batch_id: one.source_file for one in read_batches(entity)} if on_batches else {}
    repaired: dict[str, Json] = {}
    found = []
    for row in rows:
        if not (line := came.get(row["raw_row_id"])):
            found.append(Shown(source=None if row["raw_row_id"] else files.get(row["batch_id"])))
            continue
        was = line["values"] | repaired.get(row["raw_row_id"], {})
        new = details_of({"details": row["details"] or ""}) if row["decision"] == "repair" else {}
        repaired[row["raw_row_id"]] = {} if row["decision"] == "undo" else repaired.get(row["raw_row_id"], {}) | new
        record = " ".join(str((was | new).get(name) or "") for name in entity.contract.key).strip()
        found.append(Shown(record or None, place(line), {name: was.get(name) for name in new}, was))
    return found


def for_the_approver(entity: EntityState, earlier: Sequence[Json], rows: Sequence[Json]) -> list[str]:
    """A line for each of `rows` that is on a line or a file. `earlier` are the decisions in effect."""
    ids, lines = {row["raw_row_id"] for row in rows}, []
    before = [row for row in earlier if row["raw_row_id"] and row["raw_row_id"] in ids]
    numbers = [name for name, column in entity.contract.column.items() if column.reader == "number"]
    for row, shown in zip(rows, show_decisions(entity, [*before, *rows])[len(before) :], strict=True):
        if shown.source:
            amounts = [
                f"{name} {shown.values[name]}"
                for name in numbers
                if shown.values.get(name) and name not in shown.before
            ]
            old = [
                f"{name} was {clipped(text, 80)!r}" if text else f"{name} was empty"
                for name, text in shown.before.items()
            ]
            what = f"{shown.record} ({shown.source})" if shown.record else shown.source
            facts = ", ".join([*old, *amounts[:6]])
            lines.append(f"{row['raw_row_id'] or row['batch_id']} is {what}{f': {facts}' * bool(facts)}.")
    return lines
