# yaml-language-server: $schema=../../contract.schema.json
models:
  - name: stg_order_items
    description: One line of an order.
    config:
      meta:
        rowledger:
          from: ref('shop_order_items')
          key: [order_item_id]
          columns:
            order_item_id: {type: text, description: The line's number.}
            # Any delivered order is known. `accepted: true` would be a cycle, since an order is checked against its lines.
            order_id: {type: text, required: true, references: orders.order_id, description: The order that it is part of.}
            product_id: {type: text, required: true, references: products.product_id, description: What was ordered.}
            quantity: {type: integer, description: How many.}
            unit_price: {type: "decimal(9,2)", description: The price of one.}
          rules:
            price_not_negative: unit_price >= 0
            quantity_positive: quantity > 0
          quarantine: {owner: order-desk, fix_within_days: 2}

    # For dbt docs only. sync describes every other model, but dbt allows this one no second property file.
    columns:
      - {name: raw_row_id, description: The id of the delivery.}
      - {name: order_item_id, description: The line's number.}
      - {name: order_id, description: The order that it is part of.}
      - {name: product_id, description: What was ordered.}
      - {name: quantity, description: How many.}
      - {name: unit_price, description: The price of one.}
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
