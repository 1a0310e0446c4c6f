"""The compiler and the command line of rowledger. Every rule about outcomes lives in the dbt macros."""

from typing import Any

__version__ = "0.4.0"

Json = dict[str, Any]
