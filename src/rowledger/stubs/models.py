"""The one-line model of each relation."""

from collections.abc import Iterable, Mapping

from rowledger.stubs.graph import Entity, silver_ancestors

RECORD_TABLES = ("rowledger_progress", "rowledger_runs", "rowledger_checks")


def refs(models: Iterable[str]) -> list[str]:
    return [f"ref('{model}')" for model in models]


def proven(entity: Entity, entities: Mapping[str, Entity]) -> list[str]:
    """Everything that must be built before an entity's verdict is known."""
    family = [entity, *silver_ancestors(entity, entities)]
    totals = [member.control_totals for member in family if member.control_totals]
    return [*refs(model for member in family for model in member.results), *totals]


def entity_models(entity: Entity, entities: Mapping[str, Entity]) -> dict[str, str]:
    name = entity.name
    parents = [
        *(f"bronze_{parent}" for parent in entity.bronze_parents if parent != name),
        *(f"silver_{parent}" for parent in entity.silver_parents),
    ]
    models = {
        f"bronze_{name}": _call("bronze", name, reads=[entity.source] if entity.source else []),
        f"stg_{name}": _call("staging", name, reads=refs(parents)),
        f"bronze_{name}_valid": _call("valid_half", name),
        f"bronze_{name}_quarantine": _call("quarantine_half", name),
        **{f"{layer}_{name}": _call(layer, name) for layer in ("silver", "quarantine", "excluded", "ledger")},
    }
    for report in entity.reports:
        models[f"gold_{report}"] = _call("gold", name, report)
        models[f"published_{report}"] = _call("published", name, report, reads=proven(entity, entities))
    return models


def shared_models(entities: Mapping[str, Entity]) -> dict[str, str]:
    return {
        **{table: _call("record_table", table) for table in RECORD_TABLES},
        "rowledger_rule_failures": _call("rule_failures", reads=refs(f"stg_{name}" for name in entities)),
    }


def snapshot(entity: Entity, report: str) -> str:
    return f"{{% snapshot snapshot_{report} %}}{_call('snapshot_published', entity.name, report)}{{% endsnapshot %}}"


def _call(macro: str, *names: str, reads: Iterable[str] = ()) -> str:
    arguments = [f"'{name}'" for name in names]
    if listed := ", ".join(reads):
        arguments.append(f"reads=[{listed}]")
    return f"{{{{ rowledger.{macro}({', '.join(arguments)}) }}}}"
