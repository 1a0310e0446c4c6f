{#
    Judges decisions on deliveries before they are recorded. `wanted` is JSON: a list of {decision, raw_row_id, values},
    where one with a `reason` in place of the id stands for all that it fits. Gives what is `refused` and why; else the
    `decisions` to record, each with the delivery `before` and `after`, and the deliveries that are so decided `already`.
#}
{% macro _ask_decide(entity, recorded, wanted) %}
    {% set contract, items = rowledger.contract(entity), fromjson(wanted) %}
    {% do rowledger._expect_built(entity) %}
    {% set refused, repaired = [], [] %}
    {% for item in items %}
        {% for name in item['values'] if name not in repaired %}
            {% do repaired.append(name) %}
            {% do refused.append(entity ~ " has no column '" ~ name ~ "'. " ~ rowledger._nearest(name, contract.column)) if name not in contract.column %}
        {% endfor %}
        {% if item.reason and item.reason not in contract.reasons %}
            {% do refused.append(entity ~ " has no reason '" ~ item.reason ~ "'. " ~ rowledger._nearest(item.reason, contract.reasons)) %}
        {% endif %}
    {% endfor %}
    {% do rowledger._assume_recorded(entity, recorded) %}
    {% if not refused and rowledger._tables_behind(entity) %}
        {% for row in rowledger._refused_rows(contract) %}
            {% do refused.append(rowledger._decisions_node().original_file_path ~ ' holds a refused row, to mend or remove first: ' ~ row.decision ~ ' ' ~ row.subject ~ ': ' ~ row.problem ~ '.') %}
        {% endfor %}
    {% endif %}
    {% do return({'refused': refused}) if refused %}

    {% if items[0].reason %}
        {% set item = items.pop() %}
        {% set condition = "instr(' ' || _decided_reason || ' ', ' " ~ item.reason ~ " ') > 0 and _decision <> 'undo'" if item.decision == 'undo'
            else "_outcome = 'quarantined' and _decision is distinct from 'waive' and _reason = '" ~ item.reason ~ "'" %}
        {% set before = rowledger._foreseen(contract, condition) %}
        {% do return({'refused': ['No delivery of ' ~ entity ~ (' was decided for ' if item.decision == 'undo' else ' is in open quarantine as ') ~ item.reason ~ '.']}) if not before %}
        {% for id in before %}
            {% do items.append(dict(item, raw_row_id=id)) %}
        {% endfor %}
    {% else %}
        {% set before = rowledger._foreseen(contract, rowledger._one_of_ids(items)) %}
    {% endif %}

    {% set decisions, already, rows, now = [], [], [], '9999-01-01T00:00:00Z' %}
    {% for item in items %}
        {% set found = before.get(item.raw_row_id, {}) %}
        {% set objection = rowledger._objection(item.decision, found) if found %}
        {% if objection == 'already' %}
            {% do already.append(item) %}
        {% elif objection %}
            {% do refused.append(item.decision ~ ' ' ~ item.raw_row_id ~ ': ' ~ objection ~ '.') %}
        {% else %}
            {% do decisions.append(dict(item, reason=rowledger._held_for(item.decision, found), before=found)) %}
            {% do rows.append(dict(decisions[-1], details=tojson(item['values']) if item['values'], decided_by='-', decided_at=now, note='-')) %}
        {% endif %}
    {% endfor %}
    {% if decisions %}
        {% do rowledger._assume(entity, rows) %}
        {% for row in rowledger._refused_rows(contract) if row.decided_at == now %}
            {% do refused.append(row.decision ~ ' ' ~ row.subject ~ ': ' ~ row.problem ~ '.') %}
        {% endfor %}
    {% endif %}
    {% if refused %}
        {% set unbuilt = decisions | rejectattr('before') | list and rowledger._batches_waiting(entity) %}
        {% do return({'refused': refused + (['Some landed batches are not built, so their deliveries are not known yet. Run: dbt build'] if unbuilt else [])}) %}
    {% endif %}

    {% set after = rowledger._foreseen(contract, rowledger._one_of_ids(decisions), repaired) if decisions else {} %}
    {% for made in decisions %}
        {% do made.update({'after': after[made.raw_row_id], 'read_as': {}}) %}
        {% for name in made['values'] %}
            {% do made.read_as.update({name: made.after['typed_' ~ (repaired.index(name) + 1)]}) %}
        {% endfor %}
        {% if made.decision == 'accept' and made.before.reason == made.after.reason == 'superseded' %}
            {% do refused.append('accept ' ~ made.raw_row_id ~ ': a later version supersedes it all the same. Withdraw that one.') %}
        {% endif %}
    {% endfor %}
    {% do return({'refused': refused, 'decisions': decisions, 'already': already, 'closed_days': rowledger._closed_days(entity) | list}) %}
{% endmacro %}


{# Why a decision makes no sense on a delivery as it stands, beyond what a build refuses; 'already' if it would change nothing. #}
{% macro _objection(decision, found) %}
    {% if decision == 'undo' %}
        {% do return(none if found.standing else 'no decision on it stands') %}
    {% elif decision == found.standing and decision != 'repair' and not (decision == 'accept' and (found.outcome == 'quarantined' or found.reason == 'superseded')) %}
        {% do return('already') %}
    {% elif decision in ('repair', 'withdraw') or found.outcome == 'quarantined' or (decision == 'accept' and found.reason == 'superseded') %}
        {% do return(none) %}
    {% elif found.decided_reason and (decision == 'waive' or found.standing == 'withdraw') %}
        {# It was quarantined, and this takes back the decision that let it out. #}
        {% do return(none) %}
    {% endif %}
    {% do return('the delivery is ' ~ found.outcome ~ (' as ' ~ found.reason if found.reason else '') ~ ', not quarantined') %}
{% endmacro %}


{# The `reason` of a decision: what holds the delivery now and, for an accept, what an accept that stands has overruled. #}
{% macro _held_for(decision, found) %}
    {% set held = found.get('outcome') == 'quarantined' %}
    {% set names = found.failed.split() + [found.reason] if held else [] %}
    {% if decision == 'accept' and found %}
        {% do names.extend(found.failed.split() + ((found.decided_reason or '').split() if found.standing in ('accept', 'withdraw') else [])) %}
        {% do names.append(found.reason) if not names %}
    {% elif decision == 'waive' and found and not held %}
        {% do names.extend(found.decided_reason.split()) %}
    {% endif %}
    {% do return(none if decision == 'undo' else names | unique | join(' ') or none) %}
{% endmacro %}


{# What a build would refuse, once it has taken in the batches that are landed. #}
{% macro _refused_rows(contract) %}
    {% set rows = rowledger._rows(rowledger._refusals(contract) ~ ' order by decided_at, subject') %}
    {% do return(rows | rejectattr('subject', 'in', rowledger._batches_waiting(contract.entity)) | list if rows else []) %}
{% endmacro %}


{% macro _one_of_ids(items) %}
    {% do return('raw_row_id in (' ~ rowledger.literals(items | map(attribute='raw_row_id') | list) ~ ')') %}
{% endmacro %}


{% macro _expect_built(entity) %}
    {% if not rowledger._exists(rowledger._relation('bronze_' ~ entity)) %}
        {% do exceptions.raise_compiler_error(entity ~ ' has not been built on this target. Run: dbt build') %}
    {% endif %}
{% endmacro %}


{# Judges the withdrawal of whole batches, or its undoing. `named` is JSON: ids, or the names of their files. #}
{% macro _ask_decide_batches(entity, recorded, decision, named) %}
    {% set bronze, waiting = rowledger._relation('bronze_' ~ entity), rowledger._batches_waiting(entity) %}
    {% set files = rowledger._landed_files(entity) | selectattr('batch_id', 'in', waiting) | list %}
    {% set batches, refused, decisions, already = [], [], [], [] %}
    {% for source in [bronze if rowledger._exists(bronze), rowledger._read_landed(files) if files] | select %}
        {% do batches.extend(rowledger._plain_rows(
            'select _batch_id as batch_id, min(_source_file) as source_file, count(*) as deliveries from ' ~ source ~ ' group by _batch_id order by 1'
        )) %}
    {% endfor %}
    {% do rowledger._assume_recorded(entity, recorded) %}
    {% set withdrawn = rowledger._withdrawn_batches(entity) %}
    {% for name in fromjson(named) %}
        {% set found = batches | selectattr('batch_id', 'eq', name) | list or batches | selectattr('source_file', 'eq', modules.re.split('[/\\\\]', name)[-1]) | list %}
        {% if not found %}
            {% set known = (batches[-200:] | map(attribute='source_file') | list + batches[-200:] | map(attribute='batch_id') | list) | unique | list %}
            {% do refused.append('No batch of ' ~ entity ~ " has the id or file name '" ~ name ~ "'. " ~ rowledger._nearest(name, known).split(' Known: ')[0]) %}
        {% elif found | length > 1 %}
            {% do refused.append(found | length ~ ' batches came from ' ~ name ~ '. Name one by its id: ' ~ found[-20:] | map(attribute='batch_id') | join(', ')) %}
        {% elif decision == 'undo' and found[0].batch_id not in withdrawn %}
            {% do refused.append('undo ' ~ name ~ ': the batch is not withdrawn.') %}
        {% elif found[0] not in decisions %}
            {% do (already if decision == 'withdraw' and found[0].batch_id in withdrawn else decisions).append(found[0]) %}
        {% endif %}
    {% endfor %}
    {% do return({'refused': refused, 'decisions': decisions, 'already': already}) %}
{% endmacro %}
