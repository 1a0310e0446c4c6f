"""`pair`, `unpair`, and `waive` and `undo` with --match."""

from collections.abc import Sequence

from rowledger.contracts.contract import find_contract
from rowledger.deciding.match_rows import match_rows
from rowledger.deciding.naming import ids_in_match
from rowledger.deciding.session import DecisionSession
from rowledger.decisions import seed
from rowledger.errors import refuse
from rowledger.matching.render import describe_item
from rowledger.output.wording import cut
from rowledger.warehouse.decisions import contested
from rowledger.warehouse.matches import OPEN, Items, Matched, Record
from rowledger.warehouse.search import delivery_with_id


def decide_on_match(session: DecisionSession, name: str, decision: str, words: Sequence[str]) -> None:
    """A waiver or an undo names records of the session's entity. The others may name those of either side."""
    session.expect_note()
    match = session.warehouse.match(name)
    entities = [session.entity] if decision in ("waive", "undo") else list(match.terms.entity.values())
    specs = {entity: find_contract(session.project, entity).spec for entity in entities}
    with session.warehouse.what_if(seed.read(session.project), match.subjects) as recorded:
        matched = Matched(match)
        named, items = _find(matched, ids_in_match(session.warehouse, specs, words), entities)
        if decision in ("pair", "unpair"):
            kept = (item for item in items if item[0].decision == "keep")
            completes = decision == "pair" and all(one[0].status == "differs" and {*one} < {*named} for one in kept)
            refuse([_kept(record) for record in named if record.decision == "keep" and not completes])
        is_contested = contested(session.state, match.terms.subject) & {record.raw_row_id for record in named}
        if is_contested and decision in ("undo", "waive"):
            wanted = {decision: items}
        else:
            wanted = {"pair": _pair, "unpair": _unpair, "waive": _waive, "undo": _undo}[decision](matched, named, items)
            wanted = wanted or ({"pair": [named]} if is_contested else {})
    subject = match.terms.subject
    decisions = [row for kind, own in wanted.items() for row in match_rows(subject, kind, dict(enumerate(own, 1)))]
    with recorded.plus(decisions):
        after = Matched(match).items_with([record for item in items for record in item])
    session.record(decisions, cut(list(map(describe_item, after)), 40), ruled_by=match.owner)


def _kept(record: Record) -> str:
    add = " To add a record to it, name all of its records and that one." * (record.status == "differs")
    return f"{record} is in a pair that a close keeps. Reopen its day first.{add}"


def _find(matched: Matched, words: Sequence[str], entities: list[str]) -> tuple[list[Record], Items]:
    """The named records, and their whole items. An id that both sides have is written ENTITY:ID."""
    found = matched.items_with_ids([spelt for word in words for spelt in (word, word.partition(":")[2])])
    known: dict[str, list[Record]] = {}
    for record in (record for item in found for record in item if record.entity in entities):
        for spelt in (record.raw_row_id, f"{record.entity}:{record.raw_row_id}"):
            known.setdefault(spelt, []).append(record)
    causes = [_not_accepted(matched, word, entities) for word in words if word not in known]
    causes += [
        f"Both sides have a record {word}. Write {' or '.join(f'{entity}:{word}' for entity in entities)}"
        for word in words
        if len(known.get(word, [])) > 1
    ]
    refuse(causes)
    named, items = list(dict.fromkeys(known[word][0] for word in words)), {item[0].item: item for item in found}
    return named, [items[item] for item in dict.fromkeys(record.item for record in named)]


def _not_accepted(matched: Matched, word: str, entities: list[str]) -> str:
    for side in (side for side in matched.match.sides.values() if side.name in entities):
        if line := delivery_with_id(side, word.removeprefix(f"{side.name}:")):
            return f"{side.name} {word} is {line.outcome} as {line.reason}, and only accepted records are matched."
    listing = f"rowledger match {matched.match.name}"
    return f"No record of {' or '.join(entities)} has the raw_row_id {word}. To see the ids: {listing}"


def _pair(matched: Matched, named: list[Record], items: Items) -> dict[str, Items]:
    if len({record.side for record in named}) < 2:
        refuse([f"A pair needs a record of {' and one of '.join(matched.match.terms.entity.values())}."])
    return {} if len(items) == 1 and set(items[0]) == set(named) else {"pair": [named]}


def _unpair(matched: Matched, named: list[Record], items: Items) -> dict[str, Items]:
    """A pair that a person made is taken back. One that a pass made is taken out of the passes."""
    refuse([f"{record} is not paired." for record in named if not record.match_id])
    return {
        "undo": [item for item in items if item[0].decision == "pair"],
        "unpair": [item for item in items if item[0].decision != "pair"],
    }


def _waive(matched: Matched, named: list[Record], items: Items) -> dict[str, Items]:
    refuse([f"{record} is {record.status}, so it is no open item." for record in named if record.status not in OPEN])
    return {"waive": [item for item in items if any(record.settled != "waived" for record in item)]}


def _undo(matched: Matched, named: list[Record], items: Items) -> dict[str, Items]:
    undecided = [
        item[0]
        for item in ([] if matched.has_lapsed_decisions() else items)
        if not any(one.decision in ("pair", "unpair") or one.settled == "waived" for one in item)
    ]
    refuse(
        [_kept(one) if one.decision == "keep" else f"No decision on {one} stands in this match." for one in undecided]
    )
    return {"undo": items}
