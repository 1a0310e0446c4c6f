"""A compiled contract as plain data, which is what the macro `contract()` returns."""

import re
from collections.abc import Mapping
from dataclasses import asdict
from itertools import starmap
from pathlib import Path
from typing import Any

from rowledger import __version__
from rowledger.contracts.entities import Entity
from rowledger.contracts.formats import compile_format
from rowledger.contracts.mistakes import NAME
from rowledger.contracts.spec import RULE_SECTIONS, ContractSpec
from rowledger.contracts.sql.expressions import Expression, blank_for
from rowledger.contracts.sql.sums import only_sums
from rowledger.contracts.sql.text import name as quoted
from rowledger.values.headers import snake_case

Data = dict[str, Any]


def compiled_contract(entity: Entity, entities: Mapping[str, Entity], root: Path) -> Data:
    spec, totals = entity.spec, entity.spec.control_totals
    dividing = _dividing(entity)
    return {
        "entity": entity.name,
        "file": entity.written.path.relative_to(root).as_posix(),
        "version": __version__,
        "signature": entity.signature,
        "column": {name: compiled_column(spec, name) for name in spec.columns},
        "settings": spec.model_dump(include={"time_zone", "date_order", "decimal_mark", "null_values"}),
        **{
            key: getattr(spec, key)
            for key in ("time_zone", "business_day", "day_starts_at", "key", "dedup", "sequence", "total_lines")
        },
        **{key: getattr(spec, key) for key in ("content", "value_columns", "silver_columns", "has_history")},
        "full_extract": spec.full_extract and spec.full_extract.model_dump(warnings=False),
        "references": [
            {"column": name, "to": to.entity, "parent_column": to.column, "accepted": to.accepted}
            for name, to in spec.references.items()
        ],
        "lookups": {name: _lookup(entity, name) for name in entity.lookups},
        "bronze_parents": spec.bronze_parents,
        "silver_parents": spec.silver_parents,
        "stating": spec.stating(entity.name),
        "derived": [_entry(name, sql) | {"divides": name in dividing} for name, sql in entity.derived.items()],
        **{key: _rules(entity, key) for key in RULE_SECTIONS},
        "delete_when": entity.delete_when.sql if entity.delete_when else None,
        "deletion": _entry("delete_when", entity.delete_when) if entity.delete_when else None,
        "structural": [asdict(rule) for rule in entity.structural],
        "reasons": entity.reasons,
        "measured": entity.measured,
        "optional": _optional(entity),
        "allow": spec.allowed_findings,
        "encoding": spec.encoding,
        "history_is_read": any(
            lookup.to == entity.name and lookup.reads_history
            for other in entities.values()
            for lookup in other.spec.lookups.values()
        ),
        "quarantine": spec.quarantine.model_dump(warnings=False),
        "close": spec.close.model_dump(warnings=False),
        "signed": entity.signing.columns,
        "calendar": spec.close.calendar and {"relation": spec.close.calendar},
        "approval": spec.approval and spec.approval.model_dump(warnings=False) | {"amounts": _amounts(entity)},
        "reports": {name: _report(entity, name, dividing) for name in spec.reports},
        "matches": entity.matches,
        "balances": entity.balances,
        "balance_line": entity.balance_line,
        "source": spec.source and {"relation": spec.source.relation, "expressions": entity.row_expressions},
        "control_totals": totals
        and {
            "relation": totals.relation,
            "grain": totals.grain,
            "measures": entity.total_measures and list(starmap(_entry, entity.total_measures.items())),
            "tolerance": totals.tolerance,
        },
        "written": entity.given,
        "spelt": entity.written.odd_spellings,
    }


def compiled_column(spec: ContractSpec, name: str) -> Data:
    column, by_header = spec.columns[name], spec.by_header
    return {
        "name": name,
        "type": column.type.name,
        "reader": column.type.kind.reader,
        "precision": column.type.precision,
        "scale": column.type.scale,
        "sql_type": column.type.kind.sql_type or str(column.type),
        **column.model_dump(exclude={"type"}, warnings=False),
        "required": spec.is_required(name),
        "spellings": [key for key, fed in by_header.items() if fed == name],
        "former_names": _former_names(spec, name),
        "readings": [compile_format(written) for written in column.formats],
    }


def _former_names(spec: ContractSpec, name: str) -> list[str]:
    """The names that a column may have had before it was renamed, going by its aliases. Decisions still use them."""
    variants = (variant for alias in spec.columns[name].aliases for variant in (alias, snake_case(alias)))
    own_rules = [rule for key in ("rules", "business_rules") for rule in getattr(spec, key)]
    return [
        former
        for former in dict.fromkeys(variants)
        if re.fullmatch(NAME, former)
        and former == former.lower()
        and former not in spec.columns
        and not any(re.fullmatch(f"(missing|out_of_range|unexpected|unknown)_{former}", rule) for rule in own_rules)
    ]


