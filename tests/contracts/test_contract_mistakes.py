"""A mistake in a contract names the file, the line, the key and the cure, and the editor's schema agrees."""

import json

import jsonschema
import pytest
import yaml
from support.compiling import mistake_in
from support.project import REPOSITORY

from rowledger.contracts.schema import schema_text

SCHEMA = json.loads((REPOSITORY / "contract.schema.json").read_text())
COLUMNS = "columns: {id: text, kg: integer, at: timestamp, on_day: date}\n"

# These the schema sees too.
OF_SHAPE = {
    "rule: {a: kg > 0}": "rowledger: unknown key 'rule'. Did you mean 'rules'?",
    "on_change: newest": "on_change: unknown value 'newest'. Did you mean 'latest'?",
    "replays: lines": "replays: unknown value 'lines'. Did you mean 'line'?",
    "date_order: ydm": "date_order: unknown value 'ydm'",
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
    "full_extract: true": "full_extract: a full extract needs a key.",
    "key: id\nfull_extract: true\nsequence_by: at": "sequence_by: of full extracts, the last to arrive decides.",
    "key: id\nfull_extract: {within: [plant]}": "full_extract.within: unknown column 'plant'.",
    "key: id\nfull_extract: true\nfrom: ref('x')\nbatch_id: id": "full_extract: the whole relation is one extract.",
    "lookups: {p: {to: parent, as_of: {at: kg}}}": "lookups.p.as_of.at: kg is integer.",
    "lookups: {p: {to: parent, as_of: {at: at}}}": "lookups.p.as_of: parent keeps no history.",
    "lookups: {p: {to: parent, as_of: {at: at, until: id}}}": "lookups.p.as_of: an end needs `from`",
    "business_day: at\nclose: {signs: [kgs]}": "close.signs: unknown column 'kgs'. Did you mean 'kg'?",
    "key: id\nbusiness_day: at\nclose: {unsigned: [id]}": "close.unsigned: id is the key, and so is always signed.",
    "business_day: at\nclose: {signs: kg, unsigned: kg}": "close.unsigned: kg is listed under `signs`",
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
    "rules: {a: cast(kg as) > 0}": "rules.a: name a type after",
    "rules: {a: kg > 0) or (true}": "rules.a: the ) stands outside any brackets",
    "rules: {a: kg > 0; drop table x}": "rules.a: remove the ;",
    "rules: {a: \"id <> 'O'Brien'\"}": "rules.a: ' is never closed. Inside a string, write a quote twice",
    'rules: {a: "id <> \'open"}': "rules.a: ' is never closed.",
    "rules: {a: id in (select 1)}": "rules.a: 'select' reads other rows.",
    "derived: {a: sum(kg) over ()}": "derived.a: 'over' reads other rows.",
    "rules: {a: \"id <> '{{ x }}'\"}": "rules.a: dbt reads {{ and {# as Jinja and drops the text.",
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


def contract_of(mistake):
    return COLUMNS + mistake


@pytest.mark.parametrize("mistake", [*OF_SHAPE, *OF_MEANING])
def test_a_mistake_names_the_file_the_line_the_key_and_the_cure(mistake):
    said, lines = (OF_SHAPE | OF_MEANING)[mistake], contract_of(mistake).splitlines()
    key = "rule" if said.startswith("rowledger") else said.split(":")[0].split(".")[0]
    line = 6 + next(number for number, text in enumerate(lines) if text.startswith(f"{key}:"))
    assert f"models/loads.yml, line {line}: {said}" in mistake_in(parent=COLUMNS, loads=contract_of(mistake))


def test_the_line_is_that_of_the_innermost_key():
    keys = "columns:\n  id: text\n  kg:\n    type: integer\n    requird: true\n    min: 0"
    assert mistake_in(loads=keys).startswith("models/loads.yml, line 10: columns.kg: unknown option 'requird'.")


def test_a_word_far_from_every_key_lists_them_all():
    assert "Known: periods, late_days, expect_every, ended, signs, unsigned." in mistake_in(
        loads=contract_of("close: {zzzz: 1}")
    )


def test_the_committed_schema_is_the_one_that_the_model_gives():
    assert json.loads(schema_text()) == SCHEMA, "Run: python -m rowledger.contracts.schema > contract.schema.json"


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
