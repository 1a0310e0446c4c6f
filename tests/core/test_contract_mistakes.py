"""A mistake in a contract names the file, the key and the cure, and the editor's schema agrees with the macros."""

import json
import re

import jsonschema
import pytest
import yaml
from support.project import REPOSITORY

SCHEMA = json.loads((REPOSITORY / "contract.schema.json").read_text())
COLUMNS = "columns: {id: text, kg: integer, at: timestamp, on_day: date}\n"

# These the schema sees too.
OF_SHAPE = {
    "rule: {a: kg > 0}": "rowledger: unknown key 'rule'. Did you mean 'rules'?",
    "on_change: newest": "on_change: unknown value 'newest'. Did you mean 'latest'?",
    "replays: lines": "replays: unknown value 'lines'. Did you mean 'line'?",
    "date_order: ymd": "date_order: unknown value 'ymd'",
    "null_values: [NO]": "null_values: YAML read this as false, not as text: quote it.",
    "business_day: at\nday_starts_at: 12:30": "day_starts_at: YAML read this as 750, not as text: quote it.",
    "rules: [kg > 0]": "rules: write this as `name: value` lines.",
    "rules: {Heavy: kg > 0}": "rules: 'Heavy' is no name.",
    "quarantine: {ownr: me}": "quarantine: unknown key 'ownr'. Did you mean 'owner'?",
    "quarantine: {hold_above: 5}": "quarantine.hold_above: write a share from 0 to 1",
    "quarantine: {keep_days: soon}": "quarantine.keep_days: write a whole number",
    "business_day: at\nclose: {late: 1}": "close: unknown key 'late'. Did you mean 'late_days'?",
    "business_day: at\nclose: {expect_every: year}": "close.expect_every: unknown value 'year'",
    "reports: {r: {grain: [id]}}": "reports.r: a report needs measures",
    "reports: {r: {gain: [id], measures: {n: count(*)} } }": "reports.r: unknown key 'gain'. Did you mean 'grain'?",
    "from: orders": "from: write ref('model') or source('name', 'table')",
    "lookups: {p: {to: parent}}": "lookups.p: write {to: entity, by: {own column: its column}}.",
}
OF_MEANING = {
    "key: [idd]": "key: unknown column 'idd'. Did you mean 'id'?",
    "key: [id, id]": "key: id is listed twice.",
    "key: id\nreplays: line": "replays: this is for a contract with no key.",
    "key: id\non_change: latest": "on_change: latest needs sequence_by",
    "on_change: latest\nsequence_by: at": "on_change: latest needs a key.",
    "key: id\ndelete_when: kg = 0": "delete_when: this works only with `on_change: latest`.",
    "key: id\nignore_for_replay: [id]": "ignore_for_replay: id is part of the key",
    "time_zone: America/Chicgo": "time_zone: unknown time zone 'America/Chicgo'. Did you mean 'America/Chicago'?",
    "business_day: kg": "business_day: kg is integer. Name a date or timestamp column.",
    "business_day: on_day\nday_starts_at: '06:00'": "day_starts_at: this needs business_day to name a timestamp",
    "close: {late_days: 1}": "close: periods are made of business days.",
    "raw_row_id: id": "raw_row_id: this describes the rows of `from`.",
    "rules: {a: kgs > 0}": "rules.a: unknown column 'kgs'. Did you mean 'kg'?",
    "rules: {a: at < now()}": "rules.a: now can give another answer in each build",
    "rules: {a: on_day <= CURRENT_DATE}": "rules.a: CURRENT_DATE can give another answer",
    "derived: {a: random()}": "derived.a: random can give another answer",
    "rules: {a: kg > 0) or (true}": "rules.a: the ) stands outside any brackets",
    "rules: {a: kg > 0; drop table x}": "rules.a: remove the ;",
    "rules: {a: \"id <> 'O'Brien'\"}": "rules.a: ' is never closed. Inside a string, write a quote twice",
    'rules: {a: "id <> \'open"}': "rules.a: ' is never closed.",
    "rules: {a: id in (select 1)}": "rules.a: 'select' reads other rows.",
    "derived: {a: sum(kg) over ()}": "derived.a: 'over' reads other rows.",
    "rules: {a: \"id <> '{{ x }}'\"}": "rules: dbt reads {{ and {# as Jinja and drops the text.",
    "rules: {exact_replay: kg > 0}": "rules: the name 'exact_replay' is taken",
    "rules: {a: kg > 0}\nwarnings: {a: kg > 1}": "warnings: the name 'a' is taken",
    "derived: {kg: kg * 2}": "derived: there is a column kg already.",
    "quarantine: {owners: {invalid_kgs: me}}": "quarantine.owners: unknown rule 'invalid_kgs'. Did you mean",
    "reports: {r: {grain: [day], measures: {n: count(*)} } }": "reports.r.grain: unknown column 'day'",
    "reports: {r: {measures: {n: count(*)}, tolerance: {m: 1} } }": "reports.r.tolerance: unknown measure 'm'",
    "lookups: {p: {to: parents, by: {id: id} } }": "lookups.p: unknown entity 'parents'. Did you mean 'parent'?",
    "lookups: {p: {to: parent, by: {kg: id} } }": "lookups.p.by: kg is integer and parent.id is text.",
    "lookups: {p: {to: parent, by: {id: id} } }\nrules: {a: p.kgs > 0}": "rules.a: unknown column of p 'kgs'",
}
# An unknown word far from every valid one makes the macros list them all.
LISTS = {
    "zzzz: 1": SCHEMA["definitions"]["contract"],
    "quarantine: {zzzz: 1}": SCHEMA["definitions"]["contract"]["properties"]["quarantine"],
    "close: {zzzz: 1}": SCHEMA["definitions"]["contract"]["properties"]["close"],
    "reports: {r: {zzzz: 1} }": SCHEMA["definitions"]["report"],
    "lookups: {p: {zzzz: 1} }": SCHEMA["definitions"]["contract"]["properties"]["lookups"]["additionalProperties"],
    "from: {zzzz: 1}": SCHEMA["definitions"]["contract"]["properties"]["from"]["anyOf"][1],
    "control_totals: {zzzz: 1}": SCHEMA["definitions"]["contract"]["properties"]["control_totals"]["anyOf"][1],
    "columns: {a: {type: text, zzzz: 1} }": SCHEMA["definitions"]["column"],
}
MISTAKES = [*OF_SHAPE, *OF_MEANING, *LISTS]


