# Written by rowledger sync: edit the contracts, not this file.
models:
- name: bronze_receipts
  description: One row is a delivery of receipts, as text, as it came. Nothing changes or removes it.
  config:
    meta: {owner: scale-house}
  data_tests:
  - rowledger.exactly_one_outcome:
      name: receipts_exactly_one_outcome
      arguments:
        entity: receipts
        outcomes: [ref('silver_receipts'), ref('quarantine_receipts'), ref('excluded_receipts')]
  - rowledger.row_count_balance:
      name: receipts_row_count_balance
      arguments:
        entity: receipts
        outcomes: [ref('silver_receipts'), ref('quarantine_receipts'), ref('excluded_receipts')]
  - rowledger.outcomes_follow_rules:
      name: receipts_outcomes_follow_rules
      arguments:
        entity: receipts
        reads: [ref('silver_receipts'), ref('quarantine_receipts'), ref('excluded_receipts')]
  columns:
  - {name: raw_row_id, description: The id of the delivery.}
  - {name: plant_id, description: 'plant_id, as it came.'}
  - {name: receipt_id, description: 'receipt_id, as it came.'}
  - {name: received_at, description: 'received_at, as it came.'}
  - {name: net_weight_kg, description: 'net_weight_kg, as it came.'}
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
- name: bronze_receipts_valid
  description: One row is a delivery of receipts that passes every structural rule. Silver reads only these.
  config:
    meta: {owner: scale-house}
    docs: {show: false}
  columns:
  - {name: raw_row_id, description: The id of the delivery.}
  - {name: plant_id, description: 'plant_id, read as text.'}
  - {name: receipt_id, description: 'receipt_id, read as text.'}
  - {name: received_at, description: 'received_at, read as timestamp.'}
  - {name: net_weight_kg, description: 'net_weight_kg, read as integer.'}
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
- name: bronze_receipts_quarantine
  description: One row is a delivery of receipts that fails a structural rule.
  config:
    meta: {owner: scale-house}
    docs: {show: false}
  columns:
  - {name: raw_row_id, description: The id of the delivery.}
  - {name: plant_id, description: 'plant_id, read as text.'}
  - {name: receipt_id, description: 'receipt_id, read as text.'}
  - {name: received_at, description: 'received_at, read as timestamp.'}
  - {name: net_weight_kg, description: 'net_weight_kg, read as integer.'}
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
- name: silver_receipts
  description: One row is an accepted record of receipts.
  config:
    meta: {owner: scale-house}
  data_tests:
  - rowledger.values_unchanged:
      name: receipts_values_unchanged
      arguments: {entity: receipts, source: ref('stg_receipts')}
  - rowledger.sound_inputs:
      name: receipts_sound_inputs
      arguments: {entity: receipts}
  columns:
  - {name: raw_row_id, description: The id of the delivery.}
  - {name: plant_id, description: 'plant_id, read as text.'}
  - {name: receipt_id, description: 'receipt_id, read as text.'}
  - {name: received_at, description: 'received_at, read as timestamp.'}
  - {name: net_weight_kg, description: 'net_weight_kg, read as integer.'}
  - {name: business_day, description: 'The day that the record counts on, in the contract''s time zone.'}
- name: quarantine_receipts
  description: One row is a delivery of receipts that was set aside, with its values as they came.
  config:
    meta: {owner: scale-house}
  columns:
  - {name: raw_row_id, description: The id of the delivery.}
  - {name: plant_id, description: 'plant_id, as it came.'}
  - {name: receipt_id, description: 'receipt_id, as it came.'}
  - {name: received_at, description: 'received_at, as it came.'}
  - {name: net_weight_kg, description: 'net_weight_kg, as it came.'}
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
- name: excluded_receipts
  description: One row is a delivery of receipts that was skipped on purpose.
  config:
    meta: {owner: scale-house}
  columns:
  - {name: raw_row_id, description: The id of the delivery.}
  - {name: plant_id, description: 'plant_id, read as text.'}
  - {name: receipt_id, description: 'receipt_id, read as text.'}
  - {name: received_at, description: 'received_at, read as timestamp.'}
  - {name: net_weight_kg, description: 'net_weight_kg, read as integer.'}
  - {name: business_day, description: 'The day that the record counts on, in the contract''s time zone.'}
  - {name: _reason, description: Why it was quarantined or excluded.}
  - {name: _related_raw_row_id, description: 'The delivery that it repeats, yields to or conflicts with.'}
  - {name: _batch_id, description: The batch that the delivery came in.}
  - {name: _source_file, description: The name of the file or relation that it came from.}
  - {name: _line, description: 'Where it starts in the file, from 1.'}
  - {name: _arrived_at, description: When its batch arrived.}
