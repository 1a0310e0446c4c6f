{# An entity's last recorded build, and all that has happened since and would make its verdict stale. #}
{% macro _freshness(entity) %}
    {% set contract, runs = rowledger.contract(entity), rowledger._relation('rowledger_runs') %}
    {% set run = (rowledger._plain_rows(
        'select run_id, verdict, deliveries, accepted, quarantined, excluded, batch_count, contract_hash, finished_at, case when cutoff <> started_at then cutoff end as cutoff from '
        ~ runs ~ " where entity = '" ~ entity ~ "' order by finished_at desc limit 1"
    ) if rowledger._exists(runs) else []) | first | default(none) %}
    {% set behind = rowledger._tables_behind(entity) if run else [] %}
    {% do return({
        'run': run,
        'time_zone': contract.time_zone,
        'behind': behind,
        'routed': run is not none and rowledger._state(rowledger._relation('stg_' ~ entity)).get('signature') == rowledger._signature(contract),
        'contract_changed': run is not none and run.contract_hash != contract.hash,
        'written_since': run is not none and rowledger._written_since(entity, run.finished_at),
        'landed': rowledger._batches_waiting(entity),
        'uncopied': rowledger._rows_waiting(contract) if run else 0,
        'decisions': rowledger._seeded_decisions(entity),
        'parents': (rowledger._silver_ancestors(entity) + contract.bronze_parents) | unique | reject('eq', entity) | list,
    }) %}
{% endmacro %}


{# Whether a build has written the entity's tables since, and reached no verdict. #}
{% macro _written_since(entity, finished_at) %}
    {% set progress, subjects = rowledger._relation('rowledger_progress'), [] %}
    {% for node in rowledger._index().entities[entity] if not node.name.startswith('published_') %}
        {% do subjects.append(node.alias) %}
    {% endfor %}
    {% do return(rowledger._exists(progress) and rowledger._rows(
        'select step from ' ~ progress ~ ' where subject in (' ~ rowledger.literals(subjects) ~ ') and written_at > '
        ~ rowledger._instant(rowledger.literal(finished_at)) ~ ' limit 1'
    ) | length > 0) %}
{% endmacro %}


{# The ids of the landed batches that Bronze does not hold. One with no delivery never enters it, and is left out. #}
{% macro _batches_waiting(entity) %}
    {% set files = rowledger._landed_files(entity) | selectattr('batch_id') | list %}
    {% set new = files | rejectattr('batch_id', 'in', dict.fromkeys(rowledger._batch_ids(entity))) | list if files else [] %}
    {% set altered = rowledger._altered(new) %}
    {% set sound = new | reject('in', altered) | list %}
    {% set filled = rowledger._rows('select distinct _batch_id as batch_id from ' ~ rowledger._read_landed(sound)) if sound else [] %}
    {% do return((filled + altered) | map(attribute='batch_id') | sort) %}
{% endmacro %}


{# How many rows of the contract's `from` Bronze has not copied. #}
{% macro _rows_waiting(contract) %}
    {% set bronze = rowledger._relation('bronze_' ~ contract.entity) %}
    {% if not (contract.source and rowledger._exists(bronze) and rowledger._exists(rowledger._relation(contract.source.node))) %}
        {% do return(0) %}
    {% endif %}
    {% set sql %}
with
{{ rowledger._source_steps(rowledger._source_intake(contract, check=false)) }}
uncopied as (
    select raw_row_id from identified as _offered where not exists (select 1 from {{ bronze }} as bronze where bronze.raw_row_id = _offered.raw_row_id)
)
select count(*) as row_count from uncopied
    {% endset %}
    {% do return(rowledger._rows(sql)[0].row_count | int) %}
{% endmacro %}


{# The count and a checksum of the entity's decisions in the warehouse. inspection/freshness.py works out the same from the seed. #}
{% macro _seeded_decisions(entity) %}
    {% if rowledger._decisions_relation() is none %}
        {% do return({'row_count': 0, 'checksum': 0}) %}
    {% endif %}
    {% set digest = rowledger._digest(['decision', 'raw_row_id', 'batch_id', 'business_day', 'reason', 'details', 'decided_at']) %}
    {% set sql %}
with
{{ rowledger._decisions_step(entity) }}
digested as (
    select {{ rowledger._from_hex('substr(' ~ digest ~ ', 1, 8)') }} as digest from decision_rows
)
select count(*) as row_count, cast(coalesce(sum(digest), 0) as bigint) as checksum from digested
    {% endset %}
    {% do return(rowledger._plain_rows(sql)[0]) %}
{% endmacro %}
