# Written by rowledger sync: edit the contracts, not this file.
models:
- name: bronze_erp_receipts
  description: One row is a delivery of erp_receipts, as text, as it came. Nothing changes or removes it.
  data_tests:
  - rowledger.exactly_one_outcome:
      name: erp_receipts_exactly_one_outcome
      arguments:
        entity: erp_receipts
        outcomes: [ref('silver_erp_receipts'), ref('quarantine_erp_receipts'), ref('excluded_erp_receipts')]
  - rowledger.row_count_balance:
      name: erp_receipts_row_count_balance
      arguments:
        entity: erp_receipts
        outcomes: [ref('silver_erp_receipts'), ref('quarantine_erp_receipts'), ref('excluded_erp_receipts')]
  - rowledger.outcomes_follow_rules:
      name: erp_receipts_outcomes_follow_rules
      arguments:
        entity: erp_receipts
        reads: [ref('silver_erp_receipts'), ref('quarantine_erp_receipts'), ref('excluded_erp_receipts')]
  columns:
  - {name: raw_row_id, description: The id of the delivery.}
  - {name: entry_number, description: 'entry_number, as it came.'}
  - {name: entry_type, description: 'entry_type, as it came.'}
  - {name: posting_date, description: 'posting_date, as it came.'}
  - {name: source_number, description: 'source_number, as it came.'}
  - {name: document_number, description: 'document_number, as it came.'}
  - {name: item_number, description: 'item_number, as it came.'}
  - {name: description, description: 'description, as it came.'}
  - {name: quantity, description: 'quantity, as it came.'}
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
- name: bronze_erp_receipts_valid
  description: One row is a delivery of erp_receipts that passes every structural rule. Silver reads only these.
  columns:
  - {name: raw_row_id, description: The id of the delivery.}
  - {name: entry_number, description: The number of the item ledger entry.}
  - {name: entry_type, description: Purchase for a receipt.}
  - {name: posting_date, description: The day that it was posted for.}
  - {name: source_number, description: The vendor.}
  - {name: document_number, description: The posted receipt.}
  - {name: item_number, description: The material.}
  - {name: description, description: What the clerk typed.}
  - {name: quantity, description: The weight in kg.}
  - {name: business_day, description: 'The day that the record counts on, in the contract''s time zone.'}
  - {name: ticket_no, description: 'Derived: case when description like ''Ticket %'' then substr(description, 8) end'}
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
- name: bronze_erp_receipts_quarantine
  description: One row is a delivery of erp_receipts that fails a structural rule.
  columns:
  - {name: raw_row_id, description: The id of the delivery.}
  - {name: entry_number, description: The number of the item ledger entry.}
  - {name: entry_type, description: Purchase for a receipt.}
  - {name: posting_date, description: The day that it was posted for.}
  - {name: source_number, description: The vendor.}
  - {name: document_number, description: The posted receipt.}
  - {name: item_number, description: The material.}
  - {name: description, description: What the clerk typed.}
  - {name: quantity, description: The weight in kg.}
  - {name: business_day, description: 'The day that the record counts on, in the contract''s time zone.'}
  - {name: ticket_no, description: 'Derived: case when description like ''Ticket %'' then substr(description, 8) end'}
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
- name: silver_erp_receipts
  description: One row is an accepted record of erp_receipts.
  data_tests:
  - rowledger.values_unchanged:
      name: erp_receipts_values_unchanged
      arguments: {entity: erp_receipts, source: ref('stg_erp_receipts')}
  - rowledger.sound_inputs:
      name: erp_receipts_sound_inputs
      arguments: {entity: erp_receipts}
  columns:
  - {name: raw_row_id, description: The id of the delivery.}
  - {name: entry_number, description: The number of the item ledger entry.}
  - {name: entry_type, description: Purchase for a receipt.}
  - {name: posting_date, description: The day that it was posted for.}
  - {name: source_number, description: The vendor.}
  - {name: document_number, description: The posted receipt.}
  - {name: item_number, description: The material.}
  - {name: description, description: What the clerk typed.}
  - {name: quantity, description: The weight in kg.}
  - {name: business_day, description: 'The day that the record counts on, in the contract''s time zone.'}
  - {name: ticket_no, description: 'Derived: case when description like ''Ticket %'' then substr(description, 8) end'}
- name: quarantine_erp_receipts
  description: One row is a delivery of erp_receipts that was set aside, with its values as they came.
  columns:
  - {name: raw_row_id, description: The id of the delivery.}
  - {name: entry_number, description: 'entry_number, as it came.'}
  - {name: entry_type, description: 'entry_type, as it came.'}
  - {name: posting_date, description: 'posting_date, as it came.'}
  - {name: source_number, description: 'source_number, as it came.'}
  - {name: document_number, description: 'document_number, as it came.'}
  - {name: item_number, description: 'item_number, as it came.'}
  - {name: description, description: 'description, as it came.'}
  - {name: quantity, description: 'quantity, as it came.'}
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
- name: excluded_erp_receipts
  description: One row is a delivery of erp_receipts that was skipped on purpose.
  columns:
  - {name: raw_row_id, description: The id of the delivery.}
  - {name: entry_number, description: The number of the item ledger entry.}
  - {name: entry_type, description: Purchase for a receipt.}
  - {name: posting_date, description: The day that it was posted for.}
  - {name: source_number, description: The vendor.}
  - {name: document_number, description: The posted receipt.}
  - {name: item_number, description: The material.}
  - {name: description, description: What the clerk typed.}
  - {name: quantity, description: The weight in kg.}
  - {name: business_day, description: 'The day that the record counts on, in the contract''s time zone.'}
  - {name: ticket_no, description: 'Derived: case when description like ''Ticket %'' then substr(description, 8) end'}
  - {name: _reason, description: Why it was quarantined or excluded.}
  - {name: _related_raw_row_id, description: 'The delivery that it repeats, yields to or conflicts with.'}
  - {name: _batch_id, description: The batch that the delivery came in.}
  - {name: _source_file, description: The name of the file or relation that it came from.}
  - {name: _line, description: 'Where it starts in the file, from 1.'}
  - {name: _arrived_at, description: When its batch arrived.}
