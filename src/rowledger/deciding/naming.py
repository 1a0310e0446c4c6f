"""Naming a line in a command: by its id, or as `explain` does, by column=value for the columns of its key."""

from collections.abc import Iterator, Mapping, Sequence

from rowledger.contracts.spec import ContractSpec
from rowledger.deciding.session import DecisionSession
from rowledger.decisions.standing import batch_of
from rowledger.errors import UserError, refuse
from rowledger.output.wording import listed, pairs
from rowledger.warehouse import Warehouse
from rowledger.warehouse.batches import replacements
from rowledger.warehouse.entity import EntityState
from rowledger.warehouse.search import Hit, deliveries_with

Named = str | dict[str, str]
"""An id, or the values that the line has."""

_PLACEHOLDER = "VALUE"


def _term(word: str, spec: ContractSpec) -> tuple[str, str] | None:
    """An id may itself hold a '='."""
    column, equals, value = word.partition("=")
    return (column.strip().lower(), value.strip()) if equals and column.strip().lower() in spec.columns else None


def named_lines(words: Sequence[str], spec: ContractSpec) -> list[Named]:
    """A column that comes again begins the next line, as in: plant=P1 receipt=R1 plant=P1 receipt=R2"""
    named: list[Named] = []
    for word in words:
        if not (term := _term(word, spec)):
            named.append(word)
        elif named and isinstance(last := named[-1], dict) and term[0] not in last:
            last[term[0]] = term[1]
        else:
            named.append(dict([term]))
    return named


def split_repair(words: Sequence[str], spec: ContractSpec, *, by_reason: bool) -> tuple[list[Named], dict[str, str]]:
    """The lines, and the new values. One line may be named by a first column=value and the key's columns after it."""
    named: list[Named] = []
    values: dict[str, str] = {}
    for word in words:
        column, equals, value = word.partition("=")
        term, last = _term(word, spec), named[-1] if named else None
        if not (values or by_reason or named) and term:
            named.append(dict([term]))
        elif not values and isinstance(last, dict) and term and term[0] not in last and {term[0], *last} <= {*spec.key}:
            last[term[0]] = term[1]
        elif not values and (not equals or not (named or by_reason)):
            named.append(word)
        elif not equals:
            raise UserError(f"'{word}' is not column=value. Quote a value that has spaces: 'column=two words'")
        elif column in values:
            raise UserError(f"{column} is given twice. Remove one.")
        elif value == _PLACEHOLDER:
            raise UserError(f"{word}: put the right {column} in the place of {_PLACEHOLDER}. Nothing was recorded.")
        else:
            values[column] = value
    return named, values


def ids_of(session: DecisionSession, named: Sequence[Named], decision: str) -> list[str]:
    """Values must name just one of the lines that the decision can be about. It never chooses between two."""
    entity, ids, causes = session.state, [], []
    entity.expect_built()
    with session.recorded:
        for one in named:
            found = [] if isinstance(one, str) else _lines_with(entity, one)
            fitting = [row for row in found if _fits(row, decision)] or found
            if isinstance(one, str) or len(fitting) == 1:
                ids.append(one if isinstance(one, str) else fitting[0].raw_row_id)
            else:
                causes.append(_not_one(entity, one, fitting))
    refuse(causes)
    return list(dict.fromkeys(ids))


def ids_in_match(warehouse: Warehouse, sides: Mapping[str, ContractSpec], words: Sequence[str]) -> list[str]:
    """Each as ENTITY:ID if it is named by its values. Where both sides have the column, write ENTITY:column=value."""
    ids, causes = [], []
    for entities, named in _records(sides, words):
        if isinstance(named, str):
            ids.append(named)
            continue
        lines = {entity: _lines_with(warehouse.entity(entity), named) for entity in entities}
        accepted = {entity: [row for row in rows if row.outcome == "accepted"] for entity, rows in lines.items()}
        # A line that is not accepted is named too, so that the refusal can say what became of it.
        found = accepted if any(accepted.values()) else {entity: rows[:1] for entity, rows in lines.items()}
        entity, *others = [entity for entity, rows in found.items() if rows] or entities[:1]
        if others:
            spelt = " or ".join(f"{side}:{'='.join(next(iter(named.items())))}" for side in entities)
            causes.append(f"Both sides have a record with {pairs(named)}. Write {spelt}")
        elif len(found[entity]) != 1:
            causes.append(_not_one(warehouse.entity(entity), named, found[entity]))
        else:
            ids.append(f"{entity}:{found[entity][0].raw_row_id}")
    refuse(causes)
    return ids


def _records(sides: Mapping[str, ContractSpec], words: Sequence[str]) -> Iterator[tuple[list[str], Named]]:
    """Each record with the sides that it may be of. The next begins where a word cannot add to a side's key."""
    entities: list[str] = []
    values: dict[str, str] = {}
    for word in words:
        side, _, rest = word.partition(":")
        terms = (
            {side: _term(rest, sides[side])} if side in sides else {name: _term(word, sides[name]) for name in sides}
        )
        having = [name for name, term in terms.items() if term]
        column, value = next(filter(None, terms.values()), ("", ""))
        open_keys = [name for name in entities if name in having and set(values) != set(sides[name].key)]
        if values and (column in values or not open_keys):
            yield entities, values
            values = {}
        if having:
            entities, values = open_keys if values else having, values | {column: value}
        else:
            yield [], word
    if values:
        yield entities, values


def _lines_with(entity: EntityState, values: dict[str, str]) -> list[Hit]:
    """Never one of a file that is replaced: a decision on it would bring it back."""
    entity.expect_built("stg")
    found, replaced = deliveries_with(entity, values), replacements(entity)
    return [row for row in found if batch_of(row.raw_row_id) not in replaced]


def _fits(row: Hit, decision: str) -> bool:
    if decision == "undo":
        return row.decision not in (None, "undo")
    return row.outcome == "quarantined" if decision in ("waive", "accept") else row.outcome != "excluded"


def _not_one(entity: EntityState, values: dict[str, str], found: Sequence[Hit]) -> str:
    if not found:
        waiting = " Some landed batches are not built. Run: dbt build" * bool(entity.waiting_batches)
        return f"No line of {entity.name} has {pairs(values)}.{waiting}"
    lines = [f"{row.raw_row_id} ({row.source_file}, {row.reason or row.outcome})" for row in found]
    return f"Several lines of {entity.name} have {pairs(values)}: {listed(lines, 10)}. Name one by its id."
