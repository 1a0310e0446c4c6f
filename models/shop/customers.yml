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
