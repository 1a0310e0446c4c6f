{# Holding a seed's table against its file, where the engine can read that. #}


{# The quick load guesses a file's quotes, and may run together the lines between two apostrophes. #}
{% macro _expect_whole_seed(seed, path, relation) %}
    {% if not rowledger._is_loaded_quickly(seed) %}{% do return(none) %}{% endif %}
    {% set counts = rowledger._rows(
        'select count(*) as in_file, (select count(*) from ' ~ relation ~ ') as loaded from ' ~ rowledger._seed_as_text(seed, path)
    )[0] %}
    {% if counts.in_file != counts.loaded %}
        {% do exceptions.raise_compiler_error(
            seed.original_file_path ~ ' has ' ~ counts.in_file ~ ' rows and dbt loaded ' ~ counts.loaded
            ~ ', since it guessed the quotes wrongly. Nothing was copied. Give that seed the config `fast: false`.'
        ) %}
    {% endif %}
{% endmacro %}


{# dbt guesses the type of a column with no `column_types`, and may so change a value before Bronze sees it. #}
{% macro _expect_seed_as_written(contract, seed, path, relation) %}
    {% if not rowledger._engine().reads_local_files %}{% do return(none) %}{% endif %}
    {% set stored, queries = rowledger._columns_of(relation), [] %}
    {% set declared = (seed.config.column_types or {}) | map('lower') | list %}
    {% for name, type in stored.items() if name | lower not in declared %}
        {% set column = contract.column.get(rowledger._match_headers(contract, [rowledger._snake_case(name)]) | first or none) %}
        {% set cell, family = rowledger._quoted_name(name), rowledger._type_family(type) %}
        {% set is_number = column and column.reader in ('text', 'number') and family in ('integer', 'float') %}
        {% set is_clock = column and column.reader == 'timestamp' and type | lower == 'timestamp' %}
        {% if is_number or is_clock %}
            {% set loaded = 'timezone(' ~ rowledger.literal(contract.time_zone or 'UTC') ~ ', ' ~ cell ~ ')' if is_clock
                else 'try_cast(' ~ rowledger._canonical_text(cell, type) ~ ' as ' ~ column.sql_type ~ ')' %}
            {% do queries.append(
                'select ' ~ rowledger.literal(name) ~ ' as name, ' ~ cell ~ ' as written from file where '
                ~ rowledger._matches(cell, '.*:[0-9.]+ ?(Z|[-+][0-9:]+)' if is_clock else '.*[0-9].*')
                ~ ' and try_cast(trim(' ~ cell ~ ') as ' ~ column.sql_type ~ ') not in (select ' ~ loaded ~ ' from ' ~ relation ~ ' where ' ~ cell ~ ' is not null)'
            ) %}
        {% endif %}
    {% endfor %}
    {% set file = rowledger._seed_as_text(seed, path) ~ ' as texts (' ~ rowledger._map(rowledger._quoted_name, stored) | join(', ') ~ ')' %}
    {% set changed = rowledger._rows(
        'with file as (select * from ' ~ file ~ ') select name, min(written) as written from (' ~ queries | join(' union all ') ~ ') as changed group by name order by name'
    ) if queries else [] %}
    {% do exceptions.raise_compiler_error(
        seed.original_file_path ~ ': dbt guessed a type that changes ' ~ rowledger._printable(
            rowledger._each_row('{0} in {1}', zip(changed | map(attribute='written') | list, changed | map(attribute='name') | list)) | join(', ')
        ) ~ ". Nothing was copied. Give each such column the type `string` under that seed's `column_types`."
    ) if changed %}
{% endmacro %}


{% macro _seed_as_text(seed, path) %}
    {% do return(
        'read_csv(' ~ rowledger.literal(rowledger._without_globs(path)) ~ ', delim = ' ~ rowledger.literal(seed.config.delimiter or ',')
        ~ ', header = true, all_varchar = true, skip = 0, comment = \'\', quote = \'"\', escape = \'"\')'
    ) %}
{% endmacro %}
