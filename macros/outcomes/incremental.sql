{#
    How a table that is made from the staging table is brought up to date. It is made anew if the staging table was, or
    if its own `definition` changed. Otherwise it takes the rows changed after revision `since`. `leader` is the prefix
    of the table that it reads.
#}
{% macro _incremental_plan(entity, definition, leader='stg_') %}
    {% set stored, wanted = rowledger._state(this), rowledger._up_to_date_state(entity, definition, leader) %}
    {% if not rowledger._writing() %}
        {% do return({'write': 'none', 'since': none, 'after': none}) %}
    {% elif wanted.generation is none or not rowledger._is_routed(entity) %}
        {% do exceptions.raise_compiler_error(leader ~ entity ~ ' is not built by the present contract. Run: dbt build') %}
    {% elif flags.FULL_REFRESH or stored.get('generation') != wanted.generation or stored.get('definition') != wanted.definition %}
        {% do return({'write': 'replace', 'since': none, 'after': wanted}) %}
    {% elif stored == wanted %}
        {% do return({'write': 'none', 'since': none, 'after': none}) %}
    {% endif %}
    {% set from_id = rowledger._from_first_change(entity, stored.revision) if leader == 'stg_' %}
    {% do return({'write': 'merge', 'since': stored.revision, 'after': wanted, 'from_id': from_id}) %}
{% endmacro %}


{# A condition that all rows changed after a revision meet. Ids rise with time, so it lets the engine skip the older parts of a table. #}
{% macro _from_first_change(entity, revision) %}
    {% set sql = 'select min(raw_row_id) as id from ' ~ rowledger._relation('stg_' ~ entity) ~ ' where _revision > ' ~ revision %}
    {% do return('raw_row_id >= ' ~ rowledger.literal(rowledger._rows(sql)[0].id or '')) %}
{% endmacro %}


{# The condition on the staged rows that an outcome's table reads. A merge reads the changed ones that have it, or may have had it. #}
{% macro _rows_of_outcome(outcome, follow) %}
    {% set has_it = "_outcome = '" ~ outcome ~ "'" %}
    {% do return('_revision > ' ~ follow.since ~ ' and (' ~ has_it ~ ' or _rerouted)' if follow.since else has_it) %}
{% endmacro %}


{% macro _up_to_date_state(entity, definition, leader='stg_') %}
    {% set state = rowledger._state(rowledger._relation(leader ~ entity)) %}
    {% do return({'generation': state.get('generation'), 'revision': state.get('revision'), 'definition': rowledger._digest_of(definition)}) %}
{% endmacro %}


{# Plans the write of one outcome's table. In a merge, `sql` also gives the deliveries that may have left it, as _gone. #}
{% macro _planned_outcome(sql, follow, columns, varied=[]) %}
    {% do return(rowledger._planned(
        sql, write=follow.write, after=follow.after, key=['raw_row_id'], columns=columns, tombstones=true, cluster_by=['raw_row_id'], varied=varied,
        within='stored.' ~ follow.from_id if follow.since else none,
    )) %}
{% endmacro %}
