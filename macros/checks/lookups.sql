{#
    A parent's quarantined lines that accepted records may have gone without. A line is not reported if all the records
    that would read it are quarantined for it, as held_<lookup>.
#}
{% macro _find_lookups_held(contract, scope) %}
    {% set lookups, result = contract.lookups.values() | selectattr('holds') | list, {'failing_rows': 0, 'first_rows': []} %}
    {% for lookup in lookups if rowledger._rows(
        'select 1 as one from ' ~ rowledger._relation('stg_' ~ lookup.to) ~ ' where '
        ~ rowledger._has_status(rowledger.contract(lookup.to), 'open') ~ ' limit 1'
    ) %}
        {% set found = rowledger._query_result(rowledger._lines_not_looked_up(contract, lookup, scope)) %}
        {% do result.update({'failing_rows': result.failing_rows + found.failing_rows}) %}
        {% for row in found.first_rows[:20 - result.first_rows | length] %}
            {% set where = row.source_file ~ (', line ' ~ row.line if row.line else '') %}
            {% do result.first_rows.append({
                'parent': lookup.to, 'raw_row_id': row.raw_row_id,
                'message': 'The lookup ' ~ lookup.name ~ ' goes without ' ~ row.raw_row_id ~ ' of ' ~ lookup.to ~ ' (' ~ where
                ~ '), which is quarantined as ' ~ row.reason
                    ~ '. Accepted records may have an old or a short value.',
            }) %}
        {% endfor %}
    {% endfor %}
    {% do return(result if lookups else none) %}
{% endmacro %}


{#
    A query for those lines, for one lookup. With `days` in the scope, a line is left out if it starts after them, or if
    only records of other days look up its `by` values.
#}
{% macro _lines_not_looked_up(contract, lookup, scope) %}
{% set parent, reason, own = rowledger.contract(lookup.to), "'held_" ~ lookup.name ~ "'", rowledger._names(lookup.by) %}
{% set by = rowledger._each('{0} = readers._by_{n}', rowledger._names(lookup.by.values(), 'open_lines')) %}
{% set dated = scope.days and lookup.as_of and not lookup.reads_history and lookup.as_of.at.name in ('business_day', contract.business_day) %}
with
open_lines as (
    select
        *,
        raw_row_id in (select raw_row_id from {{ rowledger._held_lines(lookup.to) }} as parent) as _holds
    from {{ rowledger._relation('stg_' ~ lookup.to) }}
    where {{ rowledger._has_status(parent, 'open') }} and not {{ rowledger._is_no_record() }}
),
readers as (
    select
        {% for name in own %}
        {{ name }} as _by_{{ loop.index }},
        {% endfor %}
        bool_or(array_contains(_dq_failed_rules, {{ reason }})) as _has_held,
        bool_or(_outcome = 'accepted' and array_contains(_dq_warnings, {{ reason }}) and {{ rowledger._within_days(scope) }}) as _has_spared,
        bool_or({{ rowledger._within_days(scope) }}) as _in_days
    from {{ rowledger._relation('stg_' ~ contract.entity) }}
    where _outcome <> 'excluded'
    {{ 'group by ' ~ own | join(', ') if own }}
)
select open_lines.raw_row_id, open_lines._source_file as source_file, open_lines._line as line, open_lines._reason as reason
from open_lines
left join readers on {{ by | join(' and ') or 'true' }}
where
    not coalesce(open_lines._holds and readers._has_held and not readers._has_spared, false)
    and coalesce(readers._in_days, true)
    {% if dated %}
    and coalesce({{ rowledger._business_day(lookup.as_of['from'], contract.time_zone, contract.day_starts_at) }} <= date '{{ scope.days[1] }}', true)
    {% endif %}
{% endmacro %}
