# yaml-language-server: $schema=../../contract.schema.json
models:
  - name: stg_erp_receipts
    description: One load as the ERP has posted it.
    config:
      meta:
        rowledger:
          from: {relation: "ref('item_ledger_entries')", raw_row_id: "concat('E', entrynumber)"}
          key: [entry_number]
          business_day: posting_date
          columns:
            entry_number: {type: integer, description: The number of the item ledger entry.}
            entry_type: {type: text, description: Purchase for a receipt.}
            posting_date: {type: date, description: The day that it was posted for.}
            source_number: {type: text, description: The vendor.}
            document_number: {type: text, description: The posted receipt.}
            item_number: {type: text, description: The material.}
            description: {type: text, description: What the clerk typed.}
            quantity: {type: integer, required: true, description: The weight in kg.}
          derived:
            ticket_no: case when description like 'Ticket %' then substr(description, 8) end
          exclude:
            no_purchase: entry_type <> 'Purchase'
          matches:
            received_weights:
              with: scale_tickets
              amount: {own: quantity, theirs: gross_kg - tare_kg}
              tolerance: {amount: 20}
              passes:
                - {name: by_ticket, by: {ticket_no: ticket_no}}
                - name: by_vendor
                  by: {source_number: vendor_id, item_number: material}
                  window: {own: posting_date, theirs: weighed_at, before: 2 days}
                  must_agree: true
