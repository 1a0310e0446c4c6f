"""What holds no entity, but a reader of its figures should know: mixed units, and values that look alike."""

from rowledger.contracts.contract import Contract
from rowledger.look_alikes import LEFT_OUT, MOST_VALUES, look_alike_warning, watched_columns
from rowledger.readers.expected import Expected
from rowledger.units import unit_warnings
from rowledger.warehouse import Warehouse
from rowledger.wording import Json


def read_doubts(warehouse: Warehouse, contract: Contract, batches: list[Json]) -> dict[str, list[str]]:
    """Return the messages of each warning that has any."""
    units = unit_warnings((batch["notes"] for batch in batches), Expected.of(contract))
    watched = watched_columns(contract.keys).items()
    found = {
        "one_unit": [f"{notes['source_file']}: {told}" for notes, told in units],
        "look_alikes": [told for column, most in watched if (told := _look_alikes(warehouse, contract, column, most))],
    }
    return {name: messages for name, messages in found.items() if messages}


def _look_alikes(warehouse: Warehouse, contract: Contract, column: str, most: int | None) -> str | None:
    if column not in warehouse.columns(f"silver_{contract.entity}"):
        return None
    rows = warehouse.rows(f"""
        with different as (
            select distinct {warehouse.quote(column)} as spelt from {warehouse.relation(f"silver_{contract.entity}")}
        ),
        folded as (
            select spelt, {warehouse.call("_replaced", "lower(spelt)", LEFT_OUT, "")} as rest
            from different
            where spelt is not null {f"and (select count(*) from different) <= {most}" if most else ""}
        )
        select spelt from folded
        where rest in (select rest from folded group by rest having count(*) > 1)
        order by rest, spelt
        limit {MOST_VALUES}
    """)
    return look_alike_warning(column, (str(row["spelt"]) for row in rows))
