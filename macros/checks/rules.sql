{#
    Routes all of Bronze again, and gives the deliveries that are stored otherwise: in the staging table, or in the table
    of an outcome. One that is in no such table, or in one twice, is for exactly_one_outcome to find.
#}
{% macro _rule_faults(contract) %}
{% set entity = contract.entity %}
{% set own = ['_dq_valid', '_dq_failed_rules', '_dq_warnings', '_related_raw_row_id', '_decision', '_arrived_at', '_batch_id'] %}
{% set compared = contract.value_columns + own + rowledger._version_columns(contract) %}
with
rerouted as (
    {{ rowledger._routing_to_read(contract) | indent(4) }}
),
placed as (
    select raw_row_id, 'silver_{{ entity }}' as found_in, 'accepted' as outcome, cast(null as string) as reason, cast(null as string) as status
    from {{ rowledger._relation('silver_' ~ entity) }}
    union all
    select raw_row_id, 'quarantine_{{ entity }}' as found_in, 'quarantined' as outcome, _reason, _status
    from {{ rowledger._relation('quarantine_' ~ entity) }}
    union all
    select raw_row_id, 'excluded_{{ entity }}' as found_in, 'excluded' as outcome, _reason, cast(null as string) as status
    from {{ rowledger._relation('excluded_' ~ entity) }}
)
select
    rerouted.raw_row_id,
    placed.found_in,
    rerouted._outcome as expected_outcome,
    rerouted._reason as expected_reason,
    placed.outcome as found_outcome,
    placed.reason as found_reason,
    'outcome' as differs_in
from rerouted
inner join placed on rerouted.raw_row_id = placed.raw_row_id
where
    rerouted._outcome <> placed.outcome
    or rerouted._reason is distinct from placed.reason
    or (placed.outcome = 'quarantined' and placed.status is distinct from {{ rowledger._quarantine_status(contract) }})
union all
select
    coalesce(rerouted.raw_row_id, staged.raw_row_id) as raw_row_id,
    'stg_{{ entity }}' as found_in,
    rerouted._outcome as expected_outcome,
    rerouted._reason as expected_reason,
    staged._outcome as found_outcome,
    staged._reason as found_reason,
    case
        when not ({{ rowledger._null_safe_equal(['_outcome', '_reason'], 'rerouted', 'staged') }}) then 'outcome'
        {% for name in compared %}
        when not ({{ rowledger._null_safe_equal([name], 'rerouted', 'staged') }}) then '{{ name }}'
        {% endfor %}
    end as differs_in
from rerouted
full outer join {{ rowledger._relation('stg_' ~ entity) }} as staged on rerouted.raw_row_id = staged.raw_row_id
where not ({{ rowledger._null_safe_equal(['_outcome', '_reason'] + compared, 'rerouted', 'staged') }})
{% set as_came = {'_raw_text': 'bronze._raw_text'} %}
{% for column in rowledger._fed_columns(contract) %}
    {% do as_came.update({column.name: rowledger._raw_value(column)}) %}
{% endfor %}
{{ rowledger._miscopied(entity, 'quarantine', 'quarantined', as_came) }}
{{ rowledger._miscopied(entity, 'excluded', 'excluded') }}
{% endmacro %}


{#
    A further part of that query: the rows of an outcome's table with another value than the one that it was copied from.
    That is the text in Bronze for the columns of `as_came`, and else the staging table's column of the same name.
#}
{% macro _miscopied(entity, table, outcome, as_came={}) %}
{% set kept, staging = rowledger._relation(table ~ '_' ~ entity), rowledger._relation('stg_' ~ entity) %}
{% set differences = {} %}
{% for name, type in rowledger._columns_of(kept).items() if name not in ('raw_row_id', '_reason') %}
    {% set source = as_came.get(name, 'staged.' ~ adapter.quote(name) if rowledger._columns_of(staging).get(name) == type else none) %}
    {% do differences.update({name: '(kept.' ~ adapter.quote(name) ~ ' is distinct from ' ~ source ~ ')'}) if source %}
{% endfor %}
{% if differences %}
union all
select
    kept.raw_row_id,
    '{{ table }}_{{ entity }}' as found_in,
    staged._outcome as expected_outcome,
    staged._reason as expected_reason,
    '{{ outcome }}' as found_outcome,
    kept._reason as found_reason,
    case
        {% for name, differs in differences.items() %}
        when {{ differs }} then {{ rowledger.literal(name) }}
        {% endfor %}
    end as differs_in
from {{ kept }} as kept
inner join {{ staging }} as staged on kept.raw_row_id = staged.raw_row_id and staged._outcome = '{{ outcome }}'
{% if as_came %}
inner join {{ rowledger._relation('bronze_' ~ entity) }} as bronze on kept.raw_row_id = bronze.raw_row_id
{% endif %}
where
    {{ differences.values() | join('\n    or ') }}
{% endif %}
{% endmacro %}


{#
    The accepted records that, as they are stored, fail a rule, are to be excluded, or have another business day or derived
    value than their columns and parents now give. It does not type or deduplicate again, so it is cheap enough for a build.
#}
{% macro _accepted_against_rules(contract) %}
    {% set staging = rowledger._relation('stg_' ~ contract.entity) %}
    {% set asked = dict(contract, references=contract.references | selectattr('accepted') | list) %}
    {% set run = {'contract': asked, 'decided': {}, 'last': 'typed'} %}
    {% set timed = contract.business_day and contract.column[contract.business_day].type == 'timestamp' %}
    {% set given = contract.column | list + (['business_day'] if timed else []) %}
    {% set worked_out = contract.value_columns | reject('in', given) | list %}
    {% set faults = [] %}
    {% set closed = rowledger._closed_days(contract.entity) %}
    {% for rule in contract.structural | selectattr('of_values') | list + contract.business_rules %}
        {% set spared = " and business_day not in (date '" ~ closed | join("', date '") ~ "')" if rule.spares and closed else '' %}
        {% do faults.append('((' ~ rule.sql ~ ') is not true and not ' ~ rowledger._overruled(rule.name) ~ spared ~ ')') %}
    {% endfor %}
    {% do faults.extend(rowledger._each('({0})', (contract.exclude + [contract.deletion]) | select | map(attribute='sql'))) %}
    {# The last digits of a float may depend on the order in which a lookup was summed. #}
    {% for name in worked_out if not rowledger._is_float(rowledger._columns_of(staging)[name]) %}
        {% do faults.append('(' ~ adapter.quote(name) ~ ' is distinct from ' ~ adapter.quote('_stored__' ~ name) ~ ')') %}
    {% endfor %}
    {% set steps %}
with
{{ rowledger._parent_steps(asked) }}
typed as (
    select
        {% for name in worked_out %}
        {{ adapter.quote(name) }} as {{ adapter.quote('_stored__' ~ name) }},
        {% endfor %}
        {{ rowledger._lines(rowledger._names(given + ['raw_row_id', '_arrived_at', '_source_file', '_decision', '_decided_reason'])) }}
    from {{ staging }}
    where _outcome = 'accepted'
),
{{ rowledger._dated_step(run) if not timed }}
{{ rowledger._related_step(run) }}
{{ rowledger._derived_steps(run) }}
faulty as (
    select raw_row_id from {{ run.last }} where {{ faults | join('\n        or ') }}
)
    {% endset %}
    {# The ids are the slowest column to read, so they are asked for only when there is one to name. #}
    {% if faults and rowledger._rows(steps ~ 'select 1 as one from faulty limit 1') %}
        {% do return(rowledger._query_result(steps ~ "select raw_row_id, 'accepted against the contract' as problem from faulty")) %}
    {% endif %}
    {% do return(rowledger._wrongly_dated(contract) if timed else []) %}
{% endmacro %}


{#
    The accepted records whose timestamp gives another business day. A time zone is slow to apply, so only the first and
    the last timestamp of each quarter of an hour are tried. All of them are tried only if one of those is wrong.
#}
{% macro _wrongly_dated(contract) %}
    {% set column, time = contract.column[contract.business_day], adapter.quote(contract.business_day) %}
    {% set accepted = rowledger._relation('stg_' ~ contract.entity) ~ " where _outcome = 'accepted'" %}
    {% set wrong = {} %}
    {% for name in ['_first', '_last', column.name] %}
        {% do wrong.update({name: 'business_day is distinct from '
            ~ rowledger._business_day(dict(column, name=name), contract.time_zone, contract.day_starts_at)}) %}
    {% endfor %}
    {% set ends = 'select business_day, min(' ~ time ~ ') as _first, max(' ~ time ~ ') as _last from ' ~ accepted
        ~ ' group by business_day, floor(' ~ rowledger._dialect('micros_since_1970', time) ~ ' / 900000000)' %}
    {% if not rowledger._rows('select 1 as one from (' ~ ends ~ ') as ends where ' ~ wrong['_first'] ~ ' or ' ~ wrong['_last'] ~ ' limit 1') %}
        {% do return([]) %}
    {% endif %}
    {% do return(rowledger._query_result("select raw_row_id, 'accepted against the contract' as problem from " ~ accepted ~ ' and ' ~ wrong[column.name])) %}
{% endmacro %}
