{# Reads a date or a timestamp as far as ISO text. On the way `_parts__<column>` holds
   year|month|day|hour|minute|second|fraction|a or p|zone, each as it was written. #}
{% macro _type_as_date(steps, column, settings) %}
    {% set text, awkward, parts, day, time, iso = rowledger._working_columns('text awkward parts day time iso', column) %}
    {% set spellings = rowledger._spellings() %}

    {% set plain = '[1-9][0-9]{3}-[0-9]{2}-[0-9]{2}' ~ ('(?:[T ]00:00:00)?' if column.reader == 'date' else
        '(?:[T ](?:[01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9](?:[.][0-9]{1,6})?(?:Z|[+-](?:0[0-9]|1[0-4]):[0-5][0-9])?)?') %}
    {% set sifted = 'lower(translate(' ~ rowledger._replaced(text, '[ \\t' ~ spellings.other_spaces ~ ']+', ' ') ~ ", '" ~ spellings.minus ~ "İ', '-I'))" %}
    {% set short = text if column.formats else rowledger._working_column('short', column) %}
    {% if not column.formats %}
        {% do steps.shortened.update({short: rowledger._short_date(column, settings, plain)}) %}
        {% set sifted -%}
        case
            when {{ short }} is not null then null
            else {{ sifted }}
        end
        {%- endset %}
    {% endif %}
    {% do steps.sifted.update({awkward: sifted}) %}

    {% set time_of_day = spellings.before_time ~ '([0-9]{1,2}(?::| ?[ap][.]?m)[ -~]*)' %}
    {% do steps.split.update({
        day: rowledger._replaced(awkward, ('' if column.formats else '^' ~ spellings.before_day ~ '|') ~ time_of_day, ''),
        time: 'regexp_extract(' ~ awkward ~ ", '" ~ time_of_day ~ "', 1)",
    }) %}
    {% set time_parts = rowledger._rewritten(time, '(?:' ~ spellings.time ~ ')?', '|$1|$2|$3|$4|$5|$6') %}

    {% if column.formats %}
        {% set iso_parts = rowledger._rewritten(day, '([0-9]{4})-([0-9]{2})-([0-9]{2})', '$1|$2|$3') %}
        {% do rowledger._add_format_steps(steps, column, iso_parts ~ '\n                || ' ~ time_parts) %}
    {% else %}
        {% do rowledger._add_spelling_steps(steps, column, settings, time_parts) %}
    {% endif %}

    {% set standard -%}
        case
            when {{ awkward }} is null then {{ short }}
            {%- if column.reader == 'date' %}
            {#- No time, or midnight. #}
            when {{ rowledger._matches(parts, '(?:[^|]*[|]){3}(?:0*(?:[|]0*){3}[|]|12(?:[|]0*){3}[|]a)[|].*') }}
                then cast({{ rowledger._date(parts) }} as string)
            {%- else %}
            {%- if not column.rounding %}
            when translate(substr(split_part({{ parts }}, '|', 7), 7), '0', '') <> '' then null
            {%- endif %}
            else cast({{ rowledger._date(parts) }} as string)
                || {{ rowledger._iso_time(parts) }}
            {%- endif %}
        end
    {%- endset %}
    {% do steps.standardised.update({iso: standard}) %}

    {% set date = 'try_cast(substr(' ~ iso ~ ', 1, 10) as date)' %}
    {% set refusals = [] if column.formats else [rowledger._working_column('ambiguous', column)] %}
    {% if not column.formats or '%a' in column.formats | join | lower %}
        {% do refusals.append(awkward ~ ' is not null and regexp_extract(' ~ awkward ~ ", '(?:^|[^a-z])(" ~ spellings.weekdays | join('|') ~ ")', 1)"
            ~ "\n                not in ('', " ~ rowledger._dialect('weekday', date) ~ ')') %}
    {% endif %}
    {% if column.reader == 'timestamp' %}
        {% do rowledger._add_instant_steps(steps, column, settings.time_zone or 'UTC', refusals) %}
    {% else %}
        {% set typed -%}
        case
            when {{ (refusals or [iso ~ ' is null']) | join(' then null\n            when ') }} then null
            else try_cast({{ iso }} as date)
        end
        {%- endset %}
        {% do steps.typed.update({adapter.quote(column.name): typed}) %}
    {% endif %}
{% endmacro %}


{# ISO text as it is, and 27/10/2025 or 27.10.2025 08:30 as ISO text where the contract or the batch gives the order. #}
{% macro _short_date(column, settings, plain) -%}
    {%- set text, order = rowledger._working_column('text', column), settings.date_order -%}
    {%- set time = '(?: (?:[01][0-9]|2[0-3]):[0-5][0-9](?::[0-5][0-9])?)?' if column.reader == 'timestamp' else '' -%}
        case
            when {{ rowledger._matches(text, plain) }} then {{ text }}
            {%- for own, other, day, month in [('dmy', 'mdy', 1, 4), ('mdy', 'dmy', 4, 1)] if order in (own, none) %}
            when _date_order {{ "is distinct from '" ~ other if order else "= '" ~ own }}'
                and {{ rowledger._matches(text, '[0-9]{2}[-/.][0-9]{2}[-/.][1-9][0-9]{3}' ~ time) }}
                then substr({{ text }}, 7, 4) || '-' || substr({{ text }}, {{ month }}, 2) || '-' || substr({{ text }}, {{ day }}, 2)
                {%- if time %} || substr({{ text }}, 11) || case when length({{ text }}) = 16 then ':00' else '' end{% endif %}
            {%- endfor %}
        end
{%- endmacro %}


{#
    The spellings that need no `formats`. With no known order, 13/02/2025 is read day first, 02/13/2025 month first,
    and 03/02/2025 is ambiguous.
#}
{% macro _add_spelling_steps(steps, column, settings, time_parts) %}
    {% set day, parts = rowledger._working_columns('day parts', column) %}
    {% set spellings = rowledger._spellings() %}
    {% set gap, order = spellings.date_gap, settings.date_order %}
    {% set after_year = '(?:' ~ spellings.after_year ~ '|([0-9]{2})([0-9]{2}))' %}
    {% set parsed -%}
        case
            when {{ day }} is null then null
            when translate({{ day }}, '0123456789 ', '') in ('--', '//', '..', '') then coalesce(
                {%- if not order %}
                case
                    when _date_order = 'mdy'
                        or (_date_order is distinct from 'dmy' and {{ rowledger._matches(day, '[0-9]+[^0-9]+(?:1[3-9]|[23][0-9])[^0-9].*') }})
                    then {{ rowledger._rewritten(day, spellings.year_last, '$3|$1|$2') }}
                end,
                {%- endif %}
                {%- if order == 'ymd' %}
                {{ rowledger._rewritten(day, '([0-9]{2})' ~ after_year, '$1|$2$4|$3$5') }},
                {%- else %}
                {{ rowledger._rewritten(day, spellings.year_last, '$3|$1|$2' if order == 'mdy' else '$3|$2|$1') }},
                {%- endif %}
                {{ rowledger._rewritten(day, '([0-9]{4})' ~ after_year, '$1|$2$4|$3$5') }}
            )
            else coalesce(
                {{ rowledger._rewritten(day, spellings.day_then_name, '$3|$2|$1') }},
                {{ rowledger._rewritten(day, spellings.name_then_day, '$1$6|$2$4|$3$5') }}
            )
        end || {{ time_parts }}
    {%- endset %}
    {% set other_order = 'mdy' if order == 'dmy' else 'dmy' %}
    {% set settled = "_format = 1 or _date_order is distinct from '" ~ other_order ~ "'" if order else "_date_order in ('dmy', 'mdy')" %}
    {% set two_ways -%}
        case
            when {{ parts }} is null or {{ settled }} or {{ rowledger._working_column('iso', column) }} is null then false
            {%- if not order %}
            when _date_order = 'unclear' and {{ rowledger._matches(day, '[0-9]{2}(?:' ~ gap ~ '[0-9]{2}){2}') }} then true
            {%- endif %}
            else {{ rowledger._matches(day, '(?:(?:' ~ spellings.month_number ~ ')' ~ gap ~ '){2}[0-9]+') }}
                and try_cast(split_part({{ parts }}, '|', 2) as int) <> try_cast(split_part({{ parts }}, '|', 3) as int)
        end
    {%- endset %}
    {% do steps.parsed.update({parts: parsed}) %}
    {% do steps.clocked.update({rowledger._working_column('ambiguous', column): 'false' if order == 'ymd' else two_ways}) %}
{% endmacro %}


{# The first of `formats` that gives a real date, else the ISO spelling. #}
{% macro _add_format_steps(steps, column, iso_parts) %}
    {% set choices = [] %}
    {% for compiled in column.readings %}
        {% set parts = rowledger._working_column('format_' ~ loop.index, column) %}
        {% do steps.split.update({parts: rowledger._rewritten(rowledger._working_column('awkward', column), compiled.pattern, compiled.parts)}) %}
        {% do choices.append('when ' ~ rowledger._date(parts) ~ ' is not null then ' ~ parts) %}
    {% endfor %}
    {% set parsed -%}
        case
            {{ choices | join('\n            ') }}
            else {{ iso_parts }}
        end
    {%- endset %}
    {% do steps.parsed.update({rowledger._working_column('parts', column): parsed}) %}
{% endmacro %}


{# The date in `parts`, or NULL if there is no such date. #}
{% macro _date(parts) -%}
    {%- set spellings = rowledger._spellings() -%}
    {%- set year, month = 'split_part(' ~ parts ~ ", '|', 1)", 'split_part(' ~ parts ~ ", '|', 2)" -%}
                try_cast(
                    case when length({{ year }}) = 4 then '' when {{ year }} < '{{ spellings.first_short_year }}' then '20' else '19' end
                    || nullif({{ year }}, '0000') || '-' || coalesce(
                        try_cast({{ month }} as int),
                        array_position(split('{{ spellings.months | join(' ') }}', ' '), substr({{ month }}, 1, 3))
                    ) || '-' || split_part({{ parts }}, '|', 3)
                as date)
{%- endmacro %}


{# The hour in `parts`, from 0 to 23, or NULL. #}
{% macro _hour(parts) -%}
    {%- set hour, half = "try_cast('0' || split_part(" ~ parts ~ ", '|', 4) as int)", 'split_part(' ~ parts ~ ", '|', 8)" -%}
                case
                    when {{ half }} = '' and {{ hour }} < 24
                        then {{ hour }}
                    when {{ hour }} between 1 and 12
                        then {{ hour }} % 12 + case {{ half }} when 'p' then 12 else 0 end
                end
{%- endmacro %}


{# The time in `parts`, as it follows an ISO date. #}
{% macro _iso_time(parts) -%}
    {%- set offset = 'translate(split_part(' ~ parts ~ ", '|', 9), ':utcgmz', '')" -%}
                'T' || lpad(cast({{ rowledger._hour(parts) }} as string), 2, '0')
                || ':' || lpad(split_part({{ parts }}, '|', 5), 2, '0')
                || ':' || lpad(split_part({{ parts }}, '|', 6), 2, '0')
                || '.' || rpad(split_part({{ parts }}, '|', 7), 6, '0')
                || case
                    when split_part({{ parts }}, '|', 9) = '' then ''
                    when {{ offset }} = '' then 'Z'
                    else substr({{ offset }}, 1, 3)
                        || ':' || rpad(substr({{ offset }}, 4), 2, '0')
                end
{%- endmacro %}
