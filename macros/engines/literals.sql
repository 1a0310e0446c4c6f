{# Any text as a SQL string that means exactly that text; none as a NULL string. #}
{% macro literal(text) -%}
    {%- if text is none -%}
        {{- return('cast(null as string)') -}}
    {%- endif -%}
    {%- set text = text | string -%}
    {%- if not modules.re.search('[^\\w .,:/+-]', text) -%}
        {{- return("'" ~ text ~ "'") -}}
    {%- endif -%}
    {{- return(adapter.dispatch('literal', 'rowledger')(text)) -}}
{%- endmacro %}

{# A literal stays on one line, so that laying out the SQL around it cannot change it. #}
{% macro default__literal(text) -%}
    {%- set quoted = "'" ~ text.replace("'", "''") ~ "'" -%}
    {%- set one_line = quoted.replace('\n', "' || chr(10) || '").replace('\r', "' || chr(13) || '") -%}
    {{- return(quoted if one_line == quoted else '(' ~ one_line ~ ')') -}}
{%- endmacro %}

{# Spark reads backslashes as escapes, and puts a setting's value in the place of ${x}. #}
{% macro databricks__literal(text) -%}
    {%- set escaped = text.replace('\\', '\\\\').replace("'", "\\'").replace('${', '$\\u007b') -%}
    {{- return("'" ~ escaped.replace('\n', '\\n').replace('\r', '\\r') ~ "'") -}}
{%- endmacro %}


{# Texts as the inside of an `in (…)` list. #}
{% macro literals(texts) -%}
    {%- for text in texts -%}{{ rowledger.literal(text) }}{{ ', ' if not loop.last }}{%- endfor -%}
{%- endmacro %}


{# The type of an instant. #}
{% macro instant_type() -%}
    {{- return(rowledger._dialect('instant_type')) -}}
{%- endmacro %}

{# The instant that an ISO text names, in UTC if it has no offset; NULL for any other text. #}
{% macro _instant(text) -%}
    {%- set type = rowledger.instant_type() -%}
    case
        when {{ text }} not like '____-__-__%' then null
        when length({{ text }}) = 10 then try_cast({{ text }} || 'T00:00:00Z' as {{ type }})
        when length({{ text }}) = 16 then try_cast({{ text }} || ':00Z' as {{ type }})
        else coalesce(try_cast({{ text }} || 'Z' as {{ type }}), try_cast({{ text }} as {{ type }}))
    end
{%- endmacro %}


{% macro _instant_literal(moment) %}
    {% do return('cast(' ~ (rowledger.literal(moment) if moment else 'null') ~ ' as ' ~ rowledger.instant_type() ~ ')') %}
{% endmacro %}


{# A piece of a contract's SQL, which the compiler wrote for each engine. #}
{% macro _per_engine(duckdb, databricks) %}
    {% do return(adapter.dispatch('per_engine', 'rowledger')(duckdb, databricks)) %}
{% endmacro %}

{% macro default__per_engine(duckdb, databricks) %}{% do return(duckdb) %}{% endmacro %}

{% macro databricks__per_engine(duckdb, databricks) %}{% do return(databricks) %}{% endmacro %}
