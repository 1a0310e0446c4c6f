{% macro _read_reports(contract) %}
    {% set reports = {} %}
    {% for name, written in rowledger._expect_mapping(contract.places.reports, contract.written.get('reports', {})).items() %}
        {% set place = rowledger._within(contract.places.reports, rowledger._expect_name(contract.places.reports, name)) %}
        {% do rowledger._expect_mapping(place, written, ['grain', 'measures', 'tolerance', 'description', 'owner']) %}
        {% if not written.get('measures') %}
            {% do rowledger._refuse(place, 'a report needs measures, such as `row_count: count(*)`.') %}
        {% endif %}
        {% set grain = rowledger._read_column_names(rowledger._within(place, 'grain'), written.get('grain') or [], contract.value_columns) %}
        {% set measures = rowledger._read_expressions(rowledger._within(place, 'measures'), written.measures, contract.silver_columns) %}
        {% for measure in measures if measure.name in grain %}
            {% do rowledger._refuse(place, measure.name ~ ' is both in the grain and a measure. Rename the measure.') %}
        {% endfor %}
        {% do reports.update({name: {
            'name': name,
            'grain': grain,
            'measures': measures,
            'tolerance': rowledger._read_tolerance(rowledger._within(place, 'tolerance'), written.get('tolerance') or {}, written.measures),
            'description': written.get('description') or '',
            'owner': written.get('owner'),
        }}) %}
    {% endfor %}
    {% do return({'reports': reports}) %}
{% endmacro %}


{% macro _read_tolerance(place, written, measures) %}
    {% for name, amount in rowledger._expect_mapping(place, written).items() %}
        {% do rowledger._expect_one_of(place, name, measures, 'measure') %}
        {% do rowledger._expect_number(rowledger._within(place, name), amount) %}
    {% endfor %}
    {% do return(written) %}
{% endmacro %}
