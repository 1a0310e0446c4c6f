"""The records of closed days as they were signed, and how the present ones differ."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from rowledger.seals.format import Row, Seal
from rowledger.seals.lines import comparable


@dataclass(frozen=True)
class Versions:
    """One record, before and after. It lacks one of them if it was added or removed."""

    before: Row | None
    after: Row | None
    changed: list[str]
    """The signed columns that differ. All of them, if it was added or removed."""

    @property
    def latest(self) -> Row:
        return self.after or self.before or {}

    def name(self, key: Sequence[str]) -> str:
        return " ".join(str(self.latest.get(name)) for name in key or ["raw_row_id"])


def signed_records(seal: Seal, days: Collection[str]) -> Iterator[Row]:
    if seal.head["kind"] == "adjustment":
        return seal.rows("records", days)
    return (row for row in seal.rows("deliveries", days) if row["_outcome"] == "accepted")


def versions(
    before: Iterable[Row],
    after: Iterable[Row],
    key: Sequence[str],
    signed: Mapping[str, Sequence[str]],
    numbers: Collection[str],
) -> list[Versions]:
    """Every record of either side. `signed` has the signed columns of each day.

    Two with the same signed values are one record, and of the rest two with the same key, or else the same id.
    """

    def values(row: Row, names: Sequence[str]) -> tuple[str | None, ...]:
        return tuple(comparable(row.get(f"_signed_{name}", row.get(name)), name in numbers) for name in names)

    def content(row: Row) -> tuple[str | None, ...]:
        return row["business_day"], *values(row, signed[row["business_day"] or ""])

    found, old, new = [], list(before), list(after)
    for identity in (
        lambda row: (row["raw_row_id"], *content(row)),
        content,
        lambda row: values(row, key or ["raw_row_id"]),
    ):
        waiting: dict[object, list[Row]] = {}
        for row in old:
            waiting.setdefault(identity(row), []).append(row)
        rest = []
        for row in new:
            if twins := waiting.get(identity(row)):
                was, names = twins.pop(), signed[row["business_day"] or ""]
                pairs = zip(names, values(was, names), values(row, names), strict=True)
                found.append(Versions(was, row, [name for name, then, now in pairs if then != now]))
            else:
                rest.append(row)
        old, new = [row for rows in waiting.values() for row in rows], rest
    found += [Versions(row, None, [*signed[row["business_day"] or ""]]) for row in old]
    found += [Versions(None, row, [*signed[row["business_day"] or ""]]) for row in new]
    return sorted(found, key=lambda one: (one.latest["business_day"] or "", one.latest["raw_row_id"] or ""))
