"""What the warehouse says of some deliveries, for `explain`. Each `read_` function answers by their ids."""

import re
from collections import defaultdict
from dataclasses import dataclass

from rowledger import Json
from rowledger.decisions import seed
from rowledger.output.wording import instant
from rowledger.warehouse.decisions import has_decisions
from rowledger.warehouse.entity import EntityState
from rowledger.warehouse.search import Origin

_INSTANT = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?[+-]\d\d:\d\d(:\d\d)?")


@dataclass(frozen=True)
class Held:
    status: str
    owner: str
    due_at: str | None
    keep_until: str | None


@dataclass(frozen=True)
class Delivery(Origin):
    batch_id: str
    arrived_at: str | None
    outcome: str
    reason: str | None
    failed_rules: list[str]
    warnings: list[str]
    quarantine: Held | None
    raw_text: str | None
    as_it_came: dict[str, str | None]
    typed: dict[str, object]
    unlisted: dict[str, str]


@dataclass(frozen=True)
class Attempt:
    attempt: int
    outcome: str
    reason: str | None
    related_raw_row_id: str | None
    run_id: str
    decision: str | None
    recorded_at: str | None
    decided_at: str | None
    decided_by: str | None
    note: str | None


@dataclass(frozen=True)
class Decided:
    decision: str
    whole_batch: bool
    values: Json | None
    decided_by: str | None
    decided_at: str | None
    note: str | None


@dataclass(frozen=True)
class Follower:
    """A delivery that repeats another, or conflicts with it."""

    raw_row_id: str
    reason: str | None


@dataclass(frozen=True)
class FedLine:
    report: str
    grain: dict[str, object]
    measures: dict[str, object]
    published: dict[str, object] | None
    period_status: str | None


def read_deliveries(entity: EntityState, ids: list[str]) -> list[tuple[Delivery, str | None]]:
    """In the order of their arrival, each with the id of the delivery that its outcome points to."""
    if not ids:
        return []
    session, fed, quote = entity.session, entity.fed_columns, entity.session.quote
    listed = {*session.ask(Json, "_bronze_columns"), "_line_kind", *(name for one in fed for name in one.headers)}
    stored, headers = (session.columns(f"{layer}_{entity.name}") for layer in ("stg", "bronze"))
    named = {
        "_failed": session.sql("_dialect", "join_words", "staged._dq_failed_rules"),
        "_warned": session.sql("_dialect", "join_words", "staged._dq_warnings"),
        **{f"came_{column.name}": session.sql("_raw_value", column) for column in fed},
        **{f"typed_{name}": f"staged.{quote(name)}" for name in entity.contract.value_columns if name in stored},
        **{f"unlisted_{name}": f"bronze.{quote(name)}" for name in headers if name not in listed},
    }
    routing = ["raw_row_id", "_batch_id", "_source_file", "_line", "_arrived_at", "_outcome", "_reason"]
    selected = [session.names([*routing, "_related_raw_row_id"], "staged"), "bronze._raw_text"]
    selected += [f"{sql} as {quote(name)}" for name, sql in named.items()]

    def rows_of(layer: str) -> str:
        return f"(select * from {entity.table(layer)} where raw_row_id in ({session.literals(ids)}))"

    joins = f"left join {rows_of('bronze')} as bronze on staged.raw_row_id = bronze.raw_row_id"
    if entity.has("quarantine"):
        selected.append("came._owner, came._due_at, came._keep_until, came._status")
        joins += f"\nleft join {rows_of('quarantine')} as came on staged.raw_row_id = came.raw_row_id"
    rows = session.rows(f"""
        select {", ".join(selected)}
        from {rows_of("stg")} as staged
        {joins}
        order by {", ".join(session.ask(list[str], "_arrival_keys", entity.name, "staged"))}
    """)
    texts = {column.name for column in entity.contract.column.values() if column.reader == "text"}
    return [(_delivery(row, texts), row["_related_raw_row_id"]) for row in rows]


def _delivery(row: Json, text_columns: set[str]) -> Delivery:
    status, typed = row.get("_status"), prefixed(row, "typed_")
    return Delivery(
        raw_row_id=row["raw_row_id"],
        source_file=row["_source_file"],
        line=row["_line"],
        batch_id=row["_batch_id"],
        arrived_at=instant(row["_arrived_at"]),
        outcome=row["_outcome"],
        reason=row["_reason"],
        failed_rules=(row["_failed"] or "").split(),
        warnings=(row["_warned"] or "").split(),
        quarantine=Held(status, row["_owner"], instant(row["_due_at"]), row["_keep_until"]) if status else None,
        raw_text=row["_raw_text"],
        as_it_came=prefixed(row, "came_"),
        typed={name: value if name in text_columns else in_utc(value) for name, value in typed.items()},
        unlisted={name: value for name, value in prefixed(row, "unlisted_").items() if value},
    )


