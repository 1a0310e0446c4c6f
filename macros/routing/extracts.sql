{#
    From `screened` to `routed`, for a `full_extract`. A key is present in an extract that has a valid or quarantined
    delivery with it. Its presence falls into intervals, each ended by an extract that lacks it: a key in extracts 1, 2
    and 4 has two. Within an interval, a valid delivery begins a version if its content differs from the one before.
    A write that only adds later extracts reads only the stored rows that can still change: each key's current version,
    and what is quarantined and not replaced. So its work does not grow with the number of extracts.
#}
{% macro _extract_steps(run) %}
{% set contract, since, closing = run.contract, run.since, run.decided.periods %}
{% set key = (rowledger._names(contract.key) + ['case when not _is_present then raw_row_id end']) | join(', ') %}
{% set forced = 'case when ' ~ rowledger._overruled('key_conflict') ~ ' then _decided_at end' if run.decided.deliveries else none %}
{% set within_extract = (forced ~ ' desc nulls last, ' if forced else '') ~ '_line, raw_row_id' %}
{% set in_turn = '_extract, _contends desc, ' ~ within_extract %}
{% set by_extract = 'partition by ' ~ key ~ ' order by _extract' %}
{% set so_far, later = 'over (' ~ by_extract ~ ')', 'over (' ~ by_extract ~ ' range between 1 following and unbounded following)' %}
{{ rowledger._key_presence_steps(run) }}
-- Whether each is the first with its key in its extract, and the next extract that has the key.
followed as (
    select
        *,
        coalesce(_was_first, _is_present and lag(_extract) over (partition by {{ key }} order by {{ in_turn }}) is distinct from _extract) as _is_first,
        min(case when _was_first is not false then _extract end) {{ later }} as _next_presence
    from reached
),
-- The number of its presence interval, and the extract that ends that interval.
presence_intervals as (
    {% set gap = 'case when _is_first and _next_list < coalesce(_next_presence, _next_list + 1) then _next_list end' %}
    select
        *,
        {{ "case when _decision = 'accept' then _decided_at end as _accepted_at," if closing and run.decided.deliveries }}
        count({{ gap }}) over ({{ by_extract }} range between unbounded preceding and 1 preceding) as _interval,
        min({{ gap }}) over ({{ by_extract }} range between current row and unbounded following) as _interval_end
    from followed
),
{% if closing %}
{{ rowledger._guarding_steps(contract, key ~ ', _interval, _contends', '_extract desc, ' ~ within_extract, 'presence_intervals') }}
-- The first valid delivery of a key in an extract that no close holds.
admitted as (
    select *, _contends and not _held and row_number() over (partition by {{ key }}, _extract, _contends, _held order by {{ in_turn }}) = 1 as _leads
    from guarded
),
{% endif %}
{% set leads = '_leads' if closing else '(_is_first and _contends)' %}
-- A version begins where the content changes, or a key comes back.
changes as (
    select *, {{ leads }} and lag(_content) over (partition by {{ key }}, _interval, {{ leads }} order by _extract) is distinct from _content as _is_version
    from {{ 'admitted' if closing else 'presence_intervals' }}
),
-- The version that stands as of each delivery, and the next one.
versions as (
    {% set version = 'case when _is_version then _extract end' %}
    select
        *,
        max_by(raw_row_id, {{ version }}) {{ so_far }} as _standing,
        max_by(_content, {{ version }}) {{ so_far }} = _content and max_by(_interval, {{ version }}) {{ so_far }} = _interval as _repeats,
        {{ 'max(case when ' ~ leads ~ ' and ' ~ forced ~ ' is not null then _extract end) ' ~ so_far ~ ' = _extract as _yields,' if forced }}
        min_by(raw_row_id, {{ version }}) {{ later }} as _successor,
        min({{ version }}) {{ later }} as _next_version
    from changes
),
-- Why each is not accepted.
ranked as {{ rowledger._dialect('materialized') }}(
    select
        *,
        case
            when not _contends or _stays_quarantined then _reason
            when _is_version and _interval_end < coalesce(_next_version, _interval_end + 1) then 'removed'
            when _is_version and _next_version is not null then 'superseded'
            when _is_version then {{ "case when _deletes then 'deleted' end" if contract.deletion else 'null' }}
            when _repeats then 'exact_replay'
            {{ "when _held then 'period_closed'" if closing }}
            {{ "when _yields then 'superseded'" if forced }}
            else 'key_conflict'
        end as _ranked_reason,
        least(_next_presence, _next_list) as _overtaken_in
    from versions
),
{% set held = "(coalesce(_outcome, '') = 'quarantined' or (_contends and _ranked_reason in ('key_conflict', 'period_closed')))" %}
-- For a key that is quarantined in several extracts in a row, the time of the first. Its deadline runs from then.
quarantine_streaks as (
    select raw_row_id as _streak_member, min(_since) over (partition by {{ key }}, _run) as _open_since
    from (
        select *, count(case when not _goes_on then 1 end) {{ so_far }} as _run
        from (
            select
                *,
                coalesce(max(_overtaken_in) over ({{ by_extract }} range between unbounded preceding and 1 preceding) = _extract, false) as _goes_on
            from ranked
            where {{ held }}
        ) as linked
    ) as runs
),
-- Each delivery's outcome and reason.
routed as (
    select
        {{ rowledger._lines(rowledger._names(rowledger._varying_columns(contract) + (['_intact'] if since else []))) }},
        case when {{ held }} then 'quarantined' when _ranked_reason is null then 'accepted' else 'excluded' end as _outcome,
        _ranked_reason as _reason,
        case
            when not _contends or _stays_quarantined then _related_raw_row_id
            when not _is_version then _standing
            when _ranked_reason = 'superseded' then _successor
        end as _related_raw_row_id,
        coalesce({{ held }} and _overtaken_in is not null, false) as _replaced,
        (_is_version and enders._extract is null) or coalesce({{ held }} and _overtaken_in is null, false) as _may_change,
        _is_version,
        _is_first,
        enders._extract_id as _ended_by,
        enders._extract_at as _ended_at,
        quarantine_streaks._open_since
    from ranked
    left join extracts as enders on case when _is_version then least(_interval_end, _next_version) end = enders._extract
    left join quarantine_streaks on raw_row_id = _streak_member
),
{% endmacro %}
