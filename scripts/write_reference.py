"""Write the manual's lists of contract keys, commands and findings from the code: python scripts/write_reference.py

Each page begins with words of its own, which stay. All that follows its mark is replaced.
"""

import inspect
import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import click

from rowledger.cli import COMMANDS, main
from rowledger.contracts.schema import schema_text
from rowledger.findings import catalogue

REFERENCE = Path(__file__).resolve().parents[1] / "docs/reference"
MARK = "<!-- scripts/write_reference.py writes the rest. -->"

Schema = dict[str, Any]


def contract_keys() -> Iterator[str]:
    definitions = json.loads(schema_text())["definitions"]
    keys = definitions["ContractSpec"]["properties"]
    # The keys that describe the rows of `from` may also stand beside it. They are listed once, under it.
    under_from = definitions["Source"]["properties"]
    sections = {name: key for name, key in keys.items() if _section(key)[0] not in (None, "Described")}
    yield "## Single keys"
    yield "\n".join(f"- `{name}`: {_meaning(key)}" for name, key in keys.items() if name not in sections | under_from)
    for name, key in sections.items():
        yield f"## `{name}`"
        yield _meaning(key) + (" Each has a name, and these keys:" if _section(key)[1] and name != "columns" else "")
        yield "\n".join(_listed(key, definitions))


def _section(key: Schema) -> tuple[str | None, bool]:
    """The definition that holds a key's own keys, and whether the key has several of those, each under a name."""
    if "$ref" in key:
        return key["$ref"].rpartition("/")[2], False
    for inner in (*key.get("anyOf", []), key.get("items"), key.get("additionalProperties")):
        if isinstance(inner, dict) and (name := _section(inner)[0]):
            return name, inner is key.get("additionalProperties")
    return None, False


def _listed(key: Schema, definitions: Schema, indent: str = "") -> Iterator[str]:
    section = _section(key)[0]
    # A rule or a measure with a description is explained in its key's own words.
    if section is None or section == "Described":
        return
    for name, inner in definitions[section]["properties"].items():
        required = " (required)" if name in definitions[section].get("required", []) else ""
        yield f"{indent}- `{name}`{required}: {_meaning(inner)}"
        yield from _listed(inner, definitions, indent + "  ")


def _meaning(key: Schema) -> str:
    sentences = [key["description"]]
    choices = [f"`{one}`" for option in key.get("anyOf", [key]) for one in option.get("enum", [])]
    if choices and choices[0] not in key["description"]:
        sentences.append(f"Write {', '.join(choices[:-1])} or {choices[-1]}.")
    if default := key.get("default"):
        sentences.append(f"Default: `{'true' if default is True else default}`.")
    return " ".join(sentences)


def commands() -> Iterator[str]:
    for name in COMMANDS:
        command = main.get_command(click.Context(main), name)
        assert command is not None
        options = {max(one.opts, key=len): one for one in command.params if isinstance(one, click.Option)}
        usage = [name, *command.collect_usage_pieces(click.Context(command))[1:]]
        usage += [f"{flag} {one.metavar or one.type.name.upper()}" for flag, one in options.items() if one.required]
        summary = " ".join(inspect.cleandoc(command.help or "").split("\n\n")[0].split())
        optional = ", ".join(f"`{flag}`" for flag, one in options.items() if not one.required)
        yield f"### `{' '.join(usage)}`"
        yield summary + (f"\nOptions: {optional}." if optional else "")


def findings() -> Iterator[str]:
    entries = catalogue().values()
    for title in dict.fromkeys(one.title for one in entries):
        yield f"## {title}"
        yield "\n".join(f"- `{one.name}` ({one.level}): {one.means}" for one in entries if one.title == title)


WRITERS: dict[str, Callable[[], Iterator[str]]] = {
    "contract-keys.md": contract_keys,
    "commands.md": commands,
    "findings.md": findings,
}


def page(name: str) -> str:
    own_words = (REFERENCE / name).read_text(encoding="utf-8").partition(MARK)[0]
    return "\n\n".join([own_words + MARK, *WRITERS[name]()]) + "\n"


if __name__ == "__main__":
    for name in WRITERS:
        (REFERENCE / name).write_text(page(name), encoding="utf-8")
