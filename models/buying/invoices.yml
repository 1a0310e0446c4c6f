# yaml-language-server: $schema=../../contract.schema.json
models:
  - name: stg_invoices
    description: One vendor's invoice for one load.
    config:
      meta:
        rowledger:
          from: ref('invoice_lines')
          key: [invoice_id]
          business_day: invoiced_on
          columns:
            invoice_id: {type: text, description: The number of the invoice.}
            note_id: {type: text, required: true, description: The delivery note that it is for.}
            invoiced_on: {type: date, description: The day that it was booked.}
            amount: {type: "decimal(12,2)", required: true, description: What it asks.}
