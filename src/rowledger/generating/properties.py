"""The property files that give the generated models their tests, docs and exposures."""

import hashlib
import re
from collections.abc import Collection, Iterable, Mapping
from typing import Any

from rowledger import __version__
from rowledger.contracts.entities import Entity, silver_ancestors
from rowledger.contracts.placeholders import PLACEHOLDER, as_template
from rowledger.contracts.spec import ContractSpec
from rowledger.contracts.variables import DOC
from rowledger.decisions import seed
from rowledger.errors import UserError
from rowledger.generating import glossary
from rowledger.generating.models import LANDING, refs, verdict_inputs
from rowledger.project import Project

Properties = dict[str, Any]


def entity_properties(entity: Entity, entities: Mapping[str, Entity], by_hand: Collection[str]) -> Properties:
    """Describe every relation but those described `by_hand` and stg_<entity>, whose property file is the contract."""
    name, spec = entity.name, entity.spec
    as_text = {column: f"{column}, as it came." for column in spec.columns}
    day = _docs(["business_day"] if spec.business_day else [])
    values, staged = _values(spec), _staged(spec)
    columns = {
        "bronze_{}": as_text | _docs(glossary.BRONZE + ["_line_kind"] * bool(spec.full_extract and spec.source)),
        "bronze_{}_valid": staged,
        "bronze_{}_quarantine": staged,
        "silver_{}": values | _docs(["_dq_warnings"] if spec.warnings else []),
        "quarantine_{}": as_text | day | _docs(glossary.QUARANTINE),
        "excluded_{}": values | _docs(glossary.EXCLUDED),
        "ledger_{}": _docs(glossary.LEDGER),
        **({"history_{}": values | _docs(["_valid_from", "_valid_to"])} if entity.has_history_view else {}),
        **({"adjustments_{}": _adjusted(entity)} if entity.has_adjustments_table else {}),
    }
    owner = spec.quarantine.owner if "owner" in spec.quarantine.model_fields_set else None
    tests = _tests(entity, entities, by_hand)
    models = [
        _relation(model.format(name), glossary.ROWS[model].format(name), _docs(["raw_row_id"]) | own, owner, tests)
        for model, own in columns.items()
    ]
    models += [
        {"name": f"rowledger_contract_{name}", "description": f"The contract of {name}, compiled. It builds nothing."},
        {
            "name": f"rowledger_checked_{name}",
            "description": f"All that the verdict of {name} is about is built.",
            "columns": [{"name": "entity", "description": "The name of the entity."}],
        },
    ]
    for model in models:
        if model["name"].startswith("rowledger_") or model["name"] in _halves(name):
            model.setdefault("config", {})["docs"] = {"show": False}
    snapshots, exposures = [], []
    for report_name, report in spec.reports.items():
        about, its_owner = report.description, report.owner or owner
        grain = {column: values[column] for column in report.grain}
        line = grain | {
            measure: report.measures[measure].description or sql.written
            for measure, sql in entity.measures[report_name].items()
        }
        row = f"a line of {report_name}" + (f" by {', '.join(grain)}" if grain else "")
        for layer, when, own in (("gold", "", []), ("published", ", as of the last PASS", glossary.PUBLISHED)):
            described = f"One row is {row}{when}. {about}"
            models.append(_relation(f"{layer}_{report_name}", described, line | _docs(own), its_owner, tests))
        versions = f"One row is a version of {row}: what was published, and when."
        snapshots.append(_relation(f"snapshot_{report_name}", versions, line | _docs(glossary.SNAPSHOT), its_owner, {}))
        exposures.append(
            {
                "name": report_name,
                "type": "dashboard",
                "description": _text(about or f"The published report {report_name}."),
                "owner": {"name": _text(its_owner or "unassigned")},
                "depends_on": refs([f"published_{report_name}"]),
            }
        )
    for match_name, match in entity.matches.items():
        row = f"{glossary.MATCH_ROWS.format(*match['entity'].values())} {match['description'] or ''}"
        summed = f"One row is a business day, a side and a status of match_{match_name}, as of the last PASS."
        models.append(_relation(f"match_{match_name}", row, glossary.MATCH, owner, tests))
        models.append(_relation(f"published_{match_name}", summed, glossary.MATCH_SUMMARY, owner, tests))
    for match_name in entity.reconciled:
        row = glossary.RECONCILIATION_ROWS.format(match_name)
        models.append(_relation(f"reconciliation_{match_name}", row, glossary.RECONCILIATION, owner, tests))
    for balance_name, balance in entity.balances.items():
        account = {column: values[column] for column in balance["by"]}
        of_each = (glossary.STATED, glossary.BALANCE, glossary.BREAKS, glossary.BALANCE | _docs(glossary.PUBLISHED))
        for (pattern, row), its in zip(glossary.BALANCE_ROWS.items(), of_each, strict=True):
            described = f"{row.format(balance_name)} {balance['description'] or ''}"
            models.append(_relation(pattern.format(balance_name), described, account | its, owner, tests))
    models, snapshots = ([one for one in some if one["name"] not in by_hand] for some in (models, snapshots))
    return {"models": models} | ({"snapshots": snapshots, "exposures": exposures} if exposures else {})


def staging_columns(spec: ContractSpec) -> list[Properties]:
    return _columns(_docs(["raw_row_id"]) | _staged(spec))


def _values(spec: ContractSpec) -> dict[str, str]:
    typed = {column: its.description or f"{column}, read as {its.type}." for column, its in spec.columns.items()}
    derived = {column: f"Derived: {sql}" for column, sql in spec.derived.items()}
    return typed | _docs(["business_day"] * bool(spec.business_day) + spec.period_column) | derived


