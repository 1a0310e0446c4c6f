"""Putting the page together, within a size that no amount of data can push it past."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from rowledger import Json, __version__
from rowledger.alerting.situation import LeftFile
from rowledger.dashboard import charts, lists, today
from rowledger.dashboard.assets import assets
from rowledger.dashboard.names import meaning
from rowledger.dashboard.reading import Details, read_details
from rowledger.dashboard.reports import pack_all
from rowledger.errors import UserError
from rowledger.matching.render import NEXT_STEP
from rowledger.output import commands, wording
from rowledger.output.files import write_whole
from rowledger.output.terminal import printable
from rowledger.project import Project
from rowledger.status import periods, reconciliation
from rowledger.status.render import verdict_words
from rowledger.status.render_balances import remark
from rowledger.values.units import units_among
from rowledger.warehouse import Warehouse

MOST_BYTES = 4_000_000
_REPORT_BYTES = 800_000
"""Of those, for the rows of all reports."""
LONGEST_TEXT = 400
_MOST_ROWS, _ROWS_IN_ALL, _FEWEST_ROWS = 1000, 4000, 10


@dataclass(frozen=True)
class Room:
    rows: int
    """The length of any one list."""
    entities: int
    """How many entities have a section of their own. The overview has room for ten times as many."""


def write_dashboard(
    project: Project,
    warehouse: Warehouse | None,
    status: Json,
    path: Path,
    target: str | None,
    left: Iterable[LeftFile] = (),
) -> None:
    """A project with no contract needs no warehouse. The page's commands name the `target`. `left` is of an inbox."""
    if path.exists() and not path.is_file():
        raise UserError(f"{path} is not a file. Name one: rowledger report -o report.html")
    rows = max(_FEWEST_ROWS, min(_MOST_ROWS, _ROWS_IN_ALL // max(len(status["entities"]), 1)))
    details = read_details(project, warehouse, status, rows) if warehouse else {}
    write_whole(path.resolve(), render(project.name, status, details, target, left))


def render(
    title: str, status: Json, details: Mapping[str, Details], target: str | None = None, left: Iterable[LeftFile] = ()
) -> str:
    """`details` has each entity that is built."""
    template = _environment(target).get_template("page.html")
    entities = today.by_urgency([one | vars(details.get(one["entity"], Details())) for one in status["entities"]])
    context: Json = {"title": title, "status": status, "assets": assets(), "version": __version__}
    context |= {
        "entities": entities,
        "verdict": today.verdict(status),
        "tasks": today.tasks(entities, status["matches"], left),
    }
    context["packed"] = pack_all([report for one in entities for report in one["reports"]], _REPORT_BYTES)
    for room in _rooms(len(entities)):
        sections = [entity for entity in entities[: room.entities] if entity["verdict"]]
        if page := _joined_within(template.generate(context, sections=sections, room=room), MOST_BYTES):
            return page
    raise AssertionError("A page with no entity fits.")


def _rooms(entities: int) -> Iterator[Room]:
    """Ever less room: shorter lists first, then fewer entities."""
    rows = _MOST_ROWS
    while rows > _FEWEST_ROWS:
        yield Room(rows, entities)
        rows //= 2
    while entities:
        yield Room(_FEWEST_ROWS, entities)
        entities //= 2
    yield Room(0, 0)


def _joined_within(parts: Iterator[str], most: int) -> str | None:
    kept, size = [], 0
    for part in parts:
        kept.append(part)
        size += len(part.encode())
        if size > most:
            return None
    return "".join(kept)


def _as_text(value: object) -> object:
    """Whatever the template prints is cut to length and has its control characters spelt out, and is then escaped."""
    if isinstance(value, Markup):
        return value
    return wording.clipped(printable(wording.shown(value)[: LONGEST_TEXT + 1]), LONGEST_TEXT)


def _with_command(cure: str) -> Markup:
    """Set apart the command that a cure ends in."""
    words, command = re.fullmatch(r"(?s)(.*?)((?:(?<=: )(?:dbt|rowledger) [^:]*)?)", cure).groups()  # type: ignore[union-attr]
    return Markup("{}<code>{}</code>").format(_as_text(words), _as_text(command)) if command else escape(_as_text(cure))


def _whole(command: str) -> Markup:
    """A command is never cut to length: it would then do something else."""
    return Markup("<kbd>{}</kbd>").format(printable(command))


def _environment(target: str | None) -> Environment:
    environment = Environment(
        loader=PackageLoader("rowledger.dashboard"),
        autoescape=True,
        finalize=_as_text,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    words = (wording.number, wording.percent, wording.counted, wording.listed, wording.local, wording.instant)
    for function in (*words, wording.place, wording.shown, remark, periods.span, verdict_words):
        environment.filters[function.__name__] = function
    environment.filters |= {"with_command": _with_command, "whole": _whole}
    environment.globals |= {
        "charts": charts,
        "lists": lists,
        "today": today,
        "meaning": meaning,
        "next_step": NEXT_STEP,
        "units_among": units_among,
        "target": target,
        "command": partial(commands.command, target=target),
        "decision_command": partial(commands.decision_command, target=target),
        "steps": reconciliation.steps,
    }
    return environment
