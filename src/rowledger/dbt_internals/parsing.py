"""Hooks into dbt's parsing, and its own way of rendering a YAML value."""

import inspect
from collections.abc import Callable, Mapping
from functools import wraps
from typing import Any

import click


def log(message: str) -> None:
    """Print a line in the log of the dbt command that is running."""
    from dbt_common.events.base_types import EventLevel
    from dbt_common.events.functions import fire_event
    from dbt_common.events.types import Note

    fire_event(Note(msg=message), level=EventLevel.INFO)


def edit_property_files(edit: Callable[[Any], None]) -> None:
    """Have `edit` change each YAML file as dbt reads it, until this dbt command ends. Plugins have no hook for that."""
    from dbt.parser import read_files

    read = inspect.unwrap(read_files.yaml_from_file)  # type: ignore[attr-defined]

    @wraps(read)
    def read_and_edit(*arguments: Any, **named: Any) -> Any:
        edit(content := read(*arguments, **named))
        return content

    read_files.yaml_from_file = read_and_edit  # type: ignore[attr-defined]
    if command := click.get_current_context(silent=True):
        command.call_on_close(lambda: setattr(read_files, "yaml_from_file", read))


def render(template: str, context: Mapping[str, Any]) -> Any:
    """Render as dbt does a value in a YAML file, where `| as_number` gives a number."""
    from dbt_common.clients.jinja import get_template
    from dbt_common.exceptions import DbtBaseException
    from jinja2 import TemplateError

    try:
        return get_template(template, dict(context), native=True).render(context)
    except DbtBaseException as error:
        raise TemplateError(str(error)) from error
