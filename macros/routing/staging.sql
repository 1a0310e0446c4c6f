{#
    stg_<entity>: every delivery typed, tagged and routed, in one statement. All other tables follow from this one.

    Its state:
        signature    what the rows were routed by; when it changes, every delivery is routed again from Bronze
        generation   the build that last did so
        revision     counts the writes. A row carries the one that last changed it, so followers read only those
        intake       the last of Bronze's intakes that it holds
        inputs       digests of the decisions and parents that it has taken into account
#}
{% macro staging(entity, reads=[]) %}
    {% if not execute %}
        {% do rowledger._declare_decisions() %}
        {% do return(rowledger._declare(entity, ['bronze_' ~ entity], strategy='merge')) %}
    {% endif %}
    {% set contract = rowledger.contract(entity) %}
    {% set stored = rowledger._state(this) %}
    {% set wanted = rowledger._wanted_state(contract) %}
    {% set anew = flags.FULL_REFRESH or stored.get('signature') != wanted.signature %}
    {% set changed = rowledger._changed_inputs(stored, wanted) %}

    {% if rowledger._building() and not rowledger._rehearsing() %}
        {% do rowledger._refuse_strangers() %}
    {% endif %}
    {% if not rowledger._building() or rowledger._rehearsing() or not (anew or changed or wanted.intake != stored.intake) %}
        {% do return(rowledger._planned(rowledger._routing(contract), write='none')) %}
    {% endif %}

    {% if rowledger._decided(entity).values() | select | list and (anew or 'decisions' in changed or 'periods' in changed) %}
        {% do rowledger._refuse_bad_decisions(contract) %}
    {% endif %}
    {% do rowledger._review_batches(contract, 0 if anew else stored.intake, rowledger._withdrawn_batches(entity) if rowledger._decided(entity).batches else []) %}
    {% for parent in contract.silver_parents %}
        {% do rowledger._expect_sound_silver(parent) %}
    {% endfor %}

    {% if anew %}
        {% do return(rowledger._planned(
            rowledger._routing(contract),
            write='replace',
            cluster_by=['_revision', '_key_hash'],
            after=dict(wanted, generation=invocation_id, revision=1),
        )) %}
    {% endif %}

    {% set revision = stored.revision + 1 %}
    {% do return(rowledger._planned(
        rowledger._routing(contract, {'intake': stored.intake, 'changed': changed, 'revision': revision}),
        write='merge',
        key=['raw_row_id'],
        columns=rowledger._staging_columns(contract),
        changed='stored._seal is distinct from fresh._seal',
        sets={'_rerouted': 'true', '_moved': rowledger._moved(contract, stored)},
        before=dict(stored, revision=revision, inputs={}),
        after=dict(wanted, generation=stored.generation, revision=revision),
    )) %}
{% endmacro %}


{# The last revision in which a row that Gold may hold took other values in a report's grain. #}
{% macro _moved(contract, stored) %}
    {% set grains, summed_up_to = [], [stored.revision] %}
    {% for report in contract.reports.values() %}
        {% do grains.extend(report.grain) %}
        {% do summed_up_to.append(rowledger._state(rowledger._relation('gold_' ~ report.name)).get('revision') or 0) %}
    {% endfor %}
    {% set outside_gold = "stored._outcome <> 'accepted' and stored._revision <= " ~ summed_up_to | min %}
    {% do return('case when (' ~ outside_gold ~ ') or (' ~ rowledger._alike(grains | unique | list, 'stored', 'fresh') ~ ') then stored._moved else fresh._revision end') %}
{% endmacro %}


{# The state that the staging table has once it is up to date, apart from its generation and revision. #}
{% macro _wanted_state(contract) %}
    {% set entity = contract.entity %}
    {% set decided = rowledger._decided(entity) %}
    {% set parents = [] %}
    {% for parent in contract.silver_parents %}
        {% do parents.append(rowledger._state(rowledger._relation('silver_' ~ parent))) %}
    {% endfor %}
    {% for parent in contract.bronze_parents %}
        {% set shape, its = rowledger._shape(parent), rowledger._decided(parent) %}
        {% do parents.append([rowledger._bronze_origin(parent), rowledger._last_intake(parent), its.deliveries, its.batches, shape.columns, shape.settings]) %}
    {% endfor %}
    {% do return({
        'signature': rowledger._signature(contract),
        'intake': rowledger._last_intake(entity),
        'inputs': {'decisions': decided.deliveries ~ '/' ~ decided.batches, 'periods': decided.periods, 'parents': local_md5(parents | string)},
    }) %}
{% endmacro %}


{% macro _changed_inputs(stored, wanted) %}
    {% set changed = [] %}
    {% for name, digest in wanted.inputs.items() if digest != stored.get('inputs', {}).get(name) %}
        {% do changed.append(name) %}
    {% endfor %}
    {% do return(changed) %}
{% endmacro %}


{% macro _signature(contract) %}
    {% set parts = [rowledger.version(), rowledger._hash_version(), rowledger._bronze_origin(contract.entity)] %}
    {% for column in contract.columns %}
        {% do parts.append(dict(column, description=none)) %}
    {% endfor %}
    {% for key in [
        'settings', 'business_day', 'day_starts_at', 'key', 'dedup', 'sequence', 'content', 'references', 'lookups', 'derived',
        'exclude', 'rules', 'business_rules', 'warnings', 'delete_when',
    ] %}
        {% do parts.append(contract[key]) %}
    {% endfor %}
    {# A derived column takes its type from what it looks up. #}
    {% for lookup in contract.lookups.values() if contract.derived %}
        {% do parts.append(rowledger._columns_of(rowledger._relation('silver_' ~ lookup.to))) %}
    {% endfor %}
    {% do return(local_md5(parts | string)) %}
{% endmacro %}


{% macro _bronze_origin(entity) %}
    {% do return(rowledger._state(rowledger._relation('bronze_' ~ entity)).get('created')) %}
{% endmacro %}


{# What routing works out for a delivery by itself, besides Silver's columns, and what it adds by comparing it with others. #}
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


{% macro _staging_columns(contract) %}
    {% set tagged = rowledger._tagged_columns(contract) %}
    {% do return(tagged[:2] + ['_revision'] + tagged[2:] + rowledger._routed_columns() + ['_rerouted', '_moved', '_seal']) %}
{% endmacro %}


{# A hash of all that routing stored in a row. A row that was changed by hand no longer gives it. #}
{% macro _seal(contract) %}
    {% set others = (rowledger._tagged_columns(contract) + rowledger._routed_columns()) | reject('in', contract.silver_columns) | list %}
    {% do return(rowledger._hash([rowledger._hash(rowledger._names(contract.silver_columns))] + rowledger._names(others))) %}
{% endmacro %}
