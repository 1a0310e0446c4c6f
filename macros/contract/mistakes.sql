{# Stops with a mistake in a contract. `place` is {file, path}; the path lists the keys that lead to it. #}
{% macro _refuse(place, problem) %}
    {% do exceptions.raise_compiler_error(place.file ~ ': ' ~ (place.path | join('.') or 'rowledger') ~ ': ' ~ problem) %}
{% endmacro %}


{% macro _within(place, key) %}
    {% do return({'file': place.file, 'path': place.path + [key]}) %}
{% endmacro %}


{# Refuses a word that is not one of `choices`, and offers the nearest. `what` is 'key', 'type', 'column'… #}
{% macro _expect_one_of(place, word, choices, what) %}
    {% if word is not string or word not in choices %}
        {% do rowledger._refuse(place, 'unknown ' ~ what ~ " '" ~ word ~ "'. " ~ rowledger._nearest(word, choices)) %}
    {% endif %}
    {% do return(word) %}
{% endmacro %}


{# Refuses anything but a mapping; with `keys`, also a key that is not among them. #}
{% macro _expect_mapping(place, value, keys=none) %}
    {% if value is not mapping %}
        {% do rowledger._refuse(place, 'write this as `name: value` lines.') %}
    {% endif %}
    {% for key in value if keys is not none and key not in keys %}
        {% do rowledger._expect_one_of(place, key, keys, 'key') %}
    {% endfor %}
    {% do return(value) %}
{% endmacro %}


{% macro _expect_text(place, value) %}
    {% if value is mapping or (value is iterable and value is not string) %}
        {% do rowledger._refuse(place, 'this must be one text. If it holds brackets or a colon, quote it.') %}
    {% elif value is not string %}
        {% do rowledger._refuse(place, 'YAML read this as ' ~ tojson(value, value | string) ~ ', not as text: quote it.') %}
    {% endif %}
    {% do return(value) %}
{% endmacro %}


{# One text or a list of them, as a list. #}
{% macro _expect_texts(place, value) %}
    {% set texts = value if value is sequence and value is not string and value is not mapping else [value] %}
    {% for text in texts if text is not string %}
        {% do rowledger._expect_text(place, text) %}
    {% endfor %}
    {% do return(texts | list) %}
{% endmacro %}


{% macro _expect_flag(place, value) %}
    {% if value is not boolean %}
        {% do rowledger._refuse(place, "write true or false, not '" ~ value ~ "'.") %}
    {% endif %}
    {% do return(value) %}
{% endmacro %}


{% macro _expect_number(place, value, whole=false) %}
    {% if value is not number or value is boolean or not (0 <= value < 10 ** 15) or (whole and value is not integer) %}
        {% do rowledger._refuse(place, 'write a ' ~ ('whole ' if whole) ~ "number, 0 or more, not '" ~ value ~ "'.") %}
    {% endif %}
    {% do return(value) %}
{% endmacro %}


{# A name of the author's that becomes a column, a reason or a relation. #}
{% macro _expect_name(place, name) %}
    {% do rowledger._expect_text(place, name) %}
    {% if not modules.re.fullmatch('[^\\W_]\\w*', name) or name != name | lower %}
        {% do rowledger._refuse(place, "'" ~ name ~ "' is no name. Use lower case letters, digits and '_', and do not begin with '_'.") %}
    {% endif %}
    {% do return(name) %}
{% endmacro %}


{# The choice that shares the most letters and pairs of letters with `word`. #}
{% macro _nearest(word, choices) %}
    {% set pieces = rowledger._pieces(word) %}
    {% set best = namespace(choice=none, score=-1) %}
    {% for choice in choices %}
        {% set other = rowledger._pieces(choice) %}
        {% set score = (pieces | select('in', other) | list | length) / (pieces + other) | length %}
        {% if score > best.score %}
            {% set best.choice, best.score = choice, score %}
        {% endif %}
    {% endfor %}
    {% if best.choice is none %}
        {% do return('There are none.') %}
    {% endif %}
    {% do return("Did you mean '" ~ best.choice ~ "'?" ~ (' Known: ' ~ choices | join(', ') ~ '.' if best.score < 0.3 else '')) %}
{% endmacro %}


{% macro _pieces(word) %}
    {% set text = word | string | lower %}
    {% do return((text | list + modules.re.findall('(?=(..))', '^' ~ text ~ '$')) | unique | list) %}
{% endmacro %}
