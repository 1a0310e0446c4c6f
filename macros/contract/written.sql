{# The keys as their author wrote them, without those left empty, and the place of each for messages. #}
{% macro _read_written(entity) %}
    {% set node = rowledger._index().nodes.get('stg_' ~ entity) %}
    {% if not node or 'rowledger' not in node.config.meta %}
        {% do exceptions.raise_compiler_error(
            "There is no contract for '" ~ entity ~ "': no YAML file gives stg_" ~ entity ~ ' a config.meta.rowledger. '
            ~ 'If you removed or renamed it, run: rowledger sync. If it is there, build once with --no-partial-parse.'
        ) %}
    {% endif %}
    {% set place = {'file': (node.patch_path or node.original_file_path).split('://')[-1], 'path': []} %}
    {% set parsed = rowledger._expect_mapping(place, node.config.meta.rowledger, rowledger._contract_keys()) %}
    {% set unrendered = rowledger._contracts_on_disk().get(node.name, {}).get('contract') or node.unrendered_config.get('meta', {}).get('rowledger') or {} %}
    {% set written, places = {}, {} %}
    {% for key in rowledger._contract_keys() %}
        {% do places.update({key: {'file': place.file, 'path': [key]}}) %}
        {% if parsed.get(key) is not none %}
            {% do written.update({key: rowledger._in_order_of(unrendered.get(key), parsed[key])}) %}
        {% endif %}
        {% if unrendered.get(key) != parsed.get(key) %}
            {% set unguarded = modules.re.sub('(?s)\\{%-? *raw.*?endraw *-?%\\}', '', unrendered.get(key) | string) %}
            {% if modules.re.search('\\{\\{(?![-\\s]*(var\\(|env_var\\(|target\\.))|\\{#', unguarded) %}
                {% do rowledger._refuse(places[key], 'dbt reads {' ~ '{ and {' ~ '# as Jinja and drops the text. Put it between {' ~ '% raw %} and {' ~ '% endraw %}.') %}
            {% endif %}
        {% endif %}
    {% endfor %}
    {% do return({
        'entity': entity, 'description': node.description, 'file': place.file, 'places': places, 'written': written,
        'hash': local_md5(written | string),
    }) %}
{% endmacro %}


{#
    The contracts in the project's files, by model name, where the engine can read files. They show what dbt's parse
    does not: a contract with no model yet, text that Jinja dropped, and keys that only changed their order.
#}
{% macro _contracts_on_disk() %}
    {% set memory = rowledger._memory('disk') %}
    {% if 'contracts' not in memory %}
        {% set folders, contracts = rowledger._synced().get('rowledger_model_paths'), {} %}
        {% for file in (rowledger._contract_files(folders) if folders else []) %}
            {% set content = fromyaml(file.content, {}) %}
            {% for model in (content.get('models') if content is mapping else none) or [] if model is mapping %}
                {% set settings = model.get('config') or {} %}
                {% set contract = (settings.get('meta') or model.get('meta') or {}).get('rowledger') %}
                {% if contract is mapping and settings.get('enabled', true) is true %}
                    {% do contracts.update({model.name: {'file': modules.re.split('[/\\\\]', file.filename)[-1], 'contract': contract}}) %}
                {% endif %}
            {% endfor %}
        {% endfor %}
        {% do memory.update({'contracts': contracts}) %}
    {% endif %}
    {% do return(memory.contracts) %}
{% endmacro %}


{# What `rowledger sync` noted of the project, on the decisions seed. #}
{% macro _synced() %}
    {% do return(rowledger._index().nodes.get('rowledger_decisions', {'config': {'meta': {} } }).config.meta) %}
{% endmacro %}


{# Partial parsing keeps the old order of keys when nothing else changed, and a delivery's reason depends on that order. #}
{% macro _in_order_of(model, value) %}
    {% if model is not mapping or value is not mapping or model | string == value | string %}
        {% do return(value) %}
    {% endif %}
    {% set ordered = {} %}
    {% for key in model | select('in', value) | list + value | reject('in', model) | list %}
        {% do ordered.update({key: rowledger._in_order_of(model.get(key), value[key])}) %}
    {% endfor %}
    {% do return(ordered) %}
{% endmacro %}