def contract_of(mistake):
    return mistake if mistake.startswith("columns") else COLUMNS + mistake


@pytest.fixture(scope="module")
def messages(new_project):
    """A model for each contract asks for it, so that one run meets every mistake."""
    project = new_project()
    for entity, keys in [("parent", COLUMNS), *((f"e{n}", contract_of(text)) for n, text in enumerate(MISTAKES))]:
        project.contract(entity, keys)
        project.write(f"models/stg_{entity}.sql", f"{{{{ config(meta={{'rowledger_entity': '{entity}'}}) }}}}")
        project.write(f"models/ask/ask_{entity}.sql", f"select 1 {{% do rowledger.contract('{entity}') if execute %}}")
    project.dbt("run", "--select", "ask", ok=False)
    results = {
        r["unique_id"].split("ask_")[-1]: r for r in json.loads(project.read("target/run_results.json"))["results"]
    }
    assert results["parent"]["status"] == "success"
    return {text: (f"models/e{n}.yml", results[f"e{n}"]["message"]) for n, text in enumerate(MISTAKES)}


@pytest.mark.parametrize("mistake", [*OF_SHAPE, *OF_MEANING])
def test_a_mistake_names_the_file_the_key_and_the_cure(messages, mistake):
    file, message = messages[mistake]
    assert f"{file}: {(OF_SHAPE | OF_MEANING)[mistake]}" in message


@pytest.mark.parametrize("mistake", LISTS)
def test_the_schema_has_the_keys_that_the_macros_know(messages, mistake):
    known = re.search(r"Known: (.*)\.", messages[mistake][1])[1].split(", ")
    assert sorted(known) == sorted(LISTS[mistake]["properties"])


def schema_errors(keys):
    contract = {"models": [{"config": {"meta": {"rowledger": yaml.safe_load(keys)}}}]}
    return list(jsonschema.Draft7Validator(SCHEMA).iter_errors(contract))


@pytest.mark.parametrize("mistake", OF_SHAPE)
def test_the_schema_refuses_a_mistake_of_shape(mistake):
    assert schema_errors(contract_of(mistake))


def test_the_schema_accepts_what_is_well_formed():
    assert [mistake for mistake in OF_MEANING if schema_errors(contract_of(mistake))] == []
    examples = [path for path in (REPOSITORY / "models").glob("*/*.yml") if "rowledger:" in path.read_text()]
    assert len(examples) >= 2
    for path in examples:
        jsonschema.validate(yaml.safe_load(path.read_text()), SCHEMA)
