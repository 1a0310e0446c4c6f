{#
    Bronze's row count, and for each source column the sum of a hash of every (id, value), over the intakes after
    `after_intake`. A build adds the new intake's sums to the recorded ones and never works the old ones out again, so a
    later edit of an old row shows. The result for the whole table is cached for this invocation's checks.
#}
{% macro _bronze_fingerprint(entity, after_intake=0) %}
    {% set relation = rowledger._relation('bronze_' ~ entity) %}
    {% set names = rowledger._source_columns(entity) %}
    {% set sql %}
select
    count(*) as deliveries,
    {% for name in rowledger._names(names) %}
    {{ rowledger._sum_of_hashes('case when ' ~ name ~ ' is not null then ' ~ rowledger._hash(['_id_hash', name]) ~ ' end') }} as sum_{{ loop.index }},
    {% endfor %}
    {{ rowledger._sum_of_hashes(rowledger._hash(['_id_hash'] + (rowledger._bronze_columns() | list)[1:])) }} as origins,
    {{ rowledger._sum_of_hashes('_id_hash') }} as ids
from (select *, {{ rowledger._hash(['raw_row_id']) }} as _id_hash from {{ relation }}) as bronze
{{ 'where _intake > ' ~ after_intake if after_intake }}
    {% endset %}
    {% set found = rowledger._rows(sql)[0] %}
    {% set sums = {'(rows)': found.deliveries | int, 'raw_row_id': found.ids | int, '(origins)': found.origins | int} %}
    {% for name in names %}
        {% do sums.update({name: found['sum_' ~ loop.index] | int}) %}
    {% endfor %}
    {% set whole = {'row_count': sums['(rows)'], 'ids': sums.raw_row_id, 'sums': sums} %}
    {% do rowledger._check_cache(entity).fingerprints.update({'bronze_' ~ entity: whole}) if not after_intake %}
    {% do return(sums) %}
{% endmacro %}
