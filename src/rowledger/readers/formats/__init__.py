"""One reader for each file format, from bytes to rows of text."""
