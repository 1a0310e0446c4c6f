{#
    A long chain of CTEs as the engine can take it: the `sql` to run on this connection, and `scratch` tables to drop after it.

    Spark's analyzer gives up after 100 rounds and takes several for each CTE, so a deep chain is cut into temporary views.
    Spark also works a CTE out again for each reader. So with `keep`, each kept one is first written to a table named after
    `relation`, which a killed build leaves for the next to replace. A command keeps them in temporary tables, if it has those.
#}
{% macro _split_query(sql, relation, keep=false) %}
    {% if rowledger._engine().plans_long_queries %}{% do return({'sql': sql, 'scratch': []}) %}{% endif %}
    {% set pieces = modules.re.split('(?ms)^(\\S+) as (/\\* kept \\*/ )?\\(\\n(.*?)^\\),?$', sql) %}
    {% set found = pieces[:-1] | batch(4) | list %}
    {% set keeping = (keep or rowledger._node_cache('session').temporary_tables) and '/* kept */' in sql %}
    {% if not (keeping or found | length > 20) or flags.WHICH in ('compile', 'generate') %}{% do return({'sql': sql, 'scratch': []}) %}{% endif %}
    {% set steps, depths, scratch = {}, {}, [] %}
    {% for step in found %}
        {% set name, stand_in = step[1], relation.identifier ~ '__' ~ step[1].strip('`') %}
        {% set below = [0] + rowledger._map(depths.get, rowledger._steps_read(step[3]), 0) %}
        {% do steps.update({name: step[3]}) %}
        {% do depths.update({name: below | max + 1}) %}
        {% set kept = keeping and step[2] %}
        {% if kept or depths[name] >= 12 %}
            {% set query = rowledger._with_steps(steps, 'select * from ' ~ name) %}
            {% if kept and keep %}
                {% set part = relation.incorporate(path={'identifier': stand_in}) %}
                {% do scratch.append(part) %}
                {% do adapter.execute('create or replace table ' ~ part ~ rowledger._table_options() ~ ' as\n' ~ query) %}
            {% else %}
                {# A temporary view cannot replace a temporary table, so their names differ. #}
                {% set stand_in = stand_in ~ ('_kept' if kept else '') %}
                {% set part = adapter.quote(stand_in) %}
                {% do rowledger._make_temporary(stand_in, query, kept) %}
            {% endif %}
            {% do steps.update({name: '    select * from ' ~ part ~ '\n'}) %}
            {% do depths.update({name: 1}) %}
        {% endif %}
    {% endfor %}
    {% do return({'sql': rowledger._with_steps(steps, pieces[-1]), 'scratch': scratch}) %}
{% endmacro %}


{# `_split_query` for a query that is only read. Any temporary parts are named after `name`. #}
{% macro _as_subquery(sql, name) %}
    {% do return(rowledger._split_query(rowledger._tidy(sql), api.Relation.create(identifier=name)).sql) %}
{% endmacro %}


{# A query with only the CTEs that it needs, since Spark would plan the others too. #}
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
