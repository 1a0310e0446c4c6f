"""A preview in the terminal, and as a comment for a pull request."""

import re
from collections.abc import Iterator
from dataclasses import asdict
from decimal import localcontext
from typing import NamedTuple

from rowledger import Json
from rowledger.findings import Finding
from rowledger.output.screen import BAD, Screen, text
from rowledger.output.wording import clipped, counted, decimal, listed, number, shown
from rowledger.status.signatures import day_runs
from rowledger.warehouse.diff import Figures
from rowledger.warehouse.preview import EntityPreview

_MOST_ROWS = 20


class _Part(NamedTuple):
    """A sentence, and the table under it, if any."""

    words: str
    headers: list[str]
    rows: list[list[str]]
    numbers: int = 0
    """How many of the last columns hold numbers."""


def as_json(entity: EntityPreview) -> Json:
    found = asdict(entity, dict_factory=lambda fields: {name.removesuffix("_"): value for name, value in fields})
    return found | {"findings": list(map(Finding.as_json, entity.findings))}


def show_preview(screen: Screen, preview: list[EntityPreview]) -> None:
    if not preview:
        screen.line("This project has no contract yet. Draft one: rowledger new ENTITY FILE")
    for entity in preview:
        screen.line(text(entity.entity, "bold"), ": ", text(_headline(entity), BAD if entity.held_by else ""))
        for part in _parts(entity):
            screen.line()
            screen.line(part.words, indent=2)
            if part.rows:
                screen.table(part.headers, part.rows, right=part.headers[len(part.headers) - part.numbers :])
        if entity.changes_anything:
            screen.line()


def as_markdown(preview: list[EntityPreview]) -> str:
    blocks = ["## rowledger preview"]
    for entity in preview:
        blocks.append(f"**{_escaped(entity.entity)}**: {_escaped(_headline(entity))}")
        for part in _parts(entity):
            blocks.append(_escaped(part.words))
            ruler = ["---"] * (len(part.headers) - part.numbers) + ["---:"] * part.numbers
            rows = [map(_escaped, part.headers), ruler, *(map(_escaped, row) for row in part.rows)]
            blocks += ["\n".join(f"| {' | '.join(row)} |" for row in rows)] * bool(part.rows)
    return "\n\n".join(blocks)


def _escaped(words: str) -> str:
    """Users' text must not end a cell, or become a link, a tag or a mention. An underscore within a word is safe."""
    line = clipped(" ".join(words.split()), 600)
    line = re.sub(
        r"[\\`*\[\]|~$]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", line.replace("&", "&amp;").replace("<", "&lt;")
    )
    return re.sub(r"[@#]|:(?=//)|(?<=www)\.", "\\g<0>&#8203;", line)


def _headline(entity: EntityPreview) -> str:
    moved = sum(move.deliveries for move in entity.moves if move.from_)
    new = sum(move.deliveries for move in entity.moves if not move.from_)
    lines = sum(report.lines_changed for report in entity.reports)
    matched = sum(move.records for match in entity.matches for move in match.moves)
    counts = [
        counted(moved, "delivery moves", "deliveries move") if moved else "",
        counted(new, "delivery is new", "deliveries are new") if new else "",
        counted(matched, "record of a match moves", "records of a match move") if matched else "",
        counted(lines, "published line changes", "published lines change") if lines else "",
    ]
    headline = listed(list(filter(None, counts)))
    if sources := entity.not_previewed:
        unknown = f"not previewed, since it is made from {listed(sources)} by your own models, and may change with that"
        headline = f"{unknown}. Apart from that, {headline}" if headline else unknown
    headline = headline or "no outcome and no published line changes"
    if not entity.stored_deliveries:
        headline = f"this target holds none of its deliveries yet; {headline}"
    if entity.held_by:
        return f"{headline}. The verdict would be HOLD ({', '.join(entity.held_by)}), which publishes nothing."
    return f"{headline}."


def _parts(entity: EntityPreview) -> Iterator[_Part]:
    for file in entity.left_out:
        yield _Part(f"{file} is not in the warehouse as it stands, and its edits are left out.", [], [])
    for finding in (one for one in entity.findings if one.name != "closed_days_unchanged"):
        yield _Part(f"{finding.level}: {finding.name}: {' '.join(finding.message.splitlines())}", [], [])
    if moves := entity.moves:
        rows = [
            [
                _state(move.from_outcome, move.from_),
                _state(move.to_outcome, move.to),
                move.example,
                number(move.deliveries),
            ]
            for move in moves
        ]
        yield _Part("Outcomes", ["from", "to", "such as", "deliveries"], rows, 1)
    for match in (match for match in entity.matches if match.moves):
        rows = [
            [
                move.from_ or "(new)",
                "another counterpart" if move.from_ == move.to else move.to or "(gone)",
                move.example,
                number(move.records),
                number(move.pairs),
            ]
            for move in match.moves
        ]
        yield _Part(f"The match {match.match}", ["from", "to", "such as", "records", "pairs"], rows, 2)
    for one in entity.adjustments:
        yield _Part(
            f"An adjustment of {day_runs(one.days)} is booked on {one.booked_on}. {one.decided_by}: {one.note}", [], []
        )
    if changes := entity.closed_day_changes:
        rows = [[change.business_day, change.difference] for change in changes[:_MOST_ROWS]]
        words = (
            f"{counted(len(entity.closed_days), 'closed day')} would change, and must be adjusted, reopened or restated"
        )
        yield _Part(words, ["day", "difference"], rows)
    for report in (report for report in entity.reports if report.lines_changed):
        figures = ["measure", "before", "after", "change"]
        yield _Part(f"{report.report}, as a whole", figures, list(map(_movement, report.measures)), 3)
        lines = report.lines[:_MOST_ROWS]
        rows = [
            [*map(shown, line.grain.values()), *_movement(measure)]
            for line in lines
            for measure in line.measures
            if measure.before != measure.after
        ]
        first = f"the first {len(lines)} of " * (len(lines) < report.lines_changed)
        words = f"{report.report}, {first}{counted(report.lines_changed, 'line')}"
        yield _Part(words, [*lines[0].grain, *figures], rows, 3)


def _state(outcome: str | None, reason: str | None) -> str:
    return "(new)" if outcome is None else outcome if outcome == reason else f"{outcome}: {reason}"


def _movement(measure: Figures) -> list[str]:
    figures = measure.before, measure.after
    before, after = (decimal(figure or 0) for figure in figures)
    with localcontext(prec=80):
        change = "" if before is None or after is None else "+" * (after > before) + number(after - before)
    return [measure.measure, *("" if figure is None else number(figure) for figure in figures), change]