- name: ledger_receipts
  description: 'One row is an attempt: one recorded outcome of a delivery of receipts. Rows are only ever added.'
  config:
    meta: {owner: scale-house}
  data_tests:
  - rowledger.gate_conditions:
      name: receipts_gate_conditions
      arguments:
        entity: receipts
        reads: [ref('silver_receipts'), ref('quarantine_receipts'), ref('excluded_receipts'), ref('ledger_receipts'), ref('adjustments_receipts'), ref('gold_daily_receipts')]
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
- name: adjustments_receipts
  description: One row is a record of receipts that changed after its close, and was booked in an open period.
  config:
    meta: {owner: scale-house}
  columns:
  - {name: raw_row_id, description: The id of the delivery.}
  - {name: plant_id, description: 'plant_id, read as text.'}
  - {name: receipt_id, description: 'receipt_id, read as text.'}
  - {name: net_weight_kg_before, description: 'net_weight_kg, before the change.'}
  - {name: net_weight_kg_after, description: 'net_weight_kg, after the change.'}
  - {name: business_day_before, description: 'business_day, before the change.'}
  - {name: business_day_after, description: 'business_day, after the change.'}
  - {name: _change, description: 'added, changed or removed.'}
  - {name: _adjusts, description: The closed period that the record is of.}
  - {name: _booked_on, description: The day on which the difference is published.}
  - {name: _decided_by, description: Who booked it.}
  - {name: _decided_note, description: Why.}
  - {name: _seal, description: The digest of the adjustment's seal.}
- name: rowledger_contract_receipts
  description: The contract of receipts, compiled. It builds nothing.
  config:
    docs: {show: false}
- name: rowledger_checked_receipts
  description: All that the verdict of receipts is about is built.
  columns:
  - {name: entity, description: The name of the entity.}
  config:
    docs: {show: false}
- name: gold_daily_receipts
  description: One row is a line of daily_receipts by plant_id, business_day.
  config:
    meta: {owner: scale-house}
  data_tests:
  - rowledger.grain_balance:
      name: daily_receipts_grain_balance
      arguments: {entity: receipts, report: daily_receipts, detail: ref('silver_receipts')}
  columns:
  - {name: plant_id, description: 'plant_id, read as text.'}
  - {name: business_day, description: 'The day that the record counts on, in the contract''s time zone.'}
  - {name: receipt_count, description: count(*)}
  - {name: accepted_weight_kg, description: sum(net_weight_kg)}
- name: published_daily_receipts
  description: One row is a line of daily_receipts by plant_id, business_day, as of the last PASS.
  config:
    meta: {owner: scale-house}
  columns:
  - {name: plant_id, description: 'plant_id, read as text.'}
  - {name: business_day, description: 'The day that the record counts on, in the contract''s time zone.'}
  - {name: receipt_count, description: count(*)}
  - {name: accepted_weight_kg, description: sum(net_weight_kg)}
  - {name: _run_id, description: The build that wrote this row.}
  - {name: _period_status, description: 'closed if every calendar day that could feed the line is, else open.'}
snapshots:
- name: snapshot_daily_receipts
  description: 'One row is a version of a line of daily_receipts by plant_id, business_day: what was published, and when.'
  config:
    meta: {owner: scale-house}
  columns:
  - {name: plant_id, description: 'plant_id, read as text.'}
  - {name: business_day, description: 'The day that the record counts on, in the contract''s time zone.'}
  - {name: receipt_count, description: count(*)}
  - {name: accepted_weight_kg, description: sum(net_weight_kg)}
  - {name: _run_id, description: The build that wrote this row.}
  - {name: _period_status, description: 'closed if every calendar day that could feed the line is, else open.'}
  - {name: _line_id, description: A digest of the line's grain.}
  - {name: _figures, description: A digest of the line's measures and period status.}
  - {name: dbt_scd_id, description: The id of this version.}
  - {name: dbt_updated_at, description: When this version was taken.}
  - {name: dbt_valid_from, description: When this version was first published.}
  - {name: dbt_valid_to, description: When it was replaced; NULL while it stands.}
exposures:
- name: daily_receipts
  type: dashboard
  description: The published report daily_receipts.
  owner: {name: scale-house}
  depends_on: [ref('published_daily_receipts')]
