"""Matching two sources."""
