"""Seals as data: their format, and sums and differences of what they hold. It needs no warehouse."""
