{#
    An author's SQL expression, written out again token by token so that it means the same on both engines and cannot
    reach past its own brackets: comments go, strings and quoted names take the engine's spelling.

    `columns` lists what it may read, or is none for anything. `lookups` maps a lookup's name to {offers, reads}, and
    `reads` gains each `lookup.column` that is met.
#}
{% macro _read_expression(place, written, columns, lookups={}) %}
    {% set text = written | string | lower if written is boolean or written is number else rowledger._expect_text(place, written) %}
    {% set name = '(?:[^\\W\\d]\\w*|"[^"]+"|`[^`]+`)' %}
    {% set tokens = modules.re.findall(
        "(?s)((?:\\s|--[^\\n]*|/\\*.*?\\*/)*)('(?:[^']|'')*'|" ~ name ~ '(?:\\.' ~ name ~ ")?|\\d[\\w.]*|::|->|/\\*|\\S|\\Z)", text
    ) | selectattr(1) | list %}
    {% if not tokens %}
        {% do rowledger._refuse(place, 'the SQL is empty.') %}
    {% endif %}
    {% set words = tokens | map(attribute=1) | map('lower') | list %}
    {% set has_lambda = 'lambda' in words or '->' in words %}
    {% set out = [] %}
    {% set open = namespace(brackets=0) %}
    {% for gap, token in tokens %}
        {% do out.append(' ' if gap and out else '') %}
        {% if token in ("'", '"', '`', '/*') %}
            {% do rowledger._refuse(place, token ~ " is never closed. Inside a string, write a quote twice: 'O''Brien'.") %}
        {% elif token in (';', '$', '{', '}') %}
            {% do rowledger._refuse(place, 'remove the ' ~ token ~ ': this is one SQL expression.') %}
        {% elif token[0] == "'" %}
            {% do out.append(rowledger.literal(token[1:-1].replace("''", "'"))) %}
        {% elif token[0] in '"`_' or token[0].isalpha() %}
            {% set around = {'before': words[loop.index0 - 1] if not loop.first else '', 'after': words[loop.index] if not loop.last else ''} %}
            {% do out.append(rowledger._read_word(place, token, around, columns, lookups, has_lambda)) %}
        {% else %}
            {% set open.brackets = open.brackets + (token in '([') - (token in ')]') %}
            {% if open.brackets < 0 or (token == ',' and open.brackets == 0) %}
                {% do rowledger._refuse(place, 'the ' ~ token ~ ' stands outside any brackets: this is one SQL expression.') %}
            {% endif %}
            {% do out.append(token) %}
        {% endif %}
    {% endfor %}
    {% if open.brackets %}
        {% do rowledger._refuse(place, 'a bracket is never closed. If YAML cut the SQL at a comma or a #, quote it.') %}
    {% endif %}
    {% do return(out | join) %}
{% endmacro %}


{% macro _read_word(place, token, around, columns, lookups, has_lambda) %}
    {% set words = rowledger._sql_words() %}
    {% set parts = modules.re.findall('"[^"]+"|`[^`]+`|\\w+', token) | map('trim', '"`') | map('lower') | list %}
    {% set word, quoted, called = parts[0], token[0] in '"`', around.after == '(' %}
    {% set is_column = columns is not none and word in columns %}

    {% if parts | length == 2 and word in lookups %}
        {% do lookups[word].reads.append(rowledger._expect_one_of(place, parts[1], lookups[word].offers, 'column of ' ~ word)) %}
        {% do return(adapter.quote('_' ~ word ~ '__' ~ parts[1])) %}
    {% elif parts | length == 2 %}
        {% if columns is not none %}
            {% do rowledger._expect_one_of(place, word, lookups, 'lookup') %}
        {% endif %}
        {% do return(adapter.quote(parts[0]) ~ '.' ~ adapter.quote(parts[1])) %}
    {% elif quoted %}
        {% do return(adapter.quote(word if columns is none else rowledger._expect_one_of(place, word, columns, 'column'))) %}
    {% elif word in words.changing and (called or (word.startswith(('current_', 'localtime')) and not is_column)) %}
        {% do rowledger._refuse(place, token ~ ' can give another answer in each build, so outcomes would not follow from the data. For "now", read _arrived_at.') %}
    {% elif (word == 'select' and not is_column) or (word == 'over' and around.before == ')') or (word == 'from' and around.before == '(' and not is_column) %}
        {% do rowledger._refuse(place, "'" ~ word ~ "' reads other rows. Use lookups or references for that.") %}
    {% elif called or around.after == 'by' or around.before in ('::', 'as') or around.after.startswith("'") %}
        {% do return(token) %}
    {% elif is_column %}
        {% if word in words.structure %}
            {% do rowledger._refuse(place, token ~ ' is both a column and a word of SQL. Write the column as "' ~ word ~ '".') if word in ('true', 'false', 'null') %}
            {% set value_is_due = around.before in ['', 'and', 'or', 'when', 'then', 'else', 'between'] + '(,+-*/%<>=|' | list %}
            {% set opens = word in ('not', 'case', 'interval', 'distinct') or (around.before, word) == ('(', 'where') %}
            {% do return(adapter.quote(word) if value_is_due and not opens else token) %}
        {% endif %}
        {% do return(token if word in words.units and (word != 'at' or around.after == 'time') else adapter.quote(word)) %}
    {% elif columns is not none and not has_lambda and word not in words.structure + words.units + words.other %}
        {% do rowledger._expect_one_of(place, word, columns, 'column') %}
    {% endif %}
    {% do return(token) %}
{% endmacro %}


{# A `structure` word is a column only where SQL's own word could not stand, or in quotes. A unit works either way. #}
{% macro _sql_words() %}
    {% set words = rowledger._memory('sql_words') %}
    {% if not words %}
        {% do words.update({
            'structure': 'and or not is in null true false case when then else end between like ilike distinct from as where escape interval'.split(),
            'units': ('year quarter month week day hour minute second millisecond microsecond years months weeks days hours minutes '
                ~ 'seconds milliseconds microseconds dow isodow doy dayofweek dayofyear epoch time zone at').split(),
            'other': ('by asc desc nulls first last both leading trailing for similar to rlike regexp glob div mod collate nocase '
                ~ 'all any some with without within group precision isnull notnull unknown placing ignore respect').split(),
            'changing': ('now today current_date current_time current_timestamp localtime localtimestamp curdate getdate '
                ~ 'get_current_time get_current_timestamp transaction_timestamp current_localtime current_localtimestamp '
                ~ 'unix_timestamp age ago random rand randn randstr uniform uuid uuidv4 uuidv7 gen_random_uuid shuffle setseed nextval '
                ~ 'monotonically_increasing_id current_user current_setting current_timezone getenv getvariable').split(),
        }) %}
    {% endif %}
    {% do return(words) %}
{% endmacro %}


{# A mapping of name: SQL, as a list of {name, sql} in the contract's order. #}
{% macro _read_expressions(place, written, columns, lookups={}) %}
    {% set expressions = [] %}
    {% for name, text in rowledger._expect_mapping(place, written).items() %}
        {% do expressions.append({
            'name': rowledger._expect_name(place, name),
            'sql': rowledger._read_expression(rowledger._within(place, name), text, columns, lookups),
        }) %}
    {% endfor %}
    {% do return(expressions) %}
{% endmacro %}
