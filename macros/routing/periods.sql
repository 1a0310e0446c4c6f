{# A fiscal calendar's periods in order, as {period, first_day, last_day}. None are known before it is built. #}
{% macro _calendar_periods(contract) %}
    {% set relation, facts = rowledger._readable(contract.calendar.node), rowledger._relation_cache(rowledger._relation(contract.calendar.node)) %}
    {% if 'periods' in facts or not rowledger._is_there(contract.calendar.node) %}{% do return(facts.get('periods', [])) %}{% endif %}
    {% set where, present = contract.calendar.node.original_file_path ~ ': ', rowledger._describe('select * from ' ~ relation) | map('lower') | list %}
    {% for name in ['period', 'first_day', 'last_day'] if name not in present %}
        {% do rowledger._refuse(contract, 'close.periods', where ~ 'it has no column ' ~ name ~ '. A calendar has period, first_day and last_day.') %}
    {% endfor %}
    {% set rows = rowledger._rows(
        'select distinct trim(cast(' ~ adapter.quote('period') ~ ' as string)) as period, trim(cast(first_day as string)) as first_day, '
        ~ 'trim(cast(' ~ adapter.quote('last_day') ~ ' as string)) as last_day, '
        ~ 'try_cast(first_day as date) <= try_cast(' ~ adapter.quote('last_day') ~ ' as date) as is_sound from ' ~ relation ~ ' order by 2 limit 5001'
    ) %}
    {% do rowledger._refuse(contract, 'close.periods', where ~ 'it has over 5,000 periods. Give each period one row.') if rows | length > 5000 %}
    {% set periods, names = [], {} %}
    {% for row in rows if row.period or row.first_day or row.last_day %}
        {% set days = rowledger._groups('(\\d{4}-\\d\\d-\\d\\d)(?: 00:00:00)?/(\\d{4}-\\d\\d-\\d\\d)(?: 00:00:00)?', row.first_day ~ '/' ~ row.last_day) %}
        {% if not row.period %}
            {% set problem = 'a row has no period. Name it.' %}
        {% elif not (days and row.is_sound) %}
            {% set problem = row.period ~ ' goes from ' ~ row.first_day ~ ' to ' ~ row.last_day ~ '. Write two dates such as 2025-10-27, the earlier first.' %}
        {% elif row.period in names %}
            {% set problem = row.period ~ ' is listed twice. Give each period its own name, such as 2025-P01.' %}
        {% elif periods and days[1] <= periods[-1].last_day %}
            {% set problem = periods[-1].period ~ ' and ' ~ row.period ~ ' both have ' ~ days[1] ~ '. A day lies in one period.' %}
        {% endif %}
        {% do rowledger._refuse(contract, 'close.periods', rowledger._printable(where ~ problem)) if problem %}
        {% do names.update({row.period: true}) %}
        {% do periods.append({'period': row.period, 'first_day': days[1], 'last_day': days[2]}) %}
    {% endfor %}
    {% do facts.update({'periods': periods}) %}
    {% do return(periods) %}
{% endmacro %}


{# SQL for the name of the period of a `day`. A contract that names no periods has months. #}
{% macro _period_of(contract, day='business_day') %}
    {% do return(rowledger._period_among(rowledger._calendar_periods(contract), day) if contract.calendar else 'substr(cast(' ~ day ~ ' as string), 1, 7)') %}
{% endmacro %}


{# A long calendar is halved, so that a day is compared with few of its periods. #}
{% macro _period_among(periods, day) %}
    {% set cases, half = [], periods | length // 2 %}
    {% if half > 8 %}
        {% set earlier, later = rowledger._period_among(periods[:half], day), rowledger._period_among(periods[half:], day) %}
        {% do return('case when ' ~ day ~ " < date '" ~ periods[half].first_day ~ "' then " ~ earlier ~ ' else ' ~ later ~ ' end') %}
    {% endif %}
    {% for period in periods %}
        {% do cases.append('\n        when ' ~ day ~ " between date '" ~ period.first_day ~ "' and date '" ~ period.last_day ~ "' then "
            ~ rowledger.literal(period.period)) %}
    {% endfor %}
    {% do return('case' ~ cases | join ~ '\n    end' if cases else 'cast(null as string)') %}
{% endmacro %}
