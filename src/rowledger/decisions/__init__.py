"""The decisions file, read and written with no warehouse."""
