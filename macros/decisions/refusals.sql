{# Stops at decisions that name nothing or cannot apply, however they came into the seed. Nothing is routed until they are mended. #}
{% macro _refuse_bad_decisions(contract) %}
    {% set refused = rowledger._rows(rowledger._refusals(contract) ~ ' order by decided_at, subject limit 20') %}
    {% if refused %}
        {% set lines = [] %}
        {% for row in refused %}
            {% do lines.append('  ' ~ rowledger._printable(row.decision ~ ' ' ~ contract.entity ~ ' ' ~ row.subject ~ ', decided at ' ~ row.decided_at ~ ': ' ~ row.problem)) %}
        {% endfor %}
        {% do exceptions.raise_compiler_error(
            rowledger._decisions_node().original_file_path ~ ': these decisions are refused. Mend or remove their rows.\n' ~ lines | join('\n')
        ) %}
    {% endif %}
{% endmacro %}


{# A decision under a misspelt entity would be passed over in silence, and any entity may be the one that was meant. #}
{% macro _refuse_strangers() %}
    {% set memory, relation = rowledger._memory('strangers'), rowledger._decisions_relation() %}
    {% if 'found' not in memory %}
        {% do memory.update({'found': [] if relation is none else rowledger._rows(
            "select distinct coalesce(trim(entity), '') as entity from " ~ relation
            ~ ' where coalesce(entity, decision, raw_row_id) is not null'
        ) | map(attribute='entity') | reject('in', rowledger._entities()) | list}) %}
    {% endif %}
    {% for name in memory.found %}
        {% do exceptions.raise_compiler_error(rowledger._printable(
            rowledger._decisions_node().original_file_path ~ ": a decision names the entity '" ~ name ~ "', which has no contract. "
            ~ rowledger._nearest(name, rowledger._entities()) ~ ' Mend or remove its rows.'
        )) %}
    {% endfor %}
{% endmacro %}


{# A query for each refused decision and its `problem`. #}
{% macro _refusals(contract) %}
{% set entity = contract.entity %}
{% set bronze, staging, ledger = rowledger._relation('bronze_' ~ entity), rowledger._relation('stg_' ~ entity), rowledger._relation('ledger_' ~ entity) %}
{% set has_history = '_decided_at' in rowledger._columns_of(staging) and rowledger._exists(ledger) %}
{% set repaired = [] %}
{% for column in contract.columns %}
    {% do repaired.append('cast(' ~ rowledger._json_text('details', column.name) ~ ' is not null as int)') %}
{% endfor %}
with
{{ rowledger._decisions_step(entity) }}
named_deliveries as (
    select distinct raw_row_id from {{ bronze }} where raw_row_id in (select raw_row_id from decisions)
),
named_batches as (
    select distinct _batch_id from {{ bronze }} where _batch_id in (select batch_id from decisions where decision <> 'saw')
),
{% if has_history %}
never_quarantined as (
    select raw_row_id, _outcome, _reason
    from {{ staging }}
    where
        raw_row_id in (select raw_row_id from decisions)
        and _decision is null
        and _outcome <> 'quarantined'
        and raw_row_id not in (select raw_row_id from {{ ledger }} where _outcome = 'quarantined' or _decision is not null)
),
{% endif %}
judged as (
    select
        coalesce(decision, '(no decision)') as decision,
        coalesce(made.raw_row_id, batch_id, business_day, '(nothing)') as subject,
        coalesce(decided_at, '(no time)') as decided_at,
        case
            when coalesce(try_cast(coalesce(format, '1') as int) > {{ rowledger._format() }}, true)
                then 'its format is not one that this version of rowledger reads'
            when coalesce(decision, '') not in ('repair', 'waive', 'accept', 'withdraw', 'undo', 'close', 'reopen', 'saw')
                then 'the decision must be repair, waive, accept, withdraw, undo, close or reopen'
            when instant is null then 'decided_at must be an instant, such as 2025-10-28T06:00:00Z'
            when decided_by is null then 'decided_by must say who decided'
            when note is null then 'the note must say why'
            when decision in ('close', 'reopen', 'saw') and made.raw_row_id is not null then 'this is no decision on one delivery: leave raw_row_id empty'
            {% if not contract.business_day %}
            when decision in ('close', 'reopen', 'saw') then 'the contract has no business_day, so it has no periods'
            {% endif %}
            when decision in ('close', 'reopen') and (business_day not like '____-__-__' or try_cast(business_day as date) is null)
                then 'business_day must be a date, such as 2025-10-27'
            when decision = 'close' and coalesce({{ rowledger._json_key_count('details') }}, 0) = 0
                then 'it lacks the figures of the day, which rowledger close records'
            when decision in ('repair', 'waive', 'accept') and made.raw_row_id is null then 'it needs a raw_row_id'
            when made.raw_row_id is not null and named_deliveries.raw_row_id is null then 'no delivery has that raw_row_id'
            when decision in ('withdraw', 'undo') and made.raw_row_id is null and named_batches._batch_id is null
                then 'it names no delivery and no batch that Bronze holds'
            when
                min(coalesce(decision, '') || coalesce(details, '') || coalesce(reason, '')) over same_moment
                <> max(coalesce(decision, '') || coalesce(details, '') || coalesce(reason, '')) over same_moment
                then 'another decision on it has the same decided_at, so neither is the later'
            when decision = 'repair' and coalesce({{ rowledger._json_key_count('details') }}, 0) <> greatest(1, {{ repaired | join(' + ') }})
                or decision = 'repair' and {{ repaired | join(' + ') }} = 0
                then {{ rowledger.literal('details must be a JSON object of texts for the columns ' ~ contract.column | join(', ')) }}
            {% for name in rowledger._unacceptable(contract) %}
            when decision = 'accept' and instr(' ' || reason || ' ', ' {{ name }} ') > 0 then '{{ name }} cannot be accepted: repair or waive it'
            {% endfor %}
            {% if has_history %}
            when
                decision in ('waive', 'accept') and never_quarantined.raw_row_id is not null
                and not (decision = 'accept' and coalesce(never_quarantined._reason, '') = 'superseded')
                then 'the delivery is ' || never_quarantined._outcome || ', not quarantined'
            {% endif %}
        end as problem
    from decisions as made
    left join named_deliveries on made.raw_row_id = named_deliveries.raw_row_id
    left join named_batches on made.batch_id = named_batches._batch_id
    {% if has_history %}
    left join never_quarantined on made.raw_row_id = never_quarantined.raw_row_id
    {% endif %}
    window same_moment as (partition by made.raw_row_id, batch_id, business_day, instant)
)
select * from judged where problem is not null
{% endmacro %}


{# The reasons that no decision can overrule: without these a record has no identity, no day or no value. #}
{% macro _unacceptable(contract) %}
    {% set names = ['malformed_row'] %}
    {% for column in contract.columns %}
        {% set essential = column.name in contract.key + [contract.sequence, contract.business_day] %}
        {% for prefix in ['invalid_', 'ambiguous_'] + (['missing_'] if essential else []) if prefix ~ column.name in contract.reasons %}
            {% do names.append(prefix ~ column.name) %}
        {% endfor %}
    {% endfor %}
    {% do return(names) %}
{% endmacro %}
