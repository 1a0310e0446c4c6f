{# Data as JSON that is the same text on every dbt. `tojson` is not: it differs in the order of keys and in what it escapes. #}
{% macro _json(data, sort=false) -%}
    {%- for value in [data] recursive -%}
        {{- ', ' if not loop.first -}}
        {%- if value is string -%}
            "{% for part in modules.re.split('([^\\x00-~]+)', value) %}{{ tojson(part)[1:-1] if loop.index is odd else part }}{% endfor %}"
        {%- elif value is mapping -%}
            {{- '{' -}}
            {%- for key in (value | sort(case_sensitive=true) if sort else value) -%}
                {{ ', ' if not loop.first }}{{ rowledger._json(key | string) }}: {{ rowledger._json(value[key], sort) }}
            {%- endfor -%}
            {{- '}' -}}
        {%- elif value is iterable -%}
            [{{ loop(value) }}]
        {%- elif value is float -%}
            {{ '%.12f' | format(value) }}
        {%- else -%}
            {{ tojson(value) }}
        {%- endif -%}
    {%- endfor -%}
{%- endmacro %}


{# A digest of any data. The commands compare it with one that another dbt may have stored. #}
{% macro _digest_of(data) %}
    {% do return(local_md5(rowledger._json(data, sort=true))) %}
{% endmacro %}
