"""Text with placeholders in it, which dbt fills in when it parses the generated models.

A placeholder is a Jinja expression: the author's `var()` or `env_var()`, or a macro that gives an engine's own SQL.
It stands in an ordinary string, between two characters that no UTF-8 file can hold.
"""

import json
import re
from collections.abc import Mapping
from typing import Any

_OPEN, _CLOSE = "\ud800", "\ud801"
PLACEHOLDER = re.compile(f"{_OPEN}([^{_CLOSE}]*){_CLOSE}")


def placeholder(expression: str) -> str:
    return f"{_OPEN}{expression}{_CLOSE}"


def call(macro: str, *arguments: Any) -> str:
    """A placeholder for what a macro gives."""
    return placeholder(f"{macro}({', '.join(map(jinja, arguments))})")


def has_placeholder(value: Any) -> bool:
    return isinstance(value, str) and _OPEN in value


def as_template(text: str) -> str:
    """The text with each placeholder as the author wrote it."""
    return PLACEHOLDER.sub(r"{{ \1 }}", text)


def jinja(value: Any) -> str:
    """A Jinja expression, on one line, that gives this value with its placeholders filled."""
    if isinstance(value, Mapping):
        # Two closing braces in a row would end a {{ … }} for some of dbt's readers.
        pairs = ", ".join(f"{jinja(key)}: {jinja(item)}" for key, item in value.items())
        return "{" + pairs + (" }" if pairs.endswith("}") else "}")
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(jinja, value))}]"
    if not isinstance(value, str):
        return "none" if value is None else json.dumps(value)
    parts = PLACEHOLDER.split(value)
    pieces = [_operand(part) if odd % 2 else _string(part) for odd, part in enumerate(parts) if part]
    return " ~ ".join(pieces) or "''"


def _operand(expression: str) -> str:
    return expression if re.fullmatch(r"[\w.]+(\([^()]*\))?", expression) else f"({expression})"


def _string(text: str) -> str:
    """dbt looks for Jinja's tags before it knows what is a string, so a brace that could be part of one is escaped."""
    quote = '"' if "'" in text or " " in text else "'"
    escaped = text.replace("\\", "\\\\").replace(quote, f"\\{quote}")
    escaped = re.sub(r"\{(?=[{%#])|(?<=[}%#])\}", lambda brace: f"\\u{ord(brace[0]):04x}", escaped)
    # dbt 2 reads the escapes of JSON, but not \x or \U.
    return (
        quote
        + "".join(
            c if c.isprintable() or c > "\uffff" else json.dumps(c)[1:-1].replace("\x7f", "\\u007f") for c in escaped
        )
        + quote
    )
