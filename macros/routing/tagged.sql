{#
    The steps from `typed` to `tagged`. Each takes a `run`, which holds the `contract` and the name of the `last` step so
    far, and gives nothing if the contract has no use for it.
#}
{% macro _dated_step(run) %}
{% set contract = run.contract %}
{% if contract.business_day not in (none, 'business_day') %}
dated as (
    select *, {{ rowledger._business_day(contract.column[contract.business_day], contract.time_zone, contract.day_starts_at) }} as business_day
    from {{ rowledger._advance_step(run, 'dated') }}
),
{% endif %}
{% endmacro %}


{% macro _related_step(run) %}
{% set contract = run.contract %}
{% if contract.references or contract.lookups %}
{% if contract.lookups.values() | selectattr('as_of') | list %}
-- The as-of join reads this twice: for its distinct dates, and for its rows.
before_lookups as {{ rowledger._dialect('not_materialized') }}(
    select * from {{ rowledger._advance_step(run, 'before_lookups') }}
),
{% endif %}
{% set source = rowledger._advance_step(run, 'related') %}
related as (
    select
        {{ source }}.*,
        {% for name, sql in rowledger._parent_columns(contract).items() %}
        {{ sql }} as {{ adapter.quote(name) }},
        {% endfor %}
        {{ rowledger._parents_hash(contract) }} as _parents_hash
    from {{ source }}
    {{ rowledger._join_parents(contract, source) }}
),
{% endif %}
{% endmacro %}


{% macro _derived_steps(run) %}
{% for derived in run.contract.derived %}
-- The column {{ derived.name }}.
derived_{{ loop.index }} as (
    {% set is_fiscal_period = run.contract.calendar and derived.name == 'business_period' %}
    select *, {{ rowledger._period_of(run.contract) if is_fiscal_period else rowledger._guarded_sql(run, derived) }} as {{ adapter.quote(derived.name) }}
    from {{ rowledger._advance_step(run, 'derived_' ~ loop.index) }}
),
{% endfor %}
{% endmacro %}


{% macro _tagging_steps(run) %}
{% set contract = run.contract %}
{% set excludes, marked = rowledger._excludes(contract), rowledger._has_marked_lines(contract.entity) %}
{% set resent = [rowledger._withdrawal_rule()] if rowledger._has_withdrawn_lines(contract.entity) else [] %}
{% if run.decided.periods %}
{% set source = rowledger._advance_step(run, 'signed') %}
-- Whether the close of its day saw it, and whether a close of an earlier release did.
signed as (
    select
        {{ source }}.*,
        closed_days.closed_at as _closed_at,
        coalesce(seen_batches.seen_at <= closed_days.closed_at, false) as _signed,
        {{ rowledger._is_signed_earlier() }} as _signed_earlier
    from {{ source }}
    {{ rowledger._join_periods(source) }}
),
{% endif %}
{{ rowledger._resent_steps(run) if resent }}
{% if excludes or contract.deletion %}
-- Whether a delivery is {{ ['to be excluded' if excludes, 'a deletion' if contract.deletion] | select | join(', and whether it is ') }}.
tested as (
    select
        *,
        {% if excludes %}
        case
            when _raw_text is not null then null
            {% for rule in contract.exclude %}
            when {{ rowledger._guarded_sql(run, rule) }} then '{{ rule.name }}'
            {% endfor %}
            {{ "when _line_kind in ('total_line', 'repeated_header') then " ~ rowledger._marked_reason(run) if marked and contract.total_lines == 'exclude' }}
        end as _excluded_as{{ ',' if contract.deletion }}
        {% endif %}
        {{ 'coalesce(' ~ rowledger._guarded_sql(run, contract.deletion) ~ ', false) as _deletes' if contract.deletion }}
    from {{ rowledger._advance_step(run, 'tested') }}
),
{% endif %}
-- The names of the rules that it fails. A malformed line fails only malformed_row.
validated as (
    select
        *,
        case when _raw_text is not null then 'malformed_row' else {{ rowledger._failed(run, contract.structural) }} end as _failed_structure
    from {{ rowledger._advance_step(run, 'validated') }}
),
-- All that it fails{{ ': business rules apply only if it fails nothing else' if contract.business_rules }}.
tagged as (
    select
        *,
        {% if '_dq_warnings' not in rowledger._constant_columns(contract) %}
        {{ rowledger._warned(run, contract.structural + contract.business_rules + resent) }} as _warned,
        {% endif %}
        {% set business = rowledger._failed(run, contract.business_rules) if contract.business_rules %}
        {% set failed = "case when _failed_structure <> '' then _failed_structure else " ~ business ~ ' end' if business else '_failed_structure' %}
        {% if marked or resent %}
        concat_ws(
            ' ',
            nullif({{ failed }}, ''),
            {{ rowledger._marked_reason(run) ~ ',' if marked }}
            nullif({{ rowledger._failed(run, resent) }}, '')
        ) as _failed
        {% else %}
        {{ failed }} as _failed
        {% endif %}
    from validated
),
{% endmacro %}


{#
    The reason for a line that the loader marked, or NULL once it is accepted. A possible total is quarantined, never excluded.
    A dated line that only states a balance is no total.
#}
{% macro _marked_reason(run) %}
    {% set reason, line = "replace(_line_kind, 'possible_total', 'total_line')", run.contract.balance_line %}
    {% if line %}
        {% set labels = rowledger._each('{0} is not true', rowledger._map(rowledger._matches, rowledger._names(line.texts), line.total)) %}
        {% set is_record = ([reason ~ " = 'total_line'", 'business_day is not null', '(' ~ line.states ~ ')'] + labels) | join(' and ') %}
        {% set reason = 'case when _line_kind is null or (' ~ is_record ~ ') then null else ' ~ reason ~ ' end' %}
    {% endif %}
    {% do return('case when not ' ~ rowledger._overruled("' || " ~ reason ~ " || '") ~ ' then ' ~ reason ~ ' end' if run.decided.deliveries else reason) %}
{% endmacro %}


{% macro _excludes(contract) %}
    {% do return(contract.exclude or (contract.total_lines == 'exclude' and rowledger._has_marked_lines(contract.entity))) %}
{% endmacro %}


{# Makes `step` the last step of the run, and returns the one before it. #}
{% macro _advance_step(run, step) %}
    {% set last = run.last %}
    {% do run.update({'last': step}) %}
    {% do return(last) %}
{% endmacro %}


{#
    The SQL of a rule or a derived column. If it can raise an error, withdrawn deliveries skip it, so that withdrawing
    the delivery that raised it lets the build go on.
#}
{% macro _guarded_sql(run, entry) %}
    {% set spared = entry.partial and (run.decided.deliveries or run.decided.batches) and not rowledger._engine().catches_errors %}
    {% do return("case when _decision is distinct from 'withdraw' then " ~ entry.sql ~ ' end' if spared else '(' ~ entry.sql ~ ')') %}
{% endmacro %}


{# The names of the rules that a delivery fails and no decision overrules, as one text. #}
{% macro _failed(run, rules) %}
    {% set named = [] %}
    {# The compiler gives this SQL to a rule that cannot fail on this engine. #}
    {% for rule in rules if rule.sql != '(false) is not true' %}
        {% set conditions = [rowledger._guarded_sql(run, rule) ~ ' is not true'] %}
        {% do conditions.append('not _deletes') if run.contract.deletion and not rule.get('binds_deletions') %}
        {% do conditions.append('not ' ~ rowledger._overruled(rule.name)) if run.decided.deliveries and rule.get('acceptable', true) %}
        {% do conditions.append('not ' ~ rule.spares) if run.decided.periods and rule.spares %}
        {% do named.append((conditions | join(' and '), rule.name)) %}
    {% endfor %}
    {% do return(rowledger._names_where(named)) %}
{% endmacro %}


{# The warnings that a delivery meets, then those of `rules` that an accept or a close spares it. #}
{% macro _warned(run, rules) %}
    {% set named = [] %}
    {% for rule in run.contract.warnings %}
        {% do named.append((rowledger._guarded_sql(run, rule) ~ ' is not true and _raw_text is null'
            ~ (' and not _deletes' if run.contract.deletion else ''), rule.name)) %}
    {% endfor %}
    {% for rule in rules if rule.get('acceptable', true) %}
        {% set spared = [rowledger._overruled(rule.name) if run.decided.deliveries, rule.spares if run.decided.periods] | select | join(' or ') %}
        {% do named.append(('(' ~ spared ~ ') and ' ~ rowledger._guarded_sql(run, rule) ~ ' is not true', rule.name)) if spared %}
    {% endfor %}
    {% do return(rowledger._names_where(named)) %}
{% endmacro %}


{# An accept overrules the rules that it names, or all if it names none. #}
{% macro _overruled(reason) %}
    {% do return("(_decision is not distinct from 'accept' and coalesce(instr(' ' || _decided_reason || ' ', ' " ~ reason ~ " ') > 0, true))") %}
{% endmacro %}


{% macro _names_where(named) -%}
    {%- if not named -%}''{%- else -%}
        concat_ws(
            ' ',
            {% for condition, name in named %}
            case when {{ condition }} then '{{ name }}' end{{ ',' if not loop.last }}
            {% endfor %}
        )
    {%- endif -%}
{%- endmacro %}
