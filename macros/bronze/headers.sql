{# Headers match by their letters and digits alone. #}
{% macro _match_key(header) %}
    {% do return(modules.re.sub(rowledger._separator(), '', header | lower)) %}
{% endmacro %}


{# The name that `rowledger load` gives a header. Jinja cannot join a letter and a separate accent, as the loader does first. #}
{% macro _snake_case(header) %}
    {% set rule, parts = rowledger._header_rule(), [] %}
    {% for word in modules.re.split(rowledger._separator(), header[:rule.longest * 4]) %}
        {% set shape, rest = [], namespace(text=word) %}
        {% for char in word %}
            {% do shape.append('s' if char == 's' else 'A' if char.isupper() else 'a' if char.islower() else '9') %}
        {% endfor %}
        {% for part in modules.re.split(rule.word_start, shape | join) %}
            {% do parts.append(rowledger._match_key(rest.text[:part | length])) %}
            {% set rest.text = rest.text[part | length:] %}
        {% endfor %}
    {% endfor %}
    {% set name = (parts | select | join('_'))[:rule.longest] %}
    {% do return('source_raw_row_id' if name == 'raw_row_id' else name) %}
{% endmacro %}


{#
    A stored format: never change it. A column of `from` enters its row's id under this name, and decisions name those
    ids. It parts some words otherwise than `_snake_case` does: B2B is b2_b.
#}
{% macro _name_in_id(column, position, taken) %}
    {% set split = modules.re.sub('(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})', '_', column) %}
    {% set name = modules.re.sub(rowledger._separator(), '_', split | lower).strip('_') or 'column_' ~ position %}
    {% set name = 'source_raw_row_id' if name == 'raw_row_id' else name %}
    {% do return(name ~ '_' ~ position if name in taken else name) %}
{% endmacro %}


{#
    From {name in the id: column of `from`} to {name in the id: header in Bronze}. The header is normally the one that
    `rowledger load` would give: b2b for B2B. It stays the name in the id, b2_b, if Bronze already has that column, if
    b2b is taken, or if the two differ in more than underscores.
#}
{% macro _copied_headers(columns, stored) %}
    {% set headers = {} %}
    {% for name, column in columns.items() %}
        {% set header = rowledger._snake_case(column) %}
        {% set is_taken = header in columns or header in headers.values() %}
        {% set keeps_name = name in stored or is_taken or rowledger._match_key(header) != rowledger._match_key(name) %}
        {% do headers.update({name: name if keeps_name else header}) %}
    {% endfor %}
    {% do return(headers) %}
{% endmacro %}


{# A pattern for all but letters and digits. To dbt 2, \w has the vowel sign of माल and lacks the ² of m². #}
{% macro _separator() %}
    {% do return(rowledger._header_rule().separator if modules.re.search('\\w', '²') else '[^\\p{L}\\p{N}]+') %}
{% endmacro %}


{# A column that only changes its case keeps its name in ids, as when dbt 2 loads a seed's `entryNo` as `entryno`. #}
{% macro _name_as_stored(column, position, taken, stored) %}
    {% set name = rowledger._name_in_id(column, position, taken) %}
    {% for header in (stored if name not in stored and rowledger._snake_case(column) not in stored else []) %}
        {% if header not in taken and header.replace('_', '') == name.replace('_', '') %}{% do return(header) %}{% endif %}
    {% endfor %}
    {% do return(name) %}
{% endmacro %}
