"""What is inferred from the rows, whatever the format: the header, totals, the decimal mark and the date order."""
