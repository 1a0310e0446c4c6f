seeds:
  - name: item_ledger_entries
    description: One row is an item ledger entry, with the fields of Business Central's API. The clerk types the ticket's number into the description, or forgets to.
    config:
      # Or dbt 2 would put the names in lower case.
      quote_columns: true
      column_types: {documentNumber: string}
    columns:
      - {name: entryNumber, description: The number of the entry.}
      - {name: itemNumber, description: The material.}
      - {name: postingDate, description: The day that it was posted for.}
      - {name: entryType, description: Purchase for a receipt.}
      - {name: sourceNumber, description: The vendor.}
      - {name: documentNumber, description: The posted receipt.}
      - {name: description, description: What the clerk typed.}
      - {name: quantity, description: The weight in kg.}
  - name: scale_export
    description: One row is a ticket of the scale house. T707 has no tare.
    config:
      column_types: {weighed_at: string}
    columns:
      - {name: ticket_no, description: The number on the ticket.}
      - {name: vendor_id, description: The vendor.}
      - {name: material, description: What was weighed.}
      - {name: weighed_at, description: When the truck was weighed in.}
      - {name: gross_kg, description: The truck with its load.}
      - {name: tare_kg, description: The empty truck.}
