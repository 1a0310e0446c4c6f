"""Reading and editing users' YAML without losing their comments."""

from collections.abc import Iterator
from contextlib import contextmanager
from io import StringIO
from pathlib import Path
from typing import Any

import yaml
from ruamel.yaml import YAML
from ruamel.yaml.error import MarkedYAMLError, YAMLError

from rowledger.errors import UserError


def _yaml() -> YAML:
    editor = YAML()
    editor.preserve_quotes = True
    editor.width = 4096
    editor.indent(mapping=2, sequence=4, offset=2)
    return editor


def read_yaml(path: Path) -> Any:
    """Return the file's content, with line numbers and comments attached; None for an empty file."""
    with _as_user_errors(path):
        return _yaml().load(path.read_text(encoding="utf-8-sig"))


def read_as_dbt(path: Path) -> tuple[Any, yaml.Node]:
    """Return the content as dbt reads it, where `no` is false and 12:30 is 750, and the nodes that give its lines."""
    with _as_user_errors(path):
        loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)(path.read_text(encoding="utf-8-sig"))
        if not (root := loader.get_single_node()):
            return None, root
        _refuse_repeated_keys(root, set())
        return loader.construct_document(root), root


def _refuse_repeated_keys(node: yaml.Node, met: set[int]) -> None:
    """PyYAML would keep the last, and so drop a rule in silence."""
    if isinstance(node, yaml.ScalarNode) or id(node) in met:
        return
    met.add(id(node))
    keys = set()
    for key, value in node.value if isinstance(node, yaml.MappingNode) else ((None, item) for item in node.value):
        if isinstance(key, yaml.ScalarNode) and key.value != "<<":
            if key.value in keys:
                raise yaml.MarkedYAMLError(problem=f'found duplicate key "{key.value}"', problem_mark=key.start_mark)
            keys.add(key.value)
        _refuse_repeated_keys(value, met)


@contextmanager
def _as_user_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except UnicodeDecodeError as error:
        raise UserError(f"{path} is not UTF-8. Save it as UTF-8.") from error
    except (MarkedYAMLError, yaml.MarkedYAMLError) as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise UserError(
            f"{path}{line}: not valid YAML: {error.problem}. "
            "Check the indentation, give each key once, and quote text that holds ':', '#', '{' or '['."
        ) from error
    except (YAMLError, yaml.YAMLError, ValueError) as error:
        raise UserError(f"{path}: not valid YAML: {error}. Quote the value.") from error


def yaml_text(content: Any) -> str:
    text = StringIO()
    _yaml().dump(content, text)
    return text.getvalue()
