{#
    Lines on which the source's `totals` and the `arrived` rows disagree. The totals are read as deliveries are, so
    they may be of any type. `terms` holds grain, measures ({name, sql}), tolerance, settings and `typed_by`, a relation
    with the columns of `arrived`. `days` is (first, last), and keeps only the lines that bear on those business days.
#}
{% macro _source_faults(arrived, totals, terms, days=none) %}
{% set grain, measures = terms.grain, terms.measures %}
{% set names = grain + measures | map(attribute='name') | list %}
{% set types = (rowledger._types_of(rowledger._names(grain), terms.typed_by) if grain else []) + rowledger._types_of(measures | map(attribute='sql') | list, terms.typed_by) %}
{% set given = rowledger._types_of(rowledger._names(names), totals) %}
{% set columns, native = [], [] %}
{% for type in types %}
    {% set name = ('grain_' if loop.index <= grain | length else 'measure_') ~ loop.index %}
    {% do columns.append(dict(rowledger._read_column({'file': totals | string, 'path': []}, name, rowledger._total_type(type, name)), headers=[name], label=names[loop.index0], found=type)) %}
    {% do native.append(name) if given[loop.index0] not in ('varchar', 'string') %}
{% endfor %}
{% set keys, sums = columns[:grain | length], columns[grain | length:] %}
{% set problem = '_problem' if 'problem' in grain else 'problem' %}
{% set dated = keys | selectattr('type', 'eq', 'date') | list %}
{% set day = (dated | selectattr('label', 'eq', 'business_day') | list + dated) | first if dated else none %}
with
stated as (
    select
        {% for column in columns %}
        {{ rowledger._canonical_text(adapter.quote(column.label), given[loop.index0]) }} as _raw__{{ column.name }},
        {% endfor %}
        cast(null as string) as _decimal_mark,
        cast(null as string) as _date_order,
        ',{{ native | join(',') }},' as _native
    from {{ totals }}
),
{{ rowledger._typing_steps(columns, terms.settings, 'stated', 'stated_') }}
control as (
    select *, count(*) over ({{ 'partition by ' ~ keys | map(attribute='name') | join(', ') if keys }}) as _copies from stated_typed
),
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
            {% for column in columns if column.type != 'text' %}
            when control.{{ column.name }} is null and control._text__{{ column.name }} is not null
                then {{ rowledger.literal('unreadable ' ~ column.label ~ ': ') }} || control._text__{{ column.name }}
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
    full outer join summed on {{ rowledger._alike(keys | map(attribute='name') | list, 'control', 'summed') }}
    {% if days %}
    {# Of a line for which nothing arrived, only a date in its grain can tell that it is about other days. #}
    where coalesce(summed._in_period, false) or (control._copies is not null and summed._in_period is null
        {%- if day %} and coalesce(control.{{ day.name }} between least(date '{{ days[0] }}', (select min({{ day.name }}) from summed where _in_period)) and date '{{ days[1] }}', true){% endif %})
    {% endif %}
)
select * from compared where {{ problem }} is not null
{% endmacro %}


{# The contract type that a total is read as, given the engine's type of what it is compared with. #}
{% macro _total_type(type, name) %}
    {% set whole = modules.re.fullmatch('u?(tiny|small|big|huge)?int(eger)?|long', type) %}
    {% if whole and name.startswith('grain') %}
        {% do return('integer') %}
    {% elif whole or type.startswith('decimal') or rowledger._is_float(type) or (type == 'unknown' and name.startswith('measure')) %}
        {% do return({'type': 'decimal(38,10)', 'rounding': 'half_up'}) %}
    {% endif %}
    {% do return('timestamp' if type.startswith('timestamp') else type if type in ('date', 'boolean') else 'text') %}
{% endmacro %}


{# The terms of a contract's control totals, with what it left out found from the relation's columns; or a `mistake`. #}
{% macro _control_terms(contract) %}
    {% set written = contract.control_totals %}
    {% set totals = rowledger._relation(written.node) %}
    {% set present = rowledger._columns_of(totals) | map('lower') | list %}
    {% set measured, grains = {'row_count': 'count(*)'}, contract.key + (written.grain or []) %}
    {% for report in contract.reports.values() | reverse %}
        {% do grains.extend(report.grain) %}
        {% for measure in report.measures %}
            {% do measured.update({measure.name: measure.sql}) %}
        {% endfor %}
    {% endfor %}
    {% for name, type in rowledger._columns_of(rowledger._relation('stg_' ~ contract.entity)).items() if name in contract.value_columns and name not in grains %}
        {% if rowledger._total_type(type, 'measure') is mapping and not contract.column.get(name, {}).get('references') %}
            {% do measured.setdefault(name, 'sum(' ~ adapter.quote(name) ~ ')') %}
        {% endif %}
    {% endfor %}

    {% set grain, measures, mistakes = (written.grain or []) | list, (written.measures or []) | list, [] %}
    {% for name in present if name not in grain and name not in measures | map(attribute='name') and (written.grain is none or written.measures is none) %}
        {% if written.measures is none and name in measured %}
            {% do measures.append({'name': name, 'sql': measured[name]}) %}
        {% elif written.grain is none and name in contract.value_columns %}
            {% do grain.append(name) %}
        {% else %}
            {% do mistakes.append(
                "its column '" ~ name ~ "' is neither a column of the grain nor a measure. " ~ rowledger._nearest(name, (contract.value_columns + measured | list) | unique | list)
                ~ ' Rename it, or give control_totals its relation, grain and measures.'
            ) %}
        {% endif %}
    {% endfor %}
    {% set names = measures | map(attribute='name') | list %}
    {% for name in grain + names if name not in present %}
        {% do mistakes.append("it has no column '" ~ name ~ "'. " ~ rowledger._nearest(name, present)) %}
    {% endfor %}
    {% for name in written.tolerance if name not in names %}
        {% do mistakes.append("the tolerance is for '" ~ name ~ "', which is none of its measures. " ~ rowledger._nearest(name, names)) %}
    {% endfor %}
    {% do mistakes.append("it has no measure. Add row_count, or a column named like a report's measure.") if not measures %}
    {% do return({
        'totals': totals, 'grain': grain, 'measures': measures, 'tolerance': written.tolerance, 'settings': contract.settings,
        'typed_by': rowledger._relation('stg_' ~ contract.entity),
        'mistake': (totals.identifier ~ ': ' ~ (mistakes[0] if present else 'it is not in the warehouse. Run: dbt build')) if mistakes else none,
    }) %}
{% endmacro %}


{% macro _control_faults(contract, days=none) %}
    {% set terms = rowledger._control_terms(contract) %}
    {% do rowledger._refuse(contract.places.control_totals, terms.mistake) if terms.mistake %}
    {% do return(rowledger._source_faults('(' ~ rowledger._arrived(contract) ~ ')', terms.totals, terms, days)) %}
{% endmacro %}


{# A mistake in the totals fails their test. Here it is a result, so that the end of the build still records the run. #}
{% macro _control_result(contract, days=none) %}
    {% set mistake = rowledger._control_terms(contract).mistake %}
    {% do return(rowledger._listed_result('problem', [mistake]) if mistake else rowledger._query_result(rowledger._control_faults(contract, days))) %}
{% endmacro %}


{# What the source sent, with repeats counted once: the accepted deliveries, and the first of each quarantined one. #}
{% macro _arrived(contract) %}
{% set staging = rowledger._relation('stg_' ~ contract.entity) %}
{% set alike = ['_content_id', '_line', '_place'] if contract.dedup == 'batch' else contract.content + (['_copy'] if contract.dedup == 'line' else []) %}
{% set names = rowledger._names(contract.silver_columns) | join(', ') %}
        select {{ names }} from {{ staging }} where _outcome = 'accepted'
        union all
        select {{ names }}
        from (
            select staged.*, {{ rowledger._repeat_number(contract) }} as _nth
            from {{ staging }} as staged
            inner join {{ rowledger._relation('quarantine_' ~ contract.entity) }} as came on staged.raw_row_id = came.raw_row_id
            where staged._outcome = 'quarantined' and not staged._deletes
        ) as _held_once
        where _nth = 1 and not exists (
            select 1 from {{ staging }} as kept
            where kept._outcome = 'accepted' and kept._key_hash = _held_once._key_hash and {{ rowledger._alike(alike, 'kept', '_held_once') }}
                {{ 'and _held_once._content_id is not null' if contract.dedup == 'batch' }}
        )
{% endmacro %}


{# Numbers the quarantined deliveries that repeat each other, over `staged` and their values as they `came`. #}
{% macro _repeat_number(contract) %}
    {% set same = rowledger._identity(contract, 'staged') %}
    {% if contract.dedup != 'batch' %}
        {% do same.append('came._raw_text') %}
        {% for name in contract.content %}
            {% set column = adapter.quote(name) %}
            {% do same.append('staged.' ~ column) if contract.key and name not in contract.key %}
            {% do same.append('case when staged.' ~ column ~ " is null then nullif(trim(came." ~ column ~ "), '') end") %}
        {% endfor %}
    {% endif %}
    {% do return('row_number() over (partition by ' ~ same | join(', ') ~ ' order by staged.raw_row_id)') %}
{% endmacro %}
