{# bronze_<entity>: every delivery as text. Rows are only ever added, and each addition has the next _intake number. #}
{% macro bronze(entity, reads=[]) %}
    {% if not execute %}{% do return(rowledger._declare(entity, [], strategy='append')) %}{% endif %}
    {% do rowledger._work_in_utc() %}
    {% set contract = rowledger.contract(entity) %}
    {% set taking = rowledger._writing() %}
    {# Bronze is never corrected, so it copies nothing that was made from a held Silver. #}
    {% do rowledger._stop_entity(entity, rowledger._lineage_holds(entity, rowledger._lineage([contract.source.node]))) if taking and contract.source %}
    {% set next = rowledger._next_intake(contract, taking, rowledger._active_extracts(contract)) %}
    {% set stored = rowledger._columns_of(this) %}
    {% set new_columns = next.headers | reject('in', stored) | list if stored else [] %}
    {% do return(rowledger._planned(
        next.sql,
        write='create' if not stored else 'append' if next.offered.files or next.offered.new or new_columns else 'none',
        columns=rowledger._bronze_columns() | list + next.headers,
        new_columns=new_columns,
        cluster_by=['_intake', 'raw_row_id'],
        varied=rowledger._varied_columns(next.sql) if next.offered.files and not (stored or contract.source) else [],
        before=none if stored else {'created': invocation_id},
        intake=next.offered if taking else none,
    )) %}
{% endmacro %}


{# bronze_<entity> where `from` is a full extract. What it takes depends on which batches are withdrawn. #}
{% macro copied_extract(entity, reads=[]) %}
    {% do rowledger._declare_decisions() if not execute %}
    {% do return(rowledger.bronze(entity)) %}
{% endmacro %}
