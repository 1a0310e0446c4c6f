{# The extracts that remove a greater share of keys than hold_above. With `within`, the share is of the groups that they hold. #}
{% macro _find_mass_removal(contract, scope) %}
    {% if not contract.full_extract %}{% do return(none) %}{% endif %}
    {% set staging, extracts = rowledger._relation('stg_' ~ contract.entity), rowledger._extracts(contract) %}
    {% set within = rowledger._names(contract.full_extract.within) %}
    {% set sql %}
with
{{ rowledger._extracts_step(extracts) }}
versions as (
    select {{ (within + ['_batch_id', '_ended_by']) | join(', ') }}, count(*) as _keys, count(case when _reason = 'removed' then 1 end) as _removed
    from {{ staging }}
    where _is_version and not _deletes
    group by {{ (within + ['_batch_id', '_ended_by']) | join(', ') }}
),
lives as (
    select versions.*, coalesce(began._extract, 0) as _began, ended._extract as _ended
    from versions
    left join extracts as began on _batch_id = began._extract_id
    left join extracts as ended on _ended_by = ended._extract_id
),
removers as (
    {% if within %}
    select distinct _extract, {{ within | join(', ') }}
    from {{ staging }}
    inner join extracts on _batch_id = _extract_id
    where _batch_id in (select _ended_by from versions where _removed > 0) and _reason is distinct from 'withdrawn'
    {% else %}
    select distinct _ended as _extract from lives where _removed > 0
    {% endif %}
)
select _extract as place, sum(_keys) as covered, sum(case when _ended = _extract then _removed else 0 end) as removed
from removers
inner join lives on _began < _extract and coalesce(_ended >= _extract, true){% for name in within %} and removers.{{ name }} = lives.{{ name }}{% endfor %}
group by _extract
order by _extract
    {% endset %}
    {% set found = [] %}
    {% for row in rowledger._rows(sql) if row.removed | int / row.covered | int > contract.full_extract.hold_above %}
        {% set extract = extracts[row.place | int - 1] %}
        {% do found.append({
            'batch_id': extract.batch_id, 'source_file': extract.source_file, 'removes': row.removed | int | string, 'of_keys': row.covered | int | string,
            'message': extract.source_file ~ ' removes ' ~ row.removed | int ~ ' of ' ~ rowledger._counted(row.covered, 'key')
            ~ ', which is more than hold_above.',
        }) %}
    {% endfor %}
    {% do return(found) %}
{% endmacro %}


{# The extracts that remove nothing while a line of theirs is open, since it may be any key. #}
{% macro _find_removal_waits(contract, scope) %}
    {% if not contract.full_extract %}{% do return(none) %}{% endif %}
    {% set needed = rowledger._names(contract.key + ([] if contract.source else contract.full_extract.within)) %}
    {% set found = [] %}
    {% for row in rowledger._rows(
        'select _batch_id as batch_id, min(_source_file) as source_file, min(raw_row_id) as example from ' ~ rowledger._relation('stg_' ~ contract.entity)
        ~ ' where ' ~ rowledger._has_status(contract, 'open') ~ ' and (' ~ needed | join(' is null or ')
        ~ ' is null) group by _batch_id order by _batch_id desc'
    ) %}
        {% do found.append({
            'batch_id': row.batch_id, 'raw_row_id': row.example,
            'message': row.source_file ~ ' removes nothing while it has an open line whose key cannot be read, such as ' ~ row.example ~ '.',
        }) %}
    {% endfor %}
    {% do return(found) %}
{% endmacro %}
