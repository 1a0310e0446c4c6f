"""The suite is worth only as much as its Databricks is strict. On a real workspace these test the stand-in."""

import pytest
from support.spark import server
from support.warehouses import Databricks


@pytest.fixture
def schema(workspace):
    warehouse = Databricks(workspace)
    yield warehouse
    warehouse.drop()


@pytest.mark.parametrize(
    ("rest", "error"),
    [
        ("cluster by (a) as select true as a", "CLUSTERING"),
        ("cluster by (a, b, c, d, e) as select 1 a, 1 b, 1 c, 1 d, 1 e", "CLUSTER_BY_INVALID_NUM_COLUMNS"),
        (f"cluster by (c33) as select {', '.join(f'1 c{n}' for n in range(1, 34))}", "MISSING_STATS"),
        ("as select 1 as `net weight`", "INVALID_CHARACTERS"),
        ("as select 9223372036854775807 + id as a from range(2)", "ARITHMETIC_OVERFLOW"),
    ],
)
def test_a_table_that_delta_refuses_is_not_made(schema, rest, error):
    with pytest.raises(Exception, match=error):
        schema.query(f"create table refused using delta {rest}")
    assert schema.relations() == {}


def test_a_merge_with_two_source_rows_for_one_row_fails_and_changes_nothing(schema):
    schema.query("create table loads using delta as select 1 as id, 10 as kg")
    with pytest.raises(Exception, match=r"CARDINALITY|MULTIPLE_SOURCE_ROW"):
        schema.query(
            "merge into loads using (values (1, 20), (1, 30) as t (id, kg)) as fresh on loads.id = fresh.id "
            "when matched then update set kg = fresh.kg"
        )
    assert schema.query("select * from loads")[1] == [(1, 10)]


def test_a_replaced_table_keeps_counting_its_versions(schema):
    schema.query("create table loads using delta as select 1 as id")
    schema.query("insert into loads values (2)")
    schema.query("create or replace table loads using delta as select sum(id) as id from loads")
    assert schema.query("describe history loads limit 1")[1][0][0] == 2
    assert schema.query("select * from loads")[1] == [(3,)]


def test_with_no_jdk_the_stand_in_fails_and_says_what_it_needs(tmp_path, monkeypatch):
    monkeypatch.setenv("JAVA_HOME", str(tmp_path))
    with pytest.raises(server.CannotStart, match="needs a JDK 17"), server.running(tmp_path):
        pass
