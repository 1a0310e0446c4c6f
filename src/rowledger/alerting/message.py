"""The words of a message. It is plain text, and its title holds only counts, amounts and the project's own names."""

import re
import shlex
from collections.abc import Iterator, Sequence

from rowledger.alerting.addresses import EVERYTHING, SETTING
from rowledger.alerting.news import EntityNews, RunNews
from rowledger.alerting.sending import Message
from rowledger.findings import entry
from rowledger.output.terminal import one_line
from rowledger.output.wording import clipped, counted, cut, listed
from rowledger.warehouse.alerts import OpenLine

_MOST_LISTED = 10
OF_FILES = {
    "refused": ("Refused, and not loaded:", "read why in the .why.txt file beside it, in the inbox."),
    "stray": ("In the inbox, but in no entity's folder, and so not loaded:", "move it to the folder of its entity."),
    "stalled": (
        "Unfinished for over a day, and so not loaded:",
        "have it sent again, or close the program that has it.",
    ),
}


def write_message(
    project: str, target: str | None, owner: str, run: RunNews, entities: Sequence[EntityNews]
) -> Message:
    changed = [one for one in entities if one.is_news]
    option = f" --target {shlex.quote(target)}" if target else ""
    paragraphs = [*_of_the_run(run), *(lines for one in changed for lines in _of_an_entity(one, owner, option))]
    if unchanged := [words for one in entities if not one.is_news and (words := _standing(one))]:
        paragraphs.append(["Unchanged:", *cut([f"- {words}" for words in unchanged], _MOST_LISTED)])
    reader = f"of all that happens in {project}" if owner == EVERYTHING else f"as the owner {owner}"
    paragraphs.append([f"You are told {reader}, and will hear again only when something changes."])
    body = "\n\n".join("\n".join(map(_as_text, lines)) for lines in paragraphs)
    title = _as_text(f"[{project}{f', {target}' if target else ''}] {'. '.join(_headlines(run, changed))}")
    if run.failures or run.held_models or any(one.hold_began for one in changed):
        return Message(title, body, "failure")
    needs_work = (
        run.files
        or run.not_reached
        or run.without_address
        or any(one.lines or one.late_began or one.new_gaps for one in changed)
    )
    return Message(title, body, "warning" if needs_work else "success")


def _as_text(line: str) -> str:
    """Apprise escapes markup, but some chats take a plain `@all` for a call to everyone."""
    return re.sub(r"(?<![A-Za-z0-9])@|@(?=everyone|here)", "@\u200b", clipped(one_line(line), 500))


def _headlines(run: RunNews, changed: Sequence[EntityNews]) -> Iterator[str]:
    def some(what: str, names: Sequence[str]) -> list[str]:
        return [f"{what} {listed(names, 2)}"] if names else []

    yield from ["The run failed"] * bool(run.failures) + ["The run works again"] * run.works_again
    yield from some("HOLD on", [*(one.now.name for one in changed if one.hold_began), *run.held_models])
    released = [*(one.now.name for one in changed if one.hold_ended), *run.released_models]
    yield from some("The HOLD is over for", released)
    if of_lines := [one for one in changed if one.of_lines]:
        summary = _counts(of_lines) if of_lines[1:] else _summary(of_lines[0])
        yield f"Quarantine of {listed([one.now.name for one in of_lines], 2)}: {summary}"
    if run.files:
        how = "refused" if all(one.kind == "refused" for one in run.files) else "not loaded"
        yield f"{counted(len(run.files), 'file')} {how}"
    yield from some("Late:", [one.now.name for one in changed if one.late_began])
    yield from some("No longer late:", [one.now.name for one in changed if one.late_ended])
    yield from some("A gap in", [one.now.name for one in changed if one.new_gaps])
    yield from some("No open gap in", [one.now.name for one in changed if one.gaps_ended])
    yield from some("Not delivered to", run.not_reached)
    if run.without_address:
        yield f"{counted(len(run.without_address), 'owner')} with no address"


def _of_the_run(run: RunNews) -> Iterator[list[str]]:
    if run.failures:
        next_step = "Next: read the job's output, or logs/dbt.log. Until it is mended the reports may be out of date."
        yield ["The run failed.", *cut([f"- {failure}" for failure in run.failures], _MOST_LISTED), next_step]
    if run.works_again:
        yield ["The run works again."]
    if run.held_models:
        yield [f"HOLD on {listed(run.held_models)}. Readers keep the last figures that passed.", "Next: dbt build"]
    if run.released_models:
        yield [f"The HOLD on {listed(run.released_models)} is over."]
    for kind, (heading, next_step) in OF_FILES.items():
        if files := [one for one in run.files if one.kind == kind]:
            names = [f"- {one.path}" + f", sent for {one.entity}" * (kind == "refused") for one in files]
            yield [heading, *cut(names, _MOST_LISTED), f"Next: {next_step}"]
    if run.not_reached:
        yield [f"A message to {listed(run.not_reached)} was not delivered. Each run tries it again."]
    if run.reached_again:
        yield [f"Nothing is waiting for {listed(run.reached_again)} any more."]
    if run.without_address:
        yield [f"Nobody is told for {listed(run.without_address, _MOST_LISTED)}. Add each owner to {SETTING}."]


