"""Finding deliveries by their values, and malformed lines by their text."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Literal

from rowledger.warehouse.entity import EntityState

BEST_OUTCOME_FIRST = "when 'accepted' then 0 when 'quarantined' then 1 else 2 end"


@dataclass(frozen=True)
class Hit:
    raw_row_id: str
    outcome: str
    reason: str | None
    decision: str | None
    source_file: str | None
    matches: int
    """How many were found, whatever the limit."""


@dataclass(frozen=True)
class Mention:
    raw_row_id: str
    source_file: str | None
    line: int | None
    raw_text: str | None


def delivery_with_id(entity: EntityState, raw_row_id: str) -> Hit | None:
    return next(iter(_hits(entity, "", entity.session.literal(raw_row_id))), None)


def deliveries_with(entity: EntityState, values: Mapping[str, str]) -> list[Hit]:
    """The deliveries that came with these texts, or have these typed values. The accepted ones come first."""
    session, columns = entity.session, [column for column in entity.fed_columns if column.name in values]
    same_text = " and ".join(
        f"coalesce(trim({session.sql('_raw_value', column)}), '') = {session.literal(values[column.name])}"
        for column in columns
    )
    matched = f"select raw_row_id from {entity.table('bronze')} as bronze"
    steps, matched = "", f"{matched} where _raw_text is null and {same_text or 'true'}"
    if entity.is_routed:
        cells = [f"{session.literal(values[one.name])} as {session.quote(f'_raw__{one.name}')}" for one in columns]
        cells += [f"cast(null as string) as _{name}" for name in ("decimal_mark", "date_order", "native", "raw_text")]
        steps = f"asked as (select {', '.join(cells)}, 1 as _format),\n"
        steps += session.sql("_typing_steps", columns, entity.contract.settings, "asked", "asked_")
        same_value = " and ".join(
            f"staged.{session.quote(one.name)} "
            + (f"= asked_typed.{session.quote(one.name)}" if values[one.name] else "is null")
            for one in columns
        )
        matched += f"""
            union all
            select staged.raw_row_id from {entity.table("stg")} as staged cross join asked_typed
            where {same_value or "true"}
        """
    return _hits(entity, f"with {steps} matched as ({matched})", "select raw_row_id from matched")


def _hits(entity: EntityState, steps: str, ids: str) -> list[Hit]:
    sql = f"""
        {steps}
        select
            raw_row_id, _outcome as outcome, _reason as reason, _decision as decision, _source_file as source_file,
            count(*) over () as matches
        from {entity.table("stg")}
        where raw_row_id in ({ids})
        order by case _outcome {BEST_OUTCOME_FIRST}, {entity.session.sql("_arrival_order", entity.name)}
        limit 20
    """
    return entity.session.fetch(Hit, sql)


def malformed_mentions(entity: EntityState, texts: Iterable[str], joiner: Literal["and", "or"]) -> list[Mention]:
    """Malformed lines that hold these texts as whole words: 1025 is not in 10250.

    A key tends to stand early in its line, so the earliest mentions come first.
    """
    session = entity.session
    places = [f"instr({_as_words('came._raw_text')}, {_as_words(session.literal(text))})" for text in texts if text]
    if not places or not entity.has("quarantine"):
        return []
    sql = f"""
        select came.raw_row_id, _source_file as source_file, _line as line, substr(_raw_text, 1, 2000) as raw_text
        from {entity.table("quarantine")} as came
        where _reason = 'malformed_row' and ({f" {joiner} ".join(f"{place} > 0" for place in places)})
        order by {" + ".join(places)}, {session.sql("_arrival_order", entity.name)}
        limit 5
    """
    return session.fetch(Mention, sql)


def _as_words(text: str) -> str:
    """SQL for a text with a space at each end, and in the place of each separator."""
    separators = """',;|:{}"' || chr(9) || chr(10) || chr(13)"""
    return f"(' ' || translate({text}, {separators}, '{' ' * 10}') || ' ')"
