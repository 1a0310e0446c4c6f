"""A type is its entry in KINDS, and nothing else has to know of it."""

from dataclasses import replace

import pytest

from rowledger.contracts.column_types import KINDS
from rowledger.generating.sync import sync
from rowledger.project import Project

pytestmark = pytest.mark.dbt_1("a sync in another process would not know the new type")


def build_with(kind, project, monkeypatch, **options):
    monkeypatch.setitem(KINDS, "pallets", kind)
    project.contract("loads", {"key": ["id"], "columns": {"id": "text", "count": "integer"}})
    project.load("loads", "id,count\nA,1 200\nB,many\nC,40000\nD,-1\n")
    project.contract("loads", {"key": ["id"], "columns": {"id": "text", "count": {"type": "pallets", "min": 0}}})
    sync(Project.open(project.root))
    return project.build(env={"ROWLEDGER_NO_SYNC": "1"}, **options)


def test_a_type_with_one_entry_is_read_and_checked(project, monkeypatch):
    build_with(replace(KINDS["integer"], sql_type="smallint"), project, monkeypatch)
    assert project.rows("select id, count, typeof(count), _reason from stg_loads order by id") == [
        ("A", 1200, "SMALLINT", None),
        ("B", None, "SMALLINT", "invalid_count"),
        ("C", None, "SMALLINT", "invalid_count"),
        ("D", -1, "SMALLINT", "out_of_range_count"),
    ]


def test_a_type_whose_reader_does_not_exist_stops_the_build(project, monkeypatch):
    build = build_with(replace(KINDS["integer"], reader="pallets"), project, monkeypatch, ok=False)
    assert "_type_as_pallets" in build.output
    assert "stg_loads" not in project.relations()
