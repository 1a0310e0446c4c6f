# yaml-language-server: $schema=../../contract.schema.json
models:
  - name: stg_receipts
    description: One load weighed in at a plant.
    config:
      meta:
        rowledger:
          from: ref('receipt_deliveries')
          key: [plant_id, receipt_id]
          time_zone: America/Chicago
          business_day: received_at
          columns:
            plant_id: text
            receipt_id: {type: text, aliases: [Ticket No]}
            received_at: timestamp
            net_weight_kg: {type: integer, required: true}
          rules:
            positive_weight: net_weight_kg > 0
          quarantine: {owner: scale-house, fix_within_days: 3, keep_days: 400}
          reports:
            daily_receipts:
              grain: [plant_id, business_day]
              measures:
                receipt_count: count(*)
                accepted_weight_kg: sum(net_weight_kg)
