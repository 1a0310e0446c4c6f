{# The on-run-start hook. It costs a project with no contract nothing. #}
{% macro begin_build() %}
    {% if not rowledger._building() %}
        {% do return('') %}
    {% endif %}
    {% do rowledger._expect_stubs() %}
    {% set entities = rowledger._selected_entities() %}
    {% if entities %}
        {% do rowledger._check_engine() %}
        {% for entity in entities %}
            {% do rowledger._expect_graph(rowledger.contract(entity)) %}
        {% endfor %}
        {% do rowledger._cutoff() %}
        {% for name in ['rowledger_progress', 'rowledger_runs', 'rowledger_checks'] %}
            {% do rowledger._ensure_table(rowledger._relation(name), rowledger._record_columns(name)) %}
        {% endfor %}
        {% do rowledger._landed_files(entities[0]) %}
        {% do rowledger._take_lease() %}
        {% do rowledger._progress() %}
    {% endif %}
    {% do return('') %}
{% endmacro %}


{% macro _selected_entities() %}
    {% set selected, entities = dict.fromkeys(selected_resources), [] %}
    {% for entity, nodes in rowledger._index().entities.items() if nodes | selectattr('unique_id', 'in', selected) | list %}
        {% do entities.append(entity) %}
    {% endfor %}
    {% do return(entities | sort) %}
{% endmacro %}


{# dbt only warns of a contract whose model is not there, and would pass without its deliveries. #}
{% macro _expect_stubs() %}
    {% set synced_by = rowledger._synced().get('rowledger_version', rowledger.version()) %}
    {% if synced_by != rowledger.version() %}
        {% do log('The stubs were written by rowledger ' ~ synced_by ~ ' and the dbt package is ' ~ rowledger.version() ~ '. Run: rowledger init .', info=true) %}
    {% endif %}
    {% for name, found in rowledger._contracts_on_disk().items() if name not in rowledger._index().nodes %}
        {% do exceptions.raise_compiler_error(found.file ~ ' holds a contract for ' ~ name ~ ', which has no models yet. Run: rowledger sync') %}
    {% endfor %}
{% endmacro %}


{# The stubs must give dbt the graph that the contract needs, or models would run in the wrong order. #}
{% macro _expect_graph(contract) %}
    {% set entity, nodes = contract.entity, rowledger._index().nodes %}
    {% set needs = {'bronze_' ~ entity: [contract.source.node] if contract.source else [], 'stg_' ~ entity: [nodes.get('bronze_' ~ entity, {}), rowledger._decisions_node()]} %}
    {% for layer, parents in [('bronze_', contract.bronze_parents), ('silver_', contract.silver_parents)] %}
        {% for parent in parents %}
            {% do needs['stg_' ~ entity].append(nodes.get(layer ~ parent, {})) %}
        {% endfor %}
    {% endfor %}

    {% set proven = [contract.control_totals.node] if contract.control_totals else [] %}
    {% for other in [entity] + rowledger._silver_ancestors(entity) %}
        {% do proven.append(nodes.get('ledger_' ~ other, {})) %}
        {% for report in rowledger.contract(other).reports %}
            {% do proven.append(nodes.get('gold_' ~ report, {})) %}
        {% endfor %}
    {% endfor %}
    {% for report in contract.reports %}
        {% do needs.update({'published_' ~ report: proven}) %}
    {% endfor %}

    {% set faults = [] %}
    {% for name, parents in needs.items() %}
        {% if name not in nodes or nodes[name].config.meta.get('rowledger_entity') != entity %}
            {% do faults.insert(0, 'there is no model ' ~ name) %}
        {% elif parents | map(attribute='unique_id', default='') | reject('in', nodes[name].depends_on.nodes) | list %}
            {% do faults.append(name ~ ' does not wait for all that it reads') %}
        {% elif not name.startswith('published_') and nodes[name].depends_on.nodes | reject('in', parents | map(attribute='unique_id') | list) | list %}
            {% do faults.append(name ~ ' waits for a model that it no longer reads') %}
        {% endif %}
    {% endfor %}
    {% for node in rowledger._index().entities[entity] if node.name.startswith('gold_') and node.name[5:] not in contract.reports %}
        {% do faults.append(node.name ~ ' belongs to no report') %}
    {% endfor %}
    {% if faults %}
        {% do exceptions.raise_compiler_error(contract.file ~ ' has changed since its models were written: ' ~ faults[0] ~ '. Run: rowledger sync') %}
    {% endif %}
{% endmacro %}
