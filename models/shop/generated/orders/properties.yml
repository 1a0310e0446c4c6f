# Written by rowledger sync: edit the contracts, not this file.
models:
- name: bronze_orders
  description: One row is a delivery of orders, as text, as it came. Nothing changes or removes it.
  config:
    meta: {owner: order-desk}
  data_tests:
  - rowledger.exactly_one_outcome:
      name: orders_exactly_one_outcome
      arguments:
        entity: orders
        outcomes: [ref('silver_orders'), ref('quarantine_orders'), ref('excluded_orders')]
  - rowledger.row_count_balance:
      name: orders_row_count_balance
      arguments:
        entity: orders
        outcomes: [ref('silver_orders'), ref('quarantine_orders'), ref('excluded_orders')]
  - rowledger.outcomes_follow_rules:
      name: orders_outcomes_follow_rules
      arguments:
        entity: orders
        reads: [ref('silver_orders'), ref('quarantine_orders'), ref('excluded_orders')]
  columns:
  - {name: raw_row_id, description: The id of the delivery.}
  - {name: order_id, description: 'order_id, as it came.'}
  - {name: customer_id, description: 'customer_id, as it came.'}
  - {name: ordered_on, description: 'ordered_on, as it came.'}
  - {name: order_total, description: 'order_total, as it came.'}
  - {name: discount_percent, description: 'discount_percent, as it came.'}
  - {name: instalments, description: 'instalments, as it came.'}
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
- name: bronze_orders_valid
  description: One row is a delivery of orders that passes every structural rule. Silver reads only these.
  config:
    meta: {owner: order-desk}
    docs: {show: false}
  columns:
  - {name: raw_row_id, description: The id of the delivery.}
  - {name: order_id, description: The order's number.}
  - {name: customer_id, description: Who placed it.}
  - {name: ordered_on, description: The day it was placed.}
  - {name: order_total, description: 'The sum of its lines, before the discount.'}
  - {name: discount_percent, description: The discount on the whole order.}
  - {name: instalments, description: In how many parts it is paid.}
  - {name: business_day, description: 'The day that the record counts on, in the contract''s time zone.'}
  - {name: tier, description: 'Derived: customer.tier'}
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
- name: bronze_orders_quarantine
  description: One row is a delivery of orders that fails a structural rule.
  config:
    meta: {owner: order-desk}
    docs: {show: false}
  columns:
  - {name: raw_row_id, description: The id of the delivery.}
  - {name: order_id, description: The order's number.}
  - {name: customer_id, description: Who placed it.}
  - {name: ordered_on, description: The day it was placed.}
  - {name: order_total, description: 'The sum of its lines, before the discount.'}
  - {name: discount_percent, description: The discount on the whole order.}
  - {name: instalments, description: In how many parts it is paid.}
  - {name: business_day, description: 'The day that the record counts on, in the contract''s time zone.'}
  - {name: tier, description: 'Derived: customer.tier'}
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
- name: silver_orders
  description: One row is an accepted record of orders.
  config:
    meta: {owner: order-desk}
  data_tests:
  - rowledger.values_unchanged:
      name: orders_values_unchanged
      arguments: {entity: orders, source: ref('stg_orders')}
  - rowledger.sound_inputs:
      name: orders_sound_inputs
      arguments: {entity: orders}
  columns:
  - {name: raw_row_id, description: The id of the delivery.}
  - {name: order_id, description: The order's number.}
  - {name: customer_id, description: Who placed it.}
  - {name: ordered_on, description: The day it was placed.}
  - {name: order_total, description: 'The sum of its lines, before the discount.'}
  - {name: discount_percent, description: The discount on the whole order.}
  - {name: instalments, description: In how many parts it is paid.}
  - {name: business_day, description: 'The day that the record counts on, in the contract''s time zone.'}
  - {name: tier, description: 'Derived: customer.tier'}
- name: quarantine_orders
  description: One row is a delivery of orders that was set aside, with its values as they came.
  config:
    meta: {owner: order-desk}
  columns:
  - {name: raw_row_id, description: The id of the delivery.}
  - {name: order_id, description: 'order_id, as it came.'}
  - {name: customer_id, description: 'customer_id, as it came.'}
  - {name: ordered_on, description: 'ordered_on, as it came.'}
  - {name: order_total, description: 'order_total, as it came.'}
  - {name: discount_percent, description: 'discount_percent, as it came.'}
  - {name: instalments, description: 'instalments, as it came.'}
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
- name: excluded_orders
  description: One row is a delivery of orders that was skipped on purpose.
  config:
    meta: {owner: order-desk}
  columns:
  - {name: raw_row_id, description: The id of the delivery.}
  - {name: order_id, description: The order's number.}
  - {name: customer_id, description: Who placed it.}
  - {name: ordered_on, description: The day it was placed.}
  - {name: order_total, description: 'The sum of its lines, before the discount.'}
  - {name: discount_percent, description: The discount on the whole order.}
  - {name: instalments, description: In how many parts it is paid.}
  - {name: business_day, description: 'The day that the record counts on, in the contract''s time zone.'}
  - {name: tier, description: 'Derived: customer.tier'}
  - {name: _reason, description: Why it was quarantined or excluded.}
  - {name: _related_raw_row_id, description: 'The delivery that it repeats, yields to or conflicts with.'}
  - {name: _batch_id, description: The batch that the delivery came in.}
  - {name: _source_file, description: The name of the file or relation that it came from.}
  - {name: _line, description: 'Where it starts in the file, from 1.'}
  - {name: _arrived_at, description: When its batch arrived.}
- name: ledger_orders
  description: 'One row is an attempt: one recorded outcome of a delivery of orders. Rows are only ever added.'
  config:
    meta: {owner: order-desk}
  data_tests:
  - rowledger.gate_conditions:
      name: orders_gate_conditions
      arguments:
        entity: orders
        reads: [ref('silver_orders'), ref('quarantine_orders'), ref('excluded_orders'), ref('ledger_orders'), ref('adjustments_orders'), ref('gold_daily_sales'), ref('silver_customers'), ref('quarantine_customers'), ref('excluded_customers'), ref('ledger_customers'), ref('silver_order_items'), ref('quarantine_order_items'), ref('excluded_order_items'), ref('ledger_order_items')]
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
- name: adjustments_orders
  description: One row is a record of orders that changed after its close, and was booked in an open period.
  config:
    meta: {owner: order-desk}
  columns:
  - {name: raw_row_id, description: The id of the delivery.}
  - {name: order_id, description: The order's number.}
  - {name: customer_id_before, description: 'customer_id, before the change.'}
  - {name: customer_id_after, description: 'customer_id, after the change.'}
  - {name: order_total_before, description: 'order_total, before the change.'}
  - {name: order_total_after, description: 'order_total, after the change.'}
  - {name: business_day_before, description: 'business_day, before the change.'}
  - {name: business_day_after, description: 'business_day, after the change.'}
  - {name: tier_before, description: 'tier, before the change.'}
  - {name: tier_after, description: 'tier, after the change.'}
  - {name: _change, description: 'added, changed or removed.'}
  - {name: _adjusts, description: The closed period that the record is of.}
  - {name: _booked_on, description: The day on which the difference is published.}
  - {name: _decided_by, description: Who booked it.}
  - {name: _decided_note, description: Why.}
  - {name: _seal, description: The digest of the adjustment's seal.}
- name: rowledger_contract_orders
  description: The contract of orders, compiled. It builds nothing.
  config:
    docs: {show: false}
- name: rowledger_checked_orders
  description: All that the verdict of orders is about is built.
  columns:
  - {name: entity, description: The name of the entity.}
  config:
    docs: {show: false}
- name: gold_daily_sales
  description: One row is a line of daily_sales by business_day, tier. One row is the accepted orders of one tier of customers on one day, before discounts.
  config:
    meta: {owner: order-desk}
  data_tests:
  - rowledger.grain_balance:
      name: daily_sales_grain_balance
      arguments: {entity: orders, report: daily_sales, detail: ref('silver_orders')}
  columns:
  - {name: business_day, description: 'The day that the record counts on, in the contract''s time zone.'}
  - {name: tier, description: 'Derived: customer.tier'}
  - {name: order_count, description: count(*)}
  - {name: gross_sales, description: sum(order_total)}
- name: published_daily_sales
  description: One row is a line of daily_sales by business_day, tier, as of the last PASS. One row is the accepted orders of one tier of customers on one day, before discounts.
  config:
    meta: {owner: order-desk}
  columns:
  - {name: business_day, description: 'The day that the record counts on, in the contract''s time zone.'}
  - {name: tier, description: 'Derived: customer.tier'}
  - {name: order_count, description: count(*)}
  - {name: gross_sales, description: sum(order_total)}
  - {name: _run_id, description: The build that wrote this row.}
  - {name: _period_status, description: 'closed if every calendar day that could feed the line is, else open.'}
snapshots:
- name: snapshot_daily_sales
  description: 'One row is a version of a line of daily_sales by business_day, tier: what was published, and when.'
  config:
    meta: {owner: order-desk}
  columns:
  - {name: business_day, description: 'The day that the record counts on, in the contract''s time zone.'}
  - {name: tier, description: 'Derived: customer.tier'}
  - {name: order_count, description: count(*)}
  - {name: gross_sales, description: sum(order_total)}
  - {name: _run_id, description: The build that wrote this row.}
  - {name: _period_status, description: 'closed if every calendar day that could feed the line is, else open.'}
  - {name: _line_id, description: A digest of the line's grain.}
  - {name: _figures, description: A digest of the line's measures and period status.}
  - {name: dbt_scd_id, description: The id of this version.}
  - {name: dbt_updated_at, description: When this version was taken.}
  - {name: dbt_valid_from, description: When this version was first published.}
  - {name: dbt_valid_to, description: When it was replaced; NULL while it stands.}
exposures:
- name: daily_sales
  type: dashboard
  description: One row is the accepted orders of one tier of customers on one day, before discounts.
  owner: {name: order-desk}
  depends_on: [ref('published_daily_sales')]
