"""Putting the page together, within a size that no amount of data can push it past."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from rowledger import Json, __version__
from rowledger.dashboard import charts, lists
from rowledger.dashboard.assets import assets
from rowledger.dashboard.summary import by_urgency, summary
from rowledger.errors import UserError
from rowledger.output import wording
from rowledger.output.files import write_whole
from rowledger.output.terminal import printable
from rowledger.project import Project
from rowledger.quarantine.queue import advised_lines
from rowledger.status import bridge, held_back, periods, reconciliation
from rowledger.status.render import verdict_words
from rowledger.status.render_balances import remark
from rowledger.warehouse import Warehouse
from rowledger.warehouse.balance_figures import read_series
from rowledger.warehouse.balances import balances_of
from rowledger.warehouse.dashboard import read_lists
from rowledger.warehouse.entity import EntityState

MOST_BYTES = 4_000_000
LONGEST_TEXT = 400
_MOST_ROWS, _ROWS_IN_ALL, _FEWEST_ROWS = 1000, 4000, 10


@dataclass(frozen=True)
class Room:
    rows: int
    """The length of any one list."""
    entities: int
    """How many entities have a section of their own. The overview has room for ten times as many."""


def write_dashboard(project: Project, warehouse: Warehouse | None, status: Json, path: Path) -> None:
    """A project with no contract needs no warehouse."""
    if path.exists() and not path.is_file():
        raise UserError(f"{path} is not a file. Name one: rowledger report -o report.html")
    rows = max(_FEWEST_ROWS, min(_MOST_ROWS, _ROWS_IN_ALL // max(len(status["entities"]), 1)))
    built = [one["entity"] for one in status["entities"] if one["verdict"]]
    details = {name: _with_advice(warehouse.entity(name), rows) for name in built} if warehouse else {}
    write_whole(path.resolve(), render(project.name, status, details))


def _with_advice(entity: EntityState, rows: int) -> Json:
    """An entity's lists. Its queue gets the values that were judged, with their repairs, and what is wrong."""
    found = read_lists(entity, rows) | {"series": {one.name: read_series(one) for one in balances_of(entity)}}
    queue = found.get("queue", []) if entity.is_routed else []
    lines = advised_lines(entity, [row["raw_row_id"] for row in queue])
    for row in (row for row in queue if row["raw_row_id"] in lines):
        line = lines[row["raw_row_id"]]
        came = {name: row.get(name) for name, value in line.values.items() if (value and value[:401]) != row.get(name)}
        row.update(line.values, _raw_text=line.raw_text, _advice=line.advice, _came=came)
    return found


def render(title: str, status: Json, details: Json) -> str:
    """`details` holds each entity's lists."""
    template = _environment().get_template("page.html")
    entities = by_urgency(status["entities"])
    context = {"title": title, "status": status, "summary": summary(status), "assets": assets(), "version": __version__}
    for room in _rooms(len(entities)):
        sections = [
            entity | {"lists": details.get(entity["entity"], {})}
            for entity in entities[: room.entities]
            if entity["verdict"]
        ]
        parts = template.generate(context, entities=entities, sections=sections, room=room)
        if page := _joined_within(parts, MOST_BYTES):
            return page
    raise AssertionError("A page with no entity fits.")


def _rooms(entities: int) -> Iterator[Room]:
    """Ever less room: shorter lists first, then fewer entities."""
    rows = _MOST_ROWS
    while rows > _FEWEST_ROWS:
        yield Room(rows, entities)
        rows //= 3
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


def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("rowledger.dashboard"),
        autoescape=True,
        finalize=_as_text,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    words = (wording.number, wording.percent, wording.counted, wording.listed, wording.local, wording.instant)
    for function in (*words, wording.place, wording.shown, remark, held_back.amount, periods.span, verdict_words):
        environment.filters[function.__name__] = function
    environment.filters["with_command"] = _with_command
    environment.globals |= {
        "charts": charts,
        "lists": lists,
        "bridge_rows": bridge.as_rows,
        "steps": reconciliation.steps,
    }
    return environment
