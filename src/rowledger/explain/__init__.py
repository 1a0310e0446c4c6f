"""The story of one delivery or key."""
