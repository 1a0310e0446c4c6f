"""The decisions seed: one CSV file, from which no decision that took effect is ever removed."""

import csv
import getpass
import hashlib
import io
import json
import re
import subprocess
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from pathlib import Path
from typing import Any

from filelock import FileLock

from rowledger.errors import UserError
from rowledger.files import write_whole
from rowledger.project import Project
from rowledger.terminal import printable

NAME = "rowledger_decisions"
FORMAT, NEEDS_APPROVAL = "1", "2"
"""The versions of a row. The first release would let a row of the second count at once, and so refuses it."""
COLUMNS = {
    "entity": "The entity that the decision is about.",
    "decision": "What was decided, such as repair, waive, accept, withdraw, undo, close, pair or approve.",
    "raw_row_id": "The delivery, for a decision on one.",
    "batch_id": "The batch, for a decision on a whole one. Beside the id of a source's row, a mark that it was seen.",
    "business_day": "The day that is closed or reopened.",
    "reason": "The reasons that held the delivery, or the findings of the accepted batch, separated by spaces.",
    "details": "A JSON object: the new text of each column for a repair, the day's figures for a close.",
    "decided_by": "Who decided.",
    "decided_at": "When, as an ISO instant. Of two decisions on one thing, the later stands.",
    "note": "Why.",
    "format": "1 or empty; 2 for a row that has no effect until it is approved, and for its request and answer.",
}
HEADER = ",".join(COLUMNS)
LONGEST_CELL = 131_072
"""In characters. dbt reads a seed with Python's csv module, which stops at a longer one."""

Row = dict[str, str]


@dataclass(frozen=True)
class Decision:
    entity: str
    decision: str
    raw_row_id: str | None = None
    batch_id: str | None = None
    business_day: date | None = None
    reason: str | None = None
    details: Mapping[str, Any] | None = None
    note: str | None = None
    """This decision's own reason why, where it differs from that of the others recorded with it."""
    decided_by: str | None = None
    """Likewise, who made it."""
    format: str = FORMAT


class Draft:
    """The seed while it is being changed."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._header, self._records = _parse(path)
        self._last = max(filter(None, map(instant, {row["decided_at"] for row in self.rows})), default=None)
        self._changed = False

    @property
    def rows(self) -> list[Row]:
        return [row for row, _ in self._records if row]

    def add(self, decisions: Sequence[Decision], *, by: str | None, note: str) -> None:
        """Add decisions under one instant that is later than any before it."""
        if not all((decision.note or note).strip() for decision in decisions):
            raise UserError("A decision needs its reason why. Add --note.")
        who = signer(by)
        now = datetime.now(UTC)
        self._last = max(now, self._last + timedelta(microseconds=1)) if self._last else now
        when = self._last.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ")
        for decision in decisions:
            row, line = as_row(decision, who, note) | {"decided_at": when}, io.StringIO()
            csv.DictWriter(line, self._header, lineterminator="\n").writerow(row)
            self._records.append((row, line.getvalue()))
        self._changed = True

    def remove(self, unwanted: Callable[[Row], bool]) -> None:
        kept = [(row, text) for row, text in self._records if not (row and unwanted(row))]
        self._changed |= len(kept) < len(self._records)
        self._records = kept

    def save(self) -> None:
        if self._changed:
            write_whole(self._path, "".join(text for _, text in self._records))


def seed_path(project: Project) -> Path:
    return project.folders("seed")[0] / "decisions" / f"{NAME}.csv"


def read(project: Project) -> list[Row]:
    """Return the recorded rows, oldest line first."""
    return Draft(seed_path(project)).rows


def expect_own_seed(project: Project) -> None:
    if elsewhere := project.var("rowledger_decisions"):
        raise UserError(f"This project keeps its decisions in {elsewhere} (rowledger_decisions). Add the row there.")


def expect_readable(decisions: Sequence[Decision], *, by: str | None, note: str) -> None:
    """Refuse now what `record` would refuse for its size or its letters, ahead of slower work."""
    for decision in decisions:
        as_row(decision, by or "", note)


@contextmanager
def editing(project: Project) -> Iterator[Draft]:
    """Keep other commands waiting, and write all of the changes or none."""
    expect_own_seed(project)
    (project.root / "target").mkdir(exist_ok=True)
    with FileLock(project.root / "target" / "decisions.lock"):
        draft = Draft(seed_path(project))
        yield draft
        draft.save()


def record(project: Project, decisions: Sequence[Decision], *, by: str | None, note: str) -> Path:
    """Add the decisions to the seed, all or none."""
    with editing(project) as draft:
        draft.add(decisions, by=by, note=note)
    return seed_path(project)


def seen_mark(raw_row_id: str) -> str | None:
    """What stands beside the id of a source's row, to show a target that lacks the row that it is not mistyped."""
    if re.fullmatch(r"b[0-9a-z]{12}-[0-9-]+", raw_row_id):
        return None
    return f"seen-{hashlib.md5(raw_row_id.encode(), usedforsecurity=False).hexdigest()[:8]}"


