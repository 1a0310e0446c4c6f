"""`waive` and `undo` with --balance."""

from collections.abc import Sequence

from rowledger.contracts.contract import find_contract
from rowledger.deciding.match_rows import item_rows
from rowledger.deciding.naming import ids_in_match
from rowledger.deciding.session import DecisionSession
from rowledger.decisions import seed
from rowledger.errors import UserError, refuse
from rowledger.output.wording import cut
from rowledger.warehouse.balances import BalanceState


def decide_on_breaks(session: DecisionSession, owner: str, name: str, decision: str, words: Sequence[str]) -> None:
    """The words name the records that state the balances. `owner` is the entity whose contract has the balance."""
    session.expect_note()
    balance = BalanceState(session.warehouse.entity(owner), name)
    balance.expect_readable()
    stating, subject = balance.spec.stated_in, balance.spec.subject
    if session.entity not in (owner, stating):
        raise UserError(f"{name} is stated in {stating}, not in {session.entity}.")
    with session.warehouse.what_if(seed.read(session.project), [subject]):
        named = ids_in_match(session.warehouse, {stating: find_contract(session.project, stating).spec}, words)
        ids = [word.removeprefix(f"{stating}:") for word in named]
        found = balance.breaks_at(ids)
    lacking = [row_id for row_id in ids if row_id not in {one.raw_row_id for one in found}]
    refuse([f"{stating} {row_id} has no break in {name}. To list them: rowledger breaks {name}" for row_id in lacking])
    chosen = [one for one in found if (one.settled == "waived") == (decision == "undo")]
    if decision == "undo" and not chosen:
        raise UserError(f"No waiver of these breaks stands in {name}.")
    entries = [
        {"item": number, "side": "own", "id": one.raw_row_id, "amount": one.difference, "break": one.id}
        for number, one in enumerate(chosen, 1)
    ]
    done = "Waived" if decision == "waive" else "No longer waived"
    said = cut([f"{done}: {one.message}" for one in chosen], 40)
    session.record(list(item_rows(subject, decision, entries)), said, ruled_by=owner)
