{#
    The loader records each total that a file's lines did not add up to. Here those lines are added up again, with their
    repairs. The total holds if it is the sum of all of them, of those not excluded, or of the accepted ones. It also
    holds if a line with an unreliable amount is set aside and could make up the difference. A line that the loader
    marked as a possible total counts as one once someone waives or withdraws it.
#}
{% macro _find_file_totals(contract, scope) %}
    {% set from_load, rows = rowledger._found_by_load(contract.entity, 'file_totals'), [] %}
    {% if not (from_load or rowledger._standing_batches(contract.entity) | selectattr('notes.totals') | list) %}{% do return(none) %}{% endif %}
    {% for header, totals in from_load | groupby('header', case_sensitive=true) %}
        {% set column = contract.column.get(rowledger._match_headers(contract, [header]) | first) %}
        {% for row in rowledger._rows(rowledger._unexplained_totals(contract, column if column and column.reader == 'number' else none, totals)) %}
            {% set total = totals[row.place | int] %}
            {% do rows.append({
                'batch_id': total.batch_id, 'line': total.line,
                'message': total.source_file ~ ': ' ~ total.says ~ ', but the lines add up to ' ~ rowledger._amount_text(row.summed) ~ '.',
            }) %}
        {% endfor %}
    {% endfor %}
    {% do return(rowledger._sorted(rows, 'batch_id line')) %}
{% endmacro %}


{# The `place` of each of these totals that still does not hold. With no `column` of the contract, the loader's sum stands. #}
{% macro _unexplained_totals(contract, column, totals) %}
{% set exact = 'decimal(38, 10)' %}
{% set amount = 'cast(staged.' ~ adapter.quote(column.name) ~ ' as ' ~ exact ~ ')' if column else 'cast(null as ' ~ exact ~ ')' %}
{% set reasons = ['malformed_row', 'short_line'] + (rowledger._rules_on(contract, column.name) if column else []) %}
{% set failures = rowledger._each("array_contains(staged._dq_failed_rules, '{0}')", reasons) %}
with
stated as (
    select place, batch_id, total_line, first_line, last_line, is_sure,
        cast(total as {{ exact }}) as total, cast(as_loaded as {{ exact }}) as as_loaded, cast(rounding as {{ exact }}) as rounding
    from (
        values
            {% for total in totals %}
            ({{ loop.index0 }}, '{{ total.batch_id }}', {{ total.line }}, {{ total.first_line }}, {{ total.last_line }}, {{ total.is_sure | lower }},
                '{{ total.total }}', '{{ total.summed }}', '{{ total.rounding }}'){{ ',' if not loop.last }}
            {% endfor %}
    ) as listed (place, batch_id, total_line, first_line, last_line, is_sure, total, as_loaded, rounding)
),
file_lines as (
    select
        stated.*,
        staged._line = stated.total_line as is_the_total,
        staged._outcome,
        staged._decision,
        staged._contends or staged._outcome = 'quarantined' as is_meant,
        staged._line <> stated.total_line and not {{ rowledger._is_no_record('staged') }} as is_record,
        {{ failures | join(' or ') }} as is_unreliable,
        {{ amount }} as amount
    from stated
    inner join {{ rowledger._relation('stg_' ~ contract.entity) }} as staged
        on stated.batch_id = staged._batch_id and (staged._line between stated.first_line and stated.last_line or staged._line = stated.total_line)
),
summed as (
    select
        place, total, rounding,
        {{ 'coalesce(sum(case when is_record then amount end), 0)' if column else 'as_loaded' }} as of_all,
        sum(case when is_record and is_meant then amount end) as of_meant,
        sum(case when is_record and _outcome = 'accepted' then amount end) as of_accepted,
        {{ 'coalesce(sum(case when is_record and not is_unreliable then amount end), 0)' if column else 'as_loaded' }} as of_sure,
        bool_or(is_record and is_unreliable) as has_unreliable,
        bool_or(is_record and amount < 0) as has_negatives,
        bool_or(is_the_total and case
            when _decision in ('accept', 'repair') then true
            when _decision in ('waive', 'withdraw') then false
            else not is_sure
        end) as is_no_total
    from file_lines
    group by place, total, as_loaded, rounding
)
select place, cast(of_all as string) as summed
from summed
where
    least(abs(total - of_all), abs(total - of_meant), abs(total - of_accepted)) > rounding
    and not (has_unreliable and (total >= of_sure or coalesce(has_negatives, true)))
    and not coalesce(is_no_total, false)
order by place
{% endmacro %}


{# The names of the rules that are about one column's value. #}
{% macro _rules_on(contract, name) %}
    {% set names = rowledger._each('{0}_{1}', ['missing', 'invalid', 'ambiguous', 'out_of_range', 'unexpected'], name) %}
    {% for rule in contract.rules + contract.business_rules if name in rule.reads %}
        {% do names.append(rule.name) %}
    {% endfor %}
    {% do return(names) %}
{% endmacro %}