- name: ledger_erp_receipts
  description: 'One row is an attempt: one recorded outcome of a delivery of erp_receipts. Rows are only ever added.'
  data_tests:
  - rowledger.gate_conditions:
      name: erp_receipts_gate_conditions
      arguments:
        entity: erp_receipts
        reads: [ref('silver_erp_receipts'), ref('quarantine_erp_receipts'), ref('excluded_erp_receipts'), ref('ledger_erp_receipts'), ref('adjustments_erp_receipts')]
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
- name: adjustments_erp_receipts
  description: One row is a record of erp_receipts that changed after its close, and was booked in an open period.
  columns:
  - {name: raw_row_id, description: The id of the delivery.}
  - {name: entry_number, description: The number of the item ledger entry.}
  - {name: posting_date_before, description: 'posting_date, before the change.'}
  - {name: posting_date_after, description: 'posting_date, after the change.'}
  - {name: source_number_before, description: 'source_number, before the change.'}
  - {name: source_number_after, description: 'source_number, after the change.'}
  - {name: item_number_before, description: 'item_number, before the change.'}
  - {name: item_number_after, description: 'item_number, after the change.'}
  - {name: description_before, description: 'description, before the change.'}
  - {name: description_after, description: 'description, after the change.'}
  - {name: quantity_before, description: 'quantity, before the change.'}
  - {name: quantity_after, description: 'quantity, after the change.'}
  - {name: business_day_before, description: 'business_day, before the change.'}
  - {name: business_day_after, description: 'business_day, after the change.'}
  - {name: ticket_no_before, description: 'ticket_no, before the change.'}
  - {name: ticket_no_after, description: 'ticket_no, after the change.'}
  - {name: _change, description: 'added, changed or removed.'}
  - {name: _adjusts, description: The closed period that the record is of.}
  - {name: _booked_on, description: The day on which the difference is published.}
  - {name: _decided_by, description: Who booked it.}
  - {name: _decided_note, description: Why.}
  - {name: _seal, description: The digest of the adjustment's seal.}
- name: rowledger_contract_erp_receipts
  description: The contract of erp_receipts, compiled. It builds nothing.
  config:
    docs: {show: false}
- name: rowledger_checked_erp_receipts
  description: All that the verdict of erp_receipts is about is built.
  columns:
  - {name: entity, description: The name of the entity.}
  config:
    docs: {show: false}
- name: match_received_weights
  description: One row is an accepted record of erp_receipts or of scale_tickets, with its one status.
  data_tests:
  - rowledger.match_balance:
      name: received_weights_match_balance
      arguments: {entity: erp_receipts, match: received_weights}
  columns:
  - {name: _side, description: 'own for the entity whose contract has the match, and theirs for the other.'}
  - {name: raw_row_id, description: The record's delivery.}
  - {name: business_day, description: 'The day that the record counts on, if its entity has one.'}
  - {name: _amount, description: 'Its amount, as an exact decimal.'}
  - {name: _status, description: 'agreed, within_tolerance or differs if it is paired; else ambiguous, counterpart_held or unmatched.'}
  - {name: _pass, description: 'The pass that paired it, or manual.'}
  - {name: _match_id, description: 'What the records of a pair share: the first id on its own side.'}
  - {name: _difference, description: 'Of its pair: the own amounts less theirs, where no amount counts as 0.'}
  - {name: _decision, description: 'pair or unpair if a person overruled the passes, and keep if a close holds its pair.'}
  - {name: _settled, description: 'Of an open item: waived, or carried forward by a close.'}
- name: published_received_weights
  description: One row is a business day, a side and a status of match_received_weights, as of the last PASS.
  columns:
  - {name: business_day, description: 'The day that the record counts on, if its entity has one.'}
  - {name: _side, description: 'own for the entity whose contract has the match, and theirs for the other.'}
  - {name: _status, description: 'agreed, within_tolerance or differs if it is paired; else ambiguous, counterpart_held or unmatched.'}
  - {name: records, description: How many records these are.}
  - {name: amount, description: The sum of their amounts.}
  - {name: records_without_amount, description: How many of them have none.}
  - {name: _run_id, description: The build that wrote this row.}
- name: reconciliation_received_weights
  description: One row is a record of match_received_weights that was not settled at the end of a period.
  columns:
  - {name: business_period, description: The period at whose end it stood open.}
  - {name: _side, description: 'own for the entity whose contract has the match, and theirs for the other.'}
  - {name: raw_row_id, description: The record's delivery.}
  - {name: business_day, description: 'The day that the record counts on, if its entity has one.'}
  - {name: _amount, description: 'Its amount, as an exact decimal.'}
  - {name: _age_days, description: The days from its business day to the period's last day.}
  - {name: _status, description: 'in_transit if a record of its pair has a later period, else its status in the match.'}
  - {name: _settled, description: 'Of an open item: waived, or carried forward by a close.'}
