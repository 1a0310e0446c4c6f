{#
    published_<report>: the report's lines as of the last PASS. The gate stands in this model, not only in the tests before it, since
    `dbt run` skips tests and a selection may. It works the checks out from the tables as they are now.
#}
{% macro published(entity, name, reads=[]) %}
    {% if not execute %}{% do return(rowledger._declare(entity, ['gold_' ~ name])) %}{% endif %}
    {% do rowledger._work_in_utc() %}
    {% set contract, report = rowledger.contract(entity), rowledger._report(entity, name) %}
    {% do rowledger._stop_entity(entity, rowledger._holds(entity)) if rowledger._writing() %}
    {% set sql = rowledger._report_lines(contract, report, run_id=invocation_id) %}
    {% do return(rowledger._planned(sql, write='replace', after={'run_id': invocation_id, 'of': rowledger._publishable(entity, name)}, before=false)) %}
{% endmacro %}


{# published_<name> of a balance, behind the same gate and that of the entity which states it. #}
{% macro published_balance(entity, name, reads=[]) %}
    {% if not execute %}{% do return(rowledger._declare(entity, ['balance_' ~ name])) %}{% endif %}
    {% do rowledger._work_in_utc() %}
    {% set balance = rowledger._balance_terms(entity, name) %}
    {% for read in [entity, balance.stated_in] | unique if rowledger._writing() %}
        {% do rowledger._stop_entity(read, rowledger._holds(read)) %}
    {% endfor %}
    {% set sql = rowledger._balance_lines(balance, invocation_id) %}
    {% do return(rowledger._planned(sql, write='replace', after={'run_id': invocation_id, 'of': rowledger._publishable(entity, name)}, before=false)) %}
{% endmacro %}


{% macro _published_names(contract) %}
    {% do return(contract.reports | list + contract.balances | list) %}
{% endmacro %}


{# Identifies what would be published now. For a report or a balance that is the state of its table and the closes; for a match, its inputs. #}
{% macro _publishable(entity, name) %}
    {% if name in rowledger._nodes_by_match() %}{% do return(rowledger._state(rowledger._relation('match_' ~ name)).get('of')) %}{% endif %}
    {% set gold = rowledger._state(rowledger._relation(('balance_' if name in rowledger.contract(entity).balances else 'gold_') ~ name)) %}
    {% do return(rowledger._digest_of([gold, rowledger._books_digest(entity)])) %}
{% endmacro %}


{# Whether readers see a report, a balance or a match as it was last built. #}
{% macro _is_published(entity, name) %}
    {% set published_from = rowledger._state(rowledger._relation('published_' ~ name)).get('of') %}
    {% do return(published_from is not none and published_from == rowledger._publishable(entity, name)) %}
{% endmacro %}


{# Stops the present model if there are holds. They are cached first, so that the run record names them. #}
{% macro _stop_entity(entity, holds) %}
    {% do rowledger._check_cache(entity).findings.update(rowledger._by('name', holds)) %}
    {% do rowledger._stop_on_hold(entity, holds) %}
{% endmacro %}


{% macro _stop_on_hold(subject, holds) %}
    {% do exceptions.raise_compiler_error(
        'HOLD: ' ~ subject ~ ' is not published, and readers keep the last figures that passed.\n'
        ~ rowledger._map(rowledger._finding_text, holds) | join('\n')
    ) if holds %}
{% endmacro %}
