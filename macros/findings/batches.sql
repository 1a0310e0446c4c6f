{#
    The rows of a finding about batches, less those that `accept --batch` has settled. Each row names its `batch_id`. A row
    that can grow, such as a source's changed rows, also has `evidence`. An accept covers only the evidence that it saw.
#}
{% macro _open_batch_rows(contract, name, rows, scope) %}
    {% set rows = rowledger._unaccepted(contract.entity, name, rows) %}
    {% if rows and rowledger._entry(name).new %}
        {% set rows = rows | rejectattr('batch_id', 'in', rowledger._spared_batches(contract, rows)) | list %}
    {% endif %}
    {% if rows and scope.days %}
        {% set of_these_days = rowledger._rows(
            'select distinct _batch_id from ' ~ rowledger._relation('stg_' ~ contract.entity) ~ ' where coalesce(' ~ rowledger._within_days(scope) ~ ', true)'
        ) %}
        {% set ids, kept = of_these_days | map(attribute='_batch_id') | list, [] %}
        {% for row in rows if row.batch_id in ids or row.earlier_batch_id in ids %}
            {% do kept.append(row) %}
        {% endfor %}
        {% set rows = kept %}
    {% endif %}
    {% do return(rows) %}
{% endmacro %}


{# Every row that `accept --batch` could settle, with the `name` of its finding. #}
{% macro _acceptable_rows(entity) %}
    {% set rows = [] %}
    {% for name in rowledger._finding_names(entity, {'levels': ['hold', 'review']}) if rowledger._entry(name).accept %}
        {% for row in rowledger._open_batch_rows(rowledger.contract(entity), name, rowledger._run_check(entity, name) or [], {}) %}
            {% do rows.append(dict(row, name=name)) %}
        {% endfor %}
    {% endfor %}
    {% do return(rows) %}
{% endmacro %}


{% macro _within_days(scope) %}
    {% do return("business_day between date '" ~ scope.days[0] ~ "' and date '" ~ scope.days[1] ~ "'" if scope.days else 'true') %}
{% endmacro %}


{% macro _unaccepted(entity, name, rows) %}
    {% set accepts, open = rowledger._batch_accepts(entity) if rows else {}, [] %}
    {% for row in rows %}
        {% set covering = [] %}
        {% for accept in accepts.get(row.batch_id, []) if name in accept.names %}
            {% do covering.append(accept) if not row.evidence or accept.evidence is none or row.evidence in accept.evidence %}
        {% endfor %}
        {% do open.append(row) if not covering %}
    {% endfor %}
    {% do return(open) %}
{% endmacro %}


{# The accepts of each batch since it was last withdrawn or undone, as {names, evidence}. One of release 0.2 names nothing. #}
{% macro _batch_accepts(entity) %}
    {% set accepts = {} %}
    {% for row in rowledger._batch_decision_rows(entity) %}
        {% set details = fromjson(row.details or '{}', {}) %}
        {% set accept = {'names': (row.reason or 'mass_removal').split(), 'evidence': details.get('evidence') if details is mapping else none} %}
        {% do accepts.update({row.batch_id: accepts.get(row.batch_id, []) + [accept] if row.decision == 'accept' else []}) %}
    {% endfor %}
    {% do return(accepts) %}
{% endmacro %}


{# The batches of these rows that an earlier release's close saw, and that have no reopened day. Gives each one's `open_lines`, by id. #}
{% macro _spared_batches(contract, rows) %}
    {% if not (rows and rowledger._decision_summary(contract.entity).periods) %}{% do return({}) %}{% endif %}
    {% set sql %}
with
{{ rowledger._decisions_step(contract.entity) }}
{{ rowledger._period_steps() }}
reopened as (
    select distinct cast(business_day as date) as reopened_day from decisions where decision = 'reopen'
)
select staged._batch_id, count(case when staged._outcome = 'accepted' and closed_days.closed_at is null then 1 end) as open_lines
from {{ rowledger._relation('stg_' ~ contract.entity) }} as staged
{{ rowledger._join_periods('staged') }}
left join reopened on staged.business_day = reopened.reopened_day
where seen_batches.by_earlier_release and staged._batch_id in ({{ rowledger.literals(rows | map(attribute='batch_id') | list) }})
group by staged._batch_id
having count(reopened.reopened_day) = 0
    {% endset %}
    {% do return(rowledger._by('_batch_id', rowledger._rows(sql))) %}
{% endmacro %}


{% macro _find_older_batches(contract, scope) %}
    {% set found = [] %}
    {% if not rowledger._has_earlier_close(contract.entity) %}{% do return(none) %}{% endif %}
    {% for name, entry in rowledger._catalogue().findings.items() if entry.new and name not in contract.allow %}
        {% set rows = rowledger._unaccepted(contract.entity, name, rowledger._run_check(contract.entity, name) or []) %}
        {% set still_open = rowledger._spared_batches(contract, rows).values() | selectattr('open_lines') | map(attribute='_batch_id') | list %}
        {% do found.extend(rows | selectattr('batch_id', 'in', still_open)) %}
    {% endfor %}
    {% do return(found or none) %}
{% endmacro %}


{#
    The rows that the loader stored for this finding in the batches that are not withdrawn, each with its batch and its
    file's name. A note comes from the newest batch alone, or a daily file would repeat it for ever.
#}
{% macro _found_by_load(entity, name) %}
    {% set batches, rows = rowledger._standing_batches(entity), [] %}
    {% set batches = (batches | sort(attribute='batch_id'))[-1:] if rowledger._entry(name).level == 'note' else batches %}
    {% for batch in batches | selectattr('notes.findings') %}
        {% for found in batch.notes.findings if found.name == name %}
            {% do rows.append(dict(found, batch_id=batch.batch_id, source_file=batch.source_file, message=batch.source_file ~ ': ' ~ found.message)) %}
        {% endfor %}
    {% endfor %}
    {% do return(rows) %}
{% endmacro %}
