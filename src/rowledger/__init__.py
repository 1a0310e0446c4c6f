"""The compiler and the command line of rowledger. Every rule about outcomes lives in the dbt macros."""

from dataclasses import asdict
from typing import Any

__version__ = "0.3.0"

Json = dict[str, Any]


def json_of(answer: Any) -> Json:
    """A dataclass as JSON. A field such as `from_` has its underscore only because Python reserves the word."""
    return asdict(answer, dict_factory=lambda fields: {name.removesuffix("_"): value for name, value in fields})
