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
