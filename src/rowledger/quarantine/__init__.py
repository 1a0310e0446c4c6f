"""The work queue: what is wrong with each line, and its way through a spreadsheet and back."""
