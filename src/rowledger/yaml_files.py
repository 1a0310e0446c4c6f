"""Reading and editing users' YAML without losing their comments."""

from io import StringIO
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import MarkedYAMLError, YAMLError

from rowledger.errors import UserError


def _yaml() -> YAML:
    yaml = YAML()
    yaml.preserve_quotes = True
    yaml.width = 4096
    yaml.indent(mapping=2, sequence=4, offset=2)
    return yaml


def read_yaml(path: Path) -> Any:
    """Return the file's content, with line numbers and comments attached; None for an empty file."""
    try:
        return _yaml().load(path.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError as error:
        raise UserError(f"{path} is not UTF-8. Save it as UTF-8.") from error
    except MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise UserError(
            f"{path}{line}: not valid YAML: {error.problem}. "
            "Check the indentation, give each key once, and quote text that holds ':', '#', '{' or '['."
        ) from error
    except (YAMLError, ValueError) as error:
        raise UserError(f"{path}: not valid YAML: {error}. Quote the value.") from error


def yaml_text(content: Any) -> str:
    text = StringIO()
    _yaml().dump(content, text)
    return text.getvalue()
