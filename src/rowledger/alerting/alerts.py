"""Sending each address its news, and remembering what was delivered."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, replace

from filelock import FileLock, Timeout

from rowledger import Json
from rowledger.alerting.addresses import EVERYTHING, Addresses
from rowledger.alerting.memory import Memory
from rowledger.alerting.message import write_message
from rowledger.alerting.news import entity_news, run_news
from rowledger.alerting.sending import Message, send
from rowledger.alerting.situation import EntitySituation, LeftFile, RunSituation
from rowledger.errors import UserError
from rowledger.project import Project

_LAST_RUN, _NAMED = "last run", "owners with no address"
_WAIT_MINUTES = 60


@dataclass(frozen=True)
class Delivery:
    owner: str
    address: str
    """Its variable and its place there, and never the URL."""
    message: Message
    fault: str | None = None


@dataclass
class Alerted:
    deliveries: list[Delivery] = field(default_factory=list)
    without_address: list[str] = field(default_factory=list)
    """The owners who have something to hear, and were not named before."""
    faults: list[str] = field(default_factory=list)

    @property
    def is_whole(self) -> bool:
        return not self.faults and not any(one.fault for one in self.deliveries)


@contextmanager
def one_at_a_time(project: Project) -> Iterator[None]:
    """A second `run` or `alert` on this machine waits, so that it neither fails on the warehouse nor sends the same."""
    project.landing.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(project.landing / ".run.lock").acquire(timeout=60 * _WAIT_MINUTES)
    except Timeout as error:
        raise UserError(f"Another run has not ended in {_WAIT_MINUTES} minutes. Stop it if it hangs.") from error
    with lock:
        yield


def send_alerts(
    project: Project,
    target: str | None,
    addresses: Addresses,
    memory: Memory,
    entities: Sequence[EntitySituation],
    run: RunSituation | None,
    *,
    dry_run: bool = False,
) -> Alerted:
    """With no `run`, it goes by the last one."""
    keep = (lambda _: None) if dry_run else memory.keep
    run = _since_last(run, memory.recall(_LAST_RUN))
    keepers = {one.name: one.keeper for one in entities}
    concerned = {owner for one in entities for owner in _concerned(one, run)} - addresses.variables.keys()
    named = memory.recall(_NAMED).get("owners", [])
    alerted = Alerted([], sorted(concerned.difference(named)), list(addresses.mistakes))
    with_mistakes = replace(run, failures=[*run.failures, *addresses.mistakes])
    # Who hears everything comes last, and so hears of the others' messages too.
    for owner, variable in sorted(addresses.variables.items(), key=lambda item: item[0] == EVERYTHING):
        urls: Sequence[str | None] = addresses.urls(owner) or [None]
        not_reached = {one.owner for one in alerted.deliveries if one.fault}
        for place, url in enumerate(urls, 1):
            subject = {name: json.dumps([owner, place, name]) for name in [None, *keepers]}
            of_run = run_news(owner, with_mistakes, keepers, concerned, not_reached, memory.recall(subject[None]))
            news = [entity_news(owner, one, memory.recall(subject[one.name])) for one in entities]
            states, fault = {subject[one.now.name]: one.state for one in news}, None
            if of_run.is_news or any(one.is_news for one in news):
                message, states[subject[None]] = write_message(project.name, target, owner, of_run, news), of_run.state
                fault = "that variable is not set" if not url else None if dry_run else send(url, message)
                address = f"URL {place} of {variable}" if urls[1:] else variable
                alerted.deliveries.append(Delivery(owner, address, message, fault))
            if not fault:
                keep(states)
    to_tell = replace(run, files={}) if alerted.is_whole and entities else run
    keep({_LAST_RUN: asdict(to_tell), _NAMED: {"owners": sorted({*named, *concerned})}})
    alerted.faults += memory.faults
    return alerted


def _since_last(run: RunSituation | None, last: Json) -> RunSituation:
    """A file that somebody has yet to hear of is kept, since the next run may not have this inbox."""
    files: Mapping[str, LeftFile] = {key: LeftFile(**file) for key, file in last.get("files", {}).items()}
    if run is None:
        return RunSituation(last.get("failures", []), last.get("held_models", []), dict(files))
    # A run that failed may not have reached the models.
    held = {*run.held_models, *(last.get("held_models", []) if run.failures else [])}
    return RunSituation(run.failures, sorted(held), {**files, **run.files})


def _concerned(entity: EntitySituation, run: RunSituation) -> set[str]:
    has_files = any(file.entity == entity.name for file in run.files.values())
    owners = {line.owner for line in entity.lines or ()} | (entity.owners if entity.holds else set())
    return (owners | {entity.keeper} if entity.late or has_files else owners) - {EVERYTHING}
