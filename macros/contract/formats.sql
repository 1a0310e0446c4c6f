{# Regular expressions for the words of a date, in lower case. #}
{% macro _date_words() %}
    {% do return({
        'month': 'jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|(?:nov|dec)(?:ember)?',
        'weekday': '(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day|mon|tues?|wed|thu|thurs?|fri|sat|sun)',
        'zone': 'z|utc|gmt|(?:utc|gmt)?[+-](?:0[0-9]|1[0-4])(?::?[0-5][0-9])?',
    }) %}
{% endmacro %}


{# Turns a strptime format into {pattern, parts}: a regular expression for text in lower case, and the replacement that
   puts its groups in the order year|month|day|hour|minute|second|fraction|a or p|zone.
   The engines' own parsers are not used, since they differ on years, widths and errors. #}
{% macro _compile_format(place, format) %}
    {% set words = rowledger._date_words() %}
    {#- Directive: its part and its pattern. The `0?` of a number is dropped where another number touches it. #}
    {% set directives = {
        '%Y': ('year', '[0-9]{4}'), '%y': ('year', '[0-9]{2}'),
        '%m': ('month', '1[0-2]|0?[1-9]'), '%b': ('month', words.month), '%B': ('month', words.month),
        '%d': ('day', '3[01]|[12][0-9]|0?[1-9]'), '%a': ('weekday', words.weekday), '%A': ('weekday', words.weekday),
        '%H': ('hour', '2[0-3]|1[0-9]|0?[0-9]'), '%I': ('hour', '1[0-2]|0?[1-9]'), '%p': ('half', '[ap]'),
        '%M': ('minute', '[1-5][0-9]|0?[0-9]'), '%S': ('second', '[1-5][0-9]|0?[0-9]'), '%f': ('fraction', '[0-9]+'),
        '%z': ('zone', words.zone), '%Z': ('zone', 'z|utc|gmt'),
    } %}
    {% set numbers = ['%Y', '%y', '%m', '%d', '%H', '%I', '%M', '%S', '%f'] %}
    {% set tokens = modules.re.findall('(?s)%[-_0^#:]?.?|.', modules.re.sub('\\s+', ' ', format | trim)) %}
    {% set pattern, groups, seen = [], {'day': '1'}, [] %}
    {% for token in tokens %}
        {% if token in directives %}
            {% set part, piece = directives[token] %}
            {% if part in seen %}
                {% do rowledger._refuse(place, "'" ~ format ~ "' gives the " ~ part ~ ' twice. Keep one; %m is the month and %M the minute.') %}
            {% endif %}
            {% do seen.append(part) %}
            {% if part != 'weekday' %}
                {% set piece = '(' ~ (piece.replace('0?', '0') if loop.previtem in numbers or loop.nextitem in numbers else piece) ~ ')' %}
                {% do groups.update({part: '$' ~ seen | reject('eq', 'weekday') | list | length}) %}
            {% endif %}
            {% do pattern.append(piece ~ ('[.]?m[.]?' if token == '%p' else '')) %}
        {% elif token.startswith('%') and token != '%%' %}
            {% do rowledger._refuse(place, "'" ~ token ~ "' in '" ~ format ~ "' is not read alike on both engines. Use " ~ directives | join(' ') ~ ' or %%.') %}
        {% else %}
            {% do pattern.append(modules.re.sub('([.^$*+?()\\[\\]{}|\\\\])', '\\\\\\1', token[-1].translate({8722: '-', 304: 'I'}) | lower)) %}
        {% endif %}
    {% endfor %}

    {% if 'year' not in seen or 'month' not in seen %}
        {% do rowledger._refuse(place, "'" ~ format ~ "' needs a year (%Y or %y) and a month (%m, %b or %B), as in '%d/%m/%Y'.") %}
    {% elif ('%I' in tokens) != ('%p' in tokens) %}
        {% do rowledger._refuse(place, "in '" ~ format ~ "', %I and %p go together. For hours from 0 to 23 write %H alone.") %}
    {% endif %}
    {% for part, needed in (('hour', 'day'), ('minute', 'hour'), ('second', 'minute'), ('fraction', 'second')) if part in seen and needed not in seen %}
        {% do rowledger._refuse(place, "'" ~ format ~ "' gives the " ~ part ~ ' but not the ' ~ needed ~ '. Add it.') %}
    {% endfor %}
    {% set parts = [] %}
    {% for part in ('year', 'month', 'day', 'hour', 'minute', 'second', 'fraction', 'half', 'zone') %}
        {% do parts.append(groups.get(part, '')) %}
    {% endfor %}
    {% do return({'pattern': pattern | join, 'parts': parts | join('|')}) %}
{% endmacro %}
