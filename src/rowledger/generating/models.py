"""The text of each generated model. It is the same for every engine and every state of the warehouse."""

import hashlib
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from rowledger.contracts.entities import Entity
from rowledger.contracts.placeholders import jinja
from rowledger.generating import glossary
from rowledger.generating.compiled import compiled_contract
from rowledger.generating.staging import macro_call, staging_model

MARK = "Written by rowledger sync"
_RECORD_TABLES = (
    "rowledger_runs",
    "rowledger_checks",
    "rowledger_batches",
    "rowledger_built_decisions",
    "rowledger_seals",
)
LANDING = "rowledger_landing"
_DIGESTED_PREFIXES = ("stg_", "gold_", "match_", "balance_")
_WIDTH = 120


def refs(models: Iterable[str]) -> list[str]:
    return [f"ref('{model}')" for model in models]


def verdict_inputs(entity: Entity) -> list[str]:
    """The relations that an entity's verdict waits for. Their ancestors are implied, and not listed."""
    name, totals = entity.name, entity.spec.control_totals
    last = [f"{layer}_{name}" for layer in ("silver", "quarantine", "excluded", "ledger")]
    last += [f"history_{name}"] * entity.has_history_view
    last += [f"adjustments_{name}"] * entity.has_adjustments_table
    last += [f"gold_{report}" for report in entity.spec.reports]
    last += [f"{layer}_{balance}" for balance in entity.balances for layer in ("balance", "breaks")]
    return [*refs(last), *([totals.relation] if totals else [])]


def entity_models(entity: Entity, entities: Mapping[str, Entity], root: Path) -> dict[str, str]:
    name, spec = entity.name, entity.spec
    dated = [lookup.to for lookup in spec.lookups.values() if lookup.reads_history]
    parents = [
        *(f"bronze_{parent}" for parent in spec.bronze_parents if parent != name),
        *(f"silver_{parent}" for parent in spec.silver_parents),
        *dict.fromkeys(f"history_{to}" for to in dated if entities[to].has_history_view),
    ]
    origin = spec.source.relation if spec.source else f"source('{LANDING}', '{name}')"
    calls = {
        "bronze_{}": _call("copied_extract" if spec.source and spec.full_extract else "bronze", name, reads=[origin]),
        "bronze_{}_valid": _call("valid_half", name),
        "bronze_{}_quarantine": _call("quarantine_half", name),
        **{f"{layer}_{{}}": _call(layer, name) for layer in ("silver", "quarantine", "excluded", "ledger")},
        **({"history_{}": _call("history", name)} if entity.has_history_view else {}),
        **({"adjustments_{}": _call("adjustments", name)} if entity.has_adjustments_table else {}),
    }
    models = {model.format(name): (glossary.ROWS[model].format(name), call) for model, call in calls.items()}
    models[f"stg_{name}"] = (
        entity.written.description or f"One row is a delivery of {name}, with its outcome.",
        staging_model(entity, _reads([*refs(parents), *filter(None, [spec.close.calendar])])),
    )
    before = [f"rowledger_checked_{parent}" for parent in spec.parents(name)]
    # The record tables come first: on Delta, a comment that dbt puts on one fails the writes beside it.
    models[f"rowledger_checked_{name}"] = (
        f"All that the verdict of {name} is about comes before this. It holds no data.",
        _call("checked", name, reads=[*verdict_inputs(entity), *refs([*before, *_RECORD_TABLES])]),
    )
    for report, measures in entity.measures.items():
        written = {measure: expression.written for measure, expression in measures.items()}
        models[f"gold_{report}"] = (
            f"The accepted records of {name}, summed.",
            macro_call("gold", f"'{name}', '{report}'", grain=spec.reports[report].grain, measures=written),
        )
        models[f"published_{report}"] = (
            f"gold_{report}, with closed lines as signed. It is written only while every check of {name} holds.",
            _call("published", name, report, reads=refs([f"rowledger_checked_{name}"])),
        )
    for match in entity.matches:
        models |= _match_models(entity, match)
    for balance in entity.balances:
        models |= _balance_models(entity, balance)
    texts = {model: _model(about, body, entity.written.path.name) for model, (about, body) in models.items()}
    compiled = compiled_contract(entity, entities, root)

    def contract_model(digests: dict[str, str]) -> str:
        return _model(
            f"The contract of {name}, checked, with its defaults and with its SQL for each engine. It builds nothing.",
            f"{{{{ rowledger.compiled_contract({_multiline_jinja(compiled | {'model_digests': digests})}) }}}}",
            entity.written.path.name,
        )

    shown = {model: text for model, text in texts.items() if model.startswith(_DIGESTED_PREFIXES)}
    digests = {model: _digest(f"{text}\n{contract_model({})}") for model, text in shown.items()}
    return texts | {f"rowledger_contract_{name}": contract_model(digests)}


def _digest(text: str) -> str:
    """The same digest as the macro `_expect_unedited` computes. Line ends and indentation do not count."""
    return hashlib.md5(re.sub(r"\s*\n\s*", "\n", text.strip()).encode(), usedforsecurity=False).hexdigest()


