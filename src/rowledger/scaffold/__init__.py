"""Making a dbt project ready for contracts."""
