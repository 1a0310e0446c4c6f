"""Landing each file as one batch, in a folder or a volume, and in the place of another."""
