{# The accepted records on which a measure overflows or divides by zero, and the lines of Gold that hold infinity or NaN. #}
{% macro _find_measures_worked_out(contract, scope) %}
    {% if not (contract.reports or contract.balances) %}{% do return(none) %}{% endif %}
    {% set selects = [] %}
    {% for balance in contract.balances.values() %}
        {% for key, fails in balance.fails.items() %}
            {% do selects.append(
                "select raw_row_id, '" ~ balance.name ~ '.' ~ key ~ " cannot be worked out' as problem from "
                ~ rowledger._relation('silver_' ~ (contract.entity if key == 'change' else balance.stated_in)) ~ ' where ' ~ fails
            ) %}
        {% endfor %}
    {% endfor %}
    {% for report in contract.reports.values() %}
        {% for measure in report.measures if measure.fails %}
            {% do selects.append(
                'select raw_row_id, ' ~ rowledger.literal(report.name ~ '.' ~ measure.name ~ ' overflows or divides by zero') ~ ' as problem from '
                ~ rowledger._relation('silver_' ~ contract.entity) ~ ' where ' ~ measure.fails
            ) %}
        {% endfor %}
        {% set gold = rowledger._relation('gold_' ~ report.name) %}
        {% for name, type in rowledger._columns_of(gold).items() if rowledger._is_float(type) %}
            {% do selects.append(
                'select cast(null as string) as raw_row_id, ' ~ rowledger.literal(report.name ~ '.' ~ name ~ ' is not a number') ~ ' as problem from ' ~ gold
                ~ ' where not abs(' ~ adapter.quote(name) ~ ") < cast('inf' as double)"
            ) %}
        {% endfor %}
    {% endfor %}
    {% do return(selects | join('\nunion all\n') if selects else []) %}
{% endmacro %}


{#
    The values that a report reads and accepted records lack, as {reads, records, example, message}: one that a measure
    needs, a column of the grain, or a column that their file did not have. A lookup with `required: false` may be empty,
    and so may the amounts of a line that only states a balance.
#}
{% macro _find_reports_have_values(contract, scope) %}
    {% if not (contract.reports or contract.balances) %}{% do return(none) %}{% endif %}
    {% set lacks, read = {}, [] %}
    {% set unless_stating = ' and (' ~ contract.balance_line.states ~ ') is not true' if contract.balance_line and contract.balances else '' %}
    {% for name, balance in contract.balances.items() %}
        {% set change = balance.amounts.change %}
        {% do lacks.update({name ~ '.change': (
            '(' ~ balance.lacks ~ ') and (' ~ change.sql ~ ') is null' ~ unless_stating,
            'no value for the change of ' ~ name ~ ', which is ' ~ change.written ~ '. Where an empty column means 0, write coalesce(COLUMN, 0)',
        )}) if balance.lacks %}
        {% for column in balance.by if column not in contract.optional %}
            {% do lacks.update({column: (adapter.quote(column) ~ ' is null', 'no ' ~ column ~ ', which names an account of ' ~ name)}) %}
        {% endfor %}
    {% endfor %}
    {% for report in contract.reports.values() %}
        {% do read.extend(report.reads) %}
        {% for measure in report.measures if measure.lacks %}
            {% set label = report.name ~ '.' ~ measure.name %}
            {% do lacks.update({label: ('(' ~ measure.lacks ~ ')' ~ unless_stating, 'no value for ' ~ label ~ ', which is ' ~ measure.written)}) %}
        {% endfor %}
        {% for name in report.grain if name not in contract.optional %}
            {% do lacks.update({name: (adapter.quote(name) ~ ' is null', 'no ' ~ name ~ ', which is in the grain of ' ~ report.name)}) %}
        {% endfor %}
    {% endfor %}
    {% set batches = rowledger._landed_batches(contract.entity) %}
    {% for column in rowledger._fed_columns(contract) | selectattr('name', 'in', read) | rejectattr('name', 'in', lacks) | list %}
        {% set without = [] %}
        {% for batch in batches if not column.headers | select('in', batch.notes.get('columns', [])) | list %}
            {% do without.append(batch.batch_id) %}
        {% endfor %}
        {% if without or not column.headers %}
            {% set condition = adapter.quote(column.name) ~ ' is null'
                ~ (' and _batch_id in (' ~ rowledger.literals(without) ~ ')' if column.headers else '') %}
            {% do lacks.update({column.name: (condition, 'no column ' ~ column.name ~ ' in their source, and a report reads it')}) %}
        {% endif %}
    {% endfor %}

    {% set selected, rows = [], [] %}
    {% for condition, _ in lacks.values() %}
        {% do selected.append('count(case when ' ~ condition ~ ' then 1 end) as records_' ~ loop.index) %}
        {% do selected.append('min(case when ' ~ condition ~ ' then raw_row_id end) as example_' ~ loop.index) %}
    {% endfor %}
    {% set found = rowledger._rows(
        'select ' ~ rowledger._lines(selected, 4) ~ ' from ' ~ rowledger._relation('stg_' ~ contract.entity)
        ~ " where _outcome = 'accepted' and " ~ rowledger._within_days(scope)
        ~ ' and ((' ~ lacks.values() | map('first') | join(') or (') ~ '))'
    )[0] if lacks else {} %}
    {% for name, (_, words) in lacks.items() %}
        {% set records, example = found['records_' ~ loop.index] | int, found['example_' ~ loop.index] %}
        {% do rows.append({
            'reads': name, 'records': records, 'example': example,
            'message': records ~ (' accepted record has ' if records == 1 else ' accepted records have ') ~ words ~ ' (such as ' ~ example ~ ').',
        }) if records %}
    {% endfor %}
    {% do return(rows) %}
{% endmacro %}
