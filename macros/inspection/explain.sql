{# What `rowledger explain` tells of one delivery, or of those with these `values`, a mapping of column to text. #}
{% macro _ask_explain(entity, raw_row_id=none, values={}) %}
    {% if entity not in rowledger._entities() %}
        {% do exceptions.raise_compiler_error('The contract of ' ~ entity ~ ' has no models yet. Run: rowledger sync, then dbt build') %}
    {% endif %}
    {% set contract, staging = rowledger.contract(entity), rowledger._relation('stg_' ~ entity) %}
    {% set found = dict(rowledger._freshness(entity), key=contract.key, ignored=contract.column | reject('in', contract.content) | list) %}
    {% if not rowledger._exists(staging) or not rowledger._exists(rowledger._relation('bronze_' ~ entity)) %}
        {% do return(found) %}
    {% endif %}
    {% set matches = rowledger._plain_rows(rowledger._deliveries_with(contract, values, found.routed)) if values else [{'raw_row_id': raw_row_id, 'matches': 1}] %}
    {% set deliveries = rowledger._stories(contract, matches | map(attribute='raw_row_id') | list) %}
    {% set ids = rowledger.literals(deliveries | map(attribute='raw_row_id') | list) %}
    {% do found.update({
        'deliveries': deliveries,
        'matches': matches[0].matches if deliveries else 0,
        'mentions': rowledger._malformed_mentions(entity, values.values() | list) if values.values() | select | list else [],
    }) %}
    {% if deliveries %}
        {% set ledger, batches = rowledger._relation('ledger_' ~ entity), rowledger.literals(deliveries | map(attribute='_batch_id') | list) %}
        {% do found.update({
            'related': rowledger._stories(contract, deliveries | map(attribute='_related_raw_row_id') | select | list),
            'followers': rowledger._plain_rows(
                'select * from (select raw_row_id, _related_raw_row_id, _reason, count(*) over (partition by _related_raw_row_id) as _all, '
                ~ 'row_number() over (partition by _related_raw_row_id order by ' ~ rowledger._arrival_order() ~ ') as _turn from ' ~ staging
                ~ ' where _related_raw_row_id in (' ~ ids ~ ')) as followers where _turn <= 10 order by _turn'
            ),
            'attempts': rowledger._plain_rows('select * from ' ~ ledger ~ ' where raw_row_id in (' ~ ids ~ ') order by _attempt') if rowledger._exists(ledger) else [],
            'decided': rowledger._plain_rows(
                'with' ~ rowledger._decisions_step(entity) ~ 'found as (select * from decisions where raw_row_id in (' ~ ids ~ ') or (raw_row_id is null and batch_id in ('
                ~ batches ~ ") and decision in ('withdraw', 'undo'))) select * from found order by instant"
            ) if rowledger._decisions_relation() is not none else [],
            'lines': rowledger._lines_fed(contract, ids) if found.routed else {},
            'unknown': rowledger._unknown_parents(contract, deliveries) if found.routed else [],
        }) %}
    {% endif %}
    {% do return(found) %}
{% endmacro %}


{# The deliveries whose typed values are those asked for, or that came with just that text. An accepted one is never cut. #}
{% macro _deliveries_with(contract, values, typed) %}
{% set columns = rowledger._fed_columns(contract) | selectattr('name', 'in', values) | list %}
{% set staging = rowledger._relation('stg_' ~ contract.entity) %}
with
{% if typed %}
asked as (
    select
        {% for column in columns %}
        {{ rowledger.literal(values[column.name]) }} as {{ adapter.quote('_raw__' ~ column.name) }},
        {% endfor %}
        cast(null as string) as _decimal_mark, cast(null as string) as _date_order, cast(null as string) as _native, cast(null as string) as _raw_text
),
{{ rowledger._typing_steps(columns, contract.settings, 'asked', 'asked_') }}
{% endif %}
matched as (
    select raw_row_id from {{ rowledger._relation('bronze_' ~ contract.entity) }} as bronze
    where _raw_text is null{% for column in columns %} and coalesce(trim({{ rowledger._as_it_came(column) }}), '') = {{ rowledger.literal(values[column.name]) }}{% endfor %}
    {% if typed %}
    union all
    select staged.raw_row_id from {{ staging }} as staged cross join asked_typed
    where true
        {% for column in columns %}
        {% set name = adapter.quote(column.name) %}
        and staged.{{ name }} {{ '= asked_typed.' ~ name if values[column.name] else 'is null' }}
        {% endfor %}
    {% endif %}
)
select raw_row_id, count(*) over () as matches
from {{ staging }}
where raw_row_id in (select raw_row_id from matched)
order by case _outcome when 'accepted' then 0 when 'quarantined' then 1 else 2 end, {{ rowledger._arrival_order() }}
limit 20
{% endmacro %}


{# These deliveries with their outcome, each column as it came (`came_<name>`) and typed (`typed_<name>`). #}
{% macro _stories(contract, ids) %}
    {% if not ids %}
        {% do return([]) %}
    {% endif %}
    {% set staging, bronze, quarantine = rowledger._relation('stg_' ~ contract.entity), rowledger._relation('bronze_' ~ contract.entity), rowledger._relation('quarantine_' ~ contract.entity) %}
    {% set wanted = ' where raw_row_id in (' ~ rowledger.literals(ids) ~ ')' %}
    {% set columns = rowledger._fed_columns(contract) %}
    {% set selected = rowledger._names(['raw_row_id', '_batch_id', '_source_file', '_line', '_arrived_at', '_outcome', '_reason', '_related_raw_row_id'], 'staged') %}
    {% do selected.extend(['bronze._raw_text', rowledger._joined('staged._dq_failed_rules') ~ ' as _failed', rowledger._joined('staged._dq_warnings') ~ ' as _warned']) %}
    {% do selected.extend(rowledger._names(['_owner', '_due_at', '_keep_until', '_status'], 'came')) if rowledger._exists(quarantine) %}
    {% for column in columns %}
        {% do selected.append(rowledger._as_it_came(column) ~ ' as ' ~ adapter.quote('came_' ~ column.name)) %}
    {% endfor %}
    {% for name in contract.value_columns if name in rowledger._columns_of(staging) %}
        {% do selected.append('staged.' ~ adapter.quote(name) ~ ' as ' ~ adapter.quote('typed_' ~ name)) %}
    {% endfor %}
    {% for header in rowledger._columns_of(bronze) | reject('in', rowledger._bronze_columns() | list + columns | sum(attribute='headers', start=[])) %}
        {% do selected.append('bronze.' ~ adapter.quote(header) ~ ' as ' ~ adapter.quote('unlisted_' ~ header)) %}
    {% endfor %}
    {% set sql %}
select {{ selected | join(', ') }}
from (select * from {{ staging }}{{ wanted }}) as staged
left join (select * from {{ bronze }}{{ wanted }}) as bronze on staged.raw_row_id = bronze.raw_row_id
{{ 'left join (select * from ' ~ quarantine ~ wanted ~ ') as came on staged.raw_row_id = came.raw_row_id' if rowledger._exists(quarantine) }}
order by staged._arrived_at, staged._batch_id, staged._line, staged.raw_row_id
    {% endset %}
    {% do return(rowledger._plain_rows(sql)) %}
{% endmacro %}


{# For each report, the lines of Gold and of its published table that these deliveries feed. #}
{% macro _lines_fed(contract, ids) %}
    {% set found = {} %}
    {% for report in contract.reports.values() %}
        {% do found.update({report.name: {'grain': report.grain}}) %}
        {% for layer in ['gold', 'published'] %}
            {% set relation = rowledger._relation(layer ~ '_' ~ report.name) %}
            {% set stored = rowledger._columns_of(relation) %}
            {% do found[report.name].update({layer: rowledger._plain_rows(
                'select staged.raw_row_id as _fed_by, summed.* from ' ~ rowledger._relation('stg_' ~ contract.entity) ~ ' as staged inner join ' ~ relation
                ~ ' as summed on ' ~ rowledger._alike(report.grain, 'staged', 'summed') ~ " where staged._outcome = 'accepted' and staged.raw_row_id in (" ~ ids ~ ')'
            ) if stored and not report.grain | reject('in', stored) | list else []}) %}
        {% endfor %}
    {% endfor %}
    {% do return(found) %}
{% endmacro %}


{# For each reference that one of these deliveries fails: the parent's deliveries with that value, and its malformed lines that mention it. #}
{% macro _unknown_parents(contract, deliveries) %}
    {% set found, asked = [], {} %}
    {% for reference in contract.references %}
        {% set parent = rowledger._relation('stg_' ~ reference.to) %}
        {% for delivery in deliveries if 'unknown_' ~ reference.column in (delivery['_failed'] or '').split() and reference.parent_column in rowledger._columns_of(parent) %}
            {% set value = delivery['typed_' ~ reference.column] %}
            {% if (reference.column, value) not in asked %}
                {% set sql %}
select parent.raw_row_id, parent._source_file, parent._line, parent._outcome, parent._reason, parent._decision, parent._decided_by, parent._decided_note
from {{ parent }} as parent
inner join {{ rowledger._relation('stg_' ~ contract.entity) }} as child on parent.{{ adapter.quote(reference.parent_column) }} = child.{{ adapter.quote(reference.column) }}
where child.raw_row_id = {{ rowledger.literal(delivery.raw_row_id) }}
order by case parent._outcome when 'accepted' then 0 when 'quarantined' then 1 else 2 end, parent._arrived_at desc, parent.raw_row_id
limit 5
                {% endset %}
                {% set texts = [value | string, (delivery['came_' ~ reference.column] or '') | trim] | select | unique | list %}
                {% do asked.update({(reference.column, value): {'deliveries': rowledger._plain_rows(sql), 'mentions': rowledger._malformed_mentions(reference.to, texts, ' or ')}}) %}
            {% endif %}
            {% do found.append(dict(asked[(reference.column, value)], raw_row_id=delivery.raw_row_id, reference=reference, value=value)) %}
        {% endfor %}
    {% endfor %}
    {% do return(found) %}
{% endmacro %}


{# Malformed lines that hold these texts as whole words (1025 is not in 10250). Keys tend to lead a line, so early mentions come first. #}
{% macro _malformed_mentions(entity, texts, joiner=' and ') %}
    {% set quarantine, places = rowledger._relation('quarantine_' ~ entity), [] %}
    {% if not rowledger._exists(quarantine) %}
        {% do return([]) %}
    {% endif %}
    {% set spaced = "(' ' || translate(%s, ',;|:{}\"' || chr(9) || chr(10) || chr(13), '          ') || ' ')" %}
    {% for text in texts if text %}
        {% do places.append('instr(' ~ spaced | format('came._raw_text') ~ ', ' ~ spaced | format(rowledger.literal(text)) ~ ')') %}
    {% endfor %}
    {% do return(rowledger._plain_rows(
        'select raw_row_id, _source_file, _line, substr(_raw_text, 1, 2000) as _raw_text, count(*) over () as _all from ' ~ quarantine
        ~ " as came where _reason = 'malformed_row' and (" ~ places | join(' > 0' ~ joiner) ~ ' > 0) order by ' ~ places | join(' + ') ~ ', ' ~ rowledger._arrival_order() ~ ' limit 5'
    )) %}
{% endmacro %}
