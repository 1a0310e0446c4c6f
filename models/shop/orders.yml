# yaml-language-server: $schema=../../contract.schema.json
models:
  - name: stg_orders
    description: One order placed with the shop.
    config:
      meta:
        rowledger:
          from: ref('shop_orders')
          key: [order_id]
          business_day: ordered_on
          columns:
            order_id: {type: text, description: The order's number.}
            customer_id: {type: text, required: true, references: customers.customer_id, description: Who placed it.}
            ordered_on: {type: date, description: The day it was placed.}
            order_total: {type: "decimal(11,2)", required: true, description: "The sum of its lines, before the discount."}
            discount_percent: {type: integer, required: true, min: 0, description: The discount on the whole order.}
            instalments: {type: integer, required: true, min: 1, max: 3, description: In how many parts it is paid.}
          lookups:
            customer: {to: customers, by: {customer_id: customer_id}}
            lines:
              to: order_items
              by: {order_id: order_id}
              measures:
                total: sum(quantity * unit_price)
          derived:
            tier: customer.tier
          business_rules:
            discount_within_tier: discount_percent <= case customer.tier when 'gold' then 20 when 'silver' then 10 else 5 end
            total_matches_lines: order_total = lines.total
          quarantine:
            owner: order-desk
            fix_within_days: 2
            owners: {discount_within_tier: sales-manager}
          reports:
            daily_sales:
              description: One row is the accepted orders of one tier of customers on one day, before discounts.
              grain: [business_day, tier]
              measures:
                order_count: count(*)
                gross_sales: sum(order_total)

    # For dbt docs only. sync describes every other model, but dbt allows this one no second property file.
    columns:
      - {name: raw_row_id, description: The id of the delivery.}
      - {name: order_id, description: The order's number.}
      - {name: customer_id, description: Who placed it.}
      - {name: ordered_on, description: The day it was placed.}
      - {name: order_total, description: "The sum of its lines, before the discount."}
      - {name: discount_percent, description: The discount on the whole order.}
      - {name: instalments, description: In how many parts it is paid.}
      - {name: business_day, description: "The day that the record counts on, in the contract's time zone."}
      - {name: tier, description: "Derived: customer.tier"}
      - {name: _batch_id, description: The batch that the delivery came in.}
      - {name: _source_file, description: The name of the file or relation that it came from.}
      - {name: _line, description: "Where it starts in the file, from 1."}
      - {name: _arrived_at, description: When its batch arrived.}
      - {name: _dq_valid, description: Whether it passes every structural rule.}
      - {name: _dq_failed_rules, description: "Every rule that it fails, in the contract's order."}
      - {name: _dq_warnings, description: "The warnings that it meets, and the rules that it was accepted in spite of."}
      - {name: _outcome, description: "accepted, quarantined or excluded."}
      - {name: _reason, description: Why it was quarantined or excluded.}
      - {name: _related_raw_row_id, description: "The delivery that it repeats, yields to or conflicts with."}
      - {name: _decision, description: "The standing decision on it, if any."}
      - {name: _decided_by, description: Who decided.}
      - {name: _decided_note, description: Why.}
      - {name: _decided_at, description: When it was decided.}
      - {name: _decided_reason, description: The reasons that held it when it was decided.}
      - {name: _key_hash, description: "A hash of the record's identity, to find its other deliveries."}
      - {name: _revision, description: The write that last changed this row.}
      - {name: _contends, description: Whether it takes part in the dedup of its key.}
      - {name: _deletes, description: Whether it meets delete_when.}
      - {name: _late, description: Whether its day was closed before its batch was seen.}
      - {name: _parents_hash, description: A hash of what its references and lookups gave.}
      - {name: _rerouted, description: Whether this row was changed after it was first written.}
      - {name: _moved, description: The last write that moved it to another line of a report.}
      - {name: _seal, description: "A hash of this row, which the gate recomputes."}
