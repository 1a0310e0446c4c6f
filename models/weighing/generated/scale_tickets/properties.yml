# Written by rowledger sync: edit the contracts, not this file.
models:
- name: bronze_scale_tickets
  description: One row is a delivery of scale_tickets, as text, as it came. Nothing changes or removes it.
  config:
    meta: {owner: scale-house}
  data_tests:
  - rowledger.exactly_one_outcome:
      name: scale_tickets_exactly_one_outcome
      arguments:
        entity: scale_tickets
        outcomes: [ref('silver_scale_tickets'), ref('quarantine_scale_tickets'), ref('excluded_scale_tickets')]
  - rowledger.row_count_balance:
      name: scale_tickets_row_count_balance
      arguments:
        entity: scale_tickets
        outcomes: [ref('silver_scale_tickets'), ref('quarantine_scale_tickets'), ref('excluded_scale_tickets')]
  - rowledger.outcomes_follow_rules:
      name: scale_tickets_outcomes_follow_rules
      arguments:
        entity: scale_tickets
        reads: [ref('silver_scale_tickets'), ref('quarantine_scale_tickets'), ref('excluded_scale_tickets')]
  columns:
  - {name: raw_row_id, description: The id of the delivery.}
  - {name: ticket_no, description: 'ticket_no, as it came.'}
  - {name: vendor_id, description: 'vendor_id, as it came.'}
  - {name: material, description: 'material, as it came.'}
  - {name: weighed_at, description: 'weighed_at, as it came.'}
  - {name: gross_kg, description: 'gross_kg, as it came.'}
  - {name: tare_kg, description: 'tare_kg, as it came.'}
  - {name: _batch_id, description: The batch that the delivery came in.}
  - {name: _source_file, description: The name of the file or relation that it came from.}
  - {name: _line, description: 'Where it starts in the file, from 1.'}
  - {name: _arrived_at, description: When its batch arrived.}
  - {name: _intake, description: The number of the write to Bronze that took it in.}
  - {name: _place, description: '2, 3, … for further deliveries that start on the same line.'}
  - {name: _raw_text, description: The text of a line that could not be read as a record.}
  - {name: _content_id, description: A hash of the source file's bytes.}
  - {name: _decimal_mark, description: What the file shows of its decimal mark.}
  - {name: _date_order, description: What the file shows of its date order.}
  - {name: _native, description: The columns that held typed numbers in the source.}
  - {name: _batch_notes, description: 'On a batch''s first row: what the loader counted and detected, as JSON.'}
  - {name: _format, description: The version of the stored format.}
- name: bronze_scale_tickets_valid
  description: One row is a delivery of scale_tickets that passes every structural rule. Silver reads only these.
  config:
    meta: {owner: scale-house}
    docs: {show: false}
  columns:
  - {name: raw_row_id, description: The id of the delivery.}
  - {name: ticket_no, description: The number on the ticket.}
  - {name: vendor_id, description: Who brought the load.}
  - {name: material, description: What it was.}
  - {name: weighed_at, description: When the full truck was weighed.}
  - {name: gross_kg, description: The weight of the full truck.}
  - {name: tare_kg, description: The weight of the empty one.}
  - {name: business_day, description: 'The day that the record counts on, in the contract''s time zone.'}
  - {name: _batch_id, description: The batch that the delivery came in.}
  - {name: _source_file, description: The name of the file or relation that it came from.}
  - {name: _line, description: 'Where it starts in the file, from 1.'}
  - {name: _arrived_at, description: When its batch arrived.}
  - {name: _dq_valid, description: Whether it passes every structural rule.}
  - {name: _dq_failed_rules, description: 'Every rule that it fails, in the contract''s order.'}
  - {name: _dq_warnings, description: 'The warnings that it meets, and the rules that it was accepted in spite of.'}
  - {name: _outcome, description: 'accepted, quarantined or excluded.'}
  - {name: _reason, description: Why it was quarantined or excluded.}
  - {name: _related_raw_row_id, description: 'The delivery that it repeats, yields to or conflicts with.'}
  - {name: _decision, description: 'The standing decision on it, if any.'}
  - {name: _decided_by, description: Who decided.}
  - {name: _decided_note, description: Why.}
  - {name: _decided_at, description: When it was decided.}
  - {name: _decided_reason, description: The reasons that held it when it was decided.}
  - {name: _key_hash, description: 'A hash of the record''s identity, to find its other deliveries.'}
  - {name: _revision, description: The write that last changed this row.}
  - {name: _contends, description: Whether it takes part in the dedup of its key.}
  - {name: _deletes, description: Whether it meets delete_when.}
  - {name: _late, description: Whether its day was closed before its batch was seen.}
  - {name: _parents_hash, description: A hash of what its references and lookups gave.}
  - {name: _rerouted, description: Whether this row was changed after it was first written.}
  - {name: _row_hash, description: 'A hash of this row, which the gate recomputes.'}
- name: bronze_scale_tickets_quarantine
  description: One row is a delivery of scale_tickets that fails a structural rule.
  config:
    meta: {owner: scale-house}
    docs: {show: false}
  columns:
  - {name: raw_row_id, description: The id of the delivery.}
  - {name: ticket_no, description: The number on the ticket.}
  - {name: vendor_id, description: Who brought the load.}
  - {name: material, description: What it was.}
  - {name: weighed_at, description: When the full truck was weighed.}
  - {name: gross_kg, description: The weight of the full truck.}
  - {name: tare_kg, description: The weight of the empty one.}
  - {name: business_day, description: 'The day that the record counts on, in the contract''s time zone.'}
  - {name: _batch_id, description: The batch that the delivery came in.}
  - {name: _source_file, description: The name of the file or relation that it came from.}
  - {name: _line, description: 'Where it starts in the file, from 1.'}
  - {name: _arrived_at, description: When its batch arrived.}
  - {name: _dq_valid, description: Whether it passes every structural rule.}
  - {name: _dq_failed_rules, description: 'Every rule that it fails, in the contract''s order.'}
  - {name: _dq_warnings, description: 'The warnings that it meets, and the rules that it was accepted in spite of.'}
  - {name: _outcome, description: 'accepted, quarantined or excluded.'}
  - {name: _reason, description: Why it was quarantined or excluded.}
  - {name: _related_raw_row_id, description: 'The delivery that it repeats, yields to or conflicts with.'}
  - {name: _decision, description: 'The standing decision on it, if any.'}
  - {name: _decided_by, description: Who decided.}
  - {name: _decided_note, description: Why.}
  - {name: _decided_at, description: When it was decided.}
  - {name: _decided_reason, description: The reasons that held it when it was decided.}
  - {name: _key_hash, description: 'A hash of the record''s identity, to find its other deliveries.'}
  - {name: _revision, description: The write that last changed this row.}
  - {name: _contends, description: Whether it takes part in the dedup of its key.}
  - {name: _deletes, description: Whether it meets delete_when.}
  - {name: _late, description: Whether its day was closed before its batch was seen.}
  - {name: _parents_hash, description: A hash of what its references and lookups gave.}
  - {name: _rerouted, description: Whether this row was changed after it was first written.}
  - {name: _row_hash, description: 'A hash of this row, which the gate recomputes.'}
- name: silver_scale_tickets
  description: One row is an accepted record of scale_tickets.
  config:
    meta: {owner: scale-house}
  data_tests:
  - rowledger.values_unchanged:
      name: scale_tickets_values_unchanged
      arguments: {entity: scale_tickets, source: ref('stg_scale_tickets')}
  - rowledger.sound_inputs:
      name: scale_tickets_sound_inputs
      arguments: {entity: scale_tickets}
  columns:
  - {name: raw_row_id, description: The id of the delivery.}
  - {name: ticket_no, description: The number on the ticket.}
  - {name: vendor_id, description: Who brought the load.}
  - {name: material, description: What it was.}
  - {name: weighed_at, description: When the full truck was weighed.}
  - {name: gross_kg, description: The weight of the full truck.}
  - {name: tare_kg, description: The weight of the empty one.}
  - {name: business_day, description: 'The day that the record counts on, in the contract''s time zone.'}
- name: quarantine_scale_tickets
  description: One row is a delivery of scale_tickets that was set aside, with its values as they came.
  config:
    meta: {owner: scale-house}
  columns:
  - {name: raw_row_id, description: The id of the delivery.}
  - {name: ticket_no, description: 'ticket_no, as it came.'}
  - {name: vendor_id, description: 'vendor_id, as it came.'}
  - {name: material, description: 'material, as it came.'}
  - {name: weighed_at, description: 'weighed_at, as it came.'}
  - {name: gross_kg, description: 'gross_kg, as it came.'}
  - {name: tare_kg, description: 'tare_kg, as it came.'}
  - {name: business_day, description: 'The day that the record counts on, in the contract''s time zone.'}
  - {name: _reason, description: Why it was quarantined or excluded.}
  - {name: _related_raw_row_id, description: 'The delivery that it repeats, yields to or conflicts with.'}
  - {name: _batch_id, description: The batch that the delivery came in.}
  - {name: _source_file, description: The name of the file or relation that it came from.}
  - {name: _line, description: 'Where it starts in the file, from 1.'}
  - {name: _arrived_at, description: When its batch arrived.}
  - {name: _dq_failed_rules, description: 'Every rule that it fails, in the contract''s order.'}
  - {name: _raw_text, description: The text of a line that could not be read as a record.}
  - {name: _owner, description: Who is to fix it.}
  - {name: _due_at, description: By when.}
  - {name: _keep_until, description: The date on record until which it is to be kept. Nothing is deleted.}
  - {name: _status, description: 'open, waived, or replaced by a later delivery.'}
- name: excluded_scale_tickets
  description: One row is a delivery of scale_tickets that was skipped on purpose.
  config:
    meta: {owner: scale-house}
  columns:
  - {name: raw_row_id, description: The id of the delivery.}
  - {name: ticket_no, description: The number on the ticket.}
  - {name: vendor_id, description: Who brought the load.}
  - {name: material, description: What it was.}
  - {name: weighed_at, description: When the full truck was weighed.}
  - {name: gross_kg, description: The weight of the full truck.}
  - {name: tare_kg, description: The weight of the empty one.}
  - {name: business_day, description: 'The day that the record counts on, in the contract''s time zone.'}
  - {name: _reason, description: Why it was quarantined or excluded.}
  - {name: _related_raw_row_id, description: 'The delivery that it repeats, yields to or conflicts with.'}
  - {name: _batch_id, description: The batch that the delivery came in.}
  - {name: _source_file, description: The name of the file or relation that it came from.}
  - {name: _line, description: 'Where it starts in the file, from 1.'}
  - {name: _arrived_at, description: When its batch arrived.}
- name: ledger_scale_tickets
  description: 'One row is an attempt: one recorded outcome of a delivery of scale_tickets. Rows are only ever added.'
  config:
    meta: {owner: scale-house}
  data_tests:
  - rowledger.gate_conditions:
      name: scale_tickets_gate_conditions
      arguments:
        entity: scale_tickets
        reads: [ref('silver_scale_tickets'), ref('quarantine_scale_tickets'), ref('excluded_scale_tickets'), ref('ledger_scale_tickets'), ref('adjustments_scale_tickets')]
  columns:
  - {name: raw_row_id, description: The id of the delivery.}
  - {name: _attempt, description: '1, 2, … for each delivery.'}
  - {name: _outcome, description: 'accepted, quarantined or excluded.'}
  - {name: _reason, description: Why it was quarantined or excluded.}
  - {name: _related_raw_row_id, description: 'The delivery that it repeats, yields to or conflicts with.'}
  - {name: _previous_attempt, description: The attempt that this one follows.}
  - {name: _previous_outcome, description: The outcome of that attempt.}
  - {name: _previous_reason, description: The reason of that attempt.}
  - {name: _decision, description: 'The standing decision on it, if any.'}
  - {name: _decided_by, description: Who decided.}
  - {name: _decided_note, description: Why.}
  - {name: _decided_at, description: When it was decided.}
  - {name: _run_id, description: The build that wrote this row.}
  - {name: _recorded_at, description: When that build began.}
  - {name: _format, description: The version of the stored format.}
- name: adjustments_scale_tickets
  description: One row is a record of scale_tickets that changed after its close, and was booked in an open period.
  config:
    meta: {owner: scale-house}
  columns:
  - {name: raw_row_id, description: The id of the delivery.}
  - {name: ticket_no, description: The number on the ticket.}
  - {name: vendor_id_before, description: 'vendor_id, before the change.'}
  - {name: vendor_id_after, description: 'vendor_id, after the change.'}
  - {name: material_before, description: 'material, before the change.'}
  - {name: material_after, description: 'material, after the change.'}
  - {name: weighed_at_before, description: 'weighed_at, before the change.'}
  - {name: weighed_at_after, description: 'weighed_at, after the change.'}
  - {name: gross_kg_before, description: 'gross_kg, before the change.'}
  - {name: gross_kg_after, description: 'gross_kg, after the change.'}
  - {name: tare_kg_before, description: 'tare_kg, before the change.'}
  - {name: tare_kg_after, description: 'tare_kg, after the change.'}
  - {name: business_day_before, description: 'business_day, before the change.'}
  - {name: business_day_after, description: 'business_day, after the change.'}
  - {name: _change, description: 'added, changed or removed.'}
  - {name: _adjusts, description: The closed period that the record is of.}
  - {name: _booked_on, description: The day on which the difference is published.}
  - {name: _decided_by, description: Who booked it.}
  - {name: _decided_note, description: Why.}
  - {name: _seal, description: The digest of the adjustment's seal.}
- name: rowledger_contract_scale_tickets
  description: The contract of scale_tickets, compiled. It builds nothing.
  config:
    docs: {show: false}
- name: rowledger_checked_scale_tickets
  description: All that the verdict of scale_tickets is about is built.
  columns:
  - {name: entity, description: The name of the entity.}
  config:
    docs: {show: false}