def _of_an_entity(news: EntityNews, owner: str, option: str) -> Iterator[list[str]]:
    name = news.now.name
    if news.hold_began:
        heading = f"HOLD on {name}. Nothing new of it is published, and readers keep the last figures that passed."
        causes = (
            f"- {hold}{f', for {listed(about)}' * bool(about)}: {entry(hold).means}"
            for hold, about in news.now.holds.items()
        )
        yield [heading, *causes, f"Next: rowledger status {news.now.side or name}{option}"]
    elif news.hold_ended or "holds" in news.state:
        yield [f"The HOLD on {name} is over." if news.hold_ended else f"The HOLD on {name} goes on."]
    if news.late_ended:
        yield [f"{name} is no longer late."]
    if news.gaps_ended:
        yield [f"{name} has no open gap any more."]
    due = [f"{name} is late. {news.now.late}"] * news.late_began + [f"{name}: {gap}" for gap in news.new_gaps]
    if due:
        yield [*cut(due, _MOST_LISTED), "Next: ask the sender for what is due."]
    if news.of_lines:
        yield list(_of_the_lines(news, owner, option))
    if news.now.reviews and owner in (EVERYTHING, news.now.keeper):
        yield [f"Also to review in {name}: {listed(news.now.reviews)}. See: rowledger status {name}{option}"]


def _of_the_lines(news: EntityNews, owner: str, option: str) -> Iterator[str]:
    name, own = news.now.name, None if owner == EVERYTHING else owner
    yield f"{name}: {_summary(news)}."
    if news.held_before and news.lines:
        yield f"At the last message: {news.held_before}."
    if not news.lines:
        yield "No line is open." if own is None else "None of your lines is open."
        return
    by_reason: dict[str, list[OpenLine]] = {}
    for line in news.lines:
        by_reason.setdefault(line.reason, []).append(line)
    ranked = sorted(by_reason.items(), key=lambda item: (-_fresh(news, item[1]), -len(item[1]), item[0]))
    yield f"{counted(len(news.lines), 'line is', 'lines are')} set aside, and in no report:"
    for reason, lines in ranked[:_MOST_LISTED]:
        parts = [_of_a_reason(news, lines), news.now.held.get((own, reason), "")]
        yield f"- {reason}{f' (for {lines[0].owner})' * (own is None)}: {'; '.join(filter(None, parts))}."
        advice = news.now.advice[reason]
        yield "  " + " ".join(f"{advice.wrong} {advice.to_do}".split())
    if others := ranked[_MOST_LISTED:]:
        yield f"- {counted(len(others), 'other reason')}: {counted(sum(len(lines) for _, lines in others), 'line')}."
    chosen = f" --owner {shlex.quote(own)}" if own else ""
    yield f"Next: fix them in a workbook. To get it: rowledger quarantine {name}{chosen}{option} -o {name}.xlsx"


def _fresh(news: EntityNews, lines: Sequence[OpenLine]) -> int:
    return sum(line.name in news.new or line.name in news.newly_overdue for line in lines)


def _of_a_reason(news: EntityNews, lines: Sequence[OpenLine]) -> str:
    new, overdue = sum(line.name in news.new for line in lines), sum(line.is_overdue for line in lines)
    due_on = min(line.due_on for line in lines)
    words = counted(len(lines), "new line" if new == len(lines) else "line") + f" ({new:,} new)" * (
        0 < new < len(lines)
    )
    if not overdue:
        return f"{words}, {'the first ' * any(line.due_on > due_on for line in lines)}due on {due_on}"
    return f"{words}, {f'{overdue:,} ' * (overdue < len(lines))}overdue since {due_on}"


def _counts(some: Sequence[EntityNews]) -> str:
    counts = {
        "new": sum(len(one.new) for one in some),
        "resolved": sum(one.resolved for one in some),
        "passed to another owner": sum(one.passed_on for one in some),
        "overdue": sum(line.is_overdue for one in some for line in one.lines),
    }
    said = ", ".join(f"{count:,} {what}" for what, count in counts.items() if count)
    if any(one.new or one.resolved or one.passed_on or one.newly_overdue for one in some):
        return said
    return "the same lines, for another amount"


def _summary(news: EntityNews) -> str:
    return "; ".join(filter(None, [_counts([news]), news.state.get("held")]))


def _standing(news: EntityNews) -> str | None:
    parts = (
        ["on HOLD"] * ("holds" in news.state) + ["late"] * ("late" in news.state) + ["a gap"] * ("gaps" in news.state)
    )
    parts += [f"{counted(len(news.state['lines']), 'line')} open"] if "lines" in news.state else []
    parts += [f"{len(news.state['overdue']):,} overdue"] if "overdue" in news.state else []
    return f"{news.now.name}: {', '.join(parts)}" if parts else None
