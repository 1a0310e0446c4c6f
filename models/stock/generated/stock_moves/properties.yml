# Written by rowledger sync: edit the contracts, not this file.
models:
- name: bronze_stock_moves
  description: One row is a delivery of stock_moves, as text, as it came. Nothing changes or removes it.
  data_tests:
  - rowledger.exactly_one_outcome:
      name: stock_moves_exactly_one_outcome
      arguments:
        entity: stock_moves
        outcomes: [ref('silver_stock_moves'), ref('quarantine_stock_moves'), ref('excluded_stock_moves')]
  - rowledger.row_count_balance:
      name: stock_moves_row_count_balance
      arguments:
        entity: stock_moves
        outcomes: [ref('silver_stock_moves'), ref('quarantine_stock_moves'), ref('excluded_stock_moves')]
  - rowledger.outcomes_follow_rules:
      name: stock_moves_outcomes_follow_rules
      arguments:
        entity: stock_moves
        reads: [ref('silver_stock_moves'), ref('quarantine_stock_moves'), ref('excluded_stock_moves')]
  columns:
  - {name: raw_row_id, description: The id of the delivery.}
  - {name: entry, description: 'entry, as it came.'}
  - {name: material, description: 'material, as it came.'}
  - {name: booked_on, description: 'booked_on, as it came.'}
  - {name: received_kg, description: 'received_kg, as it came.'}
  - {name: used_kg, description: 'used_kg, as it came.'}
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
- name: bronze_stock_moves_valid
  description: One row is a delivery of stock_moves that passes every structural rule. Silver reads only these.
  columns:
  - {name: raw_row_id, description: The id of the delivery.}
  - {name: entry, description: The number in the yard's log.}
  - {name: material, description: Which pile.}
  - {name: booked_on, description: The day of the receipt or the usage.}
  - {name: received_kg, description: What came in.}
  - {name: used_kg, description: What went to the furnace.}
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
- name: bronze_stock_moves_quarantine
  description: One row is a delivery of stock_moves that fails a structural rule.
  columns:
  - {name: raw_row_id, description: The id of the delivery.}
  - {name: entry, description: The number in the yard's log.}
  - {name: material, description: Which pile.}
  - {name: booked_on, description: The day of the receipt or the usage.}
  - {name: received_kg, description: What came in.}
  - {name: used_kg, description: What went to the furnace.}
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
- name: silver_stock_moves
  description: One row is an accepted record of stock_moves.
  data_tests:
  - rowledger.values_unchanged:
      name: stock_moves_values_unchanged
      arguments: {entity: stock_moves, source: ref('stg_stock_moves')}
  - rowledger.sound_inputs:
      name: stock_moves_sound_inputs
      arguments: {entity: stock_moves}
  columns:
  - {name: raw_row_id, description: The id of the delivery.}
  - {name: entry, description: The number in the yard's log.}
  - {name: material, description: Which pile.}
  - {name: booked_on, description: The day of the receipt or the usage.}
  - {name: received_kg, description: What came in.}
  - {name: used_kg, description: What went to the furnace.}
  - {name: business_day, description: 'The day that the record counts on, in the contract''s time zone.'}
- name: quarantine_stock_moves
  description: One row is a delivery of stock_moves that was set aside, with its values as they came.
  columns:
  - {name: raw_row_id, description: The id of the delivery.}
  - {name: entry, description: 'entry, as it came.'}
  - {name: material, description: 'material, as it came.'}
  - {name: booked_on, description: 'booked_on, as it came.'}
  - {name: received_kg, description: 'received_kg, as it came.'}
  - {name: used_kg, description: 'used_kg, as it came.'}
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
- name: excluded_stock_moves
  description: One row is a delivery of stock_moves that was skipped on purpose.
  columns:
  - {name: raw_row_id, description: The id of the delivery.}
  - {name: entry, description: The number in the yard's log.}
  - {name: material, description: Which pile.}
  - {name: booked_on, description: The day of the receipt or the usage.}
  - {name: received_kg, description: What came in.}
  - {name: used_kg, description: What went to the furnace.}
  - {name: business_day, description: 'The day that the record counts on, in the contract''s time zone.'}
  - {name: _reason, description: Why it was quarantined or excluded.}
  - {name: _related_raw_row_id, description: 'The delivery that it repeats, yields to or conflicts with.'}
  - {name: _batch_id, description: The batch that the delivery came in.}
  - {name: _source_file, description: The name of the file or relation that it came from.}
  - {name: _line, description: 'Where it starts in the file, from 1.'}
  - {name: _arrived_at, description: When its batch arrived.}
- name: ledger_stock_moves
  description: 'One row is an attempt: one recorded outcome of a delivery of stock_moves. Rows are only ever added.'
  data_tests:
  - rowledger.gate_conditions:
      name: stock_moves_gate_conditions
      arguments:
        entity: stock_moves
        reads: [ref('silver_stock_moves'), ref('quarantine_stock_moves'), ref('excluded_stock_moves'), ref('ledger_stock_moves'), ref('adjustments_stock_moves'), ref('balance_stockpile'), ref('breaks_stockpile'), ref('silver_stock_counts'), ref('quarantine_stock_counts'), ref('excluded_stock_counts'), ref('ledger_stock_counts'), ref('adjustments_stock_counts')]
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
- name: adjustments_stock_moves
  description: One row is a record of stock_moves that changed after its close, and was booked in an open period.
  columns:
  - {name: raw_row_id, description: The id of the delivery.}
  - {name: entry, description: The number in the yard's log.}
  - {name: material_before, description: 'material, before the change.'}
  - {name: material_after, description: 'material, after the change.'}
  - {name: received_kg_before, description: 'received_kg, before the change.'}
  - {name: received_kg_after, description: 'received_kg, after the change.'}
  - {name: used_kg_before, description: 'used_kg, before the change.'}
  - {name: used_kg_after, description: 'used_kg, after the change.'}
  - {name: business_day_before, description: 'business_day, before the change.'}
  - {name: business_day_after, description: 'business_day, after the change.'}
  - {name: _change, description: 'added, changed or removed.'}
  - {name: _adjusts, description: The closed period that the record is of.}
  - {name: _booked_on, description: The day on which the difference is published.}
  - {name: _decided_by, description: Who booked it.}
  - {name: _decided_note, description: Why.}
  - {name: _seal, description: The digest of the adjustment's seal.}
- name: rowledger_contract_stock_moves
  description: The contract of stock_moves, compiled. It builds nothing.
  config:
    docs: {show: false}
- name: rowledger_checked_stock_moves
  description: All that the verdict of stock_moves is about is built.
  columns:
  - {name: entity, description: The name of the entity.}
  config:
    docs: {show: false}
- name: rowledger_stated_stockpile
  description: 'One row is a stated balance of stockpile: an account''s first or last, or one that differs. What lies in the yard, in kg.'
  columns:
  - {name: material, description: Which pile.}
  - {name: business_day, description: The day of the stated balance.}
  - {name: raw_row_id, description: The delivery that states it.}
  - {name: expected, description: 'The stated balance before it, plus the changes since.'}
  - {name: stated, description: The balance that it states.}
  - {name: difference, description: stated less expected.}
  - {name: _kind, description: opening or closing.}
  - {name: _since, description: The day of the stated balance before it.}
  - {name: _start, description: 'On an account''s first row: its balance before any change.'}
  - {name: _is_last, description: Whether it is the last that its account states.}
  - {name: _total, description: The sum of the account's changes up to it.}
  - {name: _opens_day, description: Whether it is the balance at the start of its day.}
  - {name: _ends_day, description: Whether it is the balance at the end of its day.}
  - {name: _first_day, description: The first day on which a missing line could lie.}
- name: balance_stockpile
  description: One row is an account of stockpile in a period, as it is known now. What lies in the yard, in kg.
  data_tests:
  - rowledger.roll_forward:
      name: stockpile_roll_forward
      arguments: {entity: stock_moves, balance: stockpile}
  columns:
  - {name: material, description: Which pile.}
  - {name: business_period, description: The period.}
  - {name: opening, description: 'The closing of the period before, or what the account starts with.'}
  - {name: increase, description: The sum of the changes above 0.}
  - {name: decrease, description: 'The sum of the changes below 0, without its sign.'}
  - {name: difference, description: 'By how much stated balances differed from what the changes gave, within the tolerance too.'}
  - {name: closing, description: opening + increase - decrease + difference.}
- name: breaks_stockpile
  description: One row is a stated balance of stockpile that the changes miss by more than the tolerance. What lies in the yard, in kg.
  columns:
  - {name: material, description: Which pile.}
  - {name: business_day, description: The day of the stated balance.}
  - {name: raw_row_id, description: The delivery that states it.}
  - {name: expected, description: 'The stated balance before it, plus the changes since.'}
  - {name: stated, description: The balance that it states.}
  - {name: difference, description: stated less expected.}
  - {name: _kind, description: opening or closing.}
  - {name: _since, description: The day of the stated balance before it.}
  - {name: _settled, description: 'waived, or acknowledged by the close of its day. NULL while it is open.'}
  - {name: _decided_by, description: Who waived it.}
  - {name: _decided_note, description: Why.}
- name: published_stockpile
  description: balance_stockpile as of the last PASS, with closed periods as signed, and with its adjustments. What lies in the yard, in kg.
  columns:
  - {name: material, description: Which pile.}
  - {name: business_period, description: The period.}
  - {name: opening, description: 'The closing of the period before, or what the account starts with.'}
  - {name: increase, description: The sum of the changes above 0.}
  - {name: decrease, description: 'The sum of the changes below 0, without its sign.'}
  - {name: difference, description: 'By how much stated balances differed from what the changes gave, within the tolerance too.'}
  - {name: closing, description: opening + increase - decrease + difference.}
  - {name: _run_id, description: The build that wrote this row.}
  - {name: _period_status, description: 'closed if every calendar day that could feed the line is, else open.'}
