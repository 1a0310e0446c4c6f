"""The command line's side of a match: its open items, decisions on them, and what is told of it."""
