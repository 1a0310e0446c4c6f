{#
    A long chain of CTEs as the engine can take it: the `sql` to run on this connection, and `scratch` tables to drop after it.

    Spark's analyzer gives up after 100 rounds and takes several for each CTE, so a deep chain is cut into temporary views.
    Spark also works a CTE out again for each reader. So with `keep`, each kept one is first written to a table named after
    `relation`, which a killed build leaves for the next to replace.
#}
{% macro _in_parts(sql, relation, keep=false) %}
    {% do return(adapter.dispatch('in_parts', 'rowledger')(sql, relation, keep)) %}
{% endmacro %}

{% macro default__in_parts(sql, relation, keep) %}{% do return({'sql': sql, 'scratch': []}) %}{% endmacro %}

{% macro databricks__in_parts(sql, relation, keep) %}
    {% set found = modules.re.finditer('(?ms)^(\\S+) as (/\\* kept \\*/ )?\\(\\n(.*?)^\\),?$', sql) | list %}
    {% set keep, deep = keep and '/* kept */' in sql, found | length > 20 %}
    {% if not (keep or deep) or flags.WHICH in ('compile', 'generate') %}
        {% do return({'sql': sql, 'scratch': []}) %}
    {% endif %}
    {% set steps, depths, scratch = {}, {}, [] %}
    {% for step in found %}
        {% set name, stand_in = step[1], relation.identifier ~ '__' ~ step[1].strip('`') %}
        {% set below = [0] %}
        {% for other in rowledger._steps_read(step[3]) if other in depths %}
            {% do below.append(depths[other]) %}
        {% endfor %}
        {% do steps.update({name: step[3]}) %}
        {% do depths.update({name: below | max + 1}) %}
        {% if (keep and step[2]) or depths[name] >= 12 %}
            {% set part = relation.incorporate(path={'identifier': stand_in}) if keep and step[2] else adapter.quote(stand_in) %}
            {% do scratch.append(part) if part is not string %}
            {% set kind = 'temporary view ' ~ part if part is string else 'table ' ~ part ~ rowledger._table_options() %}
            {% do adapter.execute('create or replace ' ~ kind ~ ' as\n' ~ rowledger._with_steps(steps, 'select * from ' ~ name)) %}
            {% do steps.update({name: '    select * from ' ~ part ~ '\n'}) %}
            {% do depths.update({name: 1}) %}
        {% endif %}
    {% endfor %}
    {% do return({'sql': rowledger._with_steps(steps, sql[found[-1].end():]), 'scratch': scratch}) %}
{% endmacro %}


{# A query after those of the CTEs that it needs: Spark would plan the others too. #}
{% macro _with_steps(steps, query) %}
    {% set read, needed = rowledger._steps_read(query), [] %}
    {% for name, body in steps.items() | reverse %}
        {% if name in read %}
            {% do needed.insert(0, name ~ ' as (\n' ~ body ~ ')') %}
            {% do read.extend(rowledger._steps_read(body)) %}
        {% endif %}
    {% endfor %}
    {% do return('with\n' ~ needed | join(',\n') ~ '\n' ~ query) %}
{% endmacro %}


{% macro _steps_read(query) %}
    {% do return(modules.re.findall('(?:from|join) ([\\w`]+)', query)) %}
{% endmacro %}
