# yaml-language-server: $schema=../../contract.schema.json
models:
  - name: stg_purchases
    description: One load that was bought, at the price of its day.
    config:
      meta:
        rowledger:
          from: ref('purchase_notes')
          key: [note_id]
          business_day: bought_on
          columns:
            note_id: {type: text, description: The number of the delivery note.}
            vendor_id: {type: text, references: vendors.vendor_id, description: Who sold it.}
            material: {type: text, description: What was bought.}
            bought_on: {type: date, description: The day that it came.}
            kg: {type: integer, required: true, description: Its net weight.}
          lookups:
            price:
              to: prices
              by: {material: material}
              as_of: {at: business_day, from: valid_from}
              required: true
          derived:
            cost: cast(round(kg * 0.001 * price.per_tonne, 2) as decimal(12,2))
          reports:
            spend_by_vendor:
              grain: [vendor_id]
              measures: {loads: count(*), cost: sum(cost)}
