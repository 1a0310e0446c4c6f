"""The commands and files in a page of the manual, so that tests can run them."""

import re

from support.project import REPOSITORY


def blocks(page):
    """Each fenced block of the page, as (language, text)."""
    return re.findall(r"(?ms)^```(\w+)\n(.*?)^```", (REPOSITORY / page).read_text(encoding="utf-8"))


def named_file(text):
    """(path, content) of a block whose first line is a comment with a path, or None."""
    found = re.match(r"(?s)(?:#|--) (\S+\.\w+)\n(.*)", text)
    return found and found.groups()


def commands(console):
    """Each command of a console block, with the lines shown under it."""
    return [(step.splitlines()[0], step.splitlines()[1:]) for step in re.split(r"(?m)^\$ ", console)[1:]]


def shows(output, lines):
    """Whether the output has these whole lines in this order, whatever their spacing. `...` stands for any text."""
    left = iter("".join(line.split()) for line in output.splitlines())
    patterns = (".*".join(re.escape("".join(part.split())) for part in line.split("...")) for line in lines)
    return all(any(re.fullmatch(pattern, line) for line in left) for pattern in patterns)
