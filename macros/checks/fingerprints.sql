{#
    A build verifies its tables by fingerprints: counts, and sums of a 64-bit hash of each row. They are worked out from
    the tables as they stand, once per invocation, in one scan of each. Where two agree a check holds; where they do not,
    the check's exact query decides and names the rows.
#}
{% macro _fingerprint(entity, table) %}
    {% set name, known = table ~ '_' ~ entity, rowledger._check_cache(entity).fingerprints %}
    {% if name not in known and table == 'bronze' %}
        {% do rowledger._bronze_fingerprint(entity) %}
    {% elif name not in known %}
        {% set sums = rowledger._fingerprint_sums(rowledger.contract(entity), table) %}
        {% set selected = ['count(*) as row_count'] + rowledger._each_row('{1} as {0}', sums.items()) %}
        {% set found = rowledger._rows('select ' ~ rowledger._lines(selected, 4) ~ ' from ' ~ rowledger._relation(name))[0] %}
        {% do known.update({name: dict(zip(found, found.values() | map('int')))}) %}
    {% endif %}
    {% do return(known[name]) %}
{% endmacro %}


{% macro _fingerprint_sums(contract, table) %}
    {% set id = rowledger._hash(['raw_row_id']) %}
    {% set record = rowledger._hash(rowledger._hashable(contract, contract.silver_columns)) %}
    {% set attempt = rowledger._hash([id, '_outcome', '_reason']) %}
    {% set ids = {'ids': rowledger._sum_of_hashes(id)} %}
    {% if table == 'silver' %}
        {% do return(dict(ids, records=rowledger._sum_of_hashes(record))) %}
    {% elif table == 'quarantine' %}
        {% do return(dict(ids, reasons=rowledger._sum_of_hashes(rowledger._hash([id, '_reason', '_status'])))) %}
    {% elif table == 'excluded' %}
        {% do return(dict(ids, reasons=rowledger._sum_of_hashes(rowledger._hash([id, '_reason'])))) %}
    {% elif table == 'ledger' %}
        {# Each later attempt cancels the one before it, which leaves the last. They are few, so a scan of their own skips most of the table. #}
        {% set replaced = rowledger._sum_of_hashes(rowledger._hash([id, '_previous_outcome', '_previous_reason'])) %}
        {% do return({
            'attempts': rowledger._sum_of_hashes(attempt),
            'replaced': '(select ' ~ replaced ~ ' from ' ~ rowledger._relation('ledger_' ~ contract.entity) ~ ' where _attempt > 1)',
        }) %}
    {% endif %}
    {% do return(dict(
        ids,
        accepted=rowledger._sum_of_hashes(record, "_outcome = 'accepted'"),
        accepted_ids=rowledger._sum_of_hashes(id, "_outcome = 'accepted'"),
        quarantined=rowledger._sum_of_hashes(rowledger._hash([id, '_reason', rowledger._quarantine_status(contract)]), "_outcome = 'quarantined'"),
        excluded=rowledger._sum_of_hashes(rowledger._hash([id, '_reason']), "_outcome = 'excluded'"),
        attempts=rowledger._sum_of_hashes(attempt),
        changed_rows='coalesce(count_if(_row_hash is distinct from ' ~ rowledger._row_hash(contract) ~ '), 0)',
    )) %}
{% endmacro %}


{# Each of these four is true if the fingerprints show that a check holds. False means only that its exact query must be asked. #}
{% macro _ids_agree(entity) %}
    {% set outcomes = [rowledger._fingerprint(entity, 'silver'), rowledger._fingerprint(entity, 'quarantine'), rowledger._fingerprint(entity, 'excluded')] %}
    {% set bronze = rowledger._fingerprint(entity, 'bronze') %}
    {% set counts_agree = outcomes | map(attribute='row_count') | sum == bronze.row_count %}
    {# Ids are unique when they enter Bronze, so they still are if it is unchanged. #}
    {% do return(counts_agree and outcomes | map(attribute='ids') | sum == bronze.ids and not rowledger._bronze_changes(entity)) %}
{% endmacro %}


{% macro _values_agree(entity) %}
    {# Equal hashes mean equal values only within one type. #}
    {% set staged = rowledger._columns_of(rowledger._relation('stg_' ~ entity)).items() | list %}
    {% set retyped = rowledger._columns_of(rowledger._relation('silver_' ~ entity)).items() | reject('in', staged) | list %}
    {% do return(not retyped and rowledger._fingerprint(entity, 'silver').records == rowledger._fingerprint(entity, 'stg').accepted) %}
{% endmacro %}


{% macro _attempts_agree(entity) %}
    {% set ledger = rowledger._fingerprint(entity, 'ledger') %}
    {% do return(ledger.attempts - ledger.replaced == rowledger._fingerprint(entity, 'stg').attempts) %}
{% endmacro %}


{% macro _outcomes_agree(entity) %}
    {% set staged = rowledger._fingerprint(entity, 'stg') %}
    {% do return(
        not staged.changed_rows
        and not rowledger._bronze_changes(entity)
        and staged.ids == rowledger._fingerprint(entity, 'bronze').ids
        and staged.accepted_ids == rowledger._fingerprint(entity, 'silver').ids
        and staged.quarantined == rowledger._fingerprint(entity, 'quarantine').reasons
        and staged.excluded == rowledger._fingerprint(entity, 'excluded').reasons
    ) %}
{% endmacro %}


{# The columns of Bronze that no longer give the fingerprint recorded when their rows came in. #}
{% macro _bronze_changes(entity) %}
    {% set recorded = rowledger._state(rowledger._relation('bronze_' ~ entity)) %}
    {% if recorded.get('hash_version') != rowledger._hash_version() %}{% do return([]) %}{% endif %}
    {% set found = rowledger._fingerprint(entity, 'bronze').sums %}
    {% set changed = [] %}
    {% for name in (found | list + recorded.sums | list) | unique(case_sensitive=true) if found.get(name, 0) != recorded.sums.get(name, 0) | int %}
        {% do changed.append(name) %}
    {% endfor %}
    {% do return(changed) %}
{% endmacro %}
