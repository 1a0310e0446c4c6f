"""Whom to tell, from the variable `rowledger_alerts`."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from rowledger.alerting.sending import Channel, open_channels
from rowledger.project import PROJECT_FILE, Project, env_var

EVERYTHING = "*"
SETTING = "rowledger_alerts"
_VARIABLE = r"[A-Za-z_][A-Za-z0-9_]*"


@dataclass(frozen=True)
class Addresses:
    variables: dict[str, str] = field(default_factory=dict)
    """The environment variable of each owner."""
    mistakes: list[str] = field(default_factory=list)
    """They never quote the setting, which may be a URL with its token."""

    def channels(self, owner: str) -> list[Channel]:
        return open_channels(env_var(self.variables[owner]) or "")


def find_addresses(project: Project) -> Addresses:
    setting = project.var(SETTING) or {}
    if not isinstance(setting, dict):
        return Addresses({}, [f"{SETTING} must list owners with their variables, as in `scale-house: SCALE_ALERTS`."])
    variables = {str(owner): str(name) for owner, name in setting.items() if re.fullmatch(_VARIABLE, str(name or ""))}
    mistakes = [
        f"{SETTING}: entry {number} is not the name of an environment variable. Keep the URLs in one, and name it here."
        for number, owner in enumerate(setting, 1)
        if str(owner) not in variables
    ]
    return Addresses(variables, mistakes)


def addresses_in_text(root: Path) -> Addresses:
    """Where the project's own YAML cannot be read, "*" is still to hear of that."""
    paths = (path for name in ("vars.yml", PROJECT_FILE) if (path := root / name).is_file())
    text = re.sub("#.*", "", "\n".join(path.read_text(encoding="utf-8", errors="replace") for path in paths))
    found = re.search(rf"""(?s){SETTING}:.*?["']\*["'] *: *["']?({_VARIABLE})["']?[\s,}}]""", f"{text}\n")
    return Addresses({EVERYTHING: found[1]} if found else {})
