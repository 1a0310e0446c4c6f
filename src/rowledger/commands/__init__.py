"""One module per command: each parses its arguments, calls one function and prints."""
