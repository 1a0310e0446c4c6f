"""Closing a period: what stands against it, what is signed, and the evidence of it."""
