# yaml-language-server: $schema=../../contract.schema.json
models:
  - name: stg_prices
    description: One price of a material, in force until the next.
    config:
      meta:
        rowledger:
          from: ref('price_list')
          key: [material, valid_from]
          columns:
            material: {type: text, description: What is bought.}
            valid_from: {type: date, description: The first day of this price.}
            per_tonne: {type: "decimal(9,2)", required: true, description: The price of 1000 kg.}
