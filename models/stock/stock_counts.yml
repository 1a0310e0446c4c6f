# yaml-language-server: $schema=../../contract.schema.json
models:
  - name: stg_stock_counts
    description: One pile, as it was measured at the end of a month.
    config:
      meta:
        rowledger:
          from: {relation: "ref('stockpile_counts')", raw_row_id: sheet}
          key: [material, counted_on]
          business_day: counted_on
          columns:
            sheet: {type: text, description: The number of the count sheet.}
            material: {type: text, description: Which pile.}
            counted_on: {type: date, description: The day at whose end it was measured.}
            counted_kg: {type: integer, required: true, description: What lay there.}
