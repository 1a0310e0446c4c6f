{#
    The rules of approval. `rowledger load` runs this file with plain Jinja, so it may use nothing of dbt's but `fromjson`.

    A command that needs approval also writes a `request`, with the same decided_at as its other rows. An `approve` or
    `reject` names that time under `of`. The first valid answer stands. An opposite one from a command can only have
    come from another branch, and makes the request `disputed`.

    It fills `requests` with each by its decided_at: its `row`, who `may` give each answer, the row that is its `answer`, if
    any, and whether it `is_approved`.
#}
{% macro read_requests(rows, requests) %}
    {% for row in rows | selectattr('decision', 'eq', 'request') | list + rows | selectattr('decision', 'in', ['approve', 'reject']) | list %}
        {% set details, who = fromjson(row.details or '{}', {}), (row.decided_by or '') | lower %}
        {% set details = details if details is mapping else {} %}
        {% set request = requests.get(details.get('of') | string) %}
        {% if row.decision == 'request' %}
            {# Its maker may take it back, and never approve it. #}
            {% set others = details.get('approvers', []) | map('lower') | reject('eq', who) | list %}
            {% set may = {'approve': others, 'reject': others + [who]} %}
            {% do requests.update({row.decided_at: {'row': row, 'may': may, 'answer': none, 'is_approved': false, 'disputed': false} }) %}
        {% elif not request or who not in request.may[row.decision] %}
            {# Not a valid answer. #}
        {% elif not request.answer %}
            {% do request.update({'answer': row, 'is_approved': row.decision == 'approve'}) %}
        {% elif row.decision != request.answer.decision and ' after ' in (row.format or '') %}
            {% do request.update({'disputed': true}) %}
        {% endif %}
    {% endfor %}
{% endmacro %}
