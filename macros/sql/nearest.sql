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
    {% if best.choice is none %}{% do return('There are none.') %}{% endif %}
    {% do return("Did you mean '" ~ best.choice ~ "'?" ~ (' Known: ' ~ choices | join(', ') ~ '.' if best.score < 0.3 else '')) %}
{% endmacro %}


{% macro _pieces(word) %}
    {% set text = word | string | lower %}
    {% do return((text | list + modules.re.findall('(?=(..))', '^' ~ text ~ '$')) | unique | list) %}
{% endmacro %}
