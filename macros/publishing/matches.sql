{# published_<name> of a match: its counts and amounts, behind its own check and the gates of both entities. #}
{% macro published_match(entity, name, theirs, reads=[]) %}
    {% if not execute %}{% do return(rowledger._declare_match(entity, name, theirs, ['match_' ~ name])) %}{% endif %}
    {% do rowledger._work_in_utc() %}
    {% if rowledger._writing() %}
        {% for side in [entity, theirs] %}
            {% do rowledger._stop_on_hold(name ~ ', a match of ' ~ side ~ ',', rowledger._holds(side)) %}
        {% endfor %}
        {% do rowledger._stop_on_hold(name, rowledger._match_holds(rowledger._match_terms(entity, name))) %}
    {% endif %}
    {% set sql = rowledger._match_summary(rowledger._match_terms(entity, name), invocation_id) %}
    {% do return(rowledger._planned(sql, write='replace', after={'run_id': invocation_id, 'of': rowledger._publishable(entity, name)}, before=false)) %}
{% endmacro %}


{# Adds the findings of each match that this build ran to rowledger_checks, and returns what is to be said of them. #}
{% macro _record_matches(results) %}
    {% set ended, checks, lines = {}, [], [] %}
    {% for result in results %}
        {% do ended.update({result.node.name: result.status | string}) if result.node.resource_type == 'model' %}
    {% endfor %}
    {% for name, about in rowledger._nodes_by_match().items() if 'match_' ~ name in ended or 'published_' ~ name in ended %}
        {% set published = ended.get('published_' ~ name) %}
        {% for finding in (rowledger._match_findings(rowledger._match_terms(about.entity, name)) if rowledger._check_cache(about.subject).findings else []) %}
            {% do checks.append(rowledger._check_row(about.entity, finding, rowledger._build_time())) %}
            {% do lines.append(name ~ ': ' ~ finding.level ~ ': ' ~ rowledger._finding_text(finding)) if finding.failing_rows %}
        {% endfor %}
        {% if published == 'success' %}
            {% do lines.append(rowledger._match_line(about)) %}
        {% elif not published and ended['match_' ~ name] == 'success' %}
            {% do lines.append(name ~ ': built in part, so nothing is published.') %}
        {% else %}
            {% do lines.append(name ~ ': the match is not published, and readers keep the last figures that passed  HOLD') %}
        {% endif %}
    {% endfor %}
    {% do rowledger._append_rows(rowledger._relation('rowledger_checks'), rowledger._record_columns('rowledger_checks'), checks) %}
    {% do return(lines) %}
{% endmacro %}


{% macro _match_line(about) %}
    {% set published, parts = rowledger._relation('published_' ~ about.name), [] %}
    {% set gap = "sum(sum(case when _side = 'own' then amount else -amount end)) over ()" %}
    {% set rows = rowledger._rows('select _status, sum(records) as records, cast(coalesce(' ~ gap ~ ', 0) as string) as gap from '
        ~ published ~ ' group by _status') %}
    {% set by_status = rowledger._by('_status', rows) %}
    {% for status in ['agreed', 'within_tolerance', 'differs', 'ambiguous', 'counterpart_held', 'unmatched'] if status in by_status %}
        {% do parts.append(by_status[status].records | int ~ ' ' ~ status) %}
    {% endfor %}
    {% set waiting = [] %}
    {% for entity in [about.entity, about.other] if rowledger._left_out(entity) %}
        {% do waiting.append(entity) %}
    {% endfor %}
    {% do return(
        about.name ~ ': ' ~ rows | map(attribute='records') | sum | int ~ ' records'
        ~ (' = ' ~ parts | join(' + ') ~ ', gap ' ~ rows[0].gap if rows else '') ~ '  PASS'
        ~ (', but this build leaves out some of ' ~ waiting | join(' and ') ~ '. Run: dbt build' if waiting else '')
    ) %}
{% endmacro %}