def _adjusted(entity: Entity) -> dict[str, str]:
    values, key = _values(entity.spec), entity.spec.key
    signed = (name for name in entity.signing.columns if name not in key)
    sides = {f"{name}_{when}": f"{name}, {when} the change." for name in signed for when in ("before", "after")}
    return {name: values[name] for name in key} | sides | glossary.ADJUSTMENT


def _staged(spec: ContractSpec) -> dict[str, str]:
    copies = {"line": ["_copy"], "batch": ["_content_id", "_place"]}.get(spec.dedup, [])
    copies += ["_replaced"] * spec.has_history + glossary.OF_EXTRACTS * bool(spec.full_extract)
    return _values(spec) | _docs([*glossary.STAGED, *copies])


def shared_properties(entities: Mapping[str, Entity], by_hand: Collection[str]) -> Properties:
    hidden = {"rowledger_progress": {"config": {"docs": {"show": False}}}}
    shared = {name: described for name, described in glossary.SHARED.items() if name not in by_hand}
    models = [_relation(name, *described, None, {}) | hidden.get(name, {}) for name, described in shared.items()]
    landed = [
        {"name": name, "description": f"The batches of {name}, as rowledger load has landed them."}
        for name, entity in entities.items()
        if not entity.spec.source
    ]
    # With the target's database, `state:modified` would take the source for changed in every other target.
    source = {"name": LANDING, "description": "Landed files. They are no tables."}
    source |= {"database": LANDING, "schema": LANDING}
    return {"models": models} | ({"sources": [source | {"tables": landed}]} if landed else {})


def decisions_properties(project: Project) -> Properties:
    """Every column is text, so that dbt turns no id into a number. The macros read the meta keys."""
    meta = {
        "rowledger_version": __version__,
        "rowledger_model_paths": [folder.relative_to(project.root).as_posix() for folder in project.folders("model")],
        "rowledger_checksum_when_empty": hashlib.sha256(seed.HEADER.encode()).hexdigest(),
    }
    described = _relation(seed.NAME, "One row is a decision: what a person ruled.", seed.COLUMNS, None, {})
    config = {"column_types": dict.fromkeys(seed.COLUMNS, "string"), "tags": ["rowledger"]}
    config |= {"post_hook": "{{ rowledger._expect_own_load() }}", "meta": meta}
    return {"seeds": [described | {"config": config}]}


def _halves(entity: str) -> list[str]:
    return [f"bronze_{entity}_valid", f"bronze_{entity}_quarantine"]


def _tests(entity: Entity, entities: Mapping[str, Entity], by_hand: Collection[str]) -> dict[str, list[Properties]]:
    """dbt allows a model one property file, so the tests of one that the user describes go on another."""
    name = entity.name
    family = [read for member in (entity, *silver_ancestors(entity, entities)) for read in verdict_inputs(member)]

    def test(kind: str, subject: str = name, **arguments: Any) -> Properties:
        return {f"rowledger.{kind}": {"name": f"{subject}_{kind}", "arguments": {"entity": name, **arguments}}}

    def outcomes() -> list[str]:
        """A new list each time, since PyYAML would write a shared one as an anchor."""
        return refs(f"{layer}_{name}" for layer in ("silver", "quarantine", "excluded"))

    tests = {
        f"bronze_{name}": [
            test("exactly_one_outcome", outcomes=outcomes()),
            test("row_count_balance", outcomes=outcomes()),
            test("outcomes_follow_rules", reads=outcomes()),
        ],
        f"silver_{name}": [test("values_unchanged", source=f"ref('stg_{name}')"), test("sound_inputs")],
        f"ledger_{name}": [test("gate_conditions", reads=family)],
    }
    if totals := entity.spec.control_totals:
        reads = [f"ref('stg_{name}')", f"ref('quarantine_{name}')"]
        tests[f"bronze_{name}"].append(test("source_balance", totals=totals.relation, reads=reads))
    for report in entity.spec.reports:
        tests[f"gold_{report}"] = [test("grain_balance", report, report=report, detail=f"ref('silver_{name}')")]
    for match in entity.matches:
        tests[f"match_{match}"] = [test("match_balance", match, match=match)]
    for balance in entity.balances:
        tests[f"balance_{balance}"] = [test("roll_forward", balance, balance=balance)]
    for model in [model for model in tests if model in by_hand]:
        host = next((half for half in _halves(name) if half not in by_hand), None)
        if not host:
            raise UserError(f"{model} and both halves of bronze_{name} are described by hand. Leave out a half.")
        for moved in tests.pop(model):
            (settings,) = moved.values()
            settings["arguments"]["reads"] = [*settings["arguments"].get("reads", []), *refs([model])]
            tests.setdefault(host, []).append(moved)
    return tests


def _relation(
    name: str, description: str, columns: Mapping[str, Any], owner: Any, tests: Mapping[str, list[Properties]]
) -> Properties:
    return {
        "name": name,
        "description": _text(description),
        **({"config": {"meta": {"owner": _text(owner)}}} if owner else {}),
        **({"data_tests": tests[name]} if name in tests else {}),
        "columns": _columns(columns),
    }


def _columns(described: Mapping[str, str]) -> list[Properties]:
    return [{"name": column, "description": _text(text)} for column, text in described.items()]


def _docs(columns: Iterable[str]) -> dict[str, str]:
    return {column: glossary.COLUMNS[column] for column in columns}


def _text(words: str) -> str:
    """An author's words, with only their variables and doc() left for dbt to read as Jinja, and no HTML."""
    tag = re.compile(rf"({PLACEHOLDER.pattern}|{DOC.pattern})|\{{(?=[{{%#])|<(?=[\w/!])|[}}%#](?=\}})")
    return tag.sub(lambda found: as_template(found[0]) if found[1] else f"{found[0]} ", words.strip())
