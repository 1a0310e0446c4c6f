{# Whether an entity has control totals: a relation that its contract names, or files from `rowledger load --totals`. #}
{% macro _has_control_totals(contract) %}
    {% do return(true if contract.control_totals or rowledger._landed_files(contract.entity ~ '.totals') else false) %}
{% endmacro %}


{# The measure that a column of control totals stands for, by its name: {name, sql, written}. #}
{% macro _control_measures(contract) %}
    {% set written = contract.control_totals or {} %}
    {% set measured, grains = {'row_count': {'name': 'row_count', 'sql': 'count(*)', 'written': 'count(*)'} }, contract.key + (written.get('grain') or []) %}
    {% for report in contract.reports.values() | reverse %}
        {% do grains.extend(report.grain) %}
        {% do measured.update(rowledger._by('name', report.measures)) %}
    {% endfor %}
    {% for name, type in rowledger._columns_of(rowledger._relation('stg_' ~ contract.entity)).items()
        if name in contract.value_columns and name not in grains %}
        {% if rowledger._total_column(type, true).type == 'decimal' and not contract.column.get(name, {}).get('references') %}
            {% do measured.setdefault(name, {'name': name, 'sql': 'sum(' ~ adapter.quote(name) ~ ')', 'written': 'sum(' ~ name ~ ')'}) %}
        {% endif %}
    {% endfor %}
    {% do return(measured) %}
{% endmacro %}


{#
    The grain and measures of control totals that have the columns `present`. What the contract has not `written` is
    inferred from the columns' names, and `mistakes` lists what cannot be.
#}
{% macro _terms_of_columns(contract, present, written) %}
    {% set measured = rowledger._control_measures(contract) %}
    {% set grain, measures, mistakes = (written.grain or []) | list, (written.measures or []) | list, [] %}
    {% set known = contract.value_columns + (['business_period'] if contract.business_day else []) %}
    {% set is_open = written.grain is none or written.measures is none %}
    {% for name in (present | reject('in', grain + measures | map(attribute='name') | list) | list if is_open else []) %}
        {% if written.measures is none and name in measured %}
            {% do measures.append(measured[name]) %}
        {% elif written.grain is none and name in known %}
            {% do grain.append(name) %}
        {% else %}
            {% do mistakes.append(
                "its column '" ~ name ~ "' is neither a column of the grain nor a measure. "
                ~ rowledger._nearest(name, (contract.value_columns + measured | list) | unique | list)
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
        'grain': grain, 'measures': measures, 'tolerance': written.tolerance, 'settings': contract.settings, 'mistakes': mistakes,
        'typed_by': rowledger._with_period(contract, rowledger._relation('stg_' ~ contract.entity)) ~ ' as typed_by',
    }) %}
{% endmacro %}


{# A relation as a subquery that has business_period, where the contract has days. #}
{% macro _with_period(contract, relation) %}
    {% set lacks = contract.business_day and 'business_period' not in contract.value_columns %}
    {% do return('(select *' ~ (', ' ~ rowledger._period_of(contract) ~ ' as business_period' if lacks else '') ~ ' from ' ~ relation ~ ')') %}
{% endmacro %}


{# The terms of the relation that a contract names, with its first `mistake`. #}
{% macro _control_terms(contract) %}
    {% set written = contract.control_totals %}
    {% set totals = rowledger._relation(written.node) %}
    {% set present = rowledger._columns_of(totals) | map('lower') | list %}
    {% set unloaded, terms = rowledger._unloaded_seeds(written.node), rowledger._terms_of_columns(contract, present, written) %}
    {% if not present %}
        {% set mistake = totals.identifier ~ ': it is not in the warehouse. Run: dbt build' %}
    {% elif unloaded %}
        {% set mistake = unloaded[0] ~ ' has changed since it was loaded. Run: dbt build' %}
    {% elif terms.mistakes %}
        {% set mistake = totals.identifier ~ ': ' ~ terms.mistakes[0] %}
    {% endif %}
    {% do return(dict(terms, totals=totals, unloaded=unloaded or not present, mistake=mistake or none)) %}
{% endmacro %}


{# The terms of the landed files of totals, once for each set of columns that they have. The loader noted which header gives which. #}
{% macro _landed_terms(contract) %}
    {% set files, layouts, found = rowledger._landed_files(contract.entity ~ '.totals') | selectattr('batch_id') | list, {}, [] %}
    {% set cutoff = rowledger._cutoff() %}
    {% for file in rowledger._altered(files) %}
        {% do return([{'mistake': file.path ~ ' was altered after it landed. Restore it, or move it out of that folder and load its totals again.'}]) %}
    {% endfor %}
    {% set files = rowledger._counted_files(contract.entity, files) %}
    {% set replaced = files | map(attribute='notes') | map(attribute='replaces') | select | list %}
    {% for file in files if file.batch_id not in replaced %}
        {% set is_too_late = cutoff and rowledger._utc(file.notes.landed_at) > cutoff %}
        {% do layouts.setdefault(file.notes.gives | sort | join(' '), []).append(file) if not is_too_late %}
    {% endfor %}
    {% for own in layouts.values() %}
        {% set terms = rowledger._terms_of_columns(contract, own[0].notes.gives | sort, {'grain': none, 'measures': none, 'tolerance': {} }) %}
        {% set headers, texts, formats, tolerance = {}, {}, {}, {} %}
        {% for name in own[0].notes.gives %}
            {% do headers.update({name: own | map(attribute='notes.gives.' ~ name) | unique | list}) %}
            {% set cases = [] %}
            {% for file in own %}
                {% set text = adapter.quote(file.notes.gives[name]) %}
                {% for written, period in (file.notes.periods if name == 'business_period' else {}).items() %}
                    {% do cases.append("when _batch_id = '" ~ file.batch_id ~ "' and " ~ text ~ ' = ' ~ rowledger.literal(written)
                        ~ ' then ' ~ rowledger.literal(period)) %}
                {% endfor %}
                {% do cases.append("when _batch_id = '" ~ file.batch_id ~ "' then " ~ text) %}
            {% endfor %}
            {% do texts.update({name: 'case ' ~ cases | join(' ') ~ ' end'}) %}
            {% set column = contract.column.get(name, {}) %}
            {% do formats.update({name: {'formats': column.formats, 'readings': column.readings} }) if column.get('formats') %}
        {% endfor %}
        {% for report in contract.reports.values() %}
            {% do tolerance.update(report.tolerance) %}
        {% endfor %}
        {% set marked = '_line_kind' in rowledger._describe('select * from ' ~ rowledger._read_landed(own)) %}
        {% do found.append(dict(
            terms, files=own, headers=headers, texts=texts, formats=formats, tolerance=tolerance,
            totals=rowledger._read_landed(own) ~ (" where coalesce(_line_kind, '') not in ('total_line', 'repeated_header')" if marked else ''),
            mistake=own[-1].notes.source_file ~ ' no longer fits the contract. Load it again, with --totals --replaces ' ~ own[-1].batch_id
                if terms.mistakes else none,
        )) %}
    {% endfor %}
    {% do return(found) %}
{% endmacro %}


{% macro _all_control_terms(contract) %}
    {% set known = rowledger._node_cache('control_terms') %}
    {% if contract.entity not in known %}
        {% do known.update({contract.entity: ([rowledger._control_terms(contract)] if contract.control_totals else []) + rowledger._landed_terms(contract)}) %}
    {% endif %}
    {% do return(known[contract.entity]) %}
{% endmacro %}


{#
    The lines of some control totals as CTEs that end in `by_period`: each with its `_period`, its `_day` if it is of one, and its
    `sums`. None if they are neither by day nor by period.
#}
{% macro _stated_by_period(contract, terms) %}
    {% set stated = rowledger._stated_steps(terms.totals, terms) %}
    {% set day = stated['keys'] | selectattr('label', 'in', ['business_day', contract.business_day]) | selectattr('type', 'eq', 'date')
        | first or none %}
    {% set period = stated['keys'] | selectattr('label', 'eq', 'business_period') | first or none %}
    {% if not (contract.business_day and (day or period)) %}{% do return(none) %}{% endif %}
    {% set placed = rowledger._period_of(contract, day.name) ~ ' as _period, ' ~ day.name if day else period.name ~ ' as _period, cast(null as date)' %}
    {% do return({'sql': stated.sql ~ 'by_period as (select *, ' ~ placed ~ ' as _day from control)', 'sums': stated.sums, 'by_day': day is not none}) %}
{% endmacro %}


{% macro _control_faults(contract, days=none, terms=none, left_to_others=[]) %}
    {% set terms = terms or rowledger._control_terms(contract) %}
    {% do rowledger._refuse(contract, 'control_totals', terms.mistake) if terms.mistake %}
    {% set others = " where coalesce(business_period, '') not in (" ~ rowledger.literals(left_to_others) ~ ')' if left_to_others else '' %}
    {% set arrived = '(select * from ' ~ rowledger._with_period(contract, '(' ~ rowledger._arrived(contract) ~ ') as once') ~ ' as placed' ~ others ~ ')' %}
    {% do return(rowledger._source_faults(arrived, terms.totals, terms, days, rowledger._periods_between(contract, *days) if days else [])) %}
{% endmacro %}


{# The names of the periods that have any of these days. #}
{% macro _periods_between(contract, first, last) %}
    {% if contract.calendar %}
        {% do return(rowledger._calendar_periods(contract) | selectattr('last_day', 'ge', first) | selectattr('first_day', 'le', last)
            | map(attribute='period') | list) %}
    {% endif %}
    {% set months = [] %}
    {% for number in range(rowledger._period_numbers(first, 'month')[0], rowledger._period_numbers(last, 'month')[0] + 1) %}
        {% do months.append('%04d-%02d' | format(number // 12, number % 12 + 1)) %}
    {% endfor %}
    {% do return(months) %}
{% endmacro %}


{% macro _find_totals_unusable(contract, scope) %}
    {% do return(rowledger._as_rows('message', rowledger._all_control_terms(contract) | map(attribute='mistake') | select | list) or none) %}
{% endmacro %}


{#
    Totals may come in several shapes, such as by day until October and by month since. Each shape is then not compared
    on the periods that only the other shapes cover.
#}
{% macro _find_source_balance(contract, scope) %}
    {% if scope.exact %}{% do return(rowledger._control_faults(contract)) %}{% endif %}
    {% set every, covered, result = rowledger._all_control_terms(contract), [], {'failing_rows': 0, 'first_rows': []} %}
    {% if not every or every | selectattr('mistake') | list %}{% do return(none) %}{% endif %}
    {% for terms in every %}
        {% set stated = rowledger._stated_by_period(contract, terms) if every | length > 1 %}
        {% set periods = rowledger._rows('with ' ~ stated.sql ~ ' select distinct _period as name from by_period') if stated %}
        {% do covered.append(periods | map(attribute='name') | select | list if stated else none) %}
    {% endfor %}
    {% for terms, own in zip(every, covered) %}
        {% set others = [] if own is none else covered | select | sum(start=[]) | reject('in', own) | list %}
        {% set found = rowledger._query_result(rowledger._control_faults(contract, scope.get('days'), terms, others)) %}
        {% do result.update({'failing_rows': result.failing_rows + found.failing_rows, 'first_rows': (result.first_rows + found.first_rows)[:20]}) %}
    {% endfor %}
    {% do return(result) %}
{% endmacro %}
