"""The files that dbt needs for each contract: one-line models, their tests and their docs."""
