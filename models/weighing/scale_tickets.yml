# yaml-language-server: $schema=../../contract.schema.json
models:
  - name: stg_scale_tickets
    description: One truck, weighed full and empty.
    config:
      meta:
        rowledger:
          from: {relation: "ref('scale_export')", raw_row_id: ticket_no}
          key: [ticket_no]
          time_zone: America/Chicago
          business_day: weighed_at
          columns:
            ticket_no: {type: text, description: The number on the ticket.}
            vendor_id: {type: text, description: Who brought the load.}
            material: {type: text, description: What it was.}
            weighed_at: {type: timestamp, description: When the full truck was weighed.}
            gross_kg: {type: integer, required: true, description: The weight of the full truck.}
            tare_kg: {type: integer, required: true, description: The weight of the empty one.}
          quarantine: {owner: scale-house}
