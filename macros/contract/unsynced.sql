{#
    Where dbt runs with no rowledger installed, nothing compiles an edited contract. These macros notice that: the
    compiled contract holds the keys as they were written, and dbt has parsed them as they are now.
#}
{% macro _edited_keys(entity) %}
    {% set contract, edited = rowledger.contract(entity), [] %}
    {% set parsed = rowledger._node('stg_' ~ entity).config.meta.rowledger or {} %}
    {# dbt's saved parse misses an edit that only changes the order of keys, so the file is read where the engine can. #}
    {% set ordered = rowledger._contracts_on_disk([rowledger._without_globs(contract.file)]).get('stg_' ~ entity, {}).get('keys', parsed) %}
    {% for key in (contract.written | list + parsed | list) | unique %}
        {% set written, now = contract.written.get(key), ordered.get(key) %}
        {% set order_matters = key in ('columns', 'derived', 'exclude', 'rules', 'business_rules', 'warnings') %}
        {% set reordered = order_matters and written and now is mapping and written | list != now | list %}
        {% do edited.append(key) if reordered or not rowledger._reads_alike(written, parsed.get(key), contract.spelt) %}
    {% endfor %}
    {% do return(edited) %}
{% endmacro %}


{#
    Equality in which 3 equals '3', since a variable may give a number on one side and its text on the other.
    dbt 2 reads YAML 1.2, where `yes` and `010` are text and `1e3` is a number. `spelt` has what dbt-core makes of such a text.
    dbt 2 also keeps the last line end of a text, which dbt-core drops.
#}
{% macro _reads_alike(one, other, spelt) %}
    {% if one == other and one | string == other | string %}
        {% do return(true) %}
    {% elif one is mapping and other is mapping %}
        {% for key in one if not (key == 'description' and 'doc(' in one[key] | string) %}
            {% if key not in other or not rowledger._reads_alike(one[key], other[key], spelt) %}{% do return(false) %}{% endif %}
        {% endfor %}
        {% do return(one | length == other | length) %}
    {% elif one is not string and one is sequence and other is not string and other is sequence %}
        {% for item, other_item in zip(one, other) %}
            {% if not rowledger._reads_alike(item, other_item, spelt) %}{% do return(false) %}{% endif %}
        {% endfor %}
        {% do return(one | length == other | length) %}
    {% elif one is string and other is string and one.splitlines() == other.splitlines() %}
        {% do return(true) %}
    {% elif one is string and other is float and not rowledger._is_dbt_1() %}
        {% do return(rowledger._groups('[-+.0-9eE]+', one) and one | float == other) %}
    {% endif %}
    {% do return(one | string in (other | string, spelt.get(other | string, other) | string)) %}
{% endmacro %}


{# Stops if the models of these entities are not those that their contracts give, or if a contract has none. #}
{% macro _expect_synced(entities) %}
    {% for entity in entities %}
        {% do exceptions.raise_compiler_error(
            rowledger.contract(entity).file ~ ': the contract of ' ~ entity ~ ' is gone, and its models are still there. Run: rowledger sync'
        ) if not rowledger._node('stg_' ~ entity).config.meta.rowledger %}
        {% for key in rowledger._edited_keys(entity) %}
            {% do rowledger._refuse(rowledger.contract(entity), key, 'this has changed since its models were written. Run: rowledger sync') %}
        {% endfor %}
        {% do rowledger._expect_unedited(rowledger.contract(entity)) %}
    {% endfor %}
    {# dbt only warns of a contract whose model is not there, and would pass without its deliveries. #}
    {% set seed = rowledger._find_node('rowledger_decisions') %}
    {% set folders = seed.config.meta.get('rowledger_model_paths', []) if seed else [] %}
    {% set globs = rowledger._each('{0}/**/*.y*ml', rowledger._map(rowledger._without_globs, folders)) %}
    {% for name, found in rowledger._contracts_on_disk(globs).items() if not rowledger._find_node(name) %}
        {% do exceptions.raise_compiler_error(found.file ~ ' holds a contract for ' ~ name ~ ', which has no models yet. Run: rowledger sync') %}
    {% endfor %}
{% endmacro %}


{#
    Generated models show a contract's terms to a reviewer, but the compiled contract is what runs. For each such
    model it holds a digest of both texts, so an edit of either stops the build. Indentation and line ends do not count.
#}
{% macro _expect_unedited(contract) %}
    {% set carrier = rowledger._node('rowledger_contract_' ~ contract.entity) %}
    {% set compiled = modules.re.sub("(?<='model_digests': )[{][^{}]*[}]", '{}', carrier.raw_code) %}
    {% for node in rowledger._map(rowledger._find_node, contract.model_digests) | select %}
        {% set texts = modules.re.sub('\\s*\\n\\s*', '\n', (node.raw_code ~ '\n' ~ compiled) | trim) %}
        {% do exceptions.raise_compiler_error(
            node.original_file_path ~ ' or ' ~ carrier.original_file_path ~ ' is not as it was written from ' ~ contract.file ~ '. '
            ~ 'Edit the contract, not the model, and run: rowledger sync'
        ) if local_md5(texts) != contract.model_digests[node.name] %}
    {% endfor %}
{% endmacro %}


{# The contracts in these files, as {file, keys} by model name. Empty where the engine cannot read the project's files. #}
{% macro _contracts_on_disk(globs) %}
    {% set contracts = {} %}
    {% for file in rowledger._contract_files(globs) %}
        {% set content = fromyaml(file.content, {}) %}
        {% for model in (content.get('models') if content is mapping else none) or [] if model is mapping %}
            {% set settings = model.get('config') or {} %}
            {% set keys = (settings.get('meta') or model.get('meta') or {}).get('rowledger') %}
            {% if keys is mapping and settings.get('enabled', true) is true %}
                {% do contracts.update({model.name: {'file': modules.re.split('[/\\\\]', file.filename)[-1], 'keys': keys}}) %}
            {% endif %}
        {% endfor %}
    {% endfor %}
    {% do return(contracts) %}
{% endmacro %}
