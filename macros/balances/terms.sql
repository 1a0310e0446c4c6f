{#
    A compiled balance, with what only the warehouse can say:
        type      the decimal type that holds its changes and its stated balances
        account   its `by` columns as the steps name them: _by_1, _by_2, …
        is_built  whether both Silvers are there by their present contracts. Compiling needs no table
#}
{% macro _balance_terms(entity, name) %}
    {% set contract = rowledger.contract(entity) %}
    {% set balance, scales, lacking = contract.balances[name], [0], [] %}
    {% for key, amount in balance.amounts.items() %}
        {% set its = entity if key == 'change' else balance.stated_in %}
        {% if rowledger._is_readable_silver(its) %}
            {% do scales.append(rowledger._amount_scale(contract, 'balances.' ~ name ~ '.' ~ ('' if key == 'change' else 'stated.') ~ key, amount, its)) %}
        {% else %}
            {% do lacking.append(its) %}
        {% endif %}
    {% endfor %}
    {% for group in rowledger._signed_groups(balance) + rowledger._booked_groups(balance) %}
        {% do scales.extend(group.places.values()) %}
    {% endfor %}
    {% do return(dict(
        balance, contract=contract, type='decimal(28, ' ~ scales | max ~ ')', account=rowledger._each('_by_{n}', balance.by), is_built=not lacking,
    )) %}
{% endmacro %}


{% macro _balance_figures() %}
    {% do return(['opening', 'increase', 'decrease', 'difference', 'closing']) %}
{% endmacro %}


{# The start of a select list: the account's columns, each with a comma. `template` has {0} for a step's name and {1} for the user's. #}
{% macro _account(balance, template='{0}') %}
    {% do return(rowledger._each_row(template ~ ', ', zip(balance.account, rowledger._names(balance.by))) | join) %}
{% endmacro %}


{% macro _by_account(balance) %}
    {% do return('partition by ' ~ balance.account | join(', ') if balance.account else '') %}
{% endmacro %}


{# One of its `amounts` over a record, or NULL if it has none such. #}
{% macro _balance_amount(balance, key) %}
    {% do return('cast(' ~ balance.amounts.get(key, {'sql': 'null'}).sql ~ ' as ' ~ balance.type ~ ')') %}
{% endmacro %}


{# What its tables are made `of`, and the `signed` periods, which fix where an account starts. #}
{% macro _balance_state(balance) %}
    {% set contract = rowledger.contract(balance.entity) %}
    {% set silvers = rowledger._map(rowledger._silver_state, [balance.entity, balance.stated_in]) %}
    {% do return({
        'of': rowledger._digest_of([contract.balances[balance.name], silvers]),
        'signed': rowledger._digest_of(rowledger._signed_periods(balance) | map(attribute='seal') | list),
    }) %}
{% endmacro %}


{% macro _balance_is_current(balance, prefixes=['rowledger_stated_', 'balance_']) %}
    {% for prefix in prefixes if rowledger._state(rowledger._relation(prefix ~ balance.name)) != rowledger._balance_state(balance) %}
        {% do return(false) %}
    {% endfor %}
    {% do return(true) %}
{% endmacro %}


{# Whether its tables have the present records. A close that is not built yet changes none of their figures. #}
{% macro _balance_is_readable(balance) %}
    {% set table = rowledger._relation('balance_' ~ balance.name) %}
    {% do return(not table.schema or rowledger._state(table).get('of') == rowledger._balance_state(balance).of) %}
{% endmacro %}


{# Each would wait for the other's verdict. #}
{% macro _expect_stated_apart(contract) %}
    {% for name, balance in contract.balances.items() if balance.stated_in != contract.entity and contract.entity in rowledger._ancestors(balance.stated_in) %}
        {% do rowledger._refuse(contract, 'balances.' ~ name ~ '.stated.in',
            balance.stated_in ~ ' is made from the Silver of ' ~ contract.entity ~ ', and so cannot prove it. Take it from the source.') %}
    {% endfor %}
{% endmacro %}
