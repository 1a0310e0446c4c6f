"""Rich output in which every cell is plain text: never markup, an emoji code or a terminal control."""

import json
from collections.abc import Iterable, Sequence

import click
from rich import box
from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from rowledger import Json
from rowledger.output.terminal import one_line
from rowledger.output.wording import clipped

Cell = str | Text
GOOD, MIND, BAD, QUIET = "bold green", "bold yellow", "bold red", "dim"
_LONGEST_CELL = 600
_PIPED_WIDTH = 200  # A log or a grep is better served by whole lines.


def text(words: object, style: str = "") -> Text:
    return Text(clipped(one_line(words), _LONGEST_CELL), style)


def print_json(answer: Json) -> None:
    click.echo(json.dumps(answer, indent=2))


class Screen:
    def __init__(self, console: Console | None = None) -> None:
        self.console = console or Console(markup=False, emoji=False, highlight=False)
        if console is None and not self.console.is_terminal:
            self.console.width = max(self.console.width, _PIPED_WIDTH)

    def line(self, *parts: Cell, indent: int = 0) -> None:
        self._print(Text.assemble(*map(_cell, parts)), indent)

    def heading(self, words: str) -> None:
        self.line()
        self.line(text(words, "bold"), indent=2)

    def table(self, headers: Sequence[str], rows: Iterable[Sequence[Cell]], *, right: Sequence[str] = ()) -> None:
        """`right` names the columns that hold numbers."""
        table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, header_style=QUIET)
        for header in headers:
            table.add_column(text(header), justify="right" if header in right else "left", overflow="fold")
        for row in rows:
            table.add_row(*map(_cell, row))
        self._print(table, 4)

    def facts(self, rows: Iterable[tuple[str, Cell]]) -> None:
        grid = Table.grid(padding=(0, 2))
        grid.add_column(style=QUIET, no_wrap=True)
        grid.add_column(overflow="fold")
        for label, value in rows:
            grid.add_row(text(label), _cell(value))
        self._print(grid, 2)

    def _print(self, content: RenderableType, indent: int) -> None:
        self.console.print(Padding(content, (0, 0, 0, indent), expand=False) if indent else content)


def _cell(value: Cell) -> Text:
    return value if isinstance(value, Text) else text(value)
