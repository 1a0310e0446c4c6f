{# Gives the command line this package's macros, all in one context, so that they share what they have read. #}
{% macro command_macros() %}
    {% do return(rowledger) %}
{% endmacro %}


{#
    The rest serves `WhatIf` in Python. While `assuming`, the decisions are those in `relation`, or else the built ones,
    and the decisions file is not compared with them.
#}
{% macro _assume_decisions(assuming, relation=none) %}
    {% do rowledger._node_cache('assumed').update({'assuming': assuming, 'relation': relation}) %}
    {% do rowledger._node_cache('decisions').clear() %}
    {% for checked in rowledger._invocation_cache('checks').values() %}
        {% do checked.findings.clear() %}
    {% endfor %}
{% endmacro %}


{# Takes the rows of a seal that has not landed from this relation. With no relation, the seals are looked for again. #}
{% macro _assume_seal(entity, id, relation=none) %}
    {% do rowledger._node_cache('seals').setdefault(entity, {}).pop(id, none) %}
    {% do rowledger._node_cache('landing').pop(entity ~ '.seals', none) %}
    {% do rowledger._node_cache('volume').clear() %}
    {% do rowledger._read_heads(entity, [id], relation) if relation %}
    {% do rowledger._decision_cache('books').clear() %}
{% endmacro %}


{# For a seal that has nowhere to land. With no `rows`, it clears what a killed command has left of it. #}
{% macro _store_seal(id, rows) %}
    {% set table = rowledger._relation('rowledger_seals') %}
    {% do adapter.execute('insert into ' ~ table ~ '\n' ~ rows if rows else 'delete from ' ~ table ~ " where seal = '" ~ id ~ "'") %}
{% endmacro %}


{# Takes a contract that is compiled but not synced, given as the Jinja that its model would hold. #}
{% macro _assume_contract(jinja) %}
    {% do render('{' ~ '{ rowledger._take_contract(' ~ jinja ~ ') }' ~ '}') %}
{% endmacro %}


{# Gives Bronze a stand-in that also has the waiting deliveries. Returns whether a build would take any batch in. #}
{% macro _assume_intake(entity) %}
    {% set contract, bronze = rowledger.contract(entity), rowledger._relation('bronze_' ~ entity) %}
    {% set empty_before, stored = rowledger._empty_batches(entity), rowledger._columns_of(bronze) %}
    {% set intake = rowledger._next_intake(contract, true, rowledger._active_extracts(contract)) %}
    {% set columns = rowledger._bronze_columns() | list + intake.headers %}
    {% set grows = intake.offered.files or intake.offered.new or columns | reject('in', stored) | list %}
    {% if grows %}
        {% set new, whole = 'rowledger_new_' ~ entity, 'rowledger_next_bronze_' ~ entity %}
        {% set sql %}
            select {{ rowledger._or_null(columns, stored) | join(', ') }} from {{ bronze }}
            union all
            select {{ rowledger._names(columns) | join(', ') }} from {{ adapter.quote(new) }}
        {% endset %}
        {% do rowledger._make_temporary(new, intake.sql, true) %}
        {% do rowledger._make_temporary(whole, sql, false) %}
        {% do rowledger._stand_in('bronze_' ~ entity, whole) %}
        {% do rowledger._node_cache('decisions').clear() %}
    {% endif %}
    {% do rowledger._relation_cache(rowledger._relation('bronze_' ~ entity)).update({'empty': intake.offered.empty}) %}
    {% do return(true if grows else intake.offered.empty != empty_before) %}
{% endmacro %}


{# Ends the assumed contracts and the stand-ins. #}
{% macro _forget_stand_ins() %}
    {% for section in ['contracts', 'relations', 'origins', 'relation_facts', 'control_terms'] %}
        {% do rowledger._node_cache(section).clear() %}
    {% endfor %}
    {% do rowledger._assume_decisions(rowledger._node_cache('assumed').assuming, rowledger._node_cache('assumed').relation) %}
{% endmacro %}


{# A query for the rows of stg_<entity> that the next build would write, or none if it would write nothing. #}
{% macro _pending_routing(contract, name=none) %}
    {% if rowledger._staging_is_current(contract) %}{% do return(none) %}{% endif %}
    {% set stored, wanted = rowledger._state(rowledger._relation('stg_' ~ contract.entity)), rowledger._wanted_state(contract) %}
    {% set since = rowledger._since(contract, stored, wanted) if stored.get('signature') == wanted.signature else none %}
    {% do return(rowledger._routing_to_read(contract, since, name)) %}
{% endmacro %}


{# What `rowledger alert` has sent. It is no model: only that command and `rowledger run` make it, and no build reads it. #}
{% macro _alerts_table() %}
    {% do return(rowledger._relation('rowledger_runs').incorporate(path={'identifier': 'rowledger_alerts'})) %}
{% endmacro %}


{% macro _save_alerts(columns, rows) %}
    {% set table, names = rowledger._alerts_table(), rowledger._names(columns) | join(', ') %}
    {% do rowledger._ensure_table(table, dict.fromkeys(columns, 'string')) %}
    {% for sql in rowledger._queries_for(rows, columns) %}
        {% do adapter.execute('insert into ' ~ table ~ ' (' ~ names ~ ') select ' ~ names ~ ' from (' ~ sql ~ ') as given') %}
    {% endfor %}
    {% for saved_at, own in rows | groupby('saved_at') %}
        {% set subjects = rowledger.literals(own | map(attribute='subject') | unique(case_sensitive=true) | list) %}
        {% do adapter.execute('delete from ' ~ table ~ ' where subject in (' ~ subjects ~ ") and saved_at < '" ~ saved_at ~ "'") %}
    {% endfor %}
{% endmacro %}
