"""Printing that keeps users' text from steering the terminal."""

import re

import click

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: object) -> str:
    """Spell out control characters, other than tabs and line feeds."""
    return _CONTROL.sub(lambda found: found[0].encode("unicode_escape").decode(), str(text))


def one_line(text: object) -> str:
    """A line feed in a value is spelt out too, so that what follows it cannot pose as a line of ours."""
    return re.sub(r"[\t\n\u2028\u2029]", lambda found: found[0].encode("unicode_escape").decode(), printable(text))


def say(text: str = "") -> None:
    click.echo(printable(text))


def say_aside(text: str) -> None:
    click.echo(printable(text), err=True)


def warn(text: str) -> None:
    say_aside(f"Warning: {text}")
