"""`rowledger approve`: answering what waits for a second person."""

from collections.abc import Sequence
from dataclasses import replace

from rowledger.closing.reviewing import to_review
from rowledger.contracts.contract import find_contract
from rowledger.deciding.session import DecisionSession
from rowledger.decisions import seed, standing
from rowledger.decisions.seed import details_of
from rowledger.errors import UserError, refuse
from rowledger.output.terminal import say, warn
from rowledger.output.wording import listed
from rowledger.warehouse.approvals import Request, unanswered
from rowledger.warehouse.findings import row_digests
from rowledger.warehouse.periods import days_unlike


def waiting(session: DecisionSession) -> list[Request]:
    """The unanswered requests on the entity and the matches in its contract, the oldest first."""
    rows, matches = seed.read(session.project), find_contract(session.project, session.entity).spec.matches
    subjects = [session.entity, *(f"match:{name}" for name in matches)]
    found = [request for subject in subjects for request in unanswered(standing.all_of(rows, subject))]
    return sorted(found, key=lambda request: standing.decided_at(request.row))


def list_waiting(session: DecisionSession) -> None:
    lines = [line for request in waiting(session) for line in _describe(request)]
    say("\n".join(lines) or f"Nothing of {session.entity} waits for approval.")


def answer(session: DecisionSession, decision: str, only: Sequence[str]) -> None:
    """`decision` is approve or reject, and `only` names some of the requests."""
    found, who = {_name(request): request for request in waiting(session)}, seed.signer(session.by)
    if not found:
        raise UserError(f"Nothing of {session.entity} waits for approval.")
    refuse([f"No request {name} waits. These do: {listed(list(found), 20)}." for name in only if name not in found])
    chosen = [request for name, request in found.items() if name in (only or found)]
    barred = [_why_not(request, who) for request in chosen if not request.may_answer(who, decision)]
    refuse(barred if only or len(barred) == len(chosen) else [])
    allowed = [request for request in chosen if request.may_answer(who, decision)]
    done = "Approved" if decision == "approve" else "Rejected"
    approved = allowed if decision == "approve" else []
    refuse([cause for request in approved for cause in _found_since(session, request)])
    changed = _changed_days(session, approved)
    replace(session, note=session.note.strip() or done).write(
        [
            seed.Decision(
                one.row["entity"], decision, details={"of": one.row["decided_at"]}, format=seed.NEEDS_APPROVAL
            )
            for one in allowed
        ],
        [f"{done} by {who}:", *(line for request in allowed for line in _describe(request))],
    )
    for words in barred:
        warn(f"this still waits. {words}")
    if changed:
        warn(
            f"the figures of {listed(changed)} are no longer those that were signed. The next build holds back what "
            "came later as period_closed; if anything else changed them, the verdict is HOLD until they are restated."
        )


def _name(request: Request) -> str:
    """Short, and the same whatever else is answered meanwhile."""
    return "r" + "".join(filter(str.isdigit, request.row["decided_at"]))[-6:]


def _describe(request: Request) -> list[str]:
    row = request.row
    when = row["decided_at"][:16].replace("T", " ")
    return [
        f"{_name(request)}  {row['decided_by']}, {when} UTC: {row['note']}",
        *(f"    {line}" for line in details_of(row).get("said", [])),
    ]


def _why_not(request: Request, who: str) -> str:
    maker = request.row["decided_by"]
    others = " or ".join(name for name in details_of(request.row)["approvers"] if request.may_answer(name, "approve"))
    cause = f"{who} made it, and so cannot approve it" if who.lower() == maker.lower() else f"{who} is no approver"
    return f"{_name(request)}: {cause}. Ask {others}."


def _found_since(session: DecisionSession, request: Request) -> list[str]:
    """A finding that turns up while a close waits is one that its signer never saw."""
    if not (closes := [row for row in request.decisions if row["decision"] == "close"]):
        return []
    acknowledged = details_of(closes[0]).get("acknowledged", [])
    seen = {(one["entity"], one["name"], row) for one in acknowledged for row in one["rows"]}
    days = sorted(row["business_day"] for row in closes)
    return [
        f"{_name(request)}: since it was asked for, {entity} has {finding.text}\n"
        "    Cure that, or reject this close and have it made anew: "
        f"rowledger approve {session.entity} {_name(request)} --reject"
        for entity, finding in to_review(session.state, days)
        if {(entity, finding.name, row) for row in row_digests(session.state, finding)} - seen
    ]


def _changed_days(session: DecisionSession, approved: Sequence[Request]) -> list[str]:
    closes = [row for request in approved for row in request.decisions if row["decision"] == "close"]
    signed = {row["business_day"]: details_of(row) for row in closes}
    return days_unlike(session.state, signed) if signed and session.state.silver_is_current else []
