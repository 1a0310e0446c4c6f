{# What the source sent, with repeats counted once: the accepted deliveries, and the first of each quarantined one. #}
{% macro _arrived(contract, held_only=false) %}
{% set staging = rowledger._relation('stg_' ~ contract.entity) %}
{% set alike = ['_content_id', '_line', '_place'] if contract.dedup == 'batch' else contract.content + (['_copy'] if contract.dedup == 'line' else []) %}
{% set names = rowledger._names(contract.silver_columns) | join(', ') %}
        {% if not held_only %}
        select {{ names }} from {{ staging }} where _outcome = 'accepted'
        union all
        {% endif %}
        select {{ names }}
        from (
            select staged.*, {{ rowledger._repeat_number(contract) }} as _nth
            from {{ staging }} as staged
            inner join {{ rowledger._relation('quarantine_' ~ contract.entity) }} as came on staged.raw_row_id = came.raw_row_id
            where staged._outcome = 'quarantined' and not staged._deletes and came._status <> 'replaced'
                {{ 'and not ' ~ rowledger._is_no_record('staged') if rowledger._has_marked_lines(contract.entity) }}
        ) as _held_once
        where _nth = 1 and not exists (
            select 1 from {{ staging }} as kept
            where kept._outcome = 'accepted' and kept._key_hash = _held_once._key_hash and {{ rowledger._null_safe_equal(alike, 'kept', '_held_once') }}
                {{ 'and _held_once._content_id is not null' if contract.dedup == 'batch' }}
        )
{% endmacro %}


{# Numbers the quarantined deliveries that repeat each other, over `staged` and their values as they `came`. #}
{% macro _repeat_number(contract) %}
    {% set same = rowledger._identity(contract, 'staged') %}
    {% if contract.dedup != 'batch' %}
        {% do same.append('came._raw_text') %}
        {% for name in contract.content %}
            {% set column = adapter.quote(name) %}
            {% do same.append('staged.' ~ column) if contract.key and name not in contract.key %}
            {% do same.append('case when staged.' ~ column ~ " is null then nullif(trim(came." ~ column ~ "), '') end") %}
        {% endfor %}
    {% endif %}
    {% do return('row_number() over (partition by ' ~ same | join(', ') ~ ' order by staged.raw_row_id)') %}
{% endmacro %}
