"""Landing seals, and the rows of the decisions file that name them."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from shutil import copyfile
from tempfile import TemporaryDirectory

from rowledger import Json
from rowledger.decisions.seed import Decision
from rowledger.loading.targets import has_landing, open_landing
from rowledger.project import Project
from rowledger.seals.format import Written
from rowledger.warehouse.decisions import batch_details, target_details
from rowledger.warehouse.entity import EntityState
from rowledger.warehouse.periods import unseen_batches
from rowledger.warehouse.seals import look_again, store_seal

_VERSION: Json = {"version": 3}
"""The format of the rows of a close. Those of release 0.2 and earlier have none."""
_BATCHES_IN_A_ROW = 5_000


@dataclass(frozen=True)
class Sealed:
    entity: EntityState
    written: Written
    decision: Decision
    said: Sequence[str] = ()


@contextmanager
def scratch_folder(project: Project) -> Iterator[Path]:
    (project.root / "target").mkdir(exist_ok=True)
    with TemporaryDirectory(prefix="seals-", dir=project.root / "target") as folder:
        yield Path(folder).resolve()


def stamp(entity: EntityState) -> Json:
    return _VERSION | target_details(entity)


def as_decisions(sealed: Sequence[Sealed]) -> list[Decision]:
    """With the batches that each entity has gained since its last seal. They tell in which targets these apply."""
    decisions = [one.decision for one in sealed]
    for entity in dict.fromkeys(one.entity for one in sealed):
        for _, alike in groupby(sorted(unseen_batches(entity)), lambda batch: batch.startswith("intake-")):
            batches = list(alike)
            for start in range(0, len(batches), _BATCHES_IN_A_ROW):
                *others, last = batches[start : start + _BATCHES_IN_A_ROW]
                details = stamp(entity) | batch_details(entity, last) | ({"also": " ".join(others)} if others else {})
                decisions.append(Decision(entity.name, "saw", batch_id=last, details=details))
    return decisions


def land(project: Project, target: str | None, sealed: Sequence[Sealed]) -> None:
    """Do this before the decisions are recorded. A seal that no decision names has no effect."""
    for one in sealed:
        if has_landing(project, target):
            landing = open_landing(project, f"{one.entity.name}.seals", target)
            landing.scratch.mkdir(parents=True, exist_ok=True)
            with landing.locked() as path:
                copyfile(one.written.path, path)
                landing.put(path, one.written.file_name)
        else:
            store_seal(one.entity, one.written)
        look_again(one.entity, one.written.id)
