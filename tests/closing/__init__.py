"""Closes, adjustments and packs."""
