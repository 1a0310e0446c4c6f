seeds:
  - name: stockpile_log
    description: One row is an entry of the yard's log. A usage of 2,500 kg of steel in November was never written down.
    columns:
      - {name: entry, description: The number of the entry.}
      - {name: material, description: Which pile.}
      - {name: booked_on, description: The day.}
      - {name: received_kg, description: What came in.}
      - {name: used_kg, description: What was used.}
  - name: stockpile_counts
    description: One row is a pile at the end of a month.
    columns:
      - {name: sheet, description: The number of the count sheet.}
      - {name: material, description: Which pile.}
      - {name: counted_on, description: The day.}
      - {name: counted_kg, description: What lay there.}
