"""Keeping the package's compiled macros between commands. dbt alone would spend seconds on them at each start."""

from contextlib import suppress
from importlib.metadata import version
from typing import Any

from dbt_common.clients.jinja import TemplateCache, get_environment, template_cache
from jinja2 import FileSystemBytecodeCache, FunctionLoader, Template, TemplateError


def keep_compiled_macros() -> None:
    """They stay in dbt's sandbox, and Jinja compiles one again when its text has changed.

    Jinja keeps them in a temporary folder that only this user can open. target/ would not do, since it is
    passed around, and what is kept here is code.
    """
    compiler = f"dbt-common {version('dbt-common')} jinja2 {version('jinja2')}"

    def get_node_template(node: Any) -> Template:
        if node.macro_sql not in template_cache.file_cache and getattr(node, "package_name", None) == "rowledger":
            # With no such folder, or with a mistake in the macro, dbt goes its own way.
            with suppress(OSError, RuntimeError, TemplateError):
                environment = get_environment(node)
                environment.bytecode_cache = FileSystemBytecodeCache()
                template_cache.file_cache[node.macro_sql] = FunctionLoader(lambda _: node.macro_sql).load(
                    environment, f"{node.unique_id} {compiler}", environment.make_globals({})
                )
        return TemplateCache.get_node_template(template_cache, node)

    template_cache.get_node_template = get_node_template  # type: ignore[method-assign]
