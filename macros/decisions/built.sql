{#
    rowledger_built_decisions keeps each decision that has had effect in this target, with the build that first took it.
    Rows are only ever added. The decision `forget` drops one from the comparison, by its time (`of`) and that build's
    `run_id`. If it is put back in the file, a new build records it again, and a second loss is noticed too.
#}
{% macro _built_decision_columns() %}
    {% do return(dict(dict.fromkeys(['entity'] + rowledger._decision_columns() + ['run_id'], 'string'), _format='int')) %}
{% endmacro %}


{# What tells one decision from another. Its note may be reworded. #}
{% macro _decision_id() %}
    {% do return(rowledger._digest(rowledger._decision_columns() | reject('in', ['note', 'format']) | list)) %}
{% endmacro %}


{# Ends in `built_rows`: the built decisions on a `subject`, the entity or one of its matches, that are not forgotten. #}
{% macro _built_decision_steps(entity, subject) %}
{% set built = rowledger._relation('rowledger_built_decisions') %}
{{ rowledger._decisions_step(entity, 'owners_') }}
forgotten as (
    select distinct
        {{ rowledger._dialect('json_text', 'details', 'of') }} as forgotten_at,
        {{ rowledger._dialect('json_text', 'details', 'run_id') }} as forgotten_run
    from (
        select details from owners_decisions where decision = 'forget'
        union all
        select details from {{ built }} where entity = '{{ entity }}' and decision = 'forget'
    ) as forgets
),

built_rows as (
    select built.*, {{ rowledger._decision_id() }} as decision_id
    from {{ built }} as built
    left join forgotten on decided_at = forgotten_at and run_id = forgotten_run
    where entity = '{{ subject }}' and forgotten_at is null
),
{% endmacro %}


{# Adds a subject's decisions that are new, with their approvals. `sides` are the entities whose lines they may name. #}
{% macro _record_built_decisions(entity, subject, sides) %}
    {% set approved = rowledger.literals([''] + rowledger._approved_requests(subject)) %}
    {% set names, bronzes = rowledger._decision_columns() | join(', '), rowledger._map(rowledger._relation, rowledger._each('bronze_{0}', sides)) %}
    {% set steps %}
{{ rowledger._decisions_step(subject) }}
effective as (
    select {{ names }} from decisions
    union all
    select {{ names }} from decision_rows
    where decision in ('request', 'approve') and coalesce({{ rowledger._dialect('json_text', 'details', 'of') }}, decided_at) in ({{ approved }})
),
    {% endset %}
    {% set is_here %}
(
    raw_row_id in ({{ rowledger._each('select raw_row_id from {0}', bronzes | map('string')) | join(' union all ') }})
    or (raw_row_id is null and (batch_id is null or decision = 'saw' or batch_id in ({{ rowledger.literals([''] + rowledger._taken_batches(entity)) }})))
)
    {% endset %}
    {% set is_new = rowledger._decision_id() ~ ' not in (select decision_id from built_rows)' %}
    {% set times = rowledger._rows_after(
        steps ~ rowledger._built_decision_steps(entity, subject),
        'select distinct decided_at from (select * from effective where ' ~ is_new ~ ') as unknown where ' ~ is_here,
    ) | map(attribute='decided_at') | list %}
    {# The insert does not read its own table: on Delta it would then fail beside another entity's. #}
    {% do rowledger._insert_built_decisions(
        'with' ~ steps ~ "chosen as (select distinct '" ~ subject ~ "' as entity, " ~ names ~ ' from effective'
        ~ ' where decided_at in (' ~ rowledger.literals(times) ~ ') and ' ~ is_here ~ ')', 'chosen',
    ) if times %}
{% endmacro %}


{# A warehouse of an earlier release has built the decisions that its seed's table holds. #}
{% macro _record_earlier_decisions() %}
    {% set relation = rowledger._relation(rowledger._decisions_node()) %}
    {% if not rowledger._exists(relation) or rowledger._is_deferred(relation) %}{% do return(none) %}{% endif %}
    {% if not rowledger._rows('select 1 as one from ' ~ rowledger._relation('rowledger_runs') ~ ' limit 1') %}{% do return(none) %}{% endif %}
    {% set texts = rowledger._each("nullif(trim(cast({0} as string)), '') as {0}", ['entity'] + rowledger._decision_columns()) %}
    {% set earlier = 'select ' ~ texts | join(', ') ~ ' from ' ~ relation ~ ' where decided_at is not null' %}
    {% do rowledger._insert_built_decisions('with earlier as (' ~ earlier ~ ')', 'earlier') %}
{% endmacro %}


{% macro _insert_built_decisions(steps, last) %}
    {% do adapter.execute(rowledger._tidy(
        'insert into ' ~ rowledger._relation('rowledger_built_decisions') ~ '\n' ~ steps ~ "\nselect *, '" ~ invocation_id ~ "' as run_id, "
        ~ rowledger._format() ~ ' as _format from ' ~ last
    )) %}
{% endmacro %}


{# The rows that this target has built for an entity and its matches, and that the decisions no longer have, in order. #}
{% macro _lost_decisions(contract) %}
    {% set built, lost = rowledger._relation('rowledger_built_decisions'), [] %}
    {% set decided = rowledger._rows('select distinct entity from ' ~ built) | map(attribute='entity') | list if rowledger._exists(built) else [] %}
    {% for subject in rowledger._subjects(contract) if subject in decided %}
        {% do lost.extend(rowledger._rows_after(
            rowledger._decisions_step(subject) ~ rowledger._built_decision_steps(contract.entity, subject),
            "select * from built_rows where decision <> 'forget' and decision_id not in (select " ~ rowledger._decision_id() ~ ' from decision_rows)'
            ~ ' order by decided_at, decision, raw_row_id, business_day, batch_id',
        )) %}
    {% endfor %}
    {% do return(lost) %}
{% endmacro %}
