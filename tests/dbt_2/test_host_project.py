"""The generic tests and `gate` on dbt 2, in a project that `rowledger init` has never seen."""

import shutil

from support.project import REPOSITORY, Project

FILES = {
    "dbt_project.yml": "{name: ours, profile: ours, models: {+materialized: table}}",
    "profiles.yml": "ours: {target: dev, outputs: {dev: {type: duckdb, path: warehouse.duckdb}}}",
    "packages.yml": "packages: [{local: ../rowledger}]",
    "models/arrived.sql": "select * from (values ('a', 'N', 1.50, 1), ('b', 'N', 2.25, 1)) rows (id, site, kg, parts)",
    "models/kept.sql": "select * from {{ ref('arrived') }}",
    "models/summed.sql": "select site, sum(kg) as kg from {{ ref('kept') }} group by site",
    "models/stated.sql": "select 'N' as site, 3.75 as kg",
    "models/report.sql": """{{ rowledger.gate(
        ref('summed'), detail=ref('kept'), grain=['site'], measures={'kg': 'sum(kg)'},
        source=ref('arrived'), id='id', outcomes=[ref('kept')], columns=['kg'],
    ) }}""",
    "models/checks.yml": """
        models:
          - name: arrived
            data_tests:
              - rowledger.exactly_one_outcome: {name: one, arguments: {id: id, outcomes: [ref('kept')]}}
              - rowledger.row_count_balance: {name: counts, arguments: {outcomes: [ref('kept')]}}
              - rowledger.fan_out_balance: {name: fan, arguments: {children: ref('kept'), id: id, expected: parts}}
          - name: kept
            data_tests:
              - rowledger.values_unchanged: {name: same, arguments: {source: ref('arrived'), id: id, columns: [kg]}}
              - rowledger.source_balance:
                  name: totals
                  arguments: {totals: ref('stated'), grain: [site], measures: {kg: sum(kg)}}
          - name: summed
            data_tests:
              - rowledger.grain_balance:
                  name: grain
                  arguments: {detail: ref('kept'), grain: [site], measures: {kg: sum(kg)}}
    """,
}


def test_each_check_passes_and_then_fails_and_the_gate_keeps_the_last_figures(tmp_path):
    for part in ("macros", "tests/generic"):
        shutil.copytree(REPOSITORY / part, tmp_path / "rowledger" / part)
    shutil.copy(REPOSITORY / "dbt_project.yml", tmp_path / "rowledger")
    project = Project(tmp_path / "ours")
    for path, text in FILES.items():
        project.write(path, text)

    def statuses():
        return {name: result["status"] for name, result in project.test_results().items()}

    assert "warning" not in project.dbt_2("build").output
    assert statuses() == dict.fromkeys(["one", "counts", "fan", "same", "totals", "grain"], "pass")

    project.execute("insert into kept values ('a', 'N', 9, 1)")
    project.dbt_2("test", ok=False)
    assert statuses() == dict.fromkeys(["one", "counts", "fan", "same", "grain"], "fail") | {"totals": "warn"}
    output = project.dbt_2("run", "--select", "summed+", ok=False).output
    assert "HOLD" in output and "id=a  problem=doubled" in output
    assert project.rows("select site, kg from report") == [("N", 3.75)]
