"""Sending each address its news, and remembering what was delivered."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from filelock import FileLock, Timeout
from pydantic import TypeAdapter

from rowledger.alerting.addresses import EVERYTHING, Addresses
from rowledger.alerting.memory import Memory
from rowledger.alerting.message import write_message
from rowledger.alerting.news import entity_news, run_news
from rowledger.alerting.sending import Message, send
from rowledger.alerting.situation import EntitySituation, RunSituation
from rowledger.errors import UserError
from rowledger.project import Project

_LAST_RUN, _NAMED = "last run", "owners with no address"
_WAIT_MINUTES = 60
_RUN = TypeAdapter(RunSituation)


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
    last = _RUN.validate_python(memory.recall(_LAST_RUN))
    run = run.after(last) if run else last
    keepers = {one.name: one.keeper for one in entities}
    concerned = {owner for one in entities for owner in _concerned(one, run)} - addresses.variables.keys()
    named = memory.recall(_NAMED).get("owners", [])
    alerted = Alerted([], sorted(concerned.difference(named)), list(addresses.mistakes))
    with_mistakes = replace(run, failures=[*run.failures, *addresses.mistakes])
    # Who hears everything comes last, and so hears of the others' messages too.
    for owner, variable in sorted(addresses.variables.items(), key=lambda item: item[0] == EVERYTHING):
        channels, not_reached = addresses.channels(owner), {one.owner for one in alerted.deliveries if one.fault}
        for channel in channels:
            subject = {name: json.dumps([owner, channel.key, name]) for name in [None, *keepers]}
            of_run = run_news(owner, with_mistakes, keepers, concerned, not_reached, memory.recall(subject[None]))
            news = [entity_news(owner, one, memory.recall(subject[one.name])) for one in entities]
            states, fault = {subject[one.now.name]: one.state for one in news}, None
            if of_run.is_news or any(one.is_news for one in news):
                message, states[subject[None]] = write_message(project.name, target, owner, of_run, news), of_run.state
                fault = channel.fault or (None if dry_run else send(channel, message))
                address = variable + " (URL {}, recipient {})".format(*channel.place) * (len(channels) > 1)
                alerted.deliveries.append(Delivery(owner, address, message, fault))
            if not (fault or channel.fault):
                keep(states)
    to_tell = replace(run, files={}) if alerted.is_whole and entities else run
    keep(
        {
            _LAST_RUN: _RUN.dump_python(to_tell, exclude={"skipped", "found_files"}),
            _NAMED: {"owners": sorted({*named, *concerned})},
        }
    )
    alerted.faults += memory.faults
    return alerted


def _concerned(entity: EntitySituation, run: RunSituation) -> set[str]:
    has_files = any(file.entity == entity.name for file in run.files.values())
    owners = {line.owner for line in entity.lines or ()} | (entity.owners if entity.holds else set())
    return (owners | {entity.keeper} if entity.late or entity.gaps or has_files else owners) - {EVERYTHING}