def _entry(name: str, expression: Expression) -> Data:
    return {"name": name, "written": expression.written, "sql": expression.sql, "partial": expression.partial}


def _rules(entity: Entity, key: str) -> list[Data]:
    described = getattr(entity.spec, key)
    return [
        _entry(name, sql) | {"description": described[name].description, "reads": list(sql.reads)}
        for name, sql in getattr(entity, key).items()
    ]


def _amounts(entity: Entity) -> list[Data]:
    return [_entry(name, sql) | {"reads": sorted(entity.sources_of(sql.reads))} for name, sql in entity.limits.items()]


def _lookup(entity: Entity, name: str) -> Data:
    lookup = entity.lookups[name]
    measures = []
    for measure, expression in lookup.measures.items():
        counts = bool(re.fullmatch(r"count(_if)? ?\([^(]*\)", expression.plain.lower()))
        # A sum must not pass over a row whose part could not be worked out.
        whole = f"case when bool_or({expression.fails}) is not true then {expression.sql} end"
        sql = whole if expression.fails and not counts else expression.sql
        measures.append(_entry(measure, expression) | {"sql": sql, "counts": counts})
    derived = (entity.derived[own] for own in entity.signing.columns if own in entity.derived)
    signed = [column for sql in derived for read, column in sql.looked_up if read == name]
    return {
        "name": name,
        "to": lookup.to,
        "by": lookup.by,
        "measures": measures,
        "may_match_many": lookup.may_match_many,
        "holds": entity.waits_for(name),
        "must_find": bool(lookup.required or entity.amounts_needing(name)),
        "as_of": lookup.as_of,
        "reads_history": entity.spec.lookups[name].reads_history,
        "offers": lookup.offers,
        "reads": entity.reads_of(name),
        "shown": _parent_columns(entity, name, entity.reads_of(name)),
        "signed": _parent_columns(entity, name, signed) if signed else [],
    }


def _parent_columns(entity: Entity, name: str, reads: list[str]) -> list[str]:
    """The parent's columns by which a lookup finds its rows, and those behind what is read of them."""
    lookup = entity.lookups[name]
    dates = [lookup.as_of[key]["name"] for key in ("from", "until", "through") if lookup.as_of and lookup.as_of[key]]
    values = [column for read in reads for column in (lookup.measures[read].reads if lookup.measures else [read])]
    return list(dict.fromkeys([*lookup.by.values(), *dates, *values]))


def _optional(entity: Entity) -> list[str]:
    """The derived columns that a lookup with `required: false` may leave empty."""
    optional = ((name, lookup.offers) for name, lookup in entity.lookups.items() if lookup.required is False)
    return list(dict.fromkeys(column for lookup in optional for column in entity.amounts.emptied_by(*lookup)))


def _dividing(entity: Entity) -> list[str]:
    """The words and derived columns that make a quotient, whose last digits differ between the engines."""
    words = ["/", "avg", "mean"]
    for name, expression in entity.derived.items():
        if expression.mentions(words):
            words.append(name)
    return words


def _report(entity: Entity, name: str, dividing: list[str]) -> Data:
    report, measures = entity.spec.reports[name], entity.measures[name]
    read, closes = entity.sources_of(entity.read_by(name)), name not in entity.signing.open_reports
    optional = _optional(entity)
    expected = {column: f"{quoted(column)} is null" for column in entity.spec.silver_columns if column not in optional}
    return {
        "name": name,
        "grain": report.grain,
        "measures": [
            _entry(measure, sql)
            | {"fails": sql.fails, "blank": sql.blank, "reads": list(sql.reads), "divides": sql.mentions(dividing)}
            | {"lacks": blank_for(sql, expected, entity.kinds, of_rows=False), "adds_up": only_sums(sql.written)}
            for measure, sql in measures.items()
        ],
        "reads": [column for column in entity.spec.columns if column in read],
        "is_signed": closes,
        "calendar": _calendar(entity, report.grain),
        **report.model_dump(include={"separate_totals", "tolerance", "description", "owner"}, warnings=False),
    }


def _calendar(entity: Entity, grain: list[str]) -> Data:
    """The columns of a grain that follow from the business day alone, such as its month, and what they read."""
    spec = entity.spec
    dates = {"business_day", spec.business_day} if spec.business_day else set()
    columns = [name for name in grain if (own := entity.sources_of([name]) - entity.derived.keys()) and own <= dates]
    sources = entity.sources_of(columns)
    derived = [name for name in entity.derived if name in sources]
    timed = spec.business_day in sources and spec.columns[spec.business_day or ""].type.name == "timestamp"
    return {
        "columns": columns,
        "derived": derived,
        "lookups": sorted({lookup for name in derived for lookup, _ in entity.derived[name].looked_up}),
        "timed": timed,
    }
