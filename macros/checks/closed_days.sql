{% macro _find_closed_days_unchanged(contract, scope) %}
    {% do return(none) if not rowledger._decided(contract.entity).periods %}
    {% set found = rowledger._closed_day_changes(contract, scope.preview[contract.entity] if scope.preview else none) %}
    {% do return(dict(rowledger._as_result(found.changes), states=found.states)) %}
{% endmacro %}


{# The `changes`: closed days whose figures are not those that their close recorded, as {business_day, difference}.
   A preview, in which other relations stand in, gives the `stored` staging table, and every day is then digested. #}
{% macro _closed_day_changes(contract, stored=none) %}
    {% set closed = rowledger._closed_days(contract.entity) %}
    {% set recorded, layouts, changes = {}, {}, [] %}
    {% for day, close in closed.items() %}
        {% set figures = fromjson(close.figures, {}) %}
        {% if figures is mapping and figures.get('columns') is sequence and figures.get('reports') is mapping and figures.reports.values() | reject('mapping') | list == [] %}
            {% do recorded.update({day: figures}) %}
        {% else %}
            {% do changes.append({'business_day': day, 'difference': 'its close holds no figures that can be read'}) %}
        {% endif %}
    {% endfor %}

    {# What was added to the contract after a close is no part of it, and is held to its first figures instead. #}
    {% set doubt = {'days': recorded | list} if stored else rowledger._days_in_doubt(contract, recorded) %}
    {% for day in doubt.days %}
        {% set layout = {'columns': recorded[day].columns, 'reports': {}} %}
        {% for name, report in recorded[day].reports.items() %}
            {% do layout.reports.update({name: report.get('totals', {}) | list}) %}
        {% endfor %}
        {% do layouts.setdefault(layout | string, dict(layout, days=[])).days.append(day) %}
    {% endfor %}
    {% for layout in layouts.values() %}
        {% for day, figures in rowledger._day_figures(contract, layout.days, layout).items() %}
            {% set differences = rowledger._differences(recorded[day], figures) %}
            {% do changes.append({'business_day': day, 'difference': differences | join('; ')}) if differences %}
        {% endfor %}
    {% endfor %}
    {% set added = rowledger._added_measure_changes(contract, recorded, doubt.days | reject('in', changes | map(attribute='business_day') | list) | list, stored or rowledger._relation('stg_' ~ contract.entity)) %}
    {% do changes.extend(added.changes) %}
    {% do return({'changes': changes | sort(attribute='business_day'), 'states': dict(added.states, **({doubt.subject: doubt.verified} if doubt.verified else {}))}) %}
{% endmacro %}


{#
    A measure that came after a day's close is published as closed all the same, so it must not change unsigned either.
    Gives the `changes` on these days since the first PASS with that measure, and the `states` that keep its figures.
#}
{% macro _added_measure_changes(contract, recorded, days, stored) %}
    {% set subject, closed = rowledger._subject(stored) ~ ':added_measures', rowledger._closed_days(contract.entity) %}
    {% set known, kept, words = rowledger._latest(subject).state, {}, {} %}
    {% for report in contract.reports.values() if report.calendar.columns %}
        {% for measure in report.measures %}
            {% set unsigned, name = {}, report.name ~ '.' ~ measure.name ~ ' by ' ~ report.grain | sort | join(' ') %}
            {% for day, figures in recorded.items() if measure.name not in figures.reports.get(report.name, {}).get('totals', {}) %}
                {% set key = name ~ ' on ' ~ day ~ ', closed at ' ~ closed[day].closed_at %}
                {% do kept.update({key: known[key]}) if key in known %}
                {% do unsigned.update({day: key}) if day in days or key not in known %}
            {% endfor %}
            {% set layout = {'columns': [], 'reports': {report.name: [measure.name]} } %}
            {% for day, figures in (rowledger._day_figures(contract, unsigned | list, layout) if unsigned else {}).items() %}
                {% set first = kept.setdefault(unsigned[day], figures.reports) %}
                {% do words.setdefault(day, []).extend(rowledger._differences(dict(figures, reports=first), figures)) %}
            {% endfor %}
        {% endfor %}
    {% endfor %}
    {% set changes = [] %}
    {% for day, differences in words.items() if differences %}
        {% do changes.append({'business_day': day, 'difference': differences | join('; ')}) %}
    {% endfor %}
    {% do return({'changes': changes, 'states': {subject: kept} }) %}
{% endmacro %}


{#
    The closed `days` that must be digested, and the state to record if they hold. A build spares those that held before,
    if Silver is the sealed staging table's accepted rows, none of the day's was written since, and none has left it.
#}
{% macro _days_in_doubt(contract, recorded) %}
    {% set entity = contract.entity %}
    {% set staging, closed = rowledger._relation('stg_' ~ entity), rowledger._closed_days(entity) %}
    {% set subject, staged = rowledger._subject(staging) ~ ':closed_days', rowledger._state(staging) %}
    {% if not (recorded and flags.WHICH != 'test' and rowledger._values_agree(entity) and not rowledger._fingerprint(entity, 'stg').broken_seals) %}
        {% do return({'days': recorded | list, 'verified': none}) %}
    {% endif %}
    {% set known, terms = rowledger._latest(subject).state, local_md5([staged.generation, contract.reports] | string) %}
    {% set earlier = closed.values() | selectattr('closed_at', 'le', known.get('closed_at', '')) | list %}
    {% set spared = {} %}
    {% if known.get('terms') == terms and known.closes == local_md5(earlier | string) %}
        {% set found = {} %}
        {% for row in rowledger._rows(
            "select cast(business_day as string) as day, count(case when _outcome = 'accepted' then 1 end) as records, "
            ~ "max(case when _outcome = 'accepted' then _revision end) as revision from " ~ staging ~ ' group by business_day'
        ) %}
            {% do found.update({row.day: row}) %}
        {% endfor %}
        {% for day in earlier | map(attribute='day') if day in recorded %}
            {% set now = found.get(day, {'records': 0, 'revision': 0}) %}
            {% do spared.update({day: true}) if now.records == recorded[day].get('records') and (now.revision or 0) <= known.revision %}
        {% endfor %}
    {% endif %}
    {% do return({
        'days': recorded | reject('in', spared) | list,
        'subject': subject,
        'verified': {
            'terms': terms, 'revision': staged.revision,
            'closed_at': closed.values() | map(attribute='closed_at') | max, 'closes': local_md5(closed.values() | list | string),
        },
    }) %}
{% endmacro %}


{# How a day's figures have changed, in words. #}
{% macro _differences(then, now) %}
    {% set words = [] %}
    {% for name in then.columns if name not in now.columns and then.get('records') %}
        {% do words.append('the column ' ~ name ~ ' is gone') %}
    {% endfor %}
    {% if then.get('records') != now.records %}
        {% do words.append('records ' ~ rowledger._movement(then.get('records'), now.records)) %}
    {% elif then.get('fingerprint') != now.fingerprint and not words %}
        {% do words.append('values in Silver differ') %}
    {% endif %}
    {% for name, report in then.reports.items() %}
        {% set found, moved = now.reports.get(name), [] %}
        {% for measure, total in report.get('totals', {}).items() if found and found.totals.get(measure) != total %}
            {% do moved.append(name ~ '.' ~ measure ~ ' ' ~ (rowledger._movement(total, found.totals[measure]) if measure in found.totals else 'is gone')) %}
        {% endfor %}
        {% if not found %}
            {% do moved.append('the report ' ~ name ~ ' is gone') if report.get('lines') %}
        {% elif not moved and (found.lines, found.fingerprint) != (report.get('lines'), report.get('fingerprint')) %}
            {% do moved.append('lines of ' ~ name ~ ' differ') %}
        {% endif %}
        {% do words.extend(moved) %}
    {% endfor %}
    {% do return(words) %}
{% endmacro %}


{# "10.5 -> 12 (+1.5)". The difference is worked out on the digits, so it is exact. #}
{% macro _movement(then, now) %}
    {% set moved = ('none' if then is none else then) ~ ' -> ' ~ ('none' if now is none else now) %}
    {% set numbers = [] %}
    {% for value in [then, now] %}
        {% set parts = modules.re.fullmatch('(-?\\d+)\\.?(\\d{0,38})', (value or 0) | string) %}
        {% do return(moved) if not parts %}
        {% do numbers.append((parts[1] ~ parts[2].ljust(38, '0')) | int) %}
    {% endfor %}
    {% set digits = ((numbers[1] - numbers[0]) | abs | string).zfill(39) %}
    {% do return(moved ~ ' (' ~ ('-' if numbers[1] < numbers[0] else '+') ~ (digits[:-38] ~ '.' ~ digits[-38:]).rstrip('0').rstrip('.') ~ ')') %}
{% endmacro %}
