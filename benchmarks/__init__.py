"""Whole commands against plain DuckDB SQL and dataframely, measured in one run. See docs/speed.md."""
