"""What the tests share. tests/conftest.py says how to use it."""
