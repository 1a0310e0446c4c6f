"""The decisions seed: one CSV file, which commands only add to."""

import csv
import getpass
import hashlib
import io
import json
import re
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from pathlib import Path
from typing import Any

from filelock import FileLock

from rowledger import Json
from rowledger.errors import UserError
from rowledger.output.files import writing_whole
from rowledger.output.terminal import printable
from rowledger.project import Project

NAME = "rowledger_decisions"
FORMAT, NEEDS_APPROVAL = "1", "2"
"""The versions of a row. The first release would let a row of the second count at once, and so refuses it."""
COLUMNS = {
    "entity": "The entity that the decision is about.",
    "decision": "What was decided, such as repair, waive, accept, withdraw, undo, close, adjust, pair or approve.",
    "raw_row_id": "The delivery, for a decision on one.",
    "batch_id": "The batch, for a decision on a whole one. Beside the id of a source's row, a mark that it was seen.",
    "business_day": "The first day that is closed or reopened, or the day that an adjustment is booked on.",
    "reason": "The reasons that held the delivery, or the findings of the accepted batch, separated by spaces.",
    "details": "A JSON object: the new text of each column for a repair, the last day and the seal for a close.",
    "decided_by": "Who decided.",
    "decided_at": "When, as an ISO instant. Of two decisions on one thing, the later stands.",
    "note": "Why.",
    "format": "1 or empty, or 2 where approval is needed. A command adds `after` and the last decisions that it knew.",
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
    """The seed while it is being added to."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._header, self.rows = _parse(path)
        self._known = len(self.rows)
        self._last = max(filter(None, map(instant, {row["decided_at"] for row in self.rows})), default=None)
        self._latest: dict[str, list[str]] = {}

    def add(self, decisions: Sequence[Decision], *, by: str | None, note: str) -> None:
        """Add decisions under one instant that is later than any before it."""
        if not all((decision.note or note).strip() for decision in decisions):
            raise UserError("A decision needs its reason why. Add --note.")
        who, now = signer(by), datetime.now(UTC)
        # The step varies, so that two branches that go on from one time in the future do not both take the next.
        self._last = (
            self._last + timedelta(microseconds=1 + now.microsecond) if self._last and self._last >= now else now
        )
        when = spelt(self._last)
        for entity in {decision.entity for decision in decisions} - self._latest.keys():
            self._latest[entity] = _latest_known([row for row in self.rows if row["entity"].strip() == entity])
        for decision in decisions:
            follows = f"{decision.format} after {' '.join(self._latest[decision.entity]) or 'nothing'}"
            self.rows.append(as_row(decision, who, note) | {"decided_at": when, "format": follows})
        self._latest |= {decision.entity: [when] for decision in decisions}

    def save(self) -> None:
        if new := self.rows[self._known :]:
            before = self._path.read_bytes() if self._path.exists() else f"{HEADER}\n".encode()
            ending, lines = "\r\n" if before.partition(b"\n")[0].endswith(b"\r") else "\n", io.StringIO()
            csv.DictWriter(lines, self._header, lineterminator=ending).writerows(new)
            with writing_whole(self._path) as file:
                file.write(before + (ending * (not before.endswith(b"\n")) + lines.getvalue()).encode())


def _latest_known(rows: Sequence[Row]) -> list[str]:
    """The times of an entity's decisions that no later one knew of: one, or after a merge one for each branch."""
    commands = {(moment, row["format"].strip()) for row in rows if (moment := instant(row["decided_at"]))}
    latest: list[str] = []
    for moment, written in sorted(commands):
        _, after, followed = written.partition(" after ")
        latest = [*(time for time in latest if after and time not in followed), spelt(moment)]
    return list(dict.fromkeys(latest))


def spelt(moment: datetime) -> str:
    return f"{moment.astimezone(UTC).replace(tzinfo=None).isoformat(timespec='microseconds')}Z"


def format_of(row: Row) -> str:
    """A row's version, without what it comes after."""
    return row["format"].strip().partition(" ")[0] or FORMAT


def details_of(row: Row) -> Json:
    """A build refuses a row whose details cannot be read, and says why."""
    with suppress(ValueError):
        if isinstance(details := json.loads(row["details"], parse_float=str), dict):
            return details
    return {}


def seed_path(project: Project) -> Path:
    return project.folders("seed")[0] / "decisions" / f"{NAME}.csv"


def read(project: Project) -> list[Row]:
    """Return the recorded rows, oldest line first."""
    return Draft(seed_path(project)).rows


def recorded(project: Project) -> list[Row] | None:
    """The recorded rows, or None if the project keeps its decisions in the warehouse."""
    return None if project.var("rowledger_decisions") else read(project)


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


def as_if_recorded(project: Project, decisions: Sequence[Decision], *, by: str | None, note: str) -> list[Row]:
    """The rows that the seed would then have."""
    (draft := Draft(seed_path(project))).add(decisions, by=by, note=note)
    return draft.rows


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
        "decided_by": as_text(decision.decided_by or who),
        "note": as_text(decision.note or note),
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


def as_text(words: str) -> str:
    """One line with no control character, which neither a spreadsheet runs as a formula nor dbt reads as NULL."""
    line = printable(" ".join(words.replace("${", "$ {").split()))
    return f"'{line}" if line.startswith(("=", "+", "-", "@")) or line.lower() == "null" else line


def expect_whole(path: Path) -> str:
    """Return the file's text, unless a merge or a spreadsheet has made something else of it."""
    try:
        text = path.read_text(encoding="utf-8-sig") if path.exists() else HEADER
    except UnicodeDecodeError as error:
        raise UserError(f"{path} is not UTF-8. Restore it from git, or save it as CSV UTF-8.") from error
    if marker := re.search(r"(?m)^(<{7}|={7}|>{7})", text):
        raise UserError(
            f"{path}, line {text.count(chr(10), 0, marker.start()) + 1}: a merge has left a conflict here. "
            "Keep the rows of both sides, and delete the lines with <<<<<<<, ======= and >>>>>>>."
        )
    if separator := re.match(r'(?:sep=|"?\w+"?)([;\t])', text):
        raise UserError(
            f"{path}, line 1: it was saved with {'semicolons (;)' if separator[1] == ';' else 'tabs'}. "
            "Restore it from git, or save it as CSV UTF-8 with commas."
        )
    return text


def _parse(path: Path) -> tuple[list[str], list[Row]]:
    """Return the header and the rows."""
    reader, rows, start = csv.reader(io.StringIO(expect_whole(path)), strict=True), [], 0
    try:
        header = next(reader, [])
        if set(COLUMNS) - set(header):
            raise UserError(f"{path}, line 1: the header must be {HEADER}")
        start = reader.line_num
        for cells in reader:
            rows += [dict.fromkeys(header, "") | dict(zip(header, cells, strict=False))] * bool(cells)
            start = reader.line_num
    except csv.Error as error:
        cause = f"{error}. Mend the quotes of that line."
        if "field limit" in str(error):
            cause = (
                f"a cell has more than {LONGEST_CELL:,} characters, which dbt cannot read. "
                "Shorten it or remove the row; if it only lacks its closing quote, add that."
            )
        raise UserError(f"{path}, line {start + 1}: {cause}") from error
    return header, rows


def signer(by: str | None) -> str:
    """A name as it is stored."""
    return as_text((by or "").strip() or _current_user())


def _current_user() -> str:
    try:
        name = subprocess.run(["git", "config", "user.name"], capture_output=True, text=True, check=False).stdout
    except OSError:
        name = ""
    return name.strip() or getpass.getuser()
