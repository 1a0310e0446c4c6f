"""Sparing dbt work that it repeats at every start. dbt has no settings for this, and no figure depends on it."""

import gc
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from typing import Any

from dbt_common.clients import jinja
from jinja2 import FileSystemBytecodeCache

_ENDS = tuple(f"end{kind} {dash}%}}" for kind in ("macro", "materialization", "test") for dash in ("", "-"))


@cache
def start_quicker() -> None:
    # Parsing makes millions of objects that all stay, and Python would look them over again and again.
    gc.set_threshold(100_000, 50, 100)
    # Nor need it look over what has been imported, even as the process ends.
    gc.freeze()
    with suppress(AttributeError, RuntimeError, OSError):
        _parse_each_macro_once(jinja.MacroFuzzEnvironment)
        _keep_compiled_macros(jinja.MacroFuzzEnvironment)


def _parse_each_macro_once(environment_class: Any) -> None:
    """dbt parses each for its name, and again for its calls. It only reads the tree."""
    parse_anew, trees = environment_class.parse, dict[str, Any]()

    def parse_once(environment: Any, source: Any, *rest: Any, **named: Any) -> Any:
        if not _is_macro(source) or rest or named:
            return parse_anew(environment, source, *rest, **named)
        return trees.pop(source, None) or trees.setdefault(source, parse_anew(environment, source))

    environment_class.parse = parse_once


def _is_macro(source: Any) -> bool:
    return isinstance(source, str) and source.endswith(_ENDS)


def _keep_compiled_macros(environment_class: Any) -> None:
    """Jinja keeps them in a temporary folder that only this user can open, each under a digest of its text."""
    compile_anew, folder = environment_class.compile, FileSystemBytecodeCache()
    versions = f"{version('dbt-common')} {version('jinja2')}"

    def compile_once(environment: Any, source: Any, *rest: Any, **named: Any) -> Any:
        bucket = None
        if _is_macro(source) and not (rest or named):
            with suppress(OSError):
                bucket = folder.get_bucket(environment, f"{versions} {type(environment)} {source}", None, source)
        if not bucket:
            return compile_anew(environment, source, *rest, **named)
        if bucket.code is None:
            bucket.code = compile_anew(environment, source)
            with suppress(OSError):
                folder.set_bucket(bucket)
        return bucket.code

    environment_class.compile = compile_once
