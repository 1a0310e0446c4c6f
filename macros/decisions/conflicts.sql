{#
    A command writes into the `format` of its rows the latest decisions that it knew, as a commit names its parents:
    `1 after 2025-10-28T06:00:00.000000Z`. A row with no `after`, such as one typed by hand, knew every earlier one.
    Gives {time of a command: times of the earlier commands that it did not know}, for those that missed any.

    The mark stands in `format` because a new column would change the file's first line on one branch and not the
    other. Decisions are compared line by line, so if two branches each repair or withdraw another copy of one record,
    both stand, except in a full extract.
#}
{% macro _missed_decisions(subject) %}
    {% set earlier, missed = [], {} %}
    {% for made in rowledger._ask_decisions(
        subject,
        'select ' ~ rowledger._instant_text('instant') ~ " as made_at, max(coalesce(format, '1')) as format"
        ~ ' from timed_decisions where instant is not null group by instant order by made_at',
    ) %}
        {% set followed, unknown = made.format.split()[2:] | reject('eq', 'nothing') | list, namespace(times=[]) %}
        {% if earlier and followed == earlier[-1:] %}
            {% set unknown.times = missed.get(earlier[-1], []) %}
        {% elif ' after ' in made.format %}
            {% set unknown.times = earlier | list %}
            {% for time in followed %}
                {% set unknown.times = unknown.times | select('gt', time) | list + unknown.times | select('in', missed.get(time, [])) | list %}
            {% endfor %}
        {% endif %}
        {% do missed.update({made.made_at: unknown.times}) if unknown.times %}
        {% do earlier.append(made.made_at) %}
    {% endfor %}
    {% do return(missed) %}
{% endmacro %}


{#
    The decisions on an entity or a match that contradict each other, unless a later one that knew both has settled it.
    Each is a row of `claims`, ordered by the `topic` and `aspect` that they disagree on.
#}
{% macro _conflicts(subject) %}
    {% set missed = rowledger._missed_decisions(subject) if rowledger._decisions_relation() is not none %}
    {% if not missed %}{% do return([]) %}{% endif %}
    {% set disputed = rowledger._requests(subject).values() | selectattr('disputed') | map(attribute='row.decided_at') | list %}
    {% set steps %}
with
{{ rowledger._decisions_step(subject) }}
-- A request that was both approved and rejected is listed once for each answer.
contenders as (
    select *, {{ rowledger._instant_text('instant') }} as made_at
    from (
        select *, false as is_rejected from decisions
        {% for is_rejected in (['false', 'true'] if disputed else []) %}
        union
        select *, {{ is_rejected }} from timed_decisions where decided_at in ({{ rowledger.literals(disputed) }}) and decision <> 'request'
        {% endfor %}
    ) as answered
),

{{ rowledger._match_claims_step() if subject.startswith('match:') else rowledger._entity_claims_step(rowledger.contract(subject)) }}
    {% endset %}
    {% set unknown = [] %}
    {% for pair in rowledger._rows(
        steps ~ 'pairs as (select distinct earlier.made_at as earlier_at, later.made_at as later_at from claims as earlier'
        ~ ' inner join claims as later on earlier.topic = later.topic and earlier.made_at < later.made_at) select * from pairs'
    ) if pair.earlier_at in missed.get(pair.later_at, []) %}
        {% do unknown.append('(' ~ rowledger.literals([pair.earlier_at, pair.later_at]) ~ ')') %}
    {% endfor %}
    {% if not (unknown or disputed) %}{% do return([]) %}{% endif %}
    {% set sql %}
{{ steps }}
-- A later waive, withdraw or undo also supersedes the earlier repairs of that line.
overruled as (
    select distinct earlier.topic as old_topic, earlier.aspect as old_aspect, earlier.made_at as old_at
    from claims as earlier
    inner join claims as later on earlier.topic = later.topic and earlier.made_at < later.made_at
    left join (values {{ (unknown + ["('', '')"]) | join(', ') }}) as missed (earlier_at, later_at) on earlier.made_at = earlier_at and later.made_at = later_at
    where later_at is null and (earlier.aspect = later.aspect or (later.aspect = '' and later.choice not in ('repair', 'accept')))
),

last_words as (
    select distinct claims.*
    from claims
    left join overruled on topic = old_topic and aspect = old_aspect and made_at = old_at
    where old_at is null
)

select *
from (select *, min(choice) over same_point <> max(choice) over same_point as differs from last_words
    window same_point as (partition by topic, aspect)) as compared
where differs
order by topic, aspect, made_at, choice
    {% endset %}
    {% do return(rowledger._rows(sql)) %}
{% endmacro %}


{#
    Ends in `claims`: each decision's `choice` on an `aspect` of a `topic`. A repair of kg on line b1-7 gives two:
    topic `line b1-7` with aspect '' has the choice `repair`, and with aspect `kg` the new value. `kind` and `named`
    say what the decision was made on. Full extracts share their decisions, so there the topic is the line's key.
#}
{% macro _entity_claims_step(contract) %}
{% set line = "'key ' || cast(_key_hash as string)" if contract.full_extract else "'line ' || raw_row_id" %}
{% set successor = rowledger._dialect('json_text', 'details', 'replaced_by') %}
on_lines as (
    select contenders.*, staged._batch_id, staged._key_hash, staged._decided_at
    from contenders
    inner join {{ rowledger._relation('stg_' ~ contract.entity) }} as staged on contenders.raw_row_id = staged.raw_row_id
),

on_batches as (
    select
        *,
        {{ successor }} as successor,
        case when {{ successor }} is not null then 'replace' when decision = 'withdraw' then decision else 'keep' end as done,
        max(instant) over (partition by batch_id) as last_instant
    from contenders
    where raw_row_id is null and decision in ('withdraw', 'accept', 'undo')
),

{% set selects = [
    ("'line'", 'raw_row_id', line, "''", 'decision', 'on_lines'),
    ("'line'", 'raw_row_id', line, 'repaired', rowledger._dialect('json_text_at', 'details', 'repaired'),
        '(select *, ' ~ rowledger._dialect('unnest', rowledger._dialect('json_keys', 'details'))
        ~ " as repaired from on_lines where decision = 'repair') as repairs"),
    ("'line'", 'raw_row_id', "'record ' || cast(_key_hash as string)", "''", "'accept ' || raw_row_id",
        "on_lines where decision = 'accept' and instant = _decided_at and instr(reason, 'key_conflict') > 0"),
    ("'its batch'", 'batch_id', 'line_topic', "''", 'done',
        'on_batches inner join (select distinct _batch_id, ' ~ line ~ ' as line_topic from on_lines) as decided_lines'
        ~ " on batch_id = _batch_id where decision = 'withdraw' and instant = last_instant"),
    ("'batch'", 'batch_id', "'batch ' || batch_id", "''", 'done', 'on_batches'),
    ("'batch'", 'successor', "'batch ' || successor", "''", "'keep'", 'on_batches where successor is not null'),
    ("'day'", 'cast(decided_day as string)', "'day ' || cast(decided_day as string)", "''",
        "concat_ws(' ', decision, " ~ rowledger._dialect('json_text', 'details', 'fingerprint') ~ ')', rowledger._day_by_day('contenders')),
] %}
claims as (
    {% for kind, named, topic, aspect, choice, rows in selects %}
    {{ 'union all' if not loop.first }}
    select
        {{ kind }} as kind, {{ named }} as named, {{ topic }} as topic, {{ aspect }} as aspect,
        case when is_rejected then 'reject' else {{ choice }} end as choice, made_at, decided_by,
        case when decision = 'repair' then details end as repaired_to
    from {{ rows }}
    {% endfor %}
),
{% endmacro %}


{# Ends in `claims`, for a match. Two pairs agree if they have the same records. #}
{% macro _match_claims_step() %}
entries as (
    select
        decision, made_at, decided_by, is_rejected,
        {% for key in ['side', 'id', 'item'] %}
        {{ rowledger._dialect('json_text', 'entry', key) }} as named_{{ key }}{{ ',' if not loop.last }}
        {% endfor %}
    from (
        select *, {{ rowledger._dialect('unnest', rowledger._dialect('json_elements', 'details', 'records')) }} as entry
        from contenders
        where decision in ('pair', 'unpair', 'waive', 'undo')
    ) as listed
),

claims as (
    select
        named_side as kind, named_id as named, named_side || ' ' || named_id as topic, '' as aspect,
        case
            when is_rejected then 'reject'
            when decision = 'pair' then 'pair ' || cast(sum({{ rowledger._hash(['named_side', 'named_id']) }} % 1000000007)
                over (partition by made_at, named_item, is_rejected) as string)
            else decision
        end as choice,
        made_at, decided_by
    from entries
),
{% endmacro %}
