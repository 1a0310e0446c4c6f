"""`pair`, `unpair`, and `waive` and `undo` with --match."""

from collections.abc import Sequence

from rowledger.contracts.contract import find_contract
from rowledger.decisions import seed
from rowledger.decisions.asking import Desk, cut, refuse
from rowledger.decisions.assumed import assume_made, contested
from rowledger.decisions.naming import ids_in_match
from rowledger.matching.matched import OPEN, Matched, Record, side_of, terms
from rowledger.matching.rulings import rulings
from rowledger.wording import listed, number

Items = list[list[Record]]


def decide_on_match(desk: Desk, name: str, decision: str, ids: Sequence[str]) -> None:
    """The ids of a waiver or an undo are those of the desk's entity. The others may be of either side."""
    desk.expect_note()
    warehouse = desk.warehouse
    matched = Matched(warehouse, terms(warehouse, name), seed.read(desk.project))
    sides = [side_of(matched.match, desk.entity)] if decision in ("waive", "undo") else ["own", "theirs"]
    entities = (matched.match["entity"][side] for side in sides)
    keys = {entity: find_contract(desk.project, entity).keys for entity in entities}
    named, items = _find(matched, ids_in_match(warehouse, keys, ids), sides)
    if decision in ("pair", "unpair"):
        completed = decision == "pair" and all(
            item[0].status == "differs" and set(item) < set(named) for item in items if item[0].decision == "keep"
        )
        refuse([_kept(matched, record) for record in named if record.decision == "keep" and not completed])
    is_contested = contested(warehouse, matched.match["subject"]) & {record.raw_row_id for record in named}
    if is_contested and decision in ("undo", "waive"):
        wanted = {decision: items}
    else:
        wanted = {"pair": _pair, "unpair": _unpair, "waive": _waive, "undo": _undo}[decision](matched, named, items)
        wanted = wanted or ({"pair": [named]} if is_contested else {})
    decisions = [row for kind, own in wanted.items() for row in rulings(matched.match, kind, dict(enumerate(own, 1)))]
    assume_made(warehouse, matched.match["subject"], decisions)
    matched.work_out()
    touched = [record for item in items for record in item]
    after = matched.items(_one_of(matched, touched)).values()
    desk.record(decisions, cut([told(matched, item) for item in after], 40), ruled_by=matched.match["entity"]["own"])


def told(matched: Matched, item: Sequence[Record]) -> str:
    first, names = item[0], listed([matched.called(record) for record in item], 6)
    how = f" by {number(first.difference)}" if first.status in ("differs", "within_tolerance") else ""
    how = ", since an amount is empty" if first.match_id and any(one.amount is None for one in item) else how
    settled = {"waived": ", waived", "carried": ", carried forward"}.get(first.settled or "", "")
    amount = "" if first.match_id else f" ({'no amount' if first.amount is None else number(first.amount)})"
    return f"{names}{amount}: {first.status}{how}{settled}."


def _kept(matched: Matched, record: Record) -> str:
    add = " To add a record to it, name all of its records and that one." * (record.status == "differs")
    return f"{matched.called(record)} is in a pair that a close keeps. Reopen its day first.{add}"


def _find(matched: Matched, words: Sequence[str], sides: list[str]) -> tuple[list[Record], Items]:
    """The named records, and their whole items. An id that both sides have is written ENTITY:ID."""
    warehouse, entities = matched.warehouse, matched.match["entity"]
    ids = warehouse.literals(spelt for word in words for spelt in (word, word.partition(":")[2]))
    items = matched.items(f"raw_row_id in ({ids})")
    known: dict[str, list[Record]] = {}
    for record in (record for item in items.values() for record in item if record.side in sides):
        for spelt in (record.raw_row_id, f"{entities[record.side]}:{record.raw_row_id}"):
            known.setdefault(spelt, []).append(record)
    causes = [_not_accepted(matched, word, sides) for word in words if word not in known]
    causes += [
        f"Both sides have a record {word}. Write {' or '.join(f'{entity}:{word}' for entity in entities.values())}"
        for word in words
        if len(known.get(word, [])) > 1
    ]
    refuse(causes)
    named = list(dict.fromkeys(known[word][0] for word in words))
    return named, [items[item] for item in dict.fromkeys(record.item for record in named)]


def _not_accepted(matched: Matched, word: str, sides: list[str]) -> str:
    warehouse, entities = matched.warehouse, [matched.match["entity"][side] for side in sides]
    for entity in entities:
        asked, staging = warehouse.literal(word.removeprefix(f"{entity}:")), warehouse.relation(f"stg_{entity}")
        for row in warehouse.rows(f"select _outcome, _reason from {staging} where raw_row_id = {asked}"):
            return f"{entity} {word} is {row['_outcome']} as {row['_reason']}, and only accepted records are matched."
    listing = f"rowledger match {matched.match['name']}"
    return f"No record of {' or '.join(entities)} has the raw_row_id {word}. To see the ids: {listing}"


def _one_of(matched: Matched, records: Sequence[Record]) -> str:
    names = matched.warehouse.literals(f"{record.side} {record.raw_row_id}" for record in records)
    return f"_side || ' ' || raw_row_id in ({names})"


def _pair(matched: Matched, named: list[Record], items: Items) -> dict[str, Items]:
    if len({record.side for record in named}) < 2:
        refuse([f"A pair needs a record of {' and one of '.join(matched.match['entity'].values())}."])
    return {} if len(items) == 1 and set(items[0]) == set(named) else {"pair": [named]}


def _unpair(matched: Matched, named: list[Record], items: Items) -> dict[str, Items]:
    """A pair that a person made is taken back. One that a pass made is taken out of the passes."""
    refuse([f"{matched.called(record)} is not paired." for record in named if not record.match_id])
    return {
        "undo": [item for item in items if item[0].decision == "pair"],
        "unpair": [item for item in items if item[0].decision != "pair"],
    }


def _waive(matched: Matched, named: list[Record], items: Items) -> dict[str, Items]:
    refuse(
        [f"{matched.called(one)} is {one.status}, so it is no open item." for one in named if one.status not in OPEN]
    )
    return {"waive": [item for item in items if any(record.settled != "waived" for record in item)]}


def _undo(matched: Matched, named: list[Record], items: Items) -> dict[str, Items]:
    lapsed = matched.warehouse.call("_lapsed_decisions", matched.match, matched.relation)
    refuse(
        [
            _kept(matched, item[0])
            if item[0].decision == "keep"
            else f"No decision on {matched.called(item[0])} stands in this match."
            for item in items
            if not lapsed and not any(one.decision in ("pair", "unpair") or one.settled == "waived" for one in item)
        ]
    )
    return {"undo": items}
