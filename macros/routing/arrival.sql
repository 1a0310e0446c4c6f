{# The expressions that put an entity's deliveries in the order of their arrival. A replacement has the place of the file that it replaces. #}
{% macro _arrival_keys(entity, table=none) %}
    {% set arrived_at, batch_id, line, id = rowledger._names(['_arrived_at', '_batch_id', '_line', 'raw_row_id'], table) %}
    {% set replacements = rowledger._landed_batches(entity) | selectattr('notes.place') | list %}
    {% if not replacements %}{% do return([arrived_at, batch_id, line, id]) %}{% endif %}
    {% set ids = replacements | map(attribute='batch_id') | list %}
    {% set ranks = zip(ids, replacements | map(attribute='ranked_at')) %}
    {% set times = rowledger._each_row("when '{0}' then cast('{1}' as {2})", ranks, [rowledger.instant_type()]) %}
    {% set places = rowledger._each_row("when '{0}' then '{1}'", zip(ids, replacements | map(attribute='place'))) %}
    {% set by_batch = 'case ' ~ batch_id ~ ' ' %}
    {% do return([
        by_batch ~ times | join(' ') ~ ' else ' ~ arrived_at ~ ' end', by_batch ~ places | join(' ') ~ ' else ' ~ batch_id ~ ' end', batch_id, line, id,
    ]) %}
{% endmacro %}


{% macro _arrival_order(entity, direction='') %}
    {% do return(rowledger._arrival_keys(entity) | join(direction ~ ', ') ~ direction) %}
{% endmacro %}


{# SQL that is true if the row of `later` arrived after that of `earlier`. The columns in `first` are compared before arrival. #}
{% macro _arrives_after(entity, later, earlier, first=[]) %}
    {% set later_keys = rowledger._names(first, later) + rowledger._arrival_keys(entity, later) %}
    {% set earlier_keys = rowledger._names(first, earlier) + rowledger._arrival_keys(entity, earlier) %}
    {% set cases = rowledger._each_row('when {0} <> {1} then {0} > {1}', zip(later_keys, earlier_keys)) %}
    {% do return('case ' ~ cases | join(' ') ~ ' end') %}
{% endmacro %}
