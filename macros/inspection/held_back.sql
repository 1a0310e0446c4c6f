{#
    Each measure of an entity's reports over its open quarantine (`held`), its accepted records and `both` together,
    whatever their grain, and how many held deliveries have no amount for it.
#}
{% macro _held_back(contract) %}
    {% set measures = [] %}
    {% for report in contract.reports.values() %}
        {% for measure in report.measures %}
            {% set words = modules.re.findall('\\w+', modules.re.sub("'[^']*'", '', measure.sql | lower)) %}
            {% do measures.append(dict(measure, report=report.name, sums=rowledger._only_sums(measure.sql), reads=contract.value_columns | select('in', words) | list)) %}
        {% endfor %}
    {% endfor %}
    {% set totals = {} %}
    {% for row in rowledger._plain_rows(rowledger._held_totals(contract, measures)) %}
        {% do totals.update({row['_part'] or 'both': row}) %}
    {% endfor %}
    {% set blanks = rowledger._plain_rows(rowledger._held_blanks(contract, measures))[0] if measures and 'held' in totals else {} %}
    {% set found = [] %}
    {% for measure in measures %}
        {% set column = 'measure_' ~ loop.index %}
        {% do found.append({'report': measure.report, 'measure': measure.name, 'sums': measure.sums, 'counts_rows': measure.sql.lower().startswith('count'), 'without_amount': blanks.get(column, 0)}) %}
        {% for part in ['held', 'accepted', 'both'] %}
            {% do found[-1].update({part: totals.get(part, {}).get(column)}) %}
        {% endfor %}
    {% endfor %}
    {% do return({'counted': totals.get('held', {}).get('_counted', 0), 'measures': found}) %}
{% endmacro %}


{# Whether a measure is made of sums and counts alone, none of them distinct and none divided or multiplied by another. #}
{% macro _only_sums(sql) %}
    {% set text, adding = modules.re.sub("'[^']*'|\"[^\"]*\"|`[^`]*`", 'x', sql | lower), '\\b(sum|fsum|count|count_if|countif) ?\\(' %}
    {% set outside = namespace(text=modules.re.sub(adding, '#(', text)) %}
    {% for depth in range(text.count('(')) %}
        {% set outside.text = modules.re.sub('\\((?! ?distinct\\b)[^()#]*\\)', '', outside.text) %}
    {% endfor %}
    {% set words = modules.re.findall('[a-z_]\\w*', outside.text) %}
    {% set harmless = 'round coalesce ifnull nvl cast try_cast as decimal numeric bigint int integer double filter'.split() %}
    {% do return('#' in outside.text and not words | reject('in', harmless) | list and not modules.re.search('#.*[*/%].*#|/[^#+-]*#', outside.text)) %}
{% endmacro %}


{# Ends in `held`: the open quarantine with its typed values. Of deliveries that repeat each other only the first counts. #}
{% macro _held_steps(contract) %}
numbered as (
    select
        {{ rowledger._lines(rowledger._names(contract.silver_columns, 'staged')) }},
        {{ rowledger._repeat_number(contract) }} as _repeat
    from {{ rowledger._relation('quarantine_' ~ contract.entity) }} as came
    inner join {{ rowledger._relation('stg_' ~ contract.entity) }} as staged on came.raw_row_id = staged.raw_row_id
    where came._status = 'open' and staged._outcome = 'quarantined'
),
held as (
    select * from numbered where _repeat = 1
),
{% endmacro %}


{% macro _held_totals(contract, measures) %}
{% set names = rowledger._names(contract.silver_columns) | join(', ') %}
with
{{ rowledger._held_steps(contract) }}
parts as (
    select 'held' as _part, {{ names }} from held
    union all
    select 'accepted' as _part, {{ names }} from {{ rowledger._relation('stg_' ~ contract.entity) }} where _outcome = 'accepted'
)
select
    _part,
    {% for measure in measures %}
    {{ measure.sql }} as measure_{{ loop.index }},
    {% endfor %}
    count(*) as _counted
from parts
group by rollup (_part)
{% endmacro %}


{# A delivery has no amount if it lacks a value that the measure reads and so adds nothing to it. #}
{% macro _held_blanks(contract, measures) %}
with
{{ rowledger._held_steps(contract) }}
singly as (
    select
        {% for measure in measures %}
        {% set lacks = 'bool_or(' ~ rowledger._names(measure.reads) | join(' is null or ') ~ ' is null)' if measure.reads else 'false' %}
        {{ lacks }}{{ ' and coalesce((' ~ measure.sql ~ ') = 0, true)' if measure.sums }} as blank_{{ loop.index }}{{ ',' if not loop.last }}
        {% endfor %}
    from held
    group by raw_row_id
)
select
    {% for measure in measures %}
    count(case when blank_{{ loop.index }} then 1 end) as measure_{{ loop.index }}{{ ',' if not loop.last }}
    {% endfor %}
from singly
{% endmacro %}
