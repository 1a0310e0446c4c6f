{#
    What stands as signed for an entity:
        days         each closed day: {closed_at, close, sealed_at, head, booked_at, figures, lacks_seal}. `close` is the seal of
                     its close, and `head` that of its last adjustment or else the same. A close of an earlier release has none
                     until the decision `seal` gives it one
        adjustments  those in effect, in order: {seal, booked_on, days, decided_at, decided_by, note}
        needed       the ids of all these seals, each with its `first` and `last` day, the missing ones too
    An adjustment names the seal that it `follows` for each day, and counts for that day only if that seal is its head. So a
    restatement or a reopening cancels it, and of two that were made on separate branches only the first is booked.
#}
{% macro _books(entity) %}
    {% set cache = rowledger._decision_cache('books') %}
    {% if entity in cache %}{% do return(cache[entity]) %}{% endif %}
    {% set books, read = {'days': {}, 'adjustments': [], 'needed': {} }, {} %}
    {% for day, close in rowledger._closed_days(entity).items() %}
        {% do read.update({close.details: fromjson(close.details or '{}', {})}) if close.details not in read %}
        {% set details = read[close.details] %}
        {% set seal = details.get('seal') if details is mapping else none %}
        {% do books.days.update({day: {
            'closed_at': close.closed_at, 'close': seal, 'sealed_at': close.closed_at, 'head': seal, 'booked_at': close.closed_at,
            'figures': details, 'lacks_seal': false,
        }}) %}
    {% endfor %}
    {% set later = rowledger._later_seals(entity, books.days) %}
    {% for made in later if made.decision == 'seal' %}
        {% for day in made.days %}
            {% do books.days[day].update({'close': made.seal, 'head': made.seal, 'sealed_at': made.made_at}) if not books.days[day].close %}
        {% endfor %}
    {% endfor %}
    {% for day, booked in books.days.items() if booked.close %}
        {% do books.needed.setdefault(booked.close, {'first': day}).update({'last': day}) %}
    {% endfor %}
    {% set adjusting = later | selectattr('decision', 'eq', 'adjust') | selectattr('days') | list %}
    {% set seals = rowledger._seals(entity, books.needed | list + adjusting | map(attribute='seal') | list) %}
    {% for made in adjusting %}
        {% set head, days = seals[made.seal] and seals[made.seal].head, [] %}
        {% for day in made.days if not head or (day in head.follows and head.follows[day] == books.days[day].head) %}
            {% do days.append(day) %}
        {% endfor %}
        {% for day in days %}
            {% do books.days[day].update({'head': made.seal, 'booked_at': made.made_at}) %}
            {% do books.needed.setdefault(made.seal, {'first': day}).update({'last': day}) %}
        {% endfor %}
        {% do books.adjustments.append({
            'seal': made.seal, 'booked_on': made.booked_on, 'days': days, 'decided_at': made.decided_at, 'decided_by': made.decided_by, 'note': made.note,
        }) if head and days %}
    {% endfor %}
    {% for day, booked in books.days.items() if booked.head %}
        {% set close, head = seals[booked.close] and seals[booked.close].head, seals[booked.head] and seals[booked.head].head %}
        {% do booked.update({'figures': head.days.get(day)} if close and head else {'figures': none, 'lacks_seal': true}) %}
    {% endfor %}
    {% do cache.update({entity: books}) %}
    {% do return(books) %}
{% endmacro %}


{# The decisions `seal` and `adjust` in order, each with those of its `days` that have stayed closed since it was made. #}
{% macro _later_seals(entity, closed) %}
    {% set texts = rowledger._each_row('{1} as {0}', [
        ('seal', rowledger._dialect('json_text', 'details', 'seal')),
        ('first_day', 'coalesce(' ~ rowledger._dialect('json_text', 'details', 'first') ~ ', business_day)'),
        ('last_day', rowledger._dialect('json_text', 'details', 'through')),
        ('made_at', rowledger._instant_text('instant')),
    ]) %}
    {% set rows = rowledger._ask_decisions(entity, 'select distinct decision, business_day as booked_on, decided_at, decided_by, note, '
        ~ texts | join(', ') ~ " from decisions where decision in ('seal', 'adjust') order by made_at, booked_on") if closed else [] %}
    {% set found = [] %}
    {% for row in rows | selectattr('seal') | selectattr('last_day') | selectattr('first_day') | unique(attribute='seal') %}
        {% do found.append(dict(row, days=[])) %}
        {% for day in closed | select('ge', row.first_day) | select('le', row.last_day) if closed[day].closed_at < row.made_at %}
            {% do found[-1].days.append(day) %}
        {% endfor %}
    {% endfor %}
    {% do return(found) %}
{% endmacro %}


{# The seals that stand as the `close` or the `head` of some day. #}
{% macro _standing_seals(entity, role) %}
    {% do return(dict.fromkeys(rowledger._books(entity).days.values() | rejectattr('lacks_seal') | map(attribute=role) | select) | list) %}
{% endmacro %}


{# A digest of all that `_books` gives, for the state of a table that is made from it. #}
{% macro _books_digest(entity) %}
    {% set books = rowledger._books(entity) %}
    {% if 'digest' not in books %}
        {% set adjusted = books.adjustments | map(attribute='days') | map('join', ' ') | list %}
        {% do books.update({'digest': rowledger._digest_of([rowledger._decision_summary(entity).periods, rowledger._standing_seals(entity, 'head'), adjusted])}) %}
    {% endif %}
    {% do return(books.digest) %}
{% endmacro %}


{% macro _reads_unsigned(contract, measure) %}
    {% do return(measure.reads | select('in', contract.value_columns) | reject('in', contract.signed) | list | length > 0) %}
{% endmacro %}


{# The closed days. A report that reads an unsigned column has only those that were closed before it did. #}
{% macro _days_closed_for(entity, report=none) %}
    {% set days, found = rowledger._books(entity).days, {} %}
    {% if not report or report.is_signed %}{% do return(days) %}{% endif %}
    {% for day, booked in days.items() if booked.figures is mapping and report.name in booked.figures.get('reports', {}) %}
        {% do found.update({day: booked}) %}
    {% endfor %}
    {% do return(found) %}
{% endmacro %}


{# The CTE `<prefix>sealed_days`, of an entity that has closed days: each `_day` as text, with what `_books` says of it. #}
{% macro _sealed_days_step(entity, prefix='', report=none) %}
{% set runs = [] %}
{% for day, booked in rowledger._days_closed_for(entity, report).items() %}
    {% set facts = [booked.close or '', booked.head or '', booked.closed_at, booked.sealed_at, booked.booked_at] %}
    {% if runs and runs[-1].facts == facts and runs[-1].last[:8] == day[:8] and runs[-1].last[8:] | int + 1 == day[8:] | int %}
        {% do runs[-1].update({'last': day}) %}
    {% else %}
        {% do runs.append({'first': day, 'last': day, 'facts': facts}) %}
    {% endif %}
{% endfor %}
-- The closed days of {{ entity }}, each with the seal of its close, and the last seal that has changed it.
{{ prefix }}sealed_days as (
    select cast(_first + cast(_step as int) as string) as _day, _close, _head, _closed_at, _sealed_at, _booked_at
    from (
        select *, {{ rowledger._dialect('unnest', rowledger._dialect('zero_to', '_further')) }} as _step
        from (
            values
            {% for run in runs %}
            (date '{{ run.first }}', {{ run.last[8:] | int - run.first[8:] | int }}, {{ rowledger.literals(run.facts) }}){{ ',' if not loop.last }}
            {% endfor %}
        ) as runs (_first, _further, _close, _head, _closed_at, _sealed_at, _booked_at)
    ) as spans
),
{% endmacro %}


{# The seals of the adjustments that have rows in a `part`, grouped as `_seals_with` does. #}
{% macro _adjustments_with(entity, part) %}
    {% do return(rowledger._seals_with(entity, rowledger._books(entity).adjustments | map(attribute='seal') | list, part)) %}
{% endmacro %}


{# After `from`: the rows of a `part` of these adjustments that are in effect, each with its `_booked_on` and the adjustment's `_turn`. #}
{% macro _booked_rows(entity, ids, part) -%}
    {{ rowledger._seal_rows(entity, ids, [part]) }} as sealed
    inner join (
        select *, {{ rowledger._dialect('unnest', rowledger._dialect('split_words', '_days')) }} as _booked_day
        from (
            values
            {% for made in rowledger._books(entity).adjustments | selectattr('seal', 'in', ids) %}
            ('{{ made.seal }}', date {{ rowledger.literal(made.booked_on) }}, {{ rowledger.literal(made.decided_at) }}, '{{ made.days | join(' ') }}'){{ ',' if not loop.last }}
            {% endfor %}
        ) as made (_booked_seal, _booked_on, _turn, _days)
    ) as booked on _seal = _booked_seal and _day = _booked_day
{%- endmacro %}
