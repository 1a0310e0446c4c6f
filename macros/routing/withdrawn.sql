{#
    Ends in `withdrawn_contents`: for each content, the first delivery with it that is withdrawn by its id. Under
    `replays: line` copies are counted: if two copies of a line are withdrawn, two are quarantined in each later batch.
#}
{% macro _withdrawn_steps(contract, columns) %}
{% set same = '_withdrawn_content' ~ (', _withdrawn_copy' if contract.dedup == 'line' else '') %}
{% set forms = ['unrepaired_typed'] %}
{% if rowledger._repaired_names(contract.entity) %}
{% do forms.append('repaired_typed') %}
{{ rowledger._delivered_step(contract, columns, ["decided.decision = 'withdraw' and decided.repaired"], prefix='repaired_', decisions='') }}
{{ rowledger._typing_steps(columns, contract.settings, 'repaired_delivered', 'repaired_') }}
{% endif %}
-- The content of each decided delivery as it came{{ ', and as it was repaired' if forms | length > 1 }}.
decided_contents as (
    {% for form in forms %}
    {{ 'union distinct' if not loop.first }}
    select
        _arrived_at, _batch_id, _line, raw_row_id,
        {{ rowledger._content_hash(contract) }} as _withdrawn_hash,
        {{ rowledger._content_digest(contract) }} as _withdrawn_content
    from {{ form }}
    {% endfor %}
),
-- Those of the deliveries that are withdrawn by their id.
withdrawn_by_id as (
    select *{{ ', ' ~ rowledger._nth_in_batch('_withdrawn_content') ~ ' as _withdrawn_copy' if contract.dedup == 'line' }}
    from decided_contents
    inner join (select raw_row_id as _id, instant as _withdrawal_at from decided where decision = 'withdraw') as withdrawals on raw_row_id = _id
),
-- The first of each content.
withdrawn_contents as (
    select *
    from (
        select
            *,
            max(_withdrawal_at) over (partition by {{ same }}) as _withdrawn_at,
            row_number() over (partition by {{ same }} order by {{ rowledger._arrival_order(contract.entity) }}) as _turn
        from withdrawn_by_id
    ) as alike
    where _turn = 1
),
{% endmacro %}


{# Unlike `_copy_number`, this counts withdrawn lines together with the others. #}
{% macro _nth_in_batch(digest) %}
    {% do return('row_number() over (partition by _batch_id, ' ~ digest ~ ' order by _line, raw_row_id)') %}
{% endmacro %}


{#
    Gives each delivery its `_withdrawn_before`: the id of an earlier, withdrawn one with its content. With no key,
    identical lines of one file are separate records, so withdrawing one says nothing of the others.
#}
{% macro _resent_steps(run) %}
{% set contract, digest = run.contract, rowledger._content_digest(run.contract) %}
{% set wanted = rowledger._content_hash(contract) ~ ' in (select _withdrawn_hash from withdrawn_contents)' if rowledger._engine().rereads_freely else 'true' %}
-- The content of each delivery that may repeat a withdrawn one.
contents as (
    select
        *,
        {{ rowledger._nth_in_batch(digest) ~ ' as _nth_copy,' if contract.dedup == 'line' }}
        case when {{ wanted }} then {{ digest }} end as _own_content
    from {{ rowledger._advance_step(run, 'resent') }}
),
-- The withdrawn delivery that it repeats, unless someone has accepted or repaired this one.
resent as (
    select
        contents.*,
        withdrawn._withdrawn_at,
        case
            when
                coalesce(contents._decision, '') not in ('accept', 'repair')
                {{ 'and contents._batch_id <> withdrawn._batch_id' if not contract.key }}
                and {{ rowledger._arrives_after(contract.entity, 'contents', 'withdrawn') }}
                then withdrawn.raw_row_id
        end as _withdrawn_before
    from contents
    left join withdrawn_contents as withdrawn on _own_content = _withdrawn_content{{ ' and _nth_copy = _withdrawn_copy' if contract.dedup == 'line' }}
),
{% endmacro %}


{# The rule `withdrawn_before`. It spares a copy that a close of an earlier release signed, unless the withdrawal came later. #}
{% macro _withdrawal_rule() %}
    {% do return({'name': 'withdrawn_before', 'sql': '_withdrawn_before is null', 'binds_deletions': true,
        'spares': '(_signed_earlier and _withdrawn_at < _closed_at)'}) %}
{% endmacro %}
