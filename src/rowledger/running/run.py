"""The steps of a run. Whichever fails, those that can still be done are, and the alerts go out."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from filelock import FileLock

from rowledger import Json
from rowledger.alerting.addresses import Addresses, addresses_in_text, find_addresses
from rowledger.alerting.alerts import Alerted, one_at_a_time, send_alerts
from rowledger.alerting.memory import Memory
from rowledger.alerting.situation import EntitySituation, LeftFile, RunSituation, read_situations
from rowledger.contracts.contract import find_contracts
from rowledger.contracts.files import find_written
from rowledger.dashboard.page import write_dashboard
from rowledger.errors import UserError, cause_of, nearest
from rowledger.output.wording import listed
from rowledger.project import Project
from rowledger.running.archive import left_files
from rowledger.running.inbox import DONE, REFUSED, TOTALS, find_stalled, find_strays
from rowledger.running.intake import STILL_WRITTEN, Taken, take_in
from rowledger.status.answers import open_status
from rowledger.warehouse import Warehouse
from rowledger.warehouse.build import Built, build, read_batch_outcomes

DASHBOARD = Path("report.html")


@dataclass(frozen=True)
class Failure:
    summary: str
    """What an alert says. The cause may quote a record or a setting, and so is only printed."""
    cause: str
    nodes: Sequence[str] = ()


@dataclass
class Ran:
    files: list[Taken] = field(default_factory=list)
    left: dict[str, LeftFile] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    built: Built | None = None
    status: Json | None = None
    dashboard: Path | None = None
    alerted: Alerted = field(default_factory=Alerted)
    failures: list[Failure] = field(default_factory=list)

    @property
    def verdict(self) -> str | None:
        if not (self.built and self.status):
            return None
        return "HOLD" if self.built.is_held else self.status["verdict"] if self.status["entities"] else "PASS"

    @property
    def exit_code(self) -> int:
        if self.failures or not self.alerted.is_whole:
            return 2
        if self.verdict == "HOLD":
            return 1
        return 3 if any(one.outcome in ("refused", "stray") for one in self.files) else 0

    @property
    def situation(self) -> RunSituation:
        held, skipped = (list(self.built.held_models), list(self.built.skipped)) if self.built else ([], None)
        nodes = [*held, *(name for one in self.failures for name in one.nodes)]
        return RunSituation(
            [one.summary for one in self.failures if not one.nodes],
            {name: "held" if name in held else "broken" for name in nodes},
            self.left,
            skipped,
            [one.file.partition("/")[2] for one in self.files],
        )

    @contextmanager
    def trying(self, summary: str) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            self.failures.append(Failure(summary, cause_of(error)))


class Run:
    def __init__(self, inbox: Path | None, target: str | None, settle: float, *, load_only: bool) -> None:
        self._inbox, self._target, self._settle, self._load_only = inbox, target, settle, load_only
        self._ran = Ran()
        self._project = Project(Path(), {"name": Path.cwd().name})
        self._addresses: Addresses | None = None
        self._memory: Memory | None = None
        self._entities: list[EntitySituation] = []

    def run(self) -> Ran:
        with ExitStack() as stack:
            try:
                with self._ran.trying("It could not start."):
                    self._project = Project.open(compare_versions=False)
                    self._addresses = find_addresses(self._project)
                    stack.enter_context(one_at_a_time(self._project))
                    Project.open()  # Only now are the versions compared, so that "*" hears if they differ.
                has_started = not self._ran.failures
                if has_started and self._inbox:
                    with self._ran.trying("The files of the inbox could not be taken."):
                        self._take_in(self._inbox)
                if has_started and not self._load_only:
                    self._build(stack)
            except KeyboardInterrupt:
                self._ran.failures.append(Failure("It was stopped before its end.", "The next run goes on from there."))
            with self._ran.trying("The alerts could not be sent."):
                self._alert()
        return self._ran

    def _build(self, stack: ExitStack) -> None:
        ran = self._ran
        with ran.trying("dbt could not start the build."):
            ran.built = build(self._project, self._target, ran.notes.append)
        # What has stopped the build will most often stop this too, and is then said once.
        with ran.trying("The warehouse could not be read.") if ran.built else suppress(Exception):
            status, warehouse = stack.enter_context(open_status(self._project, target=self._target))
            ran.status = status
            if warehouse:
                self._read(warehouse, status)
            with ran.trying("The dashboard could not be written."):
                write_dashboard(self._project, warehouse, status, DASHBOARD, self._target, ran.left.values())
                ran.dashboard = DASHBOARD
        if ran.built:
            broken = ran.built.broken | ({} if ran.verdict == "HOLD" else ran.built.failed_checks)
            if broken:
                cause = "\n".join(f"{name}: {message}" for name, message in broken.items())
                ran.failures.append(Failure(f"The build failed at {listed(sorted(broken))}.", cause, list(broken)))
        if not (ran.verdict or ran.failures):
            ran.failures.append(Failure("An entity has no verdict.", "See: rowledger status"))

    def _take_in(self, inbox: Path) -> None:
        entities, ran = list(find_written(self._project)), self._ran
        if not inbox.is_dir():
            raise UserError(f"There is no folder {inbox}. Make it, with a folder in it for each entity.")
        if taken := {DONE, REFUSED}.intersection(entities):
            raise UserError(f"An inbox has a folder {taken.pop()}/ of its own. Give that entity another name.")
        # Another checkout may be given the same inbox, and has another lock for its runs.
        with FileLock(inbox / ".lock"):
            for one in take_in(self._project, inbox, entities, self._target, self._settle):
                ran.files.append(one)
                if one.outcome == "failed":
                    ran.failures.append(Failure(f"The files for {one.entity} could not be loaded.", one.cause))
            strays = find_strays(inbox, entities)
            stalled = find_stalled(inbox, entities, [one.file for one in ran.files if one.cause == STILL_WRITTEN])
            ran.left = dict(left_files(inbox, strays, stalled))
        for stray in strays:
            cause = f"It is in no entity's folder. {nearest(stray.path.stem.removesuffix(TOTALS), entities)}"
            ran.files.append(Taken(stray.path.name, "", "stray", cause))

    def _read(self, warehouse: Warehouse, status: Json) -> None:
        if self._addresses and self._addresses.variables:
            self._memory = Memory(self._project, self._target, warehouse)
            self._entities = read_situations(warehouse, find_contracts(self._project), status)
        for name in (one["entity"] for one in status["entities"] if one["verdict"]):
            files = [one for one in self._ran.files if one.entity == name and one.outcome == "loaded"]
            if files and (entity := warehouse.entity(name)).has("stg"):
                outcomes = read_batch_outcomes(entity, [str(one.batch_id) for one in files])
                for one in files:
                    one.lines = outcomes.get(str(one.batch_id), {})

    def _alert(self) -> None:
        ran, addresses = self._ran, self._addresses or addresses_in_text(self._project.root)
        if not addresses.variables:
            ran.alerted.faults += addresses.mistakes
            return
        memory = self._memory or Memory(self._project, self._target, None)
        if self._load_only and not ran.failures:
            addresses = Addresses()  # What it found is remembered, and goes out in one message with the build's news.
        ran.alerted = send_alerts(self._project, self._target, addresses, memory, self._entities, ran.situation)
