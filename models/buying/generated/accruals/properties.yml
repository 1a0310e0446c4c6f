# Written by rowledger sync: edit the contracts, not this file.
models:
- name: bronze_accruals
  description: One row is a delivery of accruals, as text, as it came. Nothing changes or removes it.
  data_tests:
  - rowledger.exactly_one_outcome:
      name: accruals_exactly_one_outcome
      arguments:
        entity: accruals
        outcomes: [ref('silver_accruals'), ref('quarantine_accruals'), ref('excluded_accruals')]
  - rowledger.row_count_balance:
      name: accruals_row_count_balance
      arguments:
        entity: accruals
        outcomes: [ref('silver_accruals'), ref('quarantine_accruals'), ref('excluded_accruals')]
  - rowledger.outcomes_follow_rules:
      name: accruals_outcomes_follow_rules
      arguments:
        entity: accruals
        reads: [ref('silver_accruals'), ref('quarantine_accruals'), ref('excluded_accruals')]
  columns:
  - {name: raw_row_id, description: The id of the delivery.}
  - {name: kind, description: 'kind, as it came.'}
  - {name: document_id, description: 'document_id, as it came.'}
  - {name: booked_on, description: 'booked_on, as it came.'}
  - {name: amount, description: 'amount, as it came.'}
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
  - {name: _line_kind, description: 'Set on a line that is no record, or that may be incomplete, such as total_line or short_line.'}
