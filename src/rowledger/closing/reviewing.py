"""The findings that a close must see cured or acknowledged, and what its control totals cover."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from rowledger.errors import nearest
from rowledger.findings import Finding, catalogue, open_ones
from rowledger.inspection.findings import read_findings, read_match_findings
from rowledger.matching.matched import matches_of
from rowledger.warehouse import Warehouse
from rowledger.wording import Json, clipped

TOTALS = ("source_balance", "totals_unusable")
_LONGEST_MESSAGE = 1_000


@dataclass
class Reviewed:
    causes: list[str] = field(default_factory=list)
    acknowledged: list[Json] = field(default_factory=list)
    """As the close records them."""


def review(warehouse: Warehouse, contract: Json, days: list[str], names: Sequence[str]) -> Reviewed:
    """`names` are those that the signer acknowledges. Only what is open under them is recorded."""
    known = [name for name, one in catalogue().items() if one.acknowledge and one.level == "review"]
    unknown = [name for name in names if name.partition(":")[0] not in known]
    found = Reviewed(
        [f"--acknowledge {name}: that is no finding to review. {nearest(name, known)}" for name in unknown]
    )
    for entity, finding in to_review(warehouse, contract, days):
        if {finding.name, finding.entry.name} & set(names):
            found.acknowledged.append(_as_recorded(warehouse, entity, finding))
        else:
            whose = "" if entity == contract["entity"] else f" in {entity}, which it reads"
            found.causes.append(
                f"To review{whose}: {finding.text}\n    To close all the same, add --acknowledge {finding.name}"
            )
    return found


def _as_recorded(warehouse: Warehouse, entity: str, finding: Finding) -> Json:
    message = clipped(" ".join(finding.message.splitlines()), _LONGEST_MESSAGE)
    rows = warehouse.call("_row_digests", finding.as_json())
    return {"name": finding.name, "entity": entity, "message": message, "rows": rows}


def to_review(warehouse: Warehouse, contract: Json, days: list[str]) -> Iterator[tuple[str, Finding]]:
    """Of these days. Every finding of a parent that has no days may bear on them."""
    entity, span = contract["entity"], (days[0], days[-1])
    for member in dict.fromkeys([entity, *warehouse.ancestors(entity), *contract["bronze_parents"]]):
        if warehouse.call("_is_sound_state", member):
            its = warehouse.contract(member)
            scope = {"days": span} if its["business_day"] else {}
            skip = TOTALS if scope and not totals_of(warehouse, its, days) else ()
            findings = open_ones(read_findings(warehouse, member, ["review"], skip=skip, **scope))
            yield from ((member, one) for one in findings if one.level == "review" and one.entry.acknowledge)
    for match in matches_of(warehouse, entity):
        findings = open_ones(read_match_findings(warehouse, match, levels=["review"], days=span))
        yield from ((entity, one) for one in findings if one.level == "review")


def totals_of(warehouse: Warehouse, contract: Json, days: list[str]) -> list[Json]:
    """The terms of the control totals that speak of these days. A file for September says nothing of October."""
    periods = warehouse.literals(["", *warehouse.call("_periods_between", contract, days[0], days[-1])])
    found = []
    for terms in warehouse.call("_all_control_terms", contract):
        stated = "headers" in terms and not terms["mistake"] and warehouse.call("_stated_by_period", contract, terms)
        lines = f"select 1 as one from by_period where _period in ({periods}) or _period is null limit 1"
        if not stated or warehouse.rows(f"with {stated['sql']} {lines}"):
            found.append(terms)
    return found
