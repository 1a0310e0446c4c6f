{#
    For each lookup, the open quarantined lines of its parent that an accepted record might find once they are repaired.
    Until then that record has an older price, or a sum that lacks them, and nothing else shows it.
#}
{% macro _held_lookups(contract) %}
    {% set rows = [] %}
    {% for lookup in contract.lookups.values() %}
        {% set held = 'select * from ' ~ rowledger._relation('stg_' ~ lookup.to) ~ ' where ' ~ rowledger._has_status(rowledger.contract(lookup.to), 'open') %}
        {% set own, theirs = rowledger._names(lookup.by, '_records'), rowledger._names(lookup.by.values(), '_held') %}
        {% set sql %}
select count(*) as lines, min(raw_row_id) as example
from ({{ held }}) as _held
where
    {% for name in theirs %}
    {{ name }} is null or
    {% endfor %}
    exists (
        select 1 from {{ rowledger._relation('silver_' ~ contract.entity) }} as _records
        where true{% for name in own %} and {{ name }} = {{ theirs[loop.index0] }}{% endfor %}
    )
        {% endset %}
        {% for found in rowledger._rows(sql) if found.lines %}
            {% do rows.append({'lookup': lookup.name, 'lines': found.lines | int, 'example': found.example, 'message': rowledger._printable(
                'The lookup ' ~ lookup.name ~ ' goes without ' ~ found.lines ~ (' quarantined line' if found.lines == 1 else ' quarantined lines') ~ ' of ' ~ lookup.to
                ~ ' (such as ' ~ found.example ~ '), so accepted records may have an old or a short value. See: rowledger quarantine ' ~ lookup.to
            )}) %}
        {% endfor %}
    {% endfor %}
    {% do return(rows) %}
{% endmacro %}


{# Accepted records that are later copies of a line which was withdrawn by its id. A withdrawal is of one delivery only. #}
{% macro _copies_of_withdrawn(contract) %}
    {% set staging, rows = rowledger._relation('stg_' ~ contract.entity), [] %}
    {% set sql %}
with
{{ rowledger._decisions_step(contract.entity) }}
gone as (
    select * from {{ staging }} where _reason = 'withdrawn' and raw_row_id in (select raw_row_id from decisions where decision = 'withdraw')
)
select copies.raw_row_id, min(gone.raw_row_id) as withdrawn
from {{ staging }} as copies
inner join gone on copies._key_hash = gone._key_hash and {{ rowledger._alike(contract.key + contract.content, 'copies', 'gone') }}
where
    copies._outcome = 'accepted' and coalesce(copies._decision, 'undo') = 'undo'
    and (copies._arrived_at > gone._arrived_at or (copies._arrived_at = gone._arrived_at and copies._batch_id >= gone._batch_id))
    {{ 'and copies._batch_id <> gone._batch_id' if not contract.key }}
group by copies.raw_row_id
order by 1
    {% endset %}
    {% for found in rowledger._rows(sql) %}
        {% do rows.append(dict(found, message=rowledger._printable(
            found.raw_row_id ~ ' counts, and is a copy of ' ~ found.withdrawn ~ ', which was withdrawn. Withdraw it too, or undo that withdrawal.'
        ))) %}
    {% endfor %}
    {% do return(rows) %}
{% endmacro %}


{#
    Where the last arrival wins: the batches that have the bytes of an earlier file of another name, and so undo what came
    in between. Each is named while it has that effect: while a line of it counts or, for a full extract, while it is the last.
#}
{% macro _old_copies(contract) %}
    {% set batches, latest, copies, rows = rowledger._standing_batches(contract.entity), {}, {}, [] %}
    {% for batch in batches if batch.notes.get('content_id') %}
        {% set earlier = latest.get(batch.notes.content_id) %}
        {% if earlier and earlier.source_file != batch.source_file and earlier is not sameas loop.previtem and (loop.last or not contract.full_extract) %}
            {% do copies.update({batch.batch_id: batch.source_file ~ ' has the same bytes as ' ~ earlier.source_file}) %}
        {% endif %}
        {% do latest.update({batch.notes.content_id: batch}) %}
    {% endfor %}
    {% set in_effect = copies if contract.full_extract or not copies else rowledger._rows(
        'select distinct _batch_id from ' ~ rowledger._relation('stg_' ~ contract.entity)
        ~ " where _outcome = 'accepted' and _batch_id in (" ~ rowledger.literals(copies | list) ~ ')'
    ) | map(attribute='_batch_id') | list %}
    {% for batch_id, likeness in copies.items() if batch_id in in_effect %}
        {% do rows.append({'batch_id': batch_id, 'message': rowledger._printable(
            likeness ~ ', and undoes changes that came between the two. If it is only a copy, run: rowledger withdraw ' ~ contract.entity ~ ' --batch ' ~ batch_id
        )}) %}
    {% endfor %}
    {% do return(rows) %}
{% endmacro %}
