"""The decisions as the target has them, and what the build's rules make of them."""

from dataclasses import dataclass
from typing import cast

from rowledger import Json
from rowledger.decisions import seed
from rowledger.decisions.standing import Key, key_of
from rowledger.warehouse.entity import EntityState
from rowledger.warehouse.session import Session


@dataclass(frozen=True)
class Refusal:
    decision: str
    subject: str
    decided_at: str
    problem: str
    elsewhere: bool
    """Whether it only names something that another target has."""


@dataclass(frozen=True)
class LostBatch:
    loss: str
    """What a `forget` names it by."""
    message: str


def has_decisions(session: Session) -> bool:
    return session.call("_decisions_relation") is not None


def built_rows(session: Session, subject: str, condition: str = "true", *, anywhere: bool = False) -> list[seed.Row]:
    """The rows of an entity or a match, approved or not. Only those that apply in this target, unless `anywhere`."""
    if not has_decisions(session):
        return []
    condition += "" if anywhere else f" and {session.sql('_applies_here', subject)}"
    rows = session.query_decisions(subject, f"select * from decision_rows where {condition}")
    return [{"entity": subject} | {name: cell or "" for name, cell in row.items()} for row in rows]


def built_keys(session: Session, subject: str) -> list[Key]:
    return [key_of(row) for row in built_rows(session, subject, anywhere=True)]


def all_built_rows(entity: EntityState) -> list[seed.Row]:
    return built_rows(entity.session, entity.name, anywhere=True)


def contested(entity: EntityState, match_subject: str | None = None) -> set[str]:
    """The lines, batches and days on which decisions contradict each other, so that one may be made again."""
    if not (match_subject or (entity.has_models and entity.has("stg"))):
        return set()
    return {claim["named"] for claim in entity.session.ask(list[Json], "_conflicts", match_subject or entity.name)}


def refusals(entity: EntityState) -> list[Refusal]:
    sql = f"{entity.session.sql('_refusals', entity.contract)} order by decided_at, subject"
    return entity.session.fetch(Refusal, sql)


def decisions_file(entity: EntityState) -> str:
    return str(entity.session.ask(Json, "_decisions_node")["original_file_path"])


def unanswered_messages(entity: EntityState) -> list[str]:
    rows = cast(list[Json] | None, entity.session.call("_find_awaiting_approval", entity.contract, {}))
    return [row["message"] for row in rows or []]


def lost_decisions(entity: EntityState) -> list[seed.Row]:
    """The decisions that this target has built and that are gone. Each has the `run_id` of its build."""
    rows = entity.session.ask(list[Json], "_lost_decisions", entity.contract)
    lost = {row["entity"] + row["decision_id"]: row for row in rows}
    return [{name: row[name] or "" for name in [*seed.COLUMNS, "run_id"]} for row in lost.values()]


def lost_batches(entity: EntityState) -> list[LostBatch]:
    return entity.session.ask(list[LostBatch], "_lost_batches", entity.name)


def target_details(entity: EntityState) -> dict[str, str]:
    """What a decision records of the target that it is made in. macros/decisions/targets.sql reads it."""
    return {"target": entity.session.sql("_target_mark")}


def batch_details(entity: EntityState, batch_id: str) -> dict[str, str]:
    """The target and arrival of a batch such as intake-000001, whose id every target has. Empty for any other."""
    copied = entity.session.ask(list[Json], "_copied_batches", entity.name) if batch_id.startswith("intake-") else []
    arrivals = [batch["arrived_at"] for batch in copied if batch["batch_id"] == batch_id]
    return target_details(entity) | {"arrived_at": arrivals[0]} if arrivals else {}
