"""The story of one delivery or key: what `rowledger explain --json` prints."""

import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rowledger import Json
from rowledger.contracts.contract import Contract, find_contract
from rowledger.decisions import seed
from rowledger.errors import UserError, nearest
from rowledger.explain.matches import Matched, with_nearest
from rowledger.output.wording import pairs
from rowledger.project import Project
from rowledger.quarantine.queue import advised_lines
from rowledger.status.staleness import as_cause, staleness
from rowledger.warehouse import open_warehouse, story, story_parents
from rowledger.warehouse.entity import EntityState
from rowledger.warehouse.freshness import read_freshness
from rowledger.warehouse.match_story import read_places
from rowledger.warehouse.search import Mention, deliveries_with, malformed_mentions


@dataclass(frozen=True)
class Related(story.Delivery):
    differs: list[str]
    ignored_for_replay: list[str]


@dataclass(frozen=True)
class ParentOut(story_parents.UnknownParent):
    why: str
    summary: str


@dataclass(frozen=True)
class Explained(story.Delivery):
    attempts: list[story.Attempt]
    decisions: list[story.Decided]
    feeds: list[story.FedLine]
    related: Related | None
    follower_count: int
    followers: list[story.Follower]
    unknown_parents: list[ParentOut]
    removed_by: story_parents.Extract | None
    lookups: list[story_parents.LookedUp]
    matched: list[Matched]
    what_is_wrong: str | None


@dataclass(frozen=True)
class Story:
    entity: str
    time_zone: str
    current: bool
    stale: list[Json]
    matches: int
    """How many deliveries were found, whatever the limit."""
    deliveries: list[Explained]
    malformed_lines: list[Mention]


def read_story(project: Project, name: str, words: Sequence[str], *, target: str | None = None) -> Story:
    contract = find_contract(project, name)
    asked = question(contract, words)
    with open_warehouse(project, target) as warehouse:
        if not (entity := warehouse.entity(name)).has_models:
            raise UserError(f"The contract of {name} has no models yet. Run: rowledger sync, then dbt build")
        if not (entity.has("stg") and entity.has("bronze")):
            raise UserError(f"{name} is not built yet. Run: dbt build")
        stale = list(map(as_cause, staleness(name, read_freshness(entity), seed.recorded(project))))
        if isinstance(asked, str):
            deliveries, mentions, count = list(_explained(entity, [asked])), [], 1
        else:
            hits, mentions = deliveries_with(entity, asked), malformed_mentions(entity, asked.values(), "and")
            deliveries, count = (
                list(_explained(entity, [hit.raw_row_id for hit in hits])),
                hits[0].matches if hits else 0,
            )
        if not deliveries and not mentions:
            unbuilt = [*(f"\n{cause['message']}" for cause in stale), f"Run: {stale[0]['cure']}"] if stale else []
            raise UserError(" ".join([not_found(contract, asked), *unbuilt]))
        return Story(name, entity.contract.time_zone, not stale, stale, count, deliveries, mentions)


def question(contract: Contract, words: Sequence[str]) -> str | dict[str, str]:
    """Read the arguments: one raw_row_id, which may itself hold a '=', or column=value for each of some columns."""
    values: dict[str, str] = {}
    for word in words:
        name, sign, value = word.partition("=")
        name = name.strip().lower()
        if len(words) == 1 and not (sign and name in contract.spec.columns):
            return value if sign and name == "raw_row_id" else word
        if not sign:
            raise UserError(f"'{word}' is no column=value. Give one raw_row_id, or a column=value for each column.")
        if name not in contract.spec.columns:
            raise UserError(f"{contract.entity} has no column '{name}'. {nearest(name, contract.spec.columns)}")
        if name in values:
            raise UserError(f"{name} is given twice. Give it once.")
        values[name] = value.strip()
    return values


def not_found(contract: Contract, asked: str | dict[str, str]) -> str:
    if isinstance(asked, dict):
        return f"No delivery of {contract.entity} has {pairs(asked)}."
    name, sign, _ = asked.partition("=")
    if sign:
        meant = nearest(name, contract.spec.columns)
        return f"{contract.entity} has no column '{name}', and no delivery '{asked}'. {meant}"
    key = contract.spec.key
    terms = shlex.quote(f"{key[0]}={asked}") if len(key) == 1 else " ".join(f"{name}=…" for name in key or ["column"])
    return (
        f"{contract.entity} has no delivery '{asked}'. To search by value: rowledger explain {contract.entity} {terms}"
    )


def _explained(entity: EntityState, wanted: list[str]) -> Iterator[Explained]:
    if not (found := story.read_deliveries(entity, wanted)):
        return
    deliveries = [one for one, _ in found]
    related = {one.raw_row_id: one for one, _ in story.read_deliveries(entity, [to for _, to in found if to])}
    ids = [one.raw_row_id for one in deliveries]
    attempts, decisions = story.read_attempts(entity, ids), story.read_decisions(entity, deliveries)
    feeds, followers = story.read_fed_lines(entity, ids), story.read_followers(entity, ids)
    parents, lookups = story_parents.read_unknown_parents(entity, deliveries), story_parents.read_lookups(entity, ids)
    removals, places = story_parents.read_removing_extracts(entity, ids), read_places(entity, ids)
    advised = advised_lines(entity, [one.raw_row_id for one in deliveries if one.quarantine and entity.is_routed])
    for one, points_to in found:
        own = one.raw_row_id
        follower_count, first_followers = followers.get(own, (0, []))
        yield Explained(
            **vars(one),
            attempts=attempts[own],
            decisions=decisions[own],
            feeds=feeds[own],
            related=_compared(entity, one, related[points_to]) if points_to in related else None,
            follower_count=follower_count,
            followers=first_followers,
            unknown_parents=list(map(_why_out, parents[own])),
            removed_by=removals.get(own),
            lookups=lookups[own],
            matched=[with_nearest(place, compared) for place, compared in places[own]],
            what_is_wrong=advised[own].advice.wrong if own in advised else None,
        )


def _compared(entity: EntityState, one: story.Delivery, other: story.Delivery) -> Related:
    """Columns differ by their typed values, or by their texts where neither fits its type."""

    def content(delivery: story.Delivery, name: str) -> tuple[object, str]:
        typed = delivery.typed.get(name)
        return typed, (delivery.as_it_came[name] or "").strip() if typed is None else ""

    differs = [name for name in one.as_it_came if content(one, name) != content(other, name)]
    ignored = [name for name in differs if name not in entity.contract.content]
    return Related(**vars(other), differs=differs, ignored_for_replay=ignored)


def _why_out(parent: story_parents.UnknownParent) -> ParentOut:
    line = next(iter(parent.deliveries), None)
    if not line and parent.malformed_lines:
        why, summary = "malformed", f"It may be the malformed line that mentions it: {parent.malformed_lines[0].place}."
    elif not line:
        why, summary = "never_arrived", "It never arrived."
    elif line.outcome == "accepted":
        why, summary = "accepted", f"It is accepted now, as {line}. Run: dbt build"
    elif line.reason == "withdrawn":
        why, summary = "withdrawn", f"{line} was withdrawn by {line.decided_by}: {line.note}"
    else:
        why, summary = line.outcome, f"{line} is {line.outcome} as {line.reason}."
    return ParentOut(**vars(parent), why=why, summary=summary)
