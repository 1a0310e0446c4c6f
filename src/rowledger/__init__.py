"""The command line of rowledger. Every rule about outcomes lives in the dbt macros."""

__version__ = "0.3.0"
