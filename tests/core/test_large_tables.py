"""On DuckDB a large new table is written another way, to choose its compression. Nothing else about it may differ."""

import duckdb
import pytest
from support.writes import After

ROWS = 130_000
CONTRACT = {
    "key": ["order"],
    "columns": {"order": "text", "plant": "text", "kg": "integer"},
    "derived": {"site": "plant collate nocase"},
    "reports": {"by_site": {"grain": ["site"], "measures": {"weight": "sum(kg)"}}},
}
TABLES = ("bronze", "stg", "silver", "ledger")


@pytest.fixture(scope="module")
def loaded(new_project):
    project = new_project()
    project.contract("loads", CONTRACT)
    project.sync()
    project.load("loads", "order,plant,kg\n" + "".join(f"T{n},{'Pp'[n % 2]}1,2\n" for n in range(ROWS)))
    return project


def with_zstd(project, table):
    stored = f"pragma_storage_info('{table}_loads')"
    return set(project.column(f"select column_name from {stored} where compression = 'ZSTD'"))


def test_ids_and_keys_get_zstd_and_a_killed_write_leaves_no_empty_table(loaded):
    project = loaded.copy()
    project.build(kill=After(r"create table \S*bronze_loads"))
    assert "bronze_loads" not in project.relations()

    assert f"{ROWS} = {ROWS} accepted" in project.build().output
    assert [with_zstd(project, table) for table in TABLES] == [{"raw_row_id", "order"}] * 3 + [{"raw_row_id"}]
    assert project.column("select weight from published_by_site") == [2 * ROWS]

    project.load("loads", "order,plant,kg\nT7,p1,2\nT8,P1,3\nU1,P1,5\n")
    assert f"{ROWS + 3} = {ROWS + 1} accepted + 1 quarantined + 1 excluded  PASS" in project.build().output
    assert project.column("select weight from published_by_site") == [2 * ROWS + 5]


def test_a_warehouse_of_an_older_duckdb_does_without(loaded):
    project = loaded.copy()
    duckdb.connect().execute(f"attach '{project.root}/warehouse.duckdb' (storage_version 'v1.0.0')").close()

    assert f"{ROWS} = {ROWS} accepted" in project.build().output
    assert with_zstd(project, "silver") == set()
