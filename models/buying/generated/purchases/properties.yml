# Written by rowledger sync: edit the contracts, not this file.
models:
- name: bronze_purchases
  description: One row is a delivery of purchases, as text, as it came. Nothing changes or removes it.
  data_tests:
  - rowledger.exactly_one_outcome:
      name: purchases_exactly_one_outcome
      arguments:
        entity: purchases
        outcomes: [ref('silver_purchases'), ref('quarantine_purchases'), ref('excluded_purchases')]
  - rowledger.row_count_balance:
      name: purchases_row_count_balance
      arguments:
        entity: purchases
        outcomes: [ref('silver_purchases'), ref('quarantine_purchases'), ref('excluded_purchases')]
  - rowledger.outcomes_follow_rules:
      name: purchases_outcomes_follow_rules
      arguments:
        entity: purchases
        reads: [ref('silver_purchases'), ref('quarantine_purchases'), ref('excluded_purchases')]
  columns:
  - {name: raw_row_id, description: The id of the delivery.}
  - {name: note_id, description: 'note_id, as it came.'}
  - {name: vendor_id, description: 'vendor_id, as it came.'}
  - {name: material, description: 'material, as it came.'}
  - {name: bought_on, description: 'bought_on, as it came.'}
  - {name: kg, description: 'kg, as it came.'}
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
- name: bronze_purchases_valid
  description: One row is a delivery of purchases that passes every structural rule. Silver reads only these.
  columns:
  - {name: raw_row_id, description: The id of the delivery.}
  - {name: note_id, description: The number of the delivery note.}
  - {name: vendor_id, description: Who sold it.}
  - {name: material, description: What was bought.}
  - {name: bought_on, description: The day that it came.}
  - {name: kg, description: Its net weight.}
  - {name: business_day, description: 'The day that the record counts on, in the contract''s time zone.'}
  - {name: cost, description: 'Derived: cast(round(kg * 0.001 * price.per_tonne, 2) as decimal(12,2))'}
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
- name: bronze_purchases_quarantine
  description: One row is a delivery of purchases that fails a structural rule.
  columns:
  - {name: raw_row_id, description: The id of the delivery.}
  - {name: note_id, description: The number of the delivery note.}
  - {name: vendor_id, description: Who sold it.}
  - {name: material, description: What was bought.}
  - {name: bought_on, description: The day that it came.}
  - {name: kg, description: Its net weight.}
  - {name: business_day, description: 'The day that the record counts on, in the contract''s time zone.'}
  - {name: cost, description: 'Derived: cast(round(kg * 0.001 * price.per_tonne, 2) as decimal(12,2))'}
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
- name: silver_purchases
  description: One row is an accepted record of purchases.
  data_tests:
  - rowledger.values_unchanged:
      name: purchases_values_unchanged
      arguments: {entity: purchases, source: ref('stg_purchases')}
  - rowledger.sound_inputs:
      name: purchases_sound_inputs
      arguments: {entity: purchases}
  columns:
  - {name: raw_row_id, description: The id of the delivery.}
  - {name: note_id, description: The number of the delivery note.}
  - {name: vendor_id, description: Who sold it.}
  - {name: material, description: What was bought.}
  - {name: bought_on, description: The day that it came.}
  - {name: kg, description: Its net weight.}
  - {name: business_day, description: 'The day that the record counts on, in the contract''s time zone.'}
  - {name: cost, description: 'Derived: cast(round(kg * 0.001 * price.per_tonne, 2) as decimal(12,2))'}
- name: quarantine_purchases
  description: One row is a delivery of purchases that was set aside, with its values as they came.
  columns:
  - {name: raw_row_id, description: The id of the delivery.}
  - {name: note_id, description: 'note_id, as it came.'}
  - {name: vendor_id, description: 'vendor_id, as it came.'}
  - {name: material, description: 'material, as it came.'}
  - {name: bought_on, description: 'bought_on, as it came.'}
  - {name: kg, description: 'kg, as it came.'}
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
- name: excluded_purchases
  description: One row is a delivery of purchases that was skipped on purpose.
  columns:
  - {name: raw_row_id, description: The id of the delivery.}
  - {name: note_id, description: The number of the delivery note.}
  - {name: vendor_id, description: Who sold it.}
  - {name: material, description: What was bought.}
  - {name: bought_on, description: The day that it came.}
  - {name: kg, description: Its net weight.}
  - {name: business_day, description: 'The day that the record counts on, in the contract''s time zone.'}
  - {name: cost, description: 'Derived: cast(round(kg * 0.001 * price.per_tonne, 2) as decimal(12,2))'}
  - {name: _reason, description: Why it was quarantined or excluded.}
  - {name: _related_raw_row_id, description: 'The delivery that it repeats, yields to or conflicts with.'}
  - {name: _batch_id, description: The batch that the delivery came in.}
  - {name: _source_file, description: The name of the file or relation that it came from.}
  - {name: _line, description: 'Where it starts in the file, from 1.'}
  - {name: _arrived_at, description: When its batch arrived.}
