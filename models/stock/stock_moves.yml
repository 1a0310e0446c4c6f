# yaml-language-server: $schema=../../contract.schema.json
models:
  - name: stg_stock_moves
    description: One load onto the plant's stockpile, or one day's usage from it.
    config:
      meta:
        rowledger:
          from: {relation: "ref('stockpile_log')", raw_row_id: entry}
          key: [entry]
          business_day: booked_on
          columns:
            entry: {type: text, description: The number in the yard's log.}
            material: {type: text, required: true, description: Which pile.}
            booked_on: {type: date, description: The day of the receipt or the usage.}
            received_kg: {type: integer, min: 0, description: What came in.}
            used_kg: {type: integer, min: 0, description: What went to the furnace.}
          balances:
            stockpile:
              description: What lies in the yard, in kg.
              by: [material]
              change: coalesce(received_kg, 0) - coalesce(used_kg, 0)
              stated: {in: stock_counts, closing: counted_kg}
              tolerance: 50
