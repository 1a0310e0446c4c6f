"""`rowledger approve`: answering what waits for a second person."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from itertools import groupby

from rowledger import Json
from rowledger.closing.adjusting import plan_adjustment
from rowledger.closing.closable import Closing
from rowledger.closing.periods import Plan, plan_close
from rowledger.closing.storing import scratch_folder
from rowledger.contracts.contract import find_contract
from rowledger.deciding.limits import needed_approval
from rowledger.deciding.session import DecisionSession
from rowledger.decisions import seed, standing
from rowledger.decisions.seed import details_of
from rowledger.errors import UserError, refuse
from rowledger.output.terminal import say, warn
from rowledger.output.wording import listed
from rowledger.seals.format import Seal, signed_part
from rowledger.warehouse.approvals import Request, in_effect, unanswered
from rowledger.warehouse.periods import Span
from rowledger.warehouse.seals import whole_seals

Together = list[Request]
"""The requests of one command: one for each entity that it is about."""


def waiting(session: DecisionSession) -> list[Together]:
    """The unanswered requests on the entity and on the matches and balances in its contract, the oldest first."""
    rows, spec = seed.read(session.project), find_contract(session.project, session.entity).spec
    subjects = dict.fromkeys(row["entity"].strip() for row in rows if row["decision"].strip() == "request")
    found = [request for subject in subjects for request in unanswered(standing.all_of(rows, subject))]
    found.sort(key=lambda request: standing.decided_at(request.row))
    own = {session.entity, *(f"match:{name}" for name in spec.matches), *(f"balance:{name}" for name in spec.balances)}
    commands = (list(together) for _, together in groupby(found, lambda request: request.row["decided_at"]))
    return [together for together in commands if any(request.row["entity"] in own for request in together)]


def list_waiting(session: DecisionSession) -> None:
    lines = [
        line for together in waiting(session) for line in _describe(session, together, _why_now(session, together))
    ]
    say("\n".join(lines) or f"Nothing of {session.entity} waits for approval.")


def answer(session: DecisionSession, decision: str, only: Sequence[str]) -> None:
    """`decision` is approve or reject, and `only` names some of the requests."""
    found, who = {together[0].name: together for together in waiting(session)}, seed.signer(session.by)
    if not found:
        raise UserError(f"Nothing of {session.entity} waits for approval.")
    refuse([f"No request {name} waits. These do: {listed(list(found), 20)}." for name in only if name not in found])
    chosen = [together for name, together in found.items() if name in (only or found)]
    barred = [_why_not(together[0], who) for together in chosen if not together[0].may_answer(who, decision)]
    refuse(barred if only or len(barred) == len(chosen) else [])
    allowed = [together for together in chosen if together[0].may_answer(who, decision)]
    done = "Approved" if decision == "approve" else "Rejected"
    if decision == "approve":
        refuse([cause for together in allowed for cause in _changed_since(session, together)])
        measured = [(together, _why_now(session, together)) for together in allowed]
        refuse([_moves_otherwise(session, together, now) for together, now in measured if now and not only])
        said = [line for together, now in measured for line in _describe(session, together, now)]
    else:
        said = [line for together in allowed for line in _describe(session, together, whole=False)]
    answers = [
        seed.Decision(
            one.row["entity"], decision, details={"of": one.row["decided_at"]} | _seals(one), format=seed.NEEDS_APPROVAL
        )
        for together in allowed
        for one in together
    ]
    replace(session, note=session.note.strip() or done).write(answers, [f"{done} by {who}:", *said])
    for words in barred:
        warn(f"this still waits. {words}")


def _seals(request: Request) -> Json:
    ids = [details["seal"] for details in map(details_of, request.decisions) if "seal" in details]
    return {"seals": ids} if ids else {}


def _describe(
    session: DecisionSession, together: Together, why_now: str | None = None, *, whole: bool = True
) -> list[str]:
    """A request holds only the beginning of what a long restatement or adjustment says. Its seals hold all."""
    row = max((one.row for one in together), key=lambda row: "said" in details_of(row))
    when, details = row["decided_at"][:16].replace("T", " "), details_of(row)
    said = details.get("said", [])
    if whole and details.get("is_cut") and (seals := _read_seals(session, together)):
        said = [
            line
            for seal in seals
            for line in (*(one["text"] for one in list(seal.rows("said"))), f"  Its seal: {seal.id}")
        ]
    why = [f"It needs approval since {details['why']}."] if "why" in details else []
    why += [f"By now {why_now}."] if why_now else []
    return [
        f"{together[0].name}  {row['decided_by']}, {when} UTC: {row['note']}",
        *(f"    {line}" for line in (*said, *why)),
    ]


def _why_now(session: DecisionSession, together: Together) -> str | None:
    """What a decision on lines or files moves with the present data, if that is no longer what its request says."""
    request = together[0]
    why = details_of(request.row).get("why", "")
    if "it moves " not in why or request.row["entity"] != session.entity:
        return None
    decisions = [
        seed.Decision(
            *(row["entity"], row["decision"], row["raw_row_id"] or None, row["batch_id"] or None),
            reason=row["reason"],
            details=details_of(row) or None,
        )
        for row in request.decisions
    ]
    needed = needed_approval(session.warehouse, session.state, seed.read(session.project), decisions)
    return needed.why if needed and needed.why != why else None


def _moves_otherwise(session: DecisionSession, together: Together, why_now: str) -> str:
    name = together[0].name
    return (
        f"{name} was asked for since {details_of(together[0].row)['why']}. By now {why_now}.\n"
        f"    To approve it all the same, name it: rowledger approve {session.entity} {name}"
    )


def _read_seals(session: DecisionSession, together: Together) -> list[Seal]:
    named = [(one.row["entity"], ids) for one in together if (ids := _seals(one).get("seals"))]
    return [whole_seals(session.warehouse.entity(entity), [name])[name] for entity, ids in named for name in ids]


def _why_not(request: Request, who: str) -> str:
    maker = request.row["decided_by"]
    others = " or ".join(name for name in details_of(request.row)["approvers"] if request.may_answer(name, "approve"))
    cause = f"{who} made it, and so cannot approve it" if who.lower() == maker.lower() else f"{who} is no approver"
    return f"{request.name}: {cause}. Ask {others}."


def _changed_since(session: DecisionSession, together: Together) -> list[str]:
    """A close or an adjustment is worked out again, and must come out as it was sealed."""
    name = together[0].name
    if seals := _read_seals(session, together):
        plan = _plan_again(session, together, seals)
        causes = [f"it would be refused. {cause}" for cause in plan.causes] or list(_differences(seals, plan))
    else:
        is_close = any(row["decision"] == "close" for row in together[0].decisions)
        causes = ["rowledger has begun to seal each close, and this one has no seal."] * is_close
    cure = f"Cure that, or reject this and have it made anew: rowledger approve {session.entity} {name} --reject"
    return [f"{name}: since it was asked for, {cause}" for cause in causes] + [cure] * bool(causes)


def _plan_again(session: DecisionSession, together: Together, seals: Sequence[Seal]) -> Plan:
    head, asked_at, recorded = seals[0].head, together[0].row["decided_at"], seed.read(session.project)
    rows = [row for row in recorded if row["decided_at"].strip() != asked_at]
    signer = replace(session, by=head["by"], note=head["note"], entity=head["asked"]["entities"][0]).with_warehouse_of(
        session
    )
    with scratch_folder(session.project) as folder:
        if head["kind"] == "adjustment":
            return plan_adjustment(signer, date.fromisoformat(head["booked_on"]), rows, folder)
        seen = {
            one.row["entity"]: {batch for row in (*made, *one.decisions) for batch in standing.batches_seen(row)}
            for one in together
            for made in [in_effect(standing.all_of(rows, one.row["entity"]))]
        }
        span = Span.of(sorted(day for seal in seals for day in seal.head["days"]))
        return plan_close(signer, span, Closing(**head["asked"]), rows, folder, seen)


def _differences(seals: Sequence[Seal], plan: Plan) -> Iterator[str]:
    again = {(one.entity.name, one.written.head.get("period")): one for one in plan.sealed}
    for seal in seals:
        one = again.pop((seal.head["entity"], seal.head.get("period")), None)
        then, now = signed_part(seal.head), signed_part(one.written.head) if one else {"tables": {}}
        if then != now:
            parts = [
                part for part in then["tables"] | now["tables"] if then["tables"].get(part) != now["tables"].get(part)
            ]
            shown = [part for part in parts if not part.startswith(("day_", "closed_", "further/", "said"))] or [
                "terms"
            ]
            lines = "".join(f"\n      {line}" for line in (one.said[:30] if one else []))
            yield (
                f"{seal.head['entity']} has come out otherwise, in its {listed(shown)}."
                + f" It would now say:{lines}" * bool(lines)
            )
    for entity, _ in again:
        yield f"{entity} has changed too."
