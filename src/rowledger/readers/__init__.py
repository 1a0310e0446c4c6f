"""Reading files as people send them: from the bytes of each format to rows of text."""
