"""What a team adds around its contracts, and how contracts change."""

import json

import pytest

from team.plant import HEADER, LOADS, id_of

OURS = """
models:
  - name: silver_loads
    config: {tags: [finance]}
    columns:
      - {name: id, data_tests: [unique]}
  - name: published_daily
    description: Ours.
    columns:
      - {name: kg, data_tests: [not_null]}
unit_tests:
  - name: a_light_load_is_set_aside
    model: stg_loads
    given:
      - input: ref('bronze_loads')
        rows:
          - {id: A, plant: P1, day: "2025-10-27", kg: "0"}
          - {id: B, plant: P1, day: "2025-10-27", kg: "6"}
      - input: ref('bronze_plants')
        rows: [{plant: P1, rate: "2"}]
      - input: ref('silver_plants')
        rows: [{plant: P1, rate: 2}]
    expect:
      rows:
        - {id: A, _outcome: quarantined, _reason: heavy}
        - {id: B, _outcome: accepted, _reason: REASON}
  - name: a_day_is_summed
    model: gold_daily
    given:
      - input: ref('silver_loads')
        rows: [{day: "2025-10-27", kg: 1}, {day: "2025-10-27", kg: 2}]
    expect:
      rows: [{day: "2025-10-27", kg: 3}]
"""


@pytest.mark.dbt_1("dbt 2 cannot give an instant to a unit test")
def test_docs_tests_tags_and_unit_tests_of_their_own(plant):
    described = "{{ doc('weight') }}"
    kg = {"type": "integer", "description": described}
    measures = {"kg": {"sql": "sum(kg)", "description": f"Summed. {described}"}, "fee": "sum(fee)"}
    plant.write("models/weight.md", "{% docs weight %}Net of the truck.{% enddocs %}")
    plant.write("models/ours.yml", OURS.replace("REASON", "null"))
    plant.contract(
        "loads",
        LOADS
        | {"columns": LOADS["columns"] | {"kg": kg}, "reports": {"daily": {"grain": ["day"], "measures": measures}}},
    )
    output = plant.build().output
    for passed in (
        "unique_silver_loads_id",
        "not_null_published_daily_kg",
        "loads_values_unchanged",
        "a_day_is_summed",
        "a_light_load_is",
    ):
        assert any("PASS" in line and passed in line for line in output.splitlines()), passed
    assert plant.value("select count(*) from stg_loads") == 4

    manifest = json.loads(plant.read("target/manifest.json"))
    nodes = {node["name"]: node for node in manifest["nodes"].values()}
    assert nodes["stg_loads"]["columns"]["kg"]["description"] == "Net of the truck."
    assert nodes["gold_daily"]["columns"]["kg"]["description"] == "Summed. Net of the truck."
    assert sorted(nodes["silver_loads"]["tags"]) == ["finance", "rowledger"]

    def parents(name):
        return sorted(id.split(".")[-1] for id in nodes[name]["depends_on"]["nodes"])

    assert nodes["bronze_loads"]["sources"] == [["rowledger_landing", "loads"]]
    assert parents("published_daily") == ["gold_daily", "rowledger_checked_loads"]
    hidden = {name for name, node in nodes.items() if not node.get("docs", {"show": True})["show"]}
    assert hidden >= {"rowledger_progress", "rowledger_checked_loads", "bronze_loads_valid"}

    plant.write("models/ours.yml", OURS.replace("REASON", "heavy"))
    assert "FAIL 1 stg_loads::a_light_load" in plant.dbt("test", "-s", "test_type:unit", ok=False).output


def test_from_reads_files_versions_and_ephemeral_models(project):
    project.write("outside.csv", "kg\n1\n2\n")
    project.write("models/weights_v1.sql", "select 10 as kg")
    project.write("models/weights_v2.sql", "select 20 as kg")
    project.write(
        "models/doubled.sql", "{{ config(materialized='ephemeral') }} select kg * 2 as kg from {{ ref('weights') }}"
    )
    project.write(
        "models/ours.yml",
        "sources: [{name: erp, tables: [{name: kilos, config: {meta: {external_location: outside.csv}}}]}]\n"
        "models: [{name: weights, latest_version: 2, versions: [{v: 1}, {v: 2}]}]\n",
    )
    pointers = {
        "outer": "source('erp', 'kilos')",
        "older": "ref('weights', v=1)",
        "latest": "ref('weights')",
        "inner": "ref('doubled')",
    }
    for entity, pointer in pointers.items():
        project.contract(entity, {"from": pointer, "columns": {"kg": "integer"}})
    project.build()
    assert [project.value(f"select sum(kg) from silver_{entity}") for entity in pointers] == [3, 10, 20, 40]
    assert "waiting" not in project.cli("status").output


@pytest.mark.dbt_1("reads the plugin's message")
def test_decisions_outlive_a_renamed_column_and_a_removed_entity(plant):
    plant.cli("repair", "loads", id_of(plant, "C"), "kg=40", "--note", "Weighed again")
    plant.cli("accept", "loads", id_of(plant, "D"), "--note", "A new plant")
    columns = {"id": "text", "day": "date", "net": {"type": "integer", "aliases": ["kg"]}}
    columns["works"] = LOADS["columns"]["plant"] | {"aliases": ["plant"]}
    plant.contract("loads", {"key": ["id"], "business_day": "day", "columns": columns})
    plant.load("loads", HEADER + "E,P1,2025-10-29,1\n")
    assert "gold_daily" in plant.build().output
    assert dict(plant.rows("select id, net from silver_loads")) == {"A": 100, "B": 5, "C": 40, "D": 7, "E": 1}

    decisions = "seeds/decisions/rowledger_decisions.csv"
    recorded = plant.read(decisions)
    plant.write(decisions, recorded.replace('""kg""', '""net"": ""41"", ""kg""'))
    assert "details must be a JSON object of texts" in plant.build(ok=False).output
    plant.write(decisions, recorded)

    (plant.root / "models/loads.yml").unlink()
    output = plant.build().output
    assert (
        "stay in the warehouse until you drop them: adjustments_loads, bronze_loads, " in output
        and "ledger_loads" in output
    )
    assert "names the entity 'loads', which has no contract. It is kept" in output
