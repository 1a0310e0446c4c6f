{#
    What a close records of each of these days: the count and fingerprint of the signed columns and, for each report, of the lines
    that the day's records alone give, with its measures' totals. They depend on no engine, row order or raw_row_id.
    `layout` names the {columns, reports: {name: measures}} that are signed.
#}
{% macro _day_figures(contract, days, layout) %}
    {% set silver = rowledger._relation('silver_' ~ contract.entity) %}
    {% set records = '(select * from ' ~ silver ~ " where business_day in (date '" ~ days | join("', date '") ~ "')) as records" %}
    {% set columns = contract.value_columns | select('in', layout.columns) | sort %}
    {% set dividing, texts = contract.derived | selectattr('divides') | map(attribute='name') | list, {} %}
    {% for name, type in rowledger._columns_of(silver).items() %}
        {% do texts.update({name: rowledger._figure_text(adapter.quote(name), type, name in dividing)}) %}
    {% endfor %}

    {% set figures, found = {}, rowledger._digests_by_day(rowledger._map(texts.get, columns), records) %}
    {% for day in days %}
        {% set own = found.get(day, {'lines': 0, 'fingerprint': '0'}) %}
        {% do figures.update({day: {'records': own.lines, 'fingerprint': own.fingerprint, 'columns': columns, 'reports': {} } }) %}
    {% endfor %}

    {% for name, report in contract.reports.items() if name in layout.reports %}
        {% set measures = report.measures | selectattr('name', 'in', layout.reports[name]) | sort(attribute='name') %}
        {% set summed, amounts, named, lines = [], [], [], rowledger._map(texts.get, report.grain | sort) %}
        {% for type in (rowledger._types_of(measures | map(attribute='sql') | list, silver) if measures else []) %}
            {% set measure, alias = measures[loop.index0], '_measure_' ~ loop.index %}
            {% do summed.append({'name': alias, 'sql': measure.sql}) %}
            {% do amounts.append(rowledger._figure_text(alias, type, measure.divides)) %}
            {% do named.append(amounts[-1] ~ ' as ' ~ alias) %}
        {% endfor %}
        {% do summed.append({'name': '_records', 'sql': 'count(*)'}) %}
        {% set grain = rowledger._names((['business_day'] + report.grain) | unique | list) %}
        {% set found = rowledger._digests_by_day(lines + amounts, '(' ~ rowledger._summed(records, grain, summed) ~ ') as lines') %}
        {% set by_day = '(' ~ rowledger._summed(records, ['business_day'], summed) ~ ') as totals' %}
        {% set totals = rowledger._by('day', rowledger._rows('select ' ~ (['cast(business_day as string) as day'] + named) | join(', ') ~ ' from ' ~ by_day)) %}
        {% for day in days %}
            {% set own = {} %}
            {% for measure in measures %}
                {% do own.update({measure.name: totals.get(day, {}).get('_measure_' ~ loop.index)}) %}
            {% endfor %}
            {% do figures[day].reports.update({name: dict(found.get(day, {'lines': 0, 'fingerprint': '0'}), totals=own)}) %}
        {% endfor %}
    {% endfor %}
    {% do return(figures) %}
{% endmacro %}


{# For each business day of `source`, how many `lines` it has, and as its `fingerprint` the sum of 60 bits of each one's MD5. #}
{% macro _digests_by_day(texts, source) %}
    {% set names, selected, found = rowledger._each('_text_{n}', texts), ['business_day'] + rowledger._each('{0} as _text_{n}', texts), {} %}
    {% for row in rowledger._rows(
        'select cast(business_day as string) as day, count(*) as line_count, '
        ~ rowledger._sum_of_digests(rowledger._digest(names)) ~ ' as fingerprint'
        ~ '\nfrom (select ' ~ selected | join(', ') ~ ' from ' ~ source ~ ') as texts\ngroup by business_day'
    ) %}
        {% do found.update({row.day: {'lines': row.line_count | int, 'fingerprint': row.fingerprint}}) %}
    {% endfor %}
    {% do return(found) %}
{% endmacro %}
