"""The model stg_<entity>: a contract's columns, rules and way of deduplicating, for a reviewer to read."""

from collections.abc import Iterator, Mapping
from typing import Any

from rowledger.contracts.entities import Compiled, Entity
from rowledger.contracts.placeholders import jinja

_DEDUP = {
    "quarantine": "The first valid delivery of a key is accepted. A repeat is excluded; other content is a conflict.",
    "latest": "Of a key's valid deliveries, the one with the highest sequence is accepted. The others are excluded.",
    "arrival": "Of a key's valid deliveries, the last to arrive is accepted. The others are excluded.",
    "extract": "Each batch is the whole list. A key's last change is accepted, unless a later list lacks the key.",
    "batch": "There is no key, so every valid line is accepted, unless a file with the same bytes came before.",
    "line": "There is no key, so every valid line is accepted, unless an earlier batch had as many copies of it.",
}


def staging_model(entity: Entity, reads: str) -> str:
    steps = "\n\n".join(f"-- {comment}\n{step}" for comment, step in _steps(entity))
    return f"{{% call(run) rowledger.routed('{entity.name}'{reads}) %}}\n\n{steps}\n\n{{% endcall %}}"


def _steps(entity: Entity) -> Iterator[tuple[str, str]]:
    spec = entity.spec
    yield (
        "Each column's text, _text__<column>, is read as its type. If it does not fit, the delivery is quarantined.",
        _step("typed", columns={name: str(column.type) for name, column in spec.columns.items()}),
    )
    if spec.business_day not in (None, "business_day"):
        clock = {"time_zone": spec.time_zone} | ({"starts_at": spec.day_starts_at} if spec.day_starts_at else {})
        yield "The day that a record counts on.", _step("dated", by=spec.business_day, **clock)
    references = {name: reference.to for name, reference in spec.references.items()}
    lookups = {
        name: {"to": lookup.to, "by": lookup.by}
        | ({"measures": _written(lookup.measures)} if lookup.measures else {})
        | ({"as_of": _as_of(lookup.as_of)} if lookup.as_of else {})
        for name, lookup in entity.lookups.items()
    }
    if references or lookups:
        found = " A reference that is found sets __known__<column>." * bool(references)
        yield f"What other entities say of it.{found}", _step("related", references=references, lookups=lookups)
    if entity.derived:
        yield (
            "Further columns. If one cannot be worked out, as on a division by zero, the delivery is quarantined.",
            _step("derived", columns=_written(entity.derived)),
        )
    excludes = " It is excluded if one of `exclude` is true." * bool(entity.exclude)
    yield (
        f"A delivery is valid if all its rules are true, and the first that is not is its reason.{excludes}",
        _step(
            "tagged",
            exclude=_written(entity.exclude),
            delete_when=entity.delete_when.written if entity.delete_when else None,
            rules={rule.name: rule.written for rule in entity.structural if rule.written},
            business_rules=_written(entity.business_rules),
            warnings=_written(entity.warnings),
            total_lines=spec.total_lines if spec.total_lines == "exclude" else None,
        ),
    )
    if spec.dedup == "quarantine":
        last = _step("first_of_each_key", key=spec.key, ignoring=spec.ignore_for_replay)
    elif spec.full_extract:
        last = _step("latest_extract", key=spec.key, within=spec.full_extract.within, ignoring=spec.ignore_for_replay)
    elif spec.key:
        last = _step("latest_of_each_key", key=spec.key, by=spec.sequence_by, ignoring=spec.ignore_for_replay)
    else:
        last = _step("each_line_once", replays=spec.replays, ignoring=spec.ignore_for_replay)
    yield _DEDUP[spec.dedup], last


def _as_of(terms: Mapping[str, Any]) -> dict[str, Any]:
    return {key: term["name"] if isinstance(term, dict) else term for key, term in terms.items() if term is not None}


def _written(section: Compiled) -> dict[str, str]:
    return {name: expression.written for name, expression in section.items()}


def _step(macro: str, **arguments: Any) -> str:
    return macro_call(macro, "run", **arguments)


def macro_call(macro: str, first: str, **arguments: Any) -> str:
    """A call with each entry of a mapping on a line of its own. Empty arguments are left out."""
    given = [f"{name}={_argument(value)}" for name, value in arguments.items() if value]
    return f"{{{{ rowledger.{macro}({', '.join([first, *given])}) }}}}"


def _argument(value: Any) -> str:
    if not isinstance(value, Mapping):
        return jinja(value)
    return "{\n" + "".join(f"    {jinja(key)}: {jinja(item)},\n" for key, item in value.items()) + "}"
