"""The decisions seed: one CSV file that is only ever added to."""

import csv
import getpass
import io
import json
import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from pathlib import Path
from typing import Any

from filelock import FileLock

from rowledger.errors import UserError
from rowledger.files import write_whole
from rowledger.project import Project

NAME = "rowledger_decisions"
FORMAT = "1"
COLUMNS = {
    "entity": "The entity that the decision is about.",
    "decision": "repair, waive, accept, withdraw, undo, close, reopen, or saw (a batch that a close saw).",
    "raw_row_id": "The delivery, for a decision on one.",
    "batch_id": "The batch, for a decision on a whole one.",
    "business_day": "The day that is closed or reopened.",
    "reason": "The reasons that held the delivery in quarantine when it was decided, separated by spaces.",
    "details": "A JSON object: the new text of each column for a repair, the day's figures for a close.",
    "decided_by": "Who decided.",
    "decided_at": "When, as an ISO instant. Of two decisions on one thing, the later stands.",
    "note": "Why.",
    "format": "The version of this row's format. Empty means 1.",
}
HEADER = ",".join(COLUMNS)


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


def seed_path(project: Project) -> Path:
    return project.folders("seed")[0] / "decisions" / f"{NAME}.csv"


def read(project: Project) -> list[dict[str, str]]:
    """Return the recorded rows, oldest line first."""
    return _parse(seed_path(project), _text(seed_path(project)))


def expect_own_seed(project: Project) -> None:
    if elsewhere := project.var("rowledger_decisions"):
        raise UserError(f"This project keeps its decisions in {elsewhere} (rowledger_decisions). Add the row there.")


def record(project: Project, decisions: Sequence[Decision], *, by: str | None, note: str) -> Path:
    """Add the decisions to the seed, all or none, under one instant that is later than any in it."""
    expect_own_seed(project)
    if not all((decision.note or note).strip() for decision in decisions):
        raise UserError("A decision needs its reason why. Add --note.")
    path = seed_path(project)
    who = (by or "").strip() or _current_user()
    (project.root / "target").mkdir(exist_ok=True)
    with FileLock(project.root / "target" / "decisions.lock"):
        text = _text(path)
        when = _next_instant(_parse(path, text))
        added = io.StringIO()
        writer = csv.DictWriter(added, next(csv.reader(io.StringIO(text))), lineterminator="\n")
        writer.writerows(_row(decision, who, when, note) for decision in decisions)
        write_whole(path, text.rstrip("\r\n") + "\n" + added.getvalue())
    return path


def _row(decision: Decision, who: str, when: str, note: str) -> dict[str, Any]:
    details = None if decision.details is None else json.dumps(decision.details, ensure_ascii=False)
    return {
        **vars(decision),
        # Databricks would drop a ${x} from a seed's text.
        "details": details and details.replace("${", "\\u0024{"),
        "decided_by": _as_text(who),
        "decided_at": when,
        "note": _as_text(decision.note or note),
        "format": FORMAT,
    }


def _as_text(words: str) -> str:
    """One line that neither a spreadsheet runs as a formula nor dbt reads as NULL."""
    line = " ".join(words.replace("${", "$ {").split())
    return f"'{line}" if line.startswith(("=", "+", "-", "@")) or line.lower() == "null" else line


def _text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig") if path.exists() else HEADER + "\n"
    except UnicodeDecodeError as error:
        raise UserError(f"{path} is not UTF-8. Restore it from git, or save it as CSV UTF-8.") from error


def _parse(path: Path, text: str) -> list[dict[str, str]]:
    reader = csv.DictReader(io.StringIO(text), restval="", strict=True)
    try:
        if set(COLUMNS) - set(reader.fieldnames or []):
            raise UserError(f"{path}, line 1: the header must be {HEADER}")
        return list(reader)
    except csv.Error as error:
        raise UserError(f"{path}, line {reader.line_num}: {error}. Mend the quotes of that line.") from error


def _next_instant(rows: Sequence[Mapping[str, str]]) -> str:
    instant = datetime.now(UTC)
    for text in {row["decided_at"] for row in rows}:
        try:
            recorded = datetime.fromisoformat(text.strip())
        except ValueError:
            continue  # The build refuses that row, and says why.
        instant = max(instant, recorded.replace(tzinfo=recorded.tzinfo or UTC) + timedelta(microseconds=1))
    return instant.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ")


def _current_user() -> str:
    try:
        name = subprocess.run(["git", "config", "user.name"], capture_output=True, text=True, check=False).stdout
    except OSError:
        name = ""
    return name.strip() or getpass.getuser()
