{# For each reference a CTE `known_<column>` of the values that it may take, and for each lookup `lookup_<name>`. #}
{% macro _parent_steps(contract) %}
{% for reference in contract.references %}
{% set value = adapter.quote(reference.parent_column) %}
{% set prefix = 'parent_' ~ loop.index ~ '_' %}
{% if not reference.accepted %}
{{ rowledger._typed_parent_steps(rowledger.contract(reference.to), reference.parent_column, prefix) }}
{% endif %}
-- The values that {{ reference.column }} may take.
{{ adapter.quote('known_' ~ reference.column) }} as (
    select distinct {{ value }} as _known
    {% if reference.accepted %}
    from {{ rowledger._relation('silver_' ~ reference.to) }}
    {% else %}
    from {{ prefix }}typed
    {{ "where _decision is distinct from 'withdraw'" if rowledger._has_line_or_batch_decisions(reference.to) }}
    {% endif %}
),
{% endfor %}
{% for lookup in contract.lookups.values() if lookup.as_of %}
{{ rowledger._as_of_steps(contract, lookup) }}
{% endfor %}
{% for lookup in contract.lookups.values() if not lookup.as_of %}
{% set by = rowledger._names(lookup.by.values()) %}
-- What the lookup {{ lookup.name }} can find in {{ lookup.to }}.
{{ adapter.quote('lookup_' ~ lookup.name) }} as (
    select
        {% for measure in lookup.measures if measure.name in lookup.reads %}
        {{ measure.sql }} as {{ adapter.quote('_' ~ lookup.name ~ '__' ~ measure.name) }},
        {% endfor %}
        {% for name in lookup.reads if not lookup.measures %}
        {% set value = 'case when count(*) = 1 then min(' ~ adapter.quote(name) ~ ') end' if lookup.may_match_many else adapter.quote(name) %}
        {{ value }} as {{ adapter.quote('_' ~ lookup.name ~ '__' ~ name) }},
        {% endfor %}
        {{ 'count(*) as _matches,' if lookup.may_match_many }}
        {{ rowledger._lines(rowledger._each('{0} as _by_{n}', by)) }}
    from {{ rowledger._relation('silver_' ~ lookup.to) }}
    {{ 'group by ' ~ by | join(', ') if lookup.measures or lookup.may_match_many }}
),
{% if lookup.holds %}
-- What it would also find, were that not in quarantine.
{{ adapter.quote('lookup_' ~ lookup.name ~ '__held') }} as (
    select distinct {{ rowledger._each('{0} as _by_{n}', by) | join(', ') }}
    from {{ rowledger._held_lines(lookup.to) }} as parent
),
{% endif %}
{% endfor %}
{% endmacro %}


{#
    A subquery for a parent's lines that a lookup would find if they were accepted: those in open quarantine whose key
    has no accepted version. A unit test gives a parent's Silver alone, and so has none.
#}
{% macro _held_lines(entity) %}
    {% set parent, staging, silver = rowledger.contract(entity), rowledger._relation('stg_' ~ entity), rowledger._relation('silver_' ~ entity) %}
    {% set names = rowledger._names(parent.silver_columns) | join(', ') %}
    {% if model.resource_type == 'unit_test' %}{% do return('(select ' ~ names ~ ' from ' ~ silver ~ ' where false)') %}{% endif %}
    {% set is_open, same = rowledger._has_status(rowledger._as_built(parent), 'open'), rowledger._equal(rowledger._names(parent.key), '_kept', '_held') %}
    {% set conditions = [is_open, "_reason <> 'malformed_row'", 'not _deletes', 'not ' ~ rowledger._is_no_record()] %}
    {% do conditions.append('not exists (select 1 from ' ~ silver ~ ' as _kept where ' ~ same ~ ')') if same %}
    {% do return('(\n        select * from ' ~ staging ~ ' as _held\n        where ' ~ conditions | join('\n            and ') ~ '\n    )') %}
{% endmacro %}


{# Over a staging table: the line is the file's own total, or its header again. #}
{% macro _is_no_record(table=none) %}
    {% set failed = rowledger._names(['_dq_failed_rules'], table)[0] %}
    {% do return('(array_contains(' ~ failed ~ ", 'total_line') or array_contains(" ~ failed ~ ", 'repeated_header'))") %}
{% endmacro %}


{# One column of a parent's Bronze, repaired and typed by the parent's own contract. #}
{% macro _typed_parent_steps(parent, name, prefix) %}
{% set columns = rowledger._fed_columns(parent) | selectattr('name', 'eq', name) | list %}
{% set joined = rowledger._has_line_or_batch_decisions(parent.entity) %}
{% if joined %}
{{ rowledger._decisions_step(parent.entity, prefix) }}
{{ rowledger._standing_steps(parent.entity, columns, prefix) }}
{% endif %}
{{ rowledger._delivered_step(parent, columns, prefix=prefix, decisions=prefix if joined else none) }}
{{ rowledger._typing_steps(columns, parent.settings, prefix ~ 'delivered', prefix) }}
{% endmacro %}


{# Joins `table` to the CTEs of `_parent_steps`. If `table` is an alias, `source` is the relation behind it. #}
{% macro _join_parents(contract, table, source=none) %}
    {% for reference in contract.references %}
    {% set known = adapter.quote('known_' ~ reference.column) %}
    left join {{ known }} on {{ table }}.{{ adapter.quote(reference.column) }} = {{ known }}._known
    {% endfor %}
    {% for lookup in contract.lookups.values() %}
    {% set found, keys = adapter.quote('lookup_' ~ lookup.name), rowledger._names(lookup.by, table) %}
    {% if lookup.as_of %}
    {{ rowledger._join_span(found, keys, rowledger._moment(contract, lookup.as_of, 'at', table), source or table, table) }}
    {% else %}
    {% for rows in [found] + ([adapter.quote('lookup_' ~ lookup.name ~ '__held')] if lookup.holds else []) %}
    left join {{ rows }} on {{ rowledger._each('{0} = {1}._by_{n}', keys, rows) | join(' and ') }}
    {% endfor %}
    {% endif %}
    {% endfor %}
{% endmacro %}


{#
    All that a delivery learns from those joins, as a mapping of column name to SQL. A value is `_<lookup>__<name>`.
    A flag begins with two underscores, so that a lookup may be called `held` or `found`.
#}
{% macro _parent_columns(contract) %}
    {% set columns = {} %}
    {% for reference in contract.references %}
        {% do columns.update({'__known__' ~ reference.column: '(' ~ adapter.quote('known_' ~ reference.column) ~ '._known is not null)'}) %}
    {% endfor %}
    {% for lookup in contract.lookups.values() %}
        {% set found = adapter.quote('lookup_' ~ lookup.name) %}
        {% for name in lookup.reads %}
            {% set column = '_' ~ lookup.name ~ '__' ~ name %}
            {% set counts = lookup.measures | selectattr('name', 'eq', name) | selectattr('counts') | list %}
            {% set value = found ~ '.' ~ adapter.quote(column) %}
            {% do columns.update({column: 'coalesce(' ~ value ~ ', 0)' if counts else value}) %}
        {% endfor %}
        {% if lookup.may_match_many %}
            {% do columns.update({'__several__' ~ lookup.name: 'coalesce(' ~ found ~ '._matches > 1, false)'}) %}
        {% endif %}
        {% if lookup.holds %}
            {% set held = adapter.quote('lookup_' ~ lookup.name ~ '__held') %}
            {% set is_held = 'coalesce(' ~ found ~ '._held_lines > 0, false)' if lookup.as_of else '(' ~ held ~ '._by_1 is not null)' %}
            {% do columns.update({'__held__' ~ lookup.name: is_held}) %}
        {% endif %}
        {% if lookup.must_find %}
            {% set is_found = 'coalesce(' ~ found ~ '._matches > 0, false)' if lookup.as_of else '(' ~ found ~ '._by_1 is not null)' %}
            {% do columns.update({'__found__' ~ lookup.name: is_found}) %}
        {% endif %}
    {% endfor %}
    {% do return(columns) %}
{% endmacro %}


{# Stored with each delivery, so that a later build can find those whose parent has changed. #}
{% macro _parents_hash(contract) %}
    {# As text, since a looked-up value may be a number of any width and scale: see `_hashable`. #}
    {% set learnt = rowledger._each('cast({0} as string)', rowledger._parent_columns(contract).values() | list) %}
    {% do return(rowledger._hash(learnt) if learnt else 'cast(null as bigint)') %}
{% endmacro %}
