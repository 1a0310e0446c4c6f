{#
    Batches that wholly repeat earlier ones and, with no key, those that mostly do. A build looks only at the batches
    from the first one that changed on, and keeps what it found of the others.
#}
{% macro _repeated_batches(contract) %}
    {% set staging = rowledger._relation('stg_' ~ contract.entity) %}
    {% set subject, staged = rowledger._subject(staging) ~ ':repeated_batch', rowledger._state(staging) %}
    {% if rowledger._batch_ids(contract.entity) | length < 2 %}
        {% do return({'batches': [], 'states': {} }) %}
    {% endif %}
    {% set known = rowledger._latest(subject).state %}
    {% set terms = [staged.generation, contract.close.expect_every] %}
    {% set since = known.revision if known.get('terms') == terms else 0 %}
    {% set found = dict(known.found) if since else {} %}
    {% for batch in (rowledger._rows(rowledger._batch_likeness(contract, since)) if since != staged.revision else []) %}
        {% do found.pop(batch.batch_id, none) %}
        {% do found.update({batch.batch_id: rowledger._repeat_finding(contract, batch)}) if batch.earlier_batch_id %}
    {% endfor %}

    {% set closed, findings = rowledger._closed_days(contract.entity) if found and contract.business_day else {}, [] %}
    {% for finding in found.values() | sort(attribute='batch_id') if not (finding.first_day in closed and finding.last_day in closed) %}
        {% do findings.append(finding) %}
    {% endfor %}
    {% do return({'batches': findings, 'states': {subject: {'terms': terms, 'revision': staged.revision, 'found': found} } }) %}
{% endmacro %}


{% macro _repeat_finding(contract, batch) %}
    {% set period, every = none, contract.close.expect_every if contract.close.expect_every in ('week', 'month') else 'day' %}
    {% if batch.first_day %}
        {% set first, last = rowledger._period_numbers(batch.first_day, every)[0], rowledger._period_numbers(batch.last_day, every)[0] %}
        {% set period = rowledger._period_name(first, every) ~ (' to ' ~ rowledger._period_name(last, every) if last > first else '') %}
    {% endif %}
    {% set earlier = batch.earlier_file ~ ' (batch ' ~ batch.earlier_batch_id ~ ')' %}
    {% set later = batch.source_file ~ ' (batch ' ~ batch.batch_id ~ ')' %}
    {% set message = (period or 'a batch') ~ ' came twice: ' ~ later ~ ' wholly repeats ' ~ earlier ~ (' and others' if batch.several else '') ~ '. It counts once; was another file meant?' %}
    {% if batch.percent is not none %}
        {% set message = later ~ ' mostly repeats ' ~ earlier ~ ': ' ~ batch.percent | int ~ '% of its lines' ~ (', for ' ~ period if period else '')
            ~ '. With no key both count. If it is a corrected resend, run: rowledger withdraw ' ~ contract.entity ~ ' --batch ' ~ batch.earlier_batch_id %}
    {% endif %}
    {% do return({
        'batch_id': batch.batch_id, 'source_file': batch.source_file, 'earlier_batch_id': batch.earlier_batch_id, 'earlier_file': batch.earlier_file,
        'period': period, 'first_day': batch.first_day, 'last_day': batch.last_day, 'message': message,
    }) %}
{% endmacro %}


{#
    The batches to look at, each with the earlier one that it repeats, if any. `percent` is set where it only mostly
    does; that is judged by about a thousand of its lines, chosen by their hash.
#}
{% macro _batch_likeness(contract, since) %}
{% set staging = rowledger._relation('stg_' ~ contract.entity) %}
{% set content = rowledger._hash(rowledger._hashable(contract, contract.content, 'staged')) %}
with
batches as (
    select
        _batch_id,
        min(_source_file) as source_file,
        min(_arrived_at) as arrived_at,
        cast(min({{ 'business_day' if contract.business_day else 'cast(null as date)' }}) as string) as first_day,
        cast(max({{ 'business_day' if contract.business_day else 'cast(null as date)' }}) as string) as last_day,
        count(case when _outcome = 'accepted' then 1 end) as accepted,
        count(case when _contends and _reason is distinct from 'exact_replay' then 1 end) as fresh,
        min(case when _reason = 'exact_replay' then _related_raw_row_id end) as first_repeated,
        max(case when _reason = 'exact_replay' then _related_raw_row_id end) as last_repeated
    from {{ staging }}
    where _arrived_at >= (select min(_arrived_at) from {{ staging }} where _revision > {{ since }})
    group by _batch_id
),
held_once as (
    select min(_batch_id) as _batch_id
    from {{ staging }} as staged
    where _outcome = 'quarantined'
    group by _key_hash, {{ content }}
    having count(distinct _batch_id) = 1
),
nothing_new as (
    select * from batches where fresh = 0 and _batch_id not in (select _batch_id from held_once)
),
repeated as (
    select batches._batch_id, min(staged._batch_id) as earlier_batch_id, min_by(staged._source_file, staged._batch_id) as earlier_file, count(distinct staged._batch_id) > 1 as several
    from (
        select _batch_id, first_repeated as raw_row_id from nothing_new
        union all
        select _batch_id, last_repeated as raw_row_id from nothing_new
    ) as batches
    inner join {{ staging }} as staged on batches.raw_row_id = staged.raw_row_id and batches._batch_id <> staged._batch_id
    group by batches._batch_id
),
{% if contract.dedup == 'batch' %}
sampled as (
    select _batch_id, arrived_at, content, count(*) over (partition by _batch_id) as sample_size
    from (
        select distinct batches._batch_id, batches.arrived_at, {{ content }} as content
        from {{ staging }} as staged
        inner join batches on staged._batch_id = batches._batch_id
        where staged._outcome = 'accepted' and {{ content }} % cast(1 + floor(batches.accepted / 1000) as int) = 0
    ) as contents
),
shared as (
    select
        sampled._batch_id, staged._batch_id as earlier_batch_id, min(staged._source_file) as earlier_file,
        100.0 * count(distinct sampled.content) / min(sampled.sample_size) as share
    from {{ staging }} as staged
    inner join sampled on {{ content }} = sampled.content
    where
        staged._outcome = 'accepted' and staged._batch_id <> sampled._batch_id
        and (staged._arrived_at < sampled.arrived_at or (staged._arrived_at = sampled.arrived_at and staged._batch_id < sampled._batch_id))
    group by sampled._batch_id, staged._batch_id
),
{% endif %}
alike as (
    select _batch_id, earlier_batch_id, earlier_file, several, cast(null as int) as percent from repeated
    {% if contract.dedup == 'batch' %}
    union all
    select _batch_id, earlier_batch_id, earlier_file, false as several, cast(floor(share) as int) as percent
    from (select *, row_number() over (partition by _batch_id order by share desc, earlier_batch_id desc) as place from shared) as best
    where place = 1 and share > 50
    {% endif %}
)
select batches._batch_id as batch_id, source_file, first_day, last_day, earlier_batch_id, earlier_file, several, percent
from batches
left join alike on batches._batch_id = alike._batch_id
{% endmacro %}
