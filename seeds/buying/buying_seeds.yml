seeds:
  - name: vendor_list
    description: One row is a vendor, as the list stands now. Take a line out and build again, to see it removed.
    columns:
      - {name: vendor_id, description: The number of the vendor.}
      - {name: name, description: Its name.}
  - name: price_list
    description: One row is a price of a material from a day on.
    config:
      column_types: {per_tonne: string}
    columns:
      - {name: material, description: What is bought.}
      - {name: valid_from, description: The first day of the price.}
      - {name: per_tonne, description: The price of 1000 kg.}
  - name: purchase_notes
    description: One row is a delivery note. N4 is of a day before steel had a price.
    columns:
      - {name: note_id, description: The number of the note.}
      - {name: vendor_id, description: The vendor.}
      - {name: material, description: What was bought.}
      - {name: bought_on, description: The day of the purchase.}
      - {name: kg, description: Its weight.}
  - name: invoice_lines
    description: One row is a vendor's invoice for one delivery note. N2 has none yet.
    config:
      column_types: {amount: string}
    columns:
      - {name: invoice_id, description: The number of the invoice.}
      - {name: note_id, description: The delivery note that it is for.}
      - {name: invoiced_on, description: The day that it was booked.}
      - {name: amount, description: What it asks.}
