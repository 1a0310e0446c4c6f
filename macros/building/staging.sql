{#
    stg_<entity>: every delivery typed, tagged and routed, in one statement. All other tables follow from this one.
    The body of the model stands inside a call of this macro.

    Its state:
        signature    what the rows were routed by; when it changes, every delivery is routed again from Bronze
        generation   the build that last did so
        revision     counts the writes. A row carries the one that last changed it, so followers read only those
        intake       the last of Bronze's intakes that it holds
        inputs       digests of the decisions, parents and full extracts that it has taken into account
        elsewhere    how many of those decisions name what only another target has, with an example
#}
{% macro routed(entity, reads=[]) %}
    {% set is_unit_test = rowledger._is_unit_test() %}
    {% if not execute %}
        {% do rowledger._declare_decisions() %}
        {# The contract is a parent so that `state:modified+` follows any edit of it. #}
        {% do return(rowledger._declare(entity, ['bronze_' ~ entity, 'rowledger_contract_' ~ entity], strategy='merge')) %}
    {% endif %}
    {% do rowledger._work_in_utc() %}
    {% set contract = rowledger.contract(entity) %}
    {% set plan = {'given': rowledger._fixture_steps(contract)} if is_unit_test else rowledger._staging_plan(contract) %}
    {% set run = rowledger._routing_run(contract, plan.pop('since', none)) %}
    {% set sql = rowledger._opening_steps(run) ~ caller(run) %}
    {% if is_unit_test %}{% do return('with ' ~ plan.given ~ '\nselect * from (\n' ~ rowledger._tidy(sql) ~ ') as routed') %}{% endif %}
    {% do return(rowledger._planned(sql, **plan)) %}
{% endmacro %}


{# How this build writes stg_<entity>, as `_planned` takes it, and `since` when it routes only a part. #}
{% macro _staging_plan(contract) %}
    {% set entity = contract.entity %}
    {% set stored = rowledger._state(this) %}
    {% set wanted = rowledger._wanted_state(contract) %}
    {% set anew = flags.FULL_REFRESH or stored.get('signature') != wanted.signature %}
    {% set changed = rowledger._changed_inputs(stored, wanted) %}

    {% if rowledger._writing() %}
        {% do rowledger._expect_loaded_decisions('routed') %}
        {% for file in (rowledger._unloaded_seeds(contract.calendar.node) if contract.calendar else []) %}
            {% do rowledger._refuse(contract, 'close.periods', file ~ ' has changed since it was loaded, and this command does not load it. Run: dbt build') %}
        {% endfor %}
        {% do rowledger._refuse_misspelt_entities() %}
    {% endif %}
    {% set built_decisions = [entity, entity, [entity]] if rowledger._decision_summary(entity).values() | select | list else none %}
    {% set is_behind = anew or changed or wanted.intake != stored.intake %}
    {% if not (rowledger._writing() and is_behind) %}
        {% do return(dict(write='none', built_decisions=built_decisions)) %}
    {% endif %}

    {# The ledger is never corrected, so nothing is routed while Bronze holds a batch twice or in part. #}
    {% if rowledger._state(rowledger._relation('bronze_' ~ entity)).get('unlike_files') %}
        {% do rowledger._stop_on_hold(entity, [rowledger._finding(entity, 'batches_whole')]) %}
    {% endif %}
    {% set has_new_decisions = 'decisions' in changed or 'periods' in changed %}
    {% if built_decisions and (anew or has_new_decisions or stored.elsewhere) %}
        {% do wanted.update({'elsewhere': rowledger._refuse_bad_decisions(contract)}) %}
    {% endif %}
    {% set new_batches = rowledger._standing_batches(entity) | selectattr('intake', 'gt', 0 if anew else stored.intake) %}
    {% for batch in new_batches | unique(attribute='layout', case_sensitive=true) %}
        {% set where = batch.source_file ~ ' (batch ' ~ batch.batch_id ~ ')' %}
        {% do rowledger._refuse_double_headers(contract, batch.notes.get('columns', []), where, batch.notes.get('repeated') or {}) %}
    {% endfor %}
    {% for parent in contract.silver_parents %}
        {% do rowledger._expect_sound_silver(parent) %}
    {% endfor %}

    {% if anew %}
        {% do return(dict(
            write='replace',
            built_decisions=built_decisions,
            cluster_by=['_revision', '_key_hash'],
            varied=rowledger._varied_deliveries(entity),
            after=dict(wanted, generation=invocation_id, revision=1),
        )) %}
    {% endif %}

    {% set since = rowledger._since(contract, stored, wanted) %}
    {% do return(dict(
        since=dict(since, changed_only=true),
        write='merge',
        built_decisions=built_decisions,
        key=['raw_row_id'],
        within=rowledger._merge_predicate(contract, since),
        columns=rowledger._staging_columns(contract),
        changed='stored._row_hash is distinct from fresh._row_hash',
        sets={'_rerouted': 'true'},
        before=dict(stored, revision=since.revision, inputs={}),
        after=dict(wanted, generation=stored.generation, revision=since.revision),
    )) %}
{% endmacro %}


{# A condition that lets the merge skip stored rows which it cannot match, or none. #}
{% macro _merge_predicate(contract, since) %}
    {% if contract.full_extract %}
        {% do return(none if since.whole else 'stored._may_change') %}
    {% endif %}
    {# Only where no stored row is typed again: each fresh row is then new, or has the stored row's own arrival. #}
    {% do return(none if since.changed or contract.source else 'stored._arrived_at = fresh._arrived_at') %}
{% endmacro %}
