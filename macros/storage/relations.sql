{# Whether a relation exists. One with no schema is a stand-in, and always does. #}
{% macro _exists(relation) %}
    {% set facts = rowledger._relation_cache(relation) %}
    {# The answer is cached, since dbt searches the whole schema on each call. #}
    {% do facts.update({'exists': true}) if 'exists' not in facts and (not relation.schema or load_cached_relation(relation) is not none) %}
    {% do return('exists' in facts) %}
{% endmacro %}


{# Tells `_exists` of these relations at once, so that it need not ask dbt for each. #}
{% macro _note_existing(relations) %}
    {% for relation in relations %}
        {% do rowledger._relation_cache(relation).update({'exists': true}) %}
    {% endfor %}
{% endmacro %}


{# What the present node has read about a relation. It is forgotten when that node writes the relation. #}
{% macro _relation_cache(relation) %}
    {% do return(rowledger._node_cache('relation_facts').setdefault(rowledger._place(relation), {})) %}
{% endmacro %}


{# A relation's columns as a mapping of name to type; empty if there is no such relation yet. #}
{% macro _columns_of(relation) %}
    {% set facts = rowledger._relation_cache(relation) %}
    {% if 'columns' not in facts %}
        {% if not rowledger._exists(relation) %}{% do return({}) %}{% endif %}
        {% do facts.update({'columns': rowledger._describe('select * from ' ~ relation)}) %}
        {% do rowledger._expect_plain_text(relation, facts.columns) %}
    {% endif %}
    {% do return(facts.columns) %}
{% endmacro %}


{# From here on the present node or command reads `identifier` in the place of a model. It keeps the model's recorded state. #}
{% macro _stand_in(name, identifier, columns=none) %}
    {% set relation = api.Relation.create(identifier=identifier).include(database=false, schema=false) %}
    {% do rowledger._node_cache('relations').update({name: relation}) %}
    {% do rowledger._node_cache('relation_facts').update({rowledger._place(relation): {'columns': columns} if columns else {} }) %}
    {% do rowledger._node_cache('origins').update({rowledger._place(relation): {'name': name} }) %}
    {% do return(relation) %}
{% endmacro %}


{# On DuckDB `dbt clone` gives views of another environment's tables. A build first turns them into tables, in one transaction. #}
{% macro _copy_cloned_views(nodes) %}
    {% set views, statements = [], [] %}
    {% for node in nodes %}
        {% set relation = rowledger._relation(node) %}
        {% set found = load_cached_relation(relation) %}
        {% if found and found.is_view and not rowledger._is_deferred(relation) %}
            {% set copy = relation.incorporate(path={'identifier': relation.identifier ~ '__copy'}) %}
            {% do views.append(relation) %}
            {% do statements.extend([
                'create table ' ~ copy ~ ' as select * from ' ~ relation, 'drop view ' ~ relation,
                'alter table ' ~ copy ~ ' rename to ' ~ adapter.quote(relation.identifier),
            ]) %}
        {% endif %}
    {% endfor %}
    {% if not views %}{% do return(none) %}{% endif %}
    {% if rowledger._engine().uses_delta %}
        {% do exceptions.raise_compiler_error('A view stands where rowledger keeps a table. Drop it: ' ~ statements[1]) %}
    {% endif %}
    {% do adapter.execute((['begin'] + statements + ['commit']) | join(';\n')) %}
    {% for relation in views %}
        {% do adapter.cache_dropped(relation) %}
        {% do adapter.cache_added(relation) %}
    {% endfor %}
{% endmacro %}


{% macro _drop_table(relation) %}
    {% do adapter.execute('drop table if exists ' ~ relation) %}
    {% do adapter.cache_dropped(relation) %}
    {% do rowledger._relation_cache(relation).clear() %}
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
        {% set definitions = rowledger._each_row('{0} {1}', zip(rowledger._names(columns), columns.values())) %}
        {% if not adapter.check_schema_exists(relation.database, relation.schema) %}
            {% do adapter.execute('create schema if not exists ' ~ relation.without_identifier()) %}
        {% endif %}
        {% do adapter.execute('create table if not exists ' ~ relation ~ ' (' ~ definitions | join(', ') ~ ')' ~ rowledger._table_options()) %}
        {% do adapter.cache_added(relation) %}
    {% endif %}
{% endmacro %}
