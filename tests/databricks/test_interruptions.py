"""Databricks has no transactions and no file lock, so a killed build and a second build are ours to handle."""

import re

import pytest
from support.writes import After, Before

CONTRACT = {
    "key": ["ticket"],
    "on_change": "latest",
    "sequence_by": "arrival",
    "columns": {"ticket": "text", "site": "text", "kg": {"type": "integer", "min": 1}},
    "reports": {"sites": {"grain": ["site"], "measures": {"kg": "sum(kg)"}}},
}
TABLES = {f"{layer}_loads" for layer in ["bronze", "stg", "silver", "quarantine", "excluded", "ledger"]} | {
    f"{layer}_sites" for layer in ["gold", "published", "snapshot"]
}
WRITE = r"^(?:create (?:or replace )?table(?: if not exists)?|insert into|merge into|update) (?:\S+\.)?({})\b"
BATCHES = {
    "2025-10-27T08:00:00Z": "ticket,site,kg\nA,north,1\nB,south,2\nC,north,0\nA,north,1\n",
    "2025-10-28T08:00:00Z": "ticket,site,kg,driver\nB,north,3,Ann\nD,west,4,Bo\nE,west,x,Cy\n",
}


@pytest.fixture
def twins(new_twins):
    made = new_twins()
    made.contract("loads", CONTRACT)
    made.sync()
    return made


@pytest.mark.long
def test_a_build_killed_after_each_table_in_turn_ends_where_a_whole_one_does(twins):
    """Each run recovers from the last kill and dies one table later: first as tables are made, then as they change."""
    flags = ["--threads", "1", "--vars", "{rowledger_lease_minutes: 0}"]
    for arrived_at, batch in BATCHES.items():
        twins.load("loads", batch, arrived_at=arrived_at)
        writes = (re.match(WRITE.format("|".join(TABLES)), write) for write in twins.duckdb.build(*flags).writes)
        in_order = list(dict.fromkeys(write[1] for write in writes if write))
        assert set(in_order) == TABLES
        for table in in_order:
            twins.databricks.build(*flags, kill=After(WRITE.format(table)))
        assert "excluded  PASS" in twins.databricks.build(*flags).output
        twins.assert_same(history=False)


@pytest.mark.long
def test_a_second_build_is_refused_and_one_that_is_taken_over_writes_no_more(twins):
    project = twins.databricks
    for arrived_at, batch in BATCHES.items():
        twins.load("loads", batch, arrived_at=arrived_at)
    with project.paused_build(Before(WRITE.format("rowledger_progress") + ".*stg_loads"), "--threads", "1") as first:
        second = project.build(ok=False)
        assert "two cannot run at once" in second.output
        assert [write for write in second.writes if re.match(WRITE.format("|".join(TABLES)), write)] == []
        take_over = re.search(r"--vars '(\{rowledger_take_over: [\w-]+\})'", second.output)[1]
        project.build("--vars", take_over)
    assert first.result.code != 0 and "Another build took over" in first.result.output

    # The write that was under way when it was taken over still lands, and does no harm.
    twins.build()
    twins.assert_same(history=False)
