{# The model rowledger_contract_<entity>. It only carries what `rowledger sync` compiled to where macros can read it. #}
{% macro compiled_contract(compiled) %}
    {% do config(materialized='ephemeral', tags=['rowledger'], meta={'rowledger_compiled': compiled}) if not execute %}
    {% do return("select '" ~ compiled.entity ~ "' as entity") %}
{% endmacro %}


{# The contract of an entity, checked and with its defaults. Every other macro reads contracts through this one. #}
{% macro contract(entity) %}
    {% set contracts = rowledger._node_cache('contracts') %}
    {% if 'nodes' not in graph %}
        {% do exceptions.raise_compiler_error('Of the models of ' ~ entity ~ ', a unit test can be of stg_' ~ entity ~ ' and of the gold_ ones.') %}
    {% elif entity not in contracts %}
        {% set carrier, staging = rowledger._find_node('rowledger_contract_' ~ entity), rowledger._find_node('stg_' ~ entity) %}
        {% set compiled = carrier.config.meta.rowledger_compiled if carrier else {} %}
        {% if not staging %}
            {% do exceptions.raise_compiler_error("There is no contract for '" ~ entity ~ "', or it has no models yet. Run: rowledger sync") %}
        {% elif compiled.get('version') != rowledger.version() %}
            {% do exceptions.raise_compiler_error(
                'The models of ' ~ entity ~ ' were written by another version of rowledger than this dbt package, ' ~ rowledger.version()
                ~ '. Run: rowledger init .'
            ) %}
        {% endif %}
        {% do rowledger._take_contract(compiled, staging.description) %}
    {% endif %}
    {% do return(contracts[entity]) %}
{% endmacro %}


{# From here on `contract()` gives this one. #}
{% macro _take_contract(compiled, description='') %}
    {% set contract = dict(compiled, columns=compiled.column.values() | list, description=description) %}
    {% for key in ['source', 'control_totals', 'calendar'] if compiled[key] %}
        {% do contract.update({key: dict(compiled[key], node=rowledger._pointed_node(compiled.file, compiled[key].relation))}) %}
    {% endfor %}
    {% do rowledger._node_cache('contracts').update({compiled.entity: contract}) %}
{% endmacro %}


{% macro _contract_hash(entity) %}
    {% do return(rowledger._digest_of(rowledger.contract(entity).written)) %}
{% endmacro %}


{# Stops with something that the data shows to be wrong under one key of a contract. #}
{% macro _refuse(contract, key, problem) %}
    {% do exceptions.raise_compiler_error(contract.file ~ ': ' ~ key ~ ': ' ~ problem) %}
{% endmacro %}
