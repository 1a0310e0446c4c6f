"""The receipts job as bare DuckDB SQL: loose casts, no history, no dbt. It is the least that the job can cost."""

from pathlib import Path

import duckdb

_BUILD = """
create table bronze as
select 'batch1-' || file_row_number as raw_row_id, file_row_number as position, columns('_id$|_at$|_kg$')
from read_parquet(getvariable('landed'), file_row_number = true);

create temporary table judged as
with readings as (
    select * replace (
        try_cast(received_at as timestamptz) as received_at,
        try_cast(net_weight_kg as bigint) as net_weight_kg
    )
    from bronze
),
screened as (
    select
        *,
        case
            when plant_id is null or receipt_id is null or received_at is null then 'missing_value'
            when (net_weight_kg > 0) is not true then 'positive_weight'
        end as fault
    from readings
),
repeated as (
    select plant_id, receipt_id, min(position) as earliest
    from screened
    where fault is null
    group by plant_id, receipt_id
    having count(*) > 1
)
select screened.* exclude (fault), coalesce(fault, if(position > earliest, 'exact_replay', null)) as reason
from screened left join repeated using (plant_id, receipt_id);

create table silver as
select * exclude (reason), cast(received_at at time zone 'America/Chicago' as date) as business_day
from judged where reason is null;
create table quarantine as from judged where reason <> 'exact_replay';
create table excluded as from judged where reason = 'exact_replay';
create table gold as
select plant_id, business_day, count(*) as receipts, sum(net_weight_kg) as kg from silver group by all;

select raw_row_id
from (
    select raw_row_id, 1 as came, 0 as went from bronze
    union all select raw_row_id, 0, 1 from silver
    union all select raw_row_id, 0, 1 from quarantine
    union all select raw_row_id, 0, 1 from excluded
)
group by raw_row_id
having sum(came) <> 1 or sum(went) <> 1;
select plant_id, business_day, count(*), sum(net_weight_kg) from silver group by all except all from gold;
checkpoint
"""


def load(source: Path, landed: Path) -> None:
    with duckdb.connect() as connection:
        connection.read_csv(str(source), all_varchar=True).write_parquet(str(landed))


def build(landed: Path, warehouse: Path) -> None:
    with duckdb.connect(warehouse) as connection:
        connection.execute("set variable landed = ?", [str(landed)])
        for statement in _BUILD.split(";"):
            connection.execute(statement).fetchall()
