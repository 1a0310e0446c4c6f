"""How things stand now, in terms that may be sent: counts, amounts and reasons, and no value of any record."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Literal

from rowledger import Json
from rowledger.contracts.contract import Contract
from rowledger.errors import UserError
from rowledger.findings import entry
from rowledger.output.wording import counted, decimal, listed, number
from rowledger.quarantine.advice import Advice, advise_on_reason
from rowledger.warehouse import Warehouse
from rowledger.warehouse.alerts import OpenLine, read_open_lines
from rowledger.warehouse.batches import batch_files
from rowledger.warehouse.entity import EntityState
from rowledger.warehouse.held_back import HeldAmount, read_held_amounts

_MOST_AMOUNTS = 3
_MOST_PLACES = 6
"""A sum of floats may differ from run to run in its last digits, and that is no news."""


@dataclass(frozen=True)
class EntitySituation:
    """A match has one too, with holds alone."""

    name: str
    keeper: str
    """The owner of its quarantine, who hears of its files."""
    owners: set[str]
    """All that its contract names. They hear of a HOLD."""
    holds: dict[str, list[str]]
    """By the name of each, the files or the other entities that it is about."""
    late: str | None
    lines: list[OpenLine] | None = None
    """None while the tables are not built by the present contract, or a full list that replaces them is in doubt."""
    held: Mapping[tuple[str | None, str | None], str] = field(default_factory=dict)
    """What is held back by owner and reason, in words. None stands for all."""
    advice: Mapping[str, Advice] = field(default_factory=dict)
    """By reason."""
    gaps: Sequence[str] = ()
    """A sentence for each period of `expect_every` that is missing."""
    reviews: Sequence[str] = ()
    """The names of the other findings to review. They are normal in the middle of a month, and no cause to write."""
    side: str | None = None
    """Of a match: the entity under which `status` shows it."""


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
    nodes: dict[str, Literal["held", "broken"]] = field(default_factory=dict)
    """The user's models that a gate has stopped, and any node that has failed."""
    files: dict[str, LeftFile] = field(default_factory=dict)
    """By a digest that tells each from any other of its name."""
    skipped: Sequence[str] | None = ()
    """The nodes that the build did not reach, or None if it reached none."""
    found_files: Sequence[str] = ()
    """The names of the files that it found in the entities' folders."""

    def after(self, last: "RunSituation") -> "RunSituation":
        """With what the last run found, and this one cannot know to be over. A fresh machine has no refused files."""
        nodes = {name: state for name, state in last.nodes.items() if self.skipped is None or name in self.skipped}
        refused = {key: one for key, one in last.files.items() if one.kind == "refused"}
        files = {key: one for key, one in refused.items() if one.path.partition("/")[2] not in self.found_files}
        return RunSituation(self.failures, nodes | self.nodes, files | self.files)


def read_situations(warehouse: Warehouse, contracts: Mapping[str, Contract], status: Json) -> list[EntitySituation]:
    built = (one for one in status["entities"] if one["verdict"])
    entities = {one["entity"]: _read(warehouse, contracts[one["entity"]], one) for one in built}
    matches = (one for one in status["matches"] if {one["own"], one["theirs"]} <= entities.keys())
    return [*entities.values(), *(_of_a_match(one, entities[one["own"]], entities[one["theirs"]]) for one in matches)]


def _of_a_match(status: Json, own: EntitySituation, theirs: EntitySituation) -> EntitySituation:
    holds: dict[str, list[str]] = {one["name"]: [] for one in status["failed_checks"]}
    if held := [side.name for side in (own, theirs) if side.holds]:
        holds["parents_pass"] = held
    name = f"the match {status['name']}"
    return EntitySituation(name, own.keeper, own.owners | theirs.owners, holds, None, side=own.name)


def _read(warehouse: Warehouse, contract: Contract, status: Json) -> EntitySituation:
    spec, entity = contract.spec, warehouse.entity(contract.entity)
    owners = {spec.quarantine.owner, *spec.quarantine.owners.values(), *(one.owner for one in spec.reports.values())}
    own = (one for one in status["findings"] if one["about"] != "match")
    holds = {one["name"]: _subjects(entity, one) for one in own if one["level"] == "hold"}
    reviews = {one["name"]: one for one in status["findings"] if one["level"] == "review" and one["about"] != "pending"}
    late = reviews.pop("feed_overdue", {}).get("message")
    known = (entity.name, spec.quarantine.owner, set(filter(None, owners)), holds, late)
    is_built = entity.has("quarantine") and entity.is_routed and f"quarantine_{entity.name}" not in entity.tables_behind
    if not is_built or (
        spec.full_extract and any(entry(one).about == "batch" for one in holds.keys() - {"hold_above"})
    ):
        return EntitySituation(*known)
    lines, amounts = read_open_lines(entity), {}
    with suppress(UserError):  # A measure is written for accepted records, and may fail on these.
        amounts = read_held_amounts(entity, _MOST_AMOUNTS) if lines else {}
    held = {group: _in_words(one) for group, one in amounts.items()}
    advice = {reason: advise_on_reason(entity.contract, reason) for reason in {line.reason for line in lines}}
    missing = reviews.pop("expected_periods", {"first_rows": [], "failing_rows": 0})
    gaps = [row["message"] for row in missing["first_rows"]]
    gaps += [f"{counted(more, 'later gap')} too."] if (more := missing["failing_rows"] - len(gaps)) else []
    return EntitySituation(*known, lines, held, advice, gaps, list(reviews))


def _subjects(entity: EntityState, finding: Json) -> list[str]:
    """A finding's own message may quote a record."""
    rows = finding["first_rows"]
    if finding["about"] == "batch":
        files = batch_files(entity)
        return sorted({files[row["batch_id"]] for row in rows if row["batch_id"] in files})
    return sorted({row["parent"] for row in rows if "parent" in row}) if finding["name"] == "parents_pass" else []


def _in_words(amounts: Sequence[HeldAmount]) -> str:
    """An amount is never given without the lines that it leaves out."""
    blanks = {one.without_amount: f"{counted(one.without_amount, 'line')} with no amount" for one in amounts}
    parts = []
    for one in amounts:
        if (amount := decimal(one.amount)) is not None and (amount or not one.without_amount):
            figure = f"{amount:.{_MOST_PLACES}f}" if -int(amount.as_tuple().exponent) > _MOST_PLACES else amount
            aside = f" ({blanks[one.without_amount]})" if one.without_amount and len(blanks) > 1 else ""
            parts.append(f"{number(figure)} {one.measure}{aside}")
    of_all = blanks[most] if (most := max(blanks)) and (len(blanks) == 1 or not parts) else None
    return ", and ".join(filter(None, [f"{listed(parts)} held back" * bool(parts), of_all]))
