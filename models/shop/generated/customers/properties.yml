# Written by rowledger sync: edit the contracts, not this file.
models:
- name: bronze_customers
  description: One row is a delivery of customers, as text, as it came. Nothing changes or removes it.
  config:
    meta: {owner: customer-care}
  data_tests:
  - rowledger.exactly_one_outcome:
      name: customers_exactly_one_outcome
      arguments:
        entity: customers
        outcomes: [ref('silver_customers'), ref('quarantine_customers'), ref('excluded_customers')]
  - rowledger.row_count_balance:
      name: customers_row_count_balance
      arguments:
        entity: customers
        outcomes: [ref('silver_customers'), ref('quarantine_customers'), ref('excluded_customers')]
  - rowledger.outcomes_follow_rules:
      name: customers_outcomes_follow_rules
      arguments:
        entity: customers
        reads: [ref('silver_customers'), ref('quarantine_customers'), ref('excluded_customers')]
  columns:
  - {name: raw_row_id, description: The id of the delivery.}
  - {name: customer_id, description: 'customer_id, as it came.'}
  - {name: email, description: 'email, as it came.'}
  - {name: tier, description: 'tier, as it came.'}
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
- name: bronze_customers_valid
  description: One row is a delivery of customers that passes every structural rule. Silver reads only these.
  config:
    meta: {owner: customer-care}
    docs: {show: false}
  columns:
  - {name: raw_row_id, description: The id of the delivery.}
  - {name: customer_id, description: The customer's number.}
  - {name: email, description: Where receipts are sent.}
  - {name: tier, description: Sets the highest discount.}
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
- name: bronze_customers_quarantine
  description: One row is a delivery of customers that fails a structural rule.
  config:
    meta: {owner: customer-care}
    docs: {show: false}
  columns:
  - {name: raw_row_id, description: The id of the delivery.}
  - {name: customer_id, description: The customer's number.}
  - {name: email, description: Where receipts are sent.}
  - {name: tier, description: Sets the highest discount.}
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
- name: silver_customers
  description: One row is an accepted record of customers.
  config:
    meta: {owner: customer-care}
  data_tests:
  - rowledger.values_unchanged:
      name: customers_values_unchanged
      arguments: {entity: customers, source: ref('stg_customers')}
  - rowledger.sound_inputs:
      name: customers_sound_inputs
      arguments: {entity: customers}
  columns:
  - {name: raw_row_id, description: The id of the delivery.}
  - {name: customer_id, description: The customer's number.}
  - {name: email, description: Where receipts are sent.}
  - {name: tier, description: Sets the highest discount.}
  - {name: _dq_warnings, description: 'The warnings that it meets, and the rules that it was accepted in spite of.'}
- name: quarantine_customers
  description: One row is a delivery of customers that was set aside, with its values as they came.
  config:
    meta: {owner: customer-care}
  columns:
  - {name: raw_row_id, description: The id of the delivery.}
  - {name: customer_id, description: 'customer_id, as it came.'}
  - {name: email, description: 'email, as it came.'}
  - {name: tier, description: 'tier, as it came.'}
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
- name: excluded_customers
  description: One row is a delivery of customers that was skipped on purpose.
  config:
    meta: {owner: customer-care}
  columns:
  - {name: raw_row_id, description: The id of the delivery.}
  - {name: customer_id, description: The customer's number.}
  - {name: email, description: Where receipts are sent.}
  - {name: tier, description: Sets the highest discount.}
  - {name: _reason, description: Why it was quarantined or excluded.}
  - {name: _related_raw_row_id, description: 'The delivery that it repeats, yields to or conflicts with.'}
  - {name: _batch_id, description: The batch that the delivery came in.}
  - {name: _source_file, description: The name of the file or relation that it came from.}
  - {name: _line, description: 'Where it starts in the file, from 1.'}
  - {name: _arrived_at, description: When its batch arrived.}
- name: ledger_customers
  description: 'One row is an attempt: one recorded outcome of a delivery of customers. Rows are only ever added.'
  config:
    meta: {owner: customer-care}
  data_tests:
  - rowledger.gate_conditions:
      name: customers_gate_conditions
      arguments:
        entity: customers
        reads: [ref('silver_customers'), ref('quarantine_customers'), ref('excluded_customers'), ref('ledger_customers')]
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
- name: rowledger_contract_customers
  description: The contract of customers, compiled. It builds nothing.
  config:
    docs: {show: false}
- name: rowledger_checked_customers
  description: All that the verdict of customers is about is built.
  columns:
  - {name: entity, description: The name of the entity.}
  config:
    docs: {show: false}
