{#
    Stops the build at decisions that name nothing or cannot apply, whether a command wrote them or a person did.
    A decision on a batch or a source row that only another target has is no mistake. Returns {count, example} of those.
#}
{% macro _refuse_bad_decisions(contract) %}
    {% set found = rowledger._rows(
        'select *, count(*) over (partition by elsewhere) as alike from (' ~ rowledger._refusals(contract) ~ ') as refusals'
        ~ ' order by elsewhere, decided_at, subject limit 20'
    ) %}
    {% do rowledger._refuse_decisions(contract.entity, found | rejectattr('elsewhere')) %}
    {% do return({'count': found[0].alike | int, 'example': found[0].subject} if found else none) %}
{% endmacro %}


{% macro _refuse_decisions(name, rows) %}
    {% set lines = [] %}
    {% for row in rows %}
        {% set what = [row.decision, name, row.subject] | select | join(' ') %}
        {% do lines.append('  ' ~ rowledger._printable(what ~ ', decided at ' ~ row.decided_at ~ ': ' ~ row.problem)) %}
    {% endfor %}
    {% do exceptions.raise_compiler_error(
        rowledger._decisions_node().original_file_path ~ ': these decisions are refused. Mend or remove their rows.\n' ~ lines | join('\n')
    ) if lines %}
{% endmacro %}


{# Stops at a row on a match or a balance that was typed by hand and cannot be read. #}
{% macro _refuse_bad_item_decisions(subject) %}
    {% set sql %}
with
{{ rowledger._decisions_step(subject) }}
judged as (
    select
        coalesce(decision, '(no decision)') as decision,
        coalesce(decided_at, '(no time)') as decided_at,
        case
            when coalesce(try_cast(format_version as int) > {{ rowledger._decision_format() }}, true)
                then 'its format is not one that this version of rowledger reads'
            when coalesce(decision, '') not in ('pair', 'unpair', 'waive', 'undo', 'keep', 'carry', 'note')
                then 'the decision must be pair, unpair, waive or undo'
            when instant is null then 'decided_at must be an instant, such as 2025-10-28T06:00:00Z'
            when decided_by is null or note is null then 'decided_by must say who decided, and the note why'
            when coalesce({{ rowledger._dialect('join_words', rowledger._dialect('json_elements', 'details', 'records')) }}, '') = ''
                then 'details must list its records, as the commands write them'
        end as problem
    from decisions
)
select * from judged where problem is not null order by decided_at limit 20
    {% endset %}
    {% do rowledger._refuse_decisions(subject, rowledger._rows(sql)) %}
{% endmacro %}


{# Stops if the decisions file is not loaded. `work` is the message's verb: routed or matched. #}
{% macro _expect_loaded_decisions(work) %}
    {% for file in rowledger._unloaded_decisions() %}
        {% do exceptions.raise_compiler_error(
            file ~ ' holds decisions that are not in the warehouse yet, and this command does not load it. '
            ~ 'Nothing is ' ~ work ~ ' without them. Run: dbt build'
        ) %}
    {% endfor %}
{% endmacro %}


{#
    A decision on `tikets` would be ignored in silence. So an unknown name within two letters of a known one stops the
    build, unless an entity of that name was once built. Any other unknown name is taken for a removed entity.
#}
{% macro _refuse_misspelt_entities() %}
    {% set runs, known = rowledger._relation('rowledger_runs'), rowledger._known_subjects() %}
    {% for name in rowledger._unknown_subjects() %}
        {% if name.startswith(('<<<<<<<', '=======', '>>>>>>>', '|||||||')) %}
            {% do exceptions.raise_compiler_error(rowledger._printable(
                rowledger._decisions_node().original_file_path ~ " has the line '" ~ name
                ~ "', which a merge left. Keep the rows of both sides, and delete the lines with <<<<<<<, ======= and >>>>>>>."
            )) %}
        {% endif %}
        {% set near = rowledger._each("levenshtein(lower({1}), '{0}') <= 2", known, rowledger.literal(name)) if name else ['true'] %}
        {% if rowledger._rows(
            'select count(*) = 0 and (' ~ near | join(' or ') ~ ') as misspelt from ' ~ runs ~ ' where entity = ' ~ rowledger.literal(name)
        )[0].misspelt and name.replace(':', '_') not in rowledger._progress() %}
            {% do exceptions.raise_compiler_error(rowledger._printable(
                rowledger._decisions_node().original_file_path ~ ": a decision names the entity '" ~ name ~ "', which has no contract. "
                ~ rowledger._nearest(name, known) ~ ' Mend or remove its rows.'
            )) %}
        {% endif %}
    {% endfor %}
{% endmacro %}


{# Refuses a decisions file that was saved with semicolons or tabs. The plugin does so too, but may not be installed. #}
{% macro _refuse_other_separators(seed) %}
    {% if modules.re.search('entity(?:"|.x22)?(;|.x09)', rowledger._local_first_line(rowledger._seed_path(seed)) or '') %}
        {% do exceptions.raise_compiler_error(
            seed.original_file_path ~ ', line 1: it was saved with semicolons or tabs. Restore it from git, or save it as CSV UTF-8 with commas.'
        ) %}
    {% endif %}
{% endmacro %}


{% macro _known_subjects() %}
    {% do return(rowledger._map(rowledger._subjects, rowledger._map(rowledger.contract, rowledger._entities())) | sum(start=[])) %}
{% endmacro %}


{# The entities and matches that decisions name, and the project does not have. #}
{% macro _unknown_subjects() %}
    {% set relation = rowledger._decisions_relation() %}
    {% set named = [] if relation is none else rowledger._rows(
        "select distinct coalesce(trim(entity), '') as entity from " ~ relation ~ ' where coalesce(entity, decision, raw_row_id) is not null'
    ) %}
    {% do return(named | map(attribute='entity') | reject('in', rowledger._known_subjects()) | sort) %}
{% endmacro %}


{# A query for each refused decision, its `problem`, and whether that is only that it was made `elsewhere`. #}
{% macro _refusals(contract) %}
{% set entity, on_days = contract.entity, "'close', 'reopen', 'seal', 'adjust'" %}
{% set bronze = rowledger._relation('bronze_' ~ entity) %}
{% set names, empty = contract.column | list + contract.columns | map(attribute='former_names') | sum(start=[]), rowledger._empty_batches(entity) | list %}
{% set landed = rowledger._all_landed_files(entity) | map(attribute='batch_id') | list %}
{% set known = ([''] + landed + rowledger._target_bound_decisions() | map(attribute='replaced_by') | list) | reject('none') | list %}
with
{{ rowledger._decisions_step(entity) }}
named_deliveries as (
    select distinct raw_row_id from {{ bronze }} where raw_row_id in (select raw_row_id from decisions)
),
named_batches as (
    select distinct _batch_id from {{ bronze }} where _batch_id in (select batch_id from decisions where decision <> 'saw')
),
held_batches as (
    select distinct _batch_id as held_batch from {{ bronze }}
),
-- The batches that decisions name and Bronze lacks. An id within one character of a known one counts as a typo.
absent_batches as (
    select distinct batch as absent_batch
    from (
        select distinct coalesce(split_part(raw_row_id, '-', 1), batch_id) as batch from decisions where decision <> 'saw'
        except
        select held_batch from held_batches
    ) as named
    left join held_batches on levenshtein(batch, held_batch) <= 1
    where {{ rowledger._matches('batch', 'b[0-9a-z]{12}') }} and (held_batch is null or batch in ({{ rowledger.literals(known) }}))
),
-- The details of the repairs that name something which is no column, give it no text, or give one column under two of its names.
bad_repairs as (
    select distinct details as bad_details
    from (select details, {{ rowledger._dialect('unnest', rowledger._dialect('json_keys', 'details')) }} as repaired from decisions
        where decision = 'repair') as repairs
    where
        repaired not in ({{ rowledger.literals(names) }}) or {{ rowledger._dialect('json_text_at', 'details', 'repaired') }} is null
        {% for column in contract.columns if column.former_names %}
        {% set names = [column.name] + column.former_names %}
        or 1 < 0{% for name in names %} + cast({{ rowledger._dialect('json_text', 'details', name) }} is not null as int){% endfor %}

        {% endfor %}
),

judged as (
    select
        coalesce(decision, '(no decision)') as decision,
        coalesce(made.raw_row_id, batch_id, business_day, '(nothing)') as subject,
        coalesce(decided_at, '(no time)') as decided_at,
        case
            when coalesce(try_cast(format_version as int) > {{ rowledger._decision_format() }}, true)
                then 'its format is not one that this version of rowledger reads'
            when coalesce(decision, '') not in ('repair', 'waive', 'accept', 'withdraw', 'undo', 'close', 'reopen', 'saw', 'seal', 'adjust', 'forget')
                then 'the decision must be repair, waive, accept, withdraw, undo, close or reopen'
            when instant is null then 'decided_at must be an instant, such as 2025-10-28T06:00:00Z'
            when decided_by is null then 'decided_by must say who decided'
            when note is null then 'the note must say why'
            when decision in ({{ on_days }}, 'saw') and made.raw_row_id is not null then 'this is no decision on one delivery: leave raw_row_id empty'
            {% if not contract.business_day %}
            when decision in ({{ on_days }}, 'saw') then 'the contract has no business_day, so it has no periods. If that key was taken out, put it back'
            {% endif %}
            when decision in ({{ on_days }}) and (business_day not like '____-__-__' or try_cast(business_day as date) is null)
                then 'business_day must be a date, such as 2025-10-27'
            when decision = 'close' and not {{ rowledger._has_json_keys('details') }}
                then 'it lacks the seal, which rowledger close records'
            when decision in ('seal', 'adjust') and {{ rowledger._dialect('json_text', 'details', 'seal') }} is null
                then 'it lacks the seal, which the command records'
            when (decision in ('repair', 'waive') or (decision = 'accept' and batch_id is null)) and made.raw_row_id is null then 'it needs a raw_row_id'
            when made.raw_row_id is not null and named_deliveries.raw_row_id is null then 'no delivery has that raw_row_id'
            when decision in ('withdraw', 'accept', 'undo') and made.raw_row_id is null and named_batches._batch_id is null
                {{ "and coalesce(batch_id, '') not in (" ~ rowledger.literals(empty) ~ ')' if empty }}
                then 'it names no delivery and no batch that Bronze holds'
            when
                min(coalesce(decision, '') || coalesce(details, '') || coalesce(reason, '')) over same_moment
                <> max(coalesce(decision, '') || coalesce(details, '') || coalesce(reason, '')) over same_moment
                and decision <> 'forget' then 'another decision on it has the same decided_at, so neither is the later'
            when decision = 'repair' and (bad_details is not null or not {{ rowledger._has_json_keys('details') }})
                then {{ rowledger.literal('details must be a JSON object of texts for the columns ' ~ contract.column | join(', ')) }}
            {% for name in rowledger._unacceptable(contract) %}
            when decision = 'accept' and instr(' ' || reason || ' ', ' {{ name }} ') > 0 then '{{ name }} cannot be accepted: repair or waive it'
            {% endfor %}
        end as problem,
        coalesce(
            absent_batch is not null
            {% if contract.source %}
            {# A command writes a `seen-` mark beside the id of a source's row. With it, an unknown id is another target's row, not a typo. #}
            or made.raw_row_id is null or batch_id = 'seen-' || substr(md5(made.raw_row_id), 1, 8)
            or {{ rowledger._matches('made.raw_row_id', '[0-9a-f]{32}-[0-9]+') }}
            {% endif %},
            false
        ) as is_absent
    from decisions as made
    left join named_deliveries on made.raw_row_id = named_deliveries.raw_row_id
    left join named_batches on made.batch_id = named_batches._batch_id
    left join absent_batches on coalesce(split_part(made.raw_row_id, '-', 1), made.batch_id) = absent_batch
    left join bad_repairs on made.details = bad_details
    window same_moment as (partition by made.raw_row_id, batch_id, business_day, instant)
)
select
    decision, subject, decided_at, problem,
    is_absent and (problem like 'no delivery has%' or problem like 'it names no delivery%') as elsewhere
from judged
where problem is not null
{% endmacro %}


{# The reasons that no decision can overrule: without these a record has no identity, no day or no value. #}
{% macro _unacceptable(contract) %}
    {% set written = (contract.rules + contract.business_rules) | map(attribute='name') | list %}
    {% do return(['malformed_row'] + contract.structural | rejectattr('acceptable') | map(attribute='name') | reject('in', written) | list) %}
{% endmacro %}
