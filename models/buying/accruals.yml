# yaml-language-server: $schema=../../contract.schema.json
models:
  - name: goods_and_invoices
    description: One row is a load at its cost, or an invoice with a minus. It is written by hand, over two Silvers.
    columns:
      - {name: kind, description: load or invoice.}
      - {name: document_id, description: The number of the delivery note or of the invoice.}
      - {name: booked_on, description: The day that it counts on.}
      - {name: amount, description: What it adds to the goods that are not invoiced.}

  - name: stg_accruals
    description: One movement of goods received and not invoiced. It is held whenever purchases or invoices are.
    config:
      meta:
        rowledger:
          from: ref('goods_and_invoices')
          full_extract: true
          key: [kind, document_id]
          business_day: booked_on
          columns:
            kind: {type: text, description: load or invoice.}
            document_id: {type: text, description: The number of the delivery note or of the invoice.}
            booked_on: {type: date, description: The day that it counts on.}
            amount: {type: "decimal(12,2)", required: true, description: What it adds to the goods that are not invoiced.}
          reports:
            not_invoiced:
              description: What each day adds to the goods that are received and not invoiced.
              grain: [business_day]
              measures: {amount: sum(amount)}
