"""Contracts: finding them, the one typed model that checks them, and compiling what they mean."""