def _match_models(entity: Entity, name: str) -> dict[str, tuple[str, str]]:
    match = entity.matches[name]
    own, theirs = match["entity"].values()
    terms = [f"{key}={jinja(match[key])}," for key in ("amount", "tolerance")]
    terms += ["passes=[", *(f"    {jinja(one)}," for one in match["passes"]), "],"]
    arguments = "".join(f"    {line}\n" for line in terms)
    names = f"'{own}', '{name}', theirs='{theirs}'"
    view = (glossary.RECONCILIATION_ROWS.format(name), f"{{{{ rowledger.reconciliation({names}) }}}}")
    return ({f"reconciliation_{name}": view} if name in entity.reconciled else {}) | {
        f"match_{name}": (
            glossary.MATCH_ROWS.format(own, theirs),
            "-- The passes run in order, each on what is still unpaired. Two are paired if each is the other's only"
            f" candidate.\n{{{{ rowledger.match(\n    {names},\n{arguments}) }}}}",
        ),
        f"published_{name}": (
            f"match_{name}, summed. It is written only while it balances and every check of both entities holds.",
            f"{{{{ rowledger.published_match({names}"
            f"{_reads(refs(f'rowledger_checked_{side}' for side in (own, theirs)))}) }}}}",
        ),
    }


def _balance_models(entity: Entity, name: str) -> dict[str, tuple[str, str]]:
    balance = entity.balances[name]
    terms = {key: balance[key] for key in ("by", "order_by", "stated_in", "tolerance")}
    terms["amounts"] = {key: amount["written"] for key, amount in balance["amounts"].items()}
    silvers = refs(dict.fromkeys(f"silver_{balance[key]}" for key in ("entity", "stated_in")))
    calls = {
        "rowledger_stated_{}": _call("stated_balances", entity.name, name, reads=silvers),
        "balance_{}": macro_call("balance", f"'{entity.name}', '{name}'", **terms),
        "breaks_{}": _call("breaks", entity.name, name),
        "published_{}": _call("published_balance", entity.name, name, reads=refs([f"rowledger_checked_{entity.name}"])),
    }
    return {model.format(name): (glossary.BALANCE_ROWS[model].format(name), call) for model, call in calls.items()}


def shared_models(entities: Mapping[str, Entity]) -> dict[str, str]:
    last = [
        *refs(f"published_{report}" for entity in entities.values() for report in entity.spec.reports),
        *refs(f"published_{match}" for entity in entities.values() for match in entity.matches),
        *refs(f"reconciliation_{match}" for entity in entities.values() for match in entity.reconciled),
        *refs(f"published_{balance}" for entity in entities.values() for balance in entity.balances),
        *refs(f"rowledger_checked_{name}" for name in entities),
    ]
    calls = {
        "rowledger_progress": _call("record_table", "rowledger_progress", reads=last),
        **{table: _call("record_table", table) for table in _RECORD_TABLES},
        "rowledger_rule_failures": _call("rule_failures", reads=refs(f"stg_{name}" for name in entities)),
    }
    return {name: _model(glossary.SHARED[name][0], call, "the contracts") for name, call in calls.items()}


def seed_loader() -> str:
    about = "Has rowledger load the decisions seed, and dbt every other."
    call = "{{ return(rowledger.load_csv_rows(model, agate_table)) }}"
    return (
        f"{{# {about} {MARK}. Do not edit this file. #}}\n"
        f"{{% macro load_csv_rows(model, agate_table) %}}{call}{{% endmacro %}}\n"
    )


def snapshot(entity: Entity, report: str) -> str:
    body = f"{{% snapshot snapshot_{report} %}}{_call('snapshot_published', entity.name, report)}{{% endsnapshot %}}"
    return _model(f"Each version of each line of published_{report}.", body, entity.written.path.name)


def _model(about: str, body: str, source: str) -> str:
    comment = [_comment_text(about), f"{MARK} from {_comment_text(source)}. Do not edit this file."]
    return "".join(f"-- {line}\n" for line in comment) + f"{body}\n"


def _comment_text(words: str) -> str:
    """An author's words on one line, with nothing that Jinja or an engine would act on."""
    return re.sub(r"[{}]", "", " ".join("".join(c if c.isprintable() else " " for c in words).split()))


def _call(macro: str, *names: str, reads: Iterable[str] = ()) -> str:
    arguments = ", ".join(map(jinja, names)) + _reads(reads)
    return f"{{{{ rowledger.{macro}({arguments.removeprefix(', ')}) }}}}"


def _reads(reads: Iterable[str]) -> str:
    listed = list(reads)
    if len(listed) <= 1:
        return f", reads=[{listed[0]}]" if listed else ""
    return ", reads=[\n" + "".join(f"    {read},\n" for read in listed) + "]"


def _multiline_jinja(value: Any, depth: int = 0) -> str:
    """Data as Jinja, with the upper levels on lines of their own, so that an edit changes few lines."""
    if depth >= 2 or len(jinja(value)) <= _WIDTH or not isinstance(value, dict | list):
        return jinja(value)
    indent = "    " * depth
    if isinstance(value, list):
        return "[\n" + "".join(f"{indent}    {_multiline_jinja(item, depth + 1)},\n" for item in value) + indent + "]"
    lines = (f"{indent}    {jinja(key)}: {_multiline_jinja(item, depth + 1)},\n" for key, item in value.items())
    return "{\n" + "".join(lines) + indent + "}"