- name: ledger_purchases
  description: 'One row is an attempt: one recorded outcome of a delivery of purchases. Rows are only ever added.'
  data_tests:
  - rowledger.gate_conditions:
      name: purchases_gate_conditions
      arguments:
        entity: purchases
        reads: [ref('silver_purchases'), ref('quarantine_purchases'), ref('excluded_purchases'), ref('ledger_purchases'), ref('adjustments_purchases'), ref('gold_spend_by_vendor'), ref('silver_prices'), ref('quarantine_prices'), ref('excluded_prices'), ref('ledger_prices')]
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
- name: adjustments_purchases
  description: One row is a record of purchases that changed after its close, and was booked in an open period.
  columns:
  - {name: raw_row_id, description: The id of the delivery.}
  - {name: note_id, description: The number of the delivery note.}
  - {name: vendor_id_before, description: 'vendor_id, before the change.'}
  - {name: vendor_id_after, description: 'vendor_id, after the change.'}
  - {name: material_before, description: 'material, before the change.'}
  - {name: material_after, description: 'material, after the change.'}
  - {name: kg_before, description: 'kg, before the change.'}
  - {name: kg_after, description: 'kg, after the change.'}
  - {name: business_day_before, description: 'business_day, before the change.'}
  - {name: business_day_after, description: 'business_day, after the change.'}
  - {name: cost_before, description: 'cost, before the change.'}
  - {name: cost_after, description: 'cost, after the change.'}
  - {name: _change, description: 'added, changed or removed.'}
  - {name: _adjusts, description: The closed period that the record is of.}
  - {name: _booked_on, description: The day on which the difference is published.}
  - {name: _decided_by, description: Who booked it.}
  - {name: _decided_note, description: Why.}
  - {name: _seal, description: The digest of the adjustment's seal.}
- name: rowledger_contract_purchases
  description: The contract of purchases, compiled. It builds nothing.
  config:
    docs: {show: false}
- name: rowledger_checked_purchases
  description: All that the verdict of purchases is about is built.
  columns:
  - {name: entity, description: The name of the entity.}
  config:
    docs: {show: false}
- name: gold_spend_by_vendor
  description: One row is a line of spend_by_vendor by vendor_id.
  data_tests:
  - rowledger.grain_balance:
      name: spend_by_vendor_grain_balance
      arguments: {entity: purchases, report: spend_by_vendor, detail: ref('silver_purchases')}
  columns:
  - {name: vendor_id, description: Who sold it.}
  - {name: loads, description: count(*)}
  - {name: cost, description: sum(cost)}
- name: published_spend_by_vendor
  description: One row is a line of spend_by_vendor by vendor_id, as of the last PASS.
  columns:
  - {name: vendor_id, description: Who sold it.}
  - {name: loads, description: count(*)}
  - {name: cost, description: sum(cost)}
  - {name: _run_id, description: The build that wrote this row.}
  - {name: _period_status, description: 'closed if every calendar day that could feed the line is, else open.'}
snapshots:
- name: snapshot_spend_by_vendor
  description: 'One row is a version of a line of spend_by_vendor by vendor_id: what was published, and when.'
  columns:
  - {name: vendor_id, description: Who sold it.}
  - {name: loads, description: count(*)}
  - {name: cost, description: sum(cost)}
  - {name: _run_id, description: The build that wrote this row.}
  - {name: _period_status, description: 'closed if every calendar day that could feed the line is, else open.'}
  - {name: _line_id, description: A digest of the line's grain.}
  - {name: _figures, description: A digest of the line's measures and period status.}
  - {name: dbt_scd_id, description: The id of this version.}
  - {name: dbt_updated_at, description: When this version was taken.}
  - {name: dbt_valid_from, description: When this version was first published.}
  - {name: dbt_valid_to, description: When it was replaced; NULL while it stands.}
exposures:
- name: spend_by_vendor
  type: dashboard
  description: The published report spend_by_vendor.
  owner: {name: unassigned}
  depends_on: [ref('published_spend_by_vendor')]
