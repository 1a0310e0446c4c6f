{#
    Each business day that has a delivery or is closed, in order: day (ISO text), status (open or closed), deliveries,
    accepted, waived and open_quarantine. Withdrawn deliveries count nowhere, and those with no day are left out.
#}
{% macro _business_days(entity) %}
    {% set staging, days = rowledger._relation('stg_' ~ entity), {} %}
    {% if not rowledger.contract(entity).business_day or 'business_day' not in rowledger._columns_of(staging) %}{% do return([]) %}{% endif %}
    {% set facts = rowledger._relation_cache(staging) %}
    {% set sql %}
select
    cast(business_day as string) as day,
    count(*) as deliveries,
    count(case when _outcome = 'accepted' then 1 end) as accepted,
    count(case when {{ rowledger._has_status(rowledger.contract(entity), 'waived') }} then 1 end) as waived,
    count(case when {{ rowledger._has_status(rowledger.contract(entity), 'open') }} then 1 end) as open_quarantine
from {{ staging }}
where business_day is not null and _decision is distinct from 'withdraw'
group by business_day
    {% endset %}
    {% do facts.update({'days': rowledger._rows(sql)}) if 'days' not in facts %}
    {% for row in facts.days %}
        {% for name in ['deliveries', 'accepted', 'waived', 'open_quarantine'] %}
            {% do row.update({name: row[name] | int}) %}
        {% endfor %}
        {% do days.update({row.day: dict(row, status='open')}) %}
    {% endfor %}
    {% for day in rowledger._closed_days(entity) %}
        {% do days.setdefault(day, {'day': day, 'deliveries': 0, 'accepted': 0, 'waived': 0, 'open_quarantine': 0}).update({'status': 'closed'}) %}
    {% endfor %}
    {% do return(days.values() | sort(attribute='day')) %}
{% endmacro %}


{# The periods of `expect_every` with no delivery: those between the first and the last day, or within the scope's days. #}
{% macro _find_expected_periods(contract, scope) %}
    {% set every, days, present, bounds = contract.close.expect_every, scope.days, {}, [] %}
    {% if not (every and contract.business_day) %}{% do return(none) %}{% endif %}
    {% for period in rowledger._business_days(contract.entity) if period.deliveries %}
        {% set first, last = rowledger._period_numbers(period.day, every) %}
        {% do present.update({first: present.get(first, 0) + period.deliveries}) if first == last %}
        {# A waived delivery's day may be far off, and nobody will mend it. #}
        {% do bounds.append(period.day) if period.deliveries > period.waived %}
    {% endfor %}
    {% set gaps, bounds = [], days or bounds %}
    {% if bounds %}
        {% set first, last = rowledger._period_numbers(bounds[0], every)[0], rowledger._period_numbers(bounds[-1], every)[1] %}
        {% set first = first if days else rowledger._first_real_period(first, present) %}
        {% set marks = [first - 1] + present | select('ge', first) | select('le', last) | sort + [last + 1] %}
        {% for before, after in zip(marks, marks[1:]) if after - before > 1 %}
            {# Up to three missing periods in a row are named one by one, and more as one span. #}
            {% set missing = range(before + 1, after) if after - before <= 4 %}
            {% for start, end in (zip(missing, missing) if missing else [(before + 1, after - 1)]) %}
                {% set name = rowledger._period_name(start, every) ~ (' to ' ~ rowledger._period_name(end, every) if end > start else '') %}
                {% do gaps.append({'period': name, 'message': name ~ ' is missing: no line came, and one is expected every ' ~ every ~ '.'}) %}
            {% endfor %}
        {% endfor %}
    {% endif %}
    {% do return(gaps) %}
{% endmacro %}


{#
    The first period after the last delivery, if it is over and its `late_days` have passed. No other finding reads the
    clock, and this one never holds. A delivery dated in the future is taken for a typo and ignored.
#}
{% macro _find_feed_overdue(contract, scope) %}
    {% set every, ended = contract.close.expect_every, contract.close.ended %}
    {% if not every or scope.days %}{% do return(none) %}{% endif %}
    {% set today = rowledger._day_in_zone(rowledger._cutoff() or rowledger._now(), contract.time_zone) %}
    {% set days = rowledger._days_that_came(contract) | select('le', today) | sort %}
    {% if ended is true or not days %}{% do return([]) %}{% endif %}
    {% set next = rowledger._period_numbers(days[-1], every)[1] + 1 %}
    {% set first_not_due = rowledger._day_text([rowledger._day_number(today) - contract.close.late_days, 1] | max) %}
    {% if next >= rowledger._period_numbers(first_not_due, every)[0] or (ended and next > rowledger._period_numbers(ended, every)[1]) %}
        {% do return([]) %}
    {% endif %}
    {% set name = rowledger._period_name(next, every) %}
    {% set message = 'Nothing has come since ' ~ days[-1] ~ '. One is expected every ' ~ every ~ ', so ' ~ name ~ ' is overdue.' %}
    {% do return([{'period': name, 'since': days[-1], 'message': message}]) %}
{% endmacro %}


{#
    The business days that have a delivery or, where there are none such, the days on which anything came. That may also be
    a file that is empty or not yet built, or one that was skipped since it had not changed: see loading/resent.py.
#}
{% macro _days_that_came(contract) %}
    {% set entity = contract.entity %}
    {% if contract.business_day or not rowledger._exists(rowledger._relation('stg_' ~ entity)) %}
        {% do return(rowledger._business_days(entity) | selectattr('deliveries') | map(attribute='day') | list) %}
    {% endif %}
    {% set day = rowledger._business_day({'name': '_arrived_at', 'type': 'timestamp'}, contract.time_zone, none) %}
    {% set days = rowledger._rows(
        'select distinct cast(' ~ day ~ ' as string) as day from ' ~ rowledger._relation('stg_' ~ entity) ~ " where _decision is distinct from 'withdraw'"
    ) | map(attribute='day') | list %}
    {% set marks = rowledger._all_landed_files(entity ~ '.resent') %}
    {% set files = rowledger._landed_files(entity) | rejectattr('batch_id', 'in', dict.fromkeys(rowledger._batch_ids(entity))) | list %}
    {% for file in files + marks | selectattr('target', 'in', rowledger._own_marks(marks)) | list if file.batch_id %}
        {% do days.append(rowledger._day_in_zone(rowledger._landed_at(file.batch_id), contract.time_zone)) %}
    {% endfor %}
    {% do return(days) %}
{% endmacro %}


{#
    Skips a lone date long before the rest (a typo such as 2012 for 2021) when finding the first period: one that is over
    four periods before the next, with under a fifth of the usual deliveries.
#}
{% macro _first_real_period(first, present) %}
    {% set numbers, counts = present | select('ge', first) | sort, present.values() | sort %}
    {% for number, next in zip(numbers, numbers[1:] + [none]) %}
        {% if next is none or next - number <= 4 or 5 * present[number] >= counts[counts | length // 2] %}
            {% do return(first if loop.first else number) %}
        {% endif %}
    {% endfor %}
    {% do return(first) %}
{% endmacro %}


{# The number of a day's period, twice. With `every: weekday` a Saturday has none, and gives Monday's and Friday's. #}
{% macro _period_numbers(day, every) %}
    {% set ordinal = rowledger._day_number(day) %}
    {% set week, weekday = (ordinal - 1) // 7, (ordinal - 1) % 7 %}
    {% if every == 'weekday' %}{% do return((5 * week + [weekday, 5] | min, 5 * week + [weekday, 4] | min)) %}{% endif %}
    {% set number = {'day': ordinal, 'week': week, 'month': 12 * day[:4] | int + day[5:7] | int - 1}[every] %}
    {% do return((number, number)) %}
{% endmacro %}


{% macro _period_name(number, every) %}
    {% if every == 'month' %}
        {% set month = 'January February March April May June July August September October November December'.split()[number % 12] %}
        {% do return('%s %d (%04d-%02d)' | format(month, number // 12, number // 12, number % 12 + 1)) %}
    {% endif %}
    {% set ordinal = {'day': number, 'week': 7 * number + 1, 'weekday': 7 * (number // 5) + number % 5 + 1}[every] %}
    {% do return(('the week of ' if every == 'week' else '') ~ rowledger._day_text(ordinal)) %}
{% endmacro %}
