"""How people spell values and headers."""
