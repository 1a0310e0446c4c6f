{# Whether a decision on a line also settles its later duplicates: see `_leader_steps`. Full extracts use `_sharing_steps`. #}
{% macro _has_leaders(contract) %}
    {% do return(rowledger._decision_summary(contract.entity).deliveries and not contract.full_extract) %}
{% endmacro %}


{# Ends in `unrepaired_typed`: the decided lines, typed without their repairs, so that a resent copy is recognised. #}
{% macro _decided_line_steps(contract, columns) %}
{% set leading = "select raw_row_id from decided where decision in ('repair', 'waive', 'accept')" %}
{% set scopes = [] %}
{% if rowledger._has_leaders(contract) and contract.dedup == 'line' %}
    {% do scopes.append('bronze._batch_id in (select _batch_id from ' ~ rowledger._relation('bronze_' ~ contract.entity)
        ~ ' where raw_row_id in (' ~ leading ~ '))') %}
{% elif rowledger._has_leaders(contract) %}
    {% do scopes.append('bronze.raw_row_id in (' ~ leading ~ ')') %}
{% endif %}
{% do scopes.append("decided.decision = 'withdraw'") if rowledger._has_withdrawn_lines(contract.entity) %}
{% if scopes %}
{{ rowledger._delivered_step(contract, columns, [scopes | join(' or ')], prefix='unrepaired_', decisions='', repairs=false) }}
{{ rowledger._typing_steps(columns, contract.settings, 'unrepaired_delivered', 'unrepaired_') }}
{% endif %}
{% endmacro %}


{#
    A delivery that was repaired, waived or accepted leads its repeats: they become its exact replays, so a daily
    resend does not reopen it. A repeat is one with the leader's content as it came, before any repair. Of several
    such deliveries the first leads.
#}
{% macro _leader_steps(contract) %}
{% set copy = ', _copy' if contract.dedup == 'line' else '' %}
-- The content of the decided deliveries before any repair.
as_it_came as (
    select
        _arrived_at, _batch_id, _line, raw_row_id,
        _decision,
        {{ rowledger._copy_number(contract) ~ ' as _copy,' if copy }}
        {{ rowledger._key_hash(contract) }} as _key_hash,
        {{ rowledger._repeat_digest(contract) }} as _repeat_digest
    from unrepaired_typed
),
-- Those with the same content, in the order of their arrival.
decided_alike as (
    select
        *,
        row_number() over (partition by _repeat_digest{{ copy }} order by {{ rowledger._arrival_order(contract.entity) }}) as _turn,
        bool_or(_settles) over (partition by _repeat_digest{{ copy }}) as settles_repeats
    from as_it_came
    inner join (select raw_row_id as _id, settles_repeats as _settles from decided) as settling on raw_row_id = _id
    where _decision in ('repair', 'waive', 'accept')
),
-- The first of them. Later repeats of it are its replays, so that a daily resend does not reopen it.
leaders as (
    select * from decided_alike where _turn = 1
),
{% endmacro %}


{#
    Whether an undecided repeat becomes a replay of its leader. If the leader was repaired while not in quarantine, only
    invalid repeats and later ones do, so that repairing a replay leaves its original alone. With `sequence_by: arrival`
    only invalid ones do, since the second A of A, B, A is a real change. `_repeating_step` finds an A that follows at once.
#}
{% macro _follows(contract) %}
    {% do return(
        "coalesce(digested._decision, 'undo') = 'undo' and (leaders.settles_repeats or _failed <> ''"
        ~ (')' if contract.dedup == 'arrival' else ' or ' ~ rowledger._arrives_after(contract.entity, 'digested', 'leaders') ~ ')')
    ) %}
{% endmacro %}


{#
    With `sequence_by: arrival`, from `chained` to `repeating`. A delivery `_repeats` the one before it if it has that one's
    content, as it is or as it came before a repair. Release 0.2 let the latter count, so it still does in a batch that a
    close of that release saw.
#}
{% macro _repeating_step(contract) %}
{% set decided = rowledger._decision_summary(contract.entity) %}
-- Whether it repeats the one before it.
repeating as (
    select
        chained.*,
        (
            _previous = _last_alike
            {% if decided.deliveries %}
            or (
                _came_as is not null and coalesce(_decision, 'undo') = 'undo'
                {{ 'and not _deletes' if contract.deletion }}
                {{ 'and _signed_batch is null' if decided.periods }}
                and _came_as = {{ rowledger._content_digest(contract, is_valid=true) }}
            )
            {% endif %}
        ) is true as _repeats
    from chained
    {% if decided.deliveries %}
    left join (select raw_row_id as _decided_id, _repeat_digest as _came_as from as_it_came) as came on _previous = _decided_id
    {% if decided.periods %}
    left join (select batch_id as _signed_batch from seen_batches where by_earlier_release) as earlier on _batch_id = _signed_batch
    {% endif %}
    {% endif %}
),
{% endmacro %}


{# What a delivery's repeats have in common. #}
{% macro _repeat_digest(contract) %}
    {% if contract.dedup == 'batch' %}
        {% do return(rowledger._digest(['coalesce(_content_id, raw_row_id)', 'cast(_line as string)', 'cast(_place as string)'])) %}
    {% endif %}
    {% do return(rowledger._content_digest(contract)) %}
{% endmacro %}


{# A digest of a delivery's content that also covers values that do not fit their type. A valid one has no such values. #}
{% macro _content_digest(contract, is_valid=false) %}
    {% set texts = ['cast(null as string)' if is_valid else '_raw_text'] %}
    {% for name in contract.content %}
        {% set column = contract.column[name] %}
        {% do texts.append(rowledger._canonical_text(adapter.quote(name), column.sql_type)) %}
        {% do texts.append('cast(null as string)' if is_valid else rowledger._unread_text(name)) if column.reader != 'text' %}
    {% endfor %}
    {% do return(rowledger._digest(texts)) %}
{% endmacro %}


{# A quick hash of the content, to find the deliveries whose digests are worth comparing. #}
{% macro _content_hash(contract, table=none) %}
    {% do return(rowledger._hash(rowledger._hashable(contract, contract.content, table))) %}
{% endmacro %}
