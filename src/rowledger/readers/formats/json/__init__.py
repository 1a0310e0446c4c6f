"""JSON, JSON Lines and the pages of an API."""
