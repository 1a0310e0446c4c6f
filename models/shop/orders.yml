# yaml-language-server: $schema=../../contract.schema.json
models:
  - name: stg_orders
    description: One order placed with the shop.
    config:
      meta:
        rowledger:
          from: ref('shop_orders')
          key: [order_id]
          business_day: ordered_on
          columns:
            order_id: {type: text, description: The order's number.}
            customer_id: {type: text, required: true, references: customers.customer_id, description: Who placed it.}
            ordered_on: {type: date, description: The day it was placed.}
            order_total: {type: "decimal(11,2)", required: true, description: "The sum of its lines, before the discount."}
            discount_percent: {type: integer, required: true, min: 0, description: The discount on the whole order.}
            instalments: {type: integer, required: true, min: 1, max: 3, description: In how many parts it is paid.}
          lookups:
            customer: {to: customers, by: {customer_id: customer_id}}
            lines:
              to: order_items
              by: {order_id: order_id}
              measures:
                total: sum(quantity * unit_price)
          derived:
            tier: customer.tier
          business_rules:
            discount_within_tier: discount_percent <= case customer.tier when 'gold' then 20 when 'silver' then 10 else 5 end
            total_matches_lines: order_total = lines.total
          quarantine:
            owner: order-desk
            fix_within_days: 2
            owners: {discount_within_tier: sales-manager}
          reports:
            daily_sales:
              description: One row is the accepted orders of one tier of customers on one day, before discounts.
              grain: [business_day, tier]
              measures:
                order_count: count(*)
                gross_sales: sum(order_total)
