"""Every use of dbt's private Python interfaces. macros/dbt_internals has those of its Jinja context.

tests/core/test_dbt_internals.py has a test for each, so a dbt release that changes one fails there by name.
"""
