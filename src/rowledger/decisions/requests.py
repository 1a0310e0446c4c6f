"""Turning decisions into a request for approval. warehouse/approvals.py reads requests back."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from rowledger.decisions import seed
from rowledger.decisions.seed import Decision
from rowledger.errors import UserError


def as_request(
    decisions: Sequence[Decision], by: str | None, approvers: Iterable[str], why: str, said: Sequence[str]
) -> tuple[list[Decision], str]:
    """Return the decisions as ones that wait, with their request, and words that say so.

    What a close records of a match is left as it is: that stands only while the close does.
    """
    subject, names = decisions[0].entity, [seed.signer(name) for name in approvers]
    if not (others := [name for name in names if name.lower() != seed.signer(by).lower()]):
        raise UserError(f"This needs approval, since {why}, and you are the only approver. Nothing was recorded.")
    details = {"approvers": names, "why": why, "said": [line[:1200] for line in said[:60]]}
    request = Decision(subject, "request", details=details, note=decisions[0].note)
    waiting = [
        replace(one, format=seed.NEEDS_APPROVAL) if one.entity == subject else one for one in [*decisions, request]
    ]
    return waiting, f"It has no effect until {' or '.join(others)} approves it, since {why}."
