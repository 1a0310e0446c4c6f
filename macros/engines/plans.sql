{# What follows `name as` to say that a CTE is worked out once and kept, or each time that it is read. #}
{% macro _kept(once=true) %}
    {% do return(adapter.dispatch('kept', 'rowledger')(once)) %}
{% endmacro %}

{% macro default__kept(once) %}{% do return('materialized ' if once else 'not materialized ') %}{% endmacro %}

{% macro databricks__kept(once) %}{% do return('/* kept */ ' if once else '') %}{% endmacro %}


{# Whether a CTE can be read again at no cost. Spark plans and runs it once for each reader, and that multiplies along a chain. #}
{% macro _rereads_freely() %}
    {% do return(adapter.dispatch('rereads_freely', 'rowledger')()) %}
{% endmacro %}

{% macro default__rereads_freely() %}{% do return(true) %}{% endmacro %}

{% macro databricks__rereads_freely() %}{% do return(false) %}{% endmacro %}


{#
    Makes a query's kept CTEs be worked out once. Returns the `sql` to run, and the `scratch` tables to drop after it.
    Spark has no word for this, so each is written to a table of its own, which a killed build leaves for the next to replace.
#}
{% macro _with_kept_steps(sql, relation) %}
    {% do return(adapter.dispatch('with_kept_steps', 'rowledger')(sql, relation)) %}
{% endmacro %}

{% macro default__with_kept_steps(sql, relation) %}{% do return({'sql': sql, 'scratch': []}) %}{% endmacro %}

{% macro databricks__with_kept_steps(sql, relation) %}
    {% if '/* kept */' not in sql %}
        {% do return({'sql': sql, 'scratch': []}) %}
    {% endif %}
    {% set steps, scratch, found = {}, [], modules.re.finditer('(?ms)^(\\S+) as (/\\* kept \\*/ )?\\(\\n(.*?)^\\),?$', sql) | list %}
    {% for step in found %}
        {% do steps.update({step[1]: step[3]}) %}
        {% if step[2] %}
            {% do scratch.append(relation.incorporate(path={'identifier': relation.identifier ~ '__' ~ step[1]})) %}
            {% do adapter.execute(
                'create or replace table ' ~ scratch[-1] ~ rowledger._table_options() ~ ' as\n' ~ rowledger._with_steps(steps, 'select * from ' ~ step[1])
            ) %}
            {% do steps.update({step[1]: '    select * from ' ~ scratch[-1] ~ '\n'}) %}
        {% endif %}
    {% endfor %}
    {% do return({'sql': rowledger._with_steps(steps, sql[found[-1].end():]), 'scratch': scratch}) %}
{% endmacro %}


{# A query after those of the CTEs that it needs: Spark would plan the others too. #}
{% macro _with_steps(steps, query) %}
    {% set needed = [] %}
    {% for name, body in steps.items() | reverse %}
        {% if modules.re.search('(from|join) ' ~ modules.re.escape(name) ~ '(?![\\w`])', needed | join ~ query) %}
            {% do needed.insert(0, name ~ ' as (\n' ~ body ~ ')') %}
        {% endif %}
    {% endfor %}
    {% do return('with\n' ~ needed | join(',\n') ~ '\n' ~ query) %}
{% endmacro %}
