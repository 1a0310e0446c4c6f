"""Finding deliveries by their values, and malformed lines by their text."""

from collections.abc import Iterable, Mapping
from typing import Literal

from rowledger.warehouse import Warehouse
from rowledger.wording import Json

BEST_OUTCOME_FIRST = "when 'accepted' then 0 when 'quarantined' then 1 else 2 end"


def deliveries_with(warehouse: Warehouse, contract: Json, values: Mapping[str, str], *, typed: bool) -> list[Json]:
    """Those that came with just this text or, with `typed`, have these values. An accepted one is never cut."""
    bronze, staging = (warehouse.relation(f"{layer}_{contract['entity']}") for layer in ("bronze", "stg"))
    columns = [column for column in warehouse.call("_fed_columns", contract) if column["name"] in values]
    same_text = " and ".join(
        f"coalesce(trim({warehouse.call('_as_it_came', column)}), '') = {warehouse.literal(values[column['name']])}"
        for column in columns
    )
    steps, matched = "", f"select raw_row_id from {bronze} as bronze where _raw_text is null and {same_text or 'true'}"
    if typed:
        names = [column["name"] for column in columns]
        cells = [f"{warehouse.literal(values[name])} as {warehouse.quote(f'_raw__{name}')}" for name in names]
        cells += [f"cast(null as string) as _{name}" for name in ("decimal_mark", "date_order", "native", "raw_text")]
        cells.append("1 as _format")
        typing = warehouse.call("_typing_steps", columns, contract["settings"], "asked", "asked_")
        steps = f"asked as (select {', '.join(cells)}),\n{typing}"
        same_value = " and ".join(
            f"staged.{warehouse.quote(name)} "
            + (f"= asked_typed.{warehouse.quote(name)}" if values[name] else "is null")
            for name in names
        )
        matched += f"""
            union all
            select staged.raw_row_id from {staging} as staged cross join asked_typed where {same_value or "true"}
        """
    return warehouse.rows(f"""
        with {steps}
        matched as ({matched})
        select raw_row_id, _outcome, _reason, _decision, _source_file, count(*) over () as matches
        from {staging}
        where raw_row_id in (select raw_row_id from matched)
        order by case _outcome {BEST_OUTCOME_FIRST}, {warehouse.call("_arrival_order", contract["entity"])}
        limit 20
    """)


def malformed_mentions(
    warehouse: Warehouse, entity: str, texts: Iterable[str], joiner: Literal["and", "or"]
) -> list[Json]:
    """Malformed lines that hold these texts as whole words: 1025 is not in 10250.

    Keys tend to lead a line, so early mentions come first.
    """
    places = [f"instr({_as_words('came._raw_text')}, {_as_words(warehouse.literal(text))})" for text in texts if text]
    if not places or not warehouse.exists(f"quarantine_{entity}"):
        return []
    return warehouse.rows(f"""
        select raw_row_id, _source_file, _line, substr(_raw_text, 1, 2000) as _raw_text
        from {warehouse.relation(f"quarantine_{entity}")} as came
        where _reason = 'malformed_row' and ({f" {joiner} ".join(f"{place} > 0" for place in places)})
        order by {" + ".join(places)}, {warehouse.call("_arrival_order", entity)}
        limit 5
    """)


def _as_words(text: str) -> str:
    """SQL for a text with a space at each end, and in the place of each separator."""
    separators = """',;|:{}"' || chr(9) || chr(10) || chr(13)"""
    return f"(' ' || translate({text}, {separators}, '{' ' * 10}') || ' ')"
