"""What one owner has yet to hear: the difference between how things stand and what they were last told.

An alert is a difference and no event. What an owner was told moves on only when a message is delivered, so nothing is
queued, and a fault that came and went between two messages is never sent. The ledger alone would not do, since a
waiver is no attempt.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from rowledger import Json
from rowledger.alerting.addresses import EVERYTHING
from rowledger.alerting.situation import EntitySituation, LeftFile, RunSituation
from rowledger.warehouse.alerts import OpenLine


@dataclass(frozen=True)
class EntityNews:
    now: EntitySituation
    state: Json
    """What the owner knows once this is delivered."""
    lines: Sequence[OpenLine]
    """The owner's open lines."""
    new: Collection[str]
    newly_overdue: Collection[str]
    resolved: int
    passed_on: int
    """Lines that are still open, and have another owner now."""
    held_before: str | None
    """What was held back, if that has changed."""
    hold_began: bool
    hold_ended: bool
    late_began: bool
    late_ended: bool
    new_gaps: Sequence[str]
    gaps_ended: bool

    @property
    def of_lines(self) -> bool:
        return bool(self.new or self.newly_overdue or self.resolved or self.passed_on or self.held_before is not None)

    @property
    def is_news(self) -> bool:
        of_the_feed = self.late_began or self.late_ended or bool(self.new_gaps) or self.gaps_ended
        return self.of_lines or self.hold_began or self.hold_ended or of_the_feed


@dataclass(frozen=True)
class RunNews:
    state: Json
    failures: Sequence[str]
    """All of them, if any is new."""
    works_again: bool
    held_models: Sequence[str]
    released_models: Sequence[str]
    files: Sequence[LeftFile]
    without_address: Sequence[str]
    not_reached: Sequence[str]
    reached_again: Sequence[str]
    """By itself this is no news: a retry has cured it."""

    @property
    def is_news(self) -> bool:
        changes = (self.held_models, self.released_models, self.files, self.without_address, self.not_reached)
        return bool(self.failures or self.works_again or any(changes))


def entity_news(owner: str, now: EntitySituation, told: Json) -> EntityNews:
    """What cannot be read at present counts as unchanged."""
    hears_all = owner == EVERYTHING
    lines = [line for line in now.lines or () if hears_all or line.owner == owner]
    state = told | {"holds": list(now.holds) if hears_all or owner in now.owners else []}
    if now.lines is not None:
        state |= {
            "lines": [line.name for line in lines],
            "overdue": [line.name for line in lines if line.is_overdue],
            "held": now.held.get((None if hears_all else owner, None), "") if lines else "",
        }
        is_keeper = hears_all or owner == now.keeper
        state |= {"late": is_keeper and bool(now.late), "gaps": is_keeper and list(now.gaps)}
    state = {key: value for key, value in state.items() if value}
    gone = _added(state, told, "lines")
    passed_on = len(gone & {line.name for line in now.lines or ()}) if gone else 0
    held, held_before = state.get("held", ""), told.get("held", "")
    return EntityNews(
        now,
        state,
        lines,
        new=_added(told, state, "lines"),
        newly_overdue=_added(told, state, "overdue"),
        resolved=len(gone) - passed_on,
        passed_on=passed_on,
        held_before=held_before if held != held_before else None,
        hold_began=bool(_added(told, state, "holds")),
        hold_ended="holds" in told and "holds" not in state,
        late_began="late" in state and "late" not in told,
        late_ended="late" in told and "late" not in state,
        new_gaps=[gap for gap in state.get("gaps", ()) if gap not in told.get("gaps", ())],
        gaps_ended="gaps" in told and "gaps" not in state,
    )


def run_news(
    owner: str,
    now: RunSituation,
    keepers: Mapping[str, str],
    without_address: Collection[str],
    not_reached: Collection[str],
    told: Json,
) -> RunNews:
    """`keepers` has the owner of each entity's files."""
    hears_all = owner == EVERYTHING
    files = {key: file for key, file in now.files.items() if hears_all or keepers.get(file.entity) == owner}
    state = {"files": sorted({*told.get("files", ()), *files})}
    if hears_all:
        broken = [f"The build failed at {name}." for name, how in now.nodes.items() if how == "broken"]
        state["failures"] = [*now.failures, *broken]
        state["held_models"] = [name for name, how in now.nodes.items() if how == "held"]
        # With no entity read, it is not known what waits for the others.
        state["not_reached"] = sorted({*not_reached, *(() if keepers else told.get("not_reached", ()))})
        state["without_address"] = sorted({*told.get("without_address", ()), *without_address})
    state = {key: value for key, value in state.items() if value}
    new_files = _added(told, state, "files")
    return RunNews(
        state,
        failures=state["failures"] if _added(told, state, "failures") else [],
        works_again="failures" in told and "failures" not in state,
        held_models=sorted(_added(told, state, "held_models")),
        released_models=sorted(_added(state, told, "held_models")),
        files=[file for key, file in files.items() if key in new_files],
        without_address=sorted(_added(told, state, "without_address")),
        not_reached=sorted(_added(told, state, "not_reached")),
        reached_again=sorted(_added(state, told, "not_reached")),
    )


def _added(before: Json, after: Json, key: str) -> set[str]:
    return set(after.get(key, ())) - set(before.get(key, ()))
