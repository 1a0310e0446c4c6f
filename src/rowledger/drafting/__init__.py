"""Drafting a contract from the files that it is to describe."""
