{# Who answers for quarantined deliveries, and when a period may close. #}
{% macro _read_ownership(contract) %}
    {% set place = contract.places.quarantine %}
    {% set quarantine = {'owner': 'unassigned', 'owners': {}, 'fix_within_days': 7, 'keep_days': 365, 'hold_above': none} %}
    {% do quarantine.update(rowledger._expect_mapping(place, contract.written.get('quarantine', {}), quarantine | list)) %}
    {% do rowledger._expect_text(rowledger._within(place, 'owner'), quarantine.owner) %}
    {% for key in ['fix_within_days', 'keep_days'] %}
        {% do rowledger._expect_number(rowledger._within(place, key), quarantine[key], whole=true) %}
    {% endfor %}
    {% set owners = rowledger._within(place, 'owners') %}
    {% for reason, owner in rowledger._expect_mapping(owners, quarantine.owners).items() %}
        {% do rowledger._expect_one_of(owners, reason, contract.reasons, 'rule') %}
        {% do rowledger._expect_text(rowledger._within(owners, reason), owner) %}
    {% endfor %}
    {% if quarantine.hold_above is not none %}
        {% set percent = modules.re.fullmatch('(\\d+(?:\\.\\d+)?) ?%', quarantine.hold_above | string) %}
        {% set share = ((percent[1] | float) / 100) | round(12) if percent else quarantine.hold_above %}
        {% if rowledger._expect_number(rowledger._within(place, 'hold_above'), share) > 1 %}
            {% do rowledger._refuse(rowledger._within(place, 'hold_above'), 'write a share from 0 to 1, such as 0.05, or "5%".') %}
        {% endif %}
        {% do quarantine.update({'hold_above': share}) %}
    {% endif %}

    {% set place = contract.places.close %}
    {% set close = {'late_days': 0, 'expect_every': none} %}
    {% do close.update(rowledger._expect_mapping(place, contract.written.get('close', {}), close | list)) %}
    {% do rowledger._expect_number(rowledger._within(place, 'late_days'), close.late_days, whole=true) %}
    {% if close.expect_every is not none %}
        {% do rowledger._expect_one_of(rowledger._within(place, 'expect_every'), close.expect_every, ['day', 'weekday', 'week', 'month'], 'value') %}
    {% endif %}
    {% if contract.written.get('close') and not contract.business_day %}
        {% do rowledger._refuse(place, 'periods are made of business days. Add business_day.') %}
    {% endif %}
    {% do return({'quarantine': quarantine, 'close': close}) %}
{% endmacro %}
