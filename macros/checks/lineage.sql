{#
    An entity's holds, for a model that may run before all of that entity's tables are built. If only Silver is up to
    date so far, only the findings that need no more than Silver are worked out.
#}
{% macro _holds_for_reader(entity, scope) %}
    {% if 'preview' in scope or not rowledger._tables_behind(entity) or rowledger._tables_behind(entity, up_to_silver=true) %}
        {% do return(rowledger._holds(entity, scope)) %}
    {% endif %}
    {% set contract = rowledger.contract(entity) %}
    {% set parents = rowledger._held_parents([], contract.silver_parents + rowledger._sources(entity).entities, scope) %}
    {% do return(rowledger._holds_at(entity, ['input', 'silver'], scope) + ([rowledger._as_finding(entity, 'parents_pass', parents)] if parents else [])) %}
{% endmacro %}


{# A row for each of these entities that is held. The `sources` may not be wholly built yet, as when they are read through the user's models. #}
{% macro _held_parents(parents, sources, scope={}) %}
    {% set rows, scope = [], dict(scope, skip=[]) %}
    {% for parent in (parents + sources) | unique %}
        {% set holds = rowledger._holds(parent, scope) if parent in parents else rowledger._holds_for_reader(parent, scope) %}
        {% do rows.extend(rowledger._parent_rows(parent, holds)) %}
    {% endfor %}
    {% do return(rows) %}
{% endmacro %}


{% macro _parent_rows(parent, holds) %}
    {% do return([{'parent': parent,
        'message': 'It reads ' ~ parent ~ ', which is held by ' ~ holds | map(attribute='name') | join(', ') ~ '.'}] if holds else []) %}
{% endmacro %}


{% macro _find_parents_pass(contract, scope) %}
    {% set sources = rowledger._sources(contract.entity).entities + contract.stating %}
    {% do return(rowledger._held_parents(contract.silver_parents, sources, scope) if contract.silver_parents or sources else none) %}
{% endmacro %}


{# For a close, a line counts if it is of those days, of an earlier one, or of none. #}
{% macro _find_sources_held(contract, scope) %}
    {% set rows = [] %}
    {% for parent in (rowledger._sources(contract.entity).entities + contract.stating) | unique if 'preview' in scope or rowledger._is_routed(parent) %}
        {% set its = rowledger.contract(parent) %}
        {% set found = rowledger._rows(
            'select count(*) as lines, min(raw_row_id) as example from ' ~ rowledger._relation('stg_' ~ parent) ~ ' where ' ~ rowledger._has_status(its, 'open')
            ~ (" and coalesce(business_day <= date '" ~ scope.days[1] ~ "', true)" if scope.days and its.business_day else '')
        )[0] %}
        {% do rows.append({
            'parent': parent, 'message': 'It goes without ' ~ rowledger._counted(found.lines, 'line') ~ ' of ' ~ parent
            ~ ' in open quarantine, such as ' ~ found.example ~ '.',
        }) if found.lines %}
    {% endfor %}
    {% do return(rows or none) %}
{% endmacro %}


{# The holds that stop `reader` from being built on this lineage. #}
{% macro _lineage_holds(reader, lineage) %}
    {% set held, stale = rowledger._held_parents([], lineage.entities), rowledger._as_rows('behind', rowledger._stale_tables(lineage)) %}
    {% if held %}{% do return([rowledger._as_finding(reader, 'parents_pass', held)]) %}{% endif %}
    {% do return([rowledger._as_finding(reader, 'up_to_date', stale)] if stale else []) %}
{% endmacro %}
