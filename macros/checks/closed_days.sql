{% macro _find_closed_days_unchanged(contract, scope) %}
    {% if not rowledger._decision_summary(contract.entity).periods %}{% do return(none) %}{% endif %}
    {% set found = rowledger._closed_day_changes(contract, scope.preview[contract.entity] if scope.preview else none) %}
    {% do return(dict(rowledger._as_result(found.changes), states=found.states)) %}
{% endmacro %}


{#
    The `changes`: closed days whose figures are not those that their close, or their last adjustment, recorded, as {business_day, difference}.
    In a preview another relation stands in for the staging table, and `stored` is the real one.
#}
{% macro _closed_day_changes(contract, stored=none) %}
    {% set signed, differences = {}, {} %}
    {% for day, booked in rowledger._books(contract.entity).days.items() if not booked.lacks_seal %}
        {% set figures = booked.figures %}
        {% set has_parts = figures is mapping and figures.get('columns') is sequence and figures.get('reports') is mapping %}
        {% if has_parts and not figures.reports.values() | reject('mapping') | list %}
            {% do signed.update({day: figures}) %}
        {% else %}
            {% do differences.update({day: ["'its close holds no figures that can be read'"]}) %}
        {% endif %}
    {% endfor %}
    {% set added = rowledger._added_measure_differences(contract, signed, stored or rowledger._relation('stg_' ~ contract.entity)) %}
    {% do differences.update(added.differences) %}
    {% do differences.update(rowledger._day_differences(contract, signed)) %}
    {% for day, text in rowledger._moved_periods(contract).items() %}
        {% do differences.setdefault(day, []).append(rowledger.literal(text)) %}
    {% endfor %}
    {% set rows = [] %}
    {% for day, texts in differences.items() %}
        {% do rows.append('(' ~ rowledger.literal(day) ~ ", concat_ws('; ', " ~ texts | join(', ') ~ '))') %}
    {% endfor %}
    {% set sql = 'select * from (values ' ~ rows | join(', ') ~ ') as changes (business_day, difference) order by 1' %}
    {% do return({'changes': rowledger._rows(sql) if rows else [], 'states': added.states}) %}
{% endmacro %}


{# The periods of a fiscal calendar that are still closed as they were signed, and that the calendar now gives other days. By last day. #}
{% macro _moved_periods(contract) %}
    {% set found, closed = {}, rowledger._closed_days(contract.entity) %}
    {% set now = rowledger._by('period', rowledger._calendar_periods(contract)) if contract.calendar else {} %}
    {% set ids = rowledger._standing_seals(contract.entity, 'close') if now else [] %}
    {% for id in ids %}
        {% for name, (first, last) in rowledger._seals(contract.entity, ids)[id].head.periods.items() if name in now %}
            {% set is_closed = closed | select('ge', first) | select('le', last) | list | length > rowledger._day_number(last) - rowledger._day_number(first) %}
            {% if is_closed and [now[name].first_day, now[name].last_day] != [first, last] %}
                {% do found.update({last: name ~ ' was closed as ' ~ first ~ ' to ' ~ last ~ ', and now goes from ' ~ now[name].first_day ~ ' to ' ~ now[name].last_day}) %}
            {% endif %}
        {% endfor %}
    {% endfor %}
    {% do return(found) %}
{% endmacro %}


{# The `_differences` of each day that has any from its `signed` figures. Columns and measures that came later are left out. #}
{% macro _day_differences(contract, signed) %}
    {% set layouts, found = {}, {} %}
    {% for day, figures in signed.items() %}
        {% set layout = {'columns': figures.columns, 'reports': {} } %}
        {% for name, report in figures.reports.items() %}
            {% do layout.reports.update({name: report.get('totals', {}) | list}) %}
        {% endfor %}
        {% do layouts.setdefault(layout | string, dict(layout, days=[])).days.append(day) %}
    {% endfor %}
    {% for layout in layouts.values() %}
        {% for day, figures in rowledger._day_figures(contract, layout.days, layout).items() if figures != signed[day] %}
            {% set differences = rowledger._differences(signed[day], figures) %}
            {% do found.update({day: differences}) if differences %}
        {% endfor %}
    {% endfor %}
    {% do return(found) %}
{% endmacro %}


{#
    A measure that was added after a day's close is published as closed too, so it must not change unsigned either.
    Gives the `differences` of each day since the first PASS with that measure, and the `states` that keep those first figures.
#}
{% macro _added_measure_differences(contract, signed, stored) %}
    {% set subject, closed = rowledger._subject(stored) ~ ':added_measures', rowledger._books(contract.entity).days %}
    {% set known, first_figures, found = rowledger._latest(subject).state, {}, {} %}
    {% for report in contract.reports.values() if report.calendar.columns %}
        {% set its_days = rowledger._days_closed_for(contract.entity, report) %}
        {% for measure in report.measures if not rowledger._reads_unsigned(contract, measure) %}
            {% set name, days = report.name ~ '.' ~ measure.name ~ ' by ' ~ report.grain | sort | join(' '), [] %}
            {% for day, figures in signed.items() if day in its_days and measure.name not in figures.reports.get(report.name, {}).get('totals', {}) %}
                {% do days.append(day) %}
            {% endfor %}
            {% set layout = {'columns': [], 'reports': {report.name: [measure.name]} } %}
            {% for day, figures in (rowledger._day_figures(contract, days, layout) if days else {}).items() %}
                {% set key = name ~ ' on ' ~ day ~ ', closed at ' ~ closed[day].booked_at %}
                {% do first_figures.update({key: known.get(key, figures.reports)}) %}
                {% set differences = rowledger._differences(dict(figures, reports=first_figures[key]), figures) %}
                {% do found.setdefault(day, []).extend(differences) if differences %}
            {% endfor %}
        {% endfor %}
    {% endfor %}
    {% do return({'differences': found, 'states': {subject: first_figures} }) %}
{% endmacro %}


{# How a day's figures have changed, as a list of SQL texts. #}
{% macro _differences(then, now) %}
    {% set texts = [] %}
    {% for name in then.columns if name not in now.columns and then.get('records') %}
        {% do texts.append(rowledger.literal('the column ' ~ name ~ ' is gone')) %}
    {% endfor %}
    {% if then.get('records') != now.records %}
        {% do texts.append(rowledger._movement('records', then.get('records'), now.records)) %}
    {% elif then.get('fingerprint') != now.fingerprint and not texts %}
        {% do texts.append("'values in Silver differ'") %}
    {% endif %}
    {% for name, report in then.reports.items() %}
        {% set found = now.reports.get(name) %}
        {% for measure, total in report.get('totals', {}).items() if found and found.totals.get(measure) != total %}
            {% set label = name ~ '.' ~ measure %}
            {% set is_gone = measure not in found.totals %}
            {% do texts.append(rowledger.literal(label ~ ' is gone') if is_gone else rowledger._movement(label, total, found.totals[measure])) %}
        {% else %}
            {% if not found %}
                {% do texts.append(rowledger.literal('the report ' ~ name ~ ' is gone')) if report.get('lines') %}
            {% elif (found.lines, found.fingerprint) != (report.get('lines'), report.get('fingerprint')) %}
                {% do texts.append(rowledger.literal('lines of ' ~ name ~ ' differ')) %}
            {% endif %}
        {% endfor %}
    {% endfor %}
    {% do return(texts) %}
{% endmacro %}


{# SQL for "kg 10.5 -> 12 (+1.5)". The part in brackets is left out unless both are numbers. #}
{% macro _movement(label, then, now) %}
    {% set before, after = (then or 0) | string, (now or 0) | string %}
    {% set places = [before.partition('.')[2] | length, after.partition('.')[2] | length] | max %}
    {% set type = 'decimal(37,' ~ [places, 36] | min ~ ')' %}
    {% set change = '(try_cast(' ~ rowledger.literal(after) ~ ' as ' ~ type ~ ') - try_cast(' ~ rowledger.literal(before) ~ ' as ' ~ type ~ '))' %}
    {{ rowledger.literal(label ~ ' ' ~ ('none' if then is none else then) ~ ' -> ' ~ ('none' if now is none else now)) }}
    || coalesce(case when {{ change }} < 0 then ' (' else ' (+' end || {{ rowledger._figure_text(change, type, false) }} || ')', '')
{% endmacro %}
