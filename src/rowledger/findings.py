"""The catalogue of findings, which macros/findings/catalogue.sql defines, and the one shape that they all have."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import cache
from typing import Literal

import yaml

from rowledger import Json
from rowledger.project import package_folder

Level = Literal["hold", "review", "note"]
LEVELS: tuple[Level, ...] = ("hold", "review", "note")


@dataclass(frozen=True)
class Entry:
    """A finding's definition, with what its kind says. The catalogue's own comment explains each field."""

    name: str
    level: Level
    about: str
    title: str
    means: str
    cure: list[str]
    by: Literal["build", "load", "command", "status"] = "build"
    each: Literal["report", "match", "balance"] | None = None
    answers: Literal["balance", "complete"] | None = None
    stage: Literal["input", "silver", "gold"] | None = None
    tested: bool = False
    beside: bool = False
    always: bool = False
    new: bool = False
    previewed: bool = False
    accept: bool = False
    acknowledge: bool = False
    allow: bool = False


@cache
def _parsed() -> Json:
    macro = (package_folder() / "macros/findings/catalogue.sql").read_text(encoding="utf-8")
    text = macro.partition("{% set catalogue %}")[2].partition("{% endset %}")[0]
    return dict(yaml.load(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader)))


@cache
def catalogue() -> dict[str, Entry]:
    parsed = _parsed()
    return {name: Entry(name, **parsed["kinds"][own["about"]], **own) for name, own in parsed["findings"].items()}


def entry(name: str) -> Entry:
    """By a name such as one_unit or grain_balance:daily."""
    return catalogue()[name.partition(":")[0]]


@dataclass(frozen=True)
class Finding:
    """One with no failing row has no message and no cure."""

    name: str
    level: Level
    failing_rows: int = 0
    first_rows: Sequence[Json] = ()
    message: str = ""
    cure: str = ""

    @classmethod
    def of(cls, found: Json) -> "Finding":
        """From what a macro gave."""
        texts = (found[key] or "" for key in ("message", "cure"))
        return cls(found["name"], found["level"], found["failing_rows"], found["first_rows"], *texts)

    @classmethod
    def saying(cls, name: str, message: str = "", *, allow: Collection[str] = (), **placeholders: str) -> "Finding":
        """One that a command finds with no warehouse. As in a build, a cure that cannot be filled in is left out."""
        lacking = _parsed()["placeholders"].keys() - placeholders.keys()
        lines = (line for line in entry(name).cure if lacking.isdisjoint(re.findall("[A-Z]+", line)))
        cure = re.sub("[A-Z]+", lambda word: placeholders.get(word[0], word[0]), "\n".join(lines))
        level, message = "note" if name in allow else entry(name).level, message or entry(name).means
        return cls(name, level, 1, [{"message": message}], message, cure.replace("`", ""))

    @property
    def entry(self) -> Entry:
        return entry(self.name)

    @property
    def headline(self) -> str:
        first = self.message.partition("\n")[0]
        return f"{first} ({self.failing_rows:,} in all)" if self.failing_rows > 1 else first

    @property
    def text(self) -> str:
        return f"{self.name}: {self.message}\n{self.cure}".replace("\n", "\n    ")

    def as_json(self) -> Json:
        return asdict(self) | {"about": self.entry.about, "severity": "error" if self.level == "hold" else "warn"}


@dataclass(frozen=True)
class FileFinding:
    """What the loader finds in one file. Its batch keeps the `facts`, by which a build tells whether it still holds."""

    name: str
    message: str
    facts: Mapping[str, object] = field(default_factory=dict)

    def as_json(self) -> Json:
        return {"name": self.name, "message": self.message, **self.facts}


def open_ones(findings: Sequence[Finding]) -> list[Finding]:
    """The findings with a failing row, the holds first."""
    return sorted((one for one in findings if one.failing_rows), key=lambda one: LEVELS.index(one.level))
