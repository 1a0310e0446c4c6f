"""A match's open items, in the terminal and in a spreadsheet."""
