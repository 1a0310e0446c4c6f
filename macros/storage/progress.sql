{#
    rowledger_progress holds how far each table has come, as rows that are only ever added. A table's state is cleared
    before a write that would make it untrue and recorded after the write, so a build that dies in between makes the
    next one do that work again. Without this table, everything but Bronze and the ledger is simply built anew.
#}
{% macro _progress_columns() %}
    {% do return({
        'subject': 'string', 'step': 'bigint', 'state': 'string', 'run_id': 'string', 'written_at': rowledger.instant_type(), 'format': 'int',
    }) %}
{% endmacro %}


{# The version of the stored formats: the ledger and progress. #}
{% macro _format() %}{% do return(1) %}{% endmacro %}


{# The version of a landed batch, which its rows keep in Bronze. docs/reference/formats.md says what each version adds. #}
{% macro _batch_format() %}{% do return(3) %}{% endmacro %}


{% macro _expect_format(found, what, newest=rowledger._format()) %}
    {% if (found or 0) | int > newest %}
        {% do exceptions.raise_compiler_error(
            what ~ ' has format ' ~ found ~ ', and rowledger ' ~ rowledger.version() ~ ' reads up to ' ~ newest
            ~ '. Upgrade rowledger, then run: rowledger init .'
        ) %}
    {% endif %}
{% endmacro %}


{# The latest {step, state} of each subject, here or in the environment that --defer names. #}
{% macro _progress(deferred=false) %}
    {% set cache, key = rowledger._node_cache('progress'), 'deferred' if deferred else 'latest' %}
    {% if key not in cache %}
        {% set relation = rowledger._deferred_relation(rowledger._node('rowledger_progress')) if deferred else rowledger._relation('rowledger_progress') %}
        {% set latest = {} %}
        {% for row in (rowledger._rows(
            'select subject, max(step) as step, max_by(state, step) as state, max(format) as format, '
            ~ rowledger._hash_probe() ~ ' as probe from ' ~ relation ~ ' group by subject'
        ) if relation and rowledger._exists(relation) else []) %}
            {% do rowledger._expect_format(row.format, row.subject) if row.format != 1 %}
            {% do cache.update({'probe': row.probe}) %}
            {# dbt 2 would round a number of over 64 bits, so the sums that earlier releases stored as numbers are read as text. #}
            {% set state = fromjson(modules.re.sub('(?<=[^\\\\]": )(-?[0-9]{18,})(?=[,}])', '"\\1"', row.state)) %}
            {% do latest.update({row.subject: {'step': row.step | int, 'state': state}}) %}
        {% endfor %}
        {% do cache.setdefault(key, latest) %}
    {% endif %}
    {% do return(cache[key]) %}
{% endmacro %}


{# The key of a table in rowledger_progress: its node's name, with its alias if it has one, as in `silver_tickets as tickets`. #}
{% macro _subject(relation) %}
    {% set name = rowledger._node_cache('origins').get(rowledger._place(relation), {}).get('name') or model.name %}
    {% do return(name if relation.identifier == name else name ~ ' as ' ~ relation.identifier) %}
{% endmacro %}


{# Names the engine's hash function. When it changes, every stored hash is void. It comes with the progress, to save a query. #}
{% macro _hash_version() %}
    {% set cache = rowledger._node_cache('progress') %}
    {% do rowledger._progress() %}
    {% do cache.update(rowledger._rows('select ' ~ rowledger._hash_probe() ~ ' as probe')[0]) if 'probe' not in cache %}
    {% do return(cache.probe) %}
{% endmacro %}


{# What a table last recorded; empty if there is no such table. #}
{% macro _state(relation) %}
    {% do return(rowledger._latest(rowledger._subject(relation), rowledger._is_deferred(relation)).state if rowledger._exists(relation) else {}) %}
{% endmacro %}


{# Records a state, and returns the subject's latest {step, state}. A caller that knows the `latest` so far saves reading it. #}
{% macro _save_progress(subject, state, latest=none) %}
    {% set latest = latest or rowledger._latest(subject) %}
    {% if state == latest.state %}{% do return(latest) %}{% endif %}
    {% set latest = {'step': latest.step + 1, 'state': state} %}
    {% do rowledger._append_progress({subject: latest}) %}
    {% do return(latest) %}
{% endmacro %}


{# Records the states of many subjects in one statement. #}
{% macro _save_states(states) %}
    {% set changed = {} %}
    {% for subject, state in states.items() if state != rowledger._latest(subject).state %}
        {% do changed.update({subject: {'step': rowledger._latest(subject).step + 1, 'state': state} }) %}
    {% endfor %}
    {% do rowledger._append_progress(changed) if changed %}
{% endmacro %}


{# Version 0.1 kept progress under the alias alone. That still counts where no other node has the same one. #}
{% macro _latest(subject, deferred=false) %}
    {% set progress, former = rowledger._progress(deferred), subject.partition(' as ')[2] %}
    {% if subject not in progress and former in progress %}
        {% set namesakes = rowledger._nodes().values() | selectattr('alias', 'eq', former.partition(':')[0]) | list %}
        {% if namesakes | length == 1 %}{% do return(progress[former]) %}{% endif %}
    {% endif %}
    {% do return(progress.get(subject, {'step': 0, 'state': {} })) %}
{% endmacro %}


{# `steps` gives each subject's new {step, state}. #}
{% macro _append_progress(steps) %}
    {% set rows, build = [], {'run_id': invocation_id, 'written_at': rowledger._build_time(), 'format': rowledger._format()} %}
    {% for subject, latest in steps.items() %}
        {% do rows.append(dict(build, subject=subject, step=latest.step, state=tojson(latest.state))) %}
    {% endfor %}
    {% do rowledger._append_rows(rowledger._relation('rowledger_progress'), rowledger._progress_columns(), rows) %}
    {% do rowledger._node_cache('progress').get('latest', {}).update(steps) %}
{% endmacro %}
