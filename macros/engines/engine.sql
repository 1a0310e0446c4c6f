{# What the target's engine can do, and how it writes simple SQL. The other files here have what needs more than a template. #}
{% macro _engine() %}
    {% do return(adapter.dispatch('engine', 'rowledger')()) %}
{% endmacro %}


{# One of the engine's templates, filled in. `_dialect('unnest', 'tags')` is `unnest(tags)` or `explode(tags)`. #}
{% macro _dialect(template) %}
    {% do return(rowledger._each_row(rowledger._engine().sql[template], [varargs])[0]) %}
{% endmacro %}


{#
    DuckDB, and the record that every other engine gives too.
        locks_out_builds      a second build cannot write at the same time
        sets_time_zone        a session's zone can be set for one node, since dbt opens a connection for each
        reads_local_files     it runs on dbt's machine, so it can read the project's files and has a quick load for seeds
        rereads_freely        a CTE can be read again at no cost
        catches_errors        any error in an expression can be turned into NULL
        chooses_compression   a new table's columns can each be given a compression
        has_temporary_tables  every connection has them. If only some do, a command tries: see `_use_temporary_tables`
        uses_delta            its tables are Delta tables: they have versions and clustering, and no transactions
        plans_long_queries    it takes any chain of CTEs as it is. If not, see split_query.sql
        renames_catalogs      a catalog is a file, and changes its name when that is copied or attached
    The templates whose names do not say it all:
        split_words           the empty text gives an empty array
        zero_to               an array of the whole numbers from 0 to this one
        element               the place counts from 1
        json_…                NULL or empty where the JSON is broken. json_text takes a plain key, json_text_at one in SQL
        clock                 ISO text with no offset as a date and time in no zone, or NULL. See time.sql
        read_parquet, …       take `_file_list`. read_parquet gives every column that any of the files has
        parquet_notes         the loader's notes in a file's footer. Spark reads no footer, but they are plain ASCII
        trim                  takes off spaces, tabs, line ends and no-break spaces; NULL if nothing is left.
                              DuckDB's trim of several characters is slow, so it runs only where an end may need it
        whole_pattern         a regular expression that `matches` holds to the whole text, with `.`, `$` and `(?i)` as on DuckDB
        summable              a 64-bit hash as a number whose sum cannot overflow
#}
{% macro default__engine() %}
    {% do return({
        'locks_out_builds': true,
        'sets_time_zone': true,
        'reads_local_files': true,
        'rereads_freely': true,
        'catches_errors': true,
        'chooses_compression': true,
        'has_temporary_tables': true,
        'uses_delta': false,
        'plans_long_queries': true,
        'renames_catalogs': true,
        'sql': {
            'instant_type': 'timestamptz',
            'materialized': 'materialized ',
            'not_materialized': 'not materialized ',
            'describe': 'describe {0}',
            'raise': 'error({0})',
            'array': '[{0}]',
            'no_words': 'cast([] as string[])',
            'split_words': "case when {0} = '' then cast([] as string[]) else string_split({0}, ' ') end",
            'join_words': "array_to_string({0}, ' ')",
            'unnest': 'unnest({0})',
            'split_tabs': 'string_split({0}, chr(9))',
            'zero_to': 'generate_series(0, {0})',
            'sha256': 'sha256({0})',
            'element': '{0}[{1}]',
            'transform': 'list_transform({0}, lambda {1}: {2})',
            'struct': 'struct_pack({0})',
            'field': '{0} := {1}',
            'json_rows': "select unnest(from_json({0}, '[{{1}}]'), recursive := true)",
            'json_field': '"{0}": "varchar"',
            'json_keys': 'try(json_keys({0}))',
            'json_text': "try(json_extract_string({0}, '$.\"{1}\"'))",
            'json_text_at': "try(json_extract_string({0}, '$.\"' || {1} || '\"'))",
            'json_elements': "try(json_extract_string({0}, '$.{1}[*]'))",
            'matches': 'regexp_full_match({0}, {1})',
            'whole_pattern': '{0}',
            'from_hex': "cast('0x' || {0} as bigint)",
            'summable': '{0}',
            'clock': 'try_cast({0} as timestamp)',
            'clock_in_utc': 'make_timestamp(epoch_us({0}))',
            'clock_in_zone': "timezone('{1}', {0})",
            'weekday': "lower(strftime({0}, '%a'))",
            'instant_of_micros': 'make_timestamptz({0})',
            'micros_since_1970': 'epoch_us({0})',
            'days_since_1970': "({0} - date '1970-01-01')",
            'read_parquet': 'read_parquet({0}, union_by_name = true, hive_partitioning = false)',
            'checksums': 'select filename as path, md5(content) as md5 from read_blob({0})',
            'parquet_notes': "select decode(value) as notes from parquet_kv_metadata({0}) where decode(key) = 'rowledger'",
            'trim': "case\n            when {0} between '!' and '~' and ({0})[-1] between '!' and '~' then {0}"
                ~ "\n            else nullif(trim({0}, e' \\t\\r\\n' || chr(160) || chr(8239)), '')\n        end",
        },
    }) %}
{% endmacro %}


{% macro databricks__engine() %}
    {% do return({
        'locks_out_builds': false,
        'sets_time_zone': false,
        'reads_local_files': false,
        'rereads_freely': false,
        'catches_errors': false,
        'chooses_compression': false,
        'has_temporary_tables': false,
        'uses_delta': true,
        'plans_long_queries': false,
        'renames_catalogs': false,
        'sql': {
            'instant_type': 'timestamp',
            'materialized': '/* kept */ ',
            'not_materialized': '',
            'describe': 'describe query {0}',
            'raise': 'raise_error({0})',
            'array': 'array({0})',
            'no_words': 'cast(array() as array<string>)',
            'split_words': "array_remove(split({0}, ' '), '')",
            'join_words': "array_join({0}, ' ')",
            'unnest': 'explode({0})',
            'split_tabs': 'split({0}, chr(9), -1)',
            'zero_to': 'sequence(0, {0})',
            'sha256': 'sha2({0}, 256)',
            'element': '{0}[{1} - 1]',
            'transform': 'transform({0}, {1} -> {2})',
            'struct': 'named_struct({0})',
            'field': "'{0}', {1}",
            'json_rows': "select inline(from_json({0}, 'array<struct<{1}>>'))",
            'json_field': '{0}: string',
            'json_keys': 'json_object_keys({0})',
            'json_text': "get_json_object({0}, '$[\\'{1}\\']')",
            'json_text_at': "try_element_at(from_json({0}, 'map<string, string>'), {1})",
            'json_elements': "from_json(get_json_object({0}, '$.{1}'), 'array<string>')",
            'matches': 'regexp_like({0}, {1})',
            'whole_pattern': '(?du)\\A(?:{0})\\z',
            'from_hex': 'cast(conv({0}, 16, 10) as bigint)',
            'summable': 'cast({0} as decimal(28, 0))',
            'clock': "try_cast({0} || if(length({0}) = 10, 'T00:00:00Z', 'Z') as timestamp)",
            'clock_in_utc': "from_utc_timestamp({0}, 'UTC')",
            'clock_in_zone': "from_utc_timestamp({0}, '{1}')",
            'weekday': "substr('montuewedthufrisatsun', 3 * weekday({0}) + 1, 3)",
            'instant_of_micros': 'timestamp_micros({0})',
            'micros_since_1970': 'unix_micros({0})',
            'days_since_1970': 'unix_date({0})',
            'read_parquet': "read_files({0}, format => 'parquet', mergeSchema => true, schemaEvolutionMode => 'none')",
            'checksums': "select path, md5(content) as md5 from read_files({0}, format => 'binaryFile')",
            'parquet_notes': "select regexp_extract(decode(content, 'ISO-8859-1'), '[{]\"deliveries\": [ -~]*[}]', 0) as notes"
                ~ " from read_files({0}, format => 'binaryFile')",
            'trim': "nullif(btrim({0}, ' \\t\\r\\n\\u00a0\\u202f'), '')",
        },
    }) %}
{% endmacro %}