def instant(decided_at: str) -> datetime | None:
    """Read a `decided_at`. Where that fails the build refuses the row, and says why."""
    try:
        moment = datetime.fromisoformat(decided_at.strip())
    except ValueError:
        return None
    return moment.replace(tzinfo=moment.tzinfo or UTC)


def as_row(decision: Decision, who: str, note: str) -> Row:
    details = "" if decision.details is None else json.dumps(decision.details, ensure_ascii=False)
    row = {name: str(value or "") for name, value in vars(decision).items()} | {
        # Databricks would drop a ${x} from a seed's text.
        "details": details.replace("${", "\\u0024{"),
        "decided_by": _as_text(decision.decided_by or who),
        "note": _as_text(decision.note or note),
    }
    for name, cell in row.items():
        if fault := _fault(name, cell):
            subject = decision.raw_row_id or decision.batch_id or decision.business_day or decision.entity
            raise UserError(f"{decision.decision} {str(subject)[:80]} is refused, and nothing was recorded: {fault}")
    return row


def _fault(name: str, cell: str) -> str | None:
    """Say why dbt could not read a cell, and the cure."""
    if re.search(r"[\ud800-\udfff]", cell):
        return "it holds bytes that are not UTF-8. Type the text again."
    if len(cell) <= LONGEST_CELL:
        return None
    cure = "Shorten the values, or correct the file and use: rowledger load ENTITY FILE --replaces BATCH"
    return (
        f"its {name} would take {len(cell):,} characters, and a cell of the decisions file holds at most "
        f"{LONGEST_CELL:,}. {cure if name == 'details' else 'Shorten it.'}"
    )


def _as_text(words: str) -> str:
    """One line with no control character, which neither a spreadsheet runs as a formula nor dbt reads as NULL."""
    line = printable(" ".join(words.replace("${", "$ {").split()))
    return f"'{line}" if line.startswith(("=", "+", "-", "@")) or line.lower() == "null" else line


def _text(path: Path) -> str:
    try:
        return (path.read_text(encoding="utf-8-sig").rstrip("\n") if path.exists() else HEADER) + "\n"
    except UnicodeDecodeError as error:
        raise UserError(f"{path} is not UTF-8. Restore it from git, or save it as CSV UTF-8.") from error


def _parse(path: Path) -> tuple[list[str], list[tuple[Row, str]]]:
    """Return the header, and each row with its text. The header and blank lines have an empty row."""
    lines = io.StringIO(_text(path)).readlines()
    reader, start = csv.reader(lines, strict=True), 0
    try:
        header = next(reader)
        if set(COLUMNS) - set(header):
            raise UserError(f"{path}, line 1: the header must be {HEADER}")
        start = reader.line_num
        records: list[tuple[Row, str]] = [({}, "".join(lines[:start]))]
        for cells in reader:
            row = dict.fromkeys(header, "") | dict(zip(header, cells, strict=False)) if cells else {}
            records.append((row, "".join(lines[start : reader.line_num])))
            start = reader.line_num
    except csv.Error as error:
        cause = f"{error}. Mend the quotes of that line."
        if "field limit" in str(error):
            cause = (
                f"a cell has more than {LONGEST_CELL:,} characters, which dbt cannot read. "
                "Shorten it or remove the row; if it only lacks its closing quote, add that."
            )
        raise UserError(f"{path}, line {start + 1}: {cause}") from error
    return header, records


def signer(by: str | None) -> str:
    """A name as it is stored."""
    return _as_text((by or "").strip() or _current_user())


def _current_user() -> str:
    try:
        name = subprocess.run(["git", "config", "user.name"], capture_output=True, text=True, check=False).stdout
    except OSError:
        name = ""
    return name.strip() or getpass.getuser()
