{# The node that holds the decisions: the seed, or what the variable rowledger_decisions points at. #}
{% macro _decisions_node() %}
    {% set place = {'file': 'dbt_project.yml', 'path': ['vars', 'rowledger_decisions']} %}
    {% do return(rowledger._pointed_node(place, var('rowledger_decisions', "ref('rowledger_decisions')"))) %}
{% endmacro %}


{% macro _declare_decisions() %}
    {% set place = {'file': 'dbt_project.yml', 'path': ['vars', 'rowledger_decisions']} %}
    {% set pointer = rowledger._read_pointer(place, var('rowledger_decisions', "ref('rowledger_decisions')")) %}
    {% do ref(*pointer.names) if pointer.kind == 'ref' else source(*pointer.names) %}
{% endmacro %}


{# The relation of decisions, or none if the seed has no row. A seed with rows that was never loaded stops the build. #}
{% macro _decisions_relation() %}
    {% set node = rowledger._decisions_node() %}
    {% set relation = rowledger._relation(node) %}
    {% if rowledger._memory('assumed') %}
        {% do return(rowledger._memory('assumed').relation) %}
    {% elif node.resource_type == 'seed' and node.checksum.checksum == node.config.meta.get('rowledger_checksum_when_empty') %}
        {% do return(none) %}
    {% elif node.resource_type == 'source' or rowledger._exists(relation) %}
        {% do return(relation) %}
    {% elif rowledger._building() %}
        {% do exceptions.raise_compiler_error(node.original_file_path ~ ' holds decisions that are not in the warehouse yet. Run: dbt build') %}
    {% endif %}
    {% do return(none) %}
{% endmacro %}


{# The CTE `decisions`: one entity's rows, up to the cutoff. #}
{% macro _decisions_step(entity, prefix='') %}
{% set cutoff = rowledger._cutoff() %}
{{ prefix }}decision_rows as (
    select
        {% for name in ['decision', 'raw_row_id', 'batch_id', 'business_day', 'reason', 'details', 'decided_by', 'decided_at', 'note', 'format'] %}
        nullif(trim(cast({{ name }} as string)), '') as {{ name }}{{ ',' if not loop.last }}
        {% endfor %}
    from {{ rowledger._decisions_relation() }}
    where trim(entity) = '{{ entity }}'
),
{{ prefix }}timed_decisions as (
    select
        *,
        {{ rowledger._instant('decided_at') | indent(4) }} as instant
    from {{ prefix }}decision_rows
),
{{ prefix }}decisions as (
    select * from {{ prefix }}timed_decisions{{ ' where instant is null or instant <= ' ~ rowledger._instant_literal(cutoff) if cutoff }}
),
{% endmacro %}


{#
    What kinds of decision an entity has, each as a digest of its rows, or '' for none:
    on `deliveries`, on whole `batches`, and on `periods`. While Bronze is empty there is nothing to apply them to.
#}
{% macro _decided(entity) %}
    {% set memory = rowledger._memory('decided') %}
    {% if entity not in memory %}
        {% set kinds = {'deliveries': '', 'batches': '', 'periods': ''} %}
        {% if rowledger._decisions_relation() is not none %}
            {% set sql %}
with
{{ rowledger._decisions_step(entity) }}
sorted as (
    select
        case
            when decision in ('close', 'reopen', 'saw') then 'periods'
            when raw_row_id is null then 'batches'
            else 'deliveries'
        end as kind,
        {{ rowledger._hash(['decision', 'raw_row_id', 'batch_id', 'business_day', 'reason', 'details', 'decided_by', 'decided_at', 'note', 'format']) }} as row_hash
    from decisions
)
select kind, {{ rowledger._sum_of_hashes('row_hash') }} as digest from sorted group by kind
            {% endset %}
            {% for row in rowledger._rows(sql) %}
                {% if rowledger._last_intake(entity) %}
                    {% do kinds.update({row.kind: row.digest}) %}
                {% elif loop.first %}
                    {% do rowledger._notice(entity, 'decisions_wait', 'there are decisions but no deliveries. Is the landing folder missing?') %}
                {% endif %}
            {% endfor %}
        {% endif %}
        {% do memory.update({entity: kinds}) %}
    {% endif %}
    {% do return(memory[entity]) %}
{% endmacro %}


{# After `decisions`: `decided`, the standing decision on each delivery with every repair since its last undo, and `decided_batches`. #}
{% macro _standing_steps(columns, prefix='') %}
{{ prefix }}delivery_decisions as (
    select *, max(case when decision = 'undo' then instant end) over (partition by raw_row_id) as undone_at
    from {{ prefix }}decisions
    where raw_row_id is not null
),
{{ prefix }}decided as (
    select
        raw_row_id,
        max_by(decision, instant) as decision,
        nullif(max_by(coalesce(reason, ''), instant), '') as reason,
        max_by(decided_by, instant) as decided_by,
        max_by(note, instant) as note,
        max(instant) as instant,
        {% for column in columns %}
        {% set text = rowledger._json_text('details', column.name) %}
        max_by({{ text }}, instant) filter (where decision = 'repair' and {{ text }} is not null) as {{ adapter.quote('_repair__' ~ column.name) }},
        {% endfor %}
        bool_or(decision = 'repair') as repaired,
        bool_or(reason is not null or decision in ('waive', 'accept')) as settles_repeats
    from {{ prefix }}delivery_decisions
    where undone_at is null or instant >= undone_at
    group by raw_row_id
),
{{ prefix }}decided_batches as (
    select batch_id, max_by(decided_by, instant) as decided_by, max_by(note, instant) as note, max(instant) as instant
    from {{ prefix }}decisions
    where raw_row_id is null and decision in ('withdraw', 'undo')
    group by batch_id
    having max_by(decision, instant) = 'withdraw'
),
{% endmacro %}


{# Joins both to a table of deliveries. The withdrawal of a batch holds unless one of its deliveries was decided later. #}
{% macro _join_standing(table, prefix='') %}
    left join {{ prefix }}decided as decided on {{ table }}.raw_row_id = decided.raw_row_id
    left join {{ prefix }}decided_batches as withdrawal on {{ table }}._batch_id = withdrawal.batch_id
{% endmacro %}


{# The columns that say what was decided of a delivery, over those joins. #}
{% macro _standing_columns(joined) %}
    {% if not joined %}
        {% set text = 'cast(null as string)' %}
        {% do return({'_decision': text, '_decided_reason': text, '_decided_by': text, '_decided_note': text, '_decided_at': rowledger._instant_literal(none)}) %}
    {% endif %}
    {% set withdrawn = 'case when withdrawal.instant >= coalesce(decided.instant, withdrawal.instant) then ' %}
    {% do return({
        '_decision': withdrawn ~ "'withdraw' else decided.decision end",
        '_decided_reason': withdrawn ~ 'null else decided.reason end',
        '_decided_by': withdrawn ~ 'withdrawal.decided_by else decided.decided_by end',
        '_decided_note': withdrawn ~ 'withdrawal.note else decided.note end',
        '_decided_at': 'greatest(withdrawal.instant, decided.instant)',
    }) %}
{% endmacro %}


{% macro _withdrawn_batches(entity) %}
    {% set sql = 'with' ~ rowledger._decisions_step(entity) ~ rowledger._standing_steps([]) ~ 'found as (select batch_id from decided_batches) select * from found' %}
    {% do return(rowledger._rows(sql) | map(attribute='batch_id') | list) %}
{% endmacro %}


{#
    After `decisions`: `closed_days`, and `seen_batches`. A close names only the batches that no close before it saw,
    so a batch is seen by every close from its `seen_at` on.
#}
{% macro _period_steps() %}
closed_days as (
    select cast(business_day as date) as business_day, max(instant) as closed_at, max_by(details, instant) as figures
    from decisions
    where decision in ('close', 'reopen')
    group by cast(business_day as date)
    having max_by(decision, instant) = 'close'
),
seen_batches as (
    select batch_id, min(instant) as seen_at from decisions where decision = 'saw' group by batch_id
),
{% endmacro %}
