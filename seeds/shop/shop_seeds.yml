seeds:
  - name: shop_customers
    description: One row is a delivery of a customer. Written by scripts/shop_seeds.py.
    config:
      column_types:
        raw_row_id: string
        _batch_id: string
        _line: string
        _arrived_at: string
        customer_id: string
        email: string
        tier: string
    columns:
      - {name: raw_row_id, description: The id of the delivery.}
      - {name: _batch_id, description: The nightly export that it came in.}
      - {name: _line, description: Its place in that export.}
      - {name: _arrived_at, description: When the export arrived.}
      - {name: customer_id, description: The customer's number. One has none.}
      - {name: email, description: Where receipts are sent. Two have none.}
      - {name: tier, description: "Standard, silver or gold."}

  - name: shop_products
    description: One row is a delivery of a product. Written by scripts/shop_seeds.py.
    config:
      column_types:
        raw_row_id: string
        _batch_id: string
        _line: string
        _arrived_at: string
        product_id: string
        list_price: string
    columns:
      - {name: raw_row_id, description: The id of the delivery.}
      - {name: _batch_id, description: The nightly export that it came in.}
      - {name: _line, description: Its place in that export.}
      - {name: _arrived_at, description: When the export arrived.}
      - {name: product_id, description: The product's number.}
      - {name: list_price, description: The price of one. One product has none.}

  - name: shop_orders
    description: One row is a delivery of an order. Written by scripts/shop_seeds.py.
    config:
      column_types:
        raw_row_id: string
        _batch_id: string
        _line: string
        _arrived_at: string
        order_id: string
        customer_id: string
        ordered_on: string
        order_total: string
        discount_percent: string
        instalments: string
    columns:
      - {name: raw_row_id, description: The id of the delivery.}
      - {name: _batch_id, description: The nightly export that it came in.}
      - {name: _line, description: Its place in that export.}
      - {name: _arrived_at, description: When the export arrived.}
      - {name: order_id, description: The order's number.}
      - {name: customer_id, description: Who placed it. Two name no known customer.}
      - {name: ordered_on, description: The day it was placed.}
      - {name: order_total, description: The sum of its lines. One is a cent out.}
      - {name: discount_percent, description: The discount. Two are too high for the customer's tier.}
      - {name: instalments, description: In how many parts it is paid.}

  - name: shop_order_items
    description: One row is a delivery of a line of an order. Written by scripts/shop_seeds.py.
    config:
      column_types:
        raw_row_id: string
        _batch_id: string
        _line: string
        _arrived_at: string
        order_item_id: string
        order_id: string
        product_id: string
        quantity: string
        unit_price: string
    columns:
      - {name: raw_row_id, description: The id of the delivery.}
      - {name: _batch_id, description: The nightly export that it came in.}
      - {name: _line, description: Its place in that export.}
      - {name: _arrived_at, description: When the export arrived.}
      - {name: order_item_id, description: The line's number.}
      - {name: order_id, description: Its order. Two name no known order.}
      - {name: product_id, description: What was ordered. Two name no known product.}
      - {name: quantity, description: How many. One is zero.}
      - {name: unit_price, description: The price of one. Three are negative.}
