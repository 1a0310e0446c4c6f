{# Quoted column names, each with an optional table in front. #}
{% macro _names(columns, table=none) %}
    {% set names = [] %}
    {% for column in columns %}
        {% set own = modules.re.search('^(?:_[a-z0-9_]+|raw_row_id|business_day)$', column) %}
        {% do names.append((table ~ '.' if table else '') ~ (column if own else adapter.quote(column))) %}
    {% endfor %}
    {% do return(names) %}
{% endmacro %}


{# Expressions as the lines of a select list. #}
{% macro _lines(expressions, indent=8) %}
    {% do return(expressions | join(',\n' ~ ' ' * indent)) %}
{% endmacro %}


{# The condition that two tables agree on these quoted columns. #}
{% macro _equal(names, left, right) %}
    {% do return(rowledger._each('{1}.{0} = {2}.{0}', names, left, right) | join(' and ')) %}
{% endmacro %}


{# The condition that two tables agree on these unquoted columns, where NULL equals NULL. #}
{% macro _null_safe_equal(columns, left, right) %}
    {% set conditions = rowledger._each('{1}.{0} is not distinct from {2}.{0}', rowledger._names(columns), left, right) %}
    {% do return(conditions | join(' and ') or 'true') %}
{% endmacro %}


{# An MD5 of several texts, the same on every engine. Each is preceded by its length, so no two lists run together. #}
{% macro _digest(texts) %}
    {% set parts = rowledger._each("coalesce(cast(length({0}) as string) || ':' || {0}, '-')", texts) %}
    {% do return('md5(concat(' ~ (parts | join(', ') or "''") ~ '))') %}
{% endmacro %}


{# The whole text and then each group of a pattern that matches all of it, or none. A group that took no part is ''. #}
{% macro _groups(pattern, text) %}
    {% set found = modules.re.search('^(' ~ pattern ~ ')(?![\\s\\S])', text) %}
    {% do return(found.groups() | map('default', '', true) | list if found else none) %}
{% endmacro %}


{# A name from outside any contract, which may hold a quote. dbt 2's `adapter.quote` does not double it. #}
{% macro _quoted_name(name) %}
    {% set quote = adapter.quote('a')[0] %}
    {% do return(quote ~ name.replace(quote, quote ~ quote) ~ quote) %}
{% endmacro %}


{# SQL without the blank lines that Jinja leaves, and with one after each CTE. #}
{% macro _tidy(sql) %}
    {% set dense = modules.re.sub('[ \\t]*\\n(?:[ \\t]*\\n)*', '\n', sql) | trim %}
    {% do return(modules.re.sub('(?m)^(\\),?| *with| +\\),(?=\\n +(?:--|\\S+ as .*\\($))| {4}\\)(?=\\n {4}(?:--|select)))\\n', '\\1\n\n', dense) ~ '\n') %}
{% endmacro %}


{# dbt 2 gives each call a new connection, so there a statement brings the node's settings with it. See `_set_zone`. #}
{% macro _in_session(sql) %}
    {% do return(rowledger._node_cache('session').get('setup', '') ~ sql) %}
{% endmacro %}


{# The result of a query as a list of mappings. #}
{% macro _rows(sql) %}
    {% set table = adapter.execute(rowledger._in_session(rowledger._tidy(sql)), fetch=true)[1] %}
    {% set rows = [] %}
    {% for row in table.rows %}
        {% do rows.append(dict(zip(table.column_names, row.values()))) %}
    {% endfor %}
    {% do return(rows) %}
{% endmacro %}


{# The rows of a `select` after `steps`, which are CTEs that each end in a comma. #}
{% macro _rows_after(steps, select) %}
    {% do return(rowledger._rows('with\n' ~ (steps | trim).removesuffix(',') ~ '\n' ~ select)) %}
{% endmacro %}


{% macro _log(text) %}
    {% do log(rowledger._printable(text), info=true) %}
{% endmacro %}


{# Text with its control characters spelt out, so that users' values cannot steer a terminal. #}
{% macro _printable(text) %}
    {% set line, hex = namespace(text=text), '0123456789abcdef' %}
    {% for first, last in ([(0, 31), (127, 159), (8234, 8238), (8294, 8297)] if modules.re.search('[^\\n -~]', text) else []) %}
        {% for code in range(first, last + 1) if code != 10 %}
            {% set digits = hex[code // 4096] ~ hex[code // 256 % 16] ~ hex[code // 16 % 16] ~ hex[code % 16] %}
            {% set spelt = {9: 't', 13: 'r'}.get(code) or ('x' ~ digits[2:] if code < 256 else 'u' ~ digits) %}
            {% set line.text = line.text.replace(fromjson('"\\u' ~ digits ~ '"'), '\\' ~ spelt) %}
        {% endfor %}
    {% endfor %}
    {% do return(line.text) %}
{% endmacro %}


{# "3 lines", or "1 line". #}
{% macro _counted(count, noun, plural=none) %}
    {% do return(count | int ~ ' ' ~ (noun if count | int == 1 else plural or noun ~ 's')) %}
{% endmacro %}


{# An amount from the engine, with its thousands grouped and no zeros past the second decimal place. #}
{% macro _amount_text(amount) %}
    {% set whole, point, places = (amount | string).partition('.') %}
    {% set places = '' if not places.strip('0') else places[:2] ~ places[2:].rstrip('0') %}
    {% do return(modules.re.sub('(?<=\\d)(?=(\\d{3})+$)', ',', whole) ~ (point ~ places if places else '')) %}
{% endmacro %}
