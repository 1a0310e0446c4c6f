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


{# The version of the stored formats: landed batches, Bronze, the ledger and decisions. #}
{% macro _format() %}{% do return(1) %}{% endmacro %}


{% macro _expect_format(found, what) %}
    {% if (found or 0) | int > rowledger._format() %}
        {% do exceptions.raise_compiler_error(
            what ~ ' has format ' ~ found ~ ', and rowledger ' ~ rowledger.version() ~ ' reads up to ' ~ rowledger._format()
            ~ '. Upgrade rowledger, then run: rowledger init .'
        ) %}
    {% endif %}
{% endmacro %}


{# The latest {step, state} of each subject. #}
{% macro _progress() %}
    {% set memory = rowledger._memory('progress') %}
    {% if 'latest' not in memory %}
        {% set relation = rowledger._relation('rowledger_progress') %}
        {% set latest = {} %}
        {% for row in (rowledger._rows(
            'select subject, max(step) as step, max_by(state, step) as state, max(format) as format from ' ~ relation ~ ' group by subject'
        ) if rowledger._exists(relation) else []) %}
            {% do rowledger._expect_format(row.format, row.subject) %}
            {% do latest.update({row.subject: {'step': row.step | int, 'state': fromjson(row.state)}}) %}
        {% endfor %}
        {% do memory.setdefault('latest', latest) %}
    {% endif %}
    {% do return(memory.latest) %}
{% endmacro %}


{# What a table last recorded; empty if there is no such table. #}
{% macro _state(relation) %}
    {% do return(rowledger._progress().get(relation.identifier, {}).get('state', {}) if rowledger._exists(relation) else {}) %}
{% endmacro %}


{% macro _record(subject, state) %}
    {% set latest = rowledger._progress().get(subject, {'step': 0, 'state': {}}) %}
    {% if state != latest.state %}
        {% do rowledger._append_progress(subject, latest.step + 1, state) %}
        {% do rowledger._progress().update({subject: {'step': latest.step + 1, 'state': state}}) %}
    {% endif %}
{% endmacro %}


{% macro _append_progress(subject, step, state) %}
    {% do rowledger._append_rows(rowledger._relation('rowledger_progress'), rowledger._progress_columns(), [{
        'subject': subject, 'step': step, 'state': tojson(state), 'run_id': invocation_id, 'written_at': rowledger._now(), 'format': rowledger._format(),
    }]) %}
{% endmacro %}


{# Adds mappings to a table in one statement. `columns` maps the table's column names to types. #}
{% macro _append_rows(relation, columns, rows) %}
    {% set tuples = [] %}
    {% for row in rows %}
        {% set cells = [] %}
        {% for name, type in columns.items() %}
            {% set text = rowledger.literal(row.get(name)) %}
            {% do cells.append(text if type == 'string' else 'cast(' ~ text ~ ' as ' ~ type ~ ')') %}
        {% endfor %}
        {% do tuples.append('(' ~ cells | join(', ') ~ ')') %}
    {% endfor %}
    {% if tuples %}
        {% do adapter.execute('insert into ' ~ relation ~ ' (' ~ rowledger._names(columns) | join(', ') ~ ') values\n' ~ tuples | join(',\n')) %}
    {% endif %}
{% endmacro %}


{% macro _ensure_table(relation, columns) %}
    {% if not rowledger._exists(relation) %}
        {% set definitions = [] %}
        {% for name, type in columns.items() %}
            {% do definitions.append(adapter.quote(name) ~ ' ' ~ type) %}
        {% endfor %}
        {% do adapter.execute('create table if not exists ' ~ relation ~ ' (' ~ definitions | join(', ') ~ ')' ~ rowledger._table_options()) %}
        {% do rowledger._memory('written').update({rowledger._address(relation): true}) %}
    {% endif %}
{% endmacro %}
