{# Checks that a `pattern` keeps to what RE2 (DuckDB) and Java (Spark) read alike, and returns it as both are given it. #}
{% macro _compile_pattern(place, pattern) %}
    {% set body = pattern.removeprefix('(?i)') %}
    {% if not body %}
        {% do rowledger._refuse(place, 'this pattern is empty. Fill it or remove it.') %}
    {% endif %}
    {% set escape = '\\\\(?:[dDwWsStnr]|p\\{(?:L|Lu|Ll|N)\\}|[ -/:-@\\[-`{-~])' %}
    {#- A token is a repeat, a group's start, a class, a single thing, or else something outside the subset. #}
    {% set tokens = modules.re.findall('(?s)((?:[*+?]|\\{[0-9]+(?:,[0-9]*)?\\})\\??)|(\\((?:\\?:|(?!\\?)))'
        ~ '|(\\[(?!\\^\\])(?:' ~ escape ~ '|(?!&&)[^\\[\\]\\\\])+\\])|(' ~ escape ~ '|[^(\\[{\\\\])|(.{1,3})', body) %}
    {#- RE2 refuses repeats that multiply to more than 1000. `sizes` holds the greatest product in each open group. #}
    {% set pieces, sizes, last = [], [1], namespace(size=none) %}
    {% for repeat, opening, class, single, other in tokens %}
        {% if other or (repeat and last.size is none) or (single == ')' and sizes | length == 1) %}
            {% do rowledger._refuse(place, "'" ~ (other or repeat or single) ~ "' in this pattern is out of place, or not read alike on both engines."
                ~ ' Use characters, [classes], . \\d \\w \\s, (groups), | and the repeats ? * + {m,n}. Put \\ before a sign that stands for itself.') %}
        {% elif repeat %}
            {% set counts = modules.re.findall('[0-9]+', repeat) | map('int') | list or [1] %}
            {% if counts[0] > counts[-1] or last.size * counts[-1] > 1000 %}
                {% do rowledger._refuse(place, "'" ~ repeat ~ "' in this pattern must count upwards, and to 1000 at most, with the repeats inside it multiplied in. Lower it, or use + or *.") %}
            {% endif %}
            {% do sizes.append([sizes.pop(), last.size * counts[-1]] | max) %}
            {% set last.size = none %}
        {% elif opening %}
            {% do sizes.append(1) %}
            {% set last.size = none %}
        {% else %}
            {% set last.size = sizes.pop() if single == ')' else none if single in ('|', '^', '$') else 5 if '\\p{' in class ~ single else 1 %}
            {% do sizes.append([sizes.pop(), last.size or 1] | max) %}
        {% endif %}
        {% set class = '[' ~ single ~ ']' if single in ('\\s', '\\S') else class %}
        {% do pieces.append(rowledger._compile_class(place, class, escape) if class else repeat ~ opening ~ single) %}
    {% endfor %}
    {% if sizes | length > 1 %}
        {% do rowledger._refuse(place, "a '(' in this pattern is never closed. Close it, or write \\( for the sign itself.") %}
    {% endif %}
    {% do return(('(?i)' if body != pattern else '') ~ pieces | join | replace('\n', '\\n') | replace('\r', '\\r')) %}
{% endmacro %}


{# Checks the ranges of a [class], and spells out \s and \S, on which the engines differ. #}
{% macro _compile_class(place, class, escape) %}
    {% set start = '[^' if class.startswith('[^') else '[' %}
    {% set spelled = {'\\s': '\\t\\n\\f\\r ', '\\S': '\\x00-\\x08\\x0b\\x0e-\\x1f!-\\x{10ffff}', '-': '\\-'} %}
    {% set pieces = [] %}
    {% for low, high in modules.re.findall('(?s)(' ~ escape ~ '|.)(?:-(' ~ escape ~ '|.))?', class[start | length:-1]) %}
        {% if high and (modules.re.search('(?m)^\\\\[A-Za-z]', low ~ '\n' ~ high) or low[-1] > high[-1]) %}
            {% do rowledger._refuse(place, "'" ~ low ~ '-' ~ high ~ "' in this pattern is no range. Write the lower character first, or \\- for a hyphen.") %}
        {% endif %}
        {% do pieces.append(spelled.get(low, low) ~ ('-' ~ spelled.get(high, high) if high else '')) %}
    {% endfor %}
    {% do return(start ~ pieces | join ~ ']') %}
{% endmacro %}
