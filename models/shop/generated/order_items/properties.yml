# Written by rowledger sync: edit the contracts, not this file.
models:
- name: bronze_order_items
  description: One row is a delivery of order_items, as text, as it came. Nothing changes or removes it.
  config:
    meta: {owner: order-desk}
  data_tests:
  - rowledger.exactly_one_outcome:
      name: order_items_exactly_one_outcome
      arguments:
        entity: order_items
        outcomes: [ref('silver_order_items'), ref('quarantine_order_items'), ref('excluded_order_items')]
  - rowledger.row_count_balance:
      name: order_items_row_count_balance
      arguments:
        entity: order_items
        outcomes: [ref('silver_order_items'), ref('quarantine_order_items'), ref('excluded_order_items')]
  - rowledger.outcomes_follow_rules:
      name: order_items_outcomes_follow_rules
      arguments:
        entity: order_items
        reads: [ref('silver_order_items'), ref('quarantine_order_items'), ref('excluded_order_items')]
  columns:
  - {name: raw_row_id, description: The id of the delivery.}
  - {name: order_item_id, description: 'order_item_id, as it came.'}
  - {name: order_id, description: 'order_id, as it came.'}
  - {name: product_id, description: 'product_id, as it came.'}
  - {name: quantity, description: 'quantity, as it came.'}
  - {name: unit_price, description: 'unit_price, as it came.'}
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
- name: bronze_order_items_valid
  description: One row is a delivery of order_items that passes every structural rule. Silver reads only these.
  config:
    meta: {owner: order-desk}
    docs: {show: false}
  columns:
  - {name: raw_row_id, description: The id of the delivery.}
  - {name: order_item_id, description: The line's number.}
  - {name: order_id, description: The order that it is part of.}
  - {name: product_id, description: What was ordered.}
  - {name: quantity, description: How many.}
  - {name: unit_price, description: The price of one.}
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
- name: bronze_order_items_quarantine
  description: One row is a delivery of order_items that fails a structural rule.
  config:
    meta: {owner: order-desk}
    docs: {show: false}
  columns:
  - {name: raw_row_id, description: The id of the delivery.}
  - {name: order_item_id, description: The line's number.}
  - {name: order_id, description: The order that it is part of.}
  - {name: product_id, description: What was ordered.}
  - {name: quantity, description: How many.}
  - {name: unit_price, description: The price of one.}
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
- name: silver_order_items
  description: One row is an accepted record of order_items.
  config:
    meta: {owner: order-desk}
  data_tests:
  - rowledger.values_unchanged:
      name: order_items_values_unchanged
      arguments: {entity: order_items, source: ref('stg_order_items')}
  - rowledger.sound_inputs:
      name: order_items_sound_inputs
      arguments: {entity: order_items}
  columns:
  - {name: raw_row_id, description: The id of the delivery.}
  - {name: order_item_id, description: The line's number.}
  - {name: order_id, description: The order that it is part of.}
  - {name: product_id, description: What was ordered.}
  - {name: quantity, description: How many.}
  - {name: unit_price, description: The price of one.}
- name: quarantine_order_items
  description: One row is a delivery of order_items that was set aside, with its values as they came.
  config:
    meta: {owner: order-desk}
  columns:
  - {name: raw_row_id, description: The id of the delivery.}
  - {name: order_item_id, description: 'order_item_id, as it came.'}
  - {name: order_id, description: 'order_id, as it came.'}
  - {name: product_id, description: 'product_id, as it came.'}
  - {name: quantity, description: 'quantity, as it came.'}
  - {name: unit_price, description: 'unit_price, as it came.'}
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
- name: excluded_order_items
  description: One row is a delivery of order_items that was skipped on purpose.
  config:
    meta: {owner: order-desk}
  columns:
  - {name: raw_row_id, description: The id of the delivery.}
  - {name: order_item_id, description: The line's number.}
  - {name: order_id, description: The order that it is part of.}
  - {name: product_id, description: What was ordered.}
  - {name: quantity, description: How many.}
  - {name: unit_price, description: The price of one.}
  - {name: _reason, description: Why it was quarantined or excluded.}
  - {name: _related_raw_row_id, description: 'The delivery that it repeats, yields to or conflicts with.'}
  - {name: _batch_id, description: The batch that the delivery came in.}
  - {name: _source_file, description: The name of the file or relation that it came from.}
  - {name: _line, description: 'Where it starts in the file, from 1.'}
  - {name: _arrived_at, description: When its batch arrived.}
- name: ledger_order_items
  description: 'One row is an attempt: one recorded outcome of a delivery of order_items. Rows are only ever added.'
  config:
    meta: {owner: order-desk}
  data_tests:
  - rowledger.gate_conditions:
      name: order_items_gate_conditions
      arguments:
        entity: order_items
        reads: [ref('silver_order_items'), ref('quarantine_order_items'), ref('excluded_order_items'), ref('ledger_order_items')]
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
- name: rowledger_contract_order_items
  description: The contract of order_items, compiled. It builds nothing.
  config:
    docs: {show: false}
- name: rowledger_checked_order_items
  description: All that the verdict of order_items is about is built.
  columns:
  - {name: entity, description: The name of the entity.}
  config:
    docs: {show: false}
