{#
    A compiled match, with what only the two Silvers can say:
        amount_type   the decimal type that holds the amounts of both sides
        columns       the columns that the passes compare, as {own, theirs} SQL by the name that they have in `records`
        passes        each with its `by_names` among those and, for a window, its `moment` and how far it reaches
#}
{% macro _match_terms(entity, name) %}
    {% set contract = rowledger.contract(entity) %}
    {% set match = dict(contract.matches[name], file=contract.file, columns={}, types={}) %}
    {% set scales, passes, named = [0], [], {} %}
    {% for side, its in match.entity.items() %}
        {% set readable, amount = rowledger._is_readable_silver(its), {'written': match.amount[side], 'sql': match.amount_sql[side]} %}
        {% do match.types.update({side: rowledger._columns_of(rowledger._relation('silver_' ~ its)) if readable else {} }) %}
        {% do scales.append(rowledger._amount_scale(contract, 'matches.' ~ name ~ '.amount.' ~ side, amount, its)) if readable %}
    {% endfor %}
    {% for written in match.passes %}
        {% set pass = dict({'group': none, 'must_agree': false, 'window': none}, number=loop.index, by_names=[], **written) %}
        {% for own, theirs in pass.by.items() %}
            {% set key = named.setdefault((own, theirs), '_by_' ~ (named | length + 1)) %}
            {% do rowledger._expect_one_kind(match, own, theirs) %}
            {% do match.columns.update({key: {'own': adapter.quote(own), 'theirs': adapter.quote(theirs)} }) %}
            {% do pass.by_names.append(key) %}
        {% endfor %}
        {% do pass.update(rowledger._reach(match, pass)) if pass.window %}
        {% do passes.append(pass) %}
    {% endfor %}
    {% do return(dict(match, passes=passes, amount_type='decimal(28, ' ~ scales | max ~ ')')) %}
{% endmacro %}


{% macro _refuse_match(match, key, problem) %}
    {% do rowledger._refuse(match, 'matches.' ~ match.name ~ '.' ~ key, problem) %}
{% endmacro %}


{# Refuses to compare columns of different types. `sync` has checked the others, but not a derived column, whose type it cannot know. #}
{% macro _expect_one_kind(match, own, theirs) %}
    {% set types, kinds = [match.types.own.get(own), match.types.theirs.get(theirs)], [] %}
    {% for type in types if type %}
        {% do kinds.append('exact' if rowledger._is_exact_number(type) else type) %}
    {% endfor %}
    {% if kinds | unique | list | length > 1 %}
        {% do rowledger._refuse_match(match, 'passes.by',
            own ~ ' is ' ~ types[0] ~ ' and ' ~ match.entity.theirs ~ '.' ~ theirs ~ ' is ' ~ types[1] ~ '. Give both one type.') %}
    {% endif %}
{% endmacro %}


{# A window in whole numbers: microseconds or, if either column is a date, calendar days in each contract's time zone. #}
{% macro _reach(match, pass) %}
    {% set types, reach = {}, {'moment': '_at_' ~ pass.number} %}
    {% for side, entity in match.entity.items() %}
        {% set name = pass.window[side] %}
        {% set declared = rowledger.contract(entity).column.get(name, {}).get('type', 'date' if name == 'business_day' else 'timestamp') %}
        {% set type = match.types[side].get(name) or declared %}
        {% if rowledger._type_family(type) not in ('date', 'timestamp') %}
            {% do rowledger._refuse_match(match, 'passes.window.' ~ side, name ~ ' is ' ~ type ~ '. Name a date or timestamp column.') %}
        {% endif %}
        {% do types.update({side: 'date' if type == 'date' else 'timestamp'}) %}
    {% endfor %}
    {% set in_days, moments = 'date' in types.values(), {} %}
    {% for side, entity in match.entity.items() %}
        {% set day = rowledger._business_day({'name': pass.window[side], 'type': types[side]}, rowledger.contract(entity).time_zone, none) %}
        {% set days = 'cast(' ~ rowledger._dialect('days_since_1970', day) ~ ' as bigint)' %}
        {% do moments.update({side: days if in_days else rowledger._dialect('micros_since_1970', adapter.quote(pass.window[side]))}) %}
    {% endfor %}
    {% do match.columns.update({reach.moment: moments}) %}
    {% for key in ['before', 'after'] %}
        {% set found = rowledger._groups('(\\d{1,6}) ?(second|minute|hour|day|week)s?', pass.window[key]) %}
        {% set seconds = found and found[1] | int * {'second': 1, 'minute': 60, 'hour': 3600, 'day': 86400, 'week': 604800}[found[2]] %}
        {% if not found or (in_days and seconds % 86400) %}
            {% do rowledger._refuse_match(match, 'passes.window.' ~ key,
                "write whole days, or hours where both columns are timestamps, not '" ~ pass.window[key] ~ "'.") %}
        {% endif %}
        {% do reach.update({key: seconds // 86400 if in_days else seconds * 1000000}) %}
    {% endfor %}
    {% do return(dict(reach, in_days=in_days)) %}
{% endmacro %}


{# Whether two amounts are within the tolerance. #}
{% macro _within(tolerance, own, theirs) %}
    {% set apart = 'abs(' ~ own ~ ' - ' ~ theirs ~ ')' %}
    {% set allowed = [apart ~ " <= cast('" ~ tolerance.amount ~ "' as decimal(23, 8))"] if tolerance.amount else [own ~ ' = ' ~ theirs] %}
    {% do allowed.append(apart ~ " <= cast('" ~ tolerance.share ~ "' as decimal(9, 8)) * greatest(abs(" ~ own ~ '), abs(' ~ theirs ~ '))') if tolerance.share %}
    {% do return('(' ~ allowed | join(' or ') ~ ')') %}
{% endmacro %}


{# The CTE `records`: both Silvers and, marked `_held`, both open quarantines. #}
{% macro _records_step(match, held=true) %}
-- The accepted records of both sides{{ ', and the deliveries that are held in open quarantine' if held }}.
records as {{ rowledger._dialect('not_materialized') }}(
    {% for side, entity in match.entity.items() %}
    {% set contract, first = rowledger.contract(entity), loop.first %}
    {% for layer in (['silver', 'stg'] if held else ['silver']) %}
    {{ 'union all' if not (first and loop.first) }}
    select
        '{{ side }}' as _side,
        raw_row_id,
        {{ 'business_day' if contract.business_day else 'cast(null as date) as business_day' }},
        {{ 'try_' if layer == 'stg' }}cast({{ match.amount_sql[side] }} as {{ match.amount_type }}) as _amount,
        {% for name, sql in match.columns.items() %}
        {{ sql[side] }} as {{ name }},
        {% endfor %}
        {{ (layer == 'stg') | lower }} as _held
    from {{ rowledger._relation(layer ~ '_' ~ entity) }}
    {{ 'where ' ~ rowledger._has_status(contract, 'open') if layer == 'stg' }}
    {% endfor %}
    {% endfor %}
),
{% endmacro %}


{# The statuses of records that someone has to look at. #}
{% macro _is_open_item(status='_status') %}
    {% do return(status ~ " not in ('agreed', 'within_tolerance')") %}
{% endmacro %}
