{# silver_<entity>: the accepted records. They come from the valid half alone. #}
{% macro silver(entity) %}
    {% if not execute %}{% do return(rowledger._declare(entity, ['stg_' ~ entity, 'bronze_' ~ entity ~ '_valid'], strategy='merge')) %}{% endif %}
    {% set contract = rowledger.contract(entity) %}
    {% set follow = rowledger._incremental_plan(entity, none) %}
    {% set names = rowledger._lines(rowledger._names(contract.silver_columns), 4) %}
    {% set sql %}
select
    {{ names }}{{ ',' if follow.since }}
    {{ 'false as _gone' if follow.since }}
from {{ rowledger._relation('bronze_' ~ entity ~ '_valid') }}
where _outcome = 'accepted'{{ ' and _revision > ' ~ follow.since if follow.since }}
{% if follow.since %}
union all
select
    {{ names }},
    true as _gone
from {{ rowledger._relation('stg_' ~ entity) }}
where _outcome <> 'accepted' and _rerouted and _revision > {{ follow.since }}
{% endif %}
    {% endset %}
    {% do return(rowledger._planned_outcome(sql, follow, contract.silver_columns, rowledger._varied_deliveries(entity) if follow.write == 'replace' else [])) %}
{% endmacro %}


{# Whether Silver has all that its staging table has, and that one was made by the present contract. #}
{% macro _silver_is_current(entity) %}
    {% do return(rowledger._is_routed(entity) and rowledger._silver_state(entity) == rowledger._up_to_date_state(entity, none)) %}
{% endmacro %}


{# Compiling needs no table, and one that an earlier contract made may lack a column. #}
{% macro _is_readable_silver(entity) %}
    {% set silver = rowledger._relation('silver_' ~ entity) %}
    {% do return(not silver.schema or (rowledger._exists(silver) and rowledger._silver_is_current(entity))) %}
{% endmacro %}


{#
    The decimal places of an `amount` over an entity's Silver, which stands under a `key` of a `contract`. With 28 digits and at
    most 12 places, neither engine rounds a sum, a difference or a share of an amount.
#}
{% macro _amount_scale(contract, key, amount, entity) %}
    {% set type = rowledger._describe('select ' ~ amount.sql ~ ' as amount from ' ~ rowledger._relation('silver_' ~ entity)).amount %}
    {% set decimal = rowledger._groups('decimal\\(\\d+, ?(\\d+)\\)', type) %}
    {% if not (decimal[1] | int <= 12 if decimal else rowledger._is_exact_number(type)) %}
        {% do rowledger._refuse(contract, key, 'this gives ' ~ type ~ ', and an amount is an integer or a decimal with at most 12 places. '
            ~ 'Write, for example: cast(round(' ~ amount.written ~ ', 2) as decimal(18,2))') %}
    {% endif %}
    {% do return(decimal[1] | int if decimal else 0) %}
{% endmacro %}
