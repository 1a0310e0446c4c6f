{#
    A seal's head states the sums of its rows' digests. Those are worked out once. A PASS then records a quick hash of each
    seal, and later builds compare only that.
#}
{% macro _find_seals_whole(contract, scope) %}
    {% set entity, needed = contract.entity, rowledger._books(contract.entity).needed %}
    {% if not needed %}{% do return(none) %}{% endif %}
    {% set found, rows = rowledger._seal_faults(entity, needed | list), [] %}
    {% for id, fault in found.faults.items() %}
        {% do rows.append({'message': 'The seal of ' ~ needed[id].first ~ ' to ' ~ needed[id].last ~ ' (' ~ id[:12] ~ ') ' ~ fault}) %}
    {% endfor %}
    {% do return(dict(rowledger._as_result(rows), states=found.states)) %}
{% endmacro %}


{# The `faults` of these seals by id, as the end of a sentence, and the `states` for a PASS to record. #}
{% macro _seal_faults(entity, ids) %}
    {% set seals, faults, present = rowledger._seals(entity, ids), {}, [] %}
    {% set in_table = "was changed in rowledger_seals. If its file is whole, delete its rows there, and the next build takes it again." %}
    {% for id in ids %}
        {% if not seals[id] %}
            {% do faults.update({id: 'is neither in the landing folder nor in rowledger_seals.'}) %}
        {% elif not seals[id].head %}
            {% do faults.update({id: in_table}) %}
        {% else %}
            {% do present.append(id) %}
        {% endif %}
    {% endfor %}
    {% set subject, hashes = 'seals of ' ~ entity, {} %}
    {% set known, hash = rowledger._latest(subject).state, rowledger._hash(['part', 'place', '_day', 'cells', 'other_cells']) %}
    {% for row in rowledger._sums_by_seal(entity, present, [rowledger._sum_of_hashes(hash) ~ ' as hashes']) %}
        {% do hashes.update({row.seal[:16]: local_md5(row.row_count ~ ' ' ~ row.hashes)[:16]}) %}
    {% endfor %}
    {% set unknown, sums = [], [] %}
    {% for id in present if known.get(id[:16]) != hashes[id[:16]] %}
        {% do unknown.append(id) %}
    {% endfor %}
    {% for name, cells in {'signed_sum': 'cells', 'other_sum': 'other_cells'}.items() %}
        {% set digest = "md5(concat_ws(chr(9), part, cast(place as string), coalesce(_day, ''), " ~ cells ~ '))' %}
        {% do sums.append(rowledger._sum_of_digests(digest, "part <> 'head'") ~ ' as ' ~ name) %}
    {% endfor %}
    {% for row in rowledger._sums_by_seal(entity, unknown, sums) %}
        {% do faults.update({row.seal: in_table}) if [row.row_count, row.signed_sum, row.other_sum] != seals[row.seal].head.sums %}
    {% endfor %}
    {% for file in rowledger._altered(rowledger._seal_files(entity) | selectattr('batch_id', 'in', ids) | list) %}
        {% set is_stored = file.batch_id not in faults %}
        {% do faults.update({file.batch_id: 'was altered after it landed: ' ~ file.path
            ~ ('. The warehouse has it whole, so you may also move that file away.' if is_stored else '.')}) %}
    {% endfor %}
    {% do return({'faults': faults, 'states': {subject: hashes} }) %}
{% endmacro %}


{% macro _sums_by_seal(entity, ids, sums) %}
    {% do return(rowledger._rows(
        'select _seal as seal, cast(count(*) as string) as row_count, ' ~ sums | join(', ') ~ ' from ' ~ rowledger._seal_rows(entity, ids) ~ ' as sealed group by _seal'
    ) if ids else []) %}
{% endmacro %}


{#
    For each measure that adds up, and each set of lines that differ only in their period: whether what would be published is
    what Gold has. The closed lines come from the seals, the moves from the adjustments, and Gold from Silver.
#}
{% macro _find_published_balance(contract, scope) %}
    {% set entity, report = contract.entity, contract.reports[scope.part] %}
    {% if not (rowledger._books(entity).needed and rowledger._has_closed_lines(contract, report)) %}{% do return(none) %}{% endif %}
    {% set causes = [rowledger._finding(entity, 'seals_whole', scope), rowledger._finding(entity, 'closed_days_unchanged', scope)] %}
    {% set measures = rowledger._line_terms(contract, report).measures | selectattr('moves') | list %}
    {% if rowledger._open_holds(causes) or not measures %}{% do return(none) %}{% endif %}
    {% set others = rowledger._names(report.grain | reject('in', report.calendar.columns) | list) %}
    {% set names, differing = others + rowledger._names(measures | map(attribute='name') | list), [] %}
    {% set sql %}
with
{{ rowledger._line_steps(contract, report) }}
both_sides as (
    select {{ names | join(', ') }}, true as _is_published from report_lines
    union all
    select {{ names | join(', ') }}, false as _is_published from {{ rowledger._relation('gold_' ~ report.name) }}
),
summed as (
    select
        {{ rowledger._lines(others) ~ ',' if others }}
        {% for measure in measures %}
        {% set name, published, gold = adapter.quote(measure.name), adapter.quote('published_' ~ measure.name), adapter.quote('gold_' ~ measure.name) %}
        {% set allowed = '_size_' ~ loop.index ~ ' * 1e-10' if rowledger._is_float(measure.type) else '_size_' ~ loop.index ~ ' * 1e-6' if measure.divides else 0 %}
        {% do differing.append('abs(' ~ published ~ ' - ' ~ gold ~ ') > ' ~ allowed) %}
        {{ ('sum(abs(' ~ name ~ '))' if rowledger._is_float(measure.type) else 'count(*)') ~ ' as _size_' ~ loop.index ~ ',' if allowed }}
        coalesce(sum(case when _is_published then {{ name }} end), 0) as {{ published }},
        coalesce(sum(case when not _is_published then {{ name }} end), 0) as {{ gold }}{{ ',' if not loop.last }}
        {% endfor %}
    from both_sides
    {{ 'group by ' ~ others | join(', ') if others }}
)
select {{ (others + rowledger._names(rowledger._each('published_{0}', measures | map(attribute='name') | list)
    + rowledger._each('gold_{0}', measures | map(attribute='name') | list))) | join(', ') }}
from summed
where {{ differing | join(' or ') }}
    {% endset %}
    {% do return(rowledger._as_subquery(sql, 'published_' ~ report.name ~ '_balance')) %}
{% endmacro %}
