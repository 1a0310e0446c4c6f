{#
    Judges a close. Gives every cause for which it is `refused`; else the `figures` of each day, the batches that no close
    has seen, and the `changes` to closed days.
#}
{% macro _ask_close(entity, recorded, first, last, source_complete, restate) %}
    {% set contract, days = rowledger.contract(entity), rowledger._days_between(entity, first, last) %}
    {% set causes, changes = [], [] %}
    {% set behind = rowledger._tables_behind(entity) %}
    {% for failure in rowledger._failures(entity) if not behind %}
        {% do changes.extend(rowledger._closed_day_changes(contract)) if failure.name == 'closed_days_unchanged' %}
        {% do causes.append('The verdict is HOLD. ' ~ rowledger._told(failure)) if not (restate and failure.name == 'closed_days_unchanged') %}
    {% endfor %}
    {% do causes.extend(rowledger._last_verdict_causes(entity)) if not (behind or causes) %}

    {% set decisions, unbuilt = fromjson(recorded), [] %}
    {% for other in ([entity] + rowledger._silver_ancestors(entity) + contract.bronze_parents) | unique %}
        {% do unbuilt.extend(rowledger._unbuilt(other, decisions.get(other, '[]'))) %}
    {% endfor %}
    {% do unbuilt.append('These tables are not up to date: ' ~ behind | join(', ') ~ '. Run: dbt build') if behind %}

    {% set closed = days | select('in', rowledger._closed_days(entity)) | list %}
    {% if closed and not restate %}
        {% do causes.append('Already closed: ' ~ rowledger._day_runs(closed) ~ '. Leave those days out, reopen them, or sign a change with --restate.') %}
    {% elif restate and not closed %}
        {% do causes.append('None of these days is closed, so there is nothing to restate. Leave out --restate.') %}
    {% endif %}
    {% do causes.extend(rowledger._late_window_causes(contract, last)) %}
    {% if not (contract.control_totals or source_complete or (restate and closed == days)) %}
        {% do causes.append('There are no control totals to show that everything has arrived. If you know that it has, add --source-complete.') %}
    {% endif %}
    {% if rowledger._routed_by_contract(entity) and 'quarantine_' ~ entity not in behind and rowledger._exists(rowledger._relation('quarantine_' ~ entity)) %}
        {% set totals = rowledger._control_result(contract, (first, last)) if contract.control_totals else {'failing': 0} %}
        {% do causes.append('The control totals do not match. ' ~ rowledger._told(dict(totals, name='source_balance', **rowledger._checks(entity).source_balance), 10)) if totals.failing %}
        {% do causes.extend(rowledger._gaps(contract, (first, last)) | map(attribute='message')) if contract.close.expect_every %}
        {% do causes.extend(rowledger._open_quarantine_causes(entity, first, last)) %}
    {% endif %}
    {% do return({'refused': unbuilt + causes}) if unbuilt or causes %}

    {% set seen = rowledger._rows(
        'with' ~ rowledger._decisions_step(entity) ~ rowledger._period_steps() ~ 'found as (select batch_id from seen_batches) select * from found'
    ) | map(attribute='batch_id') | list %}
    {% do return({
        'refused': [], 'changes': changes, 'figures': rowledger._day_figures(contract, days), 'declared': not contract.control_totals,
        'unseen': rowledger._batch_ids(entity) | reject('in', dict.fromkeys(seen)) | list,
    }) %}
{% endmacro %}


{# The closed ones of these days. #}
{% macro _ask_reopen(entity, recorded, first, last) %}
    {% set days = rowledger._days_between(entity, first, last) %}
    {% do rowledger._expect_built(entity) %}
    {% do rowledger._assume_recorded(entity, recorded) %}
    {% set closed = rowledger._closed_days(entity) %}
    {% set days = days | select('in', closed) | list %}
    {% do return({'days': days, 'refused': [] if days else ['None of these days is closed.' ~ (' Closed: ' ~ rowledger._day_runs(closed | list) ~ '.' if closed else '')]}) %}
{% endmacro %}


{% macro _days_between(entity, first, last) %}
    {% set contract, date, days = rowledger.contract(entity), modules.datetime.date, [] %}
    {% do rowledger._refuse(contract.places.business_day, 'periods are made of business days, and ' ~ entity ~ ' has none. Name a date or timestamp column here.') if not contract.business_day %}
    {% for ordinal in range(date.fromisoformat(first).toordinal(), date.fromisoformat(last).toordinal() + 1) %}
        {% do days.append(date.fromordinal(ordinal).isoformat()) %}
    {% endfor %}
    {% do return(days) %}
{% endmacro %}


{# Days in order, with each run of them written by its ends. #}
{% macro _day_runs(days) %}
    {% set runs = [] %}
    {% for day in days %}
        {% set ordinal = modules.datetime.date.fromisoformat(day).toordinal() %}
        {% set run = runs.pop() if runs and runs[-1].ordinal == ordinal - 1 else {'first': day} %}
        {% do runs.append(dict(run, ordinal=ordinal, text=day if run.first == day else run.first ~ ' to ' ~ day)) %}
    {% endfor %}
    {% do return(runs | map(attribute='text') | join(', ')) %}
{% endmacro %}


{% macro _unbuilt(entity, recorded) %}
    {% set causes, batches, rows = [], rowledger._batches_waiting(entity), rowledger._rows_waiting(rowledger.contract(entity)) %}
    {% set decisions = rowledger._assume_recorded(entity, recorded) %}
    {% do causes.append('Batches of ' ~ entity ~ ' are landed but not built: ' ~ batches[:10] | join(', ') ~ (', ...' if batches | length > 10 else '') ~ '. Run: dbt build') if batches %}
    {% do causes.append('The source of ' ~ entity ~ ' has rows that are not built: ' ~ rows ~ '. Run: dbt build') if rows %}
    {% do causes.append('Decisions on ' ~ entity ~ ' are recorded but not built. Run: dbt build') if decisions.added or decisions.removed %}
    {% do return(causes) %}
{% endmacro %}


{# The last build may have been held by what the gate's own checks do not see, such as a test of the user's. #}
{% macro _last_verdict_causes(entity) %}
    {% set run = rowledger._rows('select held_by from ' ~ rowledger._relation('rowledger_runs') ~ " where entity = '" ~ entity ~ "' order by finished_at desc limit 1") %}
    {% set held_by = (run[0].held_by or '').split() | reject('eq', 'closed_days_unchanged') | list if run else [] %}
    {% do return(
        ['No build has reached a verdict. Run: dbt build'] if not run
        else ["The last build's verdict is HOLD: " ~ held_by | join(', ') ~ '. Cure that, and run: dbt build'] if held_by else []
    ) %}
{% endmacro %}


{% macro _late_window_causes(contract, last) %}
    {% set starts_at, days = contract.day_starts_at or '00:00', contract.close.late_days %}
    {% set now = rowledger._now().astimezone(modules.pytz.timezone(contract.time_zone)) %}
    {% set ends = [modules.datetime.date.fromisoformat(last).toordinal() + 1 + days, modules.datetime.date.max.toordinal()] | min %}
    {% set until = modules.datetime.date.fromordinal(ends) ~ ' ' ~ starts_at %}
    {% do return([] if now.strftime('%Y-%m-%d %H:%M') >= until else [
        'The late window has not passed: deliveries for ' ~ last ~ ' may come until ' ~ until ~ ' ' ~ contract.time_zone ~ ' (late_days: ' ~ days ~ ').'
    ]) %}
{% endmacro %}


{# Open quarantine of these days, of no day, or that would take the place of one of their records. #}
{% macro _open_quarantine_causes(entity, first, last) %}
    {% set staging, within = rowledger._relation('stg_' ~ entity), "business_day between date '" ~ first ~ "' and date '" ~ last ~ "'" %}
    {% set sql %}
select raw_row_id, _reason as reason, cast(business_day as string) as day, count(*) over () as still_open
from {{ staging }}
where
    _outcome = 'quarantined' and _decision is distinct from 'waive'
    and (business_day is null or {{ within }} or _related_raw_row_id in (select raw_row_id from {{ staging }} where {{ within }}))
order by raw_row_id
limit 10
    {% endset %}
    {% set rows, lines = rowledger._rows(sql), [] %}
    {% for row in rows %}
        {% do lines.append('\n    ' ~ row.raw_row_id ~ '  ' ~ row.reason ~ '  ' ~ (row.day or 'no day')) %}
    {% endfor %}
    {% do return([
        rows[0].still_open ~ (' quarantined delivery is' if rows | length == 1 else ' quarantined deliveries are')
        ~ ' still open. Repair, waive, accept or withdraw; to see all: rowledger quarantine ' ~ entity ~ lines | join
    ] if rows else []) %}
{% endmacro %}
