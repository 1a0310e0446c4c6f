"""How things stand now, in terms that may be sent: counts, amounts and reasons, and no value of any record."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Literal

from rowledger import Json
from rowledger.contracts.contract import Contract
from rowledger.errors import UserError
from rowledger.output.wording import counted, decimal, listed, number
from rowledger.quarantine.advice import Advice, advise_on_reason
from rowledger.warehouse import Warehouse
from rowledger.warehouse.alerts import OpenLine, read_open_lines
from rowledger.warehouse.held_back import HeldAmounts, read_held_amounts

_MOST_AMOUNTS = 3
_MOST_PLACES = 6
"""A sum of floats may differ from run to run in its last digits, and that is no news."""


@dataclass(frozen=True)
class EntitySituation:
    name: str
    keeper: str
    """The owner of its quarantine, who hears of its files."""
    owners: set[str]
    """All that its contract names. They hear of a HOLD."""
    holds: list[str]
    late: str | None
    lines: list[OpenLine] | None = None
    """None while the tables are not built by the present contract."""
    held: Mapping[tuple[str | None, str | None], str] = field(default_factory=dict)
    """What is held back by owner and reason, in words. None stands for all."""
    advice: Mapping[str, Advice] = field(default_factory=dict)
    """By reason."""


@dataclass(frozen=True)
class LeftFile:
    """A file of the inbox that was not loaded."""

    path: str
    """Where it lies now, in the inbox."""
    entity: str
    """Empty for a stray file, which is in no entity's folder."""
    kind: Literal["refused", "stray", "stalled"] = "refused"


@dataclass(frozen=True)
class RunSituation:
    """What only `rowledger run` sees."""

    failures: list[str] = field(default_factory=list)
    held_models: list[str] = field(default_factory=list)
    files: dict[str, LeftFile] = field(default_factory=dict)
    """By a digest that tells each from any other of its name."""


def read_situations(warehouse: Warehouse, contracts: Mapping[str, Contract], status: Json) -> list[EntitySituation]:
    return [_read(warehouse, contracts[one["entity"]], one) for one in status["entities"] if one["verdict"]]


def _read(warehouse: Warehouse, contract: Contract, status: Json) -> EntitySituation:
    spec, entity = contract.spec, warehouse.entity(contract.entity)
    owners = {spec.quarantine.owner, *spec.quarantine.owners.values(), *(one.owner for one in spec.reports.values())}
    holds = [one["name"] for one in status["findings"] if one["level"] == "hold"]
    late = next((one["message"] for one in status["findings"] if one["name"] == "feed_overdue"), None)
    known = (entity.name, spec.quarantine.owner, set(filter(None, owners)), holds, late)
    if not (entity.has("quarantine") and entity.is_routed) or f"quarantine_{entity.name}" in entity.tables_behind:
        return EntitySituation(*known)
    lines, held = read_open_lines(entity), {}
    with suppress(UserError):  # A measure is written for accepted records, and may fail on these.
        held = read_held_amounts(entity, _MOST_AMOUNTS) if lines else {}
    advice = {reason: advise_on_reason(entity.contract, reason) for reason in {line.reason for line in lines}}
    return EntitySituation(*known, lines, {group: _in_words(one) for group, one in held.items()}, advice)


def _in_words(held: HeldAmounts) -> str:
    """An amount is never given without the lines that it leaves out."""
    amounts = {name: found for name, value in held.amounts.items() if (found := decimal(value)) is not None}
    parts = [
        f"{number(f'{amount:.{_MOST_PLACES}f}' if -int(amount.as_tuple().exponent) > _MOST_PLACES else amount)} {name}"
        for name, amount in amounts.items()
        if amount or not held.without_amount
    ]
    if not held.without_amount:
        return f"{listed(parts)} held back" if parts else ""
    blanks = f"{counted(held.without_amount, 'line')} with no amount"
    return f"{listed(parts)} held back, and {blanks}" if parts else blanks
