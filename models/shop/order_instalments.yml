models:
  - name: order_instalments
    description: >
      One row is an instalment of an accepted order. This model is written by hand, and one record properly becomes
      several in it, so its rows are counted against what each order calls for.
    columns:
      - {name: raw_row_id, description: The delivery of the order.}
      - {name: order_id, description: The order.}
      - {name: instalment, description: "1, 2, … for each order."}
      - {name: gross_amount, description: "Its part of the order's total, before the discount. The first takes the odd cents."}
    data_tests:
      - rowledger.fan_out_balance:
          name: order_instalments_fan_out_balance
          arguments: {parents: ref('silver_orders'), id: raw_row_id, expected: instalments}
