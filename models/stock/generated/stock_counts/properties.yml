# Written by rowledger sync: edit the contracts, not this file.
models:
- name: bronze_stock_counts
  description: One row is a delivery of stock_counts, as text, as it came. Nothing changes or removes it.
  data_tests:
  - rowledger.exactly_one_outcome:
      name: stock_counts_exactly_one_outcome
      arguments:
        entity: stock_counts
        outcomes: [ref('silver_stock_counts'), ref('quarantine_stock_counts'), ref('excluded_stock_counts')]
  - rowledger.row_count_balance:
      name: stock_counts_row_count_balance
      arguments:
        entity: stock_counts
        outcomes: [ref('silver_stock_counts'), ref('quarantine_stock_counts'), ref('excluded_stock_counts')]
  - rowledger.outcomes_follow_rules:
      name: stock_counts_outcomes_follow_rules
      arguments:
        entity: stock_counts
        reads: [ref('silver_stock_counts'), ref('quarantine_stock_counts'), ref('excluded_stock_counts')]
  columns:
  - {name: raw_row_id, description: The id of the delivery.}
  - {name: sheet, description: 'sheet, as it came.'}
  - {name: material, description: 'material, as it came.'}
  - {name: counted_on, description: 'counted_on, as it came.'}
  - {name: counted_kg, description: 'counted_kg, as it came.'}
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
- name: bronze_stock_counts_valid
  description: One row is a delivery of stock_counts that passes every structural rule. Silver reads only these.
  columns:
  - {name: raw_row_id, description: The id of the delivery.}
  - {name: sheet, description: The number of the count sheet.}
  - {name: material, description: Which pile.}
  - {name: counted_on, description: The day at whose end it was measured.}
  - {name: counted_kg, description: What lay there.}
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
  config:
    docs: {show: false}
- name: bronze_stock_counts_quarantine
  description: One row is a delivery of stock_counts that fails a structural rule.
  columns:
  - {name: raw_row_id, description: The id of the delivery.}
  - {name: sheet, description: The number of the count sheet.}
  - {name: material, description: Which pile.}
  - {name: counted_on, description: The day at whose end it was measured.}
  - {name: counted_kg, description: What lay there.}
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
  config:
    docs: {show: false}
- name: silver_stock_counts
  description: One row is an accepted record of stock_counts.
  data_tests:
  - rowledger.values_unchanged:
      name: stock_counts_values_unchanged
      arguments: {entity: stock_counts, source: ref('stg_stock_counts')}
  - rowledger.sound_inputs:
      name: stock_counts_sound_inputs
      arguments: {entity: stock_counts}
  columns:
  - {name: raw_row_id, description: The id of the delivery.}
  - {name: sheet, description: The number of the count sheet.}
  - {name: material, description: Which pile.}
  - {name: counted_on, description: The day at whose end it was measured.}
  - {name: counted_kg, description: What lay there.}
  - {name: business_day, description: 'The day that the record counts on, in the contract''s time zone.'}
- name: quarantine_stock_counts
  description: One row is a delivery of stock_counts that was set aside, with its values as they came.
  columns:
  - {name: raw_row_id, description: The id of the delivery.}
  - {name: sheet, description: 'sheet, as it came.'}
  - {name: material, description: 'material, as it came.'}
  - {name: counted_on, description: 'counted_on, as it came.'}
  - {name: counted_kg, description: 'counted_kg, as it came.'}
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
- name: excluded_stock_counts
  description: One row is a delivery of stock_counts that was skipped on purpose.
  columns:
  - {name: raw_row_id, description: The id of the delivery.}
  - {name: sheet, description: The number of the count sheet.}
  - {name: material, description: Which pile.}
  - {name: counted_on, description: The day at whose end it was measured.}
  - {name: counted_kg, description: What lay there.}
  - {name: business_day, description: 'The day that the record counts on, in the contract''s time zone.'}
  - {name: _reason, description: Why it was quarantined or excluded.}
  - {name: _related_raw_row_id, description: 'The delivery that it repeats, yields to or conflicts with.'}
  - {name: _batch_id, description: The batch that the delivery came in.}
  - {name: _source_file, description: The name of the file or relation that it came from.}
  - {name: _line, description: 'Where it starts in the file, from 1.'}
  - {name: _arrived_at, description: When its batch arrived.}
- name: ledger_stock_counts
  description: 'One row is an attempt: one recorded outcome of a delivery of stock_counts. Rows are only ever added.'
  data_tests:
  - rowledger.gate_conditions:
      name: stock_counts_gate_conditions
      arguments:
        entity: stock_counts
        reads: [ref('silver_stock_counts'), ref('quarantine_stock_counts'), ref('excluded_stock_counts'), ref('ledger_stock_counts'), ref('adjustments_stock_counts')]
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
- name: adjustments_stock_counts
  description: One row is a record of stock_counts that changed after its close, and was booked in an open period.
  columns:
  - {name: raw_row_id, description: The id of the delivery.}
  - {name: material, description: Which pile.}
  - {name: counted_on, description: The day at whose end it was measured.}
  - {name: counted_kg_before, description: 'counted_kg, before the change.'}
  - {name: counted_kg_after, description: 'counted_kg, after the change.'}
  - {name: business_day_before, description: 'business_day, before the change.'}
  - {name: business_day_after, description: 'business_day, after the change.'}
  - {name: _change, description: 'added, changed or removed.'}
  - {name: _adjusts, description: The closed period that the record is of.}
  - {name: _booked_on, description: The day on which the difference is published.}
  - {name: _decided_by, description: Who booked it.}
  - {name: _decided_note, description: Why.}
  - {name: _seal, description: The digest of the adjustment's seal.}
- name: rowledger_contract_stock_counts
  description: The contract of stock_counts, compiled. It builds nothing.
  config:
    docs: {show: false}
- name: rowledger_checked_stock_counts
  description: All that the verdict of stock_counts is about is built.
  columns:
  - {name: entity, description: The name of the entity.}
  config:
    docs: {show: false}
