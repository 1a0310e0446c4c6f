"""Seeded random walks through what users do, compared after each step with a reference that reads only the files."""
