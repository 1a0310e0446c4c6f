{# The state that the staging table has once it is up to date, apart from its generation and revision. #}
{% macro _wanted_state(contract) %}
    {% set entity = contract.entity %}
    {% set decided = rowledger._decision_summary(entity) %}
    {% set parents = rowledger._map(rowledger._silver_state, contract.silver_parents) %}
    {% for parent in contract.bronze_parents %}
        {% set its = rowledger._decision_summary(parent) %}
        {% do parents.append([rowledger._bronze_origin(parent), rowledger._last_intake(parent), its.deliveries, its.batches,
            rowledger.contract(parent).signature]) %}
    {% endfor %}
    {% set inputs = {'decisions': decided.deliveries ~ '/' ~ decided.batches, 'periods': decided.periods, 'parents': rowledger._digest_of(parents)} %}
    {% do inputs.update({'extracts': rowledger._extracts_digest(rowledger._extracts(contract))}) if contract.full_extract %}
    {% do return({'signature': rowledger._signature(contract), 'intake': rowledger._last_intake(entity), 'inputs': inputs}) %}
{% endmacro %}


{% macro _silver_state(entity) %}
    {% do return(rowledger._state(rowledger._relation('silver_' ~ entity))) %}
{% endmacro %}


{#
    What an incremental write starts from: the last `intake` that is stored, the inputs that have `changed`, and its own
    `revision`. For full extracts, `routed` is how many are stored, and `whole` says to route them all again.
#}
{% macro _since(contract, stored, wanted) %}
    {% set since = {'intake': stored.intake, 'changed': rowledger._changed_inputs(stored, wanted), 'revision': stored.revision + 1} %}
    {% if contract.full_extract %}
        {% set extracts, known = rowledger._extracts(contract), stored.inputs.get('extracts', '') %}
        {% set routed = known.partition(':')[0] | int %}
        {% set only_adds = since.changed == ['extracts'] and known == rowledger._extracts_digest(extracts[:routed]) %}
        {% do since.update({'changed': [], 'routed': routed, 'whole': not only_adds or contract.source or wanted.inputs.periods}) %}
    {% endif %}
    {% do return(since) %}
{% endmacro %}


{# Whether the staging table was made by the present contract. It may still lack new deliveries or decisions. #}
{% macro _is_routed(entity) %}
    {% set staged = rowledger._state(rowledger._relation('stg_' ~ entity)) %}
    {% do return(staged.get('signature') == rowledger._signature(rowledger.contract(entity))) %}
{% endmacro %}


{% macro _staging_is_current(contract) %}
    {% set stored = rowledger._state(rowledger._relation('stg_' ~ contract.entity)) %}
    {% do return(stored != {} and dict(stored, **rowledger._wanted_state(contract)) == stored) %}
{% endmacro %}


{% macro _changed_inputs(stored, wanted) %}
    {% do return(wanted.inputs.items() | reject('in', stored.get('inputs', {}).items()) | map('first') | list) %}
{% endmacro %}


{# All that the rows were routed by, apart from deliveries, decisions and the rows of parents. #}
{% macro _signature(contract) %}
    {% set parts = [contract.signature, rowledger.version(), rowledger._hash_version(), rowledger._bronze_origin(contract.entity)] %}
    {% do parts.append(rowledger._staging_columns(contract)) %}
    {% do parts.append(rowledger._calendar_periods(contract)) if contract.calendar %}
    {# What a rule makes of a looked-up value depends on its type. #}
    {% for lookup in contract.lookups.values() %}
        {% do parts.append(rowledger._columns_of(rowledger._relation('silver_' ~ lookup.to))) %}
    {% endfor %}
    {% do return(rowledger._digest_of(parts)) %}
{% endmacro %}


{# The columns that routing works out for one delivery alone. `_routed_columns` come from comparing it with others. #}
{% macro _tagged_columns(contract) %}
    {% set own = [
        '_batch_id', '_source_file', '_line', '_arrived_at', '_dq_valid', '_dq_failed_rules', '_dq_warnings', '_decision', '_decided_reason',
        '_decided_by', '_decided_note', '_decided_at', '_contends', '_deletes', '_late', '_parents_hash',
    ] %}
    {% set identity = {'batch': ['_content_id', '_place'], 'line': ['_copy']}.get(contract.dedup, []) %}
    {% do return(['raw_row_id', '_key_hash'] + contract.value_columns + own + identity) %}
{% endmacro %}


{% macro _routed_columns() %}
    {% do return(['_outcome', '_reason', '_related_raw_row_id']) %}
{% endmacro %}


{# The further staging columns of an entity with a history or full extracts. #}
{% macro _version_columns(contract) %}
    {% set of_extracts = ['_may_change', '_is_version', '_is_first', '_ended_by', '_ended_at', '_open_since'] %}
    {% do return((['_replaced'] if contract.has_history else []) + (of_extracts if contract.full_extract else [])) %}
{% endmacro %}


{% macro _staging_columns(contract) %}
    {% set tagged = rowledger._tagged_columns(contract) %}
    {% do return(tagged[:2] + ['_revision'] + tagged[2:] + rowledger._routed_columns() + rowledger._version_columns(contract) + ['_rerouted', '_row_hash']) %}
{% endmacro %}


{# A hash of all that routing stored in a row. A row that was changed by hand no longer gives it. #}
{% macro _row_hash(contract) %}
    {% set others = (rowledger._tagged_columns(contract) + rowledger._routed_columns() + rowledger._version_columns(contract))
        | reject('in', contract.silver_columns) | list %}
    {% do return(rowledger._hash([rowledger._hash(rowledger._hashable(contract, contract.silver_columns))] + rowledger._names(others))) %}
{% endmacro %}