def prefixed(row: Json, prefix: str) -> Json:
    return {name.removeprefix(prefix): value for name, value in row.items() if name.startswith(prefix)}


def in_utc(value: object) -> object:
    """An instant comes in the connection's zone. Give it in UTC."""
    return instant(value) if isinstance(value, str) and _INSTANT.fullmatch(value) else value


def read_attempts(entity: EntityState, ids: list[str]) -> dict[str, list[Attempt]]:
    sql = f"""
        select
            raw_row_id as _of, _attempt as attempt, _outcome as outcome, _reason as reason, _run_id as run_id,
            _related_raw_row_id as related_raw_row_id, _recorded_at as recorded_at, _decision as decision,
            _decided_at as decided_at, _decided_by as decided_by, _decided_note as note
        from {entity.table("ledger")}
        where raw_row_id in ({entity.session.literals(ids)})
        order by _attempt
    """
    found = defaultdict(list)
    for row in entity.session.rows(sql) if entity.has("ledger") else []:
        times = {name: instant(row[name]) for name in ("recorded_at", "decided_at")}
        found[row.pop("_of")].append(Attempt(**row | times))
    return found


def read_followers(entity: EntityState, ids: list[str]) -> dict[str, tuple[int, list[Follower]]]:
    """How many each has, and the first ten."""
    rows = entity.session.rows(f"""
        select * from (
            select
                raw_row_id, _related_raw_row_id as _of, _reason,
                count(*) over (partition by _related_raw_row_id) as _all,
                row_number() over (
                    partition by _related_raw_row_id order by {entity.session.sql("_arrival_order", entity.name)}
                ) as _turn
            from {entity.table("stg")}
            where _related_raw_row_id in ({entity.session.literals(ids)})
        ) as followers
        where _turn <= 10
        order by _turn
    """)
    found: dict[str, tuple[int, list[Follower]]] = {row["_of"]: (row["_all"], []) for row in rows}
    for row in rows:
        found[row["_of"]][1].append(Follower(row["raw_row_id"], row["_reason"]))
    return found


def read_decisions(entity: EntityState, deliveries: list[Delivery]) -> dict[str, list[Decided]]:
    """Those on each delivery, and on its batch."""
    session = entity.session
    ids = session.literals(one.raw_row_id for one in deliveries)
    batches = session.literals(one.batch_id for one in deliveries)
    on_batches = f"raw_row_id is null and batch_id in ({batches}) and decision in ('withdraw', 'accept', 'undo')"
    sql = f"select * from decisions where raw_row_id in ({ids}) or ({on_batches}) order by instant"
    found = defaultdict(list)
    for row in session.query_decisions(entity.name, sql) if has_decisions(session) else []:
        whole_batch, values = not row["raw_row_id"], seed.details_of({"details": row["details"] or ""}) or None
        decided = Decided(row["decision"], whole_batch, values, row["decided_by"], instant(row["instant"]), row["note"])
        in_batch = [one.raw_row_id for one in deliveries if one.batch_id == row["batch_id"]]
        for row_id in in_batch if whole_batch else [row["raw_row_id"]]:
            found[row_id].append(decided)
    return found


def read_fed_lines(entity: EntityState, ids: list[str]) -> dict[str, list[FedLine]]:
    """The lines of Gold that each feeds, with what readers see of them."""
    found = defaultdict(list)
    for report in entity.contract.reports.values() if entity.is_routed else []:
        published = {row["_of"]: row for row in _lines(entity, f"published_{report.name}", report.grain, ids)}
        for row in _lines(entity, f"gold_{report.name}", report.grain, ids):
            seen, grain = published.get(row["_of"]), {name: in_utc(row[name]) for name in report.grain}
            shown, status = (_measures(seen, report.grain), seen["_period_status"]) if seen else (None, None)
            found[row["_of"]].append(FedLine(report.name, grain, _measures(row, report.grain), shown, status))
    return found


def _measures(line: Json, grain: list[str]) -> Json:
    return {name: value for name, value in line.items() if not name.startswith("_") and name not in grain}


def _lines(entity: EntityState, model: str, grain: list[str], ids: list[str]) -> list[Json]:
    stored = entity.session.columns(model)
    if not stored or any(name not in stored for name in grain):
        return []
    return entity.session.rows(f"""
        select staged.raw_row_id as _of, summed.*
        from {entity.table("stg")} as staged
        inner join {entity.session.table(model)} as summed
            on {entity.session.sql("_null_safe_equal", grain, "staged", "summed")}
        where staged._outcome = 'accepted' and staged.raw_row_id in ({entity.session.literals(ids)})
    """)
