{# Whether this invocation writes models. `dbt compile` and `dbt docs generate` render them and must change nothing. #}
{% macro _building() %}
    {% do return(execute and flags.WHICH in ('build', 'run')) %}
{% endmacro %}


{# Under --empty and --sample missing tables are made, with no rows, and all others are left as they are. #}
{% macro _rehearsing() %}
    {% do return(true if flags.EMPTY or invocation_args_dict.get('sample') else false) %}
{% endmacro %}


{# The variable rowledger_cutoff as an instant in UTC, or none. #}
{% macro _cutoff() %}
    {% set written = var('rowledger_cutoff', none) %}
    {% if written is none %}
        {% do return(none) %}
    {% endif %}
    {% if not modules.re.fullmatch('\\d{4}-(0[1-9]|1[0-2])-[0-3]\\d([T ][0-2]\\d:[0-5]\\d(:[0-5]\\d(\\.\\d+)?)?(Z|[+-]\\d\\d(:?\\d\\d)?)?)?', written | string) %}
        {% do exceptions.raise_compiler_error("rowledger_cutoff: '" ~ written ~ "' is no instant. Write it as 2025-10-28T06:00:00Z.") %}
    {% endif %}
    {% set moment = modules.datetime.datetime.fromisoformat(written | string) %}
    {% do return(moment.astimezone(modules.pytz.utc) if moment.tzinfo else moment.replace(tzinfo=modules.pytz.utc)) %}
{% endmacro %}


{% macro _exists(relation) %}
    {% do return(rowledger._address(relation) in rowledger._memory('written') or load_cached_relation(relation) is not none) %}
{% endmacro %}


{% macro _address(relation) %}
    {% do return(relation.schema ~ '.' ~ relation.identifier) %}
{% endmacro %}


{# What has been read about a relation. It is forgotten when the relation is written. #}
{% macro _facts(relation) %}
    {% do return(rowledger._memory('facts').setdefault(rowledger._address(relation), {})) %}
{% endmacro %}


{# A relation's columns as a mapping of name to type; empty if there is no such relation yet. #}
{% macro _columns_of(relation) %}
    {% set facts = rowledger._facts(relation) %}
    {% if 'columns' not in facts %}
        {% if not rowledger._exists(relation) %}
            {% do return({}) %}
        {% endif %}
        {% do facts.update({'columns': rowledger._describe('select * from ' ~ relation)}) %}
    {% endif %}
    {% do return(facts.columns) %}
{% endmacro %}


{# Declares one of an entity's models while dbt parses. `parents` are the names of the models that it reads. #}
{% macro _declare(entity, parents, materialized='rowledger_table', strategy=none) %}
    {% do config(materialized=materialized, tags=['rowledger'], meta={'rowledger_entity': entity}) %}
    {% if strategy %}
        {% do config(incremental_strategy=strategy) %}
    {% endif %}
    {% for parent in parents %}
        {% do ref(parent) %}
    {% endfor %}
    {% do return('') %}
{% endmacro %}
