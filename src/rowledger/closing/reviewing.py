"""The findings that a close must see cured or acknowledged."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from rowledger import Json
from rowledger.errors import nearest
from rowledger.findings import Finding, catalogue, open_ones
from rowledger.output.wording import clipped
from rowledger.warehouse.entity import EntityState
from rowledger.warehouse.findings import read_findings, row_digests
from rowledger.warehouse.matches import matches_of
from rowledger.warehouse.periods import Span, control_totals_of

TOTALS = ("source_balance", "totals_unusable")
_LONGEST_MESSAGE = 1_000


@dataclass
class Reviewed:
    causes: list[str] = field(default_factory=list)
    acknowledged: list[Json] = field(default_factory=list)
    """As the close records them."""


def review(entity: EntityState, days: list[str], signing: Span, given: Sequence[str]) -> Reviewed:
    """The signer acknowledges those that are `given`, as NAME or NAME=REASON. Only what is open is recorded."""
    names = {name.strip(): reason.strip() for name, _, reason in (one.partition("=") for one in given)}
    known = [name for name, one in catalogue().items() if one.acknowledge and one.level == "review"]
    unknown = [name for name in names if name.partition(":")[0] not in known]
    found = Reviewed(
        [f"--acknowledge {name}: that is no finding to review. {nearest(name, known)}" for name in unknown]
    )
    for owner, finding in _to_review(entity, days, signing):
        if {finding.name, finding.entry.name} & set(names):
            message = clipped(" ".join(finding.message.splitlines()), _LONGEST_MESSAGE)
            rows = row_digests(entity, finding)
            reason = clipped(names.get(finding.name) or names.get(finding.entry.name, ""), _LONGEST_MESSAGE)
            found.acknowledged.append(
                {"name": finding.name, "entity": owner, "message": message, "rows": rows}
                | ({"reason": reason} if reason else {})
            )
        else:
            whose = "" if owner == entity.name else f" in {owner}, which it reads"
            found.causes.append(
                f"To review{whose}: {finding.text}\n    To close all the same, add --acknowledge {finding.name}"
            )
    return found


def _to_review(entity: EntityState, days: list[str], signing: Span) -> Iterator[tuple[str, Finding]]:
    """The open reviews of these days, each with its entity. A parent with no business day gives all of its own."""
    for member in (member for member in dict.fromkeys([entity, *entity.upstream]) if member.silver_is_current):
        if member.contract.business_day:
            skip = () if control_totals_of(member, days) else TOTALS
            findings = read_findings(member, ["review"], days=(days[0], days[-1]), signing=signing.ends, skip=skip)
        else:
            findings = read_findings(member, ["review"])
        yield from (
            (member.name, one) for one in open_ones(findings) if one.level == "review" and one.entry.acknowledge
        )
    for match in matches_of(entity):
        findings = open_ones(match.findings(levels=["review"], days=(days[0], days[-1])))
        yield from ((entity.name, one) for one in findings if one.level == "review")
