"""The `var()`, `env_var()` and `target` of a contract.

One that gives a plain value, such as a limit in a rule, stays in the generated models as a placeholder for dbt to fill.
One that shapes the models, as a type or a key does, is filled in now.
"""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from typing import Any

from rowledger.contracts.column_types import NUMBERS
from rowledger.contracts.mistakes import Keypath, Mistake, under
from rowledger.contracts.placeholders import as_template, has_placeholder, placeholder
from rowledger.dbt_internals.parsing import render
from rowledger.errors import UserError
from rowledger.project import Project, env_var
from rowledger.project.profiles import find_target

DOC = re.compile(r"""\{\{\s*doc\(\s*['"][\w.]+['"]\s*(?:,\s*['"]\w+['"]\s*)?\)\s*\}\}""")
_SQL = re.compile(
    r"(derived|exclude|rules|business_rules|warnings)/[^/]+(/sql)?|delete_when|(from/)?(raw_row_id|batch_id|arrived_at|line)"
    r"|((reports|lookups)/[^/]+|control_totals)/measures/[^/]+(/sql)?|matches/[^/]+/amount/(own|theirs)"
)
_PLAIN_VALUE = re.compile(
    r"columns/[^/]+/(min|max|description|values(/\d+)?)|time_zone|null_values(/\d+)?|quarantine/.+|close/late_days"
    r"|full_extract/hold_above|lookups/[^/]+/as_of/max_age_days|approval/above/[^/]+"
    r"|matches/[^/]+/(tolerance(/amount|/share)?|passes/\d+/window/(before|after))"
    r"|(reports/[^/]+|control_totals)/tolerance/[^/]+|reports/[^/]+/((measures/[^/]+/)?description|owner)"
)
_SQL_CONSTANT = re.compile(r"\s*([-+]?[0-9]*[.]?[0-9]+|true|false)\s*", re.IGNORECASE)
_AS_JINJA = "dbt reads {{ and {# as Jinja and drops the text. Put it between {% raw %} and {% endraw %}."


class Variables:
    def __init__(self, project: Project, flags: Any = None, *, target: str | None = None) -> None:
        """`flags` are those of the dbt command that is running, if any: its --vars, --target and --profiles-dir."""
        self._project, self._flags, self._target_name = project, flags, target
        self.were_read = False

    def with_placeholders(self, keys: dict[str, Any]) -> Any:
        """The keys as the generated models are to have them."""
        return self._read(keys, (), keys, fill=False)

    def filled(self, keys: dict[str, Any]) -> Any:
        """The keys as dbt would read them here and now. A variable that is not set stays a placeholder."""
        return self._read(keys, (), keys, fill=True)

    def _read(self, value: Any, path: Keypath, keys: dict[str, Any], *, fill: bool) -> Any:
        if isinstance(value, dict):
            return {key: self._read(item, (*path, key), keys, fill=fill) for key, item in value.items()}
        if isinstance(value, list):
            return [self._read(item, (*path, place), keys, fill=fill) for place, item in enumerate(value)]
        if not isinstance(value, str):
            return value.isoformat() if isinstance(value, date) else value
        if path[-1] == "description" and DOC.search(value):
            return self._described(value, path)
        if not re.search(r"\{[{%#]", value):
            return re.sub(r"\r\n?", "\n", value).removesuffix("\n")
        with under(*path):
            text = _as_placeholders(value)
            if text is not None and self._can_defer(text, path, keys):
                with suppress(_Unset):
                    return self._rendered(value) if fill else text
                return text
            return self._rendered(value)

    def _described(self, text: str, path: Keypath) -> str:
        """Leave doc() unrendered: dbt resolves it in the generated property files."""
        text = re.sub(r"\{%-? *(end)?raw *-?%\}", "", text)
        if re.search(r"\{[{%#]", DOC.sub("", text)):
            raise Mistake("a description with a doc() can hold no other Jinja. Move that into the docs block.", *path)
        return re.sub(r"\r\n?", "\n", text).removesuffix("\n")

    def _can_defer(self, text: str, path: Keypath, keys: dict[str, Any]) -> bool:
        """Whether dbt can fill these placeholders later. If they shape the models, they must be filled now."""
        place = "/".join(map(str, path))
        if _SQL.fullmatch(place):
            from rowledger.contracts.sql.tokens import tokens_of

            for token in (token for token in tokens_of(text) if has_placeholder(token.text) and token.kind != "string"):
                with suppress(_Unset):
                    if not _SQL_CONSTANT.fullmatch(str(self._rendered(as_template(token.text)))):
                        return False
            return True
        if path[0] == "columns" and path[2:] in [("min",), ("max",)]:
            return str(keys["columns"][path[1]].get("type")).startswith((*NUMBERS, "date"))
        return bool(_PLAIN_VALUE.fullmatch(place))

    def _rendered(self, template: str) -> Any:
        from jinja2 import TemplateError

        self.were_read = True
        context = {"var": self._var, "env_var": self._env_var, "target": _LazyTarget(self._target)}
        try:
            return render(template, context)
        except (TemplateError, TypeError, UserError) as error:
            known = "A contract knows var(), env_var() and target."
            raise _Unset(f"this cannot be filled in ({error}). {known}") from error

    def _var(self, name: str, default: Any = ...) -> Any:
        value = (getattr(self._flags, "VARS", None) or {}).get(name, self._project.var(name))
        if value is None and default is ...:
            raise _Unset(f"this needs the variable {name}. Set it under `vars`, or give a default.")
        return default if value is None else value

    def _env_var(self, var: str, default: Any = None) -> Any:
        if (value := env_var(var, default)) is None:
            raise _Unset(f"this needs the environment variable {var}. Set it, or give a default.")
        return value

    def _target(self, key: str) -> str:
        name, folder = (getattr(self._flags, flag, None) for flag in ("TARGET", "PROFILES_DIR"))
        target = find_target(self._project, name or self._target_name, folder)
        if target and (value := target.name if key in ("name", "target_name") else target.get(key)):
            return value
        raise _Unset(f"this needs target.{key}, which the profile does not give here. Set it there.")


def _as_placeholders(template: str) -> str | None:
    """The template with a placeholder for each {{ … }}, or None if it has logic of its own."""
    from jinja2 import Environment, TemplateSyntaxError

    try:
        tokens = [(kind, text) for _, kind, text in Environment().lex(template)]
    except TemplateSyntaxError as error:
        raise Mistake(_AS_JINJA) from error
    text, expression, plain = "", "", True
    for kind, token in tokens:
        if kind == "comment_begin" or (kind == "variable_end" and not re.search(r"var\(|target\.", expression)):
            raise Mistake(_AS_JINJA)
        plain = plain and kind != "block_begin" and token not in ("as_native", "as_bool")
        if kind == "variable_end":
            text += placeholder(expression.strip())
        text += token if kind == "data" else ""
        expression = "" if kind == "variable_begin" else expression + token
    return text if plain else None


@dataclass(frozen=True)
class _LazyTarget:
    find: Callable[[str], str]

    def __getitem__(self, key: str) -> str:
        return self.find(key)


class _Unset(Mistake):
    """A variable has no value here. It may have one where dbt runs."""
