# yaml-language-server: $schema=../../contract.schema.json
models:
  - name: stg_customers
    description: One customer of the shop.
    config:
      meta:
        rowledger:
          from: ref('shop_customers')
          key: [customer_id]
          columns:
            customer_id: {type: text, description: The customer's number.}
            email: {type: text, description: Where receipts are sent.}
            tier: {type: text, values: [standard, silver, gold], description: Sets the highest discount.}
          warnings:
            has_email: email is not null
          quarantine: {owner: customer-care, fix_within_days: 5}

    # For dbt docs only. sync describes every other model, but dbt allows this one no second property file.
    columns:
      - {name: raw_row_id, description: The id of the delivery.}
      - {name: customer_id, description: The customer's number.}
      - {name: email, description: Where receipts are sent.}
      - {name: tier, description: Sets the highest discount.}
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
