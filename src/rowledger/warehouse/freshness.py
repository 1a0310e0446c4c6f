"""An entity's last recorded build, and all that has happened since."""

from dataclasses import dataclass

from rowledger import Json
from rowledger.decisions.standing import Key
from rowledger.warehouse.decisions import built_keys
from rowledger.warehouse.entity import EntityState, Run


@dataclass(frozen=True)
class Freshness:
    run: Run | None
    time_zone: str
    behind: list[str]
    routed: bool
    """Whether stg_<entity> was made by the present contract."""
    contract_changed: bool
    written_since: bool
    """Whether a build has written its tables since, and reached no verdict."""
    landed: list[str]
    uncopied: int
    decisions: dict[str, list[Key]]
    """The decisions that the warehouse has, on the entity and on each of its balances."""
    parents: list[str]


def read_freshness(entity: EntityState) -> Freshness:
    contract, run = entity.contract, entity.last_run
    # After a hold on its inputs dbt skips Gold, and building again is no cure.
    skipped = entity.session.ask(list[str], "_summaries", entity.name) if run and run.verdict == "HOLD" else []
    subjects = [entity.name, *(one.subject for one in contract.balances.values())]
    return Freshness(
        run=run,
        time_zone=contract.time_zone,
        behind=[name for name in entity.tables_behind if name not in skipped] if run else [],
        routed=bool(run and entity.is_routed),
        contract_changed=bool(
            run
            and (
                run.contract_hash != entity.session.call("_contract_hash", entity.name)
                or entity.session.call("_edited_keys", entity.name)
            )
        ),
        written_since=bool(run and _written_since(entity, run.finished_at)),
        landed=entity.waiting_batches,
        uncopied=entity.waiting_rows if run else 0,
        decisions={subject: built_keys(entity.session, subject) for subject in subjects},
        parents=[parent.name for parent in entity.upstream if parent != entity],
    )


def _written_since(entity: EntityState, finished_at: str) -> bool:
    session = entity.session
    if not session.exists("rowledger_progress"):
        return False
    nodes = session.ask(dict[str, list[Json]], "_nodes_by_entity")[entity.name]
    names = (node["name"] for node in nodes if not node["name"].startswith("published_"))
    tables = session.literals(session.sql("_subject", session.relation(name)) for name in names)
    steps = session.rows(f"""
        select step from {session.table("rowledger_progress")}
        where subject in ({tables}) and written_at > {session.sql("_instant", session.literal(finished_at))}
        limit 1
    """)
    return bool(steps)
