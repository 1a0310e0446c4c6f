"""The property files that give the stubs their tests, docs and exposures."""

import hashlib
import re
from collections.abc import Iterable, Mapping
from typing import Any

from rowledger import __version__
from rowledger.decisions import seed
from rowledger.project import Project
from rowledger.stubs import glossary
from rowledger.stubs.graph import Entity
from rowledger.stubs.models import proven, refs

Properties = dict[str, Any]


def entity_properties(entity: Entity, entities: Mapping[str, Entity]) -> Properties:
    """Describe every relation but stg_<entity>, whose one property file is the contract."""
    name, contract = entity.name, entity.contract
    typed = {
        column: options.get("description") or f"{column}, read as {options.get('type')}."
        for column, options in contract.columns.items()
    }
    as_text = {column: f"{column}, as it came." for column in typed}
    day = _own(["business_day"] if contract.keys.get("business_day") else [])
    values = typed | day | {str(key): f"Derived: {sql}" for key, sql in contract.section("derived").items()}
    copies = ["_copy"] if contract.keys.get("replays") == "line" else ["_content_id", "_place"]
    staged = values | _own([*glossary.STAGED, *([] if contract.keys.get("key") else copies)])
    columns = {
        "bronze_{}": as_text | _own(glossary.BRONZE),
        "bronze_{}_valid": staged,
        "bronze_{}_quarantine": staged,
        "silver_{}": values | _own(["_dq_warnings"] if contract.keys.get("warnings") else []),
        "quarantine_{}": as_text | day | _own(glossary.QUARANTINE),
        "excluded_{}": values | _own(glossary.EXCLUDED),
        "ledger_{}": _own(glossary.LEDGER),
    }
    owner = contract.section("quarantine").get("owner")
    tests = _tests(entity, entities)
    models = [
        _relation(model.format(name), glossary.ROWS[model].format(name), _own(["raw_row_id"]) | own, owner, tests)
        for model, own in columns.items()
    ]
    snapshots, exposures = [], []
    for report_name, report in entity.reports.items():
        about, its_owner = str(report.get("description") or ""), report.get("owner") or owner
        grain = {column: values.get(column, column) for column in _texts(report.get("grain"))}
        measures = report.get("measures")
        line = grain | {str(key): str(sql) for key, sql in (measures if isinstance(measures, dict) else {}).items()}
        row = f"a line of {report_name}" + (f" by {', '.join(grain)}" if grain else "")
        for layer, when, own in (("gold", "", []), ("published", ", as of the last PASS", glossary.PUBLISHED)):
            described = f"One row is {row}{when}. {about}"
            models.append(_relation(f"{layer}_{report_name}", described, line | _own(own), its_owner, tests))
        versions = f"One row is a version of {row}: what was published, and when."
        snapshots.append(_relation(f"snapshot_{report_name}", versions, line | _own(glossary.SNAPSHOT), its_owner, {}))
        exposures.append(
            {
                "name": report_name,
                "type": "dashboard",
                "description": _text(about or f"The published report {report_name}."),
                "owner": {"name": _text(its_owner or "unassigned")},
                "depends_on": refs([f"published_{report_name}"]),
            }
        )
    return {"models": models} | ({"snapshots": snapshots, "exposures": exposures} if snapshots else {})


def shared_properties() -> Properties:
    return {"models": [_relation(name, *described, None, {}) for name, described in glossary.SHARED.items()]}


def decisions_properties(project: Project) -> Properties:
    """Every column is text, so that dbt turns no id into a number. The macros read the meta keys."""
    meta = {
        "rowledger_version": __version__,
        "rowledger_model_paths": [folder.relative_to(project.root).as_posix() for folder in project.folders("model")],
        "rowledger_checksum_when_empty": hashlib.sha256(seed.HEADER.encode()).hexdigest(),
    }
    described = _relation(seed.NAME, "One row is a decision: what a person ruled.", seed.COLUMNS, None, {})
    return {"seeds": [described | {"config": {"column_types": dict.fromkeys(seed.COLUMNS, "string"), "meta": meta}}]}


def _tests(entity: Entity, entities: Mapping[str, Entity]) -> dict[str, list[Properties]]:
    name = entity.name

    def test(kind: str, subject: str = name, config: Properties | None = None, **arguments: Any) -> Properties:
        settings = {"name": f"{subject}_{kind}", "arguments": {"entity": name, **arguments}}
        return {f"rowledger.{kind}": settings | ({"config": config} if config else {})}

    def outcomes() -> list[str]:
        return refs(f"{layer}_{name}" for layer in ("silver", "quarantine", "excluded"))

    tests = {
        f"bronze_{name}": [
            test("exactly_one_outcome", outcomes=outcomes()),
            test("row_count_balance", outcomes=outcomes()),
            test("outcomes_follow_rules", reads=outcomes()),
        ],
        f"silver_{name}": [test("values_unchanged", source=f"ref('stg_{name}')")],
        f"ledger_{name}": [test("gate_conditions", reads=proven(entity, entities))],
    }
    if entity.control_totals:
        reads = [f"ref('stg_{name}')", f"ref('quarantine_{name}')"]
        tests[f"bronze_{name}"].append(test("source_balance", totals=entity.control_totals, reads=reads))
    for report in entity.reports:
        tests[f"gold_{report}"] = [test("grain_balance", report, report=report, detail=f"ref('silver_{name}')")]
    return tests


def _relation(
    name: str, description: str, columns: Mapping[str, Any], owner: Any, tests: Mapping[str, list[Properties]]
) -> Properties:
    return {
        "name": name,
        "description": _text(description),
        **({"config": {"meta": {"owner": _text(owner)}}} if owner else {}),
        **({"data_tests": tests[name]} if name in tests else {}),
        "columns": [{"name": column, "description": _text(text)} for column, text in columns.items()],
    }


def _own(columns: Iterable[str]) -> dict[str, str]:
    return {column: glossary.COLUMNS[column] for column in columns}


def _texts(written: Any) -> list[str]:
    return [str(item) for item in (written if isinstance(written, list) else [written] if written else [])]


def _text(written: Any) -> str:
    """An author's words, with nothing left that dbt would read as Jinja or its docs site as HTML."""
    words = re.sub(r"\{%-? *(end)?raw *-?%\}", "", str(written)).strip()
    return re.sub(r"(\{)(?=[{%#])|(<)(?=[\w/!])|([}%#])(?=\})", r"\g<0> ", words)
