"""The seals that a target has, and which closes and adjustments stand. macros/seals/books.sql says more."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

from rowledger import Json
from rowledger.errors import refuse
from rowledger.seals.format import Seal, Stored, Written
from rowledger.warehouse.entity import EntityState

_FILE_COLUMNS = ["part", "place", "business_day", "cells", "other_cells", "_format"]


@dataclass(frozen=True)
class BookedDay:
    closed_at: str
    close: str | None
    sealed_at: str
    head: str | None
    figures: Any


@dataclass(frozen=True)
class Adjustment:
    seal: str
    booked_on: str
    days: list[str]
    decided_at: str
    decided_by: str
    note: str


@dataclass(frozen=True)
class Books:
    days: dict[str, BookedDay]
    adjustments: list[Adjustment]


def read_books(entity: EntityState) -> Books:
    return entity.session.ask(Books, "_books", entity.name)


def find_seals(entity: EntityState, ids: Collection[str]) -> dict[str, Seal]:
    """Those that are there, with an unchanged head."""
    found = entity.session.ask(dict[str, Json | None], "_seals", entity.name, list(ids))
    return {
        name: Seal(name, one["head"], partial(_read, entity, name))
        for name, one in found.items()
        if name in ids and one and one["head"]
    }


def whole_seals(entity: EntityState, ids: Collection[str]) -> dict[str, Seal]:
    """All of them, each held against its digests."""
    faults = seal_faults(entity, ids)
    refuse(
        [f"The seal {name[:12]} of {entity.name} {fault} Restore it from a backup." for name, fault in faults.items()]
    )
    return find_seals(entity, ids)


def seal_faults(entity: EntityState, ids: Collection[str]) -> dict[str, str]:
    return dict(entity.session.ask(Json, "_seal_faults", entity.name, list(ids))["faults"])


def _read(entity: EntityState, seal: str, part: str, days: Collection[str] | None) -> Iterator[Stored]:
    session = entity.session
    chosen = "" if days is None else f"where coalesce(_day, '') in ({session.literals(['', *days])})"
    rows = session.sql("_seal_rows", entity.name, [seal], [part])
    for day, cells, others in session.stream(
        f"select _day, cells, other_cells from {rows} as sealed {chosen} order by place"
    ):
        yield day, str(cells), str(others)


def assume_seal(entity: EntityState, written: Written) -> None:
    """From here on the macros find this seal, though it has not landed."""
    session, name = entity.session, f"rowledger_seal_{written.id[:12]}"
    if session.ask(Json, "_engine")["reads_local_files"]:
        file = {"path": str(written.path), "batch_id": written.id}
        parts = [session.sql("_landed_seal_rows", entity.name, [file])]
    else:
        queries = enumerate(_as_queries(entity, written))
        parts = [f"select * from {session.temporary(f'{name}_{number}', sql)}" for number, sql in queries]
    session.call("_assume_seal", entity.name, written.id, session.temporary(name, "\nunion all\n".join(parts)))


def store_seal(entity: EntityState, written: Written) -> None:
    """Write it into rowledger_seals, where it has no place to land. The head comes last, and so marks it as whole."""
    session = entity.session
    if not find_seals(entity, [written.id]):
        session.call("_store_seal", written.id, None)
        for sql in _as_queries(entity, written):
            session.call("_store_seal", written.id, sql)


def look_again(entity: EntityState, seal: str) -> None:
    entity.session.call("_assume_seal", entity.name, seal)


def _as_queries(entity: EntityState, written: Written) -> Iterator[str]:
    columns = f"'{entity.name}' as entity, '{written.id}' as seal, part, cast(place as bigint) as place, business_day"
    for rows in written.stored_rows():
        texts = [row | {"place": str(row["place"]), "_format": str(row["_format"])} for row in rows]
        for sql in entity.session.ask(list[str], "_queries_for", texts, _FILE_COLUMNS):
            yield f"select {columns}, cells, other_cells, cast(_format as int) as _format from ({sql}) as given"
