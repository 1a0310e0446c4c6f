"""A balance, checked against its contract and the one that states it, as the plain data that the macros read."""

from typing import Any

from rowledger.contracts.amounts import Side
from rowledger.contracts.balance_keys import FIGURES, Balance
from rowledger.contracts.column_types import NUMBERS
from rowledger.contracts.mistakes import Mistake, under
from rowledger.contracts.spec import ContractSpec
from rowledger.contracts.sql.expressions import Expression, blank_for
from rowledger.contracts.sql.text import name as quoted
from rowledger.values.spellings import TOTAL_WORDS

Data = dict[str, Any]
_TAKEN = (*FIGURES, "expected", "stated", "business_day", "business_period")


def compile_balance(name: str, balance: Balance, own: Side, stating: Side) -> Data:
    """`stating` is the entity with the stated balances, which may be the same."""
    for side in (side for side in (own, stating) if not side.spec.business_day):
        raise Mistake(f"a balance goes by business days, and {side.entity} has none. Give it a business_day.")
    with under("by"):
        for column in balance.by:
            own.expect_comparable(column, stating, column)
            if column in _TAKEN:
                raise Mistake(f"a balance has a column {column} of its own. Leave it out, or derive another name.")
    with under("order_by"):
        for column in balance.order_by:
            own.type_of(column)
    with under("change"):
        change = own.exact_amount(balance.change)
    own.amounts.of_records.append(change)
    stated = {}
    for kind in ("opening", "closing"):
        if sql := getattr(balance.stated, kind, None):
            with under("stated", kind):
                stated[kind] = stating.exact_amount(sql)
    stated_by = [column for sql in stated.values() for column in sql.reads]
    amounts, is_own = {"change": change} | stated, stating.entity == own.entity
    reads = {stating.entity: [*balance.by, *stated_by]}
    reads[own.entity] = [*balance.by, *balance.order_by, *change.reads, *stated_by * is_own]
    states = " or ".join(f"({sql.sql}) is not null" for sql in stated.values()) or "false"
    numbers = [column for column in change.reads if own.types[column] in NUMBERS and column not in stated_by * is_own]
    no_movement = [f"coalesce({sql}, 0) = 0" for sql in (change.sql, *map(quoted, numbers))] if is_own else []
    return {
        "name": name,
        "subject": f"balance:{name}",
        "entity": own.entity,
        "stated_in": stating.entity,
        **balance.model_dump(include={"by", "order_by", "tolerance", "description"}, warnings=False),
        "amounts": {key: {"written": sql.written, "sql": sql.sql} for key, sql in amounts.items()},
        "fails": {key: sql.fails for key, sql in amounts.items() if sql.fails},
        "lacks": _lacks(change, own),
        "only_states": " and ".join([f"({states})", *no_movement]),
        "reads": reads,
    }


def _lacks(change: Expression, own: Side) -> str:
    """SQL that is true of a record whose change is NULL because a column is empty."""
    empty = {column: f"{quoted(column)} is null" for column in change.reads}
    return blank_for(change, empty, own.amounts.kinds, of_rows=True)


def balance_line(spec: ContractSpec, balances: list[Data]) -> Data | None:
    """How routing knows a line such as `Opening balance`: it `states` one, and none of its `texts` says `total`."""
    if not balances:
        return None
    return {
        "states": " or ".join(f"({one['only_states']})" for one in balances),
        "texts": [name for name, column in spec.columns.items() if column.type.name == "text"],
        "total": f"(?i)(.*[ (])?({TOTAL_WORDS})([ :(-].*)?",
    }
