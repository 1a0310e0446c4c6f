{#
    An entity's findings in the catalogue's order, those with no failing row too. The `scope` may hold:
        levels     only those that the catalogue gives one of these levels
        skip       names to leave out
        stages     only those that can be asked at one of these stages
        days       (first, last): only what bears on these business days, as `close` asks
        signing    (first, last): all the days of that close, which asks period by period
        preview    by entity, the stored staging table for which another stands in. Only previewed kinds are asked
        quick      take fingerprints that agree for proof, as a build does
#}
{% macro _findings(entity, scope={}) %}
    {% set findings = [] %}
    {% for name in rowledger._finding_names(entity, scope) %}
        {% set finding = rowledger._finding(entity, name, scope) %}
        {% do findings.append(finding) if finding %}
    {% endfor %}
    {% do return(findings) %}
{% endmacro %}


{# The names of the entity's findings that a macro works out. Those of its matches are not among them. #}
{% macro _finding_names(entity, scope={}) %}
    {% set names = [] %}
    {% for name, entry in rowledger._catalogue().findings.items() if entry.get('by', 'load') == 'load' and entry.about != 'match' %}
        {% set has_level = entry.level in scope.get('levels', [entry.level]) %}
        {% set has_stage = not scope.stages or entry.get('stage') in scope.stages %}
        {% set is_skipped = name in scope.get('skip', []) or ('preview' in scope and not entry.previewed) %}
        {% if has_level and has_stage and not is_skipped %}
            {% do names.extend(rowledger._each('{1}:{0}', rowledger.contract(entity)[entry.each ~ 's'], name) if entry.each else [name]) %}
        {% endif %}
    {% endfor %}
    {% do return(names) %}
{% endmacro %}


{# The open findings that make an entity's verdict HOLD. Empty for a PASS. #}
{% macro _holds(entity, scope={}) %}
    {% set behind = none if 'preview' in scope else rowledger._finding(entity, 'up_to_date') %}
    {% if behind and behind.failing_rows %}
        {# dbt skips Gold after a hold on the inputs. That hold is then the cause to report, not that Gold is behind. #}
        {% set only_gold = not behind.first_rows | rejectattr('behind', 'in', rowledger._summaries(entity)) | list %}
        {% if not (only_gold and rowledger._holds_at(entity, ['input'], scope)) %}{% do return([behind]) %}{% endif %}
        {% do return(rowledger._holds_at(entity, ['input', 'silver', none], scope)) %}
    {% endif %}
    {% do return(rowledger._holds_at(entity, none, scope)) %}
{% endmacro %}


{# Gold, and the tables of the balances. #}
{% macro _summaries(entity) %}
    {% set contract = rowledger.contract(entity) %}
    {% do return(rowledger._each('gold_{0}', contract.reports) + rowledger._each('balance_{0}', contract.balances)) %}
{% endmacro %}


{% macro _holds_at(entity, stages, scope={}) %}
    {% do return(rowledger._open_holds(rowledger._findings(entity, dict(scope, levels=['hold'], stages=stages)))) %}
{% endmacro %}


{% macro _open_holds(findings) %}
    {% do return(findings | select | selectattr('failing_rows') | selectattr('level', 'eq', 'hold') | list) %}
{% endmacro %}


{#
    One finding, or none if it does not apply to this contract. It is worked out once for each invocation, so that its
    test, the gate and the run record agree. It may have `states`, which a PASS records in rowledger_progress.
#}
{% macro _finding(entity, name, scope={}) %}
    {% set known = {} if scope.days else rowledger._known_findings(entity, name) %}
    {% if name in known %}{% do return(known[name]) %}{% endif %}
    {% set found = rowledger._run_check(entity, name, scope) %}
    {% set finding = none if found is none else rowledger._open_finding(entity, name, found, scope) %}
    {# A parent may be asked whether it is up to date before the last of its tables is built. #}
    {% do known.update({name: finding}) if not (name == 'up_to_date' and finding.failing_rows) %}
    {% do return(finding) %}
{% endmacro %}


{% macro _known_findings(entity, name) %}
    {% do return(rowledger._check_cache('match:' ~ name.partition(':')[2] if rowledger._entry(name).about == 'match' else entity).findings) %}
{% endmacro %}


{#
    What `_find_<name>` gives: rows, SQL for them, or none where it does not apply. For grain_balance:daily its scope has
    `part: daily`. With `exact` in the scope, a finding that has a dbt test gives that test's SQL.
#}
{% macro _run_check(entity, name, scope={}) %}
    {% set kind, _, part = name.partition(':') %}
    {% if rowledger._entry(kind).by == 'load' and rowledger['_find_' ~ kind] is not defined %}
        {% do return(rowledger._found_by_load(entity, kind) or none) %}
    {% endif %}
    {% do return(rowledger['_find_' ~ kind](rowledger.contract(entity), dict(scope, part=part))) %}
{% endmacro %}


{# What a query has found, less what people have settled. A finding that is allowed or acknowledged is a note. #}
{% macro _open_finding(entity, name, found, scope={}) %}
    {% set entry, contract = rowledger._entry(name), rowledger.contract(entity) %}
    {% if entry.accept and entry.level != 'note' %}
        {% set found = rowledger._open_batch_rows(contract, name, found, scope) %}
    {% endif %}
    {% set finding = rowledger._as_finding(entity, name, found) %}
    {% set may_be_acknowledged = finding.level == 'review' and not scope.days %}
    {% if name in contract.allow or (may_be_acknowledged and rowledger._is_acknowledged(entity, finding)) %}
        {% do finding.update({'level': 'note'}) %}
    {% endif %}
    {% do return(finding) %}
{% endmacro %}


{# Whether closes that still stand have acknowledged each row of a finding, as it is now. #}
{% macro _is_acknowledged(entity, finding) %}
    {% set acknowledged = [] %}
    {% set closes = rowledger._closed_days(entity).values() if finding.failing_rows and finding.failing_rows <= finding.first_rows | length else [] %}
    {% for written in dict.fromkeys(closes | map(attribute='details')) %}
        {% set details = fromjson(written, {}) if 'acknowledged' in written %}
        {% for one in (details.get('acknowledged', []) if details is mapping else []) if one.name == finding.name %}
            {% do acknowledged.extend(one.rows) %}
        {% endfor %}
    {% endfor %}
    {% do return(acknowledged and not rowledger._row_digests(finding) | reject('in', acknowledged) | list) %}
{% endmacro %}


{% macro _row_digests(finding) %}
    {% set digests = [] %}
    {% for row in finding.first_rows %}
        {% do digests.append(local_md5(rowledger._row_text(row))[:8]) %}
    {% endfor %}
    {% do return(digests) %}
{% endmacro %}
