{#
    Ends in `control`: the source's totals, read as deliveries are, so they may be of any type. `terms` holds grain, measures
    ({name, sql}), tolerance, settings and `typed_by`, a relation with the columns of what arrived. Landed totals also have
    `texts`, the SQL for each column. Gives the `sql`, and its columns: the `keys` and the `sums`.
#}
{% macro _stated_steps(totals, terms) %}
{% set grain, landed = terms.grain, terms.get('texts') %}
{% set names = grain + terms.measures | map(attribute='name') | list %}
{% set grain_types = rowledger._types_of(rowledger._names(grain), terms.typed_by) if grain else [] %}
{% set types = grain_types + rowledger._types_of(terms.measures | map(attribute='sql') | list, terms.typed_by) %}
{% set given = [] if landed else rowledger._types_of(rowledger._names(names), totals) %}
{% set columns, native = [], [] %}
{% for type in types %}
    {% set name, label = ('grain_' if loop.index <= grain | length else 'measure_') ~ loop.index, names[loop.index0] %}
    {% set read = terms.get('formats', {}).get(label) or {} %}
    {% set column = rowledger._total_column(type, loop.index > grain | length) %}
    {% do columns.append(dict(column, name=name, headers=terms.headers[label] if landed else [name], label=label, found=type, **read)) %}
    {% do native.append(name) if not landed and rowledger._type_family(given[loop.index0]) != 'text' %}
{% endfor %}
{% set line = 'over (' ~ ('partition by ' ~ columns[:grain | length] | map(attribute='name') | join(', ') if grain else '') ~ ')' %}
{% set sql %}
stated as (
    select
        {% for column in columns %}
        {{ rowledger._landed_total(landed[column.label], column, terms.settings) if landed
            else rowledger._canonical_text(adapter.quote(column.label), given[loop.index0]) }} as _raw__{{ column.name }},
        {% endfor %}
        {% if landed %}
        _decimal_mark, _date_order, _format, _native, _batch_id
        {% else %}
        cast(null as string) as _decimal_mark,
        cast(null as string) as _date_order,
        1 as _format,
        ',{{ native | join(',') }},' as _native
        {% endif %}
    from {{ totals }}
),
{{ rowledger._typing_steps(columns, terms.settings, 'stated', 'stated_') }}
control as (
    select *, count(*) {{ line }} as _copies
    {% if landed %}
    {# A later file corrects a line of an earlier one. #}
    from (select *, max(_batch_id) {{ line }} as _latest from stated_typed) as versions
    where _batch_id = _latest
    {% else %}
    from stated_typed
    {% endif %}
),
{% endset %}
{% do return({'sql': sql, 'keys': columns[:grain | length], 'sums': columns[grain | length:]}) %}
{% endmacro %}


{# If the decimal mark is unknown, a total of an integer column reads 140,750 as 140750. #}
{% macro _landed_total(text, column, settings) %}
    {% if settings.decimal_mark or column.type != 'decimal' or rowledger._type_family(column.found) != 'integer' %}
        {% do return(text) %}
    {% endif %}
    {% set is_open = "coalesce(_decimal_mark, '') not in ('.', ',') and not coalesce(" ~ rowledger._is_native(column) ~ ', false)' %}
    {% do return('case when ' ~ is_open ~ ' and ' ~ rowledger._matches(text, '[^0-9]*[1-9][0-9]{0,2}[.,][0-9]{3}[^0-9]*')
        ~ ' then translate(' ~ text ~ ", '.,', '') else " ~ text ~ ' end') %}
{% endmacro %}


{#
    Lines on which the source's `totals` and the `arrived` rows disagree. `days` is (first, last), and keeps only the lines
    that bear on those business days; `periods` then names those that have any of them.
#}
{% macro _source_faults(arrived, totals, terms, days=none, periods=[]) %}
{% set grain, measures, stated = terms.grain, terms.measures, rowledger._stated_steps(totals, terms) %}
{% set keys, sums, columns = stated['keys'], stated.sums, stated['keys'] + stated.sums %}
{% set problem = '_problem' if 'problem' in grain else 'problem' %}
{% set dated = keys | selectattr('type', 'eq', 'date') | list %}
{% set day = (dated | selectattr('label', 'eq', 'business_day') | list + dated) | first if dated else none %}
{% set period = keys | selectattr('label', 'eq', 'business_period') | first or none %}
with
{{ stated.sql }}
summed as (
    select
        {% for column in keys %}
        cast({{ adapter.quote(column.label) }} as {{ column.sql_type }}) as {{ column.name }},
        {% endfor %}
        {% for measure in measures %}
        {{ measure.sql ~ ('\n       ' if '--' in measure.sql else '') }} as {{ sums[loop.index0].name }},
        {% endfor %}
        {{ "bool_or(business_day between date '" ~ days[0] ~ "' and date '" ~ days[1] ~ "') as _in_period," if days }}
        count(*) as _records
    from {{ arrived }} as arrived
    {{ 'group by ' ~ rowledger._names(grain, 'arrived') | join(', ') if grain }}
),
compared as (
    select
        {% for column in keys %}
        coalesce(control.{{ column.name }}, summed.{{ column.name }}) as {{ adapter.quote(column.label) }},
        {% endfor %}
        {% for column in sums %}
        control._text__{{ column.name }} as {{ adapter.quote('source_' ~ column.label) }},
        summed.{{ column.name }} as {{ adapter.quote('arrived_' ~ column.label) }},
        {% endfor %}
        case
            {% for column in columns if column.reader != 'text' %}
            when control.{{ column.name }} is null and control._text__{{ column.name }} is not null
                then {{ rowledger.literal('unreadable ' ~ column.label ~ ': ') }} || control._text__{{ column.name }}
                {% if column.type != 'boolean' and not column.get('formats') %}
                || case when control._ambiguous__{{ column.name }}
                    then ' reads two ways. Write it with no thousands separator, or with the year first' else '' end
                {% endif %}
            {% endfor %}
            when control._copies is null then case when summed._records > 0 then 'no control total' end
            when control._copies > 1 then 'several control totals'
            {% for column in sums %}
            {% set stated, found = 'control.' ~ column.name, 'cast(summed.' ~ column.name ~ ' as ' ~ column.sql_type ~ ')' %}
            {% set found = 'coalesce(' ~ found ~ ', ' ~ stated ~ ' * 0)' if column.type == 'decimal' else found %}
            when {{ rowledger._measure_differs(stated, found, column.found, terms.tolerance.get(column.label)) }}
                then case when summed._records > 0 then 'unequal' else 'nothing arrived' end
            {% endfor %}
        end as {{ problem }}
    from control
    full outer join summed on {{ rowledger._null_safe_equal(keys | map(attribute='name') | list, 'control', 'summed') }}
    {% if days %}
    {# A total for which nothing arrived is kept, unless a date or a period in its grain shows that it is about other days. #}
    where coalesce(summed._in_period, false) or (control._copies is not null and summed._in_period is null
        {%- if period %} and coalesce(control.{{ period.name }} in ({{ rowledger.literals(periods + ['']) }}), true){% endif %}
        {%- if day %}
        and coalesce(control.{{ day.name }} between
            least(date '{{ days[0] }}', (select min({{ day.name }}) from summed where _in_period)) and date '{{ days[1] }}', true)
        {%- endif %})
    {% endif %}
)
select * from compared where {{ problem }} is not null
{% endmacro %}


{# The column of a contract as which a total is read, given the engine's type of what it is compared with. #}
{% macro _total_column(type, is_measure) %}
    {% set family = 'decimal' if type == 'unknown' and is_measure else rowledger._type_family(type) %}
    {% if family == 'integer' and not is_measure %}
        {% do return({'type': 'integer', 'reader': 'number', 'sql_type': 'bigint'}) %}
    {% elif family in ('integer', 'decimal', 'float') %}
        {% do return({'type': 'decimal', 'reader': 'number', 'sql_type': 'decimal(38,10)', 'scale': 10, 'rounding': 'half_up'}) %}
    {% endif %}
    {% set sql_types = {'timestamp': rowledger.instant_type(), 'date': 'date', 'boolean': 'boolean'} %}
    {% set reader = family if family in sql_types else 'text' %}
    {% do return({'type': reader, 'reader': reader, 'sql_type': sql_types.get(family, 'string')}) %}
{% endmacro %}
