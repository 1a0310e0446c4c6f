{{ config(materialized='table') }}

with
numbers as (
    select 1 as instalment
    union all
    select 2 as instalment
    union all
    select 3 as instalment
),

split as (
    select
        orders.raw_row_id,
        orders.order_id,
        orders.order_total,
        numbers.instalment,
        orders.instalments,
        cast(floor(orders.order_total * 100 / orders.instalments) as decimal(13, 0)) * 0.01 as share
    from {{ ref('silver_orders') }} as orders
    inner join numbers on orders.instalments >= numbers.instalment
)

select
    raw_row_id,
    order_id,
    instalment,
    cast(
        case when instalment = 1 then order_total - share * (instalments - 1) else share end as decimal(11, 2)
    ) as gross_amount
from split
