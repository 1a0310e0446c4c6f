{# Each version of each key in a staging table: Silver's columns, _valid_from and _valid_to. A deletion ends one and is none. #}
{% macro _versions(contract, staging) %}
{% set names, key = rowledger._names(contract.silver_columns) | join(', '), rowledger._names(contract.key) | join(', ') %}
{% if contract.full_extract %}
    select {{ names }}, _arrived_at as _valid_from, _ended_at as _valid_to
    from {{ staging }}
    where _is_version and not _deletes
{% else %}
{% set start = adapter.quote(contract.sequence) if contract.sequence else '_arrived_at' %}
    select {{ names }}, _valid_from, _valid_to
    from (
        select *, {{ start }} as _valid_from, lead({{ start }}) over (partition by {{ key }} order by {{ start if contract.sequence else rowledger._arrival_order() }}) as _valid_to
        {% if contract.sequence %}
        from (
            select
                *,
                row_number() over (
                    partition by {{ key }}, {{ start }}
                    order by coalesce(_reason, 'deleted') <> 'deleted', case when _decision = 'accept' then _decided_at end desc nulls last, {{ rowledger._arrival_order() }}
                ) as _claim
            from {{ staging }}
            where _contends and _outcome <> 'quarantined' and not _late
        ) as claims
        where _claim = 1
        {% else %}
        from {{ staging }}
        where _contends and coalesce(_reason, 'deleted') in ('deleted', 'superseded')
        {% endif %}
    ) as versions
    where not _deletes
{% endif %}
{% endmacro %}


{# What stands after `from` to read a parent's history. It is worked out from the table that the checks cover, not from the view. #}
{% macro _history_of(entity) %}
    {% set contract, staging = rowledger.contract(entity), rowledger._relation('stg_' ~ entity) %}
    {% if entity in rowledger._noted('given_history') %}
        {% do return(rowledger._noted('given_history')[entity]) %}
    {% elif contract.full_extract and '_is_version' not in rowledger._columns_of(staging) and rowledger._exists(staging) %}
        {# A command reads a parent as it was last built, which was before it became a full extract. #}
        {% set contract = dict(contract, full_extract=none) %}
    {% endif %}
    {% do return('(\n' ~ rowledger._versions(contract, staging) | indent(4) ~ '\n    )') %}
{% endmacro %}


{# The CTE `overtaken`: the quarantined deliveries of whose key a later valid one has come. #}
{% macro _overtaken_step(contract, candidates) %}
{% set order, later = ([adapter.quote(contract.sequence)] if contract.sequence else []) + ['_arrived_at', '_batch_id', '_line', 'raw_row_id'], [] %}
{% for name in order %}
    {% do later.append('when valid.' ~ name ~ ' <> _invalid.' ~ name ~ ' then valid.' ~ name ~ ' > _invalid.' ~ name) %}
{% endfor %}
-- The invalid deliveries that a later valid one has overtaken.
overtaken as (
    select _invalid.raw_row_id as _overtaken_id
    from (
        select * from {{ candidates }}
        where _outcome = 'quarantined'{{ " and _decision is distinct from 'waive'" if rowledger._decided(contract.entity).deliveries }}{{ ' and ' ~ order[0] ~ ' is not null' if contract.sequence }}
    ) as _invalid
    where exists (
        select 1 from {{ candidates }} as valid
        where
            valid._contends
            {% for name in ['_key_hash'] + rowledger._names(contract.key) %}
            and valid.{{ name }} = _invalid.{{ name }}
            {% endfor %}
            and case {{ later | join(' ') }} end
    )
),
{% endmacro %}


{# A quarantined delivery's status, over the columns of the staging table. #}
{% macro _quarantine_status(contract) %}
    {% do return('case ' ~ ("when _replaced then 'replaced' " if contract.has_history else '') ~ "when _decision = 'waive' then 'waived' else 'open' end") %}
{% endmacro %}


{% macro _has_status(contract, status) %}
    {% do return("(_outcome = 'quarantined' and " ~ rowledger._quarantine_status(contract) ~ " = '" ~ status ~ "')") %}
{% endmacro %}
