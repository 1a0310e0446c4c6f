{# Each version of each key in a staging table: Silver's columns, _valid_from and _valid_to. A deletion only ends a version. #}
{% macro _versions(contract, staging) %}
{% set names, key = rowledger._names(contract.silver_columns) | join(', '), rowledger._names(contract.key) | join(', ') %}
{% set arrival = rowledger._arrival_keys(contract.entity)[0] %}
{% if contract.full_extract %}
    select {{ names }}, {{ arrival }} as _valid_from, _ended_at as _valid_to
    from {{ staging }}
    where _is_version and not _deletes
{% else %}
{% set start = adapter.quote(contract.sequence) if contract.sequence else arrival %}
    select {{ names }}, _valid_from, _valid_to
    from (
        {% set order = start if contract.sequence else rowledger._arrival_order(contract.entity) %}
        select *, {{ start }} as _valid_from, lead({{ start }}) over (partition by {{ key }} order by {{ order }}) as _valid_to
        {% if contract.sequence %}
        from (
            select
                *,
                row_number() over (
                    partition by {{ key }}, {{ start }}
                    order by
                        coalesce(_reason, 'deleted') <> 'deleted',
                        case when _decision = 'accept' then _decided_at end desc nulls last,
                        {{ rowledger._arrival_order(contract.entity) }}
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


{# A subquery for a parent's history. It reads the staging table, which the checks cover, and not the view. #}
{% macro _history_of(entity) %}
    {% if entity in rowledger._node_cache('given_history') %}{% do return(rowledger._node_cache('given_history')[entity]) %}{% endif %}
    {% do return('(\n' ~ rowledger._versions(rowledger._as_built(rowledger.contract(entity)), rowledger._relation('stg_' ~ entity)) | indent(4) ~ '\n    )') %}
{% endmacro %}


{# A command reads a parent as it was last built, which may be before it had a history or became a full extract. #}
{% macro _as_built(parent) %}
    {% set stored = rowledger._columns_of(rowledger._relation('stg_' ~ parent.entity)) %}
    {% if not stored %}{% do return(parent) %}{% endif %}
    {% do return(dict(parent, has_history='_replaced' in stored, full_extract=parent.full_extract if '_is_version' in stored else none)) %}
{% endmacro %}


{# The CTE `overtaken`: the quarantined deliveries whose key has a later valid delivery. #}
{% macro _overtaken_step(contract, candidates) %}
-- The invalid deliveries that a later valid one has overtaken.
overtaken as (
    select _invalid.raw_row_id as _overtaken_id
    from (
        select * from {{ candidates }}
        where _outcome = 'quarantined'
            {{- " and _decision is distinct from 'waive'" if rowledger._decision_summary(contract.entity).deliveries }}
            {{- ' and ' ~ adapter.quote(contract.sequence) ~ ' is not null' if contract.sequence }}
    ) as _invalid
    where exists (
        select 1 from {{ candidates }} as valid
        where
            valid._contends
            {% for name in ['_key_hash'] + rowledger._names(contract.key) %}
            and valid.{{ name }} = _invalid.{{ name }}
            {% endfor %}
            and {{ rowledger._arrives_after(contract.entity, 'valid', '_invalid', [contract.sequence] if contract.sequence else []) }}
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
