{#
    Ends in `lookup_<name>`, for a lookup with `as_of`: time cut into spans wherever a row of the parent starts or ends.
    A span has the number of rows in force in it and, if that is one, the row's values. `_held_lines` counts the parent's
    quarantined lines that would be in force too. One with no readable start counts in every span.
#}
{% macro _as_of_steps(contract, lookup) %}
{% set terms, name = lookup.as_of, 'lookup_' ~ lookup.name %}
{% set dated, turns, spans = adapter.quote(name ~ '__dated'), adapter.quote(name ~ '__turns'), adapter.quote(name ~ '__spans') %}
{% set by, its = rowledger._each('_by_{n}', lookup.by), rowledger._names(lookup.by.values()) %}
{% set start, ends = rowledger._moment(contract, terms, 'from'), [] %}
{% if terms.until or terms.through %}
    {% do ends.append(rowledger._moment(contract, terms, 'until') if terms.until else rowledger._moment(contract, terms, 'through') ~ ' + 1') %}
{% else %}
    {% set order = ('partition by ' ~ its | join(', ') ~ ' ' if its else '') ~ 'order by ' ~ start ~ ' desc' %}
    {% do ends.append('min(case when not _is_held then ' ~ start ~ ' end) over (' ~ order ~ ' range between unbounded preceding and 1 preceding)') %}
{% endif %}
{% if terms.max_age_days is not none %}
    {% set too_old = rowledger._business_day(terms['from'], contract.time_zone, none) ~ ' + ' ~ (terms.max_age_days + 1) %}
    {% do ends.append(rowledger._day_begins(contract, terms, too_old)) %}
{% endif %}
{% set parent = rowledger.contract(lookup.to) %}
{% set read = rowledger._names((['raw_row_id'] + lookup.reads + lookup.by.values() | list) | unique | list) %}
{% set times = rowledger._names([terms['from'], terms.until, terms.through] | select | map(attribute='name') | unique | list) | reject('in', read) | list %}
{% set versioned = [adapter.quote(parent.sequence) if parent.sequence else rowledger._arrival_keys(lookup.to)[0], 'null'] if lookup.reads_history %}
-- The rows of {{ lookup.to }}, each with the time in which it is in force.
{{ dated }} as {{ rowledger._dialect('materialized') }}(
    select
        {% for column in lookup.reads %}
        {{ adapter.quote(column) }} as {{ adapter.quote('_' ~ lookup.name ~ '__' ~ column) }},
        {% endfor %}
        {% for column in its %}
        {{ column }} as _by_{{ loop.index }},
        {% endfor %}
        raw_row_id as _found_id,
        row_number() over (order by raw_row_id) as _number,
        _is_held,
        cast(coalesce({{ start }}, -9000000000000000000) as bigint) as _start,
        cast(case when {{ start }} is not null then {{ 'least(' ~ ends | join(', ') ~ ')' if ends[1:] else ends[0] }} end as bigint) as _end
    from (
        select {{ (read + times) | join(', ') }}, false as _is_held
        from {{ rowledger._history_of(lookup.to) if lookup.reads_history else rowledger._relation('silver_' ~ lookup.to) }} as parent
        where {{ start }} is not null
        {% if lookup.holds and model.resource_type != 'unit_test' %}
        union all
        select {{ (read + (versioned or times)) | join(', ') }}, true
        from {{ rowledger._held_lines(lookup.to) }} as parent
        {% endif %}
    ) as parent
),
-- Each comes in at its start, and goes out at its end.
{{ turns }} as (
    select {{ (by + ['_start']) | join(', ') }}, 1 as _step, _number, _is_held from {{ dated }} where _end is null or _end > _start
    union all
    select {{ (by + ['_end']) | join(', ') }}, -1, -_number, _is_held from {{ dated }} where _end > _start
),
-- Each row's number is added at its start and taken off at its end. Where one row is in force, the sum is its number.
{{ spans }} as (
    {% set so_far = 'over (' ~ ('partition by ' ~ by | join(', ') ~ ' ' if by else '') ~ 'order by _start)' %}
    select
        {{ (by + ['_start']) | join(', ') }},
        lead(_start) {{ so_far }} as _end,
        sum(sum(case when _is_held then _step else 0 end)) {{ so_far }} as _held_lines,
        sum(sum(case when _is_held then 0 else _step end)) {{ so_far }} as _matches,
        cast(sum(sum(case when _is_held then 0 else _number end)) {{ so_far }} as bigint) as _number
    from {{ turns }}
    group by {{ (by + ['_start']) | join(', ') }}
),
-- What the lookup {{ lookup.name }} can find in {{ lookup.to }}.
{{ adapter.quote(name) }} as (
    select
        {% for column in lookup.reads %}
        dated.{{ adapter.quote('_' ~ lookup.name ~ '__' ~ column) }},
        {% endfor %}
        {{ rowledger._lines(rowledger._names(by + ['_start', '_end', '_held_lines'], 'spans')) }},
        cast(spans._matches as int) as _matches,
        dated._found_id
    from {{ spans }} as spans
    left join {{ dated }} as dated on case when spans._matches = 1 then spans._number end = dated._number
),
{% endmacro %}


{#
    One column of an `as_of` as a whole number: days if all are dates, else microseconds. A date is then its day in the
    contract's time zone. It starts at midnight, and as `at` or `through` it means the last moment of that day.
#}
{% macro _moment(contract, terms, key, table=none) %}
    {% set value = rowledger._names([terms[key].name], table)[0] %}
    {% if terms[key].type == 'timestamp' %}
        {% do return(rowledger._dialect('micros_since_1970', value)) %}
    {% elif key in ('at', 'through') and not rowledger._is_in_days(terms) %}
        {% do return('(' ~ rowledger._day_begins(contract, terms, value ~ ' + 1') ~ ' - 1)') %}
    {% endif %}
    {% do return(rowledger._day_begins(contract, terms, value)) %}
{% endmacro %}


{% macro _day_begins(contract, terms, day) %}
    {% if rowledger._is_in_days(terms) %}{% do return(rowledger._dialect('days_since_1970', day)) %}{% endif %}
    {# A list may end its open rows on 9999-12-31, and the day after that has no text. #}
    {% set midnight = rowledger._dialect('clock', 'cast(case when ' ~ day ~ " > date '9999-12-30' then date '9999-12-30' else " ~ day ~ ' end as string)') %}
    {% do return(rowledger._dialect('micros_since_1970', rowledger._instant_at(midnight, contract.time_zone))) %}
{% endmacro %}


{% macro _is_in_days(terms) %}
    {% do return(not [terms.at, terms['from'], terms.until, terms.through] | select | selectattr('type', 'eq', 'timestamp') | list) %}
{% endmacro %}
