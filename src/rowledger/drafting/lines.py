"""Lines of a drafted contract, written so that users' text stays text."""

import json
import re
from collections.abc import Iterable
from typing import NamedTuple

# What YAML 1.1, which dbt reads, would take for a boolean or for nothing.
_YAML_WORDS = {"y", "n", "yes", "no", "on", "off", "true", "false", "null"}


class Line(NamedTuple):
    """Some YAML and its evidence. A suggestion is commented out, and valid once its `# ` is removed."""

    yaml: str
    evidence: str = ""
    suggested: bool = False

    def written(self, indent: int) -> str:
        evidence = "".join(char if char.isprintable() else " " for char in self.evidence)
        parts = (f"# {self.yaml}" if self.suggested else self.yaml, evidence and f"# {evidence}")
        return " " * indent + "  ".join(part for part in parts if part)


def scalar(text: str) -> str:
    """Quote a text unless it is a plain word. It must hold no Jinja, so headers go in only as column names."""
    plain = re.fullmatch("[a-z][a-z0-9_]*", text) and text not in _YAML_WORDS
    return text if plain else json.dumps(text, ensure_ascii=False)


def sequence(texts: Iterable[str]) -> str:
    return f"[{', '.join(map(scalar, texts))}]"
