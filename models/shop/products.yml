# yaml-language-server: $schema=../../contract.schema.json
models:
  - name: stg_products
    description: One product in the shop's catalogue.
    config:
      meta:
        rowledger:
          from: ref('shop_products')
          key: [product_id]
          columns:
            product_id: {type: text, description: The product's number.}
            list_price: {type: "decimal(9,2)", required: true, description: The price of one in the catalogue.}
          quarantine: {owner: buying, fix_within_days: 5}
