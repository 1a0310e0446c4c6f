{# The node that holds the decisions: the seed, or what the variable rowledger_decisions points at. #}
{% macro _decisions_node() %}
    {% do return(rowledger._pointed_node('dbt_project.yml: vars.rowledger_decisions', var('rowledger_decisions', "ref('rowledger_decisions')"))) %}
{% endmacro %}


{% macro _declare_decisions() %}
    {% set pointer = rowledger._read_pointer('dbt_project.yml: vars.rowledger_decisions', var('rowledger_decisions', "ref('rowledger_decisions')")) %}
    {% do ref(*pointer.names, v=pointer.version) if pointer.kind == 'ref' else source(*pointer.names) %}
{% endmacro %}


{# The relation of decisions, or none if the seed has no row or was never loaded. #}
{% macro _decisions_relation() %}
    {% set node = rowledger._decisions_node() %}
    {% set relation = rowledger._relation(node) %}
    {% if rowledger._node_cache('assumed').get('relation') %}
        {% do return(rowledger._node_cache('assumed').relation) %}
    {% elif rowledger._holds_no_decision(node) and not (flags.WHICH == 'build' and node.unique_id in selected_resources) %}
        {# A build that loads the seed reads its table all the same: a decision may have come since dbt parsed. #}
        {% do return(none) %}
    {% endif %}
    {% do return(relation if node.resource_type == 'source' or rowledger._exists(relation) else none) %}
{% endmacro %}


{# The files of decisions that the warehouse does not hold as they are on disk: a seed that is not loaded, or a model that is not built. #}
{% macro _unloaded_decisions() %}
    {% set node = rowledger._decisions_node() %}
    {% if rowledger._holds_no_decision(node) or rowledger._node_cache('assumed').get('assuming') %}{% do return([]) %}{% endif %}
    {% do return(rowledger._unloaded_seeds(node) or ([node.original_file_path] if rowledger._decisions_relation() is none else [])) %}
{% endmacro %}


{% macro _decision_columns() %}
    {% do return(['decision', 'raw_row_id', 'batch_id', 'business_day', 'reason', 'details', 'decided_by', 'decided_at', 'note', 'format']) %}
{% endmacro %}


{# The rows of a `select` over the steps of `_decisions_step`. #}
{% macro _ask_decisions(subject, select) %}
    {% do return(rowledger._rows_after(rowledger._decisions_step(subject), select)) %}
{% endmacro %}


{# The CTE `decisions`: one entity's rows, up to the cutoff. #}
{% macro _decisions_step(entity, prefix='') %}
{% set cutoff, relation = rowledger._cutoff(), rowledger._decisions_relation() %}
-- What people have decided about {{ entity }}.
{{ prefix }}decision_rows as (
    select
        {% for name in rowledger._decision_columns() %}
        nullif(trim(cast({{ 'null' if relation is none else name }} as string)), '') as {{ name }}{{ ',' if not loop.last }}
        {% endfor %}
    {% if relation is none %}
    where false
    {% else %}
    from {{ relation }}
    where trim(entity) = '{{ entity }}'
    {% endif %}
),
-- Each with its time, and the version of its format.
{{ prefix }}timed_decisions as (
    select
        *,
        split_part(coalesce(format, '1'), ' ', 1) as format_version,
        {{ rowledger._instant('decided_at') | indent(4) }} as instant
    from {{ prefix }}decision_rows
),
-- Those that count: that apply in this target, and need no approval or have it{{ ', up to the cutoff' if cutoff }}.
{{ prefix }}decisions as (
    select * from {{ prefix }}timed_decisions
    where {{ rowledger._is_approved(entity) }} and {{ rowledger._applies_here(entity) }}
        {{- ' and (instant is null or instant <= ' ~ rowledger._instant_literal(cutoff) ~ ')' if cutoff }}
),
{% endmacro %}


{#
    What kinds of decision an entity has, each as a digest of its rows, or '' for none:
    on `deliveries`, on whole `batches`, and on `periods`. While Bronze is empty there is nothing to apply them to.
#}
{% macro _decision_summary(entity) %}
    {% set cache = rowledger._decision_cache('decided') %}
    {% if entity not in cache %}
        {% set kinds = {'deliveries': '', 'batches': '', 'periods': ''} %}
        {% if rowledger._decisions_relation() is not none %}
            {% set sql %}
with
{{ rowledger._decisions_step(entity) }}
sorted as (
    select distinct
        case
            when decision in ('close', 'reopen', 'saw', 'seal', 'adjust') then 'periods'
            when raw_row_id is null then 'batches'
            else 'deliveries'
        end as kind,
        decision,
        {{ rowledger._hash(rowledger._decision_columns()) }} as row_hash
    from decisions
)
select kind, bool_or(decision = 'withdraw') as withdraws, {{ rowledger._sum_of_hashes('row_hash') }} as digest from sorted group by kind
            {% endset %}
            {% for row in rowledger._rows(sql) %}
                {% do kinds.update({row.kind: row.digest}) if rowledger._last_intake(entity) %}
                {% do rowledger._decision_cache('withdrawing').update({entity: row.withdraws}) if row.kind == 'deliveries' %}
            {% endfor %}
        {% endif %}
        {% do cache.update({entity: kinds}) %}
    {% endif %}
    {% do return(cache[entity]) %}
{% endmacro %}


{# Whether there is any decision on a delivery or a batch, so that `_standing_steps` are needed. #}
{% macro _has_line_or_batch_decisions(entity) %}
    {% do return(rowledger._decision_summary(entity).deliveries or rowledger._decision_summary(entity).batches) %}
{% endmacro %}


{# Whether any delivery was ever withdrawn by its id. #}
{% macro _has_withdrawn_lines(entity) %}
    {% do return(rowledger._decision_summary(entity).deliveries and rowledger._decision_cache('withdrawing')[entity]) %}
{% endmacro %}


{# After `decisions`: `decided`, the standing decision on each delivery with every repair since its last undo, and `decided_batches`.
   Given the `contract` of a full extract, repeats share their decisions. #}
{% macro _standing_steps(entity, columns, prefix='', contract=none, after_intake=0) %}
{% set sharing = contract and contract.full_extract and rowledger._decision_summary(contract.entity).deliveries %}
-- The batches that are withdrawn.
{{ prefix }}decided_batches as (
    select batch_id, max_by(decided_by, instant) as decided_by, max_by(note, instant) as note, max(instant) as instant
    from {{ prefix }}decisions
    where raw_row_id is null and decision in ('withdraw', 'accept', 'undo')
    group by batch_id
    having max_by(decision, instant) = 'withdraw'
),
{{ rowledger._sharing_steps(contract, columns, after_intake) if sharing }}
-- The decisions on single deliveries, each with the time of that delivery's last undo.
{{ prefix }}delivery_decisions as (
    select *, max(case when decision = 'undo' then instant end) over (partition by raw_row_id) as undone_at
    from {{ 'shared_' if sharing else prefix }}decisions
    where raw_row_id is not null
),
-- What stands on each delivery: the latest decision, and every repair since the last undo.
{{ prefix }}decided as (
    select
        raw_row_id,
        max_by(decision, instant) as decision,
        nullif({{ rowledger._with_present_names("max_by(coalesce(reason, ''), instant)", columns) }}, '') as reason,
        max_by(decided_by, instant) as decided_by,
        max_by(note, instant) as note,
        max(instant) as instant,
        {% for column in columns if rowledger._is_repaired(entity, column) %}
        {% set text = rowledger._repaired_text(column) %}
        max_by({{ text }}, instant) filter (where decision = 'repair' and {{ text }} is not null) as {{ adapter.quote('_repair__' ~ column.name) }},
        {% endfor %}
        bool_or(decision = 'repair') as repaired,
        bool_or(reason is not null or decision in ('waive', 'accept')) as settles_repeats
    from {{ prefix }}delivery_decisions
    where undone_at is null or instant >= undone_at
    group by raw_row_id
),
{% endmacro %}


{# Whether any repair names a column. Only those columns enter the SQL of repairs, which keeps that of a wide table small. #}
{% macro _is_repaired(entity, column) %}
    {% do return(([column.name] + column.former_names) | select('in', rowledger._repaired_names(entity)) | list != []) %}
{% endmacro %}


{% macro _repaired_names(entity) %}
    {% set known = rowledger._decision_cache('repaired') %}
    {% if entity not in known %}
        {% set named = 'select ' ~ rowledger._dialect('unnest', rowledger._dialect('json_keys', 'details'))
            ~ " as repaired from decision_rows where decision = 'repair'" %}
        {% set rows = rowledger._ask_decisions(entity, 'select distinct repaired from (' ~ named ~ ') as named') %}
        {% do known.update({entity: dict.fromkeys(rows | map(attribute='repaired'))}) %}
    {% endif %}
    {% do return(known[entity]) %}
{% endmacro %}


{# The text that a repair gives a column, under its name or one that is now its alias. #}
{% macro _repaired_text(column) %}
    {% set texts = [] %}
    {% for name in [column.name] + column.former_names %}
        {% do texts.append(rowledger._dialect('json_text', 'details', name)) %}
    {% endfor %}
    {% do return('coalesce(' ~ texts | join(', ') ~ ')' if column.former_names else texts[0]) %}
{% endmacro %}


{# The reasons that an accept overruled, as they are called since their columns were renamed. #}
{% macro _with_present_names(reasons, columns) %}
    {% set sql = namespace(text=reasons) %}
    {% for column in columns if column.former_names %}
        {% set former = '(^| )(missing|out_of_range|unexpected|unknown)_(?:' ~ column.former_names | join('|') ~ ')( |$)' %}
        {% set sql.text = rowledger._replaced("replace(" ~ sql.text ~ ", ' ', '  ')", former, '$1$2_' ~ column.name ~ '$3') %}
        {% set sql.text = 'replace(' ~ sql.text ~ ", '  ', ' ')" %}
    {% endfor %}
    {% do return(sql.text) %}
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
        {% do return({'_decision': text, '_decided_reason': text, '_decided_by': text, '_decided_note': text,
            '_decided_at': rowledger._instant_literal(none)}) %}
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
