{#
    The command line judges a decision by those that are recorded, whether or not a build has taken them in.
    `recorded` is an entity's rows of the seed file, as JSON. From here on the macros read those as its decisions.
    Returns the rows that the warehouse lacks, and how many of its own are no longer in the file.
#}
{% macro _assume_recorded(entity, recorded) %}
    {% set built, rows = rowledger._decisions_relation(), fromjson(recorded) %}
    {% set seeded = {} %}
    {% for row in (rowledger._rows('with' ~ rowledger._decisions_step(entity) ~ 'found as (select * from decision_rows) select * from found') if built is not none else []) %}
        {% do seeded.update({rowledger._decision_key(row): true}) %}
    {% endfor %}
    {% set added, kept = [], {} %}
    {% for row in rows %}
        {% set key = rowledger._decision_key(row) %}
        {% do kept.update({key: true}) if key in seeded else added.append(row) %}
    {% endfor %}
    {% set removed = seeded | length - kept | length %}
    {% if added or removed or built is none %}
        {% do rowledger._assume(entity, rows if removed else added, instead=removed > 0) %}
    {% endif %}
    {% do return({'added': added, 'removed': removed}) %}
{% endmacro %}


{# What tells one decision from another. dbt reads the text null as no value. #}
{% macro _decision_key(row) %}
    {% set parts = [] %}
    {% for name in ['decision', 'raw_row_id', 'batch_id', 'business_day', 'reason', 'details', 'decided_at'] %}
        {% set text = (row[name] or '').strip() %}
        {% do parts.append('' if text | lower == 'null' else text) %}
    {% endfor %}
    {% do return(parts | string) %}
{% endmacro %}


{# Adds rows to an entity's decisions, or puts them `instead` of those, for this invocation. Nothing is written. #}
{% macro _assume(entity, rows, instead=false) %}
    {% set names = ['entity', 'decision', 'raw_row_id', 'batch_id', 'business_day', 'reason', 'details', 'decided_by', 'decided_at', 'note', 'format'] %}
    {% set literals, tuples, selected = {}, [], [] %}
    {% for row in rows or [{'entity': ''}] %}
        {% set cells = [] %}
        {% for name in names %}
            {% set text = row.get(name, entity if name == 'entity' else '') or '' %}
            {% do cells.append(literals[text] if text in literals else literals.setdefault(text, rowledger.literal(text))) %}
        {% endfor %}
        {% do tuples.append('(' ~ cells | join(', ') ~ ')') %}
    {% endfor %}
    {% for name in names %}
        {% do selected.append('cast(' ~ name ~ ' as string) as ' ~ name) %}
    {% endfor %}
    {% set parts, before = ['select * from (values\n' ~ tuples | join(',\n') ~ '\n) as given (' ~ names | join(', ') ~ ')'], rowledger._decisions_relation() %}
    {% if before is not none %}
        {% do parts.append('select ' ~ selected | join(', ') ~ ' from ' ~ before ~ (" where trim(entity) <> '" ~ entity ~ "'" if instead else '')) %}
    {% endif %}
    {% do rowledger._memory('assumed').update({'relation': '(' ~ parts | join('\nunion all\n') ~ ') as assumed'}) %}
    {% do rowledger._memory('decided').pop(entity, none) %}
    {% do rowledger._memory('closed_days').pop(entity, none) %}
{% endmacro %}


{#
    The deliveries that meet a condition, as the next build would route them, by raw_row_id. Each has its outcome, reason,
    failed rules, standing decision and day, and under `typed_<n>` the value of the n-th of `columns`.
#}
{% macro _foreseen(contract, condition, columns=[]) %}
    {% set staging = rowledger._relation('stg_' ~ contract.entity) %}
    {% set stored, wanted = rowledger._state(staging), rowledger._wanted_state(contract) %}
    {% set anew = stored.get('signature') != wanted.signature %}
    {% set changed = rowledger._changed_inputs(stored, wanted) %}
    {% set names = rowledger._names(['raw_row_id', '_outcome', '_reason', '_dq_failed_rules', '_decision', '_decided_reason'] + contract.value_columns) | join(', ') %}
    {% set parts = [] if anew else ['select 1 as _age, ' ~ names ~ ' from ' ~ staging ~ ' where ' ~ condition] %}
    {% if anew or changed or wanted.intake != stored.intake %}
        {% set since = none if anew else {'intake': stored.intake, 'changed': changed, 'revision': stored.revision + 1} %}
        {% do parts.append('select 0 as _age, ' ~ names ~ ' from (\n' ~ rowledger._routing_to_read(contract, since) ~ '\n) as routed' ~ (' where ' ~ condition if anew else '')) %}
    {% endif %}
    {% set sql %}
select
    raw_row_id,
    _outcome as outcome,
    _reason as reason,
    {{ rowledger._joined('_dq_failed_rules') }} as failed,
    nullif(_decision, 'undo') as standing,
    _decided_reason as decided_reason,
    {% for name in columns %}
    {{ rowledger._canonical_text(adapter.quote(name), contract.column[name].sql_type) }} as typed_{{ loop.index }},
    {% endfor %}
    cast({{ 'business_day' if contract.business_day else 'null' }} as string) as business_day
from (
    select *, row_number() over (partition by raw_row_id order by _age) as _nth from ({{ parts | join('\nunion all\n') }}) as versions
) as latest
where _nth = 1 and {{ condition }}
order by raw_row_id
    {% endset %}
    {% set found = {} %}
    {% for row in rowledger._rows(sql) %}
        {% do found.update({row.raw_row_id: row}) %}
    {% endfor %}
    {% do return(found) %}
{% endmacro %}