- name: bronze_accruals_valid
  description: One row is a delivery of accruals that passes every structural rule. Silver reads only these.
  columns:
  - {name: raw_row_id, description: The id of the delivery.}
  - {name: kind, description: load or invoice.}
  - {name: document_id, description: The number of the delivery note or of the invoice.}
  - {name: booked_on, description: The day that it counts on.}
  - {name: amount, description: What it adds to the goods that are not invoiced.}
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
  - {name: _replaced, description: 'Whether it is quarantined, and a later delivery has overtaken it.'}
  - {name: _may_change, description: 'Whether a later extract can change it: a standing version, or quarantined and not replaced.'}
  - {name: _is_version, description: Whether it began a version of its key.}
  - {name: _is_first, description: Whether it stands for its key in its extract.}
  - {name: _ended_by, description: The extract that changed or removed this version.}
  - {name: _ended_at, description: When that extract arrived.}
  - {name: _open_since, description: When the first of its key's unbroken run of quarantined deliveries arrived.}
  config:
    docs: {show: false}
- name: bronze_accruals_quarantine
  description: One row is a delivery of accruals that fails a structural rule.
  columns:
  - {name: raw_row_id, description: The id of the delivery.}
  - {name: kind, description: load or invoice.}
  - {name: document_id, description: The number of the delivery note or of the invoice.}
  - {name: booked_on, description: The day that it counts on.}
  - {name: amount, description: What it adds to the goods that are not invoiced.}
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
  - {name: _replaced, description: 'Whether it is quarantined, and a later delivery has overtaken it.'}
  - {name: _may_change, description: 'Whether a later extract can change it: a standing version, or quarantined and not replaced.'}
  - {name: _is_version, description: Whether it began a version of its key.}
  - {name: _is_first, description: Whether it stands for its key in its extract.}
  - {name: _ended_by, description: The extract that changed or removed this version.}
  - {name: _ended_at, description: When that extract arrived.}
  - {name: _open_since, description: When the first of its key's unbroken run of quarantined deliveries arrived.}
  config:
    docs: {show: false}
- name: silver_accruals
  description: One row is an accepted record of accruals.
  data_tests:
  - rowledger.values_unchanged:
      name: accruals_values_unchanged
      arguments: {entity: accruals, source: ref('stg_accruals')}
  - rowledger.sound_inputs:
      name: accruals_sound_inputs
      arguments: {entity: accruals}
  columns:
  - {name: raw_row_id, description: The id of the delivery.}
  - {name: kind, description: load or invoice.}
  - {name: document_id, description: The number of the delivery note or of the invoice.}
  - {name: booked_on, description: The day that it counts on.}
  - {name: amount, description: What it adds to the goods that are not invoiced.}
  - {name: business_day, description: 'The day that the record counts on, in the contract''s time zone.'}
- name: quarantine_accruals
  description: One row is a delivery of accruals that was set aside, with its values as they came.
  columns:
  - {name: raw_row_id, description: The id of the delivery.}
  - {name: kind, description: 'kind, as it came.'}
  - {name: document_id, description: 'document_id, as it came.'}
  - {name: booked_on, description: 'booked_on, as it came.'}
  - {name: amount, description: 'amount, as it came.'}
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
- name: excluded_accruals
  description: One row is a delivery of accruals that was skipped on purpose.
  columns:
  - {name: raw_row_id, description: The id of the delivery.}
  - {name: kind, description: load or invoice.}
  - {name: document_id, description: The number of the delivery note or of the invoice.}
  - {name: booked_on, description: The day that it counts on.}
  - {name: amount, description: What it adds to the goods that are not invoiced.}
  - {name: business_day, description: 'The day that the record counts on, in the contract''s time zone.'}
  - {name: _reason, description: Why it was quarantined or excluded.}
  - {name: _related_raw_row_id, description: 'The delivery that it repeats, yields to or conflicts with.'}
  - {name: _batch_id, description: The batch that the delivery came in.}
  - {name: _source_file, description: The name of the file or relation that it came from.}
  - {name: _line, description: 'Where it starts in the file, from 1.'}
  - {name: _arrived_at, description: When its batch arrived.}
- name: ledger_accruals
  description: 'One row is an attempt: one recorded outcome of a delivery of accruals. Rows are only ever added.'
  data_tests:
  - rowledger.gate_conditions:
      name: accruals_gate_conditions
      arguments:
        entity: accruals
        reads: [ref('silver_accruals'), ref('quarantine_accruals'), ref('excluded_accruals'), ref('ledger_accruals'), ref('history_accruals'), ref('adjustments_accruals'), ref('gold_not_invoiced')]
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
- name: history_accruals
  description: One row is a version of a key of accruals, with the time in which it stood.
  columns:
  - {name: raw_row_id, description: The id of the delivery.}
  - {name: kind, description: load or invoice.}
  - {name: document_id, description: The number of the delivery note or of the invoice.}
  - {name: booked_on, description: The day that it counts on.}
  - {name: amount, description: What it adds to the goods that are not invoiced.}
  - {name: business_day, description: 'The day that the record counts on, in the contract''s time zone.'}
  - {name: _valid_from, description: 'When this version began: its sequence, or its arrival.'}
  - {name: _valid_to, description: 'When it was changed, deleted or removed; NULL while it stands.'}
- name: adjustments_accruals
  description: One row is a record of accruals that changed after its close, and was booked in an open period.
  columns:
  - {name: raw_row_id, description: The id of the delivery.}
  - {name: kind, description: load or invoice.}
  - {name: document_id, description: The number of the delivery note or of the invoice.}
  - {name: amount_before, description: 'amount, before the change.'}
  - {name: amount_after, description: 'amount, after the change.'}
  - {name: business_day_before, description: 'business_day, before the change.'}
  - {name: business_day_after, description: 'business_day, after the change.'}
  - {name: _change, description: 'added, changed or removed.'}
  - {name: _adjusts, description: The closed period that the record is of.}
  - {name: _booked_on, description: The day on which the difference is published.}
  - {name: _decided_by, description: Who booked it.}
  - {name: _decided_note, description: Why.}
  - {name: _seal, description: The digest of the adjustment's seal.}
- name: rowledger_contract_accruals
  description: The contract of accruals, compiled. It builds nothing.
  config:
    docs: {show: false}
- name: rowledger_checked_accruals
  description: All that the verdict of accruals is about is built.
  columns:
  - {name: entity, description: The name of the entity.}
  config:
    docs: {show: false}
- name: gold_not_invoiced
  description: One row is a line of not_invoiced by business_day. What each day adds to the goods that are received and not invoiced.
  data_tests:
  - rowledger.grain_balance:
      name: not_invoiced_grain_balance
      arguments: {entity: accruals, report: not_invoiced, detail: ref('silver_accruals')}
  columns:
  - {name: business_day, description: 'The day that the record counts on, in the contract''s time zone.'}
  - {name: amount, description: sum(amount)}
- name: published_not_invoiced
  description: One row is a line of not_invoiced by business_day, as of the last PASS. What each day adds to the goods that are received and not invoiced.
  columns:
  - {name: business_day, description: 'The day that the record counts on, in the contract''s time zone.'}
  - {name: amount, description: sum(amount)}
  - {name: _run_id, description: The build that wrote this row.}
  - {name: _period_status, description: 'closed if every calendar day that could feed the line is, else open.'}
snapshots:
- name: snapshot_not_invoiced
  description: 'One row is a version of a line of not_invoiced by business_day: what was published, and when.'
  columns:
  - {name: business_day, description: 'The day that the record counts on, in the contract''s time zone.'}
  - {name: amount, description: sum(amount)}
  - {name: _run_id, description: The build that wrote this row.}
  - {name: _period_status, description: 'closed if every calendar day that could feed the line is, else open.'}
  - {name: _line_id, description: A digest of the line's grain.}
  - {name: _figures, description: A digest of the line's measures and period status.}
  - {name: dbt_scd_id, description: The id of this version.}
  - {name: dbt_updated_at, description: When this version was taken.}
  - {name: dbt_valid_from, description: When this version was first published.}
  - {name: dbt_valid_to, description: When it was replaced; NULL while it stands.}
exposures:
- name: not_invoiced
  type: dashboard
  description: What each day adds to the goods that are received and not invoiced.
  owner: {name: unassigned}
  depends_on: [ref('published_not_invoiced')]
