"""`rowledger explain` in the terminal."""

import shlex

from rowledger.explain.matches import show_matched
from rowledger.explain.story import Explained, ParentOut, Related, Story
from rowledger.output.screen import BAD, GOOD, MIND, QUIET, Cell, Screen, text
from rowledger.output.wording import listed, local, number, pairs, shown
from rowledger.status.render import show_stale
from rowledger.warehouse.search import Mention
from rowledger.warehouse.story import Attempt, Decided, Delivery, FedLine
from rowledger.warehouse.story_parents import LookedUp

_STYLES = {"accepted": GOOD, "quarantined": MIND, "excluded": "bold"}
_RELATIONS = {"exact_replay": "It repeats", "key_conflict": "It conflicts with", "superseded": "It yields to"}


def show_story(screen: Screen, story: Story) -> None:
    if story.stale:
        screen.line(text("This is as of the last build, which is out of date.", MIND))
        show_stale(screen, story.stale)
        screen.line()
    if story.matches > 1:
        cut = f" Here are {len(story.deliveries)}; give more columns to narrow them down."
        screen.line(f"{story.matches:,} deliveries match.", cut if story.matches > len(story.deliveries) else "")
        screen.line()
    for delivery in story.deliveries:
        screen.line(text(f"{story.entity} {delivery.raw_row_id}", "bold"), ": ", _outcome(delivery))
        _delivery(screen, delivery, story.time_zone)
        screen.line()
    if story.malformed_lines:
        lead = "Malformed lines also mention it:" if story.matches else "No delivery has those values, but"
        screen.line(text(lead + ("" if story.matches else " malformed lines mention them:"), MIND))
        _malformed(screen, story.malformed_lines)


def _delivery(screen: Screen, delivery: Explained, zone: str) -> None:
    _summary(screen, delivery, zone)
    if delivery.raw_text is None or any(value is not None for value in delivery.typed.values()):
        _values(screen, delivery)
    screen.heading("Attempts")
    screen.table(["attempt", "outcome", "recorded", "decision"], (_attempt(one, zone) for one in delivery.attempts))
    if delivery.decisions:
        screen.heading("Decisions")
        screen.table(["decision", "who", "when", "why"], (_decision(one, zone) for one in delivery.decisions))
    if delivery.related:
        _related(screen, delivery, delivery.related)
    for parent in delivery.unknown_parents:
        _parent(screen, parent)
    for lookup in delivery.lookups:
        _lookup(screen, lookup)
    if delivery.outcome != "accepted":
        screen.heading("It feeds no line of Gold.")
    for line in delivery.feeds:
        _fed_line(screen, line)
    for place in delivery.matched:
        show_matched(screen, place)


def _outcome(one: Delivery | Attempt) -> Cell:
    return text(one.outcome + (f" as {one.reason}" if one.reason else ""), _STYLES.get(one.outcome, BAD))


def _time(instant: str | None, zone: str) -> str:
    return local(instant, zone) if instant else ""


def _summary(screen: Screen, delivery: Explained, zone: str) -> None:
    facts = [
        ("file", delivery.place),
        ("batch", f"{delivery.batch_id}, arrived {_time(delivery.arrived_at, zone)}"),
        ("failed rules", ", ".join(delivery.failed_rules)),
        ("what is wrong", delivery.what_is_wrong),
        ("warnings", ", ".join(delivery.warnings)),
        ("its text", delivery.raw_text),
    ]
    if extract := delivery.removed_by:
        came = f"batch {extract.batch_id}, arrived {_time(extract.arrived_at, zone)}"
        facts.append(("removed by", f"{extract.source_file} ({came}), which lacks it"))
    if held := delivery.quarantine:
        due = f", due {_time(held.due_at, zone)}" if held.status == "open" else ""
        facts.append(("quarantine", f"{held.status}, owner {held.owner}{due}, keep until {held.keep_until}"))
    if followers := [f"{other.raw_row_id} ({other.reason})" for other in delivery.followers]:
        rest = delivery.follower_count - len(followers)
        facts.append(("others point to it", ", ".join(followers) + (f" and {rest:,} more" if rest else "")))
    screen.facts((label, value) for label, value in facts if value)


