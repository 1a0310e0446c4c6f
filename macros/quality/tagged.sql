{# From `typed` to `tagged`: the business day, what parents say, the derived columns, and every rule that fails. #}
{% macro _tagging_steps(contract) %}
{% set steps = ['typed'] %}
{% if contract.business_day not in (none, 'business_day') %}
dated as (
    select *, {{ rowledger._business_day(contract.column[contract.business_day], contract.time_zone, contract.day_starts_at) }} as business_day
    from typed
),
{% do steps.append('dated') %}
{% endif %}
{% if contract.references or contract.lookups %}
related as (
    select
        {{ steps[-1] }}.*,
        {% for name, sql in rowledger._parent_columns(contract).items() %}
        {{ sql }} as {{ adapter.quote(name) }},
        {% endfor %}
        {{ rowledger._parents_hash(contract) }} as _parents_hash
    from {{ steps[-1] }}
    {{ rowledger._join_parents(contract, steps[-1]) }}
),
{% do steps.append('related') %}
{% endif %}
{% for derived in contract.derived %}
derived_{{ loop.index }} as (
    select *, ({{ derived.sql }}) as {{ adapter.quote(derived.name) }} from {{ steps[-1] }}
),
{% do steps.append('derived_' ~ loop.index) %}
{% endfor %}
{% set structural, business = rowledger._structural_rules(contract), rowledger._written_rules(contract.business_rules) %}
tested as (
    select
        *,
        {% if contract.exclude %}
        case
            when _raw_text is not null then null
            {% for rule in contract.exclude %}
            when {{ rule.sql }} then '{{ rule.name }}'
            {% endfor %}
        end as _excluded_as,
        {% endif %}
        {{ 'coalesce(' ~ contract.delete_when ~ ', false)' if contract.delete_when else 'false' }} as _deletes
    from {{ steps[-1] }}
),
validated as (
    select
        *,
        case when _raw_text is not null then 'malformed_row' else {{ rowledger._failed(contract, structural) }} end as _failed_structure
    from tested
),
tagged as (
    select
        *,
        {% if business %}
        case when _failed_structure <> '' then _failed_structure else {{ rowledger._failed(contract, business) }} end as _failed,
        {% else %}
        _failed_structure as _failed,
        {% endif %}
        {{ rowledger._warned(contract, structural + business) }} as _warned
    from validated
),
{% endmacro %}


{# The rules of section `rules` and those that columns imply, in the order that decides a delivery's reason. #}
{% macro _structural_rules(contract) %}
    {% set rules = [] %}
    {% set unacceptable = rowledger._unacceptable(contract) %}
    {% for column in contract.columns %}
        {% set own = rowledger._column_rules(column) %}
        {% if column.references %}
            {% do own.append({'name': 'unknown_' ~ column.name, 'fails': adapter.quote(column.name) ~ ' is not null and not ' ~ adapter.quote('_known__' ~ column.name)}) %}
        {% endif %}
        {% for rule in own %}
            {% do rules.append({
                'name': rule.name,
                'fails': rule.fails,
                'acceptable': rule.name not in unacceptable,
                'binds_deletions': column.name in contract.key + [contract.sequence] and not rule.name.startswith('unknown_'),
            }) %}
        {% endfor %}
    {% endfor %}
    {% for lookup in contract.lookups.values() if lookup.may_match_many %}
        {% do rules.append({'name': 'several_' ~ lookup.name, 'fails': adapter.quote('_several__' ~ lookup.name), 'acceptable': true, 'binds_deletions': false}) %}
    {% endfor %}
    {% do return(rules + rowledger._written_rules(contract.rules)) %}
{% endmacro %}


{% macro _written_rules(written) %}
    {% set rules = [] %}
    {% for rule in written %}
        {% do rules.append({'name': rule.name, 'fails': '(' ~ rule.sql ~ ') is not true', 'acceptable': true, 'binds_deletions': false}) %}
    {% endfor %}
    {% do return(rules) %}
{% endmacro %}


{# The names of the rules that a delivery fails and no decision overrules, as one text. #}
{% macro _failed(contract, rules) %}
    {% set overruling = rowledger._decided(contract.entity).deliveries %}
    {% set named = [] %}
    {% for rule in rules %}
        {% set conditions = ['(' ~ rule.fails ~ ')'] %}
        {% do conditions.append('not _deletes') if contract.delete_when and not rule.binds_deletions %}
        {% do conditions.append('not ' ~ rowledger._overruled(rule)) if overruling and rule.acceptable %}
        {% do named.append((conditions | join(' and ') if conditions | length > 1 else rule.fails, rule.name)) %}
    {% endfor %}
    {% do return(rowledger._names_where(named)) %}
{% endmacro %}


{# The warnings that a delivery meets, then the rules that it was accepted in spite of. #}
{% macro _warned(contract, rules) %}
    {% set named = [] %}
    {% for rule in rowledger._written_rules(contract.warnings) %}
        {% do named.append((rule.fails ~ ' and _raw_text is null and not _deletes', rule.name)) %}
    {% endfor %}
    {% for rule in rules if rule.acceptable and rowledger._decided(contract.entity).deliveries %}
        {% do named.append((rowledger._overruled(rule) ~ ' and (' ~ rule.fails ~ ')', rule.name)) %}
    {% endfor %}
    {% do return(rowledger._names_where(named)) %}
{% endmacro %}


{# An accept overrules the rules that it names, or all if it names none. #}
{% macro _overruled(rule) %}
    {% do return("(_decision is not distinct from 'accept' and coalesce(instr(' ' || _decided_reason || ' ', ' " ~ rule.name ~ " ') > 0, true))") %}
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
