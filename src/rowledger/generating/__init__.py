"""The files that dbt needs for each contract: its models, their tests and their docs."""