def _came(value: str | None) -> Cell:
    return text("empty", QUIET) if not value else f'"{value}"' if value != value.strip() else value


def _typed(value: object) -> Cell:
    return text(shown(value), QUIET if value is None else "")


def _values(screen: Screen, delivery: Delivery) -> None:
    came, typed = delivery.as_it_came, delivery.typed
    screen.heading("Values")
    rows = [[name, _came(value), _typed(typed.get(name))] for name, value in came.items()]
    rows += [[name, text("worked out", QUIET), _typed(value)] for name, value in typed.items() if name not in came]
    rows += [[name, _came(value), text("not in the contract", QUIET)] for name, value in delivery.unlisted.items()]
    screen.table(["column", "as it came", "typed"], rows)


def _attempt(one: Attempt, zone: str) -> list[Cell]:
    decided = f"{one.decision} by {one.decided_by}, {_time(one.decided_at, zone)}: {one.note}"
    decision = decided if one.decision else text("none", QUIET)
    return [str(one.attempt), _outcome(one), _time(one.recorded_at, zone), decision]


def _decision(one: Decided, zone: str) -> list[Cell]:
    what = f"{one.decision}{' its batch' if one.whole_batch else ''} {pairs(one.values or {})}".strip()
    return [what, shown(one.decided_by), _time(one.decided_at, zone), shown(one.note)]


def _related(screen: Screen, delivery: Delivery, other: Related) -> None:
    screen.heading(f"{_RELATIONS.get(delivery.reason or '', 'It would replace')} {other}, which is {other.outcome}")

    def value(one: Delivery, name: str) -> Cell:
        return _came(one.as_it_came[name]) if one.typed.get(name) is None else shown(one.typed[name])

    def mark(name: str) -> Cell:
        ignored = name in other.ignored_for_replay
        return text("differs, ignored" if ignored else "differs", MIND) if name in other.differs else ""

    rows = ([name, value(delivery, name), value(other, name), mark(name)] for name in delivery.as_it_came)
    screen.table(["column", delivery.raw_row_id, other.raw_row_id, ""], rows)
    screen.line(f"They differ in {listed(other.differs, 20)}." if other.differs else "Nothing differs.", indent=4)


def _parent(screen: Screen, parent: ParentOut) -> None:
    screen.heading(f"Why {parent.parent} {parent.parent_column}={shown(parent.value)} is out")
    screen.line(parent.summary, indent=4)
    _malformed(screen, parent.malformed_lines)
    if leads := parent.deliveries or parent.malformed_lines:
        command = shlex.join(["rowledger", "explain", parent.parent, leads[0].raw_row_id])
        screen.line(text(f"Next: {command}", QUIET), indent=4)


def _lookup(screen: Screen, lookup: LookedUp) -> None:
    screen.heading(f"What {lookup.lookup} found in {lookup.parent} as of {shown(lookup.at)}")
    if lookup.took:
        screen.line(f"{lookup.took}: {pairs(lookup.took.values)}", indent=4)
    else:
        screen.line(f"{lookup.in_force:,} rows are in force." if lookup.in_force else "Nothing.", indent=4)


def _malformed(screen: Screen, lines: list[Mention]) -> None:
    for line in lines:
        screen.line(text(f"{line}: ", QUIET), line.raw_text or "", indent=4)


def _fed_line(screen: Screen, line: FedLine) -> None:
    status = f"published, {line.period_status}" if line.published else "not published"
    if line.published and line.published != line.measures:
        status = f"not published; readers still see {pairs(line.published)}"
    screen.heading(f"It feeds gold_{line.report} ({status})")
    row = [*map(shown, line.grain.values()), *map(number, line.measures.values())]
    screen.table([*line.grain, *line.measures], [row], right=list(line.measures))
